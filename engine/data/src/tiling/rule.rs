//! One rule: a pattern of painted cells, and what it places where that pattern is found.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use weft_derive::Field;

use super::choice::RuleChoice;
use crate::schema::{Field, Name, Record, Value};

/// What a rule takes an empty cell beyond its layer's edge for.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleEdge {
    /// An empty cell.
    Empty,
    /// A copy of the nearest cell inside.
    Repeat,
    /// A painted cell, with the tags that the rule gives.
    Painted,
    /// Nothing: a pattern that asks about such a cell is not found.
    Skip,
}

/// Which lines of a rule's lattice are shifted by one cell.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleStagger {
    /// No line.
    None,
    /// Every other row.
    Rows,
    /// Every other column.
    Columns,
}

/// All of a rule but its id, its pattern and its tiles.
#[derive(Field, Clone, Debug, PartialEq)]
pub struct TileRuleSettings {
    /// A rule that is off places nothing.
    #[field(default = true)]
    pub enabled: bool,
    /// Also finds the pattern mirrored left to right, and then mirrors the tiles.
    pub flip_x: bool,
    /// Also finds the pattern mirrored top to bottom, and then mirrors the tiles.
    pub flip_y: bool,
    /// Later rules are still tried in the cell, and their tiles lie below.
    pub stack: bool,
    /// What an empty cell beyond the layer's edge counts as.
    pub edge: RuleEdge,
    /// The tags of what lies beyond the edge.
    #[field(hint = Tag, only_for = "painted")]
    pub edge_tags: Vec<Name>,
    /// The share of the matching cells that get a tile, in whole hundredths.
    #[field(default = 1.0, min = 0.0, max = 1.0)]
    pub chance: f32,
    /// Applies only in patches, which cover about half of the layer.
    pub noise: bool,
    /// A smaller scale gives larger patches.
    #[field(default = 0.2, min = 0.0, max = 100.0, advanced)]
    pub noise_scale: f32,
    /// More octaves give the patches rougher edges.
    #[field(default = 2, min = 1.0, max = 8.0, advanced)]
    pub noise_octaves: i64,
    /// Rules with the same seed and scale have the same patches.
    #[field(min = -2e9, max = 2e9, advanced)]
    pub noise_seed: i64,
    /// Applies only in every so many columns and rows.
    #[field(default = Vec2::ONE, min = 1.0, max = 1024.0)]
    pub every: Vec2,
    /// The first of those columns and rows.
    #[field(min = -1024.0, max = 1024.0, advanced)]
    pub phase: Vec2,
    /// Shifts every other one of those lines, as in a brick wall.
    #[field(advanced)]
    pub stagger: RuleStagger,
    /// Which part of a stamp lies on the cell: 0,0 is its top left tile, and 1,1 its bottom right.
    #[field(min = 0.0, max = 1.0)]
    pub pivot: Vec2,
    /// In a layer that is sorted by y, the whole stamp stands on its lowest row, as a tree does.
    #[field(advanced)]
    pub upright: bool,
    /// Shifts the tiles.
    #[field(min = -1024.0, max = 1024.0, unit = "px", advanced)]
    pub offset: Vec2,
    /// Shifts them further at random, by up to this much to the right and down.
    #[field(min = 0.0, max = 1024.0, unit = "px", advanced)]
    pub scatter: Vec2,
    /// Fades the tiles.
    #[field(default = 1.0, min = 0.0, max = 1.0, advanced)]
    pub opacity: f32,
    /// Decides the chance, the choice of tiles and the scatter. With 0 the rule's id decides.
    #[field(min = -2e9, max = 2e9, advanced)]
    pub seed: i64,
}

/// What cells must and must not hold, each by its column and row from the rule's own cell. Any other cell may hold
/// anything.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TilePattern {
    /// The tag that a cell's tile must have, or [`TilePattern::ANY_TILE`].
    pub must: BTreeMap<[i32; 2], Name>,
    /// The tag that a cell's tile must not have. [`TilePattern::ANY_TILE`] asks for an empty cell.
    pub must_not: BTreeMap<[i32; 2], Name>,
}

