//! The tool commands of `weft`.

use std::process::Command;

use serde_json::json;
use weft_engine::prelude::Files;

use crate::support::{Folder, binary, levels, repository, run};

const LEVEL: (&str, &str) =
    ("worlds/level.json", "{ entities: [{ id: 'a', components: { motion: { velocity: [60, 0] } } }] }");

fn weft(arguments: &[&str]) -> (i32, String, String) {
    run("weft", arguments)
}

fn content() -> String {
    repository().join("content").to_str().unwrap().to_owned()
}

#[test]
fn check_lists_every_fault_and_its_status_tells_errors_from_a_wrong_call() {
    let folder =
        Folder::new(&[LEVEL, ("entities/bat.json", "{ components: {\n  sprite: { colour: 'red', layer: 'x' } } }")]);
    let (status, _, errors) = weft(&["check", &folder.file("")]);
    let expected = "entities/bat.json:2:13: warning: `sprite` has no field `colour`; did you mean `color`?\nentities/bat.json:2:35: error: expected a whole number, but found \"x\"\n";
    assert_eq!((status, errors.as_str()), (1, expected));
    let listed: serde_json::Value = serde_json::from_str(&weft(&["check", &folder.file(""), "--json"]).1).unwrap();
    assert_eq!((&listed[1]["line"], &listed[1]["severity"]), (&json!(2), &json!("error")));
    assert_eq!(weft(&["check", &folder.file("nowhere")]).0, 2);
}

#[test]
fn a_misspelt_name_in_a_script_is_a_warning_that_fails_only_a_strict_check() {
    let script = ("components/c.rhai", "fn on_died(msg) {\n  goto_world(\"levl\");\n}");
    let folder = Folder::new(&[LEVEL, ("components/c.json", "{}"), script]);
    let root = folder.file("");
    let warning = "components/c.rhai:2:14: warning: there is no world `levl`; did you mean `level`?\n";
    assert_eq!(weft(&["check", &root]), (0, "0 errors, 1 warning\n".into(), warning.into()));
    let (status, listed, _) = weft(&["check", &root, "--strict", "--json"]);
    assert_eq!((status, &serde_json::from_str::<serde_json::Value>(&listed).unwrap()[0]["column"]), (1, &json!(14)));
    let (status, _, errors) = weft(&["export", &root, "--out", &folder.file("out")]);
    assert!(status == 0 && errors.contains(warning), "{errors}");
    folder.write(script.0, script.1.replace("levl", "level"));
    assert_eq!(weft(&["check", &root, "--strict"]).0, 0);
}

#[test]
fn a_failed_playtest_says_what_was_expected_and_what_was_found() {
    let expecting =
        |x| format!("{{ expect: [{{ tick: 30, entity: 'a', field: 'transform.position.x', is: '>', value: {x} }}] }}");
    let folder = Folder::new(&[LEVEL, ("playtests/near.json", &expecting(20)), ("playtests/far.json", &expecting(99))]);
    assert_eq!(weft(&["test", &folder.file(""), "near"]).0, 0);
    let (status, out, _) = weft(&["test", &folder.file("")]);
    assert!(status == 1 && out.contains("at tick 30: expected a.transform.position.x > 99, but it is 30"), "{out}");
}

#[test]
fn the_sample_games_have_no_fault_and_pass_their_playtests() {
    assert_eq!(weft(&["check", &content()]), (0, "0 errors, 0 warnings\n".into(), String::new()));
    let (status, out, errors) = weft(&["test", &content()]);
    assert_eq!(status, 0, "{out}{errors}");
    for game in ["run", "breaker", "swarm", "keep", "sandbox"] {
        assert!(out.contains(&format!("ok   {game}/win")) && out.contains(&format!("ok   {game}/lose")), "{game}");
    }
}

#[test]
#[ignore = "needs WEFT_LEVELS"]
fn the_zerk_level_is_sound_and_an_input_file_wins_it() {
    let folder = Folder::copy_of(&levels().join("jumpandrun"));
    folder.write("playtests/win.json", include_str!("../playtests/jumpandrun.json"));
    assert_eq!(weft(&["check", &folder.file("")]).1, "0 errors, 0 warnings\n");
    assert_eq!(weft(&["test", &folder.file("")]).1, "ok   win\n1 passed, 0 failed\n");
    let dump = run(
        "weft-player",
        &[&folder.file(""), "--headless", "--input", &folder.file("playtests/win.json"), "--dump", "-"],
    )
    .1;
    let entities = serde_json::from_str::<serde_json::Value>(&dump).unwrap()["entities"].take();
    let banner =
        &entities.as_array().unwrap().iter().find(|entity| entity["id"] == "banner").unwrap()["components"]["text"];
    assert_eq!((&banner["text"], &banner["visible"]), (&json!("You win!"), &json!(true)));
}

