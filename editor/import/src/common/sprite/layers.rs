//! The tree of an Aseprite file's layers, and the order in which their cels are drawn.

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::cel::CelChunk;
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerFlags};
use aseprite_loader::binary::raw_file::RawFile;

use crate::error::ImportLimit;

const LAYER_OPACITY_FLAG: u32 = 1;
/// With this header flag, each group is drawn by itself and then blended as one image. Without it, groups only hide.
const COMPOSE_GROUPS_FLAG: u32 = 2;
/// Marks a reference layer, which is not exported. The constant in `aseprite_loader` has further bits set.
const REFERENCE_LAYER_FLAG: u16 = 64;
const MAX_GROUP_DEPTH: usize = 64;

#[derive(Clone)]
pub(super) struct AsepriteLayer {
    /// False also in a hidden group.
    pub is_visible: bool,
    pub is_background: bool,
    pub opacity: u8,
    pub blend_mode: BlendMode,
    pub tileset: Option<u32>,
    /// The indices of the groups around it that are drawn by themselves, the outermost first.
    pub groups: Vec<usize>,
    /// Its place among the layers that are drawn onto the same image.
    rank: i32,
}

pub(super) fn is_reference(layer: &LayerChunk<'_>) -> bool {
    layer.flags.bits() & REFERENCE_LAYER_FLAG != 0
}

pub(super) fn resolve_layers(file: &RawFile<'_>) -> Result<Vec<AsepriteLayer>, ImportLimit> {
    let composes_groups = file.header.flags & COMPOSE_GROUPS_FLAG != 0;
    let has_opacity = file.header.flags & LAYER_OPACITY_FLAG != 0;
    let mut layers = Vec::<AsepriteLayer>::new();
    // The latest layer of each depth, down to that of the layer in hand.
    let mut path = Vec::<usize>::new();
    for chunk in file.frames.iter().flat_map(|frame| &frame.chunks) {
        let Chunk::Layer(chunk) = chunk else { continue };
        let depth = usize::from(chunk.child_level);
        if depth > MAX_GROUP_DEPTH {
            return Err(ImportLimit::GroupDepth(MAX_GROUP_DEPTH));
        }
        let below = if composes_groups { path.get(depth).map(|sibling| &layers[*sibling]) } else { layers.last() };
        let rank = below.map_or(0, |below| below.rank + 1);
        path.truncate(depth);
        let is_shown = chunk.flags.contains(LayerFlags::VISIBLE) && !is_reference(chunk);
        layers.push(AsepriteLayer {
            is_visible: is_shown && path.last().is_none_or(|group| layers[*group].is_visible),
            is_background: chunk.flags.contains(LayerFlags::BACKGROUND),
            opacity: if has_opacity { chunk.opacity } else { u8::MAX },
            blend_mode: if let BlendMode::Unknown(_) = chunk.blend_mode { BlendMode::Normal } else { chunk.blend_mode },
            tileset: chunk.tileset_index,
            groups: if composes_groups { path.clone() } else { Vec::new() },
            rank,
        });
        path.push(layers.len() - 1);
    }
    Ok(layers)
}

/// The visible cels from the bottom up, with their layers. A z-index moves a cel only within its own group's image.
pub(super) fn in_drawing_order<'a, 'b>(
    cels: impl Iterator<Item = &'a CelChunk<'a>>,
    layers: &'b [AsepriteLayer],
) -> Vec<(&'a CelChunk<'a>, &'b AsepriteLayer)> {
    let cels = cels.filter_map(|cel| Some((cel, layers.get(usize::from(cel.layer_index))?)));
    let mut cels: Vec<_> = cels.filter(|(_, layer)| layer.is_visible).collect();
    cels.sort_by_cached_key(|(cel, layer)| {
        let groups = layer.groups.iter().map(|group| (layers[*group].rank, 0));
        Vec::from_iter(groups.chain([(layer.rank + i32::from(cel.z_index), cel.z_index)]))
    });
    cels
}
