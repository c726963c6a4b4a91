//! What either side has renamed or moved.

use serde_json::json;

use super::{Desk, TILESET, coin, layer, ldtk, map, map_of, object};
use crate::engine::drawing::{BLUE, png};

#[test]
fn the_designers_renames_are_followed_so_nothing_comes_back_twice() {
    let desk = Desk::new();
    let chest = |id, gold, key| object(id, "Chest", 0, &[["gold", "int", gold], ["key", "object", key]]);
    desk.save("a.tmx", &map("1,0,0,0", &[coin(1, 0), chest(2, "1", "1")]));
    desk.rename("id", "a.object-1", "first");
    desk.rename("id", "a.ground", "floor");
    desk.rename("world", "a", "caves/deep");
    desk.rename("type", "Chest", "Box");
    desk.rename("field", "chest.gold", "coins");
    desk.rename("component", "chest", "loot");
    desk.rename("tag", "chest", "treasure");
    desk.rename("asset", "assets/tiled/tiles.png", "assets/rock.png");
    desk.rename("asset", "assets/tiled/tiles.tileset.json", "assets/rock.tileset.json");
    let paths = Vec::from_iter(desk.files().into_keys());

    // The second round goes by the names in the record, and the first by the log of renames.
    for (cells, gold) in [("1,1,0,0", "2"), ("1,1,1,0", "3")] {
        desk.0.write("tiles.png", png(2, &[BLUE, [gold.parse().unwrap(); 4]]));
        desk.save("a.tmx", &map(cells, &[coin(1, 5), chest(2, gold, "1"), chest(3, "9", "1")]));
        assert_eq!(Vec::from_iter(desk.files().into_keys()), paths);
        assert_eq!(desk.ids("caves/deep"), "first floor object-2 object-3 things");
        assert_eq!(desk.entity("caves/deep", "object-2", "/components/loot/coins").to_string(), gold);
        assert_eq!(desk.entity("caves/deep", "object-3", "/components/loot"), json!({ "coins": 9, "key": "first" }));
        assert_eq!(desk.entity("caves/deep", "object-3", "/type"), "Box");
        desk.check();
    }
    assert_eq!(desk.cells("caves/deep", "floor"), "0,0 0,0 0,0");

    // Another map means the same class.
    desk.save("b.tmx", &map("1,0,0,0", &[object(1, "Chest", 0, &[["gold", "int", "4"], ["lid", "bool", "true"]])]));
    assert_eq!(desk.entity("b", "object-1", "/components/loot"), json!({ "coins": 4, "lid": true }));
    assert_eq!(desk.names_in("entities"), ["Box.json", "Coin.json"]);
    assert_eq!(desk.json("entities/Box.json", "/tags"), json!(["treasure"]));
    assert_eq!(desk.names_in("assets"), ["rock.png", "rock.tileset.json"]);
}

#[test]
fn a_name_that_the_designer_has_given_is_not_taken_by_something_new() {
    let desk = Desk::new();
    desk.save("a.tmx", &map_of(&[TILESET, &layer(1, "ground", "1,0,0,0"), &super::things(&[coin(1, 0)])]));
    desk.rename("type", "Coin", "Gem");
    desk.edit_entities("a", |all| all.push(json!({ "id": "sky", "tags": ["mine"] })));
    let objects = super::things(&[coin(1, 0), object(2, "Gem", 0, &[])]);
    desk.save("a.tmx", &map_of(&[TILESET, &layer(1, "ground", "1,0,0,0"), &layer(2, "sky", "0,2,0,0"), &objects]));
    assert_eq!(["object-1", "object-2"].map(|id| desk.entity("a", id, "/type")), ["Gem", "Gem-2"]);
    assert_eq!((desk.entity("a", "sky", "/tags"), desk.cells("a", "sky_2")), (json!(["mine"]), json!(". 1,0")));
}

#[test]
fn a_layer_keeps_the_designers_work_when_the_source_renames_or_reorders_it() {
    let desk = Desk::new();
    let (low, high) = (layer(1, "rock", "1,1,0,0"), layer(2, "rock", "0,0,2,2"));
    desk.save("a.tmx", &map_of(&[TILESET, &low, &high, &layer(3, "sky", "2,2,2,0")]));
    desk.paint("a", "rock", "0,0 0,0 0,0");
    desk.edit_entities("a", |all| all.push(json!({ "id": "sun", "parent": "sky" })));
    let said = desk.save("a.tmx", &map_of(&[TILESET, &high, &low, &layer(3, "clouds", "2,2,2,2")]));
    assert!(said.contains("renamed 1 layer"), "{said}");
    assert_eq!(desk.cells("a", "rock"), "0,0 0,0 0,0");
    assert_eq!(desk.entity("a", "rock", "/components/tilemap/layer"), 1);
    assert_eq!(
        (desk.entity("a", "sun", "/parent"), desk.cells("a", "clouds")),
        (json!("clouds"), json!("1,0 1,0 1,0 1,0"))
    );
    assert_eq!(desk.ids("a").split(' ').count(), 4);
    desk.check();
}

