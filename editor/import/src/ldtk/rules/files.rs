//! Writes a file of tile rules for each auto layer, which all levels share.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value as Json;
use weft_data::schema::TilesetPath;
use weft_data::tiling::TileRuleSet;

use super::definition::LayerRules;
use super::rule::RuleContext;
use crate::common::json::JsonExt;
use crate::common::output::{Import, ImportedFile, MadeName};
use crate::ldtk::int_grid::IntGridValues;
use crate::ldtk::tileset::LdtkTileset;

/// A file of rules in the project.
pub(in crate::ldtk) struct RuleFile {
    pub path: String,
    pub rules: LayerRules,
    pub set: Arc<TileRuleSet>,
}

/// The files so far, by the `uid`s of their layer and of a tileset that they serve.
#[derive(Default)]
pub(in crate::ldtk) struct RuleFiles(BTreeMap<(String, String), Option<Rc<RuleFile>>>);

impl RuleFiles {
    /// The rules of a layer's definition, for tiles of `tileset`. `None` if one file cannot hold them.
    /// Tilesets share a file if the rules' tiles lie at the same places in both.
    pub fn get(
        &mut self,
        folder: &str,
        layer: &Json,
        values: &IntGridValues,
        tileset: &LdtkTileset<'_>,
        import: &mut Import,
    ) -> Option<Rc<RuleFile>> {
        let key = (layer["uid"].to_string(), tileset.definition["uid"].to_string());
        if let Some(known) = self.0.get(&key) {
            return known.clone();
        }
        let rules = LayerRules::convert(&RuleContext { layer, values, tileset }, import);
        let siblings =
            Vec::from_iter(self.0.iter().filter(|(it, _)| it.0 == key.0).filter_map(|(_, file)| file.clone()));
        let (name, identity) = match (layer.text("identifier"), format!("layer {} rules", key.0)) {
            (name, identity) if siblings.is_empty() => (name.to_owned(), identity),
            (name, identity) => {
                (format!("{name} {}", tileset.definition.text("identifier")), format!("{identity} for {}", key.1))
            }
        };
        let file = siblings.into_iter().find(|file| file.rules == rules).or_else(|| {
            let set = TileRuleSet::new(TilesetPath(Some(tileset.path.as_str().into())), rules.groups.clone());
            if set.rules().count() > TileRuleSet::MAX_RULES || set.tags().count() > TileRuleSet::MAX_TAGS {
                return None;
            }
            import.count("rules", set.rules().count());
            let path = import.add(folder, &name, ".tilerules.json", ImportedFile::Json(set.to_plain().to_json()));
            import.identify(identity, MadeName::File(path.clone()));
            Some(Rc::new(RuleFile { path, rules, set: Arc::new(set) }))
        });
        self.0.insert(key, file.clone());
        file
    }
}
