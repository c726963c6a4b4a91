//! The tiles of rules, and their collision, follow changes to the source in a running game.

use weft_engine::content::ProjectFile;
use weft_engine::features::BoundRules;
use weft_engine::prelude::*;

use super::support::{RULES, drawn, level, level_files, picture};
use crate::support::{Folder, Party, Play, run};

const CRATES: &str = "{ id: 'all', rules: [{ id: 'crate', must: { '0,0': 'water' }, tiles: '7,0' },
    { id: 'top', must: { '0,0': 'wall' }, must_not: { '0,-1': 'wall' }, tiles: '1,0' },
    { id: 'fill', must: { '0,0': 'wall' }, tiles: '2,0' }] }";

/// The script is that of the source layer.
fn with_script(rows: &[&str], script: &str, entities: &str) -> Play {
    let mut files = level_files(rows, CRATES, "", entities);
    let world = files.get("worlds/level.json").unwrap().text().unwrap();
    files.insert(ProjectFile::new("worlds/level.json", world.replacen("tilemap:", "digger: {}, tilemap:", 1)));
    files.insert(ProjectFile::new("components/digger.json", "{}"));
    files.insert(ProjectFile::new("components/digger.rhai", script));
    Play::with(&Engine::new(|_| {}), files)
}

#[test]
fn the_tiles_follow_a_script_that_digs_and_a_save_keeps_only_the_hole() {
    let script = "fn on_pressed() { let art = entity(\"art\");
        log(art.auto_tiles_at(0, 1)); this.set_tile(0, 0, ()); log(art.auto_tiles_at(0, 1));
        log([art.tile_tags(2, 0), art.tile(2, 0), art.auto_tiles_at(1e30, 0), this.auto_tiles_at(1, 0)]); }";
    let mut play = with_script(&["##~", "##"], script, "");
    let before = play.game().clone();
    assert_eq!(picture(&play, [2, 2]), ["1,0 1,0", "2,0 2,0"]);
    assert_eq!(play.tap("jump").log(), ["[\"2,0\"]", "[\"1,0\"]", "[[\"crate\"], (), [], []]"]);
    assert_eq!(picture(&play, [2, 2]), [". 1,0", "1,0 2,0"]);
    assert_eq!(drawn(&before).len(), 5, "a snapshot shares the cache, and still shows its own cells");
    let loaded = Game::load(play.game().program(), &play.game().save()).unwrap();
    assert_eq!(drawn(&loaded), drawn(play.game()));
}

#[test]
fn a_placed_tile_carries_a_hero_until_its_cell_is_dug_also_after_a_load() {
    let script = "fn on_pressed() { this.set_tile(1, 2, ()); }";
    let hero = "{ id: 'hero', components: { transform: { position: [24, 0] }, platformer: {}, collider: { size: [12, 20] } } }";
    let mut play = with_script(&["", "", "~~~", "", "###"], script, hero);
    play.run(60).assert_at("hero", [24.0, 22.0]);
    play.runner.game = Game::load(play.game().program(), &play.game().save()).unwrap();
    play.run(30).assert_at("hero", [24.0, 22.0]);
    play.tap("jump").run(120).assert_at("hero", [24.0, 54.0]);
}

#[test]
fn navigation_takes_placed_tiles_for_walls() {
    let script = "fn on_tick() { log(can_see(entity(\"far\"))); this.set_tile(1, 0, ()); }";
    let mut play = with_script(&[" ~"], script, "{ id: 'far', components: { transform: { position: [64, 12] } } }");
    assert_eq!(play.run(2).log(), ["false", "true"]);
}

#[test]
fn a_reload_of_the_rules_shows_at_once() {
    let mut play = level(&["#"], "{ id: 'a', must: { '0,0': 'wall' }, tiles: '1,0' }", "");
    assert_eq!(picture(&play, [1, 1]), ["1,0"]);
    assert_eq!(picture(play.edit(RULES, "'1,0'", "'3,2'"), [1, 1]), ["3,2"]);
    assert_eq!(picture(play.edit("assets/values.tileset.json", "'wall', ", ""), [1, 1]), ["."]);
}

#[test]
fn a_guest_draws_the_hosts_tiles_as_the_host_digs() {
    let play = with_script(&["##", "##"], "fn on_tick() { if tick() == 40 { this.set_tile(0, 0, ()); } }", "");
    let mut party = Party::new(&play.files);
    party.join().run(90);
    assert_eq!(drawn(party.game(1)).len(), 3);
    assert_eq!(drawn(party.game(1)), drawn(party.game(0)));
}

#[test]
fn rules_follow_a_renamed_tag_tileset_source_and_file() {
    let files = level_files(&["#~", "##"], CRATES, "", "");
    let folder = Folder::new(&[]);
    for file in files.iter() {
        folder.write(file.path(), file.bytes().unwrap());
    }
    let renames = [
        ["tag", "wall", "brick"],
        ["asset", "assets/art.tileset.json", "assets/looks.tileset.json"],
        ["asset", RULES, "assets/cave/b.tilerules.json"],
        ["id", "ground", "meaning"],
    ];
    for [kind, old, new] in renames {
        let (status, _, errors) = run("weft", &["rename", &folder.file(""), kind, old, new]);
        assert_eq!(status, 0, "{errors}");
    }
    assert!(!folder.read("assets/cave/b.tilerules.json").contains("wall"));
    let [before, after] =
        [files, Files::read(folder.path()).unwrap()].map(|files| Play::with(&Engine::new(|_| {}), files));
    assert_eq!(picture(&after, [2, 2]), picture(&before, [2, 2]));
}

