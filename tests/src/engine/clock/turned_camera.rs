//! A camera that is turned, and all that maps between its view and the world.

use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use super::{frames_of_tick, play, set};
use crate::engine::drawing::{RED, draw, draw_with};
use crate::support::Play;

const VIEW: Vec2 = Vec2::new(640.0, 360.0);

fn through(camera: &str, entities: &[&str]) -> Play {
    let eye = format!("{{ id: 'eye', components: {{ transform: {{ rotation: 30 }}, camera: {{ {camera} }} }} }}");
    let aim = [
        ("components/aim.json", "{}"),
        ("components/aim.rhai", "fn on_pressed() { this.transform.position = pointer(); }"),
    ];
    play("", &[&[eye.as_str()], entities].concat(), &aim)
}

fn camera(play: &Play) -> ViewPose {
    play.game().render(&RenderOptions::default()).camera
}

#[test]
fn a_camera_turns_with_its_entity_only_when_asked_to() {
    assert_eq!(camera(&through("", &[])).rotation, 0.0);
    assert_eq!(camera(&through("rotation: 15", &[])).rotation, 15.0);
    let turned = camera(&through("rotation: 60, turns_with_entity: true, offset: [0, -100]", &[]));
    assert_eq!(turned.rotation, 90.0);
    assert!(turned.to_view(Vec2::ZERO, VIEW).abs_diff_eq(Vec2::new(320.0, 280.0), 0.01));
}

#[test]
fn what_only_a_turned_view_reaches_is_drawn() {
    let below = "{ components: { transform: { position: [0, 300] }, sprite: { color: '#f00' } } }";
    let mut play = through("", &[below]);
    for _ in 0..3 {
        assert!(play.run(1).game().render(&RenderOptions::default()).passes[0].items.is_empty());
    }
    assert_eq!(draw(set(&mut play, "eye.camera.rotation", Value::Float(90.0))).pixel(620, 180), RED);
}

#[test]
fn it_turns_the_short_way_between_ticks() {
    let mut play = through("rotation: 170", &[]);
    set(play.run(2), "eye.camera.rotation", Value::Float(-170.0));
    let angles: Vec<_> =
        frames_of_tick(&mut play, 4).iter().map(|frame| frame.camera.rotation.rem_euclid(360.0)).collect();
    assert_eq!(angles, [175.0, 180.0, 185.0, 190.0]);
}

#[test]
fn no_corner_of_a_turned_view_leaves_the_limits() {
    let limits = "{ components: { transform: { position: [1000, 1000] }, camera_limits: { size: [2000, 2000] } } }";
    for degrees in (0..360).step_by(25) {
        let eye = camera(through(&format!("rotation: {degrees}"), &[limits]).run(2));
        let corners = Rect { min: Vec2::ZERO, max: VIEW }.corners().map(|corner| eye.to_world(corner, VIEW));
        assert!(Rect::around(corners).min.abs_diff_eq(Vec2::ZERO, 0.01), "at {degrees}");
    }
}

#[test]
fn scripts_and_buttons_find_the_pointer_where_it_is_seen() {
    let button = "{ id: 'button', components: { button: { size: [200, 20] }, rules: { list: [{ on: 'clicked', do: [{ kind: 'despawn' }] }] } } }";
    let mut play = through("rotation: 45", &[button, "{ id: 'aim', components: { transform: {}, aim: {} } }"]);
    play.input(|change| change.pointer = Some(Vec2::new(370.0, 230.0))).tap("click").assert_at("aim", [0.0, 70.7]);
    assert!(play.has("button"));
    play.input(|change| change.pointer = Some(Vec2::new(370.0, 130.0))).tap("click").assert_at("aim", [70.7, 0.0]);
    assert!(!play.has("button"));
}

#[test]
fn a_wrapped_backdrop_fills_a_turned_view() {
    let sky = "{ components: { sprite: { image: 'assets/a.png', size: [50, 50] }, parallax: { wrap_x: true, wrap_y: true } } }";
    let mut files = super::project(
        "",
        &["{ components: { transform: { position: [777, 333] }, camera: { rotation: 40 } } }", sky],
        &[],
    );
    files.insert(weft_engine::content::ProjectFile::new("assets/a.png", crate::engine::drawing::png(1, &[RED])));
    let image = draw(&Play::with(&Engine::new(|_| {}), files));
    assert_eq!([(0, 0), (639, 0), (0, 359), (639, 359)].map(|(x, y)| image.pixel(x, y)), [RED; 4]);
}

#[test]
fn an_observer_sees_the_screen_over_what_the_camera_shows() {
    let hud = "{ components: { screen: { anchor: 'top_left' }, sprite: { color: '#f00', size: [8, 8] } } }";
    let observer = Some((ViewPose::new(Vec2::ZERO, 0.25), Vec2::splat(200.0)));
    let image = draw_with(&through("rotation: 90", &[hud]), &RenderOptions { observer, ..Default::default() });
    assert_eq!(image.pixel(145, 20), RED);
}
