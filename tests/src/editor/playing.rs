//! From an empty project to Play, and on to the player.

use egui::Key;
use serde_json::{Value as Json, json};
use weft_engine::prelude::{Component, Registry, Sprite, Transform};

use crate::support::{EditorWindow, Folder, eventually, levels, run};

const LEVEL: [(&str, &str); 2] = [
    ("entities/hero.json", "{ components: { platformer: { speed: 100 }, sprite: {} } }"),
    (
        "worlds/level.json",
        "{ entities: [{ id: 'hero', type: 'hero', components: { transform: { position: [100, 100] } } },
            { id: 'crate', components: { transform: { position: [150, 60] }, body: {}, collider: {} } },
            { id: 'floor', components: { transform: { position: [320, 132] }, collider: { size: [2000, 32] } } }] }",
    ),
];

fn dump(folder: &Folder, arguments: &[&str]) -> Json {
    let (status, out, errors) =
        run("weft-player", &[&[&folder.file(""), "--headless", "--dump", "-"], arguments].concat());
    assert_eq!(status, 0, "{errors}");
    serde_json::from_str(&out).unwrap()
}

fn only<C: Component>(window: &EditorWindow) -> C {
    window.game().world().iter::<&C>().next().unwrap().1.clone()
}

#[test]
fn a_type_made_in_the_matrix_is_placed_played_reloaded_saved_and_run_in_the_player() {
    let mut window = EditorWindow::open(&[]);
    window
        .click("Make the first type")
        .enter("crate")
        .click("Show unused columns")
        .click("crate body")
        .click("crate collider");
    assert_eq!([window.value("crate body"), window.value("crate joint")], ["own", "absent"]);
    window.click("ListItem:crate").click_world([96.0, 64.0]).key("Escape F5").frames(20);
    assert!(only::<Transform>(&window).position.y > 80.0, "it falls, though nothing is saved");

    window.key("Ctrl+S F9");
    let fallen = only::<Transform>(&window).position;
    window.folder.write(
        "entities/crate.json",
        window.folder.read("entities/crate.json").replace("\"color\"", "\"layer\": 7, \"color\""),
    );
    eventually("the game has the new layer", || only::<Sprite>(window.frames(1)).layer == 7);
    assert_eq!(only::<Transform>(&window).position, fallen);

    assert_eq!(window.key("F8").position("crate"), json!([96, 64]));
    let played = dump(&window.folder, &["--ticks", "20"]);
    assert_eq!(played["entities"][0]["components"]["sprite"]["layer"], 7);
    assert!(played["entities"][0]["components"]["transform"]["position"][1].as_f64().unwrap() > 80.0);
}

#[test]
fn play_the_player_and_a_snapshot_reach_the_same_hash() {
    let mut window = EditorWindow::open(&LEVEL);
    let mut inputs = Vec::new();
    let mut snapshot = None;
    window.key("F5 F9");
    for (key, action, pressed) in
        [(Key::ArrowRight, "right", true), (Key::Space, "jump", true), (Key::Space, "jump", false)]
    {
        inputs.push(json!({ "tick": window.game().tick(), if pressed { "press" } else { "release" }: [action] }));
        snapshot = Some(window.set_key(key, pressed).game().clone());
        for _ in 0..15 {
            window.key("F10");
        }
    }
    let game = window.game();
    let mut snapshot = snapshot.unwrap();
    for _ in 0..15 {
        snapshot.step();
    }
    window.folder.write("input.json", json!({ "ticks": game.tick(), "inputs": inputs }).to_string());
    let played = dump(&window.folder, &["--input", &window.folder.file("input.json")]);
    assert!(only::<Transform>(&window).position.x > 110.0);
    assert_eq!(
        (played["hash"].as_str().unwrap(), snapshot.hash()),
        (format!("{:016x}", game.hash()).as_str(), game.hash())
    );
}

#[test]
fn a_broken_file_leaves_the_game_running_and_heals_when_mended() {
    let mut window = EditorWindow::open(&LEVEL);
    let speed = |window: &EditorWindow| only::<weft_engine::prelude::Platformer>(window).speed;
    window.key("F5").folder.write(LEVEL[0].0, "{ components: ");
    assert_eq!(speed(window.wait_for("1 errors")), 100.0);
    window.folder.write(LEVEL[0].0, LEVEL[0].1.replace("100", "150"));
    assert_eq!(speed(window.wait_for("0 errors")), 150.0);
}

#[test]
fn a_value_that_is_typed_but_not_confirmed_counts_for_play_and_for_save() {
    let mut window = EditorWindow::open(&LEVEL);
    window.click("TreeItem:hero").click("platformer.speed").key("Ctrl+A").type_text("321").key("F5");
    assert_eq!(only::<weft_engine::prelude::Platformer>(&window).speed, 321.0);
    assert_eq!(window.key("F8").click("Entity name").type_text("Ёжик 刺猬").entity("hero", "/name"), "Ёжик 刺猬");
    window.click("ColumnHeader:sprite").click("hero sprite.layer").type_text("4");
    assert_eq!(window.saved("entities/hero.json", "/components/sprite/layer"), 4);
}

#[test]
fn play_from_the_cursor_starts_the_hero_there_and_changes_no_document() {
    let mut window = EditorWindow::open(&LEVEL);
    window.point(window.world([500.0, 90.0])).key("F6");
    assert!((only::<Transform>(&window).position.x - 500.0).abs() < 1.0);
    assert!(window.key("F8").shows("Saved"));
}

#[test]
fn a_panic_in_play_stops_the_game_and_not_the_editor() {
    let plugin = |registry: &mut Registry| {
        registry.system("faulty", |_| panic!("the plugin is at fault"));
    };
    let mut window = EditorWindow::start(Folder::new(&LEVEL), tempfile::tempdir().unwrap(), true, plugin);
    assert!(
        window
            .click("TreeItem:hero")
            .key("Right F5")
            .shows("The game crashed, and was stopped: the plugin is at fault")
    );
    assert_eq!(window.position("hero"), json!([101, 100]));
}

#[test]
fn a_panic_in_a_job_is_reported_and_later_jobs_finish() {
    let plugin = |registry: &mut Registry| {
        registry.system("faulty", |_| panic!("the plugin is at fault"));
    };
    let mut window = EditorWindow::start(Folder::new(&LEVEL), tempfile::tempdir().unwrap(), true, plugin);
    let outside = Folder::new(&[("long.json", "{ ticks: 5 }"), ("broken.tmx", "no map")]);
    window.command("Open a recording").enter(&outside.file("long.json"));
    assert!(!window.wait_for("long.json crashed: the plugin is at fault").shows("Cancel the work"));
    window.command("Import a map").enter(&outside.file("broken.tmx")).wait_for("Nothing was imported");
}

#[test]
#[ignore = "needs WEFT_LEVELS"]
fn the_zerk_level_opens_and_plays_in_the_editor() {
    let mut window = EditorWindow::on(Folder::copy_of(&levels().join("jumpandrun")));
    assert!(window.shows("0 errors, 0 warnings"));
    let x = |window: &EditorWindow| {
        window.game().world().global_transform(window.game().world().find("hero").unwrap()).position.x
    };
    let start = x(window.key("F5"));
    assert!(x(window.set_key(Key::ArrowRight, true).frames(30)) > start + 90.0);
}
