//! The processor's time for whole operations in the editor's window, in a large project and in a small one.

use std::time::Duration;

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, vec2};
use weft_engine::prelude::Sprite;
use weft_engine::sim::RenderOptions;

use crate::support::{EditorWindow, Folder, eventually, partly_seen_world, repository};
use crate::timing::{median, report, timed};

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

const IN_VIEW: usize = 5_000;
const TURNS: u16 = 11;

/// The frames after an operation's last event that show its result and start the checks.
const FINISHING_FRAMES: usize = 2;

/// Where the crate with this number is, among those in view.
fn crate_at(window: &EditorWindow, number: u16) -> egui::Pos2 {
    window.world([number % 100, number / 100].map(|cell| f32::from(20 + cell * 6)))
}

fn press(window: &mut EditorWindow, key: Key) {
    window.set_key(key, true).set_key(key, false).frames(FINISHING_FRAMES - 1);
}

fn place(window: &mut EditorWindow, turn: u16) -> Duration {
    let pos = window.click("ListItem:crate").world([f32::from(turn) * 16.0, 340.0]);
    window.point(pos);
    let time = timed(|| {
        window
            .button(pos, PointerButton::Primary, true)
            .button(pos, PointerButton::Primary, false)
            .frames(FINISHING_FRAMES);
    });
    window.key("Escape");
    time
}

/// From the press, through ten moves, to the release.
fn drag(window: &mut EditorWindow, turn: u16) -> Duration {
    let from = crate_at(window, 1010 + turn * 205);
    window.key("Escape").point(from);
    timed(|| {
        window.button(from, PointerButton::Primary, true);
        for step in 1..=10u8 {
            window.point(from - vec2(0.0, 32.0 * f32::from(step)));
        }
        window.button(from - vec2(0.0, 320.0), PointerButton::Primary, false).frames(FINISHING_FRAMES);
    })
}

fn delete(window: &mut EditorWindow, turn: u16) -> Duration {
    window.click_at(crate_at(window, 60 + turn * 301), PointerButton::Primary);
    timed(|| press(window, Key::Delete))
}

/// Undoes the last step that is in effect.
fn undo(window: &mut EditorWindow, _: u16) -> Duration {
    window.hold(Modifiers::COMMAND);
    let time = timed(|| press(window, Key::Z));
    assert!(window.hold(Modifiers::NONE).shows("Undone: Delete crate"));
    time
}

/// The mean of a second's frames, which includes the updates of the panels and the recording's snapshots.
fn play(window: &mut EditorWindow, turn: u16) -> Duration {
    if turn == 0 {
        window.key("F5").frames(10);
    }
    let tick = window.game().tick();
    let time = timed(|| _ = window.frames(60)) / 60;
    assert!(window.game().tick() >= tick + 59);
    assert!(window.game().render(&RenderOptions::default()).passes[0].items.len() >= IN_VIEW - 20);
    time
}

fn pan(window: &mut EditorWindow, _: u16) -> Duration {
    scroll(window, crate_at(window, 0))
}

/// Each operation in a world of 100,000, of which 5,000 are in view, and in a world of those 5,000 alone. The two
/// windows take turns.
fn in_worlds() {
    type Operation = fn(&mut EditorWindow, u16) -> Duration;
    let mut windows = [100_000, IN_VIEW].map(|count| EditorWindow::on_files(&partly_seen_world(IN_VIEW, count)));
    let mut compare = |name: &str, operation: Operation| {
        let turns: Vec<_> = (0..TURNS).map(|turn| windows.each_mut().map(|window| operation(window, turn))).collect();
        let [large, small] = [0, 1].map(|side| median(turns.iter().map(|times| times[side])));
        report(&format!("{name}, 95,000 more out of sight"), large, "the 5,000 in view alone", small);
    };
    compare("placing", place);
    compare("dragging", drag);
    compare("deleting", delete);
    compare("undoing", undo);
    compare("a frame of panning", pan);
    compare("a frame of Play", play);
    let [large, small] = windows.map(|mut window| {
        let before = window.key("F8").folder.read("worlds/level.json");
        let time = timed(|| _ = window.key("Ctrl+S"));
        let after = window.folder.read("worlds/level.json");
        let moved =
            before.lines().zip(after.lines()).filter(|(old, new)| old.contains("crate") && !new.starts_with(old));
        let placed = after.lines().count() - before.lines().count();
        assert_eq!([moved.count(), placed], [usize::from(TURNS); 2]);
        time
    });
    report("saving 100,000", large, "5,000", small);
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
    let mut window = EditorWindow::on_files(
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
    in_worlds();
    report("a frame of scrolling a matrix of 2,000 by 200", in_matrix(2000, 200), "100 by 100", in_matrix(100, 100));
    latencies();
}
