//! Runs rules over the cells of a painted layer.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{BVec2, IVec2, Vec2};

use super::choice::RuleChoice;
use super::kept::KeptCell;
use super::random::{hash_words, noise, roll};
use super::rule::{RuleStagger, TileRule, TileRuleSettings};
use super::rule_set::{CompiledRule, TileRuleSet};
use super::window::CellWindow;
use crate::draw::Tileset;
use crate::schema::{Cells, Name, Tile};

/// A tile that a rule has placed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RuledTile {
    /// The cell at which the pattern was found.
    pub origin: IVec2,
    /// The cell of the tile, which in a stamp is another.
    pub cell: IVec2,
    /// From that cell, in pixels.
    pub offset: Vec2,
    /// A tile of the rules' tileset.
    pub tile: Tile,
    /// From 0 to 1.
    pub opacity: f32,
    /// The index of the rule in its file. A lower one lies on top.
    pub rule: u16,
    /// In an upright stamp, how many rows lie below the tile.
    pub rows_to_foot: Option<u8>,
}

/// All that the tiles of a layer by rule depend on. A clone is cheap.
#[derive(Clone, Default)]
pub struct RuledLayer {
    /// The rules.
    pub rules: Arc<TileRuleSet>,
    /// The painted cells.
    pub source: Cells,
    /// The tilesets of those cells, which give them their tags.
    pub source_sets: Vec<Option<Arc<Tileset>>>,
    /// No rule applies in a cell that is filled here.
    pub mask: Cells,
    /// The first and the last cell inside the layer's edge. Outside, a pattern must lie on a painted cell.
    pub area: Option<(IVec2, IVec2)>,
    /// In pixels, for the pivots of stamps.
    pub cell_size: Vec2,
    /// Is added to the seeds of the rules.
    pub seed: i64,
    /// What turns groups on.
    pub options: Vec<Name>,
    /// Cells that show other tiles than the rules give.
    pub kept: Arc<[KeptCell]>,
}

/// A rule that applies in a layer.
struct ActiveRule<'a> {
    index: u16,
    rule: &'a TileRule,
    compiled: &'a CompiledRule,
}

impl RuledLayer {
    /// The most columns or rows inside a layer's edge.
    pub const MAX_SIDE: i32 = 4096;

    /// The tiles of the patterns that are found from `min` to `max`, cell by cell and in each cell from the first rule
    /// on. Only every `stride`th column and row counts.
    pub fn tiles_from(&self, min: IVec2, max: IVec2, stride: usize) -> Vec<RuledTile> {
        let (first, last) = (min - self.rules.pattern_reach, max + self.rules.pattern_reach);
        let painted =
            self.source.within(first, last, 1).map(|(cell, tile)| (cell, self.rules.bits_of(self.tags_of(tile))));
        let window = CellWindow::new((first, last), self.area, painted);
        let rules: Vec<_> =
            self.active_rules().filter(|it| !it.rule.choices.is_empty() && window.may_match(it.compiled)).collect();
        let mut kept: Vec<_> = self.kept.iter().map(|kept| (kept.cell.as_ivec2(), kept)).collect();
        kept.retain(|(cell, _)| cell.cmpge(min).all() && cell.cmple(max).all());
        let mut tiles = Vec::new();
        for y in (min.y..=max.y).step_by(stride) {
            for cell in (min.x..=max.x).step_by(stride).map(|x| IVec2::new(x, y)) {
                let start = tiles.len();
                if self.mask.get(cell).is_none() {
                    _ = rules.iter().any(|rule| self.apply(rule, &window, cell, &mut tiles));
                }
                if let Some((_, kept)) = kept.iter().find(|(at, _)| *at == cell)
                    && kept.checksum == self.checksum(cell, &tiles[start..])
                {
                    tiles.truncate(start);
                    tiles.extend(self.kept_tiles(cell, kept));
                }
            }
        }
        tiles
    }

    /// The tiles of the patterns that are found in one chunk of cells.
    pub fn tiles_from_chunk(&self, chunk: [i32; 2], stride: usize) -> Vec<RuledTile> {
        let first = IVec2::from(chunk) * Cells::CHUNK_SIDE;
        self.tiles_from(first, first + Cells::CHUNK_SIDE - 1, stride)
    }

