//! Ladders, walls, dashes, springs, conveyors, water, stomps and knockback. The floor's top is at y = 0, and the hero is
//! 32 px square unless said otherwise.

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;

use crate::engine::drawing::{BLUE, png};
use crate::support::{Party, Play, files};

const FLOOR: &str = "{ components: { transform: { position: [0, 50] }, collider: { size: [4000, 100] } } }";
const ONE_WAY: &str = "one_way: true";

fn thing(id: &str, [x, y]: [f32; 2], components: &str) -> String {
    format!("{{ id: '{id}', components: {{ transform: {{ position: [{x}, {y}] }}, {components} }} }}")
}

fn block(id: &str, position: [f32; 2], [width, height]: [f32; 2], collider: &str, more: &str) -> String {
    thing(id, position, &format!("collider: {{ size: [{width}, {height}], {collider} }}, {more}"))
}

fn hero(position: [f32; 2], fields: &str, more: &str) -> String {
    thing("hero", position, &format!("platformer: {{ {fields} }}, {more}"))
}

/// A plain sprite with `ladder`, 16 px wide, at x = 0.
fn ladder(id: &str, top: f32, bottom: f32) -> String {
    thing(id, [0.0, top.midpoint(bottom)], &format!("sprite: {{ size: [16, {}] }}, ladder: {{}}", bottom - top))
}

fn scene(parts: &[&str]) -> Play {
    let mut play = Play::world(&parts.join(","));
    play.run(3);
    play
}

/// A layer of 16 px tiles from the origin, drawn with `#` (solid), `-` (one way), `H` (ladder) and `~` (a sensor).
fn tiled(rows: &[&str], on_layer: &str, parts: &[&str]) -> Play {
    const TILESET: &str = "{ image: 'assets/set.png', tiles: { '0,0': { collision: 'solid' },
        '1,0': { collision: 'one_way' }, '2,0': { collision: 'ladder' }, '3,0': { collision: 'sensor' } } }";
    let tile = |mark| "#-H~".find(mark).map_or(". ".into(), |column| format!("{column},0 "));
    let run = |(y, row): (usize, &&str)| format!("'0,{y}': '{}',", row.chars().map(tile).collect::<String>());
    let cells: String = rows.iter().enumerate().map(run).collect();
    let layer = format!("tilemap: {{ tilesets: ['assets/a.tileset.json'], cells: {{ {cells} }} }}, {on_layer}");
    let world = format!("{{ entities: [{}, {}] }}", thing("tiles", [0.0; 2], &layer), parts.join(","));
    let mut files = files(&[("assets/a.tileset.json", TILESET), ("worlds/level.json", &world)]);
    files.insert(ProjectFile::new("assets/set.png", png(64, &[BLUE; 64 * 16])));
    let mut play = Play::with(&Engine::new(|_| {}), files);
    play.run(3);
    play
}

/// How high the hero's feet get above y = 0.
fn peak(play: &mut Play, ticks: usize) -> f32 {
    play.trace(ticks, |play| -16.0 - play.position("hero").y).into_iter().fold(f32::MIN, f32::max)
}

/// How far an entity moves in a second.
fn pace(play: &mut Play, id: &str) -> Vec2 {
    let before = play.position(id);
    play.run(60).position(id) - before
}

#[track_caller]
fn assert_near(found: f32, expected: f32, slack: f32) {
    assert!((found - expected).abs() <= slack, "{found} is not within {slack} of {expected}");
}

#[test]
fn any_platformer_climbs_a_ladder_stands_on_its_top_and_comes_down_again() {
    let looks =
        ["sprite: { size: [16, 128] }", "collider: { size: [16, 128] }", "collider: { size: [4, 128], sensor: true }"];
    for (look, shape) in looks.into_iter().zip(["box", "capsule", "circle"]) {
        let climber = hero([8.0, -16.0], "", &format!("collider: {{ shape: '{shape}' }}"));
        let mut play = scene(&[FLOOR, &climber, &thing("ladder", [0.0, -64.0], &format!("{look}, ladder: {{}}"))]);
        play.press("up").run(30).release("up").run(30).assert_at("hero", [0.0, -71.0]);
        play.press("up").run(60).release("up").run(30).assert_at("hero", [0.0, -144.0]);
        assert!(play.is("hero.platformer.grounded") && !play.is("hero.platformer.climbing"));
        play.press("down").run(80).assert_at("hero", [0.0, -16.0]);
        assert!(play.press("right").run(30).position("hero").x > 90.0);
        assert_eq!(play.log(), [""; 0]);
    }
}

