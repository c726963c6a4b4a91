//! The project data that forms and pickers draw on.

use egui::Ui;

use super::{Thumbnail, Thumbnails};
use crate::document::{Model, SymbolIndex};

/// What editors take their choices and pictures from.
#[derive(Clone, Copy)]
pub struct FormSources<'a> {
    pub model: &'a Model,
    pub vocabulary: &'a SymbolIndex,
    pub thumbnails: &'a Thumbnails,
}

impl FormSources<'_> {
    /// Draws a thumbnail into `rect`.
    pub fn paint(&self, ui: &Ui, picture: &Thumbnail, rect: egui::Rect) {
        self.thumbnails.paint(ui, self.model, picture, rect);
    }
}
