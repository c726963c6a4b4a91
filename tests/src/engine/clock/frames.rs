//! The frames between the steps of game time.

use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use super::{DOT, at_scale, drawn_at, frames_of_tick, play, set};
use crate::engine::drawing::draw;

#[test]
fn at_any_scale_each_frame_moves_on_by_the_same_distance() {
    let hud = "{ id: 'hud', components: { screen: {}, motion: { velocity: [60, 0] }, sprite: {} } }";
    for scale in [0.05, 0.3, 0.7, 1.0, 1.5, 4.0] {
        let mut play = at_scale(scale, &[DOT, hud]);
        for tick in 0..45 {
            for (index, frame) in frames_of_tick(&mut play, 3).iter().enumerate() {
                let ticks = tick as f32 + (index + 1) as f32 / 3.0;
                let [dot, hud] = ["dot", "hud"].map(|id| drawn_at(play.game(), frame, id).x);
                assert!((dot - ticks * scale).abs() < 1e-3, "at {scale} after {ticks} ticks: {dot}");
                assert!((hud - ticks).abs() < 1e-3);
                assert!((frame.passes[0].time - ticks * scale / 60.0).abs() < 1e-4);
                assert!((frame.passes[1].time - ticks / 60.0).abs() < 1e-4);
            }
        }
    }
}

#[test]
fn the_camera_particles_and_sizes_move_in_each_tick_of_slow_motion() {
    let grow = "rules: { list: [{ on: 'tick', do: [{ kind: 'add', field: 'camera.zoom', value: 0.1 },
        { kind: 'add', field: 'camera.rotation', value: 2 }, { kind: 'add', field: 'transform.scale.x', value: 0.1 }] }] }";
    let eye = format!(
        "{{ id: 'eye', components: {{ camera: {{ smoothing: 0.2 }}, sprite: {{}}, motion: {{ velocity: [90, 0] }}, {grow} }} }}"
    );
    let spark = "{ id: 'spark', components: { particles: { rate: 0, burst: 1, direction: 0, spread: 0 } } }";
    let mut play = at_scale(0.05, &[&eye, spark]);
    let seen = play.run(40).trace(45, |play| {
        let frame = play.game().render(&RenderOptions::default());
        let width = frame.passes[0].items[0].1.placement.matrix2.x_axis.x;
        [
            frame.camera.center.x,
            frame.camera.zoom,
            frame.camera.rotation,
            width,
            drawn_at(play.game(), &frame, "spark").x,
        ]
    });
    for pair in seen.windows(2) {
        assert!(pair[0].iter().zip(pair[1]).all(|(before, now)| now > *before), "{pair:?}");
    }
}

#[test]
fn a_picture_of_slow_motion_shows_what_lies_between_two_steps() {
    let fast = "{ components: { transform: { position: [0, 9] }, motion: { velocity: [6000, 0] }, sprite: { color: '#f00', size: [8, 8] } } }";
    let image = draw(at_scale(0.05, &[fast]).run(10));
    assert_eq!([50, 100].map(|x| image.pixel(x, 9)), [[255, 0, 0, 255], [255; 4]]);
}

#[test]
fn a_freeze_holds_the_picture_and_a_teleport_does_not_glide() {
    let jump =
        [("components/jump.json", "{}"), ("components/jump.rhai", "fn on_pressed() { teleport(this, vec2(100, 0)); }")];
    let mut play = play("clock: { scale: 0.1 }", &[&DOT.replace("sprite", "jump: {}, sprite")], &jump);
    set(play.run(15), "game.clock.frozen", Value::Bool(true));
    for frame in frames_of_tick(&mut play, 2) {
        assert!((drawn_at(play.game(), &frame, "dot").x - 1.5).abs() < 1e-3);
    }
    set(&mut play, "game.clock.frozen", Value::Bool(false)).press("fire").run(6);
    assert_eq!(drawn_at(play.game(), &play.game().render(&RenderOptions::default()), "dot").x, 100.0);
}