#[test]
fn a_ladder_is_climbed_alike_at_any_tick_rate() {
    for rate in [15, 240] {
        let world = format!("{{ entities: [{FLOOR}, {}, {}] }}", hero([0.0, -16.0], "", ""), ladder("l", -100.0, 0.0));
        let game = format!("{{ start: 'level', tick_rate: {rate} }}");
        let mut play = Play::new(&[("game.json", &game), ("worlds/level.json", &world)]);
        play.press("up").run(2 * rate).assert_at("hero", [0.0, -116.0]);
        play.release("up").press("down").run(2 * rate).assert_at("hero", [0.0, -16.0]);
    }
}

#[test]
fn he_jumps_lets_go_or_steps_off_a_ladder() {
    let mut play = scene(&[FLOOR, &hero([0.0, -16.0], "", ""), &ladder("ladder", -600.0, 0.0)]);
    play.press("up").run(60);
    let mut jumping = play.clone();
    assert_near(peak(jumping.press("jump"), 26), 110.0 + 96.0, 1.0);
    assert!(jumping.run(5).is("hero.platformer.climbing"), "`up` takes hold again once he falls");
    play.release("up").run(1);
    assert!(peak(play.clone().press("down").press("jump"), 30) <= 110.0);
    play.clone().press("down").press("jump").run(32).assert_at("hero", [0.0, -16.0]);
    assert!(play.press("right").run(50).is("hero.platformer.grounded"));
}

#[test]
fn a_key_that_is_both_up_and_jump_climbs_at_a_ladder_and_jumps_elsewhere() {
    let push = |play: &mut Play, ticks| {
        let height = peak(play.press("up").press("jump"), ticks);
        play.release("up").release("jump").run(1);
        height
    };
    let mut play = scene(&[FLOOR, &hero([0.0, -16.0], "air_jumps: 1", ""), &ladder("ladder", -110.0, 0.0)]);
    assert_near(push(&mut play, 12), 22.0, 0.5);
    assert_near(push(&mut play, 12), 44.0, 0.5);
    assert_near(push(play.clone().press("right"), 40), 44.0 + 96.0, 1.0);
    assert_near(push(&mut play, 80), 110.0, 0.5);
    assert_near(push(&mut play, 25), 110.0 + 96.0, 1.0);
}

#[test]
fn up_and_a_side_key_climb_on_until_a_roof_stops_him() {
    let roof = block("roof", [0.0, -100.0], [400.0, 8.0], "", "");
    let mut play = scene(&[FLOOR, &roof, &hero([0.0, -16.0], "", ""), &ladder("ladder", -128.0, 0.0)]);
    play.press("up").press("right").run(30).assert_at("hero", [0.0, -71.0]);
    assert!(play.run(40).position("hero").x > 40.0);
}

#[test]
fn a_rule_launches_a_body_and_is_told_if_it_gives_no_velocity() {
    let thrower = |data: &str| {
        let rule = format!("{{ on: 'pressed', do: [{{ kind: 'send', message: 'launch_body', data: {{ {data} }} }}] }}");
        scene(&[FLOOR, &hero([0.0, -16.0], "", &format!("rules: {{ list: [{rule}] }}"))])
    };
    thrower("velocity: [100, 0], seconds: 0.5").press("left").run(30).assert_at("hero", [50.0, -16.0]);
    assert!(thrower("speed: 3").tap("left").faults()[0].contains("needs a `velocity`"));
}

#[test]
fn stacked_ladders_have_one_top() {
    let ladders = [ladder("low", -128.0, 0.0), ladder("high", -256.0, -128.0)].join(",");
    let mut play = scene(&[FLOOR, &hero([0.0, -150.0], "", ""), &ladders]);
    play.run(60).assert_at("hero", [0.0, -16.0]);
    let climbing = play.press("up").trace(135, |play| play.is("hero.platformer.climbing"));
    assert!(climbing.into_iter().all(|is| is));
    play.run(10).assert_at("hero", [0.0, -272.0]);
}

