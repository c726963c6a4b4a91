//! What is around the panels: the start screen, history, prompts, recovery and what is remembered.

use serde_json::json;

use crate::support::{EditorWindow, Folder};

const LEVEL: (&str, &str) =
    ("worlds/level.json", "{ entities: [{ id: 'a', components: { transform: { position: [0, 0], rotation: 0 } } }] }");

#[test]
fn the_start_screen_makes_a_project_from_a_template_and_then_lists_it() {
    let mut window = EditorWindow::start(Folder::new(&[]), tempfile::tempdir().unwrap(), false, |_| {});
    let root = window.folder.file("my game");
    window.settle().click("Top-down").fill("Folder of the new project", &root).wait_for("switch sprite");
    assert_eq!(window.folder.json("my game/game.json", "/title"), "my game");
    window.command("Close project").click("ListItem:my game").wait_for("switch sprite");
}

#[test]
fn the_history_goes_to_any_step() {
    let mut window = EditorWindow::open(&[LEVEL]);
    window
        .click("TreeItem:a")
        .key("Right")
        .fill("transform.rotation", "45")
        .command("Show the history")
        .click("ListItem:Nudge a");
    assert_eq!(window.entity("a", "/components/transform"), json!({ "position": [1, 0], "rotation": 0 }));
    assert_eq!(window.key("Ctrl+Y").entity("a", "/components/transform/rotation"), 45);
}

#[test]
fn closing_with_unsaved_work_asks_first() {
    let mut window = EditorWindow::open(&[LEVEL]);
    assert!(window.click("TreeItem:a").key("Right").command("Close project").shows("Save your work?"));
    assert!(window.click("Cancel").shows("1 unsaved"));
    assert!(window.command("Close project").click("Save in the dialog").shows("New project"));
    assert_eq!(window.folder.json(LEVEL.0, "/entities/0/components/transform/position"), json!([1, 0]));
}

#[test]
fn unsaved_work_is_offered_after_a_crash_and_only_once() {
    let mut window = EditorWindow::open(&[LEVEL]);
    window.click("TreeItem:a").key("Right Ctrl+N").enter("cave");
    let mut window = window.restart();
    assert_eq!(window.click("Recover in the dialog").position("a"), json!([1, 0]));
    assert!(window.folder.path().join("worlds/cave.json").exists());
    assert!(!window.restart().shows("Recover"));
}

#[test]
fn a_file_that_changes_under_unsaved_edits_is_merged_and_a_clash_is_put_to_the_designer() {
    let mut window = EditorWindow::open(&[LEVEL]);
    window.click("TreeItem:a").key("Right").folder.write(LEVEL.0, LEVEL.1.replace("rotation: 0", "rotation: 30"));
    assert_eq!(
        window.wait_for("Reloaded").entity("a", "/components/transform"),
        json!({ "position": [1, 0], "rotation": 30 })
    );
    window.key("Right").folder.write(LEVEL.0, LEVEL.1.replace("[0, 0]", "[9, 9]"));
    window.wait_for("transform.position of a in worlds/level.json was changed here (2, 0) and on the disk (9, 9)");
    assert_eq!(
        window.click("Keep mine").entity("a", "/components/transform"),
        json!({ "position": [2, 0], "rotation": 0 })
    );
}

#[test]
fn open_worlds_the_layout_and_the_theme_are_remembered_and_the_layout_can_be_reset() {
    let mut window = EditorWindow::open(&[LEVEL, ("worlds/cave.json", "{}")]);
    window.command("cave").command("Show the history").command("Switch between dark").command("Close project");
    let mut window = window.restart();
    assert!(window.shows("Viewport of cave") && window.shows("Each edit is listed here"));
    assert!(!window.harness.ctx.global_style().visuals.dark_mode);
    assert!(window.command("Reset the layout").shows("Make the first type"));
}

#[test]
fn an_idle_editor_does_not_repaint() {
    let mut window = EditorWindow::open(&[LEVEL]);
    window.click("TreeItem:a").key("Right").point(egui::pos2(1000.0, 2.0)).frames(120);
    assert!(!window.harness.ctx.has_requested_repaint(), "{:?}", window.harness.ctx.repaint_causes());
}

/// Whatever can be clicked in the sample project, in any order.
#[test]
fn seeded_clicks_drags_and_keys_panic_nothing() {
    let rounds = std::env::var("WEFT_MONKEY_STEPS").map_or(250, |steps| steps.parse().unwrap());
    let mut window = EditorWindow::open(&[
        (
            "components/loot.json",
            "{ fields: { coins: { type: 'int' }, drops: { type: 'list', of: { type: 'type' } } } }",
        ),
        ("components/loot.rhai", "fn on_tick(msg) {\n    this.loot.coins += 1;\n}\n"),
        (
            "entities/bat.json",
            "{ components: { loot: {}, sprite: {}, platformer: {}, rules: { list: [{ on: 'touch', do: [{}] }] } }, children: { wing: { components: { sprite: {} } } } }",
        ),
        (
            "worlds/level.json",
            "{ entities: [{ type: 'bat' }, { id: 'b', type: 'bat', components: { transform: { position: [320, 180] } } }] }",
        ),
    ]);
    let mut random = fastrand::Rng::with_seed(std::env::var("WEFT_FUZZ_SEED").map_or(1, |seed| seed.parse().unwrap()));
    // These would leave the project, or reach other programs and folders.
    let avoided = ["File menu", "Search", "Browse", "external", "CSV", "Add an asset", ".json"];
    for _ in 0..rounds {
        let targets = window.named_centers(&avoided);
        let pos = *random.choice(&targets).unwrap();
        let other = *random.choice(&targets).unwrap();
        match random.u8(..12) {
            0 => window.drag(pos, other),
            1 => window.click_at(pos, egui::PointerButton::Secondary),
            2 => window.enter(random.choice(["a", "b/c", "-5", "*2", "1e30", "é", "0"]).unwrap()),
            3 | 4 => window.key(
                random
                    .choice([
                        "Escape",
                        "Delete",
                        "Ctrl+Z",
                        "Ctrl+Y",
                        "Ctrl+D",
                        "Ctrl+A",
                        "Down",
                        "Shift+Right",
                        "F2",
                        "F5",
                        "F8",
                        "F",
                    ])
                    .unwrap(),
            ),
            _ => window.click_at(pos, egui::PointerButton::Primary),
        };
    }
    assert!(window.shows("File menu"));
}
