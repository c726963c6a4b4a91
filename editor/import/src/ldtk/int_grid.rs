//! Converts IntGrid values to tiles of a generated tileset of flat colours, each tagged with its value's name.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, UVec2};
use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};
use weft_data::draw::{TileDetails, Tileset};
use weft_data::schema::{Cells, Name, Tile};

use super::images::LdtkImages;
use crate::common::budget::MAX_IMAGE_SIDE;
use crate::common::color::ImportColor;
use crate::common::json::JsonExt;
use crate::common::names::{UniqueNames, tag_name};
use crate::common::options::{CollisionRow, ImportCollision};
use crate::common::output::{Import, MadeName};
use crate::error::{ImportLimit, ImportResult, WithContext};

const MAX_COLUMNS: u32 = 32;
/// LDtk's rules can name no higher value.
const MAX_VALUE: u64 = 999;

/// LDtk does not say which values are solid, so that is guessed from these words in their names.
const SOLID_WORDS: [&str; 9] = ["wall", "solid", "collision", "collider", "ground", "dirt", "stone", "rock", "block"];

/// The values of one IntGrid's definition.
pub(super) struct IntGridValues {
    /// The path of their tileset.
    pub path: String,
    /// Their tileset as far as rules read it.
    pub tagged: Arc<Tileset>,
    values: BTreeMap<u64, IntGridValue>,
    /// The tag of each group of values, by its `uid`.
    groups: BTreeMap<u64, Name>,
}

struct IntGridValue {
    /// It goes by the value's number, so that adding, removing or reordering values moves no tile.
    tile: Tile,
    /// Its own, then its group's.
    tags: Vec<Name>,
    row: CollisionRow,
}

impl IntGridValues {
    /// Adds the tileset for the `definition` of a layer whose cells have this `side`.
    pub fn define(
        definition: &Json,
        side: u32,
        images: &mut LdtkImages<'_>,
        import: &mut Import,
    ) -> ImportResult<Self> {
        let name = definition.text("identifier");
        let identity = format!("layer {}", definition["uid"]);
        let columns = (MAX_IMAGE_SIDE / side).clamp(1, MAX_COLUMNS);
        let numbered = |list: &str, key: &str| -> BTreeMap<u64, &Json> {
            definition.list(list).iter().filter_map(|item| Some((item[key].as_u64()?, item))).collect()
        };
        // Rules tell values and groups apart by their tags, so no two may share one.
        let mut tags = UniqueNames::default();
        let mut values = BTreeMap::new();
        let listed = numbered("intGridValues", "value");
        for (&number, json) in listed.range(1..=MAX_VALUE) {
            let tag = tags.claim(&tag_name(&own_name(json).map_or_else(|| format!("{name} {number}"), Into::into)));
            let index = number as u32 - 1;
            let Some(tile) = Tile::new(0, UVec2::new(index % columns, index / columns)) else { continue };
            let row = CollisionRow {
                key: format!("{}:{number}", definition["uid"]),
                layer: name.into(),
                value: own_name(json).map_or_else(|| number.to_string(), Into::into),
                color: ImportColor::parse_rgb(json.text("color")).to_rgba8(),
                guess: ImportCollision::Sensor,
            };
            import.identify(format!("{identity} value {number}"), MadeName::Tag(tag.clone()));
            values.insert(number, IntGridValue { tile, tags: vec![tag.into()], row });
        }
        let mut groups = BTreeMap::new();
        for (uid, json) in numbered("intGridValuesGroups", "uid") {
            let tag = tag_name(&own_name(json).map_or_else(|| format!("{name} group {uid}"), Into::into));
            groups.insert(uid, Name::from(tags.claim(&tag)));
        }
        let mut tagged = Tileset::default();
        for (number, value) in &mut values {
            value.tags.extend(listed[number]["groupUid"].as_u64().and_then(|uid| groups.get(&uid)).cloned());
            value.row.guess = guess_collision(&value.tags);
            tagged.details.insert(value.tile, TileDetails { tags: value.tags.clone(), ..TileDetails::default() });
        }
        groups.retain(|_, tag| values.values().any(|value| value.tags.contains(tag)));
        for (uid, tag) in &groups {
            import.identify(format!("{identity} group {uid}"), MadeName::Tag(tag.to_string()));
        }
        let path = add_tileset(name, identity, side, &values, images, import).in_layer(name)?;
        Ok(Self { path, tagged: Arc::new(tagged), values, groups })
    }

    /// The tags of a value: its own, then its group's.
    pub fn tags_of(&self, value: u64) -> Option<&[Name]> {
        self.values.get(&value).map(|value| &*value.tags)
    }

    /// The tag of a group that has any values.
    pub fn group_tag(&self, uid: u64) -> Option<&Name> {
        self.groups.get(&uid)
    }

    /// The cells of a layer's instance.
    pub fn cells(&self, instance: &Json, import: &mut Import) -> Cells {
        let width = instance.number_or("__cWid", 1.0).max(1.0) as i32;
        let mut cells = Cells::default();
        for (value, index) in instance.list("intGridCsv").iter().zip(0..).filter(|(value, _)| **value != 0) {
            match value.as_u64().and_then(|value| self.values.get(&value)) {
                Some(value) => cells.set(IVec2::new(index % width, index / width), Some(value.tile)),
                None => import.note(format!(
                    "layer `{}`: the undefined value {value} is left out",
                    instance.text("__identifier")
                )),
            }
        }
        cells
    }
}

fn own_name(json: &Json) -> Option<&str> {
    json["identifier"].as_str().filter(|name| !name.is_empty())
}

fn guess_collision(tags: &[Name]) -> ImportCollision {
    let has_word = |wanted: &[&str]| {
        tags.iter().flat_map(|tag| tag.split('_')).any(|word| wanted.contains(&word.trim_end_matches('s')))
    };
    if has_word(&["oneway"]) || tags.iter().any(|tag| tag.contains("one_way")) {
        ImportCollision::OneWay
    } else if has_word(&["ladder"]) {
        ImportCollision::Ladder
    } else if has_word(&SOLID_WORDS) {
        ImportCollision::Solid
    } else {
        ImportCollision::Sensor
    }
}

fn add_tileset(
    name: &str,
    identity: String,
    side: u32,
    values: &BTreeMap<u64, IntGridValue>,
    images: &mut LdtkImages<'_>,
    import: &mut Import,
) -> ImportResult<String> {
    let grid = values.values().fold(UVec2::ONE, |grid, value| grid.max(value.tile.place() + 1));
    let size = grid.saturating_mul(UVec2::splat(side));
    if size.max_element() > MAX_IMAGE_SIDE {
        return Err(ImportLimit::IntGridImage { values: grid.element_product(), side }.into());
    }
    let colors: BTreeMap<_, _> =
        values.values().map(|value| (value.tile.place().to_array(), value.row.color)).collect();
    let image =
        RgbaImage::from_fn(size.x, size.y, |x, y| Rgba(colors.get(&[x / side, y / side]).copied().unwrap_or([0; 4])));
    let describe = |value: &IntGridValue| {
        let collision = import.choose_collision(value.row.clone()).as_str();
        let tags: Vec<_> = value.tags.iter().map(Name::as_str).collect();
        (value.tile.to_string(), json!({ "collision": collision, "tags": tags }))
    };
    let tiles: Json = values.values().map(describe).collect();
    let tileset = json!({ "image": images.add(name, &image, import)?, "tile_size": [side, side], "tiles": tiles });
    Ok(images.add_tileset(name, identity, tileset, import))
}
