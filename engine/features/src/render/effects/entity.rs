//! The components for effects on an entity. Each is inherited by the children that lack their own.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::{Dissolving, Halo, HaloKind, Waving};
use weft_data::schema::Color;
use weft_derive::{Component, Field};
use weft_sim::{Registry, SystemSetup};

/// Draws a line around all that it and its children show.
#[derive(Component, Clone)]
#[component(group = "Looks", requires(Transform), sync = All)]
pub(super) struct Outline {
    /// The colour of the line.
    color: Color,
    /// How thick the line is.
    #[field(default = 1.0, min = 0.0, max = 64.0, unit = "px")]
    width: f32,
    /// When off, it has no effect.
    #[field(default = true)]
    enabled: bool,
}

impl Outline {
    pub fn halo(&self) -> Option<Halo> {
        let halo =
            Halo { kind: HaloKind::Outline, radius: self.width, offset: Vec2::ZERO, color: self.color, strength: 1.0 };
        (self.enabled && self.width > 0.0).then_some(halo)
    }
}

/// Surrounds it and its children with a soft shine. To light up other things, use a light.
#[derive(Component, Clone)]
#[component(group = "Looks", requires(Transform), sync = All)]
pub(super) struct Glow {
    /// The colour of the shine.
    #[field(default = Color::hex(0xffd866))]
    color: Color,
    /// How far the shine reaches.
    #[field(default = 8.0, min = 0.0, max = 256.0, unit = "px")]
    radius: f32,
    /// How bright it is. Thin shapes need more.
    #[field(default = 2.0, min = 0.0, max = 20.0)]
    strength: f32,
    /// When off, it has no effect.
    #[field(default = true)]
    enabled: bool,
}

impl Glow {
    pub fn halo(&self) -> Option<Halo> {
        let Self { color, radius, strength, enabled } = *self;
        (enabled && strength > 0.0).then_some(Halo {
            kind: HaloKind::Glow,
            radius,
            offset: Vec2::ZERO,
            color,
            strength,
        })
    }
}

/// Draws a shadow in the shape of it and its children, right behind them.
#[derive(Component, Clone)]
#[component(group = "Looks", requires(Transform), sync = All)]
pub(super) struct DropShadow {
    /// The colour of the shadow, and how dark it is.
    #[field(default = Color::hex(0).faded(0.5))]
    color: Color,
    /// How far the shadow is shifted. It does not turn with the entity.
    #[field(default = Vec2::splat(3.0), min = -1000.0, max = 1000.0, unit = "px")]
    offset: Vec2,
    /// How soft its edge is.
    #[field(min = 0.0, max = 256.0, unit = "px")]
    blur: f32,
    /// When off, it has no effect.
    #[field(default = true)]
    enabled: bool,
}

impl DropShadow {
    pub fn halo(&self) -> Option<Halo> {
        let Self { color, offset, blur, enabled } = *self;
        enabled.then_some(Halo { kind: HaloKind::Shadow, radius: blur, offset, color, strength: 1.0 })
    }
}

/// Burns holes into it and its children. Tween the amount to make them vanish or appear.
#[derive(Component, Clone)]
#[component(group = "Looks", requires(Transform), sync = All)]
pub(crate) struct Dissolve {
    /// At 0 it is whole, and at 1 it is gone.
    #[field(default = 0.5, min = 0.0, max = 1.0)]
    amount: f32,
    /// The size of the holes.
    #[field(default = 4.0, min = 0.1, max = 1000.0, unit = "px")]
    grain: f32,
    /// The colour of the holes' rims.
    #[field(default = Color::hex(0xff8c26))]
    edge_color: Color,
    /// How wide the rims are, as a share of the amount.
    #[field(default = 0.1, min = 0.0, max = 1.0)]
    edge_width: f32,
    /// When off, it has no effect.
    #[field(default = true)]
    enabled: bool,
}

impl Dissolve {
    pub fn dissolving(&self) -> Option<Dissolving> {
        let Self { amount, grain, edge_color, edge_width, enabled } = *self;
        (enabled && amount > 0.0).then_some(Dissolving { amount, grain, edge: edge_color, edge_width })
    }
}

/// Replaces colours in the images of it and its children, as for a team's shirts.
#[derive(Component, Clone)]
#[component(group = "Looks", requires(Transform), sync = All)]
pub(super) struct PaletteSwap {
    /// The first that fits a pixel counts. The first 32 are used.
    swaps: Vec<ColorSwap>,
    /// How far each of red, green and blue may be off, from 0 to 1.
    #[field(default = 0.01, min = 0.0, max = 1.0, advanced)]
    pub tolerance: f32,
    /// When off, it has no effect.
    #[field(default = true)]
    enabled: bool,
}

#[derive(Field, Clone)]
struct ColorSwap {
    /// A colour of the image.
    from: Color,
    /// What is shown in its place.
    to: Color,
}

impl PaletteSwap {
    pub fn pairs(&self) -> Vec<[Color; 2]> {
        self.swaps.iter().filter(|_| self.enabled).map(|swap| [swap.from, swap.to]).collect()
    }
}

/// Bends it and its children with a running wave, as for a flag, a ghost or heat.
#[derive(Component, Clone)]
#[component(group = "Looks", requires(Transform), sync = All)]
pub(super) struct Wave {
    /// How far rows move sideways, and how far columns move up and down.
    #[field(default = Vec2::new(2.0, 0.0), min = 0.0, max = 256.0, unit = "px")]
    sway: Vec2,
    /// The distance between crests.
    #[field(default = 24.0, min = 1.0, max = 1e5, unit = "px")]
    length: f32,
    /// How many crests pass a point. Below 0 the wave runs the other way.
    #[field(default = 1.0, min = -100.0, max = 100.0, unit = "/s")]
    speed: f32,
    /// When off, it has no effect.
    #[field(default = true)]
    enabled: bool,
}

impl Wave {
    pub fn waving(&self, time: f32) -> Option<Waving> {
        let Self { sway, length, speed, enabled } = *self;
        (enabled && sway != Vec2::ZERO).then(|| Waving { sway, length, phase: (time * speed).fract() })
    }
}

/// It and its children keep their colours in the dark, as a flame or a pair of eyes does.
#[derive(Component, Clone)]
#[component(group = "Looks", requires(Transform), sync = All)]
pub(crate) struct Unlit {
    /// When off, light falls on it as on all else.
    #[field(default = true)]
    pub enabled: bool,
}

pub(super) fn register(registry: &mut Registry) {
    registry.component::<Outline>();
    registry.component::<Glow>();
    registry.component::<DropShadow>();
    registry.component::<Dissolve>();
    registry.component::<PaletteSwap>();
    registry.component::<Wave>();
    registry.component::<Unlit>();
}

pub(super) fn declare_uses(system: SystemSetup<'_>) -> SystemSetup<'_> {
    let halos = system.uses::<Outline>().uses::<Glow>().uses::<DropShadow>();
    halos.uses::<Dissolve>().uses::<PaletteSwap>().uses::<Wave>().uses::<Unlit>()
}
