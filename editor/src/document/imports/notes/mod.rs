//! Sorts what an import has to say about its source into what is news and what the designer has been told before.

mod lost_tiles;

use std::collections::BTreeSet;
use std::path::Path;

use weft_engine::content::split_addon;
use weft_engine::prelude::{AssetKind, Name};
use weft_import::CollisionRow;

use super::paths::{relative_path, shown_name};
use super::source::Imported;

pub(super) use lost_tiles::lost_tile_notes;

/// What was left out of a source or changed, and what else follows from importing it as it is.
#[derive(Default)]
pub struct SourceNotes {
    /// Those that the last import did not have.
    pub new: Vec<String>,
    /// Earlier ones about something that is still missing, and that the designer may have imported again for.
    pub pressing: Vec<String>,
    /// The other earlier ones.
    pub earlier: Vec<String>,
}

impl SourceNotes {
    /// Adds the notes of an import. `noted` has the keys of those that were shown. Returns the keys of all.
    pub(super) fn add(&mut self, imported: &Imported, noted: Option<&BTreeSet<Name>>) -> BTreeSet<Name> {
        let missing = Vec::from_iter(imported.inputs.failures.keys().map(|path| shown_name(path)));
        let mut keys = BTreeSet::new();
        for note in guesses(imported).chain(imported.notes.iter().cloned()).chain(exported_images(imported)) {
            let key = key_of(&note, &imported.source.path);
            if noted.is_none_or(|noted| !noted.contains(&key)) {
                self.new.push(note);
            } else if missing.iter().any(|name| note.contains(name)) {
                self.pressing.push(note);
            } else {
                self.earlier.push(note);
            }
            keys.insert(key);
        }
        keys
    }

    /// Those to list for an import that the designer has asked for.
    pub fn listed(&self) -> impl Iterator<Item = &String> {
        self.new.iter().chain(&self.pressing)
    }

    /// Such as `3 earlier notes still hold`.
    pub fn earlier_words(&self) -> Option<String> {
        match self.earlier.len() {
            0 => None,
            1 => Some("1 earlier note still holds".into()),
            count => Some(format!("{count} earlier notes still hold")),
        }
    }
}

/// A note may spell out a path, so its key leaves out the folders above the source, which differ in a teammate's clone.
fn key_of(note: &str, source: &Path) -> Name {
    let slashed = |text: &str| text.replace('\\', "/");
    let folders = source.ancestors().skip(1).filter(|folder| folder.parent().is_some());
    let text = folders
        .fold(slashed(note), |text, folder| text.replace(&format!("{}/", slashed(&folder.to_string_lossy())), ""));
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes())).into()
}

/// The IntGrid values whose collision nobody has chosen.
fn guesses(imported: &Imported) -> impl Iterator<Item = String> {
    let is_guessed = |row: &&CollisionRow| !imported.source.options.collisions.contains_key(&row.key);
    imported.collision_rows.iter().filter(is_guessed).map(|CollisionRow { layer, value, guess, .. }| {
        let guess = guess.as_str();
        format!(
            "layer `{layer}`: going by its name, `{value}` has the collision `{guess}`; File > Imports or --solid changes that"
        )
    })
}

/// All media in `assets/` are part of the game, also the originals that an import has made copies of.
fn exported_images(imported: &Imported) -> impl Iterator<Item = String> {
    let paths = BTreeSet::from_iter(imported.used_files().map(|(_, real)| relative_path(real, &imported.source.root)));
    let is_exported = |path: &Name| {
        split_addon(path).1.starts_with("assets/")
            && AssetKind::Image.accepts(path)
            && !imported.made.contains_key(path)
    };
    paths.into_iter().filter(is_exported).map(|path| {
        format!("The source's image {path} lies in assets/, so it will be exported too, beside its imported copy")
    })
}
