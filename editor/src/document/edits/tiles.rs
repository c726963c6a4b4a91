//! Edits to tile layers and tilesets.

use weft_engine::content::GAME_ID;
use weft_engine::draw::{Terrain, TerrainKind};
use weft_engine::prelude::*;

use super::draft::Draft;
use super::field_edit::FieldEdit;
use crate::document::error::{ComponentEditError, Edited};
use crate::document::mentions::SymbolKind;
use crate::document::model::{EditScope, EditSubject, Model};
use crate::document::plain;
use crate::document::plain::steps;

impl Model {
    /// The subject's resolved `tilemap`, if it has one.
    pub fn tile_layer(&self, subject: &EditSubject) -> Option<Tilemap> {
        self.spec(subject)?.component(Tilemap::NAME).map(Tilemap::from_record)
    }

    /// The tile layers of a scope, in the file's order.
    pub fn tile_layers(&self, scope: &EditScope) -> Vec<EditSubject> {
        let specs = self.specs(scope);
        specs
            .values()
            .filter(|spec| spec.component(Tilemap::NAME).is_some())
            .map(|spec| scope.subject(&spec.id))
            .collect()
    }

    /// The tilesets that a layer names and the project has.
    pub fn tilesets_of(&self, layer: &EditSubject) -> Vec<Name> {
        let named = self.tile_layer(layer).into_iter().flat_map(|layer| layer.tilesets).filter_map(|path| path.0);
        named.filter(|path| self.tileset(path).is_some()).collect()
    }

    /// The empty layer that a scope with no other gets for painting with `tileset`.
    pub fn first_tile_layer(&self, tileset: Option<&Name>) -> Tilemap {
        let mut new = Tilemap::default();
        new.cell_size = tileset.and_then(|path| self.tileset(path)).map_or(new.cell_size, |set| set.layout.tile_size);
        new.layer = -1;
        new
    }

    /// The position, the grid and the number of a scope's next layer.
    pub(in crate::document) fn next_tile_layer(
        &self,
        scope: &EditScope,
        tileset: Option<&Name>,
    ) -> (Vec2, Tilemap, usize) {
        let others = self.tile_layers(scope);
        let mut new = self.first_tile_layer(tileset);
        if let Some(last) = others.last().and_then(|last| self.tile_layer(last)) {
            new.orientation = last.orientation;
            new.stagger = last.stagger;
            new.hex_side = last.hex_side;
            new.cell_size = last.cell_size;
            new.layer = last.layer;
        }
        let position = others.last().map_or(Vec2::ZERO, |last| self.specs(scope).global_transform(&last.id).position);
        (position, new, others.len() + 1)
    }

    /// `name` as an id, with a number if the scope has that id already.
    pub(in crate::document) fn readable_id(&self, scope: &EditScope, name: &str) -> Name {
        let word: String = name.chars().map(|it| if it.is_alphanumeric() || it == '-' { it } else { '_' }).collect();
        let specs = self.specs(scope);
        let mut ids = (1..).map(|number| if number == 1 { word.clone() } else { format!("{word}_{number}") });
        ids.find(|id| !id.is_empty() && id != GAME_ID && !specs.contains_key(id)).unwrap_or_default().into()
    }

    /// The paths of all tilesets, those of art before those of values.
    pub fn tilesets(&self) -> impl Iterator<Item = &Name> {
        let all = self.assets().keys().filter(|path| path.starts_with("assets/") && self.tileset(path).is_some());
        let (values, art): (Vec<_>, Vec<_>) = all.partition(|path| self.has_only_values(path));
        art.into_iter().chain(values)
    }
}

impl Draft {
    /// Adds an empty layer above the others, with the grid of the last layer or else of `tileset`.
    pub fn create_tile_layer(&mut self, scope: &EditScope, tileset: Option<&Name>) -> Edited<EditSubject> {
        let (position, new, number) = self.model.next_tile_layer(scope, tileset);
        let subject = self.place(scope, None, position)?;
        self.make_tile_layer(subject, &format!("tiles {number}"), &new)
    }

