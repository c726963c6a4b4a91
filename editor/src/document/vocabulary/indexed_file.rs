//! What the index keeps of one version of one file.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use weft_engine::content::{
    FileRole, PathSegment, ProjectFile, WrittenExpression, read_table, suggestion, table_warnings,
};
use weft_engine::prelude::{AssetKind, Diagnostic, Name, Record, Value};
use weft_engine::script::check::{ReferenceRole, ScriptChecker, ScriptReport};

use super::pages::{ScannedPage, scan_page};
use crate::document::mentions::{
    MentionLocation, MentionRole, SOUGHT_TAG_FIELDS, Symbol, SymbolKind, TokenKind, check_expression, locate, tokens,
};
use crate::document::model::{EditScope, Model, stem};

pub(super) struct IndexedFile {
    pub file: Arc<ProjectFile>,
    /// The tags, messages, components and buses that the file names, and for a script all other symbols too. Each has
    /// the places where a warning may be due, as diagnostics with no text.
    pub uses: BTreeMap<(Symbol, MentionRole), Vec<Diagnostic>>,
    /// Of any file but a script that parses, it holds only warnings.
    pub report: ScriptReport,
    /// Whether the file does not parse, so that it may send any message and give any tag that it spells.
    pub is_broken: bool,
    /// What the checker found in each expression of a JSON file. Its warnings are also in `report`, at their places.
    expressions: Vec<ScriptReport>,
    texts: OnceLock<BTreeSet<Name>>,
    spelt_keys: OnceLock<BTreeSet<Name>>,
    /// Of a world, each page of its entities with its own scan, in which indices count from the page's start.
    pages: Vec<ScannedPage<Value, Self>>,
}

impl IndexedFile {
    /// `earlier` is the scan of another version of the file. A world takes from it the pages that are unchanged.
    pub fn scan(model: &Model, file: &Arc<ProjectFile>, checker: &mut ScriptChecker, earlier: Option<&Self>) -> Self {
        let is_world = matches!(model.scope_of(file.path()), Some(EditScope::World(_)));
        let Some(document) = is_world.then(|| file.document()).flatten() else {
            return Self::scan_whole(model, file, checker);
        };
        let mut indexed = Self::scan_whole(model, &file.edited(document.head().clone()), checker);
        let known = earlier.map_or(&[][..], |earlier| &earlier.pages);
        let mut first_index = 0;
        for page in document.entries().pages() {
            let scanned = scan_page(known, page, || {
                let items = Value::List(page.items().iter().map(|(_, item)| item.clone()).collect());
                Self::scan_whole(model, &file.edited(Value::Record(Record::from([("entities", items)]))), checker)
            });
            indexed.add_page(&scanned.1, first_index);
            indexed.pages.push(scanned);
            first_index += page.items().len();
        }
        indexed.report.warnings = file.locate(std::mem::take(&mut indexed.report.warnings));
        Self { file: file.clone(), ..indexed }
    }

    fn add_page(&mut self, part: &Self, first_index: usize) {
        let moved = |found: &Diagnostic| {
            let mut found = found.clone();
            if let [_, PathSegment::Index(index), ..] = &mut found.path[..] {
                *index += first_index;
            }
            found
        };
        for (used, places) in &part.uses {
            self.uses.entry(used.clone()).or_default().extend(places.iter().map(moved));
        }
        self.report.warnings.extend(part.report.warnings.iter().map(moved));
    }

