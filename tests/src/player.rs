//! The player's command line.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value as Json, json};

use crate::support::{Folder, binary, run};

fn project() -> Folder {
    Folder::new(&[
        ("components/dice.json", "{ fields: { roll: { type: 'float' } } }"),
        ("components/dice.rhai", "fn on_tick(msg) { this.dice.roll = random(); }"),
        (
            "entities/walker.json",
            "{ components: { dice: {}, motion: { velocity: [60, 0] }, sprite: { color: '#ff0000' } } }",
        ),
        ("worlds/level.json", "{ entities: [{ id: 'a', type: 'walker' }] }"),
        ("worlds/other.json", "{ entities: [{ id: 'b', type: 'walker' }] }"),
    ])
}

fn dump(folder: &Folder, arguments: &[&str]) -> Json {
    let (status, out, errors) =
        run("weft-player", &[&[&folder.file(""), "--headless", "--dump", "-"], arguments].concat());
    assert_eq!(status, 0, "{errors}");
    serde_json::from_str(&out).unwrap()
}

#[test]
fn the_world_the_seed_and_the_ticks_decide_the_dump() {
    let folder = project();
    let played = dump(&folder, &["--world", "other", "--ticks", "30", "--seed", "7"]);
    assert_eq!(
        (&played["tick"], &played["stack"], &played["entities"][0]["components"]["transform"]["position"]),
        (&json!(30), &json!(["other"]), &json!([30, 0]))
    );
    assert_eq!(played, dump(&folder, &["--world", "other", "--ticks", "30", "--seed", "7"]));
    assert_ne!(played["hash"], dump(&folder, &["--world", "other", "--ticks", "30", "--seed", "8"])["hash"]);
}

#[test]
fn a_saved_and_loaded_run_ends_like_one_that_never_stopped() {
    let folder = project();
    dump(&folder, &["--ticks", "10", "--save", &folder.file("save.json")]);
    assert_eq!(
        dump(&folder, &["--ticks", "15", "--load", &folder.file("save.json")]),
        dump(&folder, &["--ticks", "25"])
    );
}

#[test]
fn a_screenshot_shows_the_view() {
    let folder = project();
    dump(&folder, &["--ticks", "100", "--screenshot", &folder.file("shot.png")]);
    let picture = image::open(folder.file("shot.png")).unwrap().into_rgba8();
    assert_eq!((picture.dimensions(), picture[(100, 4)].0), ((640, 360), [255, 0, 0, 255]));
    assert_ne!(picture[(200, 4)], picture[(100, 4)]);
}

#[test]
fn errors_in_content_or_in_a_running_script_end_with_status_1_and_a_wrong_call_with_2() {
    let folder = project();
    let status =
        |more: &[&str]| run("weft-player", &[&[&folder.file(""), "--headless", "--ticks", "2"], more].concat()).0;
    assert_eq!(status(&["--world", "nowhere"]), 2);
    folder.write("components/dice.rhai", "fn on_tick(msg) { loop {} }");
    assert_eq!(status(&[]), 1);
    folder.write("components/dice.rhai", "");
    assert_eq!(status(&[]), 0);
    folder.write("entities/walker.json", "{ extends: 'nobody' }");
    assert_eq!(status(&[]), 1);
}

#[test]
fn a_watching_player_survives_a_broken_file_and_takes_the_mended_one() {
    let folder = project();
    // The limit only keeps a failure from hanging: the script below ends the game.
    let arguments = [&folder.file(""), "--headless", "--watch", "--ticks", "3600", "--dump", &folder.file("dump")];
    let mut player = binary("weft-player").args(arguments).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(player.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut wait_for = |text: &str| assert!(lines.any(|line| line.contains(text)), "it never said `{text}`");
    wait_for("watching");
    folder.write("components/dice.rhai", "fn on_tick(msg) {");
    wait_for("the game goes on with the last good content");
    folder.write("components/dice.rhai", "fn on_tick(msg) { pop_world(); }");
    wait_for("reloaded components/dice.rhai");
    assert!(player.wait().unwrap().success());
    assert_eq!(folder.json("dump", "/stack"), json!([]));
}

#[test]
fn stats_count_the_ticks_that_ran() {
    let folder = Folder::new(&[("worlds/level.json", "{}")]);
    let (_, _, said) = crate::support::run("weft-player", &[&folder.file(""), "--headless", "--ticks", "7", "--stats"]);
    assert!(said.starts_with("load: ") && said.contains("\n7 ticks: p50 "), "{said}");
}

#[test]
fn a_watching_player_ignores_a_table_that_nothing_names() {
    let folder = project();
    let arguments = [&folder.file(""), "--headless", "--watch", "--ticks", "3600"];
    let mut player = binary("weft-player").args(arguments).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(player.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("watching")));
    folder.write("data/scores.json", "{ oops");
    folder.write("components/dice.rhai", "fn on_tick(msg) { pop_world(); }");
    let said = Vec::from_iter(lines).join("\n");
    assert!(said.contains("reloaded components/dice.rhai") && !said.contains("scores"), "{said}");
    assert!(player.wait().unwrap().success());
}
