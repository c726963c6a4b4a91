//! The warnings about translations: keys that are misspelt, missing or unused, and variables that do not match.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::content::{
    EntityRoot, FileRole, GAME_ID, LANGUAGE_NAME_KEY, Language, StringEntry, StringFile, Translations, is_valid_key,
    suggestion, translation_calls,
};
use weft_engine::prelude::{Component as _, Diagnostic, Name, Value};
use weft_engine::script::check::NamePattern;
use weft_engine::sim::LanguageSetting;

use super::indexed_file::IndexedFile;
use crate::document::mentions::SymbolKind;
use crate::document::model::Model;

/// A language that has just been added lacks every key. The tab of translations lists the rest.
const MAX_LISTED_KEYS: usize = 200;

/// The warnings about the keys that one file names.
pub(super) fn misspelt_keys(model: &Model, indexed: &IndexedFile) -> Vec<Diagnostic> {
    let translations = model.translations();
    let source = translations.source();
    let mut warnings = Vec::new();
    for ((symbol, _), places) in indexed.uses.iter().filter(|((symbol, _), _)| symbol.kind == SymbolKind::Key) {
        let key = symbol.name.as_str();
        let variables = variables_of(translations, source, key);
        let text = match key.strip_suffix('$') {
            Some(start) if start.is_empty() || translations.keys().iter().any(|key| key.starts_with(start)) => continue,
            Some(start) => Some(format!("no key starts with `{start}`")),
            // The check of the template has reported that.
            None if !is_valid_key(key) && !indexed.file.role().is_script() => continue,
            None if key.starts_with('-') => Some(format!("`{key}` is a term, which only other texts can use")),
            None if !translations.has_key(key) && translations.files().any(|file| file.entry(key).is_some()) => {
                Some(format!("the key `{key}` has no text"))
            }
            None if !translations.has_key(key) => {
                Some(format!("there is no key `{key}`{}", suggestion(key, translations.keys())))
            }
            None if variables.is_empty() => continue,
            None => None,
        };
        for place in places {
            let text = text.clone().or_else(|| lacking_value(indexed, place, key, &variables));
            warnings.extend(text.map(|text| Diagnostic { text, ..place.clone() }));
        }
    }
    if warnings.is_empty() || indexed.file.role().is_script() { warnings } else { indexed.file.locate(warnings) }
}

/// What to say if the template at `place` gives no value to one of the key's variables.
fn lacking_value(indexed: &IndexedFile, place: &Diagnostic, key: &str, variables: &BTreeSet<Name>) -> Option<String> {
    let document = indexed.file.role().is_json().then(|| indexed.file.document())??;
    let template = document.get(&place.path).and_then(Value::as_text)?;
    let lacking = translation_calls(template).filter(|call| call.key.start == key).find_map(|call| {
        variables.iter().find(|variable| call.arguments.iter().all(|(name, _)| *name != variable.as_str()))
    })?;
    Some(format!("`{key}` needs a value for `{lacking}`, as in `{{@{key} {lacking}=game.some.field}}`"))
}

/// The text that a language shows for a key, which may be that of a language that it falls back to.
fn shown_entry<'a>(translations: &'a Translations, language: &Language, key: &str) -> Option<&'a StringEntry> {
    let mut entries = language.chain.iter().filter_map(|code| Some(translations.get(code)?.entry(key)?.1));
    entries.find(|entry| !entry.value.is_empty())
}

/// The variables of a key, with those of the messages that it refers to. A term's are given where it is used.
fn variables_of(translations: &Translations, language: &Language, key: &str) -> BTreeSet<Name> {
    /// The resolver follows no more.
    const MAX_REFERENCES: usize = 100;
    let (mut variables, mut pending) = (BTreeSet::new(), vec![key]);
    for _ in 0..MAX_REFERENCES {
        let Some(key) = pending.pop() else { break };
        if let Some(entry) = shown_entry(translations, language, key).filter(|_| !key.starts_with('-')) {
            variables.extend(entry.variables.iter().cloned());
            pending.extend(entry.references.iter().map(|(key, _)| key.as_str()));
        }
    }
    variables
}

