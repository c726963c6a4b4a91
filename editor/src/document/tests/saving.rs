//! A save is all or nothing, and finishing one that was interrupted overwrites no later edit.

use std::io;
use std::path::Path;

use weft_engine::content::{ProjectFile, UNFINISHED_SAVE_FILE};
use weft_engine::prelude::{Engine, Files, OpenError};

use super::{bare_model, open, placed, write, write_all};
use crate::document::model::ChangeSet;
use crate::document::storage::{AtomicSave, DiskLock, recover_folder, stray_files};
use crate::document::{Draft, SymbolKind, UncertainUses};

const OLD: [(&str, &str); 3] =
    [("entities/a.json", "{ a: 1 }"), ("game.json", "{ game: 1 }"), ("worlds/w.json", "{ one: 1, two: 1 }")];
const NEW: [(&str, &str); 3] =
    [("entities/b/c.json", "{ c: 2 }"), ("game.json", "{ game: 2 }"), ("worlds/w.json", "{ one: 2, two: 1 }")];

/// A project in which the save from `OLD` to `NEW` stopped after `steps` writes, and whether the save was complete.
fn stopped_after(steps: usize) -> (tempfile::TempDir, bool) {
    let folder = tempfile::tempdir().unwrap();
    write_all(folder.path(), &OLD);
    let mut changes: ChangeSet =
        NEW.iter().map(|(path, text)| ((*path).into(), Some(ProjectFile::new(path, text)))).collect();
    changes.insert("entities/a.json".into(), None);
    let mut left = 0..steps;
    let before_step = &mut || left.next().map(drop).ok_or(io::ErrorKind::StorageFull.into());
    let save = AtomicSave { model: &bare_model(), root: folder.path(), before_step };
    let is_done = save.write_all(&Files::from_iter(OLD), &changes).is_ok();
    (folder, is_done)
}

/// The number of steps after which the manifest is written, and no file has been moved.
const BEFORE_THE_MOVES: usize = 5;

/// Recovers the folder, and returns the notes other than that a save has been finished.
fn recover(root: &Path) -> Vec<String> {
    let notes = recover_folder(&Engine::new(|_| {}), root).unwrap();
    assert!(!root.join(UNFINISHED_SAVE_FILE).exists() && stray_files(root).is_empty());
    notes.into_iter().filter(|note| !note.ends_with("has been finished")).collect()
}

fn read(root: &Path, path: &str) -> String {
    std::fs::read_to_string(root.join(path)).unwrap()
}

#[test]
fn a_save_that_stops_at_any_step_leaves_the_project_wholly_old_or_wholly_new() {
    let mut outcomes = Vec::new();
    for steps in 0.. {
        let (folder, is_done) = stopped_after(steps);
        assert_eq!(recover(folder.path()), [""; 0]);
        let files = Files::read(folder.path()).unwrap();
        let found: Vec<_> = files.iter().map(|file| (file.path().as_str(), file.text().unwrap())).collect();
        assert!(found == OLD || found == NEW, "after {steps} steps: {found:?}");
        outcomes.push(found == NEW);
        if is_done {
            break;
        }
    }
    assert_eq!(outcomes, [[false; BEFORE_THE_MOVES].as_slice(), &[true; 6]].concat());
}

#[test]
fn an_edit_made_after_any_step_is_merged_with_the_rest_of_the_save() {
    for steps in BEFORE_THE_MOVES..10 {
        let (folder, _) = stopped_after(steps);
        write(folder.path(), "worlds/w.json", &read(folder.path(), "worlds/w.json").replace("two: 1", "two: 7"));
        assert_eq!(recover(folder.path()), [""; 0]);
        assert_eq!(read(folder.path(), "worlds/w.json"), "{ one: 2, two: 7 }", "after {steps} steps");
    }
}

#[test]
fn an_edit_that_cannot_be_merged_stays_and_the_saved_version_is_kept_beside_it() {
    let (folder, _) = stopped_after(BEFORE_THE_MOVES);
    let edits =
        [("entities/a.json", "{ a: 5 }"), ("game.json", "{ half typed"), ("worlds/w.json", "{ one: 9, two: 1 }")];
    write_all(folder.path(), &edits);
    let notes = recover(folder.path());
    for ((path, text), note) in edits.iter().zip(&notes) {
        assert!(read(folder.path(), path) == *text && note.starts_with(path), "{note}");
    }
    assert_eq!((notes.len(), read(folder.path(), "worlds/w.json.1.bak").as_str()), (3, NEW[2].1));
    assert_eq!(read(folder.path(), NEW[0].0), NEW[0].1);
}

#[test]
fn a_save_whose_written_files_were_all_put_back_is_given_up() {
    let (folder, _) = stopped_after(BEFORE_THE_MOVES + 3);
    assert_eq!(read(folder.path(), "game.json"), NEW[1].1);
    write_all(folder.path(), &OLD);
    let notes = recover(folder.path());
    assert!(notes[0].contains("given up") && notes[2].starts_with(NEW[0].0), "{notes:?}");
    assert!(OLD.iter().all(|(path, text)| read(folder.path(), path) == *text));
    assert_eq!(read(folder.path(), "worlds/w.json.1.bak"), NEW[2].1);
}

