//! Chooses the files that make up a game, for a pack or for a guest.

use std::collections::BTreeSet;
use std::io;
use std::sync::{Arc, PoisonError};

use weft_data::schema::Name;

use super::Content;
use crate::files::{FileRole, Files, ProjectFile, split_addon, to_zip};
use crate::limits;
use crate::resolve::listed_addons;

impl Content {
    /// The enabled add-ons, in load order.
    pub fn addons(&self) -> Vec<Name> {
        listed_addons(self.files())
    }

    /// The files that the game can read. A host compares and sends these, and no others.
    pub fn game_files(&self) -> Files {
        let addons = self.addons();
        let extras = self.extra_assets();
        let is_read = |file: &&Arc<ProjectFile>| {
            file.is_enabled(&addons)
                && (file.role().is_read_by_game() || extras.contains(file.path()) || self.is_used(file))
                && self.asset_error(file.path()).is_none()
                // An add-on's asset may hide this file, which is then never decoded.
                && file.read_error().is_none()
        };
        let mut files = Files::from_files(self.files().iter().filter(is_read).cloned());
        for addon in &addons {
            // An add-on exists only through its files, so an add-on with no game files needs a placeholder.
            if !files.iter().any(|file| split_addon(file.path()).0 == Some(addon)) {
                files.set(&format!("addons/{addon}/empty"), "");
            }
        }
        files
    }

    /// The files of no known kind that fields name.
    fn extra_assets(&self) -> BTreeSet<Name> {
        let recorded =
            |content: &Self| content.index.extra_assets.lock().unwrap_or_else(PoisonError::into_inner).clone();
        // A reload only adds to the set, so it takes a fresh load to tell which are still named.
        if recorded(self).is_empty() {
            BTreeSet::new()
        } else {
            recorded(&Self::load(&self.files, &self.catalog, None))
        }
    }

    /// What a pack holds: the files that the game can read, and licence and credit texts.
    fn packed_files(&self) -> Files {
        let mut files = self.game_files();
        let addons = self.addons();
        for file in self.files().iter() {
            if file.role() == FileRole::Notice && file.is_enabled(&addons) && file.bytes().is_ok() {
                files.insert(file.clone());
            }
        }
        files
    }

    /// A zip of the files that the game can read, and of licence and credit texts. Equal content gives equal bytes.
    pub fn to_pack(&self) -> io::Result<Vec<u8>> {
        let files = self.packed_files();
        let mut entries = Vec::new();
        let mut size = 0;
        for file in files.iter() {
            let bytes = file.bytes().map_err(|cause| io::Error::other(format!("{} {cause}", file.path())))?;
            size += bytes.len() as u64;
            entries.push((file.path().as_str(), &bytes[..], false));
        }
        if size > limits::MAX_PACK_BYTES {
            let size_mb = size >> 20;
            let limit_mb = limits::MAX_PACK_BYTES >> 20;
            return Err(io::Error::other(format!("it is {size_mb} MB, and a player opens at most {limit_mb} MB")));
        }
        to_zip(entries)
    }
}
