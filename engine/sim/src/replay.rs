//! Feeds a playtest's input to a game, and checks what it expects.

use std::fmt;

use weft_content::{Comparison, Diagnostic, Expectation, GAME_ID, Playtest, Setting};
use weft_data::schema::{Cells, Field, Name, Tile, Value};

use crate::ids::{hide_generated, visit_links};
use crate::spawn::unbound;
use crate::{FieldPath, Game};

/// An expectation that did not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// After how many steps.
    pub tick: u64,
    /// What should have held.
    pub expected: String,
    /// What was found.
    pub actual: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "at tick {}: expected {}, but {}", self.tick, self.expected, self.actual)
    }
}

/// A place in a playtest. It counts steps itself, since loading a saved game sets the game's own count back.
#[derive(Clone, Debug)]
pub struct Replay {
    playtest: Playtest,
    steps: u64,
}

impl Replay {
    /// Begins at the tick that `game` has reached.
    pub fn new(playtest: Playtest, game: &Game) -> Self {
        Self { playtest, steps: game.tick() }
    }

    /// Gives the game the input for its next step. Call it once before each.
    pub fn feed(&mut self, game: &mut Game) {
        due(&self.playtest.settings, self.steps).for_each(|setting| game.set(setting));
        due(&self.playtest.inputs, self.steps).for_each(|change| game.input(change));
        self.steps += 1;
    }

    /// The steps that remain of the playtest.
    pub fn steps_left(&self) -> u64 {
        self.playtest.ticks.saturating_sub(self.steps)
    }

    /// Checks what is expected after the steps so far.
    pub fn failures(&self, game: &Game) -> Vec<Failure> {
        let failed = due(&self.playtest.expectations, self.steps).filter_map(|expectation| check(expectation, game));
        failed.map(|(expected, actual)| Failure { tick: self.steps, expected, actual }).collect()
    }
}

pub(crate) fn due<T>(timeline: &[(u64, T)], tick: u64) -> impl Iterator<Item = &T> {
    timeline[timeline.partition_point(|(at, _)| *at < tick)..]
        .iter()
        .take_while(move |(at, _)| *at == tick)
        .map(|(_, item)| item)
}

impl Game {
    /// Writes a field between ticks. One that is not there, or does not take the value, becomes a diagnostic.
    pub(crate) fn set(&mut self, Setting { entity, field, value }: &Setting) {
        if let Some((component, _)) = field.split_once('.').filter(|_| entity == GAME_ID) {
            self.ensure_settings_component(component);
        }
        let world = self.world_mut();
        let written = FieldPath::parse(field)
            .ok()
            .zip(world.find(entity))
            .and_then(|(path, target)| path.write(world, target, value.clone()));
        if written.is_none() {
            self.shared
                .outbox
                .report(Diagnostic::error("playtest", format!("`{entity}.{field}` cannot be set to {value}")));
        }
    }
}

/// What was expected and what was found, if they differ.
fn check(expectation: &Expectation, game: &Game) -> Option<(String, String)> {
    let world = game.world();
    let compare = |subject: String, is: Comparison, wanted: &Value, actual: Result<Value, String>| {
        let expected = format!("{subject} {} {}", is.to_value(), wanted.to_json());
        match actual {
            Ok(actual) => (!is.holds(&actual, wanted)).then(|| (expected, format!("it is {}", actual.to_json()))),
            Err(cause) => Some((expected, cause)),
        }
    };
    match expectation {
        Expectation::Field { entity: id, field, is, value } => {
            let read = || {
                let path = FieldPath::parse(field)?;
                path.resolve(&game.program().schemas)?;
                let entity = world.find(id).ok_or_else(|| format!("there is no entity `{id}`"))?;
                let mut value =
                    unbound(world, &path.read(world, entity).ok_or_else(|| format!("`{id}` has no `{field}`"))?);
                visit_links(&mut value, &mut hide_generated);
                Ok(value)
            };
            compare(format!("{id}.{field}"), *is, value, read())
        }
        Expectation::Tile { entity: id, cell, is, tile } => {
            let spelt = |tile: Option<Tile>| tile.map_or(Value::Null, |tile| tile.to_string().as_str().into());
            let read = || {
                let entity = world.find(id).ok_or_else(|| format!("there is no entity `{id}`"))?;
                let cells = world.field(entity, "tilemap", "cells").as_ref().and_then(Cells::from_value);
                Ok(spelt(cells.ok_or_else(|| format!("`{id}` has no `tilemap`"))?.get(*cell)))
            };
            compare(format!("the tile in cell {},{} of `{id}`", cell.x, cell.y), *is, &spelt(*tile), read())
        }
        Expectation::Count { tag, is, count } => {
            let actual = if game.has_ended() { 0 } else { world.tagged(tag).count() as i64 };
            compare(format!("the count of `{tag}`"), *is, &Value::Int(*count), Ok(Value::Int(actual)))
        }
        Expectation::World(wanted) => {
            let value = |name: Option<&Name>| name.cloned().map_or(Value::Null, Value::Text);
            compare(
                "the world".into(),
                Comparison::Equal,
                &value(wanted.as_ref()),
                Ok(value(game.stack().last().copied())),
            )
        }
    }
}
