//! Tweens and sequences under the clock, and those that drive it.

use super::{DOT, assert_saves_and_rewinds, play, project};

const GLIDE: &str = "{ kind: 'tween', field: 'transform.position.x', to: 60, seconds: 1, ease: 'linear' }";

/// The component `rules`, which does `actions` at the start.
fn at_start(actions: &str) -> String {
    format!("rules: {{ list: [{{ on: 'start', do: [{actions}] }}] }}")
}

#[test]
fn tweens_and_sequences_follow_the_clock_unless_their_entity_ignores_it() {
    let keys = "{ tracks: [{ id: 'y', field: 'transform.position.y', keys: [
        { time: 0, value: 0, ease: 'linear' }, { time: 1, value: 60 }] }] }";
    let entities = [("slow", ""), ("real", "real_time: {},")].map(|(id, more)| {
        let components =
            format!("transform: {{}}, sequencer: {{ sequence: 'assets/s.sequence.json' }}, {}", at_start(GLIDE));
        format!("{{ id: '{id}', components: {{ {more} {components} }} }}")
    });
    for scale in [0.0, 0.25, 2.0] {
        let clock = format!("clock: {{ scale: {scale} }}");
        let mut play = play(&clock, &[&entities[0], &entities[1]], &[("assets/s.sequence.json", keys)]);
        play.run(20).assert_at("slow", [20.0 * scale; 2]);
        play.assert_at("real", [20.0; 2]);
    }
}

#[test]
fn a_tween_takes_the_scale_to_zero_and_back_in_real_time() {
    let to = |scale| format!("{{ kind: 'tween', field: 'game.clock.scale', to: {scale}, ease: 'linear', wait: true }}");
    let hero = format!("{{ components: {{ {} }} }}", at_start(&format!("{}, {}", to(0), to(1))));
    let scales = play("clock: {}", &[&hero], &[]).trace(60, |play| play.number("game.clock.scale"));
    assert_eq!([scales[14], scales[29], scales[44], scales[59]], [0.5, 0.0, 0.5, 1.0]);
    assert_saves_and_rewinds(&project("clock: {}", &[&hero, DOT], &[]), &["fire"]);
}

#[test]
fn a_sequence_that_stops_the_clock_plays_on() {
    let keys = "{ tracks: [{ id: 't', target: 'game', field: 'clock.scale', keys: [
        { time: 0, value: 0, ease: 'step' }, { time: 0.5, value: 1 }] }] }";
    let director = "{ components: { sequencer: { sequence: 'assets/s.sequence.json' } } }";
    let mut play = play("clock: {}", &[director, DOT], &[("assets/s.sequence.json", keys)]);
    play.run(29).assert_at("dot", [1.0, 0.0]);
    assert_eq!(play.run(2).number("game.clock.scale"), 1.0);
}

#[test]
fn a_curtain_closes_during_a_freeze() {
    let close = at_start("{ kind: 'tween', field: 'curtain.cover', to: 1, ease: 'linear' }");
    let mut play = play(&format!("clock: {{ frozen: true }}, curtain: {{ cover: 0 }}, {close}"), &[], &[]);
    assert_eq!([15, 15].map(|ticks| play.run(ticks).number("game.curtain.cover")), [0.5, 1.0]);
}

#[test]
fn the_game_itself_eases_the_scale_to_zero_and_back() {
    let to = |scale| format!("{{ kind: 'tween', field: 'clock.scale', to: {scale}, seconds: 0.3, wait: true }}");
    let mut play = play(&format!("clock: {{}}, {}", at_start(&format!("{}, {}", to(0), to(1)))), &[], &[]);
    assert_eq!([18, 19].map(|ticks| play.run(ticks).number("game.clock.scale")), [0.0, 1.0]);
}

#[test]
fn slow_motion_is_eased_out_in_real_time_even_if_its_world_is_left() {
    let ease = "{ kind: 'set', field: 'game.clock.scale', value: 0.05 },
        { kind: 'tween', field: 'game.clock.scale', to: 1, seconds: 0.5, delay: 0.5 }, { kind: 'goto', world: 'next' }";
    let entity = format!("{{ components: {{ {} }} }}", at_start(ease));
    let mut play = play("clock: {}", &[&entity], &[("worlds/next.json", "{}")]);
    assert!(play.run(29).number("game.clock.scale") < 0.06);
    assert_eq!(play.run(32).number("game.clock.scale"), 1.0);
}
