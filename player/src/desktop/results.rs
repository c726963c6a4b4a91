//! Writes what `--record`, `--save`, `--dump` and `--screenshot` ask for when the game ends.

use std::io::{self, Write};
use std::path::Path;

use weft_engine::content::json::print;
use weft_engine::content::write_atomically;
use weft_engine::gpu::Offscreen;
use weft_engine::sim::{Recording, RenderOptions};

use super::error::PlayerError;
use super::options::PlayerOptions;

/// The screenshot shows the view of `seat`.
pub fn write(mut recording: Recording, seat: Option<u8>, options: &PlayerOptions) -> Result<(), PlayerError> {
    if let Some(path) = &options.record {
        recording.discard_future();
        write_atomically(path, print(&recording.playtest().to_value()).as_bytes()).map_err(write_error(path))?;
    }
    let game = recording.game();
    if let Some(path) = &options.save {
        write_atomically(path, game.save().as_bytes()).map_err(write_error(path))?;
    }
    if let Some(path) = &options.dump {
        let text = format!("{}\n", game.dump());
        let written = if path == Path::new("-") {
            io::stdout().write_all(text.as_bytes())
        } else {
            write_atomically(path, text.as_bytes())
        };
        written.map_err(write_error(path))?;
    }
    if let Some(path) = &options.screenshot {
        let view = RenderOptions { seat, ..Default::default() };
        Offscreen::new()?.draw(&game.render(&view))?.save_png(path).map_err(write_error(path))?;
    }
    Ok(())
}

fn write_error(path: &Path) -> impl FnOnce(io::Error) -> PlayerError {
    |error| PlayerError::Write(path.to_owned(), error)
}
