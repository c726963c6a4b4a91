//! Texts that type themselves out, and their pages.

use weft_engine::prelude::*;

use super::{blocks, label, project, start};
use crate::support::Play;

fn typing(template: &str, fields: &str) -> Play {
    start(project("tick_rate: 8", &label(template, &format!("typing_speed: 8, {fields}")), &[]))
}

fn letters(play: &Play) -> usize {
    let block = &blocks(play)[0];
    block.shown.min(block.text.letter_count())
}

fn set(play: &mut Play, field: &str, value: i64) {
    let world = play.runner.game.world_mut();
    assert!(world.set_field(world.find("a").unwrap(), "text", field, &Value::Int(value)));
}

#[test]
fn typing_rests_at_a_pause_and_follows_a_speed() {
    assert_eq!(typing("e\u{301}[b]x[/b][icon=assets/gems.png]", "").trace(3, letters), [1, 2, 3]);
    assert_eq!(typing("[pause=0.125]a[pause=0.25]bc", "").trace(6, letters), [0, 1, 1, 1, 2, 3]);
    assert_eq!(typing("[speed=2]abcd[/speed]e[speed=0.5]f[/speed]", "").trace(5, letters), [2, 4, 5, 5, 6]);
    let is_typing = |play: &Play| play.is("a.text.typing");
    assert_eq!(
        typing("a[pause=0.25]", "").trace(3, is_typing),
        [true, true, false],
        "a pause at the end delays `typed`"
    );
}

#[test]
fn a_pause_goes_on_alike_after_a_save_and_a_rewind() {
    let mut play = typing("a[pause=0.5]bc", "");
    play.run(3);
    let mut snapshot = play.clone();
    let mut loaded = play.clone();
    loaded.runner.game = Game::load(play.game().program(), &play.game().save()).unwrap();
    for play in [&mut play, &mut snapshot, &mut loaded] {
        assert_eq!(play.trace(4, letters), [1, 1, 2, 3]);
    }
}

#[test]
fn a_text_shows_and_types_one_page_with_the_styles_that_began_before_it() {
    let mut play = typing("one [color=#f00]two three four\n\n[pause=0.25]five[/color]", "width: 44, max_lines: 2");
    let page = |play: &Play| blocks(play)[0].text.to_string();
    assert_eq!(
        (page(play.run(20)), play.number("a.text.pages"), play.is("a.text.typing")),
        ("one two".into(), 3.0, false)
    );
    set(&mut play, "page", 1);
    assert_eq!((page(play.run(2)), letters(&play)), ("three four".into(), 2));
    assert_eq!(blocks(&play)[0].text.span_at(0).unwrap().style.color, Some(Color::hex(0xff0000)));
    set(&mut play, "page", 99);
    assert_eq!((play.trace(3, letters), page(&play)), (vec![0, 0, 1], "five".into()));
    set(&mut play, "max_lines", 0);
    assert_eq!((play.run(1).number("a.text.pages"), blocks(&play)[0].line_count()), (0.0, 6));
}