#[test]
fn a_ladder_leads_through_a_one_way_platform_but_not_the_one_that_it_is_planted_in() {
    let floors = [("low", 4.0), ("high", -124.0)].map(|(id, y)| block(id, [0.0, y], [400.0, 8.0], ONE_WAY, ""));
    let mut play = scene(&[&floors.join(","), &hero([0.0, -16.0], "", ""), &ladder("ladder", -128.0, 5.0)]);
    play.press("up").run(80).release("up").press("down").run(10).release("down").press("up").run(20).release("up");
    assert_near(play.clone().press("right").run(30).position("hero").y, -144.0, 0.5);
    play.press("down").run(120).assert_at("hero", [0.0, -16.0]);
}

#[test]
fn ladder_tiles_lead_through_a_hole_in_a_floor_and_across_chunks() {
    let rows: Vec<_> = [["   ", "#H#"].as_slice(), &[" H "; 38], &["###"]].concat();
    let mut play = tiled(&rows, "", &[&hero([30.0, 8.0], "climb_speed: 400", "collider: { size: [14, 16] }")]);
    play.press("down").run(110).assert_at("hero", [24.0, 632.0]);
    play.release("down").press("up").run(110).assert_at("hero", [24.0, 8.0]);
    play.release("up").run(20).assert_at("hero", [24.0, 8.0]);
}

#[test]
fn a_moving_ladder_takes_its_climber_along_and_one_that_is_switched_off_drops_him() {
    let moving =
        block("ladder", [0.0, -100.0], [16.0, 200.0], "", "ladder: { enabled: true }, motion: { velocity: [30, 0] }");
    let mut play = scene(&[FLOOR, &hero([0.0, -16.0], "", ""), &moving]);
    assert!(pace(play.press("up").run(30).release("up").run(1), "hero").distance(Vec2::new(30.0, 0.0)) < 0.5);
    play.edit("worlds/level.json", "enabled: true", "enabled: false").press("up").run(40);
    assert!(play.is("hero.platformer.grounded"));
}

#[test]
fn air_jumps_are_counted_and_come_back_on_the_ground() {
    for count in 0..3 {
        let mut play = scene(&[FLOOR, &hero([0.0, -16.0], &format!("air_jumps: {count}"), "")]);
        for _ in 0..2 {
            let peaks = (0..4).map(|_| peak(play.release("jump").press("jump"), 27));
            assert_near(peaks.fold(0.0, f32::max), 96.0 * (count + 1) as f32, 2.0);
            play.release("jump").run(120);
        }
    }
}

#[test]
fn down_and_jump_drop_through_one_platform_only_if_that_is_switched_on() {
    let rows = ["   ", "---", "   ", "---", "   ", "###"];
    let landings = |fields| {
        let mut play = tiled(&rows, "", &[&hero([24.0, 8.0], fields, "collider: { size: [14, 16] }")]);
        [0; 3].map(|_| play.press("down").tap("jump").run(60).position("hero").y.round())
    };
    assert_eq!([landings("drop_through: true"), landings("")], [[40.0, 72.0, 72.0], [8.0; 3]]);

    let mut play = tiled(&["   ", "-##"], "", &[&hero([14.0, 0.0], "drop_through: true", "")]);
    assert!(play.press("down").press("jump").run(20).position("hero").y < -80.0, "one foot is on solid ground");
}

#[test]
fn corners_are_forgiven_up_to_the_given_distance() {
    for (miss, is_forgiven) in [(1.0, true), (6.0, true), (8.0, false)] {
        let jumper = hero([0.0, -16.0], "corner_forgiveness: 6", "");
        let mut play = scene(&[FLOOR, &jumper, &block("roof", [66.0 - miss, -70.0], [100.0, 16.0], "", "")]);
        assert_eq!(peak(play.press("jump"), 40) > 95.0, is_forgiven, "a roof by {miss}");
        let ledge = block("ledge", [216.0, 0.0], [400.0, 2.0 * (96.0 + miss - 0.1)], "", "");
        let mut play = scene(&[FLOOR, &jumper, &ledge]);
        assert_eq!(
            play.press("jump").press("right").run(60).position("hero").x > 30.0,
            is_forgiven,
            "a ledge by {miss}"
        );
    }
}

