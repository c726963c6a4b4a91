//! A new project's screens, from the title to a saved game and back.

use weft_engine::content::{InputBinding, ProjectFile};
use weft_engine::prelude::*;

use super::player::{at_title, new_project, paused};
use crate::support::{Folder, Play};

const BACK: &str = "menu/panel/footer/back";
const NOTE: &str = "menu/note/line.text.text";

#[test]
fn the_title_has_the_games_name_and_offers_to_continue_only_with_a_save() {
    let mut play = at_title(new_project(), Saves::default());
    assert_eq!((play.text("game.screens.title"), play.selected_button()), ("Night Run".into(), "new_game".into()));
    assert_eq!(["continue", "load", "quit"].map(|id| play.view_box(id).is_some()), [false, false, true]);
    assert_eq!(play.tap("pause").screens(), "title");
    assert!(play.clone().pick("quit").game().has_ended());
    assert_eq!(play.tap("accept").screens(), "level");
    play.tap("pause").pick("save").pick("slot_1/use").pick(BACK).pick("leave").pick("yes");
    assert_eq!((play.screens(), play.selected_button()), ("title".into(), "continue".into()));
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn a_page_offers_no_quitting() {
    let mut play = at_title(new_project(), Saves::default());
    let mut start = Start::in_world("screens/title");
    start.is_in_page = true;
    play.runner.game = Game::new(play.game().program(), &start).unwrap();
    assert!(play.run(2).view_box("quit").is_none() && play.view_box("options").is_some());
}

#[test]
fn pause_opens_the_menu_and_then_goes_back_one_screen_at_a_time() {
    let mut play = paused(Saves::default());
    assert_eq!(play.pick("options").go_down_to("controls").tap("accept").screens(), "level pause options controls");
    let back = [0; 5].map(|_| play.tap("pause").screens());
    assert_eq!(back, ["level pause options", "level pause", "level", "level pause", "level"]);
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn restarting_and_leaving_ask_first_and_the_safe_answer_is_selected() {
    let mut play = at_title(new_project(), Saves::default());
    play.pick("new_game").press("right").run(30).release("right").run(30).tap("pause");
    for id in ["restart", "leave"] {
        assert_eq!(play.pick(id).screens(), "level pause question");
        assert_eq!(play.tap("accept").run(2).screens(), "level pause");
    }
    assert!(play.clone().pick("resume").position("hero").x > 100.0);
    assert_eq!((play.pick("restart").pick("yes").screens(), play.position("hero").x), ("level".into(), 64.0));
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn a_slot_tells_its_place_and_time_and_continue_takes_the_last_one_straight_into_play() {
    let mut play = paused(Saves::default());
    play.pick("save").pick("slot_1/use").pick(BACK).pick("resume").press("right").run(30).release("right").run(30);
    let place = play.position("hero");
    play.tap("pause").pick("save").pick("slot_2/use").run(9);
    assert_eq!(
        [play.text("slot_1.save_slot.info.place"), play.text("slot_1.save_slot.info.time")],
        ["Level", "0:00:01"]
    );
    assert_eq!(play.text(NOTE), "{@menu-saved}");
    play.pick(BACK).pick("leave").pick("yes").pick("continue");
    assert_eq!((play.screens(), play.position("hero")), ("level".into(), place));
    assert_eq!(play.tap("pause").pick("load").pick("slot_1/use").screens(), "level pause load question");
    assert_eq!((play.pick("yes").screens(), play.position("hero").x), ("level".into(), 64.0));
    assert_eq!((play.text("game.screens.latest_save"), play.log()), ("1".into(), vec![]));
}

#[test]
fn a_slot_is_overwritten_or_erased_only_after_a_yes() {
    let time = |play: &Play| play.text("slot_3.save_slot.info.time");
    let mut play = paused(Saves::default());
    let first = time(play.pick("save").pick("slot_3/use"));
    assert_eq!(time(play.run(90).pick("slot_3/use").pick("cancel")), first);
    assert_ne!(time(play.pick("slot_3/use").pick("yes")), first);
    assert!(play.pick("slot_3/erase").tap("pause").run(2).is("slot_3.save_slot.filled"));
    assert!(!play.pick("slot_3/erase").pick("yes").is("slot_3.save_slot.filled"));
    assert_eq!((play.text("game.screens.latest_save"), play.log()), (String::new(), vec![]));
}

#[test]
fn a_save_or_a_load_that_fails_is_told() {
    let folder = Folder::new(&[("taken", "a file"), ("saves/1.json", "{ damaged")]);
    let mut play = paused(Saves::Folder(folder.path().join("taken/saves")));
    assert_eq!(play.pick("save").pick("slot_1/use").run(30).text(NOTE), "{@menu-save-failed}");
    let mut play = at_title(new_project(), Saves::Folder(folder.path().join("saves")));
    assert_eq!((play.pick("continue").screens(), play.text(NOTE)), ("title".into(), "{@menu-load-failed}".into()));
    assert!(play.view_box("menu/note").is_some() && play.run(250).view_box("menu/note").is_none());
}

#[test]
fn options_apply_at_once_and_outlast_a_new_game() {
    let mut play = at_title(new_project(), Saves::default());
    assert!(play.pick("options").view_box("language").is_none());
    play.go_down_to("music").tap("left").go_down_to("fullscreen").tap("accept");
    play.go_down_to("text_size").tap("right").go_down_to("shake").tap("left").go_down_to("vibration").tap("accept");
    play.tap("pause").run(2).pick("new_game");
    let fields = ["volume.music", "display.fullscreen", "display.text_size", "display.shake", "vibration.enabled"];
    assert_eq!(
        fields.map(|field| play.get(&format!("game.{field}")).to_string()),
        ["0.95", "true", "1.25", "0.95", "false"]
    );
    assert_eq!((play.screens(), play.log()), ("level".into(), vec![]));
}

#[test]
fn a_control_is_changed_and_all_are_reset() {
    let send = |play: &mut Play, key| {
        play.tap("accept").input(|change| change.control = InputBinding::parse(key).ok()).run(2);
        play.get("game.controls.changes").as_list().unwrap().len()
    };
    let mut play = paused(Saves::default());
    play.pick("options").go_down_to("controls").tap("accept").run(2);
    assert_eq!([send(&mut play, "Q"), send(&mut play, "Escape")], [1, 1]);
    play.go_down_to("reset").tap("accept").pick("yes");
    assert_eq!(play.get("game.controls.changes").as_list().unwrap().len(), 0);
    assert_eq!((play.screens(), play.log()), ("level pause options controls".into(), vec![]));
}

#[test]
fn a_second_language_brings_its_row() {
    let mut files = new_project();
    files.insert(ProjectFile::new("strings/de.ftl", "menu-options = Optionen"));
    let mut play = at_title(files, Saves::default());
    assert_eq!(play.pick("options").go_down_to("language").tap("right").text("game.language.code"), "de");
}
