//! Reads and validates a playtest's file.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use weft_data::schema::{Cells, Field as _, FieldSchema, FieldType, Name, Record, Tile, Value};

use super::{Comparison, Expectation, FieldAssignment, InputChange, Playtest, TextEdit};
use crate::diagnostic::suggestion;
use crate::resolve::{Definitions, GAME_ID, GameSettings, InputBinding, ValueReader};

const MAX_SEAT: f64 = 255.0;
const INPUT_KEYS: [&str; 16] = [
    "tick", "seat", "press", "release", "strength", "pointer", "wheel", "text", "compose", "edit", "touches",
    "control", "device", "view", "present", "places",
];

impl Playtest {
    pub(crate) fn read(reader: &mut ValueReader<'_>, definitions: Definitions<'_>, game: &GameSettings) -> Self {
        let root = reader.root(&["world", "seed", "ticks", "game", "at", "from", "inputs", "set", "remove", "expect"]);
        let read_input = |reader: &mut ValueReader<'_>, written: &Value| read_input(reader, written, game);
        let mut inputs =
            reader.member(&root, "inputs", |reader, written| reader.items(written, read_input)).unwrap_or_default();
        inputs.sort_by_key(|(tick, _)| *tick);
        let mut assignments =
            reader.member(&root, "set", |reader, written| reader.items(written, read_assignment)).unwrap_or_default();
        assignments.sort_by_key(|(tick, _)| *tick);
        let mut removals =
            reader.member(&root, "remove", |reader, written| reader.items(written, read_removal)).unwrap_or_default();
        removals.sort_by_key(|(tick, _)| *tick);
        let ticks = reader.member(&root, "ticks", read_tick);
        let read_expectation = |reader: &mut ValueReader<'_>, written: &Value| read_expectation(reader, written, ticks);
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
            blueprint.apply_components(written, reader, definitions);
            blueprint.flatten(&GAME_ID.into(), None, definitions.schemas).into_iter().next().map(Arc::new)
        });
        Self {
            world: reader.member(&root, "world", ValueReader::world_name),
            seed: reader.member(&root, "seed", ValueReader::parse::<i64>).unwrap_or(0).cast_unsigned(),
            at: reader.member(&root, "at", ValueReader::text),
            from: reader.member(&root, "from", ValueReader::world_name),
            ticks,
            inputs,
            assignments,
            removals,
            expectations,
            game,
            written_game: root.get("game").cloned(),
        }
    }
}

fn read_tick(reader: &mut ValueReader<'_>, written: &Value) -> Option<u64> {
    reader.parse_bounded("tick", written, 0.0, f64::MAX).map(i64::cast_unsigned)
}

fn read_assignment(reader: &mut ValueReader<'_>, written: &Value) -> Option<(u64, FieldAssignment)> {
    let mut record = reader.record(written)?.clone();
    let tick = reader.member(&record, "tick", read_tick).unwrap_or(0);
    record.remove("tick");
    if ["entity", "field", "value"].iter().any(|key| record.get(key).is_none()) {
        return reader.fail("a setting needs `entity`, `field` and `value`");
    }
    Some((tick, reader.parse(&Value::Record(record))?))
}

fn read_removal(reader: &mut ValueReader<'_>, written: &Value) -> Option<(u64, Name)> {
    let record = reader.record(written)?;
    reader.check_keys(record, &["tick", "entity", "doc"]);
    if record.get("entity").is_none() {
        return reader.fail("say which `entity` is removed");
    }
    let tick = reader.member(record, "tick", read_tick).unwrap_or(0);
    Some((tick, reader.member(record, "entity", ValueReader::text)?))
}

fn read_input(reader: &mut ValueReader<'_>, written: &Value, game: &GameSettings) -> Option<(u64, InputChange)> {
    let record = reader.record(written)?;
    reader.check_keys(record, &[&INPUT_KEYS[..], &["doc"]].concat());
    let check_action = |reader: &mut ValueReader<'_>, action: Name| {
        if game.actions.contains_key(&action) {
            Some(action)
        } else {
            reader.fail(format!("there is no action `{action}`{}", suggestion(&action, game.actions.keys())))
        }
    };
    let mut actions = |key| {
        let read = |reader: &mut ValueReader<'_>, written: &Value| {
            reader.names(written)?.into_iter().map(|action| check_action(reader, action)).collect()
        };
        reader.member(record, key, read).unwrap_or_default()
    };
    let mut change = InputChange { press: actions("press"), release: actions("release"), ..InputChange::default() };
    reader.member(record, "strength", |reader, written| {
        reader.members(written, |reader, action, written| {
            let action = check_action(reader, action.clone());
            let strength = reader.parse_bounded("strength", written, 0.0, 1.0);
            if let (Some(action), Some(strength)) = (action, strength) {
                change.strength.push((action, strength));
            }
        })
    });
    change.pointer = reader.member(record, "pointer", ValueReader::parse);
    change.wheel = reader.member(record, "wheel", ValueReader::parse).unwrap_or_default();
    change.typed = read_typing(reader, record);
    change.touches = reader.member(record, "touches", read_touches).unwrap_or_default();
    change.control = reader.member(record, "control", |reader, written| {
        InputBinding::parse(&reader.text(written)?).map_err(|error| reader.error(error.to_string())).ok()
    });
    change.device = reader.member(record, "device", ValueReader::parse);
    change.view = reader.member(record, "view", |reader, written| reader.parse_bounded("view", written, 1.0, 8192.0));
    change.is_present = reader.member(record, "present", ValueReader::parse);
    reader.member(record, "places", |reader, written| {
        reader.members(written, |reader, id, written| {
            if let Some(position) = reader.parse(written) {
                change.places.push((id.clone(), position));
            }
        })
    });
    change.seat = reader
        .member(record, "seat", |reader, written| reader.parse_bounded::<i64>("seat", written, 0.0, MAX_SEAT))
        .unwrap_or(0) as u8;
    Some((reader.member(record, "tick", read_tick).unwrap_or(0), change))
}

