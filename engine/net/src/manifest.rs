//! Whether two machines have the same game, and what a reload changed of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use weft_content::{File, FileRole};
use weft_data::schema::Name;
use weft_sim::Program;
use xxhash_rust::xxh3::xxh3_64;

use crate::wire::encode;

/// A hash of each file that the game can read.
#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest(BTreeMap<Name, u64>);

impl Manifest {
    pub fn of(program: &Program) -> Self {
        let components = program.engine().components().iter();
        let shapes: Vec<_> = components
            .map(|schema| {
                (&schema.name, schema.sync as u8, Vec::from_iter(schema.fields.iter().map(|field| &field.name)))
            })
            .collect();
        let of_code = ("the components that are written in Rust".into(), xxh3_64(&encode(&shapes)));
        Self(program.game_files().iter().map(|file| (file.path().clone(), hash(file))).chain([of_code]).collect())
    }

    pub fn digest(&self) -> u64 {
        xxh3_64(&encode(self))
    }

    /// For the guest who has this one.
    pub fn difference_from(&self, of_host: &Self) -> String {
        const MOST_NAMED: usize = 3;
        let extra = self.0.keys().filter(|path| !of_host.0.contains_key(*path));
        let differing: Vec<_> = of_host
            .0
            .iter()
            .filter(|(path, hash)| self.0.get(*path) != Some(hash))
            .map(|(path, _)| path)
            .chain(extra)
            .collect();
        let named: Vec<_> = differing.iter().take(MOST_NAMED).map(|path| path.as_str()).collect();
        let more = if differing.len() > MOST_NAMED {
            format!(" and {} more", differing.len() - MOST_NAMED)
        } else {
            String::new()
        };
        format!("the host's content differs from this one, in {}{more}", named.join(", "))
    }
}

/// Git may give each system its own line endings, and a text editor its own encoding.
fn hash(file: &File) -> u64 {
    match (file.role() != FileRole::Media).then(|| file.text()) {
        Some(Ok(text)) => xxh3_64(text.replace('\r', "").as_bytes()),
        _ => xxh3_64(file.bytes().map_or(&[][..], |bytes| bytes)),
    }
}

/// The files that turn `old` into `new`.
pub(crate) fn changed_files(old: &Program, new: &Program) -> Vec<(Name, Option<Vec<u8>>)> {
    let (old, new) = (old.game_files(), new.game_files());
    let is_kept = |file: &Arc<File>| {
        old.get(file.path()).is_some_and(|known| Arc::ptr_eq(known, file) || known.bytes() == file.bytes())
    };
    let gone = old.iter().filter(|file| new.get(file.path()).is_none());
    let written = new.iter().filter(|file| !is_kept(file));
    gone.map(|file| (file.path().clone(), None))
        .chain(written.map(|file| (file.path().clone(), file.bytes().ok().map(|bytes| bytes.to_vec()))))
        .collect()
}
