//! History names the entity and the change.

use egui::vec2;
use egui_kittest::kittest::Queryable;

use super::LEVEL;
use crate::support::EditorWindow;

type Edit = fn(&mut EditorWindow) -> &mut EditorWindow;

/// Makes each edit after `prepare`, and expects it to be one step with this title.
fn check(prepare: Edit, cases: &[(Edit, &str)]) {
    let mut window = EditorWindow::open(&LEVEL);
    for (edit, title) in cases {
        edit(prepare(&mut window)).key("Ctrl+Z");
        let status = window.harness.get_by_label_contains("Undone: ").value();
        assert_eq!(status, Some(format!("Undone: {title}")));
        assert!(window.shows("Saved"), "{title} is one step");
    }
}

#[test]
fn an_edit_in_the_inspector_tells_whose_value_it_changed_and_how() {
    check(
        |window| window.click("TreeItem:hero"),
        &[
            (|window| window.fill("platformer.jump_height", "40"), "hero: jump_height 64 to 40"),
            (|window| window.fill("platformer.speed", "*1.5"), "hero: platformer.speed 100 to 150"),
            (|window| window.fill("transform.position.x", "7.5"), "hero: position.x 100 to 7.5"),
            (|window| window.click("collider.sensor"), "hero: sensor on"),
            (|window| window.choose("collider.shape", "circle"), "hero: collider.shape box to circle"),
            (|window| window.click("Revert transform.position"), "hero: revert position"),
            (|window| window.choose("Add component", "health"), "Add health to hero"),
            (|window| window.click("Remove sprite"), "Remove sprite from hero"),
            (|window| window.choose("Add a tag", "brave"), "hero: add the tag brave"),
            (|window| window.fill("Entity name", "Ada"), "Rename hero to Ada"),
            (|window| window.choose("type", "egg"), "hero: type hero to egg"),
            (|window| window.key("Escape").fill("physics.gravity.y", "500"), "level: physics.gravity.y 980 to 500"),
        ],
    );
}

#[test]
fn an_edit_in_the_viewport_names_the_entities() {
    check(
        |window| window.click("TreeItem:first coin"),
        &[
            (|window| window.key("Delete"), "Delete first coin"),
            (|window| window.key("Ctrl+D"), "Duplicate first coin"),
            (|window| window.key("Ctrl+A").drag_world([150.0, 100.0], [182.0, 36.0]), "Move 5 entities"),
            (|window| window.drag_world([166.0, 100.0], [198.0, 100.0]), "Resize first coin"),
            (|window| window.key("Ctrl+]"), "Bring first coin to the front"),
        ],
    );
}

#[test]
fn an_edit_in_the_matrix_names_its_rows_and_columns() {
    check(
        |window| window.click("egg sprite"),
        &[
            (|window| window.click("egg pickup"), "Add pickup to egg"),
            (|window| window.key("Shift+Up Delete"), "Remove sprite from 2 types"),
            (
                |window| window.click("ColumnHeader:platformer").click("hero platformer.jump_height").enter("/2"),
                "hero: jump_height 64 to 32",
            ),
        ],
    );
}

#[test]
fn a_drag_is_one_step_from_the_value_that_it_began_with() {
    let mut window = EditorWindow::open(&LEVEL);
    let at = window.click("TreeItem:hero").center_of("platformer.jump_height");
    let end = window.drag(at, at + vec2(40.0, 0.0)).value("platformer.jump_height").replace(" px", "");
    let again = window.drag(at, at + vec2(40.0, 0.0)).value("platformer.jump_height").replace(" px", "");
    window.command("Show the history");
    assert!(window.shows(&format!("hero: jump_height 64 to {end}")) && window.shows(&format!("{end} to {again}")));
    assert!(window.key("Ctrl+Z Ctrl+Z").shows("Saved"));
}
