//! Imports a small LDtk project that is built in place.

use serde_json::{Value as Json, json};

use crate::{Import, ImportedFile};

fn project(layers: Json) -> Json {
    let field = |uid: u32, name: &str, kind: &str| json!({ "uid": uid, "identifier": name, "__type": kind });
    json!({
        "jsonVersion": "1.5.3", "worldLayout": "LinearHorizontal",
        "defs": {
            "tilesets": [{
                "uid": 1, "identifier": "Cave", "relPath": "cave.png", "pxWid": 64, "pxHei": 64, "__cWid": 6,
                "tileGridSize": 8, "padding": 1, "spacing": 2, "enumTags": [{ "enumValueId": "Ice", "tileIds": [7] }],
            }],
            "layers": [{ "uid": 2, "identifier": "Ground", "intGridValues": [
                { "value": 7, "identifier": "background", "color": "#0000ff" },
                { "value": 1, "identifier": "Walls", "color": "#ff0000" },
            ] }],
            "enums": [{ "identifier": "Key", "values": [{ "id": "Gold" }] }],
            "entities": [{
                "uid": 3, "identifier": "Health", "width": 8, "height": 16, "pivotX": 0.5, "pivotY": 1,
                "fieldDefs": [
                    { "uid": 10, "identifier": "maxHP", "__type": "Int", "min": 1, "defaultOverride": { "params": [5] } },
                    { "uid": 11, "identifier": "key", "__type": "LocalEnum.Key", "canBeNull": true },
                    field(12, "patrol", "Array<Point>"), field(13, "friend", "EntityRef"),
                    field(14, "exit", "EntityRef"), field(15, "icon", "Tile"),
                ],
            }],
        },
        "levels": [
            { "identifier": "A", "pxWid": 64, "pxHei": 32, "layerInstances": layers },
            { "identifier": "B", "pxWid": 64, "pxHei": 32, "layerInstances": [entities(json!([entity("far", &[])]))] },
        ],
    })
}

fn tiles(tiles: Json) -> Json {
    json!({ "__identifier": "Rock", "__type": "Tiles", "__gridSize": 8, "__tilesetDefUid": 1, "gridTiles": tiles })
}

fn int_grid() -> Json {
    json!({
        "__identifier": "Ground", "__type": "IntGrid", "layerDefUid": 2, "__gridSize": 8, "__cWid": 2,
        "intGridCsv": [0, 1, 7, 0],
    })
}

fn entities(entities: Json) -> Json {
    json!({ "__identifier": "Things", "__type": "Entities", "__gridSize": 8, "entityInstances": entities })
}

fn entity(iid: &str, fields: &[(u32, Json)]) -> Json {
    let fields: Vec<_> = fields.iter().map(|(uid, value)| json!({ "defUid": uid, "__value": value })).collect();
    json!({ "__identifier": "Health", "defUid": 3, "iid": iid, "px": [20, 32], "fieldInstances": fields })
}

fn entity_with_every_field() -> Json {
    let (near, far) = (json!({ "entityIid": "near" }), json!({ "entityIid": "far" }));
    let icon = json!({ "tilesetUid": 1, "x": 1, "y": 1, "w": 8, "h": 8 });
    let patrol = json!([{ "cx": 1, "cy": 2 }]);
    entity("near", &[(10, json!(5)), (11, json!("Gold")), (12, patrol), (13, near), (14, far), (15, icon)])
}

fn import(project: &Json, more: &[(&str, Json)]) -> Result<Import, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, json) in more.iter().chain([&("p.ldtk", project.clone())]) {
        std::fs::write(folder.path().join(name), json.to_string()).unwrap();
    }
    crate::read(&folder.path().join("p.ldtk"), &["health"], &Default::default()).map_err(|error| error.to_string())
}

fn file(project: &Json, path: &str) -> Json {
    match import(project, &[]).unwrap().files.remove(path) {
        Some(ImportedFile::Json(json)) => json,
        _ => panic!("there is no {path}"),
    }
}

#[test]
fn stacked_shifted_and_faded_tiles_keep_their_order() {
    let world = file(
        &project(json!([tiles(json!([
            { "px": [0, 0], "src": [1, 1] },
            { "px": [4, 0], "src": [11, 1], "a": 0.5 },
            { "px": [8, 0], "src": [21, 11], "f": 3 },
            { "px": [16, 0], "src": [1, 11] },
        ]))])),
        "worlds/p/A.json",
    );
    let [bottom, middle, top] = [0, 1, 2].map(|index| &world["entities"][index]["components"]);
    assert_eq!(bottom["tilemap"]["cells"], json!({ "0,0": "0,0 . 0,1" }));
    assert_eq!(middle["transform"]["position"], json!([4, 0]));
    assert_eq!(middle["tilemap"]["color"], "#ffffff80");
    assert_eq!(top["tilemap"]["cells"], json!({ "0,0": ". 2,1xy" }));
}

