//! Where each entity is in a viewport, for picking, outlines and handles.

use std::sync::Arc;

use weft_engine::draw::{Arrangement, Mesh, TileBatch};
use weft_engine::features::screen_origin;
use weft_engine::prelude::*;
use weft_engine::schema::NameMap;

use crate::document::ScopeSpecs;

/// An entity as the viewport shows it.
#[derive(Clone)]
pub struct Pickable {
    pub id: Name,
    /// The parent's transform in the world, shifted as a layout shifts the entity. `own` is measured in it.
    pub parent_pose: Transform,
    /// The entity's own transform.
    pub own: Transform,
    /// The entity's transform in the world, as it is shown.
    pub pose: Transform,
    /// In the entity's local space.
    pub bounds: Rect,
    pub kind: PickableKind,
    pub is_locked: bool,
    /// It is a part of the HUD of `game`, which a world shows and does not edit. It counts as locked.
    pub is_of_game: bool,
    /// Its box, if it is laid out.
    pub boxed: Option<Box<BoxedPickable>>,
    /// Parallax draws the entity as if far away.
    pub is_distant: bool,
    /// The entity may have a link, a door or a box for the camera, which the edit view draws.
    pub has_guides: bool,
    /// For a tile layer: its cells, and how far from its pose parallax draws them.
    pub tiles: Option<(Tilemap, Vec2)>,
    /// For a layer by rule: the tiles in sight, which its cells do not hold.
    pub ruled_tiles: Vec<Arc<TileBatch>>,
    /// Its lines and polygons, each with its place in the world. They are picked by their shapes, and not by a box.
    pub(super) meshes: Vec<(Affine2, Arc<Mesh>)>,
    /// Around all else that it draws, in the entity's local space.
    pub(super) other_bounds: Option<Rect>,
}

/// The box of an entity that is laid out. The entity's origin is in its middle.
#[derive(Clone)]
pub struct BoxedPickable {
    pub size: Vec2,
    /// Whether its parent has placed it.
    pub is_placed: bool,
    /// The point of the box that lies on its anchor on the screen, from 0 to 1 on each axis.
    pub pivot: Option<Vec2>,
    /// What the layouts around it leave of it, in its own frame.
    pub clip: Option<Rect>,
    pub layout: Option<LayoutFrame>,
}

/// How a layout has placed its children.
#[derive(Clone)]
pub struct LayoutFrame {
    /// The index of the axis along which they follow each other.
    pub axis: usize,
    pub padding: Vec2,
    /// The id and the box of each, in their order and in the layout's frame.
    pub slots: Vec<(Name, Rect)>,
}

/// How a viewport shows an entity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PickableKind {
    Drawn,
    /// The entity draws nothing, but a field gives it a shape.
    Outlined,
    /// The entity has neither a picture nor a shape, so a diamond stands for it.
    Marker,
}

impl Pickable {
    /// A marker for an entity of a world that is seen through `camera`, in a view of the size `view`.
    pub(super) fn marker(
        (world, arrangement, view): (&World, &Arrangement, Vec2),
        entity: Entity,
        camera: ViewPose,
    ) -> Option<Self> {
        let on_screen = screen_origin(world, entity, view);
        let outside = on_screen.and_then(|(root, _)| world.parent(root));
        let ancestors = world.lineage(entity).skip(1).take_while(|above| Some(*above) != outside);
        let mut parent_pose = ancestors
            .filter_map(|above| Some(arrangement.placed(above, *world.get::<Transform>(above)?)))
            .chain(on_screen.map(|(_, origin)| screen_pose(camera, view).then(&Transform::at(origin))))
            .reduce(|inner, outer| outer.then(&inner))
            .unwrap_or_default();
        let own = world.get::<Transform>(entity).copied().unwrap_or_default();
        if arrangement.get(entity).is_some() {
            parent_pose.position = parent_pose.apply(arrangement.placed(entity, own).position - own.position);
        }
        Some(Self {
            id: world.id(entity)?,
            parent_pose,
            own,
            pose: parent_pose.then(&own),
            is_of_game: false,
            boxed: None,
            bounds: Rect::default(),
            kind: PickableKind::Marker,
            is_locked: false,
            is_distant: world.lineage(entity).any(|above| world.has_component(above, "parallax")),
            has_guides: false,
            tiles: None,
            ruled_tiles: Vec::new(),
            meshes: Vec::new(),
            other_bounds: None,
        })
    }

