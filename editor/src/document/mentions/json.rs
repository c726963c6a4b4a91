//! The names in a JSON file. Schemas say which text is a name, and hints what it names.

use std::ops::Range;

use weft_engine::prelude::*;
use weft_engine::tooling::{GAME_FILE, Step, asset_path, split_addon};

use super::{Kind, Mention, Role, Spot, Symbol};
use crate::document::Model;
use crate::document::field_edit::members_of;
use crate::document::model::stem;

pub(super) fn scan(model: &Model, file: &str, root: &Value, found: &mut dyn FnMut(Mention)) {
    let inside = split_addon(file).1;
    let world = inside.strip_prefix("worlds/").and_then(|name| name.strip_suffix(".json"));
    let mut scanner = Scanner { model, world: world.unwrap_or_default().into(), path: Vec::new(), found };
    match inside.split('/').next() {
        Some(GAME_FILE) => scanner.game(root),
        Some("entities") => scanner.layer(root),
        Some("worlds") => {
            scanner.systems(root);
            scanner.each(root, "entities", Scanner::entry);
        }
        Some("components") => scanner.schema(stem(file).trim_end_matches(".json"), root),
        Some("playtests") => scanner.playtest(root),
        _ if file.to_ascii_lowercase().ends_with(".sheet.json") => scanner.sheet(root),
        _ if AssetKind::Tileset.accepts(file) => scanner.tileset(root),
        _ => {}
    }
}

pub(super) fn scan_component(model: &Model, world: &str, name: &str, written: &Value, found: &mut dyn FnMut(Mention)) {
    Scanner { model, world: world.into(), path: Vec::new(), found }.fields(name, written);
}

pub(super) fn scan_entry(model: &Model, entry: &Value, found: &mut dyn FnMut(Mention)) {
    Scanner { model, world: Name::default(), path: Vec::new(), found }.entry(entry);
}

/// The members of messages that hold an entity or its id.
const ENTITIES_OF_MESSAGES: [&str; 5] = ["msg.sender", "msg.other", "msg.other_body", "msg.by", "msg.at"];

struct Scanner<'a> {
    model: &'a Model,
    /// Whose ids are meant here, or empty if that is open.
    world: Name,
    path: Vec<Step>,
    found: &'a mut dyn FnMut(Mention),
}

