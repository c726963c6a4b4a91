//! Browse, where the system has no file dialog.

use crate::support::{EditorWindow, Folder, repository};

#[test]
fn a_project_is_opened_by_clicking_through_folders() {
    let outside =
        Folder::new(&[("games/moon/game.json", "{ start: 'crater' }"), ("games/moon/worlds/crater.json", "{}")]);
    let mut window = EditorWindow::open(&[]);
    window.key("Ctrl+O").click("Browse").enter(&outside.file("games")).wait_for("moon").click("ListItem:moon");
    assert!(!window.wait_for("worlds").shows("ListItem:game.json"));
    window.click("ListItem:worlds").click("Up one folder").click("Choose this folder");
    assert!(window.value("Path").ends_with("moon"));
    window.key("Enter").wait_for("Viewport of crater");
}

#[test]
fn a_file_is_chosen_by_a_click_and_escape_closes_only_the_chooser() {
    let outside = Folder::new(&[]);
    outside.write("art/button.png", std::fs::read(repository().join("content/assets/ui/button.png")).unwrap());
    let mut window = EditorWindow::open(&[]);
    window
        .command("Add an asset")
        .type_text(&outside.file("art/missing/deeper"))
        .click("Browse")
        .wait_for("button.png");
    assert!(!window.key("Escape").shows("button.png") && window.shows("Add in the dialog"));
    window.click("Browse").wait_for("button.png").click("ListItem:button.png").click("Choose").key("Enter Ctrl+S");
    assert!(window.folder.path().join("assets/button.png").exists());
}

#[test]
fn the_start_screen_makes_a_project_in_a_new_folder_that_is_named_in_the_chooser() {
    let mut window = EditorWindow::start(Folder::new(&[]), tempfile::tempdir().unwrap(), false, |_| {});
    let root = window.folder.file("new game");
    let line = window.settle().center_of("Folder of the new project");
    let browse = line + egui::vec2(window.size_of("Folder of the new project").x / 2.0 + 16.0, 0.0);
    window.click_at(browse, egui::PointerButton::Primary).fill("Name in the folder", &root);
    window.click("Create").wait_for("File menu");
    assert_eq!(window.folder.json("new game/game.json", "/title"), "new game");
}
