//! The list of completions under the cursor, with the help of the chosen one.

use std::ops::Range;

use egui::{Align, Id, Sense, Ui, vec2};
use lucide_icons::Icon;

use super::help::{floating, prose};
use super::layout::VisibleLines;
use super::syntax::SyntaxCache;
use crate::document::{TextBuffer, is_word_letter};
use crate::language::{CompletionItem, CompletionKind, Completions, HighlightKind};
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::elided;
use crate::workspace::{EditedScript, TextEditKind};

pub(super) const VISIBLE_ITEMS: usize = 9;
const WIDTH: f32 = 380.0;
/// The room for an item's icon, left of its name.
const ICON_WIDTH: f32 = 24.0;

/// The completions that fit what is typed. There is at least one.
pub(super) struct CompletionList {
    replaced: Range<usize>,
    items: Vec<CompletionItem>,
    chosen: usize,
    first_shown: usize,
    /// What the mouse wheel has turned that is less than a row.
    wheel_rest: f32,
}

impl CompletionList {
    /// The completions at the cursor, if there are any.
    pub fn at_cursor(script: &EditedScript<'_>) -> Option<Self> {
        let Completions { replaced, items } = script.language().completions(script.buffer.text().cursor());
        (!items.is_empty()).then_some(Self { replaced, items, chosen: 0, first_shown: 0, wheel_rest: 0.0 })
    }

    /// Whether what was just typed calls for completions: a name, a dot after one, `::`, or the start of a text.
    pub fn is_invited(text: &TextBuffer, syntax: &SyntaxCache) -> bool {
        let before = text.line_before_selection();
        let kind_before = |bytes: usize| Some(syntax.span_at(text.cursor().checked_sub(bytes)?)?.1);
        match kind_before(1) {
            Some(HighlightKind::Comment | HighlightKind::Number) => false,
            Some(HighlightKind::Text) => before.matches('"').count() % 2 == 1,
            _ if before.ends_with('.') => !before.ends_with("..") && kind_before(2) != Some(HighlightKind::Number),
            _ => before.ends_with(is_word_letter) || before.ends_with("::"),
        }
    }

    /// Chooses the item `count` rows further down. A single step wraps around.
    pub fn step(&mut self, count: isize) {
        let length = self.items.len();
        self.chosen = if count.abs() == 1 {
            (self.chosen + length).saturating_add_signed(count) % length
        } else {
            self.chosen.saturating_add_signed(count).min(length - 1)
        };
        self.first_shown = self.first_shown.clamp((self.chosen + 1).saturating_sub(VISIBLE_ITEMS), self.chosen);
    }

    /// Whether the chosen item stands in the text already, so that Enter means a new line.
    pub fn is_typed_out(&self, text: &TextBuffer) -> bool {
        let typed = text.text().get(self.replaced.start..text.cursor());
        self.replaced.end == text.cursor() && typed == Some(&self.items[self.chosen].insert)
    }

    /// Writes the chosen item.
    pub fn accept(&self, script: &mut EditedScript<'_>, now_seconds: f64) {
        let item = &self.items[self.chosen];
        let replaced = item.replaced(&self.replaced);
        script.buffer.edit(TextEditKind::Typing, now_seconds, |text| {
            text.select(replaced.start, replaced.end);
            text.insert(&item.insert);
        });
    }

    /// Shows the list under the word that it completes. Returns whether an item was clicked.
    pub fn show(&mut self, ui: &Ui, id: Id, text: &TextBuffer, view: &VisibleLines) -> bool {
        let caret = view.caret(text, self.replaced.start);
        let Some(word) = caret.filter(|caret| view.rect.intersects(*caret)) else { return false };
        let shown = floating(ui, id, word.translate(vec2(-ICON_WIDTH - 5.0, 0.0)), false, true, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 0.0;
            if ui.rect_contains_pointer(ui.max_rect()) {
                self.wheel_rest -= ui.input(|input| input.smooth_scroll_delta.y) / ROW_HEIGHT;
                let last = self.items.len().saturating_sub(VISIBLE_ITEMS);
                self.first_shown = self.first_shown.saturating_add_signed(self.wheel_rest as isize).min(last);
                self.wheel_rest = self.wheel_rest.fract();
            }
            let mut is_clicked = false;
            for (index, item) in self.items.iter().enumerate().skip(self.first_shown).take(VISIBLE_ITEMS) {
                if item_row(ui, item, index == self.chosen).clicked() {
                    self.chosen = index;
                    is_clicked = true;
                }
            }
            self.footer(ui);
            is_clicked
        });
        shown.inner
    }

    fn footer(&self, ui: &mut Ui) {
        let help = &self.items[self.chosen].help;
        let hidden = self.items.len().saturating_sub(self.first_shown + VISIBLE_ITEMS);
        if hidden > 0 {
            let (_, rect) = ui.allocate_space(vec2(WIDTH - 6.0, 14.0));
            elided(ui, rect, Align::Max, &format!("{hidden} more"), theme::small(), palette(ui).weak);
        }
        if !help.is_empty() {
            ui.separator();
            egui::Frame::NONE.inner_margin(4).show(ui, |ui| prose(ui, help, palette(ui).text));
        }
    }
}

fn item_row(ui: &mut Ui, item: &CompletionItem, is_chosen: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, ROW_HEIGHT), Sense::CLICK);
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::ListBoxOption, true, is_chosen, &item.label));
    let colors = palette(ui);
    if is_chosen || response.hovered() {
        ui.painter().rect_filled(rect, theme::RADIUS, if is_chosen { colors.selection } else { colors.control });
    }
    let icon = icon_of(item.kind).unicode().to_string();
    elided(ui, rect.with_max_x(rect.left() + ICON_WIDTH), Align::Center, &icon, theme::body(), colors.weak);
    let rest = rect.with_min_x(rect.left() + ICON_WIDTH).with_max_x(rect.right() - 6.0);
    let label_width = ui.painter().layout_no_wrap(item.label.clone(), theme::code(), colors.text).size().x;
    elided(ui, rest, Align::Min, &item.label, theme::code(), colors.text);
    let detail = rest.with_min_x(rest.left() + label_width + 16.0);
    if detail.width() > ICON_WIDTH {
        elided(ui, detail, Align::Max, &item.detail, theme::small(), colors.weak);
    }
    response
}

fn icon_of(kind: CompletionKind) -> Icon {
    match kind {
        CompletionKind::Function => Icon::SquareFunction,
        CompletionKind::Keyword => Icon::KeyRound,
        CompletionKind::Variable => Icon::Variable,
        CompletionKind::Constant => Icon::Hash,
        CompletionKind::Module => Icon::FileCode,
        CompletionKind::Component => Icon::Puzzle,
        CompletionKind::Field => Icon::SlidersHorizontal,
        CompletionKind::Message => Icon::MessageSquare,
        CompletionKind::File => Icon::File,
        CompletionKind::Value => Icon::Tag,
    }
}
