//! Writes a playtest in the form that [`Playtest`] is read from.

use glam::Vec2;
use weft_data::schema::{Field, List, Name, Record, Value};

use super::{Comparison, Expectation, InputChange, Playtest, TextEdit};

/// A record of the members that have a value.
fn record<'a>(members: impl IntoIterator<Item = (&'a str, Option<Value>)>) -> Value {
    Value::Record(members.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect())
}

/// `None` for an empty list, which a file leaves out.
fn list(items: impl Iterator<Item = Value>) -> Option<Value> {
    Some(items.collect::<List>()).filter(|items| !items.is_empty()).map(Value::List)
}

fn record_at_tick<'a>(tick: u64, members: impl IntoIterator<Item = (&'a str, Option<Value>)>) -> Value {
    record([("tick", Some(Value::Int(tick.cast_signed())))].into_iter().chain(members))
}

impl Playtest {
    /// The root value of the playtest's file.
    pub fn to_value(&self) -> Value {
        let assignments = self.assignments.iter().map(|(tick, assignment)| {
            record_at_tick(
                *tick,
                [
                    ("entity", assignment.entity.to_value()),
                    ("field", assignment.field.to_value()),
                    ("value", assignment.value.clone()),
                ]
                .map(|(key, value)| (key, Some(value))),
            )
        });
        let removals = self.removals.iter().map(|(tick, id)| record_at_tick(*tick, [("entity", Some(id.to_value()))]));
        record([
            ("world", self.world.clone().map(Value::Text)),
            ("from", self.from.clone().map(Value::Text)),
            ("at", self.at.clone().map(Value::Text)),
            ("seed", (self.seed != 0).then(|| Value::Int(self.seed.cast_signed()))),
            ("game", self.written_game.clone()),
            ("ticks", Some(Value::Int(self.ticks.cast_signed()))),
            ("set", list(assignments)),
            ("remove", list(removals)),
            ("inputs", list(self.inputs.iter().flat_map(|(tick, change)| inputs(*tick, change)))),
            ("expect", list(self.expectations.iter().map(|(tick, expected)| expectation(*tick, expected)))),
        ])
        .to_plain()
    }
}

/// Each strength, edit and touch gets an entry of its own, so that it keeps its order.
fn inputs(tick: u64, change: &InputChange) -> impl Iterator<Item = Value> {
    let names = |actions: &[Name]| list(actions.iter().map(Name::to_value));
    let strength_members = move |(action, strength): &(Name, f32)| match *strength {
        1.0 => vec![("press", names(std::slice::from_ref(action)))],
        0.0 => vec![("release", names(std::slice::from_ref(action)))],
        _ => vec![("strength", Some(Value::Record(Record::from([(action.as_str(), Value::Float(*strength))]))))],
    };
    let whole = vec![
        ("press", names(&change.press)),
        ("release", names(&change.release)),
        ("pointer", change.pointer.map(Value::Vec2)),
        ("wheel", (change.wheel != Vec2::ZERO).then_some(Value::Vec2(change.wheel))),
        ("control", change.control.map(|control| control.to_string().as_str().into())),
        ("device", change.device.map(|device| device.to_value())),
        ("view", change.view.map(Value::Vec2)),
        ("present", change.is_present.map(Value::Bool)),
        (
            "places",
            (!change.places.is_empty()).then(|| {
                Value::Record(change.places.iter().map(|(id, position)| (id.clone(), Value::Vec2(*position))).collect())
            }),
        ),
    ];
    let edit_members = |edit: &TextEdit| match edit {
        TextEdit::Insert(text) => vec![("text", Some(text.to_value()))],
        TextEdit::Compose(text) => vec![("compose", Some(text.to_value()))],
        _ => vec![("edit", list(edit.key_name().map(Value::from).into_iter()))],
    };
    let touch_members = |(finger, position): &(u8, Option<Vec2>)| {
        let position = position.map_or(Value::Null, Value::Vec2);
        vec![("touches", Some(Value::Record(Record::from([(finger.to_string().as_str(), position)]))))]
    };
    let entries = std::iter::once(whole)
        .chain(change.strength.iter().map(strength_members))
        .chain(change.typed.iter().map(edit_members))
        .chain(change.touches.iter().map(touch_members));
    let seat = (change.seat > 0).then(|| Value::Int(change.seat.into()));
    entries
        .filter(|members| members.iter().any(|(_, value)| value.is_some()))
        .map(move |members| record_at_tick(tick, [("seat", seat.clone())].into_iter().chain(members)))
}

fn expectation(tick: u64, expected: &Expectation) -> Value {
    let comparison = |is: &Comparison| ("is", (*is != Comparison::Equal).then(|| is.to_value()));
    match expected {
        Expectation::Field { entity, field, is, value } => record_at_tick(
            tick,
            [
                ("entity", Some(entity.to_value())),
                ("field", Some(field.to_value())),
                comparison(is),
                ("value", Some(value.clone())),
            ],
        ),
        Expectation::Tile { entity, cell, is, tile } => record_at_tick(
            tick,
            [
                ("entity", Some(entity.to_value())),
                ("cell", Some(Value::Vec2(cell.as_vec2()))),
                comparison(is),
                ("tile", Some(tile.map_or(Value::Null, |tile| tile.to_string().as_str().into()))),
            ],
        ),
        Expectation::Exists { entity, exists } => {
            record_at_tick(tick, [("entity", Some(entity.to_value())), ("exists", Some(Value::Bool(*exists)))])
        }
        Expectation::Count { tag, is, count } => {
            record_at_tick(tick, [("tag", Some(tag.to_value())), comparison(is), ("count", Some(Value::Int(*count)))])
        }
        Expectation::World(name) => {
            record_at_tick(tick, [("world", Some(name.clone().map_or(Value::Null, Value::Text)))])
        }
    }
}
