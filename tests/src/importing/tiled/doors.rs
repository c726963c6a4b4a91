//! An object becomes a `door` where that is certain.

use serde_json::{Value as Json, json};

use super::{TiledProject, object, objects};

const WORLD: &str = r#"{ "maps": [{ "fileName": "a.tmx" }, { "fileName": "b.tmx", "x": 500 }] }"#;
const DOOR: &str = r#"id="1" type="Door" width="16" height="16""#;

fn hero() -> Json {
    json!({ "id": "hero", "tags": ["player"], "components": {
        "transform": { "position": [8, 8] }, "collider": { "size": [4, 4] }, "body": {} } })
}

fn two_maps(in_a: &str, in_b: &str) -> TiledProject {
    TiledProject::import(&[("w.world", WORLD), ("a.tmx", &objects(in_a)), ("b.tmx", &objects(in_b))])
}

#[test]
fn a_portal_with_a_reference_takes_the_hero_there_and_keeps_its_field() {
    let portal = object(r#"id="1" name="Portal 1" x="8" y="8""#, &[("target", "object", "2")]);
    let project = TiledProject::import(&[("a.tmx", &objects(&(portal + r#"<object id="2" x="300" y="8"/>"#)))]);
    assert_eq!(project.components("object-1")["a_object"], json!({ "target": "object-2" }));
    assert_eq!(project.play(&[hero()]).run(5).position("hero").x, 300.0);
}

#[test]
fn a_door_that_names_a_map_takes_the_hero_to_the_object_that_it_names() {
    let door = object(DOOR, &[("map", "file", "b.tmx"), ("spawn", "string", "north")]);
    let project = two_maps(&door, r#"<object id="5" name="north" x="200"/><object id="6" name="south" x="100"/>"#);
    assert_eq!(project.components("object-1")["door"], json!({ "world": "b", "at": "object-5" }));
    let mut play = project.play(&[hero()]);
    assert_eq!((play.run(5).position("hero").x, play.has("object-6")), (200.0, true));
}

#[test]
fn a_door_with_no_arrival_leads_to_a_door_back_or_to_the_only_start() {
    let door = |map| object(DOOR, &[("next_level", "string", map)]);
    assert_eq!(two_maps(&door("b"), &door("a.tmx")).components_in("b", "object-1")["door"], json!({ "world": "a" }));
    let project = two_maps(&door("b"), r#"<object id="2" type="PlayerStart"/><object id="3" type="EnemySpawn"/>"#);
    assert_eq!(project.components("object-1")["door"], json!({ "world": "b", "at": "object-2" }));
}

#[test]
fn what_is_not_certain_stays_data() {
    let to_b = ("map", "file", "b.tmx");
    let cases: [(&str, &[_], Option<&str>); 11] = [
        ("Chest", &[("target", "object", "99")], None),
        ("DoorSwitch", &[("target", "object", "99")], None),
        ("Door", &[("opened_by", "object", "99")], None),
        ("Door", &[("target", "object", "98")], None),
        ("Door", &[("destination", "file", "c.json"), ("at", "object", "99")], None),
        ("Door", &[("a", "object", "99"), ("b", "object", "99")], Some("several places")),
        ("Door", &[("target", "object", "99"), ("locked", "bool", "true")], Some("`locked`")),
        ("Door", &[to_b], Some("no door back")),
        ("Door", &[to_b, ("spawn", "string", "nowhere")], Some("`nowhere`")),
        ("Door", &[to_b, ("target_x", "int", "40")], Some("coordinates")),
        ("Door", &[("map", "file", "c.tmx"), ("target", "object", "99")], Some("`c.tmx` is not imported")),
    ];
    let doors = (1..).zip(&cases).map(|(id, (class, set, _))| object(&format!(r#"id="{id}" type="{class}""#), set));
    let project = two_maps(&(String::from_iter(doors) + r#"<object id="98" type="Lever"/><object id="99"/>"#), "");
    for (id, (.., cause)) in (1..).zip(cases) {
        assert_eq!(project.components(&format!("object-{id}"))["door"], Json::Null, "{id}");
        match cause {
            Some(cause) => project.assert_noted(&[&format!("object {id}:"), cause]),
            None => assert!(!project.notes.contains(&format!("object {id}:")), "{}", project.notes),
        }
    }
}
