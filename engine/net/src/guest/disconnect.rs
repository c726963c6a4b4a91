//! Why a guest was disconnected, in words for the player.

use weft_data::schema::Name;

use crate::transport::LinkError;

/// Why a guest is no longer part of the game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DisconnectReason {
    /// The host stopped in good order.
    #[error("the host ended the game")]
    HostLeft,
    /// The guest was refused, dropped or cut off.
    #[error(transparent)]
    Failed(#[from] GuestError),
}

/// Why a guest could not join a game, or could not stay in it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GuestError {
    /// The connection failed.
    #[error(transparent)]
    Link(LinkError),
    /// The host refused or dropped the guest, and gave this reason.
    #[error("the host turned this guest away: {0}")]
    Refused(String),
    /// The files at these paths differ from the host's.
    #[error("the host's content differs from this one, in {}", abridge(.0))]
    ContentMismatch(Vec<Name>),
    /// A message could not be decoded, or did not fit the guest's content or worlds.
    #[error("the host sent a malformed message")]
    MalformedMessage,
}

fn abridge(paths: &[Name]) -> String {
    const MAX_NAMED: usize = 3;
    let (named, rest) = paths.split_at(paths.len().min(MAX_NAMED));
    let named = named.join(", ");
    if rest.is_empty() { named } else { format!("{named} and {} more", rest.len()) }
}
