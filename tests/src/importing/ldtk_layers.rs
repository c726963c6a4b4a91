//! LDtk's layers and their rules.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use super::outcome::ImportOutcome;
use crate::engine::drawing::{BLUE, RED, png};
use crate::support::{Folder, levels, run};

const ANY: i64 = 1_000_001;

fn rule(uid: u32, pattern: &[i64], tiles: Json, more: Json) -> Json {
    let mut rule = json!({
        "uid": uid, "active": true, "size": pattern.len().isqrt(), "pattern": pattern, "tileRectsIds": tiles, "chance": 1,
        "breakOnMatch": true, "tileMode": "Single", "xModulo": 1, "yModulo": 1, "outOfBoundsValue": null,
    });
    rule.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    rule
}

/// A level with one IntGrid, drawn by the digits of `rows`. Its tileset has 4 by 2 tiles of 8 px.
fn project(rows: &[&str], rules: &[Json], stored: Json) -> Json {
    let values: Vec<_> = rows.concat().chars().map(|digit| digit.to_digit(10).unwrap_or(0)).collect();
    json!({
        "jsonVersion": "1.5.3", "worldLayout": "Free",
        "defs": {
            "tilesets": [{
                "uid": 1, "identifier": "Cave", "relPath": "cave.png", "pxWid": 32, "pxHei": 16, "__cWid": 4, "tileGridSize": 8,
                "cachedPixelData": { "opaqueTiles": "10000000" },
            }],
            "layers": [{
                "uid": 2, "identifier": "Ground", "__type": "IntGrid", "gridSize": 8, "tilesetDefUid": 1,
                "intGridValues": [
                    { "value": 1, "identifier": "wall", "color": "#ff8800", "groupUid": 1 },
                    { "value": 2, "identifier": "вода", "color": "#0000ff", "groupUid": 0 },
                    { "value": 3, "identifier": "Ladder", "color": "#00ff00", "groupUid": 1 },
                ],
                "intGridValuesGroups": [{ "uid": 1, "identifier": "Wall" }],
                "autoRuleGroups": [{ "uid": 3, "name": "All", "active": true, "rules": rules }],
            }],
        },
        "levels": [{ "identifier": "L", "pxWid": rows[0].len() * 8, "pxHei": rows.len() * 8, "layerInstances": [{
            "__identifier": "Ground", "__type": "IntGrid", "layerDefUid": 2, "__gridSize": 8, "__tilesetDefUid": 1, "seed": 4711,
            "__cWid": rows[0].len(), "__cHei": rows.len(), "intGridCsv": values, "autoLayerTiles": stored,
        }] }],
    })
}

fn import_with(project: &Json, image_width: u32) -> ImportOutcome {
    let sources = Folder::new(&[]);
    sources.write("p.ldtk", project.to_string());
    let pixels: Vec<_> = (0..image_width * 16).map(|at| if at % image_width < 24 { RED } else { BLUE }).collect();
    sources.write("cave.png", png(image_width, &pixels));
    ImportOutcome::of(&sources, "p.ldtk")
}

fn start(project: &Folder, world: &str) -> Game {
    let program = Engine::new(|_| {}).load(&Files::read(project.path()).unwrap());
    Game::new(&program, &Start::in_world(world)).unwrap()
}

fn play(project: &Json) -> Game {
    start(&import_with(project, 32).project, "p/L")
}

/// A tile as LDtk stores it: its corner in the layer, its corner in the tileset, its flips and its alpha.
type StoredForm = ([i64; 2], [i64; 2], u64, u8);

