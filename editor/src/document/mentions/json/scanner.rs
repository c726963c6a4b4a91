//! The walk through a JSON value that all kinds of files share.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Range;

use weft_engine::content::PathSegment;
use weft_engine::prelude::*;

use crate::document::mentions::mention::{Mention, MentionLocation, MentionRole};
use crate::document::mentions::symbol::Symbol;
use crate::document::model::Model;

/// Walks a JSON value, and reports each mention with the path to it.
pub(super) struct JsonScanner<'a> {
    pub(super) model: &'a Model,
    /// The world whose ids are meant at this path. Empty if that is unknown.
    pub(super) world: Name,
    /// Whether the path is within a value that takes formulas.
    pub(super) is_computed: bool,
    /// In the rules of a component whose states are the values of an enum, the full name of that field.
    pub(super) state_enum: Option<Name>,
    /// The type whose file this is.
    pub(super) own_type: Option<Name>,
    /// What `list_item.value` can stand for in this file.
    pub(super) item_paths: OnceCell<BTreeSet<Name>>,
    /// Within a widget, the path of the field that its values are for.
    pub(super) binding: Option<Name>,
    path: Vec<PathSegment>,
    found: &'a mut dyn FnMut(Mention),
}

impl<'a> JsonScanner<'a> {
    pub(super) fn new(model: &'a Model, world: &str, found: &'a mut dyn FnMut(Mention)) -> Self {
        Self {
            model,
            world: world.into(),
            is_computed: false,
            state_enum: None,
            own_type: None,
            item_paths: OnceCell::new(),
            binding: None,
            path: Vec::new(),
            found,
        }
    }
    /// Runs `scan` one step further down the path.
    pub(super) fn at(&mut self, step: impl Into<PathSegment>, scan: impl FnOnce(&mut Self)) {
        self.path.push(step.into());
        scan(self);
        self.path.pop();
    }

    /// Scans the member `key`, or each of its items if it is a list.
    pub(super) fn each(&mut self, owner: &Value, key: &str, mut scan: impl FnMut(&mut Self, &Value)) {
        self.at(key, |scanner| match owner.get(key) {
            Some(Value::List(items)) => {
                for (index, item) in items.iter().enumerate() {
                    scanner.at(index, |scanner| scan(scanner, item));
                }
            }
            Some(value) => scan(scanner, value),
            None => {}
        });
    }

    /// Scans each member of an object.
    pub(super) fn members(&mut self, value: &Value, mut scan: impl FnMut(&mut Self, &Name, &Value)) {
        for (key, member) in value.as_record().into_iter().flat_map(Record::iter) {
            self.at(key, |scanner| scan(scanner, key, member));
        }
    }

    /// Scans each member of the object, or of the objects, under `key`.
    pub(super) fn members_of(&mut self, owner: &Value, key: &str, mut scan: impl FnMut(&mut Self, &Name, &Value)) {
        self.each(owner, key, |scanner, value| scanner.members(value, &mut scan));
    }

    pub(super) fn report(&mut self, symbol: Symbol, role: MentionRole, range: Range<usize>) {
        (self.found)(Mention { symbol, role, location: MentionLocation::Value(self.path.clone()), range });
    }

    pub(super) fn report_key(&mut self, symbol: Symbol, role: MentionRole, key: &str) {
        (self.found)(Mention { symbol, role, location: MentionLocation::Key(self.path.clone()), range: 0..key.len() });
    }

    pub(super) fn report_text(&mut self, value: &Value, role: MentionRole, symbol: impl FnOnce(&str) -> Symbol) {
        if let Some(text) = value.as_text().filter(|text| !text.is_empty()) {
            self.report(symbol(text), role, 0..text.len());
        }
    }

    /// Reports the name or the list of names under `key`.
    pub(super) fn names(&mut self, owner: &Value, key: &str, symbol: impl Fn(&str) -> Symbol) {
        self.each(owner, key, |scanner, value| scanner.report_text(value, MentionRole::Use, &symbol));
    }

    pub(super) fn report_id(&mut self, value: &Value, role: MentionRole) {
        if let Some(text) = value.as_text().filter(|text| !text.is_empty() && !text.starts_with('.')) {
            let (symbol, length) = self.model.id_symbol(&self.world, text);
            self.report(symbol, role, 0..length);
        }
    }

    /// Reports the id or the list of ids under `key`.
    pub(super) fn ids(&mut self, owner: &Value, key: &str) {
        self.each(owner, key, |scanner, id| scanner.report_id(id, MentionRole::Use));
    }

    /// Runs `scan` with ids that belong to `world`.
    pub(super) fn in_world(&mut self, world: &str, scan: impl FnOnce(&mut Self)) {
        let own = std::mem::replace(&mut self.world, world.into());
        scan(self);
        self.world = own;
    }
}
