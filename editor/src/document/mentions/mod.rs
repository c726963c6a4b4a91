//! Finds every place where a file names something. Renaming, listing uses and completing names all rest on this.

mod doubts;
mod json;
mod script;
mod tokens;

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use weft_engine::prelude::{Diagnostic, FieldSchema, FieldType, Name, Record, Value};
use weft_engine::tooling::{File, FileRole, Step, asset_path};

use super::{Model, Scope, plain};

/// What sort of thing a name names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Type,
    World,
    Asset,
    Component,
    /// With its owner: the component that declares it, then any records and cases on the way, joined by dots.
    Field(Name),
    /// A value of an enum, or a case of a variant, with the whole name of its field.
    Case(Name),
    Tag,
    Message,
    Action,
    /// An entity's id, with its world. That is empty where the file does not say which it means.
    Id(Name),
}

impl Kind {
    pub fn named(self, name: &str) -> Symbol {
        Symbol { kind: self, name: name.into() }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Type => "type",
            Self::World => "world",
            Self::Asset => "asset",
            Self::Component => "component",
            Self::Field(_) => "field",
            Self::Case(_) => "enum value",
            Self::Tag => "tag",
            Self::Message => "message",
            Self::Action => "action",
            Self::Id(_) => "id",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    pub kind: Kind,
    pub name: Name,
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Field(owner) | Kind::Case(owner) => write!(out, "{owner}.{}", self.name),
            _ => out.write_str(&self.name),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Use,
    Definition,
    /// Of a message.
    Sent,
    Handled,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spot {
    /// In the text at this path.
    Value(Vec<Step>),
    /// In the key that ends this path.
    Key(Vec<Step>),
    Script,
}

#[derive(Clone, Debug)]
pub(super) struct Mention {
    pub symbol: Symbol,
    pub role: Role,
    pub spot: Spot,
    /// The name's bytes in that text or key, or in the script.
    pub range: Range<usize>,
}

/// A place that names something, as a person is shown it.
#[derive(Clone, Debug)]
pub struct Use {
    pub place: Diagnostic,
    /// Otherwise a script or a free text merely has the same word, or the start of it.
    pub is_certain: bool,
}

impl Model {
    pub(super) fn mentions(&self, file: &File, found: &mut dyn FnMut(Mention)) {
        if file.role() == FileRole::Script {
            script::scan(self, file.text().unwrap_or_default(), found);
        } else if let Some(root) = file.role().is_json().then(|| file.root()).flatten() {
            json::scan(self, file.path(), root, found);
        }
    }

    /// The mentions in the plain form of an entity's component, with paths from its fields down.
    pub(super) fn mentions_in_component(&self, scope: &Scope, component: &str, fields: &Value) -> Vec<Mention> {
        let (mut all, world) = (Vec::new(), if let Scope::World(name) = scope { name.as_str() } else { "" });
        json::scan_component(self, world, component, fields, &mut |mention| all.push(mention));
        all
    }

    /// The ids of its own world that an item of `entities` may name. In a component with no schema, any text may be one.
    pub(super) fn ids_named_by(&self, entry: &Value) -> BTreeSet<Name> {
        let mut ids = BTreeSet::new();
        json::scan_entry(self, entry, &mut |mention| {
            if mention.role == Role::Use && mention.symbol.kind == Kind::Id(Name::default()) {
                ids.insert(mention.symbol.name);
            }
        });
        self.collect_texts_of_unknown(entry, &mut ids);
        ids
    }

    fn collect_texts_of_unknown(&self, layer: &Value, ids: &mut BTreeSet<Name>) {
        let members = |key| layer.get(key).and_then(Value::as_record).into_iter().flat_map(Record::iter);
        for (_, fields) in members("components").filter(|(name, _)| self.schemas.get(name).is_none()) {
            let texts = plain::walk(fields).filter_map(Value::as_text);
            ids.extend(texts.filter_map(|text| text.split('/').next()).map(Name::from));
        }
        for (_, child) in members("children") {
            self.collect_texts_of_unknown(child, ids);
        }
    }

    pub(super) fn mentions_of(&self, symbol: &Symbol, file: &File) -> Vec<Mention> {
        let mut all = Vec::new();
        self.mentions(file, &mut |mention| all.extend((mention.symbol == *symbol).then_some(mention)));
        all
    }

    /// The mentions in each file that has any, also those that only the schemas of an add-on that is off reveal.
    pub(super) fn all_mentions(&self, is_wanted: impl Fn(&Mention) -> bool) -> Vec<(Arc<File>, Vec<Mention>)> {
        let variants = self.addon_variants();
        let models: Vec<_> = std::iter::once(self)
            .chain(variants.iter().map(Arc::as_ref))
            .map(|model| (model, model.addons()))
            .collect();
        let mut all = Vec::new();
        for file in self.files.iter() {
            let (mut mentions, mut seen) = (Vec::new(), BTreeSet::new());
            // With a broken game.json there are no variants, and the plain model has to do.
            for (model, _) in models.iter().filter(|(_, addons)| variants.is_empty() || file.is_switched_on(addons)) {
                model.mentions(file, &mut |mention| {
                    if is_wanted(&mention) && seen.insert((mention.spot.clone(), mention.range.start)) {
                        mentions.push(mention);
                    }
                });
            }
            if !mentions.is_empty() {
                all.push((file.clone(), mentions));
            }
        }
        all
    }

    /// The words in each file that may be further uses.
    pub(super) fn all_doubts(&self, symbol: &Symbol) -> Vec<(Arc<File>, Vec<Mention>)> {
        let (variants, mut all) = (self.addon_variants(), Vec::new());
        for file in self.files.iter() {
            let mut doubts = match file.role() {
                FileRole::Script => doubts::in_script(file.text().unwrap_or_default(), symbol),
                FileRole::Json => file.root().map(|root| doubts::in_json(self, root, symbol)).unwrap_or_default(),
                _ => continue,
            };
            if doubts.is_empty() {
                continue;
            }
            let mut known = BTreeSet::new();
            for model in std::iter::once(self).chain(variants.iter().map(Arc::as_ref)) {
                model.mentions(file, &mut |mention| _ = known.insert((mention.spot, mention.range.start)));
            }
            doubts.retain(|doubt| !known.contains(&(doubt.spot.clone(), doubt.range.start)));
            all.push((file.clone(), doubts));
        }
        all
    }

    /// Everything that a file names.
    #[cfg(test)]
    pub fn symbols_in(&self, file: &File) -> BTreeSet<Symbol> {
        let mut symbols = BTreeSet::new();
        self.mentions(file, &mut |mention| _ = symbols.insert(mention.symbol));
        symbols
    }

    /// Where a field or an enum value is declared.
    pub(super) fn definition(&self, symbol: &Symbol) -> Option<(&Arc<File>, Mention)> {
        let (Kind::Field(owner) | Kind::Case(owner)) = &symbol.kind else { return None };
        let file = self.component_file(owner.split('.').next()?)?;
        Some((file, self.mentions_of(symbol, file).into_iter().find(|mention| mention.role == Role::Definition)?))
    }

    /// Every use but the definition, and the words in scripts that may be one.
    pub fn uses(&self, symbol: &Symbol) -> Vec<Use> {
        let mut uses = Vec::new();
        for (found, is_certain) in [(self.certain_uses(symbol), true), (self.all_doubts(symbol), false)] {
            let places = found.iter().flat_map(|(file, mentions)| locate(file, mentions, ""));
            uses.extend(places.map(|place| Use { place, is_certain }));
        }
        uses.sort_by(|one, other| one.place.file.cmp(&other.place.file));
        uses
    }

    /// Whether anything certainly names the symbol. It costs less than listing the uses.
    pub(super) fn is_used(&self, symbol: &Symbol) -> bool {
        self.certain_uses(symbol).iter().any(|(_, mentions)| !mentions.is_empty())
    }

    fn certain_uses(&self, symbol: &Symbol) -> Vec<(Arc<File>, Vec<Mention>)> {
        self.all_mentions(|mention| mention.symbol == *symbol && mention.role != Role::Definition)
    }

    /// The symbol of a component's field, which belongs to the farthest base that has it.
    pub fn field_symbol(&self, component: &Name, field: &FieldSchema) -> Symbol {
        let base = |name: &Name| {
            Some(self.schemas.get(self.component_file(name)?.root()?.get("extends")?.as_text()?)?.name.clone())
        };
        let chain = std::iter::successors(Some(component.clone()), base).take(self.schemas.iter().count());
        let declares = |name: &Name| self.schemas.get(name).is_some_and(|schema| schema.field(&field.name).is_some());
        Kind::Field(chain.take_while(declares).last().unwrap_or_else(|| component.clone())).named(&field.name)
    }

    /// What each step of `component.field.part` names, as far as it names anything, and the last field on the way.
    fn follow_path(&self, path: &[&str]) -> (Vec<Option<Symbol>>, Option<(Symbol, FieldSchema)>) {
        let Some(schema) = path.first().and_then(|name| self.schemas.get(name)) else { return (Vec::new(), None) };
        let mut symbols = vec![Some(Kind::Component.named(&schema.name))];
        let mut last = path
            .get(1)
            .and_then(|name| schema.field(name))
            .map(|(_, field)| (self.field_symbol(&schema.name, field), field.clone()));
        symbols.extend(last.iter().map(|(symbol, _)| Some(symbol.clone())));
        for step in path.iter().skip(2) {
            let Some((symbol, field)) = last.take() else { break };
            last = match &field.ty {
                FieldType::List(item) => Some((symbol, FieldSchema::clone(item))),
                FieldType::Record(members) => FieldSchema::find(members, step)
                    .map(|(_, member)| (Kind::Field(symbol.to_string().into()).named(&member.name), member.clone())),
                FieldType::Vec2 => Some((symbol, FieldSchema::new(step, FieldType::Float))),
                _ => None,
            };
            symbols.push(
                last.as_ref().filter(|_| matches!(field.ty, FieldType::Record(_))).map(|(symbol, _)| symbol.clone()),
            );
        }
        (symbols, last)
    }

    /// The field that a path in a rule or a text names.
    pub fn field_at(&self, path: &str) -> Option<FieldSchema> {
        let steps: Vec<_> = path.split('.').skip_while(|step| ["game", "other"].contains(step)).collect();
        self.follow_path(&steps).1.map(|(_, field)| field)
    }

    /// What text in a field of this type names. `owner` is the field's whole name.
    fn symbol_in(&self, field: &FieldSchema, owner: &str, written: &Value) -> Option<Symbol> {
        let text = written.as_text()?;
        Some(match &field.ty {
            FieldType::Type => self.type_symbol(text),
            FieldType::World => self.world_symbol(text),
            FieldType::Asset(_) => Kind::Asset.named(&asset_path(text)),
            FieldType::Enum(_) => Kind::Case(owner.into()).named(field.convert(written)?.as_text()?),
            _ => return None,
        })
    }

    /// Whether a component's text field holds an id.
    fn holds_id(&self, symbol: &Symbol, field: &FieldSchema) -> bool {
        let siblings = if let Kind::Field(owner) = &symbol.kind { self.schemas.get(owner) } else { None };
        field.names_entity(siblings.map_or(&[], |schema| &schema.fields))
    }

    /// The id that `text` starts with, and its length. What follows a `/` is a child's name.
    fn id_symbol(&self, world: &str, text: &str) -> (Symbol, usize) {
        let id = text.split('/').next().unwrap_or(text);
        (Kind::Id(self.world_symbol(world).name).named(id), id.len())
    }

    fn type_symbol(&self, written: &str) -> Symbol {
        Kind::Type.named(self.entity_type(written).and_then(|ty| ty.blueprint.type_name.as_deref()).unwrap_or(written))
    }

    fn world_symbol(&self, written: &str) -> Symbol {
        Kind::World.named(self.world(written).map_or(written, |(name, _)| name))
    }

    fn component_symbol(&self, written: &str) -> Symbol {
        Kind::Component.named(self.schemas.get(written).map_or(written, |schema| &schema.name))
    }
}

/// The mentions as warnings. With no `text`, each quotes its line.
pub(super) fn locate(file: &File, mentions: &[Mention], text: &str) -> Vec<Diagnostic> {
    if mentions.is_empty() {
        return Vec::new();
    }
    let source = file.text().unwrap_or_default();
    let place = |mention: &Mention| {
        let mut place = Diagnostic::warning(file.path(), text);
        match &mention.spot {
            Spot::Value(path) | Spot::Key(path) => place.path.clone_from(path),
            Spot::Script => {
                let before = &source[..mention.range.start];
                place = place.at((
                    before.matches('\n').count() + 1,
                    before.chars().rev().take_while(|letter| *letter != '\n').count() + 1,
                ));
            }
        }
        place
    };
    let mut places: Vec<_> = mentions.iter().map(place).collect();
    if mentions[0].spot != Spot::Script {
        places = file.locate(places);
    }
    let lines: Vec<_> = source.lines().collect();
    for place in places.iter_mut().filter(|_| text.is_empty()) {
        const CONTEXT: usize = 30;
        let line = lines.get(place.line - 1).copied().unwrap_or_default();
        place.text = line
            .chars()
            .skip(place.column.saturating_sub(CONTEXT))
            .take(2 * CONTEXT)
            .collect::<String>()
            .trim()
            .to_owned();
    }
    places
}
