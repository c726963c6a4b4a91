//! From the names in a source to the names in the project.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_engine::content::{NameKind, RenameMap, is_tombstone, split_addon};
use weft_engine::prelude::Name;

use crate::document::mentions::{Symbol, SymbolKind};
use crate::document::model::{Model, stem};

/// What the project called things at the last import, where that differs from the source. A symbol's owner, such as an
/// id's world, has the source's name too.
#[derive(Clone, Default, PartialEq)]
pub(super) struct StoredNames {
    pub symbols: BTreeMap<Symbol, Name>,
    /// The names of maps of worlds, which are no symbols.
    pub maps: BTreeMap<Name, Name>,
}

impl StoredNames {
    pub fn set(&mut self, symbol: Symbol, name: Name) {
        if symbol.name == name {
            self.symbols.remove(&symbol);
        } else {
            self.symbols.insert(symbol, name);
        }
    }
}

/// What the project calls things now.
#[derive(Default)]
pub(super) struct ProjectNames {
    pub stored: StoredNames,
    /// What has been renamed since `stored` was written, with the project. `None` while `stored` is being made.
    since: Option<(RenameMap, Arc<Model>)>,
}

impl ProjectNames {
    /// `known` are the keys of the renames that `stored` has taken in.
    pub fn following(stored: StoredNames, known: &[u32], model: &Arc<Model>) -> Self {
        Self { stored, since: Some((RenameMap::since(known, model), model.clone())) }
    }

    pub fn of(&self, symbol: &Symbol) -> Name {
        self.within(symbol, if self.since.is_none() { symbol.kind.clone() } else { self.kind_of(&symbol.kind) })
    }

    /// The symbol under its current name and that of its owner.
    pub fn symbol(&self, symbol: &Symbol) -> Symbol {
        let kind = self.kind_of(&symbol.kind);
        Symbol { name: self.within(symbol, kind.clone()), kind }
    }

    fn kind_of(&self, kind: &SymbolKind) -> SymbolKind {
        match kind {
            SymbolKind::Id(world) => SymbolKind::Id(self.of(&SymbolKind::World.named(world))),
            SymbolKind::Animation(sheet) => SymbolKind::Animation(self.of(&SymbolKind::Asset.named(sheet))),
            SymbolKind::Field(owner) => SymbolKind::Field(self.field_owner(owner)),
            SymbolKind::Case(owner) => SymbolKind::Case(self.field_owner(owner)),
            kind => kind.clone(),
        }
    }

    /// The current form of `component.field.member`.
    fn field_owner(&self, path: &str) -> Name {
        let Some((owner, field)) = path.rsplit_once('.') else { return self.of(&SymbolKind::Component.named(path)) };
        let current = self.field_owner(owner);
        let field = self.within(&SymbolKind::Field(owner.into()).named(field), SymbolKind::Field(current.clone()));
        format!("{current}.{field}").into()
    }

    /// `kind` is the symbol's kind, with the current name of its owner.
    fn within(&self, symbol: &Symbol, kind: SymbolKind) -> Name {
        let stored = self.stored.symbols.get(symbol).unwrap_or(&symbol.name);
        let Some((renames, model)) = &self.since else { return stored.clone() };
        let (name_kind, owner) = kind.logged();
        let name = renames.within(name_kind, owner.map_or("", Name::as_str), stored);
        let is_replaced =
            matches!(name_kind, NameKind::World | NameKind::Type) && renames.is_replaced(name_kind, stored);
        if !is_tombstone(&name) && !is_replaced {
            return model.resolve_name(&kind, &name).map_or(name, |current| current.name);
        }
        // It was deleted, and something else has taken its name. Under a name that nothing has, it stays deleted.
        let is_free = |name: &Name| match &kind {
            SymbolKind::Id(world) => model.worlds.get(world).is_none_or(|world| !world.entities.contains_key(name)),
            kind => model.resolve_name(kind, name).is_none(),
        };
        numbered(&kind, stored).skip(1).find(is_free).unwrap_or(name)
    }
}

/// `name`, and then the names to try if that is taken.
pub(super) fn numbered(kind: &SymbolKind, name: &str) -> impl Iterator<Item = Name> + use<> {
    let (first, (start, ending)) = (Name::from(name), around_mark(kind, name));
    std::iter::once(first).chain((2..).map(move |number| format!("{start}{number}{ending}").into()))
}

/// The symbol's name with a word at its end, such as `cave-old`.
pub(super) fn marked(symbol: &Symbol, word: &str) -> String {
    let (start, ending) = around_mark(&symbol.kind, &symbol.name);
    format!("{start}{word}{ending}")
}

/// What stands before and after a number or a word that is added to a name.
fn around_mark(kind: &SymbolKind, name: &str) -> (String, String) {
    let (start, ending) = name.split_at(name.len() - if *kind == SymbolKind::Asset { ending(name).len() } else { 0 });
    let is_file = matches!(kind, SymbolKind::Asset | SymbolKind::Type | SymbolKind::World);
    (format!("{start}{}", if is_file { '-' } else { '_' }), ending.to_owned())
}

/// The part of an asset's path that says its kind, such as `.png` or `.tileset.json`.
pub(super) fn ending(path: &str) -> &str {
    let name = stem(path);
    &name[name.strip_suffix(".json").unwrap_or(name).rfind('.').unwrap_or(name.len())..]
}

/// What a file defines.
pub(super) fn symbol_of(path: &str) -> Symbol {
    match path.strip_suffix(".json").and_then(|path| path.split_once('/')) {
        Some(("worlds", name)) => SymbolKind::World.named(name),
        Some(("entities", name)) => SymbolKind::Type.named(name),
        Some(("components", name)) => SymbolKind::Component.named(stem(name)),
        _ => SymbolKind::Asset.named(path),
    }
}

/// The importer's path of the file that defines a symbol.
pub(super) fn key_of(Symbol { kind, name }: &Symbol) -> Name {
    match kind {
        SymbolKind::World => format!("worlds/{name}.json").into(),
        SymbolKind::Type => format!("entities/{name}.json").into(),
        SymbolKind::Component => format!("components/{name}.json").into(),
        _ => name.clone(),
    }
}

/// Where the project has the file that defines `name`, or would have it.
pub(super) fn path_of(model: &Model, kind: &SymbolKind, name: &str) -> Name {
    match (*kind == SymbolKind::Component).then(|| model.component_file(name)).flatten() {
        Some(file) if split_addon(file.path()).0.is_none() => file.path().clone(),
        _ => key_of(&kind.clone().named(name)),
    }
}
