//! A recording or a cue: buttons to hear it, and the form of a cue.

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::audio::Speakers;
use weft_engine::draw::{SoundCue, Soundscape};
use weft_engine::prelude::*;

use crate::document::{ChangeWords, members_of, value_words};
use crate::flows::assets;
use crate::widgets::{FieldMark, Form, labelled, labelled_button, quoted};
use crate::workspace::Workspace;

/// The sound that is being heard. Dropping the preview stops it.
#[derive(Default)]
pub struct SoundPreview {
    speakers: Option<Speakers>,
}

/// Draws the page of the sound at `path`, which lies in `file`.
pub fn show(ui: &mut Ui, workspace: &mut Workspace, path: &Name, file: &Name, preview: &mut SoundPreview) {
    let model = workspace.model();
    let cue = model.sound_cue(path);
    ui.horizontal(|ui| {
        if labelled_button(ui, Icon::Play, "Listen").on_hover_text("Play it once, as the game would").clicked() {
            // A cue keeps its mixer, which knows the variant that it played last.
            let kept = preview.speakers.take().filter(|speakers| cue.is_some() && !speakers.has_failed());
            let speakers = preview.speakers.insert(kept.unwrap_or_default());
            let faults = speakers.play(&model, &Soundscape::default(), &[Sound::effect(path, 1.0, 1.0)]);
            if let Some(fault) = faults.first() {
                workspace.shell_mut().show_error(&fault.text);
            }
        }
        let silence = ui.add_enabled(preview.speakers.is_some(), egui::Button::new(labelled(Icon::Square, "Silence")));
        if silence.on_hover_text("Stop playing it").clicked() {
            preview.speakers = None;
        }
    });
    match cue {
        Some(cue) => cue_form(ui, workspace, path, file, cue),
        None => make_cue_button(ui, workspace, path),
    }
}

fn make_cue_button(ui: &mut Ui, workspace: &mut Workspace, recording: &Name) {
    let button = labelled_button(ui, Icon::Dices, "Make a cue")
        .on_hover_text("Make a sound that plays this with a random pitch, with variants, or on a bus");
    if button.clicked() {
        let label = format!("Make a cue of {}", assets::short_name(recording));
        if let Some(cue) = workspace.edit(&label, |draft| draft.create_sound_cue(recording)) {
            assets::open(workspace, &cue);
        }
    }
}

fn cue_form(ui: &mut Ui, workspace: &mut Workspace, path: &Name, file: &Name, cue: &SoundCue) {
    let (model, values, owner) = (workspace.model(), cue.to_value(), assets::short_name(path));
    let schema = FieldSchema::new("cue", SoundCue::field_type());
    for field in members_of(&schema, &values) {
        // The list as it is written still has the recordings that are missing, which an edit must not drop.
        let written = model.files.get(file).and_then(|file| file.root()?.get(&field.name));
        let value =
            written.filter(|list| list.as_list().is_some()).or(values.get(&field.name)).unwrap_or(&field.default);
        let shown = FieldSchema { name: field.name.replace('_', " ").into(), ..field.clone() };
        let mut form = Form::new(workspace.sources(), None, format!("cue.{}", field.name));
        form.show(ui, &shown, &[value], FieldMark::None).on_hover_text(quoted(&field.doc));
        if let Some(edit) = form.edit {
            let change = ChangeWords::of_edit(owner, &shown.name, &[value], &edit, value_words);
            let new = Some(edit.applied(field, value)).filter(|new| *new != field.default.to_plain());
            let label = format!("Set {} of {owner}", shown.name);
            workspace.edit_value(&label, change, |draft| draft.set_member(file, &[], &field.name, new));
        }
    }
}
