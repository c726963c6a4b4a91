//! The script that a question is asked about, and the project around it.

use weft_engine::prelude::AssetKind;

use crate::document::{Model, SymbolIndex};

/// A script in its project. Each method takes a byte offset into `source`, and accepts any offset.
#[derive(Clone, Copy)]
pub struct ScriptContext<'a> {
    pub model: &'a Model,
    pub symbols: &'a SymbolIndex,
    /// The script's path from the project's root.
    pub path: &'a str,
    /// The text as it stands in the editor, which may be newer than the model's.
    pub source: &'a str,
}

impl ScriptContext<'_> {
    /// Whether the text is Ink, in which nothing is completed or explained.
    pub fn is_story(&self) -> bool {
        AssetKind::Story.accepts(self.path)
    }

    /// Whether the text is a shader's, of which only the names that the engine provides are known.
    pub fn is_shader(&self) -> bool {
        AssetKind::Shader.accepts(self.path)
    }
}
