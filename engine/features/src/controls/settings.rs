//! The player's changes to the controls.

use weft_content::{GAME_ID, InputBinding};
use weft_data::ecs::World;
use weft_data::schema::Name;
use weft_derive::{Component, Field};
use weft_sim::Registry;

/// The controls that the player has changed. A `rebind` adds it to `game` when that lacks it.
#[derive(Component, Clone)]
#[component(name = "controls", group = "Interface", keep = Settings)]
pub(super) struct ControlSettings {
    /// Only what differs from the game's own controls, so that an update's other controls come through.
    #[field(advanced)]
    pub changes: Vec<ControlChange>,
}

#[derive(Field, Clone)]
pub(super) struct ControlChange {
    /// Whose controls are changed.
    #[field(hint = Action)]
    pub action: Name,
    /// Which of its controls.
    pub device: ControlDevice,
    /// The seat at this keyboard whose keys they are. All gamepads have the same controls.
    #[field(min = 0.0, max = 7.0)]
    pub seat: i64,
    /// The controls that it has instead, such as `K`, `mouse:right` or `pad:north`.
    pub controls: Vec<Name>,
}

/// One of the two sets of an action's controls.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
pub enum ControlDevice {
    /// The keyboard and the mouse.
    Keys,
    /// A gamepad.
    Pad,
}

impl ControlDevice {
    /// The device that has this control.
    pub fn of(control: InputBinding) -> Self {
        if control.is_on_pad() { Self::Pad } else { Self::Keys }
    }
}

/// The controls of one action, on one device, for one seat.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ControlSlot<'a> {
    pub action: &'a str,
    pub device: ControlDevice,
    /// 0 for a gamepad.
    pub seat: usize,
}

impl<'a> ControlSlot<'a> {
    pub fn new(action: &'a str, device: ControlDevice, seat: i64) -> Self {
        let seat = if device == ControlDevice::Pad { 0 } else { usize::try_from(seat).unwrap_or(0) };
        Self { action, device, seat }
    }
}

impl ControlChange {
    pub fn slot(&self) -> ControlSlot<'_> {
        ControlSlot::new(&self.action, self.device, self.seat)
    }
}

/// The player's changes, which the top world's `game` holds.
pub(super) fn changes_in(top: &World) -> &[ControlChange] {
    top.find(GAME_ID).and_then(|game| top.get::<ControlSettings>(game)).map_or(&[], |settings| &settings.changes)
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<ControlSettings>().check(|settings, check| {
        for (index, change) in settings.changes.iter().enumerate() {
            for error in change.controls.iter().filter_map(|name| InputBinding::parse(name).err()) {
                check.warning(&format!("changes.{index}.controls"), error.to_string());
            }
        }
    });
}