    /// The chunks from cell `min` to cell `max` in which a pattern may be found.
    pub fn chunks_within(&self, min: IVec2, max: IVec2) -> BTreeSet<[i32; 2]> {
        let reach = self.rules.pattern_reach;
        let painted = self.source.chunk_corners_within(min - reach, max + reach);
        let blocks = painted.map(|corner| (corner - reach, corner + Cells::CHUNK_SIDE - 1 + reach)).chain(self.area);
        blocks.flat_map(|(first, last)| chunks_of(first.max(min), last.min(max))).collect()
    }

    /// The chunks whose tiles may differ from those of `old`, or `None` if any may.
    pub fn chunks_changed_since(&self, old: &Self) -> Option<BTreeSet<[i32; 2]>> {
        let sets = |layer: &Self| Vec::from_iter(layer.source_sets.iter().map(|set| set.as_ref().map(Arc::as_ptr)));
        let is_same = Arc::ptr_eq(&self.rules, &old.rules)
            && (self.area, self.cell_size, self.seed, &self.options)
                == (old.area, old.cell_size, old.seed, &old.options)
            && sets(self) == sets(old)
            && (Arc::ptr_eq(&self.kept, &old.kept) || self.kept == old.kept);
        is_same.then(|| {
            let reach = self.rules.pattern_reach;
            let cells = self.source.differences(&old.source).into_iter().chain(self.mask.differences(&old.mask));
            cells.flat_map(|cell| chunks_of(cell - reach, cell + reach)).collect()
        })
    }

    /// How far a tile may lie from the cell of its pattern: in cells, and then further in pixels.
    pub fn reach(&self) -> (i32, Vec2) {
        let kept = self.kept.iter().flat_map(|kept| &kept.tiles).map(|tile| tile.offset.abs());
        let by_pivot = if self.rules.stamp_reach > 0 { self.cell_size } else { Vec2::ZERO };
        (self.rules.stamp_reach, kept.fold(self.rules.max_shift + by_pivot, Vec2::max))
    }

    /// The checksum of a [`KeptCell`] for which the rules give `tiles`.
    pub fn checksum(&self, cell: IVec2, tiles: &[RuledTile]) -> i64 {
        let reach = self.rules.pattern_reach;
        // Only what stays as the layer's list of tilesets and the order of the rules change is hashed.
        let word = |at: IVec2, tile: Tile| [(at - cell).x.cast_unsigned(), (at - cell).y.cast_unsigned(), tile.bits()];
        let painted = self.source.within(cell - reach, cell + reach, 1).map(|(at, tile)| word(at, tile.plain()));
        let placed = tiles.iter().map(|placed| word(placed.cell, placed.tile));
        hash_words(painted.chain(placed).flatten().chain([u32::from(self.mask.get(cell).is_some())]))
    }

    fn tags_of(&self, tile: Tile) -> &[Name] {
        let set = self.source_sets.get(tile.set()).and_then(Option::as_ref);
        set.and_then(|set| set.details.get(&tile.plain())).map_or(&[], |details| &details.tags)
    }

