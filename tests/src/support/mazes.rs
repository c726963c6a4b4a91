//! Worlds of solid tiles that are drawn as text.

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;

use super::files;

/// A project whose world has `entities` and a layer `walls` of 16 px cells: `#` is solid, `-` one-way and `/` a slope.
pub fn maze(rows: &[&str], gravity: f32, entities: &str, more: &[(&str, &str)]) -> Files {
    let tile = |letter| match letter {
        '#' => "0,0",
        '-' => "1,0",
        '/' => "2,0",
        _ => ".",
    };
    let run = |(y, row): (usize, &&str)| format!("'0,{y}': '{}'", Vec::from_iter(row.chars().map(tile)).join(" "));
    let cells = Vec::from_iter(rows.iter().enumerate().map(run)).join(", ");
    let world = format!(
        "{{ systems: {{ physics: {{ gravity: [0, {gravity}] }} }}, entities: [
            {{ id: 'walls', components: {{ tilemap: {{ tilesets: ['assets/a.tileset.json'], cells: {{ {cells} }} }} }} }},
            {entities}] }}"
    );
    let tileset = "{ image: 'assets/a.png', tile_size: [16, 16],
        tiles: { '0,0': { collision: 'solid' }, '1,0': { collision: 'one_way' }, '2,0': { collision: 'slope' } } }";
    let mut files =
        files(&[&[("worlds/level.json", world.as_str()), ("assets/a.tileset.json", tileset)], more].concat());
    let mut picture = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(48, 16).write_to(&mut picture, image::ImageFormat::Png).unwrap();
    files.insert(ProjectFile::new("assets/a.png", picture.into_inner()));
    files
}

/// The middle of the cell of a [`maze`] that holds this letter.
pub fn middle_of(rows: &[&str], letter: char) -> Vec2 {
    let cell = rows.iter().enumerate().find_map(|(y, row)| Some(Vec2::new(row.find(letter)? as f32, y as f32)));
    cell.unwrap() * 16.0 + 8.0
}
