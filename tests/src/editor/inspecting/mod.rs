//! The inspector, History's words, fitted shapes, edits in the paused game, and what a saved playtest expects.

mod failures;
mod history;
mod overlays;
mod pages;
mod paused;
mod playtests;
mod shapes;
mod turned;

use egui::{Pos2, vec2};
use weft_engine::prelude::{Transform, Vec2};

use crate::support::EditorWindow;

/// A hero on a floor, two coins in its way, and a nest that spawns one egg at once.
const LEVEL: [(&str, &str); 4] = [
    ("entities/hero.json", "{ components: { platformer: { speed: 100, jump_height: 64 }, sprite: {} } }"),
    ("entities/coin.json", "{ components: { pickup: {}, sprite: {} } }"),
    ("entities/egg.json", "{ components: { sprite: {} } }"),
    (
        "worlds/level.json",
        "{ entities: [{ id: 'hero', type: 'hero', components: { transform: { position: [100, 100] } } },
            { id: 'd3i6a8n5', name: 'first coin', type: 'coin', components: { transform: { position: [150, 100] } } },
            { id: 'far', type: 'coin', components: { transform: { position: [560, 100] } } },
            { id: 'nest', components: { transform: { position: [400, 240] }, spawner: { type: 'egg', seconds: 0.01, count: 1 } } },
            { id: 'floor', components: { transform: { position: [320, 132] }, collider: { size: [2000, 32] } } }] }",
    ),
];

/// Where a point of the running world is in the window, with no camera.
fn in_game(window: &EditorWindow, [x, y]: [f32; 2]) -> Pos2 {
    let scale = (window.size_of("Game") / vec2(640.0, 360.0)).min_elem();
    window.center_of("Game") + vec2(x - 320.0, y - 180.0) * scale
}

fn running_position(window: &EditorWindow, id: &str) -> Option<Vec2> {
    let world = window.game().world();
    Some(world.get::<Transform>(world.find(id)?)?.position)
}
