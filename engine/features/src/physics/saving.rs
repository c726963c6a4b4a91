//! Saves which colliders touch, for a saved game that has no room for the solver's state. Without this list, a load
//! would send `touch` again for old touches, or miss new ones.

use glam::Vec2;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Field as _, Value};
use weft_derive::Field;
use weft_sim::Context;

use super::space::Space;
use super::state::{Touch, TouchKey};

#[derive(Field, Clone)]
struct SavedTouch {
    one: Option<Entity>,
    other: Option<Entity>,
    /// Which side of tiles it is.
    side: i64,
    /// Points at `one`.
    normal: Vec2,
    passing: bool,
}

pub(crate) fn save(space: &Space, _: &World) -> Value {
    let saved = |(key, touch): (&TouchKey, &Touch)| SavedTouch {
        one: Some(key.first),
        other: Some(key.second),
        side: key.side.into(),
        normal: touch.normal,
        passing: touch.is_pass_through,
    };
    Vec::from_iter(space.touches.iter().map(saved)).to_value()
}

pub(crate) fn load(context: &mut Context<'_>, saved: &Value) {
    super::step::start(context);
    context.with_resource(|_, space: &mut Space| {
        for touch in Vec::<SavedTouch>::from_value(saved).unwrap_or_default() {
            space.restore_touch(&touch);
        }
    });
}

impl Space {
    fn restore_touch(&mut self, saved: &SavedTouch) -> Option<()> {
        let key = TouchKey { side: saved.side.try_into().ok()?, ..TouchKey::new(saved.one?, saved.other?) };
        let body = |entity| Some(self.proxy_of(entity)?.owner.map(|(body, _)| body));
        let bodies = [body(key.first)?, body(key.second)?];
        let normal = if saved.one == Some(key.first) { saved.normal } else { -saved.normal };
        self.touches.insert(key, Touch { normal, bodies, is_pass_through: saved.passing, is_transient: false });
        Some(())
    }
}
