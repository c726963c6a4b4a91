//! Bounds on content, far above real use, that keep a mistake from exhausting memory or the stack.

pub(super) const FILE_BYTES: u64 = 256 << 20;
pub(super) const JSON_DEPTH: usize = 128;
/// Of `extends` and of types used as children, together.
pub(super) const INHERITANCE_DEPTH: usize = 64;
/// In one type or instance, which counts its children's children.
pub(super) const FAMILY: usize = 100_000;
/// In one world, children included.
pub(super) const ENTITIES: usize = 2_000_000;
pub(super) const IMAGE_SIDE: u32 = 8192;
/// All the files of a pack, unpacked.
pub(super) const PACK_BYTES: u64 = 2 << 30;
