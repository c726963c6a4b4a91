//! Lights, and the shadows that tiles and colliders cast.

use std::f32::consts::TAU;

use weft_engine::content::ProjectFile;
use weft_engine::draw::LightSource;
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use super::drawing::{RED, draw, png};
use super::tiles::support::level_files;
use crate::support::{Play, files, maze};

const RADIUS: f32 = 200.0;

fn lights_with(game: &Game, options: &RenderOptions<'_>) -> Vec<LightSource> {
    game.render(options).passes[0].lighting.sources.clone()
}

fn lights(play: &Play) -> Vec<LightSource> {
    lights_with(play.game(), &RenderOptions::default())
}

fn torch([x, y]: [f32; 2]) -> String {
    format!(
        "{{ id: 'torch', components: {{ transform: {{ position: [{x}, {y}] }}, light: {{ radius: {RADIUS}, shadows: true }} }} }}"
    )
}

fn in_maze(rows: &[&str], position: [f32; 2]) -> Play {
    Play::with(&Engine::new(|_| {}), maze(rows, 0.0, &torch(position), &[]))
}

/// How far the first light gets, at an angle in degrees.
fn reach(play: &Play, degrees: f32) -> f32 {
    let ray = (degrees / 360.0).rem_euclid(1.0) * LightSource::SHADOW_RAYS as f32;
    lights(play)[0].reaches.as_ref().map_or(RADIUS, |reaches| reaches[ray as usize]).round()
}

/// The reach to the right of a torch at 100,100, with these components on an entity 50 px that way.
fn reach_past(components: &str) -> f32 {
    let other = format!("{{ components: {{ transform: {{ position: [150, 100] }}, {components} }} }}");
    reach(&Play::world(&format!("{}, {other}", torch([100.0, 100.0]))), 0.0)
}

#[test]
fn a_light_turns_mirrors_and_fades_with_what_carries_it() {
    let carried = |carrier: &str, own: &str| {
        lights(&Play::world(&format!(
            "{{ id: 'a', components: {{ {carrier} }} }},
             {{ parent: 'a', components: {{ light: {{ cone: 60, direction: 30, offset: [10, 0] }}, {own} }} }}"
        )))
    };
    let aim =
        |light: &LightSource| (light.position.round().to_array(), light.direction.to_angle().to_degrees().round());
    assert_eq!(aim(&carried("transform: { position: [50, 50], rotation: 90 }", "")[0]), ([50.0, 60.0], 120.0));
    assert_eq!(aim(&carried("transform: { scale: [-2, 1] }", "")[0]), ([-20.0, 0.0], 150.0));
    assert_eq!(aim(&carried("transform: {}", "sprite: { flip_x: true }")[0]), ([-10.0, 0.0], 150.0));
    let flipped = "sprite: { flip_x: true }";
    assert_eq!(aim(&carried(flipped, "transform: { position: [5, 1], rotation: 90 }")[0]), ([-5.0, 11.0], 60.0));
    assert_eq!(aim(&carried(flipped, "sprite: {}")[0]), ([10.0, 0.0], 30.0));
    assert_eq!(carried(flipped, "transform: { position: [-300, 0] }").len(), 1);
    assert_eq!(carried("sprite: { color: '#ffffff33' }", "")[0].brightness, 0.2);
    for hiding in ["sprite: { visible: false }", "screen: {}", "transform: { position: [-200, 0] }"] {
        assert!(carried(hiding, "").is_empty(), "{hiding}");
    }
}

#[test]
fn a_light_moves_smoothly_between_ticks() {
    let mut play = Play::world("{ components: { light: {}, motion: { velocity: [600, 0] } } }");
    let poses = play.run(1).game().poses();
    let options = RenderOptions { interpolation: Some((&poses, 0.25)), ..RenderOptions::default() };
    assert!(lights_with(play.run(1).game(), &options)[0].position.abs_diff_eq(Vec2::new(12.5, 0.0), 0.01));
}

#[test]
fn two_torches_flicker_differently_and_a_loaded_game_flickers_alike() {
    let mut play =
        Play::world("{ components: { light: { flicker: 0.5 } } }, { components: { light: { flicker: 0.5 } } }");
    let levels = |play: &Play| Vec::from_iter(lights(play).iter().map(|light| light.brightness));
    let mut loaded = play.run(7).clone();
    loaded.runner.game = Game::load(play.game().program(), &play.game().save()).unwrap();
    let trace = play.trace(120, levels);
    assert_eq!(loaded.trace(120, levels), trace);
    assert!(trace.iter().flatten().all(|level| (0.65..=1.0).contains(level)));
    assert!(trace.iter().any(|levels| (levels[0] - levels[1]).abs() > 0.1));
    assert!(trace.windows(2).all(|pair| (pair[0][0] - pair[1][0]).abs() < 0.15));
}

