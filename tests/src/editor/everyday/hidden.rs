//! Nothing happens out of the designer's sight.

use serde_json::json;

use crate::support::EditorWindow;

const BAT: (&str, &str) = ("entities/bat.json", "{ components: { sprite: {}, health: {}, topdown: {} } }");

#[test]
fn keys_in_the_manual_leave_the_hidden_world_alone_but_undo_works() {
    let mut window = EditorWindow::open(&[BAT, ("worlds/level.json", "{ entities: [{ id: 'a', type: 'bat' }] }")]);
    window.click("TreeItem:a").key("ArrowRight F1 Backspace Ctrl+D ArrowRight");
    assert_eq!(window.saved("worlds/level.json", "/entities").as_array().unwrap().len(), 1);
    assert_eq!(window.position("a"), json!([1, 0]));
    assert_eq!(window.key("Ctrl+Z").position("a"), json!(null));
    assert_eq!(window.click("TreeItem:a").key("Delete").saved("worlds/level.json", "/entities"), json!([]));
}

#[test]
fn a_new_type_shows_in_a_filtered_matrix_and_only_fields_in_use_are_offered_for_pinning() {
    let mut window = EditorWindow::open(&[BAT]);
    assert!(window.choose("Pin fields", "speed").shows("bat topdown.speed"));
    window.choose("Filter by component", "health").key("Ctrl+T").enter("coin");
    assert!(window.shows("coin sprite") && window.shows("filters are cleared"));
}
