//! What is drawn over a world leaves it readable.

use egui::{Rect, Shape};

use crate::support::EditorWindow;

const SLIME: &str = "{ entities: [{ id: 'slime', components: { transform: { position: [320, 180] }, sprite: {},
    chase: { sight: 160 }, wander: { range: 64 }, drop: { scatter: 12 }, knockback: { distance: 14, height: 12 } } }] }";

/// The labels of reach handles that were last painted, each with its place.
fn labels(window: &EditorWindow) -> Vec<(String, Rect)> {
    let texts = window.harness.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
        Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect())),
        _ => None,
    });
    let starts = ["chase ", "wander ", "drop ", "knockback "];
    texts.filter(|(text, _)| starts.iter().any(|start| text.starts_with(start))).collect()
}

#[test]
fn the_labels_of_handles_keep_off_each_other_and_off_the_entity() {
    let mut window = EditorWindow::open(&[("worlds/level.json", SLIME)]);
    window.click("TreeItem:slime").settle();
    let entity = Rect::from_two_pos(window.world([304.0, 164.0]), window.world([336.0, 196.0]));
    let shown = labels(&window);
    assert!(shown.iter().any(|(text, _)| text == "chase sight 160"), "{shown:?}");
    for (index, (text, area)) in shown.iter().enumerate() {
        assert!(!area.intersects(entity), "{text}");
        assert!(shown[..index].iter().all(|(other, place)| other != text && !place.intersects(*area)), "{shown:?}");
    }
    let handle = window.world([332.0, 180.0]);
    let shown = labels(window.point(handle).settle());
    let count = |wanted: &str| shown.iter().filter(|(text, _)| text == wanted).count();
    assert_eq!(count("drop scatter 12") + count("knockback distance 14"), 1, "{shown:?}");
}

#[test]
fn a_game_that_fills_the_window_shows_the_selection_only_while_it_is_paused() {
    let has_outline = |window: &mut EditorWindow| {
        let selected = egui::epaint::ColorMode::Solid(egui::Color32::from_rgb(0x6c, 0xb2, 0xff));
        let mut shapes = window.settle().harness.output().shapes.iter();
        shapes.any(|clipped| matches!(&clipped.shape, Shape::Path(path) if path.stroke.color == selected))
    };
    let mut window = EditorWindow::open(&[("worlds/level.json", SLIME)]);
    assert!(has_outline(window.click("TreeItem:slime").key("F5")));
    assert!(!has_outline(window.key("F11")));
    assert!(has_outline(window.key("F9")));
}
