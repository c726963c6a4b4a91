//! Makes git merge a project's files with `weft merge`.

use std::path::Path;
use std::process::Command;

use weft_engine::tooling::write_atomically;

const PATTERNS: [&str; 9] = [
    "/game.json",
    "/renames.json",
    "/components/**/*.json",
    "/entities/**/*.json",
    "/worlds/**/*.json",
    "/playtests/**/*.json",
    "/addons/**/*.json",
    "*.sheet.json",
    "*.tileset.json",
];

/// The attributes are committed with the project. The driver is a setting of each clone, so everyone runs this once.
pub fn install_merge_driver(root: &Path) -> Result<(), String> {
    let own = std::env::current_exe().map_err(|error| format!("Weft cannot find its own program: {error}"))?;
    // Git runs the driver through a shell, after it has replaced each `%`.
    let quoted = own.to_string_lossy().replace('\\', "/").replace('\'', r"'\''").replace('%', "%%");
    // A driver that fails leaves our side as it was, with no markers, for someone to commit. Above 1, weft did not merge.
    let driver = format!(
        "'{quoted}' merge %O %A %B; status=$?; \
         if [ $status -gt 1 ]; then git merge-file -L ours -L base -L theirs %A %O %B; else exit $status; fi"
    );
    for (key, value) in [("merge.weft.name", "Weft: by entity and by field".into()), ("merge.weft.driver", driver)] {
        let output = Command::new("git").current_dir(root).args(["config", "--local", key, &value]).output();
        let output = output.map_err(|error| format!("git cannot be run: {error}"))?;
        if !output.status.success() {
            return Err(format!(
                "Is the project in a git repository? git says: {}",
                String::from_utf8_lossy(&output.stderr).trim()
            ));
        }
    }
    let place = root.join(".gitattributes");
    let failure = |error: std::io::Error| format!("{} cannot be written: {error}", place.display());
    let mut text = if place.exists() {
        super::refuse_link(&place).and_then(|()| std::fs::read_to_string(&place)).map_err(failure)?
    } else {
        String::new()
    };
    for line in PATTERNS.map(|pattern| format!("{pattern} merge=weft")) {
        if !text.lines().any(|known| known == line) {
            text = format!("{text}{}{line}\n", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" });
        }
    }
    super::refuse_link(&place).and_then(|()| write_atomically(&place, text.as_bytes())).map_err(failure)
}
