//! The JSON that TexturePacker writes and Aseprite extends: frames as a hash or an array, on one page or several.

use std::collections::BTreeMap;
use std::path::Path;

use image::{RgbaImage, imageops};
use serde_json::Value as Json;

use super::animation::{self, Animation, Tag};
use super::{Budget, Frame, Sprite};
use crate::Import;

/// TexturePacker has no durations.
const USUAL_MILLISECONDS: u64 = 100;
const MOST_FRAMES: usize = 10_000;

pub(super) fn read(json: &Json, folder: &Path, import: &mut Import) -> Result<Sprite, String> {
    let (mut frames, mut budget, mut page_budget) = (Vec::new(), Budget::new(1), Budget::new(4));
    for page in json["textures"].as_array().map_or(std::slice::from_ref(json), Vec::as_slice) {
        let entries = entries(&page["frames"]);
        if frames.len() + entries.len() > MOST_FRAMES {
            return Err(format!("it has more than {MOST_FRAMES} frames"));
        }
        let image = page_image(if page["image"].is_string() { page } else { &json["meta"] }, &entries, folder, import)?;
        page_budget.spend(image.dimensions().into())?;
        for (name, entry) in entries {
            let picture = restore(entry, &image, &mut budget).map_err(|cause| format!("frame `{name}`: {cause}"))?;
            let milliseconds = entry["duration"].as_u64().unwrap_or(USUAL_MILLISECONDS).min(u16::MAX.into()) as u32;
            frames.push(Frame { name: without_ending(name).into(), picture, milliseconds });
            note_frame(entry, import);
        }
    }
    note_meta(&json["meta"], import);
    Ok(Sprite { animations: animations(json, &frames, import)?, frames })
}

fn entries(frames: &Json) -> Vec<(&str, &Json)> {
    let hash = frames.as_object().into_iter().flatten().map(|(name, entry)| (name.as_str(), entry));
    let array = list(frames).iter().map(|entry| (entry["filename"].as_str().unwrap_or_default(), entry));
    hash.chain(array).collect()
}

fn page_image(page: &Json, entries: &[(&str, &Json)], folder: &Path, import: &mut Import) -> Result<RgbaImage, String> {
    let written = page["image"].as_str().ok_or("it names no image in `meta.image`")?.replace('\\', "/");
    // The path is often one on the artist's machine, while the image travels beside the JSON.
    let beside = folder.join(written.rsplit('/').next().unwrap_or_default());
    let path = Some(folder.join(&written)).filter(|path| path.is_file()).unwrap_or(beside);
    let ends = entries.iter().map(|(_, entry)| packed_rect(entry)).map(|[x, y, width, height]| [x + width, y + height]);
    Ok(import.image_or_placeholder(&path, ends.fold([1, 1], |all, end| [all[0].max(end[0]), all[1].max(end[1])])))
}

/// Where a frame lies on its page. The size that is written is that of the upright frame.
fn packed_rect(entry: &Json) -> [u32; 4] {
    let [x, y, width, height] = pixels(&entry["frame"], ["x", "y", "w", "h"]);
    if entry["rotated"] == true { [x, y, height, width] } else { [x, y, width, height] }
}

/// Turns a frame upright, and gives it back the margins that were trimmed.
fn restore(entry: &Json, page: &RgbaImage, budget: &mut Budget) -> Result<RgbaImage, String> {
    if !entry["frame"].is_object() {
        return Err("it has no `frame` that says where it is".into());
    }
    let [x, y, width, height] = packed_rect(entry);
    if x + width > page.width() || y + height > page.height() {
        return Err(format!("it lies outside the image, which has {} by {} px", page.width(), page.height()));
    }
    let size = pixels(entry.get("sourceSize").unwrap_or(&entry["frame"]), ["w", "h"]).map(|side| side.max(1));
    budget.spend([size[0].max(width), size[1].max(height)])?;
    let mut part = imageops::crop_imm(page, x, y, width, height).to_image();
    if entry["rotated"] == true {
        part = imageops::rotate270(&part);
    }
    let [left, top, kept_width, kept_height] = pixels(&entry["spriteSourceSize"], ["x", "y", "w", "h"]);
    // Aseprite's inner padding counts in `frame`, but not in `spriteSourceSize`.
    let start = |at: u32, kept: u32, packed: u32| {
        i64::from(at) - if kept == 0 { 0 } else { i64::from(packed.saturating_sub(kept) / 2) }
    };
    let mut picture = RgbaImage::new(size[0], size[1]);
    imageops::replace(
        &mut picture,
        &part,
        start(left, kept_width, part.width()),
        start(top, kept_height, part.height()),
    );
    Ok(picture)
}

