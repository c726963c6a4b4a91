//! Tilesets: from a sheet or from separate images, in a map or in a file of their own.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::rc::Rc;

use serde_json::{Map, Value as Json, json};

use super::data::Gid;
use super::pictures::{LARGEST_SIDE, Picture, has_picture};
use super::source::{self, Fields, Point, beside, stem, tidy, vector};
use super::{ASSETS, Reader, collision, properties, terrain};
use crate::Content;
use crate::output::field_name;

/// How many columns and rows a cell can name.
const PLACES: u32 = 1024;
/// Separate images are laid out by their ids, so that adding or removing one moves no other.
const COLUMNS_OF_IMAGES: u32 = 16;

/// The limits of a tileset's file.
const FARTHEST_OFFSET: f64 = 1e5;
const LONGEST_FRAME_MS: u32 = 1_000_000_000;
const GREATEST_CHANCE: f64 = 1e6;

/// `x`, `y`, width and height.
pub(super) type Region = [u32; 4];

pub(super) struct Tileset {
    pub name: String,
    /// In the project.
    pub path: String,
    pub source: Json,
    /// What the file says of single tiles, by id.
    tiles: BTreeMap<u32, Json>,
    sheet: Option<Rc<Picture>>,
    images: BTreeMap<u32, (Rc<Picture>, Region)>,
    /// Columns and rows.
    extent: [u32; 2],
    /// The images that were made for tile objects, by id.
    pub sprites: RefCell<HashMap<u32, String>>,
}

/// The tilesets of a map or a template, by rising first gid.
pub(super) struct Palette(pub Vec<(u32, Rc<Tileset>)>);

impl Palette {
    /// The index of a tile's set, and its id there.
    pub fn find(&self, gid: Gid) -> Option<(usize, u32)> {
        let index = self.0.partition_point(|(first, _)| *first <= gid.number()).checked_sub(1)?;
        Some((index, gid.number() - self.0[index].0))
    }
}

impl Tileset {
    pub fn tile(&self, id: u32) -> &Json {
        self.tiles.get(&id).unwrap_or(&Json::Null)
    }

    /// The column and row that name a tile, if it exists.
    pub fn place(&self, id: u32) -> Option<[u32; 2]> {
        let [columns, rows] = self.extent;
        let (column, row) = (id.checked_rem(columns)?, id / columns);
        let exists = self.images.contains_key(&id) || self.sheet.is_some() && row < rows;
        (exists && column.max(row) < PLACES).then_some([column, row])
    }

    pub fn key(&self, id: u32) -> Option<String> {
        self.place(id).map(|[column, row]| format!("{column},{row}"))
    }

    pub fn look(&self, id: u32) -> Option<(&Picture, Region)> {
        let [column, row] = self.place(id)?;
        if let Some((picture, region)) = self.images.get(&id) {
            return Some((picture, *region));
        }
        let ([width, height], [margin, spacing]) = measures(&self.source);
        let region = [margin + column * (width + spacing), margin + row * (height + spacing), width, height];
        Some((self.sheet.as_deref()?, region))
    }

    pub fn size_of(&self, id: u32) -> Point {
        self.look(id).map_or([0.0; 2], |(_, [.., width, height])| [width, height].map(f64::from))
    }

    pub fn offset(&self) -> Point {
        self.source["tileoffset"].point(["x", "y"]).map(|part| part.clamp(-FARTHEST_OFFSET, FARTHEST_OFFSET))
    }

    /// The id and the milliseconds of each frame.
    pub fn frames(&self, id: u32) -> Vec<(u32, u32)> {
        let frames = self.tile(id).list("animation").iter();
        let frames =
            frames.map(|frame| (frame.natural("tileid"), frame.natural("duration").clamp(1, LONGEST_FRAME_MS)));
        frames.filter(|(id, _)| self.place(*id).is_some()).collect()
    }
}