impl Model {
    /// What is wrong with a language's text for a key, if it shows a variable that the game's language does not.
    pub fn stray_variable(&self, language: &Language, key: &str) -> Option<String> {
        let translations = self.translations();
        let source = translations.source();
        if language.code == source.code || language.entry(key)?.1.variables.is_empty() || key.starts_with('-') {
            return None;
        }
        let known = if shown_entry(translations, source, key).is_some() {
            variables_of(translations, source, key)
        } else {
            let texts = self.source_texts();
            let written = &texts.iter().find(|text| text.key == key)?.text;
            written.split("{ $").skip(1).filter_map(|rest| rest.split(' ').next()).map(Name::from).collect()
        };
        let stray = language.entry(key)?.1.variables.iter().find(|variable| !known.contains(*variable))?;
        let advice = suggestion(stray, &known);
        Some(format!("`{key}` has the variable `{stray}`, which it lacks in `{}`{advice}", source.code))
    }

    /// Whether a language needs a text for a key and has none. `de-AT` needs none where `de` has one.
    pub fn lacks_text(&self, language: &Language, key: &str) -> bool {
        let translations = self.translations();
        let base = language.code.split('-').next();
        let mut own = language.chain.iter().filter(|code| code.split('-').next() == base);
        key != LANGUAGE_NAME_KEY
            && !key.starts_with('-')
            && !own.any(|code| translations.get(code).is_some_and(|wider| wider.has_text(key)))
    }
}

/// A warning if `game.json` sets the player's language to one that the project lacks.
pub(super) fn unknown_default_language(model: &Model) -> Option<Diagnostic> {
    let schema =
        model.schemas.get(LanguageSetting::NAME).filter(|schema| model.component_file(&schema.name).is_none())?;
    let spec = model.game.entities.get(GAME_ID)?;
    let code = spec.component(&schema.name)?.get("code")?.as_text().filter(|code| !code.is_empty())?;
    let cause = model.translations().require(code).err()?;
    let (file, path) = model.written_at(EntityRoot::Game, GAME_ID, schema, &["code".into()])?;
    file.locate([Diagnostic { path, ..Diagnostic::warning(file.path(), cause.to_string()) }]).pop()
}

/// The warnings in the files of translations, and the keys that nothing uses.
pub(super) fn check_languages(model: &Model, files: &[&IndexedFile]) -> (Vec<Diagnostic>, BTreeSet<Name>) {
    let translations = model.translations();
    if translations.files().next().is_none() {
        return Default::default();
    }
    let (source, source_texts) = (translations.source(), model.source_texts());
    let outside: BTreeSet<&Name> = source_texts.iter().map(|text| &text.key).collect();
    let unused = unused_keys(model, files, &outside);
    let mut warnings = Vec::new();
    for key in &unused {
        let Some((file, entry)) = translations.languages().iter().find_map(|language| language.entry(key)) else {
            continue;
        };
        let text = if shown_entry(translations, source, key).is_some() || key.starts_with('-') {
            format!("nothing uses the key `{key}`")
        } else if source.entry(key).is_some() {
            format!("the key `{key}` has no text, and nothing uses it")
        } else {
            // Each suggestion compares all keys.
            let advice = (warnings.len() < MAX_LISTED_KEYS).then(|| suggestion(key, keys_of(source)));
            format!("nothing uses the key `{key}`, and `{}` lacks it{}", source.code, advice.unwrap_or_default())
        };
        warnings.push(file.warning(entry, entry.name.start, text));
    }
    let mut wanted = translations.keys();
    wanted.retain(|key| !unused.contains(*key) || shown_entry(translations, source, key).is_some());
    wanted.extend(&outside);
    for language in translations.languages() {
        let is_like_source = language.code.split('-').next() == source.code.split('-').next();
        let mut missing =
            wanted.iter().filter(|key| !(is_like_source && outside.contains(*key)) && model.lacks_text(language, key));
        let path = language
            .files
            .first()
            .map_or(format!("strings/{}.ftl", language.code), |file| file.file.path().to_string());
        let warning = |text| Diagnostic::warning(&path, text);
        warnings
            .extend(missing.by_ref().take(MAX_LISTED_KEYS).map(|key| warning(format!("the key `{key}` is missing"))));
        if let more @ 1.. = missing.count() {
            warnings.push(warning(format!("{more} more keys are missing; `weft strings missing` lists all")));
        }
        for (file, entry) in entries_of(language) {
            let stray = model.stray_variable(language, &entry.key);
            warnings.extend(stray.map(|text| file.warning(entry, entry.name.start, text)));
        }
    }
    (warnings, unused)
}