#[test]
fn a_walls_face_is_lit_a_tile_deep_with_no_seams_and_a_plank_casts_nothing() {
    // The wall spans several chunks.
    let play = in_maze(&["--  ####"; 40], [40.0, 256.0]);
    let reaches = lights(&play)[0].reaches.clone().unwrap();
    for ray in (0..200).chain(824..1024) {
        let to_face = 24.0 / Vec2::from_angle((ray as f32 + 0.5) * TAU / 1024.0).x;
        assert!((reaches[ray] - to_face - 16.0).abs() < 0.01, "ray {ray} reaches {}", reaches[ray]);
    }
    assert_eq!(reach(&play, 180.0), RADIUS);
}

#[test]
fn in_a_picture_a_torch_lights_the_floor_and_the_face_of_a_wall_but_not_what_is_behind() {
    let entities = format!("{{ components: {{ sprite: {{ size: [2000, 2000] }} }} }}, {}", torch([40.0, 80.0]));
    let game = ("game.json", "{ start: 'level', view: [256, 160], systems: { draw: { ambient: '#000' } } }");
    let picture = draw(&Play::with(&Engine::new(|_| {}), maze(&["    ###"; 10], 0.0, &entities, &[game])));
    let [floor, face, inside, behind] = [20, 68, 90, 120].map(|x| picture.pixel(x, 80)[0]);
    assert!(floor > 200 && face > 200 && inside == 0 && behind == 0, "{floor} {face} {inside} {behind}");
}

#[test]
fn slopes_turned_layers_and_tiles_by_rule_cast_shadows() {
    let slope = in_maze(&["    /"], [8.0, 12.0]);
    assert_eq!((reach(&slope, 0.0), reach(&slope, -10.0)), (72.0, RADIUS));

    let mut turned = in_maze(&["  ##"], [-16.0, 10.0]);
    turned.edit("worlds/level.json", "tilemap:", "transform: { rotation: 90, scale: [2, 2] }, tilemap:");
    assert_eq!((reach(&turned, 90.0), reach(&turned, 0.0)), (54.0 + 32.0, RADIUS));

    let rules = "{ id: 'all', rules: [{ id: 'crate', must: { '0,0': 'water' }, tiles: '7,0' }] }";
    let ruled = Play::with(&Engine::new(|_| {}), level_files(&["    ~"], rules, "", &torch([8.0, 8.0])));
    assert_eq!(reach(&ruled, 0.0), 72.0);
}

#[test]
fn a_torch_in_a_wall_shines_out_of_the_near_face_only() {
    for x in [16.0, 18.0, 24.0] {
        let play = in_maze(&[" ###"; 20], [x, 160.0]);
        assert_eq!([180.0, 110.0, 250.0].map(|degrees| reach(&play, degrees)), [RADIUS; 3], "at {x}");
        assert!(reach(&play, 0.0) <= 64.0 - x, "at {x}");
    }
    let lamp = format!(
        "{}, {{ components: {{ transform: {{ position: [100, 100] }}, collider: {{}} }} }}",
        torch([103.0, 100.0])
    );
    assert_eq!([0.0, 45.0, 180.0].map(|degrees| reach(&Play::world(&lamp), degrees)), [RADIUS; 3]);
}

