//! `weft import` and `weft render`.

use std::path::Path;
use std::process::Command;

use crate::engine::drawing::{BLUE, RED, png};
use crate::support::{Folder, levels, run};

/// Three tiles from `dots.png`, the last of them 3,000 pixels from the others.
pub const MAP: &str = r#"<map version="1.10" orientation="orthogonal" width="3" height="1" tilewidth="1500" tileheight="1">
  <tileset firstgid="1" name="dots" tilewidth="1" tileheight="1" tilecount="2" columns="2"><image source="dots.png" width="2" height="1"/></tileset>
  <layer id="1" name="ground" width="3" height="1"><data encoding="csv">1,2,1</data></layer>
</map>"#;

fn with_map() -> Folder {
    let folder = Folder::new(&[]);
    folder.write("pit.tmx", MAP);
    folder.write("dots.png", png(2, &[RED, BLUE]));
    folder
}

#[test]
fn a_map_becomes_a_project_that_is_drawn_in_pieces() {
    let folder = with_map();
    let (project, out) = (folder.file("new"), folder.file("out.png"));
    let (status, said, _) = run("weft", &["import", &folder.file("pit.tmx"), "--into", &project]);
    assert!(status == 0 && said.contains("3 tiles"), "{said}");
    assert_eq!(run("weft", &["check", &project]).1, "0 errors, 0 warnings\n");
    assert_eq!(run("weft", &["render", &project, "--world", "pit", "--out", &out, "--region", "-1,0,3003,1"]).0, 0);
    let picture = image::open(out).unwrap().into_rgba8();
    assert_eq!([0, 1, 1501, 3001].map(|x| picture.get_pixel(x, 0).0), [[0; 4], RED, BLUE, RED]);
}

#[test]
fn a_map_in_utf16_imports_and_one_in_a_legacy_encoding_is_told_how_to_be_saved() {
    let folder = with_map();
    let import = || run("weft", &["import", &folder.file("pit.tmx"), "--into", &folder.file("new")]);
    folder.write("pit.tmx", Vec::from_iter(format!("\u{feff}{MAP}").encode_utf16().flat_map(u16::to_be_bytes)));
    assert!(import().1.contains("3 tiles"));
    folder.write("pit.tmx", b"<map name='caf\xe9'/>");
    assert!(import().2.contains("pit.tmx:1:15: this is not UTF-8 text"));
}

#[test]
fn an_import_neither_overwrites_unasked_nor_leaves_a_trace_when_it_fails() {
    let folder = with_map();
    let import = |file: &str, more: &[&str]| {
        run("weft", &[&["import", &folder.file(file), "--into", &folder.file("")], more].concat())
    };
    assert_eq!([import("pit.tmx", &[]).0, import("pit.tmx", &[]).0], [0, 0]);
    folder.write("worlds/pit.json", "{ /* mine */ }");
    let (status, _, errors) = import("pit.tmx", &[]);
    assert!(status == 1 && errors.contains("worlds/pit.json"), "{errors}");
    assert_eq!((import("pit.tmx", &["--keep"]).0, folder.read("worlds/pit.json").as_str()), (0, "{ /* mine */ }"));
    assert!(import("pit.tmx", &["--overwrite"]).0 == 0 && folder.read("worlds/pit.json").contains("tilemap"));
    folder.write("cut.tmx", &MAP[..200]);
    assert_eq!(run("weft", &["import", &folder.file("cut.tmx"), "--into", &folder.file("new")]).0, 1);
    assert!(!folder.path().join("new").exists());
}

#[test]
fn two_maps_that_share_a_class_share_its_component() {
    let folder = with_map();
    for field in ["gold", "gems"] {
        let object = format!(
            r#"<objectgroup id="2"><object id="1" class="Chest"><properties><property name="{field}" type="int" value="3"/></properties></object></objectgroup></map>"#
        );
        folder.write(&format!("{field}.tmx"), MAP.replace("</map>", &object));
        let (status, _, errors) =
            run("weft", &["import", &folder.file(&format!("{field}.tmx")), "--into", &folder.file("new")]);
        assert_eq!(status, 0, "{errors}");
    }
    assert_eq!(run("weft", &["check", &folder.file("new")]).1, "0 errors, 0 warnings\n");
}

