//! A conflict between an unsaved edit and the disk. Resolving it is a step that can be undone.

use std::sync::Arc;

use weft_engine::content::ProjectFile;
use weft_engine::prelude::Name;

use crate::document::merge::Clash;

/// Something that was changed both in the editor and on the disk. The documents hold the editor's side until the
/// designer chooses.
#[derive(Clone)]
pub struct Conflict {
    pub file: Name,
    /// `None` where the file cannot be merged in parts.
    pub clash: Option<Clash>,
    /// The last version that both sides knew.
    pub(in crate::document) base: Option<Arc<ProjectFile>>,
}
