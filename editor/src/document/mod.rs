//! The open project: its files as documents, the edits that change them, their history, and saving. Nothing here knows
//! egui. Each module builds only on those before it in this order: `plain`, `text`, `model`, `mentions`, `merge`,
//! `storage`, `error`, `edits`, `rename`, `transfer`, `table`, `history`, `project`. `definition`, `fitting`,
//! `interface`, `media`, `sequences`, `strings`, `templates`, `tiling`, `vocabulary`, `wording` and `imports` come last.

mod definition;
mod edits;
mod error;
mod fitting;
mod history;
mod imports;
mod interface;
mod media;
mod mentions;
mod merge;
mod model;
mod plain;
mod project;
mod rename;
mod sequences;
mod storage;
mod strings;
mod table;
mod templates;
#[cfg(test)]
mod tests;
mod text;
mod tiling;
mod transfer;
mod vocabulary;
mod wording;

pub use edits::{AnimationStep, ChildPlace, NumberAdjustment, WrittenAnimation};
pub use edits::{Doorway, Draft, FIELD_TYPES, FieldChange, FieldEdit, LiveEdit, PoseEdits, is_portable_path};
pub use error::{AddAssetError, EditError, Edited, RuleEditError};
pub use history::Conflict;
pub use imports::{
    AssetFolder, ClashChoices, ClashSide, ClashTile, ClashValue, ImportClash, ImportPlan, ImportSource, Imported,
    SourceTrust,
};
pub use interface::{InterfacePiece, InterfacePreview, PieceTarget};
pub use media::MediaCheck;
pub use mentions::{Lexeme, LexemeKind, lex};
pub use mentions::{Symbol, SymbolKind, SymbolUse};
pub use merge::merge_for_git;
pub use model::ScopePose;
pub use model::{EditScope, EditSubject, LayerStack, Model, Presence, ScopeSpecs};
pub use model::{LayeredRules, ListedRule, RULE_NAME, RuleOwner, STATE_FIELD, rules_field};
pub use model::{descriptor_extension, kept_stamp_name};
pub use plain::{index_by_name, items, links_in, lookup, lookup_or_insert, members_of, record, steps};
pub use project::{Journal, Project};
pub use rename::{IdChange, UncertainUses};
pub use sequences::{KeySet, ListedKey, ListedSequence, ListedTrack, RestWorld, TrackHeading};
pub use sequences::{animatable_paths, is_animatable, is_same_time, rounded_time, sequences_of, set_key_member};
pub use storage::{ExternalFileError, RecoveredWork, read_external_file};
pub use strings::{StringColumn, StringError, StringImport, StringRow, StringTable, can_become_key};
pub use table::{
    MatrixColumn, Table, TablePlan, cell_text, count_text, holds_more_than, parse_typed, preview, read_delimited,
};
pub use templates::ProjectTemplate;
pub use text::{CursorMotion, LineMap, TextBuffer, changed_range, display_width, find_all, is_word_letter};
pub use tiling::{EntityMove, NewSourceValue, RuleSource, RuledField, SourceValue, TileRulePart};
pub use transfer::{Clipping, PasteOutcome};
pub use vocabulary::{SymbolIndex, all_problems};
pub use wording::{ChangeWords, replace_ids, rounded_number, value_words};
