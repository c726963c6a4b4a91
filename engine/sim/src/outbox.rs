//! What a game has to tell its host. None of it flows back into the simulation.

use std::collections::BTreeSet;

use weft_content::Diagnostic;
use weft_data::draw::Sound;
use weft_data::schema::Entity;

/// A fault that recurs each tick, or in a thousand entities, must not drown the rest.
const MOST_DIAGNOSTICS: usize = 200;

/// All that happened since the host last took it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outbox {
    /// Faults of content that showed only at run time, each told once.
    pub diagnostics: Vec<Diagnostic>,
    /// What to play, in order.
    pub sounds: Vec<Sound>,
    /// Lines that scripts logged.
    pub log: Vec<String>,
    /// A fault with a saved game that the player should be shown, since they see no terminal.
    pub alert: Option<String>,
    /// For each sound, the entity that made it and its ancestors.
    sources: Vec<Vec<Entity>>,
    told: BTreeSet<Diagnostic>,
}

impl Outbox {
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if self.told.len() < MOST_DIAGNOSTICS && self.told.insert(diagnostic.clone()) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// The warnings of a load are the only record of what it dropped, so none is left out.
    pub(crate) fn report_all(&mut self, diagnostics: Vec<Diagnostic>) {
        for diagnostic in diagnostics {
            if !self.diagnostics.contains(&diagnostic) {
                self.diagnostics.push(diagnostic);
            }
        }
    }

    pub fn play(&mut self, sound: Sound, source: Vec<Entity>) {
        /// More than a mixer can play, and a bound for hosts that never look.
        const MOST_WAITING: usize = 256;
        if self.sounds.len() < MOST_WAITING {
            self.sounds.push(sound);
            self.sources.push(source);
        }
    }

    pub fn sounds_with_sources(&self) -> impl Iterator<Item = (Sound, Vec<Entity>)> {
        self.sounds.iter().cloned().zip(self.sources.iter().cloned())
    }

    pub(crate) fn take(&mut self) -> Self {
        let told = std::mem::take(&mut self.told);
        std::mem::replace(self, Self { told, ..Self::default() })
    }

    /// After a reload, a fault that is still there is news again.
    pub(crate) fn forget_told(&mut self) {
        self.told.clear();
    }
}
