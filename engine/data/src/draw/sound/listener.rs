//! How loud a sound with a position is in each ear.

use glam::Vec2;

use crate::draw::ViewPose;
use crate::schema::Name;

/// The pan at the view's edge. A sound that is wholly in one ear is unpleasant on headphones.
const MAX_PAN: f32 = 0.8;

/// A view of a world, from whose middle sounds are heard.
#[derive(Clone, Debug, PartialEq)]
pub struct SoundListener {
    /// The world's name.
    pub world: Name,
    /// Where the camera looks.
    pub viewpoint: ViewPose,
    /// The size of the view.
    pub view: Vec2,
}

impl SoundListener {
    /// The factors on the left and the right channel, for a sound that fades out at `range`.
    pub fn gains(&self, position: Vec2, range: f32) -> [f32; 2] {
        let share = position.distance(self.viewpoint.center) / range;
        if !(0.0..1.0).contains(&share) {
            return [0.0; 2];
        }
        let falloff = 1.0 - share * share * (3.0 - 2.0 * share);
        let across = self.viewpoint.to_view(position, self.view).x / self.view.x * 2.0 - 1.0;
        let pan = if across.is_nan() { 0.0 } else { across.clamp(-1.0, 1.0) * MAX_PAN };
        // The two squares add up to the same at any pan, which keeps the loudness.
        [(1.0 - pan).sqrt() * falloff, (1.0 + pan).sqrt() * falloff]
    }
}