#[test]
fn he_slides_down_a_wall_and_jumps_off_it_without_spending_an_air_jump() {
    let wall = block("wall", [66.0, -500.0], [100.0, 1000.0], "", "");
    let mut play = scene(&[FLOOR, &wall, &hero([0.0, -600.0], "air_jumps: 1", "wall_jump: {}")]);
    assert!(pace(&mut play.clone(), "hero").y > 400.0, "he slides only while he pushes");
    assert_near(pace(play.press("right").run(10), "hero").y, 70.0, 0.5);
    let start = play.position("hero");
    let mut turned_away = play.clone();
    assert!(play.press("jump").run(12).position("hero").x < start.x - 40.0);
    assert_near(peak(&mut play, 30), -16.0 - start.y + 80.0, 1.0);
    turned_away.release("right").press("left").run(4).press("jump").run(2);
    for play in [play, turned_away] {
        assert_eq!(play.number("hero.platformer.air_jumps_used"), 0.0);
        assert!(play.position("hero").y < start.y);
    }
}

#[test]
fn he_climbs_a_shaft_by_jumps_alone_and_a_ladder_at_its_wall_as_any_other() {
    let walls = [-90.0, 66.0].map(|x| block(&format!("wall{x}"), [x, -500.0], [100.0, 1000.0], "", "")).join(",");
    let mut play = scene(&[FLOOR, &walls, &hero([0.0, -16.0], "", "wall_jump: {}"), &ladder("ladder", -900.0, 0.0)]);
    assert_near(pace(play.clone().press("right").press("up"), "hero").y, -110.0, 0.5);
    for _ in 0..6 {
        play.press("jump").run(20).release("jump");
    }
    assert!(play.position("hero").y < -400.0, "{}", play.position("hero"));
}

#[test]
fn a_dash_needs_no_setup_is_level_and_comes_once_in_the_air() {
    let mut play = scene(&[FLOOR, &hero([0.0, -16.0], "", "dash: {}")]);
    play.press("dash").run(9).assert_at("hero", [96.0, -16.0]);
    assert!(play.release("dash").run(5).tap("dash").run(30).position("hero").x < 106.0, "the cooldown");

    let mut play = scene(&[&hero([0.0, 0.0], "", "dash: {}")]);
    let start = play.press("left").run(10).release("left").position("hero");
    play.press("dash").run(9).assert_at("hero", [start.x - 96.0, start.y]);
    assert_eq!(pace(play.release("dash").run(40).press("dash"), "hero").x, 0.0);
}

#[test]
fn the_default_dash_leaves_a_key_to_the_game_that_uses_it() {
    let play =
        Play::new(&[("game.json", "{ start: 'level', actions: { crouch: ['C'] } }"), ("worlds/level.json", "{}")]);
    let keys: Vec<_> = play.game().program().game.actions["dash"].iter().map(ToString::to_string).collect();
    assert_eq!(keys, ["ShiftLeft", "pad:east"]);
}

#[test]
fn a_top_down_dash_goes_the_way_that_he_faces_and_stops_at_a_thin_wall() {
    let wall = block("wall", [0.0, -200.0], [400.0, 1.0], "", "");
    let mut play = scene(&[&wall, &thing("hero", [0.0; 2], "topdown: {}, dash: { distance: 600 }")]);
    play.clone().press("dash").run(9).assert_at("hero", [0.0, 600.0]);
    play.tap("up").press("dash").run(20).assert_at("hero", [0.0, -183.5]);
}

