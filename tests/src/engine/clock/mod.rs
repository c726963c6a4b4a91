//! The clock, the entities that ignore it, transitions between worlds, and a turned camera.

mod frames;
mod freezing;
mod guests;
mod motion;
mod real_time;
mod scale;
mod transitions;
mod turned_camera;

use weft_engine::content::Playtest;
use weft_engine::draw::Frame;
use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel, RenderOptions};

use crate::support::{Play, files};

const FLOOR: &str =
    "{ id: 'floor', components: { transform: { position: [0, 116] }, collider: { size: [9000, 32] } } }";
const HERO: &str =
    "{ id: 'hero', tags: ['player'], components: { transform: { position: [0, 84] }, platformer: {}, sprite: {} } }";
/// It moves a pixel in each step.
const DOT: &str = "{ id: 'dot', components: { motion: { velocity: [60, 0] }, sprite: {} } }";
/// `ear` logs each press and release that its entity gets.
const EAR: [(&str, &str); 2] = [
    ("components/ear.json", "{}"),
    (
        "components/ear.rhai",
        "fn on_pressed(m) { print(`${this.id} +${m.action}`); } fn on_released(m) { print(`${this.id} -${m.action}`); }",
    ),
];

/// A project whose `game` has these components.
fn project(game: &str, entities: &[&str], more: &[(&str, &str)]) -> Files {
    let settings =
        format!("{{ start: 'level', systems: {{ draw: {{ background: '#fff' }} }}, components: {{ {game} }} }}");
    let level = format!("{{ entities: [{}] }}", entities.join(","));
    files(&[&[("game.json", settings.as_str()), ("worlds/level.json", &level)], &EAR[..], more].concat())
}

fn play(game: &str, entities: &[&str], more: &[(&str, &str)]) -> Play {
    Play::with(&Engine::new(|_| {}), project(game, entities, more))
}

fn at_scale(scale: f32, entities: &[&str]) -> Play {
    play(&format!("clock: {{ scale: {scale} }}"), entities, &[])
}

/// Writes `id.component.field` between ticks.
#[track_caller]
fn set<'a>(play: &'a mut Play, path: &str, value: Value) -> &'a mut Play {
    let (steps, world): (Vec<_>, _) = (path.split('.').collect(), play.runner.game.world_mut());
    let entity = world.find(steps[0]).unwrap();
    assert!(world.set_field(entity, steps[1], steps[2], &value));
    play
}

/// Runs a tick, and draws so many frames in it, the last at its end.
fn frames_of_tick(play: &mut Play, count: u32) -> Vec<Frame> {
    let poses = play.game().poses();
    let game = play.run(1).game();
    let draw =
        |index| RenderOptions { interpolation: Some((&poses, index as f32 / count as f32)), ..Default::default() };
    (1..=count).map(|index| game.render(&draw(index))).collect()
}

/// Where the frame draws an entity of the top world.
#[track_caller]
fn drawn_at(game: &Game, frame: &Frame, id: &str) -> Vec2 {
    let entity = game.world().find(id).unwrap();
    let mut items = frame.passes.iter().rev().flat_map(|pass| &pass.items);
    items.find(|(owner, _)| *owner == entity).unwrap().1.placement.translation
}

/// Plays with seeded taps and holds of `actions`. A save from any tick, and a rewind to any, must go on with the same
/// hashes.
fn assert_saves_and_rewinds(files: &Files, actions: &[&str]) {
    const TICKS: u64 = 150;
    let program = Engine::new(|_| {}).load(files);
    assert!(!program.has_errors(), "{:#?}", program.diagnostics);
    let mut random = fastrand::Rng::with_seed(3);
    let mut playtest = Playtest { ticks: TICKS, ..Playtest::default() };
    for tick in (0..TICKS).step_by(3) {
        let (mut change, action) = (InputChange::default(), Name::from(actions[random.usize(..actions.len())]));
        if random.bool() {
            change.press.push(action.clone());
        }
        if random.bool() {
            change.release.push(action);
        }
        playtest.inputs.push((tick, change));
    }
    let mut run = Recording::start(&program, playtest.clone(), RecordingLevel::Snapshots(1 << 28)).unwrap();
    let (mut hashes, mut saves) = (Vec::new(), Vec::new());
    while run.is_in_past() {
        hashes.push(run.game().hash());
        saves.push(run.game().save());
        run.step();
    }
    for from in (1..TICKS).step_by(7) {
        run.seek(from);
        let mut loaded = Game::load(&program, &saves[from as usize]).unwrap();
        for tick in from..TICKS.min(from + 40) {
            assert_eq!(run.game().hash(), hashes[tick as usize], "rewound to {from}, at {tick}");
            assert_eq!(loaded.hash(), hashes[tick as usize], "saved at {from}, at {tick}");
            for (_, change) in playtest.inputs.iter().filter(|(at, _)| *at == tick) {
                loaded.input(change);
            }
            loaded.step();
            run.step();
        }
    }
}
