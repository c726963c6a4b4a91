//! A value is right, or else a note says where it is.

use serde_json::json;

use super::{SHEET, TiledProject, bare_map, ground, map, object, objects};

const ENEMY: &str =
    r#"[{ "name": "Enemy", "type": "class", "members": [{ "name": "hp", "type": "int", "value": 30 }] }]"#;

fn two_enemies() -> String {
    let strong = object(r#"id="1" type="Enemy""#, &[("hp", "int", "99")]);
    bare_map("", &format!(r#"<objectgroup>{strong}<object id="2" type="Enemy"/></objectgroup>"#))
}

#[test]
fn a_class_has_its_defaults_wherever_its_project_lies() {
    let project = |folder: &str| format!(r#"{{ "folders": ["{folder}"], "propertyTypes": {ENEMY} }}"#);
    let naming = |file: &str| format!(r#"{{ "folders": ["."], "objectTypesFile": "{file}" }}"#);
    let xml = r#"<objecttypes><objecttype name="Enemy"><property name="hp" type="int" default="30"/></objecttype></objecttypes>"#;
    let json = r#"[{ "name": "Enemy", "properties": [{ "name": "hp", "type": "int", "value": 30 }] }]"#;
    let unrelated = project("elsewhere").replace("30", "7");
    for others in [
        [("tools/g.tiled-project", &*project("../maps")), ("g.tiled-project", &unrelated)],
        [("tools/tiled/g.tiled-project", &project("../..")), ("other/g.tiled-project", &unrelated)],
        [("g.tiled-project", &naming("data/types.xml")), ("data/types.xml", xml)],
        [("g.tiled-project", &naming("types.json")), ("types.json", json)],
    ] {
        let project = TiledProject::import(&[&[("maps/a.tmx", &*two_enemies())][..], &others].concat());
        let play = project.play(&[]);
        assert_eq!([play.number("object-1.enemy.hp"), play.number("object-2.enemy.hp")], [99.0, 30.0], "{others:?}");
        assert_eq!(project.notes, "");
    }
}

#[test]
fn a_class_that_no_project_defines_is_named() {
    TiledProject::import(&[("a.tmx", &two_enemies())]).assert_noted(&["class `Enemy`", "`hp`"]);
    let project = TiledProject::import(&[("a.tmx", &two_enemies()), ("g.tiled-project", "{ oops")]);
    project.assert_noted(&["g.tiled-project", "left out"]);
}

#[test]
fn a_tile_has_the_defaults_of_its_class_unless_it_sets_its_own() {
    let member = |name, value| json!({ "name": name, "type": "bool", "value": value });
    let spikes =
        json!({ "name": "Spikes", "useAs": ["tile"], "members": [member("deadly", true), member("wet", false)] });
    let own = r#"<property name="deadly" type="bool" value="false"/><property name="wet" type="bool" value="true"/>"#;
    let text = format!(
        r#"<tileset {SHEET}<tile id="0" type="Spikes"/><tile id="1" class="Spikes"><properties>{own}</properties></tile></tileset>"#
    );
    let types = json!({ "propertyTypes": [spikes] }).to_string();
    let tiles = TiledProject::import(&[("t.tsx", &text), ("g.tiled-project", &types)])
        .json("assets/tiled/t.tileset.json", "/tiles");
    assert_eq!(
        [&tiles["0,0"]["tags"], &tiles["1,0"]["tags"]],
        [&json!(["spikes", "deadly"]), &json!(["spikes", "wet"])]
    );
}

#[test]
fn a_member_of_a_nested_class_keeps_the_default_that_the_outer_class_gives_it() {
    let int = |name| json!({ "name": name, "type": "int", "value": 1 });
    let stats = json!({ "name": "stats", "type": "class", "propertyType": "Stats", "value": { "speed": 5 } });
    let types = json!({ "propertyTypes": [
        { "name": "Stats", "members": [int("hp"), int("speed"), int("luck")] }, { "name": "Bat", "members": [stats] }] });
    let text = objects(
        r#"<object id="1" type="Bat"><properties><property name="stats" type="class" propertytype="Stats">
          <properties><property name="hp" type="int" value="9"/></properties></property></properties></object>"#,
    );
    let play = TiledProject::import(&[("a.tmx", &text), ("g.tiled-project", &types.to_string())]).play(&[]);
    assert_eq!(["hp", "speed", "luck"].map(|name| play.number(&format!("object-1.bat.stats.{name}"))), [9.0, 5.0, 1.0]);
}

#[test]
fn a_property_that_does_not_fit_its_type_is_kept_and_noted() {
    let cases = [
        ("int", "many", json!("many")),
        ("int", "1.5", json!(1.5)),
        ("int", "", json!(0)),
        ("float", "1,5", json!("1,5")),
        ("float", "1e-60", json!("1e-60")),
        ("float", "1e60", json!("1e60")),
        ("bool", "maybe", json!("maybe")),
        ("color", "reddish", json!("reddish")),
        ("object", "that", json!("that")),
        ("object", "77", json!(null)),
        ("list", "1 2", json!([])),
        ("vector", "1 2", json!("1 2")),
    ];
    let names: Vec<_> = (0..cases.len()).map(|index| format!("p{index}")).collect();
    let properties: Vec<_> =
        names.iter().zip(&cases).map(|(name, (kind, text, _))| (name.as_str(), *kind, *text)).collect();
    let project = TiledProject::import(&[("a.tmx", &objects(&object(r#"id="3" name="Bob" type="Bat""#, &properties)))]);
    for (name, (.., value)) in names.iter().zip(&cases) {
        assert_eq!(project.components("object-3")["bat"][name], *value, "{name}");
        project.assert_noted(&["a.tmx, object 3 `Bob`", &format!("`{name}`")]);
    }
}

#[test]
fn other_spellings_of_a_value_need_no_note() {
    let properties =
        [("a", "bool", "True"), ("b", "int", " 1e3"), ("c", "color", "#f80"), ("d", "int", "9007199254740993")];
    let project = TiledProject::import(&[("a.tmx", &objects(&object(r#"id="1" type="Bat""#, &properties)))]);
    let values = json!({ "a": true, "b": 1000, "c": "#ff8800", "d": 9_007_199_254_740_993_i64 });
    assert_eq!((&project.components("object-1")["bat"], project.notes.as_str()), (&values, ""));
}

#[test]
fn an_enum_is_read_by_name_or_number_and_an_unknown_value_is_noted() {
    let mood = r#"{ "propertyTypes": [{ "name": "Mood", "storageType": "string", "values": ["Calm", "Angry"] }] }"#;
    let property = |name, kind, custom, value| {
        format!(r#"<property name="{name}" type="{kind}" propertytype="{custom}" value="{value}"/>"#)
    };
    let properties =
        [property("a", "int", "Mood", "1"), property("b", "string", "Mood", "Sad"), property("c", "int", "Size", "2")];
    let text =
        objects(&format!(r#"<object id="1" type="Bat"><properties>{}</properties></object>"#, properties.concat()));
    let project = TiledProject::import(&[("a.tmx", &text), ("g.tiled-project", mood)]);
    assert_eq!(project.components("object-1")["bat"], json!({ "a": "Angry", "b": "Sad", "c": 2 }));
    project.assert_noted(&["object 1", "`b`", "`Sad`", "`Mood`"]);
    project.assert_noted(&["enum `Size`"]);
}

#[test]
fn an_attribute_that_cannot_be_used_is_noted_with_its_place() {
    let layer = ground("1,3").replace("<layer", r#"<layer opacity="2" tintcolor="warm" offsetx="1,5""#);
    let things = r#"<objectgroup name="things"><object id="7" x="left" rotation="NaN"><polyline points="0,0 4,y"/></object></objectgroup>"#;
    let project = TiledProject::import(&[("a.tmx", &map(&(layer + things)))]);
    project.assert_noted(&["a.tmx, layer `ground`", "`opacity` is `2`", "comes in as 1"]);
    project.assert_noted(&["a.tmx, layer `ground`", "`tintcolor` is `warm`"]);
    project.assert_noted(&["a.tmx, layer `ground`", "`offsetx` is `1,5`"]);
    project.assert_noted(&["a.tmx, layer `ground`", "lack 1 of its tiles"]);
    for attribute in ["`x` is `left`", "`rotation` is `NaN`", "`y` is `y`"] {
        project.assert_noted(&["a.tmx, layer `things`, object 7", attribute]);
    }
}
