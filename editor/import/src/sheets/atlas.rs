//! Reads the JSON atlas of TexturePacker and Aseprite: frames as a hash or an array, on one page or several.

use std::collections::BTreeMap;
use std::path::Path;

use image::RgbaImage;
use serde_json::Value as Json;

use super::frames::{self, packed_rect, read_number};
use super::tagged;
use crate::common::files::resolve_path;
use crate::common::images::load_large_or_placeholder;
use crate::common::json::JsonExt;
use crate::common::output::Import;
use crate::common::sprite::{SourceAnimation, SourceFrame, SourceSprite, sheet_budget};
use crate::error::{ImportContext, ImportLimit, ImportResult, SpriteError, WithContext};

/// TexturePacker has no durations.
const DEFAULT_DURATION_MS: u32 = 100;
const MAX_FRAMES: usize = 10_000;

/// Reads the atlas `json`, which is the content of `file`.
pub(super) fn read(json: &Json, file: &Path, import: &mut Import) -> ImportResult<SourceSprite> {
    let mut frames = Vec::new();
    let [mut frame_budget, mut page_budget, mut mesh_budget] = [1, 4, 16].map(sheet_budget);
    for page in json["textures"].as_array().map_or(std::slice::from_ref(json), Vec::as_slice) {
        let entries = frame_entries(page);
        if frames.len() + entries.len() > MAX_FRAMES {
            return Err(ImportLimit::Frames(MAX_FRAMES).into());
        }
        let description = if page["image"].is_string() { page } else { &json["meta"] };
        let page_image = load_page(description, &entries, file, import)?;
        page_budget.spend(u64::from(page_image.width()) * u64::from(page_image.height()))?;
        for (name, entry) in entries {
            let image = frames::restore(entry, &page_image, &mut frame_budget, &mut mesh_budget)
                .with_context(|| ImportContext::AtlasFrame(name.into()))?;
            let duration_ms = duration_ms(name, entry, import);
            frames.push(SourceFrame { name: without_extension(name).into(), image, duration_ms });
            note_frame(entry, import);
        }
        if read_number(&description["scale"]).is_some_and(|scale| scale != 1.0) {
            import.note("the atlas was packed at another scale than 1, and its frames come in at that scale");
        }
    }
    note_meta(&json["meta"], import);
    let is_aseprite = frame_entries(json).iter().any(|(_, entry)| entry.has("duration"));
    if is_aseprite || json["meta"]["frameTags"].is_array() {
        return tagged::read(&json["meta"], frames, import);
    }
    let animations = if json["animations"].is_object() {
        listed_animations(json, &frames, import)
    } else {
        numbered_animations(&frames)
    };
    if !animations.is_empty() {
        import.note("TexturePacker has no durations, so its animations play at 10 frames a second");
    }
    Ok(SourceSprite { are_frames_files: true, ..SourceSprite::new(frames, animations) })
}

fn duration_ms(name: &str, entry: &Json, import: &mut Import) -> u32 {
    let written = &entry["duration"];
    let duration = read_number(written).map(|duration| duration.round() as u32);
    if duration.is_none() && !written.is_null() {
        import.note(format!("the frame `{name}` lasts {DEFAULT_DURATION_MS} ms, as its duration cannot be {written}"));
    }
    duration.unwrap_or(DEFAULT_DURATION_MS)
}

/// The name and the description of each frame of a page.
fn frame_entries(page: &Json) -> Vec<(&str, &Json)> {
    match &page["frames"] {
        Json::Object(hash) => hash.iter().map(|(name, entry)| (name.as_str(), entry)).collect(),
        Json::Array(array) => array.iter().map(|entry| (entry.text("filename"), entry)).collect(),
        _ => Vec::new(),
    }
}

