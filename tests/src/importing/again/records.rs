//! The record of an import.

use serde_json::json;
use weft_engine::prelude::{Engine, Files};

use super::{Desk, coin, map};
use crate::engine::drawing::{BLUE, png};
use crate::support::{Folder, run};

const RECORD: &str = "imports/a.tmx.import.json";

#[test]
fn a_record_works_in_a_clone_and_is_no_part_of_the_game() {
    let desk = Desk::new();
    desk.save("a.tmx", &map("1,0,0,0", &[coin(1, 0)]));
    assert_eq!(desk.json(RECORD, "/source"), "../a.tmx");
    let clone = Desk::new();
    for (path, bytes) in desk.files() {
        assert!(!String::from_utf8_lossy(&bytes).contains(desk.0.path().to_str().unwrap()), "{path}");
        clone.write(&path, bytes);
    }
    assert!(clone.save("a.tmx", &map("1,1,0,0", &[coin(1, 0)])).ends_with("again: added 1 tile\n"));

    desk.check();
    let program = Engine::new(|_| {}).load(&Files::read(&desk.0.path().join("game")).unwrap());
    for files in [program.game_files(), Files::from_pack(&program.to_pack().unwrap()).unwrap()] {
        assert!(files.get("worlds/a.json").is_some() && files.get(RECORD).is_none());
    }
    desk.0.write("player", b"\x7fELF");
    let [game, out, player] = ["game", "out", "player"].map(|path| desk.0.file(path));
    let (status, said, errors) = run("weft", &["export", &game, "--out", &out, "--player", &player]);
    assert!(status == 0 && !format!("{said}{errors}").contains("imports"), "{said}{errors}");
}

#[test]
fn the_records_of_two_branches_merge_into_that_of_the_merged_map() {
    let record = |text: String| {
        let desk = Desk::new();
        desk.save("a.tmx", &text);
        desk.files()[RECORD].clone()
    };
    let folder = Folder::new(&[]);
    folder.write("base", record(map("1,0,0,0", &[coin(1, 0)])));
    folder.write("ours.json", record(map("1,2,0,0", &[coin(1, 5)])));
    folder.write("theirs", record(map("1,0,0,2", &[coin(1, 0), coin(2, 0)])));
    folder.write("both.json", record(map("1,2,0,2", &[coin(1, 5), coin(2, 0)])));
    assert_eq!(run("weft", &["merge", &folder.file("base"), &folder.file("ours.json"), &folder.file("theirs")]).0, 0);
    assert_eq!(folder.json("ours.json", ""), folder.json("both.json", ""));
}

#[test]
fn with_no_record_or_a_damaged_one_identical_files_are_adopted_and_the_others_ask() {
    let outside = json!({ "source": "../a.tmx", "files": { "game.json": { "json": {} } } }).to_string();
    for damaged in [None, Some("<<<<<<< HEAD\n{"), Some(""), Some("{ source: 3 }"), Some(outside.as_str())] {
        let desk = Desk::new();
        desk.save("a.tmx", &map("1,0,0,0", &[coin(1, 0)]));
        let damage = || damaged.map_or_else(|| desk.delete(RECORD), |text| desk.write(RECORD, text));
        let before = desk.files();
        damage();
        desk.check();
        assert!(desk.import("a.tmx", &[]).ends_with("nothing has changed\n") && desk.files() == before);

        damage();
        desk.edit_entities("a", |all| all.push(json!({ "id": "hero" })));
        desk.write("assets/tiled/tiles.png", png(2, &[BLUE; 2]));
        let said = desk.refused("a.tmx", &map("1,0,0,0", &[coin(1, 0), super::object(2, "Bat", 0, &[])]));
        assert!(said.contains("worlds/a.json") && said.contains("assets/tiled/tiles.png"), "{said}");
        assert_eq!(said.contains(&format!("{RECORD}, the record of an import, is damaged")), damaged.is_some());
        assert!(desk.import("a.tmx", &["--keep"]).ends_with("again: added 1 type\n"));
        desk.save("a.tmx", &map("1,1,0,0", &[coin(1, 0)]));
        assert_eq!(
            (desk.ids("a").as_str(), desk.cells("a", "ground")),
            ("ground hero object-1 things", json!("0,0 0,0"))
        );
        assert_eq!(desk.color("a"), BLUE);
    }
}
