//! Sequences as the dope sheet sees them: their tracks as written, the edits of those, and the keys that an edit of a
//! posed entity becomes.

mod clipboard;
mod edits;
mod error;
mod keying;
mod listed;
mod rest;

pub use edits::set_key_member;
pub use keying::{animatable_paths, is_animatable};
pub use listed::{KeySet, ListedKey, ListedSequence, ListedTrack, TrackHeading, is_same_time, rounded_time};
pub use rest::{RestWorld, sequences_of};
