//! The tracks of the buses. A bus is made when a sound first plays on it.

use std::collections::BTreeMap;
use std::time::Duration;

use kira::command::{CommandWriter, command_writer_and_reader};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{Decibels, ResourceLimitReached, Tween};
use weft_data::draw::{BusMix, Soundscape};
use weft_data::schema::Name;

use super::bus_effect::{BusEffect, BusLevels, MAX_BUSES, SoundingBuses};
use super::voice::MixerVoice;

/// Above the mixer's own caps, since voices that fade out hold their slots.
const VOICES_PER_TRACK: usize = 256;

/// Which of the player's volumes a sound obeys.
#[derive(Clone, Copy)]
pub(super) enum VolumeGroup {
    Effects,
    Music,
}

struct BusTrack {
    name: Name,
    track: TrackHandle,
    /// One track for each [`VolumeGroup`].
    groups: [TrackHandle; 2],
    levels: BusLevels,
    new_levels: CommandWriter<BusLevels>,
}

pub(super) struct BusTracks {
    /// The parent of the master bus.
    root: TrackHandle,
    /// The master bus comes first, and holds the tracks of the others.
    buses: Vec<BusTrack>,
    sounding: SoundingBuses,
    mixes: BTreeMap<Name, BusMix>,
    /// For each [`VolumeGroup`].
    volumes: [f32; 2],
}

fn decibels(factor: f32) -> Decibels {
    if factor > 0.0 { Decibels(20.0 * factor.log10()) } else { Decibels::SILENCE }
}

fn tween() -> Tween {
    Tween { duration: Duration::from_millis(30), ..Tween::default() }
}

impl BusTracks {
    pub fn new(root: TrackHandle) -> Self {
        Self { root, buses: Vec::new(), sounding: SoundingBuses::default(), mixes: BTreeMap::new(), volumes: [1.0; 2] }
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        if is_paused { self.root.pause(tween()) } else { self.root.resume(tween()) }
    }

    /// Takes over the soundscape's volumes and the settings of its buses.
    pub fn follow(&mut self, soundscape: &Soundscape) {
        let volumes = [soundscape.effects_volume, soundscape.music_volume];
        if std::mem::replace(&mut self.volumes, volumes) != volumes {
            for bus in &mut self.buses {
                for (group, volume) in bus.groups.iter_mut().zip(volumes) {
                    group.set_volume(decibels(volume), tween());
                }
            }
        }
        if self.mixes != soundscape.buses {
            self.mixes.clone_from(&soundscape.buses);
            self.send_levels();
        }
    }

    /// Starts a voice, and returns whether there was room for it. The empty name stands for the group's own bus.
    pub fn play(&mut self, bus: &str, group: VolumeGroup, voice: MixerVoice) -> bool {
        let own = [BusMix::EFFECTS, BusMix::MUSIC][group as usize];
        let is_usable = !bus.is_empty() && !self.lacks_room_for(bus);
        let index = self.find_or_add(BusMix::MASTER).and_then(|_| self.find_or_add(if is_usable { bus } else { own }));
        index.is_ok_and(|index| self.buses[index].groups[group as usize].play(voice).is_ok())
    }

    /// Whether `bus` would be one too many, so that its sounds play on a built-in bus.
    pub fn lacks_room_for(&self, bus: &str) -> bool {
        let is_own = |name: &str| !name.is_empty() && !BusMix::BUILT_IN.contains(&name);
        let own_count = || self.buses.iter().filter(|known| is_own(&known.name)).count();
        is_own(bus) && self.index_of(bus).is_none() && own_count() + BusMix::BUILT_IN.len() >= MAX_BUSES
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.buses.iter().position(|bus| bus.name == name)
    }

    fn levels_of(&self, name: &str) -> BusLevels {
        BusLevels::new(self.mixes.get(name).unwrap_or(&BusMix::default()), |other| self.index_of(other))
    }

    fn send_levels(&mut self) {
        for index in 0..self.buses.len() {
            let levels = self.levels_of(&self.buses[index].name);
            let bus = &mut self.buses[index];
            if std::mem::replace(&mut bus.levels, levels) != levels {
                bus.new_levels.write(levels);
            }
        }
    }

    fn find_or_add(&mut self, name: &str) -> Result<usize, ResourceLimitReached> {
        if let Some(index) = self.index_of(name) {
            return Ok(index);
        }
        let (index, levels) = (self.buses.len(), self.levels_of(name));
        let (new_levels, reader) = command_writer_and_reader();
        let effect = BusEffect::new(index, self.sounding.clone(), levels, reader);
        let parent = self.buses.first_mut().map_or(&mut self.root, |master| &mut master.track);
        let mut track = parent.add_sub_track(TrackBuilder::new().with_built_effect(Box::new(effect)))?;
        let [effects, music] = self.volumes.map(|volume| {
            track.add_sub_track(TrackBuilder::new().volume(decibels(volume)).sound_capacity(VOICES_PER_TRACK))
        });
        self.buses.push(BusTrack { name: name.into(), track, groups: [effects?, music?], levels, new_levels });
        // Other buses may dip under the new one.
        self.send_levels();
        Ok(index)
    }
}
