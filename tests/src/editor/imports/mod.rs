//! Imports in the window: their dialogs, and following their sources.

mod reports;

use serde_json::{Value as Json, json};
use weft_engine::prelude::{IVec2, Tilemap};

use crate::engine::drawing::{BLUE, RED, png};
use crate::importing::again::{coin, ldtk, map};
use crate::support::{EditorWindow, Folder, eventually, run};

/// A window that has imported `a.tmx` from a folder outside its project.
fn with_map() -> (EditorWindow, Folder) {
    let sources = Folder::new(&[("a.tmx", &map("1,0,0,0", &[coin(1, 0)]))]);
    sources.write("tiles.png", png(2, &[RED, BLUE]));
    let mut window = EditorWindow::open(&[]);
    window.command("Import a map").enter(&sources.file("a.tmx")).wait_for("Imported a.tmx").key("Enter");
    (window, sources)
}

fn saved_cells(window: &mut EditorWindow) -> Json {
    window.saved("worlds/a.json", "/entities/0/components/tilemap/cells/0,0")
}

#[test]
fn a_saved_map_shows_in_the_running_game_and_is_one_undo_step() {
    let (mut window, sources) = with_map();
    window.key("F5").frames(5);
    sources.write("a.tmx.new", map("1,2,0,0", &[coin(1, 0), coin(2, 5)]));
    std::fs::rename(sources.file("a.tmx.new"), sources.file("a.tmx")).unwrap();
    window.wait_for("Imported a.tmx again: added 1 object, 1 tile");
    eventually("the game has the coin", || window.frames(1).game().world().find("object-2").is_some());
    assert!(window.game().world().iter::<&Tilemap>().all(|(_, layer)| layer.cells.get(IVec2::X).is_some()));
    assert_eq!(saved_cells(window.key("F8")), "0,0 1,0");
    assert_eq!(saved_cells(window.key("Ctrl+Z").frames(30)), "0,0");
    sources.write("a.tmx", map("1,2,2,0", &[coin(1, 0)]));
    assert_eq!(saved_cells(window.wait_for("again: added 2 tiles")), "0,0 1,0 1,0");
}

#[test]
fn a_half_written_file_changes_nothing_and_a_missing_one_comes_in_when_it_is_there() {
    let (mut window, sources) = with_map();
    let image = |window: &mut EditorWindow, path: &str| {
        image::open(window.key("Ctrl+S").folder.file(path)).unwrap().into_rgba8().get_pixel(0, 0).0
    };
    sources.write("tiles.png", &png(2, &[BLUE, BLUE])[..30]);
    assert_eq!(image(window.wait_for("tiles.png was read the last time"), "assets/tiled/tiles.png"), RED);
    sources.write("tiles.png", png(2, &[BLUE, BLUE]));
    assert_eq!(image(window.wait_for("again: changed 1 image"), "assets/tiled/tiles.png"), BLUE);

    let moved = map("1,1,0,0", &[coin(1, 0)]).replace("tiles.png", "later/art.png");
    sources.write("a.tmx", &moved[..200]);
    assert_eq!(saved_cells(window.wait_for("a.tmx was not imported")), "0,0");
    sources.write("a.tmx", moved);
    assert_eq!(saved_cells(window.wait_for("a placeholder stands in")), "0,0 0,0");
    sources.write("later/art.png", png(2, &[RED, RED]));
    assert_eq!(image(window.wait_for("again: changed 1 image"), "assets/tiled/art.png"), RED);
}

#[test]
fn a_change_waits_for_the_gesture_in_hand() {
    let (mut window, sources) = with_map();
    let from = window.center_of("Viewport of a") + egui::vec2(300.0, 300.0);
    let to = from + egui::vec2(40.0, 40.0);
    window.begin_drag(from, to);
    sources.write("a.tmx", map("1,1,0,0", &[coin(1, 0)]));
    // Long enough for the change to be noticed. If it is not, the test merely proves less.
    for _ in 0..12 {
        std::thread::sleep(std::time::Duration::from_millis(50));
        assert!(!window.frames(2).shows("a.tmx again"));
    }
    window.button(to, egui::PointerButton::Primary, false).wait_for("again: added 1 tile");
}

