//! The scope that a sequence is previewed in, as it is before the sequence plays.

use std::collections::BTreeSet;
use std::sync::Arc;

use weft_engine::content::EntitySpec;
use weft_engine::features::motion::{pose_sequence, target_for, track_target};
use weft_engine::motion::{FieldTrack, Sequence, TrackTarget};
use weft_engine::prelude::*;

use crate::document::mentions::SymbolKind;
use crate::document::model::{EditScope, EditSubject, Model, PosedField, ScopePose};
use crate::document::plain;

/// A game that never ticks, so that the engine itself finds the targets and the values of a preview.
pub struct RestWorld {
    /// The entity that plays the sequence.
    pub owner: EditSubject,
    model: Arc<Model>,
    game: Game,
}

impl RestWorld {
    /// The scope of `owner` in `model`. An `old` one of the same world is brought up to date, which costs less.
    pub fn of(model: &Arc<Model>, owner: &EditSubject, old: Option<Self>) -> Self {
        let is_world = matches!(owner.scope, EditScope::World(_)) && !model.files_of(&owner.scope).is_empty();
        let game = match old.filter(|old| is_world && old.owner.scope == owner.scope) {
            Some(old) if Arc::ptr_eq(&old.model, model) => old.game,
            Some(Self { mut game, .. }) if !game.stack().iter().all(|name| name.is_empty()) => {
                game.patch(&model.program);
                game
            }
            _ => model.game_at_rest(&owner.scope),
        };
        Self { owner: owner.clone(), model: model.clone(), game }
    }

    /// The id of the entity that a target means.
    pub fn resolve(&self, target: &TrackTarget) -> Option<Name> {
        let world = self.game.world();
        world.id(track_target(world, world.find(&self.owner.id)?, target)?)
    }

    /// The most general target that means an entity. It may name an id that the entity has yet to be given.
    pub fn target_of(&self, id: &Name) -> TrackTarget {
        let world = self.game.world();
        let found = world.find(&self.owner.id).zip(world.find(id));
        found
            .and_then(|(owner, entity)| target_for(world, owner, entity))
            .unwrap_or_else(|| TrackTarget::Id(id.clone()))
    }

    /// An entity's value at the path of a field or a part.
    pub fn value(&self, id: &str, path: &str) -> Option<Value> {
        let world = self.game.world();
        let mut steps = path.split('.');
        let mut whole = world.field(world.find(id)?, steps.next()?, steps.next()?)?;
        whole.visit_references(&mut |reference| world.unbind(reference));
        steps.try_fold(whole, |value, step| value.part(step))
    }

    /// The owner's scope at a time of `sequence`.
    pub fn pose(&mut self, sequence: &Sequence, time: f32) -> ScopePose {
        let mut written = BTreeSet::new();
        for (track, field) in sequence.field_tracks() {
            let mut steps = field.path.split('.').map(Name::from);
            written.extend(self.resolve(&track.target).zip(steps.next().zip(steps.next())));
        }
        let mut fields = Vec::new();
        if let Some(owner) = self.game.world().find(&self.owner.id) {
            let pose = pose_sequence(self.game.world_mut(), owner, sequence, time);
            fields.extend(written.into_iter().filter_map(|(id, (component, field))| {
                Some(PosedField { value: self.value(&id, &format!("{component}.{field}"))?, id, component, field })
            }));
            pose.restore(self.game.world_mut());
        }
        let mut pose = self.model.pose(&self.owner.scope, fields);
        let frames =
            sequence.field_tracks().filter_map(|(track, field)| self.animated_frame(&track.target, field, time));
        // Only the picture gets them, as in a game, where an animator writes over its sprite's frame.
        pose.fields.extend(frames);
        pose
    }

    /// For a track that chooses animations: the frame that the target's sprite shows, at the animation's own pace.
    fn animated_frame(&self, target: &TrackTarget, track: &FieldTrack, time: f32) -> Option<PosedField> {
        /// Bounds the work for an animation whose frames have times of their own.
        const MAX_SECONDS: f32 = 60.0;
        let key =
            track.keys.iter().rfind(|key| key.time <= time).filter(|_| track.schema.hint == Some(Hint::Animation))?;
        let id = self.resolve(target)?;
        let image = self.value(&id, "sprite.image")?;
        let animation = self.model.sheet(image.as_text()?)?.animations.get(key.value.as_ref()?.as_text()?)?;
        let last = animation.frames.len().checked_sub(1)?;
        let step = animation.advanced(0.0, f64::from((time - key.time) % MAX_SECONDS)) as usize;
        let frame = animation.frames[if animation.looping { step % (last + 1) } else { step.min(last) }];
        Some(PosedField { id, component: Sprite::NAME.into(), field: "frame".into(), value: Value::Int(frame) })
    }
}

/// The sequences that an entity's fields and rules name.
pub fn sequences_of(spec: &EntitySpec) -> Vec<Name> {
    let values = spec.components.iter().flat_map(|(_, record)| record.values()).flat_map(plain::walk);
    values.filter_map(Value::as_text).filter(|text| AssetKind::Sequence.accepts(text)).map(Name::from).collect()
}

impl Model {
    /// The entities and types whose own fields or rules name a sequence.
    pub fn players_of(&self, path: &Name) -> Vec<EditSubject> {
        let uses = self.uses(&SymbolKind::Asset.named(path));
        let found = uses.iter().filter_map(|found| self.subject_at(&found.location.file, &found.location.path));
        found.map(|(subject, _)| subject).collect()
    }
}
