//! What holds for every ready-made behaviour, and how the editor's checks and renames see rules.

use weft_engine::prelude::*;

use super::rules::reloaded;
use crate::support::{Folder, Play, files, run};

const EMPTY_WORLD: (&str, &str) = ("worlds/level.json", "{ entities: [] }");

#[test]
fn each_has_help_and_runs_with_its_defaults() {
    let program = Engine::new(|_| {}).load(&files(&[EMPTY_WORLD]));
    assert!(program.behaviours().count() >= 12);
    for behaviour in program.behaviours() {
        let schema = program.schemas.get(&behaviour.name).unwrap();
        let shown = schema.fields.iter().filter(|field| !field.name.starts_with('_'));
        assert!(!schema.doc.is_empty() && shown.into_iter().all(|field| !field.doc.is_empty()), "{}", schema.name);
        let mut play = Play::world(&format!(
            "{{ id: 'floor', components: {{ transform: {{ position: [0, 32] }}, collider: {{ size: [2000, 32] }} }} }},
             {{ id: 'hero', tags: ['player'], components: {{ platformer: {{}}, health: {{ current: 99 }} }} }},
             {{ id: 'it', components: {{ transform: {{ position: [60, 0] }}, sprite: {{}}, '{}': {{}} }} }}",
            schema.name
        ));
        let mut loaded = reloaded(play.press("right").run(15).tap("up").tap("fire").tap("jump"), &[]);
        assert_eq!([play.run(90).faults(), loaded.run(90).faults()].concat(), [""; 0], "{}", schema.name);
    }
}

#[test]
fn copies_of_them_all_pass_the_strict_check() {
    let folder = Folder::new(&[EMPTY_WORLD]);
    for file in Engine::new(|_| {}).load(&files(&[EMPTY_WORLD])).behaviours().flat_map(|behaviour| behaviour.files()) {
        folder.write(&format!("components/{}", file.path().rsplit('/').next().unwrap()), file.bytes().unwrap());
    }
    let (status, _, problems) = run("weft", &["check", folder.path().to_str().unwrap(), "--strict"]);
    assert_eq!((status, problems.as_str()), (0, ""));
}

#[test]
fn a_component_of_the_project_takes_the_place_of_one_in_silence() {
    let own = [("components/lifetime.json", "{ fields: { years: { type: 'int', default: 80 } } }")];
    let mut play = Play::with_more("{ id: 'e', components: { lifetime: {} } }", &own);
    assert_eq!(play.run(300).number("e.lifetime.years"), 80.0);
}

