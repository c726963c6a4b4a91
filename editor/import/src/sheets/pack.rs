//! Packs frames into the grid of a `.sheet.json`. A file's name depends only on the source's own names, so that a
//! later import with more frames or tags writes the same files.

use std::collections::BTreeSet;

use image::{RgbaImage, imageops};
use serde_json::{Map, Value as Json, json};
use weft_content::nfc;

use crate::common::budget::{ImportBudget, MAX_IMAGE_SIDE};
use crate::common::names::folder_name;
use crate::common::output::{Import, ImportedFile};
use crate::common::sprite::{
    MAX_ANIMATIONS, SHEET_TOO_LARGE, SourceAnimation, SourceFrame, SourceSprite, sheet_budget,
};
use crate::common::timing::animation_json;
use crate::error::{ImportLimit, ImportResult, SpriteError};

/// The most pixels that one grid may take for frames of several sizes, each of which it pads to the largest.
const MAX_PADDED_PIXELS: u64 = 4096 * 4096;

/// All frames become one sheet and keep their indices. With several sizes, each animation also becomes a sheet of its
/// own size.
pub(super) fn write(name: &str, sprite: SourceSprite, import: &mut Import) -> ImportResult<()> {
    let SourceSprite { frames, mut animations, parts, added_frames, are_frames_files } = sprite;
    let own = &frames[..frames.len() - added_frames];
    let size = own.first().ok_or(SpriteError::NoFrames)?.image.dimensions();
    if animations.len() > MAX_ANIMATIONS {
        return Err(ImportLimit::Animations(MAX_ANIMATIONS).into());
    }
    import.count("frames", own.len());
    import.count("animations", animations.len());
    make_names_unique(&mut animations, import);
    let mut packer =
        SheetPacker { frames: &frames, folder: format!("assets/{}", folder_name(name)), budget: sheet_budget(4) };
    let has_one_size = own.iter().all(|frame| frame.image.dimensions() == size);
    let played = used_frames(&animations);
    let is_loose = |index: &usize| played.binary_search(index).is_err();
    let all = Vec::from_iter(0..frames.len());
    let [width, height] = packer.cell_size(&all).map(u64::from);
    let mut shared = None;
    if has_one_size || width * height * all.len() as u64 <= MAX_PADDED_PIXELS {
        let mut listed = animations.clone();
        if (0..own.len()).any(|index| is_loose(&index)) && listed.iter().all(|other| other.name != "all") {
            listed.push(SourceAnimation { name: "all".into(), frames: (0..own.len()).collect(), loops: true });
        }
        let grid = packer.add_grid(name, all, import)?;
        packer.add_sheet(name, &grid, &listed, import);
        shared = has_one_size.then_some(grid);
    }
    for mut part in parts {
        make_names_unique(&mut part.animations, import);
        // A sprite may have the name of the whole sheet.
        let name = if part.name == name { format!("{name} alone") } else { part.name };
        match &shared {
            Some(grid) => packer.add_sheet(&name, grid, &part.animations, import),
            None => packer.add_own_sheet(&name, &part.animations, import)?,
        }
    }
    if !has_one_size {
        import.note("the frames differ in size, so each animation is also a sheet of its own");
        for animation in &animations {
            packer.add_own_sheet(&animation.name, std::slice::from_ref(animation), import)?;
        }
    }
    for (index, frame) in own.iter().enumerate() {
        if are_frames_files && !frame.name.is_empty() || !has_one_size && is_loose(&index) {
            import.add_image(&packer.folder, &frame.name, &frame.image)?;
        }
    }
    Ok(())
}

/// The indices of the frames that the animations play, in ascending order.
fn used_frames(animations: &[SourceAnimation]) -> Vec<usize> {
    Vec::from_iter(BTreeSet::from_iter(animations.iter().flat_map(|animation| animation.frames.iter().copied())))
}

/// Aseprite lets tags share a name. Animation names are case-sensitive, so `UniqueNames` would rename too many.
fn make_names_unique(animations: &mut [SourceAnimation], import: &mut Import) {
    let written: BTreeSet<String> = animations.iter().map(|animation| nfc(&animation.name).into()).collect();
    let mut taken = BTreeSet::from([String::new()]);
    for animation in animations {
        let wanted = String::from(nfc(&animation.name));
        animation.name = wanted.clone();
        if taken.contains(&wanted) {
            let mut numbered = (2..).map(|number| format!("{wanted}_{number}"));
            let name = numbered.find(|name| !taken.contains(name) && !written.contains(name)).unwrap_or_default();
            import.note(format!("the name `{wanted}` is empty or taken, so an animation is called `{name}`"));
            animation.name = name;
        }
        taken.insert(animation.name.clone());
    }
}

struct SheetPacker<'a> {
    frames: &'a [SourceFrame],
    folder: String,
    budget: ImportBudget,
}

/// An image of frames in the project.
struct FrameGrid {
    path: String,
    cell_size: [u32; 2],
    /// The indices of its frames, in ascending order.
    frames: Vec<usize>,
}

impl SheetPacker<'_> {
    /// Adds a sheet with an image of just the frames that its animations play.
    fn add_own_sheet(&mut self, name: &str, animations: &[SourceAnimation], import: &mut Import) -> ImportResult<()> {
        let grid = self.add_grid(name, used_frames(animations), import)?;
        self.add_sheet(name, &grid, animations, import);
        Ok(())
    }

    fn add_sheet(&self, name: &str, grid: &FrameGrid, animations: &[SourceAnimation], import: &mut Import) {
        let mut named = Map::new();
        for animation in animations {
            let cell = |frame: &usize| grid.frames.partition_point(|other| other < frame);
            let timed = animation.frames.iter().map(|frame| (cell(frame), self.frames[*frame].duration_ms));
            let mut written = animation_json(timed);
            written["loop"] = animation.loops.into();
            named.insert(animation.name.clone(), written);
        }
        let sheet = json!({ "image": grid.path, "frame_size": grid.cell_size, "animations": Json::Object(named) });
        import.add(&self.folder, name, ".sheet.json", ImportedFile::Json(sheet));
    }

    /// A smaller frame is centred in its cell, as a sprite is on its entity.
    fn add_grid(&mut self, name: &str, frames: Vec<usize>, import: &mut Import) -> ImportResult<FrameGrid> {
        let [width, height] = self.cell_size(&frames);
        let count = u32::try_from(frames.len()).map_err(|_| SHEET_TOO_LARGE)?;
        let rows = count.div_ceil((MAX_IMAGE_SIDE / width).max(1)).max(1);
        let columns = count.div_ceil(rows).max(1);
        self.budget.spend_image([columns * width, rows.saturating_mul(height)])?;
        let mut grid = RgbaImage::new(columns * width, rows * height);
        for (image, index) in frames.iter().map(|index| &self.frames[*index].image).zip(0..) {
            let x = index % columns * width + (width - image.width()) / 2;
            let y = index / columns * height + (height - image.height()) / 2;
            imageops::replace(&mut grid, image, x.into(), y.into());
        }
        Ok(FrameGrid { path: import.add_image(&self.folder, name, &grid)?, cell_size: [width, height], frames })
    }

    fn cell_size(&self, frames: &[usize]) -> [u32; 2] {
        let images = frames.iter().map(|index| &self.frames[*index].image);
        images.fold([1, 1], |[width, height], image| [width.max(image.width()), height.max(image.height())])
    }
}
