//! Text fields, and the on-screen keyboard.

use weft_engine::content::CaretMove::{Back, End, Forward, Start, WordBack, WordForward};
use weft_engine::content::DeviceKind;
use weft_engine::content::TextEdit::{self, Compose, Erase, Move, Select, SelectAll, Submit};
use weft_engine::features::edited_field;
use weft_engine::prelude::Vec2;

use super::menu::{panel, with_data};
use crate::support::Play;

const VALUE: &str = "menu/w.text_field.value";

fn field(settings: &str) -> Play {
    let widget = format!("text_field: {{ {settings} }}, spy: {{}}");
    let fields = "name: { type: 'text' }, age: { type: 'int', default: 7, min: 1, max: 120 }";
    let mut play = with_data(fields, &panel("layout: {}", &[("w", &widget), ("ok", "button: { label: 'OK' }")]), &[]);
    play.run(1);
    play
}

fn insert(text: &str) -> TextEdit {
    TextEdit::Insert(text.into())
}

#[test]
fn a_name_is_typed_into_its_field_and_enter_submits_it() {
    let mut play = field("field: 'game.data.name'");
    assert_eq!(play.edit_text(&[insert("Zoë"), Submit]).text("game.data.name"), "Zoë");
    assert_eq!(play.log(), ["menu/w = Zoë", "menu/w submitted Zoë"]);
    assert_eq!(play.tap("down").edit_text(&[insert("x")]).text(VALUE), "Zoë");
}

#[test]
fn editing_goes_by_letters_words_and_selections() {
    let result = |edits: &[TextEdit]| field("").edit_text(edits).text(VALUE);
    assert_eq!(result(&[insert("ae\u{301}👨‍👩‍👧"), Erase(Back), Erase(Back)]), "a");
    assert_eq!(result(&[insert("one two three"), Move(WordBack), Select(WordBack), insert("2 ")]), "one 2 three");
    assert_eq!(
        result(&[insert("one two"), Move(Start), Erase(WordForward), Erase(Forward), Move(End), insert("!")]),
        "two!"
    );
    assert_eq!(result(&[insert("old"), SelectAll, insert("a\tb\r\nc\u{7}\r\n")]), "a b c");
}

#[test]
fn what_an_input_method_composes_counts_only_once_it_is_committed() {
    let mut play = field("");
    assert_eq!(play.edit_text(&[Compose("ゆう".into())]).text(VALUE), "");
    assert_eq!(play.edit_text(&[insert("勇")]).text(VALUE), "勇");
}

#[test]
fn a_long_paste_is_cut_and_keeps_what_follows_the_caret() {
    let mut play = field("max_length: 5");
    assert_eq!(play.edit_text(&[insert("az"), Move(Back), insert(&"é".repeat(100_000))]).text(VALUE), "aéééz");
    assert!(play.edit_text(&[SelectAll, insert(&"\u{301}".repeat(100_000))]).text(VALUE).len() <= 5 * 64);
}

#[test]
fn a_number_is_written_within_its_range_and_can_be_empty_meanwhile() {
    let mut play = field("field: 'game.data.age', accepts: 'digits'");
    assert_eq!(play.edit_text(&[SelectAll, Erase(Back)]).run(2).text(VALUE), "");
    assert_eq!(play.edit_text(&[insert("9x99")]).number("game.data.age"), 120.0);
    assert_eq!(play.tap("down").text(VALUE), "120");
}

#[test]
fn a_field_that_shows_during_play_takes_the_keyboard_only_when_asked() {
    let mut play = field("edits_when_selected: false");
    assert!(edited_field(play.game().world()).is_none());
    assert_eq!(play.tap("accept").edit_text(&[insert("hi"), Submit]).text(VALUE), "hi");
    assert!(edited_field(play.game().world()).is_none());
}

#[test]
fn a_pad_types_on_the_keyboard_on_the_screen_which_outlasts_a_save() {
    let mut play = field("");
    play.hold_device(DeviceKind::Pad).tap("accept").tap("accept").save_and_load().hold_device(DeviceKind::Pad);
    assert_eq!(play.tap("left").tap("accept").text(VALUE), "Qp");
    assert_eq!(play.tap("up").tap("up").tap("accept").log(), ["menu/w = Qp", "menu/w submitted Qp"]);
    assert_eq!(play.tap("down").selected_button(), "menu/ok");
}

#[test]
fn a_finger_types_on_it_and_a_tap_beside_it_closes_it() {
    let mut play = field("accepts: 'digits'");
    play.hold_device(DeviceKind::Touch).click_on("menu/w");
    assert_eq!(play.move_pointer(Vec2::new(320.0, 190.0)).tap("click").text(VALUE), "3");
    assert_eq!(
        play.move_pointer(Vec2::new(630.0, 5.0))
            .tap("click")
            .move_pointer(Vec2::new(320.0, 190.0))
            .tap("click")
            .text(VALUE),
        "3"
    );
}

#[test]
fn any_edits_keep_the_value_within_its_length() {
    let (mut random, mut play) = (fastrand::Rng::with_seed(7), field("max_length: 6, secret: true"));
    let steps = [Back, Forward, WordBack, WordForward, Start, End];
    for _ in 0..600 {
        let (step, text) = (steps[random.usize(..6)], ["a", "é ü", "勇者", "ab cd ef gh", ""][random.usize(..5)]);
        let edits = [insert(text), Compose(text.into()), Move(step), Select(step), Erase(step), SelectAll];
        play.edit_text(&edits[random.usize(..6)..][..1]).game().render(&weft_engine::sim::RenderOptions::default());
        assert!(play.text(VALUE).chars().count() <= 6);
    }
}

#[test]
fn pause_closes_the_keyboard_and_only_the_next_one_reaches_the_game() {
    let ends = "{ components: { rules: { list: [{ on: 'pressed', if: [{ field: 'msg.action', value: 'pause' }], do: [{ kind: 'set', field: 'game.data.left', value: true }] }] } } }";
    let mut play =
        with_data("left: { type: 'bool' }", &[&*panel("layout: {}", &[("w", "text_field: {}")]), ends].concat(), &[]);
    assert!(!play.hold_device(DeviceKind::Pad).run(1).tap("accept").tap("pause").is("game.data.left"));
    assert!(play.tap("pause").is("game.data.left"));
}
