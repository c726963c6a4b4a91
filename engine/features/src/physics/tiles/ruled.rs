//! Joins the tiles that rules place with a layer's own, for collision. Each cell collides as one tile: its own if that
//! collides, and else the topmost placed tile that does.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{IVec2, Vec2};
use weft_content::Content;
use weft_data::draw::{TileCollision, Tileset};
use weft_data::ecs::World;
use weft_data::schema::{Cells, Entity, Tile, TilesetPath};
use weft_data::tiling::{RuledLayer, RuledTile};

use crate::tiles::{BoundRules, Orientation, Stagger, Tilemap};

const SIDE: i32 = Cells::CHUNK_SIDE;

/// Keeps the colliding cells of one layer up to date. It is a cache: an empty one gives the same cells.
#[derive(Clone, Default)]
pub struct RuledCollision(Option<Arc<JoinedCells>>);

#[derive(Clone, Default)]
struct JoinedCells {
    inputs: RuledLayer,
    form: Option<LayerForm>,
    /// Held so that the addresses in `form` stay theirs.
    tilesets: Vec<Option<Arc<Tileset>>>,
    own: Cells,
    /// The colliding tiles of the patterns in each chunk, each with the cell that it covers.
    placed: BTreeMap<[i32; 2], Arc<[(IVec2, RuledTile)]>>,
    joined: Cells,
}

/// What the joined cells depend on, besides the rules' inputs and the layer's own cells.
type LayerForm = (Orientation, Stagger, Vec2, f32, (i32, i32), Vec<Option<usize>>);

impl RuledCollision {
    /// The layer as it collides. That is the entity's `tilemap` itself, unless its rules can place a colliding tile.
    pub fn layer<'a>(&mut self, world: &'a World, content: &'a Content, entity: Entity) -> Option<Cow<'a, Tilemap>> {
        self.layer_if(world, content, entity, world.get::<Tilemap>(entity)?.collides)
    }

    /// As [`RuledCollision::layer`], with `collides` in place of the layer's own field.
    pub fn layer_if<'a>(
        &mut self,
        world: &'a World,
        content: &'a Content,
        entity: Entity,
        collides: bool,
    ) -> Option<Cow<'a, Tilemap>> {
        let own = world.get::<Tilemap>(entity)?;
        let has_room = own.tilesets.len() < Tile::SETS;
        let rules = BoundRules::of(world, content, entity).filter(|_| collides && has_room);
        let Some(rules) =
            rules.filter(|rules| rules.tileset.details.values().any(|tile| tile.collision != TileCollision::None))
        else {
            self.0 = None;
            return Some(Cow::Borrowed(own));
        };
        let mut layer = own.clone();
        layer.tilesets.push(TilesetPath(Some(rules.tileset_path.clone())));
        let tilesets = layer.owned_sets(content);
        let addresses = tilesets.iter().map(|set| set.as_ref().map(|set| Arc::as_ptr(set).addr())).collect();
        let form =
            Some((own.orientation, own.stagger, own.cell_size, own.hex_side, own.draw_key(IVec2::ONE), addresses));
        let state = self.0.get_or_insert_default();
        let changed = rules.inputs.chunks_changed_since(&state.inputs).filter(|_| state.form == form);
        if changed.is_none() {
            *state = Arc::new(JoinedCells { form, tilesets, ..JoinedCells::default() });
        }
        let changed = changed
            .unwrap_or_else(|| rules.inputs.chunks_within(IVec2::splat(-Cells::REACH), IVec2::splat(Cells::REACH)));
        if !changed.is_empty() || state.own != own.cells || !Arc::ptr_eq(&state.inputs.rules, &rules.inputs.rules) {
            Arc::make_mut(state).update(&rules, changed);
        }
        layer.cells = state.joined.clone();
        Some(Cow::Owned(layer))
    }
}

impl JoinedCells {
    fn update(&mut self, rules: &BoundRules<'_>, changed: BTreeSet<[i32; 2]>) {
        let own = &rules.layer.cells;
        let mut stale: BTreeSet<_> = own.differences(&self.own).into_iter().map(Cells::chunk_of).collect();
        for chunk in changed {
            let tiles = rules.inputs.tiles_from_chunk(chunk, 1).into_iter();
            let colliding = tiles.filter(|tile| collides(rules.tileset, tile.tile));
            let new: Arc<[_]> = colliding.map(|tile| (rules.covered_cell(&tile), tile)).collect();
            let old = self.placed.insert(chunk, new.clone()).unwrap_or_default();
            if old != new {
                stale.extend(old.iter().chain(&*new).map(|(cell, _)| Cells::chunk_of(*cell)));
            }
        }
        self.inputs = rules.inputs.clone();
        self.own = own.clone();
        let reach = rules.covering_reach();
        for chunk in stale {
            self.join_chunk(rules, chunk, reach);
        }
    }

    fn join_chunk(&mut self, rules: &BoundRules<'_>, chunk: [i32; 2], reach: i32) {
        let first = IVec2::from(chunk) * SIDE;
        let ([left, top], [right, bottom]) =
            (Cells::chunk_of(first - reach), Cells::chunk_of(first + SIDE - 1 + reach));
        let around = (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y]));
        let mut placed: Vec<_> =
            around.filter_map(|key| self.placed.get(&key)).flat_map(|tiles| tiles.iter()).collect();
        placed.retain(|(cell, _)| Cells::chunk_of(*cell) == chunk);
        placed.sort_by_key(|(_, tile)| rules.draw_key(tile));
        let mut tiles = [[None; SIDE as usize]; SIDE as usize];
        let slot = |cell: IVec2| (cell - first).as_uvec2().to_array().map(|part| part as usize);
        let rules_set = rules.layer.tilesets.len();
        let placed = placed.into_iter().filter_map(|(cell, tile)| Some((*cell, tile.tile.in_set(rules_set)?)));
        let own = self.own.within(first, first + SIDE - 1, 1).filter(|(_, tile)| {
            self.tilesets[..rules_set].get(tile.set()).and_then(Option::as_ref).is_some_and(|set| collides(set, *tile))
        });
        for (cell, tile) in placed.chain(own) {
            let [x, y] = slot(cell);
            tiles[y][x] = Some(tile);
        }
        for (y, row) in (0..).zip(tiles) {
            for (x, tile) in (0..).zip(row) {
                self.joined.set(first + IVec2::new(x, y), tile);
            }
        }
    }
}

fn collides(set: &Tileset, tile: Tile) -> bool {
    set.details.get(&tile.plain()).is_some_and(|details| details.collision != TileCollision::None)
}
