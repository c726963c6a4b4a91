//! What a world remembers between visits: the fields and the removal of its `persist` entities.

use smol_str::format_smolstr;
use weft_content::{Content, Diagnostic};
use weft_data::schema::{Component as _, Name, Record};

use super::scene::Scene;
use crate::entities::persist::{Persist, RememberedEntities, WorldMemory, persisted_change, write_persisted};
use crate::host::outbox::{Outbox, SAVED_GAME_FILE};

impl Scene {
    /// Stores the persistent state of this world in `memory`.
    pub fn remember(&self, memory: &mut WorldMemory) {
        self.remember_those(RememberedEntities::new(), memory, true);
    }

    /// Before a restart, notes only the entities with a component that `persists`. What those did, such as taking a key,
    /// is kept on `game`, which the restart does not put back.
    pub fn remember_for_restart(&self, memory: &mut WorldMemory) {
        let on_entry = memory.get(&self.state.name).cloned().unwrap_or_default();
        self.remember_those(on_entry, memory, false);
    }

    fn remember_those(&self, mut remembered: RememberedEntities, memory: &mut WorldMemory, includes_persist: bool) {
        for spec in self.state.spec.entities.values() {
            let persist = spec.component(Persist::NAME).map(Persist::from_record);
            let schemas = spec.components.iter().filter_map(|(name, _)| self.world.schema(name));
            let persisting: Vec<_> = schemas.filter(|schema| schema.persists).collect();
            if persisting.is_empty() && (persist.is_none() || !includes_persist) {
                continue;
            }
            let mut paths = persist.map(|persist| persist.fields).unwrap_or_default();
            for schema in persisting {
                let authored = schema.fields.iter().filter(|field| !field.runtime);
                paths.extend(authored.map(|field| format_smolstr!("{}.{}", schema.name, field.name)));
            }
            let fields = self.world.find(&spec.id).map(|entity| {
                let change = |path: Name| persisted_change(&path, &self.world, entity, spec).map(|value| (path, value));
                paths.into_iter().filter_map(change).collect::<Record>()
            });
            if fields.as_ref().is_none_or(|fields| !fields.is_empty()) {
                remembered.insert(spec.id.clone(), fields);
            } else {
                remembered.remove(&spec.id);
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