/// The rows of `index.tsv`, each as its columns.
fn indexed() -> Vec<Vec<String>> {
    let index = std::fs::read_to_string(levels().join("index.tsv")).unwrap();
    index.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

fn count(summary: &str, things: &[&str]) -> String {
    let is_wanted = |word: &str| things.contains(&word.trim_end_matches([',', 's']));
    let words: Vec<_> = summary.split_whitespace().collect();
    words.windows(2).find(|pair| is_wanted(pair[1])).map_or("0", |pair| pair[0]).into()
}

#[test]
#[ignore = "needs WEFT_LEVELS"]
fn every_real_file_imports_with_the_counts_of_the_index() {
    for row in indexed() {
        let [path, format, _, _, _, _, tiles, objects, _, missing] = &row[..] else { panic!("{row:?}") };
        let folder = Folder::new(&[]);
        let (status, summary, notes) =
            run("weft", &["import", levels().join(path).to_str().unwrap(), "--into", &folder.file("new")]);
        if status != 0 {
            let names_it = missing.split(';').any(|file| notes.contains(file.rsplit('/').next().unwrap()));
            assert!(missing != "-" && names_it, "{path}: {notes}");
            continue;
        }
        if !format.contains("world") {
            assert_eq!(
                [count(&summary, &["tile", "frame"]), count(&summary, &["object", "animation"])],
                [tiles.as_str(), objects],
                "{path}"
            );
        }
        let (_, verdict, faults) = run("weft", &["check", &folder.file("new")]);
        assert_eq!(verdict, "0 errors, 0 warnings\n", "{path}: {faults}");
    }
}

#[test]
#[ignore = "needs WEFT_LEVELS and tmxrasterizer"]
fn each_orientation_is_drawn_as_tiled_draws_it() {
    let maps = ["desert", "sewers", "hexagonal-mini", "isometric_grass_and_water"];
    let paths: Vec<_> = indexed()
        .into_iter()
        .map(|row| levels().join(&row[0]))
        .filter(|path| path.starts_with(levels().join("tiled")))
        .collect();
    for name in maps {
        let (map, folder) =
            (paths.iter().find(|path| path.ends_with(format!("{name}.tmx"))).unwrap(), Folder::new(&[]));
        let (project, ours, theirs) = (folder.file("new"), folder.file("ours.png"), folder.file("theirs.png"));
        let mut rasterizer = Command::new("tmxrasterizer");
        assert!(
            rasterizer
                .env("QT_QPA_PLATFORM", "offscreen")
                .arg("--no-smoothing")
                .args([map, Path::new(&theirs)])
                .status()
                .unwrap()
                .success()
        );
        run("weft", &["import", map.to_str().unwrap(), "--into", &project]);
        run("weft", &["render", &project, "--world", name, "--tiles-only", "--out", &ours]);
        let [ours, theirs] = [ours, theirs].map(|path| image::open(path).unwrap().into_rgba8());
        assert_eq!(ours.dimensions(), theirs.dimensions(), "{name}");
        // The colour of a nearly clear pixel means little, so both are laid over black.
        let over_black = |pixel: &image::Rgba<u8>| {
            [0, 1, 2, 3]
                .map(|at| if at < 3 { f32::from(pixel[at]) * f32::from(pixel[3]) / 255.0 } else { pixel[3].into() })
        };
        let mut parts = ours.pixels().flat_map(over_black).zip(theirs.pixels().flat_map(over_black));
        assert!(parts.all(|(ours, theirs)| (ours - theirs).abs().round() <= 2.0), "{name}");
    }
}
