//! Which files make up a game, and those as one standard zip file.

use std::io::{self, Cursor, Read, Write};
use std::path::Path;
use std::sync::Arc;

use weft_data::schema::Name;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::disk::project_path;
use crate::settings::listed_addons;
use crate::{Content, File, FileRole, Files, GAME_FILE, limits, split_addon};

/// The name of a pack beside an exported player.
pub const PACK_FILE: &str = "game.pack";

impl Content {
    /// The add-ons that are on, in their order.
    pub fn addons(&self) -> Vec<Name> {
        listed_addons(self.files())
    }

    /// The files that the game can read. A host compares and sends these, and no others.
    pub fn game_files(&self) -> Files {
        let (addons, extras) = (self.addons(), self.named_extras());
        let is_read = |file: &&Arc<File>| {
            file.is_switched_on(&addons)
                && (file.role().is_played() || extras.contains(file.path()))
                && self.why_unusable(file.path()).is_none()
                // An add-on's asset may hide this one, which is then never decoded.
                && file.read_error().is_none()
        };
        let mut files = Files::of(self.files().iter().filter(is_read).cloned());
        for addon in &addons {
            // An add-on exists by its files, so one that has none for the game needs a stand-in.
            if !files.iter().any(|file| split_addon(file.path()).0 == Some(addon)) {
                files.set(&format!("addons/{addon}/empty"), "");
            }
        }
        files
    }

    /// What a pack holds: the files that the game can read, and licence and credit texts.
    fn packed_files(&self) -> Files {
        let (mut files, addons) = (self.game_files(), self.addons());
        for file in self.files().iter() {
            if file.role() == FileRole::Notice && file.is_switched_on(&addons) && file.bytes().is_ok() {
                files.insert(file.clone());
            }
        }
        files
    }

    /// A zip of the files that the game can read, and of licence and credit texts. Equal content gives equal bytes.
    pub fn to_pack(&self) -> io::Result<Vec<u8>> {
        let (files, mut entries, mut size) = (self.packed_files(), Vec::new(), 0);
        for file in files.iter() {
            let bytes = file.bytes().map_err(|cause| io::Error::other(format!("{} {cause}", file.path())))?;
            size += bytes.len() as u64;
            entries.push((file.path().as_str(), &bytes[..], false));
        }
        if size > limits::PACK_BYTES {
            let (size, limit) = (size >> 20, limits::PACK_BYTES >> 20);
            return Err(io::Error::other(format!("it is {size} MB, and a player opens at most {limit} MB")));
        }
        zipped(entries)
    }
}

impl Files {
    /// Reads a pack whole, so that damage shows now and not in the middle of a game.
    pub fn from_pack(bytes: &[u8]) -> io::Result<Self> {
        let (mut archive, mut files, mut room) =
            (ZipArchive::new(Cursor::new(bytes))?, Self::default(), limits::PACK_BYTES);
        for index in 0..archive.len() {
            let entry = archive.by_index(index)?;
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            let Some(path) = project_path(Path::new(""), Path::new(&name)).filter(|_| entry.is_file()) else {
                continue;
            };
            let (most, mut content) = (limits::FILE_BYTES.min(room), Vec::new());
            let too_large = || io::Error::other(format!("{path} makes it larger than a pack may be"));
            if entry.size() > most {
                return Err(too_large());
            }
            entry
                .take(most + 1)
                .read_to_end(&mut content)
                .map_err(|error| io::Error::other(format!("{path}: {error}")))?;
            room = (content.len() as u64 <= most).then(|| room - content.len() as u64).ok_or_else(too_large)?;
            files.insert(File::new(&path, content));
        }
        if files.get(GAME_FILE).is_some() { Ok(files) } else { Err(io::Error::other(format!("it has no {GAME_FILE}"))) }
    }
}

/// A zip of these paths and bytes, each with whether it is a program. It holds no time, and nothing of this system.
pub fn zipped<'a>(entries: impl IntoIterator<Item = (&'a str, &'a [u8], bool)>) -> io::Result<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes, is_program) in entries {
        let options =
            SimpleFileOptions::default().last_modified_time(zip::DateTime::default()).system(zip::System::Unix);
        writer.start_file(path, options.unix_permissions(if is_program { 0o755 } else { 0o644 }))?;
        writer.write_all(bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}
