//! Finds the frames of an Aseprite sheet that a tag means. A tag counts the frames of its own sprite, while the sheet
//! may skip empty frames, or hold several sprites, layers or tags in turn. Only the frames' names tell which, and by
//! default they are `title (layer) #tag number`.

use std::collections::{BTreeMap, HashMap};

use crate::common::output::Import;
use crate::common::sprite::SourceFrame;
use crate::common::sprite::tags::FrameTag;

/// The frames of one sprite or layer, or of one tag of it.
pub(super) struct FrameRun<'a> {
    /// The sprite's title and its layer, such as `hero (hat)`.
    pub part: &'a str,
    /// The name of the tag, if the run holds just that tag's frames. Those are numbered from 0.
    pub tag: Option<&'a str>,
    /// The index in the sheet of each frame, by its number.
    pub frames: BTreeMap<usize, usize>,
}

impl<'a> FrameRun<'a> {
    pub fn title(&self) -> &'a str {
        self.part.strip_suffix(')').and_then(|part| part.split_once(" (")).map_or(self.part, |(title, _)| title)
    }

    /// This run as a tag's, if its name ends in that tag's and it is as long, as with the format `{tag}_{tagframe}`.
    fn named_after_tag(&self, tags: &[FrameTag<'_>]) -> Option<Self> {
        let as_long = tags.iter().filter(|tag| tag.range[1] - tag.range[0] + 1 == self.frames.len());
        let starts = as_long.filter_map(|tag| self.part.strip_suffix(tag.name).filter(|_| !tag.name.is_empty()));
        let start = starts.filter(|start| !start.ends_with(char::is_alphanumeric)).min_by_key(|start| start.len())?;
        Some(Self {
            part: start.trim_end_matches(|letter: char| " _-/.".contains(letter)),
            tag: Some(&self.part[start.len()..]),
            frames: self.frames.values().copied().enumerate().collect(),
        })
    }

    fn last_number(&self) -> usize {
        self.frames.last_key_value().map_or(0, |(number, _)| *number)
    }
}

