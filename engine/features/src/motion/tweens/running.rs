//! The tweens of an entity, from their start to their end.

use weft_data::ecs::World;
use weft_data::motion::{Easing, animated_field, blend, difference, offset};
use weft_data::schema::{Entity, Name, Schemas, Value};
use weft_derive::{Component, Field};
use weft_sim::Context;

use crate::motion::awaiting::{MotionEnding, MotionWaiter};
use crate::motion::time::{MAX_BEATS, beats_in, is_tweened_in_real_time, real_dt};
use crate::motion::writer::{MotionWriter, WriteManner, carried_along};

/// Of one entity. A field has one at a time, so only delayed tweens can reach it.
pub(super) const MAX_TWEENS: usize = 256;

/// The tweens that change an entity. It is there only while some do.
#[derive(Component, Clone)]
#[component(name = "_tweens", group = "Effects")]
pub(in crate::motion) struct Tweens {
    /// The oldest first.
    #[field(runtime)]
    pub(super) running: Vec<Tween>,
}

/// Its times are in beats.
#[derive(Field, Clone)]
pub(super) struct Tween {
    #[field(hint = Field)]
    pub field: Name,
    /// Null until it begins, unless a value is given.
    pub from: Value,
    /// The value at the end, or with `is_relative` the offset.
    pub goal: Value,
    pub is_relative: bool,
    /// What it last put into the field. Null until it begins.
    pub written: Value,
    /// What is left of the delay.
    #[field(min = 0.0, max = MAX_BEATS)]
    pub delay: i64,
    /// Of one way.
    #[field(min = 0.0, max = MAX_BEATS)]
    pub length: i64,
    /// Since the present run began.
    #[field(min = 0.0, max = 2.0 * MAX_BEATS)]
    pub elapsed: i64,
    pub ease: Easing,
    /// The runs after the present one, or -1 for no end.
    #[field(min = -1.0, max = MAX_BEATS)]
    pub repeats: i64,
    pub yoyo: bool,
    #[field(hint = Message)]
    pub then: Name,
    /// Who gets `then`, if another entity does. It is no link, since `game` may be in another world in between.
    #[field(hint = Id)]
    pub owner: Name,
    pub ticket: MotionWaiter,
}

enum TweenProgress {
    Running,
    Ended,
    /// Its field is gone, or has another type now.
    Lost,
}

impl Tweens {
    pub(super) fn add(world: &mut World, writer: &mut MotionWriter<'_>, entity: Entity, mut tween: Tween) {
        let mut running = Self::take(world, entity);
        if tween.delay == 0 {
            running.retain(|older| !overlap(&older.field, &tween.field));
            tween.begin(world, writer, entity);
        }
        if running.len() < MAX_TWEENS {
            running.push(tween);
        }
        Self::put(world, entity, running);
    }

    fn take(world: &mut World, entity: Entity) -> Vec<Tween> {
        world.get_mut::<Self>(entity).map(|tweens| std::mem::take(&mut tweens.running)).unwrap_or_default()
    }

    fn put(world: &mut World, entity: Entity, running: Vec<Tween>) {
        if running.is_empty() {
            world.remove::<Self>(entity);
        } else if let Some(tweens) = world.get_mut::<Self>(entity) {
            tweens.running = running;
        } else {
            world.insert(entity, Self { running });
        }
    }
}

/// Whether the two paths are the same, or one is a part of the other.
fn overlap(one: &str, other: &str) -> bool {
    one.split('.').zip(other.split('.')).all(|(one, other)| one == other)
}

fn current_path(schemas: &Schemas, path: &str) -> String {
    animated_field(schemas, path).map_or_else(|_| path.into(), |(_, path)| path)
}

/// Ends the entity's tweens of the field at `path`, or with none all of them. Each field stays as it is, and no `then` is
/// sent.
pub fn stop_tween(context: &mut Context<'_>, entity: Entity, path: Option<&str>) {
    let path = path.map(|path| current_path(&context.content().schemas, path));
    let mut running = Tweens::take(context.world, entity);
    running.retain(|tween| path.as_ref().is_some_and(|path| !overlap(&tween.field, path)));
    Tweens::put(context.world, entity, running);
}

/// Whether the entity has a tween of the field at `path`, or with none of any field. One that is delayed counts.
pub fn is_tweening(context: &Context<'_>, entity: Entity, path: Option<&str>) -> bool {
    let Some(tweens) = context.world.get::<Tweens>(entity) else { return false };
    let path = path.map(|path| current_path(&context.content().schemas, path));
    tweens.running.iter().any(|tween| path.as_ref().is_none_or(|path| overlap(&tween.field, path)))
}

pub(in crate::motion) fn has_ticket(world: &World, entity: Entity, ticket: MotionWaiter) -> bool {
    world.get::<Tweens>(entity).is_some_and(|tweens| tweens.running.iter().any(|tween| tween.ticket == ticket))
}

