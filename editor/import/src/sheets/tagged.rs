//! The animations of Aseprite's JSON, from its tags.

use std::collections::{BTreeMap, BTreeSet};

use image::RgbaImage;
use serde_json::Value as Json;

use super::frames::read_number;
use super::runs::{self, FrameRun};
use crate::common::json::JsonExt;
use crate::common::output::Import;
use crate::common::sprite::tags::{FrameTag, TagBudget};
use crate::common::sprite::{MAX_ANIMATIONS, SourceAnimation, SourceFrame, SourcePart, SourceSprite};
use crate::error::{ImportLimit, ImportResult};

pub(super) fn read(meta: &Json, mut frames: Vec<SourceFrame>, import: &mut Import) -> ImportResult<SourceSprite> {
    let tags: Vec<_> = meta.list("frameTags").iter().filter_map(|tag| frame_tag(tag, import)).collect();
    if tags.len() > MAX_ANIMATIONS {
        return Err(ImportLimit::Animations(MAX_ANIMATIONS).into());
    }
    if tags.is_empty() || frames.is_empty() {
        return Ok(SourceSprite::new(frames, Vec::new()));
    }
    let runs = runs::find(&frames, &tags, import);
    let titles = runs::titles_of_tags(&tags, &runs, import);
    let mut blanks = BlankFrames { frames: &frames, added: BTreeMap::new() };
    let mut budget = TagBudget::default();
    let mut animations = Vec::new();
    for (tag, title) in tags.iter().zip(&titles) {
        let own_runs = runs.iter().filter(|run| run.tag == Some(tag.name));
        // Sprites that were exported tag by tag are told apart only if the tag's name is not enough.
        let is_shared = tags.iter().filter(|other| other.name == tag.name).count() > 1;
        let mut showing: Vec<_> = own_runs.filter(|run| !is_shared || run.title() == *title).collect();
        if showing.is_empty() {
            let has_some = |run: &FrameRun<'_>| run.frames.range(tag.range[0]..=tag.range[1]).next().is_some();
            showing.extend(runs.iter().filter(|run| run.tag.is_none() && run.title() == *title && has_some(run)));
        }
        if showing.is_empty() {
            import.note(format!("the tag `{}` is left out, as the sheet has none of its frames", tag.name));
        }
        for run in showing {
            let mut animation = budget.animation(tag)?;
            for frame in &mut animation.frames {
                let number = *frame - if run.tag.is_some() { tag.range[0] } else { 0 };
                *frame = run.frames.get(&number).copied().unwrap_or_else(|| blanks.stand_in(run, number));
            }
            if animation.frames.iter().any(|frame| *frame >= frames.len()) {
                import.note(format!(
                    "the sheet lacks frames of the tag `{}`, as when empty frames are ignored; they show nothing, \
                     for as long as the frame before them",
                    tag.name
                ));
            }
            animations.push((run.part, animation));
        }
    }
    let parts = parts(&runs, &animations);
    let animations = name_apart(animations);
    let blanks = blanks.into_frames();
    let added_frames = blanks.len();
    frames.extend(blanks);
    Ok(SourceSprite { parts, added_frames, ..SourceSprite::new(frames, animations) })
}

fn frame_tag<'a>(json: &'a Json, import: &mut Import) -> Option<FrameTag<'a>> {
    let name = json.text("name");
    let range = match ["from", "to"].map(|key| read_number(&json[key])) {
        [Some(from), Some(to)] if from <= to => [from, to].map(|frame| frame as u32 as usize),
        _ => {
            import.note(format!("the tag `{name}` is left out, as {} to {} are no frames", json["from"], json["to"]));
            return None;
        }
    };
    let direction = json.text("direction");
    if json.has("direction") && !["forward", "reverse", "pingpong", "pingpong_reverse"].contains(&direction) {
        import.note(format!("the tag `{name}` plays forward, as its direction {} is unknown", json["direction"]));
    }
    let passes = read_number(&json["repeat"]);
    if passes.is_none() && json.has("repeat") && json["repeat"] != "" {
        import.note(format!("the tag `{name}` loops, as its repeat {} is no number", json["repeat"]));
    }
    Some(FrameTag {
        name,
        range,
        reverse: matches!(direction, "reverse" | "pingpong_reverse"),
        ping_pong: matches!(direction, "pingpong" | "pingpong_reverse"),
        passes: passes.unwrap_or(0.0) as usize,
    })
}

/// The sprites and layers of a sheet that has several, each with its animations under their tags' own names.
fn parts(runs: &[FrameRun<'_>], animations: &[(&str, SourceAnimation)]) -> Vec<SourcePart> {
    if runs.iter().all(|run| run.part == runs[0].part) {
        return Vec::new();
    }
    let mut parts = BTreeMap::<_, Vec<_>>::new();
    for (part, animation) in animations {
        parts.entry(*part).or_default().push(animation.clone());
    }
    parts.into_iter().map(|(name, animations)| SourcePart { name: name.into(), animations }).collect()
}

/// The first part that has a tag keeps the tag's name, and each other part puts its own before it.
fn name_apart(animations: Vec<(&str, SourceAnimation)>) -> Vec<SourceAnimation> {
    let mut first_parts = BTreeMap::new();
    let rename = |(part, mut animation): (&str, SourceAnimation)| {
        if *first_parts.entry(animation.name.clone()).or_insert_with(|| part.to_owned()) != part {
            animation.name = format!("{part} {}", animation.name);
        }
        animation
    };
    animations.into_iter().map(rename).collect()
}

/// The empty frames that are added after the sheet's own.
struct BlankFrames<'a> {
    frames: &'a [SourceFrame],
    /// The index of each, by its duration.
    added: BTreeMap<u32, usize>,
}

impl BlankFrames<'_> {
    /// The index of an empty frame that stands in for the frame of `run` with this number.
    fn stand_in(&mut self, run: &FrameRun<'_>, number: usize) -> usize {
        let neighbour = run.frames.range(..number).next_back().or(run.frames.first_key_value());
        let duration_ms = self.frames[neighbour.map_or(0, |(_, index)| *index)].duration_ms;
        let next = self.frames.len() + self.added.len();
        *self.added.entry(duration_ms).or_insert(next)
    }

    fn into_frames(self) -> Vec<SourceFrame> {
        let by_index = BTreeSet::from_iter(self.added.into_iter().map(|(duration_ms, index)| (index, duration_ms)));
        let blank = |(_, duration_ms)| SourceFrame { name: String::new(), image: RgbaImage::new(1, 1), duration_ms };
        by_index.into_iter().map(blank).collect()
    }
}
