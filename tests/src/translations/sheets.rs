//! Translations to and from CSV, by `weft strings`.

use weft_engine::prelude::*;

use super::EMPTY_WORLD;
use crate::support::{Folder, run};

const ENGLISH: &str = "### The game\n\n# On the door\nhello   = Hello, \"you\"\nsum = =1+1\n-brand = @Weft\nnumber = 007\n\
                       quoted = '+3\ndoor =\n    .hint = Push\n\ncoins = { $n ->\n  [one] A coin\n *[other] Coins\n}\n\
                       lines =\n  One\n\n  {\"[\"}b]two[/b]\n";

fn project(more: &[(&str, &str)]) -> Folder {
    Folder::new(&[&[EMPTY_WORLD, ("strings/en.ftl", ENGLISH)], more].concat())
}

fn strings(folder: &Folder, command: &str, more: &[&str]) -> (i32, String, String) {
    run("weft", &[&["strings", command, &folder.file(""), &folder.file("sheet.csv")], more].concat())
}

fn import(folder: &Folder, csv: impl AsRef<[u8]>) -> (i32, String, String) {
    folder.write("sheet.csv", csv);
    strings(folder, "import", &[])
}

/// What each key says in English.
fn said(folder: &Folder) -> Vec<(Name, String)> {
    let program = Engine::new(|_| {}).load(&Files::read(folder.path()).unwrap());
    assert!(!program.has_errors(), "{:?}", program.diagnostics);
    let values = Record::from([("n", Value::Int(1))]);
    let say = |key: &Name| (key.clone(), program.translate("en", key, &values).unwrap().to_string());
    program.translations().keys().into_iter().map(say).collect()
}

#[test]
fn a_round_trip_changes_no_byte_and_a_spreadsheet_sees_no_formula() {
    let folder = project(&[("strings/de.ftl", "hello = Hallo")]);
    assert_eq!(strings(&folder, "export", &[]).0, 0);
    let csv = folder.read("sheet.csv");
    assert!(
        csv.starts_with("\u{feff}key,en,de,comment,stamp\r\nhello,\"Hello, \"\"you\"\"\",Hallo,On the door,"),
        "{csv}"
    );
    for guarded in ["sum,'=1+1,", "'-brand,'@Weft,", "number,'007,", "quoted,''+3,", "\"One\n\n[b]two[/b]\""] {
        assert!(csv.contains(guarded), "{guarded} in {csv}");
    }
    assert_eq!(strings(&folder, "import", &[]), (0, "0 added, 0 changed, 0 left out\n".into(), String::new()));
    assert_eq!(folder.read("strings/en.ftl"), ENGLISH);

    let empty = Folder::new(&[EMPTY_WORLD]);
    assert_eq!(import(&empty, &csv).0, 0);
    assert_eq!(said(&empty), said(&folder));
    assert_eq!(empty.read("strings/de.ftl"), "hello = Hallo\n");
    strings(&empty, "export", &[]);
    assert_eq!(empty.read("sheet.csv"), csv);
}

#[test]
fn what_spreadsheets_save_is_read() {
    let utf16: Vec<u8> =
        "\u{feff}Key\tGerman\r\nhello\t\"a;b,\r\nü\"\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sheets = [
        "key,de\nhello,\"a;b,\nü\"".as_bytes(),
        "\u{feff}sep=;\r\nKey;Notes;Deutsch (de)\r\n;;\r\nhello;the, key;\"a;b,\r\nü\"\r\n".as_bytes(),
        "Our texts;\n\nDE ; key\n\"a;b,\nü \";hello \n".as_bytes(),
        &utf16,
    ];
    for sheet in sheets {
        let folder = project(&[]);
        let (status, _, errors) = import(&folder, sheet);
        assert_eq!(status, 0, "{errors}");
        assert_eq!(folder.read("strings/de.ftl"), "hello =\n    a;b,\n    ü\n");
    }
    assert!(import(&project(&[]), b"key,de\nhello,gr\xfc\xdf").2.contains("save the file as UTF-8"));
}

