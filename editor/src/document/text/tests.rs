//! In these texts `|` is the cursor, and `^` the other end of the selection.

use weft_engine::content::ProjectFile;

use super::CursorMotion::*;
use super::*;

#[track_caller]
fn check(before: &str, edit: impl FnOnce(&mut TextBuffer), after: &str) {
    let mut buffer = TextBuffer::new(&before.replace(['|', '^'], ""));
    let cursor = before.replace('^', "").find('|').unwrap();
    buffer.select(before.replace('|', "").find('^').unwrap_or(cursor), cursor);
    edit(&mut buffer);
    let mut shown = buffer.text().to_owned();
    shown.insert(buffer.cursor(), '|');
    if buffer.anchor() != buffer.cursor() {
        shown.insert(buffer.anchor() + usize::from(buffer.anchor() > buffer.cursor()), '^');
    }
    assert_eq!(shown, after);
}

#[test]
fn a_new_line_is_indented_as_the_file_is() {
    check("if a {|", TextBuffer::break_line, "if a {\n    |");
    check("if a { // {}|", TextBuffer::break_line, "if a { // {}\n    |");
    check("  log(\"{\");|", TextBuffer::break_line, "  log(\"{\");\n  |");
    check("{\r\n\tif a {|}\r\n}", TextBuffer::break_line, "{\r\n\tif a {\r\n\t\t|\r\n\t}\r\n}");
    check("{\n    |\n}", TextBuffer::break_line, "{\n\n    |\n}");
    check("  if a {\n    f(\"}\");\n    |", |text| text.type_text("}"), "  if a {\n    f(\"}\");\n  }|");
}

#[test]
fn lines_are_indented_and_commented_as_a_block() {
    check("^a\n\nb\n|c", TextBuffer::indent, "^    a\n\n    b\n|c");
    check("a|b", TextBuffer::indent, "a   |b");
    check("\t^a\n\t\tb|", TextBuffer::outdent, "^a\n\tb|");
    check("  |  a", TextBuffer::outdent, "|a");
    check("  ^a\n\n    b|", TextBuffer::toggle_comment, "  ^// a\n\n  //   b|");
    check("  // a|\n", TextBuffer::toggle_comment, "  a|\n");
}

#[test]
fn a_crlf_is_one_character_and_pasted_text_gets_the_files_line_breaks() {
    check("a\r\n|b", |text| text.delete(Left), "a|b");
    check("a|\r\nb", |text| text.delete(Right), "a|b");
    check("a|\r\nb", |text| text.move_cursor(Right, false), "a\r\n|b");
    check("a\r\n|", |text| text.insert("b\nc\0"), "a\r\nb\r\nc|");
    check("a\n|", |text| text.insert("b\r\nc"), "a\nb\nc|");
}

#[test]
fn the_cursor_moves_by_words_and_keeps_its_column() {
    check("a.größe  |", |text| text.move_cursor(WordLeft, true), "a.|größe  ^");
    check("    a|", |text| text.move_cursor(LineStart, false), "    |a");
    check("    a\n        |", |text| text.delete(Left), "    a\n    |");
    let down_twice = |text: &mut TextBuffer| {
        text.move_cursor(Lines(1), false);
        text.move_cursor(Lines(1), false);
    };
    check("abcde|\n\n\tab", down_twice, "abcde\n\n\ta|b");
}

#[test]
fn a_reload_keeps_the_cursor_on_its_line() {
    check("a\nb|b\nc", |text| text.reload("new\na\nbb\nlast"), "new\na\nb|b\nlast");
    check("a\nb|b\nc", |text| text.reload("new\na\nxyz\nc"), "new\na\nx|yz\nc");
    check("a\nb\nc|", |text| text.reload(""), "|");
}

#[test]
fn a_search_may_ignore_case() {
    assert_eq!(find_all("İ Ärger ärger", "äR", false), [3..6, 10..13]);
    assert_eq!(find_all("Aa aa aa", "aa", true), [3..5, 6..8]);
}

#[test]
fn a_file_keeps_its_encoding() {
    let encodings: [(&[u8], &[u8]); 4] = [
        (b"a", b"b"),
        (b"\xef\xbb\xbfa", b"\xef\xbb\xbfb"),
        (b"\xff\xfea\0", b"\xff\xfeb\0"),
        (b"\xfe\xff\0a", b"\xfe\xff\0b"),
    ];
    for (old, new) in encodings {
        assert_eq!(&with_text(&ProjectFile::new("scripts/a.rhai", old), "b").bytes().unwrap()[..], new);
    }
}

#[test]
fn any_edits_leave_a_valid_selection_and_only_the_files_line_breaks() {
    let motions = [Left, Right, WordLeft, WordRight, Lines(-2), Lines(1), LineStart, LineEnd, TextEnd];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let mut text = TextBuffer::new("é\r\n");
        for _ in 0..100 {
            let had_crlf = text.text().contains("\r\n");
            match random.u8(..10) {
                0 | 1 => {
                    text.type_text(random.choice(["}", "{", "é", " ", "\u{a0}", "\t", "//", "\"", "a\nb"]).unwrap())
                }
                2 => text.break_line(),
                3 => text.delete(random.choice(motions).unwrap()),
                4 => text.indent(),
                5 => text.outdent(),
                6 => text.toggle_comment(),
                7 => text.select(random.usize(..40), random.usize(..40)),
                _ => text.move_cursor(random.choice(motions).unwrap(), random.bool()),
            }
            assert!(text.text().get(text.selection()).is_some());
            let breaks = text.text().matches('\n').count();
            let crlfs = text.text().matches("\r\n").count();
            assert_eq!((crlfs, text.text().matches('\r').count()), if had_crlf { (breaks, breaks) } else { (0, 0) });
        }
    }
}
