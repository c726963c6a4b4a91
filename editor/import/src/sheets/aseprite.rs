//! `.aseprite` files. `aseprite_loader` parses them and blends pixels; what shows, and in which order, is decided here,
//! since its own loader passes over groups, cel opacity and z-index, refuses tilemap layers, and panics on damaged cels.

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::cel::CelChunk;
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerFlags, LayerType};
use aseprite_loader::binary::chunks::tags::{self, AnimationDirection};
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::file::File;
use aseprite_loader::binary::image::Image;
use aseprite_loader::binary::palette::{Palette, create_palette};
use aseprite_loader::binary::raw_file::{RawFile, parse_raw_file};
use aseprite_loader::loader::{self, AsepriteFile, FrameCel, LayerSelection};
use image::{Rgba, RgbaImage};

use super::animation::{self, Tag};
use super::cels::Decoder;
use super::{Budget, Frame, Sprite};
use crate::Import;

/// Flags of the header, which say whose opacity counts.
const LAYER_OPACITY: u32 = 1;
const GROUP_OPACITY: u32 = 2;
/// The flag of a layer that is only there to be traced. The crate's constant for it has further bits set.
const REFERENCE: u16 = 64;

/// How a layer shows, with the groups around it taken into account.
#[derive(Clone, Copy)]
struct Layer {
    shows: bool,
    is_background: bool,
    opacity: u8,
    blend_mode: BlendMode,
    tileset: Option<u32>,
}

pub(super) fn read(bytes: &[u8], most_frames: usize, import: &mut Import) -> Result<Sprite, String> {
    let file = parse_raw_file(bytes)
        .map_err(|_| "it is damaged, has a palette of over 256 colours, or is no Aseprite file")?;
    let raw_frames = &file.frames[..file.frames.len().min(most_frames)];
    let mut budget = Budget::new(1);
    raw_frames.iter().try_for_each(|_| budget.spend(size(&file)))?;
    let mut painter = Painter::new(&file)?;
    let frames = raw_frames.iter().zip(1..).map(|(frame, number)| {
        let picture = painter.paint(frame.cels()).map_err(|cause| format!("frame {number}: {cause}"))?;
        Ok(Frame { name: number.to_string(), picture, milliseconds: frame.duration.into() })
    });
    let frames = frames.collect::<Result<Vec<_>, String>>()?;
    let mut tags = Vec::new();
    for chunk in file.frames.iter().flat_map(|frame| &frame.chunks) {
        match chunk {
            Chunk::Tags(chunk) => tags.extend(chunk.tags.iter().map(tag)),
            Chunk::Slice(slice) => import.note(format!("the slice `{}` is left out", slice.name)),
            Chunk::UserData(data) if data.text.is_some() => import.note("user data is left out"),
            Chunk::Layer(layer) if !layer.flags.contains(LayerFlags::VISIBLE) => {
                import.note(format!("the hidden layer `{}` is left out", layer.name));
            }
            _ => {}
        }
    }
    Ok(Sprite { animations: animation::from_tags(tags.into_iter(), frames.len(), import)?, frames })
}

fn size(file: &RawFile<'_>) -> [u32; 2] {
    [file.header.width, file.header.height].map(|side| side.max(1).into())
}

fn tag<'a>(tag: &tags::Tag<'a>) -> Tag<'a> {
    use AnimationDirection::{PingPong, PingPongReverse, Reverse};
    Tag {
        name: tag.name,
        range: [*tag.frames.start(), *tag.frames.end()].map(usize::from),
        reverse: matches!(tag.animation_direction, Reverse | PingPongReverse),
        ping_pong: matches!(tag.animation_direction, PingPong | PingPongReverse),
        passes: tag.animation_repeat.into(),
    }
}

struct Painter<'a> {
    file: &'a RawFile<'a>,
    layers: Vec<Layer>,
    palette: Option<Palette>,
    decoder: Decoder<'a>,
}

impl<'a> Painter<'a> {
    fn new(file: &'a RawFile<'a>) -> Result<Self, String> {
        let palette =
            (file.header.color_depth == ColorDepth::Indexed).then(|| create_palette(&file.header, &file.frames));
        let palette = palette.transpose().map_err(|error| format!("its palette cannot be read: {error}"))?;
        Ok(Self { file, layers: layers(file), palette, decoder: Decoder::new(file)? })
    }

