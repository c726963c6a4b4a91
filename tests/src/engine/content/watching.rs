//! The watcher follows the ways in which programs save.

use std::fs;
use std::io::Write;

use weft_engine::content::ProjectWatcher;
use weft_engine::prelude::Files;

use crate::support::{Folder, eventually};

struct Watched {
    folder: Folder,
    files: Files,
    watcher: ProjectWatcher,
    reported: Vec<String>,
}

impl Watched {
    fn new() -> Self {
        let folder = Folder::new(&[("worlds/a.json", "0")]);
        Self {
            files: Files::read(folder.path()).unwrap(),
            watcher: ProjectWatcher::new(folder.path(), || {}).unwrap(),
            folder,
            reported: Vec::new(),
        }
    }

    #[track_caller]
    fn wait_for(&mut self, path: &str, text: Option<&str>) {
        eventually(&format!("{path} is {text:?}"), || {
            self.reported.extend(self.watcher.refresh(&mut self.files).into_iter().map(String::from));
            self.files.get(path).map(|file| file.text().unwrap()) == text
        });
    }
}

#[test]
fn saves_by_rename_by_delete_and_create_and_in_two_halves_are_followed() {
    let mut watched = Watched::new();
    let path_on_disk = watched.folder.file("worlds/a.json");
    watched.folder.write("worlds/.a.json.tmp", "1");
    fs::rename(watched.folder.file("worlds/.a.json.tmp"), &path_on_disk).unwrap();
    watched.wait_for("worlds/a.json", Some("1"));

    fs::remove_file(&path_on_disk).unwrap();
    watched.wait_for("worlds/a.json", None);
    let mut file = fs::File::create(&path_on_disk).unwrap();
    file.write_all(b"[1,").unwrap();
    watched.wait_for("worlds/a.json", Some("[1,"));
    file.write_all(b" 2]").unwrap();
    watched.wait_for("worlds/a.json", Some("[1, 2]"));
}

#[test]
fn changes_wait_while_a_save_is_unfinished() {
    let mut watched = Watched::new();
    watched.folder.write(".weft-save", "[]");
    watched.folder.write("worlds/a.json", "1");
    std::thread::sleep(std::time::Duration::from_millis(200));
    assert_eq!(watched.watcher.refresh(&mut watched.files), [""; 0]);
    fs::remove_file(watched.folder.file(".weft-save")).unwrap();
    watched.wait_for("worlds/a.json", Some("1"));
}

#[test]
fn new_folders_with_hundreds_of_files_come_move_and_go() {
    let mut watched = Watched::new();
    let path = |top: &str, number: usize| format!("entities/{top}/{}/{number}.json", number % 20);
    for number in 0..400 {
        watched.folder.write(&path("new", number), "{}");
    }
    for number in 0..400 {
        watched.wait_for(&path("new", number), Some("{}"));
    }
    fs::rename(watched.folder.file("entities/new"), watched.folder.file("entities/moved")).unwrap();
    watched.wait_for(&path("new", 7), None);
    watched.folder.write(&path("moved", 7), "7");
    watched.wait_for(&path("moved", 7), Some("7"));
    fs::remove_dir_all(watched.folder.file("entities")).unwrap();
    for number in 0..400 {
        watched.wait_for(&path("moved", number), None);
    }
}

#[test]
fn swap_and_backup_files_and_a_save_of_known_bytes_are_no_news() {
    let mut watched = Watched::new();
    for noise in [
        "worlds/.a.json.swp",
        "worlds/a.json~",
        "worlds/#a.json#",
        "worlds/a.json.bak",
        "worlds/a.json.orig",
        ".git/index",
        "notes.txt",
    ] {
        watched.folder.write(noise, "noise");
    }
    weft_engine::content::write_atomically(watched.folder.file("worlds/a.json").as_ref(), b"0").unwrap();
    watched.folder.write("worlds/.last.tmp", "1");
    fs::rename(watched.folder.file("worlds/.last.tmp"), watched.folder.file("worlds/last.json")).unwrap();
    watched.wait_for("worlds/last.json", Some("1"));
    assert_eq!(watched.reported, ["worlds/last.json"]);
}
