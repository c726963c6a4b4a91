//! Smooths motion under the clock, where a frame lies between two steps of game time and not between two ticks.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::Entity;

use super::interpolation::interpolate;
use crate::plugins::render_context::BetweenSteps;
use crate::time::scene_time::StepPoses;

impl<'a> BetweenSteps<'a> {
    /// For a frame that is `behind` the last tick's end by this fraction of a tick.
    pub fn new(poses: &'a StepPoses, newcomers: &'a [Entity], behind: f32) -> Self {
        let lag = poses.lead + poses.rate * behind;
        let (from, to, part_left) = match (&poses.before, &poses.earlier) {
            (Some((before, steps)), Some((earlier, earlier_steps))) if lag > *steps as f32 => {
                (Some(&**earlier), Some(&**before), (lag - *steps as f32) / *earlier_steps as f32)
            }
            (Some((before, steps)), _) => (Some(&**before), None, lag / *steps as f32),
            (None, _) => (None, None, 0.0),
        };
        Self { lag, from, to, progress: (1.0 - part_left).max(0.0), real_time: &poses.real_time, newcomers }
    }

    /// The frame's transform of an entity that follows the clock, and whose transform is `now`.
    #[inline(never)]
    pub fn pose(&self, entity: Entity, now: Transform) -> Transform {
        if self.newcomers.contains(&entity) {
            return now;
        }
        let at = |world: Option<&World>| world?.get::<Transform>(entity).copied();
        let to = at(self.to).unwrap_or(now);
        let Some(from) = at(self.from).filter(|_| self.progress < 1.0) else { return to };
        // A flip is no squeeze.
        let is_flipped = (from.scale * to.scale).cmplt(Vec2::ZERO);
        let scale = Vec2::select(is_flipped, to.scale, from.scale.lerp(to.scale, self.progress));
        interpolate(&from, &to, self.progress).map_or(to, |pose| Transform { scale, ..pose })
    }

    /// Whether a page of transforms, whose present stamp is `stamp`, is drawn elsewhere than it is.
    pub fn is_page_moving(&self, page: usize, stamp: u64) -> bool {
        let mut columns = [self.from, self.to].into_iter().filter_map(|world| world?.column::<Transform>());
        columns.any(|column| column.page_stamp(page) != stamp)
    }
}
