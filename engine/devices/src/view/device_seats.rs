//! Which seat each key and gamepad belongs to.

use std::collections::{BTreeMap, BTreeSet};

use weft_content::{DeviceKind, InputBinding};
use weft_data::components::Seat;
use weft_data::schema::Name;
use weft_features::ControlMap;
use weft_sim::Game;

/// How many players share this machine's keyboard and gamepads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LocalPlayers {
    /// As many as the game has key bindings for, if it uses seats at all.
    #[default]
    Several,
    /// One player, as in a networked game.
    One,
    /// Two players with a view each. This view takes the devices of the given seat.
    SideBySide(u8),
}

/// Who plays at this view.
#[derive(Clone, Copy, Default)]
pub(super) struct ViewSeats {
    pub players: LocalPlayers,
    /// This machine's seat in a networked game, and else 0.
    pub own_seat: u8,
}

/// The state of every key, button and stick, and the seat that each gamepad has.
#[derive(Default)]
pub(super) struct DeviceSeats {
    /// By control and gamepad number. The number is 0 for the keyboard and the mouse.
    pub strengths: BTreeMap<(InputBinding, usize), f32>,
    /// The seat of each gamepad that has been used.
    pub pad_seats: BTreeMap<usize, u8>,
    /// The controls that press nothing until they have been released, since their press went to something else.
    pub muted: BTreeSet<(InputBinding, usize)>,
    /// What each seat has used last.
    pub kinds: BTreeMap<u8, DeviceKind>,
}

impl LocalPlayers {
    /// The seat in the game that a gamepad plays, or `None` if it belongs to the other of two views. `device_seat` is its
    /// seat on this machine, and `own_seat` is this machine's in a networked game, and else 0.
    pub fn game_seat(self, game: &Game, device_seat: u8, own_seat: u8) -> Option<u8> {
        match self {
            Self::SideBySide(side) => (side == device_seat).then_some(own_seat),
            Self::Several if device_seat > 0 && device_seat < self.seat_count(game) => Some(device_seat),
            _ => Some(own_seat),
        }
    }

    /// How many seats the devices are shared among.
    pub(super) fn seat_count(self, game: &Game) -> u8 {
        let settings = &game.program().game;
        let has_seats = || settings.lists_seats || game.world().iter::<&Seat>().any(|(_, seat)| seat.number > 0);
        match self {
            Self::SideBySide(_) => 2,
            Self::Several if has_seats() => settings.seats.len() as u8 + 1,
            _ => 1,
        }
    }
}

impl DeviceSeats {
    /// Called for each press of a gamepad's button. A new gamepad takes the first seat that has none, and Select moves
    /// it to the next seat, unless the game binds that button.
    pub fn assign_pad(&mut self, pad: usize, control: InputBinding, map: &ControlMap, seats: u8) {
        let free = (0..seats).find(|seat| self.pad_seats.values().all(|taken| taken != seat)).unwrap_or(0);
        let is_moved =
            control == InputBinding::Pad("select") && map.actions.values().flatten().all(|bound| *bound != control);
        let seat = self.pad_seats.entry(pad).or_insert(free);
        *seat = ((u16::from(*seat) + u16::from(is_moved)) % u16::from(seats)) as u8;
    }

    /// Notes the kind of device for the seat that the control belongs to.
    pub fn note_use(&mut self, map: &ControlMap, is_taken: &[bool], control: InputBinding, pad: usize) {
        let drives =
            |seat: &u8| map.actions.keys().any(|action| self.applies(map, is_taken, *seat, action, control, pad));
        let seat = (0..is_taken.len() as u8).find(drives).unwrap_or(0);
        self.kinds.insert(seat, if control.is_on_pad() { DeviceKind::Pad } else { DeviceKind::Keyboard });
    }

