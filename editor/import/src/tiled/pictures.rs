//! The images of tilesets, tiles and image layers. Each is read and written once.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use image::RgbaImage;
use serde_json::Value as Json;

use super::budget::Cost;
use super::source::{Color, Fields, beside, stem};
use super::{ASSETS, Reader, data};

pub(super) const LARGEST_SIDE: u32 = 8192;

/// The file, and the colour that is clear in it.
pub(super) type Key = (PathBuf, Option<[u8; 4]>);

pub(super) struct Picture {
    /// In the project.
    pub path: String,
    pub pixels: RgbaImage,
}

pub(super) fn has_picture(owner: &Json) -> bool {
    !owner.text("image").is_empty() || owner.has("imagedata")
}

impl Reader<'_> {
    /// The image of `owner`, which is in `file`. A placeholder has the size that `owner` gives, or else `likely_size`.
    pub fn picture(&mut self, file: &Path, owner: &Json, likely_size: [u32; 2]) -> Result<Rc<Picture>, String> {
        let clear = Color::parse(owner.text("transparentcolor")).map(Color::bytes);
        if owner.has("imagedata") {
            return self.keep(&stem(file), embedded(owner.text("imagedata"))?, clear);
        }
        let key = (beside(file, owner.text("image")), clear);
        if let Some(known) = self.pictures.get(&key) {
            return Ok(known.clone());
        }
        let size = Some(owner.naturals(["imagewidth", "imageheight"])).filter(|size| !size.contains(&0));
        let pixels = self.import.image_or_placeholder(&key.0, size.unwrap_or(likely_size));
        let picture = self.keep(&stem(&key.0), pixels, clear)?;
        self.pictures.insert(key, picture.clone());
        Ok(picture)
    }

    /// The colour key is applied here, since sprites and single tiles have none of their own.
    fn keep(&mut self, name: &str, mut pixels: RgbaImage, clear: Option<[u8; 4]>) -> Result<Rc<Picture>, String> {
        self.budget.spend(Cost::Pixels, u64::from(pixels.width()) * u64::from(pixels.height()))?;
        if let Some(clear) = clear {
            pixels.pixels_mut().filter(|pixel| pixel.0 == clear).for_each(|pixel| pixel.0 = [0; 4]);
        }
        Ok(Rc::new(Picture { path: self.import.add_image(ASSETS, name, &pixels)?, pixels }))
    }
}

fn embedded(text: &str) -> Result<RgbaImage, String> {
    let decoded = image::load_from_memory(&data::from_base64(text)?);
    let picture = decoded.map_err(|error| format!("an embedded image cannot be read: {error}"))?;
    if picture.width().max(picture.height()) > LARGEST_SIDE {
        return Err(format!("a side of an embedded image is longer than {LARGEST_SIDE} px"));
    }
    Ok(picture.into_rgba8())
}
