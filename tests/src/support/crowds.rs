//! Large worlds and long runs, for the benchmarks and for the tests that count work.

use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel};

use super::{files, repository};

/// A project whose world has the entities `e0`, `e1` and so on. `members` gives the rest of each.
pub fn crowd(count: usize, members: impl Fn(usize) -> String, more: &[(&str, &str)]) -> Files {
    let entities: String = (0..count).map(|number| format!("{{ id: 'e{number}', {} }},\n", members(number))).collect();
    files(&[&[("worlds/level.json", format!("{{ entities: [\n{entities}] }}").as_str())], more].concat())
}

/// Instances of one type, written as the editor writes them. Those after the first thousand lie far out of sight.
#[allow(dead_code, reason = "only the benchmarks use it")]
pub fn crate_world(count: usize) -> Files {
    let entity = |number: usize| {
        let (x, y) = if number < 1000 {
            (number % 40 * 64, number / 40 * 64)
        } else {
            (5000 + number % 400 * 64, number / 400 * 64)
        };
        format!(
            r#"    {{ "id": "e{number}", "type": "crate", "components": {{ "transform": {{ "position": [{x}, {y}] }} }} }}"#
        )
    };
    let world = format!("{{\n  \"entities\": [\n{}\n  ]\n}}\n", (0..count).map(entity).collect::<Vec<_>>().join(",\n"));
    files(&[("worlds/level.json", &world), ("entities/crate.json", "{ components: { sprite: {}, health: {} } }")])
}

/// A world with one warning, in which `in_view` of the crates fill the game's view, 100 to a row and 6 px apart. They are
/// spread evenly through the file, and all the others lie far out of sight.
pub fn partly_seen_world(in_view: usize, count: usize) -> Files {
    let stride = count / in_view;
    let entity = |number: usize| {
        let (x, y) = match (number / stride, number % stride) {
            (seen, 0) => (20 + seen % 100 * 6, 20 + seen / 100 * 6),
            _ => (5000 + number % 400 * 64, number / 400 * 64),
        };
        let mistake = if number == count / 2 { r#""colour": 1, "# } else { "" };
        // Letters and digits alternate, as in the ids that the editor makes.
        let letter = char::from(b'a' + (number / 10_000) as u8);
        let id: String = format!("{:04}", number % 10_000).chars().flat_map(|digit| [letter, digit]).collect();
        format!(
            r#"    {{ "id": "{id}", "type": "crate", {mistake}"components": {{ "transform": {{ "position": [{x}, {y}] }} }} }}"#
        )
    };
    let world = format!("{{\n  \"entities\": [\n{}\n  ]\n}}\n", (0..count).map(entity).collect::<Vec<_>>().join(",\n"));
    let kind = "{ components: { sprite: { image: 'assets/crate.png' }, collider: { size: [4, 4] }, health: {} } }";
    let mut files = files(&[("worlds/level.json", &world), ("entities/crate.json", kind)]);
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(4, 4, [160, 110, 60, 255].into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    files.set("assets/crate.png", png.get_ref());
    files
}

pub fn start(files: &Files) -> Game {
    let program = Engine::new(|_| {}).load(files);
    assert_eq!(program.diagnostics, []);
    Game::new(&program, &Start::default()).unwrap()
}

/// The platformer's winning run, again and again. Each time it is won, "Play again" starts it over.
#[allow(dead_code, reason = "only the benchmarks use it")]
pub fn ten_minutes(keep: RecordingLevel) -> Recording {
    const TICKS: u64 = 10 * 60 * 60;
    let program = Engine::new(|_| {}).load(&Files::read(&repository().join("content")).unwrap());
    let (mut script, _) = program.read_playtest(&program.playtests()["run/win"]);
    let (mut again, lap, once) = (InputChange::default(), script.ticks + 60, script.inputs.clone());
    (again.press, again.release) = (vec!["accept".into()], program.game.actions.keys().cloned().collect());
    let laps = (0..TICKS).step_by(lap as usize).flat_map(|start| {
        once.iter().map(move |(tick, change)| (start + tick, change.clone())).chain([(start + lap - 1, again.clone())])
    });
    (script.inputs, script.ticks) = (laps.collect(), TICKS);
    Recording::start(&program, script, keep).unwrap()
}
