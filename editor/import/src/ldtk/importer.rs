//! The state that every step of an LDtk import reads and adds to.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

use serde_json::Value as Json;

use super::background::LdtkBackgrounds;
use super::images::LdtkImages;
use super::int_grid::IntGridValues;
use super::project::LdtkProject;
use super::rules::{RuleFile, RuleFiles};
use super::tileset::LdtkTileset;
use crate::common::json::JsonExt;
use crate::common::names::UniqueNames;
use crate::common::output::Import;
use crate::error::ImportResult;

pub(super) struct LdtkImporter<'a> {
    pub project: &'a LdtkProject,
    pub import: &'a mut Import,
    pub images: LdtkImages<'a>,
    pub backgrounds: LdtkBackgrounds,
    pub component_names: UniqueNames,
    /// These two are by the `uid` of their definitions.
    tilesets: BTreeMap<String, Rc<LdtkTileset<'a>>>,
    int_grids: BTreeMap<String, Rc<IntGridValues>>,
    rule_files: RuleFiles,
}

impl<'a> LdtkImporter<'a> {
    pub fn new(project: &'a LdtkProject, import: &'a mut Import) -> Self {
        Self {
            project,
            import,
            images: LdtkImages::new(project),
            backgrounds: LdtkBackgrounds::default(),
            component_names: UniqueNames::default(),
            tilesets: BTreeMap::new(),
            int_grids: BTreeMap::new(),
            rule_files: RuleFiles::default(),
        }
    }

    /// The tileset with this `uid`, which is added on first use. `None` if it has no image.
    pub fn tileset(&mut self, uid: &Json) -> ImportResult<Option<Rc<LdtkTileset<'a>>>> {
        let definition = self.project.definition("tilesets", uid);
        if !definition.has("relPath") {
            return Ok(None);
        }
        let tileset = match self.tilesets.entry(uid.to_string()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Rc::new(LdtkTileset::define(definition, &mut self.images, self.import)?)),
        };
        Ok(Some(tileset.clone()))
    }

    /// The values of an IntGrid's `definition`, whose tileset is added on first use.
    pub fn int_grid(&mut self, definition: &Json, side: u32) -> ImportResult<Rc<IntGridValues>> {
        let values = match self.int_grids.entry(definition["uid"].to_string()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Rc::new(IntGridValues::define(definition, side, &mut self.images, self.import)?))
            }
        };
        Ok(values.clone())
    }

    /// The rules of an auto layer's `definition`, for tiles of `tileset`. `None` if one file cannot hold them.
    pub fn rule_file(
        &mut self,
        definition: &Json,
        values: &IntGridValues,
        tileset: &LdtkTileset<'_>,
    ) -> ImportResult<Option<Rc<RuleFile>>> {
        // The file with the layer's name is that of its usual tileset, whichever level comes first.
        if let Some(usual) = self.tileset(&definition["tilesetDefUid"])? {
            self.rule_files.get(&self.images.folder, definition, values, &usual, self.import);
        }
        Ok(self.rule_files.get(&self.images.folder, definition, values, tileset, self.import))
    }
}
