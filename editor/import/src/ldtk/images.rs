//! A project's images: its tilesets, and the crops that sprites show. Each is read and written once.

use std::collections::BTreeMap;
use std::rc::Rc;

use image::{RgbaImage, imageops};
use serde_json::Value as Json;

use super::project::LdtkProject;
use crate::common::budget::ImportBudget;
use crate::common::files::file_stem;
use crate::common::images::load_large_or_placeholder;
use crate::common::json::JsonExt;
use crate::common::math::Point;
use crate::common::output::{Import, ImportedFile, MadeName};
use crate::common::pages;
use crate::error::{ImportLimit, ImportResult};

/// Limit on all pixels that are read and generated, in units of 2^20.
const MAX_MEGAPIXELS: u64 = 512;

pub(super) struct LdtkImages<'a> {
    project: &'a LdtkProject,
    /// Where the project's assets go.
    pub folder: String,
    /// Decoded images, by their path in the LDtk project.
    sources: BTreeMap<String, Rc<RgbaImage>>,
    /// The asset path of each crop, by its source image and rectangle.
    crops: BTreeMap<(String, [u32; 4]), String>,
    pixel_budget: ImportBudget,
}

impl<'a> LdtkImages<'a> {
    pub fn new(project: &'a LdtkProject) -> Self {
        Self {
            project,
            folder: format!("assets/{}", project.name),
            sources: BTreeMap::new(),
            crops: BTreeMap::new(),
            pixel_budget: ImportBudget::new(MAX_MEGAPIXELS << 20, ImportLimit::Megapixels(MAX_MEGAPIXELS)),
        }
    }

    /// Adds the file of a tileset, and returns its path.
    pub fn add_tileset(&self, name: &str, identity: String, tileset: Json, import: &mut Import) -> String {
        import.count("tilesets", 1);
        import.identify(format!("{identity} image"), MadeName::File(tileset.text("image").into()));
        let tiles = tileset["tiles"].as_object().into_iter().flat_map(|tiles| tiles.values());
        for page in tiles.filter_map(|tile| tile["image"].as_str()) {
            let place = page.rsplit("-page-").next().unwrap_or_default();
            import.identify(format!("{identity} page {place}"), MadeName::File(page.into()));
        }
        let path = import.add(&self.folder, name, ".tileset.json", ImportedFile::Json(tileset));
        import.identify(identity, MadeName::File(path.clone()));
        path
    }

    /// Adds the image of a tileset, and names it there.
    pub fn add_tile_sheet(
        &mut self,
        tileset: &mut Json,
        name: &str,
        image: &RgbaImage,
        import: &mut Import,
    ) -> ImportResult<()> {
        self.spend_pixels(image.dimensions().into())?;
        pages::add_tile_sheet(tileset, image, &self.folder, name, import)
    }

    /// Counts an image that is about to be made against the limit.
    pub fn spend_pixels(&mut self, [width, height]: [u32; 2]) -> ImportResult<()> {
        Ok(self.pixel_budget.spend(u64::from(width) * u64::from(height))?)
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

    /// The pixels of a file, whose placeholder would have `size`.
    pub fn source(&mut self, file: &str, size: Point, import: &mut Import) -> ImportResult<Rc<RgbaImage>> {
        if let Some(source) = self.sources.get(file) {
            return Ok(source.clone());
        }
        let source = Rc::new(load_large_or_placeholder(&self.project.path(file), size.map(|side| side as u32), import));
        self.spend_pixels(source.dimensions().into())?;
        self.sources.insert(file.to_owned(), source.clone());
        Ok(source)
    }
}
