//! Writes an export to its folder. A manifest there lists the files that an earlier export wrote, and only those files
//! are replaced or deleted.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use weft_engine::content::{is_content_folder, replace_file, stage_file, staged_files};

use super::error::ExportError;
use super::output::ExportFile;

const MANIFEST_FILE: &str = ".weft-export";

/// The name of each file that an export wrote, with the checksums by which it is recognised.
type ExportManifest = BTreeMap<String, Vec<u32>>;

/// Writes `files` to the folder `out`. `project` is the project's folder.
pub(super) fn write(out: &Path, project: &Path, files: &[ExportFile]) -> Result<(), ExportError> {
    let failed = |source| ExportError::Write { folder: out.to_owned(), source };
    refuse_content_folder(out, project).map_err(failed)?;
    let mut known: ExportManifest = std::fs::read(out.join(MANIFEST_FILE))
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    known.retain(|name, checksums| {
        let is_plain =
            Path::new(name).file_name().is_some_and(|plain| *plain == **name) && !out.join(name).is_symlink();
        is_plain && std::fs::read(out.join(name)).is_ok_and(|bytes| checksums.contains(&crc32fast::hash(&bytes)))
    });
    if let Some(file) =
        files.iter().find(|file| out.join(&file.name).symlink_metadata().is_ok() && !known.contains_key(&file.name))
    {
        return Err(ExportError::ForeignFile(out.join(&file.name)));
    }
    replace(out, known, files).map_err(failed)
}

/// Refuses a folder among the project's content, since files there would be packed into the next export.
fn refuse_content_folder(out: &Path, project: &Path) -> io::Result<()> {
    let out = std::path::absolute(out)?;
    let existing =
        out.ancestors().find_map(|above| Some(above.canonicalize().ok()?.join(out.strip_prefix(above).ok()?)));
    let inside = existing
        .as_deref()
        .zip(project.canonicalize().ok())
        .and_then(|(out, project)| out.strip_prefix(project).ok()?.iter().next());
    if inside.is_some_and(|first| is_content_folder(&first.to_string_lossy())) {
        Err(io::Error::other("it lies among the project's content"))
    } else {
        Ok(())
    }
}

fn replace(out: &Path, mut known: ExportManifest, files: &[ExportFile]) -> io::Result<()> {
    // An export that was killed may have left staged files as large as the player.
    for entry in staged_files(out) {
        _ = std::fs::remove_file(entry.path());
    }
    let staged = files.iter().map(|file| stage(out, file)).collect::<io::Result<Vec<_>>>()?;
    let new: ExportManifest =
        files.iter().map(|file| (file.name.clone(), vec![crc32fast::hash(&file.bytes)])).collect();
    // While files are being replaced, both versions of each count as ours, so that the next export can finish.
    for (name, checksums) in &new {
        known.entry(name.clone()).or_default().extend(checksums);
    }
    let write_manifest = |manifest: &ExportManifest| {
        serde_json::to_vec(manifest).map_err(io::Error::other).and_then(|bytes| {
            replace_file(stage_file(&out.join(MANIFEST_FILE), &bytes)?.path(), &out.join(MANIFEST_FILE))
        })
    };
    write_manifest(&known)?;
    for stale in known.keys().filter(|name| !new.contains_key(*name)) {
        std::fs::remove_file(out.join(stale))?;
    }
    for (staged_file, file) in staged.into_iter().zip(files) {
        replace_file(staged_file.path(), &out.join(&file.name))?;
    }
    write_manifest(&new)
}

fn stage(out: &Path, file: &ExportFile) -> io::Result<tempfile::NamedTempFile> {
    let staged_file = stage_file(&out.join(&file.name), &file.bytes)?;
    #[cfg(unix)]
    if file.is_program {
        staged_file.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    Ok(staged_file)
}
