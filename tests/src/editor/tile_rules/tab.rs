//! The tab of a file of tile rules.

use egui::{PointerButton, Pos2, vec2};
use serde_json::{Value as Json, json};

use super::{ART_SIZE, RULES, RULES_PATH, assert_no_problems, cave, cell_of, cells, click_tile};
use crate::support::EditorWindow;

fn tab(files: &[(&str, &str)]) -> EditorWindow {
    let mut window = cave(files);
    window.command("cave.tilerules");
    window
}

/// The file after a save.
fn text(window: &mut EditorWindow) -> String {
    window.key("Ctrl+S").folder.read(RULES_PATH)
}

/// The ids of the rules of each group.
fn order(window: &mut EditorWindow) -> Json {
    let groups = window.saved(RULES_PATH, "/groups");
    let ids = |group: &Json| Json::from_iter(group["rules"].as_array().unwrap().iter().map(|rule| rule["id"].clone()));
    groups.as_array().unwrap().iter().map(ids).collect()
}

/// A cell of the preview, which shows the cells from 7,7 to 9,10.
fn previewed(window: &EditorWindow, [x, y]: [u8; 2]) -> Pos2 {
    cell_of(window, "Preview of the rules", [3, 4], [x - 7, y - 7])
}

#[test]
fn each_edit_changes_only_its_own_text_and_is_one_undo_step() {
    let mut window = tab(&[]);
    window.click("ListItem:Walls, rule 1").click("Ask for water").click("Pattern cell 1,0");
    let asked =
        RULES.replace(r#""1,0",  "must": { "0,0": "wall" }"#, r#""1,0",  "must": { "0,0": "wall", "1,0": "water" }"#);
    assert_eq!(text(&mut window), asked);
    assert_eq!(text(window.fill("rule.chance", "50")), asked.replace(r#""chance": 1"#, r#""chance": 0.5"#));
    assert_eq!(text(window.key("Ctrl+Z")), asked);
    assert_eq!(text(window.click("Pattern cell 1,0")), RULES);
}

#[test]
fn a_pattern_grows_to_ask_about_far_cells_and_is_cropped() {
    let mut window = tab(&[]);
    window.click("ListItem:Walls, rule 2").click("Pattern of 7 by 7").click("Ask for any tile");
    window.right_click("Pattern cell -3,3").click("Pattern cell 1,1").right_click("Pattern cell 1,1");
    assert_eq!(window.saved(RULES_PATH, "/groups/1/rules/1/must_not"), json!({ "-3,3": "*", "1,1": "*" }));
    let rule = window.click("Pattern of 1 by 1").saved(RULES_PATH, "/groups/1/rules/1");
    assert_eq!(rule, json!({ "id": "rock", "must": { "0,0": "wall" }, "tiles": ["1,1"] }));
}

#[test]
fn tiles_and_stamps_are_picked_from_the_tileset() {
    const SHEET: &str = "Tiles for the rule";
    let mut window = tab(&[]);
    click_tile(window.click("ListItem:Walls, rule 2").click("Pick tiles"), SHEET, [2, 1]);
    click_tile(&mut window, SHEET, [1, 1]);
    window.drag(cell_of(&window, SHEET, ART_SIZE, [4, 0]), cell_of(&window, SHEET, ART_SIZE, [5, 1])).click("Done");
    window.click("Choice 1").click("Flip it across").click("Choice 1").click("Make it likelier");
    assert_eq!(window.saved(RULES_PATH, "/groups/1/rules/1/tiles"), json!(["2,1x", "2,1x", "4,0 5,0 / 4,1 5,1"]));
}

#[test]
fn rules_and_groups_are_dragged_into_order() {
    let mut window = tab(&[]);
    let mut drop = |from: &str, to: &str, shift: f32| {
        let [from, to] = [from, to].map(|name| window.center_of(&format!("ListItem:{name}")));
        order(window.drag(from, to + vec2(0.0, shift)))
    };
    assert_eq!(drop("Walls, rule 1", "Walls, rule 2", 9.0), json!([["tuft"], ["rock", "top"]]));
    assert_eq!(drop("Walls, rule 2", "Plants, rule 1", -9.0), json!([["top", "tuft"], ["rock"]]));
    assert_eq!(drop("Plants, rule 2", "Walls", 0.0), json!([["top"], ["tuft", "rock"]]));
    assert_eq!(drop("Walls", "Plants", -9.0), json!([["tuft", "rock"], ["top"]]));
    assert_eq!(
        order(window.right_click("ListItem:Plants, rule 1").click("Move up")),
        json!([["tuft", "rock", "top"], []])
    );
    assert_eq!(text(window.key("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z")), RULES);
}

#[test]
fn parts_are_added_duplicated_turned_off_renamed_and_deleted() {
    let mut window = tab(&[]);
    window.click("ListItem:Walls").key("Ctrl+D").fill("group.name", "Moss").fill("Add an option", "wet");
    window.click("Turn off Moss").click("Add a tile rule").click("ListItem:Moss, rule 2").key("Delete");
    let group = window.saved(RULES_PATH, "/groups/2");
    assert_eq!(
        (&group["name"], &group["options"], &group["enabled"]),
        (&json!("Moss"), &json!(["wet"]), &json!(false))
    );
    assert_eq!((&group["rules"][0]["must"], &group["rules"][1]["tiles"]), (&json!({ "0,0": "wall" }), &json!(["1,1"])));
    window.click("More settings section").click("Roll the seed").click("Add a group");
    assert!(window.saved(RULES_PATH, "/groups/3/rules/1/seed").as_i64().is_some_and(|seed| seed != 0));
    assert_no_problems(&mut window);
}

#[test]
fn the_preview_finds_a_tiles_rule_counts_its_cells_and_paints_in_the_world() {
    let mut window = tab(&[]);
    assert!(window.click_at(previewed(&window, [8, 9]), PointerButton::Primary).shows("It applies in 1 cell in"));
    window.key("Delete");
    assert_eq!(order(&mut window), json!([["tuft"], ["top"]]));
    window.click("Try wall");
    window.drag(previewed(&window, [7, 10]), previewed(&window, [9, 10]));
    assert!(window.click("Find the rule of a tile").shows("It applies in 3 cells in"));
    assert_eq!(cells(&mut window, "ground")["0,10"], ". . . . . . . 0,0 0,0 0,0");
    assert_eq!(cells(window.key("Ctrl+Z"), "ground")["0,10"], Json::Null);
}

#[test]
fn rules_that_no_layer_uses_are_tried_on_a_sample_which_no_file_holds() {
    let mut window = tab(&[("worlds/level.json", "{ entities: [] }")]);
    assert!(window.click("ListItem:Walls, rule 1").shows("It applies in 12 cells"));
    window.click("Try wall");
    window.click_at(cell_of(&window, "Preview of the rules", [12, 9], [0, 0]), PointerButton::Primary);
    assert!(window.shows("It applies in 13 cells") && !window.shows("unsaved"));
}

#[test]
fn renamed_rules_keep_their_tab_and_their_layers() {
    let mut window = tab(&[]);
    window.click("Rename asset assets/cave.tilerules.json").enter("assets/den.tilerules.json");
    assert_eq!(window.entity("look", "/components/auto_tiles/rules"), "assets/den.tilerules.json");
    assert!(window.shows("Preview of the rules"));
}

#[test]
fn seeded_clicks_drags_and_keys_in_the_tab_and_the_wizard_panic_nothing() {
    let odd = "{ tileset: 'assets/art.tileset.json', groups: [7, { id: 'a', rules: [{ id: 'x', must: { ' 4, 4': 'q', '9,9': 'q' }, tiles: ['900,0', 3] },
        {}, { id: 'y', tiles: '0,0 . / . 1,1', pivot: [0.5, 1], scatter: [900, 9], stack: true }] }, { id: 'b', rules: 'x' }, { id: 'a' }] }";
    let mut random = fastrand::Rng::with_seed(1);
    for rules in [RULES, odd, "{}"] {
        let mut window = tab(&[(RULES_PATH, rules)]);
        let area = egui::Rect::from_min_max(Pos2::new(340.0, 64.0), Pos2::new(1560.0, 1180.0));
        for _ in 0..100 {
            let mut targets = window.named_centers(&[]);
            targets.retain(|target| area.contains(*target) && (target.y < 860.0 || window.shows("Cancel the wizard")));
            let mut point = || random.choice(&targets).copied().unwrap_or(area.center());
            let (from, to) = (point(), point());
            match random.u8(..8) {
                0 => window.drag(from, to),
                1 => window.key(random.choice(["Delete", "Up", "Down", "Escape", "Ctrl+Z", "Ctrl+D"]).unwrap()),
                2 => window.enter(random.choice(["0", "9999", "-1", "x", "*"]).unwrap()),
                3 => window.click_at(from, PointerButton::Secondary),
                _ => window.click_at(from, PointerButton::Primary),
            };
        }
    }
}

