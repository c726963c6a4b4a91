//! What repeats keeps its pace, whatever its period and the tick rate.

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;

use super::drawing::{RED, png};
use crate::support::{Play, files};

const TALLY: &str = "tally: {}, rules: { list: [{ on: 'timeout', do: [{ kind: 'add', field: 'tally.rings' }] }] }";

/// One entity `it`, which counts each `timeout`. Its sheet's `walk` sends one in each loop of four frames.
fn clockwork(game: &str, components: &str) -> Play {
    let sheet = "{ image: 'assets/four.png', frame_size: [1, 1], animations: {
        walk: { frames: [0, 1, 2, 3], fps: 7, messages: { '2': 'timeout' } },
        blur: { frames: [0, 1, 2, 3], fps: 1000, messages: { '2': 'timeout' } },
        once: { frames: [0, 1, 2, 3], fps: 1000, loop: false, messages: { '2': 'timeout' } } } }";
    let mut files = files(&[
        ("game.json", &format!("{{ start: 'level', {game} }}")),
        ("components/tally.json", "{ fields: { rings: { type: 'int' } } }"),
        ("entities/mote.json", "{ tags: ['mote'] }"),
        ("assets/four.sheet.json", sheet),
        ("worlds/level.json", &format!("{{ entities: [{{ id: 'it', components: {{ {TALLY}, {components} }} }}] }}")),
    ]);
    files.insert(ProjectFile::new("assets/four.png", png(4, &[RED; 4])));
    Play::with(&Engine::new(|_| {}), files)
}

fn repeating(seconds: f64) -> String {
    format!("timer: {{ seconds: {seconds}, repeat: true }}, spawner: {{ seconds: {seconds}, type: 'mote' }}")
}

fn animated(animation: &str, speed: f32) -> Play {
    let animator = format!("animator: {{ animation: '{animation}', speed: {speed} }}");
    clockwork("", &format!("sprite: {{ image: 'assets/four.sheet.json' }}, {animator}"))
}

fn rings(play: &Play) -> usize {
    play.number("it.tally.rings") as usize
}

#[test]
fn timers_and_spawners_fire_as_often_in_ten_seconds_at_any_tick_rate() {
    let seldom = "systems: { timer: { every: 6 }, spawner: { every: 6 } }";
    for (game, ticks) in [("", 600), ("tick_rate: 25", 250), ("tick_rate: 144", 1440), (seldom, 600)] {
        for (seconds, times) in [(0.01, 1000), (0.025, 400), (0.07, 142), (0.125, 80), (0.5, 20)] {
            let mut play = clockwork(game, &repeating(seconds));
            play.run(ticks);
            assert_eq!((rings(&play), play.count("mote")), (times, times), "{seconds} s with {game}");
        }
    }
}

#[test]
fn a_period_of_next_to_nothing_fires_a_hundred_times_in_a_tick_and_owes_nothing() {
    let mut play = clockwork("", &repeating(1e-9));
    assert_eq!((rings(play.run(3)), play.count("mote")), (300, 300));
    play.edit("worlds/level.json", "0.000000001", "1").run(59);
    assert_eq!((rings(&play), play.count("mote")), (300, 300));

    let mut play = clockwork("", &repeating(0.0));
    assert_eq!((rings(play.run(3)), play.count("mote")), (3, 0));
    assert_eq!(rings(clockwork("", "timer: { seconds: 0.001 }").run(3)), 1);
    assert_eq!(clockwork("", "spawner: { seconds: 0.001, type: 'mote', count: 5 }").run(3).count("mote"), 5);
}

#[test]
fn a_period_that_is_cut_short_fires_once_and_then_keeps_its_new_pace() {
    let mut play = clockwork("", &repeating(100.0));
    play.run(600).edit("worlds/level.json", "seconds: 100", "seconds: 0.1");
    assert_eq!(play.trace(7, rings), [1, 1, 1, 1, 1, 1, 2]);
    assert_eq!(play.count("mote"), 2);
}

#[test]
fn a_saved_game_keeps_each_remainder() {
    let sprite = "sprite: { image: 'assets/four.sheet.json' }, animator: { animation: 'walk' }";
    let mut play = clockwork("", &format!("{}, {sprite}", repeating(0.07)));
    let save = play.run(14).game().save();
    let mut loaded = Game::load(play.game().program(), &save).unwrap();
    for _ in 0..30 {
        loaded.step();
        assert_eq!(loaded.hash(), play.run(1).game().hash());
    }
}

#[test]
fn an_animation_shows_the_frame_that_is_due_in_each_tick_of_an_hour() {
    let mut play = animated("walk", 1.0);
    for tick in 0..216_000 {
        assert_eq!(play.run(1).get("it.sprite.frame"), Value::Int(tick * 7 / 60 % 4), "in tick {tick}");
    }
    assert_eq!(rings(&play), 6300);
}

#[test]
fn an_animation_that_loops_several_times_in_a_tick_sends_the_messages_of_each_loop() {
    assert_eq!(rings(animated("blur", 1.0).run(61)), 250);
    assert_eq!(rings(animated("blur", 100.0).run(4)), 300);
    assert_eq!(rings(animated("once", 1.0).run(61)), 1);
}

#[test]
fn particles_and_letters_come_at_their_rates() {
    let mut play = clockwork("", "particles: { rate: 14.25, burst: 0, lifetime: 60 }");
    assert_eq!(play.run(600).get("it.particles._alive").as_list().unwrap().len(), 142);
    for (speed, ticks) in [(14, 433), (250, 25)] {
        let mut play = clockwork("", &format!("text: {{ text: '{}', typing_speed: {speed} }}", "a".repeat(101)));
        assert!(play.run(ticks - 1).is("it.text.typing") && !play.run(1).is("it.text.typing"), "at {speed}");
    }
}
