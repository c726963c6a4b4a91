//! Reads a playtest: recorded input, and what must come of it.

use std::cmp::Ordering;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use weft_data::schema::{Cells, Color, Field as _, FieldSchema, FieldType, Name, Record, Tile, Value};
use weft_derive::Field;

use crate::blueprint::{EntitySpec, GAME_ID, Vocabulary};
use crate::reader::Reader;
use crate::settings::{GameSettings, bounded};
use crate::suggestion;

const LAST_SEAT: f64 = 255.0;

/// A run that can be repeated.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Playtest {
    /// Where it starts, if not in the game's first world.
    pub world: Option<Name>,
    /// Seeds the random numbers.
    pub seed: u64,
    /// The entity where the world's travellers start.
    pub at: Option<Name>,
    /// How many steps it takes: as written, or else up to its last input or expectation.
    pub ticks: u64,
    /// Each change of input with the tick before which it is made, in order.
    pub inputs: Vec<(u64, InputChange)>,
    /// Fields that are set by hand, each with the tick before which that is done, in order.
    pub settings: Vec<(u64, Setting)>,
    /// Each expectation with the number of steps after which it must hold, in order.
    pub expectations: Vec<(u64, Expectation)>,
    /// The entity `game` with the starting components.
    pub game: Option<Arc<EntitySpec>>,
    pub written_game: Option<Value>,
}

/// A field of a running entity, and its new value.
#[derive(Field, Clone, Debug, PartialEq)]
pub struct Setting {
    /// The entity's id.
    pub entity: Name,
    /// `component.field`, and perhaps a part.
    pub field: Name,
    /// What it is set to.
    pub value: Value,
}

/// What a seat did between two ticks. Presses come first, so a press and a release together are a tap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputChange {
    /// Whose input it is.
    pub seat: u8,
    /// Actions that go to full strength.
    pub press: Vec<Name>,
    /// Actions that go to zero.
    pub release: Vec<Name>,
    /// Actions that go to a strength between 0 and 1.
    pub strength: Vec<(Name, f32)>,
    /// The pointer's new place in the view.
    pub pointer: Option<Vec2>,
    /// Takes the seat, as any input does, or with `false` leaves it.
    pub is_present: Option<bool>,
    /// Where a guest has moved the entities, by id, that `authority` lends to it.
    pub places: Vec<(Name, Vec2)>,
}

impl InputChange {
    /// Takes a seat, or leaves it.
    pub fn presence(seat: u8, is_present: bool) -> Self {
        Self { seat, is_present: Some(is_present), ..Self::default() }
    }
}

/// Something that must hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Expectation {
    /// A field of an entity compares to a value.
    Field {
        /// The entity's id.
        entity: Name,
        /// `component.field`, and perhaps a part.
        field: Name,
        /// How to compare.
        is: Comparison,
        /// What to compare with.
        value: Value,
    },
    /// So many entities have a tag.
    Count {
        /// The tag.
        tag: Name,
        /// How to compare.
        is: Comparison,
        /// What to compare with.
        count: i64,
    },
    /// A cell of a layer holds a tile, or does not.
    Tile {
        /// The id of the entity with the `tilemap`.
        entity: Name,
        /// Its column and row.
        cell: IVec2,
        /// Equal or not equal.
        is: Comparison,
        /// `None` for an empty cell.
        tile: Option<Tile>,
    },
    /// This world is on top; `None` if the game has ended.
    World(Option<Name>),
}

/// How two values are compared, in rules and playtests.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// The same.
    #[field(name = "==")]
    Equal,
    /// Anything else.
    #[field(name = "!=")]
    NotEqual,
    /// Below.
    #[field(name = "<")]
    Less,
    /// Below or the same.
    #[field(name = "<=")]
    AtMost,
    /// Above.
    #[field(name = ">")]
    Greater,
    /// Above or the same.
    #[field(name = ">=")]
    AtLeast,
}

