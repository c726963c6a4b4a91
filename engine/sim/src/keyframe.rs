//! A game as a recording keeps it.

use weft_data::ecs::PackedWorld;

use crate::Runner;

/// What the solver and other resources are taken to hold, since a keyframe cannot measure them.
const BYTES_OF_ANY: usize = 24_000;
const BYTES_FOR_EACH_ENTITY: usize = 680;

pub(crate) struct Keyframe {
    /// Its worlds are empty.
    rest: Runner,
    /// From the bottom up.
    worlds: Vec<PackedWorld>,
}

impl Keyframe {
    /// Leaves out what is no part of the run: the outbox, the probe, and input that has not been stepped.
    pub fn take(runner: &mut Runner) -> Self {
        let mut own: Vec<_> = runner.game.worlds_mut().map(std::mem::take).collect();
        let (mut rest, worlds) = (runner.clone(), own.iter_mut().map(|world| world.pack()).collect());
        runner.game.worlds_mut().zip(own).for_each(|(place, world)| *place = world);
        rest.game.top.state.resources.detach();
        rest.game.take_outbox();
        rest.game.withdraw_input();
        rest.game.set_probe(None);
        Self { rest, worlds }
    }

    pub fn restore(&self, runner: &mut Runner) {
        let mut old = std::mem::replace(runner, self.rest.clone());
        let mut spent = old.game.worlds_mut().map(std::mem::take);
        runner.game.worlds_mut().zip(&self.worlds).for_each(|(place, world)| *place = world.unpack(spent.next()));
    }

    /// About what it adds to the one before it.
    pub fn bytes_beyond(&self, earlier: Option<&Self>) -> usize {
        let worlds = self.worlds.iter().enumerate();
        let of_rows: usize =
            worlds.map(|(place, own)| own.unshared_bytes(earlier.and_then(|one| one.worlds.get(place)))).sum();
        of_rows + BYTES_OF_ANY + self.worlds.last().map_or(0, PackedWorld::entity_count) * BYTES_FOR_EACH_ENTITY
    }
}