impl Reader<'_> {
    pub fn palette(&mut self, file: &Path, entries: &[Json]) -> Result<Palette, String> {
        let mut tilesets = Vec::new();
        for entry in entries {
            let tileset = match entry.text("source") {
                "" => self.tileset(file, entry.clone())?,
                reference => self.external_tileset(&beside(file, reference))?,
            };
            tilesets.push((entry.natural("firstgid").max(1), tileset));
        }
        tilesets.sort_by_key(|(first, _)| *first);
        Ok(Palette(tilesets))
    }

    pub fn external_tileset(&mut self, path: &Path) -> Result<Rc<Tileset>, String> {
        if let Some(known) = self.tilesets.get(path) {
            return Ok(known.clone());
        }
        let source = source::load(path)?;
        if !source.has("tilewidth") || !matches!(source.text("type"), "" | "tileset") {
            return Err(format!("{} is not the map or tileset that was expected", path.display()));
        }
        let tileset = self.tileset(path, source).map_err(|cause| format!("{}: {cause}", path.display()))?;
        self.tilesets.insert(path.into(), tileset.clone());
        Ok(tileset)
    }

    fn tileset(&mut self, file: &Path, source: Json) -> Result<Rc<Tileset>, String> {
        let name = if source.text("name").is_empty() { stem(file) } else { source.text("name").into() };
        let tiles = tiles_by_id(&source);
        let images = self.separate_images(file, &source, &tiles)?;
        let sheet = has_picture(&source).then(|| self.picture(file, &source, likely_size(&source))).transpose()?;
        let extent = match (&sheet, images.keys().last()) {
            (Some(sheet), _) => extent_of(sheet, &source),
            (None, Some(&last)) if last >= COLUMNS_OF_IMAGES * PLACES => [PLACES; 2],
            (None, _) => [COLUMNS_OF_IMAGES, PLACES],
        };
        let (path, sprites) = Default::default();
        let mut tileset = Tileset { name, path, source, tiles, sheet, images, extent, sprites };
        let content = self.describe_tileset(&tileset);
        tileset.path = self.import.add(ASSETS, &tileset.name, ".tileset.json", Content::Json(content));
        self.import.count("tilesets", 1);
        Ok(Rc::new(tileset))
    }

    fn separate_images(
        &mut self,
        file: &Path,
        source: &Json,
        tiles: &BTreeMap<u32, Json>,
    ) -> Result<BTreeMap<u32, (Rc<Picture>, Region)>, String> {
        let mut images = BTreeMap::new();
        for (id, tile) in tiles.iter().filter(|(_, tile)| has_picture(tile)) {
            let picture = self.picture(file, tile, measures(source).0)?;
            let ([x, width], [y, height]) = (
                span(tile.naturals(["x", "width"]), picture.pixels.width()),
                span(tile.naturals(["y", "height"]), picture.pixels.height()),
            );
            images.insert(*id, (picture, [x, y, width, height]));
        }
        Ok(images)
    }

    fn describe_tileset(&mut self, tileset: &Tileset) -> Json {
        let source = &tileset.source;
        if source.text("tilerendersize") == "grid" {
            self.note_on(tileset, "tiles are drawn at their own size, not scaled to the grid");
        }
        if !properties::of(source).is_empty() {
            self.note_on(tileset, "the properties of the set itself are left out");
        }
        let (tile_size, [margin, spacing]) = measures(source);
        let entry = |id: &u32| Some((tileset.key(*id)?, self.describe_tile(tileset, *id)));
        let tiles: Map<_, _> = tileset.tiles.keys().filter_map(entry).filter(|(_, tile)| !tile.is_null()).collect();
        let mut content = json!({
            "image": tileset.sheet.as_ref().map(|sheet| &sheet.path),
            "tile_size": tile_size,
            "margin": margin,
            "spacing": spacing,
            "offset": vector(tileset.offset()),
            "tiles": tiles,
            "terrains": terrain::terrains(source, tileset, self.import),
        });
        let defaults = [Json::Null, json!(0), json!([0, 0]), json!({})];
        content.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !defaults.contains(value)));
        content
    }

    /// Null if there is nothing to say.
    fn describe_tile(&mut self, tileset: &Tileset, id: u32) -> Json {
        let (tile, size, mut entry) = (tileset.tile(id), tileset.size_of(id), Json::Null);
        if let Some((picture, region)) = tileset.images.get(&id) {
            entry["image"] = picture.path.as_str().into();
            if (region[2], region[3]) != picture.pixels.dimensions() {
                entry["region"] = json!(region);
            }
        }
        let (tags, outlines) = (self.tags(tileset, tile), collision::outlines(&tileset.source, tile, size));
        if outlines.contains(&None) {
            self.note_on(tileset, "collision shapes that are points or lines, or cross themselves, are left out");
        }
        let is_one_way = tags.iter().any(|tag| tag == "one_way" || tag == "oneway");
        collision::describe(&mut entry, &outlines.into_iter().flatten().collect::<Vec<_>>(), size, is_one_way);
        let frame = |(id, time)| json!({ "tile": tileset.key(id), "seconds": tidy(f64::from(time) / 1000.0) });
        for (key, list) in [("tags", json!(tags)), ("frames", tileset.frames(id).into_iter().map(frame).collect())] {
            if list != json!([]) {
                entry[key] = list;
            }
        }
        if tile.number("probability", 1.0) != 1.0 {
            entry["chance"] = tidy(tile.number("probability", 1.0).clamp(0.0, GREATEST_CHANCE));
        }
        entry
    }

    /// A tile's class, and its properties that are true.
    fn tags(&mut self, tileset: &Tileset, tile: &Json) -> Vec<String> {
        let mut tags: Vec<_> = [tile.class()].into_iter().filter(|class| !class.is_empty()).map(field_name).collect();
        for property in properties::of(tile) {
            let name = property.text("name");
            match property["value"].as_bool().or_else(|| property.text("value").parse().ok()) {
                Some(true) if !tags.contains(&field_name(name)) => tags.push(field_name(name)),
                Some(_) => {}
                None => self.note_on(tileset, &format!("`{name}` reaches only tile objects, as it cannot be a tag")),
            }
        }
        tags
    }

    pub fn note_on(&mut self, tileset: &Tileset, text: &str) {
        self.import.note(format!("Tileset `{}`: {text}", tileset.name));
    }
}

