//! What each key of a tile rule does, and how mistakes in a file of rules are told.

use std::collections::BTreeSet;

use weft_engine::content::ProjectFile;
use weft_engine::content::json::print;
use weft_engine::features::{room_area, world_extent};
use weft_engine::prelude::*;

use super::support::{RULES, drawn, level, level_files, picture};
use crate::support::Play;

const TOP: &str = "{ id: 'top', must: { '0,0': 'wall' }, must_not: { '0,-1': 'wall' }, tiles: '1,0' }";
const FILL: &str = "{ id: 'fill', must: { '0,0': 'wall' }, tiles: '2,0' }";

#[test]
fn the_first_rule_that_applies_wins_unless_it_stacks() {
    let rows = ["#~", "##"];
    assert_eq!(picture(&level(&rows, &format!("{TOP}, {FILL}"), ""), [2, 2]), ["1,0 .", "2,0 1,0"]);
    let stacking = TOP.replace("tiles", "stack: true, tiles");
    assert_eq!(picture(&level(&rows, &format!("{stacking}, {FILL}"), ""), [2, 2]), ["2,0+1,0 .", "2,0 2,0+1,0"]);
    let covering = stacking.replace("'1,0'", "{ stamp: '1,0', covers: true }");
    assert_eq!(picture(&level(&rows, &format!("{covering}, {FILL}"), ""), [2, 2]), ["1,0 .", "2,0 1,0"]);
    let off = TOP.replace("tiles", "enabled: false, tiles");
    assert_eq!(picture(&level(&rows, &format!("{off}, {FILL}"), ""), [2, 2]), ["2,0 .", "2,0 2,0"]);
}

#[test]
fn a_pattern_asks_for_a_tag_for_any_tile_or_for_an_empty_cell_up_to_four_cells_away() {
    let shown =
        |pattern: &str| picture(&level(&["#~i  #"], &format!("{{ id: 'a', {pattern}, tiles: '1,0' }}"), ""), [6, 1]);
    assert_eq!(shown("must: { '0,0': 'rock' }"), ["1,0 . 1,0 . . 1,0"]);
    assert_eq!(shown("must: { '0,0': '*' }, must_not: { '0,0': 'wall' }"), [". 1,0 1,0 . . ."]);
    assert_eq!(shown("must: { '0,0': '*' }, must_not: { '1,0': '*' }"), [". . 1,0 . . 1,0"]);
    assert_eq!(shown("must: { '-4,0': 'water' }"), [". . . . . 1,0"]);
}

#[test]
fn a_mirrored_pattern_mirrors_its_tiles() {
    let corner = "{ id: 'a', must: { '0,0': 'wall' }, must_not: { '-1,0': '*', '0,-1': '*' }, tiles: '1,0', flip_x: true, flip_y: true }";
    assert_eq!(picture(&level(&["## #", "##"], corner, ""), [4, 2]), ["1,0 1,0x . 1,0", "1,0y 1,0xy . ."]);
    let stacking = corner.replace("tiles", "stack: true, tiles");
    assert_eq!(picture(&level(&["#"], &stacking, ""), [1, 1]), ["1,0+1,0x+1,0y+1,0xy"]);
}

#[test]
fn each_rule_says_what_lies_beyond_the_edge() {
    let shown = |edge: &str| {
        let rule = format!("{{ id: 'a', must_not: {{ '0,-1': 'wall' }}, tiles: '1,0', {edge} }}");
        picture(&level(&["# "], &rule, "size: [2, 2]"), [3, 2])
    };
    assert_eq!(shown(""), ["1,0 1,0 .", ". 1,0 ."]);
    assert_eq!(shown("edge: 'repeat'"), [". 1,0 .", ". 1,0 ."]);
    assert_eq!(shown("edge: 'painted', edge_tags: ['wall']"), [". . .", ". 1,0 ."]);
    assert_eq!(shown("edge: 'painted', edge_tags: ['water']"), ["1,0 1,0 .", ". 1,0 ."]);
    assert_eq!(shown("edge: 'skip'"), [". . .", ". 1,0 ."]);
}

