//! All languages of a project, and the search along them for a key.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_data::schema::{Name, Record};

use super::codes::{fallback_codes, is_related, language_code, own_name};
use super::file::StringFile;
use super::language::Language;
use super::message::TranslatedText;
use super::pseudo::{PSEUDO_LANGUAGE, stretched};
use crate::diagnostic::Diagnostic;
use crate::files::{ProjectFile, split_addon};

/// The key under which a language gives its name for itself.
pub const LANGUAGE_NAME_KEY: &str = "language-name";

/// A text in the game's language that is written outside `strings/`, as a line of a dialogue is. The other languages
/// translate it under its key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceText {
    /// A valid key of a message.
    pub key: Name,
    /// As a translator is to see it, with each variable as `{ $name }`.
    pub text: String,
    /// A note for translators, such as who speaks.
    pub comment: String,
    /// The file that has the text.
    pub file: Name,
    /// Its line there, from 1.
    pub line: usize,
}

/// A language was asked for that the project lacks.
#[derive(Debug, thiserror::Error)]
#[error("the game has no language `{code}`; it has {known}")]
pub struct UnknownLanguage {
    code: Name,
    known: String,
}

/// The languages of a project.
pub struct Translations {
    /// The game's language, then the others by their codes.
    languages: Vec<Arc<Language>>,
}

impl Translations {
    /// `files` are the project's, then the add-ons'. `source` is the game's language, which needs no file.
    pub(crate) fn load(
        files: &[Arc<ProjectFile>],
        source: &Name,
        previous: Option<&Self>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut by_code = BTreeMap::<Name, Vec<Arc<StringFile>>>::new();
        for file in files {
            let code = match Self::code_of_file(file.path()) {
                Ok(code) => code,
                Err(error) => {
                    diagnostics.push(error);
                    continue;
                }
            };
            let layers = by_code.entry(code).or_default();
            let addon = split_addon(file.path()).0;
            if let Some(clash) = layers.last().filter(|last| split_addon(last.file.path()).0 == addon) {
                let text = format!("{} is for the same language; join the two", clash.file.path());
                diagnostics.push(Diagnostic::error(file.path(), text));
            }
            let known = previous.into_iter().flat_map(Self::files).find(|known| Arc::ptr_eq(&known.file, file));
            layers.push(known.cloned().unwrap_or_else(|| Arc::new(StringFile::parse(file))));
        }
        let source =
            fallback_codes(source).into_iter().find(|code| by_code.contains_key(code)).unwrap_or(source.clone());
        by_code.entry(source.clone()).or_default();
        let language = |code: &Name| {
            let mut seen = BTreeSet::new();
            let mut chain = [fallback_codes(code), fallback_codes(&source)].concat();
            chain.retain(|code| by_code.contains_key(code) && seen.insert(code.clone()));
            let reachable = chain.iter().rev().flat_map(|code| &by_code[code]).cloned().collect();
            let new = Language::new(code.clone(), by_code[code].clone(), chain, reachable);
            let known = previous.and_then(|previous| previous.get(code)).filter(|known| known.is_same(&new));
            known.cloned().unwrap_or_else(|| Arc::new(new))
        };
        let codes = std::iter::once(&source).chain(by_code.keys().filter(|code| **code != source));
        let all = Self { languages: codes.map(language).collect() };
        diagnostics.extend(all.files().flat_map(|file| &file.diagnostics).cloned());
        diagnostics.extend(all.languages.iter().flat_map(|language| language.diagnostics()).cloned());
        all
    }

    /// The language of a file in `strings/`, by its name.
    pub fn code_of_file(path: &str) -> Result<Name, Diagnostic> {
        let inside = split_addon(path).1.split_once('/').unwrap_or_default().1;
        let name = inside.rsplit_once('.').unwrap_or_default().0;
        if name.contains('/') {
            return Err(Diagnostic::error(
                path,
                "a language is one file right in `strings/`, such as `strings/de.ftl`",
            ));
        }
        language_code(name).map_err(|error| Diagnostic::error(path, error.to_string()))
    }

    /// The game's language, then the others by their codes.
    pub fn languages(&self) -> &[Arc<Language>] {
        &self.languages
    }

    /// The game's language, which the others are translated from.
    pub fn source(&self) -> &Arc<Language> {
        &self.languages[0]
    }

    /// The language with exactly this code.
    pub fn get(&self, code: &str) -> Option<&Arc<Language>> {
        self.languages.iter().find(|language| language.code == code)
    }

    /// The files of all languages.
    pub fn files(&self) -> impl Iterator<Item = &Arc<StringFile>> {
        self.languages.iter().flat_map(|language| &language.files)
    }

    /// The language that suits someone who asks for `code`: `de` for `de-AT`, or else `pt-BR` for `pt-PT`.
    pub fn closest(&self, code: &str) -> Option<&Arc<Language>> {
        let wider = || fallback_codes(code).iter().find_map(|code| self.get(code));
        let related = || self.languages.iter().find(|language| is_related(&language.code, code));
        if code.is_empty() { None } else { self.get(code).or_else(wider).or_else(related) }
    }

    /// The code of the language that is shown to a player who has chosen `code`, which may be empty or unknown.
    pub fn shown(&self, code: &str) -> Name {
        if code == PSEUDO_LANGUAGE { code.into() } else { self.closest(code).unwrap_or(self.source()).code.clone() }
    }

    /// Like [`Translations::shown`], but an unknown code is an error.
    pub fn require(&self, code: &str) -> Result<Name, UnknownLanguage> {
        if code == PSEUDO_LANGUAGE || self.closest(code).is_some() {
            return Ok(self.shown(code));
        }
        let known: Vec<_> = self.languages.iter().map(|language| format!("`{}`", language.code)).collect();
        Err(UnknownLanguage { code: code.into(), known: known.join(", ") })
    }

    /// What a language calls itself.
    pub fn name_of(&self, code: &str) -> Name {
        let own = self.get(code).and_then(|language| language.format(LANGUAGE_NAME_KEY, &Record::default()));
        own.map_or_else(|| own_name(code), |name| name.to_string().into())
    }

    /// Whether any language has a text for the key.
    pub fn has_key(&self, key: &str) -> bool {
        self.languages.iter().any(|language| language.has_text(key))
    }

    /// The keys that a game can ask for, which leaves out terms.
    pub fn keys(&self) -> BTreeSet<&Name> {
        let entries = self.files().flat_map(|file| &file.entries);
        entries.filter(|entry| !entry.value.is_empty() && !entry.key.starts_with('-')).map(|entry| &entry.key).collect()
    }

    /// What `key` says in a language, or else in a wider one, or else in the game's.
    pub fn translate(&self, language: &str, key: &str, values: &Record) -> Option<TranslatedText> {
        if key.starts_with('-') {
            return None;
        }
        let is_pseudo = language == PSEUDO_LANGUAGE;
        let first = if is_pseudo { None } else { self.closest(language) }.unwrap_or(self.source());
        let text = first.chain.iter().find_map(|code| self.get(code)?.format(key, values))?;
        Some(if is_pseudo { stretched(text) } else { text })
    }
}
