//! The edit view of a scope: a game that never ticks, drawn by the game's renderer, and where each entity is in it.

mod canvas;
mod game_pickables;
mod layouts;
mod pickable;
mod shapes;
mod spatial_fields;
mod unseen;
mod world_map;

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use weft_engine::content::GAME_ID;
use weft_engine::draw::Frame;
use weft_engine::ecs::BitSet;
use weft_engine::features::physics::WIREFRAMES;
use weft_engine::features::{CameraLimits, CameraZone, screen_origin};
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

pub use canvas::Canvas;
pub use game_pickables::game_pickables;
use layouts::{add_boxes, is_hidden_part};
pub use pickable::{LayoutFrame, Pickable, PickableKind, Pickables, screen_pose};
pub use shapes::shape_outlines;
pub use spatial_fields::{SpatialField, spatial_fields};
use unseen::UnseenEntities;
pub use world_map::{MapWorld, WorldMap, worlds_on};

use crate::document::{EditScope, InterfacePreview, Model, ScopePose, ScopeSpecs};
use crate::workspace::Views;

/// The side, in points, of the mark that stands for an entity that draws nothing.
const MARKER_SIDE: f32 = 14.0;

/// Whether a file can name an entity or a world in the field.
fn can_refer(field: &FieldSchema) -> bool {
    !field.runtime
        && match &field.ty {
            FieldType::List(item) => can_refer(item),
            FieldType::Record(members) => members.iter().any(can_refer),
            FieldType::Variant(cases) => cases.iter().flat_map(|(_, members)| members).any(can_refer),
            ty => matches!(ty, FieldType::Entity | FieldType::World),
        }
}

/// A scope as a game that never ticks.
pub struct EditStage {
    model: Arc<Model>,
    scope: EditScope,
    game: Game,
    preview: InterfacePreview,
    /// A copy of `game` with that preview, if it makes a difference.
    previewed: Option<Game>,
    /// The size of the game's view.
    view: Vec2,
    /// How far the preview has scrolled each layout.
    offsets: BTreeMap<Name, f32>,
    unseen: UnseenEntities,
    pose: Option<Arc<ScopePose>>,
    /// The fields that `pose` has changed, as they were before.
    at_rest: Vec<(Entity, Name, Name, Value)>,
}

impl EditStage {
    /// Builds the game of a world, or a preview of any other scope.
    pub fn new(model: &Arc<Model>, scope: &EditScope) -> Self {
        let game = model.game_at_rest(scope);
        let mut unseen = UnseenEntities::default();
        unseen.follow(model, model.specs(scope), game.world());
        let (preview, mut offsets) = (InterfacePreview::default(), BTreeMap::new());
        let previewed = preview.of(model, &game, &mut offsets);
        let (view, model, scope) = (model.game.view, model.clone(), scope.clone());
        Self { model, scope, game, preview, previewed, view, offsets, unseen, pose: None, at_rest: Vec::new() }
    }

    /// The game as it is drawn.
    fn shown(&self) -> &Game {
        self.previewed.as_ref().unwrap_or(&self.game)
    }

    fn update_preview(&mut self) {
        self.previewed = self.preview.of(&self.model, &self.game, &mut self.offsets);
    }

