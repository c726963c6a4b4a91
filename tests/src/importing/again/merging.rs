//! What both sides have changed.

use serde_json::{Value as Json, json};

use super::{Desk, TILESET, coin, layer, ldtk, map, map_of, object, things};
use crate::engine::drawing::{BLUE, RED, png};
use crate::support::{Folder, run};

const TILES: &str = "assets/tiled/tiles.tileset.json";

#[test]
fn the_maps_changes_come_in_and_the_designers_stay() {
    let desk = Desk::new();
    desk.save("a.tmx", &map("1,1,0,0", &[coin(1, 0), coin(2, 10), coin(3, 20)]));
    desk.edit_entities("a", |all| all.push(json!({ "id": "hero" })));
    desk.edit_entity("a", "object-1", |coin| coin["components"]["health"] = json!({}));
    desk.paint("a", "ground", "0,0 0,0 . 1,0");
    desk.write("entities/Coin.json", "// Mine.\n{ tags: ['coin'], components: { health: {} } }");
    desk.edit(TILES, |tileset| tileset["tiles"] = json!({ "0,0": { "collision": "solid" } }));
    desk.write("assets/tiled/tiles.png", png(2, &[BLUE, BLUE]));

    let rich = object(4, "Coin", 30, &[["gold", "int", "5"]]);
    let said = desk.save("a.tmx", &map("2,1,1,0", &[coin(1, 5), coin(3, 20), rich]));
    let counts = "added 1 component, 1 object, 1 tile; changed 1 object, 1 tile, 1 type; removed 1 object";
    assert!(said.ends_with(&format!("imported a.tmx again: {counts}\n")), "{said}");
    assert_eq!(desk.ids("a"), "ground hero object-1 object-3 object-4 things");
    assert_eq!(desk.entity("a", "object-1", "/components/transform/position"), json!([6, 1]));
    assert_eq!(desk.entity("a", "object-1", "/components/health"), json!({}));
    assert_eq!(desk.cells("a", "ground"), "1,0 0,0 0,0 1,0");
    assert_eq!(desk.json("entities/Coin.json", "/components"), json!({ "health": {}, "coin": {} }));
    assert!(desk.files()["entities/Coin.json"].starts_with(b"// Mine."));
    assert_eq!((desk.json(TILES, "/tiles/0,0/collision"), desk.color("a")), (json!("solid"), BLUE));
    desk.check();

    let before = desk.files();
    assert!(desk.import("a.tmx", &[]).ends_with("imported a.tmx again: nothing has changed\n"));
    assert!(desk.files() == before);
}

#[test]
fn only_the_values_that_clash_go_by_the_flag_and_they_are_asked_once() {
    for (flag, position, cells, color) in [("--keep", 50, "1,0 0,0 0,0", BLUE), ("--overwrite", 6, ". 0,0 0,0", [9; 4])]
    {
        let desk = Desk::new();
        desk.save("a.tmx", &map("1,1,0,0", &[coin(1, 0)]));
        desk.edit_entity("a", "object-1", |coin| coin["components"]["transform"]["position"] = json!([50, 1]));
        desk.edit_entities("a", |all| all.push(json!({ "id": "hero" })));
        desk.paint("a", "ground", "1,0 0,0");
        desk.write("assets/tiled/tiles.png", png(2, &[BLUE, BLUE]));
        desk.0.write("tiles.png", png(2, &[[9; 4], RED]));
        let said = desk.refused("a.tmx", &map("0,1,1,0", &[coin(1, 5), coin(2, 9)]));
        let moved = "Coin (object-1) in a › transform › position; in the project: (50, 1); in the source: (6, 1)";
        for clash in [moved, "ground in a › 1 cell at (0, 0)", "The image tiles.png"] {
            assert!(said.contains(clash), "{said}");
        }
        let said = desk.import("a.tmx", &[flag]);
        assert_eq!(said.contains("changed 1 image, 1 object"), flag == "--overwrite", "{said}");
        assert_eq!(desk.ids("a"), "ground hero object-1 object-2 things");
        assert_eq!(desk.entity("a", "object-1", "/components/transform/position/0"), position);
        assert_eq!((desk.cells("a", "ground"), desk.color("a")), (json!(cells), color));
        assert!(desk.save("a.tmx", &map("0,1,1,0", &[coin(1, 5)])).ends_with("again: removed 1 object\n"));
    }
}

