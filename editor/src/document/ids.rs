//! Changes an entity's id. Ids are unique only within a world, so each use has to be traced to the world that it means.

use std::collections::BTreeSet;

use weft_engine::prelude::*;
use weft_engine::tooling::{
    EntitySpec, File, FileRole, GAME_FILE, GAME_ID, Runner, Step, is_valid_id, split_addon, suggestion,
};

use super::draft::ENTRY_ORDER;
use super::mentions::{Mention, Spot};
use super::{Doubts, Draft, Edited, Kind, Model, Scope, Use, plain};

/// One id, in the worlds where it changes.
pub struct IdChange {
    pub worlds: BTreeSet<Name>,
    old: Name,
    new: Name,
    /// No other world has the id, so every use of it means one of these.
    is_everywhere: bool,
}

impl IdChange {
    /// Changes `old` in one world, or in all that have it. A traveller's id changes in all, since it is by that id
    /// that it takes the place of its namesakes.
    pub fn new(model: &Model, world: Option<&str>, old: &str, new: &str) -> Edited<Self> {
        // The worlds of add-ons that are off have ids too. A position counts only among those that are on.
        let widest = model.with_all_addons().filter(|_| !old.starts_with('@'));
        let model = widest.as_deref().unwrap_or(model);
        let holders: Vec<_> = model.worlds.iter().filter(|(_, world)| world.entities.contains_key(old)).collect();
        let named = world.map(|name| {
            model
                .world(name)
                .ok_or_else(|| format!("There is no world `{name}`{}", suggestion(name, model.worlds.keys())))
        });
        let named = named.transpose()?.map(|(name, _)| name);
        let is_meant = |name: &Name| named.is_none_or(|named| named == name);
        if old.contains('/') {
            return Err(format!("`{old}` is a child, which has a name in its parent and no id of its own"));
        }
        if !holders.iter().any(|(name, _)| is_meant(name)) {
            let worlds = model.worlds.iter().filter(|(name, _)| is_meant(name));
            let near =
                suggestion(old, worlds.flat_map(|(_, world)| world.entities.keys()).filter(|id| !id.contains('/')));
            return Err(format!("There is no entity with the id `{old}`{near}"));
        }
        let travels = |name: &Name| {
            model.specs(&Scope::World(name.clone())).lineage(old).any(|spec| spec.component(Traveller::NAME).is_some())
        };
        let is_position = old.starts_with('@');
        let is_traveller = !is_position && holders.iter().any(|(name, _)| travels(name));
        let changed: Vec<_> = holders.iter().filter(|(name, _)| is_traveller || is_meant(name)).collect();
        if is_position && changed.len() > 1 {
            return Err(format!("`{old}` is a position in several worlds; name one, as in `{}.{old}`", changed[0].0));
        }
        if !is_valid_id(new) {
            return Err(format!("`{new}` cannot be an id: use letters, digits, `_` and `-`"));
        }
        if let Some((name, _)) = changed.iter().find(|(_, world)| world.entities.contains_key(new) || new == GAME_ID) {
            return Err(format!("The id `{new}` is taken in `{name}`"));
        }
        Ok(Self {
            worlds: changed.iter().map(|(name, _)| (*name).clone()).collect(),
            old: old.into(),
            new: new.into(),
            is_everywhere: changed.len() == holders.len(),
        })
    }

    /// The world that a mention of the old id means, which is empty where the file does not say.
    fn world_of<'a>(&self, mention: &'a Mention) -> Option<&'a Name> {
        match &mention.symbol.kind {
            Kind::Id(world) if mention.symbol.name == self.old => Some(world),
            _ => None,
        }
    }

    fn covers(&self, mention: &Mention) -> bool {
        self.world_of(mention)
            .is_some_and(|world| self.worlds.contains(world) || world.is_empty() && self.is_everywhere)
    }

    /// The id of an entity after the change.
    fn id_after(&self, scope: &Scope, id: &Name) -> Name {
        let is_changed = matches!(scope, Scope::World(name) if self.worlds.contains(name));
        match id.strip_prefix(self.old.as_str()).filter(|rest| is_changed && (rest.is_empty() || rest.starts_with('/')))
        {
            Some(rest) => format!("{}{rest}", self.new).into(),
            None => id.clone(),
        }
    }
}

