//! What is read from the files in `strings/`.

use weft_engine::content::{ProjectFile, TextPiece};
use weft_engine::prelude::*;

use super::{EMPTY_WORLD, load};
use crate::support::{Folder, files};

fn say(program: &Program, language: &str, key: &str, values: &[(&str, Value)]) -> String {
    let values = values.iter().map(|(name, value)| (Name::from(*name), value.clone())).collect();
    program.translate(language, key, &values).map_or("none".into(), |text| text.to_string())
}

fn problems(english: &str) -> Vec<String> {
    load(&[("strings/en.ftl", english)]).diagnostics.iter().map(ToString::to_string).collect()
}

#[test]
fn a_key_falls_back_to_the_wider_language_and_then_to_the_games() {
    let program = load(&[
        ("strings/en.ftl", "a = en\nb = en\nc = en\nd = en\n-brand = Weft"),
        ("strings/de.ftl", "a = de\nb = de { -brand }\nd ="),
        ("strings/de_at.ftl", "a = at"),
        ("strings/zh-Hant.ftl", "a = hant"),
        ("strings/zh-Hans.ftl", "a = hans"),
    ]);
    assert_eq!(program.diagnostics, []);
    assert_eq!(
        ["a", "b", "c", "d", "e"].map(|key| say(&program, "de-AT", key, &[])),
        ["at", "de Weft", "en", "en", "none"]
    );
    let codes = ["de-CH", "DE", "fr", "", "??", "zh-TW", "zh-CN", "zh-Hant-HK"];
    assert_eq!(codes.map(|code| say(&program, code, "a", &[])), ["de", "de", "en", "en", "en", "hant", "hans", "hant"]);
}

#[test]
fn plurals_follow_the_language_that_has_the_text() {
    let plural = |forms: &str| format!("coins = {{ $n ->\n{forms}\n}}");
    let program = load(&[
        ("strings/en.ftl", &plural(" [0] none\n [one] one coin\n *[other] { $n } coins")),
        ("strings/pl.ftl", &plural(" [one] moneta\n [few] monety\n *[many] monet")),
        ("strings/ja.ftl", ""),
        ("strings/de.ftl", "coins = Ca. { $n }"),
    ]);
    let coins = |language, count| say(&program, language, "coins", &[("n", Value::Int(count))]);
    assert_eq!([0, 1, 2].map(|count| coins("en", count)), ["none", "one coin", "2 coins"]);
    assert_eq!([1, 3, 5, 22].map(|count| coins("pl", count)), ["moneta", "monety", "monet", "monety"]);
    assert_eq!(coins("ja", 1), "one coin");
    assert_eq!(say(&program, "en", "coins", &[("n", Value::Float(0.1))]), "0.1 coins");
    assert_eq!(say(&program, "de", "coins", &[("n", Value::Float(0.1))]), "Ca. 0,1");
    for odd in [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN_POSITIVE] {
        assert!(say(&program, "en", "coins", &[("n", Value::Float(odd))]).ends_with("coins"));
    }
}

#[test]
fn terms_attributes_selectors_and_numbers_work() {
    let program = load(&[(
        "strings/en.ftl",
        "-ship = { $case ->\n *[plain] Gull\n [of] Gull's\n}\n  .gender = f\n\
         mast = The { -ship(case: \"of\") } mast\n  .hint = { -ship.gender ->\n [f] her\n *[other] its\n }\n\
         open = { $is ->\n [true] Open\n *[false] Shut\n}\n\
         time = { NUMBER($t, minimumIntegerDigits: 2, minimumFractionDigits: 1, maximumFractionDigits: 1) }\n\
         huge = { NUMBER($t, minimumFractionDigits: 999999999999) ->\n [one] a\n *[other] b\n}\n\
         lines =\n    One\n\n      two\n    {\"[\"}three]",
    )]);
    assert_eq!(program.diagnostics, []);
    let values = [("is", Value::Bool(true)), ("t", Value::Float(3.26))];
    let said =
        ["mast", "mast.hint", "open", "time", "huge", "lines", "-ship"].map(|key| say(&program, "", key, &values));
    assert_eq!(said, ["The Gull's mast", "her", "Open", "03.3", "b", "One\n\n  two\n[three]", "none"]);
}

#[test]
fn a_file_reads_alike_however_it_is_saved() {
    let text = "# Note\r\nhello = Grüß\r\n    dich  \r\n\r\nbye = x\r\n";
    let marked = format!("\u{feff}{text}");
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes(), marked.as_bytes(), &little, &big] {
        let mut all = files(&[EMPTY_WORLD]);
        all.insert(ProjectFile::new("strings/en.ftl", bytes));
        let program = Engine::new(|_| {}).load(&all);
        assert_eq!(program.diagnostics, []);
        assert_eq!(say(&program, "en", "hello", &[]), "Grüß\ndich");
    }
}

