//! A saved run proposes what it has changed.

use egui::Key;
use egui_kittest::kittest::{By, NodeT, Queryable};

use super::LEVEL;
use crate::support::{EditorWindow, Folder, eventually, repository, run};

/// Opens the dialog, and returns its lines, each with whether it is ticked.
fn proposals(window: &mut EditorWindow) -> Vec<(String, bool)> {
    window.command("Save the run as a playtest").wait_for("Save in the dialog");
    let boxes = window.harness.query_all(By::new().role(egui::Role::CheckBox)).map(|node| {
        let node = node.accesskit_node();
        (node.label().unwrap_or_default(), node.toggled() == Some(egui::accesskit::Toggled::True))
    });
    // A field's checkbox is named by its path.
    boxes.filter(|(text, _)| text.contains(' ') && text != "Run after each edit").collect()
}

fn passes(folder: &Folder) -> bool {
    run("weft", &["test", &folder.file("")]).0 == 0
}

/// The hero collects a coin, jumps, lands and stops.
fn played() -> EditorWindow {
    let mut window = EditorWindow::open(&LEVEL);
    window.key("F5").set_key(Key::ArrowRight, true).frames(40).set_key(Key::Space, true).frames(60);
    window.set_key(Key::Space, false).set_key(Key::ArrowRight, false).frames(20).key("F9");
    window
}

#[test]
fn it_passes_at_once_and_fails_when_the_coin_the_score_or_the_jump_is_broken() {
    let mut window = played();
    let listed = proposals(&mut window);
    let starts = [
        "score.points is 1 at the end",
        "first coin is collected",
        "hero ends near (",
        "hero jumps 64 px high",
        "The run ends",
    ];
    assert!(
        listed.len() == 5 && listed.iter().zip(starts).all(|((text, is_on), start)| *is_on && text.starts_with(start)),
        "{listed:?}"
    );
    let folder = &window.enter("walk").key("Ctrl+S").folder;
    assert!(passes(folder));
    let [hero, coin, _, level] = LEVEL;
    let cancel = "pickup: {}, rules: { list: [{ on: 'collected', do: [{ kind: 'add', field: 'game.score.points', value: 1 }, { kind: 'cancel' }] }] }";
    let edits = [
        (coin, "pickup: {}", "collider: { sensor: true }", false),
        (coin, "pickup: {}", "pickup: { amount: 2 }", false),
        (coin, "pickup: {}", cancel, false),
        (hero, "jump_height: 64", "jump_height: 40", false),
        (hero, "speed: 100", "speed: 90", false),
        (level, "[560, 100]", "[600, 20]", true),
        (level, "'first coin'", "'other name'", true),
    ];
    for ((path, text), old, new, is_harmless) in edits {
        folder.write(path, text.replace(old, new));
        assert_eq!(passes(folder), is_harmless, "{new}");
        folder.write(path, text);
    }
}

#[test]
fn a_line_that_is_unticked_is_not_expected_and_a_failure_names_the_entity() {
    let mut window = played();
    proposals(&mut window);
    window.click("score.points is 1 at the end").click("Save in the dialog").key("F8");
    assert!(!window.saved("playtests/level-1.json", "/expect").to_string().contains("score"));
    window.click("TreeItem:first coin").fill("transform.position.y", "-50").wait_for("0 passed, 1 failed");
    assert!(window.hover("level-1").shows("first coin") && !window.shows("d3i6a8n5"));
}

#[test]
fn after_an_edit_during_the_run_it_expects_what_the_input_does_now() {
    let mut window = played();
    window.click("TreeItem:hero").click("Expect transform.position").fill("platformer.speed", "10");
    let listed = proposals(&mut window);
    assert!(
        listed.iter().all(|(text, is_on)| !text.contains("score") && *is_on != text.contains("pinned")),
        "{listed:?}"
    );
    assert!(passes(&window.enter("slow").key("Ctrl+S").folder));
}

#[test]
fn each_sample_game_gets_a_short_list_that_passes() {
    let content = repository().join("content");
    let folder = Folder::copy_of(&content);
    for tests in ["playtests", "addons/feather/playtests"] {
        std::fs::remove_dir_all(folder.path().join(tests)).unwrap();
    }
    let samples = Folder::copy_of(&content);
    let mut window = EditorWindow::on(folder);
    let games = [
        ("run/berry", ["score.points is 230", "3 × coin are collected", "fox jumps"]),
        ("keep/key", ["score.points is 5", "are collected", "hero ends near"]),
        ("breaker/items", ["score.points is 200", "is gone", "prism_field.lives is 4"]),
        ("swarm/shoot", ["score.points is 400", "firefly ends near", "world swarm/sky"]),
        ("hold/first_steps", ["manifest.moves is 2", "manifest.pushes is 1", "sailor ends near"]),
        ("sandbox/knock", ["score.points is 70", "crate is gone", "buggy ends near"]),
    ];
    for (name, wanted) in games {
        let mut playtest = samples.json(&format!("playtests/{name}.json"), "");
        let expected = playtest.as_object_mut().unwrap().remove("expect").unwrap();
        let last_tick = expected.as_array().unwrap().iter().filter_map(|one| one["tick"].as_u64()).max();
        if let (None, Some(ticks)) = (playtest.get("ticks"), last_tick) {
            playtest["ticks"] = ticks.into();
        }
        samples.write("run.json", playtest.to_string());
        window.command("Open a recording").enter(&samples.file("run.json")).wait_for("Game");
        eventually("it is open", || !window.frames(1).shows("Cancel the work"));
        let listed = proposals(&mut window);
        let is_ticked = |words: &&str| listed.iter().any(|(text, is_on)| *is_on && text.contains(words));
        assert!(listed.len() <= 12 && wanted.iter().all(is_ticked), "{name}: {listed:?}");
        window.enter(name).key("F8 Ctrl+S");
    }
    assert!(passes(&window.folder));
}
