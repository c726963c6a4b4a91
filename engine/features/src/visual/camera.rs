//! What part of the world the view shows.

use std::collections::BTreeSet;

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::Viewpoint;
use weft_data::ecs::{Mut, World};
use weft_data::schema::Entity;
use weft_derive::Component;
use weft_sim::{Context, Registry, RenderContext};

use crate::physics::PHYSICS_PRIORITY;

/// The view follows the entity that has this. With no camera, the view's top left corner is the world's origin.
#[derive(Component, Clone)]
#[component(group = "Basics", requires(Transform), sync = All)]
pub struct Camera {
    /// Greater is nearer.
    #[field(default = 1.0, min = 0.01, max = 100.0)]
    pub zoom: f32,
    /// From the entity to the middle of the view.
    #[field(min = -1e6, max = 1e6, unit = "px")]
    pub offset: Vec2,
    /// About how long the view takes to catch up.
    #[field(min = 0.0, unit = "s")]
    pub smoothing: f32,
    /// The top left corner of what it may show. An axis on which both bounds are equal is free.
    #[field(unit = "px")]
    pub bounds_min: Vec2,
    /// The bottom right corner of what it may show.
    #[field(unit = "px")]
    pub bounds_max: Vec2,
    /// A seat looks through the first of its own that is enabled, or else through the first of all.
    #[field(default = true)]
    pub enabled: bool,
    /// How far the view trembles; it dies down by itself.
    #[field(runtime, min = 0.0, max = 1000.0, unit = "px")]
    pub shake: f32,
    /// From where it should look to where it does, now and a tick ago.
    #[field(local, name = "_lag")]
    lag: Vec2,
    #[field(local, name = "_lag_before")]
    lag_before: Vec2,
    #[field(local, name = "_aim")]
    aim: Vec<Vec2>,
}

impl Camera {
    /// The centre of the view for an entity at `position`, kept within the bounds.
    fn aim_at(&self, position: Vec2, view: Vec2) -> Vec2 {
        let wanted = position + self.offset;
        let half = view / self.zoom / 2.0;
        let on_axis = |axis: usize| match (self.bounds_min[axis], self.bounds_max[axis]) {
            (min, max) if min >= max => wanted[axis],
            (min, max) if min + half[axis] >= max - half[axis] => f32::midpoint(min, max),
            (min, max) => wanted[axis].max(min + half[axis]).min(max - half[axis]),
        };
        Vec2::new(on_axis(0), on_axis(1))
    }
}

/// The viewpoint of the last tick that had a camera, so that the view does not jump when the hero is despawned.
#[derive(Clone, Default)]
struct LastViewpoint(Option<Viewpoint>);

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Camera>();
    registry.system("camera", follow).run_on_guests().uses::<Camera>().priority(PHYSICS_PRIORITY - 100);
    registry.render_system("viewpoint", set_viewpoint).uses::<Camera>().priority(1000);
}

fn enabled(world: &World) -> impl Iterator<Item = (Entity, &Camera)> {
    world.iter::<&Camera>().filter(|(_, camera)| camera.enabled)
}

fn active(world: &World, seat: u8) -> Option<(Entity, &Camera)> {
    enabled(world).find(|(entity, _)| world.seat_of(*entity) == seat).or_else(|| enabled(world).next())
}

/// The viewpoint of a seat's camera at the end of the last tick. `view` is the size of the game's view.
pub fn viewpoint(world: &World, view: Vec2, seat: u8) -> Viewpoint {
    active(world, seat).map_or(Viewpoint::identity(view), |(entity, camera)| Viewpoint {
        center: camera.aim_at(world.global_transform(entity).position, view) + camera.lag,
        zoom: camera.zoom,
    })
}

fn follow(context: &mut Context<'_>) {
    let view = context.content().game.view;
    let newcomers = context.newcomers().to_vec();
    let mut seats = BTreeSet::new();
    context.world.each_with_world::<Mut<Camera>>(|world, entity, mut camera| {
        // Only each seat's first camera is in use.
        if camera.enabled && seats.insert(world.seat_of(entity)) {
            camera.follow(world.global_transform(entity).position, view, context.dt, newcomers.contains(&entity));
            if !context.is_replica {
                camera.damp_shake(context.dt);
            }
        }
    });
    if !seats.is_empty() {
        let current = viewpoint(context.world, view, 0);
        context.with_resource(|_, last: &mut LastViewpoint| last.0 = Some(current));
    }
}

impl Camera {
    /// Aims at `position`, and lags behind unless this is a cut.
    fn follow(&mut self, position: Vec2, view: Vec2, dt: f32, has_arrived: bool) {
        let aim = self.aim_at(position, view);
        let left_behind = self.aim.first().map_or(Vec2::ZERO, |before| before + self.lag - aim);
        let is_cut = has_arrived || self.smoothing == 0.0 || !left_behind.abs().cmplt(view / self.zoom).all();
        if is_cut {
            self.lag_before = Vec2::ZERO;
            self.lag = Vec2::ZERO;
        } else {
            self.lag_before = self.lag;
            self.lag = left_behind * libm::expf(-dt / self.smoothing);
        }
        self.aim = vec![aim];
    }

    fn damp_shake(&mut self, dt: f32) {
        const HALF_LIFE_SECONDS: f32 = 0.08;
        let shake = self.shake * libm::exp2f(-dt / HALF_LIFE_SECONDS);
        self.shake = if shake > 0.1 { shake } else { 0.0 };
    }
}

fn set_viewpoint(context: &mut RenderContext<'_>) {
    let current = active(context.world, context.seat.unwrap_or(0)).map(|(entity, camera)| {
        let lag = camera.lag.lerp(camera.lag_before, context.lag_seconds() * context.content.game.tick_rate);
        let shake_offset = Vec2::from_angle(context.time() * 150.0) * camera.shake;
        Viewpoint {
            center: camera.aim_at(context.pose(entity).position, context.view()) + lag + shake_offset,
            zoom: camera.zoom,
        }
    });
    context.viewpoint = current.or_else(|| context.resource::<LastViewpoint>()?.0).unwrap_or(context.viewpoint);
}