fn entries_of(language: &Language) -> impl Iterator<Item = (&StringFile, &StringEntry)> {
    language.files.iter().flat_map(|file| file.entries.iter().map(move |entry| (&**file, entry)))
}

fn keys_of(language: &Language) -> impl Iterator<Item = &Name> {
    entries_of(language).map(|(_, entry)| &entry.key)
}

fn unused_keys(model: &Model, files: &[&IndexedFile], outside: &BTreeSet<&Name>) -> BTreeSet<Name> {
    let translations = model.translations();
    let entries = || translations.files().flat_map(|file| &file.entries);
    let files: Vec<_> = files.iter().filter(|indexed| indexed.file.role() != FileRole::Playtest).collect();
    let symbols = files.iter().flat_map(|indexed| indexed.uses.keys()).map(|(symbol, _)| symbol);
    let mut used = model.marked_keys();
    used.extend(symbols.filter(|symbol| symbol.kind == SymbolKind::Key).map(|symbol| symbol.name.clone()));
    used.extend(entries().flat_map(|entry| &entry.references).map(|(key, _)| key.clone()));
    used.insert(LANGUAGE_NAME_KEY.into());
    // The engine looks these up for prompts, touch buttons and rows that rebind.
    used.extend(model.game.actions.keys().map(|action| Name::from(format!("action-{action}"))));
    used.insert("control-$".into());

    // A message that only holds attributes is no key of its own.
    let has_attributes: BTreeSet<_> = entries().filter_map(|entry| Some(entry.key.split_once('.')?.0)).collect();
    let is_holder = |entry: &StringEntry| entry.value.is_empty() && has_attributes.contains(entry.key.as_str());
    let candidates = entries().filter(|entry| !is_holder(entry)).map(|entry| &entry.key);
    let mut unused: BTreeSet<Name> =
        candidates.filter(|key| !used.contains(*key) && !outside.contains(key)).cloned().collect();
    if unused.is_empty() {
        return unused;
    }

    // What is left may still be put together at run time, or be written where no schema says that it is a template.
    let parts: Vec<&IndexedFile> = files.iter().flat_map(|indexed| indexed.parts()).collect();
    used.extend(parts.iter().flat_map(|part| part.spelt_keys()).cloned());
    let starts: Vec<_> = used.iter().filter_map(|key| key.strip_suffix('$')).collect();
    let patterns = parts.iter().flat_map(|part| part.reports()).flat_map(|report| &report.computed_keys);
    let patterns: BTreeMap<&NamePattern, bool> = patterns.map(|pattern| (pattern, pattern.is_unknown())).collect();
    let is_any_text_possible = starts.contains(&"") || patterns.values().any(|is_unknown| *is_unknown);
    let sources: Vec<_> = parts.iter().filter(|part| is_any_text_possible || part.is_broken).collect();
    unused.retain(|key| {
        let is_name = || model.types.contains_key(key) || model.worlds.contains_key(key);
        let may_be_used = used.contains(key)
            || starts.iter().any(|start| !start.is_empty() && key.starts_with(start))
            || patterns.iter().any(|(pattern, is_unknown)| !is_unknown && pattern.matches(key))
            || is_any_text_possible && (is_name() || model.game.actions.contains_key(key))
            || sources.iter().any(|part| may_spell(part, key));
        !may_be_used
    });
    unused
}

/// Whether the file has the key as a text, or is a script with a start of it, such as `item-` or `tip` for `tip3`.
fn may_spell(indexed: &IndexedFile, key: &str) -> bool {
    let starts = key.match_indices(['-', '_', '.']).map(|(index, _)| &key[..=index]);
    let mut starts = starts.chain([key.trim_end_matches(|letter: char| letter.is_ascii_digit())]);
    let texts = indexed.texts();
    texts.contains(key) || indexed.file.role().is_script() && starts.any(|start| texts.contains(start))
}
