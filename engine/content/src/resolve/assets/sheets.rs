//! Reads sprite sheets: `.sheet.json` files, and plain images as sheets of one frame.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use weft_data::draw::{FilterChoice, SpriteAnimation, SpriteSheet};
use weft_data::schema::{AssetKind, Name, NameMap, Record, Value};

use crate::diagnostic::Diagnostic;
use crate::files::{ProjectFile, TextureStyle};
use crate::resolve::filters::texture;
use crate::resolve::index::ProjectIndex;
use crate::resolve::reader::ValueReader;

const SHEET_EXTENSION: &str = ".sheet.json";
const MAX_GAP: f64 = 8192.0;

/// Every image and sheet of the project, by path.
pub(crate) fn read_sheets(index: &ProjectIndex, diagnostics: &mut Vec<Diagnostic>) -> NameMap<SpriteSheet> {
    let read = |(path, file): (&Name, &Arc<ProjectFile>)| {
        let sheet = if path.to_ascii_lowercase().ends_with(SHEET_EXTENSION) {
            let mut reader = ValueReader::new(file, index);
            let sheet = read_sheet(&mut reader, file);
            diagnostics.extend(reader.finish());
            sheet?
        } else if AssetKind::Image.accepts(path) {
            SpriteSheet::single_frame(texture(index, path, TextureStyle::default())?)
        } else {
            return None;
        };
        Some((path.clone(), sheet))
    };
    index.assets.iter().filter_map(read).collect()
}

fn read_sheet(reader: &mut ValueReader<'_>, file: &ProjectFile) -> Option<SpriteSheet> {
    let root = reader.root(&["image", "frame_size", "margin", "spacing", "filter", "animations"]);
    if root.get("image").is_none() && file.root().is_some() {
        reader.error("`image` is missing; it names the image that this sheet cuts up");
    }
    let filter = reader.member(&root, "filter", ValueReader::parse).and_then(FilterChoice::filter);
    let image = reader.member(&root, "image", |reader, written| match reader.asset(AssetKind::Image, written)? {
        path if path.to_ascii_lowercase().ends_with(SHEET_EXTENSION) => {
            reader.fail("a sheet's image is a plain image, not another sheet")
        }
        path => texture(reader.index, &path, TextureStyle { filter, color_key: None }),
    })?;
    let frame_size = reader.member(&root, "frame_size", |reader, written| {
        let size: UVec2 = reader.parse_bounded::<Vec2>("frame_size", written, 1.0, f64::MAX)?.as_uvec2();
        let fits = size.cmple(image.size).all();
        if fits {
            Some(size)
        } else {
            reader.fail(format!("a frame cannot be larger than the image, which is {}", image.size))
        }
    });
    let margin = reader.member(&root, "margin", |reader, written| {
        let margin = reader.parse_bounded::<i64>("margin", written, 0.0, MAX_GAP)? as u32;
        if (frame_size.unwrap_or(UVec2::ONE) + margin).cmple(image.size).all() {
            Some(margin)
        } else {
            reader.fail(format!("this margin leaves no room for a frame in the image, which is {}", image.size))
        }
    });
    let spacing = reader
        .member(&root, "spacing", |reader, written| reader.parse_bounded::<i64>("spacing", written, 0.0, MAX_GAP));
    let margin = margin.unwrap_or(0);
    let mut sheet = SpriteSheet {
        frame_size: frame_size.unwrap_or(image.size - margin),
        margin,
        spacing: spacing.unwrap_or(0) as u32,
        ..SpriteSheet::single_frame(image)
    };
    let last_frame = sheet.frame_count() - 1;
    reader.member(&root, "animations", |reader, written| {
        reader.members(written, |reader, name, written| {
            if let Some(animation) = read_animation(reader, written, last_frame) {
                sheet.animations.insert(name.clone(), animation);
            }
        })
    });
    Some(sheet)
}

fn read_animation(reader: &mut ValueReader<'_>, written: &Value, last_frame: i64) -> Option<SpriteAnimation> {
    let record = reader.record(written)?;
    reader.check_keys(record, &["frames", "fps", "seconds", "loop", "messages", "doc"]);
    let frame = |reader: &mut ValueReader<'_>, written: &Value| {
        let number = reader.parse_bounded("frame", written, 0.0, f64::MAX)?;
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
    let messages = read_by_index(reader, record, "messages", frames.len(), |reader, written| reader.text(written));
    let seconds = read_by_index(reader, record, "seconds", frames.len(), |reader, written| {
        let (min, max) = SpriteAnimation::SECONDS.into_inner();
        reader.parse_bounded::<f32>("seconds", written, min, max)
    });
    let fps = reader
        .member(record, "fps", |reader, written| reader.parse_bounded("fps", written, 0.0, 1000.0))
        .unwrap_or(10.0);
    Some(SpriteAnimation {
        frames,
        fps,
        seconds: BTreeMap::from_iter(seconds),
        looping: reader.member(record, "loop", ValueReader::parse).unwrap_or(true),
        messages,
    })
}

/// Reads the member `key` of an animation of `length` frames, which maps indices into `frames` to values.
fn read_by_index<T>(
    reader: &mut ValueReader<'_>,
    animation: &Record,
    key: &str,
    length: usize,
    read: impl Fn(&mut ValueReader<'_>, &Value) -> Option<T>,
) -> Vec<(usize, T)> {
    let mut all = Vec::new();
    reader.member(animation, key, |reader, written| {
        reader.members(written, |reader, key, value| match key.parse().ok().filter(|index| *index < length) {
            Some(index) => all.extend(read(reader, value).map(|value| (index, value))),
            None => {
                reader.error_at_key(format!("`{key}` is not a place in `frames`; they count from 0 to {}", length - 1))
            }
        })
    });
    all
}
