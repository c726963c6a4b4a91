//! A seeded mutation fuzzer for each loader, fed with the sample games. What loads is also run and drawn.
//! `WEFT_FUZZ_SECONDS` lets each run on, and `WEFT_FUZZ_SEED` says where it starts.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use weft_engine::audio::OfflineMixer;
use weft_engine::content::ProjectFile;
use weft_engine::gpu::Offscreen;
use weft_engine::prelude::*;
use weft_engine::sim::{RenderOptions, Runner};

use crate::engine::tiles::support::{RULES, level_files};
use crate::support::repository;

const QUICK_ROUNDS: u64 = 40;
const WORLDS: [(&str, &str); 5] = [
    ("run", "run/level"),
    ("breaker", "breaker/field"),
    ("swarm", "swarm/sky"),
    ("keep", "keep/courtyard"),
    ("sandbox", "sandbox/hills"),
];
const NUMBERS: [&str; 12] = [
    "0",
    "-1",
    "0.000001",
    "1e-40",
    "3e38",
    "-3e38",
    "1e9",
    "999999",
    "9223372036854775807",
    "-9223372036854775808",
    "0.5",
    "100",
];
const PIECES: [&str; 14] =
    ["null", "[]", "{}", "\"\"", "true", "\"game\"", "\".\"", "\"é\"", "\"", "{", "]", ",", "()", "/*"];

/// `finds` are seeds that once panicked.
fn fuzz(finds: &[u64], round: impl FnMut(&mut Rng)) {
    let setting = |name| std::env::var(name).map_or(0, |number: String| number.parse().unwrap());
    let (first, until, mut round) =
        (setting("WEFT_FUZZ_SEED"), Instant::now() + Duration::from_secs(setting("WEFT_FUZZ_SECONDS")), round);
    let seeds = finds
        .iter()
        .copied()
        .chain((first..).take_while(|seed| *seed < first + QUICK_ROUNDS || Instant::now() < until));
    let (failed, passed): (Vec<_>, Vec<_>) = seeds.partition(|seed| {
        catch_unwind(AssertUnwindSafe(|| round(&mut Rng::with_seed(*seed))))
            .inspect_err(|_| println!("seed {seed}"))
            .is_err()
    });
    println!("{} rounds passed", passed.len());
    assert_eq!(failed, [0; 0], "these seeds panic");
}

/// Mostly swaps one token for another, so that much of what comes out gets past the parser.
fn mutate_text(random: &mut Rng, text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..random.usize(1..4) {
        let is_in_token = |letter: char| letter.is_alphanumeric() || "\"_./#-".contains(letter);
        let tokens: Vec<_> = text.split(|letter| !is_in_token(letter)).filter(|token| !token.is_empty()).collect();
        let numbers: Vec<_> = tokens.iter().copied().filter(|token| token.parse::<f64>().is_ok()).collect();
        let (old, new) = match random.u8(..4) {
            0 => (random.choice(&tokens), random.choice(PIECES)),
            1 => (random.choice(&tokens), random.choice(&tokens).copied()),
            _ => (random.choice(&numbers), random.choice(NUMBERS)),
        };
        if let Some((old, new)) = old.zip(new) {
            let start = old.as_ptr().addr() - text.as_ptr().addr();
            text = [&text[..start], new, &text[start + old.len()..]].concat();
        }
    }
    text
}

fn mutate_bytes(random: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..6) {
        // Headers decide the most.
        let reach = if random.bool() { bytes.len().min(96) } else { bytes.len() };
        let (any, offset) = (random.u8(..), random.usize(..reach));
        bytes[offset] = random.choice([0, 1, 0x7f, 0x80, 0xff, any]).unwrap();
    }
    bytes.truncate(if random.u8(..8) == 0 { random.usize(..bytes.len()) } else { bytes.len() });
    bytes
}

fn arcade() -> (Files, Arc<Program>) {
    let files = Files::read(&repository().join("content")).unwrap();
    (files.clone(), Engine::new(|_| {}).load(&files))
}

fn exercise(mut game: Game, ticks: usize) -> Game {
    let change = InputChange { press: ["right", "jump", "fire"].map(Name::from).into(), ..Default::default() };
    game.input(&change);
    for _ in 0..ticks {
        game.step();
    }
    game.render(&RenderOptions::default());
    game
}

/// Mutates one file of one game, and runs that game both afresh and patched.
fn fuzz_files(is_wanted: fn(&str) -> bool) {
    let (files, program) = arcade();
    let running = WORLDS.map(|(_, world)| exercise(Game::new(&program, &Start::in_world(world)).unwrap(), 5));
    fuzz(&[], |random| {
        let (which, mut files) = (random.usize(..WORLDS.len()), files.clone());
        let fits = |file: &&Arc<ProjectFile>| {
            is_wanted(file.path()) && (file.path().contains(WORLDS[which].0) || !file.path().contains('/'))
        };
        // A game may have no scripts.
        let Some(file) = random.choice(files.iter().filter(fits).cloned().collect::<Vec<_>>()) else { return };
        let mutated = ProjectFile::new(file.path(), mutate_text(random, file.text().unwrap()));
        files.insert(mutated.clone());
        let program = program.reload(&files);
        let (playtest, _) = program.read_playtest(&mutated);
        if let Ok(game) = Game::new(
            &program,
            &if file.path().contains("playtests/") { Start::from(&playtest) } else { Start::in_world(WORLDS[which].1) },
        ) {
            let mut runner = Runner::new(game, Saves::default(), Some(playtest));
            runner.step();
            exercise(runner.game, 8).hash();
        }
        let mut patched = running[which].clone();
        patched.patch(&program);
        exercise(patched, 3);
    });
}