#[test]
fn a_spring_throws_to_its_height_what_lands_on_it_even_a_stomper() {
    let spring = thing("spring", [0.0, -8.0], "sprite: { size: [32, 16] }, spring: {}");
    for (fall, more) in [(30.0, ""), (150.0, "stomp: {}, dash: {}, wall_jump: {}")] {
        let mut play = scene(&[FLOOR, &spring, &hero([0.0, -32.0 - fall], "", more)]);
        assert_near(peak(&mut play, 150), 16.0 + 192.0, 1.0);
    }
    let mut play = scene(&[FLOOR, &spring, &thing("hero", [0.0, -80.0], "body: {}, collider: {}")]);
    assert_near(peak(&mut play, 80), 16.0 + 192.0, 8.0);
    let mut play = scene(&[FLOOR, &spring, &hero([-60.0, -16.0], "", "")]);
    play.press("right").run(40).assert_at("hero", [-32.0, -16.0]);
}

#[test]
fn a_spring_throws_a_top_down_hero_as_far_as_its_height() {
    let spring = block("spring", [0.0; 2], [32.0, 16.0], "", "spring: {}");
    let mut play = scene(&[&spring, &thing("hero", [0.0, -60.0], "topdown: {}")]);
    assert_near(play.press("down").run(28).release("down").run(60).position("hero").y, -24.0 - 192.0, 6.0);
}

#[test]
fn a_turned_spring_throws_sideways_against_the_keys() {
    let spring = "{ components: { transform: { position: [60, -16], rotation: -90 }, sprite: {}, spring: {} } }";
    let mut play = scene(&[FLOOR, spring, &hero([0.0, -16.0], "", "")]);
    assert!(play.press("right").run(30).position("hero").x < -140.0, "{}", play.position("hero"));
}

#[test]
fn a_belt_carries_characters_and_crates_as_an_entity_and_as_tiles() {
    let riders = [hero([30.0, -16.0], "", ""), block("crate", [90.0, -8.0], [16.0; 2], "", "body: {}")].join(",");
    let belt = thing("belt", [128.0, 8.0], "sprite: { size: [256, 16] }, conveyor: {}");
    for mut play in [scene(&[&belt, &riders]), tiled(&["################"], "conveyor: {}", &[&riders])] {
        play.run(20);
        for id in ["hero", "crate"] {
            assert!(pace(&mut play.clone(), id).distance(Vec2::new(80.0, 0.0)) < 1.0, "{id}");
        }
        assert_near(play.press("left").run(10).number("hero.body.velocity.x") as f32, 80.0 - 220.0, 0.5);
        play.release("left").edit("worlds/level.json", "conveyor: {}", "conveyor: { enabled: false }").run(30);
        assert!(pace(&mut play, "crate").length() < 0.5);
    }
}

#[test]
fn seen_from_above_a_belt_is_a_floor_and_two_belts_are_no_faster_than_one() {
    let belts =
        ["a", "b"].map(|id| block(id, [0.0; 2], [64.0, 800.0], "", "conveyor: { velocity: [0, 50] }")).join(",");
    let mut play = scene(&[&belts, &thing("hero", [-80.0, 0.0], "topdown: {}")]);
    play.press("right").run(40).release("right").run(10);
    assert!(pace(&mut play, "hero").distance(Vec2::new(0.0, 50.0)) < 0.5);
}

#[test]
fn he_sinks_slowly_swims_up_treads_water_and_leaps_out() {
    let pool = thing("pool", [128.0, 200.0], "sprite: { size: [256, 400] }, water: {}");
    let swimmer = hero([60.0, -60.0], "", "dash: {}");
    for mut play in [scene(&[&pool, &swimmer]), tiled(&["~~~~~~~~~~~~~~~~"; 25], "water: {}", &[&swimmer])] {
        assert_near(pace(play.run(120), "hero").y, 40.0, 1.0);
        assert_near(pace(play.clone().press("right").run(10), "hero").x, 121.0, 1.0);
        let dashed = pace(play.clone().press("dash"), "hero").x;
        assert!((60.0..96.0).contains(&dashed), "{dashed}");
        assert!(pace(play.clone().press("jump"), "hero").y < 0.0);
        let depths = play.press("up").run(200).trace(30, |play| play.position("hero").y);
        assert!(depths.iter().all(|depth| (depth - 6.4).abs() < 0.5), "{depths:?}");
        assert_near(peak(play.press("jump"), 40), 96.0 - 22.4, 1.0);
        assert_eq!(play.log(), [""; 0]);
    }
}

