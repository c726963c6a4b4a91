//! Kept stamps. Each is a file that the game does not read, so it stays out of packs, and two people's never clash.

use std::sync::Arc;

use weft_engine::content::ProjectFile;

use crate::document::edits::Draft;
use crate::document::error::{EditError, Edited, NameError};
use crate::document::mentions::SymbolKind;
use crate::document::model::{Model, kept_stamp_name, kept_stamp_path};

impl Model {
    /// The kept stamps, each with its name.
    pub fn kept_stamps(&self) -> impl Iterator<Item = (&str, &Arc<ProjectFile>)> {
        self.assets().iter().filter_map(|(path, file)| Some((kept_stamp_name(path)?, file)))
    }

    /// Checks that a stamp can be kept under a name.
    pub fn check_new_stamp(&self, name: &str) -> Edited {
        match self.check_new_name(&SymbolKind::Asset.named(&kept_stamp_path(name))) {
            Err(EditError::Name(NameError::Taken(_))) => Err(NameError::Taken(name.into()).into()),
            Err(EditError::Name(NameError::Invalid { rule, .. })) => {
                Err(NameError::Invalid { name: name.into(), rule }.into())
            }
            result => result,
        }
    }
}

impl Draft {
    /// Keeps the text of a stamp under a new name.
    pub fn keep_stamp(&mut self, name: &str, text: &[u8]) -> Edited {
        self.model.check_new_stamp(name)?;
        let path = kept_stamp_path(name);
        self.put(&path, Some(ProjectFile::new(&path, text)));
        Ok(())
    }

    /// Gives a kept stamp another name, or with `None` deletes it.
    pub fn move_stamp(&mut self, file: &ProjectFile, name: Option<&str>) -> Edited {
        // An undo needs the bytes, which are read only on demand.
        let bytes = file.bytes()?;
        self.put(file.path(), None);
        self.refresh();
        name.map_or(Ok(()), |name| self.keep_stamp(name, bytes))
    }
}
