//! Imports that would lose work, or leave a project that does not start.

use serde_json::{Value as Json, json};

use super::{Desk, coin, map, object};

fn world_file(maps: &[&str]) -> String {
    let entry = |(index, map)| json!({ "fileName": map, "x": index * 4, "y": 0, "width": 4, "height": 1 });
    json!({ "type": "world", "maps": Vec::from_iter(maps.iter().enumerate().map(entry)) }).to_string()
}

fn room(cells: &str, leads_to: &str) -> String {
    map(cells, &[object(1, "Door", 0, &[["map", "file", leads_to]])])
}

fn chests(kind: &str, values: &[&str]) -> String {
    let chest = |(gold, id): (&&str, u32)| object(id, "Chest", id.into(), &[["gold", kind, gold]]);
    map("1,0,0,0", &Vec::from_iter(values.iter().zip(1..).map(chest)))
}

fn gold(desk: &Desk, world: &str, id: &str) -> Json {
    desk.entity(world, id, "/components/chest/gold")
}

fn own_chest(gold: Json) -> Json {
    json!({ "id": "own", "type": "Chest", "components": { "chest": { "gold": gold } } })
}

#[test]
fn a_file_with_a_typo_stops_the_import_whatever_the_flags_and_nothing_is_lost() {
    for path in ["worlds/a.json", "entities/Coin.json", "assets/tiled/tiles.tileset.json"] {
        let desk = Desk::new();
        desk.save("a.tmx", &map("1,0,0,0", &[coin(1, 0)]));
        let good = desk.files()[path].clone();
        desk.write(path, "{\n  \"a\": [1 2 }");
        let said = desk.refused("a.tmx", &map("1,1,0,0", &[coin(1, 0)]));
        assert!(said.contains(&format!("{path} cannot be read (line 2, column")), "{said}");
        let before = desk.files();
        for flag in ["--keep", "--overwrite", "--keep-both"] {
            assert!(desk.try_import("a.tmx", &[flag]).0 == 1 && desk.files() == before, "{flag}");
        }
        desk.write(path, good);
        desk.import("a.tmx", &[]);
        assert_eq!(desk.cells("a", "ground"), "0,0 0,0");
    }
}

#[test]
fn a_map_of_an_imported_world_is_imported_as_that_world_while_it_is_listed() {
    let desk = Desk::new();
    desk.0.write("a.tmx", room("1,0,0,0", "b.tmx"));
    desk.0.write("b.tmx", room("1,0,0,0", "a.tmx"));
    desk.save("all.world", &world_file(&["a.tmx", "b.tmx"]));
    let said = desk.save("a.tmx", &room("1,1,0,0", "b.tmx"));
    assert!(said.contains("a.tmx is a map of all.world") && said.contains("imported all.world again"), "{said}");
    assert_eq!(desk.cells("a", "ground"), "0,0 0,0");
    assert_eq!(desk.entity("a", "object-1", "/components/door/world"), "b");
    assert_eq!(desk.json("worlds/a.json", "/map/name"), "all");
    assert_eq!(desk.names_in("imports"), ["all.world.import.json"]);

    desk.0.write("all.world", world_file(&["b.tmx"]));
    assert!(!desk.import("a.tmx", &[]).contains("all.world"));
    // Listed again, it gets its door back.
    desk.save("all.world", &world_file(&["a.tmx", "b.tmx"]));
    assert_eq!(desk.entity("a", "object-1", "/components/door/world"), "b");
    assert_eq!(desk.names_in("imports"), ["all.world.import.json"]);
}

#[test]
fn a_world_takes_over_its_maps_that_were_imported_singly() {
    let desk = Desk::new();
    desk.save("a.tmx", &room("1,0,0,0", "b.tmx"));
    desk.save("b.tmx", &room("1,0,0,0", "a.tmx"));
    desk.paint("a", "ground", "0,0 . . 1,0");
    desk.rename("world", "b", "cave");
    desk.0.write("a.tmx", room("1,1,0,0", "b.tmx"));
    let said = desk.save("all.world", &world_file(&["a.tmx", "b.tmx"]));
    assert!(said.contains("a.tmx comes in with all.world from now on"), "{said}");
    assert_eq!(desk.names_in("imports"), ["all.world.import.json"]);
    desk.save("a.tmx", &room("1,1,1,0", "b.tmx"));
    assert_eq!(desk.cells("a", "ground"), "0,0 0,0 0,0 1,0");
    assert_eq!(desk.entity("a", "object-1", "/components/door/world"), "cave");
    assert_eq!(desk.names_in("worlds"), ["a.json", "cave.json"]);
    desk.check();
}

