//! Slots: what they say of themselves, and what happens when they are empty, damaged or written from elsewhere.

use std::path::Path;

use weft_engine::prelude::*;
use weft_engine::sim::Runner;

use super::{on, updated, warnings};
use crate::support::Play;

const SCRIPT: &str = r#"fn on_pressed(msg) {
    switch msg.action {
        "up" => { this.diary.page += 1; save("one", #{ page: this.diary.page, by: this }); }
        "down" => load("one"),
        "left" => log(`${saves()} ${save_info("one")} ${save_info("two") == ()}`),
        "right" => log(round(play_time() * 60)),
        "fire" => new_game(),
        "jump" => delete_save("one"),
    }
}
fn on_loaded(msg) { log(`loaded ${msg.slot}`); }
fn on_load_failed(msg) { log(`load_failed ${msg.slot}: ${msg.reason}`); }
fn on_save_failed(msg) { log("save_failed"); }"#;

fn diary(saves: Saves) -> Play {
    let files = [("components/diary.json", "{ fields: { page: { type: 'int' } } }"), ("components/diary.rhai", SCRIPT)];
    let mut play = Play::with_more("{ id: 'a', components: { diary: {} } }", &files);
    play.runner = Runner::new(play.game().clone(), saves, None);
    play
}

fn in_folder(folder: &Path) -> Play {
    diary(Saves::Folder(folder.into()))
}

#[test]
fn a_slot_is_described_without_loading_it_in_this_run_and_the_next() {
    let folder = tempfile::tempdir().unwrap();
    let described = [r#"["one"] #{"by": "a", "page": 1} true"#];
    assert_eq!(in_folder(folder.path()).tap("up").tap("left").log(), described);
    assert_eq!(in_folder(folder.path()).tap("left").log(), described);
    assert_eq!(in_folder(folder.path()).tap("down").run(5).log(), ["loaded one"]);
}

#[test]
fn loading_an_empty_slot_says_so_and_lets_the_game_fall_back() {
    let outbox = diary(Saves::default()).tap("down").runner.game.take_outbox();
    assert_eq!((&outbox.log[..], outbox.alert), (&["load_failed one: it is empty".to_owned()][..], None));
    assert_eq!(
        outbox.diagnostics[0].to_string(),
        "one.json:1:1: warning: the slot `one` could not be loaded: it is empty"
    );
}

#[test]
fn play_time_goes_on_from_a_save_at_any_tick_rate_and_a_new_game_sets_it_back() {
    let mut play = diary(Saves::default());
    assert_eq!(play.run(119).tap("up").run(50).tap("down").tap("right").log(), ["loaded one", "121.0"]);
    let slower = updated(&play, &[("game.json", "{ start: 'level', tick_rate: 120 }")]);
    assert_eq!(slower.game().play_time(), play.game().play_time());
    assert_eq!(play.tap("fire").tap("right").log(), ["1.0"]);
}

#[test]
fn rules_read_slots_and_the_play_time_as_fields() {
    let rules = [
        on("up", "{ kind: 'save', info: { at: { from: 'game.play_time.clock' } } }"),
        on("down", "{ kind: 'load' }"),
        "{ on: 'loaded', if: [{ field: 'save_slot.filled', value: true }], do: [{ kind: 'set', field: 'text.text', value: { from: 'save_slot.info.at' } }] }".into(),
        "{ on: 'load_failed', do: [{ kind: 'set', field: 'text.text', value: { from: 'msg.reason' } }] }".into(),
    ];
    let button = format!(
        "{{ id: 'a', components: {{ text: {{}}, save_slot: {{}}, rules: {{ list: [{}] }} }} }}",
        rules.join(", ")
    );
    let mut play =
        Play::with_more(&button, &[("game.json", "{ start: 'level', tick_rate: 1, components: { play_time: {} } }")]);
    assert_eq!((play.tap("down").text("a.text.text").as_str(), play.is("a.save_slot.filled")), ("it is empty", false));
    assert_eq!(play.run(3721).tap("up").tap("down").text("a.text.text"), "1:02:03");
}

#[test]
fn a_damaged_slot_falls_back_to_its_previous_copy_and_says_so() {
    let damages: [fn(Vec<u8>) -> Vec<u8>; 4] =
        [|bytes| bytes[..bytes.len() / 2].into(), |_| Vec::new(), |bytes| vec![0xff; bytes.len()], |_| "{}".into()];
    for damage in damages {
        let folder = tempfile::tempdir().unwrap();
        in_folder(folder.path()).tap("up").tap("up");
        let file = folder.path().join("one.json");
        std::fs::write(&file, damage(std::fs::read(&file).unwrap())).unwrap();
        let mut play = in_folder(folder.path());
        let outbox = play.tap("down").runner.game.take_outbox();
        assert!(
            outbox.alert.unwrap().contains("previous copy") && outbox.diagnostics[1].text.contains("previous copy")
        );
        assert_eq!(play.number("a.diary.page"), 1.0);
        play.tap("up").log();
        let previous = std::fs::read_to_string(folder.path().join("one.json.bak")).unwrap();
        assert!(previous.contains(r#""page":1"#), "the damaged copy does not take the whole one's place");
        assert_eq!((play.tap("jump").log(), folder.path().read_dir().unwrap().count()), (vec![], 0));
    }
}

#[test]
fn a_save_that_did_not_load_whole_is_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    in_folder(folder.path()).tap("up");
    let original = std::fs::read(folder.path().join("one.json")).unwrap();
    let mut play = in_folder(folder.path());
    play.edit("components/diary.json", "'int'", "'int', max: 0");
    assert_eq!(warnings(play.tap("down").tap("up").tap("up")).len(), 1);
    assert_eq!(std::fs::read(folder.path().join("one.json.old")).unwrap(), original);
}

#[test]
fn a_second_window_neither_overwrites_nor_deletes_newer_progress_until_it_has_loaded_that() {
    let folder = tempfile::tempdir().unwrap();
    let (mut first, mut second) = (in_folder(folder.path()), in_folder(folder.path()));
    let page = || in_folder(folder.path()).tap("down").number("a.diary.page");
    first.tap("up").tap("up");
    let outbox = second.tap("up").tap("jump").runner.game.take_outbox();
    assert!(outbox.log == ["save_failed"; 2] && outbox.alert.unwrap().contains("another window or tab"));
    assert_eq!(page(), 2.0);
    second.tap("down").tap("up");
    first.tap("up").tap("up");
    assert_eq!(page(), 3.0);
}

#[test]
fn a_save_that_cannot_be_written_tells_the_game_and_the_player() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let outbox = in_folder(file.path()).tap("up").runner.game.take_outbox();
    assert!(outbox.log == ["save_failed"] && outbox.alert.unwrap().contains("could not be saved"));
}
