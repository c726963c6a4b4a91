//! Components of `game` that are the player's settings.

use weft_engine::content::json::print;
use weft_engine::content::{Playtest, ProjectFile};
use weft_engine::prelude::*;
use weft_engine::sim::{Profile, Recording, RecordingLevel};

use super::updated;
use crate::support::{Party, Play, files};

const FILES: [(&str, &str); 4] = [
    ("game.json", "{ start: 'level', components: { options: {}, volume: { music: 0.5 } } }"),
    ("worlds/level.json", "{ entities: [{ id: 'radio', components: { options: {} } }] }"),
    (
        "components/options.json",
        "{ keep: 'settings', sync: 'all', fields: { name: { type: 'text' }, size: { type: 'int', default: 8 } } }",
    ),
    (
        "components/options.rhai",
        r#"fn on_pressed(msg) {
            switch msg.action {
                "left" => { this.options.name = "of " + this.id; game.volume.master = 0.25; }
                "right" => { this.options.name = ""; game.volume.master = 1; }
                "up" => save("one"), "down" => load("one"), "fire" => new_game(),
            }
        }"#,
    ),
];

fn state(play: &Play) -> [String; 3] {
    ["game.options.name", "game.volume.master", "radio.options.name"].map(|path| play.text(path))
}

#[test]
fn settings_stay_out_of_saves_and_outlive_a_load_and_a_new_game() {
    let mut play = Play::new(&FILES);
    assert_eq!(state(play.tap("up").tap("left").tap("down")), ["of game", "0.25", ""]);
    assert_eq!(state(play.tap("fire")), ["of game", "0.25", ""]);
    let save = play.tap("left").game().save();
    assert!(save.contains("of radio") && !save.contains("of game") && !save.contains("master"));
    assert_eq!(state(play.tap("up").tap("right").tap("down")), ["", "1", "of radio"]);
}

#[test]
fn stored_settings_follow_renames_and_leave_the_rest_to_the_new_defaults() {
    let (folder, mut warnings) = (tempfile::tempdir().unwrap(), Vec::new());
    let profile = Profile::in_folder(folder.path(), Some("radio"), folder.path(), &mut warnings);
    let mut play = Play::new(&FILES);
    profile
        .write_settings(&Default::default(), &play.tap("left").game().settings().clone(), play.game().program())
        .unwrap();
    let update = [
        (
            "components/options.json",
            "{ keep: 'settings', fields: { nick: { type: 'text' }, size: { type: 'int', default: 12 } } }",
        ),
        ("renames.json", "{ renames: [{ kind: 'field', of: 'options', from: 'name', to: 'nick' }] }"),
    ];
    let mut next = updated(&play, &update);
    let stored = profile.read_settings(next.game().program(), &mut warnings);
    next.runner.game.adopt_settings(&stored);
    assert_eq!(
        ["options.nick", "options.size", "volume.music"].map(|path| next.text(&format!("game.{path}"))),
        ["of game", "12", "0.5"]
    );
    assert_eq!(warnings, []);
}

#[test]
fn a_setting_that_a_script_added_comes_back_and_one_that_an_update_took_off_does_not() {
    let (folder, mut warnings) = (tempfile::tempdir().unwrap(), Vec::new());
    let profile = Profile::in_folder(folder.path(), Some("radio"), folder.path(), &mut warnings);
    let script = r#"fn on_start(msg) { game.options.size = 9; game.add("volume", #{ master: 0 }); }"#;
    let own = [("game.json", "{ start: 'level', components: { options: {} } }"), ("components/options.rhai", script)];
    let mut play = Play::new(&[&FILES[..], &own].concat());
    let chosen = play.run(1).game().settings().clone();
    profile.write_settings(&Default::default(), &chosen, play.game().program()).unwrap();
    let mut game = Play::new(&FILES[1..3]).game().clone();
    game.adopt_settings(&profile.read_settings(game.program(), &mut warnings));
    assert_eq!(game.dump()["game"].to_string(), r#"{"volume":{"master":0,"effects":1,"music":1}}"#);
    assert!(warnings.len() == 1 && warnings[0].text.contains("no longer has `options`"), "{warnings:?}");
}

#[test]
fn a_recording_holds_the_settings_that_it_began_with() {
    let (mut play, mut fresh) = (Play::new(&FILES), Play::new(&FILES).game().clone());
    fresh.adopt_settings(play.tap("left").game().settings());
    let mut run = Recording::new(fresh, Saves::default(), Playtest::default(), RecordingLevel::Input);
    for _ in 0..3 {
        run.step();
    }
    let program = play.game().program();
    let (playtest, _) = program.read_playtest(&ProjectFile::new("run.json", print(&run.playtest().to_value())));
    let mut again = Recording::start(program, playtest, RecordingLevel::Nothing).unwrap();
    again.seek(3);
    assert_eq!(
        (again.game().hash(), &again.game().dump()["game"]["volume"]["master"]),
        (run.game().hash(), &0.25.into())
    );
}

#[test]
fn a_guest_keeps_its_own_settings_and_gets_none_of_the_hosts() {
    let mut party = Party::new(&files(&FILES));
    let mut own = Play::new(&FILES);
    let game = own.game().world().find("game").unwrap();
    own.runner.game.world_mut().set_field(game, "options", "size", &Value::Int(20));
    party.join().game_mut(1).adopt_settings(own.run(1).game().settings());
    party.run(10).hold(0, "left", 1.0).run(20);
    let (host, guest) = (party.game(0).dump(), party.game(1).dump());
    assert_eq!(
        (&host["game"]["options"]["name"], &guest["entities"][0]["components"]["options"]["name"]),
        (&"of game".into(), &"of radio".into())
    );
    assert_eq!(
        guest["game"].to_string(),
        r#"{"options":{"name":"","size":20},"volume":{"master":1,"effects":1,"music":0.5}}"#
    );
}
