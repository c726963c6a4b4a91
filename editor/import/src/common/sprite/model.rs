//! The format-independent form of a sprite, and the limit on its pixels.

use image::RgbaImage;

use crate::common::budget::{ImportBudget, MAX_IMAGE_SIDE};
use crate::error::ImportLimit;

pub const SHEET_TOO_LARGE: ImportLimit = ImportLimit::SheetSide(MAX_IMAGE_SIDE);
pub const MAX_ANIMATIONS: usize = 2000;

/// A decoded Aseprite file or atlas.
pub struct SourceSprite {
    pub frames: Vec<SourceFrame>,
    pub animations: Vec<SourceAnimation>,
    /// The sprites or layers of an atlas that holds several.
    pub parts: Vec<SourcePart>,
    /// How many of the last frames are empty ones that stand in for frames which the file leaves out.
    pub added_frames: usize,
    /// Whether each frame was packed from a file of its own, by whose name the designer knows it.
    pub are_frames_files: bool,
}

impl SourceSprite {
    pub fn new(frames: Vec<SourceFrame>, animations: Vec<SourceAnimation>) -> Self {
        Self { frames, animations, parts: Vec::new(), added_frames: 0, are_frames_files: false }
    }
}

pub struct SourcePart {
    pub name: String,
    pub animations: Vec<SourceAnimation>,
}

/// A frame, untrimmed and upright.
pub struct SourceFrame {
    pub name: String,
    pub image: RgbaImage,
    pub duration_ms: u32,
}

#[derive(Clone)]
pub struct SourceAnimation {
    pub name: String,
    /// Indices into the sprite's frames, in playing order.
    pub frames: Vec<usize>,
    pub loops: bool,
}

/// A budget with the pixels of this many sheets of the largest size. Spend it before allocating an image.
pub fn sheet_budget(sheets: u64) -> ImportBudget {
    ImportBudget::new(sheets * u64::from(MAX_IMAGE_SIDE).pow(2), SHEET_TOO_LARGE)
}
