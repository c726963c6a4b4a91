//! Tiles as solids: they have insides and no seams, and a change to one is local.

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;

use crate::engine::drawing::{BLUE, png};
use crate::support::{Play, files};

pub const CELL: f32 = 16.0;
const TILESET: &str = "{ image: 'assets/set.png', tile_size: [16, 16], tiles: {
    '0,0': { collision: 'solid' }, '1,0': { collision: 'solid', tags: ['ice'] }, '2,0': { collision: 'slope' },
    '3,0': { collision: 'one_way' }, '4,0': { collision: 'sensor', tags: ['water'] } } }";
/// Logs the contact messages of its entity, with the normal or the tag `water`.
const EAR: [(&str, &str); 2] = [
    ("components/ear.json", "{}"),
    (
        "components/ear.rhai",
        "fn what(msg) { if msg.other.has_tag(\"water\") { \"water\" } else { `${msg.normal.x.round().to_int()},${msg.normal.y.round().to_int()}` } }
         fn on_touch(msg) { log(`touch ${what(msg)}`); }
         fn on_untouch(msg) { log(`untouch ${what(msg)}`); }
         fn on_squeezed(msg) { log(\"squeezed\"); }",
    ),
];

/// The entity `walls`, drawn with `#` (solid), `=` (ice), `/` and `\` (slopes), `-` (one way) and `~` (water).
pub fn layer(rows: &[&str], more: &str) -> String {
    let tile = |mark| match mark {
        '#' => "0,0 ",
        '=' => "1,0 ",
        '/' => "2,0 ",
        '\\' => "2,0x ",
        '-' => "3,0 ",
        '~' => "4,0 ",
        _ => ". ",
    };
    let runs: String = rows
        .iter()
        .zip(0..)
        .map(|(row, y)| format!("'0,{y}': '{}',", row.chars().map(tile).collect::<String>()))
        .collect();
    format!(
        "{{ id: 'walls', components: {{ tilemap: {{ tilesets: ['assets/a.tileset.json'], cells: {{ {runs} }} }}, {more} }} }}"
    )
}

pub fn tile_files(entities: &str, more: &[(&str, &str)]) -> Files {
    let world = format!("{{ entities: [{entities}] }}");
    let mut files =
        files(&[&[("assets/a.tileset.json", TILESET), ("worlds/level.json", &world)], &EAR[..], more].concat());
    files.insert(ProjectFile::new("assets/set.png", png(80, &[BLUE; 80 * 16])));
    files
}

pub fn tiled(entities: &str, more: &[(&str, &str)]) -> Play {
    Play::with(&Engine::new(|_| {}), tile_files(entities, more))
}

pub fn thing(id: &str, [x, y]: [f32; 2], components: &str) -> String {
    format!("{{ id: '{id}', components: {{ transform: {{ position: [{x}, {y}] }}, {components} }} }}")
}

/// A level in which a press of `action` runs `script` on the layer.
fn scripted(rows: &[&str], things: &[String], script: &str) -> Play {
    let script = format!("fn on_pressed(msg) {{ if msg.action == \"action\" {{ {script} }} }}");
    let entities = [&[layer(rows, "tool: {}")], things].concat().join(",");
    tiled(&entities, &[("components/tool.json", "{}"), ("components/tool.rhai", &script)])
}

fn level(rows: &[&str], things: &[String]) -> Play {
    scripted(rows, things, "")
}

const HERO: &str = "platformer: {}, collider: { size: [12, 14] }, ear: {}";
const CRATE: &str = "body: {}, collider: { size: [12, 14] }, ear: {}";
const ROOM: [&str; 5] = ["########", "#......#", "#......#", "#......#", "########"];

#[test]
fn a_piston_presses_nothing_into_a_wall_and_a_character_is_squeezed_once() {
    for (components, squeezes) in [(HERO, 1), ("topdown: {}, collider: { size: [12, 14] }, ear: {}", 1), (CRATE, 0)] {
        for speed in [20, 300, 2000] {
            let piston =
                format!("collider: {{ size: [40, 47] }}, elevator: {{ offset: [50, 0], speed: {speed}, wait: 9 }}");
            let mut play =
                level(&ROOM, &[thing("it", [90.0, 57.0], components), thing("piston", [40.0, 40.0], &piston)]);
            let farthest = play.trace(200, |play| play.position("it")).into_iter().fold(Vec2::MIN, Vec2::max);
            assert!(
                farthest.x > 105.0 && farthest.x < 107.1 && farthest.y < 58.1,
                "{components} at {speed}: {farthest}"
            );
            assert_eq!(
                play.log().iter().filter(|line| *line == "squeezed").count(),
                squeezes,
                "{components} at {speed}"
            );
        }
    }
}

#[test]
fn what_starts_inside_rock_leaves_by_the_nearest_way() {
    let rock = ["######"; 6];
    for components in [HERO, CRATE] {
        for (start, end) in [([40.0, 20.0], [40.0, -7.0]), ([20.0, 50.0], [-6.0, 50.0]), ([70.0, 50.0], [102.0, 50.0])]
        {
            let position = level(&rock, &[thing("it", start, components)]).run(1).position("it");
            assert!(position.distance(end.into()) < 1.0, "{components} from {start:?} to {position}");
        }
    }
}

#[test]
fn tiles_that_are_set_on_a_body_never_put_it_through_an_older_wall() {
    let fill = "for x in 1..5 { for y in 1..4 { this.set_tile(x, y, \"0,0\"); } }";
    for components in [HERO, CRATE] {
        let mut play = scripted(&ROOM, &[thing("it", [24.0, 57.0], components)], fill);
        let position = play.run(90).tap("action").run(30).position("it");
        assert!(position.x > 85.0 && position.x < 107.0 && (position.y - 57.0).abs() < 0.5, "{components}: {position}");
        assert!(!play.log().contains(&"squeezed".into()));
    }
}

#[test]
fn a_hero_who_is_walled_in_is_squeezed_stays_and_leaves_once_there_is_room() {
    let toggle = "let tile = if this.tile(1, 1) == () { \"0,0\" } else { () };
        for x in 1..7 { for y in 1..4 { if tile != () || x == 4 { this.set_tile(x, y, tile); } } }";
    let mut play = scripted(&ROOM, &[thing("hero", [56.0, 57.0], HERO)], toggle);
    play.run(9).log();
    play.tap("action").press("left").run(60).assert_at("hero", [56.0, 57.0]);
    assert_eq!(play.log().iter().filter(|line| *line == "squeezed").count(), 1);
    play.release("left").tap("action").run(30).assert_at("hero", [70.0, 57.0]);
}

#[test]
fn a_layer_that_lands_on_a_body_never_puts_it_through_an_older_wall() {
    let block = layer(&["####"; 3], "transform: { position: [16, -500] }, tool: {}").replace("'walls'", "'block'");
    let land = "if this.id == \"block\" { this.transform.position = vec2(16, 16); }";
    for components in [HERO, CRATE] {
        let mut play = scripted(&ROOM, &[block.clone(), thing("it", [24.0, 57.0], components)], land);
        let position = play.run(90).tap("action").run(30).position("it");
        assert!(position.x > 85.0 && position.x < 107.0 && (position.y - 57.0).abs() < 0.5, "{components}: {position}");
    }
}

#[test]
fn a_hero_who_is_walled_in_stays_when_his_layer_is_shaken_or_renewed() {
    for change in ["this.transform.position = vec2(1, 0);", "this.tilemap.friction = 0.1;"] {
        let script = format!(
            "if this.tile(1, 1) == () {{ for x in 1..7 {{ for y in 1..4 {{ this.set_tile(x, y, \"0,0\"); }} }} }} else {{ {change} }}"
        );
        let mut play = scripted(&ROOM, &[thing("hero", [56.0, 57.0], HERO)], &script);
        let position = play.run(9).tap("action").run(9).tap("action").run(30).position("hero");
        assert!(position.distance(Vec2::new(56.0, 57.0)) < 1.5, "{change}: {position}");
        assert_eq!(play.faults(), [""; 0]);
    }
}

#[test]
fn a_hero_who_grows_in_a_tunnel_is_not_put_through_its_roof() {
    let tunnel = ["####################", "#..................#", "####################"];
    let mut play = level(&tunnel, &[thing("hero", [160.0, 25.0], HERO)]);
    play.run(9).edit("worlds/level.json", "size: [12, 14]", "size: [12, 30]").run(30).assert_at("hero", [160.0, 25.0]);
    assert!(play.log().contains(&"squeezed".into()));
}

#[test]
fn nothing_snags_on_a_floor_of_many_chunks_and_kinds() {
    let floor = "#####==#=###---##--#".repeat(12);
    for collider in ["size: [16, 16]", "shape: 'circle', radius: 8", "shape: 'capsule', size: [30, 16]"] {
        for speed in [40.0, 300.0, 1500.0] {
            let body = format!("body: {{ velocity: [{speed}, 0] }}, collider: {{ {collider}, friction: 0 }}");
            let mut play = level(&["", &floor], &[thing("it", [24.0, 8.0], &body)]);
            let path = play.trace(140, |play| play.position("it"));
            let is_even =
                |pair: &[Vec2]| (pair[1].x - pair[0].x - speed / 60.0).abs() < 0.02 && (pair[1].y - 8.0).abs() < 0.4;
            assert_eq!(path.windows(2).find(|pair| !is_even(pair)), None, "{collider} at {speed}");
        }
    }
}

#[test]
fn a_crate_slides_down_a_long_slope_as_it_does_down_a_polygon() {
    let rows: Vec<_> = (0..40).map(|y| "#".repeat(y) + "\\").collect();
    let ramp = thing("ramp", [0.0, 0.0], "collider: { shape: 'polygon', points: [[0, 0], [640, 640], [0, 640]] }");
    let slider = "{ id: 'it', components: { transform: { position: [26, 14], rotation: 45 }, body: {}, collider: { size: [16, 16], friction: 0.1 } } }";
    let on_tiles = level(&Vec::from_iter(rows.iter().map(String::as_str)), &[slider.into()]).run(90).position("it");
    let on_polygon = Play::world(&format!("{ramp}, {slider}")).run(90).position("it");
    assert!(on_polygon.x > 400.0 && on_tiles.distance(on_polygon) < 2.0, "{on_tiles} and {on_polygon}");
}

#[test]
fn a_floor_is_one_touch_across_chunks_and_a_wall_is_another() {
    let rows = [".".repeat(40) + "#", "#".repeat(41)];
    let mut play = level(&[&rows[0], &rows[1]], &[thing("hero", [8.0, 9.0], HERO)]);
    assert_eq!(play.press("right").run(240).log(), ["touch 0,-1", "touch -1,0"]);
}

#[test]
fn a_pool_is_one_touch_and_one_untouch() {
    let rows = ["~~..~~~~~~~~~~~~~~~~~~", ".~~~~~~~~~~~~~~~~~~~~.", "..~~~~~~~~~~~~~~~~~~.."];
    let diver = thing(
        "it",
        [-30.0, -5.0],
        "body: { velocity: [300, 30], gravity_scale: 0 }, collider: { size: [40, 30] }, ear: {}",
    );
    assert_eq!(level(&rows, &[diver]).run(120).log(), ["touch water", "untouch water"]);
}

#[test]
fn a_change_to_one_tile_ends_no_other_touch_and_wakes_what_it_held() {
    let things = [
        thing("hero", [24.0, 9.0], HERO),
        thing("near", [56.0, 9.0], CRATE),
        thing("over", [88.0, 9.0], "body: {}, collider: { size: [12, 14] }"),
    ];
    let mut play = scripted(
        &["~~~~~~", "######"],
        &things,
        "this.set_tile(2, 1, ()); this.set_tile(5, 1, ()); this.set_tile(0, 0, ());",
    );
    assert_eq!(play.run(120).log().len(), 4);
    assert_eq!(play.tap("action").run(60).log(), [""; 0]);
    play.assert_at("near", [56.0, 9.0]);
    assert!(play.position("over").y > 100.0);
}

#[test]
fn digging_allocates_no_more_in_a_layer_ten_times_as_wide() {
    let allocations = |width: usize| {
        let row = "#.".repeat(width / 2);
        let mut play = scripted(&[row.as_str(); 32], &[thing("it", [8.0, -7.0], CRATE)], "this.set_tile(2, 3, ());");
        play.run(9).press("action");
        allocation_counter::measure(|| _ = play.run(1)).count_total
    };
    let (narrow, wide) = (allocations(256), allocations(2560));
    assert!(wide <= narrow + 4, "{narrow} and {wide}");
}

#[test]
fn no_list_of_entities_shows_what_stands_for_tiles() {
    let script = "log(`${this.children.len()} ${tagged(\"ice\").len()} ${entity(\"hero\").platformer.ground.has_tag(\"ice\")}`);";
    let mut play =
        scripted(&["~", "=#-"], &[thing("hero", [8.0, 9.0], "platformer: {}, collider: { size: [12, 14] }")], script);
    assert_eq!(play.run(5).tap("action").log(), ["0 0 true"]);
    let dump = play.game().dump();
    let ids: Vec<_> =
        dump["entities"].as_array().unwrap().iter().map(|entity| entity["id"].as_str().unwrap()).collect();
    assert_eq!(
        (ids, &dump["entities"][1]["components"]["platformer"]["ground"]),
        (vec!["walls", "hero"], &"walls".into())
    );
    assert_eq!(play.game().world().entities().count(), 3, "with `game`");
    let world = play.game().world();
    let hero = play.game().entity_spec(world.find("hero").unwrap());
    assert_eq!(hero.component("platformer").unwrap().get("ground"), Some(&Value::Link("walls".into())));
}

#[test]
fn a_ray_hits_the_first_side_of_tiles_and_one_from_inside_leaves_them_first() {
    let row = format!("#=#{}=", ".".repeat(60));
    let script = "for from in [-50, 8] { let hit = raycast(vec2(from, 8), vec2(1e9, 8)); log(`${hit.point.x} ${hit.normal.x} ${hit.entity.parent.id}`); }
        log(`${raycast(vec2(-50, 8), vec2(99, 8), \"ice\").point.x} ${in_box(vec2(20, 8), vec2(30, 4)).len()} ${in_circle(vec2(24, 8), 1).len()}`);";
    assert_eq!(scripted(&[&row], &[], script).tap("action").log(), ["0.0 -1.0 walls", "1008.0 -1.0 walls", "16.0 2 1"]);
}

#[test]
fn a_cancelled_touch_lets_a_body_through_a_whole_wall_and_not_the_next() {
    let pass = "rules: { list: [{ on: 'touch', by_tag: 'ice', do: [{ kind: 'cancel' }] }] }";
    for components in [HERO, CRATE] {
        let mut play = level(&["", "=", "=", "=", "#"], &[thing("it", [8.0, -20.0], &format!("{components}, {pass}"))]);
        play.run(120).assert_at("it", [8.0, 57.0]);
    }
}

#[test]
fn a_layer_on_a_dynamic_body_falls_lands_on_tiles_and_bears_a_crate() {
    let raft = layer(&["####"], "body: {}, transform: { position: [10, -60] }").replace("'walls'", "'raft'");
    let mut play = level(&["########"], &[raft, thing("it", [40.0, -90.0], CRATE)]);
    play.run(180).assert_at("raft", [10.0, -16.0]);
    play.assert_at("it", [40.0, -23.0]);
}

#[test]
fn the_one_way_tiles_of_a_layer_that_is_mirrored_upside_down_are_stood_on() {
    let ledge = layer(&["---"], "transform: { scale: [1, -1] }");
    tiled(&format!("{ledge}, {}", thing("hero", [24.0, -50.0], HERO)), &[]).run(60).assert_at("hero", [24.0, -23.0]);
}

#[test]
fn a_query_finds_a_lone_tile_in_any_layout_wherever_it_is() {
    let mut random = fastrand::Rng::with_seed(3);
    let script = "fn on_pressed(msg) { let cell = this.tool.cell; this.set_tile(cell.x, cell.y, \"0,0\"); }
        fn on_released(msg) { log(`${in_circle(this.cell_center(this.tool.cell.x, this.tool.cell.y), 0.01).len()}`); }";
    for orientation in ["orthogonal", "isometric", "staggered", "hexagonal"] {
        for stagger in ["odd_rows", "even_rows", "odd_columns", "even_columns"].repeat(4) {
            // The cells at the edges of chunks are those that a search could miss.
            let cell = [(); 2].map(|()| random.i32(-20..20) * 16 - random.i32(0..2));
            let layer = format!(
                "{{ components: {{ tool: {{ cell: {cell:?} }}, transform: {{ rotation: {}, scale: [{}, 1.5] }},
                    tilemap: {{ tilesets: ['assets/a.tileset.json'], orientation: '{orientation}', stagger: '{stagger}', cell_size: [20, 10], hex_side: 4 }} }} }}",
                random.i32(0..360),
                random.choice([-2, 1]).unwrap()
            );
            let tool =
                [("components/tool.json", "{ fields: { cell: { type: 'vec2' } } }"), ("components/tool.rhai", script)];
            assert_eq!(tiled(&layer, &tool).tap("action").log(), ["1"], "{layer}");
        }
    }
}

#[test]
fn a_crusher_drops_down_a_shaft_that_it_fills() {
    let shaft: Vec<_> = (0..40).map(|y| if y % 3 == 0 { "=..=" } else { "#..#" }).chain(["####"]).collect();
    let crusher = thing("it", [32.0, 16.0], "crusher: { wait: 9 }, timer: { seconds: 0.1, message: 'release' }");
    level(&shaft, &[crusher]).run(150).assert_at("it", [32.0, 624.0]);
}

#[test]
fn a_ball_that_rolls_a_long_way_leaves_few_chunks_in_the_solver() {
    let ball =
        thing("it", [8.0, 8.0], "body: { velocity: [3000, 0] }, collider: { shape: 'circle', radius: 8, friction: 0 }");
    let mut play = level(&["", &"#".repeat(4000)], &[ball]);
    let cost = |play: &mut Play| {
        let mut copy = play.clone();
        allocation_counter::measure(|| _ = copy.run(1)).bytes_total
    };
    let (early, late) = (cost(play.run(160)), cost(play.run(1000)));
    assert!(late < 2 * early && (play.position("it").y - 8.0).abs() < 0.5, "{early} and {late}");
}
