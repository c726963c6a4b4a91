//! Loads tilesets, from a map or from a file of their own, and adds them to the import.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::describe::describe_tileset;
use super::images::{ASSET_FOLDER, LoadedImage, TiledImageCache, has_image};
use super::legacy::tiles_by_id;
use super::tileset::{MAX_TILES_PER_AXIS, PixelRect, TiledTileset, TilesetList, margin_and_spacing, stated_tile_size};
use crate::common::files::file_stem;
use crate::common::inputs::track_failure;
use crate::common::json::JsonExt;
use crate::common::output::{Import, ImportedFile};
use crate::common::pages::{PicturePage, add_picture, add_tile_sheet};
use crate::error::{ImportResult, TiledError, WithContext};
use crate::tiled::budget::TiledBudget;
use crate::tiled::properties::CustomTypes;
use crate::tiled::source::{self, TiledAttributes, resolve_reference};

/// The tiles of an image collection are laid out by id, so that adding or removing a tile moves no other.
const COLLECTION_COLUMNS: u32 = 16;

/// The output and the budget of an import, with the images and tilesets that it has loaded.
pub struct TiledAssets<'a> {
    pub import: &'a mut Import,
    pub budget: TiledBudget,
    pub custom_types: CustomTypes,
    images: TiledImageCache,
    external_tilesets: HashMap<PathBuf, Rc<TiledTileset>>,
}

impl<'a> TiledAssets<'a> {
    pub fn new(import: &'a mut Import, custom_types: CustomTypes) -> Self {
        Self {
            import,
            budget: TiledBudget::default(),
            custom_types,
            images: TiledImageCache::default(),
            external_tilesets: HashMap::new(),
        }
    }

    /// The image of `owner`, which is in `file`. A placeholder has the size that `owner` states, or `fallback_size`.
    pub fn image(&mut self, file: &Path, owner: &Json, fallback_size: [u32; 2]) -> ImportResult<Rc<LoadedImage>> {
        self.images.load(file, owner, fallback_size, true, &mut self.budget.pixels, self.import)
    }

    /// The pages of an image that is larger than a texture.
    pub fn pages(&mut self, image: &LoadedImage) -> ImportResult<Vec<PicturePage>> {
        add_picture(&image.pixels, ASSET_FOLDER, &image.name, self.import)
    }

    /// Loads the tilesets that the `entries` of a map or a template embed or refer to.
    pub fn tileset_list(&mut self, file: &Path, entries: &[Json]) -> ImportResult<TilesetList> {
        let mut tilesets = Vec::new();
        for entry in entries {
            let tileset = match entry.text("source") {
                "" => self.load_tileset(file, entry.clone())?,
                reference => self.external_tileset(&resolve_reference(file, reference))?,
            };
            tilesets.push((entry.uint("firstgid").max(1), tileset));
        }
        Ok(TilesetList::new(tilesets))
    }

    /// Adds the tileset of a file that is imported by itself.
    pub fn import_tileset(&mut self, path: &Path, source: Json) -> ImportResult<()> {
        self.load_file(path, checked_tileset(path, source)?)?;
        Ok(())
    }

    fn load_file(&mut self, path: &Path, source: Json) -> ImportResult<Rc<TiledTileset>> {
        let tileset = self.load_tileset(path, source).in_file(path)?;
        self.import.set_origin(&tileset.path, path, String::new());
        Ok(tileset)
    }

    fn external_tileset(&mut self, path: &Path) -> ImportResult<Rc<TiledTileset>> {
        if let Some(cached) = self.external_tilesets.get(path) {
            return Ok(cached.clone());
        }
        let source = source::load(path, self.import).map_err(Into::into);
        let tileset = match source.and_then(|source| checked_tileset(path, source)) {
            Ok(source) => self.load_file(path, source)?,
            Err(error) => {
                let cause = if path.starts_with(":") {
                    format!("{} is built into Tiled", path.display())
                } else {
                    error.to_string()
                };
                self.import.note(format!("{cause}; its tiles keep their places, and are drawn in magenta"));
                track_failure(path, cause);
                self.add_stand_in(path)
            }
        };
        self.external_tilesets.insert(path.into(), tileset.clone());
        Ok(tileset)
    }

