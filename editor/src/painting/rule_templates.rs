//! The usual sets of tile rules: those that paint as a terrain does, and those made of a tile for each named slot.

use weft_engine::draw::{Terrain, TerrainKind, Tileset};
use weft_engine::prelude::{IVec2, Name, Tile};
use weft_engine::tiling::{RuleChoice, RuleEdge, TilePattern, TileRule, TileRuleSettings};

use super::terrain::fitting_tiles;

/// The most times that a rule lists one tile to make it likelier.
const MAX_REPEATS: f32 = 16.0;

/// Rules that give the cells tagged `tag` the tiles that the terrain's brush would give them. They have no ids yet.
pub fn terrain_rules(tileset: &Tileset, terrain: &Terrain, tag: &Name) -> Vec<TileRule> {
    let is_corner_set = terrain.kind == TerrainKind::Corner;
    let mut rules = Vec::<TileRule>::new();
    let mut add = |pattern: TilePattern, mask: u8| {
        if rules.iter().all(|known| known.pattern != pattern) {
            rules.push(rule(pattern, weighted(&fitting_tiles(tileset, terrain, mask))));
        }
    };
    if is_corner_set {
        add(pattern(tag, true, 0, 0), u8::MAX);
    }
    // The fullest neighbourhood goes first, since most cells have it.
    for painted in (u8::from(is_corner_set)..=u8::MAX).rev() {
        let (sides, corners) = (TerrainKind::Edge.direction_mask(), TerrainKind::Corner.direction_mask());
        let between_two = painted.rotate_left(1) & painted.rotate_right(1) & corners;
        let beside_one = (painted.rotate_left(1) | painted.rotate_right(1)) & corners;
        match terrain.kind {
            TerrainKind::Edge => add(pattern(tag, true, sides, painted), painted),
            TerrainKind::Blob => add(pattern(tag, true, sides | between_two, painted), painted & (sides | between_two)),
            // A painted cell fills its corners in the cells around it too.
            TerrainKind::Corner => add(pattern(tag, false, !beside_one, painted), painted | beside_one),
        }
    }
    rules.retain(|rule| !rule.choices.is_empty());
    rules
}

/// Says of the rule's own cell, and of the neighbours in `asked`, whether they are in `painted`.
fn pattern(tag: &Name, is_own_painted: bool, asked: u8, painted: u8) -> TilePattern {
    let neighbours = Terrain::DIRECTIONS.iter().enumerate().filter(|(bit, _)| asked >> bit & 1 == 1);
    let cells = neighbours.map(|(bit, (_, step))| (*step, painted >> bit & 1 == 1));
    let mut pattern = TilePattern::default();
    for (cell, is_painted) in cells.chain([(IVec2::ZERO, is_own_painted)]) {
        if is_painted { &mut pattern.must } else { &mut pattern.must_not }.insert(cell.to_array(), tag.clone());
    }
    pattern
}

fn weighted(tiles: &[(Tile, f32)]) -> Vec<RuleChoice> {
    let least = tiles.iter().map(|(_, chance)| *chance).filter(|chance| *chance > 0.0).reduce(f32::min);
    let Some(least) = least else { return tiles.iter().take(1).map(|(tile, _)| RuleChoice::single(*tile)).collect() };
    let repeated = |(tile, chance): &(Tile, f32)| {
        vec![RuleChoice::single(*tile); (chance / least).round().min(MAX_REPEATS) as usize]
    };
    tiles.iter().flat_map(repeated).collect()
}

fn rule(pattern: TilePattern, choices: Vec<RuleChoice>) -> TileRule {
    // A wall that meets the edge of its layer goes on beyond it.
    let settings = TileRuleSettings { edge: RuleEdge::Repeat, ..TileRuleSettings::default() };
    TileRule { id: Name::default(), pattern, choices, settings }
}

/// A part of a shape that has a tile of its own.
pub struct TemplateSlot {
    pub name: &'static str,
    /// Its column and row in the form.
    pub place: IVec2,
    /// The neighbours that must not have the value, as bits in the order of `Terrain::DIRECTIONS`.
    pub open: u8,
}

const fn slot(name: &'static str, x: i32, y: i32, open: u8) -> TemplateSlot {
    TemplateSlot { name, place: IVec2::new(x, y), open }
}

/// The slots, in the order in which they are asked for.
pub const TEMPLATE_SLOTS: [TemplateSlot; 20] = [
    slot("centre", 1, 1, 0),
    slot("top side", 1, 0, 1),
    slot("left side", 0, 1, 64),
    slot("right side", 2, 1, 4),
    slot("bottom side", 1, 2, 16),
    slot("top left corner", 0, 0, 65),
    slot("top right corner", 2, 0, 5),
    slot("bottom left corner", 0, 2, 80),
    slot("bottom right corner", 2, 2, 20),
    slot("inner corner, open to the bottom right", 4, 0, 8),
    slot("inner corner, open to the bottom left", 5, 0, 32),
    slot("inner corner, open to the top right", 4, 1, 2),
    slot("inner corner, open to the top left", 5, 1, 128),
    slot("thin row", 1, 3, 17),
    slot("left end of a row", 0, 3, 81),
    slot("right end of a row", 2, 3, 21),
    slot("thin column", 3, 1, 68),
    slot("top end of a column", 3, 0, 69),
    slot("bottom end of a column", 3, 2, 84),
    slot("lone tile", 3, 3, 85),
];

