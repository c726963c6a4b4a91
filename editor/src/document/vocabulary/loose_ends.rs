//! Tags, messages and buses with only one end: sought but never given, sent but never handled, handled but never sent.

use std::collections::BTreeSet;

use weft_engine::content::{FileRole, suggestion};
use weft_engine::draw::BusMix;
use weft_engine::features::ENGINE_MESSAGES;
use weft_engine::prelude::{Diagnostic, Hint, Name};
use weft_engine::script::check::{NamePattern, ScriptReport};

use super::indexed_file::IndexedFile;
use crate::document::mentions::{MentionRole, Symbol, SymbolKind};
use crate::document::model::Model;

/// The messages that exist without any file of the project: those that Rust code sends or handles.
pub(super) fn known_messages(model: &Model) -> impl Iterator<Item = Name> {
    let is_in_rust = |component: &Name| model.definition_file(component).is_none();
    let handled = model.program.handled_messages().filter(move |(_, component)| component.is_none_or(is_in_rust));
    let fields = model.schemas.iter().flat_map(|schema| &schema.fields);
    let defaults = fields.filter(|field| field.hint == Some(Hint::Message)).filter_map(|field| field.default.as_text());
    let named = ENGINE_MESSAGES.iter().copied().chain(defaults.filter(|name| !name.is_empty())).map(Name::from);
    named.chain(handled.map(|(message, _)| message).chain(model.program.engine().declared_messages()).cloned())
}

/// The names at the far end, in all files. Add-ons that are off count, since a project may be made to work with them.
pub(super) struct LooseEnds<'a> {
    model: &'a Model,
    files: &'a [&'a IndexedFile],
    given: BTreeSet<Name>,
    sent: BTreeSet<Name>,
    handled: BTreeSet<Name>,
    set_up_buses: BTreeSet<Name>,
    played_buses: BTreeSet<Name>,
}

impl<'a> LooseEnds<'a> {
    pub fn new(model: &'a Model, files: &'a [&'a IndexedFile]) -> Self {
        let named = |kind: SymbolKind, role: MentionRole| {
            let uses = files.iter().flat_map(|indexed| indexed.uses.keys());
            uses.filter(move |used| used.0.kind == kind && used.1 == role).map(|(symbol, _)| symbol.name.clone())
        };
        let engine = model.program.engine();
        let by_code = model.program.handled_messages().map(|(message, _)| message).chain(engine.declared_messages());
        // A `lock` sees every message, so it has no handler by name.
        let by_code = by_code.cloned().chain(["lock".into(), "unlock".into()]);
        Self {
            model,
            files,
            given: named(SymbolKind::Tag, MentionRole::Given).chain(engine.declared_tags().cloned()).collect(),
            sent: named(SymbolKind::Message, MentionRole::Sent).chain(known_messages(model)).collect(),
            handled: named(SymbolKind::Message, MentionRole::Handled).chain(by_code).collect(),
            set_up_buses: named(SymbolKind::Bus, MentionRole::Given).chain(BusMix::BUILT_IN.map(Name::from)).collect(),
            played_buses: named(SymbolKind::Bus, MentionRole::Sought).chain(BusMix::BUILT_IN.map(Name::from)).collect(),
        }
    }

    /// `original` is the ready-made behaviour's file of which this is a copy. Its messages are offers, and no mistakes.
    pub fn warnings_in(&self, indexed: &IndexedFile, original: Option<&IndexedFile>) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        let is_offer = |used| original.is_some_and(|original| original.uses.contains_key(used));
        for ((symbol, role), places) in
            indexed.uses.iter().filter(|(used, places)| !places.is_empty() && !is_offer(*used))
        {
            if let Some(text) = self.complaint(symbol, *role) {
                warnings.extend(places.iter().map(|place| Diagnostic { text: text.clone(), ..place.clone() }));
            }
        }
        if warnings.is_empty() || indexed.file.role().is_code() { warnings } else { indexed.file.locate(warnings) }
    }

    fn complaint(&self, symbol: &Symbol, role: MentionRole) -> Option<String> {
        let (name, is_bus) = (&symbol.name, symbol.kind == SymbolKind::Bus);
        let (problem, known) = match role {
            MentionRole::Sought if is_bus && !self.set_up_buses.contains(name) => {
                ("no `sound_bus` sets up the bus", &self.set_up_buses)
            }
            MentionRole::Given if is_bus && !self.played_buses.contains(name) => {
                ("no cue or loop plays on the bus", &self.played_buses)
            }
            _ if is_bus => return None,
            MentionRole::Sent if !self.handled.contains(name) && !self.is_in_broken_json(name) => {
                ("nobody handles the message", &self.handled)
            }
            MentionRole::Handled
                if !self.sent.contains(name) && !self.may_be_computed(name, |report| &report.computed_messages) =>
            {
                ("nothing sends the message", &self.sent)
            }
            MentionRole::Sought
                if !self.given.contains(name) && !self.may_be_computed(name, |report| &report.computed_tags) =>
            {
                ("nothing has or gives the tag", &self.given)
            }
            _ => return None,
        };
        // `send(e, "on_hit")` names the handler, and means its message.
        let meant = name.strip_prefix("on_").filter(|message| known.contains(*message)).unwrap_or(name);
        Some(format!("{problem} `{name}`{}", suggestion(meant, known)))
    }

    fn is_in_broken_json(&self, name: &Name) -> bool {
        self.files
            .iter()
            .any(|indexed| indexed.is_broken && indexed.file.role().is_json() && indexed.texts().contains(name))
    }

    /// Whether a script may work out `name`. Where nothing is known of a name, it may be any text of the project.
    fn may_be_computed(&self, name: &Name, patterns_of: fn(&ScriptReport) -> &Vec<NamePattern>) -> bool {
        let patterns = || self.files.iter().flat_map(|indexed| indexed.reports()).flat_map(patterns_of);
        if patterns().any(|pattern| !pattern.is_unknown() && pattern.matches(name)) {
            return true;
        }
        let is_any_text_possible = patterns().any(NamePattern::is_unknown);
        let model = self.model;
        let is_name_of_file = || model.types.contains_key(name) || model.worlds.contains_key(name);
        let mut sources = self.files.iter().filter(|indexed| is_any_text_possible || indexed.is_broken);
        is_any_text_possible && (is_name_of_file() || model.game.actions.contains_key(name))
            || sources.any(|indexed| indexed.file.role() != FileRole::Playtest && may_spell(indexed, name))
    }
}

/// Whether the file has the text `name`, or is a script with a start of it such as `open_` or `wave` for `wave3`.
fn may_spell(indexed: &IndexedFile, name: &str) -> bool {
    let starts = name.match_indices('_').map(|(index, _)| &name[..=index]);
    let mut starts = starts.chain([name.trim_end_matches(|letter: char| letter.is_ascii_digit())]);
    let texts = indexed.texts();
    texts.contains(name) || indexed.file.role().is_script() && starts.any(|start| texts.contains(start))
}
