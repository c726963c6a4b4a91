//! The names that have no file of their own, tags and messages, and who uses what. Only changed files are read again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_engine::prelude::{Diagnostic, Name, Schemas};
use weft_engine::tooling::{ENGINE_MESSAGES, File, suggestion};

use super::mentions::{Mention, Role, Spot, locate};
use super::{Kind, Model};

#[derive(Clone, Default)]
pub struct Vocabulary {
    pub tags: BTreeSet<Name>,
    pub messages: BTreeSet<Name>,
    /// Messages that nobody handles, and what is wrong with playtests.
    pub problems: Vec<Diagnostic>,
    schemas: Arc<Schemas>,
    files: BTreeMap<Name, (Arc<File>, Arc<[Mention]>)>,
}

impl Vocabulary {
    pub fn update(&mut self, model: &Model) {
        let mut known = std::mem::take(&mut self.files);
        if !Arc::ptr_eq(&self.schemas, &model.schemas) {
            (self.schemas, known) = (model.schemas.clone(), BTreeMap::new());
        }
        for file in model.files.iter() {
            let scanned =
                known.remove(file.path()).filter(|(known, _)| Arc::ptr_eq(known, file)).unwrap_or_else(|| {
                    let is_kept = |mention: &Mention| {
                        matches!(mention.symbol.kind, Kind::Tag | Kind::Message) || mention.spot == Spot::Script
                    };
                    let mut mentions = Vec::new();
                    model.mentions(file, &mut |mention| mentions.extend(Some(mention).filter(is_kept)));
                    (file.clone(), mentions.into())
                });
            self.files.insert(file.path().clone(), scanned);
        }
        let all = || self.files.values().flat_map(|(_, mentions)| mentions.iter());
        let named = |kind: Kind| {
            all().filter(move |mention| mention.symbol.kind == kind).map(|mention| mention.symbol.name.clone())
        };
        let by_rules = all().filter(|mention| mention.role == Role::Handled).map(|mention| mention.symbol.name.clone());
        let by_code = model.program.handled_messages().map(|(message, _)| message.clone());
        let handled: BTreeSet<Name> = by_rules.chain(by_code).chain(["lock".into(), "unlock".into()]).collect();
        self.tags = named(Kind::Tag).collect();
        self.messages = named(Kind::Message)
            .chain(handled.iter().cloned())
            .chain(ENGINE_MESSAGES.iter().map(|name| Name::from(*name)))
            .collect();

        self.problems = model.playtests().values().flat_map(|file| model.read_playtest(file).1).collect();
        for (file, mentions) in self.files.values() {
            let mut unheard: BTreeMap<&Name, Vec<Mention>> = BTreeMap::new();
            for mention in
                mentions.iter().filter(|mention| mention.role == Role::Sent && !handled.contains(&mention.symbol.name))
            {
                unheard.entry(&mention.symbol.name).or_default().push(mention.clone());
            }
            for (name, mentions) in unheard {
                self.problems.extend(locate(
                    file,
                    &mentions,
                    &format!("nobody handles the message `{name}`{}", suggestion(name, &handled)),
                ));
            }
        }
    }

    /// The scripts that name a component.
    pub fn scripts_using(&self, component: &str) -> Vec<&Name> {
        let names_it = |mention: &Mention| mention.symbol.kind == Kind::Component && mention.symbol.name == component;
        self.files.iter().filter(|(_, (_, mentions))| mentions.iter().any(names_it)).map(|(path, _)| path).collect()
    }
}
