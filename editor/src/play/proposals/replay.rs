//! Plays a playtest once, and keeps what its proposals are made from.

use weft_engine::content::{Expectation, Playtest};
use weft_engine::prelude::*;
use weft_engine::sim::{EntitySource, Origin, Runner};

use crate::play::running_game::hero;

/// A world as it was after some number of steps.
#[derive(Clone)]
pub struct Moment {
    pub step: u64,
    pub world: World,
}

/// A world of the run, when it was first on top and when last.
pub struct WorldVisit {
    pub name: Name,
    pub first: Moment,
    pub last: Moment,
    /// In a world with no hero, the first entity that the input has moved.
    pub steered: Option<Name>,
}

/// The peak of a hero's jump.
pub struct JumpPeak {
    pub world: Name,
    pub hero: Name,
    pub step: u64,
    pub y: f32,
    pub height: f32,
}

/// What was seen of a run.
#[derive(Default)]
pub struct RunSummary {
    /// In the order in which they were last on top.
    pub visits: Vec<WorldVisit>,
    /// The top world at the end, unless the game has ended.
    pub last_world: Option<Name>,
    pub highest_jump: Option<JumpPeak>,
    pub held_pins: Vec<(u64, Expectation)>,
    pub broken_pins: Vec<(u64, Expectation)>,
    /// The step and the id of each change by hand whose entity was not there.
    pub missed_edits: Vec<(u64, Name)>,
    /// The height at which the hero last stood.
    floor: Option<f32>,
    /// The hero has left that floor by a jump, and is still rising.
    is_jumping: bool,
}

impl RunSummary {
    /// Plays as a playtest's verdict does. `None` if `is_wanted` turns false.
    pub fn of(game: Game, playtest: &Playtest, is_wanted: &dyn Fn() -> bool) -> Option<Self> {
        let mut runner = Runner::new(game, Saves::default(), Some(playtest.clone()));
        let mut summary = Self::default();
        let mut pins = playtest.expectations.iter().peekable();
        // The same game with no further input, which shows what the input moves.
        let mut idle: Option<Runner> = None;
        for step in 0..=playtest.ticks {
            if !is_wanted() {
                return None;
            }
            if step > 0 {
                runner.step();
                runner.game.take_outbox();
            }
            let due: Vec<_> = std::iter::from_fn(|| pins.next_if(|(at, _)| *at <= step)).collect();
            summary.check_pins(&due, &runner.game);
            let edited = playtest.assignments.iter().map(|(at, edit)| (at, &edit.entity));
            for (_, id) in
                edited.chain(playtest.removals.iter().map(|(at, id)| (at, id))).filter(|(at, _)| **at == step)
            {
                if runner.game.world().find(id).is_none() {
                    summary.missed_edits.push((step, id.clone()));
                }
            }
            summary.last_world = runner.game.stack().last().copied().cloned();
            let name = runner.game.worlds().last().map(|(name, _)| name.clone()).unwrap_or_default();
            summary.follow_jump(&name, step, runner.game.world());
            let is_entered = summary.visits.last().is_none_or(|visit| visit.name != name);
            let visit = summary.visit(name, Moment { step, world: runner.game.world().clone() });
            if is_entered {
                let is_needed =
                    visit.steered.is_none() && !playtest.inputs.is_empty() && hero(&visit.last.world).is_none();
                idle = is_needed.then(|| Runner::new(runner.game.clone(), Saves::default(), None));
            } else if let Some(twin) = &mut idle {
                twin.step();
                twin.game.take_outbox();
                visit.steered = first_moved(&visit.last.world, twin.game.world());
                idle.take_if(|twin| visit.steered.is_some() || twin.game.stack() != runner.game.stack());
            }
        }
        Some(summary)
    }

    /// The two bounds of a range hold or break together.
    fn check_pins(&mut self, pins: &[&(u64, Expectation)], game: &Game) {
        let is_same_field = |(_, one): &&(u64, _), (_, other): &&(u64, _)| match (one, other) {
            (Expectation::Field { entity, field, .. }, Expectation::Field { entity: same, field: again, .. }) => {
                entity == same && field.split('.').take(2).eq(again.split('.').take(2))
            }
            _ => false,
        };
        for group in pins.chunk_by(is_same_field) {
            let holds = group.iter().all(|(_, pin)| game.meets(pin));
            let list = if holds { &mut self.held_pins } else { &mut self.broken_pins };
            list.extend(group.iter().copied().cloned());
        }
    }

    fn visit(&mut self, name: Name, now: Moment) -> &mut WorldVisit {
        let visit = match self.visits.iter().rposition(|visit| visit.name == name) {
            Some(index) => WorldVisit { last: now, ..self.visits.remove(index) },
            None => WorldVisit { name, first: now.clone(), last: now, steered: None },
        };
        self.visits.push_mut(visit)
    }

    fn follow_jump(&mut self, name: &Name, step: u64, world: &World) {
        let is_same_world = self.visits.last().is_some_and(|visit| visit.name == *name);
        let found =
            hero(world).and_then(|hero| Some((hero, world.get::<Platformer>(hero)?, world.get::<Transform>(hero)?)));
        let Some((entity, mover, transform)) = found.filter(|_| is_same_world) else {
            (self.floor, self.is_jumping) = (None, false);
            return;
        };
        let y = transform.position.y;
        if mover.grounded {
            (self.floor, self.is_jumping) = (Some(y), false);
            return;
        }
        let Some(floor) = self.floor else { return };
        let is_rising =
            world.get::<Body>(entity).is_some_and(|body| body.velocity.y < 0.0) && !mover.climbing && !mover.swimming;
        let was_jumping = self.is_jumping;
        self.is_jumping = is_rising && (was_jumping || mover.jump);
        if self.is_jumping && self.highest_jump.as_ref().is_none_or(|peak| floor - y > peak.height + 0.01) {
            let hero = world.id(entity).unwrap_or_default();
            self.highest_jump = Some(JumpPeak { world: name.clone(), hero, step, y, height: floor - y });
        } else if was_jumping && !self.is_jumping {
            self.floor = None;
        }
    }
}

/// The entities that come from a world's file, with their ids.
pub fn written_entities(world: &World) -> impl Iterator<Item = (Entity, Name)> {
    let is_written = |entity: &Entity| {
        world.get::<Origin>(*entity).is_some_and(|origin| matches!(origin.source, EntitySource::World(_)))
    };
    world.entities().filter(is_written).filter_map(|entity| Some((entity, world.id(entity)?)))
}

/// The id of an entity that is elsewhere in `world` than in `other`, and as high in the tree as any such.
fn first_moved(world: &World, other: &World) -> Option<Name> {
    let has_moved = |(entity, id): &(Entity, Name)| {
        let position = |world: &World, entity| world.get::<Transform>(entity).map(|transform| transform.position);
        other.find(id).is_some_and(|twin| position(world, *entity) != position(other, twin))
    };
    let moved = written_entities(world).filter(has_moved);
    moved.min_by_key(|(entity, _)| world.lineage(*entity).count()).map(|(_, id)| id)
}
