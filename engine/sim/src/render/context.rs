//! The methods by which a render system reads poses and draws.

use std::sync::{Arc, PoisonError};

use glam::{BVec2, Vec2};
use weft_content::GAME_ID;
use weft_data::components::Transform;
use weft_data::draw::{DrawPass, Item, Primitive, Rect, ViewPose};
use weft_data::ecs::{Node, Storable};
use weft_data::schema::{Component, Entity, ImagePath, Name};

use super::interpolation::interpolate;
use crate::plugins::render_context::{DrawQueue, RenderContext};
use crate::time::clock::Clock;

impl RenderContext<'_> {
    /// The size of the view that is drawn.
    #[inline]
    pub fn view(&self) -> Vec2 {
        self.view
    }

    /// Where the game's camera looks, and how it is turned.
    #[inline]
    pub fn view_pose(&self) -> ViewPose {
        self.viewpoint.turned(self.rotation)
    }

    /// A system's settings in this world.
    pub fn settings<S: Component>(&self) -> S {
        self.scene.settings()
    }

    /// The entity's global transform, interpolated to the frame's time.
    #[inline]
    pub fn pose(&self, entity: Entity) -> Transform {
        let locals = self.world.lineage(entity).filter_map(|entity| self.local_pose(entity));
        locals.reduce(|inner, outer| outer.then(&inner)).unwrap_or_default()
    }

    /// The entity's transform relative to its parent, interpolated to the frame's time. `None` if it has no transform.
    #[inline(always)]
    pub fn local_pose(&self, entity: Entity) -> Option<Transform> {
        Some(self.arrangement.placed(entity, self.own_pose(entity)?))
    }

    /// [`RenderContext::local_pose`] for an entity that is known not to be laid out.
    #[inline(always)]
    pub fn own_pose(&self, entity: Entity) -> Option<Transform> {
        let now = *self.transforms?.get(entity.index)?;
        if let Some(between) = &self.between_steps
            && !between.real_time.contains(entity.index)
        {
            return Some(between.pose(entity, now));
        }
        let Some((before, progress)) = self.interpolation else { return Some(now) };
        if !self.previous_world.is_some_and(|previous_world| previous_world.contains(entity)) {
            return Some(now);
        }
        Some(before.get(entity.index).and_then(|before| interpolate(before, &now, progress)).unwrap_or(now))
    }

    /// The axes along which the entity's own position changes in the tick that this frame lies within. `None` if the
    /// frame lies at the end of a tick.
    #[inline]
    pub fn moving_axes(&self, entity: Entity) -> Option<BVec2> {
        let now = self.transforms?.get(entity.index);
        let before = match &self.between_steps {
            Some(between) if !between.real_time.contains(entity.index) => between.from?.get::<Transform>(entity),
            _ => self.interpolation?.0.get(entity.index),
        };
        Some(before.zip(now).map_or(BVec2::FALSE, |(before, now)| before.position.cmpne(now.position)))
    }

    /// Whether the frame is seen from elsewhere than through the game's camera, as in an editor.
    pub fn is_observed(&self) -> bool {
        self.observer.is_some()
    }

    /// The part of the world that the frame shows.
    #[inline]
    pub fn visible(&self) -> Rect {
        self.observer.map_or_else(|| self.view_pose().visible(self.view()), |(viewpoint, size)| viewpoint.visible(size))
    }

    /// View pixels for each unit of the world.
    pub fn zoom(&self) -> f32 {
        self.observer.map_or(self.viewpoint.zoom, |(viewpoint, _)| viewpoint.zoom)
    }

    /// The name of the world that is drawn. It is empty in a preview.
    pub fn world_name(&self) -> &Name {
        &self.scene.name
    }

    /// A frame of an image or a sheet of the project, at its own size and centred on the origin.
    pub fn picture(&self, image: &ImagePath, frame: i64) -> Option<Primitive> {
        let sheet = self.content.sheet(image.0.as_ref()?)?;
        let source = sheet.frame(frame);
        let area = Rect::centered(Vec2::ZERO, source.size());
        Some(Primitive::Picture { image: sheet.image.clone(), source, area, repeats: Vec2::ONE })
    }

    /// Draws an item of an entity in the world, unless it is out of sight.
    #[inline]
    pub fn draw(&mut self, entity: Entity, layer: i64, item: Item) {
        if self.shows(&item) {
            self.push(entity, layer, None, false, item);
        }
    }

    /// As [`RenderContext::draw`], but a layer that is sorted by y sorts the item by `y`, and not by its entity's.
    pub fn draw_at_y(&mut self, entity: Entity, layer: i64, y: f32, item: Item) {
        if self.shows(&item) {
            self.push(entity, layer, Some(y), false, item);
        }
    }

    /// Makes room for this many more items in the world, which is cheaper than growing item by item.
    pub fn reserve(&mut self, count: usize) {
        self.queues[0].keys.reserve(count);
        self.queues[0].items.reserve(count);
    }

    /// Draws an item above the world, in view coordinates. The item is left out of the views of seats other than the
    /// entity's.
    pub fn draw_on_screen(&mut self, entity: Entity, layer: i64, item: Item) {
        let belongs_to_another_seat = |seat| self.world.seat_above(entity).is_some() && !self.world.obeys(entity, seat);
        if !self.seat.is_some_and(belongs_to_another_seat) {
            self.push(entity, layer, None, true, item);
        }
    }

    /// Draws an item of no entity above all others of this world, in view coordinates.
    pub fn draw_over_all(&mut self, item: Item) {
        self.queues[1].keys.push((i64::MAX, i32::MAX, i32::MAX, u64::MAX, u64::MAX));
        self.queues[1].items.push((Entity::GONE, item));
    }

    /// The seconds of game time that this world has run, at the frame's time.
    pub fn time(&self) -> f32 {
        self.scene.steps() as f32 / self.content.game.tick_rate - self.lag_seconds()
    }

    /// The real seconds that this world has run, at the frame's time.
    pub fn real_time(&self) -> f32 {
        self.scene.tick as f32 / self.content.game.tick_rate - self.real_lag_seconds()
    }

    /// [`RenderContext::time`], or the real time if the entity ignores the clock.
    pub fn time_of(&self, entity: Entity) -> f32 {
        let is_apart = self.scene.time.skipped_ticks != 0 || self.between_steps.is_some();
        if is_apart && self.scene.time.is_real_time(self.world, entity) { self.real_time() } else { self.time() }
    }

    /// The seconds of game time by which the frame is behind the simulation. To interpolate something that has no
    /// transform, move it back by its velocity times this.
    #[inline]
    pub fn lag_seconds(&self) -> f32 {
        let of_steps = self.between_steps.as_ref().map(|between| between.lag / self.content.game.tick_rate);
        of_steps.unwrap_or_else(|| self.real_lag_seconds())
    }

    /// [`RenderContext::lag_seconds`] in the entity's own time, which is real time if it ignores the clock.
    #[inline]
    pub fn lag_seconds_of(&self, entity: Entity) -> f32 {
        let is_real_time = self.between_steps.as_ref().is_some_and(|between| between.real_time.contains(entity.index));
        if is_real_time { self.real_lag_seconds() } else { self.lag_seconds() }
    }

    /// The factor that the clock puts on the pitch of the entity's sounds.
    pub fn sound_speed_of(&self, entity: Entity) -> f32 {
        let is_slowed = self.between_steps.as_ref().is_some_and(|between| !between.real_time.contains(entity.index));
        if is_slowed { Clock::of(self.world).map_or(1.0, |(_, clock)| clock.sound_speed()) } else { 1.0 }
    }

    #[inline]
    fn real_lag_seconds(&self) -> f32 {
        self.interpolation.map_or(0.0, |(_, progress)| (1.0 - progress) / self.content.game.tick_rate)
    }

    /// This world's resource `T`, if a system has made one.
    pub fn resource<T: Storable>(&self) -> Option<&T> {
        self.scene.resources.get()
    }

    /// Runs `work` on this world's cache `T`. The frames of other ticks and snapshots share it, so it must check what it
    /// holds, for example by [`Column::page_stamp`](weft_data::ecs::Column::page_stamp).
    pub fn with_cache<T: Storable, R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let caches = || self.scene.render_caches.lock().unwrap_or_else(PoisonError::into_inner);
        let mut cache = caches().take();
        let result = work(Arc::make_mut(&mut cache));
        caches().put(cache);
        result
    }

    /// Whether the transforms of a page of entities were written in the tick or the step that this frame lies within.
    pub fn is_page_moving(&self, page: usize) -> bool {
        let Some(now) = self.transforms else { return false };
        self.interpolation.is_some_and(|(before, _)| before.page_stamp(page) != now.page_stamp(page))
            || self.between_steps.as_ref().is_some_and(|between| between.is_page_moving(page, now.page_stamp(page)))
    }

    /// Whether any of an item is in view. The view is worked out once for each pose, and not for each item.
    #[inline]
    fn shows(&mut self, item: &Item) -> bool {
        let pose = self.view_pose();
        let (_, visible) = self.last_visible.filter(|(last, _)| *last == pose).unwrap_or_else(|| {
            let visible = self.visible();
            *self.last_visible.insert((pose, visible))
        });
        item.bounds().overlaps(visible)
    }

    #[inline(always)]
    fn push(&mut self, entity: Entity, layer: i64, y: Option<f32>, on_screen: bool, item: Item) {
        let world = self.world;
        // Only the top world shows `game` and its children, or they would be drawn once for each world.
        if !std::ptr::eq(world, self.top_world) && world.lineage(entity).last() == world.find(GAME_ID) {
            return;
        }
        let stacking = self.arrangement.stacking(entity);
        let sorted_as = stacking.map_or(entity, |(root, _)| root);
        let y = if self.y_sorted_layers.contains(&layer) { y.unwrap_or_else(|| self.sort_y(sorted_as)) } else { 0.0 };
        let (order, rank) = self
            .origins
            .and_then(|origins| origins.get(sorted_as.index))
            .map_or((0.0, 0), |origin| (origin.order, origin.rank));
        let spawn_number = self.nodes.and_then(|nodes| nodes.get(sorted_as.index)).map_or(0, Node::spawn_number);
        let queue = &mut self.queues[usize::from(on_screen)];
        if let Some((_, place)) = stacking {
            queue.places.insert(queue.keys.len() as u32, place);
        }
        queue.keys.push((layer, sortable(y), sortable(order), spawn_number, rank));
        queue.items.push((entity, item));
    }

    /// The y by which an entity is sorted: that of the outermost sort group that it is in, or else its own.
    fn sort_y(&self, entity: Entity) -> f32 {
        let world = self.world;
        if world.parent(entity).is_none() {
            return self.local_pose(entity).map_or(0.0, |pose| pose.position.y);
        }
        let root = world.lineage(entity).filter(|&above| (self.is_sort_group)(world, above)).last();
        self.pose(root.unwrap_or(entity)).position.y
    }

    /// The sorted items in world space, then those in screen space.
    pub(crate) fn into_passes(self) -> [DrawPass; 2] {
        let (view, time, filter) = (self.view(), self.time(), self.filter);
        let (camera, real_time) = (self.view_pose(), self.real_time());
        // An observer sees the screen's items laid over the part of the world that the camera shows.
        let (world_viewpoint, screen_viewpoint) = match self.observer {
            Some((eye, _)) => {
                let (center, zoom) = (camera.to_view(eye.center, view), eye.zoom / camera.zoom);
                (eye, ViewPose { center, zoom, rotation: eye.rotation - camera.rotation })
            }
            None => (camera, ViewPose::identity(view)),
        };
        let [in_world, on_screen] = self.queues.map(DrawQueue::into_sorted);
        [
            DrawPass {
                viewpoint: world_viewpoint,
                items: in_world,
                filter,
                lighting: self.lighting,
                effects: self.effects,
                game_view: Some((camera, view)),
                time,
            },
            DrawPass {
                filter,
                time: real_time,
                game_view: Some((ViewPose::identity(view), view)),
                ..DrawPass::new(screen_viewpoint, on_screen)
            },
        ]
    }
}

/// An integer that sorts as the float does.
#[inline]
fn sortable(value: f32) -> i32 {
    let bits = value.to_bits().cast_signed();
    bits ^ ((bits >> 31) & i32::MAX)
}
