//! The sequence that the dope sheet has open, its preview, and the edits that become keys.

mod session;

use std::sync::Arc;

use weft_engine::motion::TrackTarget;
use weft_engine::prelude::Name;

pub use session::SequenceSession;

use super::{UiResult, Workspace};
use crate::document::{Draft, Edited, KeySet, ListedSequence, Model, PoseEdits, rounded_number};
use crate::workspace::views::Panel;

impl Workspace {
    /// The open sequence, its playhead and its selected keys.
    pub fn sequence(&self) -> &SequenceSession {
        &self.sequence
    }

    /// Changes the session, and brings its preview in line.
    pub fn change_sequence(&mut self, change: impl FnOnce(&mut SequenceSession)) {
        change(&mut self.sequence);
        self.sync_sequence();
        self.context.request_repaint();
    }

    /// Brings the open sequence and its preview in line with the documents. Play ends the preview.
    pub fn sync_sequence(&mut self) {
        if self.play.running().is_some() {
            self.sequence.end_preview();
        }
        self.sequence.sync(self.project.model());
    }

    /// Notes whether the dope sheet is in sight. There is no preview without it.
    pub fn note_dope_sheet(&mut self, is_in_sight: bool) {
        if self.sequence.is_in_sight() != is_in_sight {
            self.change_sequence(|session| session.set_in_sight(is_in_sight));
        }
    }

    /// Whether the Edit menu and the keyboard are about keys, and not about the selected entities.
    pub fn is_dope_sheet_in_hand(&self) -> bool {
        self.sequence.is_in_sight() && self.shell.panel_in_hand() == Some(&Panel::DopeSheet)
    }

    /// [`Workspace::model`], with the pose of the sequence that is being previewed.
    pub fn posed_model(&self) -> Arc<Model> {
        self.sequence.pose().map_or_else(|| self.model(), |pose| pose.model.clone())
    }

    /// Edits the open sequence, and selects the keys that the edit returns.
    pub fn edit_keys(&mut self, label: &str, edit: impl FnOnce(&mut Draft, &ListedSequence) -> Edited<KeySet>) {
        self.sync_sequence();
        let Some(sequence) = self.sequence.listed().cloned() else { return };
        if let Some(keys) = self.edit(label, |draft| edit(draft, &sequence)) {
            self.change_sequence(|session| session.keys = keys);
        }
    }

    /// Adds a track for a field of an entity, with keys of its present value at the start and at the playhead.
    /// With no `target`, the track names the entity in the most general way.
    pub fn add_field_track(&mut self, label: &str, id: &Name, target: Option<TrackTarget>, path: &str) {
        self.sync_sequence();
        let result = self.try_edit_in_session(label, |draft, session| match session.listed().zip(session.rest()) {
            Some((sequence, rest)) => {
                let target = target.unwrap_or_else(|| rest.target_of(id));
                draft.add_field_track((sequence.as_ref(), rest), (id, target, path), session.time(), None)
            }
            None => Ok(KeySet::new()),
        });
        if let Some(keys) = self.report(result) {
            self.change_sequence(|session| session.select_keys(keys));
        }
    }

    /// Like [`Workspace::edit`], for values that the designer changes as they are shown. In a preview some become keys.
    pub fn edit_posed(&mut self, label: &str, edit: impl FnOnce(&mut Draft) -> Edited) {
        let result = self.try_edit_posed(label, edit);
        self.report(result);
    }

    /// Like [`Workspace::edit_posed`]. Returns a refusal, or whether a key was written.
    pub(super) fn try_edit_posed(&mut self, label: &str, edit: impl FnOnce(&mut Draft) -> Edited) -> UiResult<bool> {
        self.sync_sequence();
        let session = &self.sequence;
        let Some((pose, sequence)) = session.pose().cloned().zip(session.listed().cloned()) else {
            return self.try_edit(label, edit).map(|()| false);
        };
        if session.is_playing() {
            self.change_sequence(SequenceSession::pause);
            return self.try_edit_posed(label, edit);
        }
        let (time, is_recording) = (session.time(), session.is_recording());
        let keys = self.try_edit_in_session(label, |draft, session| {
            draft.posed = Some(PoseEdits { pose, edits: Vec::new() });
            edit(draft)?;
            session
                .rest()
                .map_or(Ok(KeySet::new()), |rest| draft.key_posed_edits((sequence.as_ref(), rest), time, is_recording))
        })?;
        let Some(&(track, _)) = keys.first() else { return Ok(false) };
        let track = self.sequence.listed().and_then(|sequence| sequence.tracks.get(track));
        let what = format!("{} at {} s", track.map_or("", |track| track.heading.title()), rounded_number(time));
        self.retitle_step(label, format!("Key {what}"));
        if !is_recording {
            self.shell
                .show_info(format!("Keyed {what}, since it is animated. End the preview to change its resting value"));
        }
        self.change_sequence(|session| session.select_keys(keys));
        Ok(true)
    }
}
