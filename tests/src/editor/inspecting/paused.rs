//! Placing, moving, copying and deleting in the game's viewport.

use egui::{Event, PointerButton};
use serde_json::{Value as Json, json};
use weft_engine::prelude::Vec2;

use super::{LEVEL, in_game, running_position};
use crate::support::{EditorWindow, run};

fn paused() -> EditorWindow {
    let mut window = EditorWindow::open(&LEVEL);
    window.command("Show the timeline").key("F5").frames(20).key("F9");
    window
}

fn click(window: &mut EditorWindow, point: [f32; 2]) -> &mut EditorWindow {
    window.click_at(in_game(window, point), PointerButton::Primary)
}

fn drag(window: &mut EditorWindow, from: [f32; 2], to: [f32; 2]) -> &mut EditorWindow {
    window.drag(in_game(window, from), in_game(window, to))
}

fn count(window: &EditorWindow) -> usize {
    window.game().world().entity_count()
}

#[test]
fn a_dropped_type_joins_the_world_and_the_game_at_once_and_undo_takes_it_from_both() {
    let mut window = paused();
    let (before, tick) = (count(&window), window.game().tick());
    window.drag(window.center_of("ListItem:egg"), in_game(&window, [208.0, 48.0]));
    assert_eq!((count(&window), window.game().tick()), (before + 1, tick));
    assert_eq!(window.position("egg"), json!([208, 48]));
    assert!(window.shows("Expect transform.position"), "the running one is selected");
    assert_eq!((count(window.key("Ctrl+Z")), window.position("egg")), (before, Json::Null));

    click(window.click("ListItem:egg"), [64.0, 256.0]).key("Escape");
    assert_eq!(count(click(&mut window, [128.0, 256.0])), before + 1, "Escape has ended the placing");
    window.key("F9");
    window.drag(window.center_of("ListItem:egg"), in_game(&window, [208.0, 48.0]));
    assert_eq!(count(&window), before + 2, "a running game takes a drop too");
}

#[test]
fn deleting_a_written_entity_is_an_undo_step_of_its_world() {
    let mut window = paused();
    assert!(click(&mut window, [20.0, 20.0]).key("Delete").shows("Select an entity of the game first"));
    click(&mut window, [560.0, 100.0]).key("Delete");
    assert_eq!((running_position(&window, "far"), window.entity("far", "/id")), (None, Json::Null));
    assert!(window.key("Ctrl+Z").shows("Undone: Delete far"));
    assert_eq!(running_position(&window, "far"), Some(Vec2::new(560.0, 100.0)));
}

#[test]
fn deleting_a_spawned_entity_is_kept_by_rewinding_and_by_a_playtest() {
    let mut window = paused();
    let has_egg = |window: &EditorWindow| running_position(window, "~1").is_some();
    assert!(click(&mut window, [400.0, 240.0]).key("Ctrl+D").shows("is in no world's file"));
    assert!(has_egg(&window) && !has_egg(window.key("Delete")) && window.shows("Saved"));
    let tick = window.game().tick();
    let hash = window.key("F9").frames(50).key("F9").game().hash();
    assert!(has_egg(window.fill("Tick", &(tick - 1).to_string())) && !has_egg(window.key("F10")));
    assert_eq!(window.click("Go to the start of the run").click("Go to the end of the run").game().hash(), hash);

    window.click("Save the run as a playtest").wait_for("Save in the dialog").enter("eggless");
    assert_eq!(window.saved("playtests/eggless.json", "/remove"), json!([{ "tick": tick, "entity": "~1" }]));
    let [root, input] = ["", "playtests/eggless.json"].map(|path| window.folder.file(path));
    let (_, dump, _) = run("weft-player", &[&root, "--headless", "--input", &input, "--dump", "-"]);
    assert!(dump.contains(&format!("{hash:016x}")));
}

#[test]
fn a_drag_moves_a_resting_entity_in_its_file_and_a_spawned_one_in_the_run_unless_it_is_cancelled() {
    let mut window = paused();
    assert_eq!(drag(&mut window, [560.0, 100.0], [496.0, 36.0]).position("far")[0], 496);
    drag(&mut window, [400.0, 240.0], [336.0, 240.0]);
    assert_eq!(running_position(&window, "~1"), Some(Vec2::new(336.0, 240.0)));
    window.begin_drag(in_game(&window, [336.0, 240.0]), in_game(&window, [200.0, 300.0]));
    assert_ne!(running_position(&window, "~1"), Some(Vec2::new(336.0, 240.0)));
    assert_eq!(running_position(window.key("Escape"), "~1"), Some(Vec2::new(336.0, 240.0)));
}

#[test]
fn an_entity_without_an_id_stays_selected_while_it_is_dragged() {
    let world = "{ entities: [{ type: 'egg', components: { transform: { position: [96, 96] } } }] }";
    let mut window = EditorWindow::open(&[LEVEL[2], ("worlds/level.json", world)]);
    window.key("F5 F9");
    assert_eq!(drag(&mut window, [96.0, 96.0], [160.0, 96.0]).position("egg"), json!([160, 96]));
    assert_eq!(window.value("transform.position.x"), "160");
}

#[test]
fn the_other_editing_keys_work_or_say_why_not() {
    let mut window = paused();
    let before = count(&window);
    assert_eq!(count(click(&mut window, [560.0, 100.0]).key("Ctrl+D")), before + 1);
    let copied = window.copy();
    window.point(in_game(&window, [300.0, 40.0])).paste(&copied);
    assert_eq!((count(&window), window.value("transform.position.x")), (before + 2, "300".into()));
    assert!(window.key("F2").enter("bonus").shows("bonus"));
    assert_eq!(count(window.event(Event::Cut).settle()), before + 1);
    assert!(window.key("G").shows("Stop the game first"));
    let at = in_game(&window, [550.0, 90.0]);
    assert_eq!(running_position(window.click_at(at, PointerButton::Secondary).click("Delete"), "far"), None);
}

#[test]
fn a_key_that_the_game_uses_stays_the_games() {
    let game = ("game.json", "{ start: 'level', actions: { undo: ['Backspace'] } }");
    let mut window = EditorWindow::open(&[&LEVEL[..], &[game]].concat());
    window.key("F5 F9");
    assert!(running_position(click(&mut window, [560.0, 100.0]).key("Backspace"), "far").is_some());
    assert!(window.shows("That key is the game's"));
}

#[test]
fn a_click_goes_through_a_cloud_of_particles() {
    let world = "{ entities: [{ id: 'e', type: 'egg', components: { transform: { position: [320, 180] } } },
        { id: 'dust', components: { transform: { position: [320, 180] }, particles: { burst: 50, area: [300, 200], layer: 5, lifetime: 9 } } }] }";
    let mut window = EditorWindow::open(&[LEVEL[2], ("worlds/level.json", world)]);
    window.key("F5").frames(5).key("F9");
    assert_eq!(running_position(click(&mut window, [320.0, 180.0]).key("Delete"), "e"), None);
}

#[test]
fn a_playtest_leaves_out_a_removal_whose_entity_no_longer_comes() {
    let mut window = paused();
    click(&mut window, [400.0, 240.0]).key("Delete").click("TreeItem:nest").key("Delete F9").frames(5);
    window.click("Save the run as a playtest").wait_for("Save in the dialog").enter("bare").key("Ctrl+S");
    assert_eq!(run("weft", &["test", &window.folder.file("")]).0, 0);
}
