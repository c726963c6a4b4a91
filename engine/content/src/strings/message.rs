//! What a key says, with the translator's text told apart from the values that were put into it.

use std::fmt;

/// One part of a translation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TextPiece {
    /// What the translator wrote, which may hold markup.
    Written(String),
    /// A text that was put in, such as a player's name. It is shown as it is.
    Value(String),
}

/// A translation with its values filled in. It prints as its bare pieces.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TranslatedText {
    /// In the order of reading.
    pub pieces: Vec<TextPiece>,
}

impl TranslatedText {
    /// A template that shows this text: the translator's markup acts, and no brace or value does.
    pub fn to_template(&self) -> String {
        let escaped = |piece: &TextPiece| match piece {
            TextPiece::Written(text) => text.clone(),
            TextPiece::Value(text) => text.replace('[', "[["),
        };
        self.pieces.iter().map(escaped).collect::<String>().replace('{', "{{").replace('}', "}}")
    }
}

impl fmt::Display for TranslatedText {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces.iter().try_for_each(|(TextPiece::Written(text) | TextPiece::Value(text))| out.write_str(text))
    }
}