#[test]
fn a_light_crate_floats_even_where_two_pools_meet_and_a_heavy_one_sinks() {
    let pools =
        [-200.0, 200.0].map(|x| block(&format!("pool{x}"), [x, -50.0], [400.0, 100.0], "", "water: {}")).join(",");
    let crates = [("light", 0.0, 0.75), ("heavy", 100.0, 3.0)]
        .map(|(id, x, density)| block(id, [x, -130.0], [20.0; 2], &format!("density: {density}"), "body: {}"));
    let mut play = scene(&[FLOOR, &pools, &crates.join(",")]);
    play.run(400).assert_at("light", [0.0, -100.0]);
    play.assert_at("heavy", [100.0, -10.0]);
}

#[test]
fn a_stomp_kills_from_above_and_the_enemy_still_hurts_from_the_side() {
    let cases = [
        ("", "", "stomp: {}"),
        ("", "", "stomp: {}, platformer: { input: false }"),
        ("", "sensor: true", "stomp: {}"),
        ("stomp: {}", "", "health: {}"),
        ("stomp: {}", "sensor: true", "health: {}, stomp: {}"),
    ];
    for (on_hero, collider, on_enemy) in cases {
        let enemy = block("enemy", [0.0, -8.0], [16.0; 2], collider, &format!("damager: {{}}, {on_enemy}"));
        let hero = |position| hero(position, "", &format!("health: {{ current: 3, recovery: 9 }}, {on_hero}"));
        for (start, is_first) in [([0.0, -60.0], true), ([20.0, -900.0], false)] {
            let mut parts = [FLOOR.into(), hero(start), enemy.clone()];
            parts.swap(1, if is_first { 1 } else { 2 });
            let mut play = scene(&[&parts.join(",")]);
            assert!(play.trace(90, |play| play.has("enemy")).contains(&false), "{on_enemy} from {start:?}");
            assert_eq!(play.number("hero.health.current"), 3.0, "{on_enemy} from {start:?}");
        }
        let mut play = scene(&[FLOOR, &hero([0.0, -40.0]), &enemy]);
        assert_near(peak(&mut play, 40), 16.0 + 48.0, 3.0);
        let mut play = scene(&[FLOOR, &hero([-60.0, -16.0]), &enemy]);
        assert_eq!((play.press("right").run(30).number("hero.health.current"), play.has("enemy")), (2.0, true));
        assert_eq!(play.log(), [""; 0]);
    }
}

#[test]
fn a_blow_throws_him_back_against_the_keys_and_off_a_ladder() {
    let victim = hero([0.0, -16.0], "", "health: { current: 3, recovery: 9 }, knockback: {}");
    let mut play = scene(&[FLOOR, &victim, &block("thorn", [60.0, -16.0], [8.0, 32.0], "", "damager: {}")]);
    let path = play.press("right").run(12).trace(25, |play| play.position("hero").x);
    assert_near(path.into_iter().fold(f32::MAX, f32::min), 40.0 - 48.0, 1.0);

    let thorn = block("thorn", [0.0, -120.0], [8.0; 2], "sensor: true", "damager: {}");
    let mut play = scene(&[FLOOR, &victim, &thorn, &ladder("ladder", -200.0, 0.0)]);
    play.press("up").run(120).assert_at("hero", [-48.0, -16.0]);
}

#[test]
fn a_shot_that_is_gone_at_once_still_knocks_a_top_down_hero_along_its_way() {
    let shot =
        "damager: {}, motion: { velocity: [-600, 0] }, rules: { list: [{ on: 'touch', do: [{ kind: 'despawn' }] }] }";
    let shot = block("shot", [100.0, 0.0], [4.0; 2], "sensor: true", shot);
    let mut play = scene(&[&shot, &thing("hero", [0.0; 2], "topdown: {}, knockback: {}")]);
    play.run(60).assert_at("hero", [-48.0, 0.0]);
}

