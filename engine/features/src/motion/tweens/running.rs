//! The tweens of an entity, from their start to their end.

use weft_content::GAME_ID;
use weft_data::ecs::World;
use weft_data::motion::{Easing, animated_field, blend, difference, offset};
use weft_data::schema::{Entity, Name, Schemas, Value};
use weft_derive::{Component, Field};
use weft_sim::Context;

use crate::motion::awaiting::{MotionEnding, MotionWaiter};
use crate::motion::time::{MAX_BEATS, beats_in, is_tweened_in_menus, is_tweened_in_real_time, real_dt, stack_depth};
use crate::motion::writer::{MotionWriter, WriteManner, carried_along};

/// Of one entity. Only delayed tweens and offsets can reach it.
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
    /// The place in the stack of the world where it was started. It waits while another lies on top.
    pub depth: i64,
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
            tween.take_over(world, writer, entity, &mut running);
        }
        if running.len() >= MAX_TWEENS
            && let Some(oldest) = running.iter().position(Tween::can_end_early)
        {
            let manner = WriteManner { is_relative: true, ..WriteManner::default() };
            let mut oldest = running.remove(oldest);
            oldest.show(world, writer, entity, oldest.last_share(), manner);
        }
        if running.len() < MAX_TWEENS {
            running.push(tween);
        }
        Self::put(world, entity, running);
    }

    pub(super) fn has_room(&self) -> bool {
        self.running.len() < MAX_TWEENS || self.running.iter().any(Tween::can_end_early)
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
    running.retain_mut(|tween| path.as_ref().is_some_and(|path| tween.give_up(path)));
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
    let (real_beats, own_beats) = (beats_in(real_dt(context), 1.0), beats_in(context.dt, 1.0));
    let (due, depth) = (context.due(), stack_depth(context));
    for index in context.world.holders_of::<Tweens>().iter() {
        let Some(entity) = context.world.entity_at(index) else { continue };
        let beats = if due.contains(entity) { own_beats } else { 0 };
        let beats_of = |tween: &Tween| {
            if tween.depth < depth && !is_tweened_in_menus(&tween.field) {
                0
            } else if beats != real_beats && is_tweened_in_real_time(&tween.field) {
                real_beats
            } else {
                beats
            }
        };
        let is_due = |tweens: &Tweens| tweens.running.iter().any(|tween| beats_of(tween) > 0);
        if beats > 0 || context.world.get::<Tweens>(entity).is_some_and(is_due) {
            advance_entity(context.world, writer, (entity, depth), beats_of, endings);
        }
    }
}

fn advance_entity(
    world: &mut World,
    writer: &mut MotionWriter<'_>,
    (entity, depth): (Entity, i64),
    beats_of: impl Fn(&Tween) -> i64,
    endings: &mut Vec<MotionEnding>,
) {
    let mut running = Tweens::take(world, entity);
    // Offsets that lie on each other are taken off first, so that their sum leaves no rounding behind.
    let is_offset = |tween: &Tween| tween.is_relative && tween.has_begun() && beats_of(tween) > 0;
    if running.len() > 1 && running.iter().filter(|tween| is_offset(tween)).count() > 1 {
        for tween in running.iter_mut().rev().filter(|tween| is_offset(tween)) {
            tween.lift(world, writer, entity);
        }
    }
    let mut index = 0;
    while let Some(tween) = running.get_mut(index) {
        tween.depth = tween.depth.min(depth);
        let beats = beats_of(tween);
        let waited = tween.delay.min(beats);
        tween.delay -= waited;
        if waited == beats {
            index += 1;
            continue;
        }
        if !tween.has_begun() {
            let mut rest = running.split_off(index);
            rest[0].take_over(world, writer, entity, &mut running);
            index = running.len();
            running.append(&mut rest);
        }
        let tween = &mut running[index];
        match tween.advance(world, writer, entity, beats - waited) {
            TweenProgress::Running => index += 1,
            TweenProgress::Ended if tween.depth < depth && tween.tells_its_world() => index += 1,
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
    fn has_begun(&self) -> bool {
        !matches!(self.written, Value::Null)
    }

    fn last_share(&self) -> f32 {
        if self.yoyo { 0.0 } else { 1.0 }
    }

    /// Whether nothing is lost if it adds the rest of its offset at once.
    fn can_end_early(&self) -> bool {
        self.is_relative && self.has_begun() && self.repeats >= 0 && self.then.is_empty() && self.ticket == 0
    }

    /// Whether its `then` goes to an entity that does not come along into a menu.
    fn tells_its_world(&self) -> bool {
        !self.then.is_empty() && !self.owner.is_empty() && self.owner.split('/').next() != Some(GAME_ID)
    }

    /// Stops changing the field at `path`, and returns whether it has anything left to change.
    fn give_up(&mut self, path: &str) -> bool {
        if !overlap(&self.field, path) {
            return true;
        }
        let other_axis = match (&self.goal, path.strip_prefix(self.field.as_str())) {
            (Value::Vec2(_), Some(".x")) => "y",
            (Value::Vec2(_), Some(".y")) => "x",
            _ => return false,
        };
        self.field = format!("{}.{other_axis}", self.field).into();
        for value in [&mut self.from, &mut self.goal, &mut self.written] {
            *value = value.part(other_axis).unwrap_or_default();
        }
        true
    }

    /// Begins, and takes its field from the `older` tweens. Offsets add up instead, unless both are endless.
    fn take_over(&mut self, world: &mut World, writer: &mut MotionWriter<'_>, entity: Entity, older: &mut Vec<Self>) {
        let only_adds = self.is_relative && self.from == Value::Null;
        let is_endless = self.repeats < 0;
        // A swing that is started again keeps its resting place.
        let swings = |other: &&Self| other.is_relative && other.yoyo && other.repeats < 0 && other.has_begun();
        let swing = older.iter().filter(swings).find(|other| only_adds && is_endless && other.field == self.field);
        let rest = swing.map(|swing| (swing.from.clone(), swing.written.clone()));
        older.retain_mut(|other| {
            only_adds && other.is_relative && !(is_endless && other.repeats < 0) || other.give_up(&self.field)
        });
        self.begin(world, writer, entity);
        if let Some(rest) = rest {
            (self.from, self.written) = rest;
        }
    }

    /// Takes its offset off the field.
    fn lift(&mut self, world: &mut World, writer: &mut MotionWriter<'_>, entity: Entity) {
        self.show(world, writer, entity, 0.0, WriteManner { is_relative: true, ..WriteManner::default() });
    }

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
        if self.repeats > 0 {
            self.repeats = if has_ended { 0 } else { self.repeats - runs_done };
        }
        let way = if self.elapsed > self.length { run - self.elapsed } else { self.elapsed };
        let part = if has_ended { self.last_share() } else { (way as f64 / self.length as f64) as f32 };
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
