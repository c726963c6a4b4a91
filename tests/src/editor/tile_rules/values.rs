//! Values are renamed, recoloured and deleted.

use serde_json::json;

use super::{LEVEL, RULES, RULES_PATH, VALUES, assert_no_problems, at, cave, cells, project};
use crate::support::EditorWindow;

#[test]
fn a_rename_lists_each_rule_once_and_reaches_the_group_of_that_name() {
    let mut window = cave(&[(RULES_PATH, &RULES.replace("Walls", "wall"))]);
    window.key("B").right_click("Value wall").click("Rename the value");
    assert!(["The group wall", "wall, rule 2", "The tileset values"].iter().all(|row| window.shows(row)));
    // A name that two rows have cannot be found.
    assert!(window.size_of("wall, rule 1").x > 0.0);
    let groups = window.enter("stone").saved(RULES_PATH, "/groups");
    assert_eq!([&groups[0]["name"], &groups[1]["name"]], ["Plants", "stone"]);
}

#[test]
fn a_value_is_recoloured_in_its_own_image_or_gets_one() {
    let pixel = |window: &mut EditorWindow, path| {
        *image::open(window.key("Ctrl+S").folder.file(path)).unwrap().to_rgba8().get_pixel(8, 8)
    };
    let mut window = cave(&[]);
    window.key("B").right_click("Value wall").click("Colour 3");
    let first = pixel(&mut window, "assets/values-wall.png");
    assert_ne!(pixel(window.right_click("Value wall").click("Colour 5"), "assets/values-wall.png"), first);
    assert_eq!(pixel(window.key("Ctrl+Z"), "assets/values-wall.png"), first);
    assert_eq!(window.saved(VALUES, "/tiles/0,0/image"), "assets/values-wall.png");
    assert_no_problems(&mut window);
}

#[test]
fn a_deleted_value_leaves_all_worlds_and_takes_its_rules_along() {
    let rules = RULES
        .replace(r#""0,-1": "wall""#, r#""0,-1": "wall", "1,0": "water""#)
        .replace(r#""0,1": "wall""#, r#""0,1": "water""#);
    let mut window = cave(&[(RULES_PATH, &rules), ("worlds/den.json", &LEVEL.replace(". 0,0", ". 1,0"))]);
    window.command("level").key("B").click("Value water").click_world(at([0, 0]));
    window.right_click("Value water").click("Delete the value");
    assert!(window.shows("2 cells of ground in den") && window.shows("the 1 rule that"));
    assert!(!window.key("Enter").shows("Value water"));
    assert_eq!(cells(&mut window, "ground").as_object().unwrap().len(), 2);
    assert!(
        !window.folder.read("worlds/den.json").contains("1,0") && !window.folder.read(RULES_PATH).contains("water")
    );
    assert_eq!(window.saved(RULES_PATH, "/groups/0/rules/0/id"), json!("top"));
    assert_no_problems(&mut window);
    assert_eq!(window.key("Ctrl+Z Ctrl+S").folder.read(RULES_PATH), rules);
}

#[test]
fn the_last_value_is_deleted_with_its_image_and_undo_brings_both_back() {
    let mut window = EditorWindow::on(project(&[]));
    let image = window.folder.path().join("assets/art-values-wall.png");
    window.command("New layer by rule").click("Make the layer").click_world(at([0, 0])).key("Ctrl+S");
    assert!(window.right_click("Value wall").click("Delete the value").key("Enter Ctrl+S").shows("No values yet"));
    assert!(!image.exists());
    assert!(window.key("Ctrl+Z Ctrl+S").shows("Value wall") && image.exists());
}
