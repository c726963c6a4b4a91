//! What an import says: about clashes, in its counts, and in its notes.

use serde_json::json;

use super::*;

#[track_caller]
fn says(said: &str, words: &str) {
    assert!(said.contains(words), "{said}");
}

fn slime(id: u32, x: i64, hp: &str) -> String {
    object(id, "Slime", x, &[["hp", "int", hp]])
}

#[test]
fn a_clash_of_cells_says_where_they_are_and_what_each_side_has() {
    let desk = Desk::new();
    desk.save("a.tmx", &map("1,0,0,0", &[]));
    desk.paint("a", "ground", "1,0 0,0x");
    let said = desk.refused("a.tmx", &map("0,2,0,0", &[]));
    says(&said, "2 cells at (0, 0), (1, 0); in the project: tile 1,0, tile 0,0x; in the source: erased, tile 1,0");

    let other = TILESET.replace(r#"name="tiles""#, r#"name="deco""#);
    let later = TILESET.replace(r#"firstgid="1""#, r#"firstgid="3""#);
    let said = desk.refused("a.tmx", &map_of(&[&other, &later, &layer(1, "ground", "3,2,0,0")]));
    says(&said, "1 cell at (1, 0); in the project: tile 0,0x of tiles; in the source: tile 1,0 of deco");
}

#[test]
fn a_clash_of_many_cells_gives_their_area() {
    let desk = Desk::new();
    let wide = |cells| map(cells, &[]).replace(r#"width="4""#, r#"width="6""#);
    desk.save("a.tmx", &wide("1,0,0,0,0,0"));
    desk.paint("a", "ground", "0,0 0,0 0,0 0,0 0,0 0,0");
    says(&desk.refused("a.tmx", &wide("1,2,2,2,2,2")), "5 cells from (1, 0) to (5, 0), first at (1, 0), (2, 0),");
}

#[test]
fn a_clash_with_a_deletion_says_what_the_other_side_changed_and_a_flag_says_what_it_settled() {
    let desk = Desk::new();
    desk.save("a.tmx", &map("1,0,0,0", &[slime(1, 0, "4"), slime(2, 0, "4"), slime(3, 0, "4")]));
    desk.edit_entity("a", "object-1", |slime| slime["components"]["slime"]["hp"] = json!(40));
    desk.edit_entities("a", |all| all.retain(|entity| entity["id"] != "object-2"));
    let said = desk.refused("a.tmx", &map("1,0,0,0", &[slime(2, 5, "4"), slime(3, 0, "4")]));
    let mine = "in the project: changed (slime › hp from 4 to 40); in the source: deleted";
    says(&said, mine);
    says(&said, "in the project: deleted; in the source: changed (transform › position from (1, 1) to (6, 1))");

    let said = desk.import("a.tmx", &["--keep"]);
    says(&said, "kept your side of 2 clashes:\n");
    says(&said, mine);
    says(&said, "again: nothing else has changed");
    assert!(!desk.import("a.tmx", &["--keep"]).contains("clash"));

    desk.delete("worlds/a.json");
    let said = desk.refused("a.tmx", &map("1,2,2,0", &[slime(2, 5, "4"), slime(3, 0, "4"), slime(4, 0, "4")]));
    says(&said, "in the source: changed (2 cells of ground, object-4 added)");
    says(&desk.import("a.tmx", &["--overwrite"]), "took the source's side of 1 clash:");
}

#[test]
fn a_deleted_object_that_the_source_now_uses_names_its_user() {
    let desk = Desk::new();
    let switch = |target| object(2, "Switch", 0, &[["opens", "object", target]]);
    desk.save("a.tmx", &map("1,0,0,0", &[coin(1, 0), switch("0")]));
    desk.edit_entities("a", |all| all.retain(|entity| entity["id"] != "object-1"));
    let said = desk.refused("a.tmx", &map("1,0,0,0", &[coin(1, 0), switch("1")]));
    says(&said, "in the project: deleted; in the source: kept (used by Switch (object-2) in a)");
}

#[test]
fn long_texts_that_start_alike_are_shown_where_they_differ() {
    let desk = Desk::new();
    let text = |end: &str| format!("Whoever enters the castle must first find the {end}");
    let sign = |end| map("1,0,0,0", &[object(1, "Plaque", 0, &[["words", "string", &text(end)]])]);
    desk.save("a.tmx", &sign("key"));
    desk.edit_entity("a", "object-1", |sign| sign["components"]["plaque"]["words"] = json!(text("lamp")));
    let said = desk.refused("a.tmx", &sign("sword"));
    says(&said, "find the lamp); in the source");
    says(&said, "find the sword)");
}

#[test]
fn an_object_with_a_child_and_an_int_grid_cell_are_counted_as_what_they_are() {
    let desk = Desk::new();
    desk.save("a.tmx", &map("1,0,0,0", &[coin(1, 0)]));
    desk.edit_entities("a", |all| all.push(json!({ "id": "shine", "parent": "object-1" })));
    says(&desk.save("a.tmx", &map("1,0,0,0", &[coin(1, 2)])), "again: changed 1 object\n");
    desk.rename("id", "a.object-1", "prize");
    says(&desk.save("a.tmx", &map("1,0,0,0", &[coin(1, 3)])), "again: changed 1 object\n");

    let level = |cells| ldtk(["walls", "hedge"], &[("A", "a", cells)]);
    says(&desk.save("p.ldtk", &level([1, 2, 0, 0])), "2 IntGrid cells");
    says(&desk.save("p.ldtk", &level([0, 2, 1, 1])), "again: added 2 IntGrid cells; removed 1 IntGrid cell\n");
}

#[test]
fn a_note_is_listed_once_and_then_counted() {
    let desk = Desk::new();
    let coin = |names: &[&str]| {
        map("1,0,0,0", &[object(1, "Coin", 0, &Vec::from_iter(names.iter().map(|name| [*name, "file", "a.ogg"])))])
    };
    says(&desk.save("a.tmx", &coin(&["sound"])), "`sound` comes in as text");
    let before = desk.files();
    let said = desk.import("a.tmx", &[]);
    assert_eq!(said, "1 earlier note still holds; --all-notes lists all\nimported a.tmx again: nothing has changed\n");
    says(&desk.import("a.tmx", &["--all-notes"]), "`sound` comes in as text");
    assert!(desk.files() == before);

    let said = desk.save("a.tmx", &coin(&["sound", "song"]));
    assert!(said.contains("`song`") && !said.contains("`sound`") && said.contains("1 earlier note"), "{said}");

    // This adds a note and changes no file of the game.
    let skewed = coin(&["sound", "song"]).replace("orthogonal", "oblique");
    says(&desk.save("a.tmx", &skewed), "its skew is left out");
    says(&desk.import("a.tmx", &[]), "3 earlier notes still hold");

    says(&desk.save("p.ldtk", &ldtk(["walls", "hedge"], &[("A", "a", [1, 2, 0, 0])])), "going by its name, `hedge`");
    assert!(!desk.import("p.ldtk", &[]).contains("warning"));
}

#[test]
fn a_file_that_is_still_missing_is_named_each_time() {
    let desk = Desk::new();
    desk.save("a.tmx", &map("1,0,0,0", &[]).replace("tiles.png", "gone.png"));
    says(&desk.import("a.tmx", &[]), "gone.png");
}

#[test]
fn a_note_with_a_path_is_no_news_in_a_clone() {
    let desk = Desk::new();
    desk.0.write("a.tmx", map("1,0,0,0", &[]));
    let world =
        json!({ "maps": [{ "fileName": "a.tmx", "x": 0, "y": 0 }], "properties": [{ "name": "a", "value": 1 }] });
    says(&desk.save("all.world", &world.to_string()), "the properties of the world itself");
    let clone = Desk::new();
    clone.0.write("a.tmx", map("1,0,0,0", &[]));
    for (path, bytes) in desk.files() {
        clone.write(&path, bytes);
    }
    says(&clone.save("all.world", &world.to_string()), "1 earlier note still holds");
    assert!(clone.files() == desk.files());
}

#[test]
fn the_map_of_a_working_door_needs_no_note() {
    let desk = Desk::new();
    for (name, other) in [("a.tmx", "b.tmx"), ("b.tmx", "a.tmx")] {
        desk.0.write(name, map("1,0,0,0", &[object(1, "Door", 0, &[["map", "file", other]])]));
    }
    let maps = json!({ "maps": [{ "fileName": "a.tmx", "x": 0, "y": 0 }, { "fileName": "b.tmx", "x": 4, "y": 0 }] });
    let said = desk.save("all.world", &maps.to_string());
    assert!(said.contains("2 doors") && !said.contains("comes in as text"), "{said}");
}

#[test]
fn a_smaller_tileset_names_the_cells_that_lose_their_tiles() {
    let desk = Desk::new();
    desk.save("a.tmx", &map("1,0,0,0", &[]));
    desk.paint("a", "ground", "0,0 1,0x 1,0");
    let rules = json!([{ "id": "rule-1", "tiles": ["0,0"] }, { "id": "rule-2", "tiles": ["0,0", "1,0"] }]);
    let rules = json!({ "tileset": "assets/tiled/tiles.tileset.json", "groups": [{ "id": "all", "rules": rules }] });
    desk.write("assets/moss.tilerules.json", rules.to_string());
    desk.0.write("tiles.png", png(1, &[RED]));
    let small = map("1,0,0,0", &[]).replace(r#"tilecount="2" columns="2""#, r#"tilecount="1" columns="1""#);
    let said = desk.save("a.tmx", &small.replace(r#"width="2""#, r#"width="1""#));
    says(&said, "The tileset tiles has lost the tile 1,0, so 2 cells of ground in a, the first at (1, 0), are drawn");
    says(&said, "The rule set moss has 1 rule with tiles that tiles.tileset.json has lost, such as 1,0");
    assert_eq!(desk.cells("a", "ground"), "0,0 1,0x 1,0");

    let level = |cells| ldtk(["walls", "hedge"], &[("A", "a", cells)]);
    desk.save("p.ldtk", &level([1, 0, 0, 0]));
    desk.paint("p/A", "ground", "0,0 1,0");
    let mut project: Json = serde_json::from_str(&level([1, 0, 0, 0])).unwrap();
    project["defs"]["layers"][0]["intGridValues"].as_array_mut().unwrap().pop();
    says(&desk.save("p.ldtk", &project.to_string()), "has lost the tile 1,0, so the cell (1, 0) of ground in p/A is");
}

#[test]
fn a_source_in_assets_is_told_that_its_image_is_exported_too() {
    let desk = Desk::new();
    assert!(!desk.save("a.tmx", &map("1,0,0,0", &[])).contains("exported"));
    desk.write("assets/src/tiles.png", png(2, &[BLUE, RED]));
    let said = desk.save("game/assets/src/b.tmx", &map("1,0,0,0", &[]));
    says(&said, "image assets/src/tiles.png lies in assets/, so it will be exported too");
}