/// The tiles that each layer by rule draws, from the bottom up.
fn drawn_by_rule(game: &Game) -> BTreeMap<String, Vec<StoredForm>> {
    let observer = Some((ViewPose::new(Vec2::ZERO, 1.0), Vec2::splat(1e5)));
    let mut layers: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (entity, item) in &game.render(&RenderOptions { observer, ..RenderOptions::default() }).passes[0].items {
        let Primitive::TileBatch(batch) = &item.primitive else { continue };
        let world = game.world();
        for quad in batch.quads.iter().filter(|_| world.has::<AutoTiles>(*entity)) {
            let [first, _, opposite, _] = quad.corners;
            let flips = u64::from(first.x > opposite.x) + 2 * u64::from(first.y > opposite.y);
            let [corner, source] =
                [first.min(opposite), quad.source.min].map(|at| at.to_array().map(|part| part as i64));
            layers.entry(world.id(*entity).unwrap().into()).or_default().push((corner, source, flips, item.color.0[3]));
        }
    }
    layers
}

/// The id of the topmost tile in each cell.
fn picture(game: &Game, [columns, rows]: [i64; 2]) -> Vec<String> {
    let tiles = drawn_by_rule(game).remove("ground_tiles").unwrap_or_default();
    let digit = |x: i64, y: i64| {
        let top = tiles.iter().rfind(|(corner, ..)| *corner == [x * 8, y * 8]);
        top.map_or(".".into(), |(_, [left, top], ..)| (top / 8 * 4 + left / 8).to_string())
    };
    (0..rows).map(|y| (0..columns).map(|x| digit(x, y)).collect()).collect()
}

fn paint(game: &mut Game, cell: [i32; 2], tile: &str) {
    let world = game.world_mut();
    world.get_mut::<Tilemap>(world.find("ground").unwrap()).unwrap().cells.set(cell.into(), tile.parse().ok());
}

#[test]
fn rules_tell_values_groups_any_value_and_the_edge_apart() {
    let shown = |pattern: &[i64], more| {
        picture(&play(&project(&["123."], &[rule(9, pattern, json!([[1]]), more)], json!([]))), [4, 1])
    };
    let cases = [
        (1, "1..."),
        (2, ".1.."),
        (-1, ".111"),
        (2000, "1.1."),
        (-2000, ".1.1"),
        (ANY, "111."),
        (-ANY, "...1"),
        (7, "...."),
        (-7, "1111"),
    ];
    for (wanted, expected) in cases {
        assert_eq!(shown(&[wanted], json!({})), [expected], "{wanted}");
    }
    for (beyond, expected) in [(json!(null), "..11"), (json!(0), "1.11"), (json!(1), "..11"), (json!(3), "1.11")] {
        assert_eq!(shown(&[0, 0, 0, -1, 0, 0, 0, 0, 0], json!({ "outOfBoundsValue": beyond })), [expected]);
    }
}

/// The expected cells are from a separate program, which gives every stored tile of LDtk's own samples.
#[test]
fn chance_choices_and_noise_are_ldtks() {
    let rows = ["................"; 6];
    let shown =
        |tiles, more, count| picture(&play(&project(&rows, &[rule(9, &[0], tiles, more)], json!([]))), [16, count]);
    assert_eq!(
        shown(json!([[1]]), json!({ "chance": 0.55 }), 3),
        [".1111..1.1111111", "1..1.11..111.111", ".111.111.111..11"]
    );
    assert_eq!(
        shown(json!([[0], [1], [2]]), json!({}), 3),
        ["1010210211220210", "1112021111002120", "0012220101221112"]
    );
    let noise = json!({ "perlinActive": true, "perlinSeed": 8_812_345, "perlinScale": 0.2, "perlinOctaves": 2 });
    let patches = [
        "1....111111..111",
        "............1111",
        "..........111111",
        "......11...11111",
        ".....111....1111",
        "1....111..111111",
    ];
    assert_eq!(shown(json!([[1]]), noise, 6), patches);
}

