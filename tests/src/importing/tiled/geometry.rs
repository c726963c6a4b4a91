//! Tiles and objects lie and block where Tiled shows them.

use serde_json::{Value as Json, json};

use super::{SHEET, TiledProject, bare_map, ground};
use crate::engine::drawing::{BLUE, RED};

const CLEAR: [u8; 4] = [0; 4];
const ONE_WAY: &str = r#"<properties><property name="one_way" type="bool" value="true"/></properties>"#;
const PLANK: &str = r#"<object y="10" width="16" height="6"/>"#;

/// A map with two cells of a tile that has this content, and an object of it from x = 64 to 80.
fn with_tile(tile: &str, cells: &str) -> TiledProject {
    let set = format!(r#"<tileset firstgid="1" {SHEET}<tile id="0">{tile}</tile></tileset>"#);
    let things = r#"<objectgroup><object id="1" gid="1" x="64" y="16"/></objectgroup>"#;
    TiledProject::import(&[("a.tmx", &bare_map("", &(set + ground(cells).as_str() + things)))])
}

fn falling_box(id: &str, position: [i32; 2], speed: [i32; 2]) -> Json {
    json!({ "id": id, "components": {
        "transform": { "position": position }, "collider": { "size": [4, 4] }, "body": { "velocity": speed } } })
}

#[test]
fn a_box_rises_through_a_one_way_plank_and_rests_on_what_is_drawn() {
    let line = r#"<object y="10"><polyline points="0,0 16,0"/></object>"#;
    let marked_plank = PLANK.replace("/>", &format!(">{ONE_WAY}</object>"));
    for (properties, shape) in [(ONE_WAY, PLANK), (ONE_WAY, line), ("", &marked_plank)] {
        let project = with_tile(&format!("{properties}<objectgroup>{shape}</objectgroup>"), "1,1");
        let boxes = [falling_box("on_tiles", [16, 30], [0, -300]), falling_box("on_object", [72, 30], [0, -300])];
        let mut play = project.play(&boxes);
        play.run(120).assert_at("on_tiles", [16.0, 8.0]);
        play.assert_at("on_object", [72.0, 8.0]);
    }
}

#[test]
fn a_one_way_plank_flips_with_its_tile() {
    let project = with_tile(&format!("{ONE_WAY}<objectgroup>{PLANK}</objectgroup>"), "1073741825,0");
    project.play(&[falling_box("box", [8, -20], [0, 0])]).run(60).assert_at("box", [8.0, -2.0]);
}

#[test]
fn a_platformer_runs_along_one_way_planks_and_drops_through_them() {
    let project = with_tile(&format!("{ONE_WAY}<objectgroup>{PLANK}</objectgroup>"), "1,1");
    let hero = json!({ "id": "hero", "components": {
        "transform": { "position": [3, 0] }, "collider": { "size": [4, 8] }, "platformer": { "drop_through": true } } });
    let mut play = project.play(&[hero]);
    play.run(30).press("right");
    while play.position("hero").x < 18.0 {
        let before = play.position("hero").x;
        assert!(play.run(1).position("hero").x > before && play.is("hero.platformer.grounded"));
        assert!((play.position("hero").y - 6.0).abs() < 0.5);
    }
    play.release("right").press("down").tap("jump").run(20);
    assert!(play.position("hero").y > 20.0);
}

#[test]
fn a_tile_object_that_keeps_its_proportions_lies_in_the_middle_of_its_box() {
    let set = format!(r#"<tileset firstgid="1" fillmode="preserve-aspect-fit" {SHEET}</tileset>"#);
    let things = r#"<objectgroup><object id="1" gid="1" y="16" width="64" height="16"/></objectgroup>"#;
    let picture = TiledProject::import(&[("a.tmx", &bare_map("", &(set + things)))]).picture("0,0,64,16");
    assert_eq!([23, 24, 39, 40].map(|x| picture.get_pixel(x, 8).0), [CLEAR, RED, RED, CLEAR]);
}

#[test]
fn tiles_and_their_collision_scale_to_the_grid() {
    let shape = r#"<tile id="0"><objectgroup><object y="8" width="16" height="8"/></objectgroup></tile>"#;
    for (mode, colors) in [("stretch", [RED, RED, RED, BLUE]), ("preserve-aspect-fit", [CLEAR, RED, CLEAR, BLUE])] {
        let set = format!(r#"<tileset firstgid="1" tilerendersize="grid" fillmode="{mode}" {SHEET}{shape}</tileset>"#);
        let text = format!(r#"<map width="2" height="1" tilewidth="64" tileheight="32">{set}{}</map>"#, ground("1,2"));
        let project = TiledProject::import(&[("a.tmx", &text)]);
        let picture = project.picture("0,0,128,32");
        assert_eq!([15, 16, 48, 80].map(|x| picture.get_pixel(x, 0).0), colors, "{mode}");
        project.play(&[falling_box("box", [40, -20], [0, 0])]).run(60).assert_at("box", [40.0, 14.0]);
    }
}

#[test]
fn the_parallax_origin_counts_as_in_the_tiled_that_saved_the_map() {
    for (version, origin) in [
        (r#"version="1.10""#, -100),
        (r#"tiledversion="1.12.1""#, -100),
        (r#"tiledversion="1.10.2""#, 100),
        (r#"version="1.8""#, 100),
    ] {
        let text = bare_map(&format!(r#"{version} parallaxoriginx="100""#), r#"<group name="far" parallaxx="0.5"/>"#);
        let project = TiledProject::import(&[("a.tmx", &text)]);
        assert_eq!(project.components("far")["parallax"]["origin"], json!([origin, 0]), "{version}");
    }
}

#[test]
fn hexagons_of_odd_sizes_lie_as_in_the_tiled_that_saved_the_map() {
    // The bottom left corner of the tile in line 40, and the length of the map across the lines.
    for (version, axis, corner, length) in
        [("1.10.1", "y", [0, 2769], 2769), ("1.8.2", "y", [0, 2728], 2727), ("1.11.0", "x", [2680, 64], 2769)]
    {
        let [count, size] = if axis == "y" { [[1, 41], [65, 89]] } else { [[41, 1], [89, 65]] };
        let count = format!(r#"width="{}" height="{}""#, count[0], count[1]);
        let text = format!(
            r#"<map tiledversion="{version}" orientation="hexagonal" {count} tilewidth="{}" tileheight="{}"
            hexsidelength="45" staggeraxis="{axis}" staggerindex="odd"><tileset firstgid="1" {SHEET}</tileset>
            <layer {count}><data encoding="csv">{}1</data></layer></map>"#,
            size[0],
            size[1],
            "0,".repeat(40),
        );
        let project = TiledProject::import(&[("a.tmx", &text)]);
        let picture = project.picture(&format!("{},{},2,2", corner[0] - 1, corner[1] - 1));
        assert_eq!(Vec::from_iter(picture.pixels().map(|pixel| pixel.0)), [CLEAR, RED, CLEAR, CLEAR], "{version}");
        assert_eq!(project.json("worlds/a.json", "/map/size")[usize::from(axis == "y")], length);
    }
}