#[test]
fn mutated_json_panics_nothing() {
    fuzz_files(|path| path.ends_with(".json"));
}

#[test]
fn mutated_tile_rules_and_their_layers_panic_nothing() {
    let groups = r#"{ id: "g", options: ["snow"], rules: [
        { id: "a", must: { "0,0": "wall" }, must_not: { "-3,2": "*" }, tiles: ["7,0 1,0 / . 7,1", { stamp: "2,0", covers: true }],
          flip_x: true, flip_y: true, stack: true, edge: "repeat", chance: 0.9, every: [1, 2], phase: [0, 1], stagger: "rows",
          pivot: [0.5, 1], upright: true, offset: [3, -20], scatter: [4, 4], opacity: 0.5, seed: 7 },
        { id: "b", tiles: "7,0", noise: true, noise_scale: 0.3, noise_octaves: 3, noise_seed: 5 }] }"#;
    let fields = r#"options: ["snow"], seed: 3, size: [12, 6], corner: [-2, -2], mask: "art",
        kept: [{ cell: [1, 1], checksum: 5, tiles: [{ tile: "1,0", rule: "a", offset: [2, 2] }] }]"#;
    let files = level_files(&["##~", "#i#"], groups, fields, "");
    fuzz(&[], |random| {
        let mut files = files.clone();
        let path = random.choice([RULES, "worlds/level.json", "assets/art.tileset.json"]).unwrap();
        files.insert(ProjectFile::new(path, mutate_text(random, files.get(path).unwrap().text().unwrap())));
        if let Ok(game) = Game::new(&Engine::new(|_| {}).load(&files), &Start::default()) {
            exercise(game, 2);
        }
    });
}

#[test]
fn mutated_sequences_and_tweens_panic_nothing() {
    let sequence = r##"{ "length": 0.1, "loop": "ping_pong", "tracks": [
        { "id": "a", "field": "transform.position", "relative": true, "keys": [{ "time": 0, "value": [0, 0], "ease": [0.2, 3, 1, 1] }, { "time": 0.05, "value": [9, -4] }] },
        { "id": "b", "target": { "child": "lid" }, "field": "sprite.color", "keys": [{ "time": 0.02, "ease": "back_in" }, { "time": 0.1, "value": "#f000" }] },
        { "id": "c", "kind": "message", "target": "hero", "keys": [{ "time": 0.03, "message": "go", "data": { "n": 1 } }] },
        { "id": "d", "kind": "hold_input", "keys": [{ "time": 0, "seconds": 0.04, "except": ["jump"] }] }] }"##;
    let world = r#"{ "entities": [{ "id": "e", "children": { "lid": { "components": { "sprite": {} } } }, "components": {
        "platformer": {}, "sequencer": { "sequence": "assets/s.sequence.json", "speed": 3 }, "rules": { "list": [{ "on": "go", "do": [
            { "kind": "tween", "field": "transform.position.x", "by": 30, "seconds": 0.02, "delay": 0.01, "repeats": 2, "yoyo": true, "wait": true },
            { "kind": "play_sequence", "speed": 2, "backwards": true }] }] } } }] }"#;
    let files = crate::support::files(&[("assets/s.sequence.json", sequence), ("worlds/level.json", world)]);
    fuzz(&[], |random| {
        let mut files = files.clone();
        let path = random.choice(["assets/s.sequence.json", "worlds/level.json"]).unwrap();
        files.insert(ProjectFile::new(path, mutate_text(random, files.get(path).unwrap().text().unwrap())));
        if let Ok(game) = Game::new(&Engine::new(|_| {}).load(&files), &Start::default()) {
            exercise(game, 12);
        }
    });
}

#[test]
fn mutated_scripts_panic_nothing() {
    fuzz_files(|path| path.ends_with(".rhai"));
}

#[test]
fn mutated_saved_games_panic_nothing() {
    let (_, program) = arcade();
    let saves = WORLDS.map(|(_, world)| exercise(Game::new(&program, &Start::in_world(world)).unwrap(), 30).save());
    fuzz(&[158, 1094, 1250, 1326], |random| {
        let save = random.choice(&saves).unwrap();
        if let Ok(game) = Game::load(&program, &mutate_text(random, save)) {
            exercise(game, 4).save();
        }
    });
}

#[test]
fn mutated_images_fonts_and_sounds_panic_nothing() {
    let (all, _) = arcade();
    let (engine, mut screen) = (Engine::new(|_| {}), Offscreen::new().unwrap());
    let uses = [
        ("assets/ui/panel.png", "sprite: { image"),
        ("assets/ui/pixel.ttf", "text: { text: 'Weft 1', font"),
        ("assets/sounds/coin.wav", "music: { track"),
        ("assets/music/menu.mid", "music: { track"),
    ];
    fuzz(&[558, 10_285, 10_995], |random| {
        let (path, component) = random.choice(uses).unwrap();
        let mut files = crate::support::files(&[
            ("game.json", "{ start: 'level', view: [32, 32] }"),
            ("worlds/level.json", &format!("{{ entities: [{{ components: {{ {component}: '{path}' }} }} }}] }}")),
        ]);
        files.insert(ProjectFile::new(path, mutate_bytes(random, all.get(path).unwrap().bytes().unwrap())));
        let game = Game::new(&engine.load(&files), &Start::default()).unwrap();
        if AssetKind::Sound.accepts(path) {
            let mut recorder = OfflineMixer::new().unwrap();
            recorder.play(game.program(), &game.render(&RenderOptions::default()).soundscape, &[]);
            recorder.record(0.1);
        } else {
            screen.draw(&game.render(&RenderOptions::default())).unwrap();
        }
    });
}
