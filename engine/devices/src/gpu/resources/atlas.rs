//! Packs images into a few large textures, the pages of the atlas, when they are first shown. It lets go of those that
//! are long unused.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

use glam::{UVec2, Vec2};
use weft_data::draw::{Image, Rect, Texture};

use super::levels::{size_at, texels};
use super::textures::{COLOR_FORMAT, GpuHandle};

const PAGE_SIDE_PX: u32 = 2048;
/// Long enough that the images of the last room are still there when the player turns back.
const KEPT_SECONDS: f32 = 60.0;
/// With more than this in its pages, the atlas keeps only what was shown a moment ago.
const CROWDED_BYTES: u64 = 512 << 20;
const KEPT_SECONDS_WHEN_CROWDED: f32 = 2.0;
const SECONDS_BETWEEN_SWEEPS: f32 = 1.0;
const RECENT_SLOTS: usize = 256;

/// Where a part of an image is in the atlas.
#[derive(Clone, Copy)]
pub struct AtlasRegion {
    pub page: usize,
    /// The corner and the size, in texels.
    pub source: [f32; 4],
    /// How often each axis has been halved.
    pub levels: UVec2,
}

/// A part of an image at a mip level.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PieceKey {
    /// The image's address, which the piece's weak pointer keeps from being reused.
    address: usize,
    /// The corner and size of the part, and its levels, or `None` for the whole image as it is.
    part: Option<[UVec2; 3]>,
}

struct AtlasPiece {
    image: Weak<Texture>,
    page: usize,
    corner: Vec2,
    allocation: Option<etagere::AllocId>,
    /// The sweep before which it was last shown.
    shown_at: f32,
}

struct AtlasPage {
    view: wgpu::TextureView,
    /// `None` if the page holds one large piece.
    allocator: Option<etagere::AtlasAllocator>,
}

pub struct TextureAtlas {
    gpu: GpuHandle,
    pages: Vec<Option<AtlasPage>>,
    pieces: HashMap<PieceKey, AtlasPiece, foldhash::fast::FixedState>,
    /// The address, page and corner of whole images that were shown since the last sweep. Each sprite asks for its
    /// image, and a slot is quicker to look at than the map.
    recent: [(usize, usize, Vec2); RECENT_SLOTS],
    /// The pixels of the images that are uploaded part by part, so that the next part need not decode them again.
    decoded: HashMap<usize, Arc<Image>>,
    /// The seconds for which frames have been drawn, as of the last sweep, and those since.
    swept_at: f32,
    since_sweep: f32,
}

impl TextureAtlas {
    pub fn new(gpu: &GpuHandle) -> Self {
        let (pages, pieces, decoded) = Default::default();
        Self {
            gpu: gpu.clone(),
            pages,
            pieces,
            recent: [Default::default(); RECENT_SLOTS],
            decoded,
            swept_at: 0.0,
            since_sweep: 0.0,
        }
    }

    /// `seconds` have passed since the last round. A window that was idle has not stopped showing its images, so a long
    /// gap counts as a short one.
    pub fn begin_round(&mut self, seconds: f32) {
        self.since_sweep += seconds.clamp(0.0, SECONDS_BETWEEN_SWEEPS);
        if self.since_sweep >= SECONDS_BETWEEN_SWEEPS {
            self.sweep();
            self.swept_at += std::mem::take(&mut self.since_sweep);
        }
    }

    pub fn page_view(&self, page: usize) -> Option<&wgpu::TextureView> {
        Some(&self.pages.get(page)?.as_ref()?.view)
    }

    /// The memory that the pages take.
    pub fn bytes(&self) -> u64 {
        let textures = self.pages.iter().flatten().map(|page| page.view.texture());
        textures.map(|texture| 4 * u64::from(texture.width()) * u64::from(texture.height())).sum()
    }

    /// The region of the part `source` of an image, at the mip levels asked for. What is too large for this device's
    /// textures is halved further. `None` if the part is empty.
    #[inline]
    pub fn region(&mut self, image: &Arc<Texture>, source: Rect, levels: UVec2) -> Option<AtlasRegion> {
        if levels != UVec2::ZERO || image.size.max_element() > self.gpu.max_texture_side {
            return self.region_of_part(image, source, levels);
        }
        let address = Arc::as_ptr(image).addr();
        let slot = address / size_of::<Texture>() % RECENT_SLOTS;
        if self.recent[slot].0 != address {
            let (page, corner) = self.piece(image, None)?;
            self.recent[slot] = (address, page, corner);
        }
        let (_, page, corner) = self.recent[slot];
        let (corner, size) = (corner + source.min, source.size());
        Some(AtlasRegion { page, source: [corner.x, corner.y, size.x, size.y], levels })
    }

