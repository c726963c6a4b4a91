//! Resolves only the edited entries of a world, for the commonest edit: some entities have other values, and no
//! entity was added, removed or given another parent.

use std::sync::{Arc, OnceLock};

use weft_data::schema::{Name, Value};

use super::WorldSpec;
use super::entry::{EntryLayer, WorldContext, WorldEntry, is_type_unchanged};
use crate::resolve::entity_spec::EntitySpec;
use crate::resolve::index::FileLayers;
use crate::resolve::reader::ValueReader;

impl WorldSpec {
    /// `None` if more has changed or anything is wrong. The caller then resolves the whole world, with diagnostics.
    pub(crate) fn with_edited_entries(&self, layers: &FileLayers, context: &WorldContext<'_>) -> Option<Self> {
        let ([old_file], [new_file]) = (&self.layers[..], &layers[..]) else { return None };
        let old_root = old_file.root()?.as_record()?;
        let new_root = new_file.root()?.as_record()?;
        let old_items = old_root.get("entities")?.as_list()?;
        let new_items = new_root.get("entities")?.as_list()?;
        let is_setting = |(key, _): &(&Name, &Value)| *key != "entities";
        let can_reuse = old_items.len() == new_items.len()
            && old_root.iter().filter(is_setting).eq(new_root.iter().filter(is_setting))
            && self.diagnostics.is_empty()
            && new_file.syntax_errors().is_empty()
            && self.uses.iter().all(|(name, old)| is_type_unchanged(context.types, name, old));
        if !can_reuse {
            return None;
        }
        let mut world = Self {
            layers: layers.clone(),
            far_warning: OnceLock::new(),
            painted_area: OnceLock::new(),
            ..self.clone()
        };
        let mut readers = [ValueReader::new(new_file, context.index)];
        for (index, (old_item, new_item)) in old_items.iter().zip(new_items).enumerate() {
            if old_item == new_item {
                continue;
            }
            if old_item.get("id") != new_item.get("id") {
                return None;
            }
            let old_specs = &self.entries.get(index)?.specs;
            let written = vec![EntryLayer { layer: 0, index, record: new_item.as_record()?.clone() }];
            let entry = WorldEntry::resolve(&old_specs[0].id, written, &mut readers, context, old_specs.len());
            let id_and_parent = |spec: &Arc<EntitySpec>| (spec.id.clone(), spec.parent.clone());
            if !entry.specs.iter().map(id_and_parent).eq(old_specs.iter().map(id_and_parent)) {
                return None;
            }
            for spec in entry.specs.iter() {
                world.check_links(spec, &mut readers, context.game);
                world.entities.insert(spec.id.clone(), spec.clone());
            }
            world.uses.extend(entry.uses.iter().cloned());
            world.entries[index] = Arc::new(entry);
        }
        (readers[0].diagnostic_count() == 0).then_some(world)
    }
}