fn random_rule(random: &mut fastrand::Rng, id: usize) -> String {
    let mut cells = |count| {
        let cell = |x| {
            let (y, tag) = (random.i32(-3..=3), random.choice(["wall", "water", "rock", "*"]).unwrap());
            format!("'{},{y}': '{tag}',", [0, -3, 2][x])
        };
        (0..count).map(cell).collect::<String>()
    };
    let (must, must_not) = (cells(id % 3), cells(id % 2));
    let tiles = ["'1,0'", "['7,0', '2,0']", "'7,1 . 3,0 / . 7,0'", "['7,1', '4,0 / 7,0']"][random.usize(..4)];
    let edge = random.choice(["empty", "repeat", "painted", "skip"]).unwrap();
    format!(
        "{{ id: 'r{id}', must: {{ {must} }}, must_not: {{ {must_not} }}, tiles: {tiles}, edge: '{edge}', stack: {}, flip_x: {},
        flip_y: {}, chance: 0.6, pivot: [0.5, 1], offset: [{}, 0] }},",
        random.bool(),
        random.bool(),
        random.bool(),
        random.choice([0, 0, 5, -40]).unwrap(),
    )
}

/// What blocks or reports touches in the middle of each cell, by its tags.
fn touched(play: &mut Play) -> Vec<String> {
    play.run(2).log();
    play.tap("jump").log()
}

#[test]
fn after_any_edits_a_layer_draws_and_collides_as_a_fresh_one_does() {
    let probe = "fn on_pressed() { for y in -22..22 { let row = \"\"; for x in -22..22 {
        let found = in_circle(vec2(x * 16 + 8, y * 16 + 8), 1).filter(|it| it.parent == entity(\"art\"));
        row += if found.is_empty() { \".\" } else if found[0].has_tag(\"crate\") { \"c\" } else { \"t\" }; } log(row); } }";
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let groups =
            format!("{{ id: 'g', rules: [{}] }}", (0..6).map(|id| random_rule(&mut random, id)).collect::<String>());
        let fields = if seed % 2 == 0 { "" } else { "size: [20, 9], corner: [-3, -4]" };
        let mut files = level_files(&[], &groups, fields, "{ components: { probe: {} } }");
        files.insert(ProjectFile::new("components/probe.json", "{}"));
        files.insert(ProjectFile::new("components/probe.rhai", probe));
        let mut play = Play::with(&Engine::new(|_| {}), files);
        let mut fresh = Play::with(&Engine::new(|_| {}), play.files.clone());
        for _ in 0..120 {
            let (id, tiles) =
                if random.u8(..8) == 0 { ("art", ["7,1", "1,0", "."]) } else { ("ground", ["0,0", "1,0", "."]) };
            let (cell, tile) =
                (IVec2::new(random.i32(-18..18), random.i32(-5..5)), random.choice(tiles).unwrap().parse().ok());
            for play in [&mut play, &mut fresh] {
                let world = play.runner.game.world_mut();
                world.get_mut::<Tilemap>(world.find(id).unwrap()).unwrap().cells.set(cell, tile);
            }
            drawn(play.run(1).game());
        }
        assert_eq!(drawn(play.game()), drawn(fresh.game()), "seed {seed}");
        let found = touched(&mut play);
        assert_eq!(found, touched(&mut fresh), "seed {seed}");

        let (world, content) = (play.game().world(), play.game().program());
        let rules = BoundRules::of(world, content, world.find("art").unwrap()).unwrap();
        let kind =
            |tile: Tile| ["7,0", "7,1"].iter().position(|it| it.parse() == Ok(tile.plain())).map(|it| ['c', 't'][it]);
        let expected = |cell: IVec2| {
            let tiles = rules.tiles_on(cell).into_iter().map(|placed| placed.tile).chain(rules.layer.cells.get(cell));
            tiles.filter_map(kind).next_back().unwrap_or('.')
        };
        let rows: Vec<String> = (-22..22).map(|y| (-22..22).map(|x| expected(IVec2::new(x, y))).collect()).collect();
        assert_eq!(found, rows, "seed {seed}");
        assert!(found.concat().contains(['c', 't']), "seed {seed}");
    }
}

#[test]
fn a_changed_cell_makes_only_the_chunks_around_it_stale() {
    let play = level(&[], "{ id: 'a', must: { '3,0': 'wall' }, tiles: '1,0' }", "size: [4096, 4096]");
    let (world, content) = (play.game().world(), play.game().program());
    let before = BoundRules::of(world, content, world.find("art").unwrap()).unwrap().inputs;
    let stale = |cell: [i32; 2]| {
        let mut after = before.clone();
        after.source.set(cell.into(), "0,0".parse().ok());
        Vec::from_iter(after.chunks_changed_since(&before).unwrap())
    };
    assert_eq!(stale([40, 40]), [[2, 2]]);
    assert_eq!(stale([34, 40]), [[1, 2], [2, 2]]);
}
