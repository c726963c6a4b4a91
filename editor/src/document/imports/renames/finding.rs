//! Finds what the source has renamed since the last import.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use weft_engine::prelude::{Name, Value};

use crate::document::imports::matching::{
    NamePairs, entities_by_id, file_identities, own_id, pair_entities, without_number,
};
use crate::document::imports::names::{StoredNames, ending, key_of, marked, numbered, symbol_of};
use crate::document::imports::version::{ImportVersion, map_name};
use crate::document::mentions::{Symbol, SymbolKind};
use crate::document::model::Model;

/// An entity as it was and as it is.
pub(super) type EntitySides<'a> = [&'a Value; 2];

pub(super) struct RenameFinder<'a> {
    pub model: &'a Model,
    pub old: &'a ImportVersion,
    pub new: &'a ImportVersion,
    others: &'a [ImportVersion],
    /// What the other imports have, in the project's names.
    shared: OnceCell<BTreeSet<Symbol>>,
    /// From the files of `new` to those of `old`.
    pub pairs: NamePairs,
    /// From the source's old names to its new ones.
    pub renames: StoredNames,
    /// Those of `renames` that the source has dropped, and that only make way for a namesake.
    pub displaced: BTreeSet<Symbol>,
    /// The renamed tags that mean something else too, so that they cannot be renamed in the whole project.
    pub split_tags: BTreeSet<(Name, Name)>,
}

impl<'a> RenameFinder<'a> {
    pub fn new(
        model: &'a Model,
        [old, new]: [&'a ImportVersion; 2],
        others: &'a [ImportVersion],
        pairs: NamePairs,
    ) -> Self {
        let (shared, renames, displaced, split_tags) = Default::default();
        Self { model, old, new, others, shared, pairs, renames, displaced, split_tags }
    }

    /// Whether another import has the project's `symbol`.
    pub fn is_shared(&self, symbol: &Symbol) -> bool {
        let of_version = |version: &'a ImportVersion| {
            let symbols = version.symbols().iter().filter(|symbol| !matches!(symbol.kind, SymbolKind::Id(_)));
            symbols.map(|symbol| version.names.symbol(symbol))
        };
        self.shared.get_or_init(|| self.others.iter().flat_map(of_version).collect()).contains(symbol)
    }

    /// Whether the project has no other use for either name. If it has, objects may have changed over for that reason.
    pub fn is_certain(&self, old: &Symbol, new: &str) -> bool {
        let current = self.old.names.symbol(old);
        let target = current.kind.clone().named(new);
        !self.is_shared(&current) && (current == target || !has_symbol(self.model, &target))
    }

    /// Each world that both imports have: its old name, its old content and its new content.
    pub fn worlds(&self) -> Vec<(Name, &'a Value, &'a Value)> {
        let worlds = self.pairs.iter().filter(|(key, _)| key.starts_with("worlds/"));
        worlds.filter_map(|(new, old)| Some((symbol_of(old).name, self.old.json(old)?, self.new.json(new)?))).collect()
    }

    /// The fields, layers and tags whose identities the importer has stated.
    pub fn find_stated(&mut self) {
        let mut tags = BTreeSet::new();
        for (identity, old) in &self.old.record.identities {
            let Some(new) = self.new.record.identities.get(identity) else { continue };
            match old.kind {
                SymbolKind::Tag => _ = tags.insert((old.name.clone(), new.name.clone())),
                SymbolKind::Field(_) | SymbolKind::Id(_) => self.renames.set(old.clone(), new.name.clone()),
                _ => {}
            }
        }
        let tag = |name: &Name| SymbolKind::Tag.named(name);
        let (mut whole, mut split) = (Vec::new(), BTreeSet::new());
        for pair @ (from, to) in tags.iter().filter(|(from, to)| from != to) {
            let is_alone = tags.iter().filter(|other| other.0 == *from || other.1 == *to).count() == 1;
            if is_alone && !self.is_shared(&self.old.names.symbol(&tag(from))) {
                whole.push(pair);
            } else {
                split.insert(pair.clone());
            }
        }
        // The old name must be gone and the new one be new, unless another of these renames accounts for it.
        let is_split = |(from, to): &(Name, Name), whole: &[&(Name, Name)]| {
            self.new.symbols().contains(&tag(from)) && whole.iter().all(|other| other.1 != *from)
                || self.old.symbols().contains(&tag(to)) && whole.iter().all(|other| other.0 != *to)
        };
        while let Some(index) = whole.iter().position(|pair| is_split(pair, &whole)) {
            split.insert(whole.swap_remove(index).clone());
        }
        self.split_tags = split;
        for (from, to) in whole {
            self.renames.set(tag(from), to.clone());
        }
    }

