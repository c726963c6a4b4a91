//! The sheet's lists: of sequences, of entities to preview on, of new tracks, of targets and of fields.

use egui::{Button, Ui};
use indexmap::IndexSet;
use lucide_icons::Icon;
use weft_engine::content::EntitySpec;
use weft_engine::motion::{TrackKind, TrackTarget};
use weft_engine::prelude::*;

use crate::document::{
    EditScope, EditSubject, KeySet, ListedSequence, ListedTrack, Model, TrackHeading, animatable_paths, sequences_of,
};
use crate::flows::assets::short_name;
use crate::flows::sequences::{self, keys};
use crate::widgets::{PickerEntry, Thumbnail, dropdown, labelled, popup, search_long_list};
use crate::workspace::Workspace;

/// In a larger world the list of new tracks has the fields of the first so many entities, the selected ones first.
const MAX_LISTED_ENTITIES: usize = 1000;

/// What the list of new tracks offers.
#[derive(Clone)]
enum NewTrack {
    /// The id of an entity, and the path of its field.
    Field(Name, String),
    /// The same for the camera, whichever entity has it when the sequence plays.
    CameraField(Name, String),
    Events(TrackKind, TrackTarget),
}

pub(super) fn sequence_chooser(ui: &mut Ui, workspace: &mut Workspace, open: Option<&ListedSequence>) {
    let model = workspace.project().model().clone();
    let owner = sequences::selected_owner(workspace).or_else(|| open?.owner.clone());
    let text = open.map_or("Open a sequence", |open| short_name(&open.path));
    let button = dropdown(ui, "Open a sequence", text, None).on_hover_text(open.map_or(text, |open| &open.path));
    let entries = || {
        let known = model.sequences().map(|(path, _)| PickerEntry {
            is_current: open.is_some_and(|open| open.path == *path),
            ..PickerEntry::new(Some(path.clone()), short_name(path))
                .noted(path.rsplit_once('/').and_then(|(folder, _)| folder.strip_prefix("assets/")).unwrap_or_default())
        });
        let new =
            owner.iter().map(|owner| PickerEntry::new(None, format!("A new sequence for {}", model.label(owner))));
        known.chain(new).collect()
    };
    match (popup(&button, |ui| search_long_list(ui, workspace.sources(), entries)), &owner) {
        (Some(Some(path)), _) => sequences::open(workspace, &path),
        (Some(None), Some(owner)) => sequences::create(workspace, owner),
        _ => {}
    }
}

pub(super) fn owner_chooser(ui: &mut Ui, workspace: &mut Workspace, sequence: &ListedSequence) {
    const NAME: &str = "Entity to preview on";
    let model = workspace.project().model().clone();
    let text = sequence.owner.as_ref().map_or("no entity".into(), |owner| model.label(owner));
    let tip = sequence.owner.as_ref().map_or(NAME.into(), |owner| format!("{NAME}: {text} in {}", owner.scope));
    let button = dropdown(ui, NAME, &text, None).on_hover_text(tip);
    let entries = || {
        let scope = workspace.scope();
        let specs = model.specs(&scope);
        let here = specs.values().filter(|spec| sequences_of(spec).contains(&sequence.path));
        let mut all: IndexSet<_> = here.map(|spec| scope.subject(&spec.id)).collect();
        all.extend(model.players_of(&sequence.path));
        let player_count = all.len();
        all.extend(specs.keys().map(|id| scope.subject(id)));
        let entry = |(index, subject): (usize, EditSubject)| {
            let note = if index < player_count { format!("plays it in {}", subject.scope) } else { String::new() };
            PickerEntry {
                is_current: sequence.owner.as_ref() == Some(&subject),
                ..entity_entry(&model, &subject, subject.clone())
            }
            .noted(note)
        };
        all.into_iter().enumerate().map(entry).collect()
    };
    if let Some(owner) = popup(&button, |ui| search_long_list(ui, workspace.sources(), entries)) {
        sequences::open_on(workspace, sequence.path.clone(), Some(owner));
    }
}

fn entity_entry<T>(model: &Model, subject: &EditSubject, value: T) -> PickerEntry<T> {
    PickerEntry::new(value, full_label(model, subject)).pictured(Thumbnail::of(model, subject))
}

/// An entity's name, after that of its parent if it is an inline child.
fn full_label(model: &Model, subject: &EditSubject) -> String {
    match subject.as_child() {
        Some((parent, _)) => format!("{} / {}", model.label(&parent), model.label(subject)),
        None => model.label(subject).into(),
    }
}

