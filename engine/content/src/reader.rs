//! Walks one file's value and notes what is wrong, with the path to it. Lines are looked up only if something is.

use weft_data::schema::{Name, Record, Value};

use crate::index::Index;
use crate::{Diagnostic, File, Step, json, suggestion};

pub(crate) struct Reader<'a> {
    file: &'a File,
    pub index: &'a Index,
    path: Vec<Step>,
    /// Each with whether it is about a key.
    findings: Vec<(Diagnostic, bool)>,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a File, index: &'a Index) -> Self {
        Self { file, index, path: Vec::new(), findings: Vec::new() }
    }

    /// The file's top-level object; an empty one if it is broken.
    pub fn root(&mut self, keys: &[&str]) -> Record {
        let root = self.file.root().and_then(|root| self.record(root)).cloned().unwrap_or_default();
        self.check_keys(&root, &[keys, &["$schema", "doc"]].concat());
        root
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        let mut diagnostics = self.file.syntax_errors().to_vec();
        if !self.findings.is_empty() {
            diagnostics.extend(json::locate(self.file.text().unwrap_or_default(), self.findings));
        }
        diagnostics
    }

    /// Notes that the value in hand has a plainer spelling, if someone has asked to know.
    pub fn note_spelling(&self, written: &Value, meant: &Value) {
        if let Some(respellings) = self.index.respellings.as_ref().filter(|_| meant.to_plain() != *written) {
            _ = respellings.send((self.file.path().clone(), self.path.clone(), meant.to_plain()));
        }
    }

    /// The file in hand.
    pub fn file(&self) -> &File {
        self.file
    }

    pub fn finding_count(&self) -> usize {
        self.findings.len()
    }

    pub fn at<T>(&mut self, step: impl Into<Step>, read: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(step.into());
        let result = read(self);
        self.path.pop();
        result
    }

    /// Reads the member `key` of `record`, if it is there.
    pub fn member<'v, T>(
        &mut self,
        record: &'v Record,
        key: &str,
        read: impl FnOnce(&mut Self, &'v Value) -> Option<T>,
    ) -> Option<T> {
        let value = record.get(key)?;
        self.at(key, |reader| read(reader, value))
    }

    /// Reads each member of an object.
    pub fn members(&mut self, value: &Value, mut read: impl FnMut(&mut Self, &Name, &Value)) -> Option<()> {
        self.record(value)?.iter().for_each(|(key, value)| self.at(key, |reader| read(reader, key, value)));
        Some(())
    }

    /// Reads each item of a list, and keeps those that are good.
    pub fn items<'v, T>(
        &mut self,
        value: &'v Value,
        mut read: impl FnMut(&mut Self, &'v Value) -> Option<T>,
    ) -> Option<Vec<T>> {
        let items = value.as_list().or_else(|| self.expected("a list in [ ]", value))?;
        Some(items.iter().enumerate().filter_map(|(index, item)| self.at(index, |reader| read(reader, item))).collect())
    }

    pub fn record<'v>(&mut self, value: &'v Value) -> Option<&'v Record> {
        value.as_record().or_else(|| self.expected("an object in { }", value))
    }

    pub fn text(&mut self, value: &Value) -> Option<Name> {
        if let Value::Text(text) = value { Some(text.clone()) } else { self.expected("text in quotes", value) }
    }

    /// A list of names, or a single one.
    pub fn names(&mut self, value: &Value) -> Option<Vec<Name>> {
        if let Value::Text(name) = value { Some(vec![name.clone()]) } else { self.items(value, Self::text) }
    }

    pub fn check_keys(&mut self, record: &Record, known: &[&str]) {
        for (key, _) in record.iter().filter(|(key, _)| !known.contains(&key.as_str())) {
            self.at(key, |reader| {
                reader.warn_of_key(format!("the key `{key}` means nothing here{}", suggestion(key, known)))
            });
        }
    }

    pub fn expected<T>(&mut self, what: &str, found: &Value) -> Option<T> {
        const LONGEST_QUOTE: usize = 40;
        let mut found = match found {
            Value::Float(number) if !number.is_finite() => "a number that is not finite".to_owned(),
            _ => found.to_json().to_string(),
        };
        if found.len() > LONGEST_QUOTE {
            found.replace_range(found.floor_char_boundary(LONGEST_QUOTE).., "...");
        }
        self.fail(format!("expected {what}, but found {found}"))
    }

    /// Notes an error, and gives the `None` that the caller returns.
    pub fn fail<T>(&mut self, text: impl Into<String>) -> Option<T> {
        self.error(text);
        None
    }

    pub fn error(&mut self, text: impl Into<String>) {
        self.note(Diagnostic::error(self.file.path(), text), false);
    }

    pub fn error_of_key(&mut self, text: impl Into<String>) {
        self.note(Diagnostic::error(self.file.path(), text), true);
    }

    pub fn warn_of_key(&mut self, text: impl Into<String>) {
        self.note(Diagnostic::warning(self.file.path(), text), true);
    }

    /// Notes a diagnostic whose path starts at the value in hand.
    pub fn note(&mut self, diagnostic: Diagnostic, at_key: bool) {
        let path = [&self.path[..], &diagnostic.path].concat();
        self.findings.push((Diagnostic { file: self.file.path().clone(), path, ..diagnostic }, at_key));
    }
}
