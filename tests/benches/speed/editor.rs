//! The processor's time for a frame of the editor's window, in a large project and in a small one.

use std::time::Duration;

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, vec2};
use weft_engine::prelude::{Files, Sprite};

use crate::support::{EditorWindow, Folder, crate_world, eventually, repository};
use crate::timing::{median, report, timed};

fn open(files: &Files) -> EditorWindow {
    let folder = Folder::new(&[]);
    for file in files.iter() {
        folder.write(file.path(), file.bytes().unwrap());
    }
    EditorWindow::on(folder)
}

/// The median frame of scrolling to and fro with a trackpad, at a position.
fn scroll(window: &mut EditorWindow, pos: egui::Pos2) -> Duration {
    window.point(pos);
    median((0..31).map(|turn| {
        let delta = vec2(1.0, 4.0) * if turn % 4 < 2 { -10.0 } else { 10.0 };
        timed(|| {
            window.event(Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta,
                phase: TouchPhase::Move,
                source: egui::MouseWheelSource::Trackpad,
                modifiers: Modifiers::NONE,
            });
        })
    }))
}

fn in_world(count: usize) -> [Duration; 6] {
    let mut window = open(&crate_world(count));
    let outline = window.center_of("TreeItem:e5");
    let [first, second] = [[64.0, 64.0], [128.0, 64.0]].map(|point| window.world(point));
    let pick = median([first, second].repeat(5).into_iter().map(|pos| {
        timed(|| {
            window.click_at(pos, PointerButton::Primary);
        }) / 7
    }));
    window.point(first).button(first, PointerButton::Primary, true);
    let drag = median((1..16u8).map(|step| {
        timed(|| {
            window.point(first + vec2(f32::from(step) * 16.0, 8.0));
        })
    }));
    window.button(first + vec2(240.0, 8.0), PointerButton::Primary, false).settle().hold(Modifiers::COMMAND);
    let undo = median([Key::Z, Key::Y].repeat(5).into_iter().map(|key| {
        timed(|| {
            window.set_key(key, true).set_key(key, false);
        }) / 2
    }));
    window.hold(Modifiers::NONE);
    assert!(window.shows("1 unsaved"), "nothing was dragged");
    let save = timed(|| {
        window.key("Ctrl+S");
    });
    [scroll(&mut window, first), pick, drag, undo, scroll(&mut window, outline), save]
}

/// The median frame of scrolling a matrix. Even the small matrix fills the panel.
fn in_matrix(types: usize, components: usize) -> Duration {
    let kind = |number: usize| {
        (
            format!("entities/t{number}.json"),
            format!("{{ components: {{ c{}: {{}}, sprite: {{}} }} }}", number % components),
        )
    };
    let component =
        |number| (format!("components/c{number}.json"), "{ fields: { amount: { type: 'int' } } }".to_owned());
    let mut window = open(
        &(0..types)
            .map(kind)
            .chain((0..components).map(component))
            .chain([("worlds/level.json".into(), "{}".into())])
            .collect(),
    );
    let pos = window.center_of("t0 sprite");
    scroll(&mut window, pos)
}

/// Prints the latencies of Play and of a reload in the sample games, up to the end of the frame that shows the result.
fn latencies() {
    let mut window = EditorWindow::on(Folder::copy_of(&repository().join("content")));
    window.command("run/level");
    let play = median((0..9).map(|_| {
        let time = timed(|| {
            window.set_key(Key::F5, true).frames(1);
        });
        window.set_key(Key::F5, false).key("F8");
        time
    }));
    let text = window.folder.read("worlds/run/level.json");
    window.key("F5 F9");
    let reload = median((1000..1009).map(|layer| {
        let entity = format!("\"entities\": [{{ id: 'probe', components: {{ sprite: {{ layer: {layer} }} }} }},");
        let has_it =
            |window: &EditorWindow| window.game().world().iter::<&Sprite>().any(|(_, sprite)| sprite.layer == layer);
        timed(|| {
            window.folder.write("worlds/run/level.json", text.replacen("\"entities\": [", &entity, 1));
            eventually("the change shows", || has_it(window.frames(1)));
        })
    }));
    println!("from Play to the first frame {play:.1?}; from saving a file to the changed frame {reload:.1?}");
}

pub fn run() {
    let names = [
        "a frame of panning",
        "a frame of picking",
        "a frame of dragging",
        "a frame of undoing",
        "a frame of scrolling the outline",
        "saving",
    ];
    for ((name, large), small) in names.into_iter().zip(in_world(100_000)).zip(in_world(1_000)) {
        report(&format!("{name}, 100,000 entities"), large, "1,000", small);
    }
    report("a frame of scrolling a matrix of 2,000 by 200", in_matrix(2000, 200), "20 by 20", in_matrix(20, 20));
    latencies();
}
