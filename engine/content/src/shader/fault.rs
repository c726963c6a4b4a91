//! What is wrong with a shader, and where.

use naga::Span;

/// The first fault of a shader.
pub(super) struct ShaderFault {
    /// Where it is in the designer's text, in bytes.
    pub offset: usize,
    pub text: String,
}

impl ShaderFault {
    pub fn new(offset: usize, text: impl Into<String>) -> Self {
        Self { offset, text: text.into() }
    }

    pub fn at(span: Span, text: impl Into<String>) -> Self {
        Self::new(start_of(span), text)
    }

    /// The line and the column, both from 1.
    pub fn position(&self, source: &str) -> (usize, usize) {
        let before = &source[..source.floor_char_boundary(self.offset)];
        let column = before.chars().rev().take_while(|letter| *letter != '\n').count();
        (before.matches('\n').count() + 1, column + 1)
    }
}

pub(super) fn start_of(span: Span) -> usize {
    span.to_range().map_or(0, |range| range.start)
}

/// A text of naga's, with types spelt as the manual spells them.
pub(super) fn with_short_types(text: &str) -> String {
    let mut text = text.replace("{AbstractFloat}", "f32").replace("{AbstractInt}", "i32");
    for size in 2..=4 {
        for kind in ['f', 'i', 'u'] {
            text = text.replace(&format!("vec{size}<{kind}32>"), &format!("vec{size}{kind}"));
        }
    }
    text
}
