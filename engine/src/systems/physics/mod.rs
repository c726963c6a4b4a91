//! Rigid bodies, contacts and walking, on Rapier. No other module names that library.
//! Components are the truth: each tick the solver is brought up to date with them, stepped, and read back.

mod authority;
mod body;
mod candidates;
mod character;
mod collider;
mod compound;
mod darts;
mod filter;
mod joint;
mod platformer;
mod queries;
mod saving;
mod shape;
mod space;
mod sync;
mod topdown;
mod touches;
mod walker;
mod wireframes;

use glam::Vec2;
use weft_derive::Component;

pub(crate) use authority::{Authority, driver, lendable};
pub use body::{Body, BodyKind};
pub use collider::{Collider, Shape};
pub use compound::whole_of;
pub(super) use compound::{Compound, is_part};
pub use joint::{Joint, JointKind};
pub use platformer::Platformer;
pub use queries::RayHit;
pub(crate) use space::Space;
pub use topdown::{Facing, Topdown};
pub use wireframes::WIREFRAMES;

use crate::sim::{Context, Registry};

/// Systems that steer bodies run before this priority, and those that follow them after it.
pub(super) const PRIORITY: i64 = -100;

/// Moves bodies and reports touches.
#[derive(Component, Clone)]
#[non_exhaustive]
pub struct Physics {
    /// The pull on dynamic bodies.
    #[field(default = Vec2::new(0.0, 980.0), min = -1e6, max = 1e6, unit = "px/s²", hint = Gravity)]
    pub gravity: Vec2,
    /// No body moves faster.
    #[field(default = 12_000.0, min = 1.0, max = 1e6, unit = "px/s")]
    pub max_speed: f32,
}

pub(super) fn plugin(registry: &mut Registry) {
    registry.component::<Body>();
    registry
        .component::<Collider>()
        .check(Collider::check)
        .on_cancelled("touch", touches::let_pass)
        .on_cancelled("touching", touches::let_pass);
    registry.component::<Joint>().check(Joint::check);
    platformer::plugin(registry);
    topdown::plugin(registry);
    wireframes::plugin(registry);
    authority::plugin(registry);
    registry
        .system("physics", |context| authority::own_moves(context, |context, _| update(context)))
        .on_guests()
        .uses::<crate::sim::Transform>()
        .uses::<Body>()
        .uses::<Collider>()
        .uses::<Joint>()
        .uses::<Platformer>()
        .uses::<Topdown>()
        .settings::<Physics>()
        .priority(PRIORITY)
        .on_start(start)
        .on_save(saving::save)
        .on_load(saving::load)
        .keeps::<Space>();
}

/// Lets the handlers of `start` cast rays.
fn start(context: &mut Context<'_>) {
    context.with_resource(|context, space: &mut Space| space.follow_components(context));
}

fn update(context: &mut Context<'_>) {
    context.with_resource(|context, space: &mut Space| {
        space.configure(&context.settings(), context.dt);
        space.follow_components(context);
        let walks = space.plan_walks(context);
        let awake = space.step(&character::loners(&walks));
        space.finish_walks(context, walks);
        space.write_back(context.world, &awake);
        space.report_touches(context, &awake);
    });
}
