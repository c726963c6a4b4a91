//! Tall tiles sort with sprites in a layer that is sorted by y.

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use super::support::level_files;
use crate::support::Play;

/// What is drawn, from back to front: the hero, who stands at `y`, and each tile by its column in the tileset.
fn order(tileset: &str, rules: &str, cells: &str, y: i32) -> String {
    let hero = format!(
        "{{ id: 'hero', components: {{ transform: {{ position: [8, {y}] }}, sprite: {{ size: [8, 8], layer: 5 }} }} }}"
    );
    let mut files = level_files(&["", "", "#"], &format!("{{ id: 'g', rules: [{rules}] }}"), "", &hero);
    files.insert(ProjectFile::new("assets/art.tileset.json", format!("{{ image: 'assets/set.png', {tileset} }}")));
    let mut play = Play::with(&Engine::new(|_| {}), files);
    play.edit("worlds/level.json", "cells: {} }", &format!("layer: 5, cells: {{ {cells} }} }}"));
    let observer = Some((ViewPose::new(Vec2::ZERO, 1.0), Vec2::splat(800.0)));
    let frame = play.game().render(&RenderOptions { observer, ..RenderOptions::default() });
    let names = frame.passes[0].items.iter().flat_map(|(_, item)| match &item.primitive {
        Primitive::TileBatch(batch) => batch.quads.iter().map(|quad| (quad.source.min.x / 16.0).to_string()).collect(),
        _ => vec!["hero".to_owned()],
    });
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_hero_walks_behind_and_in_front_of_a_tile_that_is_taller_than_its_cell() {
    let trees = |y| {
        order(
            "tile_size: [16, 32], tiles: { '0,0': { sorting: 'flat' } }",
            "",
            "'0,-2': '1,0', '0,2': '2,0', '0,3': '0,0'",
            y,
        )
    };
    assert_eq!([-30, -20, 39, 41].map(trees), ["0 hero 1 2", "0 1 hero 2", "0 1 hero 2", "0 1 2 hero"]);
}

#[test]
fn a_tree_of_several_tiles_sorts_by_its_foot() {
    let tileset = "tiles: { '1,0': { rows_to_foot: 1 }, '2,0': { sorting: 'upright' } }";
    let tree = |y| order(tileset, "", "'0,1': '1,0 0,0', '0,2': '2,0'", y);
    assert_eq!([30, 50].map(tree), ["0 hero 1 2", "0 1 2 hero"]);
}

#[test]
fn an_upright_stamp_sorts_by_its_lowest_row_and_any_other_lies_flat() {
    let rules =
        "{ id: 'tree', must: { '0,0': 'wall' }, tiles: '1,0 / 2,0', pivot: [0, 1], upright: true, stack: true },
        { id: 'rug', must: { '0,0': 'wall' }, tiles: '3,0 / 4,0' }";
    assert_eq!([30, 50].map(|y| order("", rules, "", y)), ["3 4 hero 1 2", "3 4 1 2 hero"]);
}

#[test]
fn a_layer_with_no_tall_tile_sorts_as_a_whole() {
    assert_eq!([-5, 5].map(|y| order("", "", "'0,2': '1,0'", y)), ["hero 1", "1 hero"]);
}