pub(in crate::motion) fn advance(
    context: &mut Context<'_>,
    writer: &mut MotionWriter<'_>,
    endings: &mut Vec<MotionEnding>,
) {
    let real_beats = beats_in(real_dt(context), 1.0);
    for index in context.world.holders_of::<Tweens>().iter() {
        let Some(entity) = context.world.entity_at(index) else { continue };
        let beats = beats_in(context.dt_of(entity), 1.0);
        let beats_of = |tween: &Tween| {
            if beats != real_beats && is_tweened_in_real_time(&tween.field) { real_beats } else { beats }
        };
        let is_due = |tweens: &Tweens| tweens.running.iter().any(|tween| beats_of(tween) > 0);
        if beats > 0 || context.world.get::<Tweens>(entity).is_some_and(is_due) {
            advance_entity(context.world, writer, entity, beats_of, endings);
        }
    }
}

fn advance_entity(
    world: &mut World,
    writer: &mut MotionWriter<'_>,
    entity: Entity,
    beats_of: impl Fn(&Tween) -> i64,
    endings: &mut Vec<MotionEnding>,
) {
    let mut running = Tweens::take(world, entity);
    let mut index = 0;
    while let Some(tween) = running.get_mut(index) {
        let beats = beats_of(tween);
        let waited = tween.delay.min(beats);
        tween.delay -= waited;
        if waited == beats {
            index += 1;
            continue;
        }
        if tween.written == Value::Null {
            tween.begin(world, writer, entity);
            let field = tween.field.clone();
            index -= running.extract_if(..index, |older| overlap(&older.field, &field)).count();
        }
        match running[index].advance(world, writer, entity, beats - waited) {
            TweenProgress::Running => index += 1,
            TweenProgress::Lost => drop(running.remove(index)),
            TweenProgress::Ended => {
                let Tween { owner, then, ticket, .. } = running.remove(index);
                if !then.is_empty() || ticket != 0 {
                    let owner = if owner.is_empty() { Some(entity) } else { world.find(&owner) };
                    endings.extend(owner.map(|owner| MotionEnding { owner, then, ticket }));
                }
            }
        }
    }
    Tweens::put(world, entity, running);
}

impl Tween {
    /// Takes the field's value for its start, or gives it `from`.
    fn begin(&mut self, world: &mut World, writer: &mut MotionWriter<'_>, entity: Entity) -> Option<()> {
        let slot = writer.slot(world, &self.field)?;
        let present = slot.read(world, entity)?;
        if self.from == Value::Null {
            self.from = present.clone();
            self.written = present;
        } else {
            let manner = WriteManner { is_jump: self.from != present, ..WriteManner::default() };
            self.written = writer.write(world, (entity, &slot), &present, &self.from, manner)?;
        }
        Some(())
    }

    fn advance(
        &mut self,
        world: &mut World,
        writer: &mut MotionWriter<'_>,
        entity: Entity,
        beats: i64,
    ) -> TweenProgress {
        let run = self.length * if self.yoyo { 2 } else { 1 };
        self.elapsed += beats;
        let runs_done = if run == 0 { i64::MAX } else { self.elapsed / run };
        let has_ended = run == 0 || self.repeats >= 0 && runs_done > self.repeats;
        self.elapsed = if has_ended { run } else { self.elapsed % run };
        if !has_ended && self.repeats > 0 {
            self.repeats -= runs_done;
        }
        let way = if self.elapsed > self.length { run - self.elapsed } else { self.elapsed };
        let part = if has_ended { f32::from(u8::from(!self.yoyo)) } else { (way as f64 / self.length as f64) as f32 };
        let manner = WriteManner {
            is_jump: run == 0 || self.ease == Easing::Step || runs_done > 0 && !has_ended && !self.yoyo,
            is_arrival: has_ended,
            is_relative: self.is_relative,
        };
        match self.show(world, writer, entity, self.ease.at(part), manner) {
            None => TweenProgress::Lost,
            Some(()) if has_ended => TweenProgress::Ended,
            Some(()) => TweenProgress::Running,
        }
    }

    fn show(
        &mut self,
        world: &mut World,
        writer: &mut MotionWriter<'_>,
        entity: Entity,
        share: f32,
        manner: WriteManner,
    ) -> Option<()> {
        let slot = writer.slot(world, &self.field)?;
        let present = slot.read(world, entity)?;
        let value = if self.is_relative {
            self.from = carried_along(&self.from, &self.written, &present);
            offset(&self.from, &blend(&zero_like(&self.goal)?, &self.goal, share)?)?
        } else {
            blend(&self.from, &self.goal, share)?
        };
        self.written = writer.write(world, (entity, &slot), &present, &value, manner)?;
        Some(())
    }
}

fn zero_like(value: &Value) -> Option<Value> {
    difference(value, value)
}