    /// The paired files, and the layers and maps of the paired worlds.
    pub fn find_by_pairs(&mut self) {
        let (old, new) = (&self.old.record, &self.new.record);
        let identities = [old, new].map(file_identities);
        for (new_key, old_key) in &self.pairs {
            let is_stated = identities[0].get(old_key).is_some_and(|known| identities[1].get(new_key) == Some(known));
            // A number that tells namesakes apart goes by their order, so its change is no rename.
            let is_renumbered =
                old_key.starts_with("assets/") && without_file_number(old_key) == without_file_number(new_key);
            let is_new_name = !new.files.contains_key(old_key) && !old.files.contains_key(new_key);
            if is_stated || is_new_name && !is_renumbered {
                self.renames.set(symbol_of(old_key), symbol_of(new_key).name);
            }
        }
        let stated_kinds = BTreeSet::from_iter(old.identities.values().map(|symbol| &symbol.kind));
        let mut maps = BTreeSet::new();
        for (world, old_root, new_root) in self.worlds() {
            maps.extend(map_name(old_root).zip(map_name(new_root)));
            let kind = SymbolKind::Id(world);
            if old_root != new_root && !stated_kinds.contains(&kind) {
                self.find_layers_by_content(&kind, old_root, new_root);
            }
        }
        for pair @ &(from, to) in maps.iter().filter(|(from, to)| from != to) {
            if maps.iter().all(|other| other == pair || ![other.0, other.1].iter().any(|map| [from, to].contains(map)))
            {
                self.renames.maps.insert(from.into(), to.into());
            }
        }
    }

    fn find_layers_by_content(&mut self, kind: &SymbolKind, old: &Value, new: &Value) {
        let (old_ids, new_ids) = (entities_by_id(old), entities_by_id(new));
        for (new_id, old_id) in pair_entities(old, new) {
            if own_id(&new_id).is_none()
                && without_number(&new_id) != without_number(&old_id)
                && !old_ids.contains_key(new_id.as_str())
                && !new_ids.contains_key(old_id.as_str())
            {
                self.renames.set(kind.clone().named(&old_id), new_id);
            }
        }
    }

    /// Gives another name to each thing that the source has dropped, and whose name a renamed thing now has.
    pub fn make_way(&mut self) {
        if self.renames.symbols.is_empty() {
            return;
        }
        let folded = |kind: &SymbolKind, name: &str| kind.clone().named(&name.to_lowercase());
        let old = BTreeMap::from_iter(self.old.symbols().iter().map(|it| (folded(&it.kind, &it.name), it)));
        let wanted = BTreeSet::from_iter(self.renames.symbols.iter().map(|(it, name)| folded(&it.kind, name)));
        for symbol in wanted.iter().filter_map(|wanted| old.get(wanted).copied()) {
            if self.renames.symbols.contains_key(symbol) {
                continue;
            }
            let in_project = self.old.names.symbol(symbol).kind;
            let is_free = |name: &Name| {
                let candidate = folded(&symbol.kind, name);
                !old.contains_key(&candidate)
                    && !wanted.contains(&candidate)
                    && !self.new.record.files.contains_key(&key_of(&symbol.kind.clone().named(name)))
                    && !has_symbol(self.model, &in_project.clone().named(name))
            };
            let name = numbered(&symbol.kind, &marked(symbol, "old")).find(is_free).unwrap_or_default();
            self.renames.set(symbol.clone(), name);
            self.displaced.insert(symbol.clone());
        }
    }
}

pub(super) fn has_symbol(model: &Model, symbol: &Symbol) -> bool {
    match &symbol.kind {
        SymbolKind::Id(world) => model.worlds.get(world).is_some_and(|world| world.entities.contains_key(&symbol.name)),
        SymbolKind::Field(_) | SymbolKind::Case(_) => model.definition(symbol).is_some(),
        SymbolKind::Tag => model.has_certain_use(symbol),
        _ => !model.own_files(symbol).is_empty(),
    }
}

/// An asset's path without its ending, and without a number such as `-2` before that.
fn without_file_number(path: &str) -> &str {
    let path = &path[..path.len() - ending(path).len()];
    path.rsplit_once('-').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(path, |(name, _)| name)
}
