//! A player's settings: the components of `game` whose schema says `"keep": "settings"`. They belong to the player
//! and not to a run, so they outlive `load` and `new_game`.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_content::{Content, GAME_ID, Setting};
use weft_data::schema::{Name, Record, Retention, Schema, Value};

use crate::Game;
use crate::spawn::unbound;

/// By component, each field that has ever been set. The others follow the content's defaults through updates.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerSettings(pub(crate) BTreeMap<Name, Record>);

impl PlayerSettings {
    /// The form in which a recording holds them.
    pub(crate) fn as_input(&self) -> impl Iterator<Item = Setting> {
        self.0.iter().flat_map(|(component, fields)| {
            fields.iter().map(move |(field, value)| Setting {
                entity: GAME_ID.into(),
                field: smol_str::format_smolstr!("{component}.{field}"),
                value: value.clone(),
            })
        })
    }

    /// Takes over each field that differs between `before` and `after`, and leaves the others.
    pub(crate) fn merge_changes(&mut self, before: &Self, after: &Self) {
        self.0.retain(|component, _| after.0.contains_key(component) || !before.0.contains_key(component));
        for (component, fields) in &after.0 {
            let known = before.0.get(component);
            for (field, value) in
                fields.iter().filter(|(field, value)| known.and_then(|known| known.get(field)) != Some(value))
            {
                self.0.entry(component.clone()).or_default().set(field, value.clone());
            }
        }
    }
}

impl Game {
    /// What the player has set so far.
    pub fn settings(&self) -> &PlayerSettings {
        &self.shared.settings
    }

    /// Goes on with these settings. A component that they lack stays as it is, so a saved game that holds one seeds it.
    pub fn adopt_settings(&mut self, settings: &PlayerSettings) {
        self.shared.settings.0.extend(settings.0.clone());
        self.apply_settings();
    }

    /// Writes the settings into `game`, which may be a fresh one.
    pub fn apply_settings(&mut self) {
        for scene in self.below.iter_mut().chain([&mut self.top]) {
            let Some(game) = scene.world.find(GAME_ID) else { continue };
            for (name, fields) in &self.shared.settings.0 {
                let Some(schema) = self.program.settings_schemas.iter().find(|schema| schema.name == *name) else {
                    continue;
                };
                let mut record = authored_settings(&self.program, schema);
                for (field, value) in fields.iter() {
                    if let Some(value) = schema.field(field).and_then(|(_, field)| field.convert(value)) {
                        record.set(field, value);
                    }
                }
                scene.world.insert_component(game, name, &record);
            }
        }
    }

    /// Gives `game` a component of settings that it lacks, since a script may have added it in an earlier run.
    pub(crate) fn ensure_settings_component(&mut self, name: &str) {
        let schema = self.program.settings_schemas.iter().find(|schema| schema.name == name);
        if let Some((schema, game)) = schema.zip(self.top.world.find(GAME_ID))
            && !self.top.world.has_component(game, name)
        {
            self.top.world.insert_component(game, name, &schema.defaults());
        }
    }

    /// Takes in what has been written to the settings.
    pub(crate) fn note_settings(&mut self) {
        let (world, chosen) = (&self.top.world, &mut self.shared.settings.0);
        // No rule or script runs on a guest, so its settings stay as they came.
        let Some(game) = world.find(GAME_ID).filter(|_| self.shared.unsent.is_none()) else { return };
        for schema in &self.program.settings_schemas {
            // Of a base and its extender only the extender counts.
            let is_replaced =
                |other: &Arc<Schema>| other.bases.contains(&schema.name) && world.has_component(game, &other.name);
            if !world.has_component(game, &schema.name) || self.program.settings_schemas.iter().any(is_replaced) {
                chosen.remove(&schema.name);
                continue;
            }
            let authored = self.program.game.entities.get(GAME_ID).and_then(|spec| spec.component(&schema.name));
            for (index, field) in schema.fields.iter().enumerate() {
                let value: Value = unbound(world, &world.field_at(game, &schema.name, index).unwrap_or_default());
                let known = chosen.get(&schema.name).and_then(|fields| fields.get(&field.name));
                if *known.or_else(|| authored?.at(index)).unwrap_or(&field.default) != value {
                    chosen.entry(schema.name.clone()).or_default().set(&field.name, value);
                }
            }
        }
    }
}

/// A component of settings as game.json has it.
pub(crate) fn authored_settings(content: &Content, schema: &Schema) -> Record {
    let authored = content.game.entities.get(GAME_ID).and_then(|spec| spec.component(&schema.name));
    authored.cloned().unwrap_or_else(|| schema.defaults())
}

/// Whether this component of the entity `id` is one of the player's settings.
pub fn is_setting(id: &str, schema: &Schema) -> bool {
    schema.keep == Retention::Settings && id == GAME_ID
}
