//! The `trail` component. Its points are state, as particles are, and nothing in a game depends on them.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use weft_data::components::Transform;
use weft_data::draw::{Blend, Mesh, Primitive, Rect};
use weft_data::schema::{Color, Entity, ImagePath, Name};
use weft_derive::{Component, Field};
use weft_sim::{Context, Registry, RenderContext};

use super::ribbon::{LineCap, LineJoin, MIN_STEP, Ribbon, RibbonPoint, measured, pixel_size};
use crate::physics::PHYSICS_PRIORITY;
use crate::render::appearance::Appearance;
use crate::visual::Sprite;

/// The least distance between points, which is otherwise half the width. Nearer ones would pinch a corner.
const MIN_SPACING: f32 = 2.0;
const MAX_TRAIL_POINTS: usize = 4096;

/// Leaves a ribbon behind the entity as it moves, which thins and fades with age.
#[derive(Component, Clone)]
#[component(name = "trail", group = "Effects", requires(Transform), sync = All)]
pub(super) struct RibbonTrail {
    /// How long each part of it lasts.
    #[field(default = 0.4, min = 0.01, max = 30.0, unit = "s")]
    seconds: f32,
    /// How thick it is at the entity.
    #[field(default = 8.0, min = 0.0, max = 1e4, unit = "px")]
    width: f32,
    /// How thick it is where it vanishes.
    #[field(min = 0.0, max = 1e4, unit = "px")]
    end_width: f32,
    /// Its colour at the entity, or the tint of its image.
    color: Color,
    /// Its colour where it vanishes. At clear black, its own colour fades out.
    #[field(default = Color::CLEAR)]
    end_color: Color,
    /// Stretched along it, with the right edge at the entity.
    image: ImagePath,
    /// When off, it stops growing, and what is there fades away.
    #[field(default = true)]
    emitting: bool,
    /// Where on the entity it starts.
    #[field(min = -1e6, max = 1e6, unit = "px", hint = Point)]
    offset: Vec2,
    /// A longer move in one tick is a teleport, and leaves a gap.
    #[field(default = 64.0, min = 0.0, max = 1e6, unit = "px", advanced)]
    max_step: f32,
    /// When off, its edges are hard, as in pixel art.
    #[field(default = true, advanced)]
    soft_edges: bool,
    /// How it is mixed with what is behind it.
    blend: Blend,
    /// A higher layer is drawn in front of a lower one.
    layer: i64,
    /// The oldest first.
    #[field(local, name = "_points")]
    points: Vec<TrailPoint>,
    /// Where it started from in the last update.
    #[field(local, name = "_head")]
    head: Vec2,
    /// Whether the last point leads on to the entity.
    #[field(local, name = "_attached")]
    is_attached: bool,
    /// The world that the points lie in. It is empty until the first update.
    #[field(local, name = "_world")]
    world: Name,
}

/// In world coordinates.
#[derive(Field, Clone, Copy)]
struct TrailPoint {
    position: Vec2,
    age: f32,
    /// Whether there is a gap before it.
    is_first: bool,
}

pub(super) fn plugin(registry: &mut Registry) {
    registry.component::<RibbonTrail>();
    registry
        .system("trails", update)
        .run_in_real_time()
        .uses::<RibbonTrail>()
        .run_on_guests()
        .priority(PHYSICS_PRIORITY - 50);
}

fn update(context: &mut Context<'_>) {
    let name = context.world_name().clone();
    let mut busy = Vec::new();
    for (entity, trail) in context.world.iter::<&RibbonTrail>().filter(|(entity, _)| context.dt_of(*entity) > 0.0) {
        let head = context.world.global_transform(entity).apply(trail.offset);
        if head.is_finite() && (head != trail.head || !trail.points.is_empty() || trail.world != name) {
            busy.push((entity, head));
        }
    }
    if busy.is_empty() {
        return;
    }
    let mut newcomers = context.newcomers().to_vec();
    newcomers.sort_unstable();
    for (entity, head) in busy {
        let dt = context.dt_of(entity);
        let Some(trail) = context.world.get_mut::<RibbonTrail>(entity) else { continue };
        if trail.world == name && newcomers.binary_search(&entity).is_err() {
            trail.advance(head, dt);
        } else {
            trail.points.clear();
            (trail.head, trail.is_attached, trail.world) = (head, false, name.clone());
        }
    }
}

pub(super) fn draw_all(context: &mut RenderContext<'_>) {
    let world = context.world;
    for (entity, trail) in world.iter::<&RibbonTrail>() {
        if context.shows_samples && !world.has::<Sprite>(entity) {
            trail.draw(context, entity, &trail.sample(context.pose(entity)));
        } else if !trail.points.is_empty() && trail.world == *context.world_name() {
            trail.draw(context, entity, &trail.points_in_frame(context, entity));
        }
    }
}