    /// Shows the `selected` entities even if they are hidden or scrolled away, and the text size and the view of `views`.
    pub fn follow_selection<'a>(&mut self, selected: impl Iterator<Item = &'a Name>, views: &Views) {
        /// A selection of more is not about one part of an interface.
        const MAX_REVEALED: usize = 64;
        const LARGE_TEXT: f32 = 1.5;
        self.view = views.game_view(&self.model);
        let world = self.game.world();
        let is_concealed = |id: &&Name| world.find(id).is_some_and(|it| InterfacePreview::may_be_concealed(world, it));
        let revealed = selected.take(MAX_REVEALED).filter(is_concealed).cloned().collect();
        let preview = InterfacePreview { revealed, text_size: views.shows_large_text.then_some(LARGE_TEXT) };
        if preview != self.preview {
            self.preview = preview;
            self.update_preview();
        }
    }

    /// Brings the game in line with `model`, and with a pose of that model.
    pub fn sync_posed(&mut self, model: &Arc<Model>, pose: Option<&Arc<ScopePose>>) {
        let is_same_pose = pose.map(Arc::as_ptr) == self.pose.as_ref().map(Arc::as_ptr);
        if is_same_pose && Arc::ptr_eq(&self.model, model) {
            return;
        }
        for (entity, component, field, value) in self.at_rest.drain(..).rev() {
            self.game.world_mut().set_field(entity, &component, &field, &value);
        }
        self.patch(model);
        let world = self.game.world_mut();
        for posed in pose.iter().flat_map(|pose| &pose.fields) {
            let Some(entity) = world.find(&posed.id) else { continue };
            let Some(old) = world.field(entity, &posed.component, &posed.field) else { continue };
            world.set_field(entity, &posed.component, &posed.field, &posed.value);
            self.at_rest.push((entity, posed.component.clone(), posed.field.clone(), old));
        }
        self.pose = pose.cloned();
        self.update_preview();
        self.unseen.follow(model, self.specs(), self.game.world());
    }

    /// The entities as they are shown.
    fn specs(&self) -> ScopeSpecs {
        self.pose.as_ref().map_or(&self.model, |pose| &pose.model).specs(&self.scope)
    }

    /// Brings the game in line with `model`.
    pub fn sync(&mut self, model: &Arc<Model>) {
        if !Arc::ptr_eq(&self.model, model) {
            self.patch(model);
            self.update_preview();
        }
    }

    fn patch(&mut self, model: &Arc<Model>) {
        // While the copy shares the game's pages, each write would copy one.
        self.previewed = None;
        self.view = model.game.view;
        match &self.scope {
            _ if Arc::ptr_eq(&self.model, model) => {}
            EditScope::World(_) => {
                self.game.patch(&model.program);
                self.model = model.clone();
                self.unseen.follow(model, model.specs(&self.scope), self.game.world());
            }
            scope => {
                let (preview, offsets) = (std::mem::take(&mut self.preview), std::mem::take(&mut self.offsets));
                *self = Self { preview, offsets, ..Self::new(model, scope) };
            }
        }
    }

    /// What the game's own camera sees.
    pub fn camera_area(&self) -> Rect {
        self.game.render(&RenderOptions { view: Some(self.view), ..Default::default() }).camera.visible(self.view)
    }

    /// The entities of the whole scope, on screen or not.
    pub fn all_pickables(&self, views: &Views) -> Pickables {
        const EVERYWHERE: f32 = 1e9;
        self.render(ViewPose::new(Vec2::ZERO, 1.0), Vec2::splat(EVERYWHERE), views).1
    }

    fn render_frame(&self, eye: ViewPose, size: Vec2, forced: &[&str], language: &str) -> Frame {
        let options = RenderOptions {
            observer: Some((eye, size)),
            view: Some(self.view),
            forced_systems: forced,
            shows_samples: true,
            language: Some(language).filter(|code| !code.is_empty()),
            ..Default::default()
        };
        self.shown().render(&options)
    }

    /// Moves the background and the distant scenery behind everything out of `frame`, into a frame of their own.
    pub fn take_backdrop(&self, frame: &mut Frame) -> Frame {
        let world = self.shown().world();
        let is_distant = |entity| world.lineage(entity).any(|above| world.has_component(above, "parallax"));
        let mut passes = std::mem::take(&mut frame.passes);
        let mut backdrop = frame.clone();
        if let Some(pass) = passes.first_mut() {
            pass.effects = Default::default();
            let count = pass.items.iter().take_while(|(entity, _)| is_distant(*entity)).count();
            let nearer = pass.items.split_off(count);
            backdrop.passes.push(pass.clone());
            pass.items = nearer;
        }
        frame.passes = passes;
        frame.background = Color::CLEAR;
        backdrop
    }

    /// The holders of the components that can have guides, which spares a look at each other entity's values.
    fn entities_with_guides(&self) -> BitSet {
        let world = self.game.world();
        let has_guides = |schema: &&Arc<Schema>| {
            [CameraLimits::NAME, CameraZone::NAME].contains(&schema.name.as_str())
                || schema.fields.iter().any(can_refer)
        };
        let columns = self.model.schemas.iter().filter(has_guides).filter_map(|schema| world.column_id(&schema.name));
        columns.fold(BitSet::default(), |all, column| all.or(&world.holders_of_column(column)))
    }

    /// The frame as seen from `eye`, without hidden entities, and the entities that can be picked in it.
    pub fn render(&self, eye: ViewPose, size: Vec2, views: &Views) -> (Frame, Pickables) {
        let world = self.shown().world();
        let view = self.view;
        let specs = self.specs();
        let mut frame = self.render_frame(eye, size, &[WIREFRAMES], &views.language);
        // A type is shown by itself, with none of the lights that would stand around it in a world.
        let has_lights = frame.passes.iter().any(|pass| !pass.lighting.sources.is_empty());
        if !(views.shows_lighting && (has_lights || matches!(self.scope, EditScope::World(_)))) {
            frame.remove_lighting_and_effects();
        }
        let (camera, guided) = (frame.camera, self.entities_with_guides());
        let screen = screen_pose(camera, view);
        let arrangement = frame.arrangement.clone();
        let laid_out = (world, &*arrangement, view);
        // A world's stage also holds `game` and its children, which are edited in a tab of their own.
        let game = world.find(GAME_ID).filter(|_| self.scope != EditScope::Game);
        let pickable_of = |entity: Entity| {
            let marker = Pickable::marker(laid_out, entity, camera)?;
            // The items of a list are in no file.
            if self.previewed.is_some() && !self.game.world().contains(entity) {
                return None;
            }
            if game.is_some() && world.lineage(entity).last() == game {
                let is_hud = screen_origin(world, entity, view).is_some();
                return is_hud.then_some(Pickable { is_of_game: true, is_locked: true, ..marker });
            }
            let is_locked = views.is_locked(&self.scope, &specs, &marker.id);
            (!views.is_hidden(&self.scope, &specs, &marker.id)).then(|| Pickable {
                is_locked,
                has_guides: guided.contains(entity.index),
                ..marker
            })
        };

        let mut drawn: IndexMap<Entity, Pickable> = IndexMap::new();
        for (pass, to_world) in frame.passes.iter_mut().zip([Affine2::IDENTITY, screen.affine()]) {
            pass.items.retain(|(entity, _)| {
                views.hidden.is_empty() || world.id(*entity).is_none_or(|id| !views.is_hidden(&self.scope, &specs, &id))
            });
            for (entity, item) in pass.items.iter().filter(|(_, item)| !matches!(item.primitive, Primitive::Line(_))) {
                if !drawn.contains_key(entity) {
                    drawn.extend(pickable_of(*entity).map(|new| (*entity, new)));
                }
                let Some(pickable) = drawn.get_mut(entity) else { continue };
                let bounds = Rect::around(
                    item.primitive
                        .bounds()
                        .corners()
                        .map(|corner| pickable.pose.unapply((to_world * item.placement).transform_point2(corner))),
                );
                pickable.bounds =
                    if pickable.kind == PickableKind::Drawn { pickable.bounds.union(bounds) } else { bounds };
                pickable.kind = PickableKind::Drawn;
                if matches!(item.primitive, Primitive::TileBatch(_))
                    && let Some(layer) = world.get::<Tilemap>(*entity)
                {
                    pickable.tiles =
                        Some((layer.clone(), (to_world * item.placement).translation - pickable.pose.position));
                }
                pickable.note_ruled_tiles(world, *entity, item);
                pickable.note_part(item, to_world * item.placement, bounds);
            }
        }
        let behind = add_boxes(&mut drawn, laid_out, pickable_of);
        // A sprite that is off screen has no items, and must not be taken for an entity that draws nothing.
        let is_off_screen = |entity| {
            world.get::<Sprite>(entity).is_some_and(|sprite| sprite.visible)
                && !eye.visible(size).contains(world.global_transform(entity).position)
        };
        let mut invisible = Vec::new();
        for mut pickable in self
            .unseen
            .near(eye.visible(size))
            .filter(|entity| !drawn.contains_key(entity) && !is_off_screen(*entity))
            .filter(|entity| arrangement.get(*entity).is_none() && !is_hidden_part(world, *entity))
            .filter_map(pickable_of)
        {
            let shape = spatial_fields(&self.model, &specs[&pickable.id])
                .iter()
                .filter_map(SpatialField::shape)
                .reduce(Rect::union);
            let marker =
                Rect::centered(Vec2::ZERO, MARKER_SIDE / eye.zoom / pickable.pose.scale.abs().max(Vec2::splat(1e-3)));
            (pickable.bounds, pickable.kind) =
                shape.map_or((marker, PickableKind::Marker), |shape| (shape, PickableKind::Outlined));
            if pickable.area().overlaps(eye.visible(size)) {
                invisible.push(pickable);
            }
        }
        // Wireframes stay for entities that would be invisible without them. A source is seen through its rules' tiles.
        let sources: Vec<_> = world.iter::<&AutoTiles>().filter_map(|(_, rules)| rules.source).collect();
        let is_seen = |entity: &Entity| drawn.contains_key(entity) || sources.contains(entity);
        for pass in &mut frame.passes {
            pass.items.retain(|(entity, item)| {
                views.shows_colliders || !matches!(item.primitive, Primitive::Line(_)) || !is_seen(entity)
            });
        }
        let (markers, outlined): (Vec<_>, Vec<_>) =
            invisible.into_iter().partition(|pickable| pickable.kind == PickableKind::Marker);
        let all = behind.into_iter().chain(outlined).chain(drawn.into_values()).chain(markers);
        (frame, all.map(|pickable| (pickable.id.clone(), pickable)).collect())
    }
}
