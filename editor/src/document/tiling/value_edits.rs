//! Edits that recolour and delete a value.

use std::collections::BTreeSet;

use weft_engine::content::{ProjectFile, asset_path};
use weft_engine::prelude::*;

use super::rules::TileRulePart;
use super::values::{SourceValue, cell_image};
use crate::document::edits::Draft;
use crate::document::error::{EditError, Edited};
use crate::document::mentions::SymbolKind;
use crate::document::model::{EditScope, EditSubject, Model};
use crate::document::plain::{self, steps};

impl Model {
    /// The tiles of its tileset that a value stands for.
    fn tiles_of_value(&self, value: &SourceValue) -> Vec<Tile> {
        let all = self.tileset(&value.tileset).into_iter().flat_map(|set| &set.details);
        all.filter(|(_, details)| details.tags == value.tags).map(|(tile, _)| *tile).collect()
    }

    /// The layers in which a value is painted, each with those cells. Where its tileset is art, only sources count.
    pub fn cells_of_value(&self, value: &SourceValue) -> Vec<(EditSubject, Vec<IVec2>)> {
        let (tiles, has_only_values) = (self.tiles_of_value(value), self.has_only_values(&value.tileset));
        let types = self.types.keys().cloned().map(EditScope::Type);
        let scopes = types.chain([EditScope::Game]).chain(self.worlds.keys().cloned().map(EditScope::World));
        let painted = |subject: EditSubject| {
            let layer = self.tile_layer(&subject)?;
            let is_of_set =
                |tile: Tile| layer.tilesets.get(tile.set()).and_then(|it| it.0.as_ref()) == Some(&value.tileset);
            let cells = layer.cells.iter().filter(|(_, tile)| is_of_set(*tile) && tiles.contains(&tile.plain()));
            let cells: Vec<_> = cells.map(|(cell, _)| cell).collect();
            let is_source = || self.source_layer(&subject).is_some_and(|source| source.subject == subject);
            (!cells.is_empty() && (has_only_values || is_source())).then_some((subject, cells))
        };
        scopes.flat_map(|scope| self.tile_layers(&scope)).filter_map(painted).collect()
    }

    /// The files of rules that look at a value, and at no other with its name.
    fn rules_of_value(&self, value: &SourceValue) -> BTreeSet<Name> {
        let (mut own, mut shared) = (BTreeSet::new(), BTreeSet::new());
        for source in self.all_source_layers() {
            for other in self.values_of(&source.tilemap).iter().filter(|other| other.tags.contains(&value.name)) {
                let files = if other == value { &mut own } else { &mut shared };
                files.extend(source.readers.iter().filter_map(|reader| reader.rules.clone()));
            }
        }
        &own - &shared
    }

    /// How many rules can never apply without a value.
    pub fn count_rules_needing(&self, value: &SourceValue) -> usize {
        let files = self.rules_of_value(value);
        let rules = files.iter().filter_map(|path| self.tile_rules(path)).flat_map(|rules| rules.rules());
        rules.filter(|rule| rule.pattern.must.values().any(|tag| *tag == value.name)).count()
    }

    fn file_of_asset(&self, path: &Name) -> Edited<Name> {
        Ok(self.asset(path).ok_or_else(|| EditError::MissingFile(path.clone()))?.path().clone())
    }
}

impl Draft {
    /// Gives a value of the source `layer` a flat picture in another colour.
    pub fn recolor_value(&mut self, layer: &Tilemap, value: &SourceValue, color: Color) -> Edited {
        let (file, bytes) = (self.model.file_of_asset(&value.tileset)?, cell_image(layer, color)?);
        for tile in self.model.tiles_of_value(value) {
            match self.remove_own_image(&value.tileset, tile)?.filter(|path| path.ends_with(".png")) {
                Some(path) => self.put(&path, Some(ProjectFile::new(&path, &bytes[..]))),
                None => {
                    let image = self.add_value_image(&value.tileset, &value.name, &bytes)?;
                    self.set_member(&file, &steps(["tiles", &tile.to_string()]), "image", Some(Value::Text(image)))?;
                }
            }
            self.refresh();
        }
        Ok(())
    }

    /// Deletes a value, and erases it wherever it is painted. With `prunes_rules`, the rules that need it go too, and
    /// the others no longer ask about it.
    pub fn delete_value(&mut self, value: &SourceValue, prunes_rules: bool) -> Edited {
        let model = self.model.clone();
        for (subject, cells) in model.cells_of_value(value) {
            let Some(mut layer) = self.model.tile_layer(&subject) else { continue };
            for cell in cells {
                layer.cells.set(cell, None);
            }
            self.set_tile_layer(&subject, &layer)?;
            // Instances then see what their type has lost, and need no override.
            if subject.scope.root().is_some() {
                self.refresh();
            }
        }
        for path in model.rules_of_value(value).iter().filter(|_| prunes_rules) {
            self.prune_rules(path, &value.name)?;
        }
        for tile in model.tiles_of_value(value) {
            self.remove_own_image(&value.tileset, tile)?;
            self.set_member(&model.file_of_asset(&value.tileset)?, &steps(["tiles"]), &tile.to_string(), None)?;
        }
        Ok(())
    }

    fn prune_rules(&mut self, path: &Name, tag: &Name) -> Edited {
        let (model, file) = (self.model.clone(), self.model.file_of_asset(path)?);
        for group in model.tile_rules(path).into_iter().flat_map(|rules| rules.groups()) {
            let (lost, kept): (Vec<_>, Vec<_>) =
                group.rules.iter().partition(|rule| rule.pattern.must.values().any(|asked| asked == tag));
            if kept.is_empty() && !lost.is_empty() {
                self.remove_tile_part(&file, &TileRulePart::Group(group.id.clone()))?;
                continue;
            }
            for rule in lost {
                self.remove_tile_part(&file, &TileRulePart::Rule(rule.id.clone()))?;
            }
            for old in kept {
                let mut new = old.clone();
                new.pattern.must_not.retain(|_, asked| asked != tag);
                new.settings.edge_tags.retain(|asked| asked != tag);
                self.change_tile_rule(&file, old, &new)?;
            }
        }
        Ok(())
    }

    /// Deletes the image of a tile, if nothing else uses it. Returns the path of that file.
    fn remove_own_image(&mut self, tileset: &Name, tile: Tile) -> Edited<Option<Name>> {
        let model = self.model.clone();
        let path = steps(["tiles", &tile.to_string(), "image"]);
        let written = model.asset(tileset).and_then(|file| plain::lookup(file.root()?, &path)?.as_text());
        let own = written.map(asset_path).filter(|path| model.uses(&SymbolKind::Asset.named(path)).len() == 1);
        let Some(file) = own.and_then(|path| model.asset(&path)) else { return Ok(None) };
        // An undo needs the bytes, which are read only on demand.
        file.bytes()?;
        self.put(file.path(), None);
        Ok(Some(file.path().clone()))
    }
}