/// Each path that a track can write in an entity, with its help.
fn paths_of(model: &Model, spec: &EntitySpec) -> Vec<(String, String)> {
    let components = spec.components.iter().filter_map(|(name, record)| Some((model.schemas.get(name)?, record)));
    let paths = components.flat_map(|(schema, record)| animatable_paths(schema, record));
    paths.map(|(path, field)| (path, field.doc.clone())).collect()
}

pub(super) fn add_track_button(ui: &mut Ui, workspace: &mut Workspace, sequence: &ListedSequence) {
    let button = Button::new(labelled(Icon::Plus, "Add track")).frame_when_inactive(false);
    let button = ui.add(button).accessible_name("Add track").on_hover_text("A field, messages, sounds or held input");
    let chosen = popup(&button, |ui| {
        ui.set_width(380.0);
        search_long_list(ui, workspace.sources(), || new_tracks(workspace, sequence))
    });
    match chosen {
        Some(NewTrack::Field(id, path)) => {
            workspace.add_field_track(&format!("Add a track for {path}"), &id, None, &path)
        }
        Some(NewTrack::CameraField(id, path)) => {
            workspace.add_field_track(&format!("Add a track for {path}"), &id, Some(TrackTarget::Camera), &path);
        }
        Some(NewTrack::Events(kind, target)) => {
            let key = keys::event_key(sequence, kind, workspace.sequence().time(), None);
            let heading = TrackHeading { kind, target, path: Name::default(), is_relative: false };
            workspace.edit_keys(&format!("Add a track for {}", heading.title()), |draft, sequence| {
                Ok(KeySet::from([(draft.add_track(sequence, &heading, vec![key])?, 0)]))
            });
        }
        None => {}
    }
}

fn new_tracks(workspace: &Workspace, sequence: &ListedSequence) -> Vec<PickerEntry<NewTrack>> {
    let model = workspace.project().model();
    let event = |kind, label: &str, icon, help: &str| {
        PickerEntry::new(NewTrack::Events(kind, TrackTarget::This), label)
            .pictured(Thumbnail::Icon(icon))
            .explained(help)
    };
    let mut entries = vec![
        event(TrackKind::Sound, "Sounds", Icon::Volume2, "Each key plays a sound"),
        event(TrackKind::Message, "Messages", Icon::MessageSquare, "Each key sends a message, for a rule or a script"),
        event(TrackKind::HoldInput, "Held input", Icon::Hand, "The player's input does nothing for a while"),
    ];
    let Some((owner, rest)) = sequence.owner.as_ref().zip(workspace.sequence().rest()) else { return entries };
    if let Some(spec) = rest.resolve(&TrackTarget::Camera).and_then(|id| model.spec(&owner.scope.subject(&id))) {
        let own = paths_of(model, &spec).into_iter().filter(|(path, _)| path.split('.').next() == Some(Camera::NAME));
        entries.extend(own.map(|(path, help)| {
            let label = format!("The camera: {path}");
            let entry = PickerEntry::new(NewTrack::CameraField(spec.id.clone(), path), label);
            entry.explained(&help).pictured(Thumbnail::Icon(Icon::Video))
        }));
    }
    let (specs, of_game) = (model.specs(&owner.scope), model.specs(&EditScope::Game));
    let selected = workspace.selection().in_scope(&owner.scope).filter_map(|subject| specs.get(&subject.id));
    let near = selected.chain(specs.subtrees(std::slice::from_ref(owner)));
    let subjects = near.chain(specs.values()).take(MAX_LISTED_ENTITIES).map(|spec| owner.scope.subject(&spec.id));
    let in_game = of_game.keys().filter(|_| matches!(owner.scope, EditScope::World(_)));
    for subject in subjects.chain(in_game.map(|id| EditScope::Game.subject(id))).collect::<IndexSet<_>>() {
        let (name, picture) = (full_label(model, &subject), Thumbnail::of(model, &subject));
        let is_taken = |path: &str| {
            sequence.tracks.iter().any(|track| track.entity.as_ref() == Some(&subject.id) && track.heading.path == path)
        };
        let paths = paths_of(model, &model.spec(&subject).unwrap_or_default());
        entries.extend(paths.into_iter().filter(|(path, _)| !is_taken(path)).map(|(path, help)| {
            let label = format!("{name}: {path}");
            PickerEntry::new(NewTrack::Field(subject.id.clone(), path), label)
                .explained(&help)
                .pictured(picture.clone())
        }));
        if subject != *owner {
            let track = NewTrack::Events(TrackKind::Message, rest.target_of(&subject.id));
            let entry = PickerEntry::new(track, format!("{name}: messages")).pictured(picture);
            entries.push(entry.explained("Each key sends it a message"));
        }
    }
    entries
}

