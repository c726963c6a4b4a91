//! Points VS Code at the schemas.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::json;
use weft_engine::content::ProjectFile;
use weft_engine::content::json::print;
use weft_engine::prelude::{Record, Value};

use super::error::IntegrationError;
use crate::document::{items, lookup_or_insert, read_external_file, record, steps};

pub(super) const SETTINGS_FILE: &str = ".vscode/settings.json";

/// Each schema's name, the folder of the files that it describes, if any, and the pattern of their names.
pub(super) const SCHEMA_FILES: [(&str, Option<&str>, &str); 11] = [
    ("game", None, "game.json"),
    ("component", Some("components"), "*.json"),
    ("entity", Some("entities"), "*.json"),
    ("world", Some("worlds"), "*.json"),
    ("playtest", Some("playtests"), "*.json"),
    ("sheet", Some("assets"), "*.sheet.json"),
    ("tileset", Some("assets"), "*.tileset.json"),
    ("tilerules", Some("assets"), "*.tilerules.json"),
    ("sequence", Some("assets"), "*.sequence.json"),
    ("sound", Some("assets"), "*.sound.json"),
    ("renames", None, "renames.json"),
];

/// The project's VS Code settings, with Weft's entries added or updated.
pub(super) fn settings(root: &Path) -> Result<Vec<u8>, IntegrationError> {
    let path = root.join(SETTINGS_FILE);
    let bytes =
        if path.exists() { read_external_file(&path)? } else { print(&Value::Record(Record::default())).into() };
    let file = ProjectFile::new(SETTINGS_FILE, bytes);
    let mut settings = file.valid_root().ok_or(IntegrationError::InvalidSettings(path))?.clone();
    let layout = ProjectLayout::of(root);
    for (kind, folder, name) in SCHEMA_FILES {
        let url = format!("./schemas/{kind}.schema.json");
        let entry = Value::from_json(&json!({ "fileMatch": layout.patterns(folder, name), "url": url }));
        if let Some(entries) = lookup_or_insert(&mut settings, &steps(["json.schemas"])).map(items) {
            match entries.iter_mut().find(|known| known.get("url") == entry.get("url")) {
                Some(known) => *known = entry,
                None => entries.push(entry),
            }
        }
        // Content may have comments and trailing commas.
        if let Some(known) = lookup_or_insert(&mut settings, &steps(["files.associations"])) {
            record(known).set(&folder.map_or(name.into(), |folder| format!("**/{folder}/**/{name}")), "jsonc".into());
        }
    }
    let edited = file.edited(settings);
    let bytes = edited.bytes().map_err(|cause| IntegrationError::SettingsNotPrinted { cause })?;
    Ok(bytes.to_vec())
}

/// VS Code matches a pattern against the end of a file's whole path, at any depth. So `/game.json` also fits
/// `worlds/game.json`, and `/worlds/**` every file of a project that lies below a folder of that name.
struct ProjectLayout {
    /// The project's own folder as a prefix for patterns, if an enclosing folder has the name of a top folder. Else
    /// empty.
    anchor: String,
    /// The folders that the project has, or may get, at its top.
    top_folders: BTreeSet<String>,
}

impl ProjectLayout {
    fn of(root: &Path) -> Self {
        let as_glob = |name: &std::ffi::OsStr| name.to_string_lossy().replace(['[', ']', '{', '}', '*', '\\'], "?");
        let present = root.read_dir().into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
        let mut top_folders: BTreeSet<_> = present.map(|entry| as_glob(&entry.file_name())).collect();
        top_folders.retain(|name| !name.starts_with('.') && !["addons", "schemas"].contains(&name.as_str()));
        top_folders.extend(SCHEMA_FILES.iter().filter_map(|(_, folder, _)| folder.map(String::from)));
        let root = std::path::absolute(root)
            .ok()
            .filter(|root| root.file_name().is_some())
            .or_else(|| root.canonicalize().ok())
            .unwrap_or_default();
        let is_ambiguous = root.iter().any(|part| top_folders.contains(&as_glob(part)));
        let anchor = match root.file_name() {
            Some(name) if is_ambiguous => format!("/{}", as_glob(name)),
            _ => String::new(),
        };
        Self { anchor, top_folders }
    }

    fn patterns(&self, folder: Option<&str>, name: &str) -> Vec<String> {
        let anchor = &self.anchor;
        let inside = folder.map_or(name.into(), |folder| format!("{folder}/**/{name}"));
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
