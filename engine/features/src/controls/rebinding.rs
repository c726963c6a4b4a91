//! Gives an action another control, and settles what that does to the others.

use smol_str::ToSmolStr;
use weft_content::{GAME_ID, GameSettings, InputBinding};
use weft_data::ecs::World;

use super::map::{MENU_ACTIONS, authored_controls, changed_controls, is_fixed};
use super::settings::{ControlChange, ControlDevice, ControlSettings, ControlSlot, changes_in};

/// Makes `control` the only one of the slot. Another action that had it loses it, and if that was its last, takes over
/// one that the slot had. `seats` is the number of seats at the keyboard whose keys can clash.
///
/// Returns false, and changes nothing, if that would leave no way to pause.
pub(crate) fn rebind(
    settings: &GameSettings,
    top: &mut World,
    slot: ControlSlot<'_>,
    control: InputBinding,
    seats: usize,
) -> bool {
    let mut changes = changes_in(top).to_vec();
    let mut freed = changed_controls(settings, &changes, slot);
    freed.retain(|old| *old != control && !is_fixed(slot.action, *old));
    let seats = if slot.device == ControlDevice::Pad { 1 } else { seats };
    let all = (0..seats).flat_map(|seat| settings.actions.keys().map(move |action| (action.as_str(), seat)));
    let all: Vec<_> = all.map(|(action, seat)| ControlSlot { action, device: slot.device, seat }).collect();
    for &other in all.iter().filter(|other| clashes(settings, slot, **other)) {
        let mut controls = changed_controls(settings, &changes, other);
        if !controls.contains(&control) {
            continue;
        }
        controls.retain(|kept| *kept != control);
        if controls.is_empty() {
            let is_taken = |old: &InputBinding| {
                let mut rivals = all.iter().filter(|third| **third != slot && clashes(settings, other, **third));
                rivals.any(|third| changed_controls(settings, &changes, *third).contains(old))
            };
            // A control that two actions share is better than none.
            controls.extend(freed.iter().find(|old| !is_taken(old)).or(freed.first()));
        }
        if controls.is_empty() && other.action == "pause" && other.seat == 0 {
            return false;
        }
        set(settings, &mut changes, other, &controls);
    }
    set(settings, &mut changes, slot, &[control]);
    store(top, changes);
    true
}

/// Takes back all of the player's changes.
pub(crate) fn reset(top: &mut World) {
    if !changes_in(top).is_empty() {
        store(top, Vec::new());
    }
}

/// Whether two slots must not share a control. They may if the game itself has them share one, and `accept` and `click`
/// share with all that does not work a menu.
fn clashes(settings: &GameSettings, one: ControlSlot<'_>, other: ControlSlot<'_>) -> bool {
    if one.seat != other.seat {
        return true;
    }
    let is_for_menus_only =
        |first: &str, second: &str| first == "click" || first == "accept" && !MENU_ACTIONS.contains(&second);
    let own = authored_controls(settings, one);
    one != other
        && !is_for_menus_only(one.action, other.action)
        && !is_for_menus_only(other.action, one.action)
        && authored_controls(settings, other).iter().all(|control| !own.contains(control))
}

fn set(settings: &GameSettings, changes: &mut Vec<ControlChange>, slot: ControlSlot<'_>, controls: &[InputBinding]) {
    changes.retain(|change| change.slot() != slot);
    if controls != authored_controls(settings, slot) {
        let chosen = controls.iter().filter(|control| !is_fixed(slot.action, **control));
        changes.push(ControlChange {
            action: slot.action.into(),
            device: slot.device,
            seat: slot.seat as i64,
            controls: chosen.map(ToSmolStr::to_smolstr).collect(),
        });
    }
}

fn store(top: &mut World, changes: Vec<ControlChange>) {
    if let Some(game) = top.find(GAME_ID) {
        top.insert(game, ControlSettings { changes });
    }
}
