//! Which layer a stroke changes: the brush's own, the source of its rules, or a layer by rule over that source.

use weft_engine::prelude::Tilemap;

use crate::document::{EditSubject, RuleSource};
use crate::painting::{CellRect, HandLayer, Stamp};
use crate::workspace::{UiError, UiResult, Workspace};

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

    /// While the tools work on values: the layers by rule over them that are not locked or hidden, the main one first.
    pub fn hand_layers(&self) -> Vec<HandLayer> {
        let Some(mut source) = self.brush_source().filter(|_| self.tools.brush().paints_values()) else {
            return Vec::new();
        };
        let model = self.project.model();
        let specs = model.specs(&source.subject.scope);
        source.readers.sort_by_key(|reader| reader.subject != source.main_reader);
        let layers = source.readers.into_iter().map(|reader| reader.subject);
        layers
            .filter(|layer| !self.views().is_locked_or_hidden(&layer.scope, &specs, &layer.id))
            .filter_map(|subject| {
                Some(HandLayer { name: model.label(&subject), tilemap: model.tile_layer(&subject)?, subject })
            })
            .collect()
    }

    /// A copy of a block of `layer`, the one that the tools change. Values come with the tiles by hand over them.
    pub fn stamp_of_cells(&self, layer: &Tilemap, block: CellRect) -> Stamp {
        let over = self.hand_layers().into_iter().map(|it| (it.name, Stamp::from_layer(&it.tilemap, block, false)));
        let by_hand = over.filter(|(_, stamp)| !stamp.tiles.is_empty()).collect();
        Stamp { by_hand, ..Stamp::from_layer(layer, block, self.tools.brush().paints_values()) }
    }

    /// Writes the layer that the tools change, and the layers by rule `over` it, as one step.
    pub fn write_cells(&mut self, label: &str, subject: &EditSubject, layer: &Tilemap, over: &[HandLayer]) -> UiResult {
        self.try_edit(label, |draft| {
            draft.set_tile_layer(subject, layer)?;
            over.iter().try_for_each(|over| draft.set_tile_layer(&over.subject, &over.tilemap))
        })?;
        let name = self.model().label(subject);
        if !label.ends_with(&format!(" {name}")) {
            self.retitle_step(label, format!("{label} on {name}"));
        }
        Ok(())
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
