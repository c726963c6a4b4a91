//! The edit view of a scope: a game that never ticks, drawn by the game's renderer, and where each entity is in it.

mod atlas;
mod canvas;
mod hints;

use std::sync::Arc;

use indexmap::IndexMap;
use weft_engine::prelude::*;
use weft_engine::tooling::{Frame, RenderOptions, WIREFRAMES, maybe_unseen, screen_origin};

pub use atlas::{Atlas, Placed, worlds_on};
pub use canvas::Canvas;
pub use hints::{Hinted, hinted};

use crate::document::{Model, Scope, Specs};
use crate::workspace::Views;

/// The side, in points, of the mark that stands for an entity that draws nothing.
const MARKER_SIDE: f32 = 14.0;

/// An entity as the viewport shows it.
#[derive(Clone)]
pub struct Figure {
    pub id: Name,
    /// The frame that its own transform is measured in.
    pub frame: Transform,
    pub pose: Transform,
    /// In its own frame.
    pub bounds: Rect,
    pub look: Look,
    pub is_locked: bool,
    /// It is drawn as if far away.
    pub is_distant: bool,
    /// For a tile layer: its cells, and how far from its pose parallax draws them.
    pub tiles: Option<(Tilemap, Vec2)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Drawn,
    /// It draws nothing, but a field gives it a shape.
    Outlined,
    Marker,
}

impl Figure {
    /// An entity that the viewport does not show.
    pub fn unseen(specs: &Specs, id: &Name) -> Self {
        let frame =
            specs.get(id).and_then(|spec| spec.parent.as_ref()).map(|parent| specs.global(parent)).unwrap_or_default();
        Self {
            id: id.clone(),
            frame,
            pose: specs.global(id),
            bounds: Rect::default(),
            look: Look::Marker,
            is_locked: false,
            is_distant: false,
            tiles: None,
        }
    }

    /// Where a tile layer is drawn.
    pub fn shown_pose(&self) -> Transform {
        Transform {
            position: self.pose.position + self.tiles.as_ref().map_or(Vec2::ZERO, |(_, shift)| *shift),
            ..self.pose
        }
    }

    /// Whether a point misses it, because it is a tile layer with no tile there.
    pub fn has_gap_at(&self, point: Vec2) -> bool {
        self.tiles
            .as_ref()
            .is_some_and(|(layer, _)| layer.cells.get(layer.cell_at(self.shown_pose().unapply(point))).is_none())
    }

    pub fn corners(&self) -> [Vec2; 4] {
        self.bounds.corners().map(|corner| self.pose.apply(corner))
    }

    /// The upright box around it in the world. A marker is a point.
    pub fn area(&self) -> Rect {
        if self.look == Look::Marker { Rect::around([self.pose.position]) } else { Rect::around(self.corners()) }
    }
}

/// From back to front.
pub type Figures = IndexMap<Name, Figure>;

pub struct Stage {
    model: Arc<Model>,
    scope: Scope,
    game: Game,
    /// Those that may have to be shown by a mark or an outline, though they draw nothing.
    maybe_unseen: Vec<Entity>,
}

impl Stage {
    pub fn new(model: &Arc<Model>, scope: &Scope) -> Self {
        let of_world =
            if let Scope::World(name) = scope { Game::new(&model.program, &Start::in_world(name)).ok() } else { None };
        let game = of_world
            .unwrap_or_else(|| Game::still_life(&model.program, model.specs(scope).values().map(AsRef::as_ref)));
        Self { model: model.clone(), scope: scope.clone(), maybe_unseen: maybe_unseen(game.world()), game }
    }

    pub fn follow(&mut self, model: &Arc<Model>) {
        match &self.scope {
            _ if Arc::ptr_eq(&self.model, model) => {}
            Scope::World(_) => {
                self.game.patch(&model.program);
                (self.model, self.maybe_unseen) = (model.clone(), maybe_unseen(self.game.world()));
            }
            scope => *self = Self::new(model, scope),
        }
    }

    /// Where the game's own camera looks.
    pub fn camera(&self) -> Viewpoint {
        self.game.render(&RenderOptions::default()).camera
    }

    pub fn all_figures(&self, views: &Views) -> Figures {
        const EVERYWHERE: f32 = 1e9;
        self.look(Viewpoint { center: Vec2::ZERO, zoom: 1.0 }, Vec2::splat(EVERYWHERE), views).1
    }

