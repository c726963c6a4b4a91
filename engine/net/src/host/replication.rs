//! One guest's replication state: its baseline, its interest sets, and from those its next delta update.

use std::collections::VecDeque;
use std::sync::Arc;

use weft_data::draw::Sound;
use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_features::InterestZones;
use weft_sim::{Game, Program};

use super::interest::InterestSet;
use super::snapshot::GameSnapshot;
use crate::protocol::codec::encode;
use crate::protocol::manifest::changed_files;
use crate::protocol::messages::{DeltaUpdate, ToGuest};
use crate::transport::Delivery;

/// A larger update spans so many packets that it would seldom arrive whole, so it goes reliably.
const MAX_UNRELIABLE_BYTES: usize = 2400;
/// While more than this is unacknowledged a guest gets no updates, and the changes meanwhile merge into one.
const MAX_IN_FLIGHT_BYTES: usize = 256 << 10;
/// An older sound is not worth playing, and is no longer resent.
const MAX_SOUND_AGE_TICKS: u64 = 30;
/// Of one tick's sounds with a position, a guest is sent this many.
const MAX_PLACED_SOUNDS: usize = 256;

pub(super) struct ReplicationState {
    pub seat: u8,
    /// The newest update that the guest acknowledged, or that was sent reliably. Deltas are against it.
    pub baseline: u64,
    /// The sequence number and size of each reliable update that the guest has not acknowledged.
    in_flight: VecDeque<(u64, usize)>,
    /// The program whose files the guest has, or has been sent.
    program: Arc<Program>,
    /// One for each world of the stack, from the bottom up.
    interest_sets: Vec<InterestSet>,
    /// The sounds that are newer than the baseline, each with the update in which it started.
    sounds: VecDeque<(u64, Sound)>,
}

impl ReplicationState {
    pub fn new(seat: u8, program: &Arc<Program>) -> Self {
        Self {
            seat,
            baseline: 0,
            in_flight: VecDeque::new(),
            program: program.clone(),
            interest_sets: Vec::new(),
            sounds: VecDeque::new(),
        }
    }

    pub fn acknowledge(&mut self, ack: u64) {
        self.baseline = self.baseline.max(ack);
        self.in_flight.retain(|(sequence, _)| *sequence > ack);
    }

    /// The top world's epoch, as the guest knows it.
    pub fn top_epoch(&self) -> u64 {
        self.interest_sets.last().map_or(0, InterestSet::epoch)
    }

    /// Whether the entity at this index of the top world is replicated to the guest.
    pub fn is_in_interest(&self, index: u32) -> bool {
        self.interest_sets.last().is_some_and(|top| top.contains(index))
    }

    /// Must see every snapshot, even when no update is sent. Each sound comes with the zones that it was made in.
    pub fn update_interest(
        &mut self,
        snapshot: &GameSnapshot,
        worlds: &[(&World, InterestZones)],
        sounds: &[(Sound, Vec<Entity>)],
    ) {
        let sequence = snapshot.sequence;
        self.interest_sets.resize_with(worlds.len(), InterestSet::default);
        for ((interest, snapshot), (world, zones)) in self.interest_sets.iter_mut().zip(&snapshot.worlds).zip(worlds) {
            interest.clear_dirty_up_to(self.baseline);
            interest.update(snapshot, world, zones, self.seat, sequence);
        }
        let mut placed_count = 0;
        for (sound, zones) in sounds {
            let is_wanted = match sound {
                Sound::Rumble { seat: Some(seat), .. } => *seat == self.seat,
                _ => self.interest_sets.last().is_some_and(|top| top.is_in_all_zones(zones)),
            };
            let is_placed = is_wanted && matches!(sound, Sound::Placed { .. });
            placed_count += usize::from(is_placed);
            if is_wanted && (!is_placed || placed_count <= MAX_PLACED_SOUNDS) {
                self.sounds.push_back((sequence, sound.clone()));
            }
        }
        self.sounds.retain(|(started, _)| *started > self.baseline && started + MAX_SOUND_AGE_TICKS > sequence);
    }

    /// The guest's next update and the channel for it, or `None` while too much is in flight. The last update of a
    /// session is always made, and is reliable.
    pub fn encode_update(
        &mut self,
        snapshot: &GameSnapshot,
        game: &Game,
        input_ack: u64,
        is_last: bool,
    ) -> Option<(Delivery, Vec<u8>)> {
        if !is_last && self.in_flight.iter().map(|(_, size)| size).sum::<usize>() > MAX_IN_FLIGHT_BYTES {
            return None;
        }
        let old = std::mem::replace(&mut self.program, game.program().clone());
        let files = if Arc::ptr_eq(&old, &self.program) { Vec::new() } else { changed_files(&old, &self.program) };
        let worlds = self.interest_sets.iter().zip(&snapshot.worlds).zip(game.worlds());
        let worlds = worlds.map(|((interest, world), (name, _))| interest.delta(world, name, self.seat, self.baseline));
        let must_arrive = is_last || !files.is_empty();
        let bytes = encode(&ToGuest::Update(DeltaUpdate {
            sequence: snapshot.sequence,
            baseline: self.baseline,
            seat: self.seat,
            input_ack,
            files,
            worlds: worlds.collect(),
            sounds: self.sounds.iter().cloned().collect(),
            has_ended: game.has_ended(),
        }));
        if !must_arrive && bytes.len() <= MAX_UNRELIABLE_BYTES {
            return Some((Delivery::Unreliable, bytes));
        }
        // A reliable update is sure to arrive, so later deltas can build on it before its ack.
        self.baseline = snapshot.sequence;
        self.in_flight.push_back((snapshot.sequence, bytes.len()));
        Some((Delivery::Reliable, bytes))
    }
}
