//! The dope sheet: tracks and keys, their curves, the preview, and recording.

mod curves;
mod keys;
mod preview;
mod tracks;

use egui::{Pos2, pos2};
use serde_json::{Value as Json, json};

use crate::support::EditorWindow;

const FILE: &str = "assets/open.sequence.json";

const LEVEL: &str = "{ entities: [
    { id: 'chest', type: 'chest', components: { transform: { position: [100, 100] } } },
    { id: 'gate', components: { transform: { position: [300, 200] }, sprite: { size: [32, 32] } } },
] }";
const CHEST: &str =
    "{ components: { sprite: { size: [32, 32] }, sequencer: { sequence: 'assets/open.sequence.json' } },
    children: { lid: { components: { transform: { position: [0, -60] }, sprite: { size: [32, 8] } } } } }";

/// The chest slides 200 px in the first second, and its lid turns in the second.
const OPEN: &str = r#"{ "length": 2, "tracks": [
  { "id": "slide", "field": "transform.position", "keys": [{ "time": 0, "value": [100, 100] }, { "time": 1, "value": [300, 100] }] },
  { "id": "lid", "target": { "child": "lid" }, "field": "transform.rotation", "keys": [{ "time": 1, "value": 0 }, { "time": 2, "value": 90 }] }
] }
"#;

/// The window with `sequence` open on the chest, which is selected.
fn sheet_with(sequence: &str) -> EditorWindow {
    let mut window =
        EditorWindow::open(&[("worlds/level.json", LEVEL), ("entities/chest.json", CHEST), (FILE, sequence)]);
    window.click("TreeItem:chest").click("Animate it in the dope sheet");
    window
}

fn sheet() -> EditorWindow {
    sheet_with(OPEN)
}

/// Saves, and gives the time and the value of each key of a track.
fn keys_of(window: &mut EditorWindow, track: usize) -> Json {
    let keys = window.saved(FILE, &format!("/tracks/{track}/keys"));
    keys.as_array().into_iter().flatten().map(|key| json!([key["time"], key["value"]])).collect()
}

/// Where a time is in the row of the chest's position, while that has its keys at 0 and 1.
fn in_first_row(window: &EditorWindow, time: f32) -> Pos2 {
    let [start, second] = [0, 1].map(|time| window.center_of(&format!("Key chest transform.position at {time} s")));
    pos2(start.x + (second.x - start.x) * time, start.y)
}

/// Whether the world's file is as it was written, after a save.
fn is_level_untouched(window: &mut EditorWindow) -> bool {
    window.key("Ctrl+S").folder.read("worlds/level.json") == LEVEL
}
