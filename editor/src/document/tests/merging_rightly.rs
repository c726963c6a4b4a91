//! A merge that reports success is right, and it succeeds wherever a merge of the lines is clean and right.

use serde_json::{Value as Json, json};
use weft_engine::content::ProjectFile;

use super::bare_model;
use crate::document::merge_for_git;

/// The merged value, or what is in conflict.
fn merge_texts([base, ours, theirs]: [&str; 3]) -> Result<Json, Vec<String>> {
    let (bytes, conflicts) = merge_for_git(&bare_model(), base.as_bytes(), ours.as_bytes(), theirs.as_bytes());
    let text = String::from_utf8(bytes).unwrap();
    assert_eq!(text.contains("<<<<<<< "), !conflicts.is_empty(), "{text}");
    if conflicts.is_empty() { Ok(ProjectFile::new("", text).root().unwrap().to_json()) } else { Err(conflicts) }
}

/// Each version is on one line, or has a line for each value. Which side is ours must not matter.
#[track_caller]
fn check([base, ours, theirs]: [Json; 3], is_spread: bool, expected: Option<Json>) {
    let [base, ours, theirs] =
        [base, ours, theirs].map(|json| if is_spread { format!("{json:#}\n") } else { json.to_string() });
    assert_eq!(merge_texts([&base, &ours, &theirs]).ok(), expected);
    assert_eq!(merge_texts([&base, &theirs, &ours]).is_ok(), expected.is_some());
}

#[track_caller]
fn conflicts(sides: [Json; 3]) {
    check(sides.clone(), false, None);
    check(sides, true, None);
}

#[track_caller]
fn merges(sides: [Json; 3], expected: Json) {
    check(sides.clone(), false, Some(expected.clone()));
    check(sides, true, Some(expected));
}

fn world(entities: Json) -> Json {
    json!({ "entities": entities })
}

#[test]
fn with_a_base_that_is_not_json_a_deleted_entity_stays_deleted() {
    let text = |rows: &[&str]| {
        format!("{{ entities: [\n{}] }}\n", rows.iter().map(|row| format!("{{ {row} }},\n")).collect::<String>())
    };
    let base = text(&["id: 'a' oops", "id: 'b'", "id: 'c'", "id: 'boss'", "id: 'd'", "id: 'e'"]);
    let ours = text(&["id: 'a'", "id: 'b'", "id: 'c'", "id: 'd'", "id: 'e'"]);
    let theirs = text(&["id: 'a'", "id: 'b'", "id: 'c'", "id: 'boss'", "id: 'd'", "id: 'e'"]);
    assert_eq!(merge_texts([&base, &ours, &theirs]), merge_texts([&ours; 3]));
    assert!(merge_texts([&base, &ours, &theirs.replace("'e'", "'e', parent: 'boss'")]).is_err());
}

#[test]
fn two_things_that_were_added_under_one_name_do_not_fuse() {
    let kept = [json!({ "id": "a" }), json!({ "id": "b" })];
    let (trap, coin) = (json!({ "id": "x", "components": { "damager": {} } }), json!({ "id": "x", "tags": ["coin"] }));
    conflicts([json!(kept), json!([trap, kept[0], kept[1]]), json!([kept[0], kept[1], coin])].map(world));
    conflicts(
        [json!({}), json!({ "n": { "type": "int" } }), json!({ "n": { "doc": "A name" } })]
            .map(|fields| json!({ "fields": fields })),
    );
    let children = [json!({}), json!({ "c": { "tags": ["x"] } }), json!({ "c": { "name": "y" } })];
    conflicts(children.clone().map(|children| json!({ "children": children })));
    let overrides = |children| json!({ "extends": "ship", "children": children });
    merges(children.map(overrides), overrides(json!({ "c": { "name": "y", "tags": ["x"] } })));
    assert!(merge_texts(["", "{ tags: ['a'] }\n", "{ name: 'b' }\n"]).is_err());
    let log = merge_texts(["", "{ renames: [{ to: 'a' }] }", "{ renames: [{ to: 'b' }] }"]).unwrap();
    assert_eq!(log["renames"].as_array().unwrap().len(), 2);
}

