//! Warns of a track whose target or field is missing where its sequence is played.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::sync::Arc;

use weft_engine::content::{EntitySpec, GAME_ID, PathSegment, suggestion};
use weft_engine::features::is_authored_hero;
use weft_engine::features::motion::Sequencer;
use weft_engine::motion::{SequenceTrack, TrackKeys, TrackTarget};
use weft_engine::prelude::*;

use super::field_uses::brings;
use super::sites::WrittenPlace;
use crate::document::model::{EditScope, Model};

/// An entity that plays a sequence.
pub(super) struct SequenceUse {
    pub scope: EditScope,
    spec: Arc<EntitySpec>,
    path: Name,
}

pub(super) fn sequence_uses_of(model: &Model, scope: &EditScope, spec: &Arc<EntitySpec>) -> Vec<SequenceUse> {
    let played = model.sequences_played_by(spec);
    played.into_iter().map(|path| SequenceUse { scope: scope.clone(), spec: spec.clone(), path }).collect()
}

/// At most one warning for each track. `added` are the components that any rule or script adds in play.
pub(super) fn missing_targets<'a>(
    model: &Model,
    uses: impl Iterator<Item = &'a SequenceUse>,
    added: &impl Deref<Target = BTreeSet<Name>>,
    without_camera: &BTreeSet<&Name>,
) -> Vec<(WrittenPlace, String)> {
    let mut warnings = BTreeMap::new();
    // A type that others extend may leave a child or a component to them.
    let bases: BTreeSet<_> = model.types.keys().flat_map(|name| model.ancestry(name).skip(1)).collect();
    for used in uses.filter(|used| !matches!(&used.scope, EditScope::Type(name) if bases.contains(name))) {
        for track in
            model.sequence(&used.path).into_iter().flat_map(|sequence| &sequence.tracks).filter(|track| acts(track))
        {
            let lacks_camera = track.target == TrackTarget::Camera
                && matches!(&used.scope, EditScope::World(name) if without_camera.contains(name))
                && !added.deref().iter().any(|name| brings(model, name, "camera"));
            let of_camera = lacks_camera.then(|| ("target", "that world has no camera".to_owned()));
            if let Some((key, cause)) = of_camera.or_else(|| used.fault(model, track, added))
                && let Some(place) = place_of(model, &used.path, track, key)
            {
                warnings.entry(place).or_insert_with(|| format!("{} plays this, and {cause}", used.describe()));
            }
        }
    }
    for (path, sequence) in model.sequences() {
        for track in sequence.tracks.iter().filter(|track| acts(track)) {
            if let TrackTarget::Id(id) = &track.target
                && !model.game.entities.contains_key(id)
                && !model.worlds.values().any(|world| world.entities.contains_key(id))
                && let Some(place) = place_of(model, path, track, "target")
            {
                warnings.entry(place).or_insert_with(|| format!("no world has an entity `{id}`"));
            }
        }
    }
    warnings.into_iter().collect()
}

fn acts(track: &SequenceTrack) -> bool {
    track.enabled && matches!(track.keys, TrackKeys::Field(_) | TrackKeys::Message(_))
}

fn place_of(model: &Model, path: &str, track: &SequenceTrack, key: &str) -> Option<WrittenPlace> {
    let file = model.asset(path)?;
    let tracks = file.root()?.get("tracks")?.as_list()?;
    let index =
        tracks.iter().position(|written| written.get("id").and_then(Value::as_text) == Some(track.id.as_str()))?;
    Some((file.path().clone(), vec!["tracks".into(), PathSegment::Index(index), key.into()]))
}

impl SequenceUse {
    fn describe(&self) -> String {
        match &self.scope {
            EditScope::World(name) => format!("`{}` in the world `{name}`", self.spec.id),
            EditScope::Type(name) => format!("the type `{name}`"),
            EditScope::Game | EditScope::Live => format!("`{}`", self.spec.id),
        }
    }

    /// The key of the track that is at fault, and why.
    fn fault(
        &self,
        model: &Model,
        track: &SequenceTrack,
        added: &impl Deref<Target = BTreeSet<Name>>,
    ) -> Option<(&'static str, String)> {
        let target = match self.target(model, &track.target) {
            Ok(target) => target?,
            Err(cause) => return Some(("target", cause)),
        };
        let TrackKeys::Field(field) = &track.keys else { return None };
        let needed = field.path.split('.').next()?;
        let is_missing = target.component_as(needed, &model.schemas).is_none()
            && !added.deref().iter().any(|name| brings(model, name, needed));
        let whose = if target.id == self.spec.id { String::new() } else { format!("`{}` ", target.id) };
        let missing = if is_missing {
            needed
        } else {
            lacks_parameter(model, &target, &field.path).then_some(field.path.as_str())?
        };
        Some(("field", format!("{whose}has no `{missing}`")))
    }

    /// `None` if only the running game can tell who is meant.
    fn target(&self, model: &Model, target: &TrackTarget) -> Result<Option<Arc<EntitySpec>>, String> {
        let specs = model.specs(&self.scope);
        let find = |id: &str| specs.get(id).or_else(|| model.game.entities.get(id)).cloned();
        let is_placed = matches!(self.scope, EditScope::World(_));
        match target {
            TrackTarget::This => Ok(Some(self.spec.clone())),
            TrackTarget::Game => Ok(find(GAME_ID)),
            TrackTarget::Child(name) => {
                find(&format!("{}/{name}", self.spec.id)).map(Some).ok_or_else(|| format!("has no child `{name}`"))
            }
            TrackTarget::Parent if is_placed => {
                self.spec.parent.as_deref().map(find).ok_or_else(|| "has no parent".into())
            }
            TrackTarget::Id(id) if is_placed && !may_arrive(model, id) => {
                let missing = || format!("that world has no entity `{id}`{}", suggestion(id, specs.keys()));
                find(id).map(Some).ok_or_else(missing)
            }
            TrackTarget::Actor(role) if is_placed => {
                let own = self.spec.component_as(Sequencer::NAME, &model.schemas);
                let actors = own.and_then(|own| own.get("actors")?.as_list()).unwrap_or_default();
                match actors.iter().find(|actor| actor.get("role").and_then(Value::as_text) == Some(role.as_str())) {
                    Some(actor) if let Some(Value::Link(id)) = actor.get("entity") => Ok(find(id)),
                    Some(_) => Ok(None),
                    None => Err(format!("none of its `sequencer.actors` has the role `{role}`")),
                }
            }
            _ => Ok(None),
        }
    }
}

/// Whether the path names a parameter that the entity's shader lacks.
fn lacks_parameter(model: &Model, spec: &EntitySpec, path: &str) -> bool {
    let [component, field, parameter, ..] = path.split('.').collect::<Vec<_>>()[..] else { return false };
    let fields = model.schemas.get(component).and_then(|schema| schema.shader_fields());
    let shader = fields
        .filter(|[_, params]| *params == field)
        .and_then(|[shader, _]| model.shader(spec.component_as(component, &model.schemas)?.get(shader)?.as_text()?));
    shader.is_some_and(|shader| FieldSchema::find(&shader.params, parameter).is_none())
}

/// Whether the id is that of a hero or a traveller, or of a child of one, in any world.
fn may_arrive(model: &Model, id: &str) -> bool {
    let root = id.split('/').next().unwrap_or(id);
    let mut specs = model.worlds.values().filter_map(|world| world.entities.get(root));
    specs.any(|spec| spec.component(Traveller::NAME).is_some() || is_authored_hero(spec, &model.schemas))
}