#[test]
fn a_cell_keeps_what_ldtk_stored_until_it_is_painted_near() {
    let stored = |x: i64, id: i64| json!({ "px": [x * 8, 0], "src": [id * 8, 0], "f": 0, "d": [9, x] });
    let rules = [rule(9, &[0, 0, 0, 0, 1, -3, 0, 0, 0], json!([[1]]), json!({ "outOfBoundsValue": 0 }))];
    let outcome = import_with(&project(&["1.1.1..."], &rules, json!([stored(0, 1), stored(2, 3), stored(7, 2)])), 32);
    outcome.assert_says("keep them until they are painted");
    let mut game = start(&outcome.project, "p/L");
    assert_eq!(picture(&game, [8, 1]), ["1.3....2"]);
    paint(&mut game, [0, 0], ".");
    assert_eq!(picture(&game, [8, 1]), ["..3....2"]);
    paint(&mut game, [3, 0], "0,0");
    paint(&mut game, [7, 0], "1,0");
    assert_eq!(picture(&game, [8, 1]), ["..111..."]);
}

#[test]
fn a_rule_that_weft_cannot_hold_is_a_note_and_its_tiles_stay() {
    let mut pattern = [0; 121];
    pattern[0] = -1;
    let rules = [rule(8, &pattern, json!([[2]]), json!({})), rule(9, &[1], json!([[1]]), json!({}))];
    let outcome = import_with(&project(&["1."], &rules, json!([{ "px": [0, 0], "src": [16, 0], "d": [8, 0] }])), 32);
    outcome.assert_says("a rule of `All` places no new tiles, since its pattern is larger than 9 by 9");
    assert_eq!(picture(&start(&outcome.project, "p/L"), [2, 1]), ["2."]);
}

#[test]
fn an_opaque_tile_ends_the_search_and_another_stacks() {
    let depth = |tile: u32| {
        let rules =
            [rule(8, &[1], json!([[tile]]), json!({ "breakOnMatch": false })), rule(9, &[1], json!([[2]]), json!({}))];
        drawn_by_rule(&play(&project(&["1"], &rules, json!([]))))["ground_tiles"].len()
    };
    assert_eq!([0, 1].map(depth), [1, 2]);
}

#[test]
fn an_auto_layer_looks_at_an_int_grid_above_it_and_keeps_out_from_under_a_tile_layer() {
    let mut project = project(&["111"], &[], json!([]));
    let rules = json!([{ "uid": 6, "name": "Moss", "active": true, "isOptional": true, "rules": [rule(9, &[1], json!([[1]]), json!({}))] }]);
    project["defs"]["layers"].as_array_mut().unwrap().extend([
        json!({ "uid": 4, "identifier": "Back", "tilesetDefUid": 1, "autoSourceLayerDefUid": 2, "autoTilesKilledByOtherLayerUid": 5, "autoRuleGroups": rules }),
        json!({ "uid": 5, "identifier": "Decor" }),
    ]);
    let layer = |name: &str, kind: &str, uid: u32, tiles: Json| json!({ "__identifier": name, "__type": kind, "layerDefUid": uid, "__gridSize": 8, "__tilesetDefUid": 1, "optionalRules": [6], "gridTiles": tiles });
    let instances = project["levels"][0]["layerInstances"].as_array_mut().unwrap();
    instances.extend([
        layer("Back", "AutoLayer", 4, json!([])),
        layer("Decor", "Tiles", 5, json!([{ "px": [8, 0], "src": [0, 0] }])),
    ]);
    let corners = Vec::from_iter(drawn_by_rule(&play(&project))["back"].iter().map(|(corner, ..)| *corner));
    assert_eq!(corners, [[0, 0], [16, 0]]);
}

