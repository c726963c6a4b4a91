//! Glyphs and lines.

use std::sync::Arc;

use weft_engine::draw::{FontFace, FontStack, GlyphShape, RichText, RichTextBuilder, TextBlock, probe_font};
use weft_engine::prelude::*;

use super::{block_of, blocks, label, project, start};

const HEBREW: &str = "שלום";
const ARABIC: &str = "مرحبا";

fn wide(text: &str) -> TextBlock {
    let fonts = FontStack::new(Some(dejavu::sans::regular().into()), []);
    TextBlock { pivot: Vec2::ZERO, ..TextBlock::new(RichText::plain(text), fonts, 20.0) }
}

/// Each glyph's pen, face and id, from left to right.
fn glyphs(block: &TextBlock) -> Vec<(Vec2, FontFace, u32)> {
    let mut glyphs = Vec::new();
    block.for_each_glyph(|glyph| {
        if let GlyphShape::InFace(face, id) = glyph.shape {
            glyphs.push((glyph.pen, face.clone(), id));
        }
    });
    glyphs
}

fn ids(text: &str) -> Vec<u32> {
    glyphs(&wide(text)).iter().map(|glyph| glyph.2).collect()
}

fn lines(block: &TextBlock) -> Vec<String> {
    block.pages(1).iter().map(|line| line.to_string()).collect()
}

#[test]
fn pairs_are_kerned_and_arabic_letters_join() {
    let width = |text| wide(text).extent().x;
    assert!(width("AV") < width("A") + width("V") - 0.5);
    let alone: Vec<u32> = ARABIC.chars().flat_map(|letter| ids(&letter.to_string())).collect();
    assert_eq!(ids(ARABIC).len(), 5);
    assert!(ids(ARABIC).iter().all(|id| !alone.contains(id)), "each letter takes a joining form");
}

#[test]
fn hebrew_runs_from_the_right_and_the_numbers_in_it_from_the_left() {
    assert_eq!(ids(&format!("{HEBREW} 12")), ["1", "2", "ם", "ו", "ל", "ש"].map(|letter| ids(letter)[0]));
    assert_eq!(ids("a אב b"), ["a", "ב", "א", "b"].map(|letter| ids(letter)[0]));
    assert_eq!(ids("א!\na!"), ["!", "א", "a", "!"].map(|letter| ids(letter)[0]), "each paragraph has its direction");
}

#[test]
fn in_a_right_to_left_language_a_latin_name_does_not_turn_its_sentence_and_english_stays_as_it_is() {
    let ids_in_hebrew =
        |text| Vec::from_iter(glyphs(&TextBlock { is_right_to_left: true, ..wide(text) }).iter().map(|glyph| glyph.2));
    assert_eq!(ids_in_hebrew("a א"), [ids("א"), ids("a")].concat());
    assert_eq!(ids_in_hebrew("Hi!"), ids("Hi!"));
}

#[test]
fn typing_reveals_right_to_left_text_from_the_right_and_an_accent_with_its_letter() {
    let whole = glyphs(&wide(HEBREW));
    assert_eq!(glyphs(&TextBlock { shown: 1, ..wide(HEBREW) })[0].0, whole[3].0);
    assert_eq!(glyphs(&TextBlock { shown: 1, ..wide("q\u{301}x") }).len(), 2);
    assert_eq!(RichText::plain("e\u{301}👨‍👩‍👧🇩🇪").letter_count(), 3);
}

#[test]
fn lines_break_at_spaces_and_hyphens_between_ideographs_and_inside_what_does_not_fit() {
    let wrapped = |text: &str, like: &str| lines(&TextBlock { width: wide(like).extent().x, ..wide(text) });
    assert_eq!(wrapped("to be or\r\nwell-known", "known"), ["to be", "or", "well-", "known"]);
    assert_eq!(wrapped("a 10\u{a0}km", "10 km"), ["a", "10\u{a0}km"]);
    assert_eq!(wrapped("000000", "0000"), ["0000", "00"]);
    assert_eq!(wrapped("勇者勇。", "勇者勇"), ["勇者", "勇。"], "a full stop starts no line");
    assert_eq!(wide("a\n\nb\n").extent().y, 4.0 * 25.0);
    assert_eq!(wide("").extent(), Vec2::new(0.0, 25.0));
    assert!((wide("a longest word").min_width() - wide("longest").extent().x).abs() < 0.01);
}

#[test]
fn each_line_follows_the_pivot_in_either_direction_and_spaces_at_its_end_take_no_room() {
    for word in ["xx", HEBREW] {
        let text = format!("{word} {word} {word}");
        let block = TextBlock { width: wide(word).extent().x * 2.6, pivot: Vec2::X, ..wide(&text) };
        let (two, one) = (wide(&format!("{word} {word}")).extent().x, wide(word).extent().x);
        assert!((block.extent().x - two).abs() < 0.01);
        let pens = Vec::from_iter(glyphs(&block).iter().map(|glyph| glyph.0.x));
        assert!((pens[0] + two).abs() < 0.01 && (pens[pens.len() / 3 * 2] + one).abs() < 0.01, "{word}: {pens:?}");
    }
}

