//! Bounds on content, far above real use, that keep a mistake from exhausting memory or the stack.

pub(crate) const FILE_BYTES: u64 = 256 << 20;
pub(crate) const JSON_DEPTH: usize = 128;
/// Of `extends` and of types used as children, together.
pub(crate) const INHERITANCE_DEPTH: usize = 64;
/// In one type or instance, which counts its children's children.
pub(crate) const FAMILY: usize = 100_000;
/// In one world, children included.
pub(crate) const ENTITIES: usize = 2_000_000;
pub(crate) const IMAGE_SIDE: u32 = 8192;
/// All the files of a pack, unpacked.
pub(crate) const PACK_BYTES: u64 = 2 << 30;
