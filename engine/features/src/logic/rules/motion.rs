//! The actions that start and stop tweens and sequences or start talks, and their checks.

use weft_content::Check;
use weft_data::schema::{Computed, Entity, Field, Name, Value};
use weft_sim::PathSubject;

use super::error::ActionError;
use super::format::RuleAction;
use crate::logic::condition::check_message_name;
use crate::logic::scope::{FieldScope, has_formulas};
use crate::logic::talks::TalkRequest;
use crate::motion::{
    CheckedTween, MotionWaiter, PlayOptions, SequencePlay, TweenError, TweenOptions, skip_sequence, stop_sequence,
    stop_tween,
};

/// A tween, a sequence or a talk that an action is about to start.
pub(super) struct PendingMotion {
    start: MotionStart,
    /// From now to its end.
    pub seconds: f32,
    /// Whether it lies on the rule's own entity. Only then is its end sure to come in the rule's world.
    pub is_own: bool,
}

enum MotionStart {
    Tween(Box<CheckedTween>),
    Sequence(SequencePlay),
    Talk(TalkRequest),
}

impl PendingMotion {
    pub fn start(self, scope: &mut FieldScope<'_, '_>, ticket: MotionWaiter) {
        match self.start {
            MotionStart::Tween(tween) => tween.start_awaited(scope.context, scope.entity, ticket),
            MotionStart::Sequence(play) => play.start_awaited(scope.context, ticket),
            MotionStart::Talk(request) => {
                TalkRequest { ticket, ..request }.start(scope.context, scope.entity, scope.message.other());
            }
        }
    }

    fn talk(request: TalkRequest) -> Self {
        Self { start: MotionStart::Talk(request), seconds: 0.0, is_own: true }
    }
}

impl FieldScope<'_, '_> {
    /// `None` for an action that starts no tween, sequence or talk.
    pub(super) fn motion_of(&mut self, action: &RuleAction) -> Result<Option<PendingMotion>, ActionError> {
        Ok(Some(match action {
            RuleAction::Tween { field, to, by, from, seconds, ease, delay, repeats, forever, yoyo, then, .. } => {
                let options = TweenOptions {
                    to: self.evaluate(to)?,
                    by: self.evaluate(by)?,
                    from: self.evaluate(from)?,
                    seconds: self.typed("seconds", seconds)?,
                    ease: self.typed("ease", ease)?,
                    delay: self.typed("delay", delay)?,
                    repeats: self.typed("repeats", repeats)?,
                    forever: *forever,
                    yoyo: *yoyo,
                    then: self.typed("then", then)?,
                };
                let (entity, path) = self.tweened(field)?;
                let tween = options.check(self.context, entity, path).map_err(ActionError::refused)?;
                let (seconds, is_own) = (options.total_seconds(), entity == self.entity);
                PendingMotion { start: MotionStart::Tween(Box::new(tween)), seconds, is_own }
            }
            RuleAction::PlaySequence { sequence, speed, backwards, then, .. } => {
                let options = PlayOptions {
                    speed: self.typed("speed", speed)?,
                    backwards: self.typed("backwards", backwards)?,
                    then: self.typed("then", then)?,
                };
                let path = self.typed("sequence", sequence)?.0;
                let play = options.check(self.context, self.entity, path.as_deref()).map_err(ActionError::refused)?;
                PendingMotion {
                    seconds: play.total_seconds(self.context),
                    start: MotionStart::Sequence(play),
                    is_own: true,
                }
            }
            RuleAction::Say { text, speaker, .. } => {
                PendingMotion::talk(TalkRequest::line(self.typed("speaker", speaker)?, self.typed("text", text)?))
            }
            RuleAction::Talk { story, knot, .. } => {
                let story = self.typed("story", story)?.0.ok_or(ActionError::Unnamed("story"))?;
                PendingMotion::talk(TalkRequest::knot(story, self.typed("knot", knot)?))
            }
            _ => return Ok(None),
        }))
    }

    /// Carries out an action on tweens, sequences or talks that no rule waits for.
    pub(super) fn perform_motion(&mut self, action: &RuleAction) -> Result<(), ActionError> {
        match action {
            RuleAction::StopTween { field } => {
                let (entity, path) = self.tweened(field)?;
                stop_tween(self.context, entity, Some(path).filter(|path| !path.is_empty()));
            }
            RuleAction::StopSequence { sequence } => {
                let path = self.typed("sequence", sequence)?.0;
                stop_sequence(self.context, self.entity, path.as_deref());
            }
            RuleAction::SkipSequence { sequence } => {
                let path = self.typed("sequence", sequence)?.0;
                skip_sequence(self.context.world, self.entity, path.as_deref());
            }
            _ => {
                if let Some(motion) = self.motion_of(action)? {
                    motion.start(self, 0);
                }
            }
        }
        Ok(())
    }

    /// The entity whose field a path names, and the path within it.
    fn tweened<'p>(&self, path: &'p Name) -> Result<(Entity, &'p str), ActionError> {
        let Some(inner) = path.strip_prefix("game.") else { return Ok((self.entity, path.as_str())) };
        let missing = || ActionError::refused(TweenError::Missing(path.clone()));
        Ok((self.entity_of(PathSubject::Game).ok_or_else(missing)?, inner))
    }
}

pub(super) fn check_motion(action: &RuleAction, location: &str, check: &mut Check<'_>) {
    let at = |key: &str| format!("{location}.{key}");
    if let RuleAction::Tween { then, .. } | RuleAction::PlaySequence { then, .. } = action {
        check_message_name(then.plain().map_or("", Name::as_str), &at("then"), check);
    }
    match action {
        RuleAction::Tween { field, to, by, from, forever, wait, .. } => {
            let is_given = |value: &Computed<Value>| value.to_value() != Value::Null;
            if is_given(to) == is_given(by) {
                check.error(location, TweenError::NoGoal.to_string());
            }
            if *forever && *wait {
                check.error(&at("wait"), "a tween that repeats for ever has no end to wait for");
            }
            check_tweened(field, &[("to", to), ("by", by), ("from", from)], location, check);
        }
        RuleAction::StopTween { field } if !field.is_empty() => check_tweened(field, &[], location, check),
        _ => {}
    }
}

fn check_tweened(field: &str, operands: &[(&'static str, &Computed<Value>)], location: &str, check: &mut Check<'_>) {
    let at = |key: &str| format!("{location}.{key}");
    let inner = field.strip_prefix("game.").unwrap_or(field);
    let first = inner.split('.').next().unwrap_or_default();
    if ["other", "hero", "parent", "msg"].contains(&first) && check.schemas().get(first).is_none() {
        return check.error(&at("field"), "a rule tweens only its own entity and `game`; send a message instead");
    }
    let (schema, path) = match TweenOptions::field(check.schemas(), inner) {
        Ok(found) => found,
        // It may belong to an add-on that is off.
        Err(TweenError::Path(cause)) if inner.contains('.') => return check.warning(&at("field"), cause.to_string()),
        Err(cause) => return check.error(&at("field"), cause.to_string()),
    };
    for (key, value) in operands {
        let Some(value) = value.plain().filter(|value| !has_formulas(value)) else { continue };
        if let Err(cause) = TweenOptions::operand(&schema, &path, key, value) {
            check.error(&at(key), cause.to_string());
        } else if let Some(text) = TweenOptions::range_warning(&schema, &path, key, value) {
            check.warning(&at(key), text);
        }
    }
}
