//! Packs frames into the grid of a `.sheet.json`.

use std::collections::BTreeSet;

use image::{RgbaImage, imageops};
use serde_json::{Map, Value as Json, json};

use crate::common::budget::{ImportBudget, MAX_IMAGE_SIDE};
use crate::common::names::file_name;
use crate::common::output::{Import, ImportedFile};
use crate::common::sprite::{SHEET_TOO_LARGE, SourceAnimation, SourceFrame, SourceSprite, sheet_budget};
use crate::common::timing::animation_json;
use crate::error::{ImportLimit, ImportResult, SpriteError};

const MAX_ANIMATIONS: usize = 2000;

/// Frames of one size become one sheet and keep their indices. With several sizes, each animation becomes a sheet and
/// each other frame an image, since one grid would pad the smallest frame to the size of the largest.
pub(super) fn write(
    name: &str,
    SourceSprite { frames, mut animations }: SourceSprite,
    import: &mut Import,
) -> ImportResult<()> {
    let size = frames.first().ok_or(SpriteError::NoFrames)?.image.dimensions();
    if animations.len() > MAX_ANIMATIONS {
        return Err(ImportLimit::Animations(MAX_ANIMATIONS).into());
    }
    import.count("frames", frames.len());
    import.count("animations", animations.len());
    let mut packer =
        SheetPacker { frames: &frames, folder: format!("assets/{}", file_name(name)), budget: sheet_budget(2) };
    if frames.iter().all(|frame| frame.image.dimensions() == size) {
        let all: Vec<_> = (0..frames.len()).collect();
        if animations.is_empty() && all.len() > 1 {
            animations.push(SourceAnimation { name: "all".into(), frames: all.clone(), loops: true });
        }
        return packer.write_sheet(name, &all, &animations, import);
    }
    import.note("the frames differ in size, so each animation is a sheet of its own, and each other frame an image");
    packer.write_separately(&animations, import)
}

struct SheetPacker<'a> {
    frames: &'a [SourceFrame],
    folder: String,
    budget: ImportBudget,
}

impl SheetPacker<'_> {
    fn write_separately(&mut self, animations: &[SourceAnimation], import: &mut Import) -> ImportResult<()> {
        let mut unused: BTreeSet<_> = (0..self.frames.len()).collect();
        for animation in animations {
            let used: BTreeSet<_> = animation.frames.iter().copied().collect();
            unused = &unused - &used;
            self.write_sheet(&animation.name, &Vec::from_iter(used), std::slice::from_ref(animation), import)?;
        }
        for frame in unused.into_iter().map(|index| &self.frames[index]) {
            import.add_image(&self.folder, &frame.name, &frame.image)?;
        }
        Ok(())
    }

    /// `used` lists the indices of the frames to pack, in ascending order.
    fn write_sheet(
        &mut self,
        name: &str,
        used: &[usize],
        animations: &[SourceAnimation],
        import: &mut Import,
    ) -> ImportResult<()> {
        let (grid, frame_size) = self.pack(used)?;
        let mut named = Map::new();
        for animation in animations {
            let timed = |frame: &usize| (used.partition_point(|other| other < frame), self.frames[*frame].duration_ms);
            let mut written = animation_json(animation.frames.iter().map(timed));
            written["loop"] = animation.loops.into();
            let name = unique_animation_name(&animation.name, &named, import);
            named.insert(name, written);
        }
        let image = import.add_image(&self.folder, name, &grid)?;
        let sheet = json!({ "image": image, "frame_size": frame_size, "animations": named });
        import.add(&self.folder, name, ".sheet.json", ImportedFile::Json(sheet));
        Ok(())
    }

    /// Returns the grid and its cell size. A smaller frame is centred in its cell, as a sprite is on its entity.
    fn pack(&mut self, used: &[usize]) -> ImportResult<(RgbaImage, [u32; 2])> {
        let images = used.iter().map(|index| &self.frames[*index].image);
        let largest = |side: fn(&RgbaImage) -> u32| images.clone().map(side).max().unwrap_or(1).max(1);
        let (width, height) = (largest(RgbaImage::width), largest(RgbaImage::height));
        let count = u32::try_from(used.len()).map_err(|_| SHEET_TOO_LARGE)?;
        let rows = count.div_ceil((MAX_IMAGE_SIDE / width).max(1)).max(1);
        let columns = count.div_ceil(rows).max(1);
        self.budget.spend_image([columns * width, rows.saturating_mul(height)])?;
        let mut grid = RgbaImage::new(columns * width, rows * height);
        for (image, index) in images.zip(0..) {
            let x = index % columns * width + (width - image.width()) / 2;
            let y = index / columns * height + (height - image.height()) / 2;
            imageops::replace(&mut grid, image, x.into(), y.into());
        }
        Ok((grid, [width, height]))
    }
}

/// Aseprite lets tags share a name. Animation names are case-sensitive, so `UniqueNames` would rename too many.
fn unique_animation_name(wanted: &str, taken: &Map<String, Json>, import: &mut Import) -> String {
    if !wanted.is_empty() && !taken.contains_key(wanted) {
        return wanted.into();
    }
    let name =
        (2..).map(|number| format!("{wanted}_{number}")).find(|name| !taken.contains_key(name)).unwrap_or_default();
    import.note(format!("the name `{wanted}` is empty or taken, so an animation is called `{name}`"));
    name
}
