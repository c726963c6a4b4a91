//! Writes an export. A list in its folder tells the files that an earlier one wrote, and only those are replaced or deleted.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use weft_engine::tooling::{is_content_folder, replace_file, stage_file, staged_files};

use super::Part;

const LIST_FILE: &str = ".weft-export";

/// Each file's name, with the checksums that it may have as ours.
type List = BTreeMap<String, Vec<u32>>;

pub(super) fn write(out: &Path, project: &Path, parts: &[Part]) -> Result<(), String> {
    let failed = |error: io::Error| format!("{} cannot be written: {error}", out.display());
    refuse_content_folder(out, project).map_err(failed)?;
    let mut known: List = std::fs::read(out.join(LIST_FILE))
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    known.retain(|name, sums| {
        let is_plain =
            Path::new(name).file_name().is_some_and(|plain| *plain == **name) && !out.join(name).is_symlink();
        is_plain && std::fs::read(out.join(name)).is_ok_and(|bytes| sums.contains(&crc32fast::hash(&bytes)))
    });
    if let Some(part) =
        parts.iter().find(|part| out.join(&part.name).symlink_metadata().is_ok() && !known.contains_key(&part.name))
    {
        return Err(format!(
            "{} is not as an export wrote it, so it is left alone; move it, or choose another folder",
            out.join(&part.name).display()
        ));
    }
    replace(out, known, parts).map_err(failed)
}

/// Files there would be packed into the next export.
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

fn replace(out: &Path, mut known: List, parts: &[Part]) -> io::Result<()> {
    // An export that was killed has left a player's worth of these.
    for entry in staged_files(out) {
        _ = std::fs::remove_file(entry.path());
    }
    let staged = parts.iter().map(|part| stage(out, part)).collect::<io::Result<Vec<_>>>()?;
    let new: List = parts.iter().map(|part| (part.name.clone(), vec![crc32fast::hash(&part.bytes)])).collect();
    // While files are being replaced, both versions of each count as ours, so that the next export can finish.
    new.iter().for_each(|(name, sums)| known.entry(name.clone()).or_default().extend(sums));
    let note = |list: &List| {
        serde_json::to_vec(list)
            .map_err(io::Error::other)
            .and_then(|bytes| replace_file(stage_file(&out.join(LIST_FILE), &bytes)?.path(), &out.join(LIST_FILE)))
    };
    note(&known)?;
    known.keys().filter(|name| !new.contains_key(*name)).try_for_each(|stale| std::fs::remove_file(out.join(stale)))?;
    for (file, part) in staged.into_iter().zip(parts) {
        replace_file(file.path(), &out.join(&part.name))?;
    }
    note(&new)
}

fn stage(out: &Path, part: &Part) -> io::Result<tempfile::NamedTempFile> {
    let file = stage_file(&out.join(&part.name), &part.bytes)?;
    #[cfg(unix)]
    if part.is_program {
        file.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    Ok(file)
}
