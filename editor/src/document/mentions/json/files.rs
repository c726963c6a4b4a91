//! Finds the mentions in the fixed structure of each kind of JSON file.

use weft_engine::content::asset_path;
use weft_engine::prelude::*;
use weft_engine::tiling::TilePattern;

use super::scanner::JsonScanner;
use crate::document::mentions::mention::MentionRole;
use crate::document::mentions::symbol::{Symbol, SymbolKind};

impl JsonScanner<'_> {
    pub(super) fn entry(&mut self, entry: &Value) {
        self.each(entry, "id", |scanner, id| scanner.report_id(id, MentionRole::Definition));
        self.ids(entry, "parent");
        self.layer(entry);
    }

    pub(super) fn game(&mut self, root: &Value) {
        self.asset(root, "icon");
        self.asset(root, "fonts");
        self.members_of(root, "filters", |scanner, path, _| {
            scanner.report_key(SymbolKind::Asset.named(&asset_path(path)), MentionRole::Sought, path)
        });
        let model = self.model;
        self.names(root, "start", |name| model.world_symbol(name));
        self.members_of(root, "actions", |scanner, action, _| {
            scanner.report_key(SymbolKind::Action.named(action), MentionRole::Definition, action)
        });
        self.members_of(root, "seats", |scanner, action, _| {
            scanner.report_key(SymbolKind::Action.named(action), MentionRole::Use, action)
        });
        self.systems(root);
        self.layer(root);
    }

    pub(super) fn systems(&mut self, root: &Value) {
        let systems = self.model.program.engine().systems();
        self.members_of(root, "systems", |scanner, name, written| {
            if let Some(schema) = systems.get(name) {
                scanner.record(&schema.fields, written, |field| {
                    SymbolKind::Field(format!("systems.{name}").into()).named(&field.name)
                });
            }
        });
    }

    /// Scans what one file writes about an entity.
    pub(super) fn layer(&mut self, layer: &Value) {
        let model = self.model;
        for key in ["extends", "type"] {
            self.names(layer, key, |name| model.type_symbol(name));
        }
        self.each(layer, "tags", |scanner, tag| {
            if let Some(text) = tag.as_text() {
                let start = usize::from(text.starts_with('-'));
                let role = if start == 0 { MentionRole::Given } else { MentionRole::Use };
                scanner.report(SymbolKind::Tag.named(&text[start..]), role, start..text.len());
            }
        });
        self.members_of(layer, "components", Self::component);
        self.members_of(layer, "children", |scanner, _, child| scanner.layer(child));
    }

    fn component(&mut self, key: &Name, written: &Value) {
        self.report_key(self.model.component_symbol(key), MentionRole::Use, key);
        self.fields(key, written);
    }

    pub(super) fn fields(&mut self, component: &str, written: &Value) {
        let model = self.model;
        if let Some(schema) = model.schemas.get(component) {
            let path = written.get("field").and_then(Name::from_value);
            self.binding = path.filter(|path| !path.is_empty() && model.is_of_interface(component));
            self.record(&schema.fields, written, |field| model.field_symbol(&schema.name, field));
            self.binding = None;
        }
    }

    /// Scans the file that defines a component.
    pub(super) fn schema(&mut self, name: &str, root: &Value) {
        let model = self.model;
        for key in ["requires", "extends"] {
            self.names(root, key, |name| model.component_symbol(name));
        }
        if let Some((list, rules)) = model.rule_list().zip(root.get("rules")) {
            self.state_enum = model.schemas.get(name).and_then(|schema| {
                let (_, state) = schema.field("state").filter(|(_, field)| matches!(field.ty, FieldType::Enum(_)))?;
                Some(model.field_symbol(&schema.name, state).to_string().into())
            });
            self.at("rules", |scanner| scanner.value(list, None, "rules.list", rules));
            self.state_enum = None;
        }
        if let Some(schema) = model.schemas.get(name) {
            self.each(root, "fields", |scanner, written| {
                scanner.definitions(&schema.fields, written, |field| model.field_symbol(&schema.name, field))
            });
        }
    }

    fn definitions(&mut self, fields: &[FieldSchema], written: &Value, symbol_of: impl Fn(&FieldSchema) -> Symbol) {
        self.members(written, |scanner, key, definition| {
            if let Some((_, field)) = FieldSchema::find(fields, key) {
                scanner.report_key(symbol_of(field), MentionRole::Definition, key);
                scanner.definition(field, &symbol_of(field).to_string(), definition);
                if field.hint.is_none() && field.names_entity(fields) {
                    scanner.ids(definition, "default");
                }
            }
        });
    }

    fn definition(&mut self, field: &FieldSchema, owner: &str, written: &Value) {
        if let Some(default) = written.get("default") {
            self.at("default", |scanner| scanner.value(field, field.hint, owner, default));
        }
        match &field.ty {
            FieldType::Enum(_) => self.each(written, "values", |scanner, case| {
                scanner.report_text(case, MentionRole::Definition, |case| SymbolKind::Case(owner.into()).named(case))
            }),
            FieldType::List(item) => self.each(written, "of", |scanner, of| scanner.definition(item, owner, of)),
            FieldType::Record(members) => self.each(written, "fields", |scanner, written| {
                scanner.definitions(members, written, |member| SymbolKind::Field(owner.into()).named(&member.name))
            }),
            FieldType::Variant(cases) => self.members_of(written, "variants", |scanner, case, written| {
                scanner.report_key(SymbolKind::Case(owner.into()).named(case), MentionRole::Definition, case);
                let members = cases.iter().find(|(known, _)| known == case).map_or(&[][..], |(_, members)| members);
                scanner.definitions(members, written, |member| {
                    SymbolKind::Field(format!("{owner}.{case}").into()).named(&member.name)
                });
            }),
            _ => {}
        }
    }

    pub(super) fn playtest(&mut self, root: &Value) {
        let model = self.model;
        self.names(root, "world", |name| model.world_symbol(name));
        self.names(root, "from", |name| model.world_symbol(name));
        let first = root.get("world").and_then(Value::as_text).or(model.game.start.as_deref());
        self.in_world(first.unwrap_or_default(), |scanner| scanner.ids(root, "at"));
        self.members_of(root, "game", Self::component);
        self.each(root, "inputs", |scanner, input| {
            for key in ["press", "release"] {
                scanner.names(input, key, |action| SymbolKind::Action.named(action));
            }
            scanner.members_of(input, "places", |scanner, id, _| {
                let (symbol, length) = model.id_symbol("", id);
                scanner.report_key(symbol, MentionRole::Use, &id[..length]);
            });
            scanner.members_of(input, "strength", |scanner, action, _| {
                scanner.report_key(SymbolKind::Action.named(action), MentionRole::Use, action)
            });
        });
        let scan = |scanner: &mut Self, expectation: &Value| {
            scanner.names(expectation, "world", |name| model.world_symbol(name));
            scanner.ids(expectation, "entity");
            scanner.names(expectation, "tag", |tag| SymbolKind::Tag.named(tag));
            if let Some(path) = expectation.get("field").and_then(Value::as_text) {
                scanner.at("field", |scanner| scanner.field_path(path, 0));
                if let Some(value) = expectation.get("value") {
                    scanner.at("value", |scanner| scanner.operand(path, value));
                }
            }
        };
        for key in ["set", "remove", "expect"] {
            self.each(root, key, scan);
        }
    }

    /// Reports the path of the asset under `key`.
    fn asset(&mut self, owner: &Value, key: &str) {
        self.names(owner, key, |path| SymbolKind::Asset.named(&asset_path(path)));
    }

    pub(super) fn tileset(&mut self, root: &Value) {
        self.asset(root, "image");
        self.members_of(root, "tiles", |scanner, _, tile| {
            scanner.asset(tile, "image");
            scanner.each(tile, "tags", |scanner, tag| {
                scanner.report_text(tag, MentionRole::Given, |tag| SymbolKind::Tag.named(tag))
            });
        });
    }

    pub(super) fn tile_rules(&mut self, root: &Value) {
        fn sought(scanner: &mut JsonScanner<'_>, tag: &Value) {
            if tag.as_text() != Some(TilePattern::ANY_TILE) {
                scanner.report_text(tag, MentionRole::Sought, |tag| SymbolKind::Tag.named(tag));
            }
        }
        self.asset(root, "tileset");
        self.each(root, "groups", |scanner, group| {
            // A group that is named after the value which its rules ask for follows that value.
            if let Some(name) = group.get("name").filter(|name| name.as_text() != Some(TilePattern::ANY_TILE)) {
                let rules = group.get("rules").and_then(Value::as_list).unwrap_or_default();
                let mut asked = rules.iter().filter_map(|rule| rule.get("must")?.as_record()).flat_map(Record::iter);
                if asked.any(|(_, tag)| tag == name) {
                    scanner.names(group, "name", |tag| SymbolKind::Tag.named(tag));
                }
            }
            scanner.each(group, "rules", |scanner, rule| {
                for key in ["must", "must_not"] {
                    scanner.members_of(rule, key, |scanner, _, tag| sought(scanner, tag));
                }
                scanner.each(rule, "edge_tags", sought);
            });
        });
    }

    pub(super) fn stamp(&mut self, root: &Value) {
        self.each(root, Tilemap::NAME, |scanner, layer| scanner.asset(layer, "tilesets"));
        self.members_of(root, "by_hand", |scanner, _, over| scanner.stamp(over));
    }

    pub(super) fn sound_cue(&mut self, root: &Value) {
        self.asset(root, "files");
        self.each(root, "bus", |scanner, bus| {
            scanner.report_text(bus, MentionRole::Sought, |bus| SymbolKind::Bus.named(bus))
        });
    }

    pub(super) fn sheet(&mut self, path: &str, root: &Value) {
        self.asset(root, "image");
        self.members_of(root, "animations", |scanner, name, animation| {
            scanner.report_key(SymbolKind::Animation(path.into()).named(name), MentionRole::Definition, name);
            scanner.members_of(animation, "messages", |scanner, _, message| {
                scanner.report_text(message, MentionRole::Sent, |name| SymbolKind::Message.named(name))
            });
        });
    }
}
