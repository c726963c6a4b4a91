//! Compiles Ink. Running a story is left to `weft-features`.
//!
//! ```text
//! files -> source -> prepare -> bladeink's compiler -> link -> InkStory
//! ```
//!
//! The compiler never sees a writer's text. Each run of text becomes a [`StoryPhrase`], and a mark stands in its place.
//! So a line can be translated with its values, a value cannot pass for markup, and the compiler, which mistakes
//! characters for bytes, gets only ASCII.

mod arguments;
mod compile;
mod compiled;
mod keys;
mod link;
mod marks;
mod names;
mod phrases;
mod prepare;
mod scan;
mod slips;
mod source;
mod speakers;

pub use compiled::{InkStory, StoryFunction, StoryKnot, StoryPhrase, StoryPlace, StorySpeaker, StoryVariable};
pub use keys::pin_story_keys;
pub use marks::{StoryPiece, decode_story_text, encode_story_text, story_pieces};
pub use names::{StoryName, StoryNameKind, story_names};
pub use scan::blank_ink_comments;
pub(crate) use source::{StoryFiles, included_path};