/// Shows the target of `track`, or with `None` that several differ. Returns the one that is chosen.
pub(super) fn target_chooser(
    ui: &mut Ui,
    workspace: &Workspace,
    sequence: &ListedSequence,
    track: Option<&ListedTrack>,
) -> Option<TrackTarget> {
    let model = workspace.project().model();
    let subject_of = |id: &Name| Some(sequence.owner.as_ref()?.scope.subject(id)).filter(|it| model.spec(it).is_some());
    let words = |target: &TrackTarget| match target {
        TrackTarget::Id(id) => subject_of(id).map_or_else(|| id.to_string(), |subject| full_label(model, &subject)),
        _ => TrackHeading::of_field(target.clone(), "").target_words(),
    };
    let button =
        dropdown(ui, "Target of the track", &track.map_or("mixed".into(), |track| words(&track.heading.target)), None);
    let entries = || {
        let general =
            [TrackTarget::This, TrackTarget::Parent, TrackTarget::Hero, TrackTarget::Camera, TrackTarget::Game];
        let mut targets = Vec::from(general);
        let rest = workspace.sequence().rest();
        if let Some((owner, rest)) = sequence.owner.as_ref().zip(rest) {
            let specs = model.specs(&owner.scope);
            targets.extend(own_targets(model, &model.spec(owner).unwrap_or_default()));
            let children = specs.subtrees(std::slice::from_ref(owner)).into_iter().map(|spec| rest.target_of(&spec.id));
            targets.extend(children.filter(|target| matches!(target, TrackTarget::Child(_))));
            if owner.scope.root().is_none() {
                targets.extend(specs.keys().cloned().map(TrackTarget::Id));
            }
        }
        let entry = |target: TrackTarget| {
            let meant = match &target {
                TrackTarget::Id(id) => subject_of(id),
                _ => rest.and_then(|rest| subject_of(&rest.resolve(&target)?)),
            };
            let mut entry = PickerEntry::new(target.clone(), words(&target));
            entry.is_current = track.is_some_and(|track| track.heading.target == target);
            entry.picture =
                Some(meant.as_ref().map_or(Thumbnail::Icon(Icon::CircleDashed), |it| Thumbnail::of(model, it)));
            entry.noted(
                meant
                    .filter(|_| !matches!(target, TrackTarget::Id(_)))
                    .map(|it| model.label(&it))
                    .unwrap_or_default()
                    .as_str(),
            )
        };
        targets.into_iter().map(entry).collect()
    };
    popup(&button, |ui| search_long_list(ui, workspace.sources(), entries))
}

/// The targets that an entity's links and roles give.
fn own_targets(model: &Model, spec: &EntitySpec) -> Vec<TrackTarget> {
    let mut targets = Vec::new();
    for (schema, record) in spec.components.iter().filter_map(|(name, record)| Some((model.schemas.get(name)?, record)))
    {
        let links = schema.fields.iter().filter(|field| field.ty == FieldType::Entity && !field.is_private());
        targets.extend(links.map(|field| TrackTarget::Link(format!("{}.{}", schema.name, field.name).into())));
        let actors = record.get("actors").and_then(Value::as_list).unwrap_or_default();
        targets
            .extend(actors.iter().filter_map(|actor| Some(TrackTarget::Actor(actor.get("role")?.as_text()?.into()))));
    }
    targets
}

/// Lists the target's fields that the keys of `track` fit. Returns the path that is chosen.
pub(super) fn field_chooser(
    ui: &mut Ui,
    workspace: &Workspace,
    sequence: &ListedSequence,
    track: &ListedTrack,
) -> Option<String> {
    let model = workspace.project().model();
    let button = dropdown(ui, "Field of the track", track.heading.title(), None);
    let entries = || {
        let subject = sequence.owner.as_ref().zip(track.entity.as_ref()).map(|(owner, id)| owner.scope.subject(id));
        let spec = subject.and_then(|it| model.spec(&it).or_else(|| model.spec(&EditScope::Game.subject(&it.id))));
        let fits = |path: &str| {
            let other = weft_engine::motion::animated_field(&model.schemas, path);
            track.field.as_ref().is_none_or(|own| other.is_ok_and(|(other, _)| other.ty == own.schema.ty))
        };
        let paths = paths_of(model, &spec.unwrap_or_default()).into_iter().filter(|(path, _)| fits(path));
        paths.map(|(path, help)| PickerEntry::new(path.clone(), path).explained(&help)).collect()
    };
    popup(&button, |ui| search_long_list(ui, workspace.sources(), entries))
}
