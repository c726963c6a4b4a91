//! The quick way to a world's next version, for the commonest edit: some entities have other values, and nothing else differs.

use std::sync::{Arc, OnceLock};

use weft_data::schema::Value;

use super::{Entry, Surroundings, WorldSpec, Written};
use crate::EntitySpec;
use crate::index::Layers;
use crate::reader::Reader;

impl WorldSpec {
    /// `None` if more has changed, or anything is wrong; the whole world is then resolved, and says what.
    pub(crate) fn revised(&self, layers: &Layers, around: &Surroundings<'_>) -> Option<Self> {
        let ([old], [new]) = (&self.layers[..], &layers[..]) else { return None };
        let (old_root, new_root) = (old.root()?.as_record()?, new.root()?.as_record()?);
        let (before, after) = (old_root.get("entities")?.as_list()?, new_root.get("entities")?.as_list()?);
        let settings = |(key, _): &(&weft_data::schema::Name, &Value)| *key != "entities";
        let is_alike =
            before.len() == after.len() && old_root.iter().filter(settings).eq(new_root.iter().filter(settings));
        if !is_alike
            || !self.diagnostics.is_empty()
            || !new.syntax_errors().is_empty()
            || !self.has_current_types(around.types)
        {
            return None;
        }
        let mut world = Self { layers: layers.clone(), far_warning: OnceLock::new(), ..self.clone() };
        let mut readers = [Reader::new(new, around.index)];
        for (place, (was, is)) in before.iter().zip(after).enumerate().filter(|(_, (was, is))| was != is) {
            let (known, record) =
                (self.entries.get(place).filter(|_| was.get("id") == is.get("id"))?, is.as_record()?.clone());
            let written = vec![Written { layer: 0, place, record }];
            let entry = Entry::resolve(&known.specs[0].id, written, &mut readers, around, known.specs.len());
            let link = |spec: &Arc<EntitySpec>| (spec.id.clone(), spec.parent.clone());
            if !entry.specs.iter().map(link).eq(known.specs.iter().map(link)) {
                return None;
            }
            for spec in entry.specs.iter() {
                world.check_links(spec, &mut readers, around.game);
                world.entities.insert(spec.id.clone(), spec.clone());
            }
            world.uses.extend(entry.uses.iter().cloned());
            world.entries[place] = Arc::new(entry);
        }
        (readers[0].finding_count() == 0).then_some(world)
    }
}
