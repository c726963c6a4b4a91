//! What the inspector shows, hides and rounds.

use egui::Key;
use serde_json::json;

use super::{LEVEL, running_position};
use crate::support::EditorWindow;

#[test]
fn the_heading_stays_in_view_and_a_new_component_is_scrolled_to() {
    let mut window = EditorWindow::open(&LEVEL);
    window.resize([1280.0, 720.0]).click("TreeItem:hero");
    let button = window.center_of("Add component");
    for name in ["wall_jump", "health"] {
        window.choose("Add component", name).frames(40);
        assert_eq!(window.center_of("Add component"), button);
        assert!((button.y..690.0).contains(&window.center_of(&format!("{name} section")).y), "{name}");
    }
    assert!(window.center_of("Entity name").y < button.y, "the rest has scrolled");
}

#[test]
fn engine_settings_are_behind_more_until_they_are_set_here_or_in_a_type() {
    let mut window = EditorWindow::open(&[
        ("components/gun.json", "{ fields: { shots: { type: 'int' }, jitter: { type: 'float', advanced: true } } }"),
        ("entities/hero.json", "{ components: { platformer: { coyote_time: 0.1 }, gun: {} } }"),
        LEVEL[1],
        LEVEL[2],
        LEVEL[3],
    ]);
    window.click("TreeItem:hero");
    let shown = |window: &EditorWindow| {
        ["gun.shots", "gun.jitter", "platformer._", "platformer.coyote_time", "platformer.jump_cut"]
            .map(|name| window.shows(name))
    };
    assert_eq!(shown(&window), [true, false, false, true, false]);
    assert_eq!(shown(window.click("More of gun")), [true, true, false, true, false]);
    assert_eq!(shown(window.click("More of gun")), [true, false, false, true, false]);
    window.click("More of platformer").fill("platformer.jump_cut", "0.2").click("More of platformer");
    assert!(window.shows("platformer.jump_cut") && !window.shows("platformer.jump_buffer"));
    assert_eq!(shown(window.key("F5 F9")), [true, false, false, true, true]);
    assert!(window.scroll_to("More of platformer").click("More of platformer").shows("platformer.coasting"));
    assert!(!window.shows("platformer._") && !window.shows("_waits"));
}

#[test]
fn a_world_shows_the_systems_that_matter_or_are_set_and_the_others_behind_more() {
    let mut window = EditorWindow::open(&[("worlds/level.json", "{ systems: { timer: { every: 2 } }, entities: [] }")]);
    let shown = |window: &EditorWindow| {
        ["physics.gravity", "timer.every", "physics.priority", "spawner section"].map(|name| window.shows(name))
    };
    assert_eq!(shown(&window), [true, true, false, false]);
    assert_eq!(shown(window.click("More of the system physics").click("More of the systems")), [true; 4]);
}

#[test]
fn a_running_number_is_rounded_to_read_and_exact_to_edit() {
    let mut window = EditorWindow::open(&LEVEL);
    window.click("TreeItem:hero").key("F5").set_key(Key::ArrowRight, true).frames(7).key("F9");
    let exact = running_position(&window, "hero").unwrap().x;
    let shown: f32 = window.value("transform.position.x").parse().unwrap();
    assert!(shown != exact && shown == (exact * 10.0).round() / 10.0, "{shown} for {exact}");
    assert_eq!(window.click("transform.position.x").value("transform.position.x").parse(), Ok(exact));
    window.key("Tab Tab Enter");
    assert!(!window.shows("Temporary") && window.shows("Saved"));
    assert_eq!(running_position(window.fill("transform.position.y", "50"), "hero").unwrap().to_array(), [exact, 50.0]);
    assert_eq!(window.position("hero"), json!([100, 100]));
}

#[test]
fn no_page_shows_an_id_that_the_editor_has_made() {
    let mut window = EditorWindow::open(&LEVEL);
    window.command("Show the messages").click("TreeItem:first coin");
    assert_eq!(window.value("Entity id"), "");
    window.key("F5").set_key(Key::ArrowRight, true).frames(40).key("F9").wait_for("collected from first coin");
    assert!(window.shows("first coin is not in the game at this moment") && !window.shows("d3i6a8n5"));
}
