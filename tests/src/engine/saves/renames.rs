//! A save follows the log of renames.

use super::{on, updated, warnings, watched, world};
use crate::support::Play;

const BAG: &str = "{ fields: { gold: { type: 'int' }, iron: { type: 'int' }, rung: { type: 'int' }, note: { type: 'any' },
    slots: { type: 'list', of: { type: 'record', fields: { item: { type: 'enum', values: ['stick', 'sword'] }, mark: { type: 'text', hint: 'tag' } } } },
    load: { type: 'variant', variants: { ore: {}, fish: { fresh: { type: 'bool' } } } }, pal: { type: 'entity' } } }";
const SCRIPT: &str = r#"fn on_start(msg) {
    this.bag.gold = 7; this.bag.iron = 2; this.bag.note = #{ font: "assets/a.ttf" }; this.bag.pal = entity("cat");
    this.bag.slots = [#{ item: "sword", mark: "keen" }]; this.bag.load = #{ kind: "fish", fresh: true };
    this.tag("keen"); this.text.text = "{bag.gold} {{bag.gold}}"; after(0.5, "ring"); send(this, "ring");
}
fn on_ring(msg) { this.bag.rung += 1; }"#;

fn hero(more: &str) -> String {
    let travel =
        [on("up", "{ kind: 'goto', world: 'cave' }"), on("down", "{ kind: 'goto', world: 'level' }")].join(", ");
    format!(
        "{{ id: 'cat' }}, {{ id: 'door', components: {{ rules: {{ list: [{travel}] }} }} }},
        {{ id: 'hero', components: {{ bag: {{}}, text: {{}}, {more} }} }}"
    )
}

fn played(more: &str) -> Play {
    let cave = world(&format!(
        "{{ id: 'way', components: {{ rules: {{ list: [{}] }} }} }}",
        on("down", "{ kind: 'goto', world: 'level' }")
    ));
    let files = [
        ("components/bag.json", BAG),
        ("components/bag.rhai", SCRIPT),
        ("assets/a.ttf", ""),
        ("worlds/cave.json", &cave),
    ];
    Play::with_more(&hero(more), &files).run(2).clone()
}

/// Makes each rename in the text of all files, and logs it. Each is a kind, an owner, and the names before and after.
fn renamed(play: &Play, renames: &[[&str; 4]]) -> Vec<(String, String)> {
    let follow = |text: &str| renames.iter().fold(text.to_owned(), |text, [_, _, from, to]| text.replace(from, to));
    let moved = play.files.iter().flat_map(|file| {
        [(file.path().to_string(), String::new()), (follow(file.path()), follow(file.text().unwrap()) + " ")]
    });
    let log = renames
        .iter()
        .map(|[kind, of, from, to]| format!("{{ kind: '{kind}', of: '{of}', from: '{from}', to: '{to}' }}"));
    moved.chain([("renames.json".into(), format!("{{ renames: [{}] }}", Vec::from_iter(log).join(", ")))]).collect()
}

fn borrowed(files: &[(String, String)]) -> Vec<(&str, &str)> {
    files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect()
}

const ALL: [[&str; 4]; 11] = [
    ["value", "bag.slots.item", "sword", "blade"],
    ["field", "bag.slots", "item", "ware"],
    ["field", "bag", "slots", "pouches"],
    ["field", "bag.load.fish", "fresh", "raw"],
    ["value", "bag.load", "fish", "cod"],
    ["field", "bag", "gold", "coins"],
    ["component", "", "bag", "sack"],
    ["tag", "", "keen", "sharp"],
    ["message", "", "ring", "chime"],
    ["asset", "", "assets/a.ttf", "assets/b.ttf"],
    ["id", "level", "cat", "lynx"],
];

#[test]
fn names_follow_inside_lists_records_variants_texts_and_waiting_messages() {
    let play = played("lock: { locked: true }");
    let update = renamed(&play, &ALL);
    for mut after in [updated(&play, &borrowed(&update)), watched(&play, &borrowed(&update))] {
        assert_eq!(
            after.game().dump()["entities"][2]["components"]["sack"].to_string(),
            r#"{"coins":7,"iron":2,"rung":0,"note":{"font":"assets/b.ttf"},"pouches":[{"ware":"blade","mark":"sharp"}],"load":{"kind":"cod","raw":true},"pal":"lynx"}"#
        );
        assert_eq!((after.count("sharp"), after.text("hero.text.text").as_str()), (1, "{sack.coins} {{bag.gold}}"));
        let hero = after.game().world().find("hero").unwrap();
        after.runner.game.world_mut().set_field(hero, "lock", "locked", &weft_engine::prelude::Value::Bool(false));
        assert_eq!((after.run(40).number("hero.sack.rung"), warnings(&mut after)), (2.0, vec![]));
    }
}

