//! Searches one file or the whole project for mentions.

use std::collections::BTreeSet;
use std::sync::Arc;

use weft_engine::content::{FileRole, ProjectFile};
use weft_engine::prelude::{Diagnostic, Name, Record, Value};

use super::mention::{Mention, MentionRole, locate};
use super::symbol::{Symbol, SymbolKind};
use super::{json, keys, script, story, uncertain};
use crate::document::model::{EditScope, Model, kept_stamp_name};
use crate::document::plain;

/// A mention as it is shown to the designer.
#[derive(Clone, Debug)]
pub struct SymbolUse {
    /// The file, line and column, with an excerpt of the line as its text.
    pub location: Diagnostic,
    /// False where a script or a free text merely has the same word, or the start of the word.
    pub is_certain: bool,
}

impl Model {
    /// Calls `found` for each certain mention in a file.
    pub(in crate::document) fn mentions(&self, file: &ProjectFile, found: &mut dyn FnMut(Mention)) {
        if file.role() == FileRole::Script || file.role() == FileRole::SharedScript && self.is_used(file) {
            script::scan(self, file, found);
        } else if file.role() == FileRole::Strings {
            keys::scan(self, file, found);
        } else if file.role() == FileRole::Story {
            story::scan(self, file, found);
        } else if (file.role().is_json() || kept_stamp_name(file.path()).is_some())
            && let Some(root) = file.root()
        {
            json::scan(self, file.path(), root, found);
        }
    }

    /// The mentions in the plain form of an entity's component, with paths relative to the component.
    pub(in crate::document) fn mentions_in_component(
        &self,
        scope: &EditScope,
        component: &str,
        fields: &Value,
    ) -> Vec<Mention> {
        let world = if let EditScope::World(name) = scope { name.as_str() } else { "" };
        let mut all = Vec::new();
        json::scan_component(self, world, component, fields, &mut |mention| all.push(mention));
        all
    }

    /// The ids in its own world that an item of `entities` may refer to. In a component with no schema, any text may be
    /// an id.
    pub(in crate::document) fn ids_named_by(&self, entry: &Value) -> BTreeSet<Name> {
        let mut ids = BTreeSet::new();
        json::scan_entry(self, entry, &mut |mention| {
            if mention.role == MentionRole::Use && mention.symbol.kind == SymbolKind::Id(Name::default()) {
                ids.insert(mention.symbol.name);
            }
        });
        self.collect_texts_of_unknown_components(entry, &mut ids);
        ids
    }

    fn collect_texts_of_unknown_components(&self, layer: &Value, ids: &mut BTreeSet<Name>) {
        let members = |key| layer.get(key).and_then(Value::as_record).into_iter().flat_map(Record::iter);
        for (_, fields) in members("components").filter(|(name, _)| self.schemas.get(name).is_none()) {
            let texts = plain::walk(fields).filter_map(Value::as_text);
            ids.extend(texts.filter_map(|text| text.split('/').next()).map(Name::from));
        }
        for (_, child) in members("children") {
            self.collect_texts_of_unknown_components(child, ids);
        }
    }

    /// The mentions of one symbol in one file.
    pub(in crate::document) fn mentions_of(&self, symbol: &Symbol, file: &ProjectFile) -> Vec<Mention> {
        let mut all = Vec::new();
        self.mentions(file, &mut |mention| {
            if mention.symbol == *symbol {
                all.push(mention);
            }
        });
        all
    }

