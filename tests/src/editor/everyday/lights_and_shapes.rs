//! Lights, lines and polygons in the edit view.

use serde_json::json;

use crate::support::{EditorWindow, Folder};

#[test]
fn a_line_is_picked_by_its_shape_and_has_handles_for_its_points() {
    let mut window = EditorWindow::open(&[(
        "worlds/level.json",
        "{ entities: [{ id: 'floor', components: { transform: { position: [256, 96] }, sprite: {} } },
            { id: 'rope', components: { transform: { position: [96, 64] }, line: { points: [[0, 0], [192, 192]] } } }] }",
    )]);
    assert_eq!(window.click_world([256.0, 96.0]).value("Entity id"), "floor");
    assert_eq!(window.click_world([140.0, 108.0]).value("Entity id"), "rope");
    window.drag_world([192.0, 160.0], [160.0, 192.0]).drag_world([288.0, 256.0], [320.0, 224.0]);
    assert_eq!(window.entity("rope", "/components/line/points"), json!([[0, 0], [64, 128], [224, 160]]));
}

#[test]
fn a_light_has_a_marker_and_a_handle_for_its_radius() {
    let mut window = EditorWindow::open(&[(
        "worlds/level.json",
        "{ entities: [{ id: 'lamp', components: { transform: { position: [160, 96] }, light: { offset: [32, 0] } } }] }",
    )]);
    window.click_world([160.0, 96.0]).drag_world([192.0 + 110.9, 96.0 + 64.0], [192.0, 160.0]);
    assert_eq!(window.entity("lamp", "/components/light/radius"), json!(64));
}

#[test]
fn a_dark_world_can_be_edited_with_the_lights_turned_off_in_the_view() {
    let folder = Folder::new(&[(
        "worlds/level.json",
        "{ systems: { draw: { ambient: '#000' } },
           entities: [{ components: { transform: { position: [200, 200] }, sprite: { size: [90, 90] } } }] }",
    )]);
    let mut window = EditorWindow::for_pictures(folder, true);
    let brightness = |window: &mut EditorWindow| {
        let at = window.frames(3).world([200.0, 200.0]);
        window.harness.render().unwrap().get_pixel(at.x as u32, at.y as u32).0[0]
    };
    assert!(brightness(&mut window) < 40);
    assert!(brightness(window.click("Lights and view effects")) > 220);
}
