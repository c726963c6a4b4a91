//! Cells that are copied between worlds, and stamps that are kept.

use serde_json::{Value as Json, json};
use weft_engine::prelude::{Engine, Files};

use super::{ART, RULES_PATH, VALUES, assert_no_problems, at, cave, cells, click_tile};
use crate::support::EditorWindow;

const OTHER: &str = "assets/other.tileset.json";
const MIXED: &str = "{ entities: [{ id: 'mixed', components: { tilemap: { cell_size: [8, 12],
    tilesets: ['assets/art.tileset.json', 'assets/other.tileset.json'], cells: { '0,0': '1,0x . 1:2,0d' } } } }] }";

fn with_den(level: Option<&str>, den: &str) -> EditorWindow {
    let den = format!("{{ entities: [{den}] }}");
    let other = "{ image: 'assets/art.png', tiles: { '5,0': { tags: ['water'] }, '6,0': { tags: ['wall'] } } }";
    let mut files = vec![("worlds/den.json", den.as_str()), (OTHER, other)];
    files.extend(level.map(|level| ("worlds/level.json", level)));
    cave(&files)
}

/// Pastes in the middle of `den`, and returns a layer there with the words of its cells.
fn pasted(window: &mut EditorWindow, index: usize) -> (Json, String) {
    window.command("den");
    window.point(window.center_of("Viewport of den")).key("Ctrl+V");
    let layer = window.saved("worlds/den.json", &format!("/entities/{index}/components/tilemap"));
    let runs = layer["cells"].as_object().into_iter().flatten().flat_map(|(_, run)| run.as_str().unwrap().split(' '));
    let words = Vec::from_iter(runs.filter(|word| *word != ".")).join(" ");
    (layer, words)
}

#[test]
fn cells_keep_their_tilesets_and_flips_in_a_layer_with_other_tilesets_and_cells() {
    let den =
        "{ id: 'floor', components: { tilemap: { cell_size: [32, 32], tilesets: ['assets/other.tileset.json'] } } }";
    let mut window = with_den(Some(MIXED), den);
    let (layer, words) = pasted(window.key("M Ctrl+A Ctrl+C"), 0);
    assert_eq!((&layer["tilesets"], words.as_str()), (&json!([OTHER, ART]), "1:1,0x 2,0d"));
}

#[test]
fn a_world_with_no_layer_gets_one_with_the_cells_shape_in_the_same_step() {
    let mut window = with_den(Some(MIXED), "");
    let (layer, words) = pasted(window.key("M Ctrl+A Ctrl+C"), 0);
    assert_eq!((&layer["cell_size"], words.as_str()), (&json!([8, 12]), "1,0x 1:2,0d"));
    assert_eq!(window.key("Ctrl+Z").saved("worlds/den.json", "/entities"), json!([]));
}

#[test]
fn values_go_into_the_other_worlds_source_by_their_names() {
    let den = "{ id: 'under', components: { tilemap: { visible: false, tilesets: ['assets/other.tileset.json'] } } },
        { id: 'over', components: { tilemap: {}, auto_tiles: { rules: 'assets/cave.tilerules.json', source: 'under' } } }";
    let mut window = with_den(None, den);
    let (layer, words) = pasted(window.key("M Ctrl+A Ctrl+C"), 0);
    assert_eq!((&layer["tilesets"], words.as_str()), (&json!([OTHER]), "6,0 6,0"));
}

#[test]
fn values_bring_their_rules_into_a_world_with_no_source_and_tiles_never_enter_one() {
    let mut window = with_den(None, "{ id: 'floor', components: { tilemap: {} } }");
    let (layer, words) = pasted(window.key("M Ctrl+A Ctrl+C"), 1);
    assert_eq!((&layer["tilesets"], &layer["visible"], words.as_str()), (&json!([VALUES]), &json!(false), "0,0 0,0"));
    assert_eq!(window.saved("worlds/den.json", "/entities/2/components/auto_tiles/rules"), RULES_PATH);

    window.clipboard = format!("{{ size: [1, 1], tilemap: {{ tilesets: ['{ART}'], cells: {{ '0,0': '3,3' }} }} }}");
    assert_eq!(pasted(window.choose("Tile layer", "ground"), 2).1, "3,3");
    assert_no_problems(&mut window);
}

