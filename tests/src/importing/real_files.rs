//! Other people's maps and sheets, from `WEFT_LEVELS`.

use std::path::Path;
use std::process::Command;

use crate::support::{Folder, levels, run};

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
