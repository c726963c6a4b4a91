//! What a saved game keeps of physics where it has no room for the solver's state: which colliders touch. Without that,
//! a load would announce old touches again or miss new ones.

use glam::Vec2;
use weft_derive::Field;

use super::space::Space;
use super::touches::{Touch, pair};
use crate::ecs::World;
use crate::schema::{Entity, Field as _, Value};
use crate::sim::Context;

#[derive(Field, Clone)]
struct SavedTouch {
    one: Option<Entity>,
    other: Option<Entity>,
    /// Points at `one`.
    normal: Vec2,
    passing: bool,
}

pub(super) fn save(space: &Space, _: &World) -> Value {
    let saved = |(&(one, other), touch): (_, &Touch)| SavedTouch {
        one: Some(one),
        other: Some(other),
        normal: touch.normal,
        passing: touch.is_passing,
    };
    Vec::from_iter(space.touches.iter().map(saved)).to_value()
}

pub(super) fn load(context: &mut Context<'_>, saved: &Value) {
    context.with_resource(|context, space: &mut Space| {
        space.follow_components(context);
        for touch in Vec::<SavedTouch>::from_value(saved).unwrap_or_default() {
            space.restore_touch(&touch);
        }
    });
}

impl Space {
    fn restore_touch(&mut self, saved: &SavedTouch) -> Option<()> {
        let key = pair(saved.one?, saved.other?);
        let body = |entity| Some(self.proxy_of(entity)?.owner.map(|(body, _)| body));
        let bodies = [body(key.0)?, body(key.1)?];
        // Scenery never touches scenery, so one of the two has moved at some time.
        if !self.is_mobile(self.proxy_of(key.0)?) && !self.is_mobile(self.proxy_of(key.1)?) {
            self.colliders.get_mut(key.1.index)?.has_moved = true;
        }
        let normal = if saved.one == Some(key.0) { saved.normal } else { -saved.normal };
        self.touches.insert(key, Touch { normal, bodies, is_passing: saved.passing, is_fleeting: false });
        Some(())
    }
}