impl TilePattern {
    /// Stands for every tile, in place of a tag.
    pub const ANY_TILE: &'static str = "*";
    /// How far a pattern may look in each direction, which makes it 9 by 9, as in LDtk 1.5.
    pub const MAX_REACH: i32 = 4;

    /// Each condition: the cell, the tag, and whether the cell must have it.
    pub fn conditions(&self) -> impl Iterator<Item = (IVec2, &Name, bool)> {
        let sides = [(&self.must, true), (&self.must_not, false)].into_iter();
        sides.flat_map(|(cells, is_wanted)| cells.iter().map(move |(cell, tag)| (IVec2::from(*cell), tag, is_wanted)))
    }

    /// A cell of which it asks two things that exclude each other.
    pub fn contradiction(&self) -> Option<IVec2> {
        let is_denied =
            |cell, tag| self.must_not.get(cell).is_some_and(|denied| denied == tag || denied == Self::ANY_TILE);
        self.must.iter().find(|(cell, tag)| is_denied(*cell, *tag)).map(|(cell, _)| IVec2::from(*cell))
    }

    /// Whether it is found wherever `other` is.
    fn follows_from(&self, other: &Self) -> bool {
        self.must.iter().all(|(cell, tag)| other.must.get(cell).is_some_and(|its| its == tag || tag == Self::ANY_TILE))
            && self
                .must_not
                .iter()
                .all(|(cell, tag)| other.must_not.get(cell).is_some_and(|its| its == tag || its == Self::ANY_TILE))
    }

    /// How far it looks from its own cell.
    pub fn reach(&self) -> i32 {
        self.conditions().map(|(cell, ..)| cell.abs().max_element()).max().unwrap_or(0)
    }
}

/// Places one of its choices in each cell where its pattern is found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TileRule {
    /// Unique in its file.
    pub id: Name,
    /// What it looks for.
    pub pattern: TilePattern,
    /// What it places. One is chosen at random.
    pub choices: Vec<RuleChoice>,
    /// The rest.
    pub settings: TileRuleSettings,
}

impl TileRule {
    /// Whether it ends the search in every cell where its pattern is found. One with no `must` does not count, since
    /// outside an edge it leaves cells to later rules.
    pub fn always_wins(&self) -> bool {
        let TileRuleSettings { enabled, stack, chance, noise, every, .. } = self.settings;
        let is_certain = chance == 1.0 && !noise && every == Vec2::ONE;
        enabled && !stack && is_certain && !self.choices.is_empty() && !self.pattern.must.is_empty()
    }

    /// Whether its pattern is found wherever that of `other` is.
    pub fn is_found_with(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.settings, &other.settings);
        let looks_alike = (ours.edge, &ours.edge_tags) == (theirs.edge, &theirs.edge_tags)
            && (ours.flip_x || !theirs.flip_x)
            && (ours.flip_y || !theirs.flip_y);
        self.pattern.follows_from(&other.pattern) && (looks_alike || self.pattern.reach() == 0)
    }

    /// As a file writes it, with no defaults.
    pub fn to_plain(&self) -> Value {
        let mut record = Record::from([("id", Value::Text(self.id.clone()))]);
        for (key, cells) in [("must", &self.pattern.must), ("must_not", &self.pattern.must_not)] {
            let member = |([x, y], tag): (&[i32; 2], &Name)| (format!("{x},{y}").into(), Value::Text(tag.clone()));
            if !cells.is_empty() {
                record.set(key, Value::Record(cells.iter().map(member).collect()));
            }
        }
        record.set("tiles", Value::List(self.choices.iter().map(RuleChoice::to_plain).collect()));
        write_changes(&mut record, &self.settings);
        Value::Record(record)
    }
}

/// Adds the members of `settings` that differ from their defaults.
pub(super) fn write_changes<T: Field + Default>(record: &mut Record, settings: &T) {
    let (values, defaults) = (settings.to_value(), T::default().to_value());
    for (key, value) in values.as_record().into_iter().flat_map(Record::iter) {
        if defaults.get(key) != Some(value) {
            record.set(key, value.to_plain());
        }
    }
}
