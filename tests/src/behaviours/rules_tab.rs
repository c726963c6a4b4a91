//! The rules tab, worked as a designer would: sentences, inherited rules, states, Play, and components made of rules.

use egui::Key;
use serde_json::{Value as Json, json};

use crate::support::{EditorWindow, Folder, eventually, repository};

const LIST: &str = "/components/rules/list";
const SCORE: [(&str, &str); 2] = [
    ("game.json", "{ start: 'level', components: { score: {} } }"),
    ("components/score.json", "{ fields: { points: { type: 'int' }, path: { type: 'list', of: { type: 'vec2' } } } }"),
];
const BAT: &str = "{ tags: ['foe'], components: { health: { current: 3 }, rules: { list: [
    { name: 'bite', on: 'touch', by_tag: 'player', do: [{ kind: 'add', field: 'game.score.points', value: 2 }] },
    { name: 'gone', on: 'died', do: [{ kind: 'despawn' }] } ] } } }";
const GUARD: &str = "{ components: { sprite: {}, health: { current: 3 }, rules: { list: [
    { name: 'wake', states: ['asleep'], on: 'pressed', if: [{ field: 'msg.action', value: 'jump' }],
      do: [{ kind: 'enter', state: 'alert' }] },
    { name: 'flee', states: ['alert'], on: 'tick', if: [{ field: 'health.current', is: '>', value: 0 }, { field: 'health.current', is: '<', value: 2 }],
      do: [{ kind: 'enter', state: 'fleeing' }], else: [{ kind: 'add', field: 'game.score.points' }] },
    { name: 'calm', states: ['fleeing'], on: 'recovered', do: [{ kind: 'wait', seconds: 0.5 }, { kind: 'enter', state: 'asleep' }] },
  ] } } }";

fn project(bat: &str, entities: &str) -> Folder {
    let world = format!("{{ entities: [{entities}] }}");
    Folder::new(&[&SCORE[..], &[("entities/bat.json", bat), ("worlds/level.json", &world)]].concat())
}

/// A window with the rules of the type `bat`, or of one of its instances.
fn rules_of(row: &str, bat: &str, entities: &str) -> EditorWindow {
    let mut window = EditorWindow::on(project(bat, entities));
    window.click(row).command("Edit its rules");
    window
}

fn bat_rules(window: &mut EditorWindow) -> Json {
    window.saved("entities/bat.json", LIST)
}

fn names(rules: &Json) -> Vec<&str> {
    rules.as_array().unwrap().iter().map(|rule| rule["name"].as_str().unwrap()).collect()
}

#[test]
fn a_rule_is_built_from_lists_that_open_one_after_the_other() {
    let mut window = rules_of("RowHeader:bat", "{ tags: ['foe'], components: { health: {} } }", "");
    window.choose("Add a rule", "hurt").enter("subtract").enter("game.score.points").choose("rule 1 by_tag", "foe");
    window.choose("Add to rule 1 if", "health.current").enter("1").choose("rule 1 if.1.is", "more");
    window.choose("Add to rule 1 do", "wait").choose("rule 1 do.2.seconds", "0.2");
    window.choose("Add to rule 1 else", "set").enter("health.max").click("A field").enter("msg.amount");
    let rule = json!({
        "name": "hurt", "on": "hurt", "by_tag": "foe", "if": [{ "field": "health.current", "is": ">", "value": 1 }],
        "do": [{ "kind": "add", "field": "game.score.points", "value": -1 }, { "kind": "wait", "seconds": 0.2 }],
        "else": [{ "kind": "set", "field": "health.max", "value": { "from": "msg.amount" } }],
    });
    assert_eq!(bat_rules(&mut window), json!([rule]));
    assert_eq!(
        window.click("Fold rule 1").value("rule 1"),
        "When hurt by foe, if health.current is more than 1: subtract 1 from game.score.points, wait 0.2 s; \
         else set health.max to msg.amount"
    );
    assert!(!window.shows("rule 1 do.1"), "it is folded");
}

