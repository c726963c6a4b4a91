//! Images and shaders, from their files to the draw list.

mod images;
mod materials;