    fn scan_whole(model: &Model, file: &Arc<ProjectFile>, checker: &mut ScriptChecker) -> Self {
        let mut indexed = Self {
            file: file.clone(),
            uses: BTreeMap::new(),
            report: ScriptReport::default(),
            is_broken: file.role().is_json() && file.root().is_none(),
            expressions: Vec::new(),
            texts: OnceLock::new(),
            spelt_keys: OnceLock::new(),
            pages: Vec::new(),
        };
        if file.role().is_script() {
            indexed.scan_script(model, checker);
            return indexed;
        }
        if file.role() == FileRole::Table {
            indexed.report.warnings = table_warnings(file);
        }
        model.mentions(file, &mut |mention| {
            let is_unknown_action =
                mention.symbol.kind == SymbolKind::Action && !model.game.actions.contains_key(&mention.symbol.name);
            if let (MentionLocation::Value(path), true) = (&mention.location, is_unknown_action)
                // Expressions, playtests and sequences have checks of their own.
                && path.last() != Some(&"expr".into())
                && file.role() != FileRole::Playtest
                && !AssetKind::Sequence.accepts(file.path())
            {
                let name = &mention.symbol.name;
                let text = format!("there is no action `{name}`{}", suggestion(name, model.game.actions.keys()));
                // Loading has checked the prompts in templates.
                let is_reported = |known: &Diagnostic| known.file == *file.path() && known.text == text;
                if mention.range.start == 0 || !model.diagnostics.iter().any(is_reported) {
                    let warning = Diagnostic { path: path.clone(), ..Diagnostic::warning(file.path(), text) };
                    indexed.report.warnings.extend(file.locate([warning]));
                }
            }
            if let SymbolKind::Tag | SymbolKind::Message | SymbolKind::Component | SymbolKind::Bus | SymbolKind::Key =
                mention.symbol.kind
            {
                let needs_other_end =
                    mention.role.needs_other_end() || matches!(mention.symbol.kind, SymbolKind::Bus | SymbolKind::Key);
                let is_in_story = needs_other_end && file.role() == FileRole::Story;
                let in_story = if is_in_story { locate(file, std::slice::from_ref(&mention)) } else { Vec::new() };
                let places = indexed.uses.entry((mention.symbol, mention.role)).or_default();
                places.extend(in_story);
                if let (MentionLocation::Value(path), true) = (mention.location, needs_other_end) {
                    places.push(Diagnostic { path, ..Diagnostic::warning(file.path(), "") });
                }
            }
        });
        if file.role() == FileRole::Json {
            indexed.check_expressions(model, checker);
        }
        indexed
    }

    /// The tags and messages of a ready-made behaviour's file, which answer those of the project.
    pub fn of_behaviour(model: &Model, file: &Arc<ProjectFile>) -> Self {
        let mut uses = BTreeMap::new();
        model.mentions(file, &mut |mention| {
            if let SymbolKind::Tag | SymbolKind::Message | SymbolKind::Component | SymbolKind::Key = mention.symbol.kind
            {
                uses.insert((mention.symbol, mention.role), Vec::new());
            }
        });
        let (report, expressions, pages) = Default::default();
        Self {
            file: file.clone(),
            uses,
            report,
            is_broken: false,
            expressions,
            texts: OnceLock::from(BTreeSet::new()),
            spelt_keys: OnceLock::new(),
            pages,
        }
    }

    /// The reports of the script, or of the expressions.
    pub fn reports(&self) -> impl Iterator<Item = &ScriptReport> {
        let of_pages = self.pages.iter().flat_map(|(_, part)| &part.expressions);
        std::iter::once(&self.report).chain(&self.expressions).chain(of_pages)
    }

    fn check_expressions(&mut self, model: &Model, checker: &mut ScriptChecker) {
        let mut reports = BTreeMap::new();
        let mut warnings = Vec::new();
        for WrittenExpression { path, text } in model.expressions_in(&self.file) {
            let report = reports.entry(text.clone()).or_insert_with(|| check_expression(model, &text, checker));
            warnings.extend(report.warnings.iter().map(|found| Diagnostic {
                path: path.clone(),
                ..Diagnostic::warning(self.file.path(), format!("in `{text}`: {}", found.text))
            }));
        }
        if !warnings.is_empty() {
            self.report.warnings.extend(self.file.locate(warnings));
        }
        self.expressions = reports.into_values().collect();
    }

    fn scan_script(&mut self, model: &Model, checker: &mut ScriptChecker) {
        let Ok(report) = checker.check(&model.program, &self.file) else {
            self.is_broken = true;
            for token in tokens(self.file.text().unwrap_or_default()) {
                if let Some(message) = token.text.strip_prefix("on_") {
                    self.uses.insert((SymbolKind::Message.named(message), MentionRole::Handled), Vec::new());
                }
            }
            return;
        };
        let called = report.references.iter().filter(|reference| reference.role == ReferenceRole::CallsHandler);
        let called: BTreeSet<_> = called.map(|reference| &reference.name).collect();
        for reference in &report.references {
            let Some(symbol) = model.symbol_of(&reference.name) else { continue };
            let role = MentionRole::from(reference.role);
            let needs_other_end = role.needs_other_end() || symbol.kind == SymbolKind::Key;
            let places = self.uses.entry((symbol, role)).or_default();
            // A function such as `on_ground()` that the script calls itself need not be meant as a handler.
            let is_helper = role == MentionRole::Handled && called.contains(&reference.name);
            if needs_other_end && !reference.is_optional && !is_helper {
                places.push(Diagnostic::warning(self.file.path(), "").at(reference.position.into()));
            }
        }
        self.report = report;
    }

