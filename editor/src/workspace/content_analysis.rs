//! What is derived from the documents between edits: the vocabulary, the check of media files, and thumbnails.

use std::sync::Arc;

use weft_engine::prelude::Diagnostic;

use crate::document::{MediaCheck, Model, SymbolIndex};
use crate::task::{Refresh, TaskCrash};
use crate::widgets::{FormSources, Thumbnails};

/// The vocabulary of a larger project is updated in the background.
const MAX_ENTITIES_SCANNED_IN_FRAME: usize = 5000;

/// Derived data, which may lag the documents by a few frames.
pub struct ContentAnalysis {
    context: egui::Context,
    vocabulary: Refresh<SymbolIndex>,
    media: Refresh<MediaCheck>,
    thumbnails: Thumbnails,
    /// The documents as of the last finished edit.
    source: Option<Arc<Model>>,
}

impl ContentAnalysis {
    pub(super) fn new(context: &egui::Context) -> Self {
        Self {
            context: context.clone(),
            vocabulary: Refresh::default(),
            media: Refresh::default(),
            thumbnails: Thumbnails::default(),
            source: None,
        }
    }

    /// The tags and messages that the project uses.
    pub fn vocabulary(&self) -> &SymbolIndex {
        self.vocabulary.value()
    }

    /// Which images, sounds and fonts can be decoded.
    pub fn media(&self) -> &MediaCheck {
        self.media.value()
    }

    /// The cache of pictures of types.
    pub fn thumbnails(&self) -> &Thumbnails {
        &self.thumbnails
    }

    pub(super) fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.media().problems.iter().chain(&self.vocabulary().problems)
    }

    pub(super) fn sources<'a>(&'a self, model: &'a Model) -> FormSources<'a> {
        FormSources { model, vocabulary: self.vocabulary(), thumbnails: &self.thumbnails }
    }

    /// Marks all derived data dirty if `model` differs from the last one given. Returns whether it does.
    pub fn set_source(&mut self, model: &Arc<Model>) -> bool {
        let has_changed = self.source.as_ref().is_none_or(|source| !Arc::ptr_eq(source, model));
        if has_changed {
            self.source = Some(model.clone());
            self.thumbnails.clear();
            self.vocabulary.mark_dirty();
            self.media.mark_dirty();
        }
        has_changed
    }

    /// Takes in finished updates and starts those that are due. One that crashed is tried again after the next edit.
    pub fn update(&mut self, model: &Arc<Model>) -> Result<(), TaskCrash> {
        let scanned = self.vocabulary.poll().map_err(|panic| panic.during("Checking the scripts, tags and messages"));
        let checked = self.media.poll().map_err(|panic| panic.during("Checking the assets"));
        if self.vocabulary.is_due() {
            let entity_count: usize = model.worlds.values().map(|world| world.entities.len()).sum();
            let model = model.clone();
            let scan = move |vocabulary: &mut SymbolIndex| vocabulary.update(&model);
            if entity_count <= MAX_ENTITIES_SCANNED_IN_FRAME {
                self.vocabulary.update_now(scan);
            } else {
                self.vocabulary.update_in_background(&self.context, scan);
            }
        }
        if self.media.is_due() {
            let model = model.clone();
            self.media.update_in_background(&self.context, move |media| media.update(&model));
        }
        scanned.and(checked)
    }
}
