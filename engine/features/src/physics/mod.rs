//! Rigid bodies, contacts and walking, on Rapier. No other module names that library.
//! Components are the truth: each tick `sync` brings the `solver` and the spatial `index` up to date with them, the
//! solver steps, the `mover` places the characters, and `touches` tells who met whom.

mod authority;
mod body;
mod collider;
mod index;
mod joint;
mod mover;
mod platformer;
mod saving;
mod shape;
mod solver;
mod space;
mod sync;
mod tiles;
mod topdown;
mod touches;
mod wireframes;

use glam::Vec2;
use weft_derive::Component;

pub use authority::{Authority, driver, lendable};
pub use body::{Body, BodyKind};
pub use collider::{Collider, Shape};
pub use joint::{Joint, JointKind};
pub use platformer::Platformer;
pub use space::Space;
pub(super) use sync::Travels;
pub use tiles::whole_of;
pub use topdown::{Facing, Topdown};
pub use wireframes::WIREFRAMES;

use weft_data::ecs::BitSet;
use weft_sim::{Context, Registry};

use self::touches::TouchKey;
use super::Tilemap;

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
    registry
        .component::<Tilemap>()
        .on_cancelled("touch", touches::let_pass)
        .on_cancelled("touching", touches::let_pass);
    registry
        .system("tile_colliders", tiles::follow_layers)
        .on_guests()
        .uses::<Tilemap>()
        .priority(PRIORITY + 1)
        .on_start(tiles::follow_layers)
        .on_load(|context, _| tiles::load_layers(context));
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
    registry.spatial_index::<Space>();
    registry
        .system("physics", update)
        .on_guests()
        .uses::<weft_data::components::Transform>()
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
    context.with_resource(|context, space: &mut Space| {
        space.follow_components(context, &Travels::default());
        // What a world starts with is placed, and only what comes later goes off.
        space.blasts = BitSet::default();
    });
}

fn update(context: &mut Context<'_>) {
    let mut later_hits = Vec::new();
    authority::own_moves(context, |context, _| {
        context.with_resource(|context, travels: &mut Travels| {
            later_hits = context.with_resource(|context, space: &mut Space| space.advance(context, travels));
            travels.clear();
        });
    });
    // A guest handles no messages.
    if !context.is_replica {
        touches::tell_later_hits(context, later_hits);
    }
}

impl Space {
    fn advance(&mut self, context: &mut Context<'_>, travels: &Travels) -> Vec<TouchKey> {
        self.solver.configure(&context.settings(), context.dt);
        self.follow_components(context, travels);
        self.drive_carriers();
        let trapped = self.free_embedded_bodies();
        let walks = self.plan_walks(context);
        let mut stepped = self.step(&mover::isolated(&walks));
        let fast = self.stop_fast_bodies(&mut stepped);
        self.confine_bodies(&stepped, &trapped);
        self.finish_walks(context, walks, &fast, &trapped);
        self.write_back(context.world, &stepped);
        self.report_touches(context, &stepped, travels)
    }
}
