//! Splits a Fluent file into its entries, each with its bytes. Each is parsed alone, so an open brace spoils only its
//! own entry, and an editor can rewrite one text and keep every other byte.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use fluent_bundle::FluentResource;
use weft_data::schema::Name;

use super::syntax::{SyntaxFault, names_in, parse_entry};
use crate::diagnostic::{Diagnostic, Severity};
use crate::files::ProjectFile;
use crate::json::LineIndex;
use crate::limits::MAX_STRINGS_BYTES;

/// One version of one file in `strings/`.
pub struct StringFile {
    /// The file.
    pub file: Arc<ProjectFile>,
    /// In the order of the file. An attribute follows its message.
    pub entries: Vec<StringEntry>,
    /// All that is wrong with the file by itself.
    pub diagnostics: Vec<Diagnostic>,
    /// The messages and terms that have no error.
    pub(super) resources: Vec<Arc<FluentResource>>,
    by_key: BTreeMap<Name, usize>,
}

/// A message, a term, or an attribute of either. Its ranges are bytes of the file's text.
#[derive(Clone, Debug)]
pub struct StringEntry {
    /// `door`, `door.hint`, or for a term `-brand`.
    pub key: Name,
    /// The line of the key, from 1.
    pub line: usize,
    /// The name before the `=`. For an attribute that is what follows the dot.
    pub name: Range<usize>,
    /// All after the `=`, without the blanks at its end. It is empty if there is no text.
    pub value: Range<usize>,
    /// The comment lines right above a message or a term.
    pub comment: Range<usize>,
    /// The variables that the text shows or chooses by, sorted.
    pub variables: Vec<Name>,
    /// The keys that the text refers to.
    pub references: Vec<(Name, Range<usize>)>,
    /// What is wrong with the text.
    pub error: Option<String>,
    /// Whether the game can show it: it has a text, and no part of its message has an error.
    pub is_usable: bool,
}

/// Whether a text can be a key: `door`, `door.hint` or `-brand`.
pub fn is_valid_key(key: &str) -> bool {
    let mut parts = key.strip_prefix('-').unwrap_or(key).split('.');
    parts.clone().count() <= 2 && parts.all(|part| !part.is_empty() && identifier_length(part) == part.len())
}

fn identifier_length(text: &str) -> usize {
    if !text.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).count()
}

/// If `line` starts with `name =` after `skipped` bytes, the end of the name and the end of the `=`.
fn header(line: &str, skipped: usize) -> Option<(usize, usize)> {
    let name_end = skipped + identifier_length(&line[skipped..]);
    let value = line[name_end..].trim_start_matches(' ').strip_prefix('=')?;
    (name_end > skipped).then_some((name_end, line.len() - value.len()))
}

impl StringFile {
    /// Parses a file. This never fails: look at the diagnostics.
    pub fn parse(file: &Arc<ProjectFile>) -> Self {
        let mut parsed = Self {
            file: file.clone(),
            entries: Vec::new(),
            diagnostics: Vec::new(),
            resources: Vec::new(),
            by_key: BTreeMap::new(),
        };
        match file.text() {
            Err(error) => parsed.diagnostics.push(error),
            Ok(text) if text.len() > MAX_STRINGS_BYTES => {
                let text = format!("this file is larger than {} MB", MAX_STRINGS_BYTES >> 20);
                parsed.diagnostics.push(Diagnostic::error(file.path(), text));
            }
            Ok(text) if text.trim_end().contains('\r') && !text.contains('\n') => {
                let text = "the lines of this file end in a carriage return alone; save it with LF or CRLF";
                parsed.diagnostics.push(Diagnostic::error(file.path(), text));
            }
            Ok(text) => {
                let (lines, names) = (LineIndex::new(text), BTreeMap::new());
                EntryReader { text, lines, parsed: &mut parsed, first: 0, names }.read();
            }
        }
        parsed
    }

    /// The first entry with this key.
    pub fn entry(&self, key: &str) -> Option<&StringEntry> {
        self.entries.get(*self.by_key.get(key)?)
    }