#[test]
fn each_clash_is_named_and_has_a_side_of_its_own() {
    let (mut window, sources) = with_map();
    let mut world = window.saved("worlds/a.json", "");
    world["entities"][0]["components"]["tilemap"]["cells"] = json!({ "0,0": "0,0 0,0 0,0" });
    world["entities"][2]["components"]["transform"]["position"] = json!([50, 1]);
    window.folder.write("worlds/a.json", world.to_string());
    window.wait_for("Reloaded");
    sources.write("a.tmx", map("1,2,2,2", &[coin(1, 5)]));
    window.wait_for("a.tmx clashes with your work").click("Cancel");
    assert_eq!(saved_cells(&mut window), "0,0 0,0 0,0");

    assert!(window.command("Imports").shows("Its changes clash with yours"));
    window.click("Import a.tmx again").wait_for("ground in a › 2 cells");
    assert!(window.shows("At (1, 0), (2, 0)"));
    window.click("Source for Coin (object-1) in a › transform › position").click("Import in the dialog");
    let outcome = "Added 1 tile; changed 1 object; kept your side of 1 clash; took the source's side of 1 clash";
    assert_eq!(saved_cells(window.wait_for(outcome).key("Enter")), "0,0 0,0 0,0 1,0");
    assert_eq!(window.folder.json("worlds/a.json", "/entities/2/components/transform/position"), json!([6, 1]));
}

#[test]
fn a_source_that_changed_meanwhile_comes_in_unless_it_is_not_followed() {
    let (mut window, sources) = with_map();
    window.command("Imports").click("Stop following a.tmx").click("Close").key("Ctrl+S");
    sources.write("a.tmx", map("1,1,0,0", &[coin(1, 0)]));
    assert!(window.command("Imports").shows("Not followed"));
    assert_eq!(saved_cells(window.click("Close")), "0,0");
    window.command("Imports").click("Follow a.tmx").click("Close").wait_for("again: added 1 tile").key("Ctrl+S");

    sources.write("a.tmx", map("1,1,1,1", &[coin(1, 0)]));
    let mut window = window.restart();
    assert_eq!(saved_cells(window.wait_for("again: added 2 tiles")), "0,0 0,0 0,0 0,0");
    window.command("Imports").click("Forget a.tmx, and keep what it made").wait_for("Nothing has been imported yet");
    assert_eq!(saved_cells(window.click("Close")), "0,0 0,0 0,0 0,0");
    assert!(!window.folder.path().join("imports/a.tmx.import.json").exists());
}

#[test]
fn someone_elses_project_takes_in_no_file_from_outside_until_that_is_allowed() {
    for is_source_inside in [true, false] {
        let (project, outside) = (Folder::new(&[]), Folder::new(&[]));
        let home = if is_source_inside { &project } else { &outside };
        home.write("a.tmx", map("1,0,0,0", &[]));
        home.write("tiles.png", png(2, &[RED, RED]));
        assert_eq!(run("weft", &["import", &home.file("a.tmx"), "--into", &project.file("")]).0, 0);
        outside.write("private.png", png(2, &[BLUE, BLUE]));
        home.write("a.tmx", map("1,1,0,0", &[]).replace("tiles.png", &outside.file("private.png")));

        let mut window = EditorWindow::on(project);
        assert_eq!(saved_cells(window.wait_for("a.tmx is not followed yet")), "0,0");
        window.command("Imports").click("Follow them on this computer in the dialog").wait_for("private.png");
        assert!(!window.folder.path().join("assets/tiled/private.png").exists());
        assert_eq!(saved_cells(window.click("Allow in the dialog").wait_for("a.tmx again")), "0,0 0,0");
        assert!(window.folder.path().join("assets/tiled/private.png").exists());
    }
}

#[test]
fn the_dialog_shows_what_is_solid_before_anything_is_written_and_the_choice_is_kept() {
    let mut window = EditorWindow::open(&[]);
    window.folder.write("p.ldtk", ldtk(["walls", "hedge"], &[("A", "a", [1, 2, 0, 0])]));
    let path = window.folder.file("p.ldtk");
    let collisions = |window: &mut EditorWindow| {
        let layers = window.saved("worlds/p/A.json", "/entities");
        let tileset = layers[0]["components"]["tilemap"]["tilesets"][0].as_str().unwrap();
        ["0,0", "1,0"].map(|tile| window.folder.json(tileset, &format!("/tiles/{tile}/collision")))
    };
    window.command("Import a map").enter(&path).wait_for("What is solid in p.ldtk?");
    assert!(!window.shows("unsaved"));
    window.click("One way for hedge in Ground").key("Enter").wait_for("Imported p.ldtk").key("Enter");
    assert_eq!(collisions(&mut window), ["solid", "one_way"]);

    window.folder.write("p.ldtk", ldtk(["bricks", "hedge"], &[("A", "a", [1, 2, 2, 0])]));
    assert_eq!(collisions(window.wait_for("p.ldtk again")), ["solid", "one_way"]);
    window.command("Imports").click("Choose what is solid in p.ldtk").wait_for("bricks in Ground");
    window.click("Ladder for bricks in Ground").key("Enter").wait_for("Changed 1 tileset").key("Enter");
    assert_eq!(collisions(&mut window), ["ladder", "one_way"]);
}
