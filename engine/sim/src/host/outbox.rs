//! A game's output to its host. Nothing here flows back into the simulation.

use std::hash::Hash;
use std::sync::Arc;

use weft_content::Diagnostic;
use weft_data::draw::Sound;
use weft_data::schema::Entity;

use super::faults::{Fault, FaultLog};

/// The file name in the warnings of a load, until the host knows the real one.
pub(crate) const SAVED_GAME_FILE: &str = "saved game";

/// What a game has produced since the host last called [`Game::take_outbox`](crate::Game::take_outbox).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outbox {
    /// Problems in the content that showed only at run time, each reported once.
    pub diagnostics: Vec<Diagnostic>,
    /// The sounds and rumbles to play, in order.
    pub sounds: Vec<Sound>,
    /// Lines that scripts logged.
    pub log: Vec<String>,
    /// A problem with a saved game that must be shown to the player, who sees no terminal.
    pub alert: Option<String>,
    /// For each sound, the entity that made it and its ancestors.
    emitters: Vec<Vec<Entity>>,
    /// How many of the sounds have a position.
    placed_count: usize,
    /// Shared with snapshots, and with the outboxes that the host has taken.
    reported: Arc<FaultLog>,
}

impl Outbox {
    /// Adds a diagnostic, or counts it if it was reported before. Prefer [`Outbox::report_fault`] for what may recur.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        let Diagnostic { file, line, column, text, path, .. } = &diagnostic;
        self.report_fault((file, line, column, text, path), || diagnostic.clone());
    }

    /// Reports a fault that may recur. The first fault with a `key` is described; a repeat only adds to its count.
    pub fn report_fault(&mut self, key: impl Hash, describe: impl FnOnce() -> Diagnostic) {
        if let Some(diagnostic) = Arc::make_mut(&mut self.reported).record(key, describe) {
            self.diagnostics.push(diagnostic.clone());
        }
    }

    /// Every fault since the game started or was last patched, with its count. The counts belong to the game's
    /// snapshots, so a rewind takes them back too.
    pub fn faults(&self) -> &[Fault] {
        &self.reported.faults
    }

    /// Adds diagnostics with no limit, since the warnings of a load are the only record of what it dropped.
    pub(crate) fn report_all(&mut self, diagnostics: Vec<Diagnostic>) {
        for diagnostic in diagnostics {
            if !self.diagnostics.contains(&diagnostic) {
                self.diagnostics.push(diagnostic);
            }
        }
    }

    /// Queues a sound. `emitter` is the entity that made it followed by its ancestors, or empty. A network host uses
    /// that to decide which guests hear the sound.
    pub fn queue_sound(&mut self, sound: Sound, emitter: Vec<Entity>) {
        /// More than a mixer can play. It bounds the queue when the host never takes the outbox.
        const MAX_QUEUED_SOUNDS: usize = 256;
        /// Most sounds with a position may be out of earshot, and must not crowd out the one that is near.
        const MAX_PLACED_SOUNDS: usize = 4096;
        let is_placed = matches!(sound, Sound::Placed { .. });
        let has_room = if is_placed {
            self.placed_count < MAX_PLACED_SOUNDS
        } else {
            self.sounds.len() < MAX_QUEUED_SOUNDS + self.placed_count
        };
        if has_room {
            self.placed_count += usize::from(is_placed);
            self.sounds.push(sound);
            self.emitters.push(emitter);
        }
    }

    /// Each queued sound, with the entity that made it and that entity's ancestors.
    pub fn sounds_with_emitters(&self) -> impl Iterator<Item = (Sound, Vec<Entity>)> {
        self.sounds.iter().cloned().zip(self.emitters.iter().cloned())
    }

    /// Takes the contents, but remembers which diagnostics were reported.
    pub(crate) fn take(&mut self) -> Self {
        let reported = self.reported.clone();
        let empty = Self {
            diagnostics: Vec::new(),
            sounds: Vec::new(),
            log: Vec::new(),
            alert: None,
            emitters: Vec::new(),
            placed_count: 0,
            reported,
        };
        std::mem::replace(self, empty)
    }

    /// Lets problems be reported again, as those that outlast a reload should be.
    pub(crate) fn forget_reported(&mut self) {
        self.reported = Arc::default();
    }
}