#[test]
fn each_template_is_sound_and_canonical_and_new_overwrites_nothing() {
    let folder = Folder::new(&[]);
    for template in ["empty", "platformer", "topdown"] {
        let root = folder.file(template);
        assert_eq!(weft(&["new", &root, "--template", template]).0, 0);
        assert_eq!(
            (weft(&["check", &root]).1.as_str(), weft(&["fmt", &root, "--check"]).1.as_str()),
            ("0 errors, 0 warnings\n", "")
        );
        assert_eq!(run("weft-player", &[&root, "--headless", "--ticks", "120"]).0, 0);
    }
    assert_eq!((weft(&["new", &folder.file("")]).0, folder.read("game.json").as_str()), (2, "{ start: 'level' }"));
}

#[test]
fn a_sample_game_still_wins_after_renames() {
    let folder = Folder::copy_of(&repository().join("content"));
    for [kind, old, new] in [
        ["entity", "run/fox", "run/vixen"],
        ["field", "star_power.left", "star_power.total"],
        ["component", "star_power", "halo"],
        ["world", "ui/victory", "ui/won"],
        ["asset", "assets/sounds/coin.wav", "assets/chime.wav"],
    ] {
        let (status, _, errors) = weft(&["rename", &folder.file(""), kind, old, new]);
        assert_eq!(status, 0, "{errors}");
    }
    // With the old names forgotten, any use that was missed fails.
    for file in ["entities/run/vixen.json", "components/run/halo.json", "worlds/ui/won.json"] {
        folder.write(file, folder.read(file).replace("\"was\"", "\"doc_was\""));
    }
    let (status, out, errors) = weft(&["test", &folder.file(""), "run/win"]);
    assert_eq!(status, 0, "{out}{errors}");
    assert_eq!(weft(&["rename", &folder.file(""), "entity", "run/fox", "x"]).0, 2);
}

