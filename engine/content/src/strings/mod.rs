//! Translations: the Fluent files in `strings/`, the codes of their languages, and what a key says in each.
//! Which keys a project uses, and so which are missing or unused, is the editor's to find.

mod call;
mod codes;
mod file;
mod language;
mod message;
mod numbers;
mod pseudo;
mod syntax;
mod translations;

pub use call::{CallArgument, KeySpelling, TranslationCall, translation_calls};
pub use codes::{LanguageCodeError, common_languages, fallback_codes, is_right_to_left, language_code};
pub use file::{StringEntry, StringFile, brace_balance, is_valid_key};
pub use language::Language;
pub use message::{TextPiece, TranslatedText};
pub use pseudo::{PSEUDO_LANGUAGE, stretched};
pub use translations::{LANGUAGE_NAME_KEY, SourceText, Translations, UnknownLanguage};
