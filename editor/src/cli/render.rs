//! `weft render`.

use std::path::PathBuf;
use std::sync::Arc;

use weft_engine::prelude::*;
use weft_engine::tooling::{Frame, Image, Offscreen, RenderOptions};

use super::Failure;

/// Every device has textures of this size.
const PIECE: u32 = 1024;
const MOST_PIXELS: f32 = (1u32 << 29) as f32;

#[derive(clap::Args)]
pub struct Options {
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

pub fn render(program: &Arc<Program>, options: &Options) -> Result<bool, Failure> {
    program.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    let mut game =
        Game::new(program, &Start::in_world(&options.world)).map_err(|error| Failure::WrongCall(error.to_string()))?;
    if options.tiles_only {
        let world = game.world_mut();
        Vec::from_iter(world.entities()).into_iter().for_each(|entity| _ = world.remove_component(entity, "parallax"));
    }
    // What is on the screen would lie across a level, but it is all that a menu has.
    let is_menu = game.world().iter::<&Tilemap>().next().is_none() && game.world().iter::<&Camera>().next().is_none();
    let frame_of = |area: Rect| {
        let mut how = RenderOptions::default();
        how.observer = Some((Viewpoint { center: area.center(), zoom: 1.0 }, area.size()));
        let mut frame = Frame { background: Color::CLEAR, ..game.render(&how) };
        frame.passes.truncate(if is_menu { 2 } else { 1 });
        for pass in frame.passes.iter_mut().filter(|_| options.tiles_only) {
            pass.items.retain(|(_, item)| matches!(item.primitive, Primitive::Mosaic(_)));
        }
        frame
    };
    let on_map = program
        .world(&options.world)
        .and_then(|(_, world)| world.map.as_ref())
        .map(|place| Rect { min: Vec2::ZERO, max: place.size.ceil() });
    let area = options
        .region
        .or(on_map)
        .unwrap_or_else(|| shown_area(&frame_of(Rect::centered(Vec2::ZERO, Vec2::splat(1e8))), program.game.view));
    let size = area.size().max(Vec2::ONE);
    if size.element_product() > MOST_PIXELS {
        return Err(Failure::Other(format!(
            "a picture of {} by {} is too large; choose a part with --region",
            size.x, size.y
        )));
    }
    let picture =
        draw_in_pieces(area.min, size.as_uvec2(), frame_of).map_err(|error| Failure::Other(error.to_string()))?;
    picture
        .save_png(&options.out)
        .map_err(|error| Failure::Other(format!("{} cannot be written: {error}", options.out.display())))?;
    Ok(!program.has_errors())
}

/// Around all that has an end, and around the camera's view if anything is on the screen or nothing in the world.
fn shown_area(frame: &Frame, view: Vec2) -> Rect {
    let items = frame.passes.iter().take(1).flat_map(|pass| &pass.items);
    let areas = items
        .map(|(_, item)| item.primitive.bounds().placed(item.placement))
        .filter(|area| area.size().max_element() < 5e7);
    let seen = frame.camera.visible(view);
    let of_screen = frame.passes.iter().skip(1).any(|pass| !pass.items.is_empty()).then_some(seen);
    let all = areas.chain(of_screen).reduce(Rect::union).unwrap_or(seen);
    Rect { min: all.min.floor(), max: all.max.ceil() }
}

fn draw_in_pieces(
    origin: Vec2,
    size: UVec2,
    frame_of: impl Fn(Rect) -> Frame,
) -> Result<Image, weft_engine::tooling::GpuError> {
    let (mut device, mut picture) =
        (Offscreen::new()?, Image { size, rgba: vec![0; size.x as usize * size.y as usize * 4] });
    let starts = |length| (0..length).step_by(PIECE as usize);
    for corner in starts(size.y).flat_map(|y| starts(size.x).map(move |x| UVec2::new(x, y))) {
        let (min, extent) = (origin + corner.as_vec2(), (size - corner).min(UVec2::splat(PIECE)));
        let piece = device.draw(&frame_of(Rect { min, max: min + extent.as_vec2() }))?;
        for (row, y) in piece.rgba.chunks(extent.x as usize * 4).zip(corner.y as usize..) {
            picture.rgba[(y * size.x as usize + corner.x as usize) * 4..][..row.len()].copy_from_slice(row);
        }
    }
    // A device gives colours with their alpha multiplied in, and a PNG has them without.
    for [color @ .., alpha] in
        picture.rgba.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| !matches!(pixel[3], 0 | 255))
    {
        color.iter_mut().for_each(|part| *part = (f32::from(*part) * 255.0 / f32::from(*alpha)).round() as u8);
    }
    Ok(picture)
}
