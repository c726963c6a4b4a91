//! The ids of a map's entities. A second import finds its entities by them, so they come from Tiled's names and ids,
//! and not from the order of layers and objects.

use std::collections::{HashMap, HashSet};

use serde_json::Value as Json;

use crate::common::json::JsonExt;
use crate::common::names::{UniqueNames, folded, id_name};
use crate::tiled::source::TiledAttributes;

/// The entity with the map's own properties.
pub(super) const MAP_ID: &str = "map";
/// The engine reserves this id.
const GAME_ID: &str = "game";

pub(super) struct EntityIds {
    used: UniqueNames,
    /// The ids of the layers that are yet to be converted, with each group before its contents.
    layers: std::vec::IntoIter<String>,
    /// The entity of each object so far, by its id in Tiled.
    pub objects: HashMap<u32, String>,
}

impl EntityIds {
    /// A layer's id is its name. Of several layers with one name the oldest keeps it, and the others end in their id.
    pub fn of(map: &Json) -> Self {
        let mut used = UniqueNames::default();
        let reserved = [MAP_ID, GAME_ID].map(|id| used.claim(id));
        let layers = all_layers(map);
        let mut ids: Vec<_> = layers.iter().map(|layer| layer_name(layer, &reserved)).collect();
        let mut by_age: Vec<_> = (0..layers.len()).collect();
        by_age.sort_by_key(|index| layers[*index].uint("id"));
        let mut seen = HashSet::new();
        let (oldest, younger): (Vec<_>, Vec<_>) =
            by_age.into_iter().partition(|index| seen.insert(folded(&ids[*index])));
        for index in oldest {
            ids[index] = used.claim(&ids[index]);
        }
        for index in younger {
            // Layers have had ids since Tiled 1.2.
            ids[index] = match layers[index].uint("id") {
                0 => used.claim(&ids[index]),
                number => used.claim(&format!("{}-layer{number}", ids[index])),
            };
        }
        Self { used, layers: ids.into_iter(), objects: HashMap::new() }
    }

    pub fn next_layer(&mut self) -> String {
        self.layers.next().unwrap_or_default()
    }

    /// An object with no id, as before Tiled 0.11, goes by its name, or else by its position.
    pub fn claim_object(&mut self, object: &Json) -> String {
        let [x, y] = object.point(["x", "y"]).map(|coordinate| coordinate as i64);
        let id = self.used.claim(&match (object.uint("id"), object.text("name")) {
            (0, "") => format!("object-at{x}_{y}"),
            (0, name) => format!("object-{}", id_name(name)),
            (number, _) => format!("object-{number}"),
        });
        if object.uint("id") != 0 {
            self.objects.entry(object.uint("id")).or_insert_with(|| id.clone());
        }
        id
    }
}

fn layer_name(layer: &Json, reserved: &[String]) -> String {
    match id_name(if layer.text("name").is_empty() { "layer" } else { layer.text("name") }) {
        name if reserved.contains(&name) => format!("{name}_2"),
        name => name,
    }
}

fn all_layers(group: &Json) -> Vec<&Json> {
    group.list("layers").iter().flat_map(|layer| [layer].into_iter().chain(all_layers(layer))).collect()
}
