//! Steps a game as every host does: feed the playtest, run the tick, serve saves.

use weft_content::Playtest;

use super::expectations::FailedExpectation;
use super::playtest::PlaytestCursor;
use crate::game::state::Game;
use crate::save::storage::saves::Saves;

/// A game with its save slots and, optionally, a playtest that supplies its input.
#[derive(Clone)]
pub struct Runner {
    /// The game.
    pub game: Game,
    pub(crate) saves: Saves,
    cursor: Option<PlaytestCursor>,
}

impl Runner {
    /// Wraps a game, and tells it which slots hold a saved game.
    pub fn new(mut game: Game, saves: Saves, playtest: Option<Playtest>) -> Self {
        saves.announce(&mut game);
        let cursor = playtest.map(|playtest| PlaytestCursor::new(playtest, &game));
        Self { game, saves, cursor }
    }

    /// Runs one tick.
    pub fn step(&mut self) {
        if let Some(cursor) = &mut self.cursor {
            cursor.feed(&mut self.game);
        }
        self.game.step();
        self.saves.serve(&mut self.game);
    }

    /// The steps that remain of the playtest, if there is one.
    pub fn steps_left(&self) -> Option<u64> {
        self.cursor.as_ref().map(PlaytestCursor::steps_left)
    }

    /// Plays the playtest to its end, and returns each expectation that did not hold.
    pub fn play_through(&mut self) -> Vec<FailedExpectation> {
        self.play_while(&|| true)
    }

    /// Like [`Runner::play_through`], but stops early once `is_wanted` returns false.
    pub fn play_while(&mut self, is_wanted: &dyn Fn() -> bool) -> Vec<FailedExpectation> {
        let check =
            |runner: &Self| runner.cursor.as_ref().map(|cursor| cursor.failures(&runner.game)).unwrap_or_default();
        let mut failures = check(self);
        while self.steps_left().is_some_and(|left| left > 0) && is_wanted() {
            self.step();
            failures.extend(check(self));
        }
        failures
    }
}
