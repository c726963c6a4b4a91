//! Playtests: recorded input, and what must come of it. Only the data and its file are here; the simulation plays it.

mod comparison;
mod read;
mod typing;
mod write;

use std::sync::Arc;

use glam::{IVec2, Vec2};
use weft_data::schema::{Name, Tile, Value};
use weft_derive::Field;

pub use comparison::Comparison;
pub use typing::{CaretMove, DeviceKind, TextEdit};

use crate::resolve::{EntitySpec, InputBinding};

/// A run that can be repeated.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Playtest {
    /// The starting world, if it is not the game's first world.
    pub world: Option<Name>,
    /// Seeds the random numbers.
    pub seed: u64,
    /// The entity where the world's travellers start.
    pub at: Option<Name>,
    /// The world whose heroes and travellers come along into the starting world.
    pub from: Option<Name>,
    /// The number of steps: as written, or else up to the last input or expectation.
    pub ticks: u64,
    /// Each change of input with the tick before which it is made, in order.
    pub inputs: Vec<(u64, InputChange)>,
    /// Each assignment to a field with the tick before which it is made, in order.
    pub assignments: Vec<(u64, FieldAssignment)>,
    /// The id of each entity that is removed by hand, with the tick before which that is done, in order.
    pub removals: Vec<(u64, Name)>,
    /// Each expectation with the number of steps after which it must hold, in order.
    pub expectations: Vec<(u64, Expectation)>,
    /// The entity `game` with the starting components.
    pub game: Option<Arc<EntitySpec>>,
    /// The `game` member as the file has it, for writing the playtest back.
    pub written_game: Option<Value>,
}

/// A field of a running entity, and its new value.
#[derive(Field, Clone, Debug, PartialEq)]
pub struct FieldAssignment {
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
    /// The pointer's new position in the view.
    pub pointer: Option<Vec2>,
    /// What is typed, in order.
    pub typed: Vec<TextEdit>,
    /// How far the wheel is turned, in notches. Positive is right and down.
    pub wheel: Vec2,
    /// The kind of device that the seat uses from now on.
    pub device: Option<DeviceKind>,
    /// By its number, where each finger is now, or `None` if it has lifted. In order.
    pub touches: Vec<(u8, Option<Vec2>)>,
    /// The key or button that was pressed for a `rebind` that listens.
    pub control: Option<InputBinding>,
    /// The size that the seat's view has from now on, as far as `aspect` in `game.json` allows.
    pub view: Option<Vec2>,
    /// Takes the seat, as any input does, or with `false` leaves it.
    pub is_present: Option<bool>,
    /// The positions that a guest reports, by id, for the entities over which it has `authority`.
    pub places: Vec<(Name, Vec2)>,
}

impl InputChange {
    /// Fingers have the numbers below this.
    pub const MAX_FINGERS: u8 = 10;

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
    /// The top world has an entity, or does not.
    Exists {
        /// The entity's id.
        entity: Name,
        /// Whether it must be there.
        exists: bool,
    },
    /// The number of entities with a tag compares to a count.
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
        /// The cell's column and row.
        cell: IVec2,
        /// Equal or not equal.
        is: Comparison,
        /// `None` for an empty cell.
        tile: Option<Tile>,
    },
    /// This world is on top; `None` if the game has ended.
    World(Option<Name>),
}
