//! Picking under a camera that is turned.

use egui::PointerButton;
use serde_json::json;
use weft_engine::prelude::Vec2;

use super::{in_game, running_position};
use crate::support::EditorWindow;

/// What lies below the middle of the world is seen to the right of it.
const TURNED: [(&str, &str); 1] = [(
    "worlds/level.json",
    "{ entities: [{ id: 'eye', components: { transform: { position: [320, 180] }, camera: { rotation: 90 } } },
        { id: 'rock', components: { transform: { position: [320, 288] }, sprite: {} } },
        { id: 'hud', components: { transform: { position: [0, -100] }, screen: { anchor: 'center' }, sprite: {} } }] }",
)];

#[test]
fn in_a_paused_game_things_are_picked_boxed_and_dragged_where_they_are_seen() {
    let mut window = EditorWindow::open(&TURNED);
    window.key("F5").frames(5).key("F9");
    window.drag(in_game(&window, [428.0, 180.0]), in_game(&window, [428.0, 244.0]));
    assert_eq!(running_position(&window, "rock"), Some(Vec2::new(256.0, 288.0)));
    window.click_at(in_game(&window, [320.0, 80.0]), PointerButton::Primary).key("Delete");
    assert_eq!(running_position(&window, "hud"), None);
    window.drag(in_game(&window, [500.0, 300.0]), in_game(&window, [400.0, 220.0])).key("Delete");
    assert_eq!(running_position(&window, "rock"), None);
}

#[test]
fn in_the_edit_view_the_screen_lies_in_the_turned_frame_of_the_camera() {
    let mut window = EditorWindow::open(&TURNED);
    window.command("Zoom to 100%");
    window.click_world([420.0, 180.0]).key("Delete");
    assert_eq!(window.entity("hud", "/id"), json!(null));
    assert_eq!(window.entity("rock", "/id"), json!("rock"));
}
