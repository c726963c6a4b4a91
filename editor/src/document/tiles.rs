//! Edits to tile layers and tilesets.

use weft_engine::prelude::*;
use weft_engine::tooling::{Terrain, TerrainKind};

use super::{Draft, Edited, FieldEdit, Kind, Model, Scope, Subject, plain, steps};

impl Model {
    pub fn tile_layer(&self, subject: &Subject) -> Option<Tilemap> {
        self.spec(subject)?.component(Tilemap::NAME).map(Tilemap::from_record)
    }

    /// In the file's order.
    pub fn tile_layers(&self, scope: &Scope) -> Vec<Subject> {
        let specs = self.specs(scope);
        specs
            .values()
            .filter(|spec| spec.component(Tilemap::NAME).is_some())
            .map(|spec| scope.subject(&spec.id))
            .collect()
    }

    pub fn tilesets(&self) -> impl Iterator<Item = &Name> {
        self.assets().keys().filter(|path| path.starts_with("assets/") && self.tileset(path).is_some())
    }
}

impl Draft {
    /// An empty layer above the others, with the grid of the last one or else of `tileset`.
    pub fn create_tile_layer(&mut self, scope: &Scope, tileset: Option<&Name>) -> Edited<Subject> {
        let (model, others) = (self.model.clone(), self.model.tile_layers(scope));
        let cell_size = tileset.and_then(|path| model.tileset(path)).map(|set| set.layout.tile_size);
        let mut new = Tilemap::default();
        (new.cell_size, new.layer) = (cell_size.unwrap_or(new.cell_size), -1);
        if let Some(last) = others.last().and_then(|last| model.tile_layer(last)) {
            (new.orientation, new.stagger, new.hex_side) = (last.orientation, last.stagger, last.hex_side);
            (new.cell_size, new.layer) = (last.cell_size, last.layer);
        }
        let position = others.last().map_or(Vec2::ZERO, |last| model.specs(scope).global(&last.id).position);
        let subject = self.place(scope, None, position)?;
        self.set_key(&subject, "name", Some(format!("tiles {}", others.len() + 1).as_str().into()))?;
        self.refresh();
        self.add_component(&subject, Tilemap::NAME)?;
        self.refresh();
        self.set_tile_layer(&subject, &new)?;
        Ok(subject)
    }

    /// Writes the fields in which `new` differs from the layer.
    pub fn set_tile_layer(&mut self, subject: &Subject, new: &Tilemap) -> Edited {
        let model = self.model.clone();
        let (old, schema) =
            model.tile_layer(subject).zip(model.schemas.get(Tilemap::NAME)).ok_or("That is no tile layer")?;
        let mut changed = schema.fields.iter().enumerate().filter(|(index, _)| old.field(*index) != new.field(*index));
        changed.try_for_each(|(index, field)| self.set_field(subject, Tilemap::NAME, &field.name, new.field(index)))
    }

    /// A tileset beside an image. Returns its path.
    pub fn create_tileset(&mut self, image: &Name, tile_size: f32) -> Edited<Name> {
        let root = Record::from([
            ("image", Value::Text(image.clone())),
            ("tile_size", Value::Vec2(Vec2::splat(tile_size)).to_plain()),
        ]);
        let path = format!("{}.tileset.json", image.rsplit_once('.').map_or(image.as_str(), |(stem, _)| stem));
        if self.file(&path).is_none() {
            self.create(Kind::Asset, &path, &path, root)?;
        }
        Ok(path.into())
    }

    /// Changes one of a tile's details, which is `present` so far. A default is not written.
    pub fn edit_tile(
        &mut self,
        file: &str,
        tile: Tile,
        (field, present): (&FieldSchema, &Value),
        edit: &FieldEdit,
    ) -> Edited {
        let (path, new) = (steps(["tiles", &tile.to_string()]), edit.applied(field, present));
        self.set_member(file, &path, &field.name, Some(new).filter(|new| *new != field.default.to_plain()))?;
        self.prune(file, &path, 1)
    }

    pub fn set_terrain_kind(&mut self, file: &str, terrain: &str, kind: TerrainKind) -> Edited {
        self.set_member(file, &steps(["terrains", terrain]), "kind", Some(kind.to_value()))
    }

    /// Says in which ways a terrain goes on from a tile, or with `None` that the tile is not of it.
    pub fn set_terrain_tile(&mut self, file: &str, terrain: &str, tile: Tile, ways: Option<u8>) -> Edited {
        let spelt = |ways: u8| {
            let names =
                Terrain::WAYS.iter().enumerate().filter(|(bit, _)| ways >> bit & 1 == 1).map(|(_, (name, _))| *name);
            Value::from(names.collect::<Vec<_>>().join(" ").as_str())
        };
        self.set_member(file, &steps(["terrains", terrain, "tiles"]), &tile.to_string(), ways.map(spelt))
    }

    /// Moves a world on its map.
    pub fn set_map_position(&mut self, world: &Name, position: Vec2) -> Edited {
        let file = self.file_of(&Scope::World(world.clone()))?;
        plain::record(self.at(&file, &steps(["map"]))?).set("position", Value::Vec2(position).to_plain());
        Ok(())
    }
}
