//! Shows whatever is selected: entities or types, a component's schema, an asset, or else the scope's settings.

mod asset;
mod components;
mod door_link;
mod entity;
mod input_actions;
mod keying;
mod live;
mod more;
mod rows;
mod schema;
mod settings;
mod shader_params;
mod sound;
mod story;
mod tile_rules;

use egui::Ui;
use weft_engine::prelude::Name;

use crate::document::{EditScope, EditSubject, Symbol, SymbolKind};
use crate::workspace::Workspace;

/// What the inspector keeps between frames.
#[derive(Default)]
pub struct Inspector {
    /// The selection as the frame began: a typed value is confirmed by the very press that may select something else.
    subjects: Vec<EditSubject>,
    symbol: Option<Symbol>,
    revision: u64,
    preview: sound::SoundPreview,
    /// The component to scroll to.
    revealed: Option<Name>,
    /// The revision of the selection that was last shown, with the components of its first entity.
    shown: (u64, Vec<Name>),
}

impl Inspector {
    /// Copies the selection. Call this before any panel can change it.
    pub fn note_selection(&mut self, workspace: &Workspace) {
        if self.symbol.as_ref() != workspace.selection().inspected() {
            self.preview = sound::SoundPreview::default();
        }
        let selection = workspace.selection();
        self.subjects = selection.subjects().to_vec();
        self.symbol = selection.inspected().cloned();
        self.revision = selection.revision();
    }

    /// Scrolls to a component when it is next shown.
    pub fn reveal(&mut self, component: Option<Name>) {
        self.revealed = component;
    }

    /// Draws the panel.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let subjects: Vec<_> = self.subjects.iter().map(|subject| workspace.after_last_edit(subject)).collect();
        ui.push_id(self.revision, |ui| match &self.symbol {
            Some(Symbol { kind: SymbolKind::Asset, name }) => asset::show(ui, workspace, name, &mut self.preview),
            Some(Symbol { name, .. }) => schema::show(ui, workspace, name),
            None if subjects.is_empty() => settings::show(ui, workspace),
            None if subjects[0].scope == EditScope::Live => live::show(ui, workspace, &subjects),
            None => {
                self.reveal_new_component(workspace, &subjects[0]);
                entity::show(ui, workspace, &subjects, &mut self.revealed)
            }
        });
    }

    /// Scrolls to a component that the selection has just got, by whatever way. Of several, it is the one that
    /// required the others.
    fn reveal_new_component(&mut self, workspace: &Workspace, subject: &EditSubject) {
        let model = workspace.model();
        let spec = model.spec(subject).unwrap_or_default();
        let names: Vec<_> = spec.components.iter().map(|(name, _)| name.clone()).collect();
        if self.shown.0 == self.revision && self.revealed.is_none() {
            let new = names.iter().filter(|name| !self.shown.1.contains(name));
            self.revealed = new.max_by_key(|name| model.schemas.missing_requirements([*name]).len()).cloned();
        }
        self.shown = (self.revision, names);
    }
}
