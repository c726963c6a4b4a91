//! A project's images: its tilesets, and the parts cut out for sprites. Each is read and written once.

use std::collections::BTreeMap;
use std::rc::Rc;

use image::{RgbaImage, imageops};
use serde_json::{Value as Json, json};

use super::json::Lookup;
use super::project::Project;
use crate::output::{LARGEST, field_name};
use crate::{Content, Import};

/// The most pixels that are read and made in all, as a small file can ask for large images over and over.
const MOST_PIXELS: u64 = 2 * LARGEST;

pub(super) struct Pictures<'a> {
    project: &'a Project,
    folder: String,
    /// By the path in the LDtk project.
    sources: BTreeMap<String, Rc<RgbaImage>>,
    /// The paths of assets, by their source and the part of it.
    parts: BTreeMap<(String, [u32; 4]), String>,
    /// The paths of tilesets, by `uid`.
    tilesets: BTreeMap<String, String>,
    pixels: u64,
}

impl<'a> Pictures<'a> {
    pub fn new(project: &'a Project) -> Self {
        let (sources, parts, tilesets) = Default::default();
        Self { project, folder: format!("assets/{}", project.name), sources, parts, tilesets, pixels: 0 }
    }

    /// The path of the tileset that a definition becomes.
    pub fn tileset(&mut self, definition: &Json, import: &mut Import) -> Result<String, String> {
        self.tileset_once(definition, import, |pictures, import| {
            let (name, size) = (definition.text("identifier"), definition.numbers(["pxWid", "pxHei"]));
            let source = pictures.source(definition["relPath"].as_str().unwrap_or(name), size, import)?;
            if !definition.list("customData").is_empty() {
                import.note(format!("tileset `{name}`: the custom data of tiles is left out"));
            }
            let [side, margin, spacing] = definition.numbers(["tileGridSize", "padding", "spacing"]).map(|n| n as u32);
            Ok(json!({
                "image": pictures.add(name, &source, import)?, "tile_size": vec![side.max(1); 2],
                "margin": margin, "spacing": spacing, "tiles": tagged_tiles(definition),
            }))
        })
    }

    /// The path of the tileset for a definition of any kind. It is made when it is first asked for.
    pub fn tileset_once(
        &mut self,
        definition: &Json,
        import: &mut Import,
        make: impl FnOnce(&mut Self, &mut Import) -> Result<Json, String>,
    ) -> Result<String, String> {
        let uid = definition["uid"].to_string();
        if let Some(path) = self.tilesets.get(&uid) {
            return Ok(path.clone());
        }
        let tileset = Content::Json(make(self, import)?);
        let path = import.add(&self.folder, definition.text("identifier"), ".tileset.json", tileset);
        import.count("tilesets", 1);
        self.tilesets.insert(uid, path.clone());
        Ok(path)
    }

    /// The path of an image that shows `[x, y, width, height]` of a tileset, if the project has that tileset's image.
    pub fn tile(&mut self, tileset_uid: &Json, rect: [f64; 4], import: &mut Import) -> Result<Option<String>, String> {
        let definition = self.project.definition("tilesets", tileset_uid);
        let Some(relative) = definition["relPath"].as_str() else {
            import.note("LDtk's built-in icons are not in its projects; entities that use them are coloured shapes");
            return Ok(None);
        };
        self.part(relative, definition.numbers(["pxWid", "pxHei"]), rect, import).map(Some)
    }

    /// The path of an image that shows `[x, y, width, height]` of a file, whose placeholder would have `size`.
    pub fn part(&mut self, file: &str, size: [f64; 2], rect: [f64; 4], import: &mut Import) -> Result<String, String> {
        let source = self.source(file, size, import)?;
        let [x, y, width, height] = rect.map(|pixels| pixels.round() as u32);
        let (x, y) = (x.min(source.width().saturating_sub(1)), y.min(source.height().saturating_sub(1)));
        let key = (file.to_owned(), [x, y, width, height]);
        if let Some(path) = self.parts.get(&key) {
            return Ok(path.clone());
        }
        let part = imageops::crop_imm(&*source, x, y, width.max(1), height.max(1)).to_image();
        let stem = self.project.path(file).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let path = self.add(&format!("{stem}-{x}-{y}-{}x{}", part.width(), part.height()), &part, import)?;
        self.parts.insert(key, path.clone());
        Ok(path)
    }

    pub fn add(&mut self, name: &str, picture: &RgbaImage, import: &mut Import) -> Result<String, String> {
        self.spend(picture)?;
        import.add_image(&self.folder, name, picture)
    }

    fn source(&mut self, file: &str, size: [f64; 2], import: &mut Import) -> Result<Rc<RgbaImage>, String> {
        if let Some(source) = self.sources.get(file) {
            return Ok(source.clone());
        }
        let source = Rc::new(import.image_or_placeholder(&self.project.path(file), size.map(|side| side as u32)));
        self.spend(&source)?;
        self.sources.insert(file.to_owned(), source.clone());
        Ok(source)
    }

    fn spend(&mut self, picture: &RgbaImage) -> Result<(), String> {
        self.pixels += u64::from(picture.width()) * u64::from(picture.height());
        if self.pixels > MOST_PIXELS {
            return Err(format!("its images come to more than {} megapixels", MOST_PIXELS >> 20));
        }
        Ok(())
    }
}

/// The column and row of the tile that starts at `pixel` of a tileset's image.
pub(super) fn place(tileset: &Json, pixel: [f64; 2]) -> [u32; 2] {
    let [side, margin, spacing] = tileset.numbers(["tileGridSize", "padding", "spacing"]);
    pixel.map(|pixel| ((pixel - margin) / (side + spacing).max(1.0)) as u32)
}

/// The `[x, y, width, height]` of the tile with a running number.
pub(super) fn numbered_tile(tileset: &Json, id: u64) -> [f64; 4] {
    let [side, margin, spacing, width] = tileset.numbers(["tileGridSize", "padding", "spacing", "pxWid"]);
    let step = (side + spacing).max(1.0);
    let columns = (tileset.number_or("__cWid", ((width - 2.0 * margin) / step).ceil()) as u64).max(1);
    [margin + (id % columns) as f64 * step, margin + (id / columns) as f64 * step, side, side]
}

fn tagged_tiles(tileset: &Json) -> Json {
    let mut tags = BTreeMap::<_, Vec<_>>::new();
    for tag in tileset.list("enumTags") {
        for id in tag.list("tileIds").iter().filter_map(Json::as_u64) {
            let [x, y, ..] = numbered_tile(tileset, id);
            let [column, row] = place(tileset, [x, y]);
            tags.entry((row, column)).or_default().push(field_name(tag.text("enumValueId")));
        }
    }
    tags.into_iter().map(|((row, column), tags)| (format!("{column},{row}"), json!({ "tags": tags }))).collect()
}
