//! What a designer should know of an export: the game's warnings, the files left out, and sizes that itch.io refuses.

use std::collections::BTreeMap;

use weft_engine::content::{FileRole, is_import_record, split_addon};
use weft_engine::prelude::{Diagnostic, Files};

use super::output::{ExportFile, ExportTarget};
use crate::document::{MediaCheck, Model, all_problems, kept_stamp_name};

/// What `weft check` lists, without the problems of playtests, which are no part of the game.
pub fn game_problems(model: &Model, media: &MediaCheck) -> Vec<Diagnostic> {
    let mut problems = all_problems(model, media);
    problems.retain(|problem| FileRole::of(&problem.file) != FileRole::Playtest);
    problems
}

/// A line for each file of the project that is not in the pack. Playtests and disabled add-ons get one line for each
/// folder.
pub(super) fn left_out(model: &Model, packed: &Files) -> Vec<String> {
    let addons = model.addons();
    let mut lines = Vec::new();
    let mut groups = BTreeMap::<String, usize>::new();
    for file in model.files.iter().filter(|file| packed.get(file.path()).is_none() && !is_import_record(file.path())) {
        let path = file.path();
        let addon = split_addon(path).0.map(|addon| format!("addons/{addon}/"));
        match (file.role(), addon.unwrap_or_default()) {
            (_, addon) if !file.is_enabled(&addons) => {
                *groups.entry(format!("{addon}: an add-on that is off")).or_default() += 1;
            }
            (FileRole::Playtest, addon) => {
                *groups.entry(format!("{addon}playtests/: no part of the game")).or_default() += 1
            }
            _ if kept_stamp_name(path).is_some() => {
                *groups.entry("assets/stamps/: no part of the game".into()).or_default() += 1
            }
            (FileRole::Other, _) => lines.push(format!("{path}: not a file that the game reads")),
            (role, _) if role.needs_naming() => lines.push(format!("{path}: no script names it")),
            _ => lines.push(format!("{path}: it cannot be used")),
        }
    }
    let counted = |(group, count)| format!("{group} ({count} {})", if count == 1 { "file" } else { "files" });
    lines.into_iter().chain(groups.into_iter().map(counted)).collect()
}

/// The licence and credit texts in the pack. They are chosen by their names, so the designer should see which.
pub(super) fn notices(packed: &Files) -> Vec<String> {
    packed.iter().filter(|file| file.role() == FileRole::Notice).map(|file| file.path().to_string()).collect()
}

/// A warning if itch.io would refuse the export for its size. `files` are the files inside the zip.
pub(super) fn size_warning(target: ExportTarget, files: &[ExportFile], zip_bytes: usize) -> Option<String> {
    const MEGABYTE: usize = 1_000_000;
    /// itch.io also limits a whole page to 500 MB, which the pack and the player cannot reach within this limit.
    const MAX_WEB_FILE_BYTES: usize = 200 * MEGABYTE;
    const MAX_UPLOAD_BYTES: usize = 1000 * MEGABYTE;
    match target {
        ExportTarget::Web => files.iter().find(|file| file.bytes.len() > MAX_WEB_FILE_BYTES).map(|file| {
            format!(
                "{} is {} MB, and itch.io plays no game in a browser that has a file of more than {} MB",
                file.name,
                file.bytes.len().div_ceil(MEGABYTE),
                MAX_WEB_FILE_BYTES / MEGABYTE
            )
        }),
        ExportTarget::Native => (zip_bytes > MAX_UPLOAD_BYTES).then(|| {
            format!(
                "the zip is {} MB, and itch.io's upload page takes at most {} MB unless you ask for more",
                zip_bytes.div_ceil(MEGABYTE),
                MAX_UPLOAD_BYTES / MEGABYTE
            )
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_too_large_for_itch_io_is_warned_of() {
        let pack = |size| [ExportFile::new("game.pack", vec![0; size])];
        assert_eq!(size_warning(ExportTarget::Web, &pack(200_000_000), 0), None);
        assert!(size_warning(ExportTarget::Web, &pack(200_000_001), 0).unwrap().starts_with("game.pack is 201 MB"));
        assert_eq!(size_warning(ExportTarget::Native, &pack(200_000_001), 1_000_000_000), None);
        assert!(size_warning(ExportTarget::Native, &[], 1_000_000_001).unwrap().starts_with("the zip is 1001 MB"));
    }
}
