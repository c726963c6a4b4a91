//! Platforms that give way a moment after something lands on them.

use weft_data::schema::Entity;
use weft_derive::Component;
use weft_sim::{Context, Message, Registry};

use crate::physics::{Body, BodyKind, Collider};

/// Its body turns dynamic a moment after a moving body touches it. Until then it holds still.
#[derive(Component, Clone)]
#[component(group = "Movement", requires(Body, Collider))]
pub struct Fall {
    /// Time from the first touch to the drop.
    #[field(default = 0.5, min = 0.0, unit = "s")]
    pub delay: f32,
    /// Whether it has been touched.
    #[field(runtime)]
    pub triggered: bool,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Fall>().on("start", hold_still).on("touch", start_countdown).on("give_way", drop_body);
}

fn hold_still(context: &mut Context<'_>, entity: Entity, _: &mut Message) {
    if let Some(body) = context.world.get_mut::<Body>(entity)
        && body.kind == BodyKind::Dynamic
    {
        body.kind = BodyKind::Static;
    }
}

fn start_countdown(context: &mut Context<'_>, entity: Entity, touch: &mut Message) {
    let world = &mut *context.world;
    let is_moving = touch
        .get("other_body")
        .flatten()
        .and_then(|other| world.get::<Body>(other))
        .is_some_and(|body| body.kind != BodyKind::Static);
    let is_solid =
        touch.other().and_then(|other| world.get::<Collider>(other)).is_some_and(|collider| !collider.sensor);
    if let Some(fall) = world.get_mut::<Fall>(entity)
        && is_moving
        && is_solid
        && !fall.triggered
    {
        fall.triggered = true;
        context.messages.after(fall.delay, entity, Message::new("give_way"));
    }
}

fn drop_body(context: &mut Context<'_>, entity: Entity, _: &mut Message) {
    if let Some(body) = context.world.get_mut::<Body>(entity) {
        body.kind = BodyKind::Dynamic;
    }
}