#[test]
fn chance_and_opacity_are_typed_as_percentages() {
    let mut window = tab(&[]);
    window.click("ListItem:Walls, rule 2").click("More settings section");
    for (key, typed, written) in
        [("chance", "30%", 0.3), ("chance", "7", 0.07), ("chance", "*2", 0.14), ("opacity", "12.5 %", 0.125)]
    {
        let name = format!("rule.{key}");
        assert_eq!(window.scroll_to(&name).fill(&name, typed).saved(RULES_PATH, "/groups/1/rules/1")[key], written);
    }
}

#[test]
fn a_pattern_is_tried_before_it_has_a_tile_and_the_picker_leaves_the_preview_in_sight() {
    let mut window = tab(&[]);
    window.click("ListItem:Walls, rule 1").click("Add a tile rule");
    assert!(window.shows("With a tile it would apply in 2 cells") && window.shows("cave rules"));
    window.click("Pick tiles");
    let side = |name, sign: f32| window.center_of(name).x + sign * window.size_of(name).x / 2.0;
    assert!(side("Tiles for the rule", 1.0) < side("Preview of the rules", -1.0));
}

#[test]
fn undo_in_the_tab_of_an_asset_takes_back_the_last_step_of_the_project_and_says_which() {
    for asset in ["cave.tilerules", "art.tileset"] {
        let mut window = cave(&[]);
        window.key("B").click_world(super::at([0, 0])).command(asset).key("Ctrl+Z");
        assert!(window.shows("Undone: Paint values on ground"));
    }
}
