//! Packs frames into the grid of a `.sheet.json`.

use std::collections::BTreeSet;

use image::{RgbaImage, imageops};
use serde_json::{Map, Value as Json, json};

use super::{Animation, Budget, Frame, LARGEST_SIDE, Sprite, too_large};
use crate::output::file_name;
use crate::{Content, Import};

const MOST_ANIMATIONS: usize = 2000;

/// Frames of one size make one sheet, and keep their numbers. Of an atlas with several sizes, each animation makes a
/// sheet and each other frame an image, since one grid would pad the smallest to the size of the largest.
pub(super) fn write(name: &str, Sprite { frames, mut animations }: Sprite, import: &mut Import) -> Result<(), String> {
    let size = frames.first().ok_or("it has no frames")?.picture.dimensions();
    if animations.len() > MOST_ANIMATIONS {
        return Err(format!("it has more than {MOST_ANIMATIONS} animations"));
    }
    import.count("frames", frames.len());
    import.count("animations", animations.len());
    let mut packer = Packer { frames: &frames, folder: format!("assets/{}", file_name(name)), budget: Budget::new(2) };
    if frames.iter().all(|frame| frame.picture.dimensions() == size) {
        let all: Vec<_> = (0..frames.len()).collect();
        if animations.is_empty() && all.len() > 1 {
            animations.push(Animation { name: "all".into(), frames: all.clone(), loops: true });
        }
        return packer.sheet(name, &all, &animations, import);
    }
    import.note("the frames differ in size, so each animation is a sheet of its own, and each other frame an image");
    packer.apart(&animations, import)
}

struct Packer<'a> {
    frames: &'a [Frame],
    folder: String,
    budget: Budget,
}

impl Packer<'_> {
    fn apart(&mut self, animations: &[Animation], import: &mut Import) -> Result<(), String> {
        let mut loose: BTreeSet<_> = (0..self.frames.len()).collect();
        for animation in animations {
            let used: BTreeSet<_> = animation.frames.iter().copied().collect();
            loose = &loose - &used;
            self.sheet(&animation.name, &Vec::from_iter(used), std::slice::from_ref(animation), import)?;
        }
        for frame in loose.into_iter().map(|index| &self.frames[index]) {
            import.add_image(&self.folder, &frame.name, &frame.picture)?;
        }
        Ok(())
    }

    /// `used` lists the frames to pack, rising.
    fn sheet(
        &mut self,
        name: &str,
        used: &[usize],
        animations: &[Animation],
        import: &mut Import,
    ) -> Result<(), String> {
        let (picture, frame_size) = self.pack(used)?;
        let mut named = Map::new();
        for animation in animations {
            let place = |frame| used.partition_point(|other| *other < frame);
            let name = free_name(&animation.name, &named, import);
            named.insert(name, animation.to_json(self.frames, place, import));
        }
        let image = import.add_image(&self.folder, name, &picture)?;
        let sheet = json!({ "image": image, "frame_size": frame_size, "animations": named });
        import.add(&self.folder, name, ".sheet.json", Content::Json(sheet));
        Ok(())
    }

    /// The grid, and the size of its cells. A smaller frame is centred, as a sprite is.
    fn pack(&mut self, used: &[usize]) -> Result<(RgbaImage, [u32; 2]), String> {
        let pictures = used.iter().map(|index| &self.frames[*index].picture);
        let largest = |side: fn(&RgbaImage) -> u32| pictures.clone().map(side).max().unwrap_or(1).max(1);
        let (width, height) = (largest(RgbaImage::width), largest(RgbaImage::height));
        let count = u32::try_from(used.len()).map_err(|_| too_large())?;
        let rows = count.div_ceil((LARGEST_SIDE / width).max(1)).max(1);
        let columns = count.div_ceil(rows).max(1);
        self.budget.spend([columns * width, rows.saturating_mul(height)])?;
        let mut grid = RgbaImage::new(columns * width, rows * height);
        for (picture, place) in pictures.zip(0..) {
            let x = place % columns * width + (width - picture.width()) / 2;
            let y = place / columns * height + (height - picture.height()) / 2;
            imageops::replace(&mut grid, picture, x.into(), y.into());
        }
        Ok((grid, [width, height]))
    }
}

/// Aseprite lets tags share a name.
fn free_name(wanted: &str, taken: &Map<String, Json>, import: &mut Import) -> String {
    if !wanted.is_empty() && !taken.contains_key(wanted) {
        return wanted.into();
    }
    let name =
        (2..).map(|number| format!("{wanted}_{number}")).find(|name| !taken.contains_key(name)).unwrap_or_default();
    import.note(format!("the name `{wanted}` is empty or taken, so an animation is called `{name}`"));
    name
}
