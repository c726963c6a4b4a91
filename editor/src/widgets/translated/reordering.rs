//! Draws a line that may run from right to left. egui shapes and turns each word, but puts the words from left to right.

use egui::text::LayoutJob;
use egui::{Align, Align2, Color32, Rect, Ui};
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

use crate::theme;
use crate::widgets::controls::elided;

/// More than any cell has room for.
const MAX_LETTERS: usize = 300;
const MIRRORED: [[char; 2]; 5] = [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>'], ['«', '»']];

/// Draws the start of `text` on one line in `rect`.
pub fn paint_translated(ui: &Ui, rect: Rect, text: &str, is_right_to_left: bool, color: Color32) {
    let start: String = text.split_whitespace().flat_map(|word| word.chars().chain([' '])).take(MAX_LETTERS).collect();
    let words = visual_words(start.trim_end(), is_right_to_left);
    if words.len() < 2 && !is_right_to_left {
        return elided(ui, rect, Align::Min, &words.concat(), theme::body(), color);
    }
    // One layout for each word, since a font that also has the spaces would turn the whole line once more.
    let layout = |word: String| ui.painter().layout_job(LayoutJob::simple_singleline(word, theme::body(), color));
    let galleys: Vec<_> = words.into_iter().map(layout).collect();
    let width = galleys.iter().map(|galley| galley.size().x).sum::<f32>();
    let painter = ui.painter().with_clip_rect(rect.intersect(ui.clip_rect()));
    let mut left = if is_right_to_left { rect.right() - width } else { rect.left() };
    for galley in galleys {
        let place = Align2::LEFT_CENTER.anchor_size(egui::pos2(left, rect.center().y), galley.size());
        left = place.right();
        painter.galley(place.min, galley, color);
    }
}

/// One line with its words in the order in which they are seen.
pub(super) fn visual_order(line: &str, is_right_to_left: bool) -> String {
    visual_words(line, is_right_to_left).concat()
}

/// The parts of a line from left to right. A word of a leftward script keeps the order of its letters.
fn visual_words(line: &str, is_right_to_left: bool) -> Vec<String> {
    let info = ParagraphBidiInfo::new(line, Some(if is_right_to_left { Level::rtl() } else { Level::ltr() }));
    if line.is_empty() || !info.levels.iter().any(Level::is_rtl) {
        return vec![line.into()];
    }
    let is_in_word =
        |letter: char| matches!(bidi_class(letter), BidiClass::R | BidiClass::AL | BidiClass::NSM | BidiClass::BN);
    let mirrored = |letter: char| {
        let pair = MIRRORED.iter().find(|pair| pair.contains(&letter));
        pair.map_or(letter, |[open, close]| if letter == *open { *close } else { *open })
    };
    let (levels, runs) = info.visual_runs(0..line.len());
    let mut words = Vec::new();
    for run in runs {
        if levels[run.start].is_ltr() {
            words.push(line[run].to_owned());
            continue;
        }
        let letters: Vec<_> = line[run].chars().collect();
        let parts = letters.chunk_by(|one, next| is_in_word(*one) && is_in_word(*next));
        words.extend(parts.rev().map(|part| part.iter().copied().map(mirrored).collect::<String>()));
    }
    words
}
