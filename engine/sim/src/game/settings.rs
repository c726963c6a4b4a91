//! Keeps the player's settings and the components of the entity `game` in step.

use std::sync::Arc;

use weft_content::GAME_ID;
use weft_data::schema::{Component as _, Name, Schema, Value};

use super::state::Game;
use crate::entities::captured::to_unbound;
use crate::host::language::LanguageSetting;
use crate::host::last_save::LastSave;
use crate::host::settings::{PlayerSettings, authored_settings};

impl Game {
    /// What the player has set so far.
    pub fn settings(&self) -> &PlayerSettings {
        &self.shared.settings
    }

    /// Takes over these settings. A component that they lack keeps its values, so a saved game that holds one seeds it.
    pub fn adopt_settings(&mut self, settings: &PlayerSettings) {
        self.shared.settings.0.extend(settings.0.clone());
        self.apply_settings();
    }

    /// The code of the language that the game shows.
    pub fn language(&self) -> Name {
        self.program.translations().shown(LanguageSetting::chosen_in(&self.top.world))
    }

    /// Sets the player's language. Like any setting, a recording holds it only if it is set before the recording begins.
    pub fn set_language(&mut self, code: &str) {
        if self.program.component_file(LanguageSetting::NAME).is_none() {
            self.shared.settings.0.entry(LanguageSetting::NAME.into()).or_default().set("code", code.into());
            self.apply_settings();
        }
    }

    /// Sets the first of these languages that the project has, unless the player or `game.json` has made a choice.
    pub fn prefer_languages(&mut self, codes: impl IntoIterator<Item = impl AsRef<str>>) {
        let stored = self.shared.settings.0.get(LanguageSetting::NAME);
        let is_chosen = stored.is_some_and(|fields| fields.get("code").is_some())
            || !LanguageSetting::chosen_in(&self.top.world).is_empty();
        let translations = self.program.translations();
        let found = codes.into_iter().find_map(|code| translations.closest(code.as_ref()));
        if let Some(code) = found.filter(|_| !is_chosen).map(|language| language.code.clone())
            && code != translations.source().code
        {
            self.set_language(&code);
        }
    }

    /// Writes the settings into each world's entity `game`. Call it after replacing that entity.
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

    /// Adds a settings component to `game` if it lacks it, since a script may have added the component in an earlier
    /// run.
    pub(crate) fn ensure_settings_component(&mut self, name: &str) {
        let schema = self.program.settings_schemas.iter().find(|schema| schema.name == name);
        if let Some((schema, game)) = schema.zip(self.top.world.find(GAME_ID))
            && !self.top.world.has_component(game, name)
        {
            self.top.world.insert_component(game, name, &schema.defaults());
        }
    }

    /// Writes the slot into `last_save`, if `game` has that.
    pub(crate) fn note_last_save(&mut self, slot: &Name) {
        let world = &mut self.top.world;
        if let Some(game) = world.find(GAME_ID)
            && world.get::<LastSave>(game).is_some_and(|last| last.slot != *slot)
        {
            world.insert(game, LastSave { slot: slot.clone() });
            self.collect_settings();
        }
    }

    /// Copies what the tick wrote to the settings components into the player's settings.
    pub(crate) fn collect_settings(&mut self) {
        // No rule or script runs on a guest, so its settings cannot have changed.
        if self.shared.is_replica() {
            return;
        }
        let world = &self.top.world;
        let chosen = &mut self.shared.settings.0;
        let Some(game) = world.find(GAME_ID) else { return };
        for schema in &self.program.settings_schemas {
            // If `game` has an extender of this component, only the extender counts.
            let is_replaced =
                |other: &Arc<Schema>| other.bases.contains(&schema.name) && world.has_component(game, &other.name);
            if !world.has_component(game, &schema.name) || self.program.settings_schemas.iter().any(is_replaced) {
                chosen.remove(&schema.name);
                continue;
            }
            let authored = self.program.game.entities.get(GAME_ID).and_then(|spec| spec.component(&schema.name));
            for (index, field) in schema.fields.iter().enumerate() {
                let value: Value = to_unbound(world, &world.field_at(game, &schema.name, index).unwrap_or_default());
                let known = chosen.get(&schema.name).and_then(|fields| fields.get(&field.name));
                if *known.or_else(|| authored?.at(index)).unwrap_or(&field.default) != value {
                    chosen.entry(schema.name.clone()).or_default().set(&field.name, value);
                }
            }
        }
    }
}