/// The runs of a sheet. Where the names are of another kind, all frames are one run in the order of the file.
pub(super) fn find<'a>(frames: &'a [SourceFrame], tags: &[FrameTag<'_>], import: &mut Import) -> Vec<FrameRun<'a>> {
    let in_order = || vec![FrameRun { part: "", tag: None, frames: (0..frames.len()).zip(0..).collect() }];
    let Some(mut runs) = group_by_name(frames, tags) else { return in_order() };
    if runs.iter().any(|run| run.tag.is_some()) {
        return runs;
    }
    if runs.len() > 1
        && let Some(of_tags) = runs.iter().map(|run| run.named_after_tag(tags)).collect::<Option<Vec<_>>>()
        && tags.iter().all(|tag| of_tags.iter().any(|run| run.tag == Some(tag.name)))
    {
        return of_tags;
    }
    let last_tagged = tags.iter().map(|tag| tag.range[1]).max().unwrap_or(0);
    // The format `{frame1}` counts from 1. A single run that does may as well have lost an empty first frame.
    let counts_from_1 = runs.iter().all(|run| run.frames.keys().copied().eq(1..=run.frames.len()));
    if counts_from_1 && (runs.len() > 1 || last_tagged < frames.len()) {
        import.note("the names of the frames start at 1, so the tags' frame 0 is taken to be the frame named 1");
        for run in &mut runs {
            run.frames = run.frames.values().copied().enumerate().collect();
        }
    }
    // A format such as `{tag}_{frame}` cuts one sprite into several runs.
    let has_layers = runs.iter().any(|run| run.title() != run.part);
    let tags_span_runs = last_tagged < frames.len() && runs.iter().all(|run| run.last_number() < last_tagged);
    let is_one_sprite = tags_span_runs && !restarts(tags) || counts_through(frames);
    if is_one_sprite && runs.len() > 1 && !has_layers { in_order() } else { runs }
}

fn restarts(tags: &[FrameTag<'_>]) -> bool {
    tags.windows(2).any(|pair| pair[1].range[0] < pair[0].range[0])
}

/// Whether the numbers go up by one from frame to frame while the rest of the name changes.
fn counts_through(frames: &[SourceFrame]) -> bool {
    let names: Vec<_> = frames.iter().map(|frame| split_number(&frame.name)).collect();
    let goes_up = |pair: &[(&str, Option<usize>)]| pair[0].1.is_some_and(|number| Some(number + 1) == pair[1].1);
    names.windows(2).all(goes_up) && names.windows(2).any(|pair| pair[0].0 != pair[1].0)
}

/// `None` if two frames have the same name, or none has a number.
fn group_by_name<'a>(frames: &'a [SourceFrame], tags: &[FrameTag<'_>]) -> Option<Vec<FrameRun<'a>>> {
    let split_tag = |stem: &'a str| {
        let (part, tag) = stem.rsplit_once(" #")?;
        tags.iter().any(|known| known.name == tag).then_some((part, Some(tag)))
    };
    let mut runs = Vec::<FrameRun<'a>>::new();
    let mut indices = HashMap::new();
    let mut is_telling = false;
    for (index, frame) in frames.iter().enumerate() {
        // The name of a run's only frame has no number, though its tag may end in one.
        let (stem, number) = match split_tag(&frame.name) {
            Some(_) => (frame.name.as_str(), None),
            None => split_number(&frame.name),
        };
        let (part, tag) = split_tag(stem).unwrap_or((stem, None));
        let run = *indices.entry(stem).or_insert(runs.len());
        if run == runs.len() {
            runs.push(FrameRun { part, tag, frames: BTreeMap::new() });
        }
        if runs[run].frames.insert(number.unwrap_or(0), index).is_some() {
            return None;
        }
        is_telling |= number.is_some() || tag.is_some() || runs[run].title() != part;
    }
    is_telling.then_some(runs)
}

fn split_number(name: &str) -> (&str, Option<usize>) {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    match name[stem.len()..].parse::<u32>() {
        Ok(number) => (stem.strip_suffix([' ', '_', '-']).unwrap_or(stem), Some(number as usize)),
        Err(_) => (name, None),
    }
}

/// For each tag, the title of its sprite. The file lists the tags sprite by sprite, each sprite's by their first frame.
pub(super) fn titles_of_tags<'a>(tags: &[FrameTag<'_>], runs: &[FrameRun<'a>], import: &mut Import) -> Vec<&'a str> {
    let mut sprites = Vec::<(&str, usize)>::new();
    for run in runs {
        match sprites.last_mut() {
            Some((title, last)) if *title == run.title() => *last = run.last_number().max(*last),
            _ => sprites.push((run.title(), run.last_number())),
        }
    }
    // Of two tags that start together, a sprite lists the longer first.
    let lists: Vec<_> =
        tags.chunk_by(|a, b| a.range[0] < b.range[0] || a.range[0] == b.range[0] && a.range[1] > b.range[1]).collect();
    let mut titles = Vec::new();
    let mut next = 0;
    for (index, list) in lists.iter().enumerate() {
        let start = next.min(sprites.len().saturating_sub(1));
        let end = (sprites.len() + index + 1).saturating_sub(lists.len()).max(start + 1);
        let last_tagged = list.iter().map(|tag| tag.range[1]).max().unwrap_or(0);
        let likelihood = |sprite: &usize| {
            let (title, last) = sprites[*sprite];
            (list[0].name.starts_with(title), last == last_tagged, last > last_tagged)
        };
        next = (start..end).rev().max_by_key(likelihood).unwrap_or(start);
        let title = sprites[next].0;
        if sprites.len() > 1 && sprites.len() != lists.len() && runs.iter().all(|run| run.tag.is_none()) {
            let name = list[0].name;
            import
                .note(format!("the file does not say which sprite has the tag `{name}`; it is taken to be `{title}`"));
        }
        titles.extend(list.iter().map(|_| title));
        next += 1;
    }
    titles
}