const THINKER: [(&str, &str); 3] = [
    (
        "components/fuel.json",
        r#"{ "fields": { "left": { "type": "float" } }, "rules": [
            { "on": "tick", "if": [{ "expr": "this.fuel.left > 0 && held(\"boost\")" }],
              "do": [{ "kind": "wait", "seconds": { "expr": "this.fuel.left" } }, { "kind": "add_component", "component": "fuel", "values": { "left": 1 } }] }] }"#,
    ),
    ("worlds/level.json", r#"{ "entities": [{ "id": "e", "components": { "fuel": {} } }] }"#),
    ("game.json", r#"{ "start": "level", "actions": { "boost": ["B"] } }"#),
];

#[test]
fn the_checker_reads_expressions_and_held_keys() {
    for (old, new, cause) in [
        ("this.fuel.left > 0", "this.fuel.lfet > 0", "`left`"),
        (r#"held(\"boost\")"#, r#"held(\"bost\")"#, "`boost`"),
        (r#""if": ["#, r#""if": [{ "held": "bost" }, "#, "`boost`"),
        (r#""if": ["#, r#""if": [{ "has_tag": "wet" }, "#, "nothing has or gives the tag `wet`"),
    ] {
        let folder = Folder::new(&THINKER);
        folder.write("components/fuel.json", THINKER[0].1.replace(old, new));
        let (_, _, problems) = run("weft", &["check", folder.path().to_str().unwrap()]);
        assert!(problems.contains("components/fuel.json:2:") && problems.contains(cause), "{new}: {problems}");
    }
}

#[test]
fn a_rename_reaches_into_expressions_and_the_rules_of_a_schema() {
    let folder = Folder::new(&THINKER);
    let path = folder.path().to_str().unwrap();
    for rename in [["field", "fuel.left", "litres"], ["component", "fuel", "tank"], ["action", "boost", "burn"]] {
        let (status, _, problems) = run("weft", &[&["rename", path], &rename[..]].concat());
        assert_eq!(status, 0, "{problems}");
    }
    let rule = folder.json("components/tank.json", "/rules/0");
    assert_eq!(rule["if"][0]["expr"], r#"this.tank.litres > 0 && held("burn")"#);
    assert_eq!(rule["do"][0]["seconds"]["expr"], "this.tank.litres");
    assert_eq!(
        rule["do"][1],
        serde_json::json!({ "kind": "add_component", "component": "tank", "values": { "litres": 1 } })
    );
}

#[test]
fn the_checker_finds_a_misspelt_action_field_or_state_in_a_components_values() {
    for (components, cause) in [
        ("door: { action: 'Up' }", "`up`"),
        ("pickup: { counter: 'game.scor.points' }", "`score`"),
        ("rules: { state: 'clam', list: [{ states: ['calm'], on: 'tick' }] }", "`calm`"),
    ] {
        let folder =
            Folder::new(&[("worlds/level.json", &format!("{{ entities: [{{ components: {{ {components} }} }}] }}"))]);
        let (_, _, problems) = run("weft", &["check", folder.path().to_str().unwrap()]);
        assert!(problems.starts_with("worlds/level.json:1:") && problems.contains(cause), "{components}: {problems}");
    }
}

#[test]
fn a_component_may_take_the_name_of_one_that_nothing_uses() {
    let world = "{ entities: [{ components: { fuel: {}, lifetime: {} } }] }";
    let folder = Folder::new(&[("components/fuel.json", "{}"), ("worlds/level.json", world)]);
    let rename = |new| run("weft", &["rename", folder.path().to_str().unwrap(), "component", "fuel", new]).0;
    assert_ne!(rename("lifetime"), 0);
    assert_eq!(rename("score"), 0);
}

#[test]
fn a_door_into_a_world_with_no_place_to_arrive_is_warned_of() {
    let door = |world| format!("{{ entities: [{{ components: {{ door: {{ world: '{world}' }} }} }}] }}");
    let problems = |cave: &str| {
        let folder = Folder::new(&[("worlds/level.json", &door("cave")), ("worlds/cave.json", cave)]);
        run("weft", &["check", folder.path().to_str().unwrap()]).2
    };
    assert!(problems("{}").starts_with("worlds/level.json:1:") && problems("{}").contains("needs an `at`"));
    assert_eq!([problems(&door("level")), problems("{ entities: [{ components: { topdown: {} } }] }")], ["", ""]);
}

#[test]
fn renaming_a_value_of_a_components_state_renames_that_state_in_its_rules() {
    let schema = "{ fields: { state: { type: 'enum', values: ['off', 'lit'] } }, rules: [
        { states: ['lit'], on: 'state_left', if: [{ field: 'msg.state', value: 'lit' }], do: [{ kind: 'enter', state: 'lit' }] }] }";
    let folder = Folder::new(&[EMPTY_WORLD, ("components/lamp.json", schema)]);
    let (status, _, problems) =
        run("weft", &["rename", folder.path().to_str().unwrap(), "value", "lamp.state.lit", "on"]);
    assert_eq!(status, 0, "{problems}");
    let rule = folder.json("components/lamp.json", "/rules/0");
    assert_eq!([&rule["states"][0], &rule["if"][0]["value"], &rule["do"][0]["state"]], ["on"; 3]);
}