#[test]
fn painted_cells_and_collision_keep_their_tileset_when_two_of_one_name_swap_places() {
    let desk = Desk::new();
    desk.0.write("other/tiles.png", png(2, &[BLUE, RED]));
    let other = TILESET.replace("tiles.png", "other/tiles.png");
    let second = |tileset: &str| tileset.replace("firstgid=\"1\"", "firstgid=\"3\"");
    desk.save("a.tmx", &map_of(&[TILESET, &second(&other), &layer(1, "ground", "1,3,0,0")]));
    let tilesets = desk.entity("a", "ground", "/components/tilemap/tilesets");
    desk.paint("a", "ground", "0,0 1:0,0 1,0");
    desk.edit(tilesets[0].as_str().unwrap(), |tileset| tileset["tiles"] = json!({ "0,0": { "collision": "solid" } }));
    let before = desk.files();
    let said = desk.save("a.tmx", &map_of(&[&other, &second(TILESET), &layer(1, "ground", "3,1,0,2")]));
    assert!(said.ends_with("again: added 1 tile\n"), "{said}");
    assert_eq!(desk.entity("a", "ground", "/components/tilemap/tilesets"), json!([tilesets[1], tilesets[0]]));
    assert_eq!(desk.cells("a", "ground"), "1:0,0 0,0 1:1,0 1,0");
    assert!(desk.files().iter().all(|(path, bytes)| !path.starts_with("assets") || before[path] == *bytes));
}

#[test]
fn what_the_designer_has_deleted_stays_deleted_until_the_source_changes_or_needs_it() {
    let desk = Desk::new();
    let chest = |id, gold| object(id, "Chest", 0, &[["gold", "int", gold], ["key", "string", "red"]]);
    desk.save("a.tmx", &map("1,0,0,0", &[coin(1, 0), coin(2, 0), chest(3, "1")]));
    desk.edit_entities("a", |all| all.retain(|entity| entity["type"] != "Coin"));
    desk.delete("entities/Coin.json");
    desk.edit("components/chest.json", |chest| _ = chest["fields"].as_object_mut().unwrap().shift_remove("key"));
    desk.edit_entity("a", "object-3", |chest| chest["components"]["chest"] = json!({ "gold": 1 }));

    desk.save("a.tmx", &map("1,0,0,0", &[coin(1, 0), chest(4, "7"), chest(3, "2")]));
    assert_eq!(
        (desk.ids("a").as_str(), desk.names_in("entities")),
        ("ground object-3 object-4 things", vec!["Chest.json".into()])
    );
    assert_eq!(desk.entity("a", "object-4", "/components/chest"), json!({ "gold": 7 }));
    desk.check();

    let said = desk.refused("a.tmx", &map("1,0,0,0", &[coin(1, 8), chest(3, "2")]));
    assert!(said.contains("Coin (object-1) in a; in the project: deleted"), "{said}");
    assert!(desk.import("a.tmx", &["--overwrite"]).contains("The type Coin is back"));
    assert_eq!(desk.ids("a"), "ground object-1 object-3 things");
    desk.check();
}

