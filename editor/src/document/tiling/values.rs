//! The values of a source, such as wall and water: the tiles of its tilesets that have tags.

use std::collections::BTreeSet;
use std::io::Cursor;

use weft_engine::draw::{TileCollision, Tileset};
use weft_engine::prelude::*;

use crate::document::edits::Draft;
use crate::document::error::{ComponentEditError, EditError, Edited, NameError};
use crate::document::mentions::SymbolKind;
use crate::document::model::{EditSubject, Model};
use crate::document::plain::steps;

/// What can be painted into a source.
#[derive(Clone, PartialEq)]
pub struct SourceValue {
    /// Its first tag.
    pub name: Name,
    pub tags: Vec<Name>,
    pub tileset: Name,
    pub tile: Tile,
    /// That of the middle of its picture.
    pub color: Color,
}

/// A value that is yet to be made.
#[derive(Clone)]
pub struct NewSourceValue {
    pub name: String,
    pub color: Color,
    pub collision: TileCollision,
}

impl Model {
    /// The values of a source. Of several tiles with the same tags, the first stands for all.
    pub fn values_of(&self, source: &Tilemap) -> Vec<SourceValue> {
        let mut seen = BTreeSet::new();
        let mut values = Vec::new();
        for path in source.tilesets.iter().filter_map(|path| path.0.as_ref()) {
            let Some(set) = self.tileset(path) else { continue };
            for (tile, details) in &set.details {
                if let Some(name) = details.tags.first().filter(|_| seen.insert(&details.tags)) {
                    let (name, tags) = (name.clone(), details.tags.clone());
                    values.push(SourceValue {
                        name,
                        tags,
                        tileset: path.clone(),
                        tile: *tile,
                        color: middle(set, *tile),
                    });
                }
            }
        }
        values
    }

    /// Checks that a new value's name can be a tag, and that none of `values` has it.
    pub fn check_new_value(&self, name: &str, values: &[SourceValue]) -> Edited {
        self.check_new_name(&SymbolKind::Tag.named(name))?;
        if name == "*" || values.iter().any(|value| value.tags.iter().any(|tag| tag == name)) {
            return Err(NameError::Taken(name.into()).into());
        }
        Ok(())
    }

    /// `{stem}{ending}`, with a number between them if a file has that path.
    pub(super) fn free_asset_path(&self, stem: &str, ending: &str) -> Name {
        let path = |number| if number == 1 { format!("{stem}{ending}") } else { format!("{stem}-{number}{ending}") };
        let taken: BTreeSet<_> = self.assets().keys().map(|path| path.to_lowercase()).collect();
        (1..).map(path).find(|path| !taken.contains(&path.to_lowercase())).unwrap_or_default().into()
    }
}

fn middle(set: &Tileset, tile: Tile) -> Color {
    let pixel = set.picture(tile).and_then(|(image, part)| {
        let center = part.center().as_uvec2();
        center.cmplt(image.size).all().then(|| image.keep_pixels().pixel(center.x, center.y))
    });
    pixel.filter(|[.., alpha]| *alpha > 0).map_or(Color::WHITE, |[red, green, blue, _]| Color([red, green, blue, 255]))
}

impl Draft {
    /// Adds a value to a source's first tileset. A source with none gets one, whose path starts with `stem`.
    ///
    /// The value has an image of its own, so that an imported tileset's image stays as the import made it.
    pub fn add_source_value(&mut self, source: &EditSubject, new: &NewSourceValue, stem: &str) -> Edited {
        let mut layer = self.model.tile_layer(source).ok_or(ComponentEditError::NotATileLayer)?;
        self.model.check_new_value(&new.name, &self.model.values_of(&layer))?;
        let path = match self.model.tilesets_of(source).first() {
            Some(path) => path.clone(),
            None => {
                let path = self.model.free_asset_path(stem, ".tileset.json");
                let root = Record::from([("tile_size", Value::Vec2(layer.cell_size).to_plain())]);
                self.create(SymbolKind::Asset, &path, &path, root)?;
                self.refresh();
                layer.tilesets.push(TilesetPath(Some(path.clone())));
                self.set_tile_layer(source, &layer)?;
                path
            }
        };
        let model = self.model.clone();
        let file = model.asset(&path).ok_or_else(|| EditError::MissingFile(path.clone()))?.path();
        let tile = free_tile(model.tileset(&path).map(AsRef::as_ref)).ok_or(EditError::MissingValue(path.clone()))?;
        let image = self.add_value_image(&path, &new.name, &cell_image(&layer, new.color)?)?;
        let mut details = Record::from([("tags", vec![Name::from(new.name.as_str())].to_value())]);
        if new.collision != TileCollision::None {
            details.set("collision", new.collision.to_value());
        }
        details.set("image", Value::Text(image));
        self.set_member(file, &steps(["tiles"]), &tile.to_string(), Some(Value::Record(details)))?;
        self.refresh();
        Ok(())
    }

    /// Adds the picture of a value beside its tileset. Returns its path.
    pub(super) fn add_value_image(&mut self, tileset: &str, value: &str, bytes: &[u8]) -> Edited<Name> {
        let word: String = value.chars().take(40).map(|it| if it.is_alphanumeric() { it } else { '_' }).collect();
        let stem = &tileset[..tileset.len() - ".tileset.json".len()];
        let image = self.model.free_asset_path(&format!("{stem}-{word}"), ".png");
        let (folder, name) = image.rsplit_once('/').unwrap_or_default();
        self.add_asset(folder, name, bytes)
    }
}

/// A place that no tile has. Beside an image it is in the last rows, which the image never grows to.
fn free_tile(set: Option<&Tileset>) -> Option<Tile> {
    let has_image = set.is_some_and(|set| set.layout.image.0.is_some());
    let rows = (0..Tile::PLACES).map(|row| if has_image { Tile::PLACES - 1 - row } else { row });
    let mut tiles =
        rows.flat_map(|row| (0..Tile::PLACES).filter_map(move |column| Tile::new(0, UVec2::new(column, row))));
    tiles.find(|tile| set.is_none_or(|set| !set.details.contains_key(tile)))
}

/// A PNG of one cell of the layer, in a flat colour.
pub(super) fn cell_image(layer: &Tilemap, color: Color) -> Edited<Vec<u8>> {
    let (size, corner) = (layer.cell_size.ceil().as_uvec2(), layer.cell_box(IVec2::ZERO).min);
    let picture = image::RgbaImage::from_fn(size.x, size.y, |x, y| {
        let is_inside = layer.cell_at(corner + UVec2::new(x, y).as_vec2() + 0.5) == IVec2::ZERO;
        image::Rgba(if is_inside { color.0 } else { [0; 4] })
    });
    let mut bytes = Cursor::new(Vec::new());
    picture.write_with_encoder(image::codecs::png::PngEncoder::new(&mut bytes)).map_err(EditError::other)?;
    Ok(bytes.into_inner())
}
