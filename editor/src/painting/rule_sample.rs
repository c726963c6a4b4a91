//! Painted cells that belong to no world, to try tile rules on.

use std::sync::Arc;

use weft_engine::draw::{TileDetails, Tileset};
use weft_engine::prelude::*;
use weft_engine::tiling::{RuledLayer, TileRuleSet};

use super::shapes::CellRect;

/// A shape with outer and inner corners, a hole, thin arms and a lone cell.
const SHAPE: [&str; 7] =
    ["#####...#.", "#####...#.", "##.#######", "#####...#.", "#####.....", "###....#..", "###......."];
/// How many tags get a patch of their own in a new sample.
const MAX_PATCHES: usize = 9;

/// A source whose values are the tags that some rules name.
#[derive(Default)]
pub struct RuleSample {
    pub cells: Cells,
    /// The tag of each value. A value keeps its index, which its cells hold.
    tags: Vec<Name>,
    tileset: Arc<Tileset>,
}

impl RuleSample {
    /// What a cell with the value of this index holds.
    pub fn tile(index: usize) -> Tile {
        Tile::from_bits(index as u32)
    }

    /// The tags of its values.
    pub fn tags(&self) -> &[Name] {
        &self.tags
    }

    /// Adds a value for each tag that the rules have come to name, and paints a patch of it.
    pub fn follow(&mut self, rules: &TileRuleSet) {
        let mut new: Vec<_> = rules.tags().filter(|tag| !self.tags.contains(tag)).cloned().collect();
        if new.is_empty() && self.tags.is_empty() && rules.rules().next().is_some() {
            new.push("painted".into());
        }
        for tag in new {
            let (index, details) = (self.tags.len(), TileDetails { tags: vec![tag.clone()], ..TileDetails::default() });
            self.tags.push(tag);
            Arc::make_mut(&mut self.tileset).details.insert(Self::tile(index), details);
            let corner = IVec2::new(index as i32 % 3 * 12, index as i32 / 3 * 9);
            for cell in CellRect::sized(IVec2::ZERO, IVec2::new(10, 7)).cells().filter(|_| index < MAX_PATCHES) {
                if SHAPE[cell.y as usize].as_bytes()[cell.x as usize] == b'#' {
                    self.cells.set(corner + cell, Some(Self::tile(index)));
                }
            }
        }
    }

    /// The rules on these cells, with every option on.
    pub fn bind(&self, rules: &Arc<TileRuleSet>, cell_size: Vec2) -> RuledLayer {
        RuledLayer {
            rules: rules.clone(),
            source: self.cells.clone(),
            source_sets: vec![Some(self.tileset.clone())],
            cell_size,
            options: rules.options().into_iter().cloned().collect(),
            ..RuledLayer::default()
        }
    }
}
