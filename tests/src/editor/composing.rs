//! Schemas, settings and names, all from the window.

use serde_json::json;

use crate::support::EditorWindow;

const BAT: [(&str, &str); 2] = [
    ("entities/bat.json", "{ tags: ['foe'], components: { health: { current: 3 } } }"),
    ("worlds/level.json", "{ entities: [{ id: 'b1', type: 'bat' }] }"),
];

#[test]
fn a_new_component_is_a_column_at_once_and_takes_every_field_type() {
    let mut window = EditorWindow::open(&BAT);
    assert!(window.click("New component in the matrix").enter("loot").shows("bat loot"));
    window.click("New field of loot").enter("prize");
    for ty in [
        "int", "bool", "text", "enum", "vec2", "color", "asset", "entity", "type", "world", "list", "record",
        "variant", "any", "float",
    ] {
        assert_eq!(window.choose("loot.prize.type", ty).saved("components/loot.json", "/fields/prize/type"), ty);
        assert!(window.shows("0 errors"), "{ty}");
    }
    window.fill("loot.prize.default", "2.5").fill("loot.prize.max", "9");
    assert_eq!(
        window.saved("components/loot.json", "/fields/prize"),
        json!({ "type": "float", "default": 2.5, "max": 9 })
    );
    window.choose("loot.prize.type", "enum").click("New enum value of loot.prize").enter("second");
    assert_eq!(window.saved("components/loot.json", "/fields/prize/values"), json!(["first", "second"]));
}

#[test]
fn a_long_number_keeps_to_its_box() {
    let mut window = EditorWindow::open(&BAT);
    window.click("RowHeader:bat").choose("Add component", "transform").resize([1100.0, 1600.0]);
    let place_of_y = window.center_of("transform.position.y");
    let size_of_x = window.size_of("transform.position.x");
    window.fill("transform.position.x", "-0.000054184902").settle();
    assert!(window.size_of("transform.position.x").x > size_of_x.x, "the digits need more room than the box has");
    assert_eq!(window.center_of("transform.position.y"), place_of_y);
}

#[test]
fn an_override_is_told_apart_reverted_and_applied_to_the_type() {
    let mut window = EditorWindow::open(&BAT);
    assert!(!window.click("TreeItem:b1").shows("Revert health.current"));
    window.fill("health.current", "8").fill("health.max", "9").click("Revert health.current");
    assert_eq!(window.entity("b1", "/components"), json!({ "health": { "max": 9 } }));
    window.right_click("health.max label").click("Apply to the type bat");
    assert_eq!(
        (window.entity("b1", "/components"), window.saved("entities/bat.json", "/components/health/max")),
        (json!(null), json!(9))
    );
}

#[test]
fn a_selection_becomes_a_type_and_an_instance_changes_its_type() {
    let mut window = EditorWindow::open(&BAT);
    window.click("TreeItem:b1").fill("health.max", "9").command("Make a type").enter("boss");
    assert_eq!(
        window.saved("entities/boss.json", ""),
        json!({ "extends": "bat", "components": { "health": { "max": 9 } } })
    );
    assert_eq!(window.entity("b1", "/type"), "boss");
    assert_eq!(window.choose("type", "bat").entity("b1", "/type"), "bat");
}

#[test]
fn a_type_is_given_children_in_a_view_of_its_own() {
    let mut window = EditorWindow::open(&[BAT[0], BAT[1], ("entities/wing.json", "{ components: { sprite: {} } }")]);
    window.double_click("RowHeader:bat");
    window
        .drag(window.center_of("ListItem:wing"), window.center_of("Viewport of bat"))
        .fill("transform.position.x", "12");
    let wing = window.saved("entities/bat.json", "/children/wing");
    assert_eq!((&wing["type"], &wing["components"]["transform"]["position"][0]), (&json!("wing"), &json!(12)));
}

