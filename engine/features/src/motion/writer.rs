//! Writes the values of tweens and tracks, and hands each change of a position on to physics.

use std::sync::Arc;

use glam::{BVec2, Vec2};
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::motion::{animated_field, difference, offset};
use weft_data::schema::{Entity, Name, NameMap, Schemas, Value};
use weft_sim::Context;

use super::bodies::{Displacement, SteeredBody, is_moving_body};
use super::slot::FieldSlot;
use crate::physics::{Space, SweptMoves};

/// The name of the system that advances tweens and sequences.
pub(super) const MOTION_SYSTEM: &str = "keyframes";

/// A script can make up any number of paths.
const MAX_CACHED_PATHS: usize = 4096;

/// How a value came about.
#[derive(Clone, Copy, Default)]
pub(super) struct WriteManner {
    /// It does not follow from the last by a smooth change.
    pub is_jump: bool,
    /// It is the value of a key, or the end of a tween.
    pub is_arrival: bool,
    /// It is on top of whatever else changes the field.
    pub is_relative: bool,
}

/// The resolved paths. It is only a cache.
#[derive(Clone, Default)]
struct SlotCache {
    schemas: Option<Arc<Schemas>>,
    by_path: NameMap<Option<Arc<FieldSlot>>>,
}

/// Collects the writes of one update.
pub(super) struct MotionWriter<'a> {
    schemas: &'a Schemas,
    slots: &'a mut NameMap<Option<Arc<FieldSlot>>>,
    /// The path that was last asked for, since crowds change the same field.
    recent: Option<(Name, Option<Arc<FieldSlot>>)>,
    /// In the order of the writes, so an entity may come twice.
    displaced: Vec<Displacement>,
}

impl MotionWriter<'_> {
    /// Runs `work`, and returns the bodies that physics is to move.
    pub fn run(
        context: &mut Context<'_>,
        work: impl FnOnce(&mut Context<'_>, &mut MotionWriter<'_>),
    ) -> Vec<SteeredBody> {
        let mut displaced = Self::collect(context, work);
        displaced.sort_by_key(|displacement| displacement.entity);
        displaced.dedup_by(|later, earlier| earlier.absorb(later));
        let has_physics = context.resources().get::<Space>().is_some();
        let mut bodies = Vec::new();
        context.with_resource(|context, swept_moves: &mut SweptMoves| {
            for displacement in displaced {
                let entity = displacement.entity;
                let dt = context.dt_of(entity);
                if has_physics && dt > 0.0 && is_moving_body(context.world, entity) {
                    bodies.extend(SteeredBody::take(context.world, displacement, dt));
                } else if let Some(transform) = context.world.get::<Transform>(entity).filter(|_| !displacement.is_jump)
                {
                    swept_moves.add(entity, transform.position - displacement.origin, transform.position);
                }
            }
        });
        bodies
    }

    /// Runs `work` outside the system. What it moves is teleported.
    pub fn run_at_once(context: &mut Context<'_>, work: impl FnOnce(&mut Context<'_>, &mut MotionWriter<'_>)) {
        Self::collect(context, work);
    }

    fn collect(
        context: &mut Context<'_>,
        work: impl FnOnce(&mut Context<'_>, &mut MotionWriter<'_>),
    ) -> Vec<Displacement> {
        let schemas = &context.content().schemas;
        context.with_resource(|context, cache: &mut SlotCache| {
            let is_current = cache.schemas.as_ref().is_some_and(|known| Arc::ptr_eq(known, schemas));
            if !is_current || cache.by_path.len() > MAX_CACHED_PATHS {
                *cache = SlotCache { schemas: Some(schemas.clone()), by_path: NameMap::default() };
            }
            let mut writer = MotionWriter { schemas, slots: &mut cache.by_path, recent: None, displaced: Vec::new() };
            work(context, &mut writer);
            writer.displaced
        })
    }

    /// `None` if the path names nothing, as after a reload that has removed its field.
    pub fn slot(&mut self, world: &World, path: &Name) -> Option<Arc<FieldSlot>> {
        if let Some((recent, slot)) = &self.recent
            && recent == path
        {
            return slot.clone();
        }
        let slot = self.resolve(world, path);
        self.recent = Some((path.clone(), slot.clone()));
        slot
    }

    fn resolve(&mut self, world: &World, path: &Name) -> Option<Arc<FieldSlot>> {
        if let Some(known) = self.slots.get(path) {
            return known.clone();
        }
        let resolved = animated_field(self.schemas, path).ok();
        let slot = resolved.and_then(|(schema, path)| FieldSlot::new(world, &path, schema)).map(Arc::new);
        self.slots.insert(path.clone(), slot.clone());
        slot
    }

    /// Gives a field that holds `present` a new value. Returns that as the field holds it, or `None` if it does not fit.
    pub fn write(
        &mut self,
        world: &mut World,
        (entity, slot): (Entity, &FieldSlot),
        present: &Value,
        value: &Value,
        manner: WriteManner,
    ) -> Option<Value> {
        let value = slot.fitted(value)?;
        if slot.position_axes.any() {
            self.note_displacement(world, entity, slot.position_axes, manner);
        }
        if value != *present {
            slot.write(world, entity, value.clone());
        }
        Some(value)
    }

    fn note_displacement(&mut self, world: &World, entity: Entity, axes: BVec2, manner: WriteManner) {
        self.displaced.push(Displacement {
            entity,
            origin: world.get::<Transform>(entity).map_or(Vec2::ZERO, |transform| transform.position),
            // An offset has a say only in the axes along which it moves, so an actor who walks still falls.
            axes: if manner.is_relative { BVec2::FALSE } else { axes },
            is_jump: manner.is_jump,
            is_offset: manner.is_relative && axes.y,
            is_arrival: manner.is_arrival,
        });
    }
}

/// `base`, moved by as much as something else has changed a field since `written` was put into it.
pub(super) fn carried_along(base: &Value, written: &Value, present: &Value) -> Value {
    if written == present {
        return base.clone();
    }
    // A sum would round.
    if written == base && difference(written, present).is_some() {
        return present.clone();
    }
    difference(written, present).and_then(|change| offset(base, &change)).unwrap_or_else(|| base.clone())
}
