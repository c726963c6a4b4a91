//! From a project's files to resolved [`Content`]: parse, inherit, validate. Bad content is a value plus diagnostics.
//! The schemas and checks to validate against are handed in as a [`Catalog`]; nothing here runs a game.
//!
//! Each folder uses only those above it:
//!
//! - [`json`]: JSON with comments, as values, as positions, and rewritten in place.
//! - `files`: a project's files on disk, in a pack and in memory.
//! - `table`: data tables, from JSON or CSV.
//! - `shader`: checks a shader, and finds its parameters.
//! - `strings`: translations, from Fluent files.
//! - `story`: compiles Ink.
//! - `resolve`: each kind of file, validated and merged with what it inherits.
//! - `playtest`: recorded input, and what must come of it.
//! - `project`: the whole [`Content`], reloaded incrementally.

// The derives name `weft_engine::schema`, which the facade takes from this dependency.
extern crate weft_data as weft_engine;

mod diagnostic;
mod files;
pub mod json;
mod limits;
mod playtest;
mod project;
mod resolve;
mod shader;
mod story;
mod strings;
mod table;

pub use diagnostic::{DeferredPosition, Diagnostic, PathSegment, Severity, suggestion};
#[cfg(feature = "watch")]
pub use files::ProjectWatcher;
pub use files::{
    FileReadError, FileRole, Files, GAME_FILE, IMPORT_RECORD_SUFFIX, IMPORTS_FOLDER, OpenError, PACK_FILE,
    PictureError, PlaceholderFile, ProjectFile, RENAMES_FILE, SOUND_FONT_EXTENSION, UNFINISHED_SAVE_FILE, asset_path,
    clear_abandoned_files, decode_picture, decode_text, is_content_folder, is_import_record, is_scratch_name,
    is_staged_name, nfc, path_on_disk, replace_file, split_addon, stage_file, staged_files, to_zip, unreadable_cause,
    write_atomically,
};
pub use playtest::{CaretMove, Comparison, DeviceKind, Expectation, FieldAssignment, InputChange, Playtest, TextEdit};
pub use project::{Content, EntityRoot, RenameMap, WrittenExpression, is_editor_generated_id, is_tombstone, tombstone};
pub use resolve::{
    AuthoredPoses, Behaviour, Blueprint, Catalog, Check, EntityCache, EntityMap, EntitySpec, EntityType, GAME_ID,
    GameSettings, InputBinding, MapPlacement, NameKind, NestedRecord, RenameEntry, Respelling, UnknownBinding,
    WorldLink, WorldSpec, WrittenEntry, is_valid_id, item_name, rename_keys,
};
pub use shader::Shader;
pub use story::{
    InkStory, StoryFunction, StoryKnot, StoryName, StoryNameKind, StoryPhrase, StoryPiece, StoryPlace, StorySpeaker,
    StoryVariable, blank_ink_comments, decode_story_text, encode_story_text, pin_story_keys, story_names, story_pieces,
};
pub use strings::{
    CallArgument, KeySpelling, LANGUAGE_NAME_KEY, Language, LanguageCodeError, PSEUDO_LANGUAGE, SourceText,
    StringEntry, StringFile, TextPiece, TranslatedText, TranslationCall, Translations, UnknownLanguage, brace_balance,
    common_languages, fallback_codes, is_right_to_left, is_valid_key, language_code, stretched, translation_calls,
};
pub use table::{DecimalMarks, NumberError, parse_number, read_table, table_warnings};
