//! Fills in what an object inherits from its template and its tile.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value as Json;

use crate::common::inputs::track_failure;
use crate::common::json::JsonExt;
use crate::error::{ImportError, ImportResult, TiledError};
use crate::tiled::properties::properties_of;
use crate::tiled::source::{self, Gid, TiledAttributes, as_whole, resolve_reference};
use crate::tiled::tilesets::{TiledAssets, TiledTileset, TilesetList};

/// An object that has any of these has a shape of its own.
const SHAPE_KEYS: [&str; 6] = ["polygon", "polyline", "ellipse", "capsule", "point", "text"];

/// One that cannot be read has no object.
#[derive(Default)]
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
        Ok(ResolvedObject {
            fields: with_inherited(object, base),
            class: chain.iter().map(|owner| owner.class()).rfind(|class| !class.is_empty()).unwrap_or_default().into(),
            properties: chain.into_iter().flat_map(properties_of).collect(),
            tile,
        })
    }

    fn load(&mut self, path: &Path, assets: &mut TiledAssets<'_>) -> ImportResult<Rc<ObjectTemplate>> {
        if let Some(cached) = self.0.get(path) {
            return Ok(cached.clone());
        }
        let source = source::load(path, assets.import).map_err(ImportError::from).and_then(|source| {
            if source["object"].is_object() { Ok(source) } else { Err(TiledError::NotATemplate(path.into()).into()) }
        });
        let template = Rc::new(match source {
            Ok(source) => ObjectTemplate {
                tilesets: assets.tileset_list(path, source.get("tileset").map_or(&[], std::slice::from_ref))?,
                object: source["object"].clone(),
            },
            Err(error) => {
                assets
                    .import
                    .note(format!("{error}; its objects keep their places, and only what they set themselves"));
                track_failure(path, error);
                ObjectTemplate::default()
            }
        });
        self.0.insert(path.into(), template.clone());
        Ok(template)
    }
}

/// The object's attributes, with those of its template's object `base` where Tiled takes them as not set.
fn with_inherited(object: &Json, base: &Json) -> Json {
    let has_size = !object.point(["width", "height"]).contains(&0.0);
    let has_shape = SHAPE_KEYS.iter().any(|key| object.has(key) && object.flag(key, true));
    let mut fields = object.clone();
    for (key, value) in base.as_object().into_iter().flatten() {
        let is_inherited = match key.as_str() {
            "id" | "x" | "y" | "properties" => false,
            "name" => object.text("name").is_empty(),
            "width" | "height" => !has_size,
            shape if SHAPE_KEYS.contains(&shape) => !has_shape,
            _ => !object.has(key),
        };
        if is_inherited {
            fields[key] = value.clone();
        }
    }
    fields
}

/// The tile of an object that has one. Its tileset has no name and no tiles if the gid is in none of `tilesets`.
fn tile_of(object: &Json, tilesets: &TilesetList) -> Option<ObjectTile> {
    let gid = Gid::from_number(as_whole(&object["gid"])?).filter(|gid| gid.without_flags() != 0)?;
    let found = tilesets.find(gid).map(|(index, id)| (tilesets.get(index).clone(), id));
    let (tileset, id) = found.unwrap_or_default();
    Some(ObjectTile { tileset, id, gid })
}
