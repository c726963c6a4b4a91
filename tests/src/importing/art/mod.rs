//! Images, atlases and Aseprite's own files.

mod aseprite;
mod atlases;
mod images;
