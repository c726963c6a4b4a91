//! The names that a player reads for actions and controls, as in `{key:jump}`.

use weft_content::{DeviceKind, InputBinding};
use weft_data::schema::{Entity, Record};
use weft_sim::Context;

use super::scope::TextScope;
use crate::controls::{
    ControlDevice, ControlSlot, TouchControls, action_words, control_key, control_words, present_controls,
};

/// The action's present key or button in words, for the player who drives `entity`.
pub fn control_name(context: &Context<'_>, entity: Entity, action: &str) -> String {
    TextScope::of(context).prompt(entity, action).unwrap_or_default()
}

/// The action's name for a player.
pub fn action_name(context: &Context<'_>, action: &str) -> String {
    TextScope::of(context).action_name(action)
}

impl TextScope<'_> {
    /// What `{key:action}` shows at `entity`. `None` if there is no such action.
    pub fn prompt(&self, entity: Entity, action: &str) -> Option<String> {
        let settings = &self.fields.content.game;
        settings.actions.get(action)?;
        let first_on = |device| {
            let seat = self.inputs.keyboard_seat(self.fields.world, entity);
            present_controls(settings, self.fields.top, ControlSlot::new(action, device, seat.into())).first().copied()
        };
        let control = match self.device_at(entity) {
            DeviceKind::Touch if action == "click" => return Some(self.word("control-tap", "Tap")),
            DeviceKind::Touch => return Some(self.touch_label(action).unwrap_or_else(|| self.action_name(action))),
            DeviceKind::Pad => first_on(ControlDevice::Pad).or_else(|| first_on(ControlDevice::Keys)),
            DeviceKind::Keyboard => first_on(ControlDevice::Keys).or_else(|| first_on(ControlDevice::Pad)),
        };
        Some(self.controls_name(control.as_slice()))
    }

    /// The label that the designer has given the action's button on a touch screen.
    fn touch_label(&self, action: &str) -> Option<String> {
        let world = self.fields.world;
        let (entity, controls) = TouchControls::of(world).filter(|_| self.names_touch_buttons)?;
        let button = controls.buttons.iter().find(|button| button.action == action && !button.label.is_empty())?;
        let mut within = self.clone();
        within.names_touch_buttons = false;
        Some(within.fill(entity, &button.label).to_string())
    }

    /// What the player who drives `entity` has used last.
    pub fn device_at(&self, entity: Entity) -> DeviceKind {
        let world = self.fields.world;
        if world.seat_above(entity).is_some() { self.inputs.of_entity(world, entity).device() } else { self.device }
    }

    pub fn action_name(&self, action: &str) -> String {
        self.word(&format!("action-{action}"), &action_words(action))
    }

    pub fn controls_name(&self, controls: &[InputBinding]) -> String {
        let names: Vec<_> =
            controls.iter().map(|&control| self.word(&control_key(control), &control_words(control))).collect();
        if names.is_empty() { self.word("control-none", "None") } else { names.join(", ") }
    }

    /// The translation of `key`, if the project has one.
    pub fn word(&self, key: &str, english: &str) -> String {
        let translated = self.fields.content.translate(&self.language(), key, &Record::default());
        translated.map_or_else(|| english.into(), |text| text.to_string())
    }
}
