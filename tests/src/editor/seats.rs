//! Two seats in Play: at one keyboard, and side by side over a slow line.

use egui::Key;
use weft_engine::prelude::*;

use crate::support::{EditorWindow, SHARED};

fn gate() -> EditorWindow {
    let own = [
        ("worlds/level.json", "{ entities: [{ id: 'gate', type: 'gate' }, { type: 'hero' }] }"),
        ("game.json", "{ start: 'level', seats: [{ right: 'L' }] }"),
    ];
    EditorWindow::open(&[&SHARED[..], &own].concat())
}

fn hero_xs(window: &EditorWindow) -> Vec<f32> {
    let world = window.game().world();
    world.tagged("hero").map(|hero| world.global_transform(hero).position.x).collect()
}

#[test]
fn a_second_player_joins_by_pressing_a_key_of_theirs() {
    let mut window = gate();
    assert_eq!(hero_xs(window.key("F5")), [0.0]);
    let after = hero_xs(window.set_key(Key::L, true).frames(20));
    assert!(after[0] == 0.0 && after[1] > 20.0, "{after:?}");
}

#[test]
fn a_guest_plays_beside_the_host_and_the_slider_delays_what_the_host_sees() {
    let mut window = gate();
    window.key("Shift+F5").frames(30);
    assert!(window.shows("Game of the guest"));
    let frames_until_it_moves = |window: &mut EditorWindow| {
        let before = hero_xs(window.frames(60));
        window.set_key(Key::L, true);
        let frames = (0..60).position(|_| hero_xs(window.frames(1))[1] != before[1]).unwrap();
        assert_eq!(hero_xs(window.set_key(Key::L, false))[0], 0.0);
        frames
    };
    let quick = frames_until_it_moves(&mut window);
    let slider = window.center_of("Slider:Latency");
    window.drag(slider, slider + egui::vec2(300.0, 0.0));
    assert_eq!([quick, frames_until_it_moves(&mut window)], [3, 15]);
    assert_eq!(window.game().world().iter::<&Seat>().count(), 2);
}

#[test]
fn a_renamed_action_keeps_its_keys_for_the_second_seat() {
    let folder = crate::support::Folder::new(&[
        ("worlds/level.json", "{}"),
        ("game.json", "{ start: 'level', actions: { dash: 'Q' }, seats: [{ dash: 'E' }] }"),
    ]);
    assert_eq!(crate::support::run("weft", &["rename", &folder.file(""), "action", "dash", "roll"]).0, 0);
    assert_eq!(folder.json("game.json", "/seats/0/roll"), "E");
}
