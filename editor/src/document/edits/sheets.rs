//! Edits to the animations of a sprite sheet.

use std::collections::BTreeMap;

use weft_engine::draw::SpriteAnimation;
use weft_engine::prelude::*;

use super::draft::Draft;
use crate::document::error::Edited;
use crate::document::model::Model;
use crate::document::plain::steps;

/// One place in an animation. Its time and its message go with it when it is moved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AnimationStep {
    pub frame: i64,
    /// How long it is shown, if that does not go by the animation's rate.
    pub seconds: Option<f32>,
    pub message: Option<Name>,
}

/// An animation as its file has it. Unlike the resolved one, it keeps the frames that a new grid has cut off.
#[derive(Clone, Debug, PartialEq)]
pub struct WrittenAnimation {
    pub name: Name,
    pub steps: Vec<AnimationStep>,
    pub fps: f32,
    pub looping: bool,
}

impl WrittenAnimation {
    fn read(name: &Name, written: &Value) -> Self {
        let frames = written.get("frames").and_then(Value::as_list).unwrap_or_default();
        let by_index = |key: &str| -> BTreeMap<usize, &Value> {
            let members = written.get(key).and_then(Value::as_record).into_iter().flat_map(Record::iter);
            members.filter_map(|(index, value)| Some((index.parse().ok()?, value))).collect()
        };
        let (seconds, messages) = (by_index("seconds"), by_index("messages"));
        let (min, max) = SpriteAnimation::SECONDS.into_inner();
        let step = |(index, frame): (usize, &Value)| AnimationStep {
            frame: frame.as_number().unwrap_or(-1.0) as i64,
            seconds: seconds.get(&index).and_then(|time| time.as_number()).map(|time| time.clamp(min, max) as f32),
            message: messages.get(&index).and_then(|message| message.as_text()).map(Name::from),
        };
        Self {
            name: name.clone(),
            steps: frames.iter().enumerate().map(step).collect(),
            fps: written.get("fps").and_then(Value::as_number).unwrap_or(10.0).clamp(0.0, 1000.0) as f32,
            looping: written.get("loop") != Some(&Value::Bool(false)),
        }
    }

    /// How long a step is shown. At a rate of 0 that is for ever.
    pub fn seconds_of(&self, step: &AnimationStep) -> f32 {
        step.seconds.unwrap_or(1.0 / self.fps)
    }

    /// Steps that show `frames`. Each takes the time and message of an old step with its frame, or else at its place.
    pub fn steps_for(&self, frames: &[i64]) -> Vec<AnimationStep> {
        let mut unused = BTreeMap::<i64, Vec<usize>>::new();
        for (index, step) in self.steps.iter().enumerate().rev() {
            unused.entry(step.frame).or_default().push(index);
        }
        let sources: Vec<_> = frames.iter().map(|frame| unused.get_mut(frame)?.pop()).collect();
        let mut old: Vec<_> = self.steps.iter().cloned().map(Some).collect();
        let matched: Vec<_> = sources.into_iter().map(|source| old[source?].take()).collect();
        let step = |(index, step): (usize, Option<AnimationStep>)| {
            let step = step.or_else(|| old.get_mut(index)?.take()).unwrap_or_default();
            AnimationStep { frame: frames[index], ..step }
        };
        matched.into_iter().enumerate().map(step).collect()
    }
}

impl Model {
    /// The animations in a sheet's file, in the file's order.
    pub fn written_animations(&self, sheet: &str) -> Vec<WrittenAnimation> {
        let all = self.asset(sheet).and_then(|file| file.root()?.get("animations")?.as_record());
        all.into_iter().flat_map(Record::iter).map(|(name, written)| WrittenAnimation::read(name, written)).collect()
    }
}

impl Draft {
    /// Writes the frames of an animation with their times and messages. An animation that the sheet lacks is made.
    pub fn set_animation_steps(&mut self, file: &str, animation: &str, all: &[AnimationStep]) -> Edited {
        let path = steps(["animations", animation]);
        let by_index = |value_of: fn(&AnimationStep) -> Option<Value>| {
            let members = all.iter().enumerate();
            let members = members.filter_map(|(index, step)| Some((Name::from(index.to_string()), value_of(step)?)));
            Some(members.collect::<Record>()).filter(|record| !record.is_empty()).map(Value::Record)
        };
        let frames: Vec<_> = all.iter().map(|step| step.frame).collect();
        self.set_member(file, &path, "frames", Some(frames.to_value()))?;
        self.set_member(file, &path, "seconds", by_index(|step| step.seconds.map(Value::Float)))?;
        self.set_member(file, &path, "messages", by_index(|step| step.message.clone().map(Value::Text)))
    }
}
