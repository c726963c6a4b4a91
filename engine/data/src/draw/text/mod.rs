//! Text with styles, and its glyphs in lines. Shaping is here, and not in a device, since layouts measure text in the
//! tick. It reads no font of the system, so a text has the same size on every machine.

mod block;
mod cache;
mod families;
mod fonts;
mod rich;
mod shaping;

pub use block::{DrawnGlyph, GlyphShape, TextBlock};
pub use fonts::{FontError, FontFace, FontFile, FontStack, probe_font};
pub use rich::{RichText, RichTextBuilder, SpanStyle, TextIcon, TextSpan};