impl Comparison {
    /// Whether `actual` stands so to `written`, which may be in the plain form.
    pub fn holds(self, actual: &Value, written: &Value) -> bool {
        let order = match (actual, written) {
            (Value::Int(actual), Value::Int(written)) => Some(actual.cmp(written)),
            (Value::Text(actual), Value::Text(written)) => Some(actual.cmp(written)),
            (Value::Color(actual), Value::Text(written)) => {
                (Color::parse(written) == Some(*actual)).then_some(Ordering::Equal)
            }
            _ => match actual.as_number().zip(written.as_number()) {
                Some((actual, written)) => actual.partial_cmp(&written),
                None => (actual == written
                    || actual.to_json() == written.to_json()
                        && !matches!((actual, written), (Value::Entity(_), _) | (_, Value::Entity(_))))
                .then_some(Ordering::Equal),
            },
        };
        match self {
            Self::Equal => order == Some(Ordering::Equal),
            Self::NotEqual => order != Some(Ordering::Equal),
            Self::Less => order == Some(Ordering::Less),
            Self::AtMost => order.is_some_and(Ordering::is_le),
            Self::Greater => order == Some(Ordering::Greater),
            Self::AtLeast => order.is_some_and(Ordering::is_ge),
        }
    }
}

impl Playtest {
    pub(crate) fn read(reader: &mut Reader<'_>, words: Vocabulary<'_>, game: &GameSettings) -> Self {
        let root = reader.root(&["world", "seed", "ticks", "game", "at", "inputs", "set", "expect"]);
        let read_input = |reader: &mut Reader<'_>, written: &Value| read_input(reader, written, game);
        let mut inputs =
            reader.member(&root, "inputs", |reader, written| reader.items(written, read_input)).unwrap_or_default();
        inputs.sort_by_key(|(tick, _)| *tick);
        let mut settings =
            reader.member(&root, "set", |reader, written| reader.items(written, read_setting)).unwrap_or_default();
        settings.sort_by_key(|(tick, _)| *tick);
        let ticks = reader.member(&root, "ticks", read_tick);
        let read_expectation = |reader: &mut Reader<'_>, written: &Value| read_expectation(reader, written, ticks);
        let expectations = reader
            .member(&root, "expect", |reader, written| reader.items(written, read_expectation))
            .unwrap_or_default();
        let last_mentioned =
            inputs.iter().map(|(tick, _)| tick + 1).chain(expectations.iter().filter_map(|(tick, _)| *tick)).max();
        let ticks = ticks.or(last_mentioned).unwrap_or(0);
        let mut expectations: Vec<_> =
            expectations.into_iter().map(|(tick, expectation)| (tick.unwrap_or(ticks), expectation)).collect();
        expectations.sort_by_key(|(tick, _)| *tick);
        let game = reader.member(&root, "game", |reader, written| {
            let mut blueprint = game.blueprint.clone();
            blueprint.apply_components(written, reader, words);
            blueprint.flatten(&GAME_ID.into(), None, words.schemas).into_iter().next().map(Arc::new)
        });
        Self {
            world: reader.member(&root, "world", Reader::world_name),
            seed: reader.member(&root, "seed", Reader::parse::<i64>).unwrap_or(0).cast_unsigned(),
            at: reader.member(&root, "at", Reader::text),
            ticks,
            inputs,
            settings,
            expectations,
            game,
            written_game: root.get("game").cloned(),
        }
    }
}

fn read_tick(reader: &mut Reader<'_>, written: &Value) -> Option<u64> {
    bounded(reader, "tick", written, 0.0, f64::MAX).map(i64::cast_unsigned)
}

fn read_setting(reader: &mut Reader<'_>, written: &Value) -> Option<(u64, Setting)> {
    let mut record = reader.record(written)?.clone();
    let tick = reader.member(&record, "tick", read_tick).unwrap_or(0);
    record.remove("tick");
    if ["entity", "field", "value"].iter().any(|key| record.get(key).is_none()) {
        return reader.fail("a setting needs `entity`, `field` and `value`");
    }
    Some((tick, reader.parse(&Value::Record(record))?))
}

fn read_input(reader: &mut Reader<'_>, written: &Value, game: &GameSettings) -> Option<(u64, InputChange)> {
    let record = reader.record(written)?;
    reader.check_keys(record, &["tick", "seat", "press", "release", "strength", "pointer", "present", "places", "doc"]);
    let known = |reader: &mut Reader<'_>, action: Name| match game.actions.contains_key(&action) {
        true => Some(action),
        false => reader.fail(format!("there is no action `{action}`{}", suggestion(&action, game.actions.keys()))),
    };
    let mut actions = |key| {
        let read = |reader: &mut Reader<'_>, written: &Value| {
            reader.names(written)?.into_iter().map(|action| known(reader, action)).collect()
        };
        reader.member(record, key, read).unwrap_or_default()
    };
    let mut change = InputChange { press: actions("press"), release: actions("release"), ..InputChange::default() };
    reader.member(record, "strength", |reader, written| {
        reader.members(written, |reader, action, written| {
            change.strength.extend(known(reader, action.clone()).zip(bounded(reader, "strength", written, 0.0, 1.0)));
        })
    });
    change.pointer = reader.member(record, "pointer", Reader::parse);
    change.is_present = reader.member(record, "present", Reader::parse);
    reader.member(record, "places", |reader, written| {
        reader.members(written, |reader, id, written| {
            change.places.extend(reader.parse(written).map(|place| (id.clone(), place)))
        })
    });
    change.seat = reader
        .member(record, "seat", |reader, written| bounded::<i64>(reader, "seat", written, 0.0, LAST_SEAT))
        .unwrap_or(0) as u8;
    Some((reader.member(record, "tick", read_tick).unwrap_or(0), change))
}