impl RibbonTrail {
    fn advance(&mut self, head: Vec2, dt: f32) {
        if dt == 0.0 && head == self.head {
            return;
        }
        for point in &mut self.points {
            point.age += dt;
        }
        let from = std::mem::replace(&mut self.head, head);
        let follows = self.emitting && from.distance(head) <= self.max_step;
        let grows = follows && from != head;
        match self.points.last().filter(|_| self.is_attached).map(|last| last.position) {
            None if grows => self.points.push(TrailPoint { position: from, age: dt, is_first: true }),
            // Where it stops or is cut, it gets a point that can age.
            Some(last) if !grows && last != from => {
                self.points.push(TrailPoint { position: from, age: dt, is_first: false })
            }
            _ => {}
        }
        let spacing = (self.width / 2.0).max(MIN_SPACING);
        if grows && self.points.last().is_some_and(|last| last.position.distance(head) >= spacing) {
            self.points.push(TrailPoint { position: head, age: 0.0, is_first: false });
        }
        // A frame may be a tick behind, and the tail lies between the last point that is too old and the next.
        let too_old = self.points.iter().take_while(|point| point.age > self.seconds + dt).count();
        let is_tail_needed = grows || too_old < self.points.len();
        let dropped = too_old.saturating_sub(usize::from(is_tail_needed));
        self.points.drain(..dropped.max(self.points.len().saturating_sub(MAX_TRAIL_POINTS)));
        self.is_attached = follows && (grows || self.is_attached) && !self.points.is_empty();
    }

    /// The points as they are at the frame's time, up to the entity.
    fn points_in_frame(&self, context: &RenderContext<'_>, entity: Entity) -> Vec<TrailPoint> {
        let lag = context.lag_seconds_of(entity);
        let earlier = self.points.iter().map(|point| TrailPoint { age: point.age - lag, ..*point });
        let mut points: Vec<_> = earlier.filter(|point| point.age >= 0.0).collect();
        if self.is_attached {
            // A teleport after the trail's update has taken the entity elsewhere.
            let is_there = context.world.global_transform(entity).apply(self.offset) == self.head;
            let position = if is_there { context.pose(entity).apply(self.offset) } else { self.head };
            points.push(TrailPoint { position, age: 0.0, is_first: false });
        }
        points
    }

    /// A swoosh that stands for the trail where nothing moves.
    fn sample(&self, pose: Transform) -> Vec<TrailPoint> {
        const STEPS: u8 = 12;
        let length = (self.width * 5.0).max(40.0);
        let point = |step: u8| {
            let part = f32::from(step) / f32::from(STEPS);
            let position = pose.apply(self.offset + Vec2::new(-part, 0.3 * part * part) * length);
            TrailPoint { position, age: part * self.seconds, is_first: false }
        };
        (0..=STEPS).rev().map(point).collect()
    }

    fn draw(&self, context: &mut RenderContext<'_>, entity: Entity, points: &[TrailPoint]) {
        let Some(mut appearance) = Appearance::of(context, entity) else { return };
        // The points are in the world already. Only parallax, or a place on the screen, shifts them.
        let shift = appearance.placement.translation - context.pose(entity).position;
        appearance.placement = Affine2::from_translation(shift);
        let area = Rect::around(points.iter().map(|point| point.position + shift));
        let is_seen = area.grown(Vec2::splat(self.width.max(self.end_width))).overlaps(appearance.visible(context));
        let Some(pixel) = pixel_size(appearance.placement, appearance.zoom(context)).filter(|_| is_seen) else {
            return;
        };
        let mut vertices = Vec::new();
        for piece in points.chunk_by(|_, next| !next.is_first) {
            let points = self.ribbon_points(piece);
            let period = points.last().map_or(0.0, |last| last.along).max(MIN_STEP);
            // A picture has ends of its own.
            let cap = if self.image.0.is_some() { LineCap::Flat } else { LineCap::Round };
            let has_soft_edges = self.soft_edges;
            let ribbon = Ribbon { is_closed: false, join: LineJoin::Round, cap, period, pixel, has_soft_edges };
            ribbon.tessellate(points, &mut vertices);
        }
        for vertex in &mut vertices {
            vertex.uv.x = vertex.uv.x.clamp(0.001, 0.999);
        }
        if !vertices.is_empty() {
            let sheet = self.image.0.as_ref().and_then(|path| context.content.sheet(path));
            let mesh = Mesh::new(vertices, sheet.map(|sheet| (sheet.image.clone(), sheet.frame(0))));
            appearance.blend = self.blend;
            appearance.draw(context, self.layer, Color::WHITE, Primitive::Mesh(Arc::new(mesh)));
        }
    }

    /// The part of an unbroken piece that is young enough to show.
    fn ribbon_points(&self, piece: &[TrailPoint]) -> Vec<RibbonPoint> {
        let too_old = piece.iter().take_while(|point| point.age > self.seconds).count();
        let mut shown = piece[too_old.saturating_sub(1)..].to_vec();
        if let [tail, next, ..] = &mut shown[..]
            && too_old > 0
        {
            tail.position = tail.position.lerp(next.position, (tail.age - self.seconds) / (tail.age - next.age));
        }
        let end_color = if self.end_color == Color::CLEAR { self.color.faded(0.0) } else { self.end_color };
        let path: Vec<_> = shown.iter().map(|point| point.position).collect();
        let styled = |((position, along), point): ((Vec2, f32), &TrailPoint)| {
            let part = (point.age / self.seconds).clamp(0.0, 1.0);
            let width = self.width + (self.end_width - self.width) * part;
            RibbonPoint { position, width, color: self.color.mixed(end_color, part), along }
        };
        measured(&path).zip(&shown).map(styled).collect()
    }
}
