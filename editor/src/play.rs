//! The game that Play runs. It reads the documents, and never writes one.

use std::sync::Arc;

use weft_engine::prelude::*;
use weft_engine::tooling::{GameView, Runner};

use crate::document::{Edited, Scope};

/// A bound on what a chatty script can fill the Problems panel with.
const MOST_LINES: usize = 500;

pub struct Play {
    pub view: GameView,
    /// The viewport that shows it.
    pub scope: Scope,
}

/// What the last Play had to tell. It stays after Stop, to be read.
#[derive(Default)]
pub struct Console {
    pub faults: Vec<Diagnostic>,
    pub log: Vec<String>,
}

impl Console {
    pub fn add(&mut self, outbox: Outbox) {
        self.faults
            .extend(outbox.diagnostics.into_iter().filter(|fault| !self.faults.contains(fault)).collect::<Vec<_>>());
        self.log.extend(outbox.log);
        self.log.drain(..self.log.len().saturating_sub(MOST_LINES));
    }
}

impl Play {
    /// Starts in the world that `scope` is, or else in the game's first. The hero starts at `place`, if there is one.
    pub fn start(program: &Arc<Program>, scope: &Scope, place: Option<Vec2>) -> Edited<Self> {
        if let Some(error) = program.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            return Err(format!("The game cannot start: {error}"));
        }
        let start = if let Scope::World(name) = scope { Start::in_world(name) } else { Start::default() };
        let mut game = Game::new(program, &start).map_err(|error| error.to_string())?;
        if let Some(place) = place {
            move_hero(game.world_mut(), place)
                .ok_or("This world has no hero: nothing in it is steered by the player")?;
        }
        Ok(Self { view: GameView::new(Runner::new(game, Saves::default(), None)), scope: scope.clone() })
    }

    /// Goes on with new content, unless that has errors.
    pub fn follow(&mut self, program: &Arc<Program>) {
        let game = &mut self.view.runner.game;
        if !Arc::ptr_eq(game.program(), program) && !program.has_errors() {
            game.patch(program);
        }
    }
}

fn move_hero(world: &mut World, place: Vec2) -> Option<()> {
    let jumper = world.iter::<&Platformer>().find(|(_, hero)| hero.input).map(|(entity, _)| entity);
    let walker = || world.iter::<&Topdown>().find(|(_, hero)| hero.input).map(|(entity, _)| entity);
    let hero = jumper.or_else(walker).or_else(|| world.tagged("player").next())?;
    let position = world.parent_transform(hero).unapply(place);
    world.get_mut::<Transform>(hero)?.position = position;
    Some(())
}