impl Draft {
    /// Links, children, doors, playtests, scripts and saved games follow. Returns the uses that may be further ones.
    pub fn change_id(&mut self, change: &IdChange, doubts: Doubts) -> Edited<Vec<Use>> {
        let before = self.model.clone();
        before.check_readable()?;
        for (file, mut mentions) in before.all_mentions(|mention| change.world_of(mention).is_some()) {
            let is_open = |mention: &Mention| {
                !change.covers(mention) && change.world_of(mention).is_some_and(|world| world.is_empty())
            };
            let is_playtest = file.role() == FileRole::Playtest;
            let worlds = if is_playtest && mentions.iter().any(is_open) {
                worlds_by_step(&before.with_addon(split_addon(file.path()).0), &file)
            } else {
                Vec::new()
            };
            let is_played_there = |mention: &Mention| {
                is_open(mention) && world_at(&file, mention, &worlds).is_some_and(|world| change.worlds.contains(world))
            };
            mentions.retain(|mention| change.covers(mention) || is_played_there(mention));
            self.rewrite(&file, mentions, &change.new)?;
        }
        for world in &change.worlds {
            let source = before.worlds.get(world).and_then(|world| world.source_of(&change.old));
            match source.filter(|_| change.old.starts_with('@')) {
                // Saved games know such an entity by its looks, and not by its number.
                Some((file, index)) => {
                    let entry = plain::record(self.at(file.path(), &["entities".into(), index.into()])?);
                    plain::set_before(entry, "id", Value::Text(change.new.clone()), &ENTRY_ORDER);
                }
                None => self.log_rename(&Kind::Id(world.clone()).named(&change.old), &change.new)?,
            }
        }
        self.refresh();
        let types = before.type_tree().into_iter().map(|(name, _)| Scope::Type(name.clone()));
        for scope in types.chain([Scope::Game]).chain(before.worlds.keys().cloned().map(Scope::World)) {
            for spec in before.specs(&scope).values() {
                self.mend_inherited(&before, &scope, spec, change)?;
            }
            self.refresh();
        }
        let symbol = Kind::Id(Name::default()).named(&change.old);
        let mut left = self.model.uses(&symbol);
        left.retain(|found| !found.is_certain || found.place.file.ends_with(".rhai") || found.place.file == GAME_FILE);
        self.treat_doubts(&symbol, &change.new, doubts)?;
        Ok(left.into_iter().map(|found| Use { is_certain: false, ..found }).collect())
    }

    /// A type may write an id whose world only an instance settles. Such an instance gets an override.
    fn mend_inherited(&mut self, before: &Model, scope: &Scope, spec: &EntitySpec, change: &IdChange) -> Edited {
        let subject = scope.subject(&change.id_after(scope, &spec.id));
        for (component, record) in &spec.components {
            if !record.iter().any(|(_, value)| has_text(value, &change.old)) {
                continue;
            }
            let (mut wanted, mut fields) = (Value::Record(record.clone()).to_plain(), BTreeSet::new());
            for mention in before.mentions_in_component(scope, component, &wanted) {
                let (Spot::Value(path), Some(_)) = (&mention.spot, change.world_of(&mention)) else { continue };
                if let Some(Step::Key(field)) = path.first() {
                    fields.insert(field.clone());
                }
                if let Some(value) = plain::reach(&mut wanted, path).filter(|_| change.covers(&mention)) {
                    let mut text = value.to_string();
                    text.replace_range(mention.range, &change.new);
                    *value = text.as_str().into();
                }
            }
            let now = self.model.spec(&subject).unwrap_or_default();
            for field in fields {
                let present = now.component(component).and_then(|record| record.get(&field)).map(Value::to_plain);
                if let Some(wanted) = wanted.get(&field).filter(|wanted| present.as_ref() != Some(wanted)) {
                    self.set_field(&subject, component, &field, wanted.clone())?;
                }
            }
        }
        Ok(())
    }
}

fn has_text(value: &Value, start: &str) -> bool {
    plain::walk(value).any(|value| matches!(value, Value::Text(text) | Value::Link(text) if text.starts_with(start)))
}

/// Plays a playtest, and gives its top world after each number of steps.
fn worlds_by_step(model: &Model, file: &File) -> Vec<Option<Name>> {
    let (playtest, _) = model.read_playtest(file);
    let Ok(game) = Game::new(&model.program, &Start::from(&playtest)) else { return Vec::new() };
    let mut runner = Runner::new(game, Saves::default(), Some(playtest));
    let mut worlds = vec![runner.game.stack().last().copied().cloned()];
    while runner.steps_left().is_some_and(|left| left > 0) {
        runner.step();
        worlds.push(runner.game.stack().last().copied().cloned());
    }
    worlds
}

/// The world in which the input, setting or expectation that holds `mention` applies.
fn world_at<'a>(file: &File, mention: &Mention, worlds: &'a [Option<Name>]) -> Option<&'a Name> {
    let (Spot::Value(path) | Spot::Key(path)) = &mention.spot else { return None };
    let written =
        plain::lookup(file.root()?, path.get(..2)?)?.get("tick").and_then(|tick| tick.to_string().parse().ok());
    let step = written.unwrap_or(if path[0] == "expect".into() { worlds.len().checked_sub(1)? } else { 0 });
    worlds.get(step)?.as_ref()
}
