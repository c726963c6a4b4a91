//! The timeline, replays, live inspection, messages, the profiler and playtests.

use egui::{Key, PointerButton, vec2};
use serde_json::json;
use weft_engine::prelude::{Platformer, Transform, Vec2};

use crate::support::{EditorWindow, eventually, run};

fn level() -> EditorWindow {
    EditorWindow::open(&[
        ("entities/hero.json", "{ components: { platformer: { speed: 100 }, sprite: {}, health: { current: 9, max: 9 }, armour: {} } }"),
        ("components/armour.json", "{}"),
        ("components/armour.rhai", "fn on_damage(msg) { msg.amount = 1; }"),
        (
            "worlds/level.json",
            "{ entities: [{ id: 'hero', type: 'hero', components: { transform: { position: [100, 100] } } },
                { id: 'crate', components: { transform: { position: [320, 60] }, body: {}, collider: {}, sprite: {} } },
                { id: 'thorn', components: { transform: { position: [150, 100] }, collider: { sensor: true }, damager: { amount: 5 } } },
                { id: 'floor', components: { transform: { position: [320, 132] }, collider: { size: [2000, 32] } } }] }",
        ),
    ])
}

/// Paused after a second's run to the right.
fn played() -> EditorWindow {
    let mut window = level();
    window
        .command("Show the timeline")
        .key("F5")
        .set_key(Key::ArrowRight, true)
        .frames(60)
        .set_key(Key::ArrowRight, false)
        .key("F9");
    window
}

fn position(window: &EditorWindow, id: &str) -> Vec2 {
    let world = window.game().world();
    world.get::<Transform>(world.find(id).unwrap()).unwrap().position
}

#[test]
fn the_run_is_scrubbed_stepped_watched_and_played_on_from_the_past() {
    let mut window = played();
    let end = window.game().tick();
    let hash = window.game().hash();
    assert_eq!(window.key("Shift+F10").game().tick(), end - 1);
    assert_eq!(window.key("F10").game().hash(), hash);
    let middle = window.click("Run").game().tick();
    assert!((end * 2 / 5..end * 3 / 5).contains(&middle), "{middle} of {end}");
    assert_eq!(window.click("Speed 4").key("F7").frames(40).game().hash(), hash, "watching ends where the run does");
    window.click("Go to the start of the run").key("F9").frames(40).key("F9");
    assert!(window.game().tick() > end && position(&window, "hero").x < 101.0);
}

#[test]
fn an_edit_in_the_past_plays_the_same_input_again() {
    let mut window = played();
    let before = position(window.key("Shift+F10"), "hero").x;
    let tick = window.game().tick();
    window.folder.write("entities/hero.json", window.folder.read("entities/hero.json").replace("100", "50"));
    eventually("the hero has come less far", || position(window.frames(1), "hero").x < before - 30.0);
    assert_eq!(window.game().tick(), tick);
    assert_eq!(window.key("F8").click("Go to the end of the run").game().tick(), tick + 1);
}

#[test]
fn an_authored_value_is_edited_for_good_and_a_running_one_until_it_is_kept() {
    let mut window = played();
    window.click("TreeItem:hero").fill("platformer.speed", "222");
    assert_eq!(window.game().world().iter::<&Platformer>().next().unwrap().1.speed, 222.0);
    assert!(!window.shows("Temporary") && window.fill("transform.position.x", "40").shows("Temporary"));
    assert_eq!(position(&window, "hero").x, 40.0);
    assert_eq!(
        [window.entity("hero", "/components/platformer/speed"), window.position("hero")],
        [json!(222), json!([100, 100])]
    );
    assert_eq!(window.key("F8").click("Keep in the dialog").position("hero")[0], 40);
}

#[test]
fn the_matrix_shows_running_values_and_a_picked_crate_is_settled() {
    let mut window = played();
    let rest = position(&window, "crate");
    let game = window.center_of("Game");
    let scale = window.size_of("Game").x / 640.0;
    window.click_at(game + vec2(0.0, rest.y - 180.0) * scale, PointerButton::Primary);
    assert!(window.shows("Expect body.velocity"));
    window.command("Show the matrix").click("Instances as rows").click("ColumnHeader:health");
    assert_eq!(window.value("hero health.current"), "8");
    assert!((window.command("Keep simulated").position("crate")[1].as_f64().unwrap() - 100.0).abs() < 0.5);
}

