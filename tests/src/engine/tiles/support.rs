//! A level with a source layer and a layer by rule, and a reader of what it draws.

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use crate::engine::drawing::{BLUE, png};
use crate::support::{Play, files};

pub const RULES: &str = "assets/a.tilerules.json";
const VALUES: &str = "{ image: 'assets/set.png', tiles: {
    '0,0': { collision: 'solid', tags: ['wall', 'rock'] }, '1,0': { tags: ['water'] }, '2,0': { tags: ['ice', 'rock'] } } }";
/// Of its 8 by 4 tiles, those in the last column collide.
const ART: &str = "{ image: 'assets/set.png', tiles: { '7,0': { collision: 'solid', tags: ['crate'] },
    '7,1': { collision: 'sensor', tags: ['thorns'] } } }";

/// The `cells` of a drawing, in which `#` is a wall, `~` water and `i` ice.
pub fn cells(rows: &[&str]) -> String {
    let tile = |letter| ["0,0", "1,0", "2,0"].get("#~i".find(letter).unwrap_or(3)).copied().unwrap_or(".");
    let run = |(y, row): (usize, &&str)| format!("'0,{y}': '{}'", row.chars().map(tile).collect::<Vec<_>>().join(" "));
    rows.iter().enumerate().map(run).collect::<Vec<_>>().join(", ")
}

/// The files of a level whose layer `art` has the `groups` of rules and the further `fields` of `auto_tiles`.
pub fn level_files(rows: &[&str], groups: &str, fields: &str, entities: &str) -> Files {
    let world = format!(
        "{{ entities: [
        {{ id: 'ground', components: {{ tilemap: {{ tilesets: ['assets/values.tileset.json'], visible: false, cells: {{ {} }} }} }} }},
        {{ id: 'art', components: {{ tilemap: {{ tilesets: ['assets/art.tileset.json'], cells: {{}} }},
            auto_tiles: {{ rules: '{RULES}', source: 'ground', {fields} }} }} }}, {entities}] }}",
        cells(rows)
    );
    let mut files = files(&[
        ("game.json", "{ start: 'level', systems: { draw: { y_sort: [5] } } }"),
        ("assets/values.tileset.json", VALUES),
        ("assets/art.tileset.json", ART),
        (RULES, &format!("{{ tileset: 'assets/art.tileset.json', groups: [{groups}] }}")),
        ("worlds/level.json", &world),
    ]);
    files.insert(ProjectFile::new("assets/set.png", png(128, &vec![BLUE; 128 * 64])));
    files
}

/// A level with one group of `rules`.
pub fn level(rows: &[&str], rules: &str, fields: &str) -> Play {
    Play::with(&Engine::new(|_| {}), level_files(rows, &format!("{{ id: 'all', rules: [{rules}] }}"), fields, ""))
}

/// A tile as it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawnTile {
    /// The top left corner.
    pub corner: IVec2,
    /// As a file spells it.
    pub tile: String,
    pub alpha: u8,
}

/// Every tile of 16 px that the game draws around the origin, from back to front.
pub fn drawn(game: &Game) -> Vec<DrawnTile> {
    let observer = Some((ViewPose::new(Vec2::ZERO, 1.0), Vec2::splat(8000.0)));
    let mut tiles = Vec::new();
    for (_, item) in &game.render(&RenderOptions { observer, ..RenderOptions::default() }).passes[0].items {
        let Primitive::TileBatch(batch) = &item.primitive else { continue };
        for quad in &batch.quads {
            let [first, _, opposite, _] = quad.corners;
            let [column, row] = (quad.source.min / 16.0).to_array();
            let [x, y] =
                [(first.x > opposite.x, "x"), (first.y > opposite.y, "y")].map(|(is, it)| if is { it } else { "" });
            let corner = item.placement.transform_point2(first.min(opposite)).round().as_ivec2();
            tiles.push(DrawnTile { corner, tile: format!("{column},{row}{x}{y}"), alpha: item.color.0[3] });
        }
    }
    tiles
}

/// The tiles in the cells from `0,0` on, row by row. Stacked tiles are joined by `+`, from the bottom up.
pub fn picture(play: &Play, [columns, rows]: [i32; 2]) -> Vec<String> {
    let tiles = drawn(play.game());
    let stack = |cell: IVec2| {
        let stack: Vec<_> = tiles.iter().filter(|tile| tile.corner == cell * 16).map(|tile| &*tile.tile).collect();
        if stack.is_empty() { ".".into() } else { stack.join("+") }
    };
    (0..rows).map(|y| (0..columns).map(|x| stack(IVec2::new(x, y))).collect::<Vec<_>>().join(" ")).collect()
}
