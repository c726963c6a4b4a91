//! A tile's class becomes a tag, and so does each of its properties that is true, also by its class's default.

use std::collections::{BTreeMap, HashMap};

use super::tileset::TiledTileset;
use crate::common::json::JsonExt;
use crate::common::names::tag_name;
use crate::common::output::Import;
use crate::tiled::names::SourceNames;
use crate::tiled::notes::quoted;
use crate::tiled::properties::{CustomTypes, as_bool, properties_of};
use crate::tiled::source::TiledAttributes;

/// The tags of a tileset's tiles, by tile id. They depend on no other tileset, since maps share tilesets.
pub(super) struct TileTags(BTreeMap<u32, Vec<String>>);

impl TileTags {
    pub fn of(tileset: &TiledTileset, custom_types: &CustomTypes, import: &mut Import) -> Self {
        // Classes and properties are named apart, so that the class `Water` and the property `water` give one tag.
        let (mut classes, mut flags) = (SourceNames::default(), SourceNames::default());
        let mut true_flags = HashMap::<u32, Vec<String>>::new();
        for (id, tile) in &tileset.tiles {
            classes.insert(tile.class(), false);
            for property in custom_types.with_defaults(tile.class(), "tile", &properties_of(tile)) {
                let name = property.text("name");
                let Some(is_true) = as_bool(&property) else {
                    let text = format!("{} reaches only tile objects, as it cannot be a tag", quoted(name));
                    tileset.note(&text, import);
                    continue;
                };
                flags.insert(name, false);
                if is_true {
                    true_flags.entry(*id).or_default().push(name.into());
                }
            }
        }
        let (classes, flags) = (classes.spelt(tag_name), flags.spelt(tag_name));
        let mut tags = BTreeMap::new();
        for (id, tile) in &tileset.tiles {
            let class = classes.get(tile.class()).filter(|_| !tile.class().is_empty());
            let flags = true_flags.get(id).into_iter().flatten().map(|name| &flags[name]);
            tags.insert(*id, class.into_iter().chain(flags.filter(|tag| Some(*tag) != class)).cloned().collect());
        }
        Self(tags)
    }

    pub fn of_tile(&self, id: u32) -> Vec<String> {
        self.0.get(&id).cloned().unwrap_or_default()
    }
}
