//! The curves of the selected tracks.

use egui::{Modifiers, vec2};
use serde_json::json;

use super::{FILE, keys_of, sheet, sheet_with};

const START: &str = "Point of transform.rotation at 1 s";
const END: &str = "Point of transform.rotation at 2 s";

#[test]
fn a_point_is_dragged_in_time_and_value_and_shift_keeps_one_of_them() {
    let mut window = sheet();
    window.click("Track lid transform.rotation").click("Show curves");
    assert!(!window.shows("Point of transform.position"));
    let (start, end) = (window.center_of(START), window.center_of(END));
    window.drag(end, start.lerp(end, 0.5));
    let moved = keys_of(&mut window, 1)[1].clone();
    assert!(moved[0] == 1.5 && (moved[1].as_f64().unwrap() - 45.0).abs() < 0.5, "{moved}");
    window.key("Ctrl+Z").hold(Modifiers::SHIFT).drag(end, end + vec2(-40.0, 200.0)).hold(Modifiers::NONE);
    let lowered = keys_of(&mut window, 1)[1].clone();
    assert!(lowered[0] == 2 && lowered[1].as_f64().unwrap() < 80.0, "{lowered}");
}

#[test]
fn dragging_a_handle_turns_an_easing_into_a_curve_of_ones_own() {
    let mut window = sheet();
    window.click("Track lid transform.rotation").click("Show curves").click(START);
    let (start, end) = (window.center_of(START), window.center_of(END));
    window.drag(
        window.center_of("Handle 1 of transform.rotation after 1 s"),
        egui::pos2(start.lerp(end, 0.5).x, start.y),
    );
    let ease: [f64; 4] = serde_json::from_value(window.saved(FILE, "/tracks/1/keys/0/ease")).unwrap();
    assert!(ease.iter().zip([0.5, 0.0, 0.667, 0.667]).all(|(found, wanted)| (found - wanted).abs() < 0.01), "{ease:?}");
    assert_eq!(keys_of(&mut window, 1), json!([[1, 0], [2, 90]]));
}

#[test]
fn flat_huge_and_faulty_tracks_are_drawn_without_a_panic() {
    let mut window = sheet_with(
        "{ length: 0, tracks: [7, { id: 'a', field: 'transform.rotation', keys: [{ time: 0, value: 3e38 }, { time: 0, value: -3e38 }, 5, { time: -4 }] },
          { id: 'b', field: 'sprite.color', keys: [{ time: 86400, value: '#f00', ease: [9, 9] }] }, { id: 'b', kind: 'hold_input', keys: [{ seconds: 1e30 }] }] }",
    );
    window.click("Keys").key("Ctrl+A C Space K Space C Ctrl+D");
    assert!(window.shows("Track chest no field") && window.shows("Track chest sprite.color"));
}
