//! Tile layers in files and in merges.

use weft_engine::content::json::format;
use weft_engine::prelude::{IVec2, Tilemap};

use super::{bare_model, open, placed};
use crate::document::{UncertainUses, merge_for_git};

const WORLD: &str = r#"{
  "entities": [
    { "id": "a", "components": { "tilemap": { "cells": {
      "0,0": "0,0 0,0 0,0",
      "0,2": "1,1"
    } } } },
    { "id": "b", "components": { "tilemap": {} } }
  ]
}
"#;

#[test]
fn a_painted_cell_changes_or_adds_one_short_line() {
    let mut bench = open(&[("worlds/level.json", WORLD)]);
    let mut paint = |id: &str, cell: [i32; 2]| {
        let mut layer: Tilemap = bench.project.model().tile_layer(&placed(id)).unwrap();
        layer.cells.set(IVec2::from(cell), "2,3x".parse().ok());
        bench.edit(|draft| draft.set_tile_layer(&placed(id), &layer));
        bench.text("worlds/level.json")
    };
    let changed = WORLD.replace("0,0 0,0 0,0", "0,0 2,3x 0,0");
    assert_eq!(paint("a", [1, 0]), changed);
    let added = changed.replace("      \"0,2\"", "      \"16,1\": \". 2,3x\",\n      \"0,2\"");
    assert_eq!(paint("a", [17, 1]), added);
    let first = added.replace("\"tilemap\": {} }", "\"tilemap\": { \"cells\": {\n      \"0,0\": \"2,3x\"\n    } } }");
    assert_eq!(paint("b", [0, 0]), first);
    assert_eq!(format(&first).unwrap(), first);
}

#[test]
fn cells_of_one_run_merge_and_a_true_conflict_names_its_cell() {
    let merged = |ours: &str, theirs: &str| {
        let [ours, theirs] = [ours, theirs].map(|run| WORLD.replace("0,0 0,0 0,0", run));
        let (bytes, conflicts) = merge_for_git(&bare_model(), WORLD.as_bytes(), ours.as_bytes(), theirs.as_bytes());
        (String::from_utf8(bytes).unwrap(), conflicts)
    };
    assert_eq!(merged("5,5 0,0 0,0", "0,0 . 7,7"), (WORLD.replace("0,0 0,0 0,0", "5,5 . 7,7"), Vec::new()));
    let (text, conflicts) = merged("5,5 0,0 0,0", "6,6 0,0 7,7");
    assert!(text.contains("5,5 0,0 7,7") && text.contains("6,6 0,0 7,7"), "{text}");
    assert!(conflicts.len() == 1 && conflicts[0].contains("a.tilemap.cells.0,0"), "{conflicts:?}");
}

#[test]
fn a_renamed_image_or_tag_is_followed_into_a_tileset() {
    let set = "{ image: 'assets/a.png', tiles: { '0,0': { tags: ['ice'] } } }";
    let mut bench = open(&[("assets/a.tileset.json", set), ("assets/a.png", "")]);
    bench.edit(|draft| draft.rename(&crate::document::SymbolKind::Tag.named("ice"), "snow", true, UncertainUses::Keep));
    bench.edit(|draft| {
        draft.rename(
            &crate::document::SymbolKind::Asset.named("assets/a.png"),
            "assets/b.png",
            true,
            UncertainUses::Keep,
        )
    });
    assert_eq!(
        bench.text("assets/a.tileset.json"),
        set.replace("'ice'", "\"snow\"").replace("'assets/a.png'", "\"assets/b.png\"")
    );
}
