//! Finds the fonts of a text.

use weft_content::Content;
use weft_data::draw::FontStack;
use weft_data::schema::FontPath;

/// `own`, if it names a font, and then the game's fonts.
pub(crate) fn font_stack(content: &Content, own: &FontPath) -> FontStack {
    let bytes = |font: &FontPath| content.asset(font.0.as_ref()?)?.bytes().ok().cloned();
    FontStack::new(bytes(own), content.game.fonts.iter().filter_map(bytes))
}
