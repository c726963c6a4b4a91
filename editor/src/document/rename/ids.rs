//! Changes an entity's id. Ids are unique only within a world, so each use has to be traced to the world that it means.

use std::collections::BTreeSet;

use weft_engine::content::{
    EntitySpec, FileRole, GAME_FILE, GAME_ID, PathSegment, is_valid_id, split_addon, suggestion,
};
use weft_engine::prelude::*;

use super::playtest_worlds::{world_at, worlds_by_step};
use super::rewrite::UncertainUses;
use crate::document::edits::{Draft, ENTRY_KEY_ORDER};
use crate::document::error::{Edited, RenameError};
use crate::document::mentions::{Mention, MentionLocation, SymbolKind, SymbolUse};
use crate::document::model::{EditScope, Model};
use crate::document::plain;

/// A checked change of one id.
pub struct IdChange {
    /// The worlds in which the id changes.
    pub worlds: BTreeSet<Name>,
    old: Name,
    new: Name,
    /// No other world has the id, so every use of the id means one of `worlds`.
    is_everywhere: bool,
}

impl IdChange {
    /// Plans to change `old` in one world, or in all worlds that have it. A traveller's id changes in all worlds, since
    /// a traveller replaces the entity with its id wherever it arrives.
    pub fn new(model: &Model, world: Option<&str>, old: &str, new: &str) -> Edited<Self> {
        // The worlds of disabled add-ons have ids too. An index such as `@3` counts only enabled add-ons' entities.
        let is_index = old.starts_with('@');
        let with_addons = if is_index { None } else { model.with_all_addons() };
        let model = with_addons.as_deref().unwrap_or(model);
        let holders: Vec<_> = model.worlds.iter().filter(|(_, world)| world.entities.contains_key(old)).collect();
        let named = world.map(|name| {
            model.world(name).ok_or_else(|| RenameError::Unknown {
                symbol: SymbolKind::World.named(name),
                suggestion: suggestion(name, model.worlds.keys()),
            })
        });
        let named = named.transpose()?.map(|(name, _)| name);
        let is_meant = |name: &Name| named.is_none_or(|named| named == name);
        if old.contains('/') {
            return Err(RenameError::IdOfChild(old.into()).into());
        }
        if !holders.iter().any(|(name, _)| is_meant(name)) {
            let worlds = model.worlds.iter().filter(|(name, _)| is_meant(name));
            let suggestion =
                suggestion(old, worlds.flat_map(|(_, world)| world.entities.keys()).filter(|id| !id.contains('/')));
            return Err(RenameError::UnknownId { id: old.into(), suggestion }.into());
        }
        let travels = |name: &Name| {
            model
                .specs(&EditScope::World(name.clone()))
                .self_and_ancestors(old)
                .any(|spec| spec.component(Traveller::NAME).is_some())
        };
        let is_traveller = !is_index && holders.iter().any(|(name, _)| travels(name));
        let changed: Vec<_> = holders.iter().filter(|(name, _)| is_traveller || is_meant(name)).collect();
        if is_index && changed.len() > 1 {
            return Err(RenameError::AmbiguousIndex { id: old.into(), first_world: changed[0].0.clone() }.into());
        }
        if !is_valid_id(new) {
            return Err(RenameError::InvalidId(new.into()).into());
        }
        if let Some((name, _)) = changed.iter().find(|(_, world)| world.entities.contains_key(new) || new == GAME_ID) {
            return Err(RenameError::IdTaken { id: new.into(), world: (*name).clone() }.into());
        }
        Ok(Self {
            worlds: changed.iter().map(|(name, _)| (*name).clone()).collect(),
            old: old.into(),
            new: new.into(),
            is_everywhere: changed.len() == holders.len(),
        })
    }

    /// For a mention of the old id, the world that it means. The name is empty where the file does not say.
    fn world_of<'a>(&self, mention: &'a Mention) -> Option<&'a Name> {
        match &mention.symbol.kind {
            SymbolKind::Id(world) if mention.symbol.name == self.old => Some(world),
            _ => None,
        }
    }

    /// Whether a mention certainly means the changed entity.
    fn covers(&self, mention: &Mention) -> bool {
        self.world_of(mention)
            .is_some_and(|world| self.worlds.contains(world) || world.is_empty() && self.is_everywhere)
    }

    /// Whether the worlds whose entities play a sequence, and that have the id, are all changed ones.
    fn covers_sequence(&self, model: &Model, file: &str) -> bool {
        let plays = |spec: &EntitySpec| {
            model.sequences_played_by(spec).iter().any(|path| model.asset(path).is_some_and(|it| it.path() == file))
        };
        let with_id = model.worlds.iter().filter(|(_, world)| world.entities.contains_key(&self.old));
        let playing: Vec<_> = with_id.filter(|(_, world)| world.entities.values().any(|spec| plays(spec))).collect();
        !playing.is_empty() && playing.iter().all(|(name, _)| self.worlds.contains(*name))
    }

    /// The id of an entity after the change.
    fn id_after(&self, scope: &EditScope, id: &Name) -> Name {
        let is_changed = matches!(scope, EditScope::World(name) if self.worlds.contains(name));
        match id.strip_prefix(self.old.as_str()).filter(|rest| is_changed && (rest.is_empty() || rest.starts_with('/')))
        {
            Some(rest) => format!("{}{rest}", self.new).into(),
            None => id.clone(),
        }
    }
}

