//! Edits that add sources and layers by rule.

use std::collections::BTreeMap;

use weft_engine::content::{is_editor_generated_id, is_valid_id};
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
        let (position, mut layer, _) = self.model.next_tile_layer(scope, Some(tileset));
        if layer.orientation == Orientation::Orthogonal {
            layer.cell_size = self.model.first_tile_layer(Some(tileset)).cell_size;
        }
        layer.visible = false;
        let subject = self.add_named_layer(scope, "ground", Transform::at(position), &layer)?;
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
        let pose = self.model.specs(&source.scope).global_transform(&source.id);
        let subject = self.add_named_layer(&source.scope, name, pose, &layer)?;
        self.link_rules(&subject, source, rules)?;
        Ok(subject)
    }

    /// Adds empty copies of `original` and of its readers to a scope, with their ids and all their components. Returns
    /// the copy of its main reader.
    pub fn copy_layers_by_rule(&mut self, scope: &EditScope, original: &RuleSource) -> Edited<EditSubject> {
        let model = self.model.clone();
        let origin =
            Transform::at(model.specs(&original.subject.scope).global_transform(&original.subject.id).position);
        let readers = original.readers.iter().map(|reader| &reader.subject);
        let layers: Vec<_> = std::iter::once(&original.subject).chain(readers).collect();
        let (mut entries, mut copies) = (Vec::new(), BTreeMap::new());
        for layer in &layers {
            let own = model.entries(std::slice::from_ref(*layer), Some(origin));
            let is_own = |entry: &Record| entry.get("id").and_then(Value::as_text) == Some(&layer.id);
            let mut entry = own.into_iter().find(is_own).ok_or(ComponentEditError::NotATileLayer)?;
            remove_painted(&mut entry);
            if scope.root().is_none() {
                let is_chosen = is_valid_id(&layer.id) && !is_editor_generated_id(&layer.id);
                let id = model.readable_id(scope, &if is_chosen { layer.id.clone() } else { model.label(layer) });
                entry.set("id", Value::Text(id.clone()));
                if id != layer.id {
                    copies.insert(layer.id.clone(), scope.subject(&id));
                }
            }
            entries.push(entry);
        }
        let added = self.insert_copies(scope, entries, &mut copies)?;
        self.refresh();
        let main = layers.iter().zip(added).find(|(layer, _)| ***layer == original.main_reader);
        Ok(main.ok_or(ComponentEditError::NotATileLayer)?.1)
    }

    fn link_rules(&mut self, layer: &EditSubject, source: &EditSubject, rules: &Name) -> Edited {
        self.set_field(layer, AutoTiles::NAME, "rules", Value::Text(rules.clone()))?;
        self.refresh();
        self.set_field(layer, AutoTiles::NAME, "source", Value::Link(source.id.clone()))?;
        self.refresh();
        Ok(())
    }
}

/// Takes out of a layer's entry what holds only for the cells of its own world.
fn remove_painted(entry: &mut Record) {
    let components = plain::record(plain::member(entry, "components"));
    for (component, fields) in [(Tilemap::NAME, &["cells"][..]), (AutoTiles::NAME, &["size", "corner", "mask", "kept"])]
    {
        if let Some(Value::Record(written)) = components.get_mut(component) {
            for field in fields {
                written.remove(field);
            }
        }
    }
}
