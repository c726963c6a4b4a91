//! What Tiled opens is imported.

use serde_json::json;

use super::{SHEET, TiledProject, bare_map, ground, map, objects};
use crate::engine::drawing::{BLUE, RED, png};
use crate::support::{Folder, run};

const MAGENTA: [u8; 4] = [255, 0, 255, 255];

#[test]
fn the_tiles_of_a_missing_tileset_are_stand_ins_in_their_places() {
    let things = r#"<objectgroup><object id="1" gid="9" x="32" y="16" width="8" height="8"/></objectgroup>"#;
    let text = map(&format!(r#"<tileset firstgid="3" source="gone.tsx"/>{}{things}"#, ground("2,7")));
    for others in [&[][..], &[("gone.tsx", "<tileset")], &[("gone.tsx", "")], &[("gone.tsx", "<map/>")]] {
        let project = TiledProject::import(&[&[("a.tmx", text.as_str())], others].concat());
        project.assert_noted(&["gone.tsx", "keep their places"]);
        let picture = project.picture("0,0,48,16");
        let colors = [[8, 8], [24, 8], [36, 12], [36, 4]].map(|[x, y]| picture.get_pixel(x, y).0);
        assert_eq!(colors, [BLUE, MAGENTA, MAGENTA, [0; 4]]);
    }
}

#[test]
fn an_import_with_the_missing_files_in_place_brings_back_all_that_they_give() {
    let things = r#"<objectgroup><object id="1" gid="2" y="16"/><object id="2" template="bat.tx"/></objectgroup>"#;
    let text = bare_map("", &format!(r#"<tileset firstgid="1" source="set.tsx"/>{}{things}"#, ground("1,2")));
    let tileset = format!("<tileset {SHEET}</tileset>");
    let parts = [("set.tsx", tileset.as_str()), ("bat.tx", r#"<template><object type="Bat" name="Bob"/></template>"#)];
    let folder = TiledProject::import(&[("a.tmx", &text)]).folder;
    for (name, text) in parts {
        folder.write(name, text);
    }
    let whole = TiledProject::import(&[("a.tmx", &text), parts[0], parts[1]]);
    assert_eq!(TiledProject::import_from(folder, "a.tmx").entities("a"), whole.entities("a"));
}

#[test]
fn a_missing_tileset_keeps_its_place_in_the_list_of_a_layer() {
    let sets =
        format!(r#"<tileset firstgid="1" source=":/automap-tiles.tsx"/><tileset firstgid="6" {SHEET}</tileset>"#);
    let project = TiledProject::import(&[("a.tmx", &bare_map("", &(sets + ground("6,7").as_str())))]);
    project.assert_noted(&["automap-tiles.tsx is built into Tiled"]);
    assert_eq!(project.components("ground")["tilemap"]["cells"], json!({ "0,0": "1:0,0 1:1,0" }));
}

#[test]
fn an_object_with_a_missing_template_keeps_what_it_sets() {
    let object = super::object(r#"id="4" template="gone.tx" type="Bat" x="3" y="5""#, &[("hp", "int", "2")]);
    let project = TiledProject::import(&[("a.tmx", &objects(&object))]);
    project.assert_noted(&["gone.tx"]);
    assert_eq!(project.components("object-4"), json!({ "transform": { "position": [3, 5] }, "bat": { "hp": 2 } }));
}

#[test]
fn an_object_inherits_from_its_template_what_tiled_takes_as_not_set() {
    let template = r#"<template><object id="8" name="pit" x="50" width="8" height="8"><ellipse/></object></template>"#;
    let text = objects(
        r#"<object id="1" template="t.tx" name="" width="0" height="0"/>
        <object id="2" template="t.tx"><polygon points="0,0 4,0 0,4"/></object>"#,
    );
    let project = TiledProject::import(&[("a.tmx", &text), ("t.tx", template)]);
    assert_eq!(project.entities("a")[1]["name"], "pit");
    assert_eq!(project.components("object-1")["transform"]["position"], json!([4, 4]));
    assert_eq!(project.components("object-2")["collider"]["shape"], "polygon");
}

#[test]
fn a_world_imports_without_its_missing_and_damaged_maps() {
    let world = r#"{ "maps": [{ "fileName": "gone.tmx" }, { "fileName": "cut.tmx" }, { "fileName": "a.tmx", "x": 5 }],
        "patterns": [{ "regexp": "(" }] }"#;
    let project = TiledProject::import(&[("w.world", world), ("a.tmx", &map("")), ("cut.tmx", &map(&ground("1")))]);
    for cause in ["gone.tmx", "cut.tmx: layer `ground`", "the pattern `(`"] {
        project.assert_noted(&[cause]);
    }
    assert_eq!(project.json("worlds/a.json", "/map/position"), json!([5, 0]));
    TiledProject::import(&[("w.world", world)]).assert_noted(&["a.tmx", "left out"]);
}

#[test]
fn a_map_imports_under_any_name_and_in_each_wrapping() {
    let json = json!({ "tilewidth": 16, "tileheight": 16, "layers": [{ "type": "group", "name": "ground" }] });
    let script = format!("(function(name,data){{\n TileMaps[name] = data;\n}})(\"a\",\n{json});\n");
    for (name, text) in [("a.xml", map(&ground("1,2"))), ("a.level", map(&ground("1,2"))), ("a.js", script)] {
        assert_eq!(TiledProject::import(&[(name, &text)]).entities("a")[0]["id"], "ground");
    }
    let folder = Folder::new(&[]);
    let start = br#"<?xml version="1.0" encoding="ISO-8859-1"?><map tilewidth="8" tileheight="8">"#;
    folder.write("a.tmx", [&start[..], b"<group name='caf\xe9'/></map>"].concat());
    assert_eq!(TiledProject::import_from(folder, "a.tmx").entities("a")[0]["id"], "café");
}

#[test]
fn a_damaged_map_under_another_name_is_told_where_the_damage_is() {
    let folder = Folder::new(&[("a.xml", &map("\n<layer>"))]);
    let (status, _, error) = run("weft", &["import", &folder.file("a.xml"), "--into", &folder.file("new")]);
    assert!(status == 1 && error.contains("not valid XML") && error.contains("line 2"), "{error}");
}

#[test]
fn cells_are_read_as_leniently_as_tiled_reads_them() {
    for data in [
        r#"<data><tile gid="2"/></data>"#,
        "<data encoding=\"csv\">2,\n</data>",
        r#"<data encoding="base64">AgAA*AAAAAAA</data>"#,
        r#"<data encoding="base64" compression="gzip">eJxjYoAAAAAYAAM=</data>"#,
        r#"<data encoding="csv" width="7"><later/>2,0</data>"#,
    ] {
        let text = map(&format!(r#"<layer name="ground" width="2" height="1" new="1">{data}</layer><future/>"#));
        let project = TiledProject::import(&[("a.tmx", &text)]);
        assert_eq!(project.components("ground")["tilemap"]["cells"], json!({ "0,0": "1,0" }), "{data}");
    }
}

#[test]
fn a_damaged_chunk_costs_only_its_own_cells() {
    let chunk = |x: i32, data| json!({ "x": x, "y": 0, "width": 2, "height": 1, "data": data });
    let layer = json!({ "type": "tilelayer", "name": "ground", "chunks": [chunk(0, vec![1, 2]), chunk(16, vec![1])] });
    let set = json!({ "firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "t.png" });
    let text = json!({ "tilewidth": 16, "tileheight": 16, "tilesets": [set], "layers": [layer] }).to_string();
    let project = TiledProject::import(&[("a.tmj", &text)]);
    project.assert_noted(&["a.tmj, layer `ground`", "the chunk at 16,0"]);
    assert_eq!(project.components("ground")["tilemap"]["cells"], json!({ "0,0": "0,0 1,0" }));
}

#[test]
fn a_path_from_another_computer_finds_its_file() {
    for path in
        [r"..\art\my t.png", "../ART/My T.PNG", r"C:\Users\me\game\art\my t.png", "file:///D:/game/art/my%20t.png"]
    {
        let folder = Folder::new(&[("maps/a.tmx", &map(&ground("1,0")).replace("t.png", path))]);
        folder.write("art/my t.png", png(16, &[RED; 256]));
        let project = TiledProject::import_from(folder, "maps/a.tmx");
        assert_eq!(project.picture("0,0,1,1").get_pixel(0, 0).0, RED, "{path}");
    }
}

#[test]
fn a_damaged_embedded_image_is_a_placeholder() {
    let image = r#"<image format="png" width="4" height="4"><data encoding="base64">AAAA</data></image>"#;
    let project = TiledProject::import(&[("a.tmx", &map(&format!(r#"<imagelayer name="sky">{image}</imagelayer>"#)))]);
    project.assert_noted(&["a.tmx", "placeholder"]);
    assert_eq!(project.components("sky")["transform"]["position"], json!([2, 2]));
}

#[test]
fn an_old_tileset_keeps_its_wang_colours_animations_and_properties() {
    let text = format!(
        r#"<tileset {SHEET}<tile id="0"><properties><property name="animation-frame0" value="1"/>
          <property name="animation-delay0" value="25"/></properties>
          <objectgroup><properties><property name="icy" value="true"/></properties></objectgroup></tile>
        <wangsets><wangset><wangedgecolor name="Road"/><wangcornercolor name="Sand"/>
          <wangtile tileid="1" wangid="0x10000101"/></wangset></wangsets></tileset>"#
    );
    let set = TiledProject::import(&[("t.tsx", &text)]).json("assets/tiled/t.tileset.json", "");
    assert_eq!(set["tiles"]["0,0"], json!({ "tags": ["icy"], "frames": [{ "tile": "1,0", "seconds": 0.25 }] }));
    assert_eq!([&set["terrains"]["road"]["tiles"]["1,0"], &set["terrains"]["sand"]["tiles"]["1,0"]], ["n e", "nw"]);
}
