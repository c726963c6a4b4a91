//! The handles that show in the viewport how far a component acts.

use egui::PointerButton;
use serde_json::json;

use crate::support::EditorWindow;

/// A selected box of 32 px at 320,192, whose component `guard` has these fields.
fn guard(fields: &str) -> EditorWindow {
    let mut window = EditorWindow::open(&[
        ("components/guard.json", &format!("{{ fields: {{ {fields} }} }}")),
        (
            "worlds/level.json",
            "{ entities: [{ id: 'a', components: { transform: { position: [320, 192] }, sprite: {}, guard: {} } }] }",
        ),
    ]);
    window.click_world([320.0, 192.0]);
    window
}

#[test]
fn a_reach_is_dragged_by_its_rim_and_one_of_zero_is_dragged_out() {
    let mut window = guard("sight: { type: 'float', default: 100, max: 160, hint: 'reach' }");
    window.drag_world([406.6, 242.0], [448.0, 192.0]);
    assert_eq!(window.entity("a", "/components/guard"), json!({ "sight": 128 }));
    window.drag_world([430.9, 256.0], [600.0, 192.0]);
    assert_eq!(window.entity("a", "/components/guard"), json!({ "sight": 160 }), "the field's range holds");

    let mut window = guard("sight: { type: 'int', hint: 'reach' }");
    window.drag_world([375.4, 224.0], [320.0, 288.0]);
    assert_eq!(window.entity("a", "/components/guard"), json!({ "sight": 96 }));
    assert_eq!(window.position("a"), json!([320, 192]));
}

#[test]
fn a_width_has_a_handle_at_each_end_and_turns_with_a_direction() {
    let mut window = guard(
        "range: { type: 'float', default: 96, hint: 'across' }, way: { type: 'vec2', default: [1, 0], hint: 'aim' }",
    );
    window.drag_world([224.0, 192.0], [191.0, 150.0]);
    assert_eq!(window.entity("a", "/components/guard"), json!({ "range": 128 }));
    window.drag_world([360.0, 192.0], [322.0, 300.0]).drag_world([320.0, 320.0], [300.0, 272.0]);
    assert_eq!(window.entity("a", "/components/guard"), json!({ "range": 80, "way": [0, 1] }));
}

#[test]
fn a_height_is_measured_from_the_top_and_undone_in_one_step() {
    let mut window = guard("height: { type: 'float', default: 64, hint: 'rise' }");
    window.drag_world([304.0, 112.0], [310.0, 49.0]);
    assert_eq!(window.entity("a", "/components/guard"), json!({ "height": 128 }));
    assert_eq!(window.key("Ctrl+Z").entity("a", "/components/guard"), json!({}));
}

#[test]
fn an_aim_is_a_velocity_a_speed_or_an_angle() {
    for (field, tip, expected) in [
        ("type: 'vec2', unit: 'px/s', default: [400, 0]", 420.0, json!([-256, 256])),
        ("type: 'float', unit: 'px/s', default: 400", 420.0, json!(-256)),
        ("type: 'float', unit: '°'", 360.0, json!(135)),
    ] {
        let mut window = guard(&format!("shot: {{ {field}, hint: 'aim' }}"));
        window.drag_world([tip, 192.0], [256.0, 256.0]);
        assert_eq!(window.entity("a", "/components/guard/shot"), expected, "{field}");
    }
}

#[test]
fn a_route_gains_moves_and_loses_points() {
    let mut window = guard("stops: { type: 'list', of: { type: 'vec2' }, hint: 'route' }");
    window.drag_world([360.0, 192.0], [448.0, 192.0]).drag_world([472.0, 192.0], [448.0, 96.0]);
    assert_eq!(window.entity("a", "/components/guard/stops"), json!([[128, 0], [128, -96]]));
    window.drag_world([384.0, 192.0], [384.0, 256.0]).drag_world([448.0, 96.0], [480.0, 96.0]);
    assert_eq!(window.entity("a", "/components/guard/stops"), json!([[64, 64], [128, 0], [160, -96]]));
    window.click_at(window.world([448.0, 192.0]), PointerButton::Secondary);
    assert_eq!(window.entity("a", "/components/guard/stops"), json!([[64, 64], [160, -96]]));
}