#[test]
fn a_bad_row_costs_only_itself_and_the_rest_of_the_file_stays() {
    let german = "# Checked\r\nhello = Hallo\r\n\r\n## Numbers\r\nsum=Summe\r\nnumber = Zahl\r\nquoted = Zitat";
    let folder = project(&[("strings/de.ftl", german)]);
    let csv = "key,de\nhello,Hallo { $\nsum,Neu\nnumber,\nquoted,#NAME?\nhelo,x\nlines,a, b\nsum,Again\ndoor.hint,Drücken\n,x";
    let (status, report, errors) = import(&folder, csv);
    assert_eq!(
        (status, report.as_str()),
        (1, "sum, de: Neu (was: Summe)\ndoor.hint, de: Drücken\n1 added, 1 changed, 6 left out\n")
    );
    for part in
        [":2:1: warning: `hello` in `de` stays", ":6:1: warning: there is no key `helo`; did you mean", ":8:1: "]
    {
        assert!(errors.contains(part), "{part} in {errors}");
    }
    let expected = german.replace("sum=Summe", "sum= Neu") + "\r\ndoor =\r\n    .hint = Drücken\r\n";
    assert_eq!(folder.read("strings/de.ftl"), expected);
    assert!(import(&folder, "key,de\nsum,x\nhello,\"open\nnumber,y").2.contains("Line 3 has a quote"));
    assert_eq!(folder.read("strings/de.ftl"), expected);
}

#[test]
fn an_old_sheet_does_not_take_back_what_has_changed_since() {
    let folder = project(&[("strings/de.ftl", "hello = Hallo\nsum = Summe\nnumber = Zahl\n")]);
    strings(&folder, "export", &[]);
    let sheet = folder.read("sheet.csv").replace("Summe", "Theirs").replace("Zahl", "Nummer");
    folder.write("strings/en.ftl", ENGLISH.replace("Push", "Pull").replace("quoted", "renamed"));
    folder.write("strings/de.ftl", "hello = Moin\nsum = Ours\nnumber = Zahl\n");
    let (_, _, errors) = import(&folder, sheet);
    assert!(
        errors.contains("`sum` in `de` stays as it is: it has also changed") && errors.contains("`quoted` has been")
    );
    assert_eq!(folder.read("strings/de.ftl"), "hello = Moin\nsum = Ours\nnumber = Nummer\n");
    assert!(folder.read("strings/en.ftl").contains("Pull"));
}

#[test]
fn any_plain_text_is_shown_as_it_was_imported() {
    let parts = [
        "a", "ü", " ", "\n", "\n\n", "[b]", "*", ".", "#", "=", "-", "'", "\"", ",", ";", "x = y", "\t", ".z = 1", "\\",
    ];
    let mut random = fastrand::Rng::with_seed(24);
    let mut text = || {
        let text: String = (0..random.usize(..8)).map(|_| parts[random.usize(..parts.len())]).collect();
        Vec::from_iter(format!("a{text}a").lines().map(|line| line.trim_end_matches(' '))).join("\n")
    };
    let key = |index: usize| Name::from(format!("k{:03}{}", index / 2, if index % 2 == 1 { ".more" } else { "" }));
    let texts: Vec<_> = (0..400).map(|index| (key(index), text())).collect();
    let rows = texts.iter().map(|(key, text)| format!("{key},\"{}\"\n", text.replace('"', "\"\"")));
    let folder = Folder::new(&[EMPTY_WORLD]);
    let csv = format!("key,en\n{}", rows.collect::<String>());
    assert_eq!(import(&folder, &csv).0, 0);
    for (shown, written) in said(&folder).iter().zip(&texts) {
        assert_eq!(shown, written);
    }
    assert_eq!(import(&folder, &csv).1, "0 added, 0 changed, 0 left out\n");
}

#[test]
fn the_missing_keys_are_listed() {
    let folder = Folder::new(&[EMPTY_WORLD, ("strings/en.ftl", "a = a\nb = b"), ("strings/fr.ftl", "a = a")]);
    assert_eq!(run("weft", &["strings", "missing", &folder.file("")]), (1, "fr b\n".into(), String::new()));
}
