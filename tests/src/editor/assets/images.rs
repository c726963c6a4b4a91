//! The filters of images, sheets and tilesets, and images that cannot be decoded.

use serde_json::{Value as Json, json};

use super::project;
use crate::support::{EditorWindow, repository};

#[test]
fn an_images_filter_is_set_in_the_inspector_and_follows_its_rename_and_its_deletion() {
    let mut window = EditorWindow::on(project(&[], &[("assets/sky.webp", [8, 8])]));
    window.command("sky.webp").choose("image.filter", "smooth");
    assert_eq!(window.saved("game.json", "/filters"), json!({ "assets/sky.webp": "smooth" }));
    window.command("Rename").key("Ctrl+A").enter("assets/dusk.webp").wait_for("dusk.webp");
    assert_eq!(window.saved("game.json", "/filters"), json!({ "assets/dusk.webp": "smooth" }));
    window.command("dusk.webp").click("Delete asset assets/dusk.webp").key("Enter");
    assert_eq!(window.saved("game.json", "/filters"), Json::Null);
}

#[test]
fn a_sheet_and_a_tileset_have_a_filter_in_their_tabs_and_a_namesake_gets_a_sheet_of_its_own() {
    let files =
        [("assets/a.sheet.json", "{ image: 'assets/a.png' }"), ("assets/a.tileset.json", "{ image: 'assets/a.png' }")];
    let mut window = EditorWindow::on(project(&files, &[("assets/a.png", [16, 16]), ("assets/a.webp", [16, 16])]));
    assert_eq!(
        window.command("a.sheet").choose("sheet.filter", "smooth").saved("assets/a.sheet.json", "/filter"),
        "smooth"
    );
    window.command("a.tileset").click("Image page").choose("tileset.filter", "pixel");
    assert_eq!(window.saved("assets/a.tileset.json", "/filter"), "pixel");
    window.command("a.webp").click("Cut into frames");
    assert_eq!(window.saved("assets/a-webp.sheet.json", "/image"), "assets/a.webp");
}

#[test]
fn problems_lists_an_image_that_is_cut_short() {
    let folder = project(&[], &[]);
    let whole = std::fs::read(repository().join("tests/fixtures/images/progressive.jpg")).unwrap();
    folder.write("assets/photo.jpg", &whole[..whole.len() - 20]);
    EditorWindow::on(folder).command("Show the problems").wait_for("it is cut short");
}
