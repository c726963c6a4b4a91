//! What leaves a project, in an export or to a guest: only what the game can read, and licence and credit texts.

use weft_engine::prelude::*;

use crate::engine::drawing::{RED, png};
use crate::support::{Folder, run};

const GAME: [(&str, &str); 8] = [
    (
        "game.json",
        "{ id: 'g', start: 'level', addons: ['bare', 'on'], components: { parchment: { words: 'assets/tale.txt' } } }",
    ),
    ("addons/on/entities/bat.json", "{ doc: 'assets/hero.psd' }"),
    ("assets/tale.txt", "named by a field"),
    ("components/parchment.json", "{ fields: { words: { type: 'asset' } } }"),
    ("worlds/level.json", "{}"),
    ("CREDITS.md", ""),
    ("addons/on/LICENSE", ""),
    ("assets/fonts/OFL.txt", ""),
];
const PRIVATE: [&str; 12] = [
    "addons/bare/README.md",
    "addons/on/playtests/solution.json",
    "addons/paid/LICENSE",
    "addons/paid/worlds/secret.json",
    "assets/Thumbs.db",
    "assets/broken.png",
    "assets/data.json",
    "assets/hero.psd",
    "assets/secrets.env",
    "assets/signing.pem",
    "playtests/win.json",
    "worlds/notes.txt",
];

fn project() -> Folder {
    let folder = Folder::new(&GAME);
    for path in PRIVATE.iter() {
        folder.write(path, "{}");
    }
    std::fs::File::create(folder.file("assets/hero.psd")).unwrap().set_len(300 << 20).unwrap();
    folder
}

/// The status, what was said, and the pack.
fn export(project: &Folder) -> (i32, String, Option<Files>) {
    let out = Folder::new(&[("player", "\x7fELF")]);
    let (status, _, said) =
        run("weft", &["export", &project.file(""), "--out", &out.file("out"), "--player", &out.file("player")]);
    (status, said, Files::open(&out.path().join("out/game.pack")).ok())
}

#[test]
fn a_pack_holds_the_game_and_its_credits_and_the_export_lists_the_rest() {
    let (status, said, pack) = export(&project());
    let pack = pack.expect(&said);
    let mut expected = [&GAME.map(|(path, _)| path)[..], &["addons/bare/empty"]].concat();
    expected.sort_unstable();
    assert_eq!((status, Vec::from_iter(pack.iter().map(|file| file.path().as_str()))), (0, expected));
    assert_eq!(Engine::new(|_| {}).load(&pack).diagnostics, []);
    assert!(said.contains("packed assets/fonts/OFL.txt, as a licence"), "{said}");
    for path in PRIVATE {
        let named =
            ["addons/paid/", "addons/on/playtests/", "playtests/"].into_iter().find(|folder| path.starts_with(folder));
        assert!(said.contains(&format!("left out {}", named.unwrap_or(path))), "{path}: {said}");
    }
}

#[test]
fn a_file_that_a_field_no_longer_names_is_no_longer_packed() {
    let mut files = Files::read(project().path()).unwrap();
    let before = Engine::new(|_| {}).load(&files);
    files.set("game.json", "{ start: 'level', addons: ['bare', 'on'] }");
    assert!(Files::from_pack(&before.reload(&files).to_pack().unwrap()).unwrap().get("assets/tale.txt").is_none());
}

#[test]
fn a_game_that_is_too_large_for_the_player_is_not_packed() {
    let mut files = crate::support::files(&[]);
    for number in 0..9 {
        files.set(&format!("assets/{number}.wav"), vec![0; 228 << 20]);
    }
    assert!(files.to_pack().unwrap_err().to_string().contains("a player opens at most 2048 MB"));
}

#[test]
fn an_image_that_cannot_be_read_is_an_error_only_where_it_is_used() {
    let folder = Folder::new(&[
        ("worlds/level.json", "{}"),
        ("assets/art.png", "version https://git-lfs.github.com/spec/v1\n"),
        ("assets/art.sheet.json", "{ image: 'assets/art.png' }"),
    ]);
    let play = || run("weft-player", &[&folder.file(""), "--headless", "--ticks", "1"]);
    assert!(play().0 == 0 && play().2.contains("assets/art.png:1:1: warning: this is only a Git LFS pointer"));
    assert_eq!(export(&folder).0, 0);

    folder.write("components/c.json", "{}");
    folder.write("components/c.rhai", r#"fn on_start(msg) { this.sprite.image = "assets/art.png"; }"#);
    assert!(export(&folder).1.contains("components/c.rhai:1:1: error: an asset here cannot be used"));

    folder.write("entities/a.json", "{ components: { sprite: { image: 'assets/art.sheet.json' } } }");
    assert!(
        play().0 == 1 && play().2.contains("entities/a.json:1:34: error: this asset cannot be used. assets/art.png")
    );
    let mut files = Files::read(folder.path()).unwrap();
    let broken = Engine::new(|_| {}).load(&files);
    files.set("assets/art.png", png(1, &[RED]));
    assert_eq!(broken.reload(&files).diagnostics, []);
}

#[test]
fn a_sound_or_font_in_use_that_cannot_be_read_fails_check_and_export_but_the_game_still_starts() {
    let folder = Folder::new(&[("worlds/level.json", "{}"), ("assets/a.wav", ""), ("assets/f.ttf", "no font")]);
    let check = || run("weft", &["check", &folder.file("")]);
    assert_eq!((check().0, check().1.as_str()), (0, "0 errors, 2 warnings\n"));
    folder.write("entities/a.json", "{ components: { text: { font: 'assets/f.ttf' } } }");
    folder.write("components/c.json", "{}");
    folder.write("components/c.rhai", r#"fn on_start(msg) { play_sound("assets/a.wav"); }"#);
    let (status, _, said) = check();
    assert!(
        status == 1 && said.contains("assets/a.wav:1:1: error: this file is empty. components/c.rhai uses it"),
        "{said}"
    );
    assert!(said.contains("assets/f.ttf:1:1: error: this is not a readable font"), "{said}");
    assert!(matches!(export(&folder), (1, _, None)));
    assert_eq!(run("weft-player", &[&folder.file(""), "--headless", "--ticks", "1"]).0, 0);
    assert!(
        crate::support::EditorWindow::on(folder)
            .wait_for("2 errors")
            .command("Export for the web")
            .shows("is not exported")
    );
}