    fn picture(&self, eye: Viewpoint, size: Vec2, forced: &[&str]) -> Frame {
        let mut options = RenderOptions::default();
        (options.observer, options.forced) = (Some((eye, size)), forced);
        self.game.render(&options)
    }

    /// The picture from a viewpoint, without what is hidden, and the entities in it.
    pub fn look(&self, eye: Viewpoint, size: Vec2, views: &Views) -> (Frame, Figures) {
        let (world, view, specs) = (self.game.world(), self.model.game.view, self.model.specs(&self.scope));
        let mut frame = self.picture(eye, size, &[WIREFRAMES]);
        let screen = Transform {
            position: frame.camera.to_world(Vec2::ZERO, view),
            rotation: 0.0,
            scale: Vec2::splat(1.0 / frame.camera.zoom),
        };
        let figure = |entity: Entity| {
            let id = world
                .id(entity)
                .filter(|id| specs.contains_key(id) && !Views::is_within(&views.hidden, &self.scope, &specs, id))?;
            let parent = match screen_origin(world, entity, view) {
                Some((root, origin)) => screen
                    .then(&Transform::at(origin))
                    .then(&world.parent_transform(root).child_for(&world.parent_transform(entity))),
                None => world.parent_transform(entity),
            };
            let (pose, is_locked) =
                (parent.then(&specs.local(&id)), Views::is_within(&views.locked, &self.scope, &specs, &id));
            let is_distant = world.lineage(entity).any(|above| world.has_component(above, "parallax"));
            Some(Figure {
                id,
                frame: parent,
                pose,
                bounds: Rect::default(),
                look: Look::Marker,
                is_locked,
                is_distant,
                tiles: None,
            })
        };

        let mut drawn: IndexMap<Entity, Figure> = IndexMap::new();
        for (pass, to_world) in frame.passes.iter_mut().zip([Affine2::IDENTITY, screen.affine()]) {
            pass.items.retain(|(entity, _)| {
                views.hidden.is_empty()
                    || world.id(*entity).is_none_or(|id| !Views::is_within(&views.hidden, &self.scope, &specs, &id))
            });
            for (entity, item) in pass.items.iter().filter(|(_, item)| !matches!(item.primitive, Primitive::Line(_))) {
                let Some(mut found) = drawn.get(entity).cloned().or_else(|| figure(*entity)) else { continue };
                let bounds = Rect::around(
                    item.primitive
                        .bounds()
                        .corners()
                        .map(|corner| found.pose.unapply((to_world * item.placement).transform_point2(corner))),
                );
                (found.bounds, found.look) =
                    (if found.look == Look::Drawn { found.bounds.union(bounds) } else { bounds }, Look::Drawn);
                if let Some(layer) =
                    world.get::<Tilemap>(*entity).filter(|_| matches!(item.primitive, Primitive::Mosaic(_)))
                {
                    found.tiles = Some((layer.clone(), (to_world * item.placement).translation - found.pose.position));
                }
                drawn.insert(*entity, found);
            }
        }
        // A drawn thing that is out of sight has no items, and must not be taken for one that draws nothing.
        let draws = |entity| {
            world.get::<Sprite>(entity).is_some_and(|sprite| sprite.visible)
                && !eye.visible(size).contains(world.global_transform(entity).position)
        };
        let mut unseen = Vec::new();
        for mut found in self
            .maybe_unseen
            .iter()
            .copied()
            .filter(|entity| !drawn.contains_key(entity) && !draws(*entity))
            .filter_map(figure)
        {
            let shape = hinted(&self.model, &specs[&found.id]).iter().filter_map(Hinted::shape).reduce(Rect::union);
            let marker =
                Rect::centered(Vec2::ZERO, MARKER_SIDE / eye.zoom / found.pose.scale.abs().max(Vec2::splat(1e-3)));
            (found.bounds, found.look) = shape.map_or((marker, Look::Marker), |shape| (shape, Look::Outlined));
            unseen.extend(found.area().overlaps(eye.visible(size)).then_some(found));
        }
        // Outlines stay for what would be invisible without them.
        frame.passes.iter_mut().for_each(|pass| {
            pass.items.retain(|(entity, item)| {
                views.shows_colliders || !matches!(item.primitive, Primitive::Line(_)) || !drawn.contains_key(entity)
            })
        });
        let (markers, outlined): (Vec<_>, Vec<_>) = unseen.into_iter().partition(|figure| figure.look == Look::Marker);
        let all = outlined.into_iter().chain(drawn.into_values()).chain(markers);
        (frame, all.map(|figure| (figure.id.clone(), figure)).collect())
    }
}
