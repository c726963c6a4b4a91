//! Diffs a live entity against its authored source.

use std::collections::BTreeSet;

use smol_str::format_smolstr;
use weft_content::EntitySpec;
use weft_data::ecs::World;
use weft_data::schema::{Name, Value};

use crate::entities::captured::CapturedEntity;
use crate::entities::diff::changed_fields;
use crate::entities::ids::root_of;
use crate::entities::origin::EntitySource;
use crate::entities::source_cache::SourceCache;
use crate::host::settings::is_setting;
use crate::plugins::types::Program;
use crate::save::format::document::{EntityDelta, SavedEntity, SourceFallback};

pub(crate) struct DeltaWriter<'a> {
    program: &'a Program,
    source_cache: SourceCache<'a>,
}

impl<'a> DeltaWriter<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, source_cache: SourceCache::new(program) }
    }

    /// An entity that `travels` also gets a fallback: all that its source world says about it.
    pub fn entity(&mut self, entity: &CapturedEntity, world: Option<&World>, travels: bool) -> SavedEntity {
        let live = &entity.spec;
        let found = self.source_cache.find(&entity.source, &live.id);
        let source = if found.is_some() { entity.source.clone() } else { EntitySource::Nowhere };
        let (_, authored) = found.unwrap_or_default();
        SavedEntity {
            id: live.id.clone(),
            parent: (live.parent != authored.parent).then(|| live.parent.clone().unwrap_or_default()),
            changes: self.changes(live, &authored, world),
            children: Vec::new(),
            position: None,
            fallback: (travels && matches!(source, EntitySource::World(_))).then(|| self.fallback(&authored, &source)),
            source,
        }
    }

    fn fallback(&mut self, authored: &EntitySpec, source: &EntitySource) -> SourceFallback {
        let id = &authored.id;
        let type_name = self.source_cache.find(source, &root_of(id).into()).and_then(|(_, root)| root.type_name);
        let of_type = type_name.clone().map(EntitySource::Type).unwrap_or_default();
        let from_type = self.source_cache.find(&of_type, id).map(|(_, spec)| spec);
        let mut left_out = self.source_cache.children(&of_type, id);
        left_out.retain(|(_, child)| self.source_cache.find(source, &child.id).is_none());
        SourceFallback {
            type_name: if from_type.is_some() { type_name } else { None },
            parent: authored.parent.clone(),
            without: left_out.iter().filter_map(|(_, child)| child.id.rsplit('/').next()).map(Name::from).collect(),
            changes: self.changes(authored, &from_type.unwrap_or_default(), None),
        }
    }

    fn changes(&self, live: &EntitySpec, authored: &EntitySpec, world: Option<&World>) -> EntityDelta {
        let schema_of = |name: &Name| self.program.schemas.get(name).filter(|schema| !is_setting(&live.id, schema));
        let mut changes = EntityDelta::default();
        for (name, record) in &live.components {
            let Some(schema) = schema_of(name) else { continue };
            let before = authored.component(name);
            let changed = match before {
                Some(before) => changed_fields(&schema.fields, record, before, world),
                None => changed_fields(&schema.fields, record, &schema.defaults(), world),
            };
            if before.is_none() {
                changes.added.push(name.clone());
            }
            if before.is_none() || !changed.is_empty() {
                changes.components.insert(name.clone(), Value::Record(changed));
            }
        }
        for (name, _) in &authored.components {
            if live.component(name).is_none() && schema_of(name).is_some() {
                changes.components.insert(name.clone(), Value::Null);
            }
        }
        changes.tags.extend(live.tags.iter().filter(|tag| !authored.tags.contains(tag)).cloned());
        let untagged = authored.tags.iter().filter(|tag| !live.tags.contains(tag));
        changes.tags.extend(untagged.map(|tag| format_smolstr!("-{tag}")));
        changes
    }

    /// The authored children of `entities` that are not in `here`. Listing them lets a load tell them from an update's
    /// new ones.
    pub fn missing_children<'e>(
        &mut self,
        entities: impl Iterator<Item = &'e CapturedEntity>,
        here: &BTreeSet<(&EntitySource, &Name)>,
    ) -> Vec<(EntitySource, Name)> {
        let mut missing = Vec::new();
        for entity in entities {
            let children =
                self.source_cache.children(&entity.source, &entity.spec.id).into_iter().map(|(_, child)| child.id);
            missing.extend(
                children.filter(|id| !here.contains(&(&entity.source, id))).map(|id| (entity.source.clone(), id)),
            );
        }
        missing
    }
}
