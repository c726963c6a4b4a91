//! What is selected or inspected.

use weft_engine::prelude::Tilemap;

use super::{Panel, Request, Tool, Views, Workspace};
use crate::document::{Subject, Symbol};

impl Workspace {
    pub fn select(&mut self, subjects: impl IntoIterator<Item = Subject>) {
        let subjects: Vec<_> = subjects.into_iter().collect();
        if subjects != self.selection || self.inspected.is_some() {
            (self.selection, self.inspected) = (subjects, None);
            self.selection_number += 1;
            if matches!(self.tool, Tool::Paint(_)) && self.tile_layer().is_none() {
                self.tool = Tool::Select;
            }
            self.context.request_repaint();
        }
    }

    pub fn toggle_selected(&mut self, subject: Subject) {
        let mut subjects: Vec<_> =
            self.selection.iter().filter(|other| other.scope == subject.scope).cloned().collect();
        match subjects.iter().position(|other| *other == subject) {
            Some(place) => _ = subjects.remove(place),
            None => subjects.push(subject),
        }
        self.select(subjects);
    }

    /// The selected entities that the active viewport shows.
    pub fn placed_selection(&self) -> Vec<Subject> {
        self.selection.iter().filter(|subject| subject.scope == self.views.active).cloned().collect()
    }

    /// The same without those that are locked, of which the designer is told.
    pub fn unlocked_selection(&mut self) -> Vec<Subject> {
        let (model, scope) = (self.model(), self.scope());
        let is_locked =
            |subject: &Subject| Views::is_within(&self.views.locked, &scope, &model.specs(&scope), &subject.id);
        let (locked, free): (Vec<_>, Vec<_>) = self.placed_selection().into_iter().partition(is_locked);
        locked.first().into_iter().for_each(|first| self.tell(format!("{} is locked", model.label(first))));
        free
    }

    /// The selected tile layer, which the tile tools work on.
    pub fn tile_layer(&self) -> Option<(Subject, Tilemap)> {
        let subject = self.selection.first().filter(|subject| subject.scope == self.views.active)?;
        Some((subject.clone(), self.project.model().tile_layer(subject)?))
    }

    pub fn inspect(&mut self, symbol: Symbol) {
        self.select([]);
        self.inspected = Some(symbol);
        self.selection_number += 1;
        self.requests.push(Request::Show(Panel::Inspector));
    }
}