    /// A tileset with no tiles. It keeps the missing one's place in each layer's list, so no other cell changes.
    fn add_stand_in(&mut self, file: &Path) -> Rc<TiledTileset> {
        let name = file_stem(file);
        let content = ImportedFile::Json(json!({}));
        Rc::new(TiledTileset {
            path: self.import.add(ASSET_FOLDER, &format!("{name}-missing"), ".tileset.json", content),
            name,
            grid_size: [MAX_TILES_PER_AXIS; 2],
            ..TiledTileset::default()
        })
    }

    fn load_tileset(&mut self, file: &Path, source: Json) -> ImportResult<Rc<TiledTileset>> {
        let name = if source.text("name").is_empty() { file_stem(file) } else { source.text("name").into() };
        let tiles = tiles_by_id(&source);
        let images = self.collection_images(file, &source, &tiles)?;
        let sheet = if has_image(&source) { Some(self.image(file, &source, guess_sheet_size(&source))?) } else { None };
        let grid_size = match (&sheet, images.keys().last()) {
            (Some(sheet), _) => sheet_grid_size(sheet, &source),
            (None, Some(&last)) if last >= COLLECTION_COLUMNS * MAX_TILES_PER_AXIS => [MAX_TILES_PER_AXIS; 2],
            (None, _) => [COLLECTION_COLUMNS, MAX_TILES_PER_AXIS],
        };
        let mut tileset = TiledTileset {
            name,
            path: String::new(),
            source,
            tiles,
            sheet,
            images,
            grid_size,
            sprites: RefCell::default(),
        };
        let mut content = describe_tileset(&tileset, &self.custom_types, self.import);
        if let Some(sheet) = &tileset.sheet
            && (sheet.path.is_empty() || grid_size[0].max(grid_size[1]) > MAX_TILES_PER_AXIS)
        {
            add_tile_sheet(&mut content, &sheet.pixels, ASSET_FOLDER, &sheet.name, self.import)?;
        }
        tileset.path = self.import.add(ASSET_FOLDER, &tileset.name, ".tileset.json", ImportedFile::Json(content));
        self.import.count("tilesets", 1);
        Ok(Rc::new(tileset))
    }

    fn collection_images(
        &mut self,
        file: &Path,
        source: &Json,
        tiles: &BTreeMap<u32, Json>,
    ) -> ImportResult<BTreeMap<u32, (Rc<LoadedImage>, PixelRect)>> {
        let mut images = BTreeMap::new();
        for (id, tile) in tiles.iter().filter(|(_, tile)| has_image(tile)) {
            let image =
                self.images.load(file, tile, stated_tile_size(source), false, &mut self.budget.pixels, self.import)?;
            let [x, width] = clamp_span(tile.uints(["x", "width"]), image.pixels.width());
            let [y, height] = clamp_span(tile.uints(["y", "height"]), image.pixels.height());
            images.insert(*id, (image, [x, y, width, height]));
        }
        Ok(images)
    }
}

fn checked_tileset(path: &Path, source: Json) -> ImportResult<Json> {
    match source.text("type") {
        "tileset" => Ok(source),
        "" if source.has("tilewidth") && !source.has("layers") => Ok(source),
        _ => Err(TiledError::NotATileset(path.into()).into()),
    }
}

/// A sheet's columns and rows. As in Tiled, the image decides and not `columns`, and the far edges need no margin.
fn sheet_grid_size(sheet: &LoadedImage, source: &Json) -> [u32; 2] {
    let [width, height] = stated_tile_size(source);
    let [margin, spacing] = margin_and_spacing(source);
    let count = |available: u32, side: u32| (available + spacing).saturating_sub(margin) / (side + spacing);
    [count(sheet.pixels.width(), width), count(sheet.pixels.height(), height)]
}

/// The size of the placeholder for a missing sheet whose size the file does not state.
fn guess_sheet_size(source: &Json) -> [u32; 2] {
    let size = stated_tile_size(source);
    let [margin, spacing] = margin_and_spacing(source);
    let stated = |key, default| Some(source.uint(key)).filter(|count| *count > 0).unwrap_or(default);
    let columns = stated("columns", 32);
    let counts = [columns, stated("tilecount", 1024).div_ceil(columns)];
    [0, 1].map(|axis| margin + counts[axis].min(MAX_TILES_PER_AXIS) * (size[axis] + spacing))
}

/// Clamps a start and a length to the `available` pixels. A length of 0 means all the rest.
fn clamp_span([start, length]: [u32; 2], available: u32) -> [u32; 2] {
    let start = start.min(available.saturating_sub(1));
    [start, if length == 0 { available - start } else { length.min(available - start) }]
}
