//! Tile layers in a running game: what they block, what scripts do to them, and how they are drawn.

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;
use weft_engine::sim::{RenderOptions, Runner};

use crate::engine::drawing::{BLUE, RED, draw, draw_with, png};
use crate::support::{Play, files};

const TILESET: &str = "{ image: 'assets/set.png', tile_size: [16, 16], tiles: {
    '0,0': { collision: 'solid' }, '1,0': { collision: 'solid', tags: ['ice'] }, '2,0': { collision: 'slope' },
    '3,0': { collision: 'one_way' }, '4,0': { collision: 'sensor', tags: ['water'] },
    '5,0': { frames: [{ tile: '0,0', seconds: 0.5 }, { tile: '1,0', seconds: 0.5 }] } } }";
const HERO: &str =
    "{ id: 'hero', components: { transform: { position: [24, 50] }, platformer: {}, collider: { size: [12, 20] } } }";

/// Tile 0,0 is red with a blue top right pixel, and all others are blue.
fn level(layer: &str, entities: &str, more: &[(&str, &str)]) -> Play {
    let world = format!("{{ entities: [{{ id: 'ground', components: {{ {layer} }} }}, {entities}] }}");
    let game = "{ start: 'level', view: [64, 64], systems: { draw: { background: '#000' } } }";
    let mut files = files(
        &[&[("game.json", game), ("assets/a.tileset.json", TILESET), ("worlds/level.json", &world)], more].concat(),
    );
    let pixels: Vec<_> = (0..96 * 16).map(|at| if at % 96 < 16 && at != 15 { RED } else { BLUE }).collect();
    files.insert(ProjectFile::new("assets/set.png", png(96, &pixels)));
    Play::with(&Engine::new(|_| {}), files)
}

fn tiles(cells: &str) -> String {
    format!("tilemap: {{ tilesets: ['assets/a.tileset.json'], cells: {{ {cells} }} }}")
}

#[test]
fn neither_a_hero_nor_a_crate_snags_on_a_long_floor() {
    let crate_ = "{ id: 'box', components: { transform: { position: [60, 56] }, body: { velocity: [300, 0] }, collider: { size: [16, 16], friction: 0 } } }";
    let mut play = level(&tiles(&format!("'0,4': '{}'", "0,0 ".repeat(200))), &format!("{HERO}, {crate_}"), &[]);
    let positions = play.press("right").run(30).trace(400, |play| play.position("hero"));
    let steps: Vec<_> = positions.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(steps.iter().all(|step| step.distance(steps[0]) < 0.01 && step.x > 1.0), "{steps:?}");
    assert!((play.number("box.body.velocity.x") - 300.0).abs() < 0.1);
}

#[test]
fn a_hero_climbs_a_slope_and_a_mirrored_one_leads_down() {
    let mut play = level(&tiles(&format!("'3,3': '2,0 0,0 0,0 2,0x', '0,4': '{}'", "0,0 ".repeat(40))), HERO, &[]);
    let heights = play.run(20).press("right").trace(60, |play| play.position("hero").y.round() as i32);
    assert_eq!((heights[0], heights.iter().min(), heights[59]), (54, Some(&38), 54));
}

#[test]
fn a_one_way_tile_is_passed_from_below_and_stood_on() {
    let mut play = level(&tiles("'1,2': '3,0', '0,4': '0,0 0,0 0,0'"), HERO, &[]);
    play.run(20).press("jump").run(90).assert_at("hero", [24.0, 22.0]);
}

#[test]
fn what_touches_a_tile_sees_its_tags_and_the_layers_own_components_act() {
    let script = "fn on_touch(msg) { log(`${msg.other.has_tag(\"ice\")} ${msg.other.has_tag(\"water\")}`); }";
    let hero = HERO
        .replace("platformer: {}", "platformer: {}, feeler: {}, health: { current: 9, max: 9 }")
        .replace("24, 50", "24, 10");
    let layer = tiles("'0,2': '4,0 4,0 4,0', '0,4': '1,0 1,0 1,0'") + ", damager: {}";
    let mut play = level(&layer, &hero, &[("components/feeler.json", "{}"), ("components/feeler.rhai", script)]);
    assert_eq!(play.run(60).log(), ["false true", "true false"]);
    assert!(play.number("hero.health.current") < 9.0);
}