#[test]
fn an_endless_stack_is_refused() {
    let stack = tiles(json!(vec![json!({ "px": [0, 0], "src": [1, 1] }); 3000]));
    assert!(import(&project(json!([stack])), &[]).unwrap_err().contains("level `A`: layer `Rock`"));
}

#[test]
fn int_grid_values_become_tagged_tiles() {
    let project = project(json!([int_grid()]));
    let cells = &file(&project, "worlds/p/A.json")["entities"][0]["components"]["tilemap"]["cells"];
    assert_eq!(*cells, json!({ "0,0": ". 0,0", "0,1": "6,0" }));
    let tiles = &file(&project, "assets/p/Ground.tileset.json")["tiles"];
    assert_eq!(tiles["0,0"], json!({ "collision": "solid", "tags": ["walls"] }));
    assert_eq!(tiles["6,0"]["collision"], "sensor");
}

#[test]
fn an_entity_holds_only_what_differs_from_its_type() {
    let world = file(&project(json!([entities(json!([entity_with_every_field()]))])), "worlds/p/A.json");
    let data = json!({
        "key": "Gold", "patrol": [[12, 20]], "friend": "health-near", "exit": { "world": "p/B", "at": "health-far" },
        "icon": "assets/p/cave-1-1-8x8.png",
    });
    let components = json!({ "transform": { "position": [20, 24] }, "health_data": data });
    assert_eq!(world["entities"], json!([{ "id": "health-near", "type": "p/Health", "components": components }]));
}

#[test]
fn an_enum_value_in_an_older_spelling_is_recognised() {
    let world = file(&project(json!([entities(json!([entity("a", &[(11, json!("gold"))])]))])), "worlds/p/A.json");
    assert_eq!(world["entities"][0]["components"]["health_data"]["key"], "Gold");
}

#[test]
fn a_schema_keeps_ranges_defaults_and_empty_enums() {
    let fields = &file(&project(json!([])), "components/health_data.json")["fields"];
    assert_eq!(fields["max_hp"], json!({ "type": "int", "min": 1, "default": 5 }));
    assert_eq!(fields["key"]["values"], json!(["none", "Gold"]));
}

#[test]
fn levels_of_a_linear_layout_lie_side_by_side() {
    let map = &file(&project(json!([])), "worlds/p/B.json")["map"];
    assert_eq!(*map, json!({ "name": "p", "position": [96, 0], "size": [64, 32] }));
}

#[test]
fn a_missing_image_is_a_note_and_a_placeholder() {
    let import = import(&project(json!([])), &[]).unwrap();
    assert!(import.notes.iter().any(|note| note.contains("cave.png") && note.contains("placeholder")));
    assert!(import.files.contains_key("assets/p/Cave.png"));
    assert_eq!(file(&project(json!([])), "assets/p/Cave.tileset.json")["tiles"]["1,1"]["tags"], json!(["ice"]));
}

#[test]
fn a_level_is_read_from_its_own_file_or_that_file_is_named() {
    let mut project = project(json!([int_grid()]));
    let level = std::mem::replace(&mut project["levels"][0], json!({ "externalRelPath": "a.ldtkl" }));
    assert_eq!(import(&project, &[("a.ldtkl", level)]).unwrap().counts["IntGrid cells"], 2);
    assert!(import(&project, &[]).unwrap().notes.iter().any(|note| note.contains("a.ldtkl is missing")));
}

#[test]
fn no_wrong_value_panics() {
    let tiles = tiles(json!([{ "px": [0, 0], "src": [1, 1], "f": 1 }]));
    let project = project(json!([tiles, int_grid(), entities(json!([entity_with_every_field()]))]));
    for wrong in [json!(null), json!(-1), json!(0), json!(1e300), json!("é"), json!([[]])] {
        for pointer in pointers(&project, "") {
            let mut damaged = project.clone();
            *damaged.pointer_mut(&pointer).unwrap() = wrong.clone();
            // A placeholder of the largest size would only slow the test down.
            if !pointer.contains("/tilesets/0/px") {
                let _ = import(&damaged, &[]);
            }
        }
    }
}

fn pointers(json: &Json, here: &str) -> Vec<String> {
    let members = json.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), value));
    let items = json.as_array().into_iter().flatten().enumerate().map(|(index, value)| (index.to_string(), value));
    members
        .chain(items)
        .flat_map(|(key, value)| pointers(value, &format!("{here}/{key}")))
        .chain([here.into()])
        .collect()
}
