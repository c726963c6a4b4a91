//! Decodes `.aseprite` files into frames and animations.

use std::path::Path;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerFlags};
use aseprite_loader::binary::chunks::tags::{AnimationDirection, Tag};
use aseprite_loader::binary::raw_file::RawFile;
use image::RgbaImage;

use super::chunks::{self, COLOR_PROFILE, USER_DATA};
use super::compositor::{FrameCompositor, canvas_size};
use super::layers::is_reference;
use super::model::{SourceAnimation, SourceFrame, SourceSprite, sheet_budget};
use super::tags::{FrameTag, TagBudget};
use crate::common::files::read_file;
use crate::common::output::Import;
use crate::error::{ImportContext, ImportResult, SpriteError, WithContext};

/// Decodes up to `max_frames` frames and all tags, and notes in `import` what is left out.
pub fn read(bytes: &[u8], max_frames: usize, import: &mut Import) -> ImportResult<SourceSprite> {
    let file = chunks::parse(bytes).ok_or(SpriteError::DamagedFile)?;
    let raw_frames = &file.frames[..file.frames.len().min(max_frames)];
    let mut budget = sheet_budget(1);
    for _ in raw_frames {
        budget.spend_image(canvas_size(&file))?;
    }
    let mut compositor = FrameCompositor::new(&file)?;
    let mut frames = Vec::new();
    for (frame, number) in raw_frames.iter().zip(1..) {
        let image = compositor.render(frame).with_context(|| ImportContext::AsepriteFrame(number))?;
        frames.push(SourceFrame { name: number.to_string(), image, duration_ms: frame.duration.into() });
    }
    note_omissions(&file, import);
    Ok(SourceSprite::new(frames, animations(&file, import)?))
}

fn animations(file: &RawFile<'_>, import: &mut Import) -> ImportResult<Vec<SourceAnimation>> {
    let mut animations = Vec::new();
    let mut budget = TagBudget::default();
    for chunk in file.frames.iter().flat_map(|frame| &frame.chunks) {
        let Chunk::Tags(chunk) = chunk else { continue };
        for tag in &chunk.tags {
            if let AnimationDirection::Unknown(_) = tag.animation_direction {
                import.note(format!("the tag `{}` plays forward, as its direction is unknown", tag.name));
            }
            match frame_tag(tag) {
                tag if tag.range[1] < file.frames.len() => animations.push(budget.animation(&tag)?),
                FrameTag { name, range: [first, last], .. } => {
                    import.note(format!("the tag `{name}` is left out, as there are no frames {first} to {last}"));
                }
            }
        }
    }
    Ok(animations)
}

fn note_omissions(file: &RawFile<'_>, import: &mut Import) {
    let [width, height] = [file.header.pixel_width, file.header.pixel_height];
    if width != height && width.min(height) > 0 {
        import.note(format!("the pixel ratio {width}:{height} is left out; a transform's `scale` does its job"));
    }
    for chunk in file.frames.iter().flat_map(|frame| &frame.chunks) {
        match chunk {
            Chunk::Slice(slice) => import.note(format!("the slice `{}` is left out", slice.name)),
            Chunk::Unsupported(USER_DATA) => import.note("user data is left out"),
            Chunk::Unsupported(COLOR_PROFILE) => {
                import.note("the colour profile is left out; colours are read as sRGB")
            }
            Chunk::Layer(layer) => note_layer(layer, import),
            _ => {}
        }
    }
}

fn note_layer(layer: &LayerChunk<'_>, import: &mut Import) {
    let name = layer.name;
    if !layer.flags.contains(LayerFlags::VISIBLE) {
        import.note(format!("the hidden layer `{name}` is left out"));
    } else if is_reference(layer) {
        import.note(format!("the reference layer `{name}` is left out"));
    } else if let BlendMode::Unknown(_) = layer.blend_mode {
        import.note(format!("the layer `{name}` is blended as Normal, as its blend mode is unknown"));
    }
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
