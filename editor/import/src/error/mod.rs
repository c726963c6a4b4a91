//! Why an import failed. Each message is written for a designer, and includes the message of its source.

mod file;
mod formats;
mod limit;

use std::fmt;
use std::path::{Path, PathBuf};

pub use file::{ReadFileError, XmlError};
pub use formats::{LdtkError, SpriteError, TiledError};
pub use limit::ImportLimit;

pub(crate) type ImportResult<T> = Result<T, ImportError>;

/// Why an import failed.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    /// A file cannot be read or parsed.
    #[error(transparent)]
    File(#[from] ReadFileError),
    /// A Tiled file is invalid.
    #[error(transparent)]
    Tiled(#[from] TiledError),
    /// An LDtk project is invalid.
    #[error(transparent)]
    Ldtk(#[from] LdtkError),
    /// An Aseprite file or a texture atlas is invalid.
    #[error(transparent)]
    Sprite(#[from] SpriteError),
    /// The input is too large.
    #[error(transparent)]
    Limit(#[from] ImportLimit),
    /// An image cannot be encoded as a PNG.
    #[error("{name}: {source}")]
    EncodeImage {
        /// The image's name.
        name: String,
        /// The encoder's error.
        source: image::ImageError,
    },
    /// Another error, with the part of the input that caused it.
    #[error("{context}: {source}")]
    Context {
        /// The file, level, layer or frame.
        context: ImportContext,
        /// What went wrong there.
        source: Box<ImportError>,
    },
}

impl ImportError {
    /// Whether the input is too large, so that going on with its other parts is of no use.
    pub(crate) fn is_limit(&self) -> bool {
        match self {
            Self::Context { source, .. } => source.is_limit(),
            other => matches!(other, Self::Limit(_)),
        }
    }
}

/// The part of the input in which an error occurred.
#[derive(Debug)]
pub enum ImportContext {
    /// A file.
    File(PathBuf),
    /// An LDtk level, by name.
    Level(String),
    /// A layer, by name.
    Layer(String),
    /// A frame of an atlas, by name.
    AtlasFrame(String),
    /// A frame of an Aseprite file, counted from 1.
    AsepriteFrame(usize),
}

impl fmt::Display for ImportContext {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => write!(formatter, "{}", path.display()),
            Self::Level(name) => write!(formatter, "level `{name}`"),
            Self::Layer(name) => write!(formatter, "layer `{name}`"),
            Self::AtlasFrame(name) => write!(formatter, "frame `{name}`"),
            Self::AsepriteFrame(number) => write!(formatter, "frame {number}"),
        }
    }
}

/// Wraps the error of a result in [`ImportError::Context`].
pub(crate) trait WithContext<T>: Sized {
    fn with_context(self, context: impl FnOnce() -> ImportContext) -> ImportResult<T>;

    fn in_file(self, path: &Path) -> ImportResult<T> {
        self.with_context(|| ImportContext::File(path.into()))
    }

    fn in_layer(self, name: &str) -> ImportResult<T> {
        self.with_context(|| ImportContext::Layer(name.into()))
    }
}

impl<T, E: Into<ImportError>> WithContext<T> for Result<T, E> {
    fn with_context(self, context: impl FnOnce() -> ImportContext) -> ImportResult<T> {
        self.map_err(|error| ImportError::Context { context: context(), source: Box::new(error.into()) })
    }
}