#[test]
fn every_kind_of_condition_can_be_made_negated_and_given_an_alternative() {
    let mut window = rules_of("RowHeader:bat", BAT, "");
    window.choose("Add to rule 1 if", "held").enter("jump").choose("Add to rule 1 if", "chance").enter("25");
    window
        .choose("Add to rule 1 if", "has_tag")
        .enter("foe")
        .click("More for rule 1 if.3")
        .click("Turn it round, with not");
    window.choose("Add to rule 1 if", "expr").type_text("health.cur").key("Tab").enter(" > 1");
    window.click("More for rule 1 if.1").click("Or another condition").enter("health.current").enter("3");
    let conditions = json!([
        { "any": [{ "held": "jump" }, { "field": "health.current", "value": 3 }] },
        { "chance": 0.25 }, { "has_tag": "foe", "not": true }, { "expr": "this.health.current > 1" },
    ]);
    assert_eq!(bat_rules(&mut window)[0]["if"], conditions);
    window.click("Remove rule 1 if.1.any.1").click("Remove rule 1 if.1.any.1");
    assert_eq!(bat_rules(&mut window)[0]["if"][0], json!({ "chance": 0.25 }));
}

#[test]
fn a_list_offers_only_what_fits_and_a_box_takes_only_what_fits() {
    let mut window = rules_of("RowHeader:bat", BAT, "");
    window.click("rule 1 do.1.field").type_text("game.score.p");
    assert_eq!(window.value("Search"), "game.score.p");
    assert!(window.center_of("ListBoxOption:game.score.points").y > 0.0 && !window.shows("game.score.path"));
    window.key("Escape").click("rule 1 do.1.field").type_text("other.health.current");
    assert!(window.shows("other.health.current"), "the search box has it");
    window.key("Escape").choose("rule 1 do.1.value", "2.5").key("Escape");
    assert_eq!(window.value("rule 1 do.1.value"), "2", "a whole number takes no fraction");
    window.click("rule 1 do.1.value").click("An expression").key("Ctrl+A").enter("this.health.current * 2");
    assert_eq!(bat_rules(&mut window)[0]["do"][0]["value"], json!({ "expr": "this.health.current * 2" }));
}

#[test]
fn optional_parts_and_named_values_join_the_sentence_when_they_are_set() {
    let mut window = rules_of("RowHeader:bat", BAT, "");
    window
        .choose("rule 2 do.1", "send")
        .enter("alarm")
        .click("More for rule 2 do.1")
        .click("to all tagged …")
        .enter("foe");
    window.click("More for rule 2 do.1").click("with …").enter("level").enter("3");
    window.choose("Add to rule 2 do", "add component").enter("health").click("More for rule 2 do.2").click("with …");
    window.enter("max").enter("9");
    let actions = json!([
        { "kind": "send", "message": "alarm", "data": { "level": 3 }, "to_tag": "foe" },
        { "kind": "add_component", "component": "health", "values": { "max": 9 } },
    ]);
    assert_eq!(bat_rules(&mut window)[1]["do"], actions);
}

#[test]
fn a_tween_and_a_sequence_are_put_together_from_lists_and_read_as_a_sentence() {
    let folder = project(BAT, "");
    folder.write("assets/flap.sequence.json", "{}");
    let mut window = EditorWindow::on(folder);
    window.click("RowHeader:bat").command("Edit its rules");
    window.choose("rule 2 do.1", "tween").enter("health.current").enter("9");
    window.click("More for rule 2 do.1").click("easing …").enter("back_out");
    window.click("More for rule 2 do.1").click("and wait for the end");
    window.choose("Add to rule 2 do", "tween by").enter("game.score.points").choose("rule 2 do.2.by", "5");
    window.choose("Add to rule 2 do", "play the sequence").enter("flap");
    let actions = json!([
        { "kind": "tween", "field": "health.current", "to": 9, "ease": "back_out", "wait": true },
        { "kind": "tween", "field": "game.score.points", "by": 5 },
        { "kind": "play_sequence", "sequence": "assets/flap.sequence.json" },
    ]);
    assert_eq!(bat_rules(&mut window)[1]["do"], actions);
    assert_eq!(
        window.click("Fold rule 2").value("rule 2"),
        "When killed: tween health.current to 9 in 0.5 s easing back_out and wait for the end, \
         tween game.score.points by 5 in 0.5 s, play the sequence flap"
    );
}

