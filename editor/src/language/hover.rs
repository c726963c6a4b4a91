//! Help on the name under the pointer.

use std::ops::Range;

use super::analysis::ScriptAnalysis;
use super::context::ScriptContext;
use super::describe::describe;
use super::shader_names::provided_at;

/// What a name is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HoverHelp {
    /// The name's bytes in the source.
    pub range: Range<usize>,
    /// The declaration or signature, with one line for each overload.
    pub title: String,
    /// Plain sentences, with code in backticks. It may be empty.
    pub text: String,
}

impl ScriptContext<'_> {
    /// Help on the word or string at `offset`.
    pub fn hover(&self, offset: usize) -> Option<HoverHelp> {
        if self.is_story() {
            return None;
        } else if self.is_shader() {
            let (range, names) = provided_at(self.source, offset);
            let &(_, title, text) = names.iter().find(|(name, ..)| *name == &self.source[range.clone()])?;
            return Some(HoverHelp { range, title: title.into(), text: text.into() });
        }
        let (range, referent) = ScriptAnalysis::new(*self).referent_at(offset)?;
        let (title, text) = describe(self.model, &self.source[range.clone()], &referent);
        Some(HoverHelp { range, title, text })
    }
}
