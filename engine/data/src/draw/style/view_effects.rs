//! The effects on a whole view.

use super::material::BoundMaterial;
use crate::schema::Color;

/// What is done to all that has been drawn, once a pass is over. The effects apply in the order of the fields, and
/// lengths are in view pixels.
#[derive(Clone, Debug, Default)]
pub struct ViewEffects {
    /// The radius of a blur, or 0.
    pub blur: f32,
    /// Makes bright parts glow.
    pub blooming: Option<Blooming>,
    /// Changes the colours.
    pub grading: Option<Grading>,
    /// Shades the edges.
    pub vignetting: Option<Vignetting>,
    /// Shaders whose picture is the view.
    pub materials: Vec<BoundMaterial>,
    /// Shows the view as on an old television.
    pub tube: Option<Tube>,
}

impl ViewEffects {
    /// Whether they leave the view as it is.
    pub fn is_empty(&self) -> bool {
        let Self { blur, blooming, grading, vignetting, materials, tube } = self;
        *blur <= 0.0
            && blooming.is_none()
            && grading.is_none()
            && vignetting.is_none()
            && materials.is_empty()
            && tube.is_none()
    }
}

/// Light that spills from bright parts.
#[derive(Clone, Copy, Debug)]
pub struct Blooming {
    /// The brightness from which a colour spills, from 0 to 1.
    pub threshold: f32,
    /// A factor on the spilt light.
    pub strength: f32,
    /// How far it spills.
    pub radius: f32,
}

/// A change of all colours.
#[derive(Clone, Copy, Debug)]
pub struct Grading {
    /// A factor on each channel.
    pub brightness: f32,
    /// A factor on the distance from middle grey.
    pub contrast: f32,
    /// A factor on the distance from a grey that is as bright.
    pub saturation: f32,
    /// A turn of the colour wheel, in degrees.
    pub hue: f32,
    /// Multiplies each colour, as far as its opacity says.
    pub tint: Color,
}

/// A shade towards the corners.
#[derive(Clone, Copy, Debug)]
pub struct Vignetting {
    /// The colour of the corners, with its opacity there.
    pub color: Color,
    /// The share of the way from the middle to a corner that stays clear.
    pub clear: f32,
}

/// The faults of a cathode-ray tube.
#[derive(Clone, Copy, Debug)]
pub struct Tube {
    /// How far the glass bulges, from 0 to 1.
    pub curve: f32,
    /// How dark the gaps between lines are, from 0 to 1.
    pub scanlines: f32,
    /// The distance between lines.
    pub line_height: f32,
    /// How far red and blue are apart from green.
    pub fringe: f32,
}