#[test]
fn solid_colliders_cast_shadows_unless_a_shadow_caster_says_otherwise() {
    for (components, expected) in [
        ("collider: {}", 66.0),
        ("collider: { shape: 'circle', radius: 10 }, body: {}", 60.0),
        ("collider: { shape: 'polygon', points: [[0, -9], [9, -9], [9, 9], [0, 9], [5, 0]] }", 59.0),
        ("collider: { sensor: true }", RADIUS),
        ("collider: { one_way: true }", RADIUS),
        ("collider: { enabled: false }, shadow_caster: {}", RADIUS),
        ("collider: {}, shadow_caster: { enabled: false }", RADIUS),
        ("collider: {}, shadow_caster: { depth: 4 }", 38.0),
        ("collider: { sensor: true }, shadow_caster: {}", 66.0),
        ("sprite: { size: [10, 10] }, shadow_caster: {}", 55.0),
        ("collider: {}, shadow_caster: { size: [4, 4], offset: [10, 0] }", 62.0),
        ("collider: {}, sprite: { size: [10, 10] }, shadow_caster: { shape: 'outline' }", 55.0),
        ("collider: { shape: 'circle', radius: 10 }, sprite: {}, shadow_caster: { shape: 'outline' }", 60.0),
        ("polygon: { points: [[0, -9], [9, 9], [-9, 9]] }", RADIUS),
        ("polygon: { points: [[0, -8], [8, 8], [-8, 8]] }, shadow_caster: {}", 54.0),
        ("polygon: { points: [[0, -8], [8, 8], [-8, 8]] }, shadow_caster: { shape: 'box' }", 58.0),
        ("polygon: { points: [] }, shadow_caster: {}", RADIUS),
        ("shadow_caster: { size: [20, 20], offset: [0, 6], shape: 'circle' }", 58.0),
    ] {
        assert_eq!(reach_past(components), expected, "{components}");
    }
    let carried = Play::world(
        "{ id: 'a', components: { collider: { offset: [50, 0] } } },
         { parent: 'a', components: { collider: { offset: [90, 0] }, light: { shadows: true } } }",
    );
    assert!(lights(&carried)[0].reaches.is_none());
}

#[test]
fn what_has_vanished_casts_no_shadow() {
    for (looks, expected) in [
        ("sprite: { visible: false }", RADIUS),
        ("sprite: { color: '#fff0' }", RADIUS),
        ("sprite: {}, dissolve: { amount: 1 }", RADIUS),
        ("sprite: { color: '#fff8' }, dissolve: { amount: 0.5 }", 66.0),
        ("sprite: {}, dissolve: { amount: 1, enabled: false }", 66.0),
    ] {
        assert_eq!(reach_past(&format!("collider: {{}}, {looks}")), expected, "{looks}");
        let child = "{ parent: 'a', components: { collider: { offset: [150, 100] } } }";
        let play =
            Play::world(&format!("{}, {{ id: 'a', components: {{ {looks} }} }}, {child}", torch([100.0, 100.0])));
        assert_eq!(reach(&play, 0.0), expected, "{looks} above");
    }
    assert_eq!(reach_past("polygon: { visible: false }, shadow_caster: {}"), RADIUS);
}

#[test]
fn a_sprite_casts_the_outline_of_its_frame() {
    let picture = |row: &str| {
        let row = row.chars().map(|letter| if letter == '#' { RED } else { [0; 4] });
        ProjectFile::new("assets/a.png", png(12, &Vec::from_iter(row).repeat(4)))
    };
    let sprite = "sprite: { image: 'assets/a.sheet.json', size: [40, 40], frame: 0 }, shadow_caster: {}";
    let caster = format!("{{ components: {{ transform: {{ position: [150, 100] }}, {sprite} }} }}");
    let world = format!("{{ entities: [{}, {caster}] }}", torch([100.0, 100.0]));
    let sheet = ("assets/a.sheet.json", "{ image: 'assets/a.png', frame_size: [4, 4] }");
    let mut files = files(&[("worlds/level.json", &world), sheet]);
    files.insert(picture("#...#.#....."));
    let mut play = Play::with(&Engine::new(|_| {}), files);
    assert_eq!(reach(&play, 0.0), 40.0);
    for (old, new, expected) in [
        ("frame: 0", "frame: 1", 60.0),
        ("frame: 1", "frame: 2", RADIUS),
        ("frame: 2", "frame: 3, flip_x: true", 70.0),
        ("flip_x: true", "repeat: true", 70.0),
        ("repeat: true", "repeat: false", 40.0),
    ] {
        assert_eq!(reach(play.edit("worlds/level.json", old, new), 0.0), expected, "{new}");
    }
    play.files.insert(picture("##.........."));
    assert_eq!(reach(play.edit("worlds/level.json", "frame: 3", "frame: 0"), 0.0), 50.0);
}

