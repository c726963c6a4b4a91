//! Finds what a clash is about in the three versions of its file.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use weft_engine::prelude::{Name, Value};

use crate::document::imports::matching::entities_by_id;
use crate::document::plain;

/// One version of a file. Its indices are made for the first clash that needs them.
pub(in crate::document::imports) struct ClashVersion<'a> {
    root: &'a Value,
    entities: OnceCell<BTreeMap<&'a str, &'a Value>>,
    users: OnceCell<BTreeMap<&'a str, &'a str>>,
}

impl<'a> ClashVersion<'a> {
    pub fn new(root: &'a Value) -> Self {
        Self { root, entities: OnceCell::new(), users: OnceCell::new() }
    }

    fn entities(&self) -> &BTreeMap<&'a str, &'a Value> {
        self.entities.get_or_init(|| entities_by_id(self.root))
    }

    /// The value at the path of a clash.
    pub(super) fn at(&self, path: &[Name]) -> Option<&'a Value> {
        let (start, rest) = match path {
            [list, id, rest @ ..] if list == "entities" => (*self.entities().get(id.as_str())?, rest),
            _ => (self.root, path),
        };
        rest.iter().try_fold(start, |value, step| match value.as_list() {
            Some(items) => items.iter().find(|item| item.get("id").and_then(Value::as_text) == Some(step.as_str())),
            None => value.get(step),
        })
    }

    /// An entity that names `id`, and that this version has added or changed since `base`.
    pub(super) fn new_user_of(&self, id: &str, base: &ClashVersion<'_>) -> Option<&'a str> {
        let users = self.users.get_or_init(|| {
            let changed = self.entities().iter().filter(|(id, entity)| base.entities().get(**id) != Some(*entity));
            let named = changed.flat_map(|(&id, &entity)| {
                plain::walk(entity)
                    .filter_map(Value::as_text)
                    .filter(move |text| *text != id)
                    .map(move |text| (text, id))
            });
            named.collect()
        });
        users.get(id).copied()
    }
}