#[test]
fn levels_are_added_renamed_and_removed() {
    let desk = Desk::new();
    let save = |levels: &[(&str, &str, [u8; 4])]| desk.save("p.ldtk", &ldtk(["walls", "water"], levels));
    save(&[("A", "a", [1, 0, 0, 0]), ("B", "b", [1, 1, 0, 0]), ("C", "c", [2, 0, 0, 0])]);
    desk.edit_entities("p/A", |all| all.push(json!({ "id": "hero" })));
    save(&[("Cave", "a", [2, 2, 2, 2]), ("C", "c", [2, 0, 0, 0]), ("D", "d", [1, 1, 0, 0])]);
    assert_eq!(desk.names_in("worlds/p"), ["C.json", "Cave.json", "D.json"]);
    assert!(desk.ids("p/Cave").contains("hero"));
    assert_eq!(desk.json("game.json", "/start"), "p/Cave");
    desk.check();

    desk.edit_entities("p/D", |all| all.push(json!({ "id": "bat" })));
    let said = desk.refused("p.ldtk", &ldtk(["walls", "water"], &[("Cave", "a", [2; 4])]));
    assert!(said.contains("The world p/D; in the project: changed (") && said.contains("source: deleted"), "{said}");
    desk.import("p.ldtk", &["--keep"]);
    assert_eq!(desk.names_in("worlds/p"), ["Cave.json", "D.json"]);
}

#[test]
fn a_type_keeps_the_designers_components_when_ldtk_renames_its_entity() {
    let desk = Desk::new();
    let save = |name: &str| {
        let mut project: serde_json::Value = serde_json::from_str(&ldtk(["a", "b"], &[("A", "a", [0; 4])])).unwrap();
        let fields = json!([{ "uid": 4, "identifier": "life", "__type": "Int" }]);
        project["defs"]["entities"] =
            json!([{ "uid": 3, "identifier": name, "width": 8, "height": 8, "fieldDefs": fields }]);
        let entity = json!({ "__identifier": name, "defUid": 3, "iid": "e", "px": [0, 0], "fieldInstances": [{ "defUid": 4, "__value": 7 }] });
        let layer =
            json!({ "__identifier": "Things", "__type": "Entities", "__gridSize": 8, "entityInstances": [entity] });
        project["levels"][0]["layerInstances"] = json!([layer]);
        desk.save("p.ldtk", &project.to_string())
    };
    save("Bat");
    desk.edit("entities/p/Bat.json", |bat| bat["components"]["health"] = json!({}));
    assert!(save("Owl").ends_with("again: renamed 1 component, 1 type\n"));
    assert_eq!([desk.names_in("entities"), desk.names_in("components")], [["p/Owl.json"], ["owl.json"]]);
    assert_eq!(desk.json("entities/p/Owl.json", "/components/health"), json!({}));
    assert_eq!(desk.entity("p/A", "bat-e", "/components/owl/life"), 7);
    desk.check();
}

#[test]
fn a_source_that_has_moved_is_known_again_and_another_of_its_name_is_not_taken_for_it() {
    let desk = Desk::new();
    let remove = |path: &str| std::fs::remove_file(desk.0.file(path)).unwrap();
    desk.save("a.tmx", &map("1,1,1,0", &[coin(1, 0)]));
    desk.edit_entities("a", |all| all.push(json!({ "id": "hero" })));
    remove("a.tmx");
    desk.0.write("maps/tiles.png", png(2, &[BLUE, BLUE]));
    assert!(desk.save("maps/a.tmx", &map("1,1,1,1", &[coin(1, 0)])).contains("moved from ../a.tmx to ../maps/a.tmx"));
    assert_eq!((desk.names_in("worlds"), desk.color("a")), (vec!["a.json".into()], BLUE));

    remove("maps/a.tmx");
    desk.save("a.tmx", &map("2,2,0,0", &[coin(1, 9)]));
    assert_eq!((desk.cells("a", "ground"), desk.cells("a-2", "ground")), (json!("0,0 0,0 0,0 0,0"), json!("1,0 1,0")));

    desk.0.write("maps/b.tmx", map("0,2,0,0", &[coin(1, 0)]));
    desk.import("maps/b.tmx", &["--moved-from", &desk.0.file("maps/a.tmx")]);
    assert_eq!(desk.names_in("worlds"), ["a-2.json", "b.json"]);
    assert_eq!((desk.ids("b").as_str(), desk.cells("b", "ground")), ("ground hero object-1 things", json!(". 1,0")));
    desk.check();
}

#[test]
fn files_that_were_moved_by_hand_are_found() {
    let desk = Desk::new();
    let chest = |name| object(1, "Chest", 0, &[["gold", "int", "1"], [name, "int", "2"]]);
    desk.save("a.tmx", &map("1,0,0,0", &[chest("lid")]));
    for (from, to) in
        [("components/chest.json", "components/loot/chest.json"), ("assets/tiled/tiles.png", "assets/art/tiles.png")]
    {
        desk.write(to, &desk.files()[from]);
        desk.delete(from);
    }
    desk.edit("assets/tiled/tiles.tileset.json", |tileset| tileset["image"] = json!("assets/art/tiles.png"));
    desk.0.write("tiles.png", png(2, &[BLUE, BLUE]));
    desk.save("a.tmx", &map("1,0,0,0", &[chest("key")]));
    assert_eq!((desk.names_in("components"), desk.color("a")), (vec!["loot/chest.json".into()], BLUE));
    desk.check();
}
