//! LDtk's entities, their fields and names, and the doors among them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};
use weft_engine::Engine;
use weft_engine::prelude::Files;

use super::outcome::ImportOutcome;
use crate::support::{Folder, Play};

fn field(uid: u32, name: &str, kind: &str) -> Json {
    json!({ "uid": uid, "identifier": name, "__type": kind, "canBeNull": true })
}

fn definition(uid: u32, name: &str, fields: &[Json]) -> Json {
    json!({ "uid": uid, "identifier": name, "width": 16, "height": 16, "pivotX": 0.5, "pivotY": 0.5, "fieldDefs": fields })
}

/// The `values` are those of the definition's first fields.
fn entity(definition: &Json, iid: &str, x: i32, values: &[Json]) -> Json {
    let instance = |(field, value): (&Json, &Json)| json!({ "defUid": field["uid"], "__value": value });
    let fields: Json = definition["fieldDefs"].as_array().unwrap().iter().zip(values).map(instance).collect();
    let name = &definition["identifier"];
    json!({ "__identifier": name, "defUid": definition["uid"], "iid": iid, "px": [x, 0], "fieldInstances": fields })
}

fn to(iid: &str) -> Json {
    json!({ "entityIid": iid })
}

fn level(uid: u32, name: &str, entities: &[Json]) -> Json {
    let layer = json!({ "__identifier": "Things", "__type": "Entities", "entityInstances": entities });
    json!({ "uid": uid, "identifier": name, "pxWid": 512, "pxHei": 64, "layerInstances": [layer] })
}

fn import(definitions: &[&Json], levels: &[Json]) -> ImportOutcome {
    let defs = json!({ "entities": definitions, "enums": [{ "identifier": "Gem", "values": [{ "id": "Ruby" }] }] });
    let project = json!({ "jsonVersion": "1.5.3", "worldLayout": "LinearHorizontal", "defs": defs, "levels": levels });
    ImportOutcome::of(&Folder::new(&[("p.ldtk", &project.to_string())]), "p.ldtk")
}

/// The components of each entity of a world, by its id.
fn entities(imported: &ImportOutcome, level: &str) -> BTreeMap<String, Json> {
    let world = imported.json(&format!("worlds/p/{level}.json"));
    let entry = |entity: &Json| (entity["id"].as_str().unwrap().to_owned(), entity["components"].clone());
    world["entities"].as_array().unwrap().iter().map(entry).collect()
}

#[test]
fn a_hero_walks_through_imported_doors_within_a_level_and_to_another() {
    let door = definition(1, "CaveDoor", &[field(2, "link", "EntityRef")]);
    let (pad, mark) = (definition(3, "Teleporter", &[field(4, "to", "Array<EntityRef>")]), definition(5, "Spot", &[]));
    let first = [
        entity(&pad, "pad", 50, &[json!([to("spot")])]),
        entity(&mark, "spot", 300, &[]),
        entity(&door, "out", 350, &[to("in")]),
    ];
    let imported = import(
        &[&door, &pad, &mark],
        &[level(6, "A", &first), level(7, "B", &[entity(&door, "in", 99, &[to("out")])])],
    );
    assert_eq!(
        entities(&imported, "A")["cave_door-out"]["cave_door"]["link"],
        json!({ "world": "p/B", "at": "cave_door-in" })
    );
    let mut world = imported.json("worlds/p/A.json");
    let hero =
        json!({ "id": "ada", "tags": ["player"], "components": { "topdown": {}, "collider": { "size": [8, 8] } } });
    world["entities"].as_array_mut().unwrap().push(hero);
    imported.project.write("worlds/p/A.json", world.to_string());
    imported.project.write("game.json", "{ start: 'p/A' }");
    let mut play = Play::with(&Engine::new(|_| {}), Files::read(imported.project.path()).unwrap());
    play.press("right");
    let mut places = Vec::new();
    while play.game().stack().last().unwrap().as_str() == "p/A" {
        places.push(play.position("ada").x);
        assert!(places.len() < 600, "the hero is at {:?}", places.last());
        play.run(1);
    }
    assert!(!places.iter().any(|x| (60.0..299.0).contains(x)) && places.iter().any(|x| *x > 299.0));
    play.release("right");
    assert!((play.position("ada").x - 99.0).abs() < 4.0);
    assert_eq!(play.run(60).game().stack().last().unwrap().as_str(), "p/B");
    assert_eq!(play.faults(), [""; 0]);
}

