//! Takes a body that has come to be inside tiles out by the nearest way.

use std::f32::consts::TAU;

use glam::Vec2;
use rapier2d::prelude::{RigidBodyHandle, SharedShape};
use serde::{Deserialize, Serialize};
use weft_data::draw::Rect;
use weft_data::ecs::BitSet;
use weft_data::schema::Entity;

use super::TileLayer;
use crate::physics::index::Part;
use crate::physics::shape::{self, Placed};
use crate::physics::space::Space;

/// A body that is deeper in rock has no way out.
const LONGEST_WAY: f32 = 2048.0;
const DIRECTIONS: usize = 16;
/// Each takes the body past at least one piece.
const MAX_STEPS: usize = 256;

/// How a body may have come to be inside tiles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::physics) enum Embedding {
    /// It grew, was pressed, or had a tile or a layer put on it. It may not leave through a wall that was there before.
    Pressed,
    /// It had no way out in the last step, so no layer that it is in is new to it.
    Trapped,
    /// It is new or was teleported, so that no side of a wall is the right one.
    Arrived,
}

/// A body's solid parts, each with its core.
struct Captive<'a> {
    parts: Vec<(Part<'a>, SharedShape)>,
    bounds: Rect,
}

impl Space {
    pub(in crate::physics) fn suspect_embedding(&mut self, body: Entity, embedding: Embedding) {
        let known = self.embedded.entry(body.index).or_insert(embedding);
        *known = embedding.max(*known);
    }

    /// Returns the bodies that have no way out. They stay where they are until they have one.
    pub(in crate::physics) fn free_embedded_bodies(&mut self) -> BitSet {
        let mut trapped = BitSet::default();
        for (index, embedding) in std::mem::take(&mut self.embedded) {
            let Some(proxy) = self.bodies.get(index).filter(|_| self.tiles.have_shapes()) else { continue };
            let (body, rigid) = (proxy.handle, &self.solver.bodies[proxy.handle]);
            if !(rigid.is_dynamic() || rigid.is_kinematic() && proxy.is_character) {
                continue;
            }
            match self.way_out(body, embedding) {
                Some(Vec2::ZERO) => {}
                Some(shift) => {
                    let pose = shape::shifted(rigid.position(), shift);
                    self.solver.place(body, pose);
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
            layer.has_arrived = false;
        }
        trapped
    }

    fn way_out(&self, body: RigidBodyHandle, embedding: Embedding) -> Option<Vec2> {
        let parts: Vec<_> = self.solid_parts(body).map(|part| (part, shape::core(part.placed.shape))).collect();
        let bounds = parts.iter().map(|(part, _)| part.placed.bounds()).reduce(Rect::union).unwrap_or_default();
        let captive = Captive { parts, bounds };
        let mut is_in_tiles = false;
        self.walls_around(&captive, Vec2::ZERO, |_, wall| is_in_tiles |= wall.is_tile());
        if !is_in_tiles {
            return Some(Vec2::ZERO);
        }
        let mut best = None::<(f32, Vec2)>;
        // Up comes first, so that it wins a tie.
        for step in 0..DIRECTIONS {
            let direction = shape::straightened(Vec2::from_angle(TAU * (step as f32 / DIRECTIONS as f32 - 0.25)));
            let longest = best.map_or(LONGEST_WAY, |(distance, _)| distance - shape::MAX_DEPTH / 10.0);
            let longest = self.longest_way(&captive, direction, longest, embedding);
            if let Some(distance) = self.distance_out(&captive, direction, longest) {
                best = Some((distance, direction));
            }
        }
        best.map(|(distance, direction)| direction * distance)
    }

    /// Visits each wall that a core of the shifted body overlaps, with that core.
    fn walls_around(&self, captive: &Captive<'_>, shift: Vec2, mut visit: impl FnMut(Placed<'_>, Part<'_>)) {
        for (part, core) in &captive.parts {
            let core = Placed { shape: &**core, ..part.placed.shifted(shift) };
            self.query(core.bounds(), |other| {
                if self.is_wall_for(*part, other) && core.overlaps(other.placed) {
                    visit(core, other);
                }
            });
        }
    }

    /// How far along a direction the body is first clear of all walls.
    fn distance_out(&self, captive: &Captive<'_>, direction: Vec2, longest: f32) -> Option<f32> {
        /// Takes a core past the rounding in a cast.
        const CLEARANCE: f32 = 0.02;
        let mut distance = 0.0;
        for _ in 0..MAX_STEPS {
            let mut farthest = None::<f32>;
            self.walls_around(captive, direction * distance, |core, wall| {
                // The way out of a shape ends where the way in from beyond it does.
                let beyond = core.bounds().size().length() + wall.placed.bounds().size().length();
                let entry = core.shifted(direction * beyond).cast(-direction * beyond, wall.placed);
                let exit = entry.map_or(0.0, |(part, _)| beyond * (1.0 - part));
                farthest = Some(farthest.unwrap_or(0.0).max(exit));
            });
            let Some(exit) = farthest else { return Some(distance) };
            distance += exit + CLEARANCE;
            if distance > longest {
                break;
            }
        }
        None
    }

    /// How far the body's centre may go along a direction, up to `longest`: through the tiles that it may pass and
    /// the body's own size beyond them, but into no other wall.
    fn longest_way(&self, captive: &Captive<'_>, direction: Vec2, longest: f32, embedding: Embedding) -> f32 {
        const STRETCH: f32 = 32.0;
        let (center, size, own) = (captive.bounds.center(), captive.bounds.size().length(), captive.parts[0].0);
        let covers_center = |layer: &TileLayer| {
            let mut is_inside = false;
            layer.query(&self.colliders, Rect::around([center]), |tile| {
                is_inside |= self.is_wall_for(own, tile) && tile.placed.distance_to(center) == 0.0;
            });
            is_inside
        };
        let is_buried = match embedding {
            Embedding::Arrived if self.tiles.iter().any(covers_center) => return longest,
            Embedding::Pressed => self.tiles.iter().any(|layer| layer.has_arrived && covers_center(layer)),
            Embedding::Arrived | Embedding::Trapped => false,
        };
        let (mut open, mut blocked, mut searched) = (size, longest, 0.0);
        while searched < open.min(blocked) {
            let area = Rect::around([searched, searched + STRETCH].map(|distance| center + direction * distance));
            let mut meet = |wall: Part<'_>, is_new: bool| {
                let hit =
                    self.is_wall_for(own, wall).then(|| wall.placed.cast_ray(center, direction, longest)).flatten();
                match hit {
                    Some((entry, _)) if is_new || entry == 0.0 => {
                        open = open.max(entry + wall.placed.bounds().size().length() + size)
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
                        meet(part, is_buried && layer.has_arrived || layer.filled.contains(&cell.to_array()));
                    }
                }
            }
            searched += STRETCH;
        }
        open.min(blocked)
    }
}
