//! Imports small Tiled files that are written in place.

use std::io::Write;

use base64::Engine;
use serde_json::{Value as Json, json};

use crate::{Import, ImportedFile};

const GRID: &str = r#"width="2" height="2" tilewidth="16" tileheight="16""#;
const SHEET: &str = r#"name="set" tilewidth="16" tileheight="16"><image source="set.png" width="32" height="32"/>"#;

/// Imports the first of `files`.
fn import(files: &[(&str, &str)]) -> Result<Import, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    crate::read(&folder.path().join(files[0].0), &["sprite"], &Default::default()).map_err(|error| error.to_string())
}

fn map(body: &str) -> String {
    format!(r#"<map {GRID}><tileset firstgid="1" {SHEET}</tileset>{body}</map>"#)
}

fn with_data(data: &str) -> Result<Import, String> {
    import(&[("a.tmx", &map(&format!(r#"<layer name="Ground" width="2" height="2">{data}</layer>"#)))])
}

fn with_objects(objects: &str, others: &[(&str, &str)]) -> Import {
    import(&[&[("a.tmx", &*map(&format!("<objectgroup>{objects}</objectgroup>")))], others].concat()).unwrap()
}

fn file<'a>(import: &'a Import, path: &str) -> &'a Json {
    let ImportedFile::Json(json) = &import.files[path] else { panic!("{path} is an image") };
    json
}

fn components<'a>(import: &'a Import, id: &str) -> &'a Json {
    let entities = file(import, "worlds/a.json")["entities"].as_array().unwrap();
    &entities.iter().find(|entity| entity["id"] == id).unwrap()["components"]
}

fn packed(compression: &str, bytes: &[u8]) -> String {
    let level = flate2::Compression::fast();
    let mut packed = Vec::new();
    match compression {
        "gzip" => flate2::write::GzEncoder::new(&mut packed, level).write_all(bytes).unwrap(),
        "zlib" => flate2::write::ZlibEncoder::new(&mut packed, level).write_all(bytes).unwrap(),
        "zstd" => ruzstd::encoding::compress(bytes, &mut packed, ruzstd::encoding::CompressionLevel::Fastest),
        _ => packed.extend(bytes),
    }
    let text = base64::engine::general_purpose::STANDARD.encode(packed);
    format!("<data encoding=\"base64\" compression=\"{compression}\">\n {text}\n</data>")
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let bytes = [1, 0, 0xa000_0002, 4_u32].map(u32::to_le_bytes).concat();
    let csv = "<data encoding=\"csv\">1,0,\r\n2684354562,4</data>".to_owned();
    let xml = r#"<data><tile gid="1"/><tile/><tile gid="2684354562"/><tile gid="4"/></data>"#.to_owned();
    for data in ["", "gzip", "zlib", "zstd"].map(|kind| packed(kind, &bytes)).into_iter().chain([csv, xml]) {
        let import = with_data(&data).unwrap();
        assert_eq!(components(&import, "ground")["tilemap"]["cells"], json!({ "0,0": "0,0", "0,1": "1,0dx 1,1" }));
        assert_eq!(import.counts["tiles"], 3);
    }
}

#[test]
fn a_bomb_is_refused() {
    for compression in ["gzip", "zlib", "zstd"] {
        let error = with_data(&packed(compression, &vec![0; 1 << 20])).unwrap_err();
        assert!(error.contains("a.tmx: layer `Ground`: it unpacks to more than the 4 cells"), "{error}");
    }
    let vast = map(&format!(r#"<layer width="99999" height="99999">{}</layer>"#, packed("zlib", &[0; 16])));
    assert!(import(&[("a.tmx", &vast)]).unwrap_err().contains("256 MB"));
}

#[test]
fn a_damaged_map_says_what_is_wrong() {
    for (text, cause) in [
        (map(r#"<layer width="2" height="1"><data encoding="csv">1,x</data></layer>"#), "cell 2"),
        (map(r#"<layer width="2" height="2"><data encoding="csv">1,1</data></layer>"#), "has 2 cells"),
        (map(&"<group>".repeat(100_000)), "levels deep"),
        ("<map>\n<layer>".into(), "line 2"),
        ("<map/>".into(), "tilewidth"),
    ] {
        let error = import(&[("a.tmx", &text)]).unwrap_err();
        assert!(error.contains("a.tmx") && error.contains(cause), "{error}");
    }
}

#[test]
fn xml_that_a_strict_parser_refuses_or_normalises_imports_as_written() {
    let named = |name: &str| map(&format!(r#"<group name="{name}"/>"#));
    for (text, name) in [
        (named("a\n\tb"), "a\n\tb"),
        (named("a < b"), "a < b"),
        (named("a\u{1b}b"), "a\u{1b}b"),
        (format!("\n<?xml version=\"1.0\"?>{}", named("A")), "A"),
        (format!("<!-- a -- b -->{}", named("A")), "A"),
        (format!("{}</map>", named("A")), "A"),
        (named("A").replace("<group", "<group tool:id=\"1\""), "A"),
    ] {
        let import = import(&[("a.tmx", &text)]).unwrap();
        assert_eq!(file(&import, "worlds/a.json")["entities"][0]["name"], name, "{text}");
    }
}

#[test]
fn a_missing_image_and_an_unknown_tile_are_noted() {
    let import = with_data(r#"<data encoding="csv">1,5,0,0</data>"#).unwrap();
    assert!(import.files.contains_key("assets/tiled/set.png"));
    assert!(["placeholder", "lack 1"].iter().all(|words| import.notes.iter().any(|note| note.contains(words))));
}

#[test]
fn an_infinite_layer_takes_the_look_of_its_group() {
    let layer = json!({ "type": "tilelayer", "name": "far", "opacity": 0.5, "parallaxx": 0.5,
        "chunks": [{ "x": -16, "y": -1, "width": 2, "height": 1, "data": [0, 2] }] });
    let group = json!({ "type": "group", "tintcolor": "#ff0000", "parallaxx": 0.5, "offsetx": 3, "layers": [layer] });
    let tileset = json!({ "firstgid": 1, "source": "set.tsx" });
    let map = json!({ "tilewidth": 16, "tileheight": 16, "tilesets": [tileset], "layers": [group] }).to_string();
    let import = import(&[("a.tmj", &map), ("set.tsx", &format!("<tileset {SHEET}</tileset>"))]).unwrap();
    let far = components(&import, "far");
    assert_eq!(
        [&far["tilemap"]["cells"], &far["tilemap"]["color"]],
        [&json!({ "-16,-1": ". 1,0" }), &json!("#ff000080")]
    );
    assert_eq!(far["parallax"]["factor"], json!([0.25, 1]));
    assert_eq!(components(&import, "layer")["transform"]["position"], json!([3, 0]));
}

#[test]
fn a_tileset_keeps_collision_animation_tags_and_terrains() {
    let tileset = format!(
        r#"<tileset {SHEET}
        <tile id="0" type="Ice"><objectgroup><object width="16" height="16"/></objectgroup></tile>
        <tile id="1"><objectgroup><object y="16"><polygon points="0,0 16,-16 16,0"/></object></objectgroup>
          <animation><frame tileid="3" duration="250"/></animation></tile>
        <wangsets><wangset type="edge"><wangcolor name="Road"/><wangtile tileid="2" wangid="1,0,1,0,0,0,0,0"/>
        </wangset></wangsets></tileset>"#
    );
    let import = import(&[("set.tsx", &tileset)]).unwrap();
    let set = file(&import, "assets/tiled/set.tileset.json");
    assert_eq!(set["tiles"]["0,0"], json!({ "collision": "solid", "tags": ["ice"] }));
    assert_eq!(set["tiles"]["1,0"]["polygons"], json!([[[0, 16], [16, 0], [16, 16]]]));
    assert_eq!(set["tiles"]["1,0"]["frames"], json!([{ "tile": "1,1", "seconds": 0.25 }]));
    assert_eq!(set["terrains"], json!({ "road": { "kind": "edge", "tiles": { "0,1": "n e" } } }));
}

#[test]
fn objects_lie_where_tiled_shows_them() {
    let import = with_objects(
        r#"<object id="1" x="10" y="10" width="20" height="10" rotation="90"/>
        <object id="2" gid="2147483650" x="0" y="32" width="32" height="32"/>
        <object id="3" width="8" height="8"><ellipse/></object>
        <object id="4"><polygon points="0,0 9,9 9,0 0,9"/></object>
        <object id="5" width="40" height="20"><text halign="right">{a} &amp; b</text></object>"#,
        &[],
    );
    let of = |number: u32| components(&import, &format!("object-{number}"));
    assert_eq!(of(1)["transform"], json!({ "position": [5, 20], "rotation": 90 }));
    assert_eq!(of(2)["transform"], json!({ "position": [16, 16], "scale": [-1, 1] }));
    assert_eq!(of(3)["collider"], json!({ "shape": "circle", "radius": 4, "sensor": true }));
    assert_eq!(of(4)["polyline"]["points"].as_array().unwrap().len(), 5);
    assert_eq!([&of(5)["text"]["text"], &of(5)["transform"]["position"]], [&json!("{{a} & b"), &json!([40, 0])]);
}

#[test]
fn a_rectangle_on_an_isometric_map_is_a_diamond() {
    let map = r#"<map orientation="isometric" width="2" height="2" tilewidth="32" tileheight="16">
        <objectgroup><object id="1" width="16" height="16"/></objectgroup></map>"#;
    let import = import(&[("a.tmx", map)]).unwrap();
    let object = components(&import, "object-1");
    assert_eq!(object["transform"]["position"], json!([32, 8]));
    assert_eq!(object["collider"]["points"], json!([[0, -8], [16, 0], [0, 8], [-16, 0]]));
}

#[test]
fn a_class_becomes_a_type_whose_schema_fits_all_its_objects() {
    let project = r#"{ "propertyTypes": [{ "name": "Mood", "storageType": "int", "values": ["Calm", "Angry"] },
        { "name": "Sprite", "members": [{ "name": "mood", "type": "int", "propertyType": "Mood", "value": 1 }] }] }"#;
    let template =
        r#"{ "object": { "type": "Sprite", "properties": [{ "name": "Max HP", "type": "int", "value": 3 }] } }"#;
    let import = with_objects(
        r#"<object id="1" template="t.tj"><properties><property name="foe" type="object" value="2"/></properties></object>
        <object id="2" class="Sprite"><properties><property name="Max HP" type="float" value="0.5"/></properties></object>"#,
        &[("t.tj", template), ("p.tiled-project", project)],
    );
    assert_eq!(file(&import, "entities/Sprite.json")["components"], json!({ "sprite_data": {} }));
    assert_eq!(components(&import, "object-1")["sprite_data"], json!({ "max_hp": 3, "foe": "object-2" }));
    let mood = json!({ "type": "enum", "values": ["Calm", "Angry"], "default": "Angry" });
    let fields = json!({ "mood": mood, "max_hp": { "type": "float" }, "foe": { "type": "entity" } });
    assert_eq!(file(&import, "components/sprite_data.json")["fields"], fields);
}

#[test]
fn a_class_that_holds_itself_is_refused() {
    let project =
        r#"{ "propertyTypes": [{ "name": "A", "members": [{ "name": "a", "type": "class", "propertyType": "A" }] }] }"#;
    let error = import(&[("a.tmx", &map(r#"<group class="A"/>"#)), ("p.tiled-project", project)]).unwrap_err();
    assert!(error.contains("levels deep"), "{error}");
}

#[test]
fn a_world_places_listed_and_matching_maps() {
    let world = r#"{ "maps": [{ "fileName": "a.tmx", "x": -5 }, { "fileName": "gone.tmx" }],
        "patterns": [{ "regexp": "m(\\d+)_(\\d+)", "multiplierX": 32, "multiplierY": 32, "offsetY": 1 }] }"#;
    let import = import(&[("land.world", world), ("a.tmx", &map("")), ("m2_1.tmx", &map(""))]).unwrap();
    assert_eq!(file(&import, "worlds/a.json")["map"], json!({ "name": "land", "position": [-5, 0], "size": [32, 32] }));
    assert_eq!(file(&import, "worlds/m2_1.json")["map"]["position"], json!([64, 33]));
    assert!(import.notes.iter().any(|note| note.contains("gone.tmx")));
}

#[test]
fn no_wrong_attribute_panics() {
    let text = r#"<map orientation="hexagonal" width="1" height="1" tilewidth="8" tileheight="8" hexsidelength="4">
        <tileset firstgid="1" tilewidth="8" tileheight="8" margin="0" spacing="0"><tileoffset x="1"/>
          <image source="a.png" width="16" height="8"/>
          <tile id="0" terrain="0,,0,"><animation><frame tileid="1" duration="9"/></animation></tile>
          <tile id="1" x="1" width="2"><image source="b.png" width="4" height="4"/>
            <objectgroup><object width="2" height="2" rotation="5"><ellipse/></object></objectgroup></tile></tileset>
        <layer x="0" opacity="1"><data encoding="csv"><chunk x="0" width="1" height="1">1</chunk></data></layer>
        <objectgroup><object id="1" gid="1" y="1"/><object gid="2" width="3"/><object><polygon points="0,0 1,1 0,1"/>
          <properties><property name="a" type="int" value="1"/></properties></object></objectgroup></map>"#;
    assert!(import(&[("a.tmx", text)]).is_ok());
    let pieces: Vec<_> = text.split('"').collect();
    for index in (1..pieces.len()).step_by(2) {
        for wrong in ["", "0", "-1", "4294967295", "1e308", "NaN", "class"] {
            let changed = [&pieces[..index], &[wrong], &pieces[index + 1..]].concat().join("\"");
            _ = import(&[("a.tmx", &changed)]);
        }
    }
}
