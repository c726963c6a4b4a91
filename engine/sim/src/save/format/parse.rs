//! Reads, validates and writes the text of a saved game.

use serde_json::Value as Json;
use weft_content::decode_text;
use weft_data::schema::Name;

use super::document::{FORMAT, SavedGame};
use crate::game::stack::MAX_PAUSED_WORLDS;

/// Why a saved game cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The text is not a valid saved game.
    #[error("this is not a saved game, or it is damaged: {0}")]
    Damaged(String),
    /// A later version of Weft wrote it.
    #[error("this saved game is in format {0}, and this Weft reads format {FORMAT}; update the game")]
    Newer(u64),
    /// None of its worlds exists any more, or only overlays do.
    #[error("the world `{0}` of this saved game no longer exists")]
    WorldGone(Name),
}

impl SavedGame {
    pub fn decode(bytes: &[u8]) -> Result<Self, LoadError> {
        Self::parse(&decode_text("", bytes).map_err(|error| LoadError::Damaged(error.text))?)
    }

    pub fn parse(text: &str) -> Result<Self, LoadError> {
        /// Leaves the counters room to grow without overflowing.
        const MAX_COUNT: u64 = u64::MAX / 4;
        let damaged = |error: serde_json::Error| LoadError::Damaged(error.to_string());
        let json: Json = serde_json::from_str(text).map_err(damaged)?;
        if let Some(newer) = json["format"].as_u64().filter(|format| *format > FORMAT) {
            return Err(LoadError::Newer(newer));
        }
        let saved: Self = serde_json::from_value(json).map_err(damaged)?;
        let mut counts = saved.stack.iter().map(|scene| scene.tick).chain([saved.tick, saved.numbered]);
        if counts.any(|count| count > MAX_COUNT) || saved.play_time.is_some_and(|time| !(0.0..1e15).contains(&time)) {
            return Err(LoadError::Damaged("one of its counts is out of range".into()));
        }
        if !(1..=MAX_PAUSED_WORLDS + 1).contains(&saved.stack.len()) {
            return Err(LoadError::Damaged("it has no worlds, or too many".into()));
        }
        saved.random_state()?;
        Ok(saved)
    }

    pub fn random_state(&self) -> Result<u64, LoadError> {
        u64::from_str_radix(&self.random, 16).map_err(|_| LoadError::Damaged("`random` is not a number".into()))
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string(self).unwrap_or_default() + "\n"
    }
}
