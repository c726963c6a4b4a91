//! Keeps a window and the setting `display.fullscreen` in step, whichever of them changes.

use weft_engine::content::{FieldAssignment, GAME_ID};
use weft_engine::features::DisplaySettings;
use weft_engine::prelude::{Component, Game, Value};
use weft_engine::sim::Recording;

/// The setting, if `game` has it.
pub fn wants_fullscreen(game: &Game) -> Option<bool> {
    let world = game.world();
    world.get::<DisplaySettings>(world.find(GAME_ID)?).map(|display| display.fullscreen)
}

/// The setting and the window as they last were. Both start as off.
#[derive(Default)]
pub struct FullscreenLink {
    setting: bool,
    window: bool,
}

impl FullscreenLink {
    /// Returns what the window must change to, if the setting has changed. If the window has, the setting follows.
    pub fn update(&mut self, run: &mut Recording, window: bool) -> Option<bool> {
        let setting = wants_fullscreen(run.game()).unwrap_or(self.setting);
        let before = std::mem::replace(self, Self { setting, window });
        if setting != before.setting {
            return Some(setting);
        }
        let is_built_in = run.game().program().component_file(DisplaySettings::NAME).is_none();
        if window != before.window && window != setting && is_built_in && !run.is_in_past() {
            run.set(FieldAssignment {
                entity: GAME_ID.into(),
                field: "display.fullscreen".into(),
                value: Value::Bool(window),
            });
            self.setting = window;
        }
        None
    }
}
