//! Why the player stops with a failure, and the exit code for each reason.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use weft_engine::content::UnknownLanguage;
use weft_engine::gpu::GpuError;
use weft_engine::net::GuestError;
use weft_engine::prelude::*;

use super::network::NetworkSetupError;

#[derive(Debug, thiserror::Error)]
pub enum PlayerError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Language(#[from] UnknownLanguage),
    #[error("cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, io::Error),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    #[error("{}: {}", .0.display(), .1)]
    Load(PathBuf, LoadError),
    #[error("the game does not start, because of errors in its content. The first is: {0}")]
    Content(String),
    #[error("the game ran, but with the errors above")]
    RuntimeErrors,
    #[error(transparent)]
    Network(#[from] NetworkSetupError),
    #[error("{0}")]
    Disconnected(GuestError),
    #[error("cannot watch the project: {0}")]
    Watch(io::Error),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(
        "cannot open a window: {0}. It needs a display and a graphics driver for Vulkan, Metal, DirectX 12 or OpenGL; on Debian and \
         Ubuntu, mesa-vulkan-drivers has one that needs no graphics card. To run with no window, add --headless"
    )]
    Window(weft_engine::view::WindowError),
}

impl PlayerError {
    /// 2 for a usage error, such as an argument that names something missing, and 1 for all other errors.
    pub fn exit_code(&self) -> ExitCode {
        match self {
            Self::Open(OpenError::Unreadable { .. })
            | Self::Start(_)
            | Self::Language(_)
            | Self::Read(..)
            | Self::Network(
                NetworkSetupError::Address(..) | NetworkSetupError::NoKey(_) | NetworkSetupError::ShortKey,
            ) => ExitCode::from(2),
            _ => ExitCode::from(1),
        }
    }
}