#[test]
fn an_error_has_its_line_and_column_and_spoils_only_its_own_entry() {
    let cases = [
        ("a = ö { $x\nb = fine", ":1:11: error: a `}` is missing"),
        ("b = fine\na = x }", ":2:7: error: this `}` closes nothing"),
        ("a = 1\nb = fine\na = 2", ":3:1: error: `a` is also on line 1"),
        ("a = 1\nb = fine\n-a = 2", ":3:1: error: `-a` has the name of `a` on line 1"),
        ("b = fine\nmy key = x", ":2:1: error: `my key` cannot be a key"),
        ("b = fine\n\tmore", ":2:1: error: this line is indented with a tab"),
        ("b = fine\na = { $n ->\n [one] x\n}", ":4:1: error: one variant must be the default"),
        ("b = fine\na = x\n  .hint = {", ":3:12: error: a value is missing"),
        ("b = fine\na = { DATE($x) }", ":2:7: error: the only function is `NUMBER`"),
        ("b = fine\na = { \"\\u12é\" }", ":2:8: error: between quotes"),
        ("b = fine\na = { a }", ":2:1: error: the text of `a` leads back to itself"),
        ("b = fine\na = Hi { name }", ":2:10: warning: there is no key `name`; a variable is written `$name`"),
        ("b = fine\na = x\n  c = y", ":3:3: warning: this line is indented, so it is part of the text of `a`"),
    ];
    for (text, expected) in cases {
        let found = problems(text);
        assert!(found.len() == 1 && found[0].starts_with(&format!("strings/en.ftl{expected}")), "{text}: {found:?}");
        assert_eq!(say(&load(&[("strings/en.ftl", text)]), "en", "b", &[]), "fine");
    }
}

#[test]
fn a_bad_code_is_an_error() {
    let first = |entries: &[(&str, &str)]| load(entries).diagnostics[0].to_string();
    assert!(first(&[("strings/German.ftl", "")]).ends_with("is not the code of a language; did you mean `de`?"));
    assert!(first(&[("strings/de/menu.ftl", "")]).contains("one file right in `strings/`"));
    assert!(first(&[("strings/pt-BR.ftl", ""), ("strings/pt_BR.ftl", "")]).contains("is for the same language"));
    assert!(first(&[("game.json", "{ start: 'level', language: 'e n' }")]).starts_with("game.json:1:29: error: `e n`"));
}

#[test]
fn a_text_that_multiplies_itself_is_refused_and_bounded() {
    let level = |index: usize| format!("l{} = {}\n", index + 1, format!("{{ l{index} }}").repeat(10));
    let text = format!("l0 = {}\n{}", "ha".repeat(5000), (0..12).map(level).collect::<String>());
    assert!(problems(&text).iter().any(|found| found.contains("`l12` is longer than 64 kB")));
    let short = text.replace("ha", "").replace("l0 = ", "l0 = ha");
    assert!(problems(&short).iter().any(|found| found.contains("`l12` is put together from over 100 parts")));
    assert!(say(&load(&[("strings/en.ftl", &text)]), "en", "l12", &[]).len() <= 1 << 16);
    for deep in [format!("a = {}", "{".repeat(100_000)), format!("a = {{ {}", "A(".repeat(100_000))] {
        assert!(problems(&deep)[0].contains("more than 500 braces"));
    }
}

#[test]
fn scrambled_files_panic_nothing() {
    let parts = [
        "a",
        "b",
        "-t",
        " = ",
        "=",
        "\n",
        "\r\n",
        "\r",
        "  ",
        "{",
        "}",
        "{ $n ->\n",
        "*[",
        "[",
        "]",
        "one",
        ".",
        "\"",
        "\\",
        "\\u",
        "é",
        "勇",
        "#",
        "$n",
        "NUMBER(",
        ")",
        ":",
        "1",
        "0.5",
        "\na = ",
        "\n  .x = ",
        "\t",
        "{ a }",
    ];
    let mut random = fastrand::Rng::with_seed(24);
    let (base, mut usable) = (load(&[]), 0);
    for _ in 0..1500 {
        let text: String = (0..random.usize(..14)).map(|_| parts[random.usize(..parts.len())]).collect();
        let mut all = base.files().clone();
        all.set("strings/en.ftl", format!("b = {text}"));
        let program = base.reload(&all);
        for key in program.translations().keys() {
            usable += usize::from(say(&program, "pseudo", key, &[("n", Value::Float(1.5))]) != "none");
        }
    }
    assert!(usable > 100, "{usable}");
}

#[test]
fn an_addon_overrides_keys_and_brings_a_language_and_a_pack_holds_only_those() {
    let folder = Folder::new(&[
        EMPTY_WORLD,
        ("game.json", "{ start: 'level', addons: ['more'] }"),
        ("strings/en.ftl", "a = own\nb = own"),
        ("strings/for the agency.csv", "key,en"),
        ("addons/more/strings/en.ftl", "b = added"),
        ("addons/more/strings/fi.ftl", "language-name = suomeksi"),
        ("addons/off/strings/fr.ftl", "a = off"),
    ]);
    let pack = Files::from_pack(&Files::read(folder.path()).unwrap().to_pack().unwrap()).unwrap();
    assert!(pack.iter().all(|file| !file.path().ends_with(".csv") && !file.path().contains("off")));
    let program = Engine::new(|_| {}).load(&pack);
    assert_eq!(["a", "b"].map(|key| say(&program, "fi", key, &[])), ["own", "added"]);
    let names = ["en", "fi", "de-AT", "tlh"].map(|code| program.translations().name_of(code));
    assert_eq!(names, ["English", "suomeksi", "Deutsch (AT)", "tlh"]);
}

#[test]
fn the_fake_language_is_longer_and_leaves_markup_and_values_whole() {
    let plain = "The keeper of the gate will not let anyone pass without a token";
    let program = load(&[("strings/en.ftl", &format!("long = {plain}\nhi = Hi [color=red]{{ $name }}[/color]"))]);
    let ratio = (say(&program, "pseudo", "long", &[]).chars().count() - 2) as f32 / plain.len() as f32;
    assert!((1.35..=1.45).contains(&ratio), "{ratio}");
    let text = program.translate("pseudo", "hi", &Record::from([("name", "Ann".into())])).unwrap();
    assert_eq!(text.to_string(), "[Hî [color=red]Ann[/color]]");
    assert!(text.pieces.contains(&TextPiece::Value("Ann".into())));
}
