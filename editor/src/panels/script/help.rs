//! The help that floats over a script: for what the pointer rests on, and for the call that is being typed.

use egui::text::LayoutJob;
use egui::{Align2, Color32, Id, InnerResponse, Rect, Response, TextFormat, Ui, vec2};

use super::layout::VisibleLines;
use super::marks::ProblemMarks;
use crate::language::{HoverHelp, SignatureHelp};
use crate::theme::{self, palette};
use crate::workspace::EditedScript;

const MAX_WIDTH: f32 = 460.0;
const HOVER_DELAY_SECONDS: f32 = 0.4;

/// A box that stands over or under `anchor`, on the wanted side if the window has room there.
pub(super) fn floating<R>(
    ui: &Ui,
    id: Id,
    anchor: Rect,
    wants_above: bool,
    is_interactable: bool,
    contents: impl FnOnce(&mut Ui) -> R,
) -> InnerResponse<R> {
    let height = ui.memory(|memory| memory.area_rect(id)).map_or(0.0, |rect| rect.height());
    let window = ui.ctx().content_rect();
    let is_above =
        if wants_above { anchor.top() - height > window.top() } else { anchor.bottom() + height > window.bottom() };
    let (pivot, corner) = if is_above {
        (Align2::LEFT_BOTTOM, anchor.left_top() - vec2(0.0, 2.0))
    } else {
        (Align2::LEFT_TOP, anchor.left_bottom() + vec2(0.0, 2.0))
    };
    let area = egui::Area::new(id).order(egui::Order::Foreground).pivot(pivot).fixed_pos(corner).fade_in(false);
    area.interactable(is_interactable).sense(egui::Sense::CLICK).show(ui.ctx(), |ui| {
        ui.set_max_width(MAX_WIDTH);
        egui::Frame::popup(ui.style()).inner_margin(if is_interactable { 4 } else { 8 }).show(ui, contents).inner
    })
}

/// A text in which backticks mark code.
pub(super) fn prose(ui: &mut Ui, text: &str, color: Color32) {
    let mut job = LayoutJob::default();
    for (index, part) in text.split('`').enumerate() {
        let font = if index % 2 == 0 { theme::body() } else { theme::code_note() };
        job.append(part, 0.0, TextFormat { valign: egui::Align::Center, ..TextFormat::simple(font, color) });
    }
    ui.add(egui::Label::new(job).wrap());
}

/// The help for the name under the pointer.
#[derive(Default)]
pub(super) struct HoverPopup {
    /// The revision and the offset that `help` is for.
    query: (u64, usize),
    help: Option<HoverHelp>,
    /// A key hides the help until the pointer moves.
    pub is_dismissed: bool,
    /// What the shown help is about. The help stays while the pointer moves within it.
    shown_for: Option<Rect>,
}

impl HoverPopup {
    /// Once the pointer has come to rest, shows the problems and the help of what it is on.
    pub fn show(
        &mut self,
        ui: &Ui,
        response: &Response,
        script: &EditedScript<'_>,
        view: &VisibleLines,
        marks: &ProblemMarks,
    ) {
        let shown_for = self.shown_for.take();
        let pointer = ui.input(|input| input.pointer.clone());
        self.is_dismissed = (self.is_dismissed && pointer.delta() == egui::Vec2::ZERO) || pointer.any_down();
        let Some(point) = response.hover_pos().filter(|_| !self.is_dismissed) else { return };
        let rest = pointer.time_since_last_movement().min(ui.input(|input| input.time_since_last_scroll()));
        if rest < HOVER_DELAY_SECONDS && !shown_for.is_some_and(|area| area.contains(point)) {
            return ui.ctx().request_repaint_after_secs(HOVER_DELAY_SECONDS - rest);
        }
        let text = script.buffer.text();
        let line = view.line_at(point.y);
        let letter = view.letter_at(text, point);
        if let Some(offset) = letter
            && self.query != (text.revision(), offset)
        {
            self.query = (text.revision(), offset);
            self.help = script.language().hover(offset);
        }
        let help = letter.and(self.help.as_ref());
        // The gutter and the note at the line's end stand for all problems of the line.
        let problems: Vec<_> =
            marks.on_line(line).iter().filter(|mark| letter.is_none_or(|at| mark.range.contains(&at))).collect();
        let range = help.map(|help| &help.range).or(problems.first().map(|mark| &mark.range));
        let Some(area) = range.and_then(|range| view.areas(text, range.clone()).into_iter().next()) else { return };
        self.shown_for = Some(area);
        floating(ui, response.id.with("hover"), area, false, false, |ui| {
            for mark in &problems {
                prose(ui, &mark.problem.text, mark.icon(palette(ui)).1);
            }
            if let Some(help) = help {
                let title = egui::RichText::new(&help.title).font(theme::code()).color(palette(ui).strong);
                ui.add(egui::Label::new(title).wrap());
                if !help.text.is_empty() {
                    prose(ui, &help.text, palette(ui).text);
                }
            }
        });
    }
}

/// The parameters of the call that is being typed.
#[derive(Default)]
pub(super) struct SignaturePopup {
    /// Typing opens the help. It closes when the cursor leaves the call.
    pub is_open: bool,
    /// The revision and the cursor that `help` is for.
    query: (u64, usize),
    help: Option<SignatureHelp>,
}

impl SignaturePopup {
    /// Shows the help over the cursor's line. With `is_brief` it leaves out what the function does.
    pub fn show(&mut self, ui: &Ui, id: Id, script: &EditedScript<'_>, view: &VisibleLines, is_brief: bool) {
        let text = script.buffer.text();
        if self.is_open && self.query != (text.revision(), text.cursor()) {
            self.query = (text.revision(), text.cursor());
            self.help = script.language().signature(text.cursor());
        }
        self.is_open &= self.help.is_some();
        let Some(help) = self.help.as_ref().filter(|_| self.is_open) else { return };
        let line = text.line_of(text.cursor());
        let first_word = text.line_range(line).end - text.line(line).trim_start().len();
        let Some(mut anchor) = view.caret(text, first_word) else { return };
        anchor.min.x = anchor.min.x.max(view.text_rect().left());
        if !view.rect.y_range().contains(anchor.center().y) {
            return;
        }
        let colors = palette(ui);
        floating(ui, id, anchor, true, false, |ui| {
            let active = help.active.clone().filter(|active| help.label.get(active.clone()).is_some()).unwrap_or(0..0);
            let plain = TextFormat::simple(theme::code(), colors.text);
            let marked = TextFormat { color: colors.accent, underline: (1.0, colors.accent).into(), ..plain.clone() };
            let mut job = LayoutJob::default();
            job.append(&help.label[..active.start], 0.0, plain.clone());
            job.append(&help.label[active.clone()], 0.0, marked);
            job.append(&help.label[active.end..], 0.0, plain);
            ui.add(egui::Label::new(job).wrap());
            if !is_brief && !help.text.is_empty() {
                prose(ui, &help.text, colors.weak);
            }
        });
    }
}
