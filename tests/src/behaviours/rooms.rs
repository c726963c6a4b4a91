//! Doors, travellers, checkpoints, the camera's limits, open edges, and what a HUD shows.

use weft_engine::draw::Frame;
use weft_engine::features::{room_area, viewpoint};
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use crate::support::{Folder, Play, run};

const HERO: (&str, &str) = (
    "entities/hero.json",
    "{ tags: ['player'], components: { platformer: { speed: 120 }, collider: { size: [12, 14] }, health: { current: 3 },
        camera: {}, rules: { list: [{ on: 'died', do: [{ kind: 'new_game' }] }] } } }",
);
const FLOOR: &str = "{ id: 'floor', components: { transform: { position: [0, 15] }, collider: { size: [1000, 16] } } }";
const START: &str = "{ id: 'ada', type: 'hero' }";
const SPIKES: &str = "collider: { size: [8, 8], sensor: true }, damager: { amount: 9 }";

fn thing(id: &str, x: i32, components: &str) -> String {
    format!("{{ id: '{id}', components: {{ transform: {{ position: [{x}, 0] }}, {components} }} }}")
}

fn room(entities: &[&str]) -> String {
    format!("{{ entities: [{FLOOR}, {}] }}", entities.join(", "))
}

fn rooms(level: &[&str], cave: &[&str]) -> Play {
    Play::new(&[HERO, ("worlds/level.json", &room(level)), ("worlds/cave.json", &room(cave))])
}

fn world(play: &Play) -> &str {
    play.game().stack().last().unwrap()
}

/// Holds a key until the world changes.
#[track_caller]
fn walk_out(play: &mut Play, action: &str) {
    let before = world(play).to_owned();
    play.press(action);
    assert!((0..600).any(|_| world(play.run(1)) != before), "the hero stays in {before}");
    play.release(action);
}

fn linked(more: &str) -> [String; 2] {
    [
        thing("out", 100, &format!("door: {{ world: 'cave', at: 'back', {more} }}")),
        thing("back", 300, &format!("door: {{ world: 'level', at: 'out', {more} }}")),
    ]
}

fn reload(play: &mut Play) {
    play.runner.game = Game::load(play.game().program(), &play.game().save()).unwrap();
    assert_eq!(play.faults(), [""; 0]);
}

