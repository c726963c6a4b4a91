//! Fills in what an object inherits from its template and its tile.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value as Json;

use crate::common::json::JsonExt;
use crate::error::{ImportResult, TiledError};
use crate::tiled::properties::properties_of;
use crate::tiled::source::{self, Gid, TiledAttributes, as_int, resolve_reference};
use crate::tiled::tilesets::{TiledAssets, TiledTileset, TilesetList};

struct ObjectTemplate {
    object: Json,
    tilesets: TilesetList,
}

/// An object with all that it inherits.
pub(super) struct ResolvedObject {
    pub fields: Json,
    pub class: String,
    /// Inherited properties first. Of two properties with the same name, the later one wins.
    pub properties: Vec<Json>,
    pub tile: Option<ObjectTile>,
}

/// The tile that an object shows.
pub(super) struct ObjectTile {
    pub tileset: Rc<TiledTileset>,
    pub id: u32,
    pub gid: Gid,
}

/// The templates that are loaded, by path.
#[derive(Default)]
pub(super) struct TemplateCache(HashMap<PathBuf, Rc<ObjectTemplate>>);

impl TemplateCache {
    /// Resolves an object of the map in `file`, whose tilesets are `tilesets`.
    pub fn resolve(
        &mut self,
        file: &Path,
        tilesets: &TilesetList,
        object: &Json,
        assets: &mut TiledAssets<'_>,
    ) -> ImportResult<ResolvedObject> {
        let template = match object.text("template") {
            "" => None,
            reference => Some(self.load(&resolve_reference(file, reference), assets)?),
        };
        let base = template.as_ref().map_or(&Json::Null, |template| &template.object);
        let tile = tile_of(object, tilesets).or_else(|| tile_of(base, &template.as_ref()?.tilesets));
        let chain = [tile.as_ref().map_or(&Json::Null, |tile| tile.tileset.tile(tile.id)), base, object];
        let fields = [base, object].into_iter().filter_map(Json::as_object).flatten();
        Ok(ResolvedObject {
            fields: fields.map(|(key, value)| (key.clone(), value.clone())).collect(),
            class: chain.iter().map(|owner| owner.class()).rfind(|class| !class.is_empty()).unwrap_or_default().into(),
            properties: chain.into_iter().flat_map(properties_of).collect(),
            tile,
        })
    }

    fn load(&mut self, path: &Path, assets: &mut TiledAssets<'_>) -> ImportResult<Rc<ObjectTemplate>> {
        if let Some(cached) = self.0.get(path) {
            return Ok(cached.clone());
        }
        let source = source::load(path)?;
        if !source["object"].is_object() {
            return Err(TiledError::NotATemplate(path.into()).into());
        }
        let tilesets = assets.tileset_list(path, source.get("tileset").map_or(&[], std::slice::from_ref))?;
        let template = Rc::new(ObjectTemplate { object: source["object"].clone(), tilesets });
        self.0.insert(path.into(), template.clone());
        Ok(template)
    }
}

fn tile_of(object: &Json, tilesets: &TilesetList) -> Option<ObjectTile> {
    let gid = Gid::from_number(as_int(&object["gid"])?)?;
    let (index, id) = tilesets.find(gid)?;
    let tileset = tilesets.get(index).clone();
    tileset.coords(id).map(|_| ObjectTile { tileset, id, gid })
}
