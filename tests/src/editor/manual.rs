//! Follows the tutorial step by step, and makes the manual's pictures when `scripts/pictures` asks for them.

use egui::Key;
use serde_json::json;

use crate::support::{EditorWindow, Folder, repository, run};

fn picture(window: &mut EditorWindow, name: &str) {
    assert!(
        repository().join("docs/images").join(name).exists() || std::env::var_os("WEFT_PICTURES").is_some(),
        "{name}"
    );
    let image = window.event(egui::Event::PointerGone).frames(30).harness.render().unwrap();
    // The start screen fills only the top of the window.
    let image =
        if name == "start.png" { image::imageops::crop_imm(&image, 340, 80, 760, 420).to_image() } else { image };
    if let Some(folder) = std::env::var_os("WEFT_PICTURES") {
        image.save(std::path::Path::new(&folder).join(name)).unwrap();
    }
}

fn place(window: &mut EditorWindow, name: &str, point: [f32; 2]) {
    window.drag(window.center_of(&format!("ListItem:{name}")), window.world(point));
}

fn run_and_jump(window: &mut EditorWindow, before: usize, after: usize) -> &mut EditorWindow {
    window.key("F5").frames(40).set_key(Key::ArrowRight, true).frames(before).set_key(Key::Space, true).frames(after);
    window.set_key(Key::Space, false).set_key(Key::ArrowRight, false).frames(10)
}

#[test]
fn the_tutorial_leads_to_an_exported_game_in_which_a_coin_is_taken() {
    let mut window = EditorWindow::for_pictures(Folder::new(&[]), false);
    let root = window.folder.file("my-game");
    window.settle().click("Empty").fill_without_enter("Folder of the new project", "my-game");
    picture(&mut window, "start.png");
    window.fill("Folder of the new project", &root).wait_for("File menu").key("Ctrl+0");

    window.key("Ctrl+T").enter("ground").choose("Add a component to ground", "collider");
    window.key("Ctrl+T").enter("hero").choose("Add component", "platformer");
    assert_eq!([window.value("hero body"), window.value("hero collider")], ["own", "own"]);

    place(&mut window, "ground", [96.0, 304.0]);
    window.drag_world([112.0, 304.0], [560.0, 304.0]);
    place(&mut window, "hero", [112.0, 240.0]);
    picture(&mut window, "placed.png");

    window.key("Ctrl+Comma").click("Components of the entity game").choose("Add component", "score");
    window
        .choose("Open a world", "level")
        .key("Ctrl+T")
        .enter("label")
        .click("Remove sprite")
        .choose("Add component", "text");
    window.fill_without_enter("text.text", "Coins: {game.score.points}");
    place(&mut window, "label", [320.0, 48.0]);

    window.key("Ctrl+T").enter("coin").click("coin collider").frames(40).click("collider.sensor");
    window.choose("Add component", "rules").frames(40).click("Edit the rules").choose("Add a rule", "touched");
    window.enter("add").enter("game.score.points").choose("Add to rule 1 do", "remove this");
    picture(&mut window, "rule.png");
    window.choose("Open a world", "level");
    place(&mut window, "coin", [304.0, 176.0]);
    assert!(window.key("Ctrl+D").shows("coin 2"));
    let points = run_and_jump(&mut window, 28, 60).game().dump()["game"]["score"]["points"].clone();
    assert!(points.as_i64() > Some(0));

    window.key("F8").click_world([112.0, 240.0]).scroll_to("More of platformer").fill("platformer.jump_height", "40");
    window.command("Show the timeline").wait_until_enabled("Replay the run on the new content");
    picture(&mut window, "replay.png");
    window.key("Ctrl+Z").command("Save the run as a playtest").wait_for("hero jumps 96 px high");
    window.click("Save in the dialog").wait_for("1 passed, 0 failed");
    window.fill("platformer.jump_height", "40").wait_for("0 passed, 1 failed");
    window.key("Ctrl+Z").wait_for("1 passed, 0 failed").key("Ctrl+S");

    let out = window.folder.file("out");
    let playtest = format!("{root}/playtests/level-1.json");
    assert_eq!(run("weft", &["export", &root, "--out", &out]).0, 0);
    let pack = std::fs::read_dir(&out)
        .unwrap()
        .map(|entry| entry.unwrap().path().join("game.pack"))
        .chain([format!("{out}/game.pack").into()])
        .find(|pack| pack.exists());
    let (_, dump, errors) =
        run("weft-player", &[pack.unwrap().to_str().unwrap(), "--headless", "--input", &playtest, "--dump", "-"]);
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&dump).expect(&errors)["game"]["score"],
        json!({ "points": points })
    );
}

#[test]
fn the_first_picture_shows_a_sample_game_and_its_last_run() {
    let mut window = EditorWindow::for_pictures(Folder::copy_of(&repository().join("content")), true);
    window.command("Show the playtests").click("Run after each edit").command("Show the matrix").command("run/level");
    window.fill("Filter rows", "run/").fill("Filter types", "run/").click("Links");
    run_and_jump(&mut window, 35, 50).key("F8").click("TreeItem:fox").command("Show the problems");
    // A machine with no sound device is warned of that.
    if window.shows("Clear the log of Play") {
        window.click("Clear the log of Play");
    }
    window.command("Show the matrix");

    assert!(window.shows("platformer.jump_height") && window.shows("Viewport of run/level"));
    picture(&mut window, "editor.png");
}
