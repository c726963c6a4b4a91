//! What part of the world the view shows.

use std::collections::BTreeSet;

use glam::Vec2;
use weft_content::{Content, GAME_ID};
use weft_data::components::Transform;
use weft_data::draw::{Rect, ViewPose};
use weft_data::ecs::{Mut, World};
use weft_data::schema::Entity;
use weft_derive::Component;
use weft_sim::{Context, Registry, RenderContext};

use super::camera_areas::{confined, limits_near, zone_at};
use super::display::DisplaySettings;
use crate::physics::PHYSICS_PRIORITY;

/// The view follows the entity that has this. With no camera, the view's top left corner is the world's origin.
#[derive(Component, Clone)]
#[component(group = "Basics", requires(Transform), sync = All)]
pub struct Camera {
    /// How much the view is magnified; 2 shows everything twice as large.
    #[field(default = 1.0, min = 0.01, max = 100.0)]
    pub zoom: f32,
    /// How far the camera is turned clockwise. The world appears turned the other way.
    #[field(min = -1e6, max = 1e6, unit = "°")]
    pub rotation: f32,
    /// Whether the camera also turns as its entity does, which then stays upright in the view.
    pub turns_with_entity: bool,
    /// From the entity to the middle of the view. It turns with the camera.
    #[field(min = -1e6, max = 1e6, unit = "px")]
    pub offset: Vec2,
    /// About how long the view takes to catch up.
    #[field(min = 0.0, unit = "s")]
    pub smoothing: f32,
    /// The entity moves freely in a box of this size before the view follows.
    #[field(min = 0.0, max = 1e6, unit = "px", advanced)]
    pub dead_zone: Vec2,
    /// How far the view leads in the way that the entity last moved, on each axis.
    #[field(min = 0.0, max = 1e6, unit = "px", advanced)]
    pub look_ahead: Vec2,
    /// The top left corner of what it may show in this world, unless that has `camera_limits`. An axis on which both
    /// bounds are equal is free.
    #[field(unit = "px", advanced)]
    pub bounds_min: Vec2,
    /// The bottom right corner of what it may show.
    #[field(unit = "px", advanced)]
    pub bounds_max: Vec2,
    /// A seat looks through the first of its own that is enabled, or else through the first of all.
    #[field(default = true, advanced)]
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
    /// Where the entity was a tick ago. Only a dead zone and look-ahead need it.
    #[field(local, name = "_position")]
    position: Vec<Vec2>,
    /// From the entity to the middle of the dead zone.
    #[field(local, name = "_slack")]
    slack: Vec2,
    /// The look-ahead so far, and the signs of the way that it is heading.
    #[field(local, name = "_lead")]
    lead: Vec2,
    #[field(local, name = "_heading")]
    heading: Vec2,
    /// `slack + lead` a tick ago.
    #[field(local, name = "_shift_before")]
    shift_before: Vec2,
    /// The zone that it is in, and that zone's factor on the zoom.
    #[field(local, name = "_zone")]
    zone: Option<Entity>,
    #[field(local, name = "_zone_zoom", default = 1.0, min = 0.01, max = 100.0)]
    zone_zoom: f32,
    /// The time that is left of a glide into a zone or out of one.
    #[field(local, name = "_glide")]
    glide: f32,
    /// [`Camera::lens_at`] in the last update, and in the one before.
    #[field(local, name = "_lens")]
    lens: Vec2,
    #[field(local, name = "_lens_before")]
    lens_before: Vec2,
}

impl Camera {
    /// The zoom and the camera's own rotation, for an entity at `position`.
    fn lens_at(&self, world: &World, position: Vec2) -> Vec2 {
        let of_zone = || zone_at(world, position).map_or(1.0, |(_, zone, _)| zone.zoom);
        Vec2::new(self.zoom * if self.glide > 0.0 { self.zone_zoom } else { of_zone() }, self.rotation)
    }

    /// `lens` as it was `behind` the last update by this fraction of one. It turns the short way.
    fn lens_behind(&self, lens: Vec2, behind: f32) -> Vec2 {
        // What has changed since the update, or before the first, has no earlier value.
        if lens != self.lens {
            return lens;
        }
        let change = lens - self.lens_before;
        lens - change.with_y((change.y + 180.0).rem_euclid(360.0) - 180.0) * behind.min(1.0)
    }

