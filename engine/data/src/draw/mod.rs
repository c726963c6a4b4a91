//! What a frame shows and what is heard, as plain data. Render systems write the data and a device reads it.

mod arrangement;
mod frame;
mod image;
mod item;
mod mesh;
mod rect;
mod sheet;
mod sound;
mod style;
mod terrain;
mod text;
mod texture;
mod tile_batch;
mod tileset;
mod viewpoint;

pub use self::image::Image;
pub use arrangement::{Arrangement, LayoutBox};
pub use frame::{DrawPass, Frame};
pub use item::{Item, Primitive};
pub use mesh::{Mesh, MeshVertex};
pub use rect::Rect;
pub use sheet::{SpriteAnimation, SpriteSheet};
pub use sound::{BusDuck, BusMix, LoopingSound, MusicTrack, Sound, SoundCue, SoundListener, Soundscape};
pub use style::{
    Blend, Blooming, BoundMaterial, Dissolving, Grading, Halo, HaloKind, LightSource, Lighting, Look, ShaderCode, Tube,
    ViewEffects, Vignetting, Waving,
};
pub use terrain::{Terrain, TerrainKind};
pub use text::{
    DrawnGlyph, FontError, FontFace, FontFile, FontStack, GlyphShape, RichText, RichTextBuilder, SpanStyle, TextBlock,
    TextIcon, TextSpan, probe_font,
};
pub use texture::{Filter, FilterChoice, Texture};
pub use tile_batch::{TileBatch, TileQuad};
pub use tileset::{TileCollision, TileDetails, TileFit, TileFrame, TileSorting, Tileset, TilesetLayout};
pub use viewpoint::{ViewPose, Viewpoint};