    /// The first message or term with this key, and then its attributes.
    pub fn message(&self, key: &str) -> &[StringEntry] {
        let from = &self.entries[self.by_key.get(key).copied().unwrap_or(self.entries.len())..];
        let attributes = from.iter().skip(1).take_while(|entry| entry.key.contains('.')).count();
        &from[..from.len().min(1 + attributes)]
    }

    /// The entry that a line is part of.
    pub fn entry_at(&self, line: usize) -> Option<&StringEntry> {
        let entry = self.entries[..self.entries.partition_point(|entry| entry.line <= line)].last()?;
        (line <= entry.line + self.text()[entry.value.clone()].matches('\n').count()).then_some(entry)
    }

    /// The file's text, which is empty if it cannot be read.
    pub fn text(&self) -> &str {
        self.file.text().unwrap_or_default()
    }

    /// A warning at a byte of an entry.
    pub fn warning(&self, entry: &StringEntry, offset: usize, text: impl Into<String>) -> Diagnostic {
        let source = self.text();
        let line_start = source[..offset].rfind('\n').map_or(0, |end| end + 1);
        let line = entry.line + source[entry.name.start.min(offset)..offset].matches('\n').count();
        Diagnostic::warning(self.file.path(), text).at((line, source[line_start..offset].chars().count() + 1))
    }
}

struct EntryReader<'a> {
    text: &'a str,
    lines: LineIndex<'a>,
    parsed: &'a mut StringFile,
    /// The index of the first entry of the message that is being read.
    first: usize,
    /// The index of each message and term by its name. Fluent keeps `door` and `-door` in one table.
    names: BTreeMap<Name, usize>,
}

