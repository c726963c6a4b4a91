//! Chooses between patching a game in place and migrating it as a load would.

use std::collections::BTreeSet;
use std::sync::Arc;

use weft_content::RenameMap;

use crate::entities::origin::EntitySource;
use crate::game::state::Game;
use crate::plugins::types::Program;
use crate::save::migrate::matching::has_moved_entries;

impl Game {
    /// Continues with other content: changed values are written, added entities are spawned and removed ones despawned.
    pub fn patch(&mut self, program: &Arc<Program>) {
        self.shared.outbox.forget_reported();
        if self.tick > 0 && self.migrate_if_renamed(program) {
            return;
        }
        let seconds = self.play_time();
        let old = std::mem::replace(&mut self.program, program.clone());
        self.shared.played_ticks = (seconds * f64::from(program.game.tick_rate)).round() as u64;
        for scene in self.below.iter_mut().chain([&mut self.top]) {
            scene.patch(&old, program, &mut self.shared);
        }
    }

    /// A patch matches things by name and id. If any of those changed, this migrates to `new` as a load would, and
    /// returns true.
    fn migrate_if_renamed(&mut self, new: &Arc<Program>) -> bool {
        let renames = RenameMap::between(&self.program, new);
        let travellers = self.scenes().flat_map(|scene| &scene.arrival.travellers.entities);
        let sources = travellers
            .filter_map(|traveller| if let EntitySource::World(name) = &traveller.source { Some(name) } else { None });
        let worlds: BTreeSet<_> =
            self.scenes().map(|scene| &scene.state.name).chain(self.shared.memory.keys()).chain(sources).collect();
        let has_changed =
            !renames.is_empty() || worlds.iter().any(|world| has_moved_entries(&self.program, new, world));
        has_changed && self.migrate(new, &renames).is_ok()
    }
}
