//! A whole frame: the draw passes, and what is heard meanwhile.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::{Arrangement, Blend, Filter, Item, Lighting, Primitive, Rect, Soundscape, Texture, ViewEffects, ViewPose};
use crate::schema::{Color, Entity};

/// One picture of a game.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The view's size, in view pixels.
    pub size: Vec2,
    /// What is behind everything.
    pub background: Color,
    /// Whether the view is enlarged only by whole factors.
    pub whole_pixels: bool,
    /// Where the top world's own camera looks, even if the frame is seen from elsewhere.
    pub camera: ViewPose,
    /// Drawn in order: for each world, its entities and then its screen.
    pub passes: Vec<DrawPass>,
    /// Where the layouts of the top world have put their entities.
    pub arrangement: Arc<Arrangement>,
    /// What is heard meanwhile.
    pub soundscape: Soundscape,
}

impl Frame {
    /// A frame that shows the part `source` of an image on a clear background.
    pub fn from_picture(image: &Arc<Texture>, source: Rect) -> Self {
        let area = Rect { min: Vec2::ZERO, max: source.size() };
        let picture = Primitive::Picture { image: image.clone(), source, area, repeats: Vec2::ONE };
        Self::from_items([Item::new(Affine2::IDENTITY, Color::WHITE, picture)], ViewPose::identity(area.max), area.max)
    }

    /// A frame that shows these items on a clear background.
    pub fn from_items(items: impl IntoIterator<Item = Item>, camera: ViewPose, size: Vec2) -> Self {
        let items = items.into_iter().map(|item| (Entity::GONE, item)).collect();
        let passes = vec![DrawPass::new(camera, items)];
        Self {
            size,
            background: Color::CLEAR,
            whole_pixels: false,
            camera,
            passes,
            arrangement: Arc::default(),
            soundscape: Soundscape::default(),
        }
    }

    /// Takes the lights, the darkness and the effects on the whole view away.
    pub fn remove_lighting_and_effects(&mut self) {
        for pass in &mut self.passes {
            (pass.lighting, pass.effects) = Default::default();
        }
    }

    /// Whether its picture depends on what is behind it, so that it cannot be laid over its backdrop as a layer.
    pub fn mixes_with_backdrop(&self) -> bool {
        let mixes = |item: &Item| matches!(item.blend, Blend::Multiply | Blend::Screen);
        self.passes.iter().any(|pass| !pass.effects.is_empty() || pass.items.iter().any(|(_, item)| mixes(item)))
    }

    /// The largest rect for the view inside `target` device pixels, centred between bars.
    pub fn letterbox(&self, target: Vec2) -> Rect {
        let scale = (target / self.size).min_element();
        let scale = if self.whole_pixels && scale >= 1.0 { scale.floor() } else { scale };
        let size = (self.size * scale).round();
        let min = ((target - size) / 2.0).floor();
        Rect { min, max: min + size }
    }
}

/// Items that share a viewpoint.
#[derive(Clone, Debug)]
pub struct DrawPass {
    /// The camera.
    pub viewpoint: ViewPose,
    /// From back to front, each with the entity that it shows.
    pub items: Vec<(Entity, Item)>,
    /// For the images that have no filter of their own.
    pub filter: Filter,
    /// The light on the items. That of the first pass falls on the background too.
    pub lighting: Lighting,
    /// What is done to the view after the items are drawn.
    pub effects: ViewEffects,
    /// The game's camera and the size of its view, which effects are laid out in. With `None` that is the whole frame.
    pub game_view: Option<(ViewPose, Vec2)>,
    /// The seconds that shaders see.
    pub time: f32,
}

impl DrawPass {
    /// A pass with no lights and no effects.
    pub fn new(viewpoint: ViewPose, items: Vec<(Entity, Item)>) -> Self {
        let (filter, lighting, effects) = Default::default();
        Self { viewpoint, items, filter, lighting, effects, game_view: None, time: 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_view_keeps_its_shape_between_bars() {
        let mut frame = Frame {
            size: Vec2::new(640.0, 360.0),
            background: Color::WHITE,
            whole_pixels: false,
            camera: ViewPose::identity(Vec2::ONE),
            passes: vec![],
            arrangement: Arc::default(),
            soundscape: Soundscape::default(),
        };
        let window = Vec2::new(1600.0, 1200.0);
        assert_eq!(frame.letterbox(window), Rect { min: Vec2::new(0.0, 150.0), max: Vec2::new(1600.0, 1050.0) });
        frame.whole_pixels = true;
        assert_eq!(frame.letterbox(window), Rect { min: Vec2::new(160.0, 240.0), max: Vec2::new(1440.0, 960.0) });
    }
}