fn animations(json: &Json, frames: &[Frame], import: &mut Import) -> Result<Vec<Animation>, String> {
    let is_aseprite = entries(&json["frames"]).iter().any(|(_, entry)| entry["duration"].is_number());
    if is_aseprite || json["meta"]["frameTags"].is_array() {
        return animation::from_tags(list(&json["meta"]["frameTags"]).iter().map(tag), frames.len(), import);
    }
    let animations = if json["animations"].is_object() { listed(json, frames, import) } else { numbered(frames) };
    if !animations.is_empty() {
        import.note("TexturePacker has no durations, so its animations play at 10 frames a second");
    }
    Ok(animations)
}

fn tag(json: &Json) -> Tag<'_> {
    let direction = json["direction"].as_str().unwrap_or_default();
    let passes = json["repeat"].as_u64().or_else(|| json["repeat"].as_str()?.parse().ok());
    Tag {
        name: json["name"].as_str().unwrap_or_default(),
        range: pixels(json, ["from", "to"]).map(|frame| frame as usize),
        reverse: direction.ends_with("reverse"),
        ping_pong: direction.starts_with("pingpong"),
        passes: passes.unwrap_or(0) as usize,
    }
}

/// The animations that the file lists by the names of their frames, as it does for PixiJS.
fn listed(json: &Json, frames: &[Frame], import: &mut Import) -> Vec<Animation> {
    let by_name: BTreeMap<_, _> = frames.iter().zip(0..).map(|(frame, index)| (frame.name.as_str(), index)).collect();
    let animations = json["animations"].as_object().into_iter().flatten().filter_map(|(name, members)| {
        let frames = list(members).iter().map(|member| by_name.get(without_ending(member.as_str()?)).copied());
        let frames = frames.collect::<Option<Vec<_>>>().filter(|frames| !frames.is_empty());
        if frames.is_none() {
            import.note(format!("the animation `{name}` is left out, as not all its frames are in this file"));
        }
        Some(Animation { name: name.clone(), frames: frames?, loops: true })
    });
    animations.collect()
}

/// Frames such as `walk_1` and `walk_2` make the animation `walk`.
fn numbered(frames: &[Frame]) -> Vec<Animation> {
    let mut runs = BTreeMap::<_, Vec<_>>::new();
    for (index, frame) in frames.iter().enumerate() {
        let name = frame.name.trim_end_matches(')');
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if let Ok(number) = name[stem.len()..].parse::<u64>() {
            runs.entry(stem.trim_end_matches(['_', '-', ' ', '/', '.', '('])).or_default().push((number, index));
        }
    }
    let animations = runs.into_iter().filter(|(_, run)| run.len() > 1).map(|(name, mut run)| {
        run.sort_unstable();
        let name = if name.is_empty() { "all" } else { name };
        Animation { name: name.into(), frames: run.into_iter().map(|(_, index)| index).collect(), loops: true }
    });
    animations.collect()
}

fn note_frame(entry: &Json, import: &mut Import) {
    if ["pivot", "anchor"].iter().filter_map(|key| entry.get(key)).any(|at| at["x"] != 0.5 || at["y"] != 0.5) {
        import.note("the pivots of frames are left out; a sprite's `offset` does their job");
    }
    if ["scale9Borders", "borders"].iter().any(|key| entry.get(key).is_some()) {
        import.note("the nine-slice borders of frames are left out; a sprite's `slice` does their job");
    }
}

fn note_meta(meta: &Json, import: &mut Import) {
    for name in list(&meta["slices"]).iter().filter_map(|slice| slice["name"].as_str()) {
        import.note(format!("the slice `{name}` is left out"));
    }
    for file in list(&meta["related_multi_packs"]).iter().filter_map(Json::as_str) {
        import.note(format!("more frames are in {file}, which needs an import of its own"));
    }
    if list(&meta["frameTags"]).iter().chain(list(&meta["layers"])).any(|part| part["data"].is_string()) {
        import.note("the user data of tags and layers is left out");
    }
}

fn without_ending(name: &str) -> &str {
    let is_ending = |ending: &str| ending.starts_with(char::is_alphabetic) && ending.chars().all(char::is_alphabetic);
    name.rsplit_once('.').filter(|(_, ending)| is_ending(ending)).map_or(name, |(stem, _)| stem)
}

fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

/// Small enough that their sums cannot overflow.
fn pixels<const N: usize>(json: &Json, keys: [&str; N]) -> [u32; N] {
    keys.map(|key| json[key].as_f64().unwrap_or(0.0).min(1e6) as u32)
}
