//! What the window shows of an import's objects, clashes and notes.

use super::*;
use crate::importing::again::object;

#[test]
fn an_unnamed_object_shows_its_class_and_a_deletion_shows_what_it_would_lose() {
    let (mut window, sources) = with_map();
    window.wait_for("Coin (object-1)");
    let mut world = window.saved("worlds/a.json", "");
    world["entities"][2]["components"]["transform"]["position"] = json!([50, 1]);
    window.folder.write("worlds/a.json", world.to_string());
    window.wait_for("Reloaded");
    sources.write("a.tmx", map("1,0,0,0", &[]));
    window.wait_for("Mine: transform › position from (1, 1) to (50, 1)").click("Keep all of mine in the dialog");
    window.wait_for("kept your side of 1 clash");
}

#[test]
fn earlier_notes_are_counted_and_can_be_read_in_the_list_of_imports() {
    let (mut window, sources) = with_map();
    sources.write("a.tmx", map("1,0,0,0", &[object(1, "Coin", 0, &[["sound", "file", "a.ogg"]])]));
    window.wait_for("comes in as text");
    window.command("Imports").click("Import a.tmx again").wait_for("Nothing has changed. 1 earlier note still holds");
    window.key("Enter").command("Imports").click("Show the notes on a.tmx").wait_for("Notes on a.tmx");
    assert!(window.shows("comes in as text"));
}

#[test]
fn the_eye_of_a_source_that_is_not_allowed_yet_asks_for_that() {
    let (project, outside) = (Folder::new(&[]), Folder::new(&[("a.tmx", &map("1,0,0,0", &[]))]));
    outside.write("tiles.png", png(2, &[RED, RED]));
    assert_eq!(run("weft", &["import", &outside.file("a.tmx"), "--into", &project.file("")]).0, 0);
    outside.write("a.tmx", map("1,1,0,0", &[]));
    let mut window = EditorWindow::on(project);
    assert!(!window.wait_for("a.tmx is not followed yet").command("Imports").shows("Stop following"));
    window.click("Follow a.tmx on this computer").wait_for("tiles.png").click("Allow in the dialog");
    assert!(window.wait_for("a.tmx again").command("Imports").shows("Stop following a.tmx"));
}
