//! Where the player keeps saves and settings, and how it ends on a signal.

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::support::{Folder, binary, repository};

/// Saves `number` on its first run, and loads it on each later one.
fn game(settings: &str, number: i64) -> Folder {
    let folder =
        Folder::new(&[("worlds/level.json", "{}"), ("components/c.json", "{ fields: { n: { type: 'int' } } }")]);
    rewrite(&folder, settings, number);
    folder
}

fn rewrite(folder: &Folder, settings: &str, number: i64) {
    folder.write("game.json", format!("{{ start: 'level', components: {{ c: {{}}, volume: {{}} }}, {settings} }}"));
    let first_run = format!("this.c.n = {number}; this.volume.music = {number}.0 / 8.0; save(\"s\");");
    folder.write(
        "components/c.rhai",
        format!("fn on_start(msg) {{ if has_save(\"s\") {{ load(\"s\"); }} else {{ {first_run} }} }}"),
    );
}

/// A user, with a data folder of their own.
struct User(tempfile::TempDir);

impl User {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    #[track_caller]
    fn run(&self, program: &str, arguments: &[&str]) -> String {
        let output = binary(program).env("XDG_DATA_HOME", self.0.path()).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn play(&self, game: &str, more: &[&str]) -> Json {
        serde_json::from_str(
            &self.run("weft-player", &[&[game, "--headless", "--ticks", "3", "--dump", "-"], more].concat()),
        )
        .unwrap()
    }

    /// The saved number and the stored setting.
    #[track_caller]
    fn progress(&self, game: &Folder) -> Json {
        let game = &self.play(&game.file(""), &[])["game"];
        json!([game["c"]["n"], game["volume"]["music"]])
    }
}

// The data folder can be redirected only on Linux.
#[cfg(target_os = "linux")]
mod data_folder {
    use super::*;

    #[test]
    fn saves_and_settings_go_by_the_id_and_not_by_title_or_folder() {
        let user = User::new();
        let games = [
            game("id: 'a', title: 'Quest'", 1),
            game("id: 'A', title: 'Quest'", 2),
            game("title: 'Quest'", 4),
            game("title: 'Quest'", 6),
        ];
        assert_eq!(
            games.each_ref().map(|game| user.progress(game)),
            [json!([1, 0.125]), json!([2, 0.25]), json!([4, 0.5]), json!([6, 0.75])]
        );
        assert_eq!(user.progress(&game("id: 'a', title: 'Quest II'", 7)), json!([1, 0.125]));
    }

    #[test]
    fn what_was_kept_by_path_moves_over_when_the_game_gets_an_id() {
        let (user, by_hand, exported) = (User::new(), game("", 1), game("", 2));
        assert_eq!([user.progress(&by_hand), user.progress(&exported)], [json!([1, 0.125]), json!([2, 0.25])]);
        rewrite(&by_hand, "id: 'late'", 7);
        assert_eq!(
            [user.progress(&by_hand), user.progress(&game("id: 'late'", 7))],
            [json!([1, 0.125]), json!([1, 0.125])]
        );

        rewrite(&exported, "/* mine */", 7);
        assert!(
            user.run("weft", &["export", &exported.file(""), "--out", &exported.file("out")]).contains("wrote an `id`")
        );
        assert!(exported.json("game.json", "/id").is_string() && exported.read("game.json").contains("/* mine */"));
        assert_eq!(user.play(&exported.file("out/game.pack"), &[])["game"]["c"]["n"], 2);
    }

    #[test]
    fn a_released_slot_is_copied_once_by_a_game_that_it_fits_and_seeds_the_volume_once() {
        let (user, fixtures) = (User::new(), repository().join("tests/fixtures/format-1"));
        let titled = user.0.path().join("weft/saves/Voyage-game");
        std::fs::create_dir_all(&titled).unwrap();
        std::fs::copy(fixtures.join("voyage-saves/isle.json"), titled.join("s.json")).unwrap();
        assert_eq!(user.progress(&game("title: 'Voyage'", 4)), json!([4, 0.5]), "it has other worlds");

        let voyage = Folder::copy_of(&fixtures.join("voyage"));
        voyage.write("components/sailor.rhai", "");
        // The player skips the update that brings the id, and gets one with another title.
        user.run("weft", &["export", &voyage.file(""), "--out", &voyage.file("out")]);
        voyage.write("game.json", voyage.read("game.json").replace("\"Voyage\"", "\"Voyage II\""));
        let after = |script: &str| {
            voyage.write(
                "components/purse.rhai",
                format!("fn on_start(msg) {{ if this.id == \"game\" {{ {script} }} }}"),
            );
            let game = &user.play(&voyage.file(""), &[])["game"];
            json!([game["purse"]["gold"], game["volume"]["master"]])
        };
        assert_eq!([after(r#"load("s");"#), after("")], [json!([2, 0.25]), json!([0, 0.25])]);
        assert_eq!([after("this.volume.master = 1;"), after(r#"load("s");"#)], [json!([0, 1]), json!([2, 1])]);
        after(r#"delete_save("s");"#);
        assert_eq!(after(r#"load("s");"#), json!([0, 1]));
        assert!(titled.join("s.json").exists());
    }

    #[test]
    fn a_playtest_starts_from_the_default_settings_and_a_recording_from_the_players() {
        let (user, game) = (User::new(), game("", 2));
        user.progress(&game);
        game.write("components/c.rhai", "");
        game.write("idle.json", "{}");
        assert_eq!(user.play(&game.file(""), &["--input", &game.file("idle.json")])["game"]["volume"]["music"], 1);
        let recorded = user.play(&game.file(""), &["--record", &game.file("run.json")]);
        assert_eq!(recorded["game"]["volume"]["music"], 0.25);
        assert_eq!(User::new().play(&game.file(""), &["--input", &game.file("run.json")]), recorded);
    }
}

#[test]
fn two_new_projects_of_one_name_have_different_ids() {
    let id = || {
        let folder = Folder::new(&[]);
        User::new().run("weft", &["new", &folder.file("my-game")]);
        folder.json("my-game/game.json", "/id").as_str().unwrap().to_owned()
    };
    assert_ne!(id(), id());
}

#[test]
#[cfg(unix)]
fn ctrl_c_and_sigterm_end_the_player_in_good_order() {
    use std::io::{BufRead, BufReader};
    for signal in ["-INT", "-TERM"] {
        let (user, game) = (User::new(), game("", 1));
        let files = ["--save", &game.file("s.json"), "--record", &game.file("r.json")];
        let mut player = binary("weft-player")
            .env("XDG_DATA_HOME", user.0.path())
            .args([&game.file(""), "--headless", "--watch", "--ticks", "3600"])
            .args(files)
            .stderr(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(player.stderr.take().unwrap()).lines();
        assert!(lines.next().unwrap().unwrap().starts_with("watching"));
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &format!("kill {signal} {}", player.id())])
                .status()
                .unwrap()
                .success()
        );
        assert!(player.wait().unwrap().success() && Path::new(files[3]).exists());
        assert!(game.json("s.json", "/tick").as_u64().unwrap() < 3600);
    }
}
