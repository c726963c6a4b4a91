//! Names stay distinct, and stay the same when a map changes.

use std::collections::{BTreeMap, BTreeSet};

use super::{SHEET, TiledProject, map, object, objects};

const ALIKE: [&str; 7] = ["Max HP", "maxHP", "max_hp", "MAX-HP", "вода", "лава", "Größe"];

#[test]
fn each_property_has_a_field_of_its_own_whichever_objects_set_it_in_whatever_order() {
    let mut random = fastrand::Rng::with_seed(22);
    let mut field_sets = BTreeSet::new();
    for _ in 0..4 {
        let mut properties = ALIKE.map(|name| (name, "string", name));
        random.shuffle(&mut properties);
        let (first, second) = properties.split_at(random.usize(1..ALIKE.len()));
        let text = objects(&(object(r#"id="1" type="Bat""#, first) + object(r#"id="2" type="Bat""#, second).as_str()));
        let project = TiledProject::import(&[("a.tmx", &text)]);
        let values = ["object-1", "object-2"].map(|id| project.components(id)["bat"].as_object().unwrap().clone());
        let fields: BTreeMap<_, _> =
            values.into_iter().flatten().map(|(field, value)| (field, value.to_string())).collect();
        assert_eq!((fields.len(), fields["max_hp"].as_str()), (ALIKE.len(), "\"max_hp\""));
        project.assert_noted(&["`maxHP` comes in as `max_hp_"]);
        field_sets.insert(fields);
    }
    assert_eq!(field_sets.len(), 1);
}

#[test]
fn a_member_of_the_project_keeps_its_field_beside_a_slip_of_the_pen() {
    let types =
        r#"{ "propertyTypes": [{ "name": "Bat", "members": [{ "name": "Max HP", "type": "int", "value": 3 }] }] }"#;
    let text = objects(&object(r#"id="1" type="Bat""#, &[("max_hp", "int", "8")]));
    let play = TiledProject::import(&[("a.tmx", &text), ("g.tiled-project", types)]).play(&[]);
    assert_eq!(play.number("object-1.bat.max_hp"), 3.0);
}

#[test]
fn each_class_has_its_own_type_component_and_tag_in_any_order() {
    let mut classes =
        Vec::from_iter((1..).zip(ALIKE.into_iter().chain(["Enemy", "enemy", "敵", "a/b", "a?b", "polyline"])));
    let mut outcomes = BTreeSet::new();
    for _ in 0..2 {
        let object = |(id, class): &(u32, &str)| object(&format!(r#"id="{id}" type="{class}""#), &[("n", "int", "1")]);
        let line = r#"<object id="99"><polyline points="0,0 1,1"/></object>"#;
        let project =
            TiledProject::import(&[("a.tmx", &objects(&(String::from_iter(classes.iter().map(object)) + line)))]);
        let mut names = BTreeMap::new();
        for entity in project.entities("a").iter().filter(|entity| entity["type"].is_string()) {
            let file = project.json(&format!("entities/{}.json", entity["type"].as_str().unwrap()), "");
            let parts =
                [&entity["type"], &file["components"], &file["tags"]].map(|part| part.to_string().to_lowercase());
            names.insert(entity["id"].to_string(), parts);
        }
        for part in 0..3 {
            assert_eq!(BTreeSet::from_iter(names.values().map(|parts| &parts[part])).len(), classes.len(), "{names:?}");
        }
        outcomes.insert(names);
        classes.reverse();
    }
    assert_eq!(outcomes.len(), 1);
}

#[test]
fn tags_and_terrains_stay_distinct() {
    let flags = ALIKE.map(|name| format!(r#"<property name="{name}" type="bool" value="true"/>"#)).concat();
    let colors = ALIKE.map(|name| format!(r#"<wangcolor name="{name}"/>"#)).concat();
    let text = format!(
        r#"<tileset {SHEET}<tile id="0"><properties>{flags}</properties></tile><tile id="1" type="вода"/>
        <wangsets><wangset>{colors}</wangset><wangset name="Cave"><wangcolor name="max_hp"/></wangset></wangsets></tileset>"#
    );
    let set = TiledProject::import(&[("t.tsx", &text)]).json("assets/tiled/t.tileset.json", "");
    let tags = BTreeSet::from_iter(set["tiles"]["0,0"]["tags"].as_array().unwrap().iter().map(ToString::to_string));
    assert_eq!((tags.len(), set["tiles"]["1,0"]["tags"][0].as_str()), (ALIKE.len(), Some("вода")));
    let terrains = set["terrains"].as_object().unwrap();
    assert!(terrains.len() == ALIKE.len() + 1 && terrains.contains_key("cave_max_hp"), "{terrains:?}");
}

#[test]
fn no_id_changes_when_layers_and_objects_are_reordered_or_added() {
    let layer = |id: u32, name: &str| format!(r#"<group id="{id}" name="{name}" offsetx="{id}"/>"#);
    let things = |objects: &[&str]| format!(r#"<objectgroup id="9" offsetx="9">{}</objectgroup>"#, objects.concat());
    let (named, bare) = (r#"<object name="Bob" x="20"/>"#, r#"<object x="21"/>"#);
    let before = [layer(1, "Ground"), layer(2, "ground"), layer(3, "Земля"), layer(4, "Map"), things(&[named, bare])];
    let mut after = before.to_vec();
    after[4] = things(&[r#"<object x="22"/>"#, bare, named]);
    after.extend([layer(10, "Ground"), r#"<properties><property name="a" value="b"/></properties>"#.into()]);
    after.reverse();
    let [before, after] = [&before[..], &after].map(|layers| {
        let entities = TiledProject::import(&[("a.tmx", &map(&layers.concat()))]).entities("a");
        BTreeSet::from_iter(entities.iter().map(|entity| format!("{} {}", entity["id"], entity["components"])))
    });
    assert!(before.len() == 7 && before.is_subset(&after), "{before:#?} {after:#?}");
    for id in ["\"ground\"", "\"ground-layer2\"", "\"Земля\""] {
        assert!(before.iter().any(|entity| entity.starts_with(id)), "{id} {before:#?}");
    }
}

#[test]
fn maps_of_one_name_in_two_folders_are_two_worlds() {
    let world = r#"{ "maps": [{ "fileName": "a.tmx" }, { "fileName": "cave/a.tmx", "x": 32 }] }"#;
    let text = super::bare_map("", "");
    let project = TiledProject::import(&[("w.world", world), ("a.tmx", &text), ("cave/a.tmx", &text)]);
    assert_eq!(["a", "cave-a"].map(|name| project.json(&format!("worlds/{name}.json"), "/map/position/0")), [0, 32]);
}
