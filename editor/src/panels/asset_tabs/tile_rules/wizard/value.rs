//! The value that the wizard's rules are for: one that a source has, or a new one.

use egui::{TextEdit, Ui};
use weft_engine::prelude::Name;

use crate::document::{Edited, Model, NewSourceValue, RuleSource, SourceValue};
use crate::theme::ROW_HEIGHT;
use crate::widgets::{PickerEntry, blank_value, dropdown, popup, row, search_list, value_form};
use crate::workspace::Workspace;

/// The choice, and the sources to choose from.
pub struct WizardValue {
    sources: Vec<RuleSource>,
    /// The index of the source. With none, a new one is made.
    source: Option<usize>,
    /// A value of that source. With none, `new` is added.
    existing: Option<Name>,
    new: NewSourceValue,
    /// The rules are for a new layer, which may have a new source.
    may_add_source: bool,
}

impl WizardValue {
    /// Starts with the first value that `has_rules` does not hold for, or else with a new one.
    pub fn new(
        model: &Model,
        sources: Vec<RuleSource>,
        may_add_source: bool,
        has_rules: impl Fn(&SourceValue) -> bool,
    ) -> Self {
        let values = sources.first().map(|source| model.values_of(&source.tilemap)).unwrap_or_default();
        let existing = values.iter().find(|value| !has_rules(value)).map(|value| value.name.clone());
        let mut new = blank_value(&values);
        if values.is_empty() {
            new.name = "wall".into();
        }
        Self { source: (!sources.is_empty()).then_some(0), sources, existing, new, may_add_source }
    }

    /// The source, unless it is yet to be made.
    pub fn source(&self) -> Option<&RuleSource> {
        self.sources.get(self.source?)
    }

    /// The value's tag.
    pub fn tag(&self) -> Name {
        self.existing.clone().unwrap_or_else(|| self.new.name.trim().into())
    }

    /// The value, if it is yet to be made.
    pub fn to_add(&self) -> Option<NewSourceValue> {
        self.existing.is_none().then(|| NewSourceValue { name: self.tag().to_string(), ..self.new.clone() })
    }

    /// Checks the name of a new value.
    pub fn check(&self, model: &Model) -> Edited {
        let values = self.source().map(|source| model.values_of(&source.tilemap)).unwrap_or_default();
        self.to_add().map_or(Ok(()), |new| model.check_new_value(&new.name, &values))
    }

    /// Draws the list, and the form of a new value.
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace) {
        // Rules that no layer uses have no source to add a value to.
        if self.sources.is_empty() && !self.may_add_source {
            row(ui, "value", None, |ui| {
                let name = TextEdit::singleline(&mut self.new.name).align(egui::Align2::LEFT_CENTER);
                ui.add_sized([ui.available_width(), ROW_HEIGHT], name).accessible_name("Name of the value");
            });
            return;
        }
        row(ui, "value", None, |ui| {
            let button = dropdown(ui, "Value of the rules", self.existing.as_deref().unwrap_or("A new value"), None)
                .on_hover_text("What you will paint, and the rules give tiles to");
            let model = workspace.project().model();
            if let Some(chosen) = popup(&button, |ui| search_list(ui, workspace.sources(), self.entries(model))) {
                (self.source, self.existing) = chosen;
            }
        });
        if self.existing.is_none() {
            value_form(ui, &mut self.new);
        }
    }

    fn entries(&self, model: &Model) -> Vec<PickerEntry<(Option<usize>, Option<Name>)>> {
        let mut entries = Vec::new();
        for (index, source) in self.sources.iter().enumerate() {
            let note = format!("in {}", model.label(&source.subject));
            for value in model.values_of(&source.tilemap) {
                entries
                    .push(PickerEntry::new((Some(index), Some(value.name.clone())), value.name.as_str()).noted(&note));
            }
            entries.push(PickerEntry::new((Some(index), None), "A new value").noted(note));
        }
        if self.may_add_source {
            entries.push(PickerEntry::new((None, None), "A new value").noted("in a new source"));
        }
        entries
    }
}
