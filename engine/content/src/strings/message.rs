//! What a key says, with the translator's text told apart from the values that were put into it.

use std::fmt;

use weft_data::template::inert;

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
    /// A template that shows this text: the translator's markup and prompts act, and nothing in a value does.
    pub fn to_template(&self) -> String {
        let mut template = String::new();
        for piece in &self.pieces {
            match piece {
                TextPiece::Written(text) => template += text,
                TextPiece::Value(text) => template += &inert(text),
            }
        }
        template
    }
}

impl fmt::Display for TranslatedText {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces.iter().try_for_each(|(TextPiece::Written(text) | TextPiece::Value(text))| out.write_str(text))
    }
}
