//! Saves, rewinding, and stories that change under a running game.

use weft_engine::content::Playtest;
use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel};

use super::{STORY, again, beside, is_talking, read_on, shown, talking};
use crate::support::Play;

const SHOP: &str = "VAR a = 0\nVAR b = 0\nVAR c = 0\nLIST L = x, y, z\n== shop\n~ a++\n~ b = RANDOM(1, 999)\n~ c = a + b\n\
    ~ L = (x, y, z)\nMara: Visit {shop}, {~hm|ha|ho} {c}.\n- (ask)\n* [Name] Mara.\n* [Age] Old.\n+ [Bye] -> END\n* -> END\n- -> ask";

pub(super) fn loaded(play: &Play) -> Play {
    let mut loaded = play.clone();
    loaded.runner.game = Game::load(&Engine::new(|_| {}).load(&play.files), &play.game().save()).unwrap();
    loaded
}

/// One press every seven ticks, so that some come amid the typing.
fn step(game: &mut Game, tick: usize) {
    let mut change = InputChange::default();
    if tick.is_multiple_of(7) {
        let action: Name = if tick % 35 == 14 { "down" } else { "accept" }.into();
        (change.press, change.release) = (vec![action.clone()], vec![action]);
    }
    game.input(&change);
}

fn typed_shop() -> Play {
    talking(SHOP, &[("game.json", "{ start: 'level' }")])
}

#[test]
fn a_save_at_any_tick_of_a_talk_goes_on_exactly() {
    let mut play = typed_shop();
    for start in 0..70 {
        let mut pair = [play.clone(), loaded(&play)];
        for tick in start..start + 16 {
            for one in &mut pair {
                step(&mut one.runner.game, tick);
                one.run(1);
            }
            assert_eq!(pair[0].game().hash(), pair[1].game().hash(), "saved at {start}, now {tick}");
        }
        assert_eq!((shown(pair[1].game()), pair[1].faults()), (shown(pair[0].game()), Vec::new()));
        step(&mut play.runner.game, start);
        play.run(1);
    }
}

#[test]
fn a_rewind_reaches_the_same_state_and_so_does_another_thread() {
    let record = || {
        let game = typed_shop().runner.game;
        let mut run = Recording::new(game, Saves::default(), Playtest::default(), RecordingLevel::Snapshots(1 << 26));
        let mut hashes = vec![run.game().hash()];
        for tick in 0..200 {
            step(run.game_mut(), tick);
            run.step();
            hashes.push(run.game().hash());
        }
        (run, hashes)
    };
    let (mut run, hashes) = record();
    let beside = std::thread::scope(|scope| scope.spawn(|| record().0.game().save()).join().unwrap());
    assert_eq!(beside, run.game().save());
    for position in [150, 3, 77, 30, 199] {
        run.seek(run.length() - 200 + position);
        assert_eq!(run.game().hash(), hashes[position as usize], "at {position}");
    }
}

#[test]
fn variables_last_across_worlds_and_a_new_game_clears_them() {
    let on = |action: &str, then: &str| {
        format!("{{ on: 'pressed', if: [{{ field: 'msg.action', value: '{action}' }}], do: [{then}] }}")
    };
    let rules = [on("fire", "{ kind: 'goto', world: 'level' }"), on("pause", "{ kind: 'new_game' }")].join(",");
    let mara = format!("talker: {{ story: '{STORY}' }}, rules: {{ list: [{rules}] }}");
    let mut play = beside(&mara, &[(STORY, "VAR n = 0\n== a\n~ n += 10\n{n + a}")]);
    assert_eq!(again(&mut play, &[]), ["11"]);
    assert_eq!(again(&mut loaded(play.tap("fire").run(2)), &[]), ["22"]);
    assert_eq!(again(play.tap("pause").run(2), &[]), ["11"]);
}

#[test]
fn new_wording_shows_in_place() {
    let mut play = talking("One\nTow\n* [Yse] Three", &[]);
    play.tap("accept").edit(STORY, "Tow\n* [Yse]", "Two\n* [Yes]").run(1);
    assert_eq!((read_on(&mut play, &[0]), play.faults()), (vec!["Two [Yes]".into(), "Three".into()], Vec::new()));
}

#[test]
fn after_an_edit_a_taken_choice_stays_taken_and_what_is_lost_is_named() {
    let mut play = talking("VAR old = 0\nVAR kept = 0\n== a\n~ old = 1\n~ kept++\nQ{kept}\n* [A]\n* [B]\n- Bye", &[]);
    read_on(&mut play, &[0]);
    play.edit(STORY, "VAR old = 0\n", "VAR old = 0\nVAR new = 1\n").edit(STORY, "* [A]", "{&x|y}\n* [New]\n* [A]");
    play.edit(STORY, "~ old = 1\n", "").edit(STORY, "VAR old = 0\n", "");
    assert_eq!(again(&mut play, &[0]), ["Q2", "x [New] [B]", "Bye"]);
    assert_eq!(play.faults(), ["assets/story.ink:1:1: warning: this story has changed, and forgets `old`"]);
}

#[test]
fn a_talk_whose_story_has_changed_starts_over_or_goes_on_from_its_last_effect() {
    let ink = "== a\nOne\nTwo\n~ add(\"game.score.points\", 1)\nThree";
    for (presses, pages, warning) in [(1, 4, "starts over"), (2, 1, "goes on from its last effect on the game")] {
        let mut play = talking(ink, &[]);
        (0..presses).for_each(|_| _ = play.tap("accept"));
        let mut from_save = play.clone();
        from_save.files.set(STORY, ink.replace("One", "Zero\nOne"));
        for play in [&mut loaded(&from_save), play.edit(STORY, "One", "Zero\nOne")] {
            assert_eq!((read_on(play.run(1), &[]).len(), play.number("game.score.points")), (pages, 1.0));
            assert!(play.faults()[0].ends_with(warning));
        }
    }
    let mut play = talking("== a\nOne", &[]);
    play.files.remove(STORY);
    play.files.set("worlds/level.json", "{ entities: [] }");
    assert!(!is_talking(loaded(&play).run(2)));
}
