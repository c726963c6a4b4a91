//! The names that a string may be, and what any word or string refers to.

use std::ops::Range;

use weft_engine::content::{Blueprint, asset_path};
use weft_engine::draw::BusMix;
use weft_engine::features::motion::TweenOptions;
use weft_engine::motion::Easing;
use weft_engine::prelude::{AssetKind, FieldType, Hint, Name};
use weft_engine::script::{NamedKind, ValueKind};

use super::declarations::DeclarationKind;
use super::infer::ScriptAnalysis;
use super::members::member;
use super::referent::Referent;
use super::types::{FieldRef, InferredType};
use crate::document::{LexemeKind, SymbolKind};

type Candidates<'a> = Vec<(Name, Referent<'a>)>;

impl<'a> ScriptAnalysis<'a> {
    /// The bytes of the name at `offset`, and what the name refers to.
    pub fn referent_at(&self, offset: usize) -> Option<(Range<usize>, Referent<'a>)> {
        let model = self.context.model;
        let index = self.code.name_at(offset)?;
        let token = &self.code.tokens[index];
        let text = token.inside();
        let is_key = token.kind == LexemeKind::Text || self.code.text(index + 1) == ":";
        let referent = match self.key_owner(index).filter(|_| is_key) {
            Some(owner) => member(model, &owner, text)?,
            None if token.kind == LexemeKind::Word => self.resolve_word(index)?,
            None => {
                let mut candidates = self.names(&self.expected_of_string(index)).into_iter();
                let asset = || model.asset(text).map(|_| Referent::Symbol(SymbolKind::Asset.named(&asset_path(text))));
                candidates.find(|(name, _)| name == text).map(|(_, referent)| referent).or_else(asset)?
            }
        };
        Some((token.inside_range(), referent))
    }

