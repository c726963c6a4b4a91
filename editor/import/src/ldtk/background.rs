//! A level's background image, cropped, scaled or repeated as LDtk shows it.

use std::collections::BTreeMap;
use std::rc::Rc;

use image::{RgbaImage, imageops};
use serde_json::{Value as Json, json};

use super::project::{LdtkProject, note_unreadable_numbers};
use crate::common::budget::{ImportBudget, MAX_IMAGE_SIDE};
use crate::common::files::file_stem;
use crate::common::images::load_large_or_placeholder;
use crate::common::json::{JsonExt, vec2};
use crate::common::math::{Point, per_axis};
use crate::common::output::Import;
use crate::common::pages::{PicturePage, add_picture};
use crate::error::{ImportLimit, ImportResult};

/// Limit on all pixels that are read and generated, in units of 2^20.
const MAX_MEGAPIXELS: u64 = 512;

/// `[x, y, width, height]` in an image. What reaches past the image's edge goes on at its other side.
type ImageWindow = [u32; 4];

/// Each image is read once, and each window of it written once.
pub(super) struct LdtkBackgrounds {
    /// By their path in the LDtk project.
    sources: BTreeMap<String, Rc<RgbaImage>>,
    pictures: BTreeMap<(String, ImageWindow), Vec<PicturePage>>,
    budget: ImportBudget,
}

impl Default for LdtkBackgrounds {
    fn default() -> Self {
        let budget = ImportBudget::new(MAX_MEGAPIXELS << 20, ImportLimit::Megapixels(MAX_MEGAPIXELS));
        Self { sources: BTreeMap::new(), pictures: BTreeMap::new(), budget }
    }
}

impl LdtkBackgrounds {
    /// The entity that shows `file` behind a level. An image that is larger than a texture is shown by its children.
    pub fn entity(
        &mut self,
        id: &str,
        file: &str,
        level: &Json,
        level_size: Point,
        project: &LdtkProject,
        import: &mut Import,
    ) -> ImportResult<Json> {
        let source = self.source(file, level_size, project, import)?;
        let whole = [source.width(), source.height()];
        let fit = &level["__bgPos"];
        let repeats = level["bgPos"] == "Repeat";
        let has_numbers = |key: &str, count: usize| (0..count).all(|index| fit[key][index].is_number());
        let (corner, size, window) = if repeats {
            note_unreadable_numbers("level", level, &[("bgPivotX", 0.5), ("bgPivotY", 0.5)], import);
            ([0.0; 2], level_size, repeated_window(level, level_size, whole))
        } else if has_numbers("topLeftPx", 2) && has_numbers("scale", 2) && has_numbers("cropRect", 4) {
            let crop = fit.array::<4>("cropRect");
            let scale = fit.array::<2>("scale");
            let size = per_axis(|axis| (crop[axis + 2] * scale[axis]).clamp(1.0, level_size[axis]));
            (fit.array("topLeftPx"), size, cropped_window(crop, whole))
        } else {
            // LDtk leaves out `__bgPos` when it cannot find the image itself.
            let name = level.text("identifier");
            import
                .note(format!("level `{name}`: its background has no placement that can be read, so it is stretched"));
            ([0.0; 2], level_size, [0, 0, whole[0], whole[1]])
        };
        let pages = self.pages(file, &source, window, project, import)?;
        let scale = per_axis(|axis| size[axis] / f64::from(window[axis + 2]));
        let sprite = |page: &PicturePage| {
            let size = per_axis(|axis| f64::from(page.size[axis]) * scale[axis]);
            json!({ "image": page.path, "size": vec2(size), "repeat": repeats, "layer": -1 })
        };
        let center = per_axis(|axis| corner[axis] + size[axis] / 2.0);
        let mut entity = json!({ "id": id, "components": { "transform": { "position": vec2(center) } } });
        if let [page] = pages {
            entity["components"]["sprite"] = sprite(page);
            return Ok(entity);
        }
        for (page, number) in pages.iter().zip(1..) {
            let position = per_axis(|axis| page.center()[axis] * scale[axis] - size[axis] / 2.0);
            entity["children"][format!("page_{number}")] =
                json!({ "components": { "transform": { "position": vec2(position) }, "sprite": sprite(page) } });
        }
        Ok(entity)
    }

    fn source(
        &mut self,
        file: &str,
        placeholder_size: Point,
        project: &LdtkProject,
        import: &mut Import,
    ) -> ImportResult<Rc<RgbaImage>> {
        if let Some(source) = self.sources.get(file) {
            return Ok(source.clone());
        }
        let placeholder_size = placeholder_size.map(|side| (side as u32).min(MAX_IMAGE_SIDE));
        let source = Rc::new(load_large_or_placeholder(&project.path(file), placeholder_size, import));
        self.budget.spend(u64::from(source.width()) * u64::from(source.height()))?;
        if source.is_empty() {
            return Ok(Rc::new(RgbaImage::new(1, 1)));
        }
        self.sources.insert(file.into(), source.clone());
        Ok(source)
    }

    fn pages(
        &mut self,
        file: &str,
        source: &RgbaImage,
        window: ImageWindow,
        project: &LdtkProject,
        import: &mut Import,
    ) -> ImportResult<&[PicturePage]> {
        let key = (file.to_owned(), window);
        if !self.pictures.contains_key(&key) {
            let [x, y, width, height] = window;
            self.budget.spend(u64::from(width) * u64::from(height))?;
            let mut image = RgbaImage::new(width, height);
            for top in (-i64::from(y)..height.into()).step_by(source.height() as usize) {
                for left in (-i64::from(x)..width.into()).step_by(source.width() as usize) {
                    imageops::replace(&mut image, source, left, top);
                }
            }
            let name = format!("{}-{x}-{y}-{width}x{height}", file_stem(project.path(file)));
            let pages = add_picture(&image, &format!("assets/{}", project.name), &name, import)?;
            self.pictures.insert(key.clone(), pages);
        }
        Ok(&self.pictures[&key])
    }
}

fn cropped_window(crop: [f64; 4], whole: [u32; 2]) -> ImageWindow {
    let [x, y] = [0, 1].map(|axis| (crop[axis].round() as u32).min(whole[axis] - 1));
    let length = |axis: usize, start: u32| (crop[axis + 2].round() as u32).clamp(1, whole[axis] - start);
    [x, y, length(0, x), length(1, y)]
}

/// LDtk lays one copy at the level's pivot, and a sprite repeats from its top left corner, so the image is shifted.
/// A sprite cannot repeat an image that is cut into pages, so such a side is written out over the whole level.
fn repeated_window(level: &Json, level_size: Point, whole: [u32; 2]) -> ImageWindow {
    let [x, y] = [0, 1].map(|axis| {
        let pivot = level.number_or(["bgPivotX", "bgPivotY"][axis], 0.5).clamp(0.0, 1.0);
        let copy_start = ((level_size[axis] - f64::from(whole[axis])) * pivot).round() as i64;
        (-copy_start).rem_euclid(whole[axis].into()) as u32
    });
    let [width, height] =
        [0, 1].map(|axis| if whole[axis] > MAX_IMAGE_SIDE { level_size[axis] as u32 } else { whole[axis] });
    [x, y, width, height]
}