    /// Mutes each control that is down and has gained an action, so that a change of the controls presses nothing.
    pub fn mute_reassigned(&mut self, old: &ControlMap, new: &ControlMap) {
        let pairs = || std::iter::once((&old.actions, &new.actions)).chain(old.seats.iter().zip(&new.seats));
        let has_gained = |control: &InputBinding| {
            pairs().any(|(old, new)| {
                let had = |action: &Name| old.get(action).is_some_and(|controls| controls.contains(control));
                new.iter().any(|(action, controls)| controls.contains(control) && !had(action))
            })
        };
        let down = self.strengths.iter().filter(|((control, _), strength)| **strength > 0.0 && has_gained(control));
        self.muted.extend(down.map(|(key, _)| *key));
    }

    /// The strength of an action for one seat. `is_taken` is by seat: a key that seat 0 shares with another seat stays
    /// seat 0's until that seat is taken.
    pub fn strength(&self, map: &ControlMap, is_taken: &[bool], seat: u8, action: &Name) -> f32 {
        self.strengths
            .iter()
            .filter(|(key, _)| !self.muted.contains(key) && self.applies(map, is_taken, seat, action, key.0, key.1))
            .map(|(_, strength)| *strength)
            .fold(0.0, f32::max)
    }

    fn applies(
        &self,
        map: &ControlMap,
        is_taken: &[bool],
        seat: u8,
        action: &Name,
        control: InputBinding,
        pad: usize,
    ) -> bool {
        let is_of_first_seat = map.actions.get(action).is_some_and(|controls| controls.contains(&control));
        let keys_of = |seat: usize| map.seats.get(seat.wrapping_sub(1));
        match (control, keys_of(seat.into())) {
            (InputBinding::Pad(_), _) => {
                let pad_seat = self.pad_seats.get(&pad).filter(|pad_seat| usize::from(**pad_seat) < is_taken.len());
                pad_seat.map_or(0, |pad_seat| *pad_seat) == seat && is_of_first_seat
            }
            (_, Some(keys)) => {
                keys.get(action).is_some_and(|keys| keys.contains(&control))
                    && (is_taken[usize::from(seat)] || map.actions.values().all(|bound| !bound.contains(&control)))
            }
            (_, None) => {
                let others = (1..is_taken.len()).filter(|other| is_taken[*other]).filter_map(keys_of);
                seat == 0
                    && is_of_first_seat
                    && others.flat_map(|keys| keys.values()).all(|bound| !bound.contains(&control))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use weft_content::Files;
    use weft_sim::PluginSet;

    fn settings() -> ControlMap {
        let files = Files::from_iter([("game.json", "{ seats: [{ left: ['A', 'J'] }] }")]);
        ControlMap::authored(&PluginSet::new(|_| {}).load(&files).game)
    }

    #[test]
    fn a_shared_key_goes_to_the_second_seat_once_that_is_taken() {
        let left = |key, is_taken: [bool; 2]| {
            let devices =
                DeviceSeats { strengths: [((InputBinding::Key(key), 0), 1.0)].into(), ..DeviceSeats::default() };
            [0, 1].map(|seat| devices.strength(&settings(), &is_taken, seat, &"left".into()))
        };
        assert_eq!(
            [left("A", [true, false]), left("J", [true, false]), left("A", [true, true])],
            [[1.0, 0.0], [0.0, 1.0], [0.0, 1.0]]
        );
    }

    #[test]
    fn the_second_gamepad_takes_the_second_seat_and_select_moves_it_on() {
        let (settings, mut devices, south) = (settings(), DeviceSeats::default(), InputBinding::Pad("south"));
        for pad in [7, 3] {
            devices.assign_pad(pad, south, &settings, 2);
        }
        devices.strengths.insert((south, 3), 1.0);
        let jumps = |devices: &DeviceSeats| {
            [0, 1].map(|seat| devices.strength(&settings, &[true, false], seat, &"jump".into()))
        };
        assert_eq!(jumps(&devices), [0.0, 1.0]);
        devices.assign_pad(3, InputBinding::Pad("select"), &settings, 2);
        assert_eq!(jumps(&devices), [1.0, 0.0]);
    }
}
