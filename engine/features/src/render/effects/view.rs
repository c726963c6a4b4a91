//! The components for effects on the whole view. They act from any entity, such as the camera or `game`.

use weft_content::GAME_ID;
use weft_data::draw::{Blooming, Grading, Tube, ViewEffects, Vignetting};
use weft_data::ecs::{Storable, World};
use weft_data::schema::{Color, Entity};
use weft_derive::Component;
use weft_sim::{Registry, RenderContext, SystemSetup};

use crate::visual::material::{Material, MaterialTarget};

/// Each material on the view draws all of it once more.
const MAX_VIEW_MATERIALS: usize = 16;

/// Bright parts of the world spill light over their surroundings.
#[derive(Component, Clone)]
#[component(group = "View effects", sync = All)]
struct Bloom {
    /// How bright a colour must be to spill, from 0 to 1.
    #[field(default = 0.6, min = 0.0, max = 0.99)]
    threshold: f32,
    /// How much light spills.
    #[field(default = 1.0, min = 0.0, max = 10.0)]
    strength: f32,
    /// How far it spills.
    #[field(default = 24.0, min = 1.0, max = 256.0, unit = "px")]
    radius: f32,
    /// When off, it has no effect.
    #[field(default = true)]
    enabled: bool,
}

/// Shades the view towards its corners.
#[derive(Component, Clone)]
#[component(group = "View effects", sync = All)]
struct Vignette {
    /// The colour of the shade.
    #[field(default = Color::hex(0))]
    color: Color,
    /// How much of that colour the corners get.
    #[field(default = 0.7, min = 0.0, max = 1.0)]
    strength: f32,
    /// The share of the way from the middle to a corner that stays clear.
    #[field(default = 0.35, min = 0.0, max = 0.99)]
    clear: f32,
    /// When off, it has no effect.
    #[field(default = true)]
    enabled: bool,
}

/// Changes all colours of the world, as for dusk, a memory or poison.
#[derive(Component, Clone)]
#[component(group = "View effects", sync = All)]
struct ColorGrade {
    /// 0 is black, and 1 changes nothing.
    #[field(default = 1.0, min = 0.0, max = 4.0)]
    brightness: f32,
    /// 0 is an even grey, and 1 changes nothing.
    #[field(default = 1.0, min = 0.0, max = 4.0)]
    contrast: f32,
    /// 0 is black and white, and 1 changes nothing.
    #[field(default = 1.0, min = 0.0, max = 4.0)]
    saturation: f32,
    /// Turns the colour wheel: at 120 red becomes green.
    #[field(min = -360.0, max = 360.0, unit = "°")]
    hue: f32,
    /// Multiplies each colour, last of all. Its opacity is how much.
    tint: Color,
    /// When off, it has no effect.
    #[field(default = true)]
    enabled: bool,
}

/// Blurs the world and the worlds below it. What is on this world's screen stays sharp, so it suits a pause menu.
#[derive(Component, Clone)]
#[component(group = "View effects", sync = All)]
struct Blur {
    /// How far each pixel is smeared.
    #[field(default = 6.0, min = 0.0, max = 256.0, unit = "px")]
    radius: f32,
    /// When off, it has no effect.
    #[field(default = true)]
    enabled: bool,
}

/// Shows the whole view, with all that is on the screen, as on an old television.
#[derive(Component, Clone)]
#[component(group = "View effects", sync = All)]
struct Crt {
    /// How far the glass bulges.
    #[field(default = 0.2, min = 0.0, max = 1.0)]
    curve: f32,
    /// How dark the gaps between the lines are.
    #[field(default = 0.35, min = 0.0, max = 1.0)]
    scanlines: f32,
    /// The distance between the lines.
    #[field(default = 2.0, min = 1.0, max = 64.0, unit = "px")]
    line_height: f32,
    /// How far red and blue are apart from green.
    #[field(default = 0.5, min = 0.0, max = 16.0, unit = "px")]
    fringe: f32,
    /// When off, it has no effect.
    #[field(default = true)]
    enabled: bool,
}

pub(super) fn register(registry: &mut Registry) {
    registry.component::<Bloom>();
    registry.component::<Vignette>();
    registry.component::<ColorGrade>();
    registry.component::<Blur>();
    registry.component::<Crt>();
}

pub(super) fn declare_uses(system: SystemSetup<'_>) -> SystemSetup<'_> {
    system.uses::<Bloom>().uses::<Vignette>().uses::<ColorGrade>().uses::<Blur>().uses::<Crt>().uses::<Material>()
}

/// Of each kind of effect, the first that is enabled counts.
pub(super) fn collect(context: &mut RenderContext<'_>) {
    let blooming = holders::<Bloom>(context).find(|bloom| bloom.enabled);
    let grade = holders::<ColorGrade>(context).find(|grade| grade.enabled);
    let vignette = holders::<Vignette>(context).find(|vignette| vignette.enabled);
    let crt = holders::<Crt>(context).find(|crt| crt.enabled);
    let materials = holders::<Material>(context).filter(|material| material.on == MaterialTarget::View);
    context.effects = ViewEffects {
        blur: holders::<Blur>(context).find(|blur| blur.enabled).map_or(0.0, |blur| blur.radius),
        blooming: blooming.map(|&Bloom { threshold, strength, radius, .. }| Blooming { threshold, strength, radius }),
        grading: grade.map(|&ColorGrade { brightness, contrast, saturation, hue, tint, .. }| Grading {
            brightness,
            contrast,
            saturation,
            hue,
            tint,
        }),
        vignetting: vignette
            .map(|vignette| Vignetting { color: vignette.color.faded(vignette.strength), clear: vignette.clear }),
        materials: materials.filter_map(|material| material.bound(context.content)).take(MAX_VIEW_MATERIALS).collect(),
        tube: crt.map(|&Crt { curve, scanlines, line_height, fringe, .. }| Tube {
            curve,
            scanlines,
            line_height,
            fringe,
        }),
    };
}

/// The components that act on this world in this seat's view: the world's own, and then those of `game`. Those are
/// current only in the top world, and act only on the lowest that is drawn, so that a menu does not apply them again.
fn holders<'a, T: Storable>(context: &RenderContext<'a>) -> impl Iterator<Item = &'a T> + use<'a, T> {
    let (seat, is_lowest) = (context.seat, context.is_lowest_world);
    let of = move |world: &'a World, wants_game: bool| {
        let acts = move |entity: Entity| {
            (world.lineage(entity).last() == world.find(GAME_ID)) == wants_game
                && seat.is_none_or(|seat| world.seat_above(entity).is_none() || world.obeys(entity, seat))
        };
        world.iter::<&T>().filter(move |(entity, _)| acts(*entity)).map(|(_, component)| component)
    };
    of(context.world, false).chain(of(context.top_world, true).filter(move |_| is_lowest))
}