#[test]
fn rules_are_duplicated_moved_switched_off_and_deleted_and_each_step_is_undone() {
    let mut window = rules_of("RowHeader:bat", BAT, "{ id: 'b1', type: 'bat' }");
    let before = bat_rules(&mut window);
    window.click("Duplicate rule 1").click("Switch rule 2 off").click("More for rule 2").click("Move the rule up");
    let rules = bat_rules(&mut window);
    assert_eq!((names(&rules), &rules[0]["enabled"]), (vec!["bite_2", "bite", "gone"], &json!(false)));
    window.click("Fold all rules");
    window.drag(window.center_of("rule 3"), window.center_of("rule 1"));
    assert_eq!(names(&bat_rules(&mut window)), ["gone", "bite_2", "bite"]);
    window.click("rule 3").key("Delete");
    assert_eq!(names(&bat_rules(&mut window)), ["gone", "bite_2"]);
    assert_eq!(bat_rules(window.key("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z")), before);
}

#[test]
fn a_rule_is_pasted_into_another_entity_under_a_free_name() {
    let mut window = rules_of("RowHeader:bat", BAT, "{ id: 'b1', type: 'bat' }, { id: 'rock' }");
    let copied = window.click("Fold rule 1").copy();
    window.click("TreeItem:rock").paste(&copied).click("TreeItem:b1").click("Paste rules");
    let mut rule = bat_rules(&mut window)[0].clone();
    assert_eq!(window.entity("rock", LIST), json!([rule]));
    rule["name"] = json!("bite_2");
    assert_eq!(window.entity("b1", LIST), json!([rule]));
}

#[test]
fn an_instance_writes_only_the_name_and_the_changed_key_and_keeps_following_its_type() {
    let mut window = rules_of("TreeItem:bat", BAT, "{ type: 'bat' }");
    assert!(window.shows("rule 1: from bat"));
    window.choose("rule 1 by_tag", "foe").click("Switch rule 2 off");
    let changes = json!([{ "name": "bite", "by_tag": "foe" }, { "name": "gone", "enabled": false }]);
    assert_eq!(window.entity("bat", LIST), changes);
    assert!(window.shows("rule 1: changed from bat"));

    window.click("Switch rule 2 on").click("RowHeader:bat").choose("rule 1 do.1.value", "5").click("TreeItem:bat");
    assert_eq!(window.value("rule 1"), "When touched by foe: add 5 to game.score.points");
    window.choose("rule 1 do.1.value", "7").click("More for rule 1").click("Revert the tag");
    let action = json!({ "kind": "add", "field": "game.score.points", "value": 7 });
    assert_eq!(window.entity("bat", LIST), json!([{ "name": "bite", "do": [action] }]));

    window.click("More for rule 1").click("Apply to the type bat");
    assert_eq!(window.entity("bat", "/components"), Json::Null);
    assert_eq!(bat_rules(&mut window)[0], json!({ "name": "bite", "on": "touch", "by_tag": "player", "do": [action] }));
    assert_eq!(window.click("Switch rule 1 off").click("Revert rule 1").entity("bat", "/components"), Json::Null);
}

#[test]
fn applying_the_whole_list_to_a_subtype_does_not_cut_it_off_from_its_base() {
    let folder =
        project(BAT, "{ id: 'v', type: 'vampire', components: { rules: { list: [{ name: 'bite', by_tag: '' }] } } }");
    folder.write(
        "entities/vampire.json",
        "{ extends: 'bat', components: { rules: { list: [{ name: 'bite', enabled: false }] } } }",
    );
    let mut window = EditorWindow::on(folder);
    window.click("TreeItem:v").right_click("rules.list label").click("Apply to the type vampire");
    assert_eq!(
        window.saved("entities/vampire.json", LIST),
        json!([{ "name": "bite", "enabled": false, "by_tag": "" }])
    );
    assert_eq!(window.entity("v", "/components"), Json::Null);
}

#[test]
fn overrides_follow_a_rule_that_is_renamed_or_deleted_and_no_new_rule_takes_an_heirs_name() {
    let own = "[{ name: 'bite', by_tag: 'foe' }, { name: 'gone', enabled: false }, { name: 'hurt', on: 'hurt' }]";
    let mut window = rules_of(
        "RowHeader:bat",
        BAT,
        &format!("{{ id: 'b1', type: 'bat', components: {{ rules: {{ list: {own} }} }} }}"),
    );
    window.click("More for rule 1").click("Name the rule").key("Ctrl+A").enter("nip");
    window.click("More for rule 2").click("Delete the rule").choose("Add a rule", "hurt").key("Escape");
    assert_eq!(names(&bat_rules(&mut window)), ["nip", "hurt_2"]);
    assert_eq!(
        window.entity("b1", LIST),
        json!([{ "name": "nip", "by_tag": "foe" }, { "name": "hurt", "on": "hurt" }])
    );
}

