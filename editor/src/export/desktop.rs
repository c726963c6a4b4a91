//! The program of a desktop export.

use std::path::Path;

use super::{Part, own_player};

pub(super) fn player(named: Option<&Path>, game: &str) -> Result<Part, String> {
    let own = || own_player().map(|(name, folder)| folder.join(name + std::env::consts::EXE_SUFFIX));
    let path = named.map_or_else(own, |path| Ok(path.to_owned()))?;
    let mut bytes = std::fs::read(&path).map_err(|error| {
        format!(
            "the player {} cannot be read: {error}. Install it beside the editor, or name one with --player",
            path.display()
        )
    })?;
    const OTHER_PROGRAMS: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    let ending = match hide_console(&mut bytes) {
        Some(()) => ".exe",
        None if OTHER_PROGRAMS.iter().any(|mark| bytes.starts_with(mark)) => "",
        None => return Err(format!("{} is no program for Linux, macOS or Windows", path.display())),
    };
    Ok(Part { name: format!("{game}{ending}"), bytes, is_program: true })
}

/// Marks a Windows program as one that opens no console beside its window. `None` if it is not for Windows.
fn hide_console(program: &mut [u8]) -> Option<()> {
    const HEADER_OFFSET: usize = 0x3c;
    const SUBSYSTEM: usize = 0x5c;
    const WINDOWED: u8 = 2;
    let start = u32::from_le_bytes(*program.strip_prefix(b"MZ").and(program.get(HEADER_OFFSET..))?.first_chunk()?);
    let header = program.get_mut(start as usize..).filter(|header| header.starts_with(b"PE\0\0"))?;
    header.get_mut(SUBSYSTEM).map(|subsystem| *subsystem = WINDOWED)
}
