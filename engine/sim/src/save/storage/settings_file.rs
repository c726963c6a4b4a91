//! Reads and writes the file that holds a player's settings.

use std::collections::BTreeMap;
use std::io;

use serde::{Deserialize, Serialize};
use weft_content::{Content, Diagnostic, GAME_ID, RenameMap, decode_text, rename_keys};
use weft_data::schema::{Name, Value};

use super::profile::Profile;
use crate::host::settings::PlayerSettings;
use crate::save::format::document::record_or_empty;
use crate::save::format::hash_list::HashList;
use crate::save::migrate::settings::migrate_settings;

const SETTINGS_FILE: &str = "game.json";

#[derive(Serialize, Deserialize)]
struct SettingsFile {
    #[serde(default, skip_serializing_if = "HashList::is_empty")]
    renames: HashList,
    components: BTreeMap<Name, Value>,
    /// The components that a script added to `game`. Any other that `game.json` lacks was removed by an update.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    added: Vec<Name>,
}

impl Profile {
    /// The stored settings, migrated to the content. With no file, or a damaged one, they are the defaults.
    pub fn read_settings(&self, content: &Content, warnings: &mut Vec<Diagnostic>) -> PlayerSettings {
        let path = self.settings.describe(SETTINGS_FILE);
        let parse = |bytes: Vec<u8>| -> io::Result<SettingsFile> {
            let text = decode_text(&path, &bytes).map_err(|error| io::Error::other(error.text))?;
            Ok(serde_json::from_str(&text)?)
        };
        let file = match self.settings.read(SETTINGS_FILE).and_then(|bytes| bytes.map(parse).transpose()) {
            Ok(Some(file)) => file,
            Ok(None) => return PlayerSettings::default(),
            Err(error) => {
                warnings.push(Diagnostic::warning(
                    &path,
                    format!("the settings cannot be read, so they are the defaults: {error}"),
                ));
                return PlayerSettings::default();
            }
        };
        let stored = PlayerSettings(
            file.components.into_iter().map(|(name, fields)| (name, record_or_empty(&fields))).collect(),
        );
        let renames = RenameMap::since(&file.renames.0, content);
        let mut settings = migrate_settings(&stored, &renames, content, &path, warnings);
        let added: Vec<_> = file.added.iter().map(|name| renames.component(name, content)).collect();
        for (name, _) in
            settings.0.extract_if(.., |name, _| !is_authored_on_game(name, content) && !added.contains(name))
        {
            warnings
                .push(Diagnostic::warning(&path, format!("`game` no longer has `{name}`, so that setting is dropped")));
        }
        settings
    }

    /// Stores what differs between `before` and `after`, so that two windows keep each other's changes.
    pub fn write_settings(
        &self,
        before: &PlayerSettings,
        after: &PlayerSettings,
        content: &Content,
    ) -> Result<(), Diagnostic> {
        let mut settings = self.read_settings(content, &mut Vec::new());
        settings.merge_changes(before, after);
        let added = settings.0.keys().filter(|name| !is_authored_on_game(name, content)).cloned().collect();
        let components = settings.0.into_iter().map(|(name, fields)| (name, Value::Record(fields))).collect();
        let file = SettingsFile { renames: HashList(rename_keys(&content.renames)), components, added };
        self.settings.write(SETTINGS_FILE, &serde_json::to_vec(&file).unwrap_or_default()).map_err(|error| {
            Diagnostic::warning(
                &self.settings.describe(SETTINGS_FILE),
                format!("the settings could not be stored: {error}"),
            )
        })
    }
}

/// Whether game.json gives `game` this component, or an extender of it.
fn is_authored_on_game(name: &str, content: &Content) -> bool {
    content.game.entities.get(GAME_ID).is_some_and(|spec| spec.component_as(name, &content.schemas).is_some())
}
