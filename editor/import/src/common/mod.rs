//! What the importers share: reading files, JSON, images and sprites; naming; size limits; and the output.

pub mod budget;
pub mod cells;
pub mod color;
pub mod doors;
pub mod files;
pub mod images;
pub mod inputs;
pub mod json;
pub mod math;
pub mod names;
pub mod options;
pub mod output;
pub mod pages;
pub mod sprite;
pub mod timing;
