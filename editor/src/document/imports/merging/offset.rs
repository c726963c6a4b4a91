//! Finds the one offset by which a source has moved all of a world, as when a level grows to the left. No format says
//! so, and a wrong guess would displace the designer's work, so the objects and the cells must prove it.

use std::collections::{BTreeMap, HashMap};

use weft_engine::prelude::*;

use super::geometry::{LayerGrid, WorldGeometry, is_near, read_point};
use crate::document::imports::matching::own_id;

/// How many changed cells an offset must explain, if no resize and no object speaks for it.
const MIN_EXPLAINED_CELLS: usize = 8;
/// How many times fewer changed cells an offset must leave.
const MIN_GAIN: usize = 4;

/// What both versions of the source say of one world.
struct OffsetEvidence {
    /// Each tile layer before and after.
    layers: Vec<[LayerGrid; 2]>,
    /// How far each object has moved.
    objects: Vec<Vec2>,
    /// What the world covers now. A cell that would lie outside was cut off, and proves nothing.
    size: Option<Vec2>,
    is_resized: bool,
    /// How far the world's corner has moved on its map.
    corner: Vec2,
}

/// The offset in pixels, if it is certain. `roots` and `sides` are the last import and the new one.
pub(super) fn common_offset(roots: [&Value; 2], sides: [&WorldGeometry<'_>; 2]) -> Option<Vec2> {
    let [old, new] = sides;
    let on_map = |key| roots.map(|root| read_point(root.get("map")?.get(key)?));
    let ([old_size, size], [old_corner, corner]) = (on_map("size"), on_map("position"));
    let mut evidence = OffsetEvidence {
        layers: Vec::new(),
        objects: Vec::new(),
        size,
        is_resized: old_size != size,
        corner: corner.unwrap_or_default() - old_corner.unwrap_or_default(),
    };
    for (id, before) in &old.entities {
        let Some(after) = new.entities.get(id) else { continue };
        if let Some(grids) = old.grid(before).zip(new.grid(after)) {
            // Cells of another size are no move.
            if grids.0.distance_to(IVec2::ONE) != grids.1.distance_to(IVec2::ONE) {
                return None;
            }
            evidence.layers.push(grids.into());
        } else if own_id(id).is_some() {
            evidence.objects.push(new.global(after).position - old.global(before).position);
        }
    }
    let mut candidates = evidence.candidates();
    candidates.retain(|offset| !is_near(*offset, Vec2::ZERO) && evidence.proves(*offset));
    let first = *candidates.first()?;
    candidates.iter().all(|offset| is_near(*offset, first)).then_some(first)
}

impl OffsetEvidence {
    fn candidates(&self) -> Vec<Vec2> {
        if !self.objects.is_empty() {
            // What more than half of the objects share is their median too.
            let median = |axis: usize| {
                let mut all = Vec::from_iter(self.objects.iter().map(|moved| moved[axis]));
                *all.select_nth_unstable_by(self.objects.len() / 2, f32::total_cmp).1
            };
            return vec![(Vec2::new(median(0), median(1)) * 100.0).round() / 100.0];
        }
        let changes = self.layers.iter().map(|layer| (self.changed_cells(layer, Vec2::ZERO), layer));
        let Some((1.., [old, new])) = changes.max_by_key(|(count, _)| *count) else { return vec![-self.corner] };
        let (before, after) = (&old.layer.cells, &new.layer.cells);
        let corners = before.bounds().zip(after.bounds()).map(|(before, after)| after.0 - before.0);
        let step = step_of_landmarks(before, after).or(corners);
        step.map(|step| new.origin - old.origin + new.distance_to(step)).into_iter().chain([-self.corner]).collect()
    }

    fn proves(&self, offset: Vec2) -> bool {
        let count = |distance| self.objects.iter().filter(|moved| is_near(**moved, distance)).count();
        let (moved, stayed) = (count(offset), count(Vec2::ZERO));
        if !self.objects.is_empty() && (moved * 2 <= self.objects.len() || stayed * 3 > moved) {
            return false;
        }
        let (mut without, mut with) = (0, 0);
        for layer in &self.layers {
            let [here, there] = [Vec2::ZERO, offset].map(|offset| self.changed_cells(layer, offset));
            // A layer that has stayed where it was.
            if here == 0 && there > 0 {
                return false;
            }
            (without, with) = (without + here, with + there);
        }
        let witnesses = if self.is_resized { moved + 2 * usize::from(is_near(self.corner, -offset)) } else { 0 };
        match witnesses {
            0 => without >= MIN_EXPLAINED_CELLS.max(with * MIN_GAIN),
            1 => without >= (with * MIN_GAIN).max(1),
            _ => without >= with,
        }
    }

    /// How many of a layer's old tiles are not found again at `offset`.
    fn changed_cells(&self, [old, new]: &[LayerGrid; 2], offset: Vec2) -> usize {
        let step = new.step_for(offset + old.origin - new.origin);
        let is_changed = |(cell, tile): &(IVec2, Tile)| {
            // A tileset's number changes when the source reorders them.
            let found = step.and_then(|step| new.layer.cells.get(cell + step)).map(|tile| tile.place());
            found != Some(tile.place()) && {
                let middle = old.origin + old.layer.cell_box(*cell).center() + offset;
                !self.is_resized || self.size.is_none_or(|size| middle.min_element() > 0.0 && middle.cmplt(size).all())
            }
        };
        old.layer.cells.iter().filter(is_changed).count()
    }
}

/// The step that most landmarks have made. A landmark is a block of three by three cells that occurs once in a layer.
fn step_of_landmarks(before: &Cells, after: &Cells) -> Option<IVec2> {
    let [before, after] = [before, after].map(|cells| {
        let mut found = HashMap::new();
        for (cell, _) in cells.iter() {
            let around = |index: usize| cell + IVec2::new(index as i32 % 3 - 1, index as i32 / 3 - 1);
            let block: [_; 9] = std::array::from_fn(|index| cells.get(around(index)).map(|tile| tile.place()));
            found.entry(block).and_modify(|only| *only = None).or_insert(Some(cell));
        }
        found
    });
    let mut votes = BTreeMap::<_, usize>::new();
    for step in before.iter().filter_map(|(block, cell)| Some((*after.get(block)?)? - (*cell)?)) {
        *votes.entry(step.to_array()).or_default() += 1;
    }
    votes.into_iter().max_by_key(|(_, count)| *count).map(|(step, _)| step.into())
}