#[test]
fn a_list_of_format_1_is_finished_but_for_the_files_that_are_newer_than_it() {
    let folder = tempfile::tempdir().unwrap();
    let list = r#"[["game.json", ".weft-a.tmp"], ["worlds/w.json", ".weft-b.tmp"]]"#;
    let staged = [(".weft-a.tmp", NEW[1].1), ("worlds/.weft-b.tmp", NEW[2].1), (UNFINISHED_SAVE_FILE, list)];
    write_all(folder.path(), OLD.iter().chain(&staged));
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
    std::fs::File::options()
        .write(true)
        .open(folder.path().join("worlds/w.json"))
        .unwrap()
        .set_modified(later)
        .unwrap();
    assert_eq!(recover(folder.path()).len(), 1);
    assert_eq!([read(folder.path(), "game.json"), read(folder.path(), "worlds/w.json")], [NEW[1].1, OLD[2].1]);
}

#[test]
fn a_half_written_project_is_not_read() {
    let (folder, _) = stopped_after(BEFORE_THE_MOVES + 2);
    assert!(matches!(Files::read(folder.path()), Err(OpenError::UnfinishedSave(_))));
}

#[test]
fn temporary_files_are_cleared_only_once_their_save_has_ended() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let staged = "worlds/deep/.weft-abc123.tmp";
    for path in [staged, "worlds/.mine.tmp", "game.json"] {
        write(root, path, "");
    }
    let lock = DiskLock::acquire(root).unwrap();
    std::thread::scope(|scope| {
        let other_program = scope.spawn(|| recover(root));
        std::thread::sleep(std::time::Duration::from_millis(100));
        assert!(root.join(staged).exists() && !other_program.is_finished());
        drop(lock);
    });
    assert!(!root.join(staged).exists() && root.join("worlds/.mine.tmp").exists());
}

#[test]
fn a_list_of_moves_reaches_nothing_outside_the_project() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "bystander", "");
    write(folder.path(), "project/.weft-save", r#"[["../bystander", null]]"#);
    assert!(recover_folder(&Engine::new(|_| {}), &folder.path().join("project")).is_err());
    assert!(folder.path().join("bystander").exists());
}

#[cfg(unix)]
#[test]
fn a_link_inside_the_project_stays_a_link_and_a_comment_outlasts_a_respelling() {
    let mut bench = open(&[("entities/real.json", "{components:{transform:{position:{x: 1, // why\n y: 2}}}}")]);
    std::os::unix::fs::symlink("real.json", bench.folder.path().join("entities/link.json")).unwrap();
    bench.save_and_reopen().edit(Draft::format_all);
    bench.save_and_reopen().assert_sound();
    let text = bench.on_disk("entities/link.json");
    assert!(text.contains("[1, 2]") && text.contains("why"), "{text}");
    assert!(bench.folder.path().join("entities/link.json").is_symlink());
}

#[test]
fn a_file_whose_name_the_disk_spells_in_nfd_is_edited_and_renamed_in_its_place() {
    let (nfc, nfd) = ("caf\u{e9}", "cafe\u{301}");
    let world = format!(
        "{{ entities: [{{ id: 'a', type: '{nfd}/b', components: {{ text: {{ font: 'assets/{nfc}.ttf' }} }} }}] }}"
    );
    let (ty, font) = (format!("entities/{nfd}/b.json"), format!("assets/{nfd}.ttf"));
    let mut bench = open(&[(&ty, "{}"), (&font, ""), ("worlds/level.json", &world)]);
    bench.assert_sound();
    let subject = crate::document::EditSubject::of_type(&format!("{nfc}/b"));
    bench.edit(|draft| draft.set_tag(&subject, "hot", true));
    bench.edit(|draft| {
        draft.rename(&SymbolKind::Asset.named(&format!("assets/{nfc}.ttf")), "assets/#1.ttf", true, UncertainUses::Keep)
    });
    bench.save_and_reopen().assert_sound();
    assert!(bench.on_disk(&ty).contains("hot") && !bench.folder.path().join(font).exists());
    assert_eq!(bench.get(&placed("a"), "text.font"), "assets/#1.ttf");
}

#[test]
fn a_deleted_file_of_no_known_kind_comes_back_with_undo_even_after_a_save() {
    let mut bench = open(&[("assets/hero.psd", "layers")]);
    bench.edit(|draft| draft.delete_symbol(&SymbolKind::Asset.named("assets/hero.psd")));
    bench.project.save().unwrap();
    assert!(!bench.folder.path().join("assets/hero.psd").exists());
    bench.project.go_to(0);
    assert_eq!(bench.save_and_reopen().on_disk("assets/hero.psd"), "layers");
}
