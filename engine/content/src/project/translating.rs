//! Translates keys, and lets other readers of a project add what they know of keys and their texts.

use std::collections::BTreeSet;
use std::sync::{Arc, MutexGuard, PoisonError};

use weft_data::schema::{Name, Record};

use super::Content;
use crate::strings::{SourceText, TranslatedText, Translations};

/// What readers outside `strings/` have declared in this load.
#[derive(Default)]
pub(super) struct DeclaredKeys {
    used: BTreeSet<Name>,
    texts: Arc<Vec<SourceText>>,
}

impl Content {
    /// The project's languages.
    pub fn translations(&self) -> &Translations {
        &self.translations
    }

    /// What `key` says in a language, or else in a wider one, or else in the game's. An empty or unknown code stands for
    /// the game's language. `None` if none of those has the key in `strings/`.
    pub fn translate(&self, language: &str, key: &str, values: &Record) -> Option<TranslatedText> {
        self.translations.translate(language, key, values)
    }

    /// Says that Rust code asks for this key, so that it is not reported as unused. Call it on each load, as from a
    /// content check.
    pub fn mark_key_used(&self, key: &str) {
        self.declared_keys().used.insert(key.into());
    }

    /// Lists texts for translation that are written outside `strings/`. Their keys count as used, and as missing in each
    /// other language that lacks them. Call it on each load.
    pub fn add_source_texts(&self, texts: impl IntoIterator<Item = SourceText>) {
        Arc::make_mut(&mut self.declared_keys().texts).extend(texts);
    }

    /// The keys that were [marked as used](Content::mark_key_used).
    pub fn marked_keys(&self) -> BTreeSet<Name> {
        self.declared_keys().used.clone()
    }

    /// The texts that were [added](Content::add_source_texts).
    pub fn source_texts(&self) -> Arc<Vec<SourceText>> {
        self.declared_keys().texts.clone()
    }

    fn declared_keys(&self) -> MutexGuard<'_, DeclaredKeys> {
        self.declared_keys.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
