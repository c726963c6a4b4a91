//! Blends the cels of an Aseprite frame. Visibility and order are decided here, since the loader of `aseprite_loader`
//! ignores groups, cel opacity and z-index, refuses tilemap layers, and panics on damaged cels.

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::cel::CelChunk;
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerFlags, LayerType};
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::file::File;
use aseprite_loader::binary::image::Image;
use aseprite_loader::binary::palette::{Palette, create_palette};
use aseprite_loader::binary::raw_file::RawFile;
use aseprite_loader::loader::{self, AsepriteFile, FrameCel, LayerSelection};
use image::{Rgba, RgbaImage};

use super::cels::CelDecoder;
use crate::error::{ImportResult, SpriteError};

/// Header flags that say whether the opacities of layers and of groups are valid.
const LAYER_OPACITY_FLAG: u32 = 1;
const GROUP_OPACITY_FLAG: u32 = 2;
/// Marks a reference layer, which is not exported. The constant in `aseprite_loader` has further bits set.
const REFERENCE_LAYER_FLAG: u16 = 64;

/// A layer, with the visibility and opacity of its groups applied.
#[derive(Clone, Copy)]
struct AsepriteLayer {
    is_visible: bool,
    is_background: bool,
    opacity: u8,
    blend_mode: BlendMode,
    tileset: Option<u32>,
}

pub(super) fn canvas_size(file: &RawFile<'_>) -> [u32; 2] {
    [file.header.width, file.header.height].map(|side| side.max(1).into())
}

pub(super) struct FrameCompositor<'a> {
    file: &'a RawFile<'a>,
    layers: Vec<AsepriteLayer>,
    palette: Option<Palette>,
    decoder: CelDecoder<'a>,
}

impl<'a> FrameCompositor<'a> {
    pub fn new(file: &'a RawFile<'a>) -> ImportResult<Self> {
        let palette = match file.header.color_depth {
            ColorDepth::Indexed => Some(create_palette(&file.header, &file.frames).map_err(SpriteError::Palette)?),
            _ => None,
        };
        Ok(Self { file, layers: resolve_layers(file), palette, decoder: CelDecoder::new(file)? })
    }

    pub fn render(&mut self, cels: impl Iterator<Item = &'a CelChunk<'a>>) -> ImportResult<RgbaImage> {
        let cels = cels.filter_map(|cel| Some((cel, *self.layers.get(usize::from(cel.layer_index))?)));
        let mut cels: Vec<_> = cels.filter(|(_, layer)| layer.is_visible).collect();
        cels.sort_by_key(|(cel, _)| (i32::from(cel.layer_index) + i32::from(cel.z_index), cel.z_index));
        let [width, height] = canvas_size(self.file);
        let mut canvas = RgbaImage::from_pixel(width, height, self.background_color());
        for (cel, layer) in cels {
            let (size, data) = self.decoder.pixels(cel, layer.tileset)?;
            let image = Image { width: size[0], height: size[1], data: &data, compressed: false };
            self.blend(image, cel, layer, &mut canvas)?;
        }
        Ok(canvas)
    }

    /// In a background layer, the palette's transparent entry is a colour like any other.
    fn background_color(&self) -> Rgba<u8> {
        let has_background = self.layers.first().is_some_and(|layer| layer.is_visible && layer.is_background);
        match &self.palette {
            Some(palette) if has_background => {
                let color = palette.colors[usize::from(self.file.header.transparent_index)];
                Rgba([color.red, color.green, color.blue, 255])
            }
            _ => Rgba([0; 4]),
        }
    }

    /// `aseprite_loader` exposes its blend modes only through a whole file, so this builds a file with a single cel.
    fn blend(
        &self,
        image: Image<'_>,
        cel: &CelChunk<'_>,
        layer: AsepriteLayer,
        canvas: &mut RgbaImage,
    ) -> ImportResult<()> {
        let palette = self.palette.as_ref().map(|palette| Palette { colors: palette.colors });
        let header = self.file.header;
        let origin = (cel.x, cel.y);
        let size = (image.width, image.height);
        let cels = vec![FrameCel { origin, size, layer_index: 0, image_index: 0 }];
        let single = AsepriteFile {
            file: File { header, palette, layers: vec![], frames: vec![], tags: vec![], slices: vec![] },
            layers: vec![loader::Layer {
                name: String::new(),
                opacity: multiply_opacity(layer.opacity, cel.opacity),
                blend_mode: layer.blend_mode,
                visible: true,
                layer_type: LayerType::Normal,
            }],
            frames: vec![loader::Frame { duration: 0, origin: (0, 0), cels }],
            tags: vec![],
            images: vec![image],
        };
        single.render_frame(0, canvas, &LayerSelection::All).map_err(|error| SpriteError::Blend(error).into())
    }
}

fn resolve_layers(file: &RawFile<'_>) -> Vec<AsepriteLayer> {
    let mut layers = Vec::new();
    let mut ancestors = Vec::new();
    for chunk in file.frames.iter().flat_map(|frame| &frame.chunks) {
        if let Chunk::Layer(chunk) = chunk {
            ancestors.truncate(chunk.child_level.into());
            let layer = resolve_layer(chunk, ancestors.last(), file.header.flags);
            ancestors.push(layer);
            layers.push(layer);
        }
    }
    layers
}

fn resolve_layer(chunk: &LayerChunk<'_>, group: Option<&AsepriteLayer>, header_flags: u32) -> AsepriteLayer {
    let flag = if chunk.layer_type == LayerType::Group { GROUP_OPACITY_FLAG } else { LAYER_OPACITY_FLAG };
    let opacity = if header_flags & flag == 0 { u8::MAX } else { chunk.opacity };
    let is_visible = chunk.flags.contains(LayerFlags::VISIBLE) && chunk.flags.bits() & REFERENCE_LAYER_FLAG == 0;
    AsepriteLayer {
        is_visible: is_visible && group.is_none_or(|group| group.is_visible),
        is_background: chunk.flags.contains(LayerFlags::BACKGROUND),
        opacity: multiply_opacity(opacity, group.map_or(u8::MAX, |group| group.opacity)),
        blend_mode: if let BlendMode::Unknown(_) = chunk.blend_mode { BlendMode::Normal } else { chunk.blend_mode },
        tileset: chunk.tileset_index,
    }
}

fn multiply_opacity(a: u8, b: u8) -> u8 {
    ((u16::from(a) * u16::from(b) + 127) / 255) as u8
}
