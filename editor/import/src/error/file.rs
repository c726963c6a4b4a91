//! Errors in reading and parsing a file, before its meaning is looked at.

use std::io;
use std::path::PathBuf;

/// Why a file cannot be read or parsed.
#[derive(Debug, thiserror::Error)]
pub enum ReadFileError {
    /// The extension belongs to no supported format.
    #[error("{0} cannot be imported; Weft reads Tiled, LDtk, Aseprite and TexturePacker files")]
    UnknownExtension(PathBuf),
    /// A `.json` file has the keys of no supported format.
    #[error("{0} is no Tiled map, LDtk project or sprite sheet")]
    UnknownJsonFormat(PathBuf),
    /// The file system refused.
    #[error("{path} cannot be read: {source}")]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's error.
        source: io::Error,
    },
    /// The path leads to a folder, a device or an oversized file.
    #[error("{path} cannot be read: it is not a file of up to {max_megabytes} MB")]
    UnsuitableFile {
        /// The file.
        path: PathBuf,
        /// The size limit.
        max_megabytes: u64,
    },
    /// The bytes are not text in a supported encoding.
    #[error("{path}:{line}:{column}: {reason}")]
    Encoding {
        /// The file.
        path: PathBuf,
        /// Line of the first bad byte.
        line: usize,
        /// Column of the first bad byte.
        column: usize,
        /// The decoder's advice.
        reason: String,
    },
    /// The file holds only whitespace.
    #[error("{0} is empty")]
    Empty(PathBuf),
    /// The JSON is malformed.
    #[error("{path} is not valid JSON: {source}")]
    Json {
        /// The file.
        path: PathBuf,
        /// The parser's error.
        source: serde_json::Error,
    },
    /// The XML is malformed.
    #[error("{path} is not valid XML: {source} in line {line}")]
    Xml {
        /// The file.
        path: PathBuf,
        /// Line at which the parser stopped.
        line: usize,
        /// The parser's error.
        source: XmlError,
    },
    /// The image is damaged, too large or in an unsupported format.
    #[error("{path} is no image that can be read: {source}")]
    Image {
        /// The file.
        path: PathBuf,
        /// The decoder's error.
        source: image::ImageError,
    },
}

/// What is wrong with an XML document.
#[derive(Debug, thiserror::Error)]
pub enum XmlError {
    /// Markup is malformed.
    #[error(transparent)]
    Syntax(#[from] quick_xml::Error),
    /// An attribute is malformed or repeated.
    #[error(transparent)]
    Attribute(#[from] quick_xml::events::attributes::AttrError),
    /// An entity or character reference is unknown.
    #[error(transparent)]
    Escape(#[from] quick_xml::escape::EscapeError),
    /// Text cannot be decoded.
    #[error(transparent)]
    Encoding(#[from] quick_xml::encoding::EncodingError),
    /// A name or value is not UTF-8.
    #[error(transparent)]
    Utf8(#[from] std::str::Utf8Error),
    /// An end tag closes no element.
    #[error("an end tag has no start")]
    UnmatchedEndTag,
    /// The root element is never closed.
    #[error("the file ends too early")]
    UnexpectedEnd,
    /// Elements nest deeper than this limit.
    #[error("it nests more than {0} levels deep")]
    TooDeep(usize),
}
