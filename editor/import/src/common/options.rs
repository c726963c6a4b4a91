//! What the designer chooses for an import, where the source does not say.

use std::collections::BTreeMap;

/// The designer's choices for one import.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImportOptions {
    /// The collision of IntGrid values, by [`CollisionRow::key`]. A value that is not listed gets the importer's guess.
    pub collisions: BTreeMap<String, ImportCollision>,
    /// What an earlier import has guessed, by the same keys. It holds for a value whose new name suggests nothing.
    pub guesses: BTreeMap<String, ImportCollision>,
}

/// The collision that the tile of an IntGrid value gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportCollision {
    /// Blocks on all sides.
    Solid,
    /// Blocks from above.
    OneWay,
    /// Reports touches, and blocks nothing.
    Sensor,
    /// A sensor that a platformer climbs.
    Ladder,
    /// No collision.
    None,
}

impl ImportCollision {
    /// Every choice, in the order in which a list shows them.
    pub const ALL: [Self; 5] = [Self::Solid, Self::OneWay, Self::Sensor, Self::Ladder, Self::None];

    /// The spelling in a tileset.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Solid => "solid",
            Self::OneWay => "one_way",
            Self::Sensor => "sensor",
            Self::Ladder => "ladder",
            Self::None => "none",
        }
    }

    /// The inverse of [`Self::as_str`].
    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|collision| collision.as_str() == text)
    }
}

/// An IntGrid value, whose collision the designer may choose.
#[derive(Clone, Debug, PartialEq)]
pub struct CollisionRow {
    /// Identifies the value in its source, and stays the same when it or its layer is renamed.
    pub key: String,
    /// The layer's name in the source.
    pub layer: String,
    /// The value's name in the source, or its number if it has no name.
    pub value: String,
    /// Red, green, blue and alpha.
    pub color: [u8; 4],
    /// What the value's name suggests, or else what an earlier name of it did.
    pub guess: ImportCollision,
}
