//! Data tables, from JSON and from CSV as spreadsheets save it.

use serde_json::{Value as Json, json};
use weft_engine::content::{ProjectFile, read_table, table_warnings};
use weft_engine::prelude::*;

fn read(path: &str, bytes: impl AsRef<[u8]>) -> Result<Value, String> {
    read_table(&ProjectFile::new(path, bytes)).map_err(|error| format!("{}: {}", error.line, error.text))
}

fn csv(bytes: impl AsRef<[u8]>) -> Json {
    read("data/t.csv", bytes).unwrap().to_json()
}

/// The values of a table whose second column has these cells.
fn column(delimiter: char, cells: &[&str]) -> Result<Vec<Value>, String> {
    let rows: String = cells.iter().map(|cell| format!("row{delimiter}\"{cell}\"\n")).collect();
    let table = read("data/t.csv", format!("name{delimiter}x\n{rows}"))?;
    Ok(table.as_list().unwrap().iter().map(|row| row.get("x").unwrap().clone()).collect())
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_rows() {
    let expected = json!([
        { "name": "ogre, the \"big\"", "hp": 30, "speed": 1.5, "boss": true },
        { "name": "bät", "hp": null, "speed": 12, "boss": false },
    ]);
    let plain = "name,hp,speed,boss\n\"ogre, the \"\"big\"\"\",30,1.5,true\nbät,,12,false\n";
    let german = "name;hp;speed;boss\r\n\"ogre, the \"\"big\"\"\";30;1,5;WAHR\r\nbät;;12;FALSCH\r\n";
    let tabs = german.replace(';', "\t").replace("WAHR", "TRUE").replace("FALSCH", "FALSE");
    for text in [
        plain.to_owned(),
        plain.trim_end().to_owned(),
        plain.replace('\n', "\r"),
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        format!("\n,,,,\n{}\n,,,,,\n  \n", plain.replace('\n', ",,\n\n")),
        plain.replace("hp,speed", " hp , speed").replace("30", " 30 "),
        german.to_owned(),
        format!("sep=;\r\n{german}"),
        format!("\"sep=|\"\n{}", german.replace(';', "|")),
        tabs.clone(),
    ] {
        assert_eq!(csv(&text), expected, "{text:?}");
    }
    assert_eq!(csv(Vec::from_iter(format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes))), expected);
}

#[test]
fn small_and_ragged_tables_are_read() {
    assert_eq!(csv("a,b\n"), json!([]));
    assert_eq!(csv("line\nHello\n\"Hi, you\"\n"), json!([{ "line": "Hello" }, { "line": "Hi, you" }]));
    assert_eq!(csv("a,b,c\n1\n2,x\n"), json!([{ "a": 1, "b": "", "c": "" }, { "a": 2, "b": "x", "c": "" }]));
    assert_eq!(csv("a;kg, wet\n\"one\r\ntwo\";2\n"), json!([{ "a": "one\ntwo", "kg, wet": 2 }]));
    assert_eq!(csv("a,b;c\n5\" nail,2\n"), json!([{ "a": "5\" nail", "b;c": 2 }]));
}

#[test]
fn a_column_has_one_type() {
    use Value::{Bool, Float, Int, Null};
    for (delimiter, cells, expected) in [
        (',', &["1", "", "-3", "+4"][..], vec![Int(1), Null, Int(-3), Int(4)]),
        (',', &["1", "2.0", "1e3", ".5"], vec![Float(1.0), Float(2.0), Float(1000.0), Float(0.5)]),
        (',', &["TRUE", "", "false"], vec![Bool(true), Null, Bool(false)]),
        (',', &["9007199254740993"], vec![Int(9_007_199_254_740_993)]),
        (',', &["0.5", "16777217", "16777217.0"], vec![Float(0.5), Int(16_777_217), Int(16_777_217)]),
        (',', &["1,250,000", "7"], vec![Int(1_250_000), Int(7)]),
        (',', &["1,250", "0.5"], vec![Float(1250.0), Float(0.5)]),
        (';', &["1,250", "1.250,5", "−2"], vec![Float(1.25), Float(1250.5), Float(-2.0)]),
        (';', &["1.5", "1.250"], vec![Float(1.5), Float(1.25)]),
        (';', &["1\u{a0}250"], vec![Int(1250)]),
    ] {
        assert_eq!(column(delimiter, cells), Ok(expected), "{cells:?}");
    }
    for cells in [
        &["007", "12"][..],
        &["3", "ogre", ""],
        &["true", "1"],
        &["123456789012345678901", "1"],
        &["1,5", "2,3"],
        &["1 2", "3 4"],
        &["1,250", "1-2"],
        &["2024-01-02"],
        &["1.2.3"],
        &["inf", "NaN"],
        &["-", "e"],
    ] {
        assert_eq!(column(',', cells), Ok(cells.iter().map(|&cell| cell.into()).collect()), "{cells:?}");
    }
}