/// A tile's size; the margin and the spacing.
fn measures(source: &Json) -> ([u32; 2], [u32; 2]) {
    let size = source.naturals(["tilewidth", "tileheight"]).map(|side| side.clamp(1, LARGEST_SIDE));
    (size, source.naturals(["margin", "spacing"]).map(|gap| gap.min(LARGEST_SIDE)))
}

/// As in Tiled, the image decides this rather than `columns`, and needs no margin at its far sides.
fn extent_of(sheet: &Picture, source: &Json) -> [u32; 2] {
    let ([width, height], [margin, spacing]) = measures(source);
    let count = |room: u32, side: u32| (room + spacing).saturating_sub(margin) / (side + spacing);
    [count(sheet.pixels.width(), width), count(sheet.pixels.height(), height)]
}

/// Of a sheet that is missing, in a file that does not give its size.
fn likely_size(source: &Json) -> [u32; 2] {
    let (size, [margin, spacing]) = measures(source);
    let stated = |key, default| Some(source.natural(key)).filter(|count| *count > 0).unwrap_or(default);
    let columns = stated("columns", 32);
    let counts = [columns, stated("tilecount", 1024).div_ceil(columns)];
    [0, 1].map(|axis| margin + counts[axis].min(PLACES) * (size[axis] + spacing))
}

/// A start and a length within `room`, where a length of 0 is all that is left.
fn span([start, length]: [u32; 2], room: u32) -> [u32; 2] {
    let start = start.min(room.saturating_sub(1));
    [start, if length == 0 { room - start } else { length.min(room - start) }]
}

/// JSON from before Tiled 1.2 keys tiles by id, and keeps their properties apart.
fn tiles_by_id(source: &Json) -> BTreeMap<u32, Json> {
    let keyed = |key: &str| {
        let entries = source[key].as_object().into_iter().flatten();
        entries.filter_map(|(id, value)| Some((id.parse::<u32>().ok()?, value.clone())))
    };
    let listed = source.list("tiles").iter().map(|tile| (tile.natural("id"), tile.clone()));
    let mut tiles: BTreeMap<_, _> = listed.chain(keyed("tiles")).filter(|(_, tile)| tile.is_object()).collect();
    for (id, properties) in keyed("tileproperties") {
        tiles.entry(id).or_default()["properties"] = properties;
    }
    tiles
}
