//! The plugin's component works in its own editor, in scripts, in saves, and in the game that it exports.

use std::path::Path;
use std::process::Command;

use serde_json::Value as Json;

fn output(program: impl AsRef<Path>, folder: &Path, arguments: &[&str]) -> String {
    let output = Command::new(program.as_ref()).current_dir(folder).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_exported_game_has_the_plugin() {
    let (folder, content) = (tempfile::tempdir().unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/content"));
    let editor = |arguments: &[&str]| output(env!("CARGO_BIN_EXE_orbits-editor"), folder.path(), arguments);
    assert_eq!(editor(&["check", content]), "0 errors, 0 warnings\n");
    assert!(editor(&["reference"]).contains("Circles around its parent."));
    editor(&["export", content, "--out", "out"]);

    let game = folder.path().join(format!("out/Orbits{}", std::env::consts::EXE_SUFFIX));
    let play = |arguments: &[&str]| -> Json {
        serde_json::from_str(&output(&game, folder.path(), &[&["--headless", "--dump", "-"], arguments].concat()))
            .unwrap()
    };
    play(&["--ticks", "70", "--save", "saved.json"]);
    let resumed = play(&["--ticks", "50", "--load", "saved.json"]);
    assert_eq!(resumed["hash"], play(&["--ticks", "120"])["hash"]);
    assert_eq!(resumed["entities"][2]["components"]["orbit"]["radius"], 44, "the moon has made two laps");
}