impl EntryReader<'_> {
    fn read(mut self) {
        let text = self.text;
        let (mut start, mut comment, mut open_braces) = (0, 0..0, 0);
        for (index, whole) in text.split_inclusive('\n').enumerate() {
            let line = whole.trim_end_matches([' ', '\r', '\n']);
            let indent = line.len() - line.trim_start_matches(' ').len();
            let end = start + line.len();
            if comment.end != start {
                comment = start..start;
            }
            if line.trim().is_empty() {
                // A blank line may lie inside a text.
            } else if line.starts_with('#') {
                self.finish_message();
                if !line.starts_with("##") {
                    comment.end = start + whole.len();
                }
            } else if let Some((name_end, value_start)) = header(line, usize::from(line.starts_with('-'))) {
                self.finish_message();
                let key = line[..name_end].into();
                self.begin(key, index + 1, start..start + name_end, start + value_start..end, comment.clone());
                open_braces = brace_balance(line);
            } else if let Some(message) = self.parsed.entries.get(self.first)
                && (open_braces > 0 || line.starts_with([' ', '{', '}', '.']))
            {
                match line[indent..].starts_with('.').then(|| header(line, indent + 1)).flatten() {
                    Some((name_end, value_start)) => {
                        let key = format!("{}{}", message.key, &line[indent..name_end]).into();
                        let name = start + indent + 1..start + name_end;
                        self.begin(key, index + 1, name, start + value_start..end, start..start);
                        open_braces = brace_balance(line);
                    }
                    None => {
                        self.continue_text(line, start, indent);
                        open_braces += brace_balance(line);
                    }
                }
            } else {
                self.finish_message();
                self.report(Severity::Error, start, describe_stray_line(line));
            }
            start += whole.len();
        }
        self.finish_message();
    }

    fn begin(&mut self, key: Name, line: usize, name: Range<usize>, value: Range<usize>, comment: Range<usize>) {
        let (variables, references) = Default::default();
        let entry =
            StringEntry { key, line, name, value, comment, variables, references, error: None, is_usable: false };
        self.parsed.entries.push(entry);
    }

    fn continue_text(&mut self, line: &str, start: usize, indent: usize) {
        let Some(entry) = self.parsed.entries.last_mut() else { return };
        entry.value.end = start + line.len();
        if indent > 0 && header(line, indent).is_some() {
            let text = format!("this line is indented, so it is part of the text of `{}`, and not a key", entry.key);
            self.report(Severity::Warning, start + indent, text);
        }
    }

    /// Parses the message that has been read, with its attributes.
    fn finish_message(&mut self) {
        let parts = self.first..self.parsed.entries.len();
        self.first = parts.end;
        let mut resource = None;
        for index in parts.clone() {
            match self.parse_part(index, index == parts.start) {
                Ok(parsed) => resource = parsed,
                Err(fault) => self.fail(index, fault),
            }
        }
        let entries = &self.parsed.entries[parts.clone()];
        if entries.iter().any(|entry| entry.error.is_some()) {
            return;
        }
        if let [first, .., last] = entries {
            match parse_entry(&self.text[first.name.start..last.value.end]) {
                Ok(whole) => resource = Some(whole),
                Err(fault) => return self.fail(parts.start, fault),
            }
        }
        self.parsed.resources.extend(resource.map(Arc::new));
        for entry in &mut self.parsed.entries[parts] {
            entry.is_usable = !entry.value.is_empty();
        }
    }

    /// A message may be left with no text, for a translator to fill in.
    fn parse_part(&mut self, index: usize, is_message: bool) -> Result<Option<FluentResource>, SyntaxFault> {
        let entries = &self.parsed.entries;
        let StringEntry { key, name, value, .. } = &entries[index];
        let (start, source) = (name.start, &self.text[name.start..value.end]);
        let mut first = *self.parsed.by_key.entry(key.clone()).or_insert(index);
        if is_message {
            first = *self.names.entry(key.trim_start_matches('-').into()).or_insert(index);
        }
        let other = &entries[first];
        match (first == index, value.is_empty()) {
            (false, _) if other.key == *key => return Err((0, format!("`{key}` is also on line {}", other.line))),
            (false, _) => return Err((0, format!("`{key}` has the name of `{}` on line {}", other.key, other.line))),
            (_, true) if is_message => return Ok(None),
            (_, true) => return Err((0, format!("`{key}` has no text"))),
            _ => {}
        }
        let resource = parse_entry(source)?;
        let names = names_in(&resource)?;
        let entry = &mut self.parsed.entries[index];
        entry.variables = names.variables;
        let moved = |(key, range): (Name, Range<usize>)| (key, start + range.start..start + range.end);
        entry.references = names.references.into_iter().map(moved).collect();
        Ok(Some(resource))
    }

    fn fail(&mut self, index: usize, (offset, text): SyntaxFault) {
        let entry = &mut self.parsed.entries[index];
        entry.error = Some(text.clone());
        let offset = entry.name.start + offset;
        self.report(Severity::Error, offset, text);
    }

    fn report(&mut self, severity: Severity, offset: usize, text: String) {
        let found = Diagnostic { severity, ..Diagnostic::error(self.parsed.file.path(), text) };
        self.parsed.diagnostics.push(found.at(self.lines.line_and_column(offset)));
    }
}

/// How many more braces a line opens than it closes. The common `{"{"}` and `{"{{"}` count as none.
pub fn brace_balance(line: &str) -> isize {
    let count = |brace: &str, quoted: [&str; 2]| {
        line.replace(quoted[0], "").replace(quoted[1], "").matches(brace).count() as isize
    };
    count("{", ["\"{\"", "\"{{\""]) - count("}", ["\"}\"", "\"}}\""])
}

fn describe_stray_line(line: &str) -> String {
    match line.split_once('=') {
        _ if line.starts_with('\t') => "this line is indented with a tab; use spaces".into(),
        _ if line.starts_with(' ') => "this line is indented, but no key is above it; a key starts its line".into(),
        Some((key, _)) if key.contains(['\u{a0}', '\t']) && is_valid_key(key.trim()) => {
            "a tab or a no-break space stands beside this key; use an ordinary space".into()
        }
        Some((key, _)) if key.len() < 100 => format!(
            "`{}` cannot be a key; use the letters a to z, digits, `-` and `_`, and start with a letter",
            key.trim()
        ),
        _ => "this line is not `key = text`. Indent the further lines of a text, and start a comment with `#`".into(),
    }
}
