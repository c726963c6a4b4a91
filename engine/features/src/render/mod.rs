//! The render systems for sprites, texts, tile layers and particles, which all inherit their appearance along the entity tree.

mod appearance;
mod culling;
pub(crate) mod effects;
pub(crate) mod lights;
pub(crate) mod material_check;
mod paged_bounds;
pub(crate) mod particles;
pub(crate) mod shapes;
pub(crate) mod sprites;
pub(crate) mod text;
pub(crate) mod tiles;
pub(crate) mod widgets;