#[test]
fn a_change_to_an_unnamed_rule_keeps_the_others_and_an_empty_list_keeps_hiding_them() {
    let bat = "{ components: { rules: { list: [{ on: 'touch' }, { name: 'gone', on: 'died' }, { on: 'hurt' }] } } }";
    let mute = "{ id: 'mute', type: 'bat', components: { rules: { list: [] } } }";
    let mut window = rules_of("TreeItem:b1", bat, &format!("{{ id: 'b1', type: 'bat' }}, {mute}"));
    window.choose("rule 3 by_tag", "foe");
    assert_eq!(window.entity("b1", LIST), json!([{ "on": "touch" }, { "on": "hurt", "by_tag": "foe" }]));
    let rules = window.click("TreeItem:mute").choose("Add a rule", "start").key("Escape").entity("mute", LIST);
    let running: Vec<_> = rules.as_array().unwrap().iter().filter(|rule| rule["enabled"] != false).collect();
    assert_eq!((running, rules.as_array().unwrap().len()), (vec![&json!({ "name": "start", "on": "start" })], 4));
}

#[test]
fn a_list_that_is_pasted_into_the_matrix_writes_only_how_it_differs_from_the_type() {
    let mut window = EditorWindow::on(project(BAT, "{ id: 'b1', type: 'bat' }"));
    window.click("Instances as rows").click("ColumnHeader:rules").click("b1 rules.list");
    let action = json!({ "kind": "add", "field": "game.score.points", "value": 2 });
    window.paste(&json!([{ "name": "bite", "on": "touch", "do": [action] }]).to_string());
    let changes = json!([{ "name": "bite", "by_tag": "" }, { "name": "gone", "enabled": false }]);
    assert_eq!(window.entity("b1", LIST), changes);
    assert!(window.key("Enter").shows("rule 1: changed from bat"), "Enter on the cell opens the tab");
}

#[test]
fn an_error_shows_on_its_own_card_and_a_problem_leads_there() {
    let mut window = EditorWindow::on(project(&BAT.replace("game.score.points", "game.score.pionts"), ""));
    window.command("Show the problems").click("ListItem:'score' has no field 'pionts'; did you mean 'points'?");
    window.command("Show the matrix").command("Show the history");
    assert!(window.shows("no field 'pionts'"));
    assert!(!window.click("Fold rule 1").shows("no field 'pionts'"), "only the first card has it");
    assert!(!window.click("Unfold rule 1").choose("rule 1 do.1.field", "game.score.points").shows("pionts"));
}

#[test]
fn the_graph_shows_transitions_filters_the_rules_and_renames_a_state() {
    let mut window =
        rules_of("RowHeader:bat", GUARD, "{ id: 'b1', type: 'bat', components: { rules: { state: 'alert' } } }");
    assert!(window.shows("asleep to alert: pressed") && window.shows("fleeing to asleep: recovered"));
    assert!(!window.click("State alert").shows("rule 1 on") && window.shows("rule 2 on"));
    window.choose("Add a rule", "hurt").enter("enter").enter("dazed");
    assert!(window.shows("alert to dazed: hurt"));
    window.right_click("State alert").click("Rename the state").key("Ctrl+A").enter("awake");
    window.right_click("State fleeing").click("Start in this state");
    let rules = window.saved("entities/bat.json", "/components/rules");
    assert_eq!(rules["state"], "fleeing");
    assert_eq!([&rules["list"][0]["do"][0]["state"], &rules["list"][3]["states"][0]], ["awake", "awake"]);
    assert_eq!(window.entity("b1", "/components/rules/state"), "awake");
}

#[test]
fn moving_a_rule_does_not_change_the_state_that_the_entity_starts_in() {
    let mut window = rules_of("RowHeader:bat", GUARD, "");
    window.click("More for rule 1").click("Move the rule down");
    assert_eq!(window.saved("entities/bat.json", "/components/rules/state"), "asleep");
}