#[test]
fn what_may_not_be_a_way_through_is_no_door() {
    let fields = [field(2, "link", "EntityRef"), field(3, "locked", "Bool"), field(4, "openedBy", "EntityRef")];
    let door = definition(1, "Door", &fields);
    let switch = definition(5, "DoorSwitch", &[field(6, "target", "EntityRef")]);
    let guide = definition(7, "Outdoors", &[field(8, "target", "EntityRef")]);
    let all = [
        entity(&door, "plain", 0, &[to("gate"), json!(false)]),
        entity(&door, "gate", 0, &[]),
        entity(&door, "locked", 0, &[to("gate"), json!(true)]),
        entity(&door, "wired", 0, &[to("gate")]),
        entity(&door, "opened", 0, &[json!(null), json!(false), to("guide")]),
        entity(&door, "toswitch", 0, &[to("switch")]),
        entity(&door, "two", 0, &[to("gate"), json!(false), to("gate")]),
        entity(&door, "self", 0, &[to("self")]),
        entity(&door, "lost", 0, &[to("deleted")]),
        entity(&switch, "switch", 0, &[to("wired")]),
        entity(&guide, "guide", 0, &[to("gate")]),
    ];
    let imported = import(&[&door, &switch, &guide], &[level(9, "A", &all)]);
    let doors = entities(&imported, "A").into_iter().filter(|(_, components)| components["door"].is_object());
    assert_eq!(Vec::from_iter(doors.map(|(id, _)| id)), ["door-plain"]);
    imported
        .assert_says("level `A`, entity `Door` (door-locked): it is not made a door, as its `locked` may keep it shut");
}

#[test]
fn a_null_takes_its_definitions_default_or_is_noted_and_so_is_what_cannot_be_read() {
    let mut armour = field(3, "armour", "Int");
    armour["defaultOverride"] = json!({ "params": [7] });
    let mut gem = field(7, "gem", "LocalEnum.Gem");
    gem["canBeNull"] = json!(false);
    let fields = [
        field(2, "hp", "Int"),
        armour,
        field(4, "tint", "Color"),
        field(5, "goal", "Point"),
        field(6, "loot", "Array<Int>"),
        gem,
    ];
    let bat = definition(1, "Bat", &fields);
    let wrong = [json!(2.5), json!("x"), json!("red"), json!({ "cx": 1 }), json!(3), json!("Opal")];
    let mut stray = entity(&bat, "stray", 0, &[]);
    stray["px"] = json!("here");
    let ghost = entity(&definition(99, "Ghost", &[]), "ghost", 0, &[]);
    let all = [entity(&bat, "null", 0, &vec![Json::Null; 6]), entity(&bat, "wrong", 0, &wrong), stray, ghost];
    let imported = import(&[&bat], &[level(9, "A", &all)]);
    for name in ["hp", "tint", "goal", "gem"] {
        imported.assert_says(&format!("level `A`, entity `Bat`, field `{name}`: null becomes"));
    }
    for name in ["hp", "armour", "tint", "goal", "loot", "gem"] {
        imported.assert_says(&format!("level `A`, entity `Bat` (bat-wrong), field `{name}`: it cannot be"));
    }
    imported.assert_says("(bat-stray): its position cannot be \"here\"");
    imported.assert_says("`Ghost` has no definition");
    assert!(!imported.said.contains("`armour`: null"));
    assert_eq!(imported.json("components/bat.json")["fields"]["armour"]["default"], 7);
    assert!(entities(&imported, "A").values().all(|components| components["bat"]["armour"].is_null()));
}

#[test]
fn a_level_whose_file_is_missing_keeps_its_place() {
    let absent = json!({ "identifier": "B", "pxWid": 32, "pxHei": 32, "externalRelPath": "p/B.ldtkl" });
    let imported = import(&[], &[level(1, "A", &[]), absent]);
    imported.assert_says("B.ldtkl is missing");
    assert_eq!(imported.json("worlds/p/B.json")["map"]["position"], json!([544, 0]));
}

#[test]
fn ids_and_names_stay_when_newer_things_that_want_them_come_first() {
    let (old_field, new_field) = (field(2, "maxHP", "Int"), field(8, "max_hp", "Int"));
    let (old_iid, new_iid) = ("a3030e7b-66b0-11ec-9cd7", "a3030e7b-0001-11ed-9cd7");
    let bat = definition(1, "Bat", std::slice::from_ref(&old_field));
    let before = import(&[&bat], &[level(3, "Cave", &[entity(&bat, old_iid, 5, &[json!(1)])])]);
    let (bat, rival) = (definition(1, "Bat", &[new_field.clone(), old_field]), definition(7, "bat", &[new_field]));
    let both = [entity(&bat, new_iid, 9, &[]), entity(&bat, old_iid, 5, &[json!(0), json!(1)])];
    let after = import(&[&rival, &bat], &[level(9, "cave", &[]), level(3, "Cave", &both)]);
    assert_eq!(entities(&after, "Cave").len(), 2);
    assert_eq!(entities(&after, "Cave")["bat-a3030e7b"], entities(&before, "Cave")["bat-a3030e7b"]);
    assert_eq!(after.json("entities/p/Bat.json"), before.json("entities/p/Bat.json"));
}

