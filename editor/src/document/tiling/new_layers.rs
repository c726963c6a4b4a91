//! Edits that add sources and layers by rule.

use weft_engine::prelude::*;
use weft_engine::tiling::{TileRuleGroup, TileRuleSet};

use super::layers::RuleSource;
use crate::document::edits::Draft;
use crate::document::error::{ComponentEditError, Edited};
use crate::document::mentions::SymbolKind;
use crate::document::model::{EditScope, EditSubject};
use crate::document::plain;

impl Draft {
    /// Adds a hidden layer for values, whose cells fit the tiles of `tileset`.
    pub fn create_source_layer(&mut self, scope: &EditScope, tileset: &Name) -> Edited<EditSubject> {
        let subject = self.create_tile_layer(scope, Some(tileset))?;
        self.refresh();
        let mut layer = self.model.tile_layer(&subject).ok_or(ComponentEditError::NotATileLayer)?;
        if layer.orientation == Orientation::Orthogonal {
            layer.cell_size = self.model.first_tile_layer(Some(tileset)).cell_size;
        }
        layer.visible = false;
        self.set_tile_layer(&subject, &layer)?;
        self.set_key(&subject, "name", Some("values".into()))?;
        self.refresh();
        Ok(subject)
    }

    /// Adds a file of rules with one group, whose path starts with `stem`. Returns the path.
    pub fn create_tile_rules(&mut self, stem: &str, tileset: &Name, group: TileRuleGroup) -> Edited<Name> {
        let path = self.model.free_asset_path(stem, ".tilerules.json");
        let mut root = TileRuleSet::new(TilesetPath(Some(tileset.clone())), vec![group]).to_plain();
        self.create(SymbolKind::Asset, &path, &path, std::mem::take(plain::record(&mut root)))?;
        self.refresh();
        Ok(path)
    }

    /// Adds a layer by rule that lies on its source.
    pub fn create_layer_by_rule(&mut self, name: &str, source: &EditSubject, rules: &Name) -> Edited<EditSubject> {
        let mut layer = self.model.tile_layer(source).ok_or(ComponentEditError::NotATileLayer)?;
        (layer.tilesets, layer.cells, layer.visible, layer.color) = (Vec::new(), Cells::default(), true, Color::WHITE);
        let position = self.model.specs(&source.scope).global_transform(&source.id).position;
        let subject = self.add_tile_layer(&source.scope, name, position, &layer)?;
        self.link_rules(&subject, source, rules)?;
        Ok(subject)
    }

    /// Adds an empty source like `original` to a scope, with layers that have the rules of its readers. Returns the
    /// layer that stands for its main reader.
    pub fn copy_layers_by_rule(&mut self, scope: &EditScope, original: &RuleSource) -> Edited<EditSubject> {
        let model = self.model.clone();
        let copy = |draft: &mut Self, subject: &EditSubject| {
            let mut layer = model.tile_layer(subject).ok_or(ComponentEditError::NotATileLayer)?;
            layer.cells = Cells::default();
            let position = |layer: &EditSubject| model.specs(&layer.scope).global_transform(&layer.id).position;
            draft.add_tile_layer(scope, &model.label(subject), position(subject) - position(&original.subject), &layer)
        };
        let source = copy(self, &original.subject)?;
        let mut main = source.clone();
        for reader in &original.readers {
            let Some((rules, auto)) = reader.rules.as_ref().zip(model.auto_tiles(&reader.subject)) else { continue };
            let subject = copy(self, &reader.subject)?;
            self.link_rules(&subject, &source, rules)?;
            if !auto.options.is_empty() {
                self.set_field(&subject, AutoTiles::NAME, "options", auto.options.to_value())?;
            }
            if auto.tileset.0.is_some() {
                self.set_field(&subject, AutoTiles::NAME, "tileset", auto.tileset.to_value())?;
            }
            if reader.subject == original.main_reader {
                main = subject;
            }
        }
        self.refresh();
        Ok(main)
    }

    fn link_rules(&mut self, layer: &EditSubject, source: &EditSubject, rules: &Name) -> Edited {
        self.set_field(layer, AutoTiles::NAME, "rules", Value::Text(rules.clone()))?;
        self.refresh();
        self.set_field(layer, AutoTiles::NAME, "source", Value::Link(source.id.clone()))?;
        self.refresh();
        Ok(())
    }
}
