//! Reads the assets that are written as text.

mod sequences;
mod shaders;
mod sheets;
mod sound_cues;
mod stories;
mod tile_rules;
mod tilesets;

pub(crate) use sequences::{SequenceFile, read_sequences};
pub(crate) use shaders::{read_shaders, shader_faults};
pub(crate) use sheets::read_sheets;
pub(crate) use sound_cues::read_sound_cues;
pub(crate) use stories::{read_stories, story_faults};
pub(crate) use tile_rules::read_tile_rules;
pub(crate) use tilesets::read_tilesets;