/// Names that sound alike, lose the same parts, or mean something to a file system.
fn awkward_names() -> Vec<String> {
    let mut names = Vec::from(
        [
            "вода",
            "лава",
            "voda",
            "мел",
            "мель",
            "力",
            "利",
            "ماء",
            "पानी",
            "น้ำ",
            "Größe",
            "Grosse",
            "cafe",
            "cafe\u{301}",
            "🔥",
            "💧",
            "👩‍🚀",
            "+",
            "-",
            "aux",
            "COM1.x",
            "com²",
            "ё.",
            "ё ",
            "ё?",
            "ё*",
            "-ё",
            "\u{202e}ё",
        ]
        .map(String::from),
    );
    names.extend(["甲", "乙"].map(|last| "長".repeat(90) + last));
    let mut random = fastrand::Rng::with_seed(1);
    names.extend(
        (0..40).map(|_| String::from_iter((0..random.usize(2..6)).map(|_| random.char('\u{80}'..'\u{1ffff}')))),
    );
    names
}

/// A definition for each name, which is also the name of its tag, of its only field, and of a level with one of it.
fn import_names(names: &[String]) -> ImportOutcome {
    let mut definitions = Vec::new();
    let mut levels = Vec::new();
    for (name, uid) in names.iter().zip(0..) {
        let mut definition = definition(uid, name, &[field(uid, name, "Int")]);
        definition["tags"] = json!([name]);
        levels.push(level(uid, name, &[entity(&definition, "a", 0, &[json!(1)])]));
        definitions.push(definition);
    }
    import(&Vec::from_iter(&definitions), &levels)
}

#[test]
fn names_in_any_script_are_distinct_and_safe_in_whatever_order() {
    let mut names = awkward_names();
    let imported = import_names(&names);
    let (mut ids, mut tags, mut fields) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for file in imported.list("worlds/p") {
        let entity = imported.json(&format!("worlds/p/{file}"))["entities"][0].take();
        let entity_type = imported.json(&format!("entities/{}.json", entity["type"].as_str().unwrap()));
        ids.insert(entity["id"].to_string());
        tags.insert(entity_type["tags"].to_string());
    }
    for file in imported.list("components") {
        fields.extend(imported.json(&format!("components/{file}"))["fields"].as_object().unwrap().keys().cloned());
    }
    assert_eq!([ids.len(), tags.len(), fields.len()], [names.len(); 3]);
    names.reverse();
    let reversed = import_names(&names);
    for folder in ["worlds/p", "entities/p", "components"] {
        for file in imported.list(folder) {
            let device = ["aux", "com1", "com²"].contains(&file.to_lowercase().split('.').next().unwrap());
            assert!(!device && file.len() < 200 && !file.contains(['?', '*', '\u{202e}']), "{file}");
            let [first, second] = [&imported, &reversed].map(|imported| imported.json(&format!("{folder}/{file}")));
            assert!(first["entities"] == second["entities"] && first["tags"] == second["tags"], "{file}");
            assert_eq!(first["fields"], second["fields"]);
        }
    }
}

#[test]
fn a_name_keeps_its_script_where_it_may_and_else_is_the_help_of_its_transliteration() {
    let imported = import_names(&["Вода 2".into(), "e\u{301}te\u{301}".into(), "Aux".into()]);
    assert_eq!(imported.list("entities/p"), ["Aux_.json", "été.json", "Вода 2.json"]);
    assert_eq!(imported.json("entities/p/Вода 2.json")["tags"], json!(["Вода 2"]));
    assert!(entities(&imported, "Вода 2").contains_key("Вода_2-a"));
    // A later import merges by these names, so their marks must never change.
    assert_eq!(imported.list("components"), ["aux_data.json", "ete_50et.json", "voda_2_9uei.json"]);
    assert_eq!(imported.json("components/voda_2_9uei.json")["fields"]["voda_2_9uei"]["doc"], "Вода 2");
}
