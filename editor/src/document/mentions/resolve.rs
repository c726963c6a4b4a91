//! Resolves written names and field paths to symbols, through earlier names and base components.

use weft_engine::content::asset_path;
use weft_engine::prelude::{FieldSchema, FieldType, Name, Value};

use super::symbol::{Symbol, SymbolKind};
use crate::document::model::Model;

impl Model {
    /// The symbol of a component's field, which belongs to the farthest base that has it.
    pub fn field_symbol(&self, component: &Name, field: &FieldSchema) -> Symbol {
        let base = |name: &Name| {
            Some(self.schemas.get(self.definition_file(name)?.root()?.get("extends")?.as_text()?)?.name.clone())
        };
        let chain = std::iter::successors(Some(component.clone()), base).take(self.schemas.iter().count());
        let declares = |name: &Name| self.schemas.get(name).is_some_and(|schema| schema.field(&field.name).is_some());
        SymbolKind::Field(chain.take_while(declares).last().unwrap_or_else(|| component.clone())).named(&field.name)
    }

    /// The symbol, if any, for each step of `component.field.member`, and the field where the path ends.
    pub(super) fn resolve_field_path(&self, path: &[&str]) -> (Vec<Option<Symbol>>, Option<(Symbol, FieldSchema)>) {
        const MAX_STEPS: usize = 500;
        let path = &path[..path.len().min(MAX_STEPS)];
        if let ["parent", rest @ ..] = path
            && self.schemas.get("parent").is_none()
        {
            let (symbols, last) = self.resolve_field_path(rest);
            return (std::iter::once(None).chain(symbols).collect(), last);
        }
        if let ["hero", rest @ ..] = path
            && let [next, _, ..] = rest
            && self.schemas.get("hero").is_none_or(|namesake| namesake.field(next).is_none())
        {
            let (symbols, last) = self.resolve_field_path(rest);
            return (std::iter::once(None).chain(symbols).collect(), last);
        }
        let Some(schema) = path.first().and_then(|name| self.schemas.get(name)) else { return (Vec::new(), None) };
        let mut symbols = vec![Some(SymbolKind::Component.named(&schema.name))];
        let mut last = path
            .get(1)
            .and_then(|name| schema.field(name))
            .map(|(_, field)| (self.field_symbol(&schema.name, field), field.clone()));
        symbols.extend(last.iter().map(|(symbol, _)| Some(symbol.clone())));
        for (index, step) in path.iter().enumerate().skip(2) {
            let Some((symbol, field)) = last.take() else { break };
            if field.ty == FieldType::Entity {
                let (linked, last) = self.resolve_field_path(&path[index..]);
                symbols.extend(linked);
                return (symbols, last);
            }
            last = match &field.ty {
                FieldType::List(item) => Some((symbol, FieldSchema::clone(item))),
                FieldType::Record(members) => FieldSchema::find(members, step).map(|(_, member)| {
                    (SymbolKind::Field(symbol.to_string().into()).named(&member.name), member.clone())
                }),
                FieldType::Vec2 => Some((symbol, FieldSchema::new(step, FieldType::Float))),
                _ => None,
            };
            let is_member = matches!(field.ty, FieldType::Record(_));
            symbols.push(if is_member { last.as_ref().map(|(symbol, _)| symbol.clone()) } else { None });
        }
        (symbols, last)
    }

    /// The field that a path in a rule or a text names.
    pub fn field_at(&self, path: &str) -> Option<FieldSchema> {
        let steps: Vec<_> = path.split('.').skip_while(|step| ["game", "other"].contains(step)).collect();
        self.shader_param_at(path).and_then(Result::ok).or_else(|| Some(self.resolve_field_path(&steps).1?.1))
    }

    /// The symbol that a text names when it is the value of `field`. `owner` is the field's full name.
    pub(super) fn symbol_in(&self, field: &FieldSchema, owner: &str, written: &Value) -> Option<Symbol> {
        let text = written.as_text()?;
        Some(match &field.ty {
            FieldType::Type => self.type_symbol(text),
            FieldType::World => self.world_symbol(text),
            FieldType::Asset(_) => SymbolKind::Asset.named(&asset_path(text)),
            FieldType::Enum(_) => SymbolKind::Case(owner.into()).named(field.convert(written)?.as_text()?),
            _ => return None,
        })
    }

    /// Whether a component's text field holds an id.
    pub(super) fn holds_id(&self, symbol: &Symbol, field: &FieldSchema) -> bool {
        let siblings = if let SymbolKind::Field(owner) = &symbol.kind { self.schemas.get(owner) } else { None };
        field.names_entity(siblings.map_or(&[], |schema| &schema.fields))
    }

    /// The id that `text` starts with, and the id's length in bytes. What follows a `/` is a child's name.
    pub(super) fn id_symbol(&self, world: &str, text: &str) -> (Symbol, usize) {
        let id = text.split('/').next().unwrap_or(text);
        (SymbolKind::Id(self.world_symbol(world).name).named(id), id.len())
    }

    pub(super) fn type_symbol(&self, written: &str) -> Symbol {
        SymbolKind::Type
            .named(self.entity_type(written).and_then(|ty| ty.blueprint.type_name.as_deref()).unwrap_or(written))
    }

    pub(super) fn world_symbol(&self, written: &str) -> Symbol {
        SymbolKind::World.named(self.world(written).map_or(written, |(name, _)| name))
    }

    pub(super) fn component_symbol(&self, written: &str) -> Symbol {
        SymbolKind::Component.named(self.schemas.get(written).map_or(written, |schema| &schema.name))
    }
}