#[test]
fn what_cannot_be_read_rightly_is_an_error_with_its_line() {
    for (text, expected) in [
        ("", "1: this table is empty"),
        ("\n\na,b, a\n", "3: the heading `a` is written twice"),
        ("sep=;\r\na;b\r\n\"1\r\n2\";2\r\n\r\n1;2;3\r\n", "6: cell 3 of this row has no heading"),
        ("a,,c\n1,2,3\n", "2: cell 2 of this row has no heading"),
        ("Monsters\n\nname;hp\nbat;1\n", "3: cell 2 of this row has no heading"),
        ("a,b\n1,2\n3,\"oops\n5,6\n", "3: a quote that opens a cell of this row is never closed"),
        ("a;b\n1;2\nx;1.250\n", "3: under `b`, `1.250` could be 1.250 or 1250"),
        ("a,b\nx,\"1,250\"\n", "2: under `b`, `1,250` could be 1.250 or 1250"),
        ("a\n123456789.25\n", "2: under `a`, `123456789.25` does not fit a float"),
        ("a,b\n1,2\n3,#DIV/0!\n", "3: cell 2 of this row is `#DIV/0!`"),
        ("a\n1e60\n", "2: under `a`, `1e60` does not fit a float"),
        ("a\n1e-60\n", "2: under `a`, `1e-60` does not fit a float"),
    ] {
        let error = read("data/t.csv", text).unwrap_err();
        assert!(error.starts_with(expected), "{text:?} gave {error}");
    }
    assert!(read("data/t.csv", b"a\nb\xe4t\n").unwrap_err().starts_with("2: this is not UTF-8"));
}

#[test]
fn a_large_table_is_read_once_and_a_huge_one_is_refused() {
    let headings = Vec::from_iter((0..1000).map(|column| format!("c{column}"))).join(",");
    let file =
        ProjectFile::new("data/t.csv", format!("{headings}\n{}", format!("{}7\n", "1.5,".repeat(999)).repeat(100)));
    assert_eq!(read_table(&file).unwrap().as_list().unwrap()[99].get("c999"), Some(&Value::Int(7)));
    assert_eq!(allocation_counter::measure(|| _ = read_table(&file)).count_total, 0);
    let error = read("data/t.csv", format!("{headings}\n{}", "1\n".repeat(4001))).unwrap_err();
    assert_eq!(error, "4002: this table has more than 4000000 cells; split it");
}

#[test]
fn a_json_table_is_taken_at_face_value() {
    let table = read("data/t.json", "// loot\n{ tilemap: { cells: { '0,0': '1' } }, odds: [1, 0.5,], }").unwrap();
    assert!(table.get("tilemap").unwrap().get("cells").unwrap().as_record().is_some());
    assert_eq!(table.get("odds").unwrap().as_list().unwrap(), [Value::Int(1), Value::Float(0.5)]);
    assert_eq!(read("data/t.json", "{ a: 1,\na: 2 }").unwrap_err(), "2: the key `a` is written twice; keep one");
    assert_eq!(read("data/t.json", "{ a: [1,\n\n1e999] }").unwrap_err(), "3: this number is too large");
}

#[test]
fn a_stray_cell_in_a_column_of_numbers_is_a_warning_at_its_line() {
    let lines = |cells: &[&str]| -> Vec<usize> {
        let rows: String = cells.iter().map(|cell| format!("row;{cell}\n")).collect();
        let warnings = table_warnings(&ProjectFile::new("data/t.csv", format!("name;x\n{rows}")));
        assert!(warnings.iter().all(|warning| !warning.is_error() && warning.text.contains("under `x`")));
        warnings.iter().map(|warning| warning.line).collect()
    };
    for stray in ["-", "5O", "10%", "$5.00", "n/a", "1-2", "e"] {
        assert_eq!(lines(&["1", "", stray, "2,5"]), [4], "{stray}");
    }
    assert_eq!(lines(&["?", "1", "2", "3", "?"]), [2, 6]);
    assert_eq!(lines(&["TRUE", "flase", "false"]), [3]);
    let sound: [&[&str]; 6] = [
        &["1", "", "2"],
        &["12", "13", "007"],
        &["12", "13", "14", "007", "A1"],
        &["1", "2", "123456789012345678901234567890"],
        &["ogre", "bat", "3"],
        &["ogre", "3"],
    ];
    for cells in sound {
        assert_eq!(lines(cells), [0; 0], "{cells:?}");
    }
    assert_eq!(lines(&[["1"; 100], ["-"; 100], ["2"; 100]].concat()).len(), 20);
}