fn read_expectation(
    reader: &mut Reader<'_>,
    written: &Value,
    ticks: Option<u64>,
) -> Option<(Option<u64>, Expectation)> {
    let record: &Record = reader.record(written)?;
    reader.check_keys(
        record,
        &["tick", "entity", "field", "is", "value", "cell", "tile", "tag", "count", "world", "doc"],
    );
    let tick = reader.member(record, "tick", |reader, written| match (read_tick(reader, written)?, ticks) {
        (tick, Some(ticks)) if tick > ticks => {
            reader.fail(format!("the playtest ends after {ticks} ticks, so tick {tick} never comes"))
        }
        (tick, _) => Some(tick),
    });
    let is = reader.member(record, "is", Reader::parse).unwrap_or_default();
    let has = |key| record.get(key).is_some();
    let expectation = if has("field") && has("value") {
        let (entity, field) =
            (reader.member(record, "entity", Reader::text), reader.member(record, "field", Reader::text)?);
        let value = reader.member(record, "value", Reader::parse)?;
        match (entity, field.strip_prefix("game.")) {
            (_, Some(field)) => Expectation::Field { entity: GAME_ID.into(), field: field.into(), is, value },
            (Some(entity), None) => Expectation::Field { entity, field, is, value },
            (None, None) => return reader.fail("say which `entity` has this field"),
        }
    } else if has("cell") || has("tile") {
        read_tile_expectation(reader, record, is)?
    } else if has("tag") && has("count") {
        Expectation::Count {
            tag: reader.member(record, "tag", Reader::text)?,
            is,
            count: reader.member(record, "count", Reader::parse)?,
        }
    } else if has("world") {
        let world = FieldSchema::new("world", FieldType::World);
        Expectation::World(Name::from_value(
            &reader.member(record, "world", |reader, written| reader.value(&world, written, &Value::Null))?,
        ))
    } else {
        return reader.fail(
            "an expectation needs `entity`, `field` and `value`, or `entity`, `cell` and `tile`, or `tag` and `count`, or `world`",
        );
    };
    Some((tick, expectation))
}

fn read_tile_expectation(reader: &mut Reader<'_>, record: &Record, is: Comparison) -> Option<Expectation> {
    if ["entity", "cell", "tile"].iter().any(|key| record.get(key).is_none()) {
        return reader.fail("to expect a tile, give the layer's `entity`, the `cell`, and the `tile` or null for none");
    }
    let entity = reader.member(record, "entity", Reader::text);
    let cell = reader.member(record, "cell", read_cell);
    let tile = reader.member(record, "tile", |reader, written| match written {
        Value::Null => Some(None),
        Value::Text(text) if text == "." => Some(None),
        Value::Text(text) if !text.is_empty() => match text.parse() {
            Ok(tile) => Some(Some(tile)),
            Err(cause) => reader.fail::<Option<Tile>>(cause),
        },
        _ => reader.expected("a tile such as \"3,1\", or null for an empty cell", written),
    });
    if !matches!(is, Comparison::Equal | Comparison::NotEqual) {
        return reader.at("is", |reader| reader.fail("tiles have no order; compare them with `==` or `!=`"));
    }
    Some(Expectation::Tile { entity: entity?, cell: cell?, is, tile: tile? })
}

fn read_cell(reader: &mut Reader<'_>, written: &Value) -> Option<IVec2> {
    let cell: Vec2 = reader.parse(written)?;
    if cell != cell.floor() {
        return reader.expected("a column and a row in whole numbers", written);
    }
    if !Cells::reaches(cell.as_ivec2()) {
        return reader.fail(format!("a layer has no cell more than {} from its origin", Cells::REACH));
    }
    Some(cell.as_ivec2())
}
