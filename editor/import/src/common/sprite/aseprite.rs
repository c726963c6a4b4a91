//! Decodes `.aseprite` files into frames and animations.

use std::path::Path;

use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::layer::LayerFlags;
use aseprite_loader::binary::chunks::tags::{AnimationDirection, Tag};
use aseprite_loader::binary::raw_file::parse_raw_file;
use image::RgbaImage;

use super::compositor::{FrameCompositor, canvas_size};
use super::model::{SourceFrame, SourceSprite, sheet_budget};
use super::tags::{self, FrameTag};
use crate::common::files::read_file;
use crate::common::output::Import;
use crate::error::{ImportContext, ImportResult, SpriteError, WithContext};

/// Decodes up to `max_frames` frames, and notes in `import` what is left out.
pub fn read(bytes: &[u8], max_frames: usize, import: &mut Import) -> ImportResult<SourceSprite> {
    let file = parse_raw_file(bytes).map_err(|_| SpriteError::DamagedFile)?;
    let raw_frames = &file.frames[..file.frames.len().min(max_frames)];
    let mut budget = sheet_budget(1);
    for _ in raw_frames {
        budget.spend_image(canvas_size(&file))?;
    }
    let mut compositor = FrameCompositor::new(&file)?;
    let mut frames = Vec::new();
    for (frame, number) in raw_frames.iter().zip(1..) {
        let image = compositor.render(frame.cels()).with_context(|| ImportContext::AsepriteFrame(number))?;
        frames.push(SourceFrame { name: number.to_string(), image, duration_ms: frame.duration.into() });
    }
    let mut tags = Vec::new();
    for chunk in file.frames.iter().flat_map(|frame| &frame.chunks) {
        match chunk {
            Chunk::Tags(chunk) => tags.extend(chunk.tags.iter().map(frame_tag)),
            Chunk::Slice(slice) => import.note(format!("the slice `{}` is left out", slice.name)),
            Chunk::UserData(data) if data.text.is_some() => import.note("user data is left out"),
            Chunk::Layer(layer) if !layer.flags.contains(LayerFlags::VISIBLE) => {
                import.note(format!("the hidden layer `{}` is left out", layer.name));
            }
            _ => {}
        }
    }
    Ok(SourceSprite { animations: tags::to_animations(tags.into_iter(), frames.len(), import)?, frames })
}

/// The image that a map shows when it uses an `.aseprite` file as an image.
pub fn first_frame(path: &Path) -> ImportResult<RgbaImage> {
    let sprite = read(&read_file(path)?, 1, &mut Import::default()).in_file(path)?;
    let frame = sprite.frames.into_iter().next().ok_or(SpriteError::NoFrames).in_file(path)?;
    Ok(frame.image)
}

fn frame_tag<'a>(tag: &Tag<'a>) -> FrameTag<'a> {
    use AnimationDirection::{PingPong, PingPongReverse, Reverse};
    FrameTag {
        name: tag.name,
        range: [*tag.frames.start(), *tag.frames.end()].map(usize::from),
        reverse: matches!(tag.animation_direction, Reverse | PingPongReverse),
        ping_pong: matches!(tag.animation_direction, PingPong | PingPongReverse),
        passes: tag.animation_repeat.into(),
    }
}
