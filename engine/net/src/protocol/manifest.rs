//! Checks that two machines have the same content, and finds the files that a reload changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use weft_content::{FileRole, ProjectFile};
use weft_data::schema::Name;
use weft_sim::Program;
use xxhash_rust::xxh3::xxh3_64;

use super::codec::encode;

/// A hash of each file that the game can read, by path, and one of the components that are written in Rust.
#[derive(Serialize, Deserialize)]
pub(crate) struct ContentManifest(BTreeMap<Name, u64>);

impl ContentManifest {
    pub fn of(program: &Program) -> Self {
        let mut rust_components = Vec::new();
        for schema in program.engine().components().iter() {
            let fields: Vec<_> = schema.fields.iter().map(|field| &field.name).collect();
            rust_components.push((&schema.name, schema.sync as u8, fields));
        }
        let mut hashes: BTreeMap<_, _> =
            program.game_files().iter().map(|file| (file.path().clone(), hash_file(file))).collect();
        // The key is shown to the player in place of a path.
        hashes.insert("the components that are written in Rust".into(), xxh3_64(&encode(&rust_components)));
        Self(hashes)
    }

    pub fn hash(&self) -> u64 {
        xxh3_64(&encode(self))
    }

    /// The paths that differ from the host's or are missing here, and then those that the host lacks.
    pub fn differing_paths(&self, host: &Self) -> Vec<Name> {
        let differing = host.0.iter().filter(|(path, hash)| self.0.get(*path) != Some(hash)).map(|(path, _)| path);
        let extra = self.0.keys().filter(|path| !host.0.contains_key(*path));
        differing.chain(extra).cloned().collect()
    }
}

/// Text is hashed decoded and without carriage returns, since git and text editors change line endings and encodings.
fn hash_file(file: &ProjectFile) -> u64 {
    if file.role() != FileRole::Media
        && let Ok(text) = file.text()
    {
        return xxh3_64(text.replace('\r', "").as_bytes());
    }
    xxh3_64(file.bytes().map_or(&[][..], |bytes| bytes))
}

/// The files that turn `old` into `new`. `None` is a deleted file.
pub(crate) fn changed_files(old: &Program, new: &Program) -> Vec<(Name, Option<Vec<u8>>)> {
    let (old, new) = (old.game_files(), new.game_files());
    let is_unchanged = |file: &Arc<ProjectFile>| {
        old.get(file.path()).is_some_and(|before| Arc::ptr_eq(before, file) || before.bytes() == file.bytes())
    };
    let deleted = old.iter().filter(|file| new.get(file.path()).is_none());
    let written = new.iter().filter(|file| !is_unchanged(file));
    deleted
        .map(|file| (file.path().clone(), None))
        .chain(written.map(|file| (file.path().clone(), file.bytes().ok().map(|bytes| bytes.to_vec()))))
        .collect()
}
