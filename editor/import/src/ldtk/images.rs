//! A project's images: its tilesets, and the crops that sprites show. Each is read and written once.

use std::collections::BTreeMap;
use std::rc::Rc;

use image::{RgbaImage, imageops};
use serde_json::{Value as Json, json};

use super::project::LdtkProject;
use crate::common::budget::ImportBudget;
use crate::common::cells::tile_key;
use crate::common::files::file_stem;
use crate::common::images::load_or_placeholder;
use crate::common::json::JsonExt;
use crate::common::math::Point;
use crate::common::names::field_name;
use crate::common::output::{Import, ImportedFile};
use crate::error::{ImportLimit, ImportResult};

/// Limit on all pixels that are read and generated, in units of 2^20.
const MAX_MEGAPIXELS: u64 = 512;

pub(super) struct LdtkImages<'a> {
    project: &'a LdtkProject,
    folder: String,
    /// Decoded images, by their path in the LDtk project.
    sources: BTreeMap<String, Rc<RgbaImage>>,
    /// The asset path of each crop, by its source image and rectangle.
    crops: BTreeMap<(String, [u32; 4]), String>,
    /// The asset path of each tileset, by the `uid` of its definition.
    tilesets: BTreeMap<String, String>,
    pixel_budget: ImportBudget,
}

impl<'a> LdtkImages<'a> {
    pub fn new(project: &'a LdtkProject) -> Self {
        Self {
            project,
            folder: format!("assets/{}", project.name),
            sources: BTreeMap::new(),
            crops: BTreeMap::new(),
            tilesets: BTreeMap::new(),
            pixel_budget: ImportBudget::new(MAX_MEGAPIXELS << 20, ImportLimit::Megapixels(MAX_MEGAPIXELS)),
        }
    }

    /// The path of the tileset that a definition becomes.
    pub fn tileset(&mut self, definition: &Json, import: &mut Import) -> ImportResult<String> {
        self.cached_tileset(definition, import, |images, import| {
            let name = definition.text("identifier");
            let size = definition.numbers(["pxWid", "pxHei"]);
            let source = images.source(definition["relPath"].as_str().unwrap_or(name), size, import)?;
            if !definition.list("customData").is_empty() {
                import.note(format!("tileset `{name}`: the custom data of tiles is left out"));
            }
            let [side, margin, spacing] = definition.whole_numbers(["tileGridSize", "padding", "spacing"]);
            Ok(json!({
                "image": images.add(name, &source, import)?, "tile_size": vec![side.max(1); 2],
                "margin": margin, "spacing": spacing, "tiles": tagged_tiles(definition),
            }))
        })
    }

    /// The path of the tileset for a tileset or IntGrid definition. `make` builds the tileset on first use.
    pub fn cached_tileset(
        &mut self,
        definition: &Json,
        import: &mut Import,
        make: impl FnOnce(&mut Self, &mut Import) -> ImportResult<Json>,
    ) -> ImportResult<String> {
        let uid = definition["uid"].to_string();
        if let Some(path) = self.tilesets.get(&uid) {
            return Ok(path.clone());
        }
        let tileset = ImportedFile::Json(make(self, import)?);
        let path = import.add(&self.folder, definition.text("identifier"), ".tileset.json", tileset);
        import.count("tilesets", 1);
        self.tilesets.insert(uid, path.clone());
        Ok(path)
    }

    /// The path of an image that shows `[x, y, width, height]` of a tileset, if the project has that tileset's image.
    pub fn tile(&mut self, tileset_uid: &Json, rect: [f64; 4], import: &mut Import) -> ImportResult<Option<String>> {
        let definition = self.project.definition("tilesets", tileset_uid);
        let Some(relative) = definition["relPath"].as_str() else {
            import.note("LDtk's built-in icons are not in its projects; entities that use them are coloured shapes");
            return Ok(None);
        };
        self.crop(relative, definition.numbers(["pxWid", "pxHei"]), rect, import).map(Some)
    }

    /// The path of an image that shows `[x, y, width, height]` of a file, whose placeholder would have `size`.
    pub fn crop(&mut self, file: &str, size: Point, rect: [f64; 4], import: &mut Import) -> ImportResult<String> {
        let source = self.source(file, size, import)?;
        let [x, y, width, height] = rect.map(|pixels| pixels.round() as u32);
        let (x, y) = (x.min(source.width().saturating_sub(1)), y.min(source.height().saturating_sub(1)));
        let key = (file.to_owned(), [x, y, width, height]);
        if let Some(path) = self.crops.get(&key) {
            return Ok(path.clone());
        }
        let crop = imageops::crop_imm(&*source, x, y, width.max(1), height.max(1)).to_image();
        let stem = file_stem(self.project.path(file));
        let path = self.add(&format!("{stem}-{x}-{y}-{}x{}", crop.width(), crop.height()), &crop, import)?;
        self.crops.insert(key, path.clone());
        Ok(path)
    }

    /// Adds an image to the assets, and returns its path.
    pub fn add(&mut self, name: &str, image: &RgbaImage, import: &mut Import) -> ImportResult<String> {
        self.pixel_budget.spend_image(image.dimensions())?;
        import.add_image(&self.folder, name, image)
    }

    fn source(&mut self, file: &str, size: Point, import: &mut Import) -> ImportResult<Rc<RgbaImage>> {
        if let Some(source) = self.sources.get(file) {
            return Ok(source.clone());
        }
        let source = Rc::new(load_or_placeholder(&self.project.path(file), size.map(|side| side as u32), import));
        self.pixel_budget.spend_image(source.dimensions())?;
        self.sources.insert(file.to_owned(), source.clone());
        Ok(source)
    }
}

/// The column and row of the tile that starts at `pixel` of a tileset's image.
pub(super) fn tile_coords(tileset: &Json, pixel: Point) -> [u32; 2] {
    let [side, margin, spacing] = tileset.numbers(["tileGridSize", "padding", "spacing"]);
    pixel.map(|pixel| ((pixel - margin) / (side + spacing).max(1.0)) as u32)
}

/// The `[x, y, width, height]` of the tile with this id. Ids count row by row.
pub(super) fn tile_rect_by_id(tileset: &Json, id: u64) -> [f64; 4] {
    let [side, margin, spacing, width] = tileset.numbers(["tileGridSize", "padding", "spacing", "pxWid"]);
    let step = (side + spacing).max(1.0);
    let columns = (tileset.number_or("__cWid", ((width - 2.0 * margin) / step).ceil()) as u64).max(1);
    [margin + (id % columns) as f64 * step, margin + (id / columns) as f64 * step, side, side]
}

/// The `tiles` of a tileset's file, with LDtk's enum tags as tags.
fn tagged_tiles(tileset: &Json) -> Json {
    let mut tags = BTreeMap::<_, Vec<_>>::new();
    for tag in tileset.list("enumTags") {
        for id in tag.list("tileIds").iter().filter_map(Json::as_u64) {
            let [x, y, ..] = tile_rect_by_id(tileset, id);
            let [column, row] = tile_coords(tileset, [x, y]);
            tags.entry((row, column)).or_default().push(field_name(tag.text("enumValueId")));
        }
    }
    tags.into_iter().map(|((row, column), tags)| (tile_key([column, row]), json!({ "tags": tags }))).collect()
}