#[test]
fn cells_of_a_tileset_that_the_project_lacks_are_refused() {
    let mut window = with_den(None, "");
    window.clipboard =
        "{ size: [1, 1], tilemap: { tilesets: ['assets/far.tileset.json'], cells: { '0,0': '3,3' } } }".into();
    window.command("den").key("Ctrl+V");
    assert!(window.shows("which this project does not have") && !window.shows("unsaved"));
}

#[test]
fn a_kept_stamp_outlasts_a_restart_and_a_renamed_tileset_and_stays_out_of_the_game() {
    let mut window = with_den(Some(&MIXED.replace("[8, 12]", "[16, 16]")), "");
    window.key("M Ctrl+A").click("Keep the stamp").enter("gate");
    window.command("other.tileset").click(&format!("Rename asset {OTHER}")).enter("assets/new.tileset.json");
    assert_no_problems(&mut window);
    let program = Engine::new(|_| {}).load(&Files::open(window.folder.path()).unwrap());
    assert!(window.folder.path().join("assets/stamps/gate.stamp.json").exists());
    assert!(program.game_files().iter().all(|file| !file.path().contains("gate")));

    let mut window = window.restart();
    window.key("B").click("Stamp gate").click_world(at([1, 2]));
    assert_eq!(cells(&mut window, "mixed")["0,2"], "1,0x . 1:2,0d");
    assert_eq!(window.entity("mixed", "/components/tilemap/tilesets"), json!([ART, "assets/new.tileset.json"]));
}

#[test]
fn stamps_are_renamed_and_deleted_and_one_of_values_paints_values() {
    let vast = "{ size: [2000000, 2000000], tilemap: { tilesets: [], cells: {} } }";
    let mut window = cave(&[("assets/stamps/torn.stamp.json", "{ size: "), ("assets/stamps/vast.stamp.json", vast)]);
    window.key("M Ctrl+A").click("Keep the stamp").enter("torn");
    assert!(window.shows("Keep in the dialog"), "the name is taken");
    window.key("Ctrl+A").enter("post").right_click("Stamp post").click("Rename the stamp").enter("Post");
    assert!(window.click("Stamp torn").shows("torn.stamp.json holds no stamp"));
    assert!(window.click("Stamp vast").shows("vast.stamp.json holds no stamp"));
    click_tile(&mut window, "Tile palette", [0, 0]).click("Stamp Post").click_world(at([0, 0]));
    let painted = cells(&mut window, "ground");
    assert_eq!([&painted["0,0"], &painted["0,1"]], ["0,0", "0,0"]);
    assert!(!window.right_click("Stamp Post").click("Delete the stamp").shows("Stamp Post"));
    assert!(window.key("Ctrl+S Ctrl+Z").shows("Stamp Post"));
}

#[test]
fn a_layer_by_rule_brings_its_rules_and_their_tileset_into_another_project() {
    let text = cave(&[]).click("Viewport of level").key("Ctrl+A").copy();
    let mut other = EditorWindow::open(&[]);
    assert!(other.paste(&text).shows("tile rules assets/cave.tilerules.json"));
    assert_eq!(other.key("Enter").saved(RULES_PATH, "/tileset"), ART);
    assert_no_problems(&mut other);
}

#[test]
fn of_two_sources_values_go_into_the_one_that_has_their_tileset() {
    let pair = |id: &str, tileset: &str| {
        format!(
            "{{ id: '{id}', components: {{ tilemap: {{ visible: false, tilesets: ['{tileset}'] }} }} }},
            {{ components: {{ tilemap: {{}}, auto_tiles: {{ rules: '{RULES_PATH}', source: '{id}' }} }} }},"
        )
    };
    let mut window = with_den(None, &[pair("first", OTHER), pair("second", VALUES)].concat());
    assert_eq!(pasted(window.key("M Ctrl+A Ctrl+C"), 2).1, "0,0 0,0");
}
