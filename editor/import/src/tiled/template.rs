//! Fills in what an object takes from its template and its tile.

use std::path::Path;
use std::rc::Rc;

use serde_json::Value as Json;

use super::data::Gid;
use super::source::{self, Fields, as_int, beside};
use super::tileset::{Palette, Tileset};
use super::{Reader, properties};

pub(super) struct Template {
    object: Json,
    palette: Palette,
}

/// An object with all that it inherits.
pub(super) struct Object {
    pub fields: Json,
    pub class: String,
    /// Of two with one name, the later counts.
    pub properties: Vec<Json>,
    pub tile: Option<Tile>,
}

pub(super) struct Tile {
    pub set: Rc<Tileset>,
    pub id: u32,
    pub gid: Gid,
}

impl Reader<'_> {
    pub fn resolve(&mut self, file: &Path, palette: &Palette, object: &Json) -> Result<Object, String> {
        let template = match object.text("template") {
            "" => None,
            reference => Some(self.template(&beside(file, reference))?),
        };
        let base = template.as_ref().map_or(&Json::Null, |template| &template.object);
        let tile = tile_of(object, palette).or_else(|| tile_of(base, &template.as_ref()?.palette));
        let layers = [tile.as_ref().map_or(&Json::Null, |tile| tile.set.tile(tile.id)), base, object];
        let fields = [base, object].into_iter().filter_map(Json::as_object).flatten();
        Ok(Object {
            fields: fields.map(|(key, value)| (key.clone(), value.clone())).collect(),
            class: layers.iter().map(|layer| layer.class()).rfind(|class| !class.is_empty()).unwrap_or_default().into(),
            properties: layers.into_iter().flat_map(properties::of).collect(),
            tile,
        })
    }

    fn template(&mut self, path: &Path) -> Result<Rc<Template>, String> {
        if let Some(known) = self.templates.get(path) {
            return Ok(known.clone());
        }
        let source = source::load(path)?;
        if !source["object"].is_object() {
            return Err(format!("{} is no template: it has no object", path.display()));
        }
        let palette = self.palette(path, source.get("tileset").map_or(&[], std::slice::from_ref))?;
        let template = Rc::new(Template { object: source["object"].clone(), palette });
        self.templates.insert(path.into(), template.clone());
        Ok(template)
    }
}

fn tile_of(object: &Json, palette: &Palette) -> Option<Tile> {
    let gid = Gid::from_number(as_int(&object["gid"])?)?;
    let (index, id) = palette.find(gid)?;
    let set = palette.0[index].1.clone();
    set.place(id).map(|_| Tile { set, id, gid })
}