#[test]
fn a_shadow_caster_turns_a_layers_shadows_on_or_off() {
    let with =
        |members: &str| reach(in_maze(&["  ####"], [8.0, 8.0]).edit("worlds/level.json", "tilemap: {", members), 0.0);
    assert_eq!(with("shadow_caster: { enabled: false }, tilemap: {"), RADIUS);
    assert_eq!(with("shadow_caster: { depth: 40 }, tilemap: {"), 64.0);
    assert_eq!(with("tilemap: { collides: false,"), RADIUS);
    assert_eq!(with("shadow_caster: {}, tilemap: { collides: false,"), 40.0);
}

#[test]
fn after_any_changes_shadows_are_those_of_a_fresh_game() {
    let mut random = fastrand::Rng::with_seed(3);
    // The parents are on another page than their children.
    let mut entities = vec![torch([100.0, 100.0]), "{ id: 'p', components: { transform: {} } }".into()];
    entities.extend((0..520).map(|_| "{}".to_string()));
    entities.extend((0..6).map(|number| {
        let (x, y) = (random.i32(0..200), random.i32(0..200));
        let shape = if number % 2 == 0 { "" } else { "shape: 'polygon', points: [[0, 0], [20, 0], [5, 5], [0, 20]]" };
        format!("{{ id: 'c{number}', parent: 'p', components: {{ transform: {{ position: [{x}, {y}] }}, collider: {{ {shape} }}, light: {{ shadows: true }} }} }}")
    }));
    let mut play = Play::with(&Engine::new(|_| {}), maze(&["# # # #"; 6], 0.0, &entities.join(","), &[]));
    let shadows = |game: &Game| {
        let lights = lights_with(game, &RenderOptions::default());
        Vec::from_iter(lights.into_iter().map(|light| (light.position, light.reaches)))
    };
    for round in 0..30 {
        let world = play.runner.game.world_mut();
        let [walls, parent, child] = ["walls", "p", &format!("c{}", random.u8(..6))].map(|id| world.find(id).unwrap());
        let position = Vec2::new(random.f32(), random.f32()) * 400.0 - 200.0;
        match random.u8(..6) {
            0 => world.get_mut::<Transform>(parent).unwrap().position = position,
            1 => world.get_mut::<Transform>(walls).unwrap().rotation = position.x,
            2 => world.get_mut::<Collider>(child).unwrap().sensor ^= true,
            3 => world.get_mut::<Tilemap>(walls).unwrap().cells.set(IVec2::new(4, random.i32(0..6)), None),
            4 => world.get_mut::<Collider>(child).unwrap().offset = position / 10.0,
            _ => _ = world.set_parent(child, world.parent(child).is_none().then_some(parent)),
        }
        let fresh = Game::load(play.game().program(), &play.game().save()).unwrap();
        assert!(shadows(play.game()) == shadows(&fresh), "round {round}");
    }
}

#[test]
fn odd_poses_give_lights_with_finite_reaches() {
    for transform in
        ["scale: [0, 0]", "scale: [1e30, -1e30]", "position: [5, 5]", "rotation: 1e30", "scale: [1e-30, 1]"]
    {
        let odd = format!(
            "{{ components: {{ transform: {{ {transform} }}, collider: {{ sensor: true }}, shadow_caster: {{}}, light: {{ shadows: true, flicker: 1 }} }} }}"
        );
        let found = lights(&Play::world(&format!("{}, {odd}", torch([5.0, 5.0]))));
        let mut reaches = found.iter().filter_map(|light| light.reaches.as_deref()).flatten();
        assert!(!found.is_empty() && reaches.all(|reach| (0.0..=RADIUS).contains(reach)), "{transform}");
    }
}

#[test]
fn a_projects_own_components_hide_the_built_in_ones_of_their_names() {
    for name in ["light", "shadow_caster", "line", "polygon", "trail"] {
        let world = format!("{{ entities: [{{ id: 'a', components: {{ transform: {{}}, {name}: {{ own: 3 }} }} }}] }}");
        let path = format!("components/{name}.json");
        let files =
            crate::support::files(&[("worlds/level.json", &world), (&path, "{ fields: { own: { type: 'int' } } }")]);
        let program = Engine::new(|_| {}).load(&files);
        assert!(!program.has_errors(), "{:?}", program.diagnostics);
        let mut game = Game::new(&program, &Start::default()).unwrap();
        game.step();
        let (world, pass) = (game.world(), &game.render(&RenderOptions::default()).passes[0]);
        assert_eq!(world.field(world.find("a").unwrap(), name, "own"), Some(Value::Int(3)));
        assert!(pass.items.is_empty() && pass.lighting.is_neutral());
    }
}
