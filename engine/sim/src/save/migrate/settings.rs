//! Migrates a player's settings to the current content.

use weft_content::{Content, Diagnostic, GAME_ID, RenameMap};
use weft_data::schema::{Name, Record, Retention};

use super::migration::Migration;
use crate::host::settings::{PlayerSettings, authored_settings};

/// Settings of an earlier version, under their current names and types. `file` is named in the warnings.
pub(crate) fn migrate_settings(
    earlier: &PlayerSettings,
    renames: &RenameMap,
    content: &Content,
    file: &str,
    warnings: &mut Vec<Diagnostic>,
) -> PlayerSettings {
    let mut settings = PlayerSettings::default();
    let mut migration = Migration::new(content, renames, true);
    migration.set_subject(&Name::default(), GAME_ID);
    for (name, fields) in &earlier.0 {
        let name = renames.component(name, content);
        let Some(schema) = content.schemas.get(&name).filter(|schema| schema.keep == Retention::Settings) else {
            migration.warn(format!("`{name}` is no longer a setting, so it is dropped"));
            continue;
        };
        let mut record = authored_settings(content, schema);
        let kept = migration.component(schema, fields, &mut record);
        let kept: Record = record
            .iter()
            .filter(|(field, _)| kept.contains(field))
            .map(|(field, value)| (field.clone(), value.clone()))
            .collect();
        settings.0.insert(name, kept);
    }
    warnings.extend(migration.warnings(file));
    settings
}