#[test]
fn outside_the_edge_rules_apply_only_around_what_is_painted_there() {
    let rules = "{ id: 'vine', must: { '0,-1': 'wall' }, tiles: '1,0' }, { id: 'sky', tiles: '2,0' }";
    assert_eq!(picture(&level(&["#  #"], rules, "size: [2, 1]"), [5, 2]), ["2,0 2,0 . 2,0 .", ". . . 1,0 ."]);
    assert_eq!(drawn(level(&["#  #"], rules, "").game()).len(), 4);
    assert_eq!(drawn(level(&[], rules, "size: [40, 30], corner: [-20, -5]").game()).len(), 1200);
}

#[test]
fn a_world_covers_the_edge_of_its_layer_by_rule() {
    let play = level(&["#"], FILL, "size: [100, 50], corner: [-1, 0]");
    let expected = Rect { min: Vec2::new(-16.0, 0.0), max: Vec2::new(1584.0, 800.0) };
    assert_eq!(room_area(play.game().program().world("level").unwrap().1, Vec2::ONE), expected);
    assert_eq!(world_extent(play.game().world()), Some(expected));
}

#[test]
fn a_stamp_lies_around_its_pivot_and_is_mirrored_with_its_pattern() {
    let rule =
        "{ id: 'a', must: { '0,0': 'wall', '1,0': 'water' }, tiles: '1,0 2,0 / 1,1 .', pivot: [0, 1], flip_x: true }";
    assert_eq!(picture(&level(&["", "#~ ~#"], rule, ""), [5, 2]), ["1,0 2,0 . 2,0x 1,0x", "1,1 . . . 1,1x"]);
    let centred =
        "{ id: 'a', must: { '0,0': 'wall' }, tiles: '1,0 2,0', pivot: [0.5, 0], offset: [1, -3], opacity: 0.2 }";
    let tiles = drawn(level(&["#"], centred, "").game());
    assert_eq!(
        Vec::from_iter(tiles.iter().map(|tile| (tile.corner.to_array(), tile.alpha))),
        [([-7, -3], 51), ([9, -3], 51)]
    );
}

#[test]
fn a_lattice_picks_every_so_many_cells_on_both_sides_of_the_origin() {
    let shown =
        |keys: &str| level(&[], &format!("{{ id: 'a', tiles: '1,0', {keys} }}"), "size: [12, 12], corner: [-6, -6]");
    assert_eq!(
        picture(&shown("every: [3, 2], phase: [1, 0]"), [5, 3]),
        [". 1,0 . . 1,0", ". . . . .", ". 1,0 . . 1,0"]
    );
    assert_eq!(picture(&shown("every: [2, 1], stagger: 'rows'"), [3, 2]), ["1,0 . 1,0", ". 1,0 ."]);
    assert_eq!(drawn(shown("every: [3, 2], phase: [1, 0]").game()).len(), 24);
}