#[test]
fn a_long_list_draws_only_the_cards_in_sight_and_a_new_rule_is_scrolled_to() {
    let rules: Vec<_> = (0..300).map(|number| format!("{{ name: 'r{number}', on: 'tick' }}")).collect();
    let bat = format!("{{ components: {{ rules: {{ list: [{}] }} }} }}", rules.join(","));
    let mut window = rules_of("RowHeader:bat", &bat, "");
    assert!(window.shows("Unfold rule 10") && !window.shows("rule 300"));
    window.paste("{ \"on\": \"died\" }").choose("rule 301 by_tag", "foe");
    assert_eq!(bat_rules(&mut window)[300], json!({ "name": "died", "on": "died", "by_tag": "foe" }));
}

#[test]
fn a_component_gets_rules_from_nothing_and_a_ready_made_one_is_only_read_until_it_is_customised() {
    let mut window = EditorWindow::on(project("{ components: { gate: {} } }", ""));
    window.key("Ctrl+Shift+N").enter("brittle").click("Give it rules").choose("Add a rule", "touch").enter("despawn");
    let rule = json!({ "name": "touch", "on": "touch", "do": [{ "kind": "despawn" }] });
    assert_eq!(window.saved("components/brittle.json", "/rules"), json!([rule]));
    window.choose("Whose rules", "gate");
    assert!(window.shows("ready-made") && !window.shows("Add a rule"));
    window.click("Customise").click("Switch rule 1 off");
    assert_eq!(window.saved("components/gate.json", "/rules/0/enabled"), false);
}

#[test]
fn a_copy_of_a_child_has_the_rules_of_its_type_and_the_changes_of_its_instance() {
    let bat = "{ children: { wing: { components: { rules: { list: [{ name: 'a', on: 'touch' }, { name: 'b', on: 'hurt' }] } } } } }";
    let wing = "{ components: { rules: { list: [{ name: 'b', by_tag: 'foe' }] } } }";
    let entity = format!("{{ id: 'b1', type: 'bat', children: {{ wing: {wing} }} }}");
    let mut window = EditorWindow::on(project(bat, &entity));
    let copied: Json = serde_json::from_str(&window.click("TreeItem:b1").command("wing").copy()).unwrap();
    let rules = json!([{ "name": "a", "on": "touch" }, { "name": "b", "on": "hurt", "by_tag": "foe" }]);
    assert_eq!(copied["entities"][0].pointer(LIST), Some(&rules));
}

#[test]
fn during_play_a_rule_lights_up_and_the_failed_condition_and_the_live_state_show() {
    let entities = "{ id: 'guard', type: 'bat', components: { transform: { position: [320, 180] } } }";
    let mut window = match std::env::var_os("WEFT_PICTURES") {
        Some(_) => EditorWindow::for_pictures(project(GUARD, entities), true),
        None => EditorWindow::on(project(GUARD, entities)),
    };
    window.click("RowHeader:bat").command("Edit its rules").key("F5").frames(10);
    assert_eq!([window.value("State asleep"), window.value("State alert")], ["live", ""]);
    window
        .set_key(Key::ArrowLeft, true)
        .frames(2)
        .set_key(Key::ArrowLeft, false)
        .wait_for("rule 1: condition 1 failed");
    window.set_key(Key::Space, true).frames(2).set_key(Key::Space, false).key("F9");
    window.wait_for("rule 1: fired at tick").wait_for("rule 2: condition 2 failed");
    assert_eq!([window.value("State asleep"), window.value("State alert")], ["", "live"]);
    assert!(!window.shows("rule 3: fired") && !window.shows("rule 3: condition"));
    assert!(repository().join("docs/images/rules.png").exists() || std::env::var_os("WEFT_PICTURES").is_some());
    if let Some(folder) = std::env::var_os("WEFT_PICTURES") {
        let image = window
            .click("Fold rule 1")
            .click("Fold rule 3")
            .event(egui::Event::PointerGone)
            .frames(30)
            .harness
            .render();
        image.unwrap().save(std::path::Path::new(&folder).join("rules.png")).unwrap();
    }
    eventually("the lights go out", || !window.key("F8").shows("rule 2: condition"));
    assert!(window.shows("rule 2 on"), "the tab is in front again");
}

