//! A file in `scripts/` or `data/` is part of the game only while something names it.

use std::sync::Arc;

use weft_engine::content::{ProjectWatcher, read_table};
use weft_engine::prelude::*;

use crate::support::{EditorWindow, Folder, Party, eventually, files, run};

/// Uses each shared script and table that the game's title names.
fn plugin(registry: &mut Registry) {
    registry.handler_source(|content, _| {
        for name in content.game.title.split(' ') {
            for file in content.shared_script(name).into_iter().chain(content.table_file(name)) {
                content.mark_used(file);
            }
        }
        Vec::new()
    });
}

fn engine() -> Engine {
    Engine::new(plugin)
}

const PROJECT: [(&str, &str); 14] = [
    (
        "game.json",
        "{\n  \"title\": \"maths foes/stats loot later\",\n  \"start\": \"level\",\n  \"addons\": [\"x\"]\n}\n",
    ),
    ("worlds/level.json", "{}\n"),
    ("scripts/maths.rhai", "fn one() { 1 }"),
    ("data/foes/stats.csv", "hp\n1\n"),
    ("data/loot.json", "[1]"),
    ("addons/x/data/loot.csv", "odds\n2\n"),
    ("scripts/deploy.rhai", "this is no script"),
    ("scripts/deploy.sh", "token=1"),
    ("scripts/tools/LICENSE.txt", "of a build tool"),
    ("data/secrets.json", "{ key:   'abc' }"),
    ("data/broken.json", "{ oops"),
    ("data/broken.csv", "\"oops"),
    ("data/CREDITS.txt", "of a data set"),
    ("addons/x/Data/other.json", "{}"),
];

fn paths(files: &Files) -> Vec<&str> {
    files.iter().map(|file| file.path().as_str()).collect()
}

fn table(program: &Program, name: &str) -> Option<String> {
    Some(read_table(program.table_file(name)?).ok()?.to_string())
}

#[test]
fn only_named_files_are_packed_and_fingerprinted() {
    let folder = Folder::new(&PROJECT);
    let load = || engine().load(&Files::read(folder.path()).unwrap());
    let program = load();
    assert_eq!(program.diagnostics, []);
    assert_eq!(Vec::from_iter(program.table_names()), ["broken", "foes/stats", "loot", "secrets"]);
    let pack = Files::from_pack(&program.to_pack().unwrap()).unwrap();
    assert_eq!(
        paths(&pack),
        ["addons/x/data/loot.csv", "data/foes/stats.csv", "game.json", "scripts/maths.rhai", "worlds/level.json"]
    );
    let packed = engine().load(&pack);
    assert_eq!(
        (table(&packed, "loot").unwrap().as_str(), packed.fingerprint()),
        (r#"[{"odds":2}]"#, program.fingerprint())
    );

    folder.write("data/secrets.json", "{}");
    assert_eq!(load().fingerprint(), program.fingerprint());
    folder.write("data/foes/stats.csv", "hp\n2\n");
    assert_ne!(load().fingerprint(), program.fingerprint());
}

#[test]
fn a_file_that_nothing_names_is_never_read_or_formatted() {
    let folder = Folder::new(&PROJECT);
    folder.write("data/dump.json", vec![b' '; 20 << 20]);
    let work = allocation_counter::measure(|| {
        let program = engine().load(&Files::read(folder.path()).unwrap());
        assert!(!program.fingerprint().is_empty() && program.to_pack().is_ok());
    });
    assert!(work.bytes_max < 10 << 20, "{work:?}");
    for command in ["check", "fmt"] {
        let (status, out, said) = run("weft", &[command, &folder.file("")]);
        assert!(status == 0 && !format!("{out}{said}").contains("data/"), "{out}{said}");
    }
    assert_eq!(run("weft", &["rename", &folder.file(""), "world", "level", "abc"]).0, 0);
    assert_eq!(folder.read("data/secrets.json"), "{ key:   'abc' }");
}

#[test]
fn two_files_for_one_table_are_an_error_once_it_is_named() {
    let program = engine().load(&files(&[&PROJECT[..], &[("data/foes/stats.json", "[]")]].concat()));
    assert_eq!(
        Vec::from_iter(program.diagnostics.iter().map(ToString::to_string)),
        ["data/foes/stats.json:1:1: error: this table is also defined in data/foes/stats.csv; rename or delete one"]
    );
}

#[test]
fn a_table_is_followed_as_it_is_made_changed_and_deleted() {
    let folder = Folder::new(&PROJECT[..2]);
    let mut files = Files::read(folder.path()).unwrap();
    let watcher = ProjectWatcher::new(folder.path(), || {}).unwrap();
    let mut program = engine().load(&files);
    let mut wait_for = |expected: Option<&str>| {
        eventually(&format!("the table is {expected:?}"), || {
            if !watcher.refresh(&mut files).is_empty() {
                program = program.reload(&files);
            }
            table(&program, "later").as_deref() == expected
        });
        assert_eq!(program.used_files().len(), usize::from(expected.is_some()));
    };
    folder.write("data/later.json", "[1]");
    wait_for(Some("[1]"));
    // An edit of equal length, on a disk whose clock is too coarse to tell it.
    let modified = std::fs::metadata(folder.file("data/later.json")).unwrap().modified().unwrap();
    folder.write("data/later.json", "[2]");
    std::fs::File::options().write(true).open(folder.file("data/later.json")).unwrap().set_modified(modified).unwrap();
    wait_for(Some("[2]"));
    std::fs::remove_dir_all(folder.file("data")).unwrap();
    wait_for(None);
}

#[test]
fn a_guest_needs_and_gets_only_named_files() {
    let mut hosts = files(&PROJECT);
    let program = engine().load(&hosts);
    let mut party = Party::hosting(Game::new(&program, &Start::default()).unwrap());
    let guests = engine().load(&files(&PROJECT[..6]));
    party.join_by(party.network.connect(), &guests).run(9);
    assert_eq!(party.members[1].0.seat(), Some(1));

    hosts.set("data/later.json", "[3]");
    hosts.set("data/foes/stats.csv", "hp\n4\n");
    hosts.set("data/secrets.json", "{ key: 'new' }");
    party.members[0].1.patch(&program.reload(&hosts));
    let received = Arc::clone(party.run(9).game(1).program());
    let tables = ["later", "foes/stats", "secrets"].map(|name| table(&received, name));
    assert_eq!(tables, [Some("[3]".into()), Some(r#"[{"hp":4}]"#.into()), None]);
}

#[test]
fn a_game_in_the_editor_takes_a_new_or_changed_table() {
    let mut window = EditorWindow::start(Folder::new(&PROJECT), tempfile::tempdir().unwrap(), true, plugin);
    window.key("F5").frames(3);
    for text in ["[1]", "[2]"] {
        window.folder.write("data/later.json", text);
        eventually("the game has the table", || {
            table(window.frames(1).game().program(), "later").as_deref() == Some(text)
        });
    }
    assert!(window.game().program().used_files().contains("data/later.json"));
}