    fn paint(&mut self, cels: impl Iterator<Item = &'a CelChunk<'a>>) -> Result<RgbaImage, String> {
        let cels = cels.filter_map(|cel| Some((cel, *self.layers.get(usize::from(cel.layer_index))?)));
        let mut cels: Vec<_> = cels.filter(|(_, layer)| layer.shows).collect();
        cels.sort_by_key(|(cel, _)| (i32::from(cel.layer_index) + i32::from(cel.z_index), cel.z_index));
        let [width, height] = size(self.file);
        let mut picture = RgbaImage::from_pixel(width, height, self.backdrop());
        for (cel, layer) in cels {
            let (size, data) = self.decoder.pixels(cel, layer.tileset)?;
            let image = Image { width: size[0], height: size[1], data: &data, compressed: false };
            self.blend(image, cel, layer, &mut picture)?;
        }
        Ok(picture)
    }

    /// In a background layer, the palette's transparent entry is a colour like any other.
    fn backdrop(&self) -> Rgba<u8> {
        let has_background = self.layers.first().is_some_and(|layer| layer.shows && layer.is_background);
        let palette = self.palette.as_ref().filter(|_| has_background);
        let color = palette.map(|palette| palette.colors[usize::from(self.file.header.transparent_index)]);
        Rgba(color.map_or([0; 4], |color| [color.red, color.green, color.blue, 255]))
    }

    /// The crate lends its blend modes only through a whole file, so this makes one with a single cel.
    fn blend(&self, image: Image<'_>, cel: &CelChunk<'_>, layer: Layer, onto: &mut RgbaImage) -> Result<(), String> {
        let palette = self.palette.as_ref().map(|palette| Palette { colors: palette.colors });
        let header = self.file.header;
        let (origin, size) = ((cel.x, cel.y), (image.width, image.height));
        let cels = vec![FrameCel { origin, size, layer_index: 0, image_index: 0 }];
        let single = AsepriteFile {
            file: File { header, palette, layers: vec![], frames: vec![], tags: vec![], slices: vec![] },
            layers: vec![loader::Layer {
                name: String::new(),
                opacity: multiply(layer.opacity, cel.opacity),
                blend_mode: layer.blend_mode,
                visible: true,
                layer_type: LayerType::Normal,
            }],
            frames: vec![loader::Frame { duration: 0, origin: (0, 0), cels }],
            tags: vec![],
            images: vec![image],
        };
        single.render_frame(0, onto, &LayerSelection::All).map_err(|error| error.to_string())
    }
}

fn layers(file: &RawFile<'_>) -> Vec<Layer> {
    let chunks = file.frames.iter().flat_map(|frame| &frame.chunks);
    let chunks = chunks.filter_map(|chunk| if let Chunk::Layer(layer) = chunk { Some(layer) } else { None });
    let mut lineage = Vec::new();
    let layers = chunks.map(|chunk| {
        lineage.truncate(chunk.child_level.into());
        let layer = layer(chunk, lineage.last(), file.header.flags);
        lineage.push(layer);
        layer
    });
    layers.collect()
}

fn layer(chunk: &LayerChunk<'_>, group: Option<&Layer>, header_flags: u32) -> Layer {
    let flag = if chunk.layer_type == LayerType::Group { GROUP_OPACITY } else { LAYER_OPACITY };
    let opacity = if header_flags & flag == 0 { u8::MAX } else { chunk.opacity };
    let shows = chunk.flags.contains(LayerFlags::VISIBLE) && chunk.flags.bits() & REFERENCE == 0;
    Layer {
        shows: shows && group.is_none_or(|group| group.shows),
        is_background: chunk.flags.contains(LayerFlags::BACKGROUND),
        opacity: multiply(opacity, group.map_or(u8::MAX, |group| group.opacity)),
        blend_mode: if let BlendMode::Unknown(_) = chunk.blend_mode { BlendMode::Normal } else { chunk.blend_mode },
        tileset: chunk.tileset_index,
    }
}

fn multiply(a: u8, b: u8) -> u8 {
    ((u16::from(a) * u16::from(b) + 127) / 255) as u8
}
