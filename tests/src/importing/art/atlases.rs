//! The JSON of Aseprite and TexturePacker.

use serde_json::{Value as Json, json};

use crate::engine::drawing::png;
use crate::importing::outcome::ImportOutcome;
use crate::support::Folder;

const SHEET: &str = "assets/s/s.sheet.json";
/// What [`played`] gives for an empty frame.
const EMPTY: u8 = 0;

/// In the page, each pixel's red is its place, counted from 1 along rows of 8.
fn sources(atlas: &Json) -> Folder {
    let folder = Folder::new(&[("s.json", &atlas.to_string())]);
    folder.write("page.png", png(8, &Vec::from_iter((1..=64).map(|place| [place, 0, 0, 255]))));
    folder
}

fn packed(frames: impl Iterator<Item = Json>) -> Json {
    json!({ "frames": Json::from_iter(frames), "meta": { "image": "page.png" } })
}

fn dots(names: &[&str]) -> Json {
    let dot = |(name, x)| json!({ "filename": name, "frame": { "x": x, "y": 0, "w": 1, "h": 1 } });
    packed(names.iter().zip(0..).map(dot))
}

fn import(atlas: &Json) -> ImportOutcome {
    ImportOutcome::of(&sources(atlas), "s.json")
}

/// An export of Aseprite, whose frames have these names.
fn exported(names: &str, tags: &[(&str, u32, u32)]) -> ImportOutcome {
    let names: Vec<_> = names.split(',').map(|name| format!("{name}.aseprite")).collect();
    let mut atlas = dots(&Vec::from_iter(names.iter().map(String::as_str)));
    atlas["meta"]["frameTags"] =
        tags.iter().map(|(name, from, to)| json!({ "name": name, "from": from, "to": to })).collect();
    import(&atlas)
}

/// The places on the page of the frames that an animation plays.
fn played(imported: &ImportOutcome, sheet: &str, animation: &str) -> Vec<u8> {
    imported.played(sheet, animation).iter().map(|pixel| pixel[0]).collect()
}

#[test]
fn a_tag_counts_the_sprites_frames_where_empty_ones_are_ignored() {
    let imported = exported("a 0,a 2,a 3,a 4", &[("blink", 0, 2), ("jump", 3, 3), ("fade", 4, 5)]);
    assert_eq!(played(&imported, SHEET, "blink"), [1, EMPTY, 2]);
    assert_eq!(played(&imported, SHEET, "jump"), [3]);
    assert_eq!(played(&imported, SHEET, "fade"), [4, EMPTY]);
    imported.assert_says("lacks frames of the tag `blink`");
    imported.assert_says("4 frames");
    assert_eq!(played(&exported("a 1,a 2", &[("pop", 0, 2)]), SHEET, "pop"), [EMPTY, 1, 2]);
}

#[test]
fn a_sheet_of_one_tag_has_that_tag_and_lists_the_others() {
    for names in ["a 2,a 3,a 4", "a #walk 0,a #walk 1,a #walk 2"] {
        let imported = exported(names, &[("idle", 0, 1), ("walk", 2, 4)]);
        assert_eq!(played(&imported, SHEET, "walk"), [1, 2, 3]);
        assert!(imported.json(SHEET)["animations"]["idle"].is_null());
        imported.assert_says("`idle` is left out");
    }
}

#[test]
fn tags_are_found_under_each_usual_naming_of_frames() {
    for names in [
        "a 0,a 1,a 2",
        "a 1,a 2,a 3",
        "0,1,2",
        "a #hit 2,a #run 0,a #run 1",
        "hit 2_0,run_0,run_1",
        "a-hit 2-0,a-run-1,a-run-2",
        "x_0,y_0,y_1",
        "x_0,y_1,y_2",
        "x,y,z",
        "a,a,a",
    ] {
        let imported = exported(names, &[("hit 2", 0, 0), ("run", 1, 2)]);
        assert_eq!(
            [played(&imported, SHEET, "hit 2"), played(&imported, SHEET, "run")],
            [&[1][..], &[2, 3]],
            "{names}"
        );
    }
    let with_untagged = exported("a #hit,a #run 0,a #run 1", &[("hit", 3, 3), ("run", 7, 8)]);
    assert_eq!(played(&with_untagged, SHEET, "run"), [2, 3]);
}

#[test]
fn each_layer_of_a_split_sprite_plays_its_own_frames() {
    let imported = exported("a (body) 0,a (body) 1,a (hat) 1", &[("run", 0, 1)]);
    assert_eq!(played(&imported, SHEET, "run"), [1, 2]);
    assert_eq!(played(&imported, SHEET, "a (hat) run"), [EMPTY, 3]);
    assert_eq!(played(&imported, "assets/s/a _hat_.sheet.json", "run"), [EMPTY, 3]);
}

