//! A brush stroke of 500 cells in the editor's window, from the press to the frame after the release, on a small map
//! and a large one. Both are full, and equally much of them is in sight.

use std::time::{Duration, Instant};

use egui::PointerButton;

use crate::support::{EditorWindow, Folder};
use crate::timing::{median, report};

const ROUNDS: usize = 9;
const ROW: f32 = 25.0;
const ROWS: usize = 20;

fn open(side: i32) -> EditorWindow {
    let run = "0,0 ".repeat(16);
    let half = side / 2;
    let starts = (-half..half).flat_map(|y| (-half..half).step_by(16).map(move |x| (x, y)));
    let cells: String = starts.map(|(x, y)| format!("'{x},{y}': '{}',\n", run.trim_end())).collect();
    let world = format!(
        "{{ entities: [{{ id: 'a', components: {{ tilemap: {{ tilesets: ['assets/a.tileset.json'], cells: {{\n{cells}}} }} }} }}] }}"
    );
    let folder = Folder::new(&[("worlds/level.json", &world), ("assets/a.tileset.json", "{ image: 'assets/a.png' }")]);
    image::RgbaImage::new(32, 16).save(folder.file("assets/a.png")).unwrap();
    let mut window = EditorWindow::on(folder);
    let second_tile = window.key("B").center_of("Tile palette") + egui::vec2(10.0, 0.0);
    window.click_at(second_tile, PointerButton::Primary);
    window
}

/// Times a stroke that goes to and fro over 25 by 20 cells.
fn stroke(window: &mut EditorWindow) -> Duration {
    let ends = |row: usize| if row.is_multiple_of(2) { [0.5, ROW - 0.5] } else { [ROW - 0.5, 0.5] };
    let path: Vec<_> =
        (0..ROWS).flat_map(|row| ends(row).map(|x| window.world([x * 16.0, row as f32 * 16.0 + 8.0]))).collect();
    window.key("X").point(path[0]);
    let began = Instant::now();
    window.button(path[0], PointerButton::Primary, true);
    for pos in &path {
        window.point(*pos);
    }
    window.button(path[path.len() - 1], PointerButton::Primary, false).frames(1);
    began.elapsed()
}

pub fn run() {
    let [small, large] = [256, 4096].map(|side| {
        let mut window = open(side);
        let time = median((0..ROUNDS).map(|_| stroke(&mut window)));
        let painted = window.key("Ctrl+S").folder.read("worlds/level.json").matches("1,0x").count();
        assert_eq!(painted, 500, "the strokes did not paint");
        time
    });
    report("a stroke of 500 cells on 4096x4096", large, "256x256", small);
}