/// A tile for each of [`TEMPLATE_SLOTS`]. The cells of an empty slot get the tile of the nearest simpler one.
#[derive(Default)]
pub struct SlotTemplate {
    pub tiles: [Option<Tile>; TEMPLATE_SLOTS.len()],
    /// An empty slot takes the mirrored tile of the slot across from it: left and right, and top and bottom.
    pub mirrors: [bool; 2],
}

impl SlotTemplate {
    /// The tile of a slot: its own, or a mirrored one.
    pub fn tile(&self, index: usize) -> Option<Tile> {
        let open = TEMPLATE_SLOTS[index].open;
        let mirrored = |[x, y]: [bool; 2]| {
            let sign = IVec2::new(if x { -1 } else { 1 }, if y { -1 } else { 1 });
            let is_open = |step: IVec2| {
                Terrain::DIRECTIONS
                    .iter()
                    .enumerate()
                    .any(|(bit, (_, its))| *its == step * sign && open >> bit & 1 == 1)
            };
            let other = TEMPLATE_SLOTS.iter().position(|slot| slot.open == Terrain::mask_where(is_open))?;
            let tile = self.tiles[other].filter(|_| (!x || self.mirrors[0]) && (!y || self.mirrors[1]))?;
            let tile = if x { tile.flipped_x() } else { tile };
            Some(if y { tile.flipped_y() } else { tile })
        };
        [[false, false], [true, false], [false, true], [true, true]].into_iter().find_map(mirrored)
    }

    /// The rules, those that ask for the most open sides first. They have no ids yet.
    pub fn rules(&self, tag: &Name) -> Vec<TileRule> {
        let mut filled: Vec<_> =
            (0..).zip(&TEMPLATE_SLOTS).filter_map(|(index, slot)| Some((slot.open, self.tile(index)?))).collect();
        let sides = TerrainKind::Edge.direction_mask();
        filled.sort_by_key(|(open, _)| std::cmp::Reverse(((open & sides).count_ones(), *open != 0)));
        let slot_rule = |(open, tile)| rule(pattern(tag, true, open, 0), vec![RuleChoice::single(tile)]);
        filled.into_iter().map(slot_rule).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use weft_engine::prelude::{Cells, TilesetPath, Vec2};
    use weft_engine::tiling::{TileRuleGroup, TileRuleSet};

    use super::*;
    use crate::painting::terrain::paint_terrain;
    use crate::painting::{RuleSample, TERRAIN_PRESETS};

    #[test]
    fn the_rules_of_each_preset_choose_as_its_brush_does_in_every_neighbourhood() {
        let (tileset, tag) = (Tileset::default(), Name::from("wall"));
        for preset in TERRAIN_PRESETS {
            let terrain = preset.terrain_at(IVec2::ZERO);
            let rules = terrain_rules(&tileset, &terrain, &tag);
            let group = TileRuleGroup { rules: rules.clone(), ..TileRuleGroup::default() };
            let set = Arc::new(TileRuleSet::new(TilesetPath::default(), vec![group]));
            let mut sample = RuleSample::default();
            sample.follow(&set);
            for bits in 0..512 {
                let steps = Terrain::DIRECTIONS.iter().map(|(_, step)| *step).chain([IVec2::ZERO]);
                let painted: Vec<_> = (0..).zip(steps).filter(|(bit, _)| bits >> bit & 1 == 1).map(|it| it.1).collect();
                sample.cells = painted.iter().map(|cell| (*cell, RuleSample::tile(0))).collect::<Cells>();
                let placed = sample.bind(&set, Vec2::ONE).tiles_from(IVec2::ZERO, IVec2::ZERO, 1);
                // Where several tiles fit equally, both draw one, so all that they can draw are compared.
                let choices = placed.iter().flat_map(|tile| &rules[usize::from(tile.rule)].choices);
                let mut by_rule: Vec<_> = choices.map(|choice| choice.tiles[0].1).collect();
                let seeds = 0..if by_rule.len() > 1 { 64 } else { 4 };
                let mut by_brush: Vec<_> = seeds
                    .filter_map(|seed| paint_terrain(&tileset, &terrain, &painted, seed).get(IVec2::ZERO))
                    .collect();
                by_rule.sort();
                by_brush.sort();
                by_brush.dedup();
                assert_eq!(by_rule, by_brush, "{} with {bits:09b}", preset.name);
            }
        }
    }
}