impl Scanner<'_> {
    fn at(&mut self, step: impl Into<Step>, scan: impl FnOnce(&mut Self)) {
        self.path.push(step.into());
        scan(self);
        self.path.pop();
    }

    /// Scans a member, or each of its items if it is a list.
    fn each(&mut self, owner: &Value, key: &str, mut scan: impl FnMut(&mut Self, &Value)) {
        self.at(key, |scanner| match owner.get(key) {
            Some(Value::List(items)) => {
                items.iter().enumerate().for_each(|(index, item)| scanner.at(index, |scanner| scan(scanner, item)))
            }
            other => other.into_iter().for_each(|value| scan(scanner, value)),
        });
    }

    fn members(&mut self, value: &Value, mut scan: impl FnMut(&mut Self, &Name, &Value)) {
        value
            .as_record()
            .into_iter()
            .flat_map(Record::iter)
            .for_each(|(key, value)| self.at(key, |scanner| scan(scanner, key, value)));
    }

    fn members_of(&mut self, owner: &Value, key: &str, mut scan: impl FnMut(&mut Self, &Name, &Value)) {
        self.each(owner, key, |scanner, value| scanner.members(value, &mut scan));
    }

    fn note(&mut self, symbol: Symbol, role: Role, range: Range<usize>) {
        (self.found)(Mention { symbol, role, spot: Spot::Value(self.path.clone()), range });
    }

    fn note_key(&mut self, symbol: Symbol, role: Role, key: &str) {
        (self.found)(Mention { symbol, role, spot: Spot::Key(self.path.clone()), range: 0..key.len() });
    }

    fn note_text(&mut self, value: &Value, role: Role, symbol: impl FnOnce(&str) -> Symbol) {
        if let Some(text) = value.as_text().filter(|text| !text.is_empty()) {
            self.note(symbol(text), role, 0..text.len());
        }
    }

    fn names(&mut self, owner: &Value, key: &str, symbol: impl Fn(&str) -> Symbol) {
        self.each(owner, key, |scanner, value| scanner.note_text(value, Role::Use, &symbol));
    }

    fn note_id(&mut self, value: &Value, role: Role) {
        if let Some(text) = value.as_text().filter(|text| !text.is_empty() && !text.starts_with('.')) {
            let (symbol, length) = self.model.id_symbol(&self.world, text);
            self.note(symbol, role, 0..length);
        }
    }

    fn ids(&mut self, owner: &Value, key: &str) {
        self.each(owner, key, |scanner, id| scanner.note_id(id, Role::Use));
    }

    fn in_world(&mut self, world: &str, scan: impl FnOnce(&mut Self)) {
        let own = std::mem::replace(&mut self.world, world.into());
        scan(self);
        self.world = own;
    }

    fn entry(&mut self, entry: &Value) {
        self.each(entry, "id", |scanner, id| scanner.note_id(id, Role::Definition));
        self.ids(entry, "parent");
        self.layer(entry);
    }

    fn game(&mut self, root: &Value) {
        self.image(root, "icon");
        let model = self.model;
        self.names(root, "start", |name| model.world_symbol(name));
        self.members_of(root, "actions", |scanner, action, _| {
            scanner.note_key(Kind::Action.named(action), Role::Definition, action)
        });
        self.members_of(root, "seats", |scanner, action, _| {
            scanner.note_key(Kind::Action.named(action), Role::Use, action)
        });
        self.systems(root);
        self.layer(root);
    }

    fn systems(&mut self, root: &Value) {
        let systems = self.model.program.engine().systems();
        self.members_of(root, "systems", |scanner, name, written| {
            if let Some(schema) = systems.get(name) {
                scanner.record(&schema.fields, written, |field| {
                    Kind::Field(format!("systems.{name}").into()).named(&field.name)
                });
            }
        });
    }

    fn layer(&mut self, layer: &Value) {
        let model = self.model;
        ["extends", "type"].into_iter().for_each(|key| self.names(layer, key, |name| model.type_symbol(name)));
        self.each(layer, "tags", |scanner, tag| {
            if let Some(text) = tag.as_text() {
                let start = usize::from(text.starts_with('-'));
                scanner.note(Kind::Tag.named(&text[start..]), Role::Use, start..text.len());
            }
        });
        self.members_of(layer, "components", Self::component);
        self.members_of(layer, "children", |scanner, _, child| scanner.layer(child));
    }

    fn component(&mut self, key: &Name, written: &Value) {
        self.note_key(self.model.component_symbol(key), Role::Use, key);
        self.fields(key, written);
    }

    fn fields(&mut self, component: &str, written: &Value) {
        let model = self.model;
        if let Some(schema) = model.schemas.get(component) {
            self.record(&schema.fields, written, |field| model.field_symbol(&schema.name, field));
        }
    }

    fn record(&mut self, fields: &[FieldSchema], written: &Value, symbol_of: impl Fn(&FieldSchema) -> Symbol) {
        let subject = fields
            .iter()
            .find(|field| field.hint == Some(Hint::Field))
            .and_then(|field| written.get(&field.name)?.as_text());
        // A door's `at` is an id of the world that it leads to.
        let leads_to = fields.iter().find(|field| field.ty == FieldType::World).map(|field| written.get(&field.name));
        let destination = match leads_to {
            None | Some(Some(Value::Null)) => self.world.clone(),
            Some(world) => world.and_then(Value::as_text).unwrap_or_default().into(),
        };
        self.members(written, |scanner, key, value| {
            if let Some((_, field)) = FieldSchema::find(fields, key) {
                let symbol = symbol_of(field);
                let owner = symbol.to_string();
                scanner.note_key(symbol, Role::Use, key);
                match subject.filter(|_| field.hint == Some(Hint::Operand)) {
                    Some(subject) => scanner.operand(subject, value),
                    None if field.names_entity(fields) => {
                        scanner.in_world(&destination, |scanner| scanner.value(field, Some(Hint::Id), &owner, value));
                    }
                    None => scanner.value(field, field.hint, &owner, value),
                }
                if field.ty == FieldType::Any && leads_to.is_some() {
                    scanner.in_world(&destination, |scanner| scanner.ids(value, "at"));
                }
            }
        });
    }

    fn value(&mut self, field: &FieldSchema, hint: Option<Hint>, owner: &str, written: &Value) {
        match (&field.ty, written) {
            (FieldType::List(item), Value::List(items)) => {
                items.iter().enumerate().for_each(|(index, value)| {
                    self.at(index, |scanner| scanner.value(item, item.hint.or(hint), owner, value))
                });
            }
            (FieldType::Record(members), _) => {
                self.record(members, written, |member| Kind::Field(owner.into()).named(&member.name))
            }
            (FieldType::Variant(_), _) => {
                self.names(written, "kind", |case| Kind::Case(owner.into()).named(case));
                let case = written.get("kind").or_else(|| field.default.get("kind")).cloned().unwrap_or_default();
                self.record(members_of(field, written), written, |member| {
                    Kind::Field(format!("{owner}.{case}").into()).named(&member.name)
                });
            }
            (FieldType::Any, _) => self.sources(written),
            (FieldType::Entity, _) => self.note_id(written, Role::Use),
            (FieldType::Text, _) if hint == Some(Hint::Id) => self.note_id(written, Role::Use),
            (FieldType::Text, Value::Text(text)) => self.hinted(hint, text),
            _ => self
                .model
                .symbol_in(field, owner, written)
                .into_iter()
                .for_each(|symbol| self.note_text(written, Role::Use, |_| symbol)),
        }
    }

    fn hinted(&mut self, hint: Option<Hint>, text: &str) {
        let (kind, role) = match hint.filter(|_| !text.is_empty()) {
            Some(Hint::Tag) => (Kind::Tag, Role::Use),
            Some(Hint::Action) => (Kind::Action, Role::Use),
            Some(Hint::Message) => (Kind::Message, Role::Sent),
            Some(Hint::Handled) => (Kind::Message, Role::Handled),
            Some(Hint::Awaited) => (Kind::Message, Role::Use),
            Some(Hint::Field) => return self.field_path(text, 0),
            None => return self.free_text(text),
            Some(Hint::Template) => {
                let unescaped = text.replace("{{", "  ");
                let openings = unescaped
                    .match_indices('{')
                    .filter_map(|(at, _)| Some((at + 1, text[at + 1..].split_once('}')?.0)));
                return openings.for_each(|(start, path)| self.field_path(path, start));
            }
            _ => return,
        };
        self.note(kind.named(text), role, 0..text.len());
    }

    /// Notes each step of a path that starts at `start` in its text, and returns the field at its end.
    fn follow(&mut self, path: &str, mut start: usize) -> Option<(Symbol, FieldSchema)> {
        let inner = ["game.", "other."].iter().find_map(|subject| path.strip_prefix(subject)).unwrap_or(path);
        start += path.len() - inner.len();
        let steps: Vec<_> = inner.split('.').collect();
        let (symbols, last) = self.model.follow_path(&steps);
        for (step, symbol) in steps.iter().zip(symbols) {
            symbol.into_iter().for_each(|symbol| self.note(symbol, Role::Use, start..start + step.len()));
            start += step.len() + 1;
        }
        last
    }

    fn field_path(&mut self, path: &str, start: usize) {
        self.follow(path, start);
    }

    /// A value that is compared with, or written to, the field at `subject`.
    fn operand(&mut self, subject: &str, written: &Value) {
        let field = Scanner { model: self.model, world: Name::default(), path: Vec::new(), found: &mut drop }
            .follow(subject, 0);
        match field {
            _ if written.get("from").is_some() => self.sources(written),
            _ if subject == "msg.action" => self.note_text(written, Role::Use, |action| Kind::Action.named(action)),
            _ if ENTITIES_OF_MESSAGES.contains(&subject) => self.note_id(written, Role::Use),
            // The world of an id that is written to a field is not known here.
            Some((symbol, field)) if self.model.holds_id(&symbol, &field) => {
                self.in_world("", |scanner| scanner.value(&field, Some(Hint::Id), &symbol.to_string(), written));
            }
            Some((symbol, field)) => self.value(&field, field.hint, &symbol.to_string(), written),
            None => {}
        }
    }

    /// The path of an asset can mean nothing else.
    fn free_text(&mut self, text: &str) {
        if self.model.asset(text).is_some() {
            self.note(Kind::Asset.named(&asset_path(text)), Role::Use, 0..text.len());
        }
    }

    /// Each `{ "from": FIELD }` in free data, and each path of an asset.
    fn sources(&mut self, written: &Value) {
        if let Some(text) = written.as_text() {
            self.free_text(text);
        }
        for (index, item) in written.as_list().unwrap_or_default().iter().enumerate() {
            self.at(index, |scanner| scanner.sources(item));
        }
        self.members(written, |scanner, key, value| match value.as_text() {
            Some(path) if key == "from" => scanner.field_path(path, 0),
            _ => scanner.sources(value),
        });
    }

    fn schema(&mut self, name: &str, root: &Value) {
        let model = self.model;
        ["requires", "extends"].into_iter().for_each(|key| self.names(root, key, |name| model.component_symbol(name)));
        if let Some(schema) = model.schemas.get(name) {
            self.each(root, "fields", |scanner, written| {
                scanner.definitions(&schema.fields, written, |field| model.field_symbol(&schema.name, field))
            });
        }
    }

    fn definitions(&mut self, fields: &[FieldSchema], written: &Value, symbol_of: impl Fn(&FieldSchema) -> Symbol) {
        self.members(written, |scanner, key, definition| {
            if let Some((_, field)) = FieldSchema::find(fields, key) {
                scanner.note_key(symbol_of(field), Role::Definition, key);
                scanner.definition(field, &symbol_of(field).to_string(), definition);
                if field.hint.is_none() && field.names_entity(fields) {
                    scanner.ids(definition, "default");
                }
            }
        });
    }

    fn definition(&mut self, field: &FieldSchema, owner: &str, written: &Value) {
        written
            .get("default")
            .into_iter()
            .for_each(|default| self.at("default", |scanner| scanner.value(field, field.hint, owner, default)));
        match &field.ty {
            FieldType::Enum(_) => self.each(written, "values", |scanner, case| {
                scanner.note_text(case, Role::Definition, |case| Kind::Case(owner.into()).named(case))
            }),
            FieldType::List(item) => self.each(written, "of", |scanner, of| scanner.definition(item, owner, of)),
            FieldType::Record(members) => self.each(written, "fields", |scanner, written| {
                scanner.definitions(members, written, |member| Kind::Field(owner.into()).named(&member.name))
            }),
            FieldType::Variant(cases) => self.members_of(written, "variants", |scanner, case, written| {
                scanner.note_key(Kind::Case(owner.into()).named(case), Role::Definition, case);
                let members = cases.iter().find(|(known, _)| known == case).map_or(&[][..], |(_, members)| members);
                scanner.definitions(members, written, |member| {
                    Kind::Field(format!("{owner}.{case}").into()).named(&member.name)
                });
            }),
            _ => {}
        }
    }

    fn playtest(&mut self, root: &Value) {
        let model = self.model;
        self.names(root, "world", |name| model.world_symbol(name));
        let first = root.get("world").and_then(Value::as_text).or(model.game.start.as_deref());
        self.in_world(first.unwrap_or_default(), |scanner| scanner.ids(root, "at"));
        self.members_of(root, "game", Self::component);
        self.each(root, "inputs", |scanner, input| {
            ["press", "release"]
                .into_iter()
                .for_each(|key| scanner.names(input, key, |action| Kind::Action.named(action)));
            scanner.members_of(input, "places", |scanner, id, _| {
                let (symbol, length) = model.id_symbol("", id);
                scanner.note_key(symbol, Role::Use, &id[..length]);
            });
            scanner.members_of(input, "strength", |scanner, action, _| {
                scanner.note_key(Kind::Action.named(action), Role::Use, action)
            });
        });
        let scan = |scanner: &mut Self, expectation: &Value| {
            scanner.names(expectation, "world", |name| model.world_symbol(name));
            scanner.ids(expectation, "entity");
            scanner.names(expectation, "tag", |tag| Kind::Tag.named(tag));
            if let Some(path) = expectation.get("field").and_then(Value::as_text) {
                scanner.at("field", |scanner| scanner.field_path(path, 0));
                expectation
                    .get("value")
                    .into_iter()
                    .for_each(|value| scanner.at("value", |scanner| scanner.operand(path, value)));
            }
        };
        ["set", "expect"].into_iter().for_each(|key| self.each(root, key, scan));
    }

    fn image(&mut self, owner: &Value, key: &str) {
        self.names(owner, key, |path| Kind::Asset.named(&asset_path(path)));
    }

    fn tileset(&mut self, root: &Value) {
        self.image(root, "image");
        self.members_of(root, "tiles", |scanner, _, tile| {
            scanner.image(tile, "image");
            scanner.names(tile, "tags", |tag| Kind::Tag.named(tag));
        });
    }

    fn sheet(&mut self, root: &Value) {
        self.image(root, "image");
        self.members_of(root, "animations", |scanner, _, animation| {
            scanner.members_of(animation, "messages", |scanner, _, message| {
                scanner.note_text(message, Role::Sent, |name| Kind::Message.named(name))
            });
        });
    }
}
