//! Placeholders, number formats and markup.

use weft_engine::prelude::*;
use weft_engine::template::{NumberFormat, NumberMarks};

use super::{block_of, blocks, label, project, start};

fn shown(template: &str) -> String {
    block_of(template).text.to_string()
}

#[test]
fn fields_are_filled_in_and_doubled_braces_are_braces() {
    assert_eq!(
        shown("{{{game.stats.part}}} {unknown} {{a.b}} {a {game.stats.whole} {"),
        "{0.125} {unknown} {a.b} {a 1234567 {"
    );
}

#[test]
fn a_format_gives_decimals_padding_groups_percent_sign_and_time() {
    assert_eq!(shown("{game.stats.whole:#,##0} {game.stats.part:0%} {hero.health.current:000}"), "1,234,567 13% 000");
    let cases = [
        ("0.00", Value::Float(2.5), "2.50"),
        ("0.0#", Value::Int(2), "2.0"),
        ("0.##", Value::Float(2.999), "3"),
        ("0.0", Value::Float(-0.04), "0.0"),
        ("0", Value::Float(2.5), "3"),
        ("00000", Value::Int(-42), "-00042"),
        ("#,##0.00", Value::Float(-1234.5), "-1,234.50"),
        ("#,###", Value::Int(i64::MIN), "-9,223,372,036,854,775,808"),
        ("0.0%", Value::Float(0.145), "14.5%"),
        ("0%", Value::Float(0.145), "15%"),
        ("+0", Value::Int(3), "+3"),
        ("+0", Value::Int(-3), "-3"),
        ("m:ss", Value::Float(119.99), "1:59"),
        ("m:ss", Value::Int(3665), "1:01:05"),
        ("mm:ss.00", Value::Float(65.239), "01:05.23"),
        ("h:mm:ss", Value::Int(65), "0:01:05"),
    ];
    for (pattern, number, wanted) in cases {
        let format = NumberFormat::parse(pattern).unwrap();
        assert_eq!(format.apply(&number, NumberMarks::of_language("en")).unwrap(), wanted, "{pattern}");
    }
    let grouped = NumberFormat::parse("#,##0.0").unwrap();
    assert_eq!(grouped.apply(&Value::Float(1234.5), NumberMarks::of_language("de-AT")).unwrap(), "1.234,5");
    assert_eq!(grouped.apply(&Value::Float(f32::NAN), NumberMarks::PLAIN), None);
    for pattern in ["", ".2", ".2f", "0,00", "02", "m:s", "0#", "0.0000000000000", "m:ss%"] {
        assert!(NumberFormat::parse(pattern).is_err(), "{pattern}");
    }
}

#[test]
fn what_is_no_tag_stays_as_it_is_and_a_backslash_shows_a_tag() {
    for text in ["[E] Open", "[1/3]", "[[x]]", "[pause]", "[b] back", "[/b]", "[colour=red]", "C:\\[dir]", "[", "a]"] {
        assert_eq!((shown(text).as_str(), block_of(text).text.spans().len()), (text, 0));
    }
    assert_eq!(shown("\\[b]x\\[/b] [[b]E[/b]] [{game.stats.part}]"), "[b]x[/b] [E] [0.125]");
}

#[test]
fn tags_nest_overlap_and_take_their_arguments_from_fields() {
    let text = block_of("a[color=#f00]b[b]c[color={game.stats.tint}]d[/color]e[/color]f[/b]g").text;
    let (red, green) = (Some(Color::hex(0xff0000)), Some(Color::hex(0x00ff00)));
    let styles = (1..7).map(|byte| text.span_at(byte).unwrap().style).map(|style| (style.color, style.is_bold));
    assert_eq!(&*text, "abcdefg");
    assert_eq!(
        Vec::from_iter(styles),
        [(red, false), (red, true), (green, true), (red, true), (None, true), (None, false)]
    );
}

#[test]
fn a_text_names_the_fields_in_its_formats_and_tags() {
    let paths = Text::placeholders("{a.b:m:ss} [color={c.d}]{{e.f}}[/color] [icon=assets/x.sheet.json#{g.h}] {word}");
    assert_eq!(paths, ["a.b", "c.d", "g.h"]);
}

#[test]
fn a_translation_may_hold_markup_and_its_values_may_not() {
    let strings = "hi = [b]{ $name }[/b] [{ $name }]\nitem-key = Key\nloop = {\"{@loop}{@loop}\"}\n";
    let shown = |template: &str, name: &str| {
        let mut files = project("", &label(template, ""), &[("strings/en.ftl", strings)]);
        let game = files
            .get("game.json")
            .unwrap()
            .text()
            .unwrap()
            .replace("stats: {}", &format!("stats: {{ name: '{name}' }}"));
        files.set("game.json", game);
        blocks(&start(files)).remove(0).text
    };
    for name in ["[/b][i]x[/i]", "{game.stats.whole}", "pause=1"] {
        let text = shown("{@hi name=game.stats.name}", name);
        assert_eq!((&*text, text.spans().len()), (&*format!("{name} [{name}]"), 2));
    }
    assert_eq!(&*shown("{@item-(game.stats.name)}", "key"), "Key");
    assert_eq!(&*shown("{@loop}", ""), "{@loop}".repeat(16));
}
