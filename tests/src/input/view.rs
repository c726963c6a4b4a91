//! A view that follows the window's shape, and the player's choice of shake.

use egui::{pos2, vec2};
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use super::screen::PlayerScreen;
use crate::support::{Play, files};

const GROWING: (&str, &str) = ("game.json", "{ start: 'level', aspect: [1.0, 2.5] }");

fn size_at(screen: &mut PlayerScreen, width: f32, height: f32) -> [f32; 2] {
    screen.size = vec2(width, height);
    screen.frames(3).game().render(&RenderOptions::default()).size.to_array()
}

#[test]
fn the_view_grows_within_its_bounds_only_if_the_game_lets_it_and_a_rewind_shows_the_recorded_size() {
    let mut fixed = PlayerScreen::world("", &[]);
    assert_eq!(size_at(&mut fixed, 1600.0, 720.0), [640.0, 360.0]);
    assert!(!fixed.playtest().contains("view"));
    let mut screen = PlayerScreen::world("", &[GROWING]);
    assert_eq!(size_at(&mut screen, 1600.0, 720.0), [800.0, 360.0]);
    let wide = screen.view.run.position();
    assert_eq!(size_at(&mut screen, 3000.0, 720.0), [900.0, 360.0]);
    assert_eq!(size_at(&mut screen, 320.0, 240.0), [640.0, 480.0]);
    assert_eq!(size_at(&mut screen, 300.0, 900.0), [640.0, 640.0]);
    screen.view.set_paused(true);
    screen.view.run.seek(wide);
    assert_eq!(size_at(&mut screen, 300.0, 900.0), [800.0, 360.0]);
}

#[test]
fn anchors_limits_and_the_pointer_follow_the_size() {
    let mut screen = PlayerScreen::world(
        "{ components: { camera: { bounds_max: [2000, 2000] } } },
        { id: 'a', components: { screen: { anchor: 'right' }, transform: { position: [-20, 0] }, button: { size: [30, 30] }, aim: {} } }",
        &[
            GROWING,
            ("components/aim.json", "{ fields: { at: { type: 'int' } } }"),
            ("components/aim.rhai", "fn on_clicked() { this.aim.at = (pointer().x + view_size().x).round().to_int(); }"),
        ],
    );
    size_at(&mut screen, 1600.0, 720.0);
    assert_eq!(screen.game().render(&RenderOptions::default()).camera.center, Vec2::new(400.0, 180.0));
    assert_eq!(screen.click(pos2(1560.0, 360.0)).text("a.aim.at"), "1580");
    screen.assert_replays();
}

#[test]
fn with_no_camera_a_grown_view_keeps_its_middle_and_its_buttons() {
    let button = "{ components: { transform: { position: [10, 10] }, button: { size: [10, 10] }, rules: { list: [{ on: 'clicked', do: [{ kind: 'despawn' }] }] } }, id: 'a' }";
    let mut screen = PlayerScreen::world(button, &[GROWING]);
    size_at(&mut screen, 800.0, 360.0);
    assert_eq!(screen.game().render(&RenderOptions::default()).camera.center, Vec2::new(320.0, 180.0));
    assert!(screen.click(pos2(90.0, 10.0)).game().world().find("a").is_none());
}

#[test]
fn each_pane_of_a_split_screen_is_filled() {
    let cameras = "{ components: { camera: {} } }, { components: { camera: {}, seat: { number: 1 } } }";
    let mut screen = PlayerScreen::world(cameras, &[GROWING]);
    screen.key(egui::Key::J);
    assert_eq!(size_at(&mut screen, 1284.0, 482.0), [640.0, 480.0]);
    assert_eq!(screen.game().view(1), Vec2::new(640.0, 480.0));
}

#[test]
fn bad_bounds_are_errors_and_no_recorded_size_leaves_them() {
    for (aspect, problem) in [("[2, 1]", "narrowest shape first"), ("[0, 2]", "0.2"), ("'wide'", "expected")] {
        let game = format!("{{ start: 'level', aspect: {aspect} }}");
        let program = Engine::new(|_| {}).load(&files(&[("game.json", &game), ("worlds/level.json", "{}")]));
        assert!(program.diagnostics.iter().any(|error| error.text.contains(problem)), "{:?}", program.diagnostics);
    }
    let mut play = Play::with_more("", &[GROWING]);
    for (wanted, size) in
        [([1e30, -5.0], [900.0, 360.0]), ([f32::NAN, 500.0], [900.0, 360.0]), ([0.0, 0.0], [640.0, 360.0])]
    {
        assert_eq!(play.input(|change| change.view = Some(wanted.into())).run(1).game().view(0).to_array(), size);
    }
}

#[test]
fn the_setting_scales_the_shake_in_the_picture() {
    let offset = |factor: f32| {
        let game = format!("{{ start: 'level', components: {{ display: {{ shake: {factor} }} }} }}");
        let mut play = Play::with_more("{ id: 'eye', components: { camera: {} } }", &[("game.json", &game)]);
        let world = play.run(1).runner.game.world_mut();
        world.set_field(world.find("eye").unwrap(), "camera", "shake", &Value::Float(40.0));
        play.game().render(&RenderOptions::default()).camera.center.length().round()
    };
    assert_eq!([1.0, 0.25, 0.0].map(offset), [40.0, 10.0, 0.0]);
}
