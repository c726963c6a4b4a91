//! Cuts one frame from the page of an atlas, and restores what the packer did to it.

use image::{RgbaImage, imageops};
use serde_json::Value as Json;

use crate::common::budget::ImportBudget;
use crate::common::math::{Point, per_axis};
use crate::error::{ImportResult, SpriteError};

/// Keeps arithmetic on coordinates in range.
const MAX_COORDINATE: f64 = 1e6;

/// A number that is not negative, also if it is written as text.
pub(super) fn read_number(value: &Json) -> Option<f64> {
    read_signed(value).filter(|number| *number >= 0.0)
}

fn read_signed(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.is_finite())
}

/// The pixels that a frame's `entry` gives under `group` and `key`, or `default` if it gives none.
fn pixels(entry: &Json, group: &str, key: &str, default: Option<u32>) -> Result<u32, SpriteError> {
    let value = &entry[group][key];
    let read = read_number(value).map(|number| number.min(MAX_COORDINATE).round() as u32);
    let is_absent = entry[group].is_null() || entry[group].as_object().is_some_and(|group| !group.contains_key(key));
    read.or(default.filter(|_| is_absent))
        .ok_or_else(|| SpriteError::UnreadableValue { key: format!("{group}.{key}"), value: value.to_string() })
}

fn is_rotated(entry: &Json) -> Result<bool, SpriteError> {
    match &entry["rotated"] {
        Json::Null => Ok(false),
        value => (value.as_bool().or_else(|| value.as_str()?.parse().ok()))
            .ok_or_else(|| SpriteError::UnreadableValue { key: "rotated".into(), value: value.to_string() }),
    }
}

/// A frame's `[x, y, width, height]` on its page. For a rotated frame the file gives the upright size.
pub(super) fn packed_rect(entry: &Json) -> Result<[u32; 4], SpriteError> {
    if !entry["frame"].is_object() {
        return Err(SpriteError::NoFrameRect);
    }
    let read = |key, default| pixels(entry, "frame", key, default);
    let [x, y, width, height] = [read("x", Some(0))?, read("y", Some(0))?, read("w", None)?, read("h", None)?];
    Ok(if is_rotated(entry)? { [x, y, height, width] } else { [x, y, width, height] })
}

/// Cuts a frame from its page, turns it upright, and restores its trimmed margins.
pub(super) fn restore(
    entry: &Json,
    page: &RgbaImage,
    budget: &mut ImportBudget,
    mesh_budget: &mut ImportBudget,
) -> ImportResult<RgbaImage> {
    let [x, y, width, height] = packed_rect(entry)?;
    if x + width > page.width() || y + height > page.height() {
        return Err(SpriteError::FrameOutsidePage { width: page.width(), height: page.height() }.into());
    }
    let upright = if is_rotated(entry)? { [height, width] } else { [width, height] };
    let full = |key, axis: usize| pixels(entry, "sourceSize", key, Some(upright[axis])).map(|side| side.max(1));
    let size = [full("w", 0)?, full("h", 1)?];
    budget.spend_image([size[0].max(upright[0]), size[1].max(upright[1])])?;
    let mut packed = imageops::crop_imm(page, x, y, width, height).to_image();
    if !entry["triangles"].is_null() {
        let triangles = triangles(entry, [x, y].map(f64::from)).ok_or(SpriteError::DamagedMesh)?;
        packed = keep_triangles(&packed, &triangles, mesh_budget)?;
    }
    if is_rotated(entry)? {
        packed = imageops::rotate270(&packed);
    }
    let start = |position, length, axis: usize| -> Result<i64, SpriteError> {
        let [position, trimmed] = [position, length].map(|key| pixels(entry, "spriteSourceSize", key, Some(0)));
        // Aseprite's inner padding counts in `frame`, but not in `spriteSourceSize`.
        let padding = match trimmed? {
            0 => 0,
            trimmed => upright[axis].saturating_sub(trimmed) / 2,
        };
        Ok(i64::from(position?) - i64::from(padding))
    };
    let mut image = RgbaImage::new(size[0], size[1]);
    imageops::replace(&mut image, &packed, start("x", "w", 0)?, start("y", "h", 1)?);
    Ok(image)
}

/// The mesh of a frame that is packed as a polygon, measured from the frame's `corner` on the page.
fn triangles(entry: &Json, corner: Point) -> Option<Vec<[Point; 3]>> {
    let vertex = |index: &Json| {
        let vertex = entry["verticesUV"].get(read_number(index)? as usize)?;
        let point = [read_signed(&vertex[0])?, read_signed(&vertex[1])?];
        Some(per_axis(|axis| point[axis] - corner[axis]))
    };
    let triangle = |indices: &Json| Some([vertex(&indices[0])?, vertex(&indices[1])?, vertex(&indices[2])?]);
    entry["triangles"].as_array()?.iter().map(triangle).collect()
}

/// The pixels whose centres a triangle covers. The rest of a polygon's rectangle may belong to its neighbours.
fn keep_triangles(packed: &RgbaImage, triangles: &[[Point; 3]], budget: &mut ImportBudget) -> ImportResult<RgbaImage> {
    let mut kept = RgbaImage::new(packed.width(), packed.height());
    for &[a, b, c] in triangles {
        let span = |axis: usize, length: u32| {
            let [low, high] = [a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis])];
            low as u32..(high.ceil() as u32).min(length)
        };
        let (columns, rows) = (span(0, packed.width()), span(1, packed.height()));
        budget.spend((columns.len().max(1) * rows.len()) as u64)?;
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let center = [f64::from(x) + 0.5, f64::from(y) + 0.5];
            let sides = [[a, b], [b, c], [c, a]].map(|[from, to]| {
                (to[0] - from[0]) * (center[1] - from[1]) - (to[1] - from[1]) * (center[0] - from[0])
            });
            if sides.iter().all(|side| *side >= 0.0) || sides.iter().all(|side| *side <= 0.0) {
                kept.put_pixel(x, y, *packed.get_pixel(x, y));
            }
        }
    }
    Ok(kept)
}