#[test]
fn a_message_tells_who_changed_it_and_leads_to_its_tick_and_the_profiler_names_the_script() {
    let mut window = played();
    let end = window.game().tick();
    window
        .command("Show the messages")
        .fill("Filter messages", "armour")
        .wait_for("damage from thorn to hero (armour changed it to amount 1, health)");
    window.click_at(window.center_of("Filter messages") + vec2(0.0, 28.0), PointerButton::Primary);
    assert!(window.game().tick() < end && window.shows("Expect health.current"));
    // The list shows only the rows that fit, and the script takes the least time.
    window.resize([2000.0, 6000.0]).command("Show the profiler").wait_for("armour.rhai").wait_for("physics");
}

#[test]
fn a_saved_run_passes_until_an_edit_breaks_it_and_then_opens_at_its_failure() {
    let mut window = played();
    let pinned = window.key("Shift+F10").click("TreeItem:hero").click("Expect transform.position").game().tick();
    window
        .click("Save the run as a playtest")
        .wait_for("Save in the dialog")
        .enter("walks/far")
        .key("F8 Ctrl+S")
        .wait_for("1 passed, 0 failed");
    assert_eq!(run("weft", &["test", &window.folder.file("")]).0, 0);
    let written = window.folder.read("playtests/walks/far.json");
    window.right_click("walks/far").click("Rename the playtest").enter("away").key("Ctrl+S");
    assert_eq!(window.folder.read("playtests/away.json"), written);
    assert!(!window.right_click("away").click("Delete the playtest").shows("1 passed"));
    window.key("Ctrl+Z Ctrl+Z").wait_for("1 passed, 0 failed");
    window
        .click("TreeItem:hero")
        .fill("platformer.speed", "50")
        .wait_for("0 passed, 1 failed")
        .click("walks/far")
        .wait_for("Go to the start of the run");
    assert_eq!(window.game().tick(), pinned);
    let report = window.key("Ctrl+S").folder.file("report.xml");
    assert_eq!(run("weft", &["test", &window.folder.file(""), "--junit", &report]).0, 1);
    let report = window.folder.read("report.xml");
    assert!(
        report.contains("tests=\"1\" failures=\"1\"") && report.contains("hero.transform.position.x &gt;="),
        "{report}"
    );
}

#[test]
fn what_the_player_records_opens_on_the_timeline() {
    let mut window = level();
    window.folder.write("keys.json", "{ seed: 5, inputs: [{ tick: 3, press: 'right' }, { tick: 20, press: 'jump' }] }");
    let [root, keys, report] = ["", "keys.json", "bug.json"].map(|path| window.folder.file(path));
    let (_, dump, _) = run(
        "weft-player",
        &[&root, "--headless", "--input", &keys, "--ticks", "50", "--record", &report, "--dump", "-"],
    );
    window.command("Open a recording").enter(&report).wait_for("Go to the start of the run");
    assert!(window.game().tick() == 50 && dump.contains(&format!("{:016x}", window.game().hash())));
}

#[test]
fn pinning_a_layers_cells_expects_the_tiles_that_play_has_changed() {
    let mut window = EditorWindow::open(&[
        ("components/spade.json", "{}"),
        ("components/spade.rhai", "fn on_start() { this.set_tile(1, 0, ()); }"),
        (
            "worlds/level.json",
            "{ entities: [{ id: 'ground', components: { tilemap: { cells: { '0,0': '0,0 0,0' } }, spade: {} } }] }",
        ),
    ]);
    window.command("Show the timeline").key("F5").frames(5).key("F9");
    window
        .click("TreeItem:ground")
        .scroll_to("Expect tilemap.cells")
        .click("Expect tilemap.cells")
        .wait_for("cell 1,0 of ground");
    let tick = window.game().tick();
    window.click("Save the run as a playtest").wait_for("Save in the dialog").enter("dig").key("F8");
    let expected = json!({ "tick": tick, "entity": "ground", "cell": [1, 0], "tile": null });
    assert_eq!(window.saved("playtests/dig.json", "/expect/0"), expected);
    assert_eq!(run("weft", &["test", &window.folder.file("")]).0, 0);
}
