//! Sheets, tilesets, the brush's layer, and folders of assets.

mod brush;
mod folders;
mod images;
mod picks;
mod renames;
mod shaders;
mod sheets;
mod tilesets;

use egui::{Pos2, vec2};

use crate::support::{EditorWindow, Folder};

/// A project with an empty world `level`, `files`, and a blank image of each size.
fn project(files: &[(&str, &str)], images: &[(&str, [u32; 2])]) -> Folder {
    let folder = Folder::new(&[&[("worlds/level.json", "{ entities: [] }")], files].concat());
    for (path, [width, height]) in images {
        folder.write(path, []);
        image::RgbaImage::new(*width, *height).save(folder.file(path)).unwrap();
    }
    folder
}

/// The middle of a cell of the picture `name`, which has `count` columns and rows.
#[track_caller]
fn cell(window: &EditorWindow, name: &str, count: [u8; 2], [x, y]: [u8; 2]) -> Pos2 {
    let share = (vec2(x.into(), y.into()) + vec2(0.5, 0.5)) / vec2(count[0].into(), count[1].into());
    window.center_of(name) + (share - vec2(0.5, 0.5)) * window.size_of(name)
}

/// The middle of a cell of a layer at the world's origin.
fn in_world([x, y]: [i32; 2]) -> [f32; 2] {
    [x, y].map(|part| part as f32 * 16.0 + 8.0)
}

#[test]
fn seeded_clicks_drags_and_keys_in_the_tabs_of_odd_files_panic_nothing() {
    let animations = "a: { frames: [0, 99, -3, 'x'], fps: 0, seconds: { '1': -1, '9': 2 } }, b: { frames: [] }, c: 7, d: { frames: [1, 0] }";
    let sheet = format!("{{ image: 'assets/a.png', frame_size: [7, 5], spacing: 2, animations: {{ {animations} }} }}");
    let set = "{ image: 'assets/a.png', tile_size: [7, 5], margin: 3, tiles: { '0,900': { image: 'assets/a.png' }, '90,0': { collision: 'polygon' } },
        terrains: { t: { kind: 'corner', tiles: { '80,80': 'ne' } } } }";
    let files = [("assets/odd.sheet.json", sheet.as_str()), ("assets/odd.tileset.json", set)];
    let mut random = fastrand::Rng::with_seed(1);
    for (name, picture) in [("odd.sheet", "Sheet"), ("odd.tileset", "Tiles of the set")] {
        let mut window = EditorWindow::on(project(&files, &[("assets/a.png", [40, 30])]));
        let middle = window.command(name).center_of(picture);
        let tab = egui::Rect::from_min_max(Pos2::new(340.0, 64.0), Pos2::new(1510.0, 940.0));
        assert!(tab.contains(middle));
        for _ in 0..150 {
            let mut targets = window.named_centers(&[]);
            targets.retain(|target| tab.contains(*target));
            let mut point = || match random.choice(&targets).filter(|_| random.u8(..4) > 0) {
                Some(target) => *target,
                None => tab.lerp_inside([random.f32(), random.f32()]),
            };
            let (from, to) = (point(), point());
            match random.u8(..6) {
                0 => window.drag(from, to),
                1 => window.key(random.choice(["Delete", "Left", "Down", "Escape", "Ctrl+Z", "F2"]).unwrap()),
                2 => window.enter(random.choice(["0", "1", "9999", "-1", "0-3", "x"]).unwrap()),
                _ => window.click_at(from, egui::PointerButton::Primary),
            };
        }
    }
}
