//! An index of tags and messages, which have no files of their own, and of what scripts mention. Only changed files are
//! scanned again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_engine::content::{ProjectFile, suggestion};
use weft_engine::features::ENGINE_MESSAGES;
use weft_engine::prelude::{Diagnostic, Name, Schemas};

use super::mentions::{Mention, MentionLocation, MentionRole, SymbolKind, locate};
use super::model::Model;

/// The tags and messages that a project uses, for completion and warnings.
#[derive(Clone, Default)]
pub struct SymbolIndex {
    pub tags: BTreeSet<Name>,
    pub messages: BTreeSet<Name>,
    /// Messages that nobody handles, and what is wrong with playtests.
    pub problems: Vec<Diagnostic>,
    schemas: Arc<Schemas>,
    files: BTreeMap<Name, (Arc<ProjectFile>, Arc<[Mention]>)>,
}

impl SymbolIndex {
    /// Brings the index up to date with `model`.
    pub fn update(&mut self, model: &Model) {
        let mut known = std::mem::take(&mut self.files);
        if !Arc::ptr_eq(&self.schemas, &model.schemas) {
            self.schemas = model.schemas.clone();
            known.clear();
        }
        for file in model.files.iter() {
            let scanned =
                known.remove(file.path()).filter(|(known, _)| Arc::ptr_eq(known, file)).unwrap_or_else(|| {
                    let is_kept = |mention: &Mention| {
                        matches!(mention.symbol.kind, SymbolKind::Tag | SymbolKind::Message)
                            || mention.location == MentionLocation::Script
                    };
                    let mut mentions = Vec::new();
                    model.mentions(file, &mut |mention| {
                        if is_kept(&mention) {
                            mentions.push(mention);
                        }
                    });
                    (file.clone(), mentions.into())
                });
            self.files.insert(file.path().clone(), scanned);
        }
        let all = || self.files.values().flat_map(|(_, mentions)| mentions.iter());
        let named = |kind: SymbolKind| {
            all().filter(move |mention| mention.symbol.kind == kind).map(|mention| mention.symbol.name.clone())
        };
        let by_rules =
            all().filter(|mention| mention.role == MentionRole::Handled).map(|mention| mention.symbol.name.clone());
        let by_code = model.program.handled_messages().map(|(message, _)| message.clone());
        let handled: BTreeSet<Name> = by_rules.chain(by_code).chain(["lock".into(), "unlock".into()]).collect();
        self.tags = named(SymbolKind::Tag).collect();
        self.messages = named(SymbolKind::Message)
            .chain(handled.iter().cloned())
            .chain(ENGINE_MESSAGES.iter().map(|name| Name::from(*name)))
            .collect();

        self.problems = model.playtests().values().flat_map(|file| model.read_playtest(file).1).collect();
        for (file, mentions) in self.files.values() {
            let mut unhandled: BTreeMap<&Name, Vec<Mention>> = BTreeMap::new();
            for mention in mentions
                .iter()
                .filter(|mention| mention.role == MentionRole::Sent && !handled.contains(&mention.symbol.name))
            {
                unhandled.entry(&mention.symbol.name).or_default().push(mention.clone());
            }
            for (name, mentions) in unhandled {
                self.problems.extend(locate(
                    file,
                    &mentions,
                    &format!("nobody handles the message `{name}`{}", suggestion(name, &handled)),
                ));
            }
        }
    }

    /// The warnings of one script, which may be newer than the model's version, or a shared script that nothing uses
    /// yet. A script that does not parse has none: its error comes from the compiler.
    pub fn check_script(&self, model: &Model, file: &Arc<ProjectFile>) -> Vec<Diagnostic> {
        let is_current = model.files.get(file.path()).is_some_and(|known| Arc::ptr_eq(known, file));
        self.problems.iter().filter(|problem| is_current && problem.file == *file.path()).cloned().collect()
    }

    /// The scripts that name a component.
    pub fn scripts_using(&self, component: &str) -> Vec<&Name> {
        let names_it =
            |mention: &Mention| mention.symbol.kind == SymbolKind::Component && mention.symbol.name == component;
        self.files.iter().filter(|(_, (_, mentions))| mentions.iter().any(names_it)).map(|(path, _)| path).collect()
    }
}
