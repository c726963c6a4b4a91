//! A player's settings: the components of `game` whose schema says `"keep": "settings"`. They belong to the player
//! and not to a run, so they outlive `load` and `new_game`.

use std::collections::BTreeMap;

use smol_str::format_smolstr;
use weft_content::{Content, FieldAssignment, GAME_ID};
use weft_data::schema::{Name, Record, Retention, Schema};

/// By component, each field that has ever been set. Other fields follow the content's defaults through updates.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerSettings(pub(crate) BTreeMap<Name, Record>);

impl PlayerSettings {
    /// The settings as field writes, which is how a recording holds them.
    pub(crate) fn as_assignments(&self) -> impl Iterator<Item = FieldAssignment> {
        self.0.iter().flat_map(|(component, fields)| {
            fields.iter().map(move |(field, value)| FieldAssignment {
                entity: GAME_ID.into(),
                field: format_smolstr!("{component}.{field}"),
                value: value.clone(),
            })
        })
    }

    /// Copies each field that differs between `before` and `after`, and leaves the others.
    pub(crate) fn merge_changes(&mut self, before: &Self, after: &Self) {
        self.0.retain(|component, _| after.0.contains_key(component) || !before.0.contains_key(component));
        for (component, fields) in &after.0 {
            let known = before.0.get(component);
            for (field, value) in fields.iter() {
                if known.and_then(|known| known.get(field)) != Some(value) {
                    self.0.entry(component.clone()).or_default().set(field, value.clone());
                }
            }
        }
    }
}

/// A settings component as `game.json` gives it, or else its defaults.
pub(crate) fn authored_settings(content: &Content, schema: &Schema) -> Record {
    let authored = content.game.entities.get(GAME_ID).and_then(|spec| spec.component(&schema.name));
    authored.cloned().unwrap_or_else(|| schema.defaults())
}

/// Whether this component of the entity `id` is one of the player's settings.
pub fn is_setting(id: &str, schema: &Schema) -> bool {
    schema.keep == Retention::Settings && id == GAME_ID
}
