//! Moves an entity straight to a point.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::schema::Name;
use weft_derive::Component;
use weft_sim::{Context, Registry};

use crate::physics::SweptMoves;

/// Moves straight to a point, arrives exactly, removes itself, and sends `then` to its entity.
#[derive(Component, Clone)]
#[component(group = "Movement", requires(Transform))]
pub struct MoveTo {
    /// Where it goes, measured from its parent as its position is.
    #[field(min = -1e9, max = 1e9, hint = Destination)]
    pub target: Vec2,
    /// How fast it travels.
    #[field(default = 100.0, min = 0.0, unit = "px/s")]
    pub speed: f32,
    /// The message on arrival.
    #[field(hint = Message)]
    pub then: Name,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<MoveTo>();
    registry.system("move_to", advance).run_in_real_time().uses::<MoveTo>().uses::<Transform>();
}

fn advance(context: &mut Context<'_>) {
    /// Counts as arrived, so that accumulated rounding does not cost a further tick.
    const ARRIVAL_PX: f32 = 1e-3;
    context.with_resource(|context, swept_moves: &mut SweptMoves| {
        context.due().each::<(&mut Transform, &MoveTo)>(context.world, |entity, (transform, move_to)| {
            let start = transform.position;
            transform.position = start.move_towards(move_to.target, move_to.speed * context.dt);
            if transform.position.distance(move_to.target) < ARRIVAL_PX {
                transform.position = move_to.target;
                context.commands.remove::<MoveTo>(entity);
                context.messages.notify(entity, &move_to.then);
            }
            swept_moves.add(entity, transform.position - start, transform.position);
        });
    });
}
