//! The message `launch_body`, by which one entity throws another.

use weft_data::schema::{Entity, FieldSchema, FieldType, Value};
use weft_sim::{Context, Message};

use super::body::Body;
use super::platformer::Platformer;
use super::topdown::Topdown;

/// Gives the body the message's `velocity`. A character then coasts for the message's `seconds`.
pub(crate) fn launch(context: &mut Context<'_>, entity: Entity, message: &mut Message) {
    const MAX_SECONDS: f64 = 1e6;
    // A rule writes a vector as a list.
    let velocity = message.data.get("velocity").map(|value| FieldSchema::new("velocity", FieldType::Vec2).fit(value));
    let Some(Ok(Value::Vec2(velocity))) = velocity else {
        return context.report(entity, "`launch_body` needs a `velocity`, such as [0, -400]");
    };
    let seconds = message.number("seconds").unwrap_or(0.0).clamp(0.0, MAX_SECONDS) as f32;
    if let Some(body) = context.world.get_mut::<Body>(entity) {
        body.velocity = velocity;
    }
    if let Some(walker) = context.world.get_mut::<Topdown>(entity) {
        walker.coasting = seconds;
    }
    if let Some(character) = context.world.get_mut::<Platformer>(entity) {
        character.coasting = seconds;
        character.floating = 0.0;
        character.air_jumps_used = 0;
        character.is_rising = false;
        character.let_go();
    }
}
