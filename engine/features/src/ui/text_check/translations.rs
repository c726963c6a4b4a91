//! Checks the markup of translations, and that their characters have glyphs.

use weft_content::{Content, Diagnostic, StringFile};
use weft_data::schema::{FontPath, Name};

use super::audit::FontUses;
use crate::text::{font_stack, markup_problems, missing_glyphs};

/// A language that has no font would otherwise get a warning for each of its texts.
const MAX_GLYPH_WARNINGS_PER_FILE: usize = 10;

pub(super) fn check(content: &Content, fonts: &FontUses) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for file in content.translations().files() {
        for entry in &file.entries {
            for problem in markup_problems(&file.text()[entry.value.clone()], content) {
                // A translator's slip must not keep the game from starting.
                problems.push(file.warning(entry, entry.value.start, problem.text));
            }
        }
        problems.extend(glyph_warnings(content, file, fonts).take(MAX_GLYPH_WARNINGS_PER_FILE));
    }
    problems
}

/// A text must have its glyphs in the font of each entity that shows it. One that only scripts show must have them in
/// any font that is in use.
fn glyph_warnings<'a>(
    content: &'a Content,
    file: &'a StringFile,
    fonts: &'a FontUses,
) -> impl Iterator<Item = Diagnostic> + 'a {
    let stack = |own: &Option<Name>| font_stack(content, &FontPath(own.clone()));
    let is_sound = missing_glyphs(file.text(), &stack(&None)).is_none();
    let any = fonts.any(content);
    file.entries.iter().filter(move |_| !is_sound).filter_map(move |entry| {
        let text = &file.text()[entry.value.clone()];
        let (byte, warning) = match fonts.by_key.get(&entry.key) {
            Some(own) => own.iter().find_map(|own| missing_glyphs(text, &stack(own))),
            None => missing_glyphs(text, &any),
        }?;
        Some(file.warning(entry, entry.value.start + byte, warning))
    })
}
