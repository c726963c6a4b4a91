//! Finds the world that an id in a playtest means, by playing the playtest.

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;
use weft_engine::sim::Runner;

use crate::document::mentions::{Mention, MentionLocation};
use crate::document::model::Model;
use crate::document::plain;

/// Plays a playtest, and returns its top world after each number of steps.
pub(super) fn worlds_by_step(model: &Model, file: &ProjectFile) -> Vec<Option<Name>> {
    let (playtest, _) = model.read_playtest(file);
    let Ok(game) = Game::new(&model.program, &Start::from(&playtest)) else { return Vec::new() };
    let mut runner = Runner::new(game, Saves::default(), Some(playtest));
    let mut worlds = vec![runner.game.stack().last().copied().cloned()];
    while runner.steps_left().is_some_and(|left| left > 0) {
        runner.step();
        worlds.push(runner.game.stack().last().copied().cloned());
    }
    worlds
}

/// The world in which the input, setting or expectation that holds `mention` applies.
pub(super) fn world_at<'a>(file: &ProjectFile, mention: &Mention, worlds: &'a [Option<Name>]) -> Option<&'a Name> {
    let (MentionLocation::Value(path) | MentionLocation::Key(path)) = &mention.location else { return None };
    let written =
        plain::lookup(file.root()?, path.get(..2)?)?.get("tick").and_then(|tick| tick.to_string().parse().ok());
    let step = written.unwrap_or(if path[0] == "expect".into() { worlds.len().checked_sub(1)? } else { 0 });
    worlds.get(step)?.as_ref()
}
