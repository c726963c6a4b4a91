//! Checks a playtest's expectations against a game.

use std::fmt;

use weft_content::{Comparison, Expectation};
use weft_data::schema::{Cells, Field as _, Name, Tile, Value};

use crate::entities::captured::to_unbound;
use crate::entities::field_path::{FieldPath, FieldPathError};
use crate::entities::ids::{hide_generated, visit_links};
use crate::game::state::Game;

/// An expectation of a playtest that did not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FailedExpectation {
    /// The number of steps after which it was checked.
    pub tick: u64,
    /// What should have held.
    pub expected: String,
    /// What was found.
    pub actual: String,
}

impl fmt::Display for FailedExpectation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "at tick {}: expected {}, but {}", self.tick, self.expected, self.actual)
    }
}

/// Why the value that an expectation names could not be read.
#[derive(Debug, thiserror::Error)]
enum LookupError {
    #[error(transparent)]
    Path(#[from] FieldPathError),
    #[error("there is no entity `{0}`")]
    NoEntity(Name),
    #[error("`{id}` has no `{field}`")]
    NoField { id: Name, field: Name },
}

impl Game {
    /// Whether an expectation holds now.
    pub fn meets(&self, expectation: &Expectation) -> bool {
        check_expectation(expectation, self).is_none()
    }
}

/// `None` if the expectation holds, or else descriptions of what was expected and what was found.
pub(crate) fn check_expectation(expectation: &Expectation, game: &Game) -> Option<(String, String)> {
    let world = game.world();
    let compare = |subject: String, is: Comparison, wanted: &Value, actual: Result<Value, LookupError>| {
        let expected = format!("{subject} {} {}", is.to_value(), wanted.to_json());
        match actual {
            Ok(actual) => (!is.holds(&actual, wanted)).then(|| (expected, format!("it is {}", actual.to_json()))),
            Err(error) => Some((expected, error.to_string())),
        }
    };
    match expectation {
        Expectation::Field { entity: id, field, is, value } => {
            let read = || {
                let path = FieldPath::parse(field)?;
                path.resolve(&game.program().schemas)?;
                let entity = world.find(id).ok_or_else(|| LookupError::NoEntity(id.clone()))?;
                let mut value = to_unbound(
                    world,
                    &path
                        .read(world, entity)
                        .ok_or_else(|| LookupError::NoField { id: id.clone(), field: field.clone() })?,
                );
                visit_links(&mut value, &mut hide_generated);
                Ok(value)
            };
            compare(format!("{id}.{field}"), *is, value, read())
        }
        Expectation::Tile { entity: id, cell, is, tile } => {
            let to_text = |tile: Option<Tile>| tile.map_or(Value::Null, |tile| tile.to_string().as_str().into());
            let read = || {
                let entity = world.find(id).ok_or_else(|| LookupError::NoEntity(id.clone()))?;
                let cells = world.field(entity, "tilemap", "cells").as_ref().and_then(Cells::from_value);
                Ok(to_text(
                    cells.ok_or_else(|| LookupError::NoField { id: id.clone(), field: "tilemap".into() })?.get(*cell),
                ))
            };
            compare(format!("the tile in cell {},{} of `{id}`", cell.x, cell.y), *is, &to_text(*tile), read())
        }
        Expectation::Exists { entity: id, exists } => {
            let word = |exists| if exists { "there" } else { "gone" };
            let actual = world.find(id).is_some();
            (actual != *exists).then(|| (format!("`{id}` to be {}", word(*exists)), format!("it is {}", word(actual))))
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