#[test]
fn chance_choices_scatter_and_noise_are_fair_and_go_by_their_seeds() {
    let tiles = |keys: &str, seed: i32| {
        let fields = format!("size: [100, 100], corner: [-50, -50], seed: {seed}");
        drawn(level(&[], &format!("{{ id: 'a', {keys} }}"), &fields).game())
    };
    let rare = tiles("tiles: '1,0', chance: 0.2", 1);
    assert!((1800..2200).contains(&rare.len()), "{}", rare.len());
    assert_eq!(rare, tiles("tiles: '1,0', chance: 0.2", 1));
    assert_ne!(rare, tiles("tiles: '1,0', chance: 0.2", 2));
    assert_eq!(tiles("tiles: '1,0', chance: 0", 1), []);
    let varied = tiles("tiles: ['1,0', '1,0', '2,0'], scatter: [2, 0]", 1);
    assert!((3100..3600).contains(&varied.iter().filter(|tile| tile.tile == "2,0").count()));
    let shifts = BTreeSet::from_iter(varied.iter().map(|tile| tile.corner.rem_euclid(IVec2::splat(16)).to_array()));
    assert_eq!(Vec::from_iter(shifts), [[0, 0], [1, 0], [2, 0]]);

    let patches = BTreeSet::from_iter(
        tiles("tiles: '1,0', noise: true, noise_scale: 0.1", 1).iter().map(|it| it.corner.to_array()),
    );
    let with_neighbour = patches.iter().filter(|[x, y]| patches.contains(&[x + 16, *y])).count();
    assert!((4000..6000).contains(&patches.len()) && with_neighbour * 10 > patches.len() * 7, "{with_neighbour}");
}

#[test]
fn two_rules_with_no_seeds_roll_their_own_dice() {
    let rules = "{ id: 'a', tiles: '1,0', chance: 0.5 }, { id: 'b', tiles: '2,0', chance: 0.5 }";
    let tiles = drawn(level(&[], rules, "size: [40, 40]").game());
    assert!((300..500).contains(&tiles.iter().filter(|tile| tile.tile == "2,0").count()));
}

#[test]
fn options_turn_groups_on_and_a_mask_keeps_rules_out() {
    let groups = "{ id: 'both', options: ['snow', 'night'], needs_all: true, rules: [{ id: 'a', tiles: '1,0' }] },
        { id: 'either', options: ['snow', 'night'], rules: [{ id: 'b', tiles: '2,0' }] },
        { id: 'off', enabled: false, rules: [{ id: 'c', tiles: '3,0' }] }, { id: 'rest', rules: [{ id: 'd', tiles: '4,0' }] }";
    let shown = |fields: &str| {
        let files = level_files(&[" #"], groups, &format!("size: [2, 1], {fields}"), "");
        picture(&Play::with(&Engine::new(|_| {}), files), [2, 1])
    };
    assert_eq!(shown("options: ['night', 'snow']"), ["1,0 1,0"]);
    assert_eq!(shown("options: ['night']"), ["2,0 2,0"]);
    assert_eq!(shown("mask: 'ground'"), ["4,0 ."]);
}

#[test]
fn tiles_placed_by_hand_lie_over_those_of_the_rules() {
    let mut play = level(&["##"], FILL, "");
    assert_eq!(
        picture(play.edit("worlds/level.json", "cells: {}", "cells: { '1,0': '5,0 6,0' }"), [3, 1]),
        ["2,0 2,0+5,0 6,0"]
    );
}