#[test]
fn a_layers_tiles_have_the_tags_that_it_is_given_and_loses_in_play() {
    let script = "fn on_pressed() { this.tag(\"wet\"); } fn on_released() { this.untag(\"wet\"); }
        fn on_tick() { log(`${raycast(vec2(40, 0), vec2(40, 99), \"wet\") != ()}`); }";
    let layer = tiles("'0,4': '0,0 0,0 0,0'") + ", tap: {}";
    let mut play = level(&layer, HERO, &[("components/tap.json", "{}"), ("components/tap.rhai", script)]);
    assert_eq!(
        play.run(1).press("jump").run(2).release("jump").run(2).log(),
        ["false", "false", "true", "true", "false"]
    );
}

#[test]
fn a_script_digs_a_hole_that_a_saved_game_keeps() {
    let script = "fn on_pressed(msg) {
        let cell = this.cell_at(entity(\"hero\").world_position + vec2(0, 16));
        log(`${this.tile(cell.x, cell.y)} ${this.tile_tags(cell.x, cell.y)} ${this.cell_center(1, 4).y}`);
        this.set_tile(cell.x, cell.y, ());
        this.set_tile(1, 8, \"0,0x\");
    }";
    let layer = tiles("'0,4': '0,0 1,0 0,0'") + ", spade: {}";
    let mut play = level(&layer, HERO, &[("components/spade.json", "{}"), ("components/spade.rhai", script)]);
    assert_eq!(play.run(20).tap("action").log(), ["1,0 [\"ice\"] 72.0"]);
    let mut loaded = Game::load(play.game().program(), &play.game().save()).unwrap();
    for _ in 0..60 {
        loaded.step();
    }
    play.run(60).assert_at("hero", [24.0, 118.0]);
    assert_eq!(loaded.hash(), play.game().hash());
}

#[test]
fn a_reload_of_the_tileset_changes_what_blocks() {
    let mut play = level(&tiles("'0,4': '0,0 0,0 0,0'"), HERO, &[]);
    play.run(20).edit("assets/a.tileset.json", "'0,0': { collision: 'solid' }", "'0,0': {}").run(30);
    assert!(play.position("hero").y > 100.0);
}

#[test]
fn flips_turns_and_animation_show() {
    let mut play = level(&tiles("'0,0': '0,0 0,0x 0,0y 0,0dx', '0,1': '5,0'"), "", &[]);
    let image = draw(&play);
    let marked: Vec<_> =
        (0..64 * 16).map(|at| (at % 64, at / 64)).filter(|(x, y)| image.pixel(*x, *y) == BLUE).collect();
    assert_eq!(marked, [(15, 0), (16, 0), (47, 15), (63, 15)]);
    assert_eq!([image.pixel(8, 24), draw(play.run(40)).pixel(8, 24)], [RED, BLUE]);
}

#[test]
fn no_seam_shows_at_any_zoom_or_offset() {
    let rows: Vec<_> = (-20..20).map(|y| format!("'-20,{y}': '{}'", "1,0 1,0d 1,0xy 1,0dy ".repeat(10))).collect();
    let (play, mut random) = (level(&tiles(&rows.join(", ")), "", &[]), fastrand::Rng::with_seed(6));
    for _ in 0..40 {
        let eye = ViewPose::new(Vec2::new(random.f32(), random.f32()) * 40.0, 0.15 + random.f32().powi(2) * 9.0);
        let options = RenderOptions { observer: Some((eye, Vec2::new(63.0, 64.0))), ..Default::default() };
        assert!(draw_with(&play, &options).rgba.chunks(4).all(|pixel| pixel == BLUE), "{eye:?}");
    }
}

#[test]
fn faults_in_cells_and_tilesets_are_told_with_their_places() {
    let world = "{ entities: [{ components: { tilemap: { cells: {\n'0,0': '1;2',\n'x': '0,0' } } } }] }";
    let set = "{ tile_size: [0, 4],\ntiles: { '1,1x': {} },\nterrains: { a: { tiles: { '0,0': 'up' } } } }";
    let program = Engine::new(|_| {}).load(&files(&[("worlds/level.json", world), ("assets/a.tileset.json", set)]));
    let found: Vec<_> = program.diagnostics.iter().map(|fault| format!("{} {}", fault.line, fault.text)).collect();
    let expected = [
        "1 `tile_size` must be at least 1, but is 0",
        "2 a tileset names a tile by column and row alone: `1,1`",
        "3 `up` is not one of n ne e se s sw w nw",
        "2 `1;2` is no tile; write a column and a row, such as `3,1`",
        "3 `x` is no cell; write its column and row, such as `16,4`",
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_script_asks_the_extent_of_a_layer_as_it_is_now() {
    let script = "fn on_start() {
        let extent = this.tile_extent();
        log([extent.left, extent.top, extent.right, extent.bottom, extent.columns, extent.rows]);
        log([extent.min.x, extent.min.y, extent.max.x, extent.max.y]);
        for x in extent.left..=extent.right { this.set_tile(x, extent.bottom, ()); }
        log(this.tile_extent().rows);
        this.set_tile(300, -1, ());
        log(this.tile_extent() == ());
    }
    fn on_tick() { entity(\"hero\").tile_extent(); }";
    let layer = tiles("'-2,4': '0,0 . 1,0', '300,-1': '0,0'") + ", transform: { position: [100, 0] }, ruler: {}";
    let mut play = level(&layer, HERO, &[("components/ruler.json", "{}"), ("components/ruler.rhai", script)]);
    let outbox = play.run(1).runner.game.take_outbox();
    assert_eq!(outbox.log, ["[-2, -1, 300, 4, 303, 6]", "[68.0, -16.0, 4916.0, 80.0]", "1", "true"]);
    let fault = outbox.diagnostics[0].to_string();
    assert!(fault.starts_with("components/ruler.rhai:10:") && fault.contains("has no `tilemap`"), "{fault}");
}

/// The diagnostics of a playtest with these expectations, and then its failures.
fn verdict_on(expectations: &str) -> Vec<String> {
    let play = level(&tiles("'-1,4': '0,0 1,0x'"), HERO, &[]);
    let program = play.game().program();
    let (playtest, faults) =
        program.read_playtest(&ProjectFile::new("t.json", format!("{{ expect: [{expectations}] }}")));
    let written = ProjectFile::new("t.json", playtest.to_value().to_json().to_string());
    assert_eq!(program.read_playtest(&written), (playtest.clone(), vec![]));
    let failures = Runner::new(play.game().clone(), Saves::default(), Some(playtest)).play_through();
    faults.iter().map(ToString::to_string).chain(failures.iter().map(ToString::to_string)).collect()
}

#[test]
fn a_playtest_expects_a_tile_or_an_empty_cell() {
    let holding =
        "{ entity: 'ground', cell: [-1, 4], tile: '0:0,0' }, { entity: 'ground', cell: [0, 4], tile: '1,0x' },
        { entity: 'ground', cell: [1, 4], tile: null }, { entity: 'ground', cell: [0, 4], is: '!=', tile: null }";
    assert_eq!(verdict_on(holding), [""; 0]);
    let failing =
        "{ entity: 'ground', cell: [0, 4], tile: '1,0' }, { entity: 'ground', cell: [1, 4], is: '!=', tile: null },
        { entity: 'hero', cell: [0, 0], tile: null }, { entity: 'roof', cell: [0, 0], tile: null }";
    assert_eq!(
        verdict_on(failing),
        [
            r#"at tick 0: expected the tile in cell 0,4 of `ground` == "1,0", but it is "1,0x""#,
            "at tick 0: expected the tile in cell 1,4 of `ground` != null, but it is null",
            "at tick 0: expected the tile in cell 0,0 of `hero` == null, but `hero` has no `tilemap`",
            "at tick 0: expected the tile in cell 0,0 of `roof` == null, but there is no entity `roof`",
        ]
    );
}

#[test]
fn a_mistaken_expectation_of_a_tile_is_an_error_at_its_place() {
    for (members, start) in [
        ("cell: [0, 4]", "1:12: error: to expect a tile, give"),
        ("cell: [0.5, 4], tile: null", "1:38: error: expected a column and a row in whole numbers"),
        ("cell: [1e7, 4], tile: null", "1:38: error: a layer has no cell more than"),
        ("tile: 'ice', cell: [0, 4]", "1:38: error: `ice` is no tile"),
        ("tile: [1, 0], cell: [0, 4]", "1:38: error: expected a tile such as"),
        ("is: '<', tile: '1,0', cell: [0, 4]", "1:36: error: tiles have no order"),
    ] {
        let found = verdict_on(&format!("{{ entity: 'ground', {members} }}"));
        assert!(found.len() == 1 && found[0].starts_with(&format!("t.json:{start}")), "{found:?}");
    }
}
