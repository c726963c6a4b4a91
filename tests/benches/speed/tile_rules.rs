//! A script digs one cell in each tick out of a layer by rule, and the frame is drawn. The maps are full, and equally
//! much of a small one and a large one is in sight.

use std::hint::black_box;

use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use crate::support::{files, start};
use crate::timing::{race, report};

/// One rule for each arrangement of a wall's four sides and two upper corners, which makes 64.
fn rules() -> String {
    let rule = |mask: u32| {
        let around = ["0,-1", "1,0", "0,1", "-1,0", "-1,-1", "1,-1"];
        let cells = |bit| {
            String::from_iter((0..6).filter(|at| mask >> at & 1 == bit).map(|at| format!("'{}': 'wall',", around[at])))
        };
        format!(
            "{{ id: 'r{mask}', must: {{ '0,0': 'wall', {} }}, must_not: {{ {} }}, tiles: ['0,0', '1,0'] }},",
            cells(1),
            cells(0)
        )
    };
    format!(
        "{{ tileset: 'assets/art.tileset.json', groups: [{{ id: 'walls', rules: [{}] }}] }}",
        String::from_iter((0..64).map(rule))
    )
}

fn cave(side: i32, collision: &str) -> Game {
    let half = side / 2;
    let rows: String = (-half..half).map(|y| format!("'{},{y}': '{}',", -half, "0,0 ".repeat(side as usize))).collect();
    let world = format!(
        "{{ entities: [{{ id: 'ground', components: {{ spade: {{}},
            tilemap: {{ tilesets: ['assets/values.tileset.json'], visible: false, cells: {{ {rows} }} }} }} }},
        {{ components: {{ tilemap: {{}}, auto_tiles: {{ rules: 'assets/a.tilerules.json', source: 'ground' }} }} }}] }}"
    );
    let art = format!("{{ image: 'assets/a.png', tiles: {{ '0,0': {{ collision: '{collision}' }} }} }}");
    let dig = "fn on_tick() { let n = this.spade.dug; this.set_tile(n * 7 % 37 - 18, n / 37 % 20 - 10, ()); this.spade.dug += 1; }";
    let mut files = files(&[
        ("worlds/level.json", &world),
        (
            "assets/values.tileset.json",
            "{ image: 'assets/a.png', tiles: { '0,0': { collision: 'solid', tags: ['wall'] } } }",
        ),
        ("assets/art.tileset.json", &art),
        ("assets/a.tilerules.json", &rules()),
        ("components/spade.json", "{ fields: { dug: { type: 'int' } } }"),
        ("components/spade.rhai", dig),
    ]);
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(32, 16).write_to(&mut png, image::ImageFormat::Png).unwrap();
    files.set("assets/a.png", png.into_inner());
    start(&files)
}

fn dig_and_draw(game: &mut Game) {
    game.step();
    let frame = black_box(game.render(&RenderOptions::default()));
    assert!(!frame.passes[0].items.is_empty());
}

pub fn run() {
    for (collision, kind) in [("none", ""), ("solid", ", with tiles that collide")] {
        let [mut large, mut small] = [2048, 128].map(|side| cave(side, collision));
        let [ours, theirs] = race(60, [&mut || dig_and_draw(&mut large), &mut || dig_and_draw(&mut small)]);
        report(&format!("digging and drawing under 64 rules in 2048 by 2048{kind}"), ours, "128 by 128", theirs);
    }
}
