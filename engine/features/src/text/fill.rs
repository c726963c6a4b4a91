//! Puts a template's pieces together: what its placeholders stand for, in the styles of its markup.

use weft_content::{Content, asset_path};
use weft_data::draw::{RichText, RichTextBuilder, SpanStyle, TextIcon};
use weft_data::template::{MarkupEffect, MarkupKind, MarkupTag, TemplatePiece, as_typed, parse_template};

/// A translation may show a translation, and so on to this depth.
const MAX_DEPTH: usize = 4;
/// Bounds the work for translations that each name many others.
const MAX_SUBSTITUTES: usize = 10_000;

/// What a placeholder stands for.
pub(super) enum Substitute {
    /// Characters that are shown as they are.
    Value(String),
    /// Text of the project's own, which is filled in in its turn.
    Template(String),
}

type Substitutes<'a> = &'a dyn Fn(&TemplatePiece<'_>) -> Option<Substitute>;

/// `template` with its markup applied. A placeholder for which there is no substitute is shown as it is written.
pub(super) fn fill_template(template: &str, content: &Content, substitutes: Substitutes<'_>) -> RichText {
    let mut filler =
        TemplateFiller { content, substitutes, text: RichTextBuilder::default(), outer: Default::default(), asked: 0 };
    filler.add(template, 0);
    filler.text.finish()
}

struct TemplateFiller<'a> {
    content: &'a Content,
    substitutes: Substitutes<'a>,
    text: RichTextBuilder,
    /// For each kind of tag, the style before each one that is open.
    outer: [Vec<SpanStyle>; MarkupKind::ALL.len()],
    asked: usize,
}

impl TemplateFiller<'_> {
    fn add(&mut self, template: &str, depth: usize) {
        // Room for markup around all that can be shown. A field may hold far more.
        let template = &template[..template.floor_char_boundary(4 * RichText::MAX_BYTES)];
        for token in parse_template(template) {
            match token.piece {
                _ if self.text.is_full() => return,
                TemplatePiece::Tag(tag) if tag.is_end => self.close(tag.kind),
                TemplatePiece::Tag(tag) => self.open(tag),
                _ => match self.substitute(&token.piece) {
                    Some(Substitute::Value(value)) => self.text.push(&as_typed(&value)),
                    Some(Substitute::Template(inner)) if depth < MAX_DEPTH => self.add(&inner, depth + 1),
                    _ => self.text.push(&as_typed(token.source)),
                },
            }
        }
    }

    fn substitute(&mut self, piece: &TemplatePiece<'_>) -> Option<Substitute> {
        if !matches!(piece, TemplatePiece::Field(_) | TemplatePiece::Translation(_) | TemplatePiece::Prompt(_)) {
            return None;
        }
        self.asked += 1;
        if self.asked > MAX_SUBSTITUTES { None } else { (self.substitutes)(piece) }
    }

    /// A tag whose argument cannot be read does nothing.
    fn open(&mut self, tag: MarkupTag<'_>) {
        if tag.kind.has_end() {
            self.outer[tag.kind as usize].push(self.text.style);
        }
        let argument = tag.argument.map(|argument| self.filled_argument(argument));
        let Ok(effect) = tag.kind.effect(argument.as_deref()) else { return };
        let style = &mut self.text.style;
        match effect {
            MarkupEffect::Color(color) => style.color = Some(color),
            MarkupEffect::Bold => style.is_bold = true,
            MarkupEffect::Italic => style.is_italic = true,
            MarkupEffect::Wave(amount) => style.wave = amount,
            MarkupEffect::Shake(amount) => style.shake = amount,
            MarkupEffect::Speed(factor) => style.speed = factor,
            MarkupEffect::Pause(seconds) => self.text.push_pause(seconds),
            // A field with no image in it.
            MarkupEffect::Icon("" | "null", _) => {}
            MarkupEffect::Icon(path, frame) => match self.content.sheet(&asset_path(path)) {
                Some(sheet) => self.text.push_icon(TextIcon { image: sheet.image.clone(), source: sheet.frame(frame) }),
                None => self.text.push(RichText::ICON.encode_utf8(&mut [0; 4])),
            },
        }
    }

    fn close(&mut self, kind: MarkupKind) {
        let Some(outer) = self.outer[kind as usize].pop() else { return };
        let style = &mut self.text.style;
        match kind {
            MarkupKind::Color => style.color = outer.color,
            MarkupKind::Bold => style.is_bold = outer.is_bold,
            MarkupKind::Italic => style.is_italic = outer.is_italic,
            MarkupKind::Wave => style.wave = outer.wave,
            MarkupKind::Shake => style.shake = outer.shake,
            MarkupKind::Speed => style.speed = outer.speed,
            MarkupKind::Pause | MarkupKind::Icon => {}
        }
    }

    /// An argument with its fields filled in, as in `[color={team.color}]`.
    fn filled_argument(&mut self, argument: &str) -> String {
        let mut filled = String::new();
        for token in parse_template(argument) {
            match self.substitute(&token.piece) {
                Some(Substitute::Value(value)) => filled += &value,
                _ => filled += token.source,
            }
        }
        filled
    }
}
