//! Points VS Code at the schemas.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::json;
use weft_engine::prelude::{Record, Value};
use weft_engine::tooling::{File, print};

use crate::document::{items, reach, read_outside, record, steps};

pub(super) const SETTINGS_FILE: &str = ".vscode/settings.json";

/// Each schema with the folder of its files, if they have one, and their names.
pub(super) const KINDS: [(&str, Option<&str>, &str); 8] = [
    ("game", None, "game.json"),
    ("component", Some("components"), "*.json"),
    ("entity", Some("entities"), "*.json"),
    ("world", Some("worlds"), "*.json"),
    ("playtest", Some("playtests"), "*.json"),
    ("sheet", Some("assets"), "*.sheet.json"),
    ("tileset", Some("assets"), "*.tileset.json"),
    ("renames", None, "renames.json"),
];

/// The settings that are there, with ours added or brought up to date.
pub(super) fn settings(root: &Path) -> Result<Vec<u8>, String> {
    let place = root.join(SETTINGS_FILE);
    let bytes = if place.exists() { read_outside(&place)? } else { print(&Value::Record(Record::default())).into() };
    let file = File::new(SETTINGS_FILE, bytes);
    let mut settings =
        file.valid_root().ok_or_else(|| format!("{} is not valid JSON; mend it first", place.display()))?.clone();
    let layout = Layout::of(root);
    for (kind, folder, name) in KINDS {
        let url = format!("./schemas/{kind}.schema.json");
        let entry = Value::from_json(&json!({ "fileMatch": layout.patterns(folder, name), "url": url }));
        if let Some(entries) = reach(&mut settings, &steps(["json.schemas"])).map(items) {
            match entries.iter_mut().find(|known| known.get("url") == entry.get("url")) {
                Some(known) => *known = entry,
                None => entries.push(entry),
            }
        }
        // Content may have comments and trailing commas.
        if let Some(known) = reach(&mut settings, &steps(["files.associations"])) {
            record(known).set(&folder.map_or(name.into(), |folder| format!("**/{folder}/**/{name}")), "jsonc".into());
        }
    }
    Ok(file.edited(settings).bytes().map_err(String::from)?.to_vec())
}

/// VS Code matches a pattern against the end of a file's whole path, at any depth. So `/game.json` also fits
/// `worlds/game.json`, and `/worlds/**` every file of a project that lies below a folder of that name.
struct Layout {
    /// The project's own folder, if a folder above it is called like one inside it.
    anchor: String,
    /// Those that the project has or may get.
    top_folders: BTreeSet<String>,
}

impl Layout {
    fn of(root: &Path) -> Self {
        let as_glob = |name: &std::ffi::OsStr| name.to_string_lossy().replace(['[', ']', '{', '}', '*', '\\'], "?");
        let present = root.read_dir().into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
        let mut top_folders: BTreeSet<_> = present.map(|entry| as_glob(&entry.file_name())).collect();
        top_folders.retain(|name| !name.starts_with('.') && !["addons", "schemas"].contains(&name.as_str()));
        top_folders.extend(KINDS.iter().filter_map(|(_, folder, _)| folder.map(String::from)));
        let root = std::path::absolute(root)
            .ok()
            .filter(|root| root.file_name().is_some())
            .or_else(|| root.canonicalize().ok())
            .unwrap_or_default();
        let is_ambiguous = root.iter().any(|part| top_folders.contains(&as_glob(part)));
        let anchor = root.file_name().filter(|_| is_ambiguous).map(|name| format!("/{}", as_glob(name)));
        Self { anchor: anchor.unwrap_or_default(), top_folders }
    }

    fn patterns(&self, folder: Option<&str>, name: &str) -> Vec<String> {
        let (anchor, inside) = (&self.anchor, folder.map_or(name.into(), |folder| format!("{folder}/**/{name}")));
        let mut patterns = vec![format!("{anchor}/{inside}")];
        match folder {
            Some(_) => patterns.push(format!("{anchor}/addons/*/{inside}")),
            None => patterns.push(format!("!{anchor}/addons/**/{inside}")),
        }
        let others = self.top_folders.iter().filter(|top| Some(top.as_str()) != folder);
        patterns.extend(others.map(|top| format!("!{anchor}/{top}/**/{inside}")));
        patterns
    }
}
