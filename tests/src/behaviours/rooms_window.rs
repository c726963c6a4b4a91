//! Linking doors, playing any room, and limiting the camera, in the editor's window.

use serde_json::{Value as Json, json};
use weft_engine::features::hero_of_seat;
use weft_engine::prelude::Vec2;

use crate::support::EditorWindow;

const FILES: [(&str, &str); 4] = [
    ("entities/hero.json", "{ tags: ['player'], components: { topdown: {}, sprite: {} } }"),
    ("entities/arch.json", "{ components: { sprite: {}, door: {} } }"),
    (
        "worlds/level.json",
        "{ map: {}, entities: [{ id: 'out', type: 'arch', components: { transform: { position: [400, 100] } } },
            { id: 'ada', type: 'hero', components: { transform: { position: [100, 100] } } }] }",
    ),
    (
        "worlds/cave.json",
        "{ map: { position: [640, 0] }, entities: [{ type: 'arch', components: { transform: { position: [50, 200] } } }] }",
    ),
];

fn door(window: &mut EditorWindow, world: &str) -> Json {
    window.saved(&format!("worlds/{world}.json"), "/entities/0/components/door")
}

#[track_caller]
fn assert_linked(window: &mut EditorWindow, world: &str) {
    let id = window.saved(&format!("worlds/{world}.json"), "/entities/0/id");
    assert!(id.is_string());
    assert_eq!(door(window, "level"), json!({ "world": world, "at": id }));
    assert_eq!(door(window, world), json!({ "world": "level", "at": "out" }));
}

fn hero_position(window: &EditorWindow) -> Vec2 {
    let world = window.game().world();
    assert_eq!(world.tagged("player").count(), 1);
    world.global_transform(hero_of_seat(world, 0).unwrap()).position
}

#[test]
fn the_inspector_links_a_pair_of_doors_in_one_undo_step() {
    let mut window = EditorWindow::open(&FILES);
    window.click_world([400.0, 100.0]).choose("Link with a door", "arch in cave");
    assert_linked(&mut window, "cave");
    window.key("Ctrl+Z");
    assert_eq!([door(&mut window, "level"), door(&mut window, "cave")], [Json::Null, Json::Null]);
}

#[test]
fn two_clicks_on_the_map_link_a_pair_of_doors_and_one_opens_its_edges() {
    let mut window = EditorWindow::open(&FILES);
    window.command("Show the map").click("out in level").click("arch in cave");
    assert_linked(&mut window, "cave");
    window.click("Open edges");
    assert_eq!(window.saved("worlds/cave.json", "/map/open_edges"), true);
}

#[test]
fn an_arrival_is_picked_from_the_entities_of_the_doors_world() {
    let mut window = EditorWindow::open(&FILES);
    window.click_world([400.0, 100.0]).choose("door.world", "cave").choose("door.at", "arch");
    let id = window.saved("worlds/cave.json", "/entities/0/id");
    assert!(id.is_string());
    assert_eq!(door(&mut window, "level"), json!({ "world": "cave", "at": id }));
}

#[test]
fn a_new_room_has_a_door_back_and_plays_with_the_hero_of_the_first_world() {
    let mut window = EditorWindow::open(&FILES);
    window.click_world([400.0, 100.0]).choose("Link with a door", "A new room").enter("attic");
    assert_linked(&mut window, "attic");
    assert_eq!(window.saved("worlds/attic.json", "/map/position"), json!([1280, 0]));

    window.key("F5").frames(10);
    assert_eq!((window.game().stack()[0].as_str(), hero_position(&window)), ("attic", Vec2::new(400.0, 100.0)));
    let middle = window.key("F8").center_of("Viewport of attic");
    window.point(middle).settle().key("F6").frames(10);
    assert!(hero_position(&window).distance(Vec2::new(320.0, 180.0)) < 2.0, "{}", hero_position(&window));
}

#[test]
fn the_cameras_limits_start_around_the_room_and_have_handles() {
    let mut window = EditorWindow::open(&FILES);
    window.command("Limit the camera").drag_world([640.0, 360.0], [704.0, 384.0]);
    let entities = window.saved("worlds/level.json", "/entities");
    let size = entities.as_array().unwrap().iter().find_map(|entity| entity.pointer("/components/camera_limits/size"));
    assert_eq!(size, Some(&json!([704, 384])));
}