    /// Where it should look for an entity at `pose`, within the limits. `shift` is that of the dead zone and the
    /// look-ahead.
    fn aim_at(&self, world: &World, pose: Transform, shift: Vec2, lens: Vec2, view: Vec2) -> ViewPose {
        let rotation = if self.turns_with_entity { lens.y + pose.rotation } else { lens.y };
        let eye =
            ViewPose { center: Vec2::ZERO, zoom: lens.x, rotation: if rotation.is_finite() { rotation } else { 0.0 } };
        // The box around a turned view, so that none of its corners leaves the limits.
        let half = eye.visible(view).max;
        let mut center = pose.position + eye.right().rotate(self.offset) + shift;
        if let Some((_, zone, area)) = zone_at(world, pose.position) {
            center += eye.right().rotate(zone.offset);
            if zone.confines {
                center = confined(center, half, area);
            }
        }
        let limits = limits_near(world, pose.position).unwrap_or(Rect { min: self.bounds_min, max: self.bounds_max });
        ViewPose { center: confined(center, half, limits), ..eye }
    }

    fn shift(&self) -> Vec2 {
        self.slack + self.lead
    }
}

/// The viewpoint of the last tick that had a camera, so that the view does not jump when the hero is despawned.
#[derive(Clone, Default)]
struct LastViewpoint(Option<ViewPose>);

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Camera>().world_fields(&["bounds_min", "bounds_max"]);
    registry
        .system("camera", follow)
        .run_in_real_time()
        .run_on_guests()
        .uses::<Camera>()
        .priority(PHYSICS_PRIORITY - 100);
    registry.render_system("viewpoint", set_viewpoint).uses::<Camera>().priority(1000);
}

fn enabled(world: &World) -> impl Iterator<Item = (Entity, &Camera)> {
    world.iter::<&Camera>().filter(|(_, camera)| camera.enabled)
}

fn active(world: &World, seat: u8) -> Option<(Entity, &Camera)> {
    enabled(world).find(|(entity, _)| world.seat_of(*entity) == seat).or_else(|| enabled(world).next())
}

/// The viewpoint of a seat's camera at the end of the last tick. `view` is the size of the game's view.
pub fn viewpoint(world: &World, view: Vec2, seat: u8) -> ViewPose {
    active(world, seat).map_or(ViewPose::identity(view), |(entity, camera)| {
        let pose = world.global_transform(entity);
        let aim = camera.aim_at(world, pose, camera.shift(), camera.lens_at(world, pose.position), view);
        ViewPose { center: aim.center + camera.lag, ..aim }
    })
}

/// Like [`viewpoint`], for a view that may have grown: with no camera, it keeps the middle that the game's own has.
pub fn seat_viewpoint(world: &World, content: &Content, view: Vec2, seat: u8) -> ViewPose {
    viewpoint(world, if active(world, seat).is_some() { view } else { content.game.view }, seat)
}

fn follow(context: &mut Context<'_>) {
    let (inputs, settings) = (context.inputs, &context.content().game);
    let newcomers = context.newcomers().to_vec();
    let mut seats = BTreeSet::new();
    let due = context.due();
    context.world.each_with_world::<Mut<Camera>>(|world, entity, mut camera| {
        // Only each seat's first camera is in use.
        if camera.enabled && seats.insert(world.seat_of(entity)) && due.contains(entity) {
            let view = inputs.view_for(inputs.of_entity(world, entity), settings);
            camera.follow(world, world.global_transform(entity), view, context.dt, newcomers.contains(&entity));
            if !context.is_replica {
                camera.damp_shake(context.dt);
            }
        }
    });
    if !seats.is_empty() {
        let current = viewpoint(context.world, context.view(), 0);
        context.with_resource(|_, last: &mut LastViewpoint| last.0 = Some(current));
    }
}

impl Camera {
    /// Aims at `pose`, and lags behind unless this is a cut.
    fn follow(&mut self, world: &World, pose: Transform, view: Vec2, dt: f32, has_arrived: bool) {
        let position = pose.position;
        let is_first = has_arrived || self.aim.is_empty();
        self.track(position, view, dt, is_first);
        let has_changed_zone = self.enter_zone(world, position, dt, is_first);
        let lens = self.lens_at(world, position);
        self.lens_before = if is_first || has_changed_zone && self.glide == 0.0 { lens } else { self.lens };
        self.lens = lens;
        let aim = self.aim_at(world, pose, self.shift(), lens, view).center;
        let left_behind = self.aim.first().map_or(Vec2::ZERO, |before| before + self.lag - aim);
        let is_cut = has_arrived || self.smoothing == 0.0 || !left_behind.abs().cmplt(view / self.zoom).all();
        if self.glide > 0.0 {
            self.lag_before = if has_changed_zone { left_behind } else { self.lag };
            let eased = glide_step(self.glide, dt);
            self.lag = left_behind * if is_cut { eased } else { eased.max(libm::expf(-dt / self.smoothing)) };
        } else if is_cut || has_changed_zone {
            self.lag_before = Vec2::ZERO;
            self.lag = Vec2::ZERO;
        } else {
            self.lag_before = self.lag;
            self.lag = left_behind * libm::expf(-dt / self.smoothing);
        }
        self.aim = vec![aim];
    }