#[test]
fn no_entity_is_left_with_a_deleted_parent_or_link_or_below_itself() {
    let [ship, a, b] = ["ship", "a", "b"].map(|id| json!({ "id": id }));
    let sides = |new: Json| [json!([ship, a, b]), json!([a, b]), json!([ship, a, b, new])].map(world);
    conflicts(sides(json!({ "id": "flag", "parent": "ship" })));
    conflicts(sides(json!({ "parent": "ship/mast" })));
    conflicts(sides(json!({ "id": "bell", "components": { "trigger": { "to": "ship" } } })));
    conflicts(sides(json!({ "id": "gull", "components": { "my_own": { "follows": "ship" } } })));
    let namesake =
        json!({ "id": "sign", "type": "ship", "tags": ["ship"], "components": { "text": { "text": "ship" } } });
    merges(sides(namesake.clone()), world(json!([a, b, namesake])));
    let below = |id: &str, parent: &str| json!({ "id": id, "parent": parent });
    conflicts([json!([a, ship, b]), json!([below("a", "b"), ship, b]), json!([a, ship, below("b", "a")])].map(world));
}

#[test]
fn either_side_of_a_conflict_over_a_parent_is_a_whole_world() {
    let rows = |ids: &[&str]| {
        format!("{{ entities: [\n{}] }}\n", ids.iter().map(|row| format!("  {{ id: {row} }},\n")).collect::<String>())
    };
    let (fleet, ship, flag) = ("'fleet'", "'ship', parent: 'fleet'", "'flag', parent: 'ship'");
    let [base, ours, theirs] = [rows(&["'a'", fleet, ship]), rows(&["'a'"]), rows(&["'a'", fleet, ship, flag])];
    let (bytes, _) = merge_for_git(&bare_model(), base.as_bytes(), ours.as_bytes(), theirs.as_bytes());
    let text = String::from_utf8(bytes).unwrap();
    let (our_side, their_side) = text.split_once("=======").unwrap();
    assert_eq!([our_side, their_side].map(|side| side.matches("parent").count()), [0, 2], "{text}");
}

#[test]
fn cells_keep_their_tilesets_however_the_list_has_changed() {
    let layer =
        |sets: &[&str], cells: Json| json!({ "components": { "tilemap": { "tilesets": sets, "cells": cells } } });
    let base = layer(&["a", "b", "c"], json!({ "0,0": "2:1,1" }));
    let painted = |tile: &str| json!({ "0,0": "2:1,1", "0,5": tile });
    let dropped = layer(&["b", "c"], json!({ "0,0": "1:1,1" }));
    merges(
        [base.clone(), dropped.clone(), layer(&["a", "b", "c"], painted("1:3,3"))],
        layer(&["b", "c"], json!({ "0,0": "1:1,1", "0,5": "3,3" })),
    );
    merges(
        [base.clone(), dropped, layer(&["a", "b", "c"], painted("3,3"))],
        layer(&["b", "c", "a"], json!({ "0,0": "1:1,1", "0,5": "2:3,3" })),
    );
    merges(
        [
            base.clone(),
            layer(&["a", "b", "c", "d"], painted("3:3,3")),
            layer(&["a", "b", "c", "e"], json!({ "0,0": "3:4,4" })),
        ],
        layer(&["a", "b", "c", "d", "e"], json!({ "0,0": "4:4,4", "0,5": "3:3,3" })),
    );
    let renamed = |name| layer(&["a", "b", name], json!({ "0,0": "2:1,1" }));
    merges(
        [base.clone(), renamed("z"), layer(&["a", "b", "c"], painted("2:3,3"))],
        layer(&["a", "b", "z"], painted("2:3,3")),
    );
    conflicts([base, renamed("y"), renamed("z")]);
}

#[test]
fn rules_merge_by_rule_and_within_one() {
    let rule = |on: &str, amount: i64, tag: &str| json!({ "on": on, "by_tag": tag, "do": [{ "kind": "add", "value": amount }] });
    let rules = |list: Json| json!({ "components": { "rules": { "list": list } } });
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|on| rule(on, 1, "x"));
    let with_base = |ours, theirs| [json!([a, b]), ours, theirs].map(rules);
    let (more, other_tag) = (rule("a", 2, "x"), rule("b", 1, "y"));
    merges(with_base(json!([more, b]), json!([a, other_tag])), rules(json!([more, other_tag])));
    merges(with_base(json!([more, b]), json!([rule("a", 1, "y"), b])), rules(json!([rule("a", 2, "y"), b])));
    merges(with_base(json!([b]), json!([a, other_tag, c])), rules(json!([other_tag, c])));
    merges(with_base(json!([a, b, c]), json!([a, b, d])), rules(json!([a, b, c, d])));
    conflicts(with_base(json!([more, b]), json!([rule("a", 3, "x"), b])));
    merges(with_base(json!([c, more, b]), json!([rule("a", 1, "y")])), rules(json!([c, rule("a", 2, "y")])));
    conflicts(with_base(json!([more, b]), json!([b])));
    conflicts([json!([a, b, c]), json!([b, c, a]), json!([b, c])].map(rules));
}

