//! Where a script's text is on the screen. Only the lines in sight are laid out, so a long script costs no more to
//! draw than a short one.

use std::ops::Range;
use std::sync::Arc;

use egui::text::{CCursor, LayoutJob};
use egui::{Color32, Galley, Pos2, Rect, TextFormat, Ui, Vec2, pos2, vec2};

use super::syntax::SyntaxCache;
use crate::document::{TextBuffer, display_width};
use crate::language::HighlightKind;
use crate::theme::{self, ThemeColors, palette};

pub(super) const LINE_HEIGHT: f32 = 18.0;
/// The room left of the line numbers, for a problem's mark.
pub(super) const MARK_WIDTH: f32 = 20.0;
/// The room around the text.
pub(super) const MARGIN: Vec2 = vec2(6.0, 4.0);

/// The measures of a script that do not depend on scrolling.
#[derive(Clone, Copy)]
pub(super) struct TextMetrics {
    pub letter_width: f32,
    pub gutter_width: f32,
}

impl TextMetrics {
    pub fn new(ui: &Ui, text: &TextBuffer) -> Self {
        let letter_width = ui.painter().fonts_mut(|fonts| fonts.glyph_width(&theme::code(), '0'));
        let digits = text.line_count().to_string().len().max(2);
        Self { letter_width, gutter_width: (MARK_WIDTH + digits as f32 * letter_width + MARGIN.x).round() }
    }

    /// The scroll offset nearest to `scroll` at which a view of `size` shows the cursor. With `centers`, a cursor that
    /// is out of sight comes to the middle.
    pub fn revealing(self, text: &TextBuffer, scroll: Vec2, size: Vec2, centers: bool) -> Vec2 {
        let line = text.line_of(text.cursor());
        let x = display_width(&text.text()[text.line_range(line).start..text.cursor()]) as f32 * self.letter_width;
        let y = line as f32 * LINE_HEIGHT;
        let slack = 4.0 * self.letter_width;
        let latest = vec2(x - slack, y);
        let earliest = vec2(x + self.gutter_width + slack, y + LINE_HEIGHT) + 2.0 * MARGIN - size;
        let mut offset = scroll.max(earliest).min(latest);
        if centers && offset.y != scroll.y {
            offset.y = y - size.y / 2.0;
        }
        offset.max(Vec2::ZERO)
    }
}

/// The lines in sight, and one more at each end, which a drag can reach.
pub(super) struct VisibleLines {
    pub metrics: TextMetrics,
    /// All that is in sight, with the gutter.
    pub rect: Rect,
    pub lines: Range<usize>,
    /// Where the first character of the whole text is.
    origin: Pos2,
    galleys: Vec<Arc<Galley>>,
}

impl VisibleLines {
    /// `viewport` is the part of `ui` that is in sight.
    pub fn new(ui: &Ui, viewport: Rect, metrics: TextMetrics, text: &TextBuffer, syntax: &SyntaxCache) -> Self {
        let first = ((viewport.top() / LINE_HEIGHT) as usize).saturating_sub(2).min(text.line_count() - 1);
        let end = ((viewport.bottom() / LINE_HEIGHT) as usize + 2).clamp(first + 1, text.line_count());
        let galley = |line| ui.painter().layout_job(line_job(palette(ui), text, syntax, line));
        Self {
            metrics,
            rect: viewport.translate(ui.max_rect().min.to_vec2()),
            lines: first..end,
            origin: ui.max_rect().min + MARGIN + vec2(metrics.gutter_width, 0.0),
            galleys: (first..end).map(galley).collect(),
        }
    }

    /// The part of the view that is right of the gutter.
    pub fn text_rect(&self) -> Rect {
        self.rect.with_min_x(self.rect.left() + self.metrics.gutter_width)
    }

    /// A line across the whole view.
    pub fn row(&self, line: usize) -> Rect {
        let top = self.origin.y + line as f32 * LINE_HEIGHT;
        Rect::from_x_y_ranges(self.rect.x_range(), top..=top + LINE_HEIGHT)
    }