fn read_typing(reader: &mut ValueReader<'_>, record: &Record) -> Vec<TextEdit> {
    let mut typed = Vec::new();
    typed.extend(reader.member(record, "text", ValueReader::text).map(TextEdit::Insert));
    typed.extend(reader.member(record, "compose", ValueReader::text).map(TextEdit::Compose));
    reader.member(record, "edit", |reader, written| {
        for name in reader.names(written)? {
            match TextEdit::KEYS.iter().find(|(known, _)| *known == name.as_str()) {
                Some((_, edit)) => typed.push(edit.clone()),
                None => {
                    let known = TextEdit::KEYS.iter().map(|(known, _)| known);
                    reader.error(format!("there is no edit `{name}`{}", suggestion(&name, known)));
                }
            }
        }
        Some(())
    });
    typed
}

fn read_touches(reader: &mut ValueReader<'_>, written: &Value) -> Option<Vec<(u8, Option<Vec2>)>> {
    let mut touches = Vec::new();
    reader.members(written, |reader, key, written| {
        match key.parse::<u8>().ok().filter(|finger| *finger < InputChange::MAX_FINGERS) {
            Some(finger) if *written == Value::Null => touches.push((finger, None)),
            Some(finger) => touches.extend(reader.parse(written).map(|position| (finger, Some(position)))),
            None => reader.error_at_key(format!(
                "a finger has a number from 0 to {}, and `{key}` is none",
                InputChange::MAX_FINGERS - 1
            )),
        }
    })?;
    Some(touches)
}

fn read_expectation(
    reader: &mut ValueReader<'_>,
    written: &Value,
    ticks: Option<u64>,
) -> Option<(Option<u64>, Expectation)> {
    let record: &Record = reader.record(written)?;
    reader.check_keys(
        record,
        &["tick", "entity", "field", "is", "value", "cell", "tile", "tag", "count", "exists", "world", "doc"],
    );
    let tick = reader.member(record, "tick", |reader, written| match (read_tick(reader, written)?, ticks) {
        (tick, Some(ticks)) if tick > ticks => {
            reader.fail(format!("the playtest ends after {ticks} ticks, so tick {tick} never comes"))
        }
        (tick, _) => Some(tick),
    });
    let is = reader.member(record, "is", ValueReader::parse).unwrap_or_default();
    let has = |key| record.get(key).is_some();
    let expectation = if has("field") && has("value") {
        let entity = reader.member(record, "entity", ValueReader::text);
        let field = reader.member(record, "field", ValueReader::text)?;
        let value = reader.member(record, "value", ValueReader::parse)?;
        match (entity, field.strip_prefix("game.")) {
            (_, Some(field)) => Expectation::Field { entity: GAME_ID.into(), field: field.into(), is, value },
            (Some(entity), None) => Expectation::Field { entity, field, is, value },
            (None, None) => return reader.fail("say which `entity` has this field"),
        }
    } else if has("cell") || has("tile") {
        read_tile_expectation(reader, record, is)?
    } else if has("entity") && has("exists") {
        Expectation::Exists {
            entity: reader.member(record, "entity", ValueReader::text)?,
            exists: reader.member(record, "exists", ValueReader::parse)?,
        }
    } else if has("tag") && has("count") {
        Expectation::Count {
            tag: reader.member(record, "tag", ValueReader::text)?,
            is,
            count: reader.member(record, "count", ValueReader::parse)?,
        }
    } else if has("world") {
        let world = FieldSchema::new("world", FieldType::World);
        Expectation::World(Name::from_value(
            &reader.member(record, "world", |reader, written| reader.value(&world, written, &Value::Null))?,
        ))
    } else {
        return reader.fail(
            "an expectation needs `entity`, `field` and `value`, or `entity`, `cell` and `tile`, or `entity` and `exists`, or `tag` and `count`, or `world`",
        );
    };
    Some((tick, expectation))
}

fn read_tile_expectation(reader: &mut ValueReader<'_>, record: &Record, is: Comparison) -> Option<Expectation> {
    if ["entity", "cell", "tile"].iter().any(|key| record.get(key).is_none()) {
        return reader.fail("to expect a tile, give the layer's `entity`, the `cell`, and the `tile` or null for none");
    }
    let entity = reader.member(record, "entity", ValueReader::text);
    let cell = reader.member(record, "cell", read_cell);
    let tile = reader.member(record, "tile", |reader, written| match written {
        Value::Null => Some(None),
        Value::Text(text) if text == "." => Some(None),
        Value::Text(text) if !text.is_empty() => match Tile::parse(text) {
            Ok(tile) => Some(Some(tile)),
            Err(error) => reader.fail(error.to_string()),
        },
        _ => reader.expected("a tile such as \"3,1\", or null for an empty cell", written),
    });
    if !matches!(is, Comparison::Equal | Comparison::NotEqual) {
        return reader.at("is", |reader| reader.fail("tiles have no order; compare them with `==` or `!=`"));
    }
    Some(Expectation::Tile { entity: entity?, cell: cell?, is, tile: tile? })
}

fn read_cell(reader: &mut ValueReader<'_>, written: &Value) -> Option<IVec2> {
    let cell: Vec2 = reader.parse(written)?;
    if cell != cell.floor() {
        return reader.expected("a column and a row in whole numbers", written);
    }
    if !Cells::reaches(cell.as_ivec2()) {
        return reader.fail(format!("a layer has no cell more than {} from its origin", Cells::REACH));
    }
    Some(cell.as_ivec2())
}
