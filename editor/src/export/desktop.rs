//! The program of a desktop export.

use std::path::Path;

use super::error::ExportError;
use super::output::ExportFile;
use super::player::default_player;

/// The player at `named`, or else the default player, under the game's name.
pub(super) fn player(named: Option<&Path>, game: &str) -> Result<ExportFile, ExportError> {
    let own = || default_player().map(|(name, folder)| folder.join(name + std::env::consts::EXE_SUFFIX));
    let path = named.map_or_else(own, |path| Ok(path.to_owned()))?;
    let mut bytes =
        std::fs::read(&path).map_err(|source| ExportError::UnreadablePlayer { path: path.clone(), source })?;
    const ELF_AND_MACH_O_MAGIC: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    let extension = match hide_console(&mut bytes) {
        Some(()) => ".exe",
        None if ELF_AND_MACH_O_MAGIC.iter().any(|magic| bytes.starts_with(magic)) => "",
        None => return Err(ExportError::NotAProgram(path)),
    };
    Ok(ExportFile { name: format!("{game}{extension}"), bytes, is_program: true })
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
