//! Steps a game as every host does: feed the playtest, run the tick, serve saves.

use weft_content::Playtest;

use crate::{Failure, Game, Replay, Saves};

/// A game with its saved games and, perhaps, a playtest that plays it.
#[derive(Clone)]
pub struct Runner {
    /// The game.
    pub game: Game,
    pub(crate) saves: Saves,
    replay: Option<Replay>,
}

impl Runner {
    /// Tells the game which slots exist.
    pub fn new(mut game: Game, saves: Saves, playtest: Option<Playtest>) -> Self {
        saves.announce(&mut game);
        let replay = playtest.map(|playtest| Replay::new(playtest, &game));
        Self { game, saves, replay }
    }

    /// Runs one tick.
    pub fn step(&mut self) {
        if let Some(replay) = &mut self.replay {
            replay.feed(&mut self.game);
        }
        self.game.step();
        self.saves.serve(&mut self.game);
    }

    /// The steps that remain of the playtest, if there is one.
    pub fn steps_left(&self) -> Option<u64> {
        self.replay.as_ref().map(Replay::steps_left)
    }

    /// Plays the playtest to its end, and returns each expectation that did not hold.
    pub fn play_through(&mut self) -> Vec<Failure> {
        self.play_while(&|| true)
    }

    /// The same, but it gives up once it is no longer wanted.
    pub fn play_while(&mut self, is_wanted: &dyn Fn() -> bool) -> Vec<Failure> {
        let check =
            |runner: &Self| runner.replay.as_ref().map(|replay| replay.failures(&runner.game)).unwrap_or_default();
        let mut failures = check(self);
        while self.steps_left().is_some_and(|left| left > 0) && is_wanted() {
            self.step();
            failures.extend(check(self));
        }
        failures
    }
}
