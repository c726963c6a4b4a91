//! The edit that makes a cue of a recording.

use weft_engine::draw::SoundCue;
use weft_engine::prelude::*;

use crate::document::edits::draft::Draft;
use crate::document::error::Edited;
use crate::document::mentions::SymbolKind;

impl Draft {
    /// Creates a cue beside a recording, unless it is there. The cue of `step1.wav` also lists `step2.wav` and so on.
    /// Returns the cue's path.
    pub fn create_sound_cue(&mut self, recording: &Name) -> Edited<Name> {
        let family = family_of(recording);
        let path = format!("{family}{}", SoundCue::EXTENSION);
        if self.file(&path).is_none() {
            let is_variant = |other: &&Name| AssetKind::Recording.accepts(other) && family_of(other) == family;
            let files = self.model.assets().keys().filter(is_variant).cloned().map(Value::Text).collect();
            let root = Record::from([("files", Value::List(files)), ("random_pitch", Value::Int(1))]);
            self.create(SymbolKind::Asset, &path, &path, root)?;
        }
        Ok(path.into())
    }
}

/// A path without its ending, and without a number before that unless the number is the whole name.
fn family_of(path: &str) -> &str {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let family = stem.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches(['_', '-', ' ']);
    if family.ends_with('/') { stem } else { family }
}
