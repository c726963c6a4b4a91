//! What a rule or a script asks of a tween, and the checks before it starts.

use weft_data::ecs::World;
use weft_data::motion::{AnimatedFieldError, Easing, animated_field, blend, is_blendable, offset, typed};
use weft_data::schema::{Entity, FieldSchema, FieldType, FitError, Name, Schemas, Value, is_valid_name};
use weft_derive::Field;
use weft_sim::Context;

use super::running::{MAX_TWEENS, Tween, Tweens};
use crate::motion::awaiting::MotionWaiter;
use crate::motion::slot::FieldSlot;
use crate::motion::time::{beat_of, stack_depth};
use crate::motion::writer::MotionWriter;

pub(crate) const MAX_TWEEN_REPEATS: f64 = 1e9;

/// How a tween goes. It has either `to` or `by`.
#[derive(Field, Clone)]
pub struct TweenOptions {
    /// The value at the end.
    pub to: Value,
    /// What is added by the end, on top of any other change.
    pub by: Value,
    /// The value at the start. With none, it is what the field holds then.
    pub from: Value,
    /// How long one way takes.
    #[field(default = 0.5, min = 0.0, unit = "s")]
    pub seconds: f32,
    /// How it speeds up and slows down.
    #[field(default = Easing::InOut)]
    pub ease: Easing,
    /// Until it starts.
    #[field(min = 0.0, unit = "s")]
    pub delay: f32,
    /// How often it runs again after the first time.
    #[field(min = 0.0, max = MAX_TWEEN_REPEATS)]
    pub repeats: i64,
    /// It repeats until it is stopped.
    pub forever: bool,
    /// Each run goes there and back.
    pub yoyo: bool,
    /// The message at the end.
    #[field(hint = Message)]
    pub then: Name,
}

