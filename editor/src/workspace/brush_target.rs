//! Which layer a stroke changes: the brush's own, the source of its rules, or a layer by rule over that source.

use weft_engine::prelude::Tilemap;

use super::{UiError, UiResult, Workspace};
use crate::document::{EditSubject, RuleSource};

impl Workspace {
    /// The source of the brush's layer, or that layer if it is a source.
    pub fn brush_source(&self) -> Option<RuleSource> {
        self.project.model().source_layer(&self.brush_layer()?.0)
    }

    /// The layer whose cells the tile tools read and change. Values go to the source, and other tiles never go to a
    /// source that holds only values.
    pub fn paint_target(&self) -> Option<(EditSubject, Tilemap)> {
        let (subject, layer) = self.brush_layer()?;
        let model = self.project.model();
        match model.source_layer(&subject) {
            Some(source) if self.tools.brush().paints_values() => Some((source.subject, source.tilemap)),
            Some(source) if source.subject == subject && source.holds_only_values => {
                model.tile_layer(&source.main_reader).map(|layer| (source.main_reader, layer))
            }
            _ => Some((subject, layer)),
        }
    }

    /// Refuses if the brush's layer, or the layer that it changes, is locked or hidden in the outline.
    pub fn check_paintable(&self) -> UiResult {
        let specs = self.project.model().specs(&self.views().active);
        let mut layers = self.brush_layer().into_iter().chain(self.paint_target());
        if layers.any(|(layer, _)| self.views().is_locked_or_hidden(&layer.scope, &specs, &layer.id)) {
            return Err(UiError::LayerLocked.into());
        }
        Ok(())
    }
}
