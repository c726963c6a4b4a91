//! Easings, tweens and sequences.

mod cutscenes;
mod easings;
mod files;
mod interruptions;
mod sequences;
mod tweens;

use weft_engine::prelude::*;

use crate::support::Play;

const SEQUENCE: &str = "assets/s.sequence.json";

/// A component with fields of each kind that can change smoothly.
const DIAL: (&str, &str) = (
    "components/dial.json",
    "{ sync: 'all', fields: { n: { type: 'float' }, count: { type: 'int' }, part: { type: 'float', min: 0, max: 1 },
       v: { type: 'vec2' }, tint: { type: 'color' }, word: { type: 'text' }, free: { type: 'any' }, pal: { type: 'entity' },
       slots: { type: 'list', of: { type: 'record', fields: { heat: { type: 'float' } } } } } }",
);

/// A component that logs the messages `a`, `b` and `done`.
const EAR: [(&str, &str); 2] = [
    ("components/ear.json", "{}"),
    (
        "components/ear.rhai",
        r#"fn on_a(msg) { print("a"); } fn on_b(msg) { print("b"); } fn on_done(msg) { print("done"); }"#,
    ),
];

fn play(entities: &str, more: &[(&str, &str)]) -> Play {
    Play::with_more(entities, &[&[DIAL], &EAR[..], more].concat())
}

/// A rule that does `actions` on the press of an action.
fn on(action: &str, actions: &str) -> String {
    format!("{{ on: 'pressed', if: [{{ field: 'msg.action', value: '{action}' }}], do: [{actions}] }}")
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
}

/// A loaded save and a snapshot both go on as the game itself does.
#[track_caller]
fn assert_resumes(play: &mut Play, ticks: usize) {
    let (mut loaded, mut snapshot) = (play.clone(), play.clone());
    loaded.runner.game = Game::load(&Engine::new(|_| {}).load(&play.files), &play.game().save()).unwrap();
    assert_eq!(loaded.game().dump(), play.game().dump());
    let hashes = play.trace(ticks, |play| play.game().hash());
    assert_eq!(loaded.trace(ticks, |play| play.game().hash()), hashes);
    assert_eq!(snapshot.trace(ticks, |play| play.game().hash()), hashes);
}
