//! A story whose logic changes in the middle of a talk: nothing is lost, and nothing happens twice.

use super::state::loaded;
use super::{STORY, again, read_on, shown, talking};
use crate::support::Play;

const SHOP: &str = "VAR price = 3\nVAR sold = 0\n== other\nOther.\n== shop\n~ add(\"game.score.points\", 3)\nHello {shop}.\n\
    * {get(\"game.score.points\") >= 3} [Buy]\n  ~ add(\"game.score.points\", -price)\n  ~ sold++\n  Let me look.\n\
    ~ add(\"hero.health.current\", -1)\n  Sold {sold}.\n* [Ask]\n  Hm.\n  Well.\n+ [Bye]\n- -> END";

/// The talk after a reload, and after loading its save into the changed project.
fn edited(play: &Play, old: &str, new: &str) -> [Play; 2] {
    let mut reloaded = play.clone();
    reloaded.edit(STORY, old, new);
    let mut saved = play.clone();
    saved.files = reloaded.files.clone();
    [reloaded, loaded(&saved)].map(|mut play| {
        play.run(1);
        play
    })
}

fn in_shop(pick: usize) -> Play {
    let mut play = talking(&format!("-> shop\n{SHOP}"), &[]);
    (0..pick).for_each(|_| _ = play.tap("down"));
    play.run(15).tap("accept");
    play
}

fn fields(play: &Play) -> [f64; 2] {
    ["game.score.points", "hero.health.current"].map(|path| play.number(path))
}

#[test]
fn starting_over_begins_from_the_variables_and_counts_of_the_talks_start() {
    let mut play =
        talking("VAR gold = 10\n== a\n~ gold -= 3\nVisit {a}, {gold}.\n* [Key]\n  Wait.\n  Here.\n+ [Bye]", &[]);
    assert_eq!(shown(play.run(15).tap("accept").game()), "Wait.");
    for mut play in edited(&play, "Visit", "New.\nVisit") {
        assert_eq!(read_on(&mut play, &[0]), ["New.", "Visit 1, 7. [Key] [Bye]", "Wait.", "Here."]);
        assert_eq!(again(&mut play, &[0]), ["New.", "Visit 2, 4. [Bye]"]);
    }
}

#[test]
fn an_edit_off_the_talks_way_leaves_it_where_it_is() {
    for (old, new) in [("Other.", "Other.\nMore."), ("price = 3", "price = 4"), ("* [Ask]", "* [New]\n* [Ask]")] {
        for mut play in edited(&in_shop(0), old, new) {
            assert_eq!(read_on(&mut play, &[]), ["Let me look.", "Sold 1."], "{new}");
            assert_eq!((fields(&play), play.faults()), ([0.0, 4.0], Vec::new()));
        }
    }
}

#[test]
fn a_choice_that_was_paid_for_gives_the_rest_once_after_edits_on_its_way() {
    for play in edited(&in_shop(0), "Hello", "New.\nHello") {
        for mut play in edited(&play, "Other.", "Other.\nMore.") {
            assert_eq!(read_on(&mut play, &[]), ["Let me look.", "Sold 1."]);
            assert_eq!(fields(&play), [0.0, 4.0]);
            assert_eq!(again(&mut play, &[]), ["New.", "Hello 2. [Ask] [Bye]"]);
        }
    }
}

#[test]
fn a_talk_whose_past_effects_have_changed_ends_and_frees_the_choices_that_had_none() {
    for (pick, left, points) in [(0, "Hello 2. [Ask] [Bye]", 0.0), (1, "Hello 2. [Buy] [Ask] [Bye]", 3.0)] {
        for mut play in edited(&in_shop(pick), "== shop\n", "== shop\n~ set(\"hero.health.current\", 2)\n") {
            assert!(play.faults()[0].ends_with("ends so that nothing in it happens twice"));
            assert_eq!(fields(&play), [points, 5.0]);
            assert_eq!(again(play.run(2), &[]), [left]);
        }
    }
}