fn load_page(page: &Json, entries: &[(&str, &Json)], file: &Path, import: &mut Import) -> ImportResult<RgbaImage> {
    let reference = page["image"].as_str().ok_or(SpriteError::NoPageImage)?;
    let mut path = resolve_path(file, reference);
    if !path.is_file() {
        // The path often leads to the artist's machine, while the image travels beside the JSON.
        path = resolve_path(file, reference.rsplit(['/', '\\']).next().unwrap_or_default());
    }
    let mut extent = [1, 1];
    for [x, y, width, height] in entries.iter().filter_map(|(_, entry)| packed_rect(entry).ok()) {
        extent = [extent[0].max(x + width), extent[1].max(y + height)];
    }
    Ok(load_large_or_placeholder(&path, extent, import))
}

/// The animations that the file lists by the names of their frames, as it does for PixiJS.
fn listed_animations(json: &Json, frames: &[SourceFrame], import: &mut Import) -> Vec<SourceAnimation> {
    let by_name: BTreeMap<_, _> = frames.iter().zip(0..).map(|(frame, index)| (frame.name.as_str(), index)).collect();
    let index_of = |member: &Json| by_name.get(without_extension(member.as_str()?)).copied();
    let mut animations = Vec::new();
    for (name, members) in json["animations"].as_object().into_iter().flatten() {
        let indices = members.as_array().and_then(|members| members.iter().map(index_of).collect::<Option<Vec<_>>>());
        match indices {
            Some(frames) if !frames.is_empty() => {
                animations.push(SourceAnimation { name: name.clone(), frames, loops: true })
            }
            _ => import.note(format!("the animation `{name}` is left out, as not all its frames are in this file")),
        }
    }
    animations
}

/// Frames such as `walk_1` and `walk_2` make the animation `walk`.
fn numbered_animations(frames: &[SourceFrame]) -> Vec<SourceAnimation> {
    let mut sequences = BTreeMap::<_, Vec<_>>::new();
    for (index, frame) in frames.iter().enumerate() {
        let name = frame.name.trim_end_matches(')');
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if let Ok(number) = name[stem.len()..].parse::<u64>() {
            sequences.entry(stem.trim_end_matches(['_', '-', ' ', '/', '.', '('])).or_default().push((number, index));
        }
    }
    let animations = sequences.into_iter().filter(|(_, sequence)| sequence.len() > 1).map(|(name, mut sequence)| {
        sequence.sort_unstable();
        let name = if name.is_empty() { "all" } else { name };
        SourceAnimation {
            name: name.into(),
            frames: sequence.into_iter().map(|(_, index)| index).collect(),
            loops: true,
        }
    });
    animations.collect()
}

fn note_frame(entry: &Json, import: &mut Import) {
    if ["pivot", "anchor"]
        .iter()
        .filter_map(|key| entry.get(key))
        .any(|position| position["x"] != 0.5 || position["y"] != 0.5)
    {
        import.note("the pivots of frames are left out; a sprite's `offset` does their job");
    }
    if ["scale9Borders", "borders"].iter().any(|key| entry.get(key).is_some()) {
        import.note("the nine-slice borders of frames are left out; a sprite's `slice` does their job");
    }
}

fn note_meta(meta: &Json, import: &mut Import) {
    for name in meta.list("slices").iter().filter_map(|slice| slice["name"].as_str()) {
        import.note(format!("the slice `{name}` is left out"));
    }
    for file in meta.list("related_multi_packs").iter().filter_map(Json::as_str) {
        import.note(format!("more frames are in {file}, which needs an import of its own"));
    }
    if meta.list("frameTags").iter().chain(meta.list("layers")).any(|item| item["data"].is_string()) {
        import.note("the user data of tags and layers is left out");
    }
}

fn without_extension(name: &str) -> &str {
    let is_extension =
        |extension: &str| extension.starts_with(char::is_alphabetic) && extension.chars().all(char::is_alphabetic);
    name.rsplit_once('.').filter(|(_, extension)| is_extension(extension)).map_or(name, |(stem, _)| stem)
}
