//! Recordings: winding to any step, edits on the way, and the playtest that a run makes.

use std::sync::Arc;

use weft_engine::content::json::print;
use weft_engine::content::{FieldAssignment, Playtest, ProjectFile};
use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel};

use crate::support::{Play, crowd, repository};

const ROOMY: RecordingLevel = RecordingLevel::Snapshots(1 << 30);

/// Plays to the end, and returns the hash at each step.
fn hashes(run: &mut Recording) -> Vec<u64> {
    let mut hashes = vec![run.game().hash()];
    while run.is_in_past() {
        run.step();
        hashes.push(run.game().hash());
    }
    hashes
}

fn assert_rewinds(run: &mut Recording, expected: &[u64], name: &str) {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..8 {
        run.seek(random.u64(..=run.length()));
        for _ in 0..60.min(run.length() - run.position()) {
            assert_eq!(run.game().hash(), expected[run.position() as usize], "{name} at step {}", run.position());
            run.step();
        }
    }
}

/// The game's own winning run, with its pause overlay pushed and popped on the way.
fn start(program: &Arc<Program>, game: &str, ticks: u64) -> Recording {
    let (mut script, _) = program.read_playtest(&program.playtests()[format!("{game}/win").as_str()]);
    let mut tap = InputChange::default();
    (tap.press, tap.release) = (vec!["pause".into()], vec!["pause".into()]);
    script.inputs.extend([ticks / 2, ticks / 2 + 30].map(|tick| (tick, tap.clone())));
    script.inputs.sort_by_key(|(tick, _)| *tick);
    script.ticks = ticks;
    Recording::start(program, script, ROOMY).unwrap()
}

#[test]
fn each_game_rewound_to_random_ticks_replays_to_the_same_hashes_and_so_on_another_thread() {
    let program = Engine::new(|_| {}).load(&Files::read(&repository().join("content")).unwrap());
    for game in ["run", "keep", "breaker", "swarm", "sandbox", "hold"] {
        let mut run = start(&program, game, 700);
        let (expected, beside) = std::thread::scope(|scope| {
            let beside = scope.spawn(|| hashes(&mut start(&program, game, 700)));
            (hashes(&mut run), beside.join().unwrap())
        });
        assert!(expected == beside, "{game}");
        run.seek(360);
        assert_eq!(run.game().stack().last().unwrap().as_str(), "ui/pause", "{game}");
        assert_rewinds(&mut run, &expected, game);
    }
}

fn allocated(run: &mut Recording) -> usize {
    allocation_counter::measure(|| run.seek(run.length())).bytes_current as usize
}

#[test]
fn a_recording_knows_about_how_much_memory_it_takes() {
    let program = Engine::new(|_| {}).load(&Files::read(&repository().join("content")).unwrap());
    let mut run = start(&program, "run", 1500);
    let (real, reckoned) = (allocated(&mut run), run.bytes());
    assert!(real.abs_diff(reckoned) < real / 4, "{real} bytes were reckoned as {reckoned}");
}

#[test]
fn snapshots_share_the_rows_that_stand_still_and_copy_only_the_rows_in_use() {
    let sizes = [(1, usize::MAX), (4096, usize::MAX), (4096, 64), (4096, 1)];
    let [bare, still, sparse, full] = sizes.map(|(count, every)| {
        let entity = |number: usize| {
            let motion = if number % every == every - 1 { "motion: { velocity: [9, 0] }" } else { "" };
            format!("components: {{ {motion} }}")
        };
        let program = Engine::new(|_| {}).load(&crowd(count, entity, &[]));
        let script = Playtest { ticks: 720, ..Default::default() };
        let mut run = Recording::start(&program, script, ROOMY).unwrap();
        run.seek(2);
        allocated(&mut run)
    });
    assert!(still < sparse && sparse - still < (full - still) / 10, "{still}, {sparse} and {full}");
    // Even a bare world's snapshot has a column for each kind of component.
    assert!(still - bare < (full - bare) / 5, "{bare}, {still} and {full}");
}

#[test]
fn a_world_that_restarts_in_every_tick_is_not_kept_at_every_tick() {
    let play = Play::world("{ components: { rules: { list: [{ on: 'tick', do: [{ kind: 'restart' }] }] } } }");
    let mut run = Recording::start(play.game().program(), Playtest::default(), ROOMY).unwrap();
    let takes_snapshot = |_: &u32| {
        let before = run.bytes();
        run.step();
        run.bytes() != before
    };
    let snapshots = (0..600).filter(takes_snapshot).count();
    assert!((20..=80).contains(&snapshots), "{snapshots}");
}

const WORLD: &str = "{ id: 'hero', components: { transform: { position: [0, 0] }, platformer: { speed: 100 } } },
    { id: 'floor', components: { transform: { position: [0, 32] }, collider: { size: [9000, 32] } } }";

/// Random input as a view gives it, with the hash at each step. `meddle` is called before each.
fn improvise(play: &Play, keep: RecordingLevel, mut meddle: impl FnMut(&mut Recording)) -> (Recording, Vec<u64>) {
    let mut run = Recording::start(play.game().program(), Playtest::default(), keep).unwrap();
    let (mut random, mut hashes) = (fastrand::Rng::with_seed(1), Vec::new());
    for _ in 0..900 {
        meddle(&mut run);
        hashes.push(run.game().hash());
        for _ in 0..random.usize(..3) {
            let change = InputChange {
                strength: vec![(
                    ["left", "right", "jump"][random.usize(..3)].into(),
                    [0.0, 0.7, 1.0][random.usize(..3)],
                )],
                pointer: random.bool().then(|| Vec2::new(random.f32(), 0.0)),
                ..Default::default()
            };
            run.game_mut().input(&change);
        }
        run.step();
    }
    hashes.push(run.game().hash());
    (run, hashes)
}

fn lift(run: &mut Recording) {
    run.set(FieldAssignment {
        entity: "hero".into(),
        field: "transform.position.y".into(),
        value: Value::Float(-90.0),
    });
}

#[test]
fn patches_and_settings_are_part_of_the_past_even_once_snapshots_are_thinned_out() {
    let mut play = Play::world(WORLD);
    let (before, budget) = (play.clone(), improvise(&play, ROOMY, |_| {}).0.bytes() / 2);
    let faster = play.edit("worlds/level.json", "speed: 100", "speed: 300").game().program().clone();
    let (mut run, expected) = improvise(&before, RecordingLevel::Snapshots(budget), |run| match run.position() {
        101 => run.patch(&faster),
        333 => lift(run),
        _ => {}
    });
    assert!(run.bytes() <= budget);
    run.seek(0);
    assert!(hashes(&mut run) == expected);
    assert_rewinds(&mut run, &expected, "the run");
}

#[test]
fn a_run_written_as_a_playtest_plays_alike_and_going_on_from_the_past_cuts_the_future() {
    let play = Play::world(WORLD);
    let (mut run, expected) = improvise(&play, ROOMY, |run| _ = (run.position() == 50).then(|| lift(run)));
    let program = play.game().program();
    let (script, faults) = program.read_playtest(&ProjectFile::new("run.json", print(&run.playtest().to_value())));
    assert_eq!(faults, []);
    assert!(hashes(&mut Recording::start(program, script, RecordingLevel::Nothing).unwrap()) == expected);
    run.seek(40);
    run.discard_future();
    let rest = run.playtest();
    assert!(rest.ticks == 40 && rest.assignments.is_empty() && rest.inputs.iter().all(|(tick, _)| *tick < 40));
}
