//! `weft import` and `weft render` on small maps.

use super::{MAP, with_map};
use crate::engine::drawing::{BLUE, RED};
use crate::support::run;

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
    let forget = || std::fs::remove_dir_all(folder.file("imports")).unwrap();
    forget();
    let (status, _, errors) = import("pit.tmx", &[]);
    assert!(status == 1 && errors.contains("worlds/pit.json"), "{errors}");
    assert_eq!((import("pit.tmx", &["--keep"]).0, folder.read("worlds/pit.json").as_str()), (0, "{ /* mine */ }"));
    forget();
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
