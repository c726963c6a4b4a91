//! What a button on a touch screen shows.

use glam::{Affine2, Vec2};
use weft_content::GAME_ID;
use weft_data::draw::{Item, Primitive, Rect, RichText, TextBlock};
use weft_data::schema::{Color, FontPath};
use weft_sim::Game;

use crate::controls::TouchButton;
use crate::text::TextScope;

/// The button's picture or its label, fitted into a circle of `radius` around the origin.
pub fn touch_button_face(game: &Game, button: &TouchButton, radius: f32, color: Color) -> Option<Item> {
    if let Some(sheet) = button.image.0.as_ref().and_then(|path| game.program().sheet(path)) {
        let source = sheet.frame(0);
        let area = Rect::centered(Vec2::ZERO, source.size() * 1.3 * radius / source.size().max_element().max(1.0));
        let picture = Primitive::Picture { image: sheet.image.clone(), source, area, repeats: Vec2::ONE };
        return Some(Item::new(Affine2::IDENTITY, Color([255, 255, 255, color.0[3]]), picture));
    }
    let scope = TextScope::of_game(game);
    let text = if button.label.is_empty() {
        RichText::plain(&scope.action_name(&button.action))
    } else {
        scope.fill(game.world().find(GAME_ID)?, &button.label)
    };
    let (block, room) = (scope.block(text, &FontPath::default(), 0.52 * radius), 1.6 * radius);
    // A long label breaks between its words, and shrinks until the longest of them fits.
    let size = block.size * (room / block.min_width().max(room)).max(0.4);
    let block = TextBlock { size, width: room + 1.0, ..block };
    Some(Item::new(Affine2::IDENTITY, color, Primitive::Text(Box::new(block))))
}