#[test]
fn an_edit_of_a_rule_never_lands_on_one_that_looks_alike() {
    let rule = |tag: &str, amount: i64, sound: &str| json!({ "on": "touch", "by_tag": tag, "do": [{ "kind": "add", "value": amount }, { "kind": "sound", "sound": sound }] });
    let rules = |list: Json| json!({ "list": list });
    let (coin, gem, clinking) = (rule("coin", 1, "beep"), rule("gem", 5, "beep"), rule("coin", 1, "clink"));
    let with_ours = |ours| [json!([coin, gem]), ours, json!([clinking, gem])].map(rules);
    let penny = rule("penny", 1, "beep");
    merges(
        with_ours(json!([penny, rule("coin", 2, "beep"), gem])),
        rules(json!([penny, rule("coin", 2, "clink"), gem])),
    );
    conflicts(with_ours(json!([rule("gem", 1, "beep")])));
    check(with_ours(json!([penny, rule("dime", 1, "beep"), gem])), false, None);
    conflicts(
        [json!(["a", "b", "c"]), json!(["x", "a", "b", "c"]), json!(["a", "b", "c", "x"])]
            .map(|all| json!({ "values": all })),
    );
}

#[test]
fn a_child_that_one_side_has_removed_is_nothing_that_the_other_builds_on() {
    let (ship, bare) = (
        json!({ "id": "ship", "type": "ship" }),
        json!({ "id": "ship", "type": "ship", "children": { "mast": null } }),
    );
    let (rock, flag) = (json!({ "id": "rock" }), json!({ "id": "flag", "parent": "ship/mast" }));
    conflicts([json!([ship, rock]), json!([bare, rock]), json!([ship, rock, flag])].map(world));
    let painted = json!({ "id": "ship", "type": "ship", "children": { "mast": { "name": "red" } } });
    merges(
        [json!([painted, rock]), json!([ship, rock]), json!([painted, rock, flag])].map(world),
        world(json!([ship, rock, flag])),
    );
    let chest = |to: Json, children: Json| json!({ "components": { "trigger": { "to": to } }, "name": "a", "children": children });
    let lid = json!({ "lid": {} });
    conflicts([chest(json!(null), lid.clone()), chest(json!(null), json!({})), chest(json!("./lid"), lid)]);
}

#[test]
fn a_change_inside_what_the_other_side_has_renamed_is_followed_by_line_but_lands_on_no_look_alike() {
    let foe = |id: &str, max: i64| json!({ "id": id, "type": "bat", "tags": ["foe"], "components": { "health": { "max": max } } });
    check(
        [[foe("a", 1)], [foe("b", 1)], [foe("a", 7)]].map(|all| world(json!(all))),
        true,
        Some(world(json!([foe("b", 7)]))),
    );
    for edited in [json!([foe("a", 7), foe("b", 1)]), json!([foe("a", 1), foe("b", 7)])] {
        let kept = if edited[0] == foe("a", 7) { "b" } else { "a" };
        conflicts([json!([foe("a", 1), foe("b", 1)]), json!([foe(kept, 1)]), edited].map(world));
    }
}

#[test]
fn a_new_id_neither_undoes_the_other_sides_deletion_nor_doubles_the_entity() {
    let (bat, rock) =
        (|id: &str, order: i64| json!({ "id": id, "type": "bat", "order": order }), json!({ "id": "rock" }));
    let sides = |ours, theirs| [json!([bat("a", 1), rock]), ours, theirs].map(world);
    conflicts(sides(json!([bat("b", 2), rock]), json!([rock])));
    conflicts(sides(json!([rock, bat("b", 1)]), json!([bat("c", 1), rock])));
    conflicts(["dash", "roll", "dodge"].map(|name| json!({ "actions": { name: ["E"] } })));
    merges(sides(json!([rock, bat("b", 2)]), json!([rock])), world(json!([rock, bat("b", 2)])));
}

#[test]
fn two_changes_of_one_entity_with_no_id_merge() {
    let bat = |name: &str, order: i64| json!({ "name": name, "type": "bat", "order": order });
    merges([bat("a", 1), bat("b", 1), bat("a", 2)].map(|bat| world(json!([bat]))), world(json!([bat("b", 2)])));
}