    /// A line's laid out text, and where it goes.
    pub fn galley(&self, line: usize) -> Option<(Pos2, &Arc<Galley>)> {
        let galley = self.galleys.get(line.checked_sub(self.lines.start)?)?;
        Some((pos2(self.origin.x, self.row(line).center().y - galley.size().y / 2.0), galley))
    }

    /// The upright line before the character at an offset, if its line is laid out.
    pub fn caret(&self, text: &TextBuffer, offset: usize) -> Option<Rect> {
        let (line, column) = text.position_of(offset);
        let (_, galley) = self.galley(line)?;
        let x = self.origin.x + galley.pos_from_cursor(CCursor::new(column)).left();
        Some(Rect::from_x_y_ranges(x..=x, self.row(line).y_range()))
    }

    /// The area of a range in each line that is laid out. A line break is as wide as a letter.
    pub fn areas(&self, text: &TextBuffer, range: Range<usize>) -> Vec<Rect> {
        let lines = text.line_of(range.start).max(self.lines.start)..(text.line_of(range.end) + 1).min(self.lines.end);
        let area = |line| {
            let own = text.line_range(line);
            let mut area =
                self.caret(text, range.start.max(own.start))?.union(self.caret(text, range.end.min(own.end))?);
            if range.end > own.end {
                area.max.x += self.metrics.letter_width;
            }
            Some(area)
        };
        lines.filter_map(area).collect()
    }

    /// The line at a height, which may be past the text's end.
    pub fn line_at(&self, y: f32) -> usize {
        ((y - self.origin.y) / LINE_HEIGHT) as usize
    }

    /// The offset between two characters that is nearest to a point.
    pub fn offset_at(&self, text: &TextBuffer, point: Pos2) -> usize {
        if self.line_at(point.y) >= self.lines.end && self.lines.end == text.line_count() {
            return text.text().len();
        }
        let line = self.line_at(point.y).clamp(self.lines.start, self.lines.end - 1);
        let galley = &self.galleys[line - self.lines.start];
        text.offset_at(line, galley.cursor_from_pos(vec2(point.x - self.origin.x, galley.size().y / 2.0)).index.0)
    }

    /// The offset of the character under a point, if there is one.
    pub fn letter_at(&self, text: &TextBuffer, point: Pos2) -> Option<usize> {
        let (corner, galley) = self.galley(self.line_at(point.y))?;
        let is_on_text = self.text_rect().contains(point) && (corner.x..corner.x + galley.size().x).contains(&point.x);
        is_on_text.then(|| self.offset_at(text, point - vec2(self.metrics.letter_width / 2.0, 0.0)))
    }
}

fn line_job(colors: &ThemeColors, text: &TextBuffer, syntax: &SyntaxCache, line: usize) -> LayoutJob {
    let range = text.line_range(line);
    let mut job = LayoutJob::default();
    let mut append = |part: Range<usize>, color| {
        job.append(text.text().get(part).unwrap_or_default(), 0.0, TextFormat::simple(theme::code(), color));
    };
    let mut done = range.start;
    for (span, kind) in syntax.spans_in(range.clone()) {
        let span = span.start.max(range.start)..span.end.min(range.end);
        if done < span.start {
            append(done..span.start, colors.text);
        }
        done = span.end;
        append(span, color_of(colors, *kind));
    }
    if done < range.end || range.is_empty() {
        append(done..range.end, colors.text);
    }
    job
}

fn color_of(colors: &ThemeColors, kind: HighlightKind) -> Color32 {
    let code = &colors.code;
    match kind {
        HighlightKind::Keyword => code.keyword,
        HighlightKind::Comment => code.comment,
        HighlightKind::Text => code.text,
        HighlightKind::Number | HighlightKind::Constant => code.literal,
        HighlightKind::Function => code.function,
        HighlightKind::Member => code.member,
        HighlightKind::Module => code.module,
    }
}