#[test]
fn fmt_writes_the_plain_form_and_keeps_comments() {
    let written = "// bat\r\n{components: {sprite: {color: 'FFCC00', layer: '3', frame: 2.0, image: 'assets\\\\a.png'}, // look\r\n body: {kind: 'STATIC', velocity: {x: 0.1, y: 2},}}}";
    let folder = Folder::new(&[LEVEL]);
    folder.write(
        "entities/bat.json",
        format!("\u{feff}{written}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    folder.write("assets/a.png", std::fs::read(repository().join("content/assets/ui/panel.png")).unwrap());
    assert_eq!(
        [
            weft(&["fmt", &folder.file(""), "--check"]).0,
            weft(&["fmt", &folder.file("")]).0,
            weft(&["fmt", &folder.file(""), "--check"]).0
        ],
        [1, 0, 0]
    );
    let canonical = r##"// bat
{
  "components": {
    "sprite": { "color": "#ffcc00", "layer": 3, "frame": 2, "image": "assets/a.png" }, // look
    "body": { "kind": "static", "velocity": [0.1, 2] }
  }
}
"##;
    assert_eq!(folder.read("entities/bat.json"), canonical);
}

#[test]
fn git_merges_two_branches_that_changed_one_line_and_falls_back_on_its_own_merge_if_weft_has_moved() {
    let folder = Folder::new(&[LEVEL]);
    let root = folder.path().to_owned();
    let git = |arguments: &[&str]| {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
        Command::new("git").current_dir(&root).args(identity).args(arguments).output().unwrap().status.success()
    };
    assert!(git(&["init", "-b", "main"]));
    let mut window = crate::support::EditorWindow::on(folder);
    assert!(window.command("Set up git merging").shows("git now merges this project"));
    let folder = window.folder;
    // The window ran inside this test's own program, which is no merge driver.
    let driver = folder
        .read(".git/config")
        .replace(std::env::current_exe().unwrap().to_str().unwrap(), binary("weft").get_program().to_str().unwrap());
    folder.write(".git/config", driver);
    let commit = |text: String| {
        folder.write(LEVEL.0, text);
        assert!(git(&["add", "-A"]) && git(&["commit", "-m", "Edit"]));
    };
    commit(LEVEL.1.into());
    assert!(git(&["checkout", "-b", "side"]));
    commit(LEVEL.1.replace("[60, 0]", "[60, 0], spin: 5"));
    assert!(git(&["checkout", "main"]));
    commit(LEVEL.1.replace("[60, 0]", "[1, 1]"));
    assert!(git(&["merge", "side", "-m", "Merge"]));
    assert_eq!(folder.json(LEVEL.0, "/entities/0/components/motion"), json!({ "velocity": [1, 1], "spin": 5 }));

    folder.write(".git/config", folder.read(".git/config").replace("' merge %O", ".moved' merge %O"));
    assert!(git(&["reset", "--hard", "HEAD~"]) && !git(&["merge", "side", "-m", "Merge"]));
    let marked = folder.read(LEVEL.0);
    assert!(["<<<<<<< ours", "[1, 1]", "spin: 5"].iter().all(|part| marked.contains(part)), "{marked}");
}

#[test]
fn the_player_runs_no_half_saved_project_and_check_finishes_the_save() {
    let list = r#"[["worlds/level.json", ".weft-a.tmp"]]"#;
    let folder = Folder::new(&[LEVEL, ("worlds/.weft-a.tmp", "{}"), ("worlds/.weft-stray.tmp", "")]);
    folder.write(".weft-save", list);
    let play = || run("weft-player", &[&folder.file(""), "--headless", "--ticks", "1"]);
    assert!(matches!(play(), (1, _, said) if said.contains("was interrupted")));
    assert_eq!((weft(&["check", &folder.file("")]).0, play().0, folder.read(LEVEL.0).as_str()), (0, 0, "{}"));
    assert_eq!(folder.path().join("worlds").read_dir().unwrap().count(), 1);
}

#[test]
fn the_schemas_of_a_bare_project_have_no_reference_to_false_and_fit_no_file_of_another_kind() {
    let folder = Folder::new(&[LEVEL]);
    let earlier = json!({ "json.schemas": [{ "fileMatch": ["/game.json"], "url": "./schemas/game.schema.json" }] });
    folder.write(".vscode/settings.json", earlier.to_string());
    assert_eq!(weft(&["schema", &folder.file("")]).0, 0);
    let definitions = folder.json("schemas/entity.schema.json", "/definitions");
    assert!(definitions.as_object().unwrap().values().all(|schema| schema.is_object()));
    assert_eq!(definitions["SoundAsset"], json!({ "not": {} }));
    let entries = folder.json(".vscode/settings.json", "/json.schemas");
    let excludes =
        |entry: usize, pattern: &str| entries[entry]["fileMatch"].as_array().unwrap().contains(&json!(pattern));
    assert!(entries.as_array().unwrap().len() == 11 && excludes(0, "!/worlds/**/game.json"), "{entries:#}");
    assert!(excludes(3, "!/assets/**/worlds/**/*.json"), "{entries:#}");
}

#[test]
fn an_independent_validator_accepts_all_content_by_the_written_schemas_and_refuses_mistakes() {
    let folder = Folder::copy_of(&repository().join("content"));
    folder.write(".vscode/settings.json", "{\n  // mine\n  \"editor.tabSize\": 2\n}\n");
    assert_eq!(weft(&["schema", &folder.file("")]).0, 0);
    assert!(
        folder.read(".vscode/settings.json").contains("// mine")
            && folder.json(".vscode/settings.json", "/json.schemas/3/url") == "./schemas/world.schema.json"
    );
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    let kinds = [
        ("game.json", "game"),
        (".sheet.json", "sheet"),
        (".tileset.json", "tileset"),
        (".sound.json", "sound"),
        (".sequence.json", "sequence"),
        ("components/", "component"),
        ("entities/", "entity"),
        ("worlds/", "world"),
        ("playtests/", "playtest"),
    ];
    let compiled = kinds.map(|(mark, kind)| {
        (mark, compiler.compile(&folder.file(&format!("schemas/{kind}.schema.json")), &mut schemas).unwrap())
    });
    let validate = |path: &str, value| {
        schemas
            .validate(&value, compiled.iter().find(|(mark, _)| path.contains(mark)).unwrap().1)
            .map_err(|error| format!("{path}: {error:#}"))
    };
    for file in Files::read(folder.path()).unwrap().iter().filter(|file| file.path().ends_with(".json")) {
        validate(file.path(), file.root().unwrap().to_json()).unwrap();
    }
    for mistake in [
        json!({ "health": { "current": -1 } }),
        json!({ "score": { "pionts": 1 } }),
        json!({ "scroe": {} }),
        json!({ "spawner": { "type": "nothing" } }),
        json!({ "rules": { "list": [{ "do": [{ "kind": "explode" }] }] } }),
    ] {
        assert!(validate("entities/", json!({ "components": mistake })).is_err(), "{mistake}");
    }
}

#[test]
fn the_component_reference_is_what_the_schemas_say() {
    let written = std::fs::read_to_string(repository().join("docs/components.md")).unwrap().replace("\r\n", "\n");
    assert!(weft(&["reference"]).1 == written, "run `weft reference > docs/components.md`");
}

#[test]
fn the_function_reference_is_what_the_function_table_says() {
    let written = std::fs::read_to_string(repository().join("docs/functions.md")).unwrap().replace("\r\n", "\n");
    assert!(weft(&["reference", "--functions"]).1 == written, "run `weft reference --functions > docs/functions.md`");
}
