//! Errors in the content of each supported format.

use std::io;
use std::path::PathBuf;

use aseprite_loader::loader::LoadImageError;

/// What is wrong with a Tiled map, tileset, template or world.
#[derive(Debug, thiserror::Error)]
pub enum TiledError {
    /// The file is not a tileset, though it is used as one.
    #[error("{0} is not the map or tileset that was expected")]
    NotATileset(PathBuf),
    /// The file is not a template, though it is used as one.
    #[error("{0} is no template: it has no object")]
    NotATemplate(PathBuf),
    /// A world's file name pattern is not a valid regular expression.
    #[error("{world}: the pattern `{pattern}` cannot be used: {source}")]
    InvalidPattern {
        /// The `.world` file.
        world: PathBuf,
        /// The regular expression.
        pattern: String,
        /// The parser's error.
        source: regex_lite::Error,
    },
    /// A map's orientation is unsupported.
    #[error("its orientation `{0}` is unknown")]
    UnknownOrientation(String),
    /// A map's cell size is below 1 px or above this limit.
    #[error("its `tilewidth` and `tileheight` must be from 1 to {0}")]
    InvalidCellSize(f64),
    /// A layer's encoding is unsupported.
    #[error("its encoding `{0}` is unknown")]
    UnknownEncoding(String),
    /// A layer's compression is unsupported.
    #[error("its compression `{0}` is unknown")]
    UnknownCompression(String),
    /// The base64 of a layer or an embedded image is malformed.
    #[error("its base64 is damaged: {0}")]
    Base64(#[source] base64::DecodeError),
    /// A layer's compressed data is damaged.
    #[error("its {compression} data is damaged: {source}")]
    Decompression {
        /// The compression's name.
        compression: String,
        /// The decompressor's error.
        source: io::Error,
    },
    /// A layer decompresses to more than this expected number of cells.
    #[error("it unpacks to more than the {0} cells that its size calls for")]
    ExcessCells(u64),
    /// A layer's data does not match its width and height.
    #[error("it has {found} cells, but its size calls for {expected}")]
    WrongCellCount {
        /// Cells in the data.
        found: usize,
        /// Width times height.
        expected: u64,
    },
    /// This cell of a layer, counted from 1, is not a global tile id.
    #[error("its cell {0} is not a tile's number")]
    InvalidGid(usize),
    /// An embedded image cannot be decoded.
    #[error("an embedded image cannot be read: {0}")]
    EmbeddedImage(#[source] image::ImageError),
}

/// What is wrong with an LDtk project.
#[derive(Debug, thiserror::Error)]
pub enum LdtkError {
    /// The keys that every project has are missing.
    #[error("it is no LDtk project, as it lacks `jsonVersion` or `defs`")]
    NotAProject,
    /// The project was saved by this unsupported version.
    #[error("it is from LDtk {0}; open and save it in LDtk 0.9 or later")]
    OldVersion(String),
    /// An external level file has no layers.
    #[error("{0} is no level")]
    NotALevel(PathBuf),
    /// Two levels name the same external file.
    #[error("two levels are kept in {0}")]
    SharedLevelFile(PathBuf),
}

/// What is wrong with an Aseprite file or a texture atlas.
#[derive(Debug, thiserror::Error)]
pub enum SpriteError {
    /// The sprite is empty.
    #[error("it has no frames")]
    NoFrames,
    /// The Aseprite file cannot be parsed.
    #[error("it is damaged, or is no Aseprite file")]
    DamagedFile,
    /// An indexed sprite has pixels before any palette.
    #[error("its colours are indexed, but it has no palette")]
    NoPalette,
    /// The colour depth is not RGBA, greyscale or indexed.
    #[error("its colour depth is unknown")]
    UnknownColorDepth,
    /// A cel's data does not match its size, or it links to a missing cel.
    #[error("the pixels of a cel are damaged")]
    DamagedCel,
    /// A tilemap layer's tileset is external or missing.
    #[error("a tilemap layer uses a tileset that is not in the file")]
    MissingTileset,
    /// A cel cannot be blended into its frame.
    #[error(transparent)]
    Blend(LoadImageError),
    /// An atlas page has no image path.
    #[error("it names no image in `meta.image`")]
    NoPageImage,
    /// An atlas frame has no rectangle.
    #[error("it has no `frame` that says where it is")]
    NoFrameRect,
    /// A value of an atlas frame is missing, negative or of the wrong type.
    #[error("its `{key}` cannot be {value}")]
    UnreadableValue {
        /// The value's key, such as `frame.w`.
        key: String,
        /// The value as JSON.
        value: String,
    },
    /// The polygon of an atlas frame is incomplete.
    #[error("its `triangles` do not each name three points of its `verticesUV`")]
    DamagedMesh,
    /// An atlas frame's rectangle reaches past its page.
    #[error("it lies outside the image, which has {width} by {height} px")]
    FrameOutsidePage {
        /// The page's width in pixels.
        width: u32,
        /// The page's height in pixels.
        height: u32,
    },
}
