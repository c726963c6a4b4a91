//! Slow motion and fast forward.

use weft_engine::prelude::*;

use super::{DOT, FLOOR, HERO, assert_saves_and_rewinds, at_scale, play, project, set};
use crate::support::Play;

/// One of each thing that counts time.
const BUSY: [&str; 10] = [
    FLOOR,
    HERO,
    DOT,
    "{ id: 'crate', components: { transform: { position: [200, 0], rotation: 20 }, body: {}, collider: {} } }",
    "{ id: 'lift', components: { transform: { position: [400, 0] }, elevator: { wait: 0.1, offset: [0, 9] }, collider: {} } }",
    "{ id: 'bell', components: { timer: { seconds: 0.07, repeat: true }, health: { current: 0 }, rules: { list: [
        { on: 'timeout', do: [{ kind: 'wait', seconds: 0.05 }, { kind: 'add', field: 'health.current' }] }] } } }",
    "{ id: 'ghost', components: { sprite: {}, fade: { seconds: 3 }, slide: { by: [90, 0], seconds: 3 }, particles: {} } }",
    "{ id: 'eye', components: { camera: { smoothing: 0.3 }, move_to: { target: [900, 0] } } }",
    "{ id: 'nest', components: { spawner: { type: 'egg', seconds: 0.3, area: [50, 50] } } }",
    "{ id: 'counter', components: { transform: {}, counter: {} } }",
];
const BUSY_FILES: [(&str, &str); 3] = [
    ("entities/egg.json", "{ components: { transform: {} } }"),
    (
        "components/counter.json",
        "{ fields: { seconds: { type: 'float' }, tenths: { type: 'int' }, echoes: { type: 'int' } } }",
    ),
    (
        "components/counter.rhai",
        r#"fn on_start() { after(0.1, "echo"); }
           fn on_echo() { this.counter.echoes += 1; after(0.1, "echo"); }
           fn on_tick(m) {
               this.counter.seconds += m.dt;
               this.transform.position.x += 1.0;
               this.transform.position.y = play_time();
               if tick() % 6 == 0 { this.counter.tenths += 1; }
           }"#,
    ),
];

/// Every component of every entity but `game`.
fn state(play: &Play) -> Vec<String> {
    let world = play.game().world();
    let of =
        |entity| world.schemas_of(entity).map(move |schema| format!("{:?}", world.component(entity, &schema.name)));
    world.entities().filter(|&entity| world.id(entity).unwrap() != "game").flat_map(of).collect()
}

#[test]
fn a_game_plays_out_exactly_alike_at_any_scale() {
    let after = |game: &str, ticks| {
        let mut play = play(game, &BUSY, &BUSY_FILES);
        play.press("right").run(ticks);
        assert_eq!(play.game().tick(), ticks as u64);
        assert!(play.faults().is_empty() && play.number("bell.health.current") > 9.0);
        state(&play)
    };
    let expected = after("", 60);
    for (scale, ticks) in [(1.0, 60), (0.5, 120), (0.05, 1200), (0.75, 80), (1.5, 40), (10.0, 6)] {
        assert_eq!(after(&format!("clock: {{ scale: {scale} }}"), ticks), expected, "at {scale}");
    }
}

#[test]
fn a_scale_that_keeps_changing_changes_nothing_but_the_pace() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut varied = play("clock: {}", &BUSY, &BUSY_FILES);
    for _ in 0..100 {
        let scale = [0.0, 1.0, random.f32(), 3.0 * random.f32()][random.usize(..4)];
        set(&mut varied, "game.clock.scale", Value::Float(scale)).run(1);
    }
    let steps = varied.position("counter").x as usize;
    assert!(steps > 50);
    assert_eq!(state(&varied), state(play("", &BUSY, &BUSY_FILES).run(steps)));
}

#[test]
fn a_jump_is_as_high_and_as_long_in_slow_motion() {
    let heights = |ticks_per_step: usize| {
        let mut play = at_scale(1.0 / ticks_per_step as f32, &[FLOOR, HERO]);
        play.run(10 * ticks_per_step).press("jump");
        Vec::from_iter((0..70).map(|_| play.run(ticks_per_step).position("hero").y))
    };
    let normal = heights(1);
    assert!(normal[15] < 50.0 && normal[69] > 80.0);
    assert_eq!(heights(20), normal);
}

