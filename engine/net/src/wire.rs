//! The messages. No type here holds itself, so no message can exhaust the stack that reads it.

use glam::{IVec2, Vec2};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use weft_data::draw::Sound;
use weft_data::schema::{Cells, Color, Name, Tile, Value};
use weft_sim::Home;

use crate::manifest::Manifest;

/// Both ends must have the same. `Hello` and `Refusal` keep their form for good, so that any two can say so.
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");
/// A report holds no more than this, and so fits one packet.
pub(crate) const MOST_DEEDS: usize = 64;
pub(crate) const MOST_PLACES: usize = 16;
const DEEPEST_VALUE: usize = 128;

#[derive(Serialize, Deserialize)]
pub(crate) enum ToHost {
    Hello { version: Name, content: u64 },
    Report(Report),
}

/// What a guest sends in each tick. It repeats the deeds that the host has not confirmed, so a loss costs no wait.
#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    /// The newest update that it holds.
    pub has: u64,
    /// How many deeds came before these.
    pub first: u64,
    pub deeds: Vec<Deed>,
    /// Of the world that `places` are in.
    pub epoch: u64,
    pub places: Vec<Place>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Deed {
    /// An action by its place among the game's, and its strength.
    Action(u16, f32),
    Pointer(Vec2),
}

/// Where a guest has moved an entity that is lent to it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Place {
    pub slot: u32,
    /// How many of the host's corrections it has followed.
    pub corrections: i64,
    /// What it stands on, and `position` is measured from. The guest sees a lift where it was a while ago.
    pub ground: Option<u32>,
    pub position: Vec2,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ToGuest {
    Refusal(String),
    OtherContent(Manifest),
    Update(Update),
    Goodbye,
}

/// The present value of all that changed after update `base`. It suits a guest that holds that one or any later one.
#[derive(Serialize, Deserialize)]
pub(crate) struct Update {
    pub number: u64,
    pub base: u64,
    pub seat: u8,
    /// How many of the guest's deeds the host has had.
    pub deeds: u64,
    /// What a reload changed; `None` is a file that is gone.
    pub files: Vec<(Name, Option<Vec<u8>>)>,
    /// From the bottom up.
    pub stack: Vec<WorldNews>,
    /// Each with the update that first told of it.
    pub sounds: Vec<(u64, Sound)>,
    pub has_ended: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct WorldNews {
    /// The update with which this world began for the guest.
    pub epoch: u64,
    /// Only while the guest may not know it.
    pub name: Option<Name>,
    /// By the host's slot.
    pub entities: Vec<(u32, News)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum News {
    Gone,
    Whole(Box<Whole>),
    Fields(Vec<PartNews>),
}

/// An entity, as it differs from what the content says of it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Whole {
    pub generation: u32,
    pub id: Name,
    pub parent: Option<u32>,
    pub home: Home,
    pub tags: Vec<Name>,
    pub parts: Vec<PartNews>,
}

/// A component and some of its fields, all by their places among the schemas.
#[derive(Serialize, Deserialize)]
pub(crate) struct PartNews {
    pub schema: u32,
    pub fields: Vec<(u32, Flat)>,
}

/// A value, outside in.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Flat(Vec<Token>);

#[derive(Clone, Serialize, Deserialize)]
enum Token {
    Null,
    Bool(bool),
    Int(i64),
    Float(f32),
    Text(Name),
    Vec2(Vec2),
    Color([u8; 4]),
    Link(Name),
    /// So many values follow.
    List(usize),
    /// A value follows for each.
    Record(Vec<Name>),
    /// Those that differ from the authored ones.
    Cells(Vec<(IVec2, Option<u32>)>),
}

fn cells_of(authored: &Value) -> Cells {
    if let Value::Cells(cells) = authored { cells.clone() } else { Cells::default() }
}

impl Flat {
    pub fn new(value: &Value, authored: &Value) -> Self {
        let (mut tokens, mut pending) = (Vec::with_capacity(1), vec![value]);
        while let Some(value) = pending.pop() {
            tokens.push(match value {
                Value::Null | Value::Entity(_) => Token::Null,
                Value::Bool(value) => Token::Bool(*value),
                Value::Int(number) => Token::Int(*number),
                Value::Float(number) => Token::Float(*number),
                Value::Text(text) => Token::Text(text.clone()),
                Value::Vec2(vector) => Token::Vec2(*vector),
                Value::Color(color) => Token::Color(color.0),
                Value::Link(id) => Token::Link(id.clone()),
                Value::List(items) => {
                    pending.extend(items.iter().rev());
                    Token::List(items.len())
                }
                Value::Record(record) => {
                    pending.extend(Vec::from_iter(record.values()).into_iter().rev());
                    Token::Record(record.iter().map(|(name, _)| name.clone()).collect())
                }
                Value::Cells(cells) => {
                    let changed = cells.differences(&cells_of(authored)).into_iter();
                    Token::Cells(changed.map(|cell| (cell, cells.get(cell).map(Tile::bits))).collect())
                }
            });
        }
        Self(tokens)
    }

    /// `None` if it is cut short or too deep.
    pub fn value(&self, authored: &Value) -> Option<Value> {
        read(&mut self.0.iter(), authored, DEEPEST_VALUE)
    }
}

fn read(tokens: &mut std::slice::Iter<'_, Token>, authored: &Value, depth_left: usize) -> Option<Value> {
    let token = tokens.next()?;
    let mut inner = || read(tokens, authored, depth_left.checked_sub(1)?);
    Some(match token {
        Token::Null => Value::Null,
        Token::Bool(value) => Value::Bool(*value),
        Token::Int(number) => Value::Int(*number),
        Token::Float(number) => Value::Float(*number),
        Token::Text(text) => Value::Text(text.clone()),
        Token::Vec2(vector) => Value::Vec2(*vector),
        Token::Color(color) => Value::Color(Color(*color)),
        Token::Link(id) => Value::Link(id.clone()),
        Token::List(length) => Value::List((0..*length).map(|_| inner()).collect::<Option<_>>()?),
        Token::Record(names) => {
            Value::Record(names.iter().map(|name| Some((name.clone(), inner()?))).collect::<Option<_>>()?)
        }
        Token::Cells(changed) => {
            let mut cells = cells_of(authored);
            changed
                .iter()
                .filter(|(cell, _)| Cells::reaches(*cell))
                .for_each(|(cell, tile)| cells.set(*cell, tile.map(Tile::pack)));
            Value::Cells(cells)
        }
    })
}

pub(crate) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).unwrap_or_default()
}

/// `None` unless the bytes are exactly one message.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::take_from_bytes(bytes).ok().filter(|(_, rest)| rest.is_empty()).map(|(message, _)| message)
}

#[cfg(test)]
mod tests {
    use super::*;
    use weft_data::schema::Record;

    #[test]
    fn a_nested_value_comes_back_and_an_endless_one_is_refused() {
        let list = Value::List([Value::Link("a".into()), Value::Vec2(Vec2::X), Value::Null].into_iter().collect());
        let value = Value::Record(Record::from([("list", list), ("after", Value::Int(-3))]));
        let flat: Flat = decode(&encode(&Flat::new(&value, &Value::Null))).unwrap();
        assert_eq!(flat.value(&Value::Null), Some(value));
        assert_eq!(Flat(vec![Token::List(1); 1_000_000]).value(&Value::Null), None);
        assert_eq!(Flat(vec![Token::List(usize::MAX)]).value(&Value::Null), None);
    }
}