    fn region_of_part(&mut self, image: &Arc<Texture>, source: Rect, levels: UVec2) -> Option<AtlasRegion> {
        let max = source.max.ceil().as_uvec2().min(image.size);
        let min = source.min.floor().as_uvec2().min(max);
        let halvings = |side: u32, room: u32| side.div_ceil(room).next_power_of_two().ilog2();
        let fewest = (max - min).map(|side| halvings(side, self.gpu.max_texture_side));
        let levels = levels.min((max - min).map(|side| halvings(side, 1))).max(fewest);
        let (page, corner) = self.piece(image, Some([min, max - min, levels]))?;
        let scale = size_at(max - min, levels).as_vec2() / (max - min).as_vec2();
        let (corner, size) = (corner + (source.min - min.as_vec2()) * scale, source.size() * scale);
        Some(AtlasRegion { page, source: [corner.x, corner.y, size.x, size.y], levels })
    }

    /// The page and corner of a piece, after uploading it if it is new.
    #[inline]
    fn piece(&mut self, image: &Arc<Texture>, part: Option<[UVec2; 3]>) -> Option<(usize, Vec2)> {
        let key = PieceKey { address: Arc::as_ptr(image).addr(), part };
        let Some(piece) = self.pieces.get_mut(&key) else { return self.upload(image, key) };
        piece.shown_at = self.swept_at;
        Some((piece.page, piece.corner))
    }

    #[cold]
    fn upload(&mut self, image: &Arc<Texture>, key: PieceKey) -> Option<(usize, Vec2)> {
        let [min, size, levels] = key.part.unwrap_or([UVec2::ZERO, image.size, UVec2::ZERO]);
        if size.min_element() == 0 {
            return None;
        }
        let pixels = image.pixels();
        let reduced = size_at(size, levels);
        let (page, corner, allocation) = self.allocate(reduced);
        self.gpu.write_texture(self.page_view(page)?, corner, reduced, &texels(&pixels, min, size, reduced));
        if key.part.is_some() {
            self.decoded.insert(key.address, pixels);
        }
        let corner = corner.as_vec2();
        self.pieces.insert(
            key,
            AtlasPiece { image: Arc::downgrade(image), page, corner, allocation, shown_at: self.swept_at },
        );
        Some((page, corner))
    }

    fn allocate(&mut self, size: UVec2) -> (usize, UVec2, Option<etagere::AllocId>) {
        let extent = |size: UVec2| etagere::size2(size.x as i32, size.y as i32);
        let placed = |page, allocation: etagere::Allocation| {
            let corner = allocation.rectangle.min;
            (page, UVec2::new(corner.x as u32, corner.y as u32), Some(allocation.id))
        };
        for (index, page) in self.pages.iter_mut().enumerate() {
            if let Some(allocation) = page.as_mut().and_then(|page| page.allocator.as_mut()?.allocate(extent(size))) {
                return placed(index, allocation);
            }
        }
        let shared_size = UVec2::splat(PAGE_SIDE_PX.min(self.gpu.max_texture_side));
        let mut allocator = etagere::AtlasAllocator::new(extent(shared_size));
        let allocation = allocator.allocate(extent(size));
        let view = self.gpu.new_texture(if allocation.is_some() { shared_size } else { size }, COLOR_FORMAT);
        let index = self.pages.iter().position(Option::is_none).unwrap_or_else(|| {
            self.pages.push(None);
            self.pages.len() - 1
        });
        self.pages[index] = Some(AtlasPage { view, allocator: allocation.map(|_| allocator) });
        allocation.map_or((index, UVec2::ZERO, None), |allocation| placed(index, allocation))
    }

    /// Frees the pieces that are long unused or whose image is gone, and then the pages that are empty.
    fn sweep(&mut self) {
        self.recent.fill(Default::default());
        let kept_seconds = if self.bytes() > CROWDED_BYTES { KEPT_SECONDS_WHEN_CROWDED } else { KEPT_SECONDS };
        let is_stale =
            |piece: &AtlasPiece| piece.image.strong_count() == 0 || self.swept_at - piece.shown_at >= kept_seconds;
        for (_, piece) in self.pieces.extract_if(|_, piece| is_stale(piece)) {
            let page = &mut self.pages[piece.page];
            let shared = page.as_mut().and_then(|page| page.allocator.as_mut()).zip(piece.allocation);
            let is_empty = shared.is_none_or(|(allocator, allocation)| {
                allocator.deallocate(allocation);
                allocator.is_empty()
            });
            if is_empty {
                *page = None;
            }
        }
        let in_parts: HashSet<_> = self.pieces.keys().filter_map(|key| key.part.map(|_| key.address)).collect();
        self.decoded.retain(|address, _| in_parts.contains(address));
    }
}
