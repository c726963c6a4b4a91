//! The game's controls with the player's changes laid over them.

use indexmap::IndexMap;
use weft_content::{GameSettings, InputBinding};
use weft_data::ecs::World;
use weft_data::schema::Name;

use super::settings::{ControlChange, ControlDevice, ControlSlot, changes_in};

/// The actions that work a menu.
pub(super) const MENU_ACTIONS: [&str; 7] = ["left", "right", "up", "down", "accept", "pause", "click"];

/// The controls that drive each action now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ControlMap {
    /// The keys of seat 0, and the controls of every gamepad.
    pub actions: IndexMap<Name, Vec<InputBinding>>,
    /// The keys of seat 1 and later seats.
    pub seats: Vec<IndexMap<Name, Vec<InputBinding>>>,
}

impl ControlMap {
    /// The controls as `game.json` has them.
    pub fn authored(settings: &GameSettings) -> Self {
        Self { actions: settings.actions.clone(), seats: settings.seats.clone() }
    }

    /// With the player's changes, which the top world holds. `is_menu` is asked only if there are any: in a menu the
    /// game's own controls for menus do what they always did, so that no change can lock the player out.
    pub fn of(settings: &GameSettings, top: &World, is_menu: impl FnOnce() -> bool) -> Self {
        let mut map = Self::authored(settings);
        let changes = changes_in(top);
        for slot in changes.iter().map(ControlChange::slot) {
            if let Some((action, _)) = settings.actions.get_key_value(slot.action)
                && let Some(of_seat) = map.of_seat(slot.seat)
            {
                let controls = of_seat.entry(action.clone()).or_default();
                controls.retain(|control| ControlDevice::of(*control) != slot.device);
                controls.extend(changed_controls(settings, changes, slot));
            }
        }
        if !changes.is_empty() && is_menu() {
            map.restore_menu_controls(settings);
        }
        map
    }

    fn of_seat(&mut self, seat: usize) -> Option<&mut IndexMap<Name, Vec<InputBinding>>> {
        if seat == 0 { Some(&mut self.actions) } else { self.seats.get_mut(seat - 1) }
    }

    fn restore_menu_controls(&mut self, settings: &GameSettings) {
        let of_menus = || MENU_ACTIONS.iter().filter_map(|action| settings.actions.get_key_value(*action));
        let is_reserved = |control: &InputBinding| of_menus().any(|(_, controls)| controls.contains(control));
        let authored = std::iter::once(&settings.actions).chain(&settings.seats);
        for (present, authored) in std::iter::once(&mut self.actions).chain(&mut self.seats).zip(authored) {
            for (action, controls) in present.iter_mut() {
                controls.retain(|control| !is_reserved(control));
                controls.extend(authored.get(action).into_iter().flatten().copied().filter(is_reserved));
            }
        }
    }
}

/// The slot's controls with the player's changes, which the top world holds.
pub(crate) fn present_controls(settings: &GameSettings, top: &World, slot: ControlSlot<'_>) -> Vec<InputBinding> {
    changed_controls(settings, changes_in(top), slot)
}

pub(super) fn authored_controls(settings: &GameSettings, slot: ControlSlot<'_>) -> Vec<InputBinding> {
    let of_seat = if slot.seat == 0 { Some(&settings.actions) } else { settings.seats.get(slot.seat - 1) };
    let controls = of_seat.and_then(|actions| actions.get(slot.action)).into_iter().flatten().copied();
    controls.filter(|control| ControlDevice::of(*control) == slot.device).collect()
}

/// Whether the action keeps this control whatever the player does.
pub(super) fn is_fixed(action: &str, control: InputBinding) -> bool {
    control == InputBinding::Key("Escape") || action == "click" && control == InputBinding::Mouse("left")
}

/// A change that names only controls which do not exist, or that leaves no way to pause, counts for nothing.
pub(super) fn changed_controls(
    settings: &GameSettings,
    changes: &[ControlChange],
    slot: ControlSlot<'_>,
) -> Vec<InputBinding> {
    let authored = authored_controls(settings, slot);
    let Some(change) = changes.iter().rfind(|change| change.slot() == slot) else { return authored };
    let known = change.controls.iter().filter_map(|name| InputBinding::parse(name).ok());
    let mut controls: Vec<_> = known.filter(|control| ControlDevice::of(*control) == slot.device).collect();
    if controls.is_empty() && !change.controls.is_empty() {
        return authored;
    }
    for control in &authored {
        if is_fixed(slot.action, *control) && !controls.contains(control) {
            controls.push(*control);
        }
    }
    if controls.is_empty() && slot.action == "pause" { authored } else { controls }
}
