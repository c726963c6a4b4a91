//! Tile layers as solids. A layer's shapes are worked out by chunk when first asked for, and only those near a
//! dynamic body enter the solver. To scripts and rules, a hidden child of the layer stands for each kind of tile.

mod escape;
mod geometry;
mod loading;
mod outline;
mod seams;
mod surfaces;

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine2, Vec2};
use rapier2d::prelude::Pose;
use serde::{Deserialize, Serialize};

use super::space::find_proxy;

pub(super) use self::escape::Embedding;
use self::geometry::{Geometry, Piece};
use self::loading::Loaded;
pub(super) use self::outline::outline_within;
pub(super) use self::seams::side_id;
pub use self::surfaces::whole_of;
pub(super) use self::surfaces::{follow_layers, load_layers};
use weft_data::draw::Rect;
use weft_data::ecs::SparseSet;
use weft_data::schema::{Entity, Name};

use super::index::Part;
use super::shape::Placed;
use super::space::{ColliderProxy, Space};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct TileLayers(BTreeMap<Entity, TileLayer>);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct TileLayer {
    /// Made anew from the component after a load.
    #[serde(skip)]
    geometry: Option<Geometry>,
    /// The entity of each of the geometry's kinds.
    pub surfaces: Vec<Entity>,
    /// The layer's own tags, which its surfaces have too.
    tags: Vec<Name>,
    pose: Pose,
    loaded: Loaded,
    /// The cells that have come to block since the last step.
    filled: BTreeSet<[i32; 2]>,
    /// It was made or teleported since the last step.
    has_arrived: bool,
}

impl TileLayers {
    /// The layers in which anything may collide.
    pub fn iter(&self) -> impl Iterator<Item = &TileLayer> {
        self.0.values().filter(|layer| !layer.surfaces.is_empty())
    }

    pub fn have_shapes(&self) -> bool {
        self.iter().next().is_some()
    }

    pub fn of_surface(&self, surface: Entity) -> Option<&TileLayer> {
        self.iter().find(|layer| layer.surfaces.contains(&surface))
    }

    fn of_surface_mut(&mut self, surface: Entity) -> Option<&mut TileLayer> {
        self.0.values_mut().find(|layer| layer.surfaces.contains(&surface))
    }

    pub fn query<'a>(&'a self, proxies: &'a SparseSet<ColliderProxy>, area: Rect, mut visit: impl FnMut(Part<'a>)) {
        for layer in self.iter() {
            layer.query(proxies, area, &mut visit);
        }
    }
}

impl TileLayer {
    /// Visits the pieces whose boxes meet an area of the world.
    pub fn query<'a>(&'a self, proxies: &'a SparseSet<ColliderProxy>, area: Rect, mut visit: impl FnMut(Part<'a>)) {
        let (Some(geometry), area) = (&self.geometry, self.to_layer(area)) else { return };
        geometry.chunks_in(area, |_, chunk| {
            for piece in &chunk.pieces {
                if piece.bounds.overlaps(area)
                    && let Some(part) = self.part(proxies, piece)
                {
                    visit(part);
                }
            }
        });
    }

    /// Around all its tiles, in the world.
    pub fn bounds(&self) -> Rect {
        self.to_world(self.geometry.as_ref().map(Geometry::bounds).unwrap_or_default())
    }

    fn part<'a>(&self, proxies: &'a SparseSet<ColliderProxy>, piece: &'a Piece) -> Option<Part<'a>> {
        let proxy = find_proxy(proxies, *self.surfaces.get(piece.kind)?)?;
        let center = piece.bounds.center();
        let pose = Pose { translation: self.pose * center, ..self.pose };
        Some(Part { proxy, placed: Placed { shape: &*piece.shape, pose }, tile_center: Some(center) })
    }

    fn to_layer(&self, area: Rect) -> Rect {
        area.placed(affine(&self.pose.inverse()))
    }

    fn to_world(&self, area: Rect) -> Rect {
        area.placed(affine(&self.pose))
    }
}

fn affine(pose: &Pose) -> Affine2 {
    let across = pose.rotation * Vec2::X;
    Affine2::from_cols(across, across.perp(), pose.translation)
}

impl Space {
    /// A layer is where the solver has its surfaces. Call this after those may have moved.
    pub(super) fn place_tile_layers(&mut self) {
        for layer in self.tiles.0.values_mut() {
            if let Some(proxy) = layer.surfaces.iter().find_map(|&surface| find_proxy(&self.colliders, surface)) {
                layer.pose = *self.solver.colliders[proxy.handle].position();
            }
        }
    }
}