#[test]
fn a_chaser_is_slowed_by_water_and_knocked_back_all_the_way() {
    let prey = thing("hero", [900.0, 0.0], "topdown: {}");
    let chaser =
        thing("cat", [0.0; 2], "topdown: { input: false }, chase: { speed: 200 }, knockback: { distance: 30 }");
    let pool = block("pool", [0.0; 2], [900.0; 2], "", "water: { slowing: 0.5 }");
    assert_near(pace(scene(&[&prey, &chaser, &pool]).run(20), "cat").x, 100.0, 2.0);

    let mut play = scene(&[&prey, &chaser, &block("thorn", [100.0, 0.0], [8.0, 900.0], "sensor: true", "damager: {}")]);
    let path = play.run(25).trace(20, |play| play.position("cat").x);
    assert_near(path.into_iter().fold(f32::MAX, f32::min), 80.0 - 30.0, 4.0);
}

#[test]
fn a_guest_with_authority_climbs_at_once_and_dashes_the_whole_way() {
    let hero =
        "{ tags: ['hero'], components: { platformer: {}, collider: { meets: ['wall', 'ladder'], layers: ['hero'] },
        seat: {}, authority: {}, dash: {} } }";
    let floor = block("floor", [0.0, 66.0], [4000.0, 100.0], "layers: ['wall']", "");
    let ladder = block("ladder", [0.0, -44.0], [16.0, 120.0], "layers: ['ladder']", "ladder: {}");
    let mut party = Party::in_world(&[floor, ladder].join(","), &[("entities/hero.json", hero)]);
    party.join().run(30).hold(1, "up", 1.0).run(90).hold(1, "up", 0.0).run(10);
    for member in [0, 1] {
        assert!(party.position(member, 1).distance(Vec2::new(0.0, -120.0)) < 0.5, "{}", party.position(member, 1));
    }
    party.hold(1, "dash", 1.0).run(90);
    assert_near(party.position(1, 1).x, 103.0, 15.0);
    assert_near(party.position(0, 1).x, party.position(1, 1).x, 0.5);
}

#[test]
fn no_keys_get_him_into_a_wall_and_a_saved_game_goes_on_alike() {
    const ROWS: [&str; 12] = [
        "################",
        "#              #",
        "#              #",
        "###H##   --H-  #",
        "#  H       H   #",
        "#  H   ##  H   #",
        "#--H--     H  ##",
        "#  H       H   #",
        "#  H  #~~~~H~# #",
        "#     #~~~~~~# #",
        "#     #~~~~~~# #",
        "################",
    ];
    const ACTIONS: [&str; 6] = ["left", "right", "up", "down", "jump", "dash"];
    let all_moves = hero(
        [56.0, 160.0],
        "air_jumps: 1, drop_through: true, corner_forgiveness: 6",
        "collider: { size: [12, 14] }, wall_jump: {}, dash: { any_direction: true }, knockback: {}",
    );
    let parts = [
        all_moves,
        block("spring", [24.0, 172.0], [16.0, 8.0], "", "spring: {}"),
        block("belt", [80.0, 174.0], [32.0, 4.0], "", "conveyor: {}"),
        block("thorn", [130.0, 60.0], [8.0; 2], "sensor: true", "damager: {}"),
        block("crate", [130.0, 120.0], [12.0; 2], "", "body: {}"),
    ];
    for seed in 1..=6_u64 {
        let mut play = tiled(&ROWS, "water: {}", &[&parts.join(",")]);
        let mut state = seed;
        for round in 0..150 {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            let action = ACTIONS[(state >> 33) as usize % ACTIONS.len()];
            if state >> 63 == 0 {
                play.press(action)
            } else {
                play.release(action)
            };
            for position in play.trace(4, |play| play.position("hero")) {
                for corner in [[-5.0, -6.0], [5.0, -6.0], [-5.0, 6.0], [5.0, 6.0]] {
                    let cell = ((position + Vec2::from(corner)) / 16.0).as_uvec2();
                    assert_ne!(
                        ROWS[cell.y as usize].as_bytes()[cell.x as usize],
                        b'#',
                        "{seed}: {position} in {round}"
                    );
                }
            }
        }
        for action in ACTIONS {
            play.release(action);
        }
        let mut loaded = play.run(1).clone();
        loaded.runner.game = Game::load(play.game().program(), &play.game().save()).unwrap();
        assert!(loaded.run(20).position("hero").distance(play.run(20).position("hero")) < 0.5, "{seed}");
        assert_eq!(play.log(), [""; 0]);
    }
}
