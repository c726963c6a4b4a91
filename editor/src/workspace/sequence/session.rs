//! What is open in the dope sheet, and what the viewport shows of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use weft_engine::motion::Looping;
use weft_engine::prelude::Name;

use crate::document::{EditSubject, KeySet, ListedSequence, Model, RestWorld, ScopePose, rounded_time};

/// The open sequence with its playhead. It reads the documents, and never changes them.
#[derive(Default)]
pub struct SequenceSession {
    pub keys: KeySet,
    /// The indices of the selected tracks.
    pub tracks: BTreeSet<usize>,
    pub shows_curves: bool,
    path: Option<Name>,
    owner: Option<EditSubject>,
    time: f32,
    /// While it plays: 1, or -1 on the way back.
    direction: Option<f32>,
    is_previewing: bool,
    is_recording: bool,
    is_in_sight: bool,
    /// The documents that `listed` and `rest` are of.
    documents: Option<Arc<Model>>,
    listed: Option<Arc<ListedSequence>>,
    rest: Option<RestWorld>,
    /// With the time that it is of.
    pose: Option<(f32, Arc<ScopePose>)>,
}

impl SequenceSession {
    /// Opens a sequence at its start, to preview it on `owner`.
    pub fn open(&mut self, path: Name, owner: Option<EditSubject>) {
        if self.path.as_ref() != Some(&path) {
            let (shows_curves, is_in_sight) = (self.shows_curves, self.is_in_sight);
            *self = Self { path: Some(path), rest: self.rest.take(), shows_curves, is_in_sight, ..Self::default() };
        }
        self.set_owner(owner);
    }

    /// Previews the sequence on another entity.
    pub fn set_owner(&mut self, owner: Option<EditSubject>) {
        self.owner = owner;
        self.is_previewing = true;
        self.documents = None;
    }

    /// Follows the owner to its new address.
    pub fn follow_owner(&mut self, new_address: impl Fn(&EditSubject) -> EditSubject) {
        let owner = self.owner.as_ref().map(new_address);
        if owner != self.owner {
            self.owner = owner;
            self.documents = None;
        }
    }

    /// Follows the rename of an asset.
    pub fn rename_asset(&mut self, old: &Name, new: &str) {
        if self.path.as_ref() == Some(old) {
            self.path = Some(new.into());
            self.documents = None;
        }
    }

    /// The open sequence, while the dope sheet is in sight.
    pub fn listed(&self) -> Option<&Arc<ListedSequence>> {
        self.listed.as_ref().filter(|_| self.is_in_sight)
    }

    /// The owner's scope before the sequence plays.
    pub fn rest(&self) -> Option<&RestWorld> {
        self.rest.as_ref()
    }

    /// What the viewport and the inspector show in place of the documents.
    pub fn pose(&self) -> Option<&Arc<ScopePose>> {
        self.pose.as_ref().map(|(_, pose)| pose)
    }

    /// Where the playhead is, in seconds.
    pub fn time(&self) -> f32 {
        self.time
    }

    /// Whether the playhead moves by itself.
    pub fn is_playing(&self) -> bool {
        self.direction.is_some()
    }

    /// Whether it plays, and is not on its way back.
    pub fn is_playing_forward(&self) -> bool {
        self.direction == Some(1.0)
    }

    /// Whether edits of fields with no track make one.
    pub fn is_recording(&self) -> bool {
        self.is_recording
    }

    pub(super) fn is_in_sight(&self) -> bool {
        self.is_in_sight
    }

    pub(super) fn set_in_sight(&mut self, is_in_sight: bool) {
        self.is_in_sight = is_in_sight;
        if !is_in_sight {
            self.is_recording = false;
            self.pause();
        }
    }

    /// Selects keys, and no track.
    pub fn select_keys(&mut self, keys: KeySet) {
        self.keys = keys;
        // The curves in sight are those of the selected tracks.
        if !self.shows_curves {
            self.tracks.clear();
        }
    }

    /// Stops the playhead at a time, and previews that.
    pub fn seek(&mut self, time: f32) {
        self.time = rounded_time(time);
        self.direction = None;
        self.is_previewing = true;
    }

    /// Plays from the playhead, or from the start if that is at the end.
    pub fn play(&mut self) {
        let is_at_end = self.listed.as_ref().is_some_and(|listed| self.time >= listed.length());
        self.seek(if is_at_end { 0.0 } else { self.time });
        self.direction = Some(1.0);
    }

    /// Stops the playhead where it is.
    pub fn pause(&mut self) {
        self.direction = None;
        self.time = rounded_time(self.time);
    }

    /// Moves a playing playhead on.
    pub fn advance(&mut self, seconds: f32) {
        let (Some(direction), Some(listed)) = (self.direction, &self.listed) else { return };
        let (length, time) = (listed.length(), self.time + direction * seconds);
        (self.time, self.direction) = match listed.played.looping {
            _ if (0.0..length).contains(&time) => (time, Some(direction)),
            Looping::Loop if length > 0.0 => (time.rem_euclid(length), Some(1.0)),
            Looping::PingPong if length > 0.0 => (time.clamp(0.0, length), Some(-direction)),
            _ => (length, None),
        };
    }

    /// Starts or stops recording, which needs the preview.
    pub fn set_recording(&mut self, is_recording: bool) {
        self.is_recording = is_recording;
        self.is_previewing |= is_recording;
    }

    /// Shows the documents as they are.
    pub fn end_preview(&mut self) {
        self.is_previewing = false;
        self.is_recording = false;
        self.pause();
    }

    pub(super) fn sync(&mut self, documents: &Arc<Model>) {
        if self.is_in_sight && self.documents.as_ref().is_none_or(|known| !Arc::ptr_eq(known, documents)) {
            self.read(documents);
        }
        let is_shown = self.is_in_sight && self.is_previewing;
        let listed = self.listed.as_ref().filter(|listed| is_shown && listed.is_readable && listed.owner.is_some());
        match listed.zip(self.rest.as_mut()) {
            Some(_) if self.pose.as_ref().is_some_and(|(time, _)| *time == self.time) => {}
            Some((listed, rest)) => self.pose = Some((self.time, Arc::new(rest.pose(&listed.played, self.time)))),
            None => {
                self.pose = None;
                self.is_recording = false;
            }
        }
    }

    fn read(&mut self, documents: &Arc<Model>) {
        let old_rest = self.rest.take();
        let path = self.path.as_ref().filter(|path| documents.asset(path).is_some());
        self.rest = path.and(self.owner.as_ref()).map(|owner| RestWorld::of(documents, owner, old_rest));
        let new = path.and_then(|path| ListedSequence::read(documents, path, self.rest.as_ref()));
        // Tracks and keys are selected by their indices, which mean others once some have come or gone.
        let counts = |listed: &Option<Arc<ListedSequence>>| {
            Vec::from_iter(listed.iter().flat_map(|listed| &listed.tracks).map(|track| track.keys.len()))
        };
        let (before, after) = (counts(&self.listed), counts(&new));
        if before != after {
            self.keys.clear();
        }
        if before.len() != after.len() {
            self.tracks.clear();
        }
        self.listed = new;
        self.documents = Some(documents.clone());
        self.pose = None;
    }
}
