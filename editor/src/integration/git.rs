//! Makes git merge a project's files with `weft merge`.

use std::path::Path;
use std::process::Command;

use weft_engine::content::write_atomically;

use super::error::IntegrationError;
use super::links::refuse_link;

const MERGED_PATTERNS: [&str; 13] = [
    "/game.json",
    "/renames.json",
    "/components/**/*.json",
    "/entities/**/*.json",
    "/worlds/**/*.json",
    "/playtests/**/*.json",
    "/addons/**/*.json",
    "/imports/*.import.json",
    "*.sheet.json",
    "*.tileset.json",
    "*.tilerules.json",
    "*.sequence.json",
    "*.sound.json",
];

/// Writes `.gitattributes`, and sets the merge driver in git's config. The attributes are committed with the project,
/// but the driver is a setting of each clone, so everyone runs this once.
pub fn install_merge_driver(root: &Path) -> Result<(), IntegrationError> {
    let own = std::env::current_exe().map_err(IntegrationError::OwnPath)?;
    // Git runs the driver through a shell, after it has replaced each `%`.
    let quoted = own.to_string_lossy().replace('\\', "/").replace('\'', r"'\''").replace('%', "%%");
    // A failing driver would leave our side with no markers, for someone to commit. A status above 1 means that weft
    // did not merge, so git's own merge takes over.
    let driver = format!(
        "'{quoted}' merge %O %A %B; status=$?; \
         if [ $status -gt 1 ]; then git merge-file -L ours -L base -L theirs %A %O %B; else exit $status; fi"
    );
    for (key, value) in [("merge.weft.name", "Weft: by entity and by field".into()), ("merge.weft.driver", driver)] {
        let output = Command::new("git").current_dir(root).args(["config", "--local", key, &value]).output();
        let output = output.map_err(IntegrationError::GitNotRun)?;
        if !output.status.success() {
            return Err(IntegrationError::GitFailed { stderr: String::from_utf8_lossy(&output.stderr).trim().into() });
        }
    }
    let path = root.join(".gitattributes");
    let write_error = |source| IntegrationError::Write { path: path.clone(), source };
    let mut text = if path.exists() {
        refuse_link(&path).and_then(|()| std::fs::read_to_string(&path)).map_err(write_error)?
    } else {
        String::new()
    };
    for line in MERGED_PATTERNS.map(|pattern| format!("{pattern} merge=weft")) {
        if !text.lines().any(|known| known == line) {
            text = format!("{text}{}{line}\n", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" });
        }
    }
    refuse_link(&path).and_then(|()| write_atomically(&path, text.as_bytes())).map_err(write_error)
}
