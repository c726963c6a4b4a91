//! Finds the mentions in field values, by their types and hints.

use weft_engine::content::{TranslationCall, asset_path, translation_calls};
use weft_engine::prelude::*;
use weft_engine::schema::Formula;
use weft_engine::template::{TemplateNameKind, icons_in, names_in_template};

use super::scanner::JsonScanner;
use crate::document::mentions::expression;
use crate::document::mentions::mention::MentionRole;
use crate::document::mentions::symbol::{OWN_SHEET, Symbol, SymbolKind};
use crate::document::model::{ITEM_VALUE, ItemSources};
use crate::document::plain::members_of;

/// The members of messages that hold an entity or its id.
const MESSAGE_ENTITY_FIELDS: [&str; 5] = ["msg.sender", "msg.other", "msg.other_body", "msg.by", "msg.at"];

/// The fields of the built-in components that name a tag to look for.
pub const SOUGHT_TAG_FIELDS: [&str; 5] = ["by_tag", "has_tag", "scope", "to_tag", "zone_tag"];

/// What each step of a path names, and the field at its end.
type ResolvedItemPath = (Vec<Option<Symbol>>, Option<(Symbol, FieldSchema)>);

impl JsonScanner<'_> {
    /// Scans an object whose members have the schemas `fields`.
    pub(super) fn record(
        &mut self,
        fields: &[FieldSchema],
        written: &Value,
        symbol_of: impl Fn(&FieldSchema) -> Symbol,
    ) {
        let text_with = |hint| {
            fields.iter().find(|field| field.hint == Some(hint)).and_then(|field| written.get(&field.name)?.as_text())
        };
        let (operand_of, values_of) = (text_with(Hint::Field), text_with(Hint::Component));
        let is_play = text_with(Hint::Message) == Some("play");
        // A door's `at` is an id in the world that the door leads to.
        let world_field =
            fields.iter().find(|field| field.ty == FieldType::World).map(|field| written.get(&field.name));
        let destination = match world_field {
            None | Some(Some(Value::Null)) => self.world.clone(),
            Some(world) => world.and_then(Value::as_text).unwrap_or_default().into(),
        };
        self.members(written, |scanner, key, value| {
            if let Some((_, field)) = FieldSchema::find(fields, key) {
                let symbol = symbol_of(field);
                let owner = symbol.to_string();
                scanner.report_key(symbol, MentionRole::Use, key);
                let was_computed = scanner.is_computed;
                scanner.is_computed |= field.computed;
                match (field.hint, operand_of, values_of) {
                    _ if scanner.is_computed && Formula::of(value).is_some() => scanner.free_data(value),
                    (Some(Hint::Operand), Some(path), _) => scanner.operand(path, value),
                    (Some(Hint::ComponentValues), _, Some(component)) => scanner.fields(component, value),
                    _ if field.names_entity(fields) => {
                        scanner.in_world(&destination, |scanner| scanner.value(field, Some(Hint::Id), &owner, value));
                    }
                    _ => scanner.value(field, field.hint, &owner, value),
                }
                scanner.is_computed = was_computed;
                if field.ty == FieldType::Any && is_play {
                    scanner.names(value, "animation", |name| SymbolKind::Animation(OWN_SHEET.into()).named(name));
                }
                if field.ty == FieldType::Any && world_field.is_some() {
                    scanner.in_world(&destination, |scanner| scanner.ids(value, "at"));
                }
            }
        });
    }

    /// Scans the value of one field. `owner` is the field's full name.
    pub(super) fn value(&mut self, field: &FieldSchema, hint: Option<Hint>, owner: &str, written: &Value) {
        match (&field.ty, written) {
            _ if self.is_computed && matches!(Formula::of(written), Some(Formula::Expr(_))) => self.free_data(written),
            (FieldType::Vec2, Value::List(_)) if self.is_computed => self.free_data(written),
            (FieldType::List(item), Value::List(items)) => {
                for (index, value) in items.iter().enumerate() {
                    self.at(index, |scanner| scanner.value(item, item.hint.or(hint), owner, value));
                }
            }
            (FieldType::Record(members), _) => {
                self.record(members, written, |member| SymbolKind::Field(owner.into()).named(&member.name))
            }
            (FieldType::Variant(_), _) => {
                self.names(written, "kind", |case| SymbolKind::Case(owner.into()).named(case));
                let case = written.get("kind").or_else(|| field.default.get("kind")).cloned().unwrap_or_default();
                self.record(members_of(field, written), written, |member| {
                    SymbolKind::Field(format!("{owner}.{case}").into()).named(&member.name)
                });
            }
            (FieldType::Any, _) if let Some(path) = self.binding.take() => {
                self.operand(&path, written);
                self.binding = Some(path);
            }
            (FieldType::Any, _) => self.free_data(written),
            (FieldType::Entity, _) => self.report_id(written, MentionRole::Use),
            (FieldType::Text, _) if hint == Some(Hint::Id) => self.report_id(written, MentionRole::Use),
            (FieldType::Text, Value::Text(text)) => self.hinted(hint, owner, text),
            _ => {
                if let Some(symbol) = self.model.symbol_in(field, owner, written) {
                    self.report_text(written, MentionRole::Use, |_| symbol);
                }
            }
        }
    }

    /// Scans the value of a text field.
    fn hinted(&mut self, hint: Option<Hint>, owner: &str, text: &str) {
        if text.is_empty() {
            return self.free_text(text);
        }
        let (kind, role) = match hint {
            Some(Hint::Tag) => (SymbolKind::Tag, self.role_of_tag(owner)),
            Some(Hint::Action) => (SymbolKind::Action, MentionRole::Use),
            Some(Hint::Animation) => (SymbolKind::Animation(OWN_SHEET.into()), MentionRole::Use),
            Some(Hint::Bus) => (SymbolKind::Bus, MentionRole::Sought),
            Some(Hint::BusName) => (SymbolKind::Bus, MentionRole::Given),
            Some(Hint::Message) => (SymbolKind::Message, MentionRole::Sent),
            Some(Hint::Handled) => (SymbolKind::Message, MentionRole::Handled),
            Some(Hint::Awaited) => (SymbolKind::Message, MentionRole::Use),
            Some(Hint::Field) => return self.field_path(text, 0),
            Some(Hint::State) if let Some(owner) = &self.state_enum => {
                (SymbolKind::Case(owner.clone()), MentionRole::Use)
            }
            Some(Hint::Expression) => return self.expression(text),
            Some(Hint::Component) => {
                return self.report(self.model.component_symbol(text), MentionRole::Use, 0..text.len());
            }
            None => return self.free_text(text),
            Some(Hint::Template) => return self.template(text),
            _ => return,
        };
        self.report(kind.named(text), role, 0..text.len());
    }

    /// Reports the keys, fields and actions that the translations in a template name.
    fn translations(&mut self, template: &str) {
        let range = |part: &str| TranslationCall::range_of(part, template);
        for call in translation_calls(template) {
            for key in call.keys() {
                let name = if key.field.is_some() { format!("{}$", key.start) } else { key.start.into() };
                self.report(SymbolKind::Key.named(&name), MentionRole::Use, range(key.start));
            }
            for path in call.fields() {
                self.field_path(path, range(path).start);
            }
            for action in call.actions() {
                self.report(SymbolKind::Action.named(action), MentionRole::Use, range(action));
            }
        }
    }

    fn template(&mut self, template: &str) {
        for name in names_in_template(template) {
            match name.kind {
                TemplateNameKind::Field => self.field_path(name.text, name.range.start),
                TemplateNameKind::Icon => {
                    self.report(SymbolKind::Asset.named(&asset_path(name.text)), MentionRole::Use, name.range);
                }
                TemplateNameKind::Action => {
                    self.report(SymbolKind::Action.named(name.text), MentionRole::Use, name.range)
                }
                TemplateNameKind::Translation => {}
            }
        }
        self.translations(template);
    }

    /// What the field `owner` does with the tag that it holds. A plugin's component may give it, for all that is known.
    fn role_of_tag(&self, owner: &str) -> MentionRole {
        let is_own = owner.split('.').next().is_some_and(|component| self.model.definition_file(component).is_some());
        let is_built_in = owner.rsplit('.').next().is_some_and(|field| SOUGHT_TAG_FIELDS.contains(&field));
        let is_in_action = owner.ends_with("add_tag.tag");
        if !is_in_action && (is_own || is_built_in || owner.ends_with("remove_tag.tag")) {
            MentionRole::Sought
        } else {
            MentionRole::Given
        }
    }

    /// Reports each step of a field path that begins at byte `start` of its text. Returns the field where the path
    /// ends.
    fn resolve_and_report(&mut self, path: &str, mut start: usize) -> Option<(Symbol, FieldSchema)> {
        let inner = ["game.", "other."].iter().find_map(|subject| path.strip_prefix(subject)).unwrap_or(path);
        start += path.len() - inner.len();
        let steps: Vec<_> = inner.split('.').collect();
        let (symbols, last) = self.resolve_item_path(inner).unwrap_or_else(|| self.model.resolve_field_path(&steps));
        for (step, symbol) in steps.iter().zip(symbols) {
            if let Some(symbol) = symbol {
                self.report(symbol, MentionRole::Use, start..start + step.len());
            }
            start += step.len() + 1;
        }
        last
    }

    /// Resolves a path into the item of a list. The lists that have such a member must agree on what it is.
    fn resolve_item_path(&self, path: &str) -> Option<ResolvedItemPath> {
        let model = self.model;
        let rest = path.trim_start_matches("parent.").strip_prefix(ITEM_VALUE)?.strip_prefix('.')?;
        let (own_count, rest_count) = (path.split('.').count(), rest.split('.').count());
        let items =
            self.item_paths.get_or_init(|| ItemSources::of_project(model).item_paths(model, self.own_type.as_ref()));
        let mut meanings = items.iter().filter_map(|item| {
            let steps: Vec<_> = item.trim_start_matches("game.").split('.').chain(rest.split('.')).collect();
            let (symbols, last) = model.resolve_field_path(&steps);
            let mut own = vec![None; own_count - rest_count];
            own.extend_from_slice(symbols.get(steps.len() - rest_count..)?);
            Some((own, Some(last?)))
        });
        meanings.next().filter(|first| meanings.all(|other| other.0 == first.0))
    }

    fn expression(&mut self, text: &str) {
        expression::scan(self.model, text, |symbol, role, range| self.report(symbol, role, range));
    }

    pub(super) fn field_path(&mut self, path: &str, start: usize) {
        self.resolve_and_report(path, start);
    }

    /// Scans a value that is compared with, or written to, the field at `field_path`.
    pub(super) fn operand(&mut self, field_path: &str, written: &Value) {
        let field = JsonScanner::new(self.model, "", &mut drop).resolve_and_report(field_path, 0);
        match field {
            _ if written.get("from").is_some() => self.free_data(written),
            _ if field_path == "msg.action" => {
                self.report_text(written, MentionRole::Use, |action| SymbolKind::Action.named(action))
            }
            _ if let ("msg.state", Some(state)) = (field_path, written.as_text()) => {
                self.hinted(Some(Hint::State), "", state)
            }
            _ if let ("msg.animation", Some(name)) = (field_path, written.as_text()) => {
                self.hinted(Some(Hint::Animation), "", name)
            }
            _ if MESSAGE_ENTITY_FIELDS.contains(&field_path) => self.report_id(written, MentionRole::Use),
            // The world of an id that is written to a field is not known here.
            Some((symbol, field)) if self.model.holds_id(&symbol, &field) => {
                self.in_world("", |scanner| scanner.value(&field, Some(Hint::Id), &symbol.to_string(), written));
            }
            Some((symbol, field)) => self.value(&field, field.hint, &symbol.to_string(), written),
            None if self.is_computed && written.as_text().is_none() => self.free_data(written),
            None => {}
        }
    }

    /// Reports a text that is the path of an asset, and the icons in any text, since those can mean nothing else.
    fn free_text(&mut self, text: &str) {
        if self.model.asset(text).is_some() {
            self.report(SymbolKind::Asset.named(&asset_path(text)), MentionRole::Use, 0..text.len());
        }
        for icon in icons_in(text) {
            self.report(SymbolKind::Asset.named(&asset_path(icon.text)), MentionRole::Use, icon.range);
        }
    }

    /// Scans data with no schema for formulas and for paths of assets.
    fn free_data(&mut self, written: &Value) {
        if let Some(Formula::Expr(text)) = Formula::of(written).filter(|_| self.is_computed) {
            return self.at("expr", |scanner| scanner.expression(text));
        }
        if let Some(text) = written.as_text() {
            self.free_text(text);
        }
        for (index, item) in written.as_list().unwrap_or_default().iter().enumerate() {
            self.at(index, |scanner| scanner.free_data(item));
        }
        self.members(written, |scanner, key, value| match value.as_text() {
            Some(path) if key == "from" => scanner.field_path(path, 0),
            _ => scanner.free_data(value),
        });
    }
}
