//! Work that has to stay in its place: in a level that is resized, and under another parent.

use serde_json::{Value as Json, json};

use super::{Desk, TILESET, coin, map, map_of, things};

/// A map with cells of 8 px, whose rows are written as digits.
fn level(orientation: &str, rows: &[&str], objects: &[String]) -> String {
    let size = format!(r#"width="{}" height="{}""#, rows[0].len(), rows.len());
    let cells = Vec::from_iter(rows.concat().chars().map(String::from)).join(",");
    format!(
        r#"<map version="1.10" orientation="{orientation}" {size} tilewidth="8" tileheight="8">{TILESET}
        <layer id="1" name="ground" {size}><data encoding="csv">{cells}</data></layer>{}</map>"#,
        things(objects)
    )
}

fn at(position: [i64; 2]) -> Json {
    json!({ "transform": { "position": position } })
}

fn position(desk: &Desk, world: &str, id: &str) -> Json {
    desk.entity(world, id, "/components/transform/position")
}

fn add_hero(desk: &Desk, world: &str) {
    desk.edit_entities(world, |all| all.push(json!({ "id": "hero", "components": at([4, 4]) })));
}

#[test]
fn the_designers_work_moves_along_when_a_map_grows_to_the_left_and_back() {
    let desk = Desk::new();
    let coins = |by: i64| [coin(1, by), coin(2, 10 + by), coin(3, 20 + by)];
    desk.save("a.tmx", &level("orthogonal", &["2112"], &coins(0)));
    desk.paint("a", "ground", "1,0 1,0 0,0 1,0");
    desk.edit_entity("a", "object-1", |coin| coin["components"]["transform"]["position"] = json!([7, 7]));
    add_hero(&desk, "a");
    let layer = |size: i64| {
        let tilesets = ["assets/tiled/tiles.tileset.json"];
        json!({ "tilemap": { "tilesets": tilesets, "cell_size": [size, size], "cells": { "0,0": "0,0" } } })
    };
    desk.edit_entities("a", |all| {
        all.retain(|entity| entity["id"] != "object-3");
        all.extend([
            json!({ "id": "fine", "components": layer(4) }),
            json!({ "id": "odd", "components": layer(5) }),
            json!({ "id": "hat", "parent": "object-2", "components": at([0, -3]) }),
            json!({ "id": "hud", "components": { "screen": {}, "transform": { "position": [2, 2] } } }),
            json!({ "id": "logic" }),
            json!({ "components": at([1, 1]) }),
        ]);
    });
    let places = || {
        json!(["object-1", "object-2", "hero", "hat", "hud", "logic", "fine", "odd"].map(|id| position(&desk, "a", id)))
    };

    let said = desk.save("a.tmx", &level("orthogonal", &["002112"], &coins(16)));
    assert!(said.contains("16 px to the right"), "{said}");
    assert_eq!(places(), json!([[23, 7], [27, 1], [20, 4], [0, -3], [2, 2], null, null, [16, 0]]));
    assert_eq!(["ground", "fine"].map(|id| desk.cells("a", id)), [". . 1,0 1,0 0,0 1,0", ". . . . 0,0"]);
    let all = desk.json("worlds/a.json", "/entities");
    assert_eq!(all.as_array().unwrap().last().unwrap()["components"], at([17, 1]));
    assert_eq!(position(&desk, "a", "object-3"), Json::Null);

    desk.save("a.tmx", &level("orthogonal", &["2112"], &coins(0)));
    assert_eq!(places(), json!([[7, 7], [11, 1], [4, 4], [0, -3], [2, 2], null, null, [0, 0]]));
    assert_eq!(desk.cells("a", "ground"), "1,0 1,0 0,0 1,0");
}

#[test]
fn cells_alone_prove_a_move_and_ordinary_edits_do_not() {
    let room = ["22222", "21112", "21212", "22222"];
    let cases: [(&str, &[&str], [i64; 2]); 6] = [
        ("orthogonal", &["0000000", "0022222", "0021112", "0021211", "0022222"], [20, 12]),
        ("orthogonal", &["2222200", "2111200", "2121200", "2222200"], [4, 4]),
        ("orthogonal", &["222222", "211112", "212112", "222222"], [4, 4]),
        ("orthogonal", &["22222", "21112", "21122", "22222"], [4, 4]),
        ("orthogonal", &["2222", "2111", "2121", "2222"], [4, 4]),
        // The top corner of an isometric map lies farther right with each row.
        ("isometric", &["22222", "21112", "21212", "22222", "00000", "00000"], [12, 4]),
    ];
    for (orientation, rows, expected) in cases {
        let desk = Desk::new();
        desk.save("a.tmx", &level(orientation, &room, &[]));
        add_hero(&desk, "a");
        desk.save("a.tmx", &level(orientation, rows, &[]));
        assert_eq!(position(&desk, "a", "hero"), json!(expected), "{rows:?}");
    }
}

#[test]
fn objects_that_move_over_cells_that_stay_take_nothing_along() {
    for (before, after) in [("1111", "1111"), ("2112", "211200")] {
        let desk = Desk::new();
        desk.save("a.tmx", &level("orthogonal", &[before], &[coin(1, 0), coin(2, 10)]));
        add_hero(&desk, "a");
        desk.save("a.tmx", &level("orthogonal", &[after], &[coin(1, 16), coin(2, 26)]));
        assert_eq!(position(&desk, "a", "hero"), json!([4, 4]));
    }
}

#[test]
fn an_ldtk_level_that_grows_takes_the_edge_of_an_own_layer_by_rule_along() {
    let desk = Desk::new();
    let project = |x: i64, cells: &[u8]| {
        let mut project: Json = serde_json::from_str(&super::ldtk(["wall", "water"], &[("One", "a", [0; 4])])).unwrap();
        project["worldLayout"] = json!("Free");
        let level = &mut project["levels"][0];
        (level["worldX"], level["worldY"], level["pxWid"]) = (json!(x), json!(0), json!(cells.len() * 8));
        let grid = &mut level["layerInstances"][0];
        (grid["__cWid"], grid["intGridCsv"]) = (json!(cells.len()), json!(cells));
        project.to_string()
    };
    desk.save("p.ldtk", &project(0, &[1, 0, 0, 2]));
    desk.paint("p/One", "ground", "0,0 0,0 . 1,0");
    let rules = json!({ "tilemap": { "cell_size": [8, 8] }, "auto_tiles": { "source": "ground", "size": [4, 1] } });
    desk.edit_entities("p/One", |all| all.push(json!({ "id": "moss", "components": rules })));
    desk.save("p.ldtk", &project(-16, &[2, 0, 1, 0, 0, 2]));
    assert_eq!(desk.cells("p/One", "ground"), "1,0 . 0,0 0,0 . 1,0");
    let edge = json!({ "source": "ground", "size": [4, 1], "corner": [2, 0] });
    assert_eq!(desk.entity("p/One", "moss", "/components/auto_tiles"), edge);
}

#[test]
fn the_points_of_ldtk_entities_and_the_designers_sides_of_an_edge_move_with_the_level() {
    let desk = Desk::new();
    let project = |by: usize| {
        let mut project: Json = serde_json::from_str(&super::ldtk(["wall", "water"], &[("One", "a", [0; 4])])).unwrap();
        let definitions = &mut project["defs"];
        let goal = json!({ "uid": 6, "identifier": "goal", "__type": "Point" });
        definitions["entities"] =
            json!([{ "uid": 5, "identifier": "Bat", "width": 8, "height": 8, "fieldDefs": [goal] }]);
        definitions["tilesets"] = json!([{ "uid": 1, "identifier": "T", "relPath": "tiles.png", "pxWid": 2, "pxHei": 1, "__cWid": 2, "tileGridSize": 1 }]);
        let rule = json!({ "uid": 4, "active": true, "size": 1, "pattern": [1], "tileRectsIds": [[0]], "chance": 1 });
        definitions["layers"][0]["tilesetDefUid"] = json!(1);
        definitions["layers"][0]["autoRuleGroups"] =
            json!([{ "uid": 3, "name": "All", "active": true, "rules": [rule] }]);
        let level = &mut project["levels"][0];
        level["pxWid"] = json!(32 + by * 8);
        let grid = &mut level["layerInstances"][0];
        (grid["__cWid"], grid["__tilesetDefUid"]) = (json!(4 + by), json!(1));
        grid["intGridCsv"] = json!([vec![0; by], vec![1, 0, 0, 2]].concat());
        let fields = json!([{ "defUid": 6, "__value": { "cx": by + 1, "cy": 0 } }]);
        let bat =
            json!({ "__identifier": "Bat", "defUid": 5, "iid": "b", "px": [by * 8, 0], "fieldInstances": fields });
        let things =
            json!({ "__identifier": "Things", "__type": "Entities", "__gridSize": 8, "entityInstances": [bat] });
        level["layerInstances"].as_array_mut().unwrap().push(things);
        project.to_string()
    };
    desk.save("p.ldtk", &project(0));
    desk.edit_entity("p/One", "bat-b", |bat| bat["components"]["bat"]["goal"] = json!([30, 4]));
    desk.edit_entity("p/One", "ground_tiles", |layer| layer["components"]["auto_tiles"]["size"] = json!([9, 1]));
    desk.save("p.ldtk", &project(2));
    assert_eq!(desk.entity("p/One", "bat-b", "/components/bat/goal"), json!([46, 4]));
    assert_eq!(desk.entity("p/One", "ground_tiles", "/components/auto_tiles/size"), json!([11, 1]));
}

#[test]
fn an_object_under_another_parent_goes_where_the_winning_side_has_it() {
    // The second coin is at 11 in the world, unless the designer has moved it too.
    for (local, flags, expected) in [(10, &[][..], 25), (12, &["--overwrite"], 25), (12, &["--keep"], 12)] {
        let desk = Desk::new();
        desk.save("a.tmx", &map("1,0,0,0", &[coin(1, 0), coin(2, 10)]));
        desk.edit_entity("a", "object-2", |coin| {
            coin["parent"] = json!("object-1");
            coin["components"]["transform"]["position"] = json!([local, 0]);
        });
        desk.0.write("a.tmx", map("1,0,0,0", &[coin(1, 4), coin(2, 29)]));
        if !flags.is_empty() {
            let said = desk.try_import("a.tmx", &[]).1;
            assert!(said.contains("(13, 1)") && said.contains("(30, 1)"), "{said}");
        }
        desk.import("a.tmx", flags);
        assert_eq!(position(&desk, "a", "object-2"), json!([expected, 0]));
        assert_eq!(desk.entity("a", "object-2", "/parent"), "object-1");
    }
}

#[test]
fn an_object_that_the_source_puts_into_a_shifted_layer_stays_where_the_designer_has_moved_it() {
    let desk = Desk::new();
    let other = |objects: &str| {
        format!(r#"<objectgroup id="8" name="other" offsetx="100">{}{objects}</objectgroup>"#, coin(3, 0))
    };
    desk.save("a.tmx", &map_of(&[&things(&[coin(1, 0), coin(2, 110)]), &other("")]));
    desk.edit_entity("a", "object-2", |coin| coin["components"]["transform"]["position"] = json!([150, 1]));
    desk.save("a.tmx", &map_of(&[&things(&[coin(1, 0)]), &other(&coin(2, 10))]));
    assert_eq!(
        (desk.entity("a", "object-2", "/parent"), position(&desk, "a", "object-2")),
        (json!("other"), json!([50, 1]))
    );
}
