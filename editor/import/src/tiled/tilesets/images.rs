//! The images of tilesets, tiles and image layers. Each file is read and written once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use image::RgbaImage;
use serde_json::Value as Json;

use crate::common::budget::{ImportBudget, MAX_IMAGE_SIDE};
use crate::common::color::ImportColor;
use crate::common::files::file_stem;
use crate::common::images::{load_large_or_placeholder, load_or_placeholder, placeholder};
use crate::common::json::JsonExt;
use crate::common::output::Import;
use crate::common::pages::fits_texture;
use crate::error::{ImportLimit, ImportResult, TiledError};
use crate::tiled::source::{TiledAttributes, as_color, decode_base64, resolve_reference};

/// The folder of all images and tilesets, so that maps which share a tileset in Tiled share it in Weft too.
pub(super) const ASSET_FOLDER: &str = "assets/tiled";

/// The colour that stands for transparency in an image, if any.
type ColorKey = Option<[u8; 4]>;

pub struct LoadedImage {
    pub name: String,
    /// The path in the project. It is empty for an image that is larger than a texture, whose user adds it as pages.
    pub path: String,
    pub pixels: RgbaImage,
}

/// Whether a tileset, a tile or a layer refers to an image or embeds one.
pub fn has_image(owner: &Json) -> bool {
    !owner.text("image").is_empty() || !owner.text("imagedata").trim().is_empty()
}

#[derive(Default)]
pub(super) struct TiledImageCache(HashMap<(PathBuf, ColorKey, bool), Rc<LoadedImage>>);

impl TiledImageCache {
    /// With `may_be_large`, the image need not fit a texture.
    pub fn load(
        &mut self,
        file: &Path,
        owner: &Json,
        fallback_size: [u32; 2],
        may_be_large: bool,
        budget: &mut ImportBudget,
        import: &mut Import,
    ) -> ImportResult<Rc<LoadedImage>> {
        let color_key = as_color(&owner["transparentcolor"]).map(ImportColor::to_rgba8);
        let stated_size = owner.uints(["imagewidth", "imageheight"]);
        let placeholder_size = if stated_size.contains(&0) { fallback_size } else { stated_size };
        if owner.text("image").is_empty() {
            let pixels = decode_embedded(owner.text("imagedata")).unwrap_or_else(|error| {
                import.note(format!("{}: {error}; a placeholder stands in for it", file.display()));
                placeholder(placeholder_size)
            });
            return add_asset(&embedded_name(file, owner), pixels, color_key, budget, import);
        }
        let key = (resolve_reference(file, owner.text("image")), color_key, may_be_large);
        if let Some(cached) = self.0.get(&key) {
            return Ok(cached.clone());
        }
        let load = if may_be_large { load_large_or_placeholder } else { load_or_placeholder };
        let pixels = load(&key.0, placeholder_size, import);
        let image = add_asset(&file_stem(&key.0), pixels, color_key, budget, import)?;
        if !image.path.is_empty() {
            import.set_origin(&image.path, &key.0, color_key.map(|color| format!("{color:?}")).unwrap_or_default());
        }
        self.0.insert(key, image.clone());
        Ok(image)
    }
}

/// The colour key is baked into the pixels, since Weft's sprites and single tiles have no colour key.
fn add_asset(
    name: &str,
    mut pixels: RgbaImage,
    color_key: ColorKey,
    budget: &mut ImportBudget,
    import: &mut Import,
) -> ImportResult<Rc<LoadedImage>> {
    budget.spend(u64::from(pixels.width()) * u64::from(pixels.height()))?;
    if let Some(color_key) = color_key {
        for pixel in pixels.pixels_mut().filter(|pixel| pixel.0 == color_key) {
            pixel.0 = [0; 4];
        }
    }
    let path = if fits_texture(&pixels) { import.add_image(ASSET_FOLDER, name, &pixels)? } else { String::new() };
    Ok(Rc::new(LoadedImage { name: name.into(), path, pixels }))
}

/// A name that says whose image it is, so that it stays when other images come and go.
fn embedded_name(file: &Path, owner: &Json) -> String {
    match owner.text("name") {
        "" => format!("{}-{}", file_stem(file), owner.uint("id")),
        name => format!("{}-{name}", file_stem(file)),
    }
}

fn decode_embedded(base64: &str) -> ImportResult<RgbaImage> {
    let image = image::load_from_memory(&decode_base64(base64)?).map_err(TiledError::EmbeddedImage)?;
    if image.width().max(image.height()) > MAX_IMAGE_SIDE {
        return Err(ImportLimit::EmbeddedImageSide(MAX_IMAGE_SIDE).into());
    }
    Ok(image.into_rgba8())
}