    /// The texts in the file that a script could come to send as a message or give as a tag. A text that only looks
    /// for a tag or answers a message is none of them.
    pub fn texts(&self) -> &BTreeSet<Name> {
        self.texts.get_or_init(|| {
            let mut texts = BTreeSet::new();
            match self.file.role() {
                FileRole::Table => collect_texts(&read_table(&self.file).unwrap_or_default(), &[], &mut texts),
                role if role.is_json() && !self.is_broken => {
                    let skipped = [&SOUGHT_TAG_FIELDS[..], &["on"]].concat();
                    let parts = self.file.document().into_iter();
                    for part in parts.flat_map(|document| document.entries().values().chain([document.head()])) {
                        collect_texts(part, &skipped, &mut texts);
                    }
                }
                _ => return self.texts_in_source(),
            }
            texts
        })
    }

    /// The file, or of a world each page of its entities, which keeps what it has cached through an edit of another.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        self.pages.iter().map(|page| &*page.1).chain(self.pages.is_empty().then_some(self))
    }

    /// The keys that follow an `@` in any text that has a translation. One that is left open ends in `$`.
    pub fn spelt_keys(&self) -> &BTreeSet<Name> {
        self.spelt_keys.get_or_init(|| self.texts().iter().flat_map(|text| keys_spelt_in(text)).collect())
    }

    fn texts_in_source(&self) -> BTreeSet<Name> {
        let seeking = self.report.references.iter().filter(|reference| reference.role == ReferenceRole::Seeks);
        let seeking: BTreeSet<_> = seeking.filter_map(|reference| Some(reference.range.as_ref()?.start)).collect();
        let tokens = tokens(self.file.text().unwrap_or_default());
        let mut texts = BTreeSet::new();
        for (index, token) in tokens.iter().enumerate() {
            let is_key = token.kind == TokenKind::Word && tokens.get(index + 1).is_some_and(|next| next.is(":"));
            let is_constant = index >= 3 && tokens[index - 3].is("const");
            let is_text = matches!(token.kind, TokenKind::Text | TokenKind::TemplateStart);
            if is_key || is_text && (is_constant || !seeking.contains(&token.start)) {
                texts.insert(token.text.into());
            }
        }
        texts
    }
}

fn keys_spelt_in(text: &str) -> impl Iterator<Item = Name> {
    let tails = text.find("{@").into_iter().flat_map(move |start| text[start..].split('@').skip(1));
    tails.map(|tail| {
        let rest = tail.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter));
        let key = &tail[..tail.len() - rest.len()];
        if rest.is_empty() || rest.starts_with('(') { format!("{key}$").into() } else { key.into() }
    })
}

/// Adds the texts and the keys in `value`, except for the values under the keys `skipped`.
fn collect_texts(value: &Value, skipped: &[&str], texts: &mut BTreeSet<Name>) {
    texts.extend(value.as_text().map(Name::from));
    for item in value.as_list().unwrap_or_default() {
        collect_texts(item, skipped, texts);
    }
    for (key, member) in value.as_record().into_iter().flat_map(|record| record.iter()) {
        texts.insert(key.clone());
        if !skipped.contains(&key.as_str()) {
            collect_texts(member, skipped, texts);
        }
    }
}

impl Model {
    /// The component whose script `file` is a version of, unless it has no schema or an add-on replaces the script.
    pub(super) fn component_of_script(&self, file: &ProjectFile) -> Option<&Name> {
        let (name, script) = self.scripts().get_key_value(stem(file.path()).strip_suffix(".rhai")?)?;
        (script.path() == file.path() && self.component_file(name).is_some()).then_some(name)
    }
}
