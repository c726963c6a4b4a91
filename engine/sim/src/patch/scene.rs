//! Patches one running world, source by source.

use std::collections::BTreeSet;
use std::sync::Arc;

use weft_content::{EntityMap, GAME_ID};
use weft_data::schema::Name;

use super::columns::migrate_columns;
use super::entities::{patch_captured, patch_source};
use crate::entities::ids::{root_of, without_visitor_marks};
use crate::entities::origin::{EntitySource, Origin};
use crate::entities::source_cache::{authored_id, with_live_ids};
use crate::messages::message::Message;
use crate::plugins::types::Program;
use crate::worlds::scene::Scene;
use crate::worlds::shared::SharedState;

impl Scene {
    pub(crate) fn patch(&mut self, old: &Program, new: &Arc<Program>, shared: &mut SharedState) {
        if old.schemas != new.schemas {
            migrate_columns(&mut self.world, old, new);
        }
        let own = EntitySource::World(self.state.name.clone());
        self.configure(new);
        for (source, id) in self.sources_to_patch(&own, old, new) {
            if let Some((before, after)) = source
                .specs(old, &id)
                .zip(source.specs(new, &id))
                .filter(|(before, after)| !std::ptr::eq(&**before, &**after))
            {
                let added = if authored_id(&source, &id) == id {
                    patch_source(&mut self.world, &source, source == own, &before, &after, &new.schemas)
                } else {
                    let [before, after] = [&before, &after].map(|specs| entry_with_live_ids(&id, specs, &source));
                    patch_source(&mut self.world, &source, false, &before, &after, &new.schemas)
                };
                self.context(new, shared).send_start(added, &Message::new("start"));
            }
        }
        for traveller in &mut Arc::make_mut(&mut self.arrival).travellers.entities {
            patch_captured(traveller, old, new);
        }
    }

    /// The sources of this world's entities that may have changed. Each comes with the root id under which its entities
    /// live, where that differs from the authored id.
    fn sources_to_patch(&self, own: &EntitySource, old: &Program, new: &Program) -> BTreeSet<(EntitySource, Name)> {
        let mut sources = BTreeSet::from([(EntitySource::Game, Name::from(GAME_ID)), (own.clone(), Name::default())]);
        // A world that has never run, as in the editor, has only its own entities and those of `game`.
        if self.world.spawn_count == 0 && self.state.tick == 0 && self.arrival.travellers.entities.is_empty() {
            return sources;
        }
        let has_type_changed = |name: &Name| {
            old.entity_type(name).zip(new.entity_type(name)).is_some_and(|(old, new)| !Arc::ptr_eq(old, new))
        };
        for (entity, origin) in self.world.iter::<&Origin>().filter(|(_, origin)| origin.source != *own) {
            let live_root = match &origin.source {
                EntitySource::Type(name) if has_type_changed(name) => {
                    self.world.id(entity).map(|id| root_of(&id).into())
                }
                EntitySource::World(_) => self.world.id(entity).map(|id| {
                    let root = root_of(&id);
                    if without_visitor_marks(root) == root { Name::default() } else { root.into() }
                }),
                _ => None,
            };
            if let Some(live_root) = live_root {
                sources.insert((origin.source.clone(), live_root));
            }
        }
        sources
    }
}

/// The authored entities of one entry, with the visitor marks that the live entry `id` has.
fn entry_with_live_ids(id: &Name, specs: &EntityMap, source: &EntitySource) -> EntityMap {
    let parts = specs.values().filter(|spec| root_of(&spec.id) == without_visitor_marks(id));
    parts.map(|spec| with_live_ids(id, spec, source)).collect()
}
