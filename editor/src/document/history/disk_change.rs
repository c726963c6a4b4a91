//! Changes that other programs make to files, as the history keeps them.

use std::sync::Arc;

use weft_engine::content::ProjectFile;
use weft_engine::prelude::Name;

use crate::document::merge::{Clash, merge_files};
use crate::document::model::Model;

/// What another program has done to a file. It is merged into every step, so no undo or redo reverts it.
#[derive(Clone)]
pub struct DiskChange {
    pub path: Name,
    pub base: Option<Arc<ProjectFile>>,
    pub theirs: Option<Arc<ProjectFile>>,
    /// The clashes with unsaved values, which the designer resolves. In any other clash the disk wins.
    pub open_clashes: Vec<Clash>,
}

impl DiskChange {
    /// A step's `version` of the file, with this change merged in.
    pub(super) fn merged_into(&self, model: &Model, version: Option<&Arc<ProjectFile>>) -> Option<Arc<ProjectFile>> {
        let (merged, clashes) = merge_files(model, self.base.as_ref(), version, self.theirs.as_ref());
        let Some(clashes) = clashes.into_iter().collect::<Option<Vec<_>>>() else { return self.theirs.clone() };
        let mut merged = merged?;
        if !clashes.is_empty()
            && let Some(mut root) = merged.root().cloned()
        {
            for clash in clashes.iter().filter(|clash| !self.open_clashes.contains(clash)) {
                clash.take_theirs(&mut root);
            }
            merged = merged.edited(root);
        }
        Some(merged)
    }
}