/// Why a tween cannot start.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TweenError {
    /// The path names no field.
    #[error(transparent)]
    Path(#[from] AnimatedFieldError),
    /// The field has no values between two others.
    #[error("a tween changes a number, a vector or a colour, and `{0}` is none of them")]
    NotSmooth(Name),
    /// It has both `to` and `by`, or neither.
    #[error("a tween needs either `to` or `by`")]
    NoGoal,
    /// The member of this name does not fit the field at the path.
    #[error("`{1}` {2}")]
    Misfit(&'static str, Name, FitError),
    /// A colour is to change by an offset.
    #[error("nothing can be added to `{0}`; use `to`")]
    NotAddable(Name),
    /// A field of no fixed type holds another kind of value than is given.
    #[error("`{}` holds {}, which cannot turn into {}", .0, .1.summary(), .2.summary())]
    OtherKind(Name, Value, Value),
    /// The entity lacks the field.
    #[error("there is no `{0}` to tween")]
    Missing(Name),
    /// `then` is no name.
    #[error("`{0}` cannot name a message")]
    InvalidMessage(Name),
    /// Too many tweens wait for their delay to end, or have an end to tell.
    #[error("its entity has {MAX_TWEENS} tweens already")]
    TooMany,
}

/// A tween that fits its entity's field, and is ready to start.
pub struct CheckedTween {
    entity: Entity,
    tween: Tween,
}

impl TweenOptions {
    /// The schema and the current path of a field that a tween can change.
    pub fn field(schemas: &Schemas, path: &str) -> Result<(FieldSchema, Name), TweenError> {
        let (schema, path) = animated_field(schemas, path)?;
        if schema.ty == FieldType::Any || is_blendable(&schema.ty.zero()) {
            Ok((schema, path.into()))
        } else {
            Err(TweenError::NotSmooth(path.into()))
        }
    }

    /// The member `key`, which is `to`, `by` or `from`, as a value for the field at `path`. Null stays null.
    pub fn operand(field: &FieldSchema, path: &Name, key: &'static str, value: &Value) -> Result<Value, TweenError> {
        let unbounded = FieldSchema::new(key, field.ty.clone());
        let fitted = match value {
            Value::Null => return Ok(Value::Null),
            _ if field.ty == FieldType::Any => Ok(typed(value)),
            _ if key == "by" && field.ty == FieldType::Color => return Err(TweenError::NotAddable(path.clone())),
            _ if key == "by" => unbounded.fit(value),
            _ => field.fit(value),
        };
        fitted.map_err(|cause| TweenError::Misfit(key, path.clone(), cause))
    }

    /// A warning if the member `key` lies beyond the range of the field at `path`.
    pub fn range_warning(field: &FieldSchema, path: &Name, key: &str, value: &Value) -> Option<String> {
        let (held, free) = (field.fit(value).ok()?, FieldSchema::new(key, field.ty.clone()).fit(value).ok()?);
        (key != "by" && held != free)
            .then(|| format!("`{key}` is beyond the range of `{path}`, so it counts as {}", held.summary()))
    }

    /// Checks these options for the field of `entity` at `path`.
    pub fn check(&self, context: &Context<'_>, entity: Entity, path: &str) -> Result<CheckedTween, TweenError> {
        let (field, path) = Self::field(&context.content().schemas, path)?;
        let is_relative = self.by != Value::Null;
        if is_relative == (self.to != Value::Null) {
            return Err(TweenError::NoGoal);
        }
        if !self.then.is_empty() && !is_valid_name(&self.then) {
            return Err(TweenError::InvalidMessage(self.then.clone()));
        }
        let (key, goal) = if is_relative { ("by", &self.by) } else { ("to", &self.to) };
        let goal = Self::operand(&field, &path, key, goal)?;
        let from = Self::operand(&field, &path, "from", &self.from)?;
        let present = value_at(context.world, entity, &path, field)?;
        for value in [&goal, &from].into_iter().filter(|value| **value != Value::Null) {
            if blend(&present, value, 0.0).is_none() {
                return Err(TweenError::OtherKind(path, present, value.clone()));
            }
        }
        if is_relative && offset(&present, &goal).is_none() {
            return Err(TweenError::NotAddable(path));
        }
        if context.world.get::<Tweens>(entity).is_some_and(|tweens| !tweens.has_room()) {
            return Err(TweenError::TooMany);
        }
        let tween = Tween {
            field: path,
            from,
            goal,
            is_relative,
            delay: beat_of(self.delay),
            length: beat_of(self.seconds),
            ease: self.ease,
            repeats: if self.forever { -1 } else { self.repeats.clamp(0, MAX_TWEEN_REPEATS as i64) },
            yoyo: self.yoyo,
            then: self.then.clone(),
            ..Tween::default()
        };
        Ok(CheckedTween { entity, tween })
    }

    /// The seconds from now to its end.
    pub(crate) fn total_seconds(&self) -> f32 {
        let ways = (self.repeats.max(0) as f32 + 1.0) * if self.yoyo { 2.0 } else { 1.0 };
        (self.delay.max(0.0) + self.seconds.max(0.0) * ways).min(f32::MAX)
    }
}

fn value_at(world: &World, entity: Entity, path: &Name, field: FieldSchema) -> Result<Value, TweenError> {
    let slot = FieldSlot::new(world, path, field);
    let present = slot.and_then(|slot| slot.read(world, entity)).ok_or_else(|| TweenError::Missing(path.clone()))?;
    if is_blendable(&present) { Ok(present) } else { Err(TweenError::NotSmooth(path.clone())) }
}

impl CheckedTween {
    /// Starts it. `owner` gets the message `then`.
    pub fn start(self, context: &mut Context<'_>, owner: Entity) {
        self.start_awaited(context, owner, 0);
    }

    pub(crate) fn start_awaited(self, context: &mut Context<'_>, owner: Entity, ticket: MotionWaiter) {
        let Self { entity, mut tween } = self;
        tween.ticket = ticket;
        tween.depth = stack_depth(context);
        if owner != entity {
            tween.owner = context.world.id(owner).unwrap_or_default();
        }
        MotionWriter::run_at_once(context, |context, writer| Tweens::add(context.world, writer, entity, tween));
    }
}