    /// Moves the dead zone and the look-ahead on by the entity's step.
    fn track(&mut self, position: Vec2, view: Vec2, dt: f32, is_first: bool) {
        /// About how long the look-ahead takes to swing round.
        const LEAD_SECONDS: f32 = 0.4;
        /// A slower movement, as of a body that settles, is no heading.
        const MIN_SPEED: f32 = 8.0;
        let is_used = self.dead_zone != Vec2::ZERO || self.look_ahead != Vec2::ZERO;
        let step = self.position.first().map(|before| position - before);
        self.position = if is_used { vec![position] } else { Vec::new() };
        let Some(step) = step.filter(|step| is_used && !is_first && step.abs().cmplt(view / self.zoom).all()) else {
            [self.slack, self.lead, self.heading, self.shift_before] = [Vec2::ZERO; 4];
            return;
        };
        self.shift_before = self.shift();
        let free = self.slack - step;
        self.slack = free.max(-self.dead_zone / 2.0).min(self.dead_zone / 2.0);
        let pushed = free - self.slack;
        self.heading = Vec2::select(pushed.abs().cmpgt(Vec2::splat(MIN_SPEED * dt)), -pushed.signum(), self.heading);
        self.lead = (self.heading * self.look_ahead).lerp(self.lead, libm::expf(-dt / LEAD_SECONDS));
    }

    /// Starts a glide if the zone has changed, and moves the zoom along. Returns whether it has changed.
    fn enter_zone(&mut self, world: &World, position: Vec2, dt: f32, is_first: bool) -> bool {
        let zone = zone_at(world, position);
        let left = self.zone.filter(|&zone| world.contains(zone));
        let has_changed = left != zone.map(|(entity, ..)| entity);
        self.zone = zone.map(|(entity, ..)| entity);
        self.glide = if is_first {
            0.0
        } else if has_changed {
            zone.map(|(_, zone, _)| zone).or_else(|| world.get(left?)).map_or(0.0, |zone| zone.glide)
        } else {
            (self.glide - dt).max(0.0)
        };
        let wanted = zone.map_or(1.0, |(_, zone, _)| zone.zoom);
        self.zone_zoom = wanted + (self.zone_zoom - wanted) * glide_step(self.glide, dt);
        has_changed
    }

    fn damp_shake(&mut self, dt: f32) {
        const HALF_LIFE_SECONDS: f32 = 0.08;
        let shake = self.shake * libm::exp2f(-dt / HALF_LIFE_SECONDS);
        self.shake = if shake > 0.1 { shake } else { 0.0 };
    }
}

/// The share of the way that is still left after a step of a glide with `seconds` to go. It slows down toward its end.
fn glide_step(seconds: f32, dt: f32) -> f32 {
    let left = if seconds > dt { 1.0 - dt / seconds } else { 0.0 };
    left * left
}

fn set_viewpoint(context: &mut RenderContext<'_>) {
    let current = active(context.world, context.seat.unwrap_or(0)).map(|(entity, camera)| {
        let behind = context.lag_seconds_of(entity) * context.content.game.tick_rate;
        let lag = camera.lag.lerp(camera.lag_before, behind);
        let display = context.top_world.find(GAME_ID).and_then(|game| context.top_world.get::<DisplaySettings>(game));
        let shake = camera.shake * display.map_or(1.0, |display| display.shake);
        let shake_offset = Vec2::from_angle(context.time_of(entity) * 150.0) * shake;
        let shift = camera.shift().lerp(camera.shift_before, behind);
        let now = context.world.global_transform(entity).position;
        let mut pose = context.pose(entity);
        // The lag is measured from the aim in the present zone, so a frame must not aim from the zone before.
        let zone_of = |position| zone_at(context.world, position).map(|(zone, ..)| zone);
        if zone_of(pose.position) != zone_of(now) {
            pose.position = now;
        }
        let lens = camera.lens_behind(camera.lens_at(context.world, now), behind);
        let aim = camera.aim_at(context.world, pose, shift, lens, context.view());
        ViewPose { center: aim.center + lag + shake_offset, ..aim }
    });
    if let Some(pose) = current.or_else(|| context.resource::<LastViewpoint>()?.0) {
        (context.viewpoint, context.rotation) = (pose.upright(), pose.rotation);
    }
}
