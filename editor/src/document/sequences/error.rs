//! Errors of editing sequences.

use weft_engine::motion::Sequence;

/// Why a sequence was not changed.
#[derive(Debug, thiserror::Error)]
pub enum SequenceEditError {
    #[error("{0} cannot be animated. Turn Record off to change it")]
    NotAnimatable(String),
    #[error("The clipboard holds no keys")]
    NoCopiedKeys,
    #[error("A sequence has at most {} tracks", Sequence::MAX_TRACKS)]
    TooManyTracks,
}
