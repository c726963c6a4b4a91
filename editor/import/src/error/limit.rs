//! The size limits that an import can exceed.

/// A size limit that the input exceeds. A variant with a single number holds the limit.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ImportLimit {
    /// The total of something over all files of a Tiled import.
    #[error("it unpacks to more than {millions} million {unit}, which is too much to import")]
    Total {
        /// The limit, in millions.
        millions: u64,
        /// What is counted.
        unit: &'static str,
    },
    /// The decoded size of a Tiled layer.
    #[error("its {cells} cells would unpack to more than {max_megabytes} MB")]
    LayerSize {
        /// The layer's width times its height.
        cells: u64,
        /// The limit.
        max_megabytes: u64,
    },
    /// The nesting of a Tiled property.
    #[error("the property `{name}` nests more than {max_depth} levels deep")]
    PropertyDepth {
        /// The innermost property.
        name: String,
        /// The limit.
        max_depth: usize,
    },
    /// The width or height of an image that is embedded in a Tiled file.
    #[error("a side of an embedded image is longer than {0} px")]
    EmbeddedImageSide(u32),
    /// The size of the sheet for an animated Tiled tile.
    #[error("the frames of `{name}` do not fit an image of {max_side} px")]
    TileSheetSize {
        /// The sheet's name.
        name: String,
        /// The limit, in pixels.
        max_side: u32,
    },
    /// The megapixels of all images of an LDtk project.
    #[error("its images come to more than {0} megapixels")]
    Megapixels(u64),
    /// The tilemaps needed for one LDtk layer.
    #[error("its stacked and shifted tiles need more than {0} tile layers")]
    Planes(usize),
    /// The size of the tileset image for an IntGrid layer.
    #[error("{values} values of {side} px do not fit in one image")]
    IntGridImage {
        /// The number of IntGrid values.
        values: u32,
        /// The layer's cell size in pixels.
        side: u32,
    },
    /// The size of an image file.
    #[error(
        "it has {width} by {height} px, and the limit here is {max_side} px a side and {max_megapixels} megapixels"
    )]
    ImageSize {
        /// The image's width.
        width: u32,
        /// The image's height.
        height: u32,
        /// The limit on each side, in pixels.
        max_side: u32,
        /// The limit on the area.
        max_megapixels: u64,
    },
    /// The tiles of a tileset whose image is larger than a texture.
    #[error("the tiles of `{0}` are too large or too many to be cut into pages")]
    TilePages(String),
    /// The nesting of an Aseprite file's layers.
    #[error("its groups nest more than {0} levels deep")]
    GroupDepth(usize),
    /// The width and height of a sprite sheet.
    #[error("its frames do not fit in an image of {0} by {0} px")]
    SheetSide(u32),
    /// The frames of an atlas.
    #[error("it has more than {0} frames")]
    Frames(usize),
    /// The animations of a sprite.
    #[error("it has more than {0} animations")]
    Animations(usize),
    /// The frames that a sprite's tags play, with their repeats.
    #[error("its tags run through more than {0} frames")]
    TagFrames(usize),
}