impl Draft {
    /// Changes an id in links, children, doors, playtests and scripts, and logs it for saved games. Returns the
    /// uncertain uses.
    pub fn change_id(&mut self, change: &IdChange, uncertain: UncertainUses) -> Edited<Vec<SymbolUse>> {
        let before = self.model.clone();
        before.check_readable(&change.old)?;
        for (file, mut mentions) in before.all_mentions(|mention| change.world_of(mention).is_some()) {
            let has_unknown_world = |mention: &Mention| {
                !change.covers(mention) && change.world_of(mention).is_some_and(|world| world.is_empty())
            };
            let is_playtest = file.role() == FileRole::Playtest;
            let worlds = if is_playtest && mentions.iter().any(has_unknown_world) {
                worlds_by_step(&before.with_addon(split_addon(file.path()).0), &file)
            } else {
                Vec::new()
            };
            let is_played_there = |mention: &Mention| {
                has_unknown_world(mention)
                    && world_at(&file, mention, &worlds).is_some_and(|world| change.worlds.contains(world))
            };
            let is_meant_here =
                AssetKind::Sequence.accepts(file.path()) && change.covers_sequence(&before, file.path());
            mentions.retain(|mention| is_meant_here || change.covers(mention) || is_played_there(mention));
            self.rewrite(&file, mentions, &change.new)?;
        }
        for world in &change.worlds {
            let source = before.worlds.get(world).and_then(|world| world.source_of(&change.old));
            match source {
                // Saved games match an entity with no id by its content, not its index, so the log needs no entry.
                Some((file, index)) if change.old.starts_with('@') => {
                    let entry = plain::record(self.at(file.path(), &["entities".into(), index.into()])?);
                    plain::set_before(entry, "id", Value::Text(change.new.clone()), &ENTRY_KEY_ORDER);
                }
                _ => self.log_rename(&SymbolKind::Id(world.clone()).named(&change.old), &change.new)?,
            }
        }
        self.refresh();
        let types = before.type_tree().into_iter().map(|(name, _)| EditScope::Type(name.clone()));
        for scope in types.chain([EditScope::Game]).chain(before.worlds.keys().cloned().map(EditScope::World)) {
            for spec in before.specs(&scope).values() {
                self.override_inherited_ids(&before, &scope, spec, change)?;
            }
            self.refresh();
        }
        let symbol = SymbolKind::Id(Name::default()).named(&change.old);
        let mut left = self.model.uses(&symbol);
        left.retain(|found| {
            let file = &found.location.file;
            !found.is_certain || file.ends_with(".rhai") || file == GAME_FILE || AssetKind::Sequence.accepts(file)
        });
        self.rename_uncertain_uses(&symbol, &change.new, uncertain)?;
        Ok(left.into_iter().map(|found| SymbolUse { is_certain: false, ..found }).collect())
    }

    /// A type may write an id whose world depends on the instance. Each instance in a changed world gets an override.
    fn override_inherited_ids(
        &mut self,
        before: &Model,
        scope: &EditScope,
        spec: &EntitySpec,
        change: &IdChange,
    ) -> Edited {
        let subject = scope.subject(&change.id_after(scope, &spec.id));
        for (component, record) in &spec.components {
            if !record.iter().any(|(_, value)| has_text_with_prefix(value, &change.old)) {
                continue;
            }
            let mut wanted = Value::Record(record.clone()).to_plain();
            let mut fields = BTreeSet::new();
            for mention in before.mentions_in_component(scope, component, &wanted) {
                let (MentionLocation::Value(path), Some(_)) = (&mention.location, change.world_of(&mention)) else {
                    continue;
                };
                if let Some(PathSegment::Key(field)) = path.first() {
                    fields.insert(field.clone());
                }
                if let Some(value) = plain::lookup_or_insert(&mut wanted, path)
                    && change.covers(&mention)
                {
                    let mut text = value.to_string();
                    text.replace_range(mention.range, &change.new);
                    *value = text.as_str().into();
                }
            }
            let after = self.model.spec(&subject).unwrap_or_default();
            for field in fields {
                let current = after.component(component).and_then(|record| record.get(&field)).map(Value::to_plain);
                if let Some(wanted) = wanted.get(&field).filter(|wanted| current.as_ref() != Some(wanted)) {
                    self.set_field(&subject, component, &field, wanted.clone())?;
                }
            }
        }
        Ok(())
    }
}

fn has_text_with_prefix(value: &Value, prefix: &str) -> bool {
    plain::walk(value).any(|value| matches!(value, Value::Text(text) | Value::Link(text) if text.starts_with(prefix)))
}
