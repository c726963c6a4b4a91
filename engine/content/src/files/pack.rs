//! Reads and writes packs, which are standard zip files.

use std::io::{self, Cursor, Read, Write};
use std::path::Path;
use std::sync::Arc;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::disk::project_file_path;
use super::file::ProjectFile;
use crate::limits::{MAX_FILE_BYTES, MAX_PACK_BYTES};

/// The project files of a pack. An entry outside the known folders is skipped.
pub(super) fn read_pack(bytes: &[u8]) -> io::Result<Vec<Arc<ProjectFile>>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut files = Vec::new();
    let mut bytes_left = MAX_PACK_BYTES;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        if !entry.is_file() {
            continue;
        }
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let Some(path) = project_file_path(Path::new(""), Path::new(&name)) else { continue };
        let max_bytes = MAX_FILE_BYTES.min(bytes_left);
        let too_large = || io::Error::other(format!("{path} makes it larger than a pack may be"));
        if entry.size() > max_bytes {
            return Err(too_large());
        }
        // The declared size may be false, so the read has a bound of its own.
        let mut content = Vec::new();
        entry
            .take(max_bytes + 1)
            .read_to_end(&mut content)
            .map_err(|error| io::Error::other(format!("{path}: {error}")))?;
        if content.len() as u64 > max_bytes {
            return Err(too_large());
        }
        bytes_left -= content.len() as u64;
        files.push(ProjectFile::new(&path, content));
    }
    Ok(files)
}

/// A zip of these paths and bytes, each with whether it is executable. Equal entries give equal bytes on any system.
pub fn to_zip<'a>(entries: impl IntoIterator<Item = (&'a str, &'a [u8], bool)>) -> io::Result<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes, is_executable) in entries {
        let options =
            SimpleFileOptions::default().last_modified_time(zip::DateTime::default()).system(zip::System::Unix);
        writer.start_file(path, options.unix_permissions(if is_executable { 0o755 } else { 0o644 }))?;
        writer.write_all(bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}
