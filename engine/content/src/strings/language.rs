//! One language of a project: its files, and the Fluent bundle that formats their messages.

use std::fmt;
use std::sync::{Arc, OnceLock};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::resolver::ResolverError;
use fluent_bundle::{FluentArgs, FluentError, FluentResource, FluentValue};
use weft_data::schema::{Name, Record, Value};
use weft_data::template::NumberMarks;

use super::codes;
use super::file::{StringEntry, StringFile};
use super::message::{TextPiece, TranslatedText};
use super::numbers::{number, number_text};
use crate::diagnostic::{Diagnostic, Severity};
use crate::limits::MAX_TRANSLATION_BYTES;

/// Stands before and after a value in the resolver's output. No file can hold it.
const VALUE_MARK: char = '\0';
/// Stands for the decimal point, since the resolver does not tell its formatter the language.
const POINT_MARK: &str = "\u{1}";

/// One language of a project.
pub struct Language {
    /// In its usual spelling, such as `pt-BR`.
    pub code: Name,
    /// The project's file, then those of the add-ons. A later one overrides an earlier one.
    pub files: Vec<Arc<StringFile>>,
    /// The codes of the project's languages that are searched for a key: its own, the wider ones, then the game's.
    pub chain: Vec<Name>,
    /// The files of those languages, in the reverse order, for the terms and messages that a text refers to.
    reachable: Vec<Arc<StringFile>>,
    bundle: OnceLock<FluentBundle<Arc<FluentResource>>>,
    diagnostics: OnceLock<Vec<Diagnostic>>,
}

impl Language {
    pub(super) fn new(
        code: Name,
        files: Vec<Arc<StringFile>>,
        chain: Vec<Name>,
        reachable: Vec<Arc<StringFile>>,
    ) -> Self {
        Self { code, files, chain, reachable, bundle: OnceLock::new(), diagnostics: OnceLock::new() }
    }

    /// Whether `other` is made of the same files, so that it can stand in with all that it has cached.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.chain == other.chain && self.reachable.iter().map(Arc::as_ptr).eq(other.reachable.iter().map(Arc::as_ptr))
    }

    /// The language's own entry for a key, even if it has an error or no text.
    pub fn entry(&self, key: &str) -> Option<(&Arc<StringFile>, &StringEntry)> {
        let entries = || self.files.iter().rev().filter_map(|file| Some((file, file.entry(key)?)));
        entries().find(|(_, entry)| !entry.value.is_empty()).or_else(|| entries().next())
    }

    /// Whether the language has a text of its own for a key, be it one with an error.
    pub fn has_text(&self, key: &str) -> bool {
        self.entry(key).is_some_and(|(_, entry)| !entry.value.is_empty())
    }

    /// What the language itself says for a key.
    pub(super) fn format(&self, key: &str, values: &Record) -> Option<TranslatedText> {
        self.format_noting(key, values, &mut Vec::new())
    }

    fn format_noting(&self, key: &str, values: &Record, errors: &mut Vec<FluentError>) -> Option<TranslatedText> {
        self.entry(key).filter(|(_, entry)| entry.is_usable)?;
        let bundle = self.bundle.get_or_init(|| self.new_bundle());
        let pattern = match key.split_once('.') {
            Some((message, attribute)) => bundle.get_message(message)?.get_attribute(attribute)?.value(),
            None => bundle.get_message(key)?.value()?,
        };
        let arguments: FluentArgs<'_> = values.iter().map(|(name, value)| (name.as_str(), argument(value))).collect();
        let mut output = BoundedText::default();
        // At the limit the text simply ends.
        _ = bundle.write_pattern(&mut output, pattern, Some(&arguments), errors);
        let parts = output.0.split(VALUE_MARK).enumerate().filter(|(_, part)| !part.is_empty());
        let piece = |(index, part): (usize, &str)| match index % 2 {
            0 => TextPiece::Written(part.replace(POINT_MARK, NumberMarks::of_language(&self.code).point)),
            _ => TextPiece::Value(part.into()),
        };
        Some(TranslatedText { pieces: parts.map(piece).collect() })
    }

    fn new_bundle(&self) -> FluentBundle<Arc<FluentResource>> {
        let mut bundle = FluentBundle::new_concurrent(Vec::from_iter(codes::parse(&self.code)));
        // The marks would be in every text, and scripts compare those. What draws a value isolates it where needed.
        bundle.set_use_isolating(false);
        bundle.set_formatter(Some(|value, _| match value {
            FluentValue::String(text) => Some(format!("{VALUE_MARK}{}{VALUE_MARK}", text.replace(VALUE_MARK, ""))),
            FluentValue::Number(number) => Some(number_text(number).replace('.', POINT_MARK)),
            _ => None,
        }));
        // An empty bundle has no entry of that name.
        _ = bundle.add_function("NUMBER", number);
        for resource in self.reachable.iter().flat_map(|file| &file.resources) {
            bundle.add_resource_overriding(resource.clone());
        }
        bundle
    }

    /// What is wrong with the references between the entries.
    pub(super) fn diagnostics(&self) -> &[Diagnostic] {
        self.diagnostics.get_or_init(|| {
            let mut found = Vec::new();
            for file in &self.files {
                for entry in file.entries.iter().filter(|entry| !entry.references.is_empty()) {
                    self.check_references(file, entry, &mut found);
                }
            }
            found
        })
    }

    fn check_references(&self, file: &StringFile, entry: &StringEntry, found: &mut Vec<Diagnostic>) {
        for (key, range) in &entry.references {
            if !self.reachable.iter().any(|file| file.entry(key).is_some_and(|entry| !entry.value.is_empty())) {
                let advice = if !key.starts_with('-') && !key.contains('.') {
                    format!("; a variable is written `${key}`")
                } else {
                    String::new()
                };
                found.push(file.warning(entry, range.start, format!("there is no key `{key}`{advice}")));
            }
        }
        let mut errors = Vec::new();
        let text = self.format_noting(&entry.key, &Record::default(), &mut errors).unwrap_or_default();
        let is_cut_off = text.to_string().len() + char::MAX.len_utf8() > MAX_TRANSLATION_BYTES;
        let fault = errors.iter().find_map(|error| match error {
            FluentError::ResolverError(ResolverError::Cyclic) => Some("leads back to itself"),
            FluentError::ResolverError(ResolverError::TooManyPlaceables) => Some("is put together from over 100 parts"),
            _ => None,
        });
        if let Some(fault) = fault.or(is_cut_off.then_some("is longer than 64 kB")) {
            let warning = file.warning(entry, entry.name.start, format!("the text of `{}` {fault}", entry.key));
            found.push(Diagnostic { severity: Severity::Error, ..warning });
        }
    }
}

fn argument(value: &Value) -> FluentValue<'_> {
    match value {
        Value::Text(text) => text.as_str().into(),
        Value::Null => "".into(),
        _ => value.as_number().map_or_else(|| value.to_string().into(), FluentValue::from),
    }
}

/// A text that takes no more once it is full.
#[derive(Default)]
struct BoundedText(String);

impl fmt::Write for BoundedText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fitting = text.floor_char_boundary(MAX_TRANSLATION_BYTES - self.0.len());
        self.0 += &text[..fitting];
        if fitting == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}