    /// The names that fit a string of the type `expected`. A name may come twice.
    pub fn names(&self, expected: &InferredType<'a>) -> Candidates<'a> {
        let model = self.context.model;
        match expected {
            InferredType::Kind(ValueKind::Named(kind)) => self.names_of_kind(*kind),
            InferredType::Field(field) => self.names_for_field(field),
            InferredType::Case(field) if let FieldType::Variant(cases) = &field.schema.ty => {
                symbols(SymbolKind::Case(field.symbol.to_string().into()), cases.iter().map(|(case, _)| case))
            }
            InferredType::IdIn(world) => self.ids(model.world(world).map(|(name, _)| name)),
            InferredType::OneOf(names) => {
                names.iter().map(|name| (Name::from(*name), Referent::Label("value"))).collect()
            }
            InferredType::Animation => {
                let sheets = model.assets().keys().filter_map(|path| model.sheet(path));
                labels("animation", sheets.flat_map(|sheet| sheet.animations.keys()))
            }
            _ => Vec::new(),
        }
    }

    fn names_of_kind(&self, kind: NamedKind) -> Candidates<'a> {
        let (model, index) = (self.context.model, self.context.symbols);
        match kind {
            NamedKind::Type => symbols(SymbolKind::Type, model.types.keys()),
            NamedKind::World => symbols(SymbolKind::World, model.worlds.keys()),
            NamedKind::Sound => self.assets(AssetKind::Sound),
            NamedKind::Story => self.assets(AssetKind::Story),
            NamedKind::Sequence => self.assets(AssetKind::Sequence),
            NamedKind::Easing => Easing::NAMES.iter().map(|&name| (name.into(), Referent::Label("easing"))).collect(),
            NamedKind::TweenedField => {
                let paths = model
                    .schemas
                    .iter()
                    .flat_map(|schema| schema.fields.iter().map(|field| format!("{}.{}", schema.name, field.name)));
                let smooth = paths.filter_map(|path| TweenOptions::field(&model.schemas, &path).ok());
                smooth.map(|(_, path)| (path, Referent::Label("field"))).collect()
            }
            NamedKind::Action => {
                let of_seats = model.game.seats.iter().flat_map(|actions| actions.keys());
                symbols(SymbolKind::Action, model.game.actions.keys().chain(of_seats))
            }
            NamedKind::Animation => self.names(&InferredType::Animation),
            NamedKind::Tag | NamedKind::GivenTag => symbols(SymbolKind::Tag, &index.tags),
            NamedKind::Message => {
                let handlers = self.declarations.iter().filter(|declared| declared.kind == DeclarationKind::Function);
                let own: Vec<Name> =
                    handlers.filter_map(|declared| Some(declared.name.strip_prefix("on_")?.into())).collect();
                symbols(SymbolKind::Message, index.messages.iter().chain(&own))
            }
            NamedKind::Component | NamedKind::OptionalComponent => {
                let concrete = model.schemas.iter().filter(|schema| !schema.is_abstract);
                concrete.map(|schema| (schema.name.clone(), Referent::Component(schema))).collect()
            }
            NamedKind::Transition => labels("transition", &weft_engine::sim::CoverStyle::names()),
            NamedKind::Key => symbols(SymbolKind::Key, model.translations().keys()),
            NamedKind::Id => self.ids(None),
            NamedKind::Child => {
                let mut pending: Vec<&Blueprint> = model.types.values().map(|ty| &*ty.blueprint).collect();
                let mut children = Vec::new();
                while let Some(blueprint) = pending.pop() {
                    children.extend(labels("child", blueprint.children.keys()));
                    // The children of a typed child are listed with that type.
                    let untyped = blueprint.children.values().filter(|child| child.type_name.is_none());
                    pending.extend(untyped.map(|child| &**child));
                }
                let specs = model.worlds.values().flat_map(|world| world.entities.keys());
                let placed = specs.filter_map(|id| Some((id.rsplit_once('/')?.1.into(), Referent::Label("child"))));
                children.into_iter().chain(placed).collect()
            }
            NamedKind::Table => {
                let tables = model.table_names();
                tables.filter_map(|name| Some((name.clone(), Referent::Table(model.table_file(name)?)))).collect()
            }
            NamedKind::Function => {
                let all = self.declarations.iter().enumerate();
                let functions = all.filter(|(_, declared)| declared.kind == DeclarationKind::Function);
                functions.map(|(index, declared)| (declared.name.into(), self.declared(index))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn names_for_field(&self, field: &FieldRef<'a>) -> Candidates<'a> {
        let kind = match (&field.schema.ty, field.hint) {
            (FieldType::Enum(cases), _) => return symbols(SymbolKind::Case(field.symbol.to_string().into()), cases),
            (FieldType::Asset(kind), _) => return self.assets(*kind),
            (FieldType::Text, Some(Hint::Animation)) => return self.names(&InferredType::Animation),
            (FieldType::Text, Some(Hint::Bus | Hint::BusName)) => {
                let built_in = BusMix::BUILT_IN.map(Name::from);
                return symbols(SymbolKind::Bus, built_in.iter().chain(&self.context.symbols.buses));
            }
            (FieldType::Text, Some(Hint::Language)) => {
                let languages = self.context.model.translations().languages();
                return labels("language", languages.iter().map(|language| &language.code));
            }
            (FieldType::Type, _) => NamedKind::Type,
            (FieldType::World, _) => NamedKind::World,
            (FieldType::Entity, _) | (FieldType::Text, Some(Hint::Id)) => NamedKind::Id,
            (FieldType::Text, Some(Hint::Tag)) => NamedKind::Tag,
            (FieldType::Text, Some(Hint::Message | Hint::Handled | Hint::Awaited)) => NamedKind::Message,
            (FieldType::Text, Some(Hint::Action)) => NamedKind::Action,
            _ => return Vec::new(),
        };
        self.names_of_kind(kind)
    }

    fn assets(&self, kind: AssetKind) -> Candidates<'a> {
        symbols(SymbolKind::Asset, self.context.model.assets().keys().filter(|path| kind.accepts(path)))
    }

    /// The ids that someone has chosen, in one world or in all.
    fn ids(&self, world: Option<&Name>) -> Candidates<'a> {
        let worlds = self.context.model.worlds.iter().filter(|(name, _)| world.is_none_or(|world| world == *name));
        let of_worlds = worlds.map(|(name, spec)| {
            symbols(SymbolKind::Id(name.clone()), spec.entities.keys().filter(|id| !id.starts_with(['@', '~'])))
        });
        of_worlds.flatten().collect()
    }
}

fn symbols<'a, 'n>(kind: SymbolKind, names: impl IntoIterator<Item = &'n Name>) -> Candidates<'a> {
    names.into_iter().map(|name| (name.clone(), Referent::Symbol(kind.clone().named(name)))).collect()
}

fn labels<'a, 'n>(noun: &'static str, names: impl IntoIterator<Item = &'n Name>) -> Candidates<'a> {
    names.into_iter().map(|name| (name.clone(), Referent::Label(noun))).collect()
}
