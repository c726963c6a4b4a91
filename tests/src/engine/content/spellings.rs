//! Files as people write them give the same result as clean ones, or a message that names the cause.

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;

use crate::support::files;

const CLEAN: &str = r##"{ "components": { "sprite": { "layer": 3, "color": "#ffcc00" }, "body": { "kind": "static", "velocity": [1, 2] }, "text": { "text": "Ёж", "font": "assets/мой шрифт/a b.ttf" } } }"##;

fn load(bytes: impl AsRef<[u8]>, more: &[(&str, &str)]) -> std::sync::Arc<Program> {
    let mut files = files(&[&[("worlds/level.json", "{}"), ("assets/мой шрифт/a b.ttf", "")], more].concat());
    files.insert(ProjectFile::new("entities/злой bat.json", bytes));
    Engine::new(|_| {}).load(&files)
}

#[test]
fn every_spelling_means_the_same() {
    let utf16 = |text: String, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    let swaps = [
        ("{ \"c", "\u{feff}{ \"c"),
        (", ", ",\r\n// note\r\n/* more */"),
        (" }", ", }"),
        ("\"", "'"),
        ("\"sprite\"", "sprite"),
        ("3", "3.0"),
        ("3", "\"3\""),
        ("[1, 2]", "{\"x\":1,\"y\":2}"),
        ("static", "Static"),
        ("#ffcc00", "FFCC00"),
        ("/", "\\\\"),
    ];
    let encodings =
        [utf16(format!("\u{feff}{CLEAN}"), u16::to_le_bytes), utf16(format!("\u{feff}{CLEAN}"), u16::to_be_bytes)];
    let clean = load(CLEAN, &[]);
    for bytes in swaps.map(|(old, new)| CLEAN.replace(old, new).into_bytes()).into_iter().chain(encodings) {
        let program = load(&bytes, &[]);
        assert_eq!(
            (&program.diagnostics[..], &program.types["злой bat"].blueprint),
            (&[][..], &clean.types["злой bat"].blueprint),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn an_edit_writes_utf8() {
    let encoded = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let edited = ProjectFile::new("a.json", encoded("\u{feff}{ a: 1 } // я"))
        .edited(Value::Record(Record::from([("a", Value::Int(2))])));
    assert_eq!(edited.bytes().unwrap().to_vec(), "{ a: 2 } // я".as_bytes());
}

#[test]
fn where_the_meaning_is_unsure_the_message_names_the_cause() {
    let cases = [
        ("{ \"c", "{\n<<<<<<< HEAD\n\"c", "2:1: error: git left a conflict marker"),
        ("3,", "3,5,", "decimal comma"),
        ("\"static\", \"velocity\": [1, 2]", "\"static\", \"damping\": 0,5", "decimal comma"),
        ("[1, 2]", "[1,5, 2]", "decimal comma"),
        ("[1, 2]", "[\"1,5\", 2]", "decimal comma"),
        ("a b.ttf", "A B.ttf", "wrong letter case"),
        ("[1, 2]", "[1e999, 2]", "not finite"),
        ("[1, 2]", "[NaN, 2]", "not finite"),
        ("[1, 2]", "[-Infinity, 2]", "not finite"),
    ];
    let only_fault = |program: &Program| {
        if let [only] = &program.diagnostics[..] {
            only.to_string()
        } else {
            format!("{} faults", program.diagnostics.len())
        }
    };
    for (old, new, cause) in cases {
        let fault = only_fault(&load(CLEAN.replace(old, new), &[]));
        assert!(fault.contains(cause), "{new}: {fault}");
    }
    assert!(only_fault(&load(b"{ name: 'caf\xe9' }", &[])).contains("1:13: error: this is not UTF-8 text"));
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let fault = only_fault(&load(Vec::from_iter("{}".encode_utf16().flat_map(unit)), &[]));
        assert!(fault.contains("UTF-16 with no byte-order mark; save the file as UTF-8"), "{fault}");
    }
    assert!(
        only_fault(&load(CLEAN, &[("worlds/cave.JSON", "{}")])).contains("is not loaded; write its ending in small")
    );
    assert!(only_fault(&load(CLEAN, &[("worlds/Level.json", "{}")])).contains("differ only in letter case"));
}