    /// The wanted mentions by file, including mentions that only the schemas of a disabled add-on reveal.
    pub(in crate::document) fn all_mentions(
        &self,
        is_wanted: impl Fn(&Mention) -> bool,
    ) -> Vec<(Arc<ProjectFile>, Vec<Mention>)> {
        let variants = self.addon_variants();
        let models: Vec<_> = std::iter::once(self)
            .chain(variants.iter().map(Arc::as_ref))
            .map(|model| (model, model.addons()))
            .collect();
        let mut all = Vec::new();
        for file in self.files.iter() {
            let mut mentions = Vec::new();
            let mut seen = BTreeSet::new();
            // With a broken game.json there are no variants, so the model itself scans every file.
            for (model, _) in models.iter().filter(|(_, addons)| variants.is_empty() || file.is_enabled(addons)) {
                model.mentions(file, &mut |mention| {
                    if is_wanted(&mention) && seen.insert((mention.location.clone(), mention.range.start)) {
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

    /// The certain mentions of one symbol by file, with its definition.
    pub(in crate::document) fn all_mentions_of(&self, symbol: &Symbol) -> Vec<(Arc<ProjectFile>, Vec<Mention>)> {
        match &symbol.kind {
            SymbolKind::Animation(sheet) => self.animation_uses(sheet, &symbol.name).certain,
            _ => self.all_mentions(|mention| mention.symbol == *symbol),
        }
    }

    /// By file, the words that may refer to `symbol` and are no certain mention of anything.
    pub(in crate::document) fn all_uncertain_uses(&self, symbol: &Symbol) -> Vec<(Arc<ProjectFile>, Vec<Mention>)> {
        let variants = self.addon_variants();
        let mut ambiguous = match &symbol.kind {
            SymbolKind::Animation(sheet) => self.animation_uses(sheet, &symbol.name).ambiguous,
            _ => Vec::new(),
        };
        let mut all = Vec::new();
        for file in self.files.iter() {
            let mut uncertain = match file.role() {
                role if role.needs_naming() && !self.is_used_with_any_addons(file) => continue,
                FileRole::Script | FileRole::SharedScript => {
                    uncertain::in_script(file.text().unwrap_or_default(), symbol)
                }
                FileRole::Table => uncertain::in_table(file.text().unwrap_or_default(), symbol),
                FileRole::Json => file.root().map(|root| uncertain::in_json(self, root, symbol)).unwrap_or_default(),
                _ => continue,
            };
            if uncertain.is_empty() {
                continue;
            }
            let mut known = BTreeSet::new();
            for model in std::iter::once(self).chain(variants.iter().map(Arc::as_ref)) {
                model.mentions(file, &mut |mention| {
                    known.insert((mention.location, mention.range.start));
                });
            }
            uncertain.retain(|word| !known.contains(&(word.location.clone(), word.range.start)));
            // A rename rewrites a file once, so the mentions of one file stay together.
            let in_file = ambiguous.extract_if(.., |(other, _)| other.path() == file.path());
            uncertain.extend(in_file.flat_map(|(_, mentions)| mentions));
            all.push((file.clone(), uncertain));
        }
        all.append(&mut ambiguous);
        all
    }

    /// Whether a script names the shared script or the table, be it only a script of an add-on that is off.
    pub(in crate::document) fn is_used_with_any_addons(&self, file: &ProjectFile) -> bool {
        self.is_used(file) || self.addon_variants().iter().any(|variant| variant.is_used(file))
    }

    /// Whether a ready-made behaviour that the project uses names the symbol, which must then keep its name.
    pub(in crate::document) fn is_named_by_used_behaviour(&self, symbol: &Symbol) -> bool {
        self.behaviours().any(|behaviour| {
            behaviour.files().any(|file| !self.mentions_of(symbol, file).is_empty())
                && self.has_certain_use(&SymbolKind::Component.named(&behaviour.name))
        })
    }

    /// Everything that a file names.
    #[cfg(test)]
    pub fn symbols_in(&self, file: &ProjectFile) -> BTreeSet<Symbol> {
        let mut symbols = BTreeSet::new();
        self.mentions(file, &mut |mention| {
            symbols.insert(mention.symbol);
        });
        symbols
    }

    /// Where a field, an enum value or an animation is declared.
    pub(in crate::document) fn definition(&self, symbol: &Symbol) -> Option<(&Arc<ProjectFile>, Mention)> {
        let file = match &symbol.kind {
            SymbolKind::Field(owner) | SymbolKind::Case(owner) => self.component_file(owner.split('.').next()?)?,
            SymbolKind::Animation(sheet) => self.asset(sheet)?,
            _ => return None,
        };
        Some((
            file,
            self.mentions_of(symbol, file).into_iter().find(|mention| mention.role == MentionRole::Definition)?,
        ))
    }

    /// Every use of a symbol, certain or not, except its definition.
    pub fn uses(&self, symbol: &Symbol) -> Vec<SymbolUse> {
        let mut uses = Vec::new();
        for (found, is_certain) in [(self.certain_uses(symbol), true), (self.all_uncertain_uses(symbol), false)] {
            let locations = found.iter().flat_map(|(file, mentions)| locate(file, mentions));
            uses.extend(locations.map(|location| SymbolUse { location, is_certain }));
        }
        uses.sort_by(|one, other| one.location.file.cmp(&other.location.file));
        uses
    }

    /// Whether the symbol has a certain use. Cheaper than [`Model::uses`].
    pub(in crate::document) fn has_certain_use(&self, symbol: &Symbol) -> bool {
        self.certain_uses(symbol).iter().any(|(_, mentions)| !mentions.is_empty())
    }

    fn certain_uses(&self, symbol: &Symbol) -> Vec<(Arc<ProjectFile>, Vec<Mention>)> {
        let mut all = self.all_mentions_of(symbol);
        for (_, mentions) in &mut all {
            mentions.retain(|mention| mention.role != MentionRole::Definition);
        }
        all
    }
}
