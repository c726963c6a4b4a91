//! Spells the place of a tile, as `docs/tiles.md` specifies it.

/// The key of a tile in a tileset's file.
pub fn tile_key([column, row]: [u32; 2]) -> String {
    format!("{column},{row}")
}
