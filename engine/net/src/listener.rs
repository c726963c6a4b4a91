//! What one guest may know, what it has, and so what its next update says.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use weft_data::draw::Sound;
use weft_data::ecs::{BitSet, World};
use weft_data::schema::{Entity, Name};
use weft_features::Zones;
use weft_sim::{Game, Program};

use crate::Delivery;
use crate::manifest::changed_files;
use crate::mirror::{Mirror, WorldMirror};
use crate::wire::{News, ToGuest, Update, WorldNews, encode};

/// A larger update spans so many packets that it would seldom arrive whole.
const LARGEST_UNRELIABLE: usize = 2400;
/// With so much on its way a guest gets no more, and the changes meanwhile merge into one update.
const MOST_IN_FLIGHT: usize = 256 << 10;
/// A sound that is so many ticks late is not worth hearing.
const SOUND_LIFE: u64 = 30;

pub(crate) struct Listener {
    pub seat: u8,
    /// The newest update that it has, or is sure to get.
    pub base: u64,
    /// The reliable updates that it has not confirmed, with their sizes.
    in_flight: VecDeque<(u64, usize)>,
    program: Arc<Program>,
    sights: Vec<Sight>,
    sounds: VecDeque<(u64, Sound)>,
}

/// Its knowledge of one world.
#[derive(Default)]
struct Sight {
    /// Of the mirror that it follows.
    of: u64,
    epoch: u64,
    shown: BitSet,
    /// The slots that have come, gone or been reshaped for it, and in which update.
    flips: BTreeMap<u32, u64>,
    zones: BTreeSet<Entity>,
}

impl Listener {
    pub fn new(seat: u8, program: &Arc<Program>) -> Self {
        let (in_flight, sights, sounds) = Default::default();
        Self { seat, base: 0, in_flight, program: program.clone(), sights, sounds }
    }

    pub fn confirm(&mut self, update: u64) {
        self.base = self.base.max(update);
        self.in_flight.retain(|(number, _)| *number > update);
    }

    /// The top world's epoch, as the guest knows it.
    pub fn epoch(&self) -> u64 {
        self.sights.last().map_or(0, |sight| sight.epoch)
    }

    /// Whether the guest has been told of this slot of the top world.
    pub fn is_shown(&self, slot: u32) -> bool {
        self.sights.last().is_some_and(|sight| sight.shown.contains(slot))
    }

    /// Call this for each update of the mirror. Each sound comes with the zones that it was made in.
    pub fn follow(&mut self, mirror: &Mirror, worlds: &[(&World, Zones)], sounds: &[(Sound, Vec<Entity>)]) {
        self.sights.resize_with(worlds.len(), Sight::default);
        for ((sight, known), (world, zones)) in self.sights.iter_mut().zip(&mirror.worlds).zip(worlds) {
            sight.flips.retain(|_, flipped| *flipped > self.base);
            sight.follow(known, world, zones, self.seat, mirror.now);
        }
        let is_heard =
            |zones: &[Entity]| self.sights.last().is_some_and(|top| zones.iter().all(|zone| top.zones.contains(zone)));
        self.sounds
            .extend(sounds.iter().filter(|(_, zones)| is_heard(zones)).map(|(sound, _)| (mirror.now, sound.clone())));
        self.sounds.retain(|(made, _)| *made > self.base && made + SOUND_LIFE > mirror.now);
    }

    /// `None` while the guest is too far behind. The last update is always made, and must arrive.
    pub fn update(&mut self, mirror: &Mirror, game: &Game, deeds: u64, is_last: bool) -> Option<(Delivery, Vec<u8>)> {
        if !is_last && self.in_flight.iter().map(|(_, size)| size).sum::<usize>() > MOST_IN_FLIGHT {
            return None;
        }
        let old = std::mem::replace(&mut self.program, game.program().clone());
        let files = if Arc::ptr_eq(&old, &self.program) { Vec::new() } else { changed_files(&old, &self.program) };
        let worlds = self.sights.iter().zip(&mirror.worlds).zip(game.worlds());
        let stack = worlds.map(|((sight, known), (name, _))| sight.news(known, name, self.seat, self.base)).collect();
        let must_arrive = is_last || !files.is_empty();
        let bytes = encode(&ToGuest::Update(Update {
            number: mirror.now,
            base: self.base,
            seat: self.seat,
            deeds,
            files,
            stack,
            sounds: self.sounds.iter().cloned().collect(),
            has_ended: game.has_ended(),
        }));
        if !must_arrive && bytes.len() <= LARGEST_UNRELIABLE {
            return Some((Delivery::Unreliable, bytes));
        }
        self.base = mirror.now;
        self.in_flight.push_back((mirror.now, bytes.len()));
        Some((Delivery::Reliable, bytes))
    }
}

impl Sight {
    fn follow(&mut self, mirror: &WorldMirror, world: &World, zones: &Zones, seat: u8, now: u64) {
        let entered = zones.heard_by(seat);
        let reshaped = if self.of == mirror.epoch {
            mirror.reshaped.clone()
        } else {
            *self = Self { of: mirror.epoch, epoch: now, ..Self::default() };
            mirror.known.keys().copied().collect()
        };
        let crossed = entered.symmetric_difference(&self.zones).filter(|zone| world.contains(**zone));
        let doubtful = world.with_descendants(crossed.map(|zone| zone.index).collect()).or(&reshaped);
        self.zones = entered;
        for slot in doubtful.iter() {
            let may_know = mirror
                .known
                .get(&slot)
                .is_some_and(|known| zones.among(world.lineage(known.entity())).all(|zone| self.zones.contains(&zone)));
            if may_know != self.shown.contains(slot) || may_know && reshaped.contains(slot) {
                self.flips.insert(slot, now);
                if may_know { _ = self.shown.insert(slot) } else { self.shown.remove(slot) }
            }
        }
    }

    fn news(&self, mirror: &WorldMirror, name: &Name, seat: u8, base: u64) -> WorldNews {
        let known = |slot: &u32| mirror.known.get(slot).filter(|_| self.shown.contains(*slot));
        let flipped = self
            .flips
            .keys()
            .map(|slot| (*slot, known(slot).map_or(News::Gone, |known| News::Whole(Box::new(known.whole(seat))))));
        let changed = mirror.recent.iter().filter(|(slot, changed)| **changed > base && !self.flips.contains_key(slot));
        let changed = changed.filter_map(|(slot, _)| {
            let parts = known(slot)?.changed_after(base, seat);
            (!parts.is_empty()).then_some((*slot, News::Fields(parts)))
        });
        WorldNews {
            epoch: self.epoch,
            name: (self.epoch > base).then(|| name.clone()),
            entities: flipped.chain(changed).collect(),
        }
    }
}
