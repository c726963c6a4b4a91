//! Keeps the files for other tools from being written through symbolic links.

use std::io;
use std::path::Path;

/// Refuses a symbolic link. A link that came with someone else's project could lead a write anywhere.
pub(super) fn refuse_link(path: &Path) -> io::Result<()> {
    if path.is_symlink() { Err(io::Error::other("it is a symbolic link")) } else { Ok(()) }
}
