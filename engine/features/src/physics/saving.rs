//! What a saved game keeps of physics where it has no room for the solver's state: which colliders touch. Without that,
//! a load would announce old touches again or miss new ones.

use glam::Vec2;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Field as _, Value};
use weft_derive::Field;
use weft_sim::Context;

use super::space::Space;
use super::touches::{Touch, TouchKey};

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

pub(super) fn save(space: &Space, _: &World) -> Value {
    let saved = |(key, touch): (&TouchKey, &Touch)| SavedTouch {
        one: Some(key.first),
        other: Some(key.second),
        side: key.side.into(),
        normal: touch.normal,
        passing: touch.is_passing,
    };
    Vec::from_iter(space.touches.iter().map(saved)).to_value()
}

pub(super) fn load(context: &mut Context<'_>, saved: &Value) {
    super::start(context);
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
        self.touches.insert(key, Touch { normal, bodies, is_passing: saved.passing, is_fleeting: false });
        Some(())
    }
}