#[test]
fn a_hero_who_is_no_traveller_goes_through_linked_doors_and_back_without_bouncing() {
    let [out, back] = linked("");
    let mut play = rooms(&[START, &out], &[&back]);
    walk_out(&mut play, "right");
    assert!(play.trace(90, |play| world(play) == "cave").iter().all(|stays| *stays));
    assert!((play.position("ada").x - 300.0).abs() < 12.0, "{}", play.position("ada"));
    reload(&mut play);
    assert_eq!(world(play.run(20)), "cave");
    play.press("right").run(30).release("right");
    walk_out(&mut play, "left");
    play.run(60);
    assert_eq!((world(&play), play.count("player")), ("level", 1));
    assert!((play.position("ada").x - 100.0).abs() < 12.0);
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn a_hero_who_arrives_in_mid_jump_lands_in_the_door_but_falls_back_through_a_hole() {
    let out = "{ id: 'out', components: { transform: { position: [0, -32] }, door: { world: 'cave', at: 'back' } } }";
    for (x, wanted) in [(300, "cave"), (900, "level")] {
        let mut play = rooms(&[START, out], &[&thing("back", x, "door: { world: 'level' }")]);
        assert_eq!(world(play.run(5).press("jump").run(20)), "cave");
        assert!(play.position("ada").y < -40.0);
        assert_eq!(world(play.run(90)), wanted);
        assert_eq!(play.log(), [""; 0]);
    }
}

#[test]
fn a_door_on_a_key_opens_once_for_each_press() {
    let [out, back] = linked("action: 'up'");
    let mut play = rooms(&[START, &out], &[&back]);
    play.tap("up").press("right").run(50).release("right").run(30);
    assert_eq!(world(&play), "level");
    assert_eq!(world(play.press("up").run(60)), "cave");
    assert_eq!(world(play.release("up").run(1).tap("up")), "level");
}

#[test]
fn a_door_with_no_world_leads_within_its_own_and_one_with_defaults_leads_nowhere() {
    let doors =
        [thing("idle", 40, "door: {}"), thing("a", 100, "door: { at: 'b' }"), thing("b", -300, "door: { at: 'a' }")];
    let mut play = rooms(&[START, &doors[0], &doors[1], &doors[2]], &[START]);
    play.press("right");
    assert!((0..90).any(|_| play.run(1).position("ada").x < -200.0));
    assert!((play.release("right").run(60).position("ada").x + 300.0).abs() < 12.0);
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn a_tall_hero_arrives_on_the_ledge_that_a_small_door_stands_on() {
    let tall =
        "{ id: 'ada', type: 'hero', components: { transform: { position: [0, -9] }, collider: { size: [16, 32] } } }";
    let ledge = "{ components: { transform: { position: [300, -89] }, collider: { size: [200, 8], one_way: true } } },
        { id: 'hatch', components: { transform: { position: [300, -101] }, collider: { size: [16, 16] }, door: {} } }";
    for door in ["door: { world: 'cave', at: 'hatch' }", "door: { at: 'hatch' }"] {
        let mut play = rooms(&[tall, ledge, &thing("out", 100, door)], &[ledge]);
        play.press("right").run(50).release("right").run(60);
        assert!((play.position("ada").y + 109.0).abs() < 0.5, "{door}: {}", play.position("ada"));
    }
}

#[test]
fn only_the_hero_opens_a_door_and_only_while_it_is_enabled() {
    let [out, back] = linked("enabled: false");
    let ball = "{ components: { transform: { position: [-100, -60] }, body: {}, collider: { size: [8, 8] } } }";
    let mut play = rooms(&[START, &out, ball, &thing("other", -100, "door: { world: 'cave' }")], &[&back]);
    assert_eq!(world(play.press("right").run(120)), "level");
}

#[test]
fn a_door_with_no_arrival_leads_to_the_rooms_own_hero_or_else_to_its_door_back() {
    let out = thing("out", 100, "door: { world: 'cave' }");
    let back = thing("back", 300, "door: { world: 'level' }");
    let own = "{ id: 'bea', type: 'hero', components: { transform: { position: [-200, 0] } } }";
    for (cave, x) in [(vec![back.as_str()], 300.0), (vec![back.as_str(), own], -200.0)] {
        let mut play = rooms(&[START, &out], &cave);
        walk_out(&mut play, "right");
        assert_eq!((play.position("ada").x, play.count("player")), (x, 1));
    }
}

#[test]
fn a_traveller_takes_the_place_of_the_only_one_of_its_type_and_links_follow() {
    let exit = |list: &str| {
        let level = "{ entities: [{ id: 'a', type: 'pet', components: { rules: { list: [{ on: 'start', do: [{ kind: 'goto', world: 'cave' }] }] } } }] }";
        let pet = ("entities/pet.json", "{ tags: ['pet'], components: { transform: {}, traveller: {} } }");
        let mut play = Play::new(&[pet, ("worlds/level.json", level), ("worlds/cave.json", &room(&[list]))]);
        play.run(2);
        play
    };
    let mut play = exit(&format!(
        "{{ id: 'b', type: 'pet', components: {{ transform: {{ position: [70, 0] }} }} }}, {}",
        thing("bell", 200, "trigger: { to: 'b' }")
    ));
    for _ in 0..2 {
        assert_eq!((play.count("pet"), play.position("a").x), (1, 70.0));
        assert_eq!(play.get("bell.trigger.to"), Value::Entity(play.game().world().find("a").unwrap()));
        reload(&mut play);
    }
    assert_eq!(exit("{ id: 'b', type: 'pet' }, { id: 'c', type: 'pet' }").count("pet"), 3);
}

#[test]
fn a_hero_comes_back_at_the_last_checkpoint_with_full_health() {
    let flags = [thing("first", 60, "checkpoint: {}"), thing("second", 140, "checkpoint: {}")];
    let mut play = rooms(&[START, &flags[0], &flags[1], &thing("spikes", 220, SPIKES)], &[START]);
    let xs = play.press("right").trace(130, |play| play.position("ada").x);
    let back = xs.windows(2).position(|pair| pair[1] < pair[0]).unwrap();
    assert_eq!((xs[back + 1], play.number("ada.health.current")), (140.0, 3.0));
    assert_eq!([play.is("first.checkpoint.active"), play.is("second.checkpoint.active")], [false, true]);
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn a_hero_who_falls_out_of_another_room_comes_back_even_after_a_load() {
    let [out, back] = linked("");
    let mut play = rooms(&[START, &thing("flag", 40, "checkpoint: {}"), &out], &[&back]);
    walk_out(&mut play, "right");
    reload(&mut play);
    walk_out(&mut play, "right");
    play.run(30);
    assert_eq!((world(&play), play.count("player"), play.is("flag.checkpoint.active")), ("level", 1, true));
    play.assert_at("ada", [40.0, 0.0]);
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn a_checkpoint_saves_the_game_and_respawn_can_reset_the_room() {
    let hero = "{ id: 'ada', type: 'hero', components: { respawn: { resets_room: true } } }";
    let coin =
        thing("coin", 120, "collider: { sensor: true }, rules: { list: [{ on: 'touch', do: [{ kind: 'despawn' }] }] }");
    let loader = "{ components: { rules: { list: [{ on: 'pressed', if: [{ field: 'msg.action', value: 'fire' }], do: [{ kind: 'load' }] }] } } }";
    let flag = thing("flag", 60, "checkpoint: { save_slot: 'save' }");
    let mut play = rooms(&[hero, &flag, &coin, loader, &thing("spikes", 200, SPIKES)], &[START]);
    assert!(!play.press("right").run(70).release("right").has("coin"));
    assert!(play.tap("fire").run(5).position("ada").x < 60.0);
    assert_eq!(play.text("ada.respawn.at"), "flag");
    let mut has_coin = play.press("right").trace(100, |play| play.has("coin"));
    has_coin.dedup();
    assert_eq!((&has_coin[..3], play.count("player")), (&[true, false, true][..], 1));
}

#[test]
fn respawn_starts_from_the_heros_own_place_and_the_last_life_is_a_real_death() {
    let hero = "{ id: 'ada', type: 'hero', components: { rules: null, respawn: { lives: 3, grace: 0 } } }";
    let mut play = rooms(&[hero, &thing("a", 60, SPIKES), &thing("b", 60, SPIKES)], &[START]);
    let mut lives = play.press("right").trace(200, |play| play.has("ada").then(|| play.number("ada.respawn.lives")));
    lives.dedup();
    assert_eq!(lives, [Some(3.0), Some(2.0), Some(1.0), None]);
}

#[test]
fn after_any_walk_through_doors_and_deaths_there_is_one_hero_and_a_save_goes_on_alike() {
    let level = [
        thing("flag", 0, "checkpoint: {}"),
        thing("spikes", -70, SPIKES),
        thing("out", 60, "door: { world: 'cave', at: 'back' }"),
    ];
    let cave = [thing("back", 420, "door: { world: 'level', at: 'out' }"), thing("flag", 370, "checkpoint: {}")];
    let mut play =
        rooms(&[START, &level[0], &level[1], &level[2]], &["{ id: 'bea', type: 'hero' }", &cave[0], &cave[1]]);
    let mut seed = 7_u32;
    let mut visits = vec!["level".to_owned()];
    for _ in 0..60 {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let action = ["left", "right", "right", "jump"][seed as usize >> 30];
        let mut loaded = play.clone();
        reload(&mut loaded);
        for play in [&mut play, &mut loaded] {
            play.press(action).run(10 + (seed as usize >> 20) % 50).release(action).run(1);
            assert_eq!((play.count("player"), play.log()), (1, Vec::new()));
        }
        assert_eq!(world(&loaded), world(&play));
        loaded.assert_at("ada", play.position("ada").into());
        visits.push(world(&play).to_owned());
    }
    visits.dedup();
    assert!(visits.len() > 2, "{visits:?}");
}

fn center(play: &Play) -> Vec2 {
    viewpoint(play.game().world(), play.game().program().game.view, 0).center
}

#[test]
fn the_cameras_limits_stay_in_their_room() {
    let [out, back] = linked("");
    let bounded =
        "{ id: 'ada', type: 'hero', components: { camera: { bounds_min: [-600, -300], bounds_max: [200, 100] } } }";
    let mut play = rooms(&[bounded, &out], &[&back]);
    assert_eq!(center(&play), Vec2::new(-120.0, -80.0));
    walk_out(&mut play, "right");
    assert_eq!(center(play.run(1)), play.position("ada"));
    play.press("right").run(30).release("right");
    walk_out(&mut play, "left");
    assert_eq!(center(play.run(1)), Vec2::new(-120.0, -80.0));

    let mut play = rooms(&[bounded, &out], &[&back, &thing("limits", 0, "camera_limits: { size: [800, 0] }")]);
    walk_out(&mut play, "right");
    assert_eq!(center(play.run(1)).x, 80.0);
}

#[test]
fn the_view_waits_in_its_dead_zone_and_looks_ahead() {
    let walked = |camera: &str, ticks| {
        let mut play =
            rooms(&[&format!("{{ id: 'ada', type: 'hero', components: {{ camera: {{ {camera} }} }} }}")], &[START]);
        play.run(1).press("right").run(ticks);
        (center(&play).x, play.position("ada").x)
    };
    assert!(walked("dead_zone: [100, 100]", 20).0.abs() < 0.01);
    let (view, hero) = walked("dead_zone: [100, 100]", 100);
    assert!((hero - view - 50.0).abs() < 0.01);
    let (view, hero) = walked("look_ahead: [60, 0]", 200);
    assert!((view - hero - 60.0).abs() < 0.1);
}

#[test]
fn the_view_glides_into_a_zone_and_out_again() {
    let mut play = rooms(&[START, &thing("zone", 200, "camera_zone: { size: [200, 100], zoom: 2 }")], &[START]);
    let look = |play: &Play| viewpoint(play.game().world(), Vec2::new(640.0, 360.0), 0);
    let views = play.press("right").trace(220, look);
    assert!(views.windows(2).all(|pair| pair[0].center.distance(pair[1].center) < 12.0));
    assert_eq!((views[120].center, views[120].zoom), (Vec2::new(200.0, 0.0), 2.0));
    assert_eq!((views[219].center, views[219].zoom), (play.position("ada"), 1.0));
}

#[test]
fn walking_off_an_open_edge_leads_into_the_neighbour_at_the_same_place_on_the_map() {
    let on_map = |x: i32, is_open: bool, entities: &[&str]| {
        room(entities).replacen('{', &format!("{{ map: {{ position: [{x}, 0], open_edges: {is_open} }},"), 1)
    };
    let play = |is_open| {
        let (level, cave) = (on_map(0, is_open, &[START]), on_map(1000, is_open, &[]));
        Play::new(&[HERO, ("worlds/level.json", &level), ("worlds/cave.json", &cave)])
    };
    assert_eq!(world(play(false).press("right").run(300)), "level");
    let mut play = play(true);
    let area = room_area(&play.game().program().worlds["cave"], Vec2::new(640.0, 360.0));
    assert_eq!([area.min.x, area.max.x, area.max.y], [-500.0, 500.0, 360.0]);
    walk_out(&mut play, "right");
    assert!((-500.0..-497.0).contains(&play.position("ada").x) && world(&play) == "cave");
    assert!(play.run(20).is("ada.platformer.grounded"));
    play.press("jump").run(10);
    walk_out(&mut play, "left");
    assert_eq!((world(&play), play.count("player")), ("level", 1));
    assert!(play.position("ada").y < -20.0 && play.position("ada").x > 497.0, "it crosses in the sky");
}

fn texts(frame: &Frame) -> Vec<String> {
    let items = frame.passes.iter().flat_map(|pass| &pass.items);
    let text =
        |item: &Item| if let Primitive::Text(block) = &item.primitive { Some(block.text.to_string()) } else { None };
    items.filter_map(|(_, item)| text(item)).collect()
}

#[test]
fn a_hud_shows_the_heros_fields_and_stays_off_menus() {
    let game = "{ start: 'level', children: { hud: { components: { screen: { in_menus: false }, text: { text: 'HP {hero.health.current}' } } } } }";
    let hero = "{ id: 'ada', type: 'hero', components: { rules: { list: [{ on: 'jumped', do: [{ kind: 'push', world: 'menu' }] }] } } }";
    let menu = "{ entities: [{ components: { text: { text: 'Paused at {hero.health.current}' } } }] }";
    let level = room(&[hero, &thing("spikes", 60, SPIKES)]);
    let mut play = Play::new(&[HERO, ("game.json", game), ("worlds/level.json", &level), ("worlds/menu.json", menu)]);
    let shown = |play: &Play| texts(&play.game().render(&RenderOptions::default()));
    assert_eq!(shown(play.run(5)), ["HP 3"]);
    assert_eq!(shown(play.clone().tap("jump")), ["Paused at 3"]);
    assert_eq!(shown(play.press("right").run(60)), ["HP 0"]);
}

#[test]
fn a_component_that_is_called_hero_keeps_its_paths() {
    let label = "{ components: { hero: {}, text: { text: '{hero.home.x} {hero.health.current}' } } }";
    let schema = ("components/hero.json", "{ fields: { home: { type: 'vec2', default: [7, 0] } } }");
    let play = Play::with_more(&format!("{START}, {label}"), &[HERO, schema]);
    assert_eq!(texts(&play.game().render(&RenderOptions::default())), ["7 3"]);
}

#[test]
fn a_rule_reads_the_heros_fields() {
    let rule = "timer: {}, rules: { list: [{ on: 'start', do: [{ kind: 'set', field: 'timer.seconds', value: { from: 'hero.health.current' } }] }] }";
    assert_eq!(rooms(&[START, &thing("bar", 90, rule)], &[START]).run(1).number("bar.timer.seconds"), 3.0);
}

fn warnings(files: &[(&str, &str)]) -> Vec<String> {
    let (status, _, errors) = run("weft", &["check", &Folder::new(files).file("")]);
    assert_eq!(status, 0, "{errors}");
    errors.lines().map(String::from).collect()
}

#[test]
fn an_arrival_that_leads_to_nothing_is_named_where_it_is_written() {
    let level = "{ entities: [{ type: 'exit' }, { type: 'exit' },
{ components: { rules: { list: [{ on: 'touch', do: [{ kind: 'goto', world: 'cave', at: 'way_inn' }] }] } } },
{ components: { door: { at: 'way_in' } } }, { components: { door: { world: 'cave', at: 'way_in' } } }] }";
    let found = warnings(&[
        ("worlds/level.json", level),
        ("worlds/cave.json", "{ entities: [{ id: 'way_in' }] }"),
        ("entities/exit.json", "{ components: { door: { world: 'cave', at: 'gone' } } }"),
        ("components/warp.json", "{}"),
        (
            "components/warp.rhai",
            "fn on_start() {\ngoto_world(\"cave\", #{ at: \"a\" });\ntravel(this, \"cave\", \"b\"); }",
        ),
    ]);
    let places: Vec<_> = found.iter().map(|line| line.split(": ").next().unwrap()).collect();
    let wanted = [
        "components/warp.rhai:2:27",
        "components/warp.rhai:3:22",
        "entities/exit.json:1:44",
        "worlds/level.json:2:88",
        "worlds/level.json:3:29",
    ];
    assert!(places.len() == 5 && wanted.iter().all(|place| places.contains(place)), "{found:#?}");
    assert!(
        found.iter().any(|line| line.contains("`cave` has no entity `way_inn` to arrive at; did you mean `way_in`?"))
    );
}

#[test]
fn an_arrival_follows_renames() {
    let [out, back] = linked("");
    let folder = Folder::new(&[
        ("worlds/level.json", &room(&[&out])),
        ("worlds/cave.json", &room(&[&back])),
        ("components/warp.json", "{}"),
        ("components/warp.rhai", "fn on_start() { travel(this, \"cave\", \"back\"); }"),
    ]);
    for change in [["id", "cave.back", "mouth"], ["world", "cave", "pit"]] {
        assert_eq!(run("weft", &[&["rename", &folder.file("")], &change[..]].concat()).0, 0);
    }
    assert_eq!(
        folder.json("worlds/level.json", "/entities/1/components/door"),
        serde_json::json!({ "world": "pit", "at": "mouth" })
    );
    assert!(folder.read("components/warp.rhai").contains("\"pit\", \"mouth\""));
}

#[test]
fn a_field_that_nothing_there_has_is_a_warning() {
    let label = |path: &str| format!("{{ components: {{ text: {{ text: '{{{path}}}' }} }} }}");
    let rule =
        |body: &str| format!("{{ components: {{ rules: {{ list: [{{ name: 'x', on: 'start', {body} }}] }} }} }}");
    let cases = [
        (label("health.current"), "this entity has no `health`; did you mean `hero.health.current`?"),
        (label("game.health.current"), "the game has no `health`"),
        (label("hero.timer.seconds"), "no hero has `timer`"),
        (rule("if: [{ field: 'other.timer.seconds', value: 1 }]"), "no entity has `timer`"),
        (rule("do: [{ kind: 'add', field: 'timer.seconds' }]"), "this entity has no `timer`"),
        (rule("do: [{ kind: 'pop', result: { from: 'timer.seconds' } }]"), "this entity has no `timer`"),
        (label("hero.health.current"), ""),
        (rule("if: [{ field: 'other.health.current', value: 1 }]"), ""),
        (rule("do: [{ kind: 'add_component', component: 'timer' }, { kind: 'add', field: 'timer.seconds' }]"), ""),
    ];
    for (entity, wanted) in cases {
        let found = warnings(&[HERO, ("worlds/level.json", &room(&[START, &entity]))]);
        assert_eq!(found.len(), usize::from(!wanted.is_empty()), "{entity}: {found:?}");
        assert!(
            found.iter().all(|line| line.starts_with("worlds/level.json:1:") && line.ends_with(wanted)),
            "{found:?}"
        );
    }
}

#[test]
fn a_field_that_one_heir_has_or_a_script_adds_is_no_warning() {
    let base = ("entities/foe.json", "{ components: { text: { text: '{health.current}' } } }");
    let level = ("worlds/level.json", "{ entities: [{ type: 'foe' }, { type: 'foe' }] }");
    assert_eq!(warnings(&[base, level]).len(), 1);
    assert_eq!(
        warnings(&[base, level, ("entities/ogre.json", "{ extends: 'foe', components: { health: {} } }")]),
        [""; 0]
    );
    let script = ("components/arm.rhai", "fn on_start() { this.add(\"health\"); }");
    assert_eq!(warnings(&[base, level, ("components/arm.json", "{}"), script]), [""; 0]);
}
