//! Blends the cels of an Aseprite frame. Visibility and order are decided here, since the loader of `aseprite_loader`
//! ignores groups, cel opacity and z-index, refuses tilemap layers, and panics on damaged cels.

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::layer::LayerType;
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::file::File;
use aseprite_loader::binary::header::Header;
use aseprite_loader::binary::image::Image;
use aseprite_loader::binary::raw_file::RawFile;
use aseprite_loader::binary::raw_frame::RawFrame;
use aseprite_loader::loader::{self, AsepriteFile, FrameCel, LayerSelection};
use image::{Rgba, RgbaImage};

use super::cels::CelDecoder;
use super::layers::{AsepriteLayer, in_drawing_order, resolve_layers};
use super::model::sheet_budget;
use super::palette::FramePalette;
use crate::common::budget::ImportBudget;
use crate::error::{ImportResult, SpriteError};

pub(super) fn canvas_size(file: &RawFile<'_>) -> [u32; 2] {
    [file.header.width, file.header.height].map(|side| side.max(1).into())
}

pub(super) struct FrameCompositor<'a> {
    file: &'a RawFile<'a>,
    layers: Vec<AsepriteLayer>,
    palette: FramePalette,
    decoder: CelDecoder<'a>,
    group_budget: ImportBudget,
}

/// RGBA pixels, and how they are laid onto a canvas.
struct BlendSource {
    rgba: Vec<u8>,
    origin: (i16, i16),
    size: [u16; 2],
    opacity: u8,
    mode: BlendMode,
}

impl<'a> FrameCompositor<'a> {
    pub fn new(file: &'a RawFile<'a>) -> ImportResult<Self> {
        Ok(Self {
            file,
            layers: resolve_layers(file)?,
            palette: FramePalette::NONE,
            decoder: CelDecoder::new(file)?,
            group_budget: sheet_budget(16),
        })
    }

    /// Draws the next frame. The frames must come in order, since each may change the palette.
    pub fn render(&mut self, frame: &'a RawFrame<'a>) -> ImportResult<RgbaImage> {
        self.palette.advance(&frame.chunks);
        let [width, height] = canvas_size(self.file);
        let mut canvas = RgbaImage::from_pixel(width, height, self.background_color());
        // The groups that are being drawn, each with its image so far.
        let mut open = Vec::<(usize, RgbaImage)>::new();
        for (cel, layer) in in_drawing_order(frame.cels(), &self.layers) {
            let shared = open.iter().zip(&layer.groups).take_while(|((open, _), group)| open == *group).count();
            self.close_groups(&mut open, shared, &mut canvas)?;
            sheet_budget(4).spend(u64::from(width * height) * layer.groups.len() as u64)?;
            for group in &layer.groups[shared..] {
                self.group_budget.spend_image([width, height])?;
                open.push((*group, RgbaImage::new(width, height)));
            }
            let (size, pixels) = self.decoder.pixels(cel, layer.tileset)?;
            let opacity = ((u16::from(layer.opacity) * u16::from(cel.opacity) + 127) / 255) as u8;
            let rgba = self.to_rgba(pixels)?;
            let source = BlendSource { rgba, origin: (cel.x, cel.y), size, opacity, mode: layer.blend_mode };
            self.blend(source, open.last_mut().map_or(&mut canvas, |(_, image)| image))?;
        }
        self.close_groups(&mut open, 0, &mut canvas)?;
        Ok(canvas)
    }

    /// Blends each open group but the first `kept` onto what lies below it.
    fn close_groups(
        &self,
        open: &mut Vec<(usize, RgbaImage)>,
        kept: usize,
        canvas: &mut RgbaImage,
    ) -> ImportResult<()> {
        while open.len() > kept
            && let Some((group, image)) = open.pop()
        {
            let AsepriteLayer { opacity, blend_mode: mode, .. } = self.layers[group];
            let size = [image.width() as u16, image.height() as u16];
            let source = BlendSource { rgba: image.into_raw(), origin: (0, 0), size, opacity, mode };
            self.blend(source, open.last_mut().map_or(&mut *canvas, |(_, image)| image))?;
        }
        Ok(())
    }

    /// In a background layer, the palette's transparent entry is a colour like any other.
    fn background_color(&self) -> Rgba<u8> {
        let has_background = self.layers.first().is_some_and(|layer| layer.is_visible && layer.is_background);
        match &self.palette.colors {
            Some(colors) if has_background && self.file.header.color_depth == ColorDepth::Indexed => {
                let [red, green, blue, _] = colors[usize::from(self.file.header.transparent_index)];
                Rgba([red, green, blue, 255])
            }
            _ => Rgba([0; 4]),
        }
    }

    fn to_rgba(&self, pixels: Vec<u8>) -> ImportResult<Vec<u8>> {
        Ok(match self.file.header.color_depth {
            ColorDepth::Indexed => {
                let mut colors = self.palette.colors.ok_or(SpriteError::NoPalette)?;
                colors[usize::from(self.file.header.transparent_index)] = [0; 4];
                pixels.into_iter().flat_map(|index| colors[usize::from(index)]).collect()
            }
            ColorDepth::Grayscale => {
                pixels.as_chunks::<2>().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()
            }
            _ => pixels,
        })
    }

    fn blend(&self, mut source: BlendSource, canvas: &mut RgbaImage) -> ImportResult<()> {
        if source.mode != BlendMode::SoftLight {
            return self.blend_with_library(&source, canvas);
        }
        // The soft light of `aseprite_loader` ignores the source's blue, so blue is blended in the place of red.
        let mut swapped = canvas.clone();
        self.blend_with_library(&source, canvas)?;
        for pixel in source.rgba.chunks_exact_mut(4).chain(swapped.chunks_exact_mut(4)) {
            pixel.swap(0, 2);
        }
        self.blend_with_library(&source, &mut swapped)?;
        for (pixel, swapped) in canvas.pixels_mut().zip(swapped.pixels()) {
            pixel[2] = swapped[0];
        }
        Ok(())
    }

    /// `aseprite_loader` exposes its blend modes only through a whole file, so this builds a file with a single cel.
    fn blend_with_library(&self, source: &BlendSource, canvas: &mut RgbaImage) -> ImportResult<()> {
        let mut header: Header = self.file.header;
        header.color_depth = ColorDepth::Rgba;
        let [width, height] = source.size;
        let cels = vec![FrameCel { origin: source.origin, size: (width, height), layer_index: 0, image_index: 0 }];
        let single = AsepriteFile {
            file: File { header, palette: None, layers: vec![], frames: vec![], tags: vec![], slices: vec![] },
            layers: vec![loader::Layer {
                name: String::new(),
                opacity: source.opacity,
                blend_mode: source.mode,
                visible: true,
                layer_type: LayerType::Normal,
            }],
            frames: vec![loader::Frame { duration: 0, origin: (0, 0), cels }],
            tags: vec![],
            images: vec![Image { width, height, data: &source.rgba, compressed: false }],
        };
        single.render_frame(0, canvas, &LayerSelection::All).map_err(|error| SpriteError::Blend(error).into())
    }
}
