//! The collision shapes of tile layers, built by chunk when first queried. To scripts and rules, each kind of tile in a
//! layer appears as a surface: a hidden child entity with a collider.

mod geometry;
mod loading;
mod outline;
mod ruled;
mod sides;

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine2, Vec2};
use rapier2d::prelude::Pose;
use serde::{Deserialize, Serialize};
use weft_data::draw::Rect;
use weft_data::ecs::SparseSet;
use weft_data::schema::{Entity, Name};

use self::geometry::ConvexPiece;
use self::loading::LoadedChunks;
use super::shape::PosedShape;
use super::state::{ColliderPart, ColliderProxy, find_proxy};

pub(crate) use self::geometry::{CellEdit, ChunkKey, SurfaceKind, TileGeometry, chunk_key};
pub(crate) use self::outline::outline_within;
pub(crate) use self::ruled::RuledCollision;
pub(crate) use self::sides::{facing_side, side_id};

/// The collision state of each entity with a `tilemap`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct TileLayers(pub BTreeMap<Entity, TileLayer>);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct TileLayer {
    /// Rebuilt from the component after a load.
    #[serde(skip)]
    pub geometry: Option<TileGeometry>,
    #[serde(skip)]
    pub ruled: RuledCollision,
    /// The surface entity for each of the geometry's kinds.
    pub surfaces: Vec<Entity>,
    /// The layer's own tags, which its surfaces have too.
    pub tags: Vec<Name>,
    pub pose: Pose,
    pub loaded: LoadedChunks,
    /// The cells that became solid since the last step.
    pub filled: BTreeSet<[i32; 2]>,
    /// The layer was created or teleported since the last step.
    pub is_newly_placed: bool,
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

    pub fn of_surface_mut(&mut self, surface: Entity) -> Option<&mut TileLayer> {
        self.0.values_mut().find(|layer| layer.surfaces.contains(&surface))
    }

    pub fn query<'a>(
        &'a self,
        proxies: &'a SparseSet<ColliderProxy>,
        area: Rect,
        mut visit: impl FnMut(ColliderPart<'a>),
    ) {
        for layer in self.iter() {
            layer.query(proxies, area, &mut visit);
        }
    }
}

impl TileLayer {
    /// Visits the pieces whose boxes meet an area of the world.
    pub fn query<'a>(
        &'a self,
        proxies: &'a SparseSet<ColliderProxy>,
        area: Rect,
        mut visit: impl FnMut(ColliderPart<'a>),
    ) {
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

    /// The bounds of all tiles, in the world.
    pub fn bounds(&self) -> Rect {
        self.to_world(self.geometry.as_ref().map(TileGeometry::bounds).unwrap_or_default())
    }

    pub fn part<'a>(&self, proxies: &'a SparseSet<ColliderProxy>, piece: &'a ConvexPiece) -> Option<ColliderPart<'a>> {
        let proxy = find_proxy(proxies, *self.surfaces.get(piece.kind)?)?;
        let center = piece.bounds.center();
        let pose = Pose { translation: self.pose * center, ..self.pose };
        Some(ColliderPart { proxy, posed: PosedShape { shape: &*piece.shape, pose }, tile_center: Some(center) })
    }

    pub fn to_layer(&self, area: Rect) -> Rect {
        area.placed(affine(&self.pose.inverse()))
    }

    pub fn to_world(&self, area: Rect) -> Rect {
        area.placed(affine(&self.pose))
    }
}

fn affine(pose: &Pose) -> Affine2 {
    let across = pose.rotation * Vec2::X;
    Affine2::from_cols(across, across.perp(), pose.translation)
}