#[test]
fn a_deleted_layer_is_no_clash_when_the_source_adds_a_layer_and_a_tileset_before_it() {
    let desk = Desk::new();
    let guide = layer(1, "guide", "1,1,0,0");
    desk.save("a.tmx", &map_of(&[TILESET, &guide]));
    desk.edit_entities("a", Vec::clear);
    let more = TILESET.replace(r#"firstgid="1" name="tiles""#, r#"firstgid="3" name="more""#);
    desk.save("a.tmx", &map_of(&[TILESET, &more, &layer(2, "sky", "0,0,3,3"), &guide]));
    assert_eq!(desk.ids("a"), "sky");
}

#[test]
fn tile_rules_merge_by_their_ids() {
    let rules = |ids: &str, chance: f64| {
        let rule = |id: char| json!({ "id": id.to_string(), "chance": if id == 'b' { chance } else { 1.0 } });
        json!({ "groups": [{ "id": "g", "rules": Vec::from_iter(ids.chars().map(rule)) }] })
    };
    let folder = Folder::new(&[]);
    for (name, side) in [("base", rules("abc", 1.0)), ("ours", rules("cmab", 1.0)), ("theirs", rules("bct", 0.5))] {
        folder.write(name, side.to_string());
    }
    assert_eq!(run("weft", &["merge", &folder.file("base"), &folder.file("ours"), &folder.file("theirs")]).0, 0);
    let merged = folder.json("ours", "/groups/0/rules");
    let ids = String::from_iter(merged.as_array().unwrap().iter().map(|rule| rule["id"].as_str().unwrap()));
    assert_eq!((ids.as_str(), &merged[3]["chance"]), ("ctmb", &json!(0.5)));
}

#[test]
fn what_the_source_has_dropped_goes_unless_it_was_changed_or_is_used() {
    let desk = Desk::new();
    let chest = |properties: &[[&str; 3]]| object(5, "Chest", 0, properties);
    let all = [["gold", "int", "1"], ["key", "int", "1"], ["lid", "int", "1"]];
    let objects = [
        object(1, "Bat", 0, &[["hp", "int", "1"]]),
        object(2, "Rat", 0, &[]),
        coin(3, 0),
        object(4, "", 0, &[]),
        chest(&all),
    ];
    desk.save("a.tmx", &map("1,0,0,0", &objects));
    desk.edit("entities/Rat.json", |rat| rat["components"] = json!({ "health": {} }));
    let door = json!({ "id": "gate", "components": { "door": { "world": "a", "at": "object-4" } } });
    let own = json!([{ "id": "c", "type": "Coin", "components": { "chest": { "key": 2 } } }, door]);
    desk.write("worlds/own.json", json!({ "entities": own }).to_string());

    let said = desk.save("a.tmx", &map_of(&[&things(&[chest(&all[..1])])]));
    assert_eq!(desk.ids("a"), "object-4 object-5 things", "{said}");
    assert_eq!(desk.names_in("entities"), ["Chest.json", "Coin.json", "Rat.json"]);
    assert_eq!((desk.names_in("components"), desk.names_in("assets")), (vec!["chest.json".into()], vec![]));
    assert_eq!(
        desk.json("components/chest.json", "/fields").as_object().unwrap().keys().collect::<Vec<_>>(),
        ["gold", "key"]
    );
    assert_eq!(said.matches("is gone from the source, but stays").count(), 4, "{said}");

    // A class that comes back is the one that the designer has changed.
    desk.save("a.tmx", &map_of(&[&things(&[chest(&all[..1]), object(6, "Rat", 0, &[])])]));
    assert_eq!(desk.names_in("entities"), ["Chest.json", "Coin.json", "Rat.json"]);
    assert_eq!(desk.json("entities/Rat.json", "/components"), json!({ "health": {} }));
}

#[test]
fn an_entity_never_loses_its_layer() {
    let desk = Desk::new();
    let ground = layer(1, "ground", "1,0,0,0");
    desk.save("a.tmx", &map("1,0,0,0", &[coin(1, 0)]));
    desk.edit_entities("a", |all| all.push(json!({ "id": "hero", "parent": "things" })));
    desk.save("a.tmx", &map_of(&[TILESET, &ground]));
    assert_eq!(desk.ids("a"), "ground hero things");

    desk.save("b.tmx", &map("1,0,0,0", &[coin(1, 0)]));
    desk.edit_entities("b", |all| all.truncate(1));
    assert_eq!(desk.refused("b.tmx", &map("1,0,0,0", &[coin(1, 0), coin(2, 0)])).matches("worlds/b.json").count(), 1);
    desk.import("b.tmx", &["--overwrite"]);
    assert_eq!(desk.ids("b"), "ground object-2 things");
    desk.check();
}

#[test]
fn a_file_that_was_read_before_and_is_broken_now_replaces_nothing_unasked() {
    let desk = Desk::new();
    desk.save("a.tmx", &map("1,0,0,0", &[]));
    desk.0.write("tiles.png", &png(2, &[RED, BLUE])[..30]);
    assert!(desk.refused("a.tmx", &map("1,1,0,0", &[])).contains("tiles.png was read the last time"));
    std::fs::remove_file(desk.0.file("tiles.png")).unwrap();
    assert!(desk.refused("a.tmx", &map("1,1,0,0", &[])).contains("--overwrite"));
    assert!(desk.import("a.tmx", &["--overwrite"]).contains("placeholder"));
    desk.0.write("tiles.png", png(2, &[BLUE, BLUE]));
    desk.import("a.tmx", &[]);
    assert_eq!(desk.color("a"), BLUE);
}

#[test]
fn the_solid_values_are_chosen_by_flags_and_remembered_through_a_rename() {
    let desk = Desk::new();
    let collisions = || {
        let tileset = desk.files().into_keys().find(|path| path.ends_with(".tileset.json")).unwrap();
        Json::from_iter(["0,0", "1,0"].map(|tile| desk.json(&tileset, &format!("/tiles/{tile}/collision"))))
    };
    let levels = [("A", "a", [1, 2, 0, 0])];
    assert!(desk.save("p.ldtk", &ldtk(["walls", "hedge"], &levels)).contains("`hedge` has the collision `sensor`"));
    assert_eq!(collisions(), json!(["solid", "sensor"]));
    desk.import("p.ldtk", &["--solid", "Hedge"]);
    assert_eq!(collisions(), json!(["sensor", "solid"]));
    desk.import("p.ldtk", &["--collision", "Ground.1=one_way"]);
    desk.save("p.ldtk", &ldtk(["stone", "bush"], &levels));
    assert_eq!(collisions(), json!(["one_way", "solid"]));
    let (status, said) = desk.try_import("p.ldtk", &["--solid", "lava"]);
    assert!(status == 2 && said.contains("it has Ground.stone, Ground.bush"), "{said}");
}