    fn active_rules(&self) -> impl Iterator<Item = ActiveRule<'_>> {
        (0..=u16::MAX).zip(&self.rules.compiled).filter_map(|(index, compiled)| {
            let group = &self.rules.groups()[compiled.place.0];
            let rule = &group.rules[compiled.place.1];
            let is_active = rule.settings.enabled && group.applies(&self.options);
            is_active.then_some(ActiveRule { index, rule, compiled })
        })
    }

    /// Adds what a rule places at a cell. Returns whether that ends the search there.
    fn apply(&self, active: &ActiveRule<'_>, window: &CellWindow, cell: IVec2, tiles: &mut Vec<RuledTile>) -> bool {
        let TileRule { settings, choices, .. } = active.rule;
        let seed = self.seed.wrapping_add(active.compiled.seed);
        let mut is_covered = false;
        for variant in 0..4 {
            let flips = BVec2::new(variant & 1 != 0, variant & 2 != 0);
            let mirror = IVec2::select(flips, IVec2::NEG_ONE, IVec2::ONE);
            let is_allowed = (settings.flip_x || !flips.x) && (settings.flip_y || !flips.y);
            if !is_allowed || !window.matches(active.compiled, settings.edge, cell, mirror) {
                continue;
            }
            if !is_on_lattice(settings, cell) || !self.is_lucky(settings, seed, cell) {
                return false;
            }
            // Which roll takes which seed is as in LDtk.
            let variant_seed = seed.wrapping_add(variant);
            let choice = &choices[roll(variant_seed, cell, choices.len() as u32) as usize];
            let range = settings.scatter.as_uvec2() + 1;
            let scatter = [roll(variant_seed, cell, range.x), roll(seed.wrapping_add(1), cell, range.y)];
            let shift = settings.offset + Vec2::from(scatter.map(|pixels| pixels as f32));
            self.place(active, choice, cell, (mirror, shift), tiles);
            if !settings.stack {
                return true;
            }
            is_covered |= choice.covers;
        }
        is_covered
    }

    fn is_lucky(&self, settings: &TileRuleSettings, seed: i64, cell: IVec2) -> bool {
        let hundredths = (settings.chance * 100.0 - 0.001).ceil() as u32;
        // The noise is exactly 0 on its lattice, so the scale must be the decimal that was written, not its `f32`.
        let scale = (f64::from(settings.noise_scale) * 1e5).round() / 1e5;
        let noise_seed = self.seed.wrapping_add(settings.noise_seed);
        roll(seed, cell, 100) < hundredths
            && (!settings.noise || noise(noise_seed, cell.as_dvec2() * scale, settings.noise_octaves) >= 0.0)
    }

    fn place(
        &self,
        active: &ActiveRule<'_>,
        choice: &RuleChoice,
        origin: IVec2,
        (mirror, shift): (IVec2, Vec2),
        tiles: &mut Vec<RuledTile>,
    ) {
        let settings = &active.rule.settings;
        let last = choice.size() - 1;
        let pivot = settings.pivot * last.as_vec2();
        for (slot, tile) in &choice.tiles {
            // A pivot between two cells shifts the stamp by whole pixels.
            let step = slot - pivot.as_ivec2();
            let between =
                ((slot.as_vec2() - pivot) * self.cell_size).trunc() - (step.as_vec2() * self.cell_size).trunc();
            let tile = if mirror.x < 0 { tile.flipped_x() } else { *tile };
            let rows_below = if mirror.y < 0 { slot.y } else { last.y - slot.y };
            tiles.push(RuledTile {
                origin,
                cell: origin + step * mirror,
                offset: (between + shift) * mirror.as_vec2(),
                tile: if mirror.y < 0 { tile.flipped_y() } else { tile },
                opacity: settings.opacity,
                rule: active.index,
                rows_to_foot: settings.upright.then_some(rows_below as u8),
            });
        }
    }

    fn kept_tiles<'a>(&'a self, cell: IVec2, kept: &'a KeptCell) -> impl Iterator<Item = RuledTile> + 'a {
        kept.tiles.iter().filter_map(move |kept| {
            let is_placer = |active: &ActiveRule<'_>| active.rule.id == kept.rule;
            let rule = if kept.rule.is_empty() { 0 } else { self.active_rules().find(is_placer)?.index };
            let (tile, offset, opacity) = (Tile::parse(&kept.tile).ok()?, kept.offset, kept.opacity);
            Some(RuledTile { origin: cell, cell, offset, tile, opacity, rule, rows_to_foot: None })
        })
    }
}

fn is_on_lattice(settings: &TileRuleSettings, cell: IVec2) -> bool {
    let every = settings.every.as_ivec2().max(IVec2::ONE);
    let is_odd_line = cell.div_euclid(every) & 1;
    let stagger = match settings.stagger {
        RuleStagger::None => IVec2::ZERO,
        RuleStagger::Rows => IVec2::new(is_odd_line.y, 0),
        RuleStagger::Columns => IVec2::new(0, is_odd_line.x),
    };
    (cell - settings.phase.as_ivec2() + stagger).rem_euclid(every) == IVec2::ZERO
}

/// The chunks that hold the cells from `min` to `max`.
fn chunks_of(min: IVec2, max: IVec2) -> impl Iterator<Item = [i32; 2]> {
    let [first, last] = [min, max].map(|cell| IVec2::from(Cells::chunk_of(cell)));
    let rows = (first.y..=last.y).filter(move |_| min.cmple(max).all());
    rows.flat_map(move |y| (first.x..=last.x).map(move |x| [x, y]))
}
