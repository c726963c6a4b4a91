//! Adding a folder of assets.

use serde_json::json;

use crate::engine::drawing::{BLUE, png};
use crate::support::{EditorWindow, Folder};

/// An Aseprite file of one empty pixel, with a frame for each duration in milliseconds.
fn aseprite(durations: &[u16]) -> Vec<u8> {
    let mut words = vec![0, 0, 0xa5e0, durations.len() as u16, 1, 1, 32, 1];
    words.resize(64, 0);
    for duration in durations {
        words.extend([16, 0, 0xf1fa, 0, *duration, 0, 0, 0]);
    }
    words.into_iter().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_folders_aseprite_files_are_imported_and_all_that_is_left_out_is_listed() {
    let desktop =
        Folder::new(&[("art/notes.txt", ""), ("art/map.tmx", ""), ("art/.git/head", ""), ("art/torn.ase", "x")]);
    desktop.write("art/sky.png", png(1, &[BLUE]));
    desktop.write("art/bat/idle.aseprite", aseprite(&[100, 100, 250]));
    desktop.write("art/rat/idle.ASE", aseprite(&[50, 50]));
    let mut window = EditorWindow::open(&[]);
    window.command("Add an asset").enter(&desktop.file("art")).wait_for("1 asset added, 2 Aseprite files imported");
    for name in ["notes.txt", "map.tmx", ".git", "torn.ase"] {
        assert!(window.shows(&format!("{name} was left out")), "{name}");
    }
    let bat = "assets/art/bat/idle/idle.sheet.json";
    let all = json!({ "frames": [0, 1, 2], "fps": 10, "seconds": { "2": 0.25 }, "loop": true });
    assert_eq!(window.key("Enter").saved(bat, "/animations/all"), all);
    assert_eq!(window.folder.json("assets/art/rat/idle/idle.sheet.json", "/image"), "assets/art/rat/idle/idle.png");
    assert!(window.shows("0 errors"));

    desktop.write("art/bat/idle.aseprite", aseprite(&[100, 100]));
    window.wait_for("Imported idle.aseprite again");
    assert_eq!(window.saved(bat, "/animations/all/frames"), json!([0, 1]));
    window.key("Ctrl+Z Ctrl+Z Ctrl+S");
    assert!(["assets/art/sky.png", bat].iter().all(|path| !window.folder.path().join(path).exists()));
}
