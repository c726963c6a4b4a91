//! What `list_item.value` stands for in a type: an item of each list that shows its items with that type.

use std::collections::BTreeSet;

use weft_engine::content::EntitySpec;
use weft_engine::prelude::*;

use super::Model;
use super::layouts::ITEM_LIST;
use super::subject::EditScope;

/// The path by which a child of a list names its item.
pub const ITEM_VALUE: &str = "list_item.value";
/// As deep as the engine lets lists be.
const MAX_NESTING: usize = 8;

/// One list.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ItemSource {
    field: Name,
    item_type: Name,
    /// The type that holds the list, whose own item `field` may name.
    holder: Option<Name>,
}

impl ItemSource {
    /// The list of an entity, if it has one with a field and a type.
    pub fn of(model: &Model, scope: &EditScope, spec: &EntitySpec) -> Option<Self> {
        let list = model.built_in(spec, ITEM_LIST)?;
        let text = |name| list.get(name).and_then(Value::as_text).filter(|text| !text.is_empty()).map(Name::from);
        let holder = if let EditScope::Type(name) = scope { Some(name.clone()) } else { None };
        Some(Self { field: text("field")?, item_type: text("type")?, holder })
    }
}

/// Lists of a project.
pub struct ItemSources(pub BTreeSet<ItemSource>);

impl ItemSources {
    /// This looks at every entity, so it suits a rename or a list that opens, and not each edit.
    pub fn of_project(model: &Model) -> Self {
        let worlds = model.worlds.keys().cloned().map(EditScope::World);
        let mut all = BTreeSet::new();
        for scope in worlds.chain(model.types.keys().cloned().map(EditScope::Type)).chain([EditScope::Game]) {
            all.extend(model.specs(&scope).values().filter_map(|spec| ItemSource::of(model, &scope, spec)));
        }
        Self(all)
    }

    /// The path of the first item of each list whose items are made of the type, or with `None` of any list.
    pub fn item_paths(&self, model: &Model, type_name: Option<&Name>) -> BTreeSet<Name> {
        self.paths_within(model, type_name, &mut Vec::new())
    }

    /// `outer` has the lists that led here, since a type may list itself.
    fn paths_within<'a>(
        &'a self,
        model: &Model,
        name: Option<&Name>,
        outer: &mut Vec<&'a ItemSource>,
    ) -> BTreeSet<Name> {
        let is_made_of = |source: &&ItemSource| {
            let specs = model.specs(&EditScope::Type(source.item_type.clone()));
            let mut parts = specs.values().flat_map(|spec| &spec.type_name).flat_map(|part| model.ancestry(part));
            name.is_none_or(|name| parts.any(|part| part == name))
        };
        let mut paths = BTreeSet::new();
        for source in self.0.iter().filter(is_made_of) {
            match source.field.strip_prefix(ITEM_VALUE) {
                None => drop(paths.insert(format!("{}.0", source.field).into())),
                Some(rest) if source.holder.is_some() && outer.len() < MAX_NESTING && !outer.contains(&source) => {
                    outer.push(source);
                    let items = self.paths_within(model, source.holder.as_ref(), outer);
                    paths.extend(items.iter().map(|item| Name::from(format!("{item}{rest}.0"))));
                    outer.pop();
                }
                Some(_) => {}
            }
        }
        paths
    }
}
