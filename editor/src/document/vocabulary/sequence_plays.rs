//! Warns of a `play_sequence` that has nothing to play, and of waiting for the end of a loop.

use std::collections::BTreeSet;
use std::ops::Deref;

use weft_engine::content::EntitySpec;
use weft_engine::features::motion::Sequencer;
use weft_engine::motion::Looping;
use weft_engine::prelude::*;

use super::field_uses::brings;
use super::sites::{ValueSite, WrittenPlace};
use crate::document::model::{EditScope, Model};

/// A start of a sequence that may be wrong, depending on other files.
pub(super) struct DoubtfulPlay {
    pub site: ValueSite,
    /// The sequence whose end is awaited. With none, the entity has no `sequencer` to name one.
    awaited: Option<Name>,
    /// The entity's components, whose scripts may skip a loop.
    components: Vec<Name>,
}

pub(super) fn doubtful_plays_of(model: &Model, scope: &EditScope, spec: &EntitySpec) -> Vec<DoubtfulPlay> {
    let sequencer = spec.component_as(Sequencer::NAME, &model.schemas);
    let text_of = |record: &Record, key: &str| {
        record.get(key).and_then(Value::as_text).filter(|text| !text.is_empty()).map(Name::from)
    };
    let mut can_skip = sequencer.is_some_and(|own| text_of(own, "skip_with").is_some());
    let mut plays = Vec::new();
    spec.visit_records(&model.schemas, &mut |record| {
        let kind = record.values.get("kind").and_then(Value::as_text);
        can_skip |= kind == Some("skip_sequence");
        let is_sequencer = record.path.is_empty() && !record.is_in_rules && record.component.name == Sequencer::NAME;
        if kind != Some("play_sequence") && !is_sequencer {
            return;
        }
        let is_unnamed = record.values.get("sequence").is_none_or(|path| *path == Value::Null);
        let path = if is_unnamed { sequencer } else { Some(record.values) }.and_then(|own| text_of(own, "sequence"));
        let key = match &path {
            None if is_unnamed && sequencer.is_none() => "kind",
            Some(_) if record.values.get("wait") == Some(&Value::Bool(true)) => "wait",
            Some(_) if text_of(record.values, "then").is_some() => "then",
            _ => return,
        };
        let site = ValueSite {
            subject: scope.subject(&spec.id),
            component: record.component.name.clone(),
            is_in_rules: record.is_in_rules,
            path: record.path_to(&key.into()),
        };
        let components = spec.components.iter().map(|(name, _)| name.clone()).collect();
        plays.push(DoubtfulPlay { site, awaited: path, components });
    });
    plays.retain(|play| !can_skip || play.awaited.is_none());
    plays
}

impl DoubtfulPlay {
    /// `added` are the components that any rule or script adds in play.
    pub fn warning(
        &self,
        model: &Model,
        added: &impl Deref<Target = BTreeSet<Name>>,
    ) -> Option<(WrittenPlace, String)> {
        let skips = |name: &Name| {
            model.script_of(name).and_then(|file| file.text().ok()).is_some_and(|text| text.contains("skip_sequence"))
        };
        let text = match &self.awaited {
            None if added.deref().iter().any(|name| brings(model, name, Sequencer::NAME)) => return None,
            None => "this plays nothing, since it names no `sequence` and its entity has no `sequencer`".into(),
            Some(path) if model.sequence(path)?.looping == Looping::Once || self.components.iter().any(skips) => {
                return None;
            }
            Some(path) => format!("`{path}` loops and nothing here skips it, so its end never comes"),
        };
        Some((self.site.written_place(model)?, text))
    }
}
