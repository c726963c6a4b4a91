//! Bounds on content, far above real use, that keep a mistake from exhausting memory or the stack.

pub(crate) const MAX_FILE_BYTES: u64 = 256 << 20;
pub(crate) const MAX_JSON_DEPTH: usize = 128;
/// Counts both `extends` and types that are used as children.
pub(crate) const MAX_INHERITANCE_DEPTH: usize = 64;
/// One type or instance with all its descendants.
pub(crate) const MAX_ENTITIES_PER_TREE: usize = 100_000;
/// Children count too.
pub(crate) const MAX_ENTITIES_PER_WORLD: usize = 2_000_000;
pub(crate) const MAX_IMAGE_SIDE_PIXELS: u32 = 8192;
pub(crate) const MAX_TABLE_BYTES: usize = 64 << 20;
/// Of a CSV table, empty cells included.
pub(crate) const MAX_TABLE_CELLS: usize = 4_000_000;
pub(crate) const MAX_STRINGS_BYTES: usize = 32 << 20;
/// One text with its values filled in. What goes beyond is cut off.
pub(crate) const MAX_TRANSLATION_BYTES: usize = 64 << 10;
/// All the files of a pack together, once unpacked.
pub(crate) const MAX_PACK_BYTES: u64 = 2 << 30;
