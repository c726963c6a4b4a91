//! Decodes images, reads the sheets that cut them up, and finds the assets that cannot be loaded.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use weft_data::draw::{Animation, Image, Sheet};
use weft_data::schema::{AssetKind, Name, NameMap, Value};

use crate::index::Index;
use crate::reader::Reader;
use crate::settings::bounded;
use crate::{Diagnostic, File, FileRole, limits, nfc};

const SHEET_ENDING: &str = ".sheet.json";

pub(crate) fn decode_png(bytes: &[u8]) -> Result<Image, String> {
    let mut bounds = image::Limits::default();
    (bounds.max_image_width, bounds.max_image_height) = (Some(limits::IMAGE_SIDE), Some(limits::IMAGE_SIDE));
    let mut decoder = image::ImageReader::with_format(Cursor::new(bytes), image::ImageFormat::Png);
    decoder.limits(bounds);
    match decoder.decode().map(image::DynamicImage::into_rgba8) {
        Ok(pixels) => Ok(Image { size: pixels.dimensions().into(), rgba: pixels.into_raw() }),
        Err(image::ImageError::Limits(_)) => {
            Err(format!("this image is more than {} pixels wide or high", limits::IMAGE_SIDE))
        }
        Err(error) => Err(unreadable_cause(bytes, format!("this is not a readable PNG image: {error}"))),
    }
}

/// Why a decoder has refused these bytes: a cause that any kind of file can have, or else `of_decoder`.
pub fn unreadable_cause(bytes: &[u8], of_decoder: String) -> String {
    if bytes.is_empty() {
        "this file is empty".into()
    } else if bytes.starts_with(b"version https://git-lfs") {
        "this is only a Git LFS pointer; run `git lfs pull` to fetch the file itself".into()
    } else {
        of_decoder
    }
}

/// The files that cannot be read or decoded, and the sheets and tilesets that draw on one, each with the cause.
pub(crate) fn unusable_assets(
    assets: &BTreeMap<Name, Arc<File>>,
    diagnostics: &mut Vec<Diagnostic>,
) -> BTreeMap<Name, String> {
    let mut unusable = BTreeMap::new();
    for (path, file) in assets {
        let cause = match file.role() {
            FileRole::Json => None,
            FileRole::Media if AssetKind::Image.accepts(path) => file.image().as_ref().err().map(String::as_str),
            _ => file.read_error(),
        };
        if let Some(cause) = cause {
            diagnostics.push(Diagnostic::warning(file.path(), cause));
            unusable.insert(path.clone(), format!("{}: {cause}", file.path()));
        }
    }
    if unusable.is_empty() {
        return unusable;
    }
    for (path, file) in assets.iter().filter(|(_, file)| file.role() == FileRole::Json) {
        let Some(root) = file.root() else { continue };
        let tiles = root.get("tiles").and_then(Value::as_record).into_iter().flat_map(|tiles| tiles.iter());
        let mut images = tiles.map(|(_, tile)| tile).chain([root]).filter_map(|owner| owner.get("image")?.as_text());
        if let Some(cause) = images.find_map(|image| unusable.get(asset_path(image).as_str()).cloned()) {
            unusable.insert(path.clone(), cause);
        }
    }
    unusable
}

/// The plain form of a path that content writes.
pub fn asset_path(written: &str) -> Name {
    nfc(written).replace('\\', "/").into()
}

/// Every image and sheet of the project, by path.
pub(crate) fn read_sheets(index: &Index, diagnostics: &mut Vec<Diagnostic>) -> NameMap<Sheet> {
    let read = |(path, file): (&Name, &Arc<File>)| {
        let sheet = if path.to_ascii_lowercase().ends_with(SHEET_ENDING) {
            let mut reader = Reader::new(file, index);
            let sheet = read_sheet(&mut reader, file);
            diagnostics.extend(reader.finish());
            sheet?
        } else if AssetKind::Image.accepts(path) {
            Sheet::whole(file.image().clone().ok()?)
        } else {
            return None;
        };
        Some((path.clone(), sheet))
    };
    index.assets.iter().filter_map(read).collect()
}

fn read_sheet(reader: &mut Reader<'_>, file: &File) -> Option<Sheet> {
    let root = reader.root(&["image", "frame_size", "animations"]);
    if root.get("image").is_none() && file.root().is_some() {
        reader.error("`image` is missing; it names the PNG that this sheet cuts up");
    }
    let image = reader.member(&root, "image", |reader, written| match reader.asset(AssetKind::Image, written)? {
        path if path.to_ascii_lowercase().ends_with(SHEET_ENDING) => {
            reader.fail("a sheet's image is a PNG, not another sheet")
        }
        path => reader.index.assets[&path].image().clone().ok(),
    })?;
    let frame_size = reader.member(&root, "frame_size", |reader, written| {
        let size: UVec2 = bounded::<Vec2>(reader, "frame_size", written, 1.0, f64::MAX)?.as_uvec2();
        let fits = size.cmple(image.size).all();
        if fits {
            Some(size)
        } else {
            reader.fail(format!("a frame cannot be larger than the image, which is {}", image.size))
        }
    });
    let mut sheet = Sheet { frame_size: frame_size.unwrap_or(image.size), ..Sheet::whole(image) };
    let last_frame = sheet.frame_count() - 1;
    reader.member(&root, "animations", |reader, written| {
        reader.members(written, |reader, name, written| {
            sheet
                .animations
                .extend(read_animation(reader, written, last_frame).map(|animation| (name.clone(), animation)));
        })
    });
    Some(sheet)
}

fn read_animation(reader: &mut Reader<'_>, written: &Value, last_frame: i64) -> Option<Animation> {
    let record = reader.record(written)?;
    reader.check_keys(record, &["frames", "fps", "loop", "messages", "doc"]);
    let frame = |reader: &mut Reader<'_>, written: &Value| {
        let number = bounded(reader, "frame", written, 0.0, f64::MAX)?;
        if number > last_frame {
            reader.fail(format!("there is no frame {number}; this sheet's last is {last_frame}"))
        } else {
            Some(number)
        }
    };
    let frames: Vec<i64> =
        reader.member(record, "frames", |reader, written| reader.items(written, frame)).unwrap_or_default();
    if frames.is_empty() {
        return reader.fail("an animation needs `frames`, a list of frame numbers");
    }
    let mut messages = Vec::new();
    reader.member(record, "messages", |reader, written| {
        reader.members(written, |reader, place, message| {
            match place.parse().ok().filter(|place| *place < frames.len()) {
                Some(place) => messages.extend(reader.text(message).map(|message| (place, message))),
                None => reader.error_of_key(format!(
                    "`{place}` is not a place in `frames`; they count from 0 to {}",
                    frames.len() - 1
                )),
            }
        })
    });
    let fps =
        reader.member(record, "fps", |reader, written| bounded(reader, "fps", written, 0.0, 1000.0)).unwrap_or(10.0);
    Some(Animation { frames, fps, looping: reader.member(record, "loop", Reader::parse).unwrap_or(true), messages })
}