#[test]
fn a_caret_stands_between_letters_in_both_directions() {
    for text in ["fin de x", HEBREW, ARABIC] {
        let block = wide(text);
        for byte in text.char_indices().map(|(byte, _)| byte).chain([text.len()]) {
            assert_eq!(block.byte_at(block.caret_x(byte)), byte, "{text}");
        }
    }
    assert_eq!((wide(HEBREW).caret_x(0), wide(HEBREW).caret_x(HEBREW.len())), (wide(HEBREW).extent().x, 0.0));
    assert!(wide("a ").caret_x(2) > wide("a ").extent().x);
}

#[test]
fn a_letter_comes_from_the_texts_font_then_the_games_then_the_built_in_one() {
    let sizes = |settings: &str| {
        let play = start(project(settings, &label("aЖש", "font: 'assets/pixel.ttf'"), &[]));
        Vec::from_iter(glyphs(&blocks(&play)[0]).iter().map(|glyph| glyph.1.file.as_ref().len()))
    };
    let (pixel, fallback) = (sizes("")[0], dejavu::sans::regular().len());
    assert_eq!(sizes("fonts: ['assets/wide.ttf']"), [pixel, fallback, fallback]);
    assert_eq!(sizes(""), [pixel, glyphs(&block_of("a"))[0].1.file.as_ref().len()], "Hebrew is a box");
}

#[test]
fn bold_takes_a_bold_file_of_the_family_and_is_otherwise_made_up() {
    let bold_in = |fallbacks: Vec<Arc<[u8]>>| {
        let mut text = RichTextBuilder::default();
        text.push("a");
        text.style.is_bold = true;
        text.push("a");
        let fonts = FontStack::new(Some(dejavu::sans::regular().into()), fallbacks);
        let found = glyphs(&TextBlock::new(text.finish(), fonts, 16.0));
        assert_eq!((found[0].1.file.as_ref(), found[0].1.is_emboldened), (dejavu::sans::regular(), false));
        (found[1].1.file.as_ref().len(), found[1].1.is_emboldened)
    };
    assert_eq!(bold_in(vec![dejavu::serif::bold().into()]), (dejavu::sans::regular().len(), true));
    assert_eq!(bold_in(vec![dejavu::sans::bold().into()]), (dejavu::sans::bold().len(), false));
    assert!((block_of("[b]aa[/b]").extent().x - block_of("aa").extent().x - 2.0).abs() < 0.01);
}

#[test]
fn no_text_size_or_width_panics_and_pages_keep_all_letters() {
    let parts = [
        "a",
        "word ",
        " ",
        "\n",
        "\r",
        "\t",
        "\0",
        HEBREW,
        ARABIC,
        "لا",
        "\u{301}",
        "👨‍👩‍👧",
        "\u{202e}",
        "\u{2068}",
        "\u{2028}",
        "勇",
        "\u{ad}",
        "\u{fffc}",
        "-",
        "fi",
        "ก็",
        "[b]",
        "[/b]",
        "[icon=assets/gems.png]",
        "[pause=1]",
        "\u{200d}",
        "\u{85}",
    ];
    let mut random = fastrand::Rng::with_seed(24);
    let numbers = [0.0, -5.0, 1e-9, 1.0, 17.0, 60.0, 1e30, f32::NAN, f32::INFINITY];
    let texts =
        (0..300).map(|_| String::from_iter((0..random.usize(1..20)).map(|_| parts[random.usize(..parts.len())])));
    let long = [format!("e{}", "\u{301}".repeat(3000)), "x".repeat(70_000)];
    let labels = Vec::from_iter(texts.chain(long).map(|text| label(&text, "").replace("id: 'a',", "")));
    for block in blocks(&start(project("fonts: ['assets/wide.ttf']", &labels.join(","), &[]))) {
        let [size, width] = [(); 2].map(|()| numbers[random.usize(..numbers.len())]);
        let block = TextBlock { size, width, ..block };
        block.for_each_glyph(|_| {});
        assert!(block.byte_at(block.caret_x(3) + block.min_width()) <= block.text.len());
        let letters = |text: &str| String::from_iter(text.chars().filter(|letter| !letter.is_whitespace()));
        assert_eq!(String::from_iter(block.pages(2).iter().map(|page| letters(page))), letters(&block.text));
    }
}

#[test]
fn a_damaged_font_is_refused_or_used_with_no_panic() {
    let whole = include_bytes!("../../../content/assets/ui/pixel.ttf");
    assert!(probe_font(whole).is_ok());
    assert!(probe_font(b"<html>").unwrap_err().to_string().contains("not a readable font"));
    assert!(probe_font(&whole[..whole.len() / 2]).unwrap_err().to_string().contains("cut short"));
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..300 {
        let mut bytes = whole.to_vec();
        for _ in 0..8 {
            let end = if random.bool() { 600 } else { whole.len() };
            bytes[random.usize(..end)] = random.u8(..);
        }
        let block = TextBlock::new(RichText::plain("Ab c"), FontStack::new(Some(bytes.into()), []), 16.0);
        assert!(TextBlock { width: 20.0, ..block }.extent().is_finite());
    }
}
