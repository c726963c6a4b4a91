//! `weft render`: draws a world to a PNG file.

use std::path::PathBuf;
use std::sync::Arc;

use weft_engine::draw::{Frame, Image};
use weft_engine::features::{preview_lists, room_area};
use weft_engine::gpu::{GpuError, Offscreen};
use weft_engine::logging::log_diagnostics;
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use super::error::CommandError;

/// The image is drawn in square pieces of this size, since every GPU supports such textures.
const PIECE_SIZE_PX: u32 = 1024;
/// A piece with effects is drawn with this much around it, for the blurs that reach in from there.
const PIECE_MARGIN_PX: u32 = 512;
const MAX_PIXELS: f32 = (1u32 << 29) as f32;

#[derive(clap::Args)]
pub struct RenderArgs {
    #[arg(long)]
    world: String,
    /// The PNG file to write
    #[arg(long)]
    out: PathBuf,
    /// The part to draw; by default the world's area on its map, or else all that it shows
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = region)]
    region: Option<Rect>,
    /// Only visible tile layers, without parallax
    #[arg(long)]
    tiles_only: bool,
    /// Show this language, such as de; pseudo is a stretched fake one
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
}

fn region(text: &str) -> Result<Rect, &'static str> {
    match text
        .split(',')
        .map(|part| part.trim().parse::<i32>().map(|number| number as f32))
        .collect::<Result<Vec<_>, _>>()
        .as_deref()
    {
        Ok(&[x, y, width, height]) if width > 0.0 && height > 0.0 => {
            Ok(Rect { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) })
        }
        _ => Err("write four whole numbers, with a width and a height above 0"),
    }
}

/// Writes the image. Returns whether the project has no errors.
pub fn render(program: &Arc<Program>, options: &RenderArgs) -> Result<bool, CommandError> {
    log_diagnostics(&program.diagnostics);
    let mut game = Game::new(program, &Start::in_world(&options.world)).map_err(CommandError::WorldNotStarted)?;
    if let Some(code) = &options.language {
        game.set_language(&program.translations().require(code)?);
    }
    preview_lists(game.world_mut(), program);
    if options.tiles_only {
        let world = game.world_mut();
        for entity in Vec::from_iter(world.entities()) {
            world.remove_component(entity, "parallax");
        }
    }
    // Items in screen space would cover a level, so they are drawn only for a menu, which has nothing else.
    let is_menu = game.world().iter::<&Tilemap>().next().is_none() && game.world().iter::<&Camera>().next().is_none();
    let frame_of = |area: Rect| {
        let render_options =
            RenderOptions { observer: Some((ViewPose::new(area.center(), 1.0), area.size())), ..Default::default() };
        let mut frame = Frame { background: Color::CLEAR, ..game.render(&render_options) };
        frame.passes.truncate(if is_menu { 2 } else { 1 });
        if options.tiles_only {
            frame.remove_lighting_and_effects();
            for pass in &mut frame.passes {
                pass.items.retain(|(_, item)| matches!(item.primitive, Primitive::TileBatch(_)));
            }
        }
        frame
    };
    let on_map = program
        .world(&options.world)
        .filter(|(_, world)| world.map.is_some())
        .map(|(_, world)| room_area(world, program.game.view))
        .map(|area| Rect { min: area.min.floor(), max: area.max.ceil() });
    let area = options
        .region
        .or(on_map)
        .unwrap_or_else(|| shown_area(&frame_of(Rect::centered(Vec2::ZERO, Vec2::splat(1e8))), program.game.view));
    let size = area.size().max(Vec2::ONE);
    if size.element_product() > MAX_PIXELS {
        return Err(CommandError::ImageTooLarge { size });
    }
    // A vignette frames the whole picture, and a blur stays as wide as it is in the game.
    let piece_of = |piece: Rect| {
        let mut frame = frame_of(piece);
        let zoom = frame.camera.zoom;
        if let Some(world) = frame.passes.first_mut() {
            world.game_view = Some((ViewPose::new(area.center(), zoom), size * zoom));
        }
        frame
    };
    let image = draw_in_pieces(area.min, size.as_uvec2(), piece_of)?;
    image.save_png(&options.out).map_err(|source| CommandError::Write { path: options.out.clone(), source })?;
    Ok(!program.has_errors())
}

/// The bounds of all finite items in the world. The camera's view is included if anything is in screen space, or if the
/// world is empty.
fn shown_area(frame: &Frame, view: Vec2) -> Rect {
    let items = frame.passes.iter().take(1).flat_map(|pass| &pass.items);
    let areas = items.map(|(_, item)| item.bounds()).filter(|area| area.size().max_element() < 5e7);
    let seen = frame.camera.visible(view);
    let of_screen = frame.passes.iter().skip(1).any(|pass| !pass.items.is_empty()).then_some(seen);
    let all = areas.chain(of_screen).reduce(Rect::union).unwrap_or(seen);
    Rect { min: all.min.floor(), max: all.max.ceil() }
}

fn draw_in_pieces(origin: Vec2, size: UVec2, frame_of: impl Fn(Rect) -> Frame) -> Result<Image, GpuError> {
    let mut device = Offscreen::new()?;
    let mut image = Image { size, rgba: vec![0; size.x as usize * size.y as usize * 4] };
    let starts = |length| (0..length).step_by(PIECE_SIZE_PX as usize);
    for corner in starts(size.y).flat_map(|y| starts(size.x).map(move |x| UVec2::new(x, y))) {
        let min = origin + corner.as_vec2();
        let extent = (size - corner).min(UVec2::splat(PIECE_SIZE_PX));
        let area = Rect { min, max: min + extent.as_vec2() };
        let (mut frame, mut margin) = (frame_of(area), 0);
        if frame.passes.iter().any(|pass| !pass.effects.is_empty()) {
            // All such pieces have one size, so that their blurs are reduced on the same grid.
            let whole = Rect { min, max: min + PIECE_SIZE_PX as f32 };
            (frame, margin) = (frame_of(whole.grown(Vec2::splat(PIECE_MARGIN_PX as f32))), PIECE_MARGIN_PX as usize);
        }
        let piece = device.draw(&frame)?;
        let rows = piece.rgba.chunks(piece.size.x as usize * 4).skip(margin).take(extent.y as usize);
        for (row, y) in rows.map(|row| &row[margin * 4..][..extent.x as usize * 4]).zip(corner.y as usize..) {
            image.rgba[(y * size.x as usize + corner.x as usize) * 4..][..row.len()].copy_from_slice(row);
        }
    }
    // The GPU's colours have premultiplied alpha, and a PNG's have straight alpha.
    for pixel in image.rgba.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < 255 && **pixel != [0; 4]) {
        // Light that is added over nothing has no alpha of its own.
        let alpha = pixel.iter().copied().fold(0, u8::max);
        *pixel = pixel.map(|channel| (f32::from(channel) * 255.0 / f32::from(alpha)).round() as u8);
        pixel[3] = alpha;
    }
    Ok(image)
}