#[test]
fn what_another_world_remembers_follows() {
    let mut play = played("persist: { fields: ['bag.gold', 'bag.slots', 'bag.pal'] }");
    play.tap("up").files.set("components/bag.rhai", "");
    let renames = [&ALL[..], &[["world", "", "level", "yard"], ["id", "yard", "hero", "ada"]]].concat();
    let mut after = updated(&play, &borrowed(&renamed(&play, &renames)));
    assert_eq!(
        (after.tap("down").text("ada.sack.coins"), after.text("ada.sack.pouches.0.ware")),
        ("7".into(), "blade".into())
    );
    assert_eq!(
        (after.game().dump()["entities"][2]["components"]["sack"]["pal"].as_str(), warnings(&mut after)),
        (Some("lynx"), vec![])
    );
}

#[test]
fn two_names_can_swap_and_a_later_save_is_not_renamed_again() {
    let play = played("");
    let swap = [["field", "bag", "gold", "spare"], ["field", "bag", "iron", "gold"], ["field", "bag", "spare", "iron"]];
    let once = updated(&play, &borrowed(&renamed(&play, &swap)));
    for after in [&once, &updated(&once, &[("worlds/more.json", "{}")])] {
        assert_eq!([after.number("hero.bag.gold"), after.number("hero.bag.iron")], [2.0, 7.0]);
    }
    let mut undone = once.clone();
    undone.runner.game.patch(play.game().program());
    assert_eq!(undone.number("hero.bag.gold"), 7.0);
}

#[test]
fn an_entity_that_takes_a_deleted_ones_id_does_not_take_its_progress() {
    let taken = "{ id: 'a', components: { rules: { list: [{ on: 'start', do: [{ kind: 'despawn' }] }] } } }";
    let mut play = Play::world(&format!("{taken}, {{ id: 'b', components: {{ motion: {{ spin: 60 }} }} }}"));
    let log = "{ renames: [{ kind: 'id', of: 'level', from: 'b', to: 'a' }] }";
    let mut after = updated(
        play.run(3),
        &[("worlds/level.json", &world("{ id: 'a', components: { motion: {} } }")), ("renames.json", log)],
    );
    assert_eq!((after.number("a.transform.rotation").round(), warnings(&mut after).len()), (3.0, 1));
}

#[test]
fn what_is_renamed_to_a_deleted_things_name_does_not_silently_get_its_progress() {
    let mut play = played("");
    play.files.set("components/bag.rhai", "");
    let log = |entry: &str| format!("{{ renames: [{{ {entry} }}] }}");
    let cases = [
        ("kind: 'field', of: 'bag', from: 'rung', to: 'gold'", "hero.bag.gold", "1", "bag.gold (the deleted one)"),
        (
            "kind: 'value', of: 'bag.slots.item', from: 'axe', to: 'sword'",
            "hero.bag.slots.0.item",
            "stick",
            "sword (the",
        ),
        ("kind: 'id', of: 'level', from: 'twin', to: 'hero'", "hero.bag.gold", "0", "hero (the deleted one)"),
        ("kind: 'world', from: 'draft', to: 'level'", "hero.bag.gold", "7", "the world `level` was replaced"),
    ];
    for (entry, path, value, named) in cases {
        let mut after = updated(&play, &[("renames.json", &log(entry))]);
        assert_eq!(after.text(path), value);
        assert!(warnings(&mut after).iter().any(|warning| warning.contains(named)), "{entry}");
    }
    let mut placed_anew =
        updated(&play, &[("renames.json", &log("kind: 'id', of: 'level', from: 'a1b2c3d4', to: 'hero'"))]);
    assert_eq!((placed_anew.number("hero.bag.gold"), warnings(&mut placed_anew)), (7.0, vec![]));
}

#[test]
fn a_wrong_entry_of_the_log_is_an_error_at_its_place() {
    let files = crate::support::files(&[
        ("worlds/level.json", "{}"),
        (
            "renames.json",
            "{ renames: [\n{ kind: 'id', from: 'a', to: 'b' },\n{ kind: 'tga', from: 'a', to: 'b' },\n{ kind: 'tag', from: 'a', to: '' }] }",
        ),
    ]);
    let found = Vec::from_iter(
        weft_engine::prelude::Engine::new(|_| {}).load(&files).diagnostics.iter().map(ToString::to_string),
    );
    assert!(
        found[0].starts_with("renames.json:2:1: error: this rename needs `of`")
            && found[1].ends_with("did you mean `tag`?"),
        "{found:?}"
    );
    assert!(found[2].starts_with("renames.json:4:1: error: `from` and `to` are names"), "{found:?}");
}