    /// Adds the layer `new`, with an id that follows from its name.
    pub(in crate::document) fn add_named_layer(
        &mut self,
        scope: &EditScope,
        name: &str,
        pose: Transform,
        new: &Tilemap,
    ) -> Edited<EditSubject> {
        let id = self.model.readable_id(scope, name);
        let mut entry = Record::default();
        if scope.root().is_none() {
            entry.set("id", Value::Text(id.clone()));
        }
        let subject = self.add_entry(scope, None, &id, entry)?;
        self.refresh();
        self.set_field(&subject, Transform::NAME, "position", Value::Vec2(pose.position))?;
        self.refresh();
        self.set_transform(&subject, pose)?;
        self.make_tile_layer(subject, name, new)
    }

    fn make_tile_layer(&mut self, subject: EditSubject, name: &str, new: &Tilemap) -> Edited<EditSubject> {
        self.set_key(&subject, "name", Some(name.into()))?;
        self.refresh();
        self.add_component(&subject, Tilemap::NAME)?;
        self.refresh();
        self.set_tile_layer(&subject, new)?;
        Ok(subject)
    }

    /// Writes the fields in which `new` differs from the layer.
    pub fn set_tile_layer(&mut self, subject: &EditSubject, new: &Tilemap) -> Edited {
        let model = self.model.clone();
        let (old, schema) =
            model.tile_layer(subject).zip(model.schemas.get(Tilemap::NAME)).ok_or(ComponentEditError::NotATileLayer)?;
        for (index, field) in schema.fields.iter().enumerate() {
            if old.field(index) != new.field(index) {
                self.set_field(subject, Tilemap::NAME, &field.name, new.field(index))?;
            }
        }
        Ok(())
    }

    /// Creates a tileset beside an image. Returns the tileset's path.
    pub fn create_tileset(&mut self, image: &Name, tile_size: f32) -> Edited<Name> {
        let root = Record::from([
            ("image", Value::Text(image.clone())),
            ("tile_size", Value::Vec2(Vec2::splat(tile_size)).to_plain()),
        ]);
        let path = self.model.path_beside(image, ".tileset.json");
        if self.file(&path).is_none() {
            self.create(SymbolKind::Asset, &path, &path, root)?;
        }
        Ok(path.into())
    }

    /// Changes one field of a tile's details, whose value is `current`. A default is not written.
    pub fn edit_tile(
        &mut self,
        file: &str,
        tile: Tile,
        (field, current): (&FieldSchema, &Value),
        edit: &FieldEdit,
    ) -> Edited {
        let path = steps(["tiles", &tile.to_string()]);
        let new = edit.applied(field, current);
        self.set_member(file, &path, &field.name, Some(new).filter(|new| *new != field.default.to_plain()))?;
        self.prune(file, &path, 1)
    }

    /// Sets whether a terrain matches tiles by edges, corners or both.
    pub fn set_terrain_kind(&mut self, file: &str, terrain: &str, kind: TerrainKind) -> Edited {
        self.set_member(file, &steps(["terrains", terrain]), "kind", Some(kind.to_value()))
    }

    /// Sets the neighbours into which a terrain continues from a tile, as bits in the order of `Terrain::DIRECTIONS`. `None`
    /// removes the tile from the terrain.
    pub fn set_terrain_tile(&mut self, file: &str, terrain: &str, tile: Tile, neighbours: Option<u8>) -> Edited {
        let to_text = |neighbours: u8| {
            let names = Terrain::DIRECTIONS
                .iter()
                .enumerate()
                .filter(|(bit, _)| neighbours >> bit & 1 == 1)
                .map(|(_, (name, _))| *name);
            Value::from(names.collect::<Vec<_>>().join(" ").as_str())
        };
        self.set_member(file, &steps(["terrains", terrain, "tiles"]), &tile.to_string(), neighbours.map(to_text))
    }

    /// Gives a terrain a kind and tiles, in place of any that it has.
    pub fn set_terrain(&mut self, file: &str, name: &str, terrain: &Terrain) -> Edited {
        self.set_terrain_kind(file, name, terrain.kind)?;
        self.set_member(file, &steps(["terrains", name]), "tiles", None)?;
        terrain.tiles.iter().try_for_each(|(tile, mask)| self.set_terrain_tile(file, name, *tile, Some(*mask)))
    }

    /// Moves a world on its map.
    pub fn set_map_position(&mut self, world: &Name, position: Vec2) -> Edited {
        let file = self.file_of(&EditScope::World(world.clone()))?;
        plain::record(self.at(&file, &steps(["map"]))?).set("position", Value::Vec2(position).to_plain());
        Ok(())
    }
}
