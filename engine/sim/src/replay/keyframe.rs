//! The compact snapshot of a game that a recording keeps.

use weft_data::ecs::PackedWorld;

use super::runner::Runner;
use crate::game::state::Game;

/// Estimates for the solver and other resources, which a keyframe cannot measure.
const BASE_BYTES: usize = 24_000;

const BYTES_PER_ENTITY: usize = 680;

pub(crate) struct Keyframe {
    runner_without_worlds: Runner,
    /// From the bottom up.
    worlds: Vec<PackedWorld>,
}

impl Keyframe {
    /// Leaves out what is not part of the run: the outbox, the probe, and input that has not been stepped.
    pub fn take(runner: &mut Runner) -> Self {
        let mut live_worlds: Vec<_> = runner.game.worlds_mut().map(std::mem::take).collect();
        let mut runner_without_worlds = runner.clone();
        let worlds = live_worlds.iter_mut().map(|world| world.pack()).collect();
        for (world, live) in runner.game.worlds_mut().zip(live_worlds) {
            *world = live;
        }
        runner_without_worlds.game.top.state.resources.detach();
        runner_without_worlds.game.take_outbox();
        runner_without_worlds.game.discard_pending_input();
        runner_without_worlds.game.set_probe(None);
        Self { runner_without_worlds, worlds }
    }

    pub fn restore(&self, runner: &mut Runner) {
        let mut old = std::mem::replace(runner, self.runner_without_worlds.clone());
        let mut reusable = old.game.worlds_mut().map(std::mem::take);
        for (world, packed) in runner.game.worlds_mut().zip(&self.worlds) {
            *world = packed.unpack(reusable.next());
        }
    }

    /// An estimate of the memory that this keyframe does not share with the one before it.
    pub fn bytes_beyond(&self, earlier: Option<&Self>) -> usize {
        let worlds = self.worlds.iter().enumerate();
        let row_bytes: usize =
            worlds.map(|(index, own)| own.unshared_bytes(earlier.and_then(|earlier| earlier.worlds.get(index)))).sum();
        // The keyframes of one transition share the picture of the old worlds.
        let is_new = |game: &&Game| earlier.and_then(Self::leaving).is_none_or(|other| !std::ptr::eq(*game, other));
        let leaving = self.leaving().filter(is_new).map_or(0, |game| game.world().entity_count());
        row_bytes + BASE_BYTES + (self.worlds.last().map_or(0, PackedWorld::entity_count) + leaving) * BYTES_PER_ENTITY
    }

    fn leaving(&self) -> Option<&Game> {
        self.runner_without_worlds.game.leaving.as_deref()
    }
}
