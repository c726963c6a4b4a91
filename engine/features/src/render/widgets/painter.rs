//! The few shapes that widgets are made of.

use glam::{Affine2, Vec2};
use weft_data::draw::{Primitive, Rect, TextBlock};
use weft_data::schema::{Color, Entity};
use weft_sim::RenderContext;

use crate::render::appearance::Appearance;
use crate::render::sprites::nine_slices;
use crate::text::TextScope;
use crate::ui::Button;
use crate::ui::theme::{Styling, ThemeFace};
use crate::visual::{Sprite, hides_itself};

/// Draws in the frame of one entity.
pub(super) struct WidgetPainter<'a, 'w> {
    pub context: &'a mut RenderContext<'w>,
    pub appearance: Appearance,
    pub styling: Styling<'a>,
    pub layer: i64,
}

impl<'a, 'w> WidgetPainter<'a, 'w> {
    /// `None` if the entity is hidden.
    pub fn of(context: &'a mut RenderContext<'w>, scope: &TextScope<'a>, entity: Entity) -> Option<Self> {
        let appearance = Appearance::of(context, entity).filter(|_| !hides_itself(context.world, entity))?;
        let layer = context.world.get::<Sprite>(entity).map_or(0, |sprite| sprite.layer);
        Some(Self { context, appearance, styling: Styling::of(&scope.fields, entity), layer })
    }

    /// Whether any of an area is left by the layouts that clip it.
    pub fn shows(&self, area: Rect) -> bool {
        self.appearance.is_unclipped(area)
    }

    pub fn shape(&mut self, color: Color, primitive: Primitive) {
        if color.opacity() > 0.0 {
            self.appearance.draw(self.context, self.layer, color, primitive);
        }
    }

    pub fn fill(&mut self, area: Rect, radius: f32, color: Color) {
        if area.size().min_element() > 0.0 {
            self.shape(color, Primitive::RoundedBox { area, radius: radius.min(area.size().min_element() / 2.0) });
        }
    }

    pub fn face(&mut self, area: Rect, face: &ThemeFace) {
        self.tinted_face(area, face, Color::WHITE);
    }

    /// A state that borrows the image of another is told from that by a tint.
    pub fn button_face(&mut self, area: Rect, button: &Button) {
        let theme = self.styling.theme;
        let tint = match button.enabled {
            false if theme.disabled.image.0.is_none() => Color::WHITE.faded(0.5),
            true if button.looks_pressed() && theme.pressed.image.0.is_none() => Color::hex(0xcccccc),
            _ => Color::WHITE,
        };
        self.tinted_face(area, &button.face(theme), tint);
    }

    fn tinted_face(&mut self, area: Rect, face: &ThemeFace, tint: Color) {
        let (theme, content) = (self.styling.theme, self.context.content);
        if let Some(sheet) = face.image.0.as_ref().and_then(|path| content.sheet(path)) {
            let (placement, scale) = (self.appearance.placement, theme.image_scale);
            self.appearance.placement *= Affine2::from_scale(Vec2::splat(scale));
            let area = Rect { min: area.min / scale, max: area.max / scale };
            for piece in nine_slices(sheet, sheet.frame(0), area, face.slice, false) {
                self.shape(tint, piece);
            }
            self.appearance.placement = placement;
            return;
        }
        let border = if face.border == face.fill || face.border.opacity() == 0.0 { 0.0 } else { theme.border_width };
        let inside = area.grown(Vec2::splat(-border));
        if border > 0.0 && face.fill.opacity() < 1.0 {
            // A box behind the fill would show through it.
            let [outer, inner] = [area.corners(), inside.corners()];
            for side in [
                [outer[0], Vec2::new(outer[1].x, inner[1].y)],
                [Vec2::new(outer[3].x, inner[3].y), outer[2]],
                [Vec2::new(outer[0].x, inner[0].y), inner[3]],
                [inner[1], Vec2::new(outer[2].x, inner[2].y)],
            ] {
                self.fill(Rect::around(side), 0.0, face.border);
            }
            return self.fill(inside, 0.0, face.fill);
        }
        if border > 0.0 {
            self.fill(area, theme.radius, face.border);
        }
        self.fill(inside, (theme.radius - border).max(0.0), face.fill);
    }

    /// Draws a text with its pivot at `point`.
    pub fn text(&mut self, block: TextBlock, point: Vec2, color: Color) {
        let placement = self.appearance.placement;
        self.appearance.placement *= Affine2::from_translation(point);
        self.shape(color, Primitive::Text(Box::new(block)));
        self.appearance.placement = placement;
    }

    /// A triangle that points in a direction.
    pub fn arrow(&mut self, center: Vec2, direction: Vec2, size: f32, color: Color) {
        let (ahead, aside) = (direction * size * 0.4, direction.perp() * size * 0.5);
        self.shape(color, Primitive::Triangle([center + ahead, center - ahead + aside, center - ahead - aside]));
    }

    /// A line with round ends.
    pub fn stroke(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let placement = self.appearance.placement;
        self.appearance.placement *= Affine2::from_angle_translation((to - from).to_angle(), from.midpoint(to));
        self.fill(Rect::centered(Vec2::ZERO, Vec2::new(from.distance(to) + width, width)), width, color);
        self.appearance.placement = placement;
    }
}