#[test]
fn the_designers_values_take_a_fields_new_type_everywhere_and_without_a_clash() {
    let desk = Desk::new();
    desk.save("a.tmx", &chests("int", &["5", "0", "7"]));
    for id in ["object-1", "object-2"] {
        desk.edit_entity("a", id, |chest| chest["components"]["chest"] = json!({ "gold": 55 }));
    }
    desk.edit_entities("a", |all| all.retain(|entity| entity["id"] != "object-3"));
    desk.write("worlds/own.json", json!({ "entities": [own_chest(json!(3))] }).to_string());
    desk.write("entities/Cart.json", "{ children: { load: { type: 'Chest', components: { chest: { gold: 9 } } } } }");
    for (kind, values) in [("string", json!(["55", "55", "3", "9"])), ("int", json!([55, 55, 3, 9]))] {
        desk.save("a.tmx", &chests(kind, &["5", "0", "7"]));
        let load = desk.json("entities/Cart.json", "/children/load/components/chest/gold");
        let found = [gold(&desk, "a", "object-1"), gold(&desk, "a", "object-2"), gold(&desk, "own", "own"), load];
        assert_eq!((json!(found), desk.ids("a").contains("object-3")), (values, false));
        desk.check();
    }
}

#[test]
fn a_value_that_the_new_type_cannot_hold_is_a_clash_and_the_project_starts_after_either_answer() {
    for (old, new, own) in
        [("string", "int", json!("lots")), ("float", "int", json!(2.5)), ("string", "int", json!("007"))]
    {
        for flag in ["--keep", "--overwrite"] {
            let desk = Desk::new();
            desk.save("a.tmx", &chests(old, &["5"]));
            desk.edit_entity("a", "object-1", |chest| chest["components"]["chest"]["gold"] = own.clone());
            desk.edit_entities("a", |all| all.push(own_chest(own.clone())));
            let said = desk.refused("a.tmx", &chests(new, &["5"]));
            assert!(said.contains("own in a › chest › gold") && said.contains("int field cannot hold"), "{said}");
            desk.import("a.tmx", &[flag]);
            let expected = if flag == "--keep" { json!([own, own]) } else { json!([5, null]) };
            assert_eq!(json!([gold(&desk, "a", "object-1"), gold(&desk, "a", "own")]), expected);
            desk.check();
            desk.save("a.tmx", &chests(new, &["5", "6"]));
            desk.check();
        }
    }
}

#[test]
fn the_sources_new_values_take_the_type_that_the_designer_has_given_a_field() {
    let desk = Desk::new();
    desk.save("a.tmx", &chests("int", &["5"]));
    desk.edit("components/chest.json", |chest| chest["fields"]["gold"]["type"] = json!("text"));
    desk.edit_entity("a", "object-1", |chest| chest["components"]["chest"]["gold"] = json!("5"));
    desk.save("a.tmx", &chests("int", &["5", "6"]));
    assert_eq!(gold(&desk, "a", "object-2"), "6");
    desk.check();
}

#[test]
fn a_type_that_would_break_a_rule_is_a_clash() {
    let desk = Desk::new();
    desk.save("a.tmx", &chests("string", &["5"]));
    let rule = json!({ "on": "start", "do": [{ "kind": "set", "field": "chest.gold", "value": "lots" }] });
    desk.edit("entities/Chest.json", |chest| chest["components"]["rules"] = json!({ "list": [rule] }));
    desk.check();
    let said = desk.refused("a.tmx", &chests("int", &["5", "6"]));
    assert!(said.contains("text, as entities/Chest.json needs it"), "{said}");
    desk.import("a.tmx", &["--keep"]);
    assert_eq!(["object-1", "object-2"].map(|id| gold(&desk, "a", id)), ["5", "6"]);
    desk.check();
}

#[test]
fn a_respelt_number_is_no_edit() {
    let desk = Desk::new();
    desk.save("a.tmx", &map("1,0,0,0", &[coin(1, 0), coin(2, 10), coin(3, 20)]));
    for (id, x) in [("object-1", 1.0), ("object-2", 11.0), ("object-3", 21.0)] {
        desk.edit_entity("a", id, |coin| coin["components"]["transform"]["position"] = json!([x, 1.0]));
    }
    desk.save("a.tmx", &map("1,0,0,0", &[coin(1, 5), coin(3, 20)]));
    assert_eq!(desk.ids("a"), "ground object-1 object-3 things");
    let position = |id| desk.entity("a", id, "/components/transform/position/0").as_f64();
    assert_eq!(["object-1", "object-3"].map(position), [Some(6.0), Some(21.0)]);
}
