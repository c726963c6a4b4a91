//! A cell names its tileset by its index in the layer's list. Where a side has changed that list, the versions of the
//! layer are first given one numbering, so that their cells can be compared.

use weft_engine::prelude::{Cells, Field, Tile, Value};

use crate::document::plain;

/// Whether one side has changed the layer's tilesets while the other has changed the tilesets or the cells.
pub(super) fn needs_alignment([base, ours, theirs]: [Option<&Value>; 3]) -> bool {
    let has_changed =
        |side: Option<&Value>, key| side.and_then(|side| side.get(key)) != base.and_then(|base| base.get(key));
    let depends =
        |one, other| has_changed(one, "tilesets") && (has_changed(other, "tilesets") || has_changed(other, "cells"));
    ours.is_some() && theirs.is_some() && (depends(ours, theirs) || depends(theirs, ours))
}

/// One side's version of a tile layer.
struct LayerVersion<'a> {
    written: Option<&'a Value>,
    list: &'a [Value],
    cells: Cells,
    /// For each index of `list`, a number that stands for that tileset in all three versions.
    ids: Vec<usize>,
}

impl LayerVersion<'_> {
    fn id_of(&self, tile: Tile) -> Option<usize> {
        self.ids.get(tile.set()).copied()
    }

    fn name_of(&self, id: usize) -> Option<&Value> {
        self.list.get(self.ids.iter().position(|known| *known == id)?)
    }
}

/// The three versions with lists of one length and order, and their cells renumbered. `None` if that cannot be done.
pub(super) fn align(sides: [Option<&Value>; 3]) -> Option<[Value; 3]> {
    let [base, mut ours, mut theirs] = layers(sides)?;
    let mut names = base.list.to_vec();
    for side in [&mut ours, &mut theirs] {
        side.ids = (0..side.list.len()).map(|index| identify(&base, side, index, &mut names)).collect();
    }
    let is_painted_with = |side: &LayerVersion<'_>, id| {
        let mut painted = base.cells.differences(&side.cells).into_iter().filter_map(|cell| side.cells.get(cell));
        painted.any(|tile| side.id_of(tile) == Some(id))
    };
    // A tileset that one side has dropped stays if the other has painted with it meanwhile.
    let is_kept = |id: &usize| {
        let holders = [&ours, &theirs].map(|side| side.ids.contains(id));
        *id >= base.list.len()
            || holders == [true, true]
            || holders[0] && is_painted_with(&ours, *id)
            || holders[1] && is_painted_with(&theirs, *id)
    };
    let (leading, other) = if ours.ids == base.ids { (&theirs, &ours) } else { (&ours, &theirs) };
    let all: indexmap::IndexSet<usize> = leading.ids.iter().chain(&other.ids).chain(&base.ids).copied().collect();
    let (kept, dropped): (Vec<_>, Vec<_>) = all.into_iter().partition(is_kept);
    let order = [&kept[..], &dropped].concat();
    let renumbered = |layer: &LayerVersion<'_>| {
        let tile = |tile: Tile| match layer.id_of(tile) {
            Some(id) => tile.in_set(order.iter().position(|known| *known == id)?),
            None => Some(tile),
        };
        let cells = layer.cells.iter().map(|(cell, old)| Some((cell, tile(old)?))).collect::<Option<Cells>>()?;
        let mut value = layer.written.cloned().unwrap_or_default();
        let list = kept.iter().map(|id| layer.name_of(*id).unwrap_or(&names[*id]).clone()).collect();
        plain::set_before(plain::record(&mut value), "tilesets", Value::List(list), &["cells"]);
        if value.get("cells").is_some() {
            plain::record(&mut value).set("cells", Value::Cells(cells));
        }
        Some(value)
    };
    Some([renumbered(&base)?, renumbered(&ours)?, renumbered(&theirs)?])
}

fn layers<'a>(sides: [Option<&'a Value>; 3]) -> Option<[LayerVersion<'a>; 3]> {
    let lists = match sides.map(|side| side?.get("tilesets")?.as_list()) {
        [Some(base), Some(ours), Some(theirs)] => [base, ours, theirs],
        // The base inherits its list, and an override begins with what was inherited.
        [None, Some(ours), Some(theirs)] => {
            [&ours[..ours.iter().zip(theirs).take_while(|(one, other)| one == other).count()], ours, theirs]
        }
        [None, Some(only), None] | [None, None, Some(only)] => [only; 3],
        _ => return None,
    };
    let layer = |side: usize| {
        let cells =
            sides[side].and_then(|layer| layer.get("cells")).map_or(Some(Cells::default()), Cells::from_value)?;
        let list = Some(lists[side]).filter(|list| list.len() <= Tile::SETS)?;
        Some(LayerVersion { written: sides[side], list, cells, ids: (0..list.len()).collect() })
    };
    Some([layer(0)?, layer(1)?, layer(2)?])
}

/// The id of the tileset at `index` of a side's list. A new one is added to `names`.
fn identify(base: &LayerVersion<'_>, side: &LayerVersion<'_>, index: usize, names: &mut Vec<Value>) -> usize {
    let name = &side.list[index];
    let replaced = base.list.get(index);
    // A changed path under unchanged cells means that the tileset was renamed or swapped for another.
    let is_swapped = || {
        !base.list.contains(name)
            && replaced.is_some_and(|old| !side.list.contains(old))
            && base.cells.iter().any(|(cell, tile)| tile.set() == index && side.cells.get(cell) == Some(tile))
    };
    if replaced == Some(name) || is_swapped() {
        return index;
    }
    names.iter().position(|known| known == name).unwrap_or_else(|| {
        names.push(name.clone());
        names.len() - 1
    })
}