    /// The pickable of an entity that is off screen.
    pub fn off_screen(specs: &ScopeSpecs, id: &Name) -> Self {
        let parent_pose = specs
            .get(id)
            .and_then(|spec| spec.parent.as_ref())
            .map(|parent| specs.global_transform(parent))
            .unwrap_or_default();
        Self {
            id: id.clone(),
            parent_pose,
            own: specs.local_transform(id),
            pose: specs.global_transform(id),
            is_of_game: false,
            boxed: None,
            bounds: Rect::default(),
            kind: PickableKind::Marker,
            is_locked: false,
            is_distant: false,
            has_guides: false,
            tiles: None,
            ruled_tiles: Vec::new(),
            meshes: Vec::new(),
            other_bounds: None,
        }
    }

    /// How it has placed its children, if it is a layout.
    pub fn layout(&self) -> Option<&LayoutFrame> {
        self.boxed.as_ref()?.layout.as_ref()
    }

    /// Whether its parent's layout has placed it.
    pub fn is_placed(&self) -> bool {
        self.boxed.as_ref().is_some_and(|boxed| boxed.is_placed)
    }

    /// Whether a layout around it cuts off what is at `point`.
    pub fn is_clipped_at(&self, point: Vec2) -> bool {
        self.boxed.as_ref().and_then(|boxed| boxed.clip).is_some_and(|clip| !clip.contains(self.pose.unapply(point)))
    }

    /// Where a tile layer is drawn.
    pub fn shown_pose(&self) -> Transform {
        Transform {
            position: self.pose.position + self.tiles.as_ref().map_or(Vec2::ZERO, |(_, shift)| *shift),
            ..self.pose
        }
    }

    /// Whether this is a tile layer with no tile at `point`.
    pub fn has_gap_at(&self, point: Vec2) -> bool {
        let Some((layer, _)) = &self.tiles else { return false };
        let point = self.shown_pose().unapply(point);
        let mut quads = self.ruled_tiles.iter().flat_map(|batch| &batch.quads);
        layer.cells.get(layer.cell_at(point)).is_none() && !quads.any(|quad| Rect::around(quad.corners).contains(point))
    }

    /// Whether the entity draws lines or polygons, and draws nothing within `margin` of `point`.
    pub fn is_missed_at(&self, point: Vec2, margin: f32) -> bool {
        let is_hit = |(placement, mesh): &(Affine2, Arc<Mesh>)| {
            let mut triangles = mesh.vertices.as_chunks::<3>().0.iter();
            triangles.any(|corners| is_near(corners.map(|it| placement.transform_point2(it.position) - point), margin))
        };
        !self.meshes.is_empty()
            && !self.other_bounds.is_some_and(|bounds| bounds.contains(self.pose.unapply(point)))
            && !self.meshes.iter().any(is_hit)
    }

    /// Notes an item that the entity draws at `placement` in the world, and that covers `bounds` of its own space.
    pub(super) fn note_part(&mut self, item: &Item, placement: Affine2, bounds: Rect) {
        match &item.primitive {
            Primitive::Mesh(mesh) => self.meshes.push((placement, mesh.clone())),
            _ => self.other_bounds = Some(self.other_bounds.map_or(bounds, |other| other.union(bounds))),
        }
    }

    /// Notes an item that the entity draws, if it is a layer by rule.
    pub(super) fn note_ruled_tiles(&mut self, world: &World, entity: Entity, item: &Item) {
        if let Primitive::TileBatch(batch) = &item.primitive
            && world.has::<AutoTiles>(entity)
        {
            self.ruled_tiles.push(batch.clone());
        }
    }

    /// The corners of the bounds in the world.
    pub fn corners(&self) -> [Vec2; 4] {
        self.bounds.corners().map(|corner| self.pose.apply(corner))
    }

    /// The axis-aligned bounding box in the world. For a marker it is a point.
    pub fn area(&self) -> Rect {
        if self.kind == PickableKind::Marker {
            Rect::around([self.pose.position])
        } else {
            Rect::around(self.corners())
        }
    }
}

/// Whether a triangle comes within `margin` of the origin.
fn is_near(corners: [Vec2; 3], margin: f32) -> bool {
    let sides = [0, 1, 2].map(|index| (corners[index], corners[(index + 1) % 3] - corners[index]));
    let turns = sides.map(|(from, along)| from.perp_dot(along));
    let is_close = |(from, along): &(Vec2, Vec2)| {
        (from + along * (-from.dot(*along) / along.length_squared()).clamp(0.0, 1.0)).length() <= margin
    };
    turns.iter().all(|turn| *turn > 0.0) || turns.iter().all(|turn| *turn < 0.0) || sides.iter().any(is_close)
}

/// Where the screen's coordinates lie in the world.
pub fn screen_pose(camera: ViewPose, view: Vec2) -> Transform {
    Transform {
        position: camera.to_world(Vec2::ZERO, view),
        rotation: camera.rotation,
        scale: Vec2::splat(1.0 / camera.zoom),
    }
}

/// The pickables of a viewport by id, from back to front.
pub type Pickables = NameMap<Pickable>;