#[test]
fn each_sprite_of_a_shared_sheet_has_its_own_tags() {
    let imported = exported("a 0,a 1,b 0,b 1,b 2", &[("run", 0, 1), ("run", 0, 1), ("fly", 2, 2)]);
    assert_eq!(played(&imported, "assets/s/a.sheet.json", "run"), [1, 2]);
    assert_eq!(played(&imported, "assets/s/b.sheet.json", "run"), [3, 4]);
    assert_eq!(played(&imported, SHEET, "fly"), [5]);
    let doubtful = exported("a 0,a 1,b 0,b 1,b 2", &[("fly", 0, 2)]);
    assert_eq!(played(&doubtful, SHEET, "fly"), [3, 4, 5]);
    doubtful.assert_says("taken to be `b`");
}

#[test]
fn tags_keep_their_names_in_any_script_and_a_repeated_one_takes_no_others() {
    let imported = exported("a 0,a 1,a 2,a 3", &[("бег", 0, 0), ("бег", 1, 1), ("бег_2", 2, 2), ("e\u{301}", 3, 3)]);
    assert_eq!(["бег", "бег_3", "бег_2", "é"].map(|name| played(&imported, SHEET, name)[0]), [1, 2, 3, 4]);
}

#[test]
fn packed_frames_keep_their_names_and_files_as_more_are_added() {
    let before = import(&dots(&["sword1.png", "shield.png", "run_1.png", "run_2.png"]));
    let mut atlas =
        dots(&["tree.png", "run_1.png", "run_2.png", "run_3.png", "shield.png", "sword1.png", "sword2.png"]);
    atlas["frames"][0]["frame"]["h"] = json!(3);
    let after = import(&atlas);
    assert!(before.list("assets/s").iter().all(|file| after.list("assets/s").contains(file)));
    for animation in before.json(SHEET)["animations"].as_object().unwrap().keys() {
        assert!(after.json(SHEET)["animations"][animation].is_object(), "{animation}");
    }
    assert_eq!([&before, &after].map(|imported| imported.image("assets/s/shield.png").get_pixel(0, 0)[0]), [2, 5]);
}

#[test]
fn frames_whose_names_some_file_system_takes_for_one_get_a_file_each() {
    let imported = import(&dots(&["Maß.png", "MASS.png", "é.png", "E\u{301}.png"]));
    assert_eq!(imported.list("assets/s"), ["MASS-2.png", "Maß.png", "s.png", "s.sheet.json", "É-2.png", "é.png"]);
}

#[test]
fn a_polygon_has_none_of_its_neighbours_pixels() {
    let frame = |name: &str, rotated: bool, corners: Json| {
        let rect = json!({ "x": 1, "y": 1, "w": 2, "h": 2 });
        json!({ "filename": name, "frame": rect, "rotated": rotated, "verticesUV": corners, "triangles": [[0, 1, 2]] })
    };
    let top_left = json!([[1, 1], [2.5, 1], [1, 2.5]]);
    let frames = [
        frame("a", false, top_left.clone()),
        frame("b", false, json!([[3, 3], [3, 1], [1, 3]])),
        frame("c", true, top_left),
    ];
    let imported = import(&packed(frames.into_iter()));
    let places = |name| Vec::from_iter(imported.image(&format!("assets/s/{name}.png")).pixels().map(|pixel| pixel[0]));
    assert_eq!(["a", "b", "c"].map(places), [[10, 0, 0, 0], [0, 11, 18, 19], [0, 0, 10, 0]]);
}

#[test]
fn a_value_that_cannot_be_read_is_named() {
    let damaged = |key: &str, value: Json| {
        let mut atlas = dots(&["a.png"]);
        atlas["frames"][0][key] = value;
        ImportOutcome::refusal(&sources(&atlas), "s.json")
    };
    assert!(
        damaged("frame", json!({ "x": "left", "w": 1, "h": 1 })).contains("`a.png`: its `frame.x` cannot be \"left\"")
    );
    assert!(damaged("sourceSize", json!({ "w": -4, "h": 1 })).contains("`sourceSize.w` cannot be -4"));
    assert!(damaged("triangles", json!([[0, 1, 2]])).contains("verticesUV"));
    let mut atlas = dots(&["a 0", "a 1"]);
    atlas["frames"][0]["duration"] = json!("long");
    atlas["meta"]["frameTags"] = json!([
        { "name": "lost", "to": 1 },
        { "name": "odd", "from": "1", "to": 1.0, "direction": "up", "repeat": "twice" },
    ]);
    let imported = import(&atlas);
    for note in ["cannot be \"long\"", "`lost` is left out", "direction \"up\"", "repeat \"twice\""] {
        imported.assert_says(note);
    }
    assert_eq!(played(&imported, SHEET, "odd"), [2]);
}
