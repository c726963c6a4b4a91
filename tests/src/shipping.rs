//! Packs and exports.

use std::process::Command;

use weft_engine::content::to_zip;
use weft_engine::prelude::{Files, ToPack};

use crate::support::{EditorWindow, Folder, binary, run};

const TITLED: (&str, &str) = ("game.json", "{ id: 'merge', start: 'level', title: '2248: Merge & </title> Slash' }");
const LEVEL: (&str, &str) = ("worlds/level.json", "{}");

fn export(project: &Folder, out: &Folder, more: &[&str]) -> (i32, String) {
    let (status, _, errors) = run("weft", &[&["export", &project.file(""), "--out", &out.file("out")], more].concat());
    (status, errors)
}

/// The least that passes for a Windows program with a console.
fn windows_player(folder: &Folder) -> String {
    let mut bytes = vec![0; 0xa0];
    bytes[..2].copy_from_slice(b"MZ");
    bytes[0x3c..0x44].copy_from_slice(b"\x40\0\0\0PE\0\0");
    bytes[0x9c] = 3;
    folder.write("player.exe", bytes);
    folder.file("player.exe")
}

#[test]
fn installed_programs_make_a_game_that_runs_alone_with_the_hashes_of_the_loose_files() {
    let home = tempfile::tempdir().unwrap();
    let program = |name: &str| home.path().join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    for name in ["weft", "weft-player"] {
        let built = binary(name).get_program().to_owned();
        // A file that was just written cannot be run while another thread's child still holds it open.
        std::fs::hard_link(&built, program(name)).or_else(|_| std::fs::copy(&built, program(name)).map(drop)).unwrap();
    }
    let call = |name: &str, arguments: &[&str]| {
        let mut command = Command::new(program(name));
        let mut output = None;
        crate::support::eventually("it starts", || {
            output.insert(command.current_dir(home.path()).args(arguments).output()).is_ok()
        });
        let output = output.unwrap().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    call("weft", &["new", "My game", "--template", "platformer"]);
    call("weft", &["export", "My game", "--out", "out"]);
    let playing = ["--headless", "--ticks", "90", "--dump", "-"];
    let loose = call("weft-player", &[&["My game"], &playing[..]].concat());
    std::fs::remove_dir_all(home.path().join("My game")).unwrap();
    assert!(loose.len() > 1000 && call("out/My-game", &playing) == loose);
    assert!(home.path().join("out/My-game.zip").exists());
}

#[test]
fn equal_content_gives_equal_bytes_and_a_windows_player_gets_its_ending_and_no_console() {
    let exported = || {
        let (project, out) = (Folder::new(&[TITLED, LEVEL]), Folder::new(&[]));
        assert_eq!(export(&project, &out, &["--player", &windows_player(&out)]).0, 0);
        ["game.pack", "2248-Merge-title-Slash.zip", "2248-Merge-title-Slash.exe"]
            .map(|name| std::fs::read(out.file(&format!("out/{name}"))).unwrap())
    };
    let first = exported();
    assert!(first == exported() && first[2][0x9c] == 2);
}

#[test]
fn an_export_replaces_and_deletes_only_what_an_export_wrote() {
    let (project, out) = (Folder::new(&[TITLED, LEVEL]), Folder::new(&[("out/notes.txt", "mine")]));
    let again = || export(&project, &out, &["--player", &windows_player(&out)]);
    assert_eq!(again().0, 0);
    project.write("game.json", "{ start: 'level', title: 'Renamed' }");
    assert_eq!(again().0, 0);
    let mut names: Vec<_> =
        out.path().join("out").read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, [".weft-export", "Renamed.exe", "Renamed.zip", "game.pack", "notes.txt"]);
    out.write("out/game.pack", "mine too");
    assert!(again().1.contains("game.pack is not as an export wrote it") && out.read("out/game.pack") == "mine too");
    let into_assets =
        ["export", &project.file(""), "--out", &project.file("assets/out"), "--player", &windows_player(&out)];
    assert!(run("weft", &into_assets).2.contains("among the project's content"));
}

#[test]
fn errors_and_a_missing_web_player_are_refused_and_a_title_stays_text() {
    let (project, out) = (Folder::new(&[TITLED]), Folder::new(&[]));
    let web = ["--target", "web", "--player", &out.file("")];
    assert!(export(&project, &out, &web).1.contains("a game with errors is not exported"));
    project.write(LEVEL.0, LEVEL.1);
    let (status, errors) = export(&project, &out, &web);
    assert!(status == 1 && errors.contains("scripts/web-player") && !out.path().join("out").exists(), "{errors}");
    for name in ["player.js", "player_bg.wasm"] {
        out.write(name, "");
    }
    assert_eq!(export(&project, &out, &web).0, 0);
    assert!(out.read("out/index.html").contains("<title>2248: Merge &amp; &lt;/title&gt; Slash</title>"));
}

#[test]
fn a_pack_that_is_damaged_anywhere_is_refused_or_reads_the_same() {
    let files = crate::support::files(&[("worlds/level.json", "{ entities: [{ id: 'a' }] }")]);
    let (pack, folder) = (files.to_pack().unwrap(), Folder::new(&[]));
    for offset in 0..pack.len() {
        let mut damaged = pack.clone();
        damaged[offset] ^= 0x55;
        let read = Files::from_pack(&damaged).unwrap_or_default();
        assert!(
            read.iter().all(|file| files.get(file.path()).is_none_or(|known| known.bytes() == file.bytes())),
            "byte {offset}"
        );
        assert!(Files::from_pack(&pack[..offset]).is_err());
    }
    folder.write("game.pack", &pack[..pack.len() / 2]);
    let (status, _, errors) = run("weft-player", &[&folder.file("game.pack"), "--headless"]);
    assert!(status == 1 && errors.contains("game.pack is damaged"), "{errors}");
}

#[test]
fn a_pack_gives_nothing_outside_the_project_and_no_bomb() {
    let zip = |name, bytes: &[u8]| {
        Files::from_pack(&to_zip([("game.json", &b"{}"[..], false), (name, bytes, false)]).unwrap())
    };
    for name in ["../evil.json", "assets/../../evil", "/etc/evil"] {
        assert_eq!(zip(name, b"").unwrap().iter().count(), 1, "{name}");
    }
    assert!(
        zip("assets/bomb", &vec![0; (256 << 20) + 1]).unwrap_err().to_string().contains("larger than a pack may be")
    );
}

#[test]
fn the_file_menu_exports_or_says_why_not() {
    let mut window = EditorWindow::open(&[]);
    // The tests' own program has no player beside it.
    window.command("Export for the desktop").key("Enter").wait_for("Install it beside the editor").key("Enter");
    window.folder.write("worlds/level.json", "{");
    assert!(window.wait_for("1 errors").command("Export for the web").shows("A game with errors is not exported"));
}