#[test]
fn game_settings_actions_and_a_worlds_systems_are_edited() {
    let mut window = EditorWindow::open(&BAT);
    assert_eq!(
        window.fill("physics.gravity.y", "500").saved("worlds/level.json", "/systems"),
        json!({ "physics": { "gravity": [0, 500] } })
    );
    assert_eq!(window.click("Revert physics.gravity").saved("worlds/level.json", "/systems"), json!(null));
    window.command("Game settings").fill("settings.title", "Bats").fill("settings.view.x", "320");
    window.click("Add action").enter("dash").choose("Add a control to dash", "pad:east").click("Remove Z");
    let expected = json!({ "start": "level", "title": "Bats", "view": [320, 360], "actions": { "dash": ["pad:east"], "jump": ["Space", "pad:south"] } });
    let mut saved = window.saved("game.json", "");
    let id = saved.as_object_mut().unwrap().remove("id").unwrap();
    assert_eq!((saved, id.is_string()), (expected, true), "opening the project gave it an id");
}

#[test]
fn a_rename_reaches_a_closed_world_and_one_undo_reverses_it() {
    let mut window =
        EditorWindow::open(&[BAT[0], BAT[1], ("worlds/cave.json", "{ entities: [{ id: 'c', type: 'bat' }] }")]);
    assert!(window.click("RowHeader:bat").key("F2").shows("c in cave"));
    assert_eq!(window.enter("moth").saved("worlds/cave.json", "/entities/0/type"), "moth");
    assert!(!window.folder.path().join("entities/bat.json").exists());
    assert_eq!(window.key("Ctrl+Z").saved("worlds/cave.json", "/entities/0/type"), "bat");
    assert_eq!(window.folder.read(BAT[0].0), BAT[0].1);
    assert_eq!(window.command("Rename tag foe").enter("enemy").saved(BAT[0].0, "/tags"), json!(["enemy"]));
}

#[test]
fn a_rename_is_tried_on_the_playtests_and_is_not_made_if_it_breaks_one() {
    let mut window = EditorWindow::open(&[
        BAT[0],
        ("worlds/level.json", "{ entities: [{ id: 'nest', components: { nest: {} } }] }"),
        ("components/nest.json", "{}"),
        ("components/nest.rhai", r#"fn on_start(msg) { this.tag("f" + "oe"); }"#),
        ("playtests/hatch.json", "{ ticks: 1, expect: [{ tag: 'foe', count: 1 }] }"),
    ]);
    window.command("Rename tag foe").enter("enemy").wait_for("playtests/hatch.json would fail").key("Enter");
    window.click("RowHeader:bat").key("F2").enter("moth");
    crate::support::eventually("the type is renamed", || {
        window.key("Ctrl+S").folder.path().join("entities/moth.json").exists()
    });
    assert_eq!(window.folder.json("entities/moth.json", "/tags"), json!(["foe"]));
}

#[test]
fn a_rename_is_made_while_the_game_runs() {
    let playtest = ("playtests/wait.json", "{ ticks: 20000, expect: [{ tag: 'foe', count: 1 }] }");
    let mut window = EditorWindow::open(&[BAT[0], BAT[1], playtest]);
    window.key("F5").command("Rename tag foe").enter("enemy");
    crate::support::eventually("the tag is renamed", || {
        window.frames(30).key("Ctrl+S").folder.json("entities/bat.json", "/tags") == json!(["enemy"])
    });
}

#[test]
fn deleting_shows_the_uses_first_and_a_problem_leads_to_its_source() {
    let mut window = EditorWindow::open(&BAT);
    assert!(window.click("RowHeader:bat").key("Delete").shows(" in level"));
    window.click("Delete in the dialog").click("1 errors, 0 warnings").click("there is no type 'bat'");
    assert!(window.shows("Entity name"));
    window.key("Ctrl+Z").choose("Add component", "timer");
    assert!(window.fill("timer.message", "ring").shows("nobody handles the message 'ring'"));
}
