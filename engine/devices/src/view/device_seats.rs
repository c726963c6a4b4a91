//! Which seat each key and gamepad belongs to.

use std::collections::BTreeMap;

use weft_content::{Binding, GameSettings};
use weft_data::components::Seat;
use weft_data::schema::Name;
use weft_sim::Game;

/// Who sits at this machine's devices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sitters {
    /// As many as the game has keys for, if it has seats at all.
    #[default]
    Several,
    /// One, as over a network.
    One,
    /// One of two, who has the devices of this seat and plays in a view of their own.
    Beside(u8),
}

/// The strength of each control, and for a gamepad's, that pad's number.
#[derive(Default)]
pub(super) struct Devices {
    pub strengths: BTreeMap<(Binding, usize), f32>,
    /// The seat of each gamepad that has been used.
    pub pads: BTreeMap<usize, u8>,
}

impl Sitters {
    /// How many seats the devices are shared among.
    pub(super) fn count(self, game: &Game) -> u8 {
        let settings = &game.program().game;
        let has_seats = || settings.lists_seats || game.world().iter::<&Seat>().any(|(_, seat)| seat.number > 0);
        match self {
            Self::Beside(_) => 2,
            Self::Several if has_seats() => settings.seats.len() as u8 + 1,
            _ => 1,
        }
    }
}

impl Devices {
    /// A gamepad takes the first seat that has none. Unless the game uses that button, Select moves it to the next.
    pub fn press_on_pad(&mut self, pad: usize, control: Binding, settings: &GameSettings, seats: u8) {
        let free = (0..seats).find(|seat| self.pads.values().all(|taken| taken != seat)).unwrap_or(0);
        let moves =
            control == Binding::Pad("select") && settings.actions.values().flatten().all(|bound| *bound != control);
        let seat = self.pads.entry(pad).or_insert(free);
        *seat = ((u16::from(*seat) + u16::from(moves)) % u16::from(seats)) as u8;
    }

    /// `is_playing` tells for each seat whether it is taken. A key that seat 0 has too stays seat 0's until then.
    pub fn strength(&self, settings: &GameSettings, is_playing: &[bool], seat: u8, action: &Name) -> f32 {
        let of_first = settings.actions.get(action).map_or(&[][..], Vec::as_slice);
        let keys_of = |seat: usize| settings.seats.get(seat.wrapping_sub(1));
        let counts = |control: &Binding, pad: usize| match (control, keys_of(seat.into())) {
            (Binding::Pad(_), _) => {
                let own = self.pads.get(&pad).filter(|own| usize::from(**own) < is_playing.len());
                own.map_or(0, |own| *own) == seat && of_first.contains(control)
            }
            (_, Some(keys)) => {
                keys.get(action).is_some_and(|keys| keys.contains(control))
                    && (is_playing[usize::from(seat)]
                        || settings.actions.values().all(|bound| !bound.contains(control)))
            }
            (_, None) => {
                let others = (1..is_playing.len()).filter(|other| is_playing[*other]).filter_map(keys_of);
                seat == 0
                    && of_first.contains(control)
                    && others.flat_map(|keys| keys.values()).all(|bound| !bound.contains(control))
            }
        };
        self.strengths
            .iter()
            .filter(|((control, pad), _)| counts(control, *pad))
            .map(|(_, strength)| *strength)
            .fold(0.0, f32::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use weft_content::Files;
    use weft_sim::PluginSet;

    fn settings() -> GameSettings {
        let files = Files::from_iter([("game.json", "{ seats: [{ left: ['A', 'J'] }] }")]);
        PluginSet::new(|_| {}).load(&files).game.clone()
    }

    #[test]
    fn a_shared_key_goes_to_the_second_seat_once_that_is_taken() {
        let left = |key, is_playing: [bool; 2]| {
            let devices = Devices { strengths: [((Binding::Key(key), 0), 1.0)].into(), ..Devices::default() };
            [0, 1].map(|seat| devices.strength(&settings(), &is_playing, seat, &"left".into()))
        };
        assert_eq!(
            [left("A", [true, false]), left("J", [true, false]), left("A", [true, true])],
            [[1.0, 0.0], [0.0, 1.0], [0.0, 1.0]]
        );
    }

    #[test]
    fn the_second_gamepad_takes_the_second_seat_and_select_moves_it_on() {
        let (settings, mut devices, south) = (settings(), Devices::default(), Binding::Pad("south"));
        [7, 3].into_iter().for_each(|pad| devices.press_on_pad(pad, south, &settings, 2));
        devices.strengths.insert((south, 3), 1.0);
        let jumps =
            |devices: &Devices| [0, 1].map(|seat| devices.strength(&settings, &[true, false], seat, &"jump".into()));
        assert_eq!(jumps(&devices), [0.0, 1.0]);
        devices.press_on_pad(3, Binding::Pad("select"), &settings, 2);
        assert_eq!(jumps(&devices), [1.0, 0.0]);
    }
}
