//! A game's content as one standard zip file.

use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::disk::project_path;
use super::{File, Files, GAME_FILE, limits};

/// The name of a pack beside an exported player.
pub const PACK_FILE: &str = "game.pack";

impl Files {
    /// All but the playtests.
    pub(crate) fn shipped(&self) -> impl Iterator<Item = &std::sync::Arc<File>> {
        self.iter().filter(|file| !file.path().starts_with("playtests/"))
    }

    /// All but the playtests. Equal content gives equal bytes.
    pub fn to_pack(&self) -> io::Result<Vec<u8>> {
        let entries =
            self.shipped().map(|file| Ok((file.path().as_str(), &file.bytes().map_err(io::Error::other)?[..], false)));
        zipped(entries.collect::<io::Result<Vec<_>>>()?)
    }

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
