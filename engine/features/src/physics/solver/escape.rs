//! Moves a body that is embedded in tiles out by the shortest way.

use std::f32::consts::TAU;

use glam::Vec2;
use rapier2d::prelude::{RigidBodyHandle, SharedShape};
use weft_data::draw::Rect;
use weft_data::ecs::BitSet;

use crate::physics::shape::{MAX_DEPTH, PosedShape, shifted_pose, shrunken_core, snap_normal};
use crate::physics::space::{Embedding, Space};
use crate::physics::state::ColliderPart;
use crate::physics::tiles::TileLayer;

/// A body that is deeper in solid tiles is trapped.
const MAX_ESCAPE_PX: f32 = 2048.0;
const DIRECTIONS: usize = 16;
/// Each step takes the body past at least one piece.
const MAX_STEPS: usize = 256;

/// A body's solid parts, each with its core.
struct EmbeddedBody<'a> {
    parts: Vec<(ColliderPart<'a>, SharedShape)>,
    bounds: Rect,
}

impl Space {
    /// Frees the bodies that were marked as embedded, and returns those that are trapped. These hold still until they
    /// can escape.
    pub(crate) fn free_embedded_bodies(&mut self) -> BitSet {
        let mut trapped = BitSet::default();
        for (index, embedding) in std::mem::take(&mut self.embedded) {
            let Some(proxy) = self.bodies.get(index) else { continue };
            let body = proxy.handle;
            let rigid = &self.solver.bodies[proxy.handle];
            let can_be_freed = rigid.is_dynamic() || rigid.is_kinematic() && proxy.is_character;
            if !can_be_freed || !self.tiles.have_shapes() {
                continue;
            }
            match self.escape_shift(body, embedding) {
                Some(Vec2::ZERO) => {}
                Some(shift) => {
                    let pose = shifted_pose(rigid.position(), shift);
                    self.solver.set_pose(body, pose);
                    self.solver.wake_up(body, true);
                }
                None => {
                    trapped.insert(index);
                    self.embedded.insert(index, Embedding::Trapped);
                }
            }
        }
        for layer in self.tiles.0.values_mut() {
            layer.filled.clear();
            layer.is_newly_placed = false;
        }
        trapped
    }

    /// The shortest shift that takes a body out of tiles: zero if it is in none, and `None` if it is trapped.
    fn escape_shift(&self, body: RigidBodyHandle, embedding: Embedding) -> Option<Vec2> {
        let parts: Vec<_> = self.solid_parts(body).map(|part| (part, shrunken_core(part.posed.shape))).collect();
        let bounds = parts.iter().map(|(part, _)| part.posed.bounds()).reduce(Rect::union).unwrap_or_default();
        let embedded = EmbeddedBody { parts, bounds };
        let mut is_in_tiles = false;
        self.walls_around(&embedded, Vec2::ZERO, |_, wall| is_in_tiles |= wall.is_tile());
        if !is_in_tiles {
            return Some(Vec2::ZERO);
        }
        let mut best = None::<(f32, Vec2)>;
        // Up comes first, so that it wins a tie.
        for step in 0..DIRECTIONS {
            let direction = snap_normal(Vec2::from_angle(TAU * (step as f32 / DIRECTIONS as f32 - 0.25)));
            let max_distance = best.map_or(MAX_ESCAPE_PX, |(distance, _)| distance - MAX_DEPTH / 10.0);
            let max_distance = self.max_escape_distance(&embedded, direction, max_distance, embedding);
            if let Some(distance) = self.escape_distance(&embedded, direction, max_distance) {
                best = Some((distance, direction));
            }
        }
        best.map(|(distance, direction)| direction * distance)
    }

    /// Visits each wall that a core of the shifted body overlaps, with that core.
    fn walls_around(
        &self,
        embedded: &EmbeddedBody<'_>,
        shift: Vec2,
        mut visit: impl FnMut(PosedShape<'_>, ColliderPart<'_>),
    ) {
        for (part, core) in &embedded.parts {
            let core = PosedShape { shape: &**core, ..part.posed.shifted(shift) };
            self.query(core.bounds(), |other| {
                if self.is_wall_for(*part, other) && core.overlaps(other.posed) {
                    visit(core, other);
                }
            });
        }
    }

    /// How far along a direction the body is first clear of all walls.
    fn escape_distance(&self, embedded: &EmbeddedBody<'_>, direction: Vec2, max_distance: f32) -> Option<f32> {
        /// Takes a core past the rounding in a cast.
        const CLEARANCE: f32 = 0.02;
        let mut distance = 0.0;
        for _ in 0..MAX_STEPS {
            let mut farthest = None::<f32>;
            self.walls_around(embedded, direction * distance, |core, wall| {
                // A cast finds only entries, so the exit is found by casting back from beyond the wall.
                let beyond = core.bounds().size().length() + wall.posed.bounds().size().length();
                let entry = core.shifted(direction * beyond).cast(-direction * beyond, wall.posed);
                let exit = entry.map_or(0.0, |(fraction, _)| beyond * (1.0 - fraction));
                farthest = Some(farthest.unwrap_or(0.0).max(exit));
            });
            let Some(exit) = farthest else { return Some(distance) };
            distance += exit + CLEARANCE;
            if distance > max_distance {
                break;
            }
        }
        None
    }

    /// How far the body's centre may go along a direction, up to `max_distance`: through the tiles that it may pass,
    /// and its own size beyond them, but into no other wall.
    fn max_escape_distance(
        &self,
        embedded: &EmbeddedBody<'_>,
        direction: Vec2,
        max_distance: f32,
        embedding: Embedding,
    ) -> f32 {
        const SEGMENT_PX: f32 = 32.0;
        let center = embedded.bounds.center();
        let size = embedded.bounds.size().length();
        let own = embedded.parts[0].0;
        let covers_center = |layer: &TileLayer| {
            let mut is_inside = false;
            layer.query(&self.colliders, Rect::around([center]), |tile| {
                is_inside |= self.is_wall_for(own, tile) && tile.posed.distance_to(center) == 0.0;
            });
            is_inside
        };
        let is_buried = match embedding {
            Embedding::Arrived if self.tiles.iter().any(covers_center) => return max_distance,
            Embedding::Pressed => self.tiles.iter().any(|layer| layer.is_newly_placed && covers_center(layer)),
            Embedding::Arrived | Embedding::Trapped => false,
        };
        let mut open = size;
        let mut blocked = max_distance;
        let mut searched = 0.0;
        while searched < open.min(blocked) {
            let area = Rect::around([searched, searched + SEGMENT_PX].map(|distance| center + direction * distance));
            let mut meet = |wall: ColliderPart<'_>, is_new: bool| {
                if !self.is_wall_for(own, wall) {
                    return;
                }
                match wall.posed.cast_ray(center, direction, max_distance) {
                    Some((entry, _)) if is_new || entry == 0.0 => {
                        open = open.max(entry + wall.posed.bounds().size().length() + size)
                    }
                    Some((entry, _)) => blocked = blocked.min(entry),
                    None => {}
                }
            };
            self.colliders_in(area, |proxy| meet(self.part(proxy), false));
            for layer in self.tiles.iter() {
                for (cell, piece) in
                    layer.geometry.iter().flat_map(|geometry| geometry.pieces_by_cell(layer.to_layer(area)))
                {
                    if let Some(part) = layer.part(&self.colliders, &piece) {
                        meet(part, is_buried && layer.is_newly_placed || layer.filled.contains(&cell.to_array()));
                    }
                }
            }
            searched += SEGMENT_PX;
        }
        open.min(blocked)
    }
}
