//! What a world remembers between visits: the fields and the removal of its `persist` entities.

use weft_content::{Content, Diagnostic};
use weft_data::schema::{Component as _, Name, Record};

use super::scene::Scene;
use crate::entities::persist::{Persist, RememberedEntities, WorldMemory, persisted_change, write_persisted};
use crate::host::outbox::{Outbox, SAVED_GAME_FILE};

impl Scene {
    /// Stores the persistent state of this world in `memory`.
    pub fn remember(&self, memory: &mut WorldMemory) {
        let mut remembered = RememberedEntities::new();
        for spec in self.state.spec.entities.values() {
            let Some(persist) = spec.component(Persist::NAME).map(Persist::from_record) else { continue };
            let fields = self.world.find(&spec.id).map(|entity| {
                let change = |path: Name| persisted_change(&path, &self.world, entity, spec).map(|value| (path, value));
                persist.fields.into_iter().filter_map(change).collect::<Record>()
            });
            if fields.as_ref().is_none_or(|fields| !fields.is_empty()) {
                remembered.insert(spec.id.clone(), fields);
            }
        }
        if remembered.is_empty() {
            memory.remove(&self.state.name);
        } else {
            memory.insert(self.state.name.clone(), remembered);
        }
    }

    /// Writes remembered fields into the entities that were just spawned from the world's file.
    pub(crate) fn recall(&mut self, remembered: &RememberedEntities, content: &Content, outbox: &mut Outbox) {
        for (id, fields) in remembered {
            let native = self.world.find(id).filter(|entity| !self.state.newcomers.contains(entity));
            let (Some(entity), Some(fields)) = (native, fields) else { continue };
            for (path, value) in fields.iter() {
                if let Err(error) = write_persisted(path, value, &mut self.world, entity, content) {
                    outbox.report(Diagnostic::warning(SAVED_GAME_FILE, format!("{error}: `{id}`")));
                }
            }
        }
    }
}