#[test]
fn an_int_grid_with_a_tileset_shows_only_tiles_and_its_values_collide_as_their_names_suggest() {
    let mut project = project(&["123"], &[], json!([]));
    let outcome = import_with(&project, 32);
    assert_eq!(outcome.render("p/L", "0,0,8,8").get_pixel(4, 4).0, [0; 4]);
    let tiles = &outcome.json("assets/p/Ground.tileset.json")["tiles"];
    assert_eq!(tiles["0,0"], json!({ "collision": "solid", "tags": ["wall", "wall_2"] }));
    assert_eq!(tiles["1,0"], json!({ "collision": "sensor", "tags": ["вода"] }));
    assert_eq!(tiles["2,0"]["collision"], "ladder");
    project["levels"][0]["layerInstances"][0]["__tilesetDefUid"] = Json::Null;
    assert_eq!(import_with(&project, 32).render("p/L", "0,0,8,8").get_pixel(4, 4).0, [255, 136, 0, 255]);
}

#[test]
fn a_tile_that_the_edge_of_its_image_cuts_off_shows_what_there_is_of_it() {
    let picture = import_with(&project(&["1"], &[rule(9, &[1], json!([[3]]), json!({}))], json!([])), 29)
        .render("p/L", "0,0,8,8");
    assert_eq!([4, 5].map(|x| picture.get_pixel(x, 4).0), [BLUE, [0; 4]]);
}

#[test]
#[ignore = "needs WEFT_LEVELS"]
fn the_rules_of_ldtks_samples_draw_every_stored_tile_in_its_order() {
    let index = std::fs::read_to_string(levels().join("index.tsv")).unwrap();
    let mut compared = 0;
    for path in index.lines().filter_map(|row| row.split('\t').next()).filter(|path| path.ends_with(".ldtk")) {
        let file = levels().join(path);
        let source: Json = serde_json::from_str(&std::fs::read_to_string(&file).unwrap()).unwrap();
        let project = Folder::new(&[]);
        let (_, _, notes) = run("weft", &["import", file.to_str().unwrap(), "--into", &project.file("")]);
        // LDtk 0.9 drew other numbers for the choice among mirrored tiles.
        assert_eq!(notes.contains("keep them until"), path.contains("0.9.3/Typical"), "{path}: {notes}");
        for level in source["levels"].as_array().unwrap().iter().filter(|level| level["layerInstances"].is_array()) {
            let world = format!("{}/{}", file.file_stem().unwrap().display(), level["identifier"].as_str().unwrap());
            let mut game = start(&project, &world);
            let world = game.world_mut();
            world.each::<&mut Tilemap>(|_, layer| (layer.color, layer.visible) = (Color::WHITE, true));
            let mut drawn = drawn_by_rule(&game);
            for layer in level["layerInstances"].as_array().unwrap() {
                let pair = |json: &Json| [0, 1].map(|axis| json[axis].as_i64().unwrap());
                let alpha = |tile: &Json| Color::WHITE.faded(tile["a"].as_f64().unwrap_or(1.0) as f32).0[3];
                let form =
                    |tile: &Json| (pair(&tile["px"]), pair(&tile["src"]), tile["f"].as_u64().unwrap(), alpha(tile));
                let name = layer["__identifier"].as_str().unwrap().to_lowercase().replace('_', "");
                let name = if layer["__type"] == "IntGrid" { name + "tiles" } else { name };
                let id = drawn.keys().find(|id| id.replace('_', "") == name).cloned().unwrap_or_default();
                let mut ours = drawn.remove(&id).unwrap_or_default().into_iter();
                let stored = layer["autoLayerTiles"].as_array().unwrap();
                assert_eq!(ours.len(), stored.len(), "{path}: {} {name}", level["identifier"]);
                // The tiles of one stamp lie side by side, so their order is free.
                for stamp in stored.chunk_by(|one, next| (&one["d"], &one["f"]) == (&next["d"], &next["f"])) {
                    let ours = BTreeSet::from_iter(ours.by_ref().take(stamp.len()));
                    assert_eq!(ours, stamp.iter().map(form).collect(), "{path}: {} {name}", level["identifier"]);
                }
                compared += stored.len();
            }
        }
    }
    assert!(compared > 60_000, "{compared}");
}