#[test]
fn a_file_that_is_written_from_rules_reads_back_as_the_same_rules() {
    let rules =
        "{ id: 'a', must: { '0,0': 'wall', '-3,2': '*' }, must_not: { '0,0': 'ice' }, chance: 0.35, edge: 'painted',
        edge_tags: ['wall'], every: [2, 3], tiles: ['1,0x', '. 2,0 / 1,1', { stamp: '3,0', covers: true }] }";
    let mut play = level(&[], rules, "");
    let before = play.game().program().tile_rules(RULES).unwrap().clone();
    play.files.insert(ProjectFile::new(RULES, print(&before.to_plain())));
    let mut lines = play.files.get(RULES).unwrap().text().unwrap().lines();
    assert!(
        lines.any(|line| line.trim().starts_with(r#"{ "id": "a""#) && line.ends_with('}')),
        "a rule has its own line"
    );
    let program = Engine::new(|_| {}).load(&play.files);
    assert_eq!(program.diagnostics, []);
    assert_eq!(program.tile_rules(RULES).unwrap().groups(), before.groups());
}

#[test]
fn mistakes_in_rules_and_their_layers_are_told_with_their_lines() {
    let groups = "{ id: 'g', options: ['snow'], rules: [
        { id: 'a', must: { '5,0': 'wall', '0,0': '' }, tiles: '1,0' },
        { id: 'a' }, {},
        { id: 'b', tiles: ['1:0,0', '. .', '9,9', 'x'] },
        { id: 'c', chanse: 1, edge: 'wall', opacity: 2 } ] }";
    let files = level_files(&[], groups, "options: ['snwo'], mask: 'other'", "{ id: 'other' }");
    let program = Engine::new(|_| {}).load(&files);
    let found: Vec<_> = program.diagnostics.iter().map(|fault| format!("{} {}", fault.line, fault.text)).collect();
    let expected = [
        "2 `5,0` is no cell of a pattern",
        "2 write a tag, or `*`",
        "3 another rule of this file has the id `a`",
        "3 this rule needs an `id`",
        "4 rules place tiles of one tileset",
        "4 this has no tile",
        "4 the tileset has no tile `9,9`",
        "4 `x` is no tile",
        "5 `rule` has no field `chanse`; did you mean `chance`",
        "5 `wall` is not one of",
        "5 `opacity` must be",
        "4 no group of the rules asks for the option `snwo`; did you mean `snow`",
        "4 `other` is no tile layer",
    ];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    assert!(expected.iter().all(|start| found.iter().any(|text| text.starts_with(start))), "{found:#?}");
}

#[test]
fn a_rule_that_can_never_apply_is_a_warning_and_one_that_can_is_none() {
    let warnings = |groups: &str| {
        let program = Engine::new(|_| {}).load(&level_files(&[], groups, "", ""));
        String::from_iter(program.diagnostics.iter().map(|fault| fault.text.to_string()))
    };
    let of_rules = |rules: &str| warnings(&format!("{{ id: 'g', rules: [{rules}] }}"));
    assert!(of_rules(&format!("{FILL}, {TOP}")).contains("the earlier rule `fill` always does first"));
    assert!(of_rules(&TOP.replace("0,-1", "0,0")).contains("the cell 0,0 cannot fit both"));
    assert!(of_rules("{ id: 'a', chance: 0.004 }").contains("so this is 0.01"));
    assert!(of_rules("{ id: 'a', tiles: '1, 1' }").contains("no space after its comma"));
    assert!(of_rules("{ id: 'a', must: { '0,0': ['wall', 'ice'] } }").contains("a tag in common"));
    for key in ["stack: true", "chance: 0.07", "noise: true", "every: [2, 1]", "enabled: false"] {
        assert_eq!(of_rules(&format!("{}, {TOP}", FILL.replace("tiles", &format!("{key}, tiles")))), "", "{key}");
    }
    assert_eq!(of_rules(&format!("{TOP}, {}", TOP.replace("'top'", "'bottom', flip_y: true"))), "");
    assert_eq!(warnings(&format!("{{ id: 'g', options: ['a'], rules: [{FILL}] }}, {{ id: 'h', rules: [{TOP}] }}")), "");
}

#[test]
fn a_layer_whose_cells_differ_from_its_sources_is_a_warning() {
    let mut play = level(&["#"], FILL, "");
    play.edit("worlds/level.json", "cells: {} }", "cell_size: [32, 32] }");
    assert!(play.game().program().diagnostics[0].text.starts_with("`ground` has cells of another size"));
}

#[test]
fn a_file_with_too_many_tags_is_refused() {
    let rule = |number| format!("{{ id: 'r{number}', must: {{ '0,0': 'tag{number}' }}, tiles: '1,0' }},");
    let problems = |count| {
        let groups = format!("{{ id: 'g', rules: [{}] }}", (0..count).map(rule).collect::<String>());
        Engine::new(|_| {}).load(&level_files(&[], &groups, "", "")).diagnostics.len()
    };
    assert_eq!([127, 128].map(problems), [0, 1]);
}