#[test]
fn a_component_is_made_from_rules_in_one_step_and_a_value_becomes_its_parameter() {
    let bat = "{ components: { rules: { list: [{ name: 'pay', on: 'start', do: [{ kind: 'add', field: 'game.score.points', value: 2 }] }] } } }";
    let mut window = rules_of("RowHeader:bat", bat, "{ id: 'b1', type: 'bat' }, { id: 'b2', type: 'bat' }");
    let rules = bat_rules(&mut window);
    window.click("Make a component from these rules").enter("bounty");
    assert_eq!(window.saved("components/bounty.json", "/rules"), rules);
    assert_eq!(window.saved("entities/bat.json", "/components"), json!({ "bounty": {} }));
    assert_eq!(window.value("bat bounty"), "own", "it is a column of the matrix");
    assert_eq!(bat_rules(window.key("Ctrl+Z")), rules);
    assert!(!window.shows("bat bounty") && window.shows("Make a component from these rules"));

    window.key("Ctrl+Shift+Z").click("rule 1 do.1.value").click("Make it a parameter").key("Ctrl+A").enter("worth");
    assert_eq!(window.saved("components/bounty.json", "/fields"), json!({ "worth": { "type": "int", "default": 2 } }));
    window.click("TreeItem:b2").fill("bounty.worth", "40").key("F5").frames(5);
    assert_eq!(window.game().dump()["game"]["score"]["points"], 42);
}

#[test]
fn making_a_component_keeps_links_states_and_what_heirs_had_changed() {
    let bat = "{ components: { rules: { state: 'on', list: [
        { name: 'idle', states: ['off'], on: 'tick' },
        { name: 'pay', states: ['on'], on: 'start', if: [{ field: 'rules.state', value: 'on' }],
          do: [{ kind: 'add', field: 'game.score.points' }, { kind: 'send', message: 'poke', to: './wing' }] } ] } },
      children: { wing: { components: { rules: { list: [{ on: 'poke', do: [{ kind: 'add', field: 'game.score.points', value: 10 }] }] } } } } }";
    let entities = "{ id: 'plain', type: 'bat' }, { id: 'off', type: 'bat', components: { rules: { state: 'off' } } },
        { id: 'none', type: 'bat', components: { rules: null } },
        { id: 'rich', type: 'bat', components: { rules: { list: [{ name: 'pay', do: [{ kind: 'add', field: 'game.score.points', value: 100 }] }] } } },
        { id: 'more', type: 'bat', components: { rules: { list: [{ name: 'tip', on: 'start', do: [{ kind: 'add', field: 'game.score.points', value: 1000 }] }] } } }";
    let points = |window: &mut EditorWindow| {
        let points = window.key("F5").frames(5).game().dump()["game"]["score"]["points"].clone();
        window.key("F8");
        points
    };
    let mut window = rules_of("RowHeader:bat", bat, entities);
    assert_eq!(points(&mut window), 1122);
    window.click("Make a component from these rules").enter("payer");
    assert!(window.shows("rich in level") && !window.shows("more in level"));
    assert_eq!(points(window.key("Escape")), 1122);
    assert_eq!(window.entity("off", "/components"), json!({ "payer": { "state": "off" } }));
    assert_eq!(window.entity("none", "/components"), json!({ "payer": null }));
}

#[test]
fn seeded_clicks_in_the_tab_panic_nothing_and_undo_restores_every_file() {
    let mut window = rules_of("TreeItem:b1", GUARD, "{ id: 'b1', type: 'bat' }");
    let files =
        |window: &mut EditorWindow| [window.saved("entities/bat.json", ""), window.saved("worlds/level.json", "")];
    let before = files(&mut window);
    let mut random = fastrand::Rng::with_seed(std::env::var("WEFT_FUZZ_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let tab = egui::Rect::from_two_pos(window.center_of("Whose rules"), window.center_of("Fold all rules")).x_range();
    let bottom = window.center_of("RowHeader:bat").y - 150.0;
    for round in 0..60 {
        if round == 30 {
            window.key("Escape Escape").click("RowHeader:bat");
        }
        let mut places = window.named_centers(&["Make a component", "Whose rules"]);
        places.retain(|place| tab.expand(90.0).contains(place.x) && (90.0..bottom).contains(&place.y));
        window.click_at(random.choice(places).unwrap(), egui::PointerButton::Primary);
        if random.bool() {
            window.enter(random.choice(["3", "-1e40", "a", "é ñ", "0, 1", "set", "health.max"]).unwrap());
        }
    }
    window.key("Escape Escape");
    assert_ne!(files(&mut window), before);
    for _ in 0..90 {
        window.hold(egui::Modifiers::COMMAND).set_key(Key::Z, true).set_key(Key::Z, false);
    }
    assert_eq!(files(window.hold(egui::Modifiers::NONE)), before);
}