#[test]
fn at_zero_nothing_moves_and_a_wild_scale_is_bounded() {
    assert_eq!(at_scale(0.0, &[DOT]).run(30).position("dot"), Vec2::ZERO);
    for (scale, x) in [(f32::NAN, 0.0), (-3.0, 0.0), (1e30, 30.0)] {
        let mut play = at_scale(1.0, &[DOT]);
        let world = play.runner.game.world_mut();
        let game = world.find("game").unwrap();
        world.get_mut::<weft_engine::sim::Clock>(game).unwrap().scale = scale;
        play.run(3).assert_at("dot", [x, 0.0]);
    }
}

#[test]
fn a_plugins_system_that_knows_of_no_clock_follows_it() {
    let engine = Engine::new(|registry| {
        registry.system("drift", |context| {
            let count = context.updates_in(1.0) as f32;
            context.world.each::<&mut Transform>(|_, transform| transform.position.y += 100.0 / count);
        });
    });
    for (scale, y) in [(0.25, 25.0), (2.0, 200.0)] {
        let files =
            project(&format!("clock: {{ scale: {scale} }}"), &["{ id: 'a', components: { transform: {} } }"], &[]);
        Play::with(&engine, files).run(60).assert_at("a", [0.0, y]);
    }
}

#[test]
fn the_time_played_is_real_time() {
    assert_eq!(play("clock: { scale: 0.5 }, play_time: {}", &[], &[]).run(125).number("game.play_time.seconds"), 2.0);
}

#[test]
fn slow_motion_with_freezes_saves_and_rewinds() {
    let rules =
        "rules: { list: [{ on: 'pressed', if: [{ field: 'msg.action', value: 'fire' }], do: [{ kind: 'freeze' }] }] }";
    for scale in [0.3, 1.0, 2.5] {
        let files = project(&format!("clock: {{ scale: {scale} }}, {rules}"), &BUSY, &BUSY_FILES);
        assert_saves_and_rewinds(&files, &["jump", "right", "fire"]);
    }
}

#[test]
fn a_projects_own_names_hide_the_built_in_ones() {
    let own = "{ fields: { scale: { type: 'float' }, seconds: { type: 'float', default: 5 } } }";
    let script =
        "fn freeze(n) { print(n); } fn transition(to) { print(to); } fn on_start() { freeze(1); transition(\"x\"); }";
    let files = ["clock", "real_time", "transition", "curtain"].map(|name| format!("components/{name}.json"));
    let mut more: Vec<_> = files.iter().map(|path| (path.as_str(), own)).collect();
    more.push(("components/clock.rhai", script));
    let game = "clock: {}, real_time: {}, transition: {}, curtain: {}, rules: { list: [
        { on: 'released', do: [{ kind: 'freeze' }, { kind: 'restart' }] }] }";
    // Each gets a warning that it hides a built-in.
    let files = project(game, &[DOT], &more);
    let program = Engine::new(|_| {}).load(&files);
    assert!(!program.has_errors());
    let game = Game::new(&program, &Start::default()).unwrap();
    let mut play = Play { runner: weft_engine::sim::Runner::new(game, Saves::default(), None), files };
    play.run(10).assert_at("dot", [10.0, 0.0]);
    assert_eq!(play.log(), ["1", "x"]);
    assert!(!play.tap("fire").game().is_in_transition());
    assert!(play.faults()[0].contains("own `clock` hides"));
}

#[test]
fn sound_in_the_world_slows_down_only_when_asked_to() {
    let sounds = "sound_loop: { sound: 'assets/a.wav', range: 0 },
        rules: { list: [{ on: 'pressed', do: [{ kind: 'sound', sound: 'assets/a.wav' }] }] }";
    let entities = ["", "screen: {},"].map(|place| format!("{{ components: {{ {place} {sounds} }} }}"));
    for (slows_sound, expected) in [(false, [1.0, 1.0]), (true, [0.5, 1.0])] {
        let clock = format!("clock: {{ scale: 0.5, slows_sound: {slows_sound} }}");
        let mut play = play(&clock, &[&entities[0], &entities[1]], &[("assets/a.wav", "")]);
        let frame = play.tap("fire").game().render(&Default::default());
        assert_eq!(Vec::from_iter(frame.soundscape.loops.iter().map(|heard| heard.pitch)), expected);
        let effects = expected.map(|pitch| Sound::effect("assets/a.wav", 1.0, pitch));
        assert_eq!(Vec::from_iter(play.runner.game.take_outbox().sounds.into_iter().rev()), effects);
    }
}
