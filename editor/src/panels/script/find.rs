//! The bar that finds and replaces text in a script.

use std::ops::Range;

use egui::{FocusDirection, Id, Key, Modifiers, TextEdit, Ui};
use lucide_icons::Icon;

use crate::document::{TextBuffer, find_all};
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{icon_button, icon_toggle, select_text, toolbar};
use crate::workspace::{ScriptBuffer, TextEditKind};

/// What the tab has to do after the bar was shown.
#[derive(Default)]
pub(super) struct FindOutcome {
    pub has_moved_cursor: bool,
    pub has_closed: bool,
}

pub(super) struct FindBar {
    pub is_open: bool,
    wanted_id: Id,
    replacement_id: Id,
    wanted: String,
    replacement: String,
    matches_case: bool,
    /// The box that gets the keyboard when the bar is next shown.
    focus_due: Option<Id>,
    /// The revision, text and case that `matches` are for.
    query: (u64, String, bool),
    matches: Vec<Range<usize>>,
}

impl FindBar {
    pub fn new(id: Id) -> Self {
        Self {
            is_open: false,
            wanted_id: id.with("find"),
            replacement_id: id.with("replace"),
            wanted: String::new(),
            replacement: String::new(),
            matches_case: false,
            focus_due: None,
            query: Default::default(),
            matches: Vec::new(),
        }
    }

    /// Opens the bar, to find the selected text if that lies in one line.
    pub fn open(&mut self, text: &TextBuffer, replaces: bool) {
        let selected = &text.text()[text.selection()];
        if !selected.is_empty() && !selected.contains('\n') {
            self.wanted = selected.into();
        }
        self.is_open = true;
        self.focus_due = Some(if replaces && !selected.is_empty() { self.replacement_id } else { self.wanted_id });
    }

    pub fn has_focus(&self, context: &egui::Context) -> bool {
        context.memory(|memory| memory.has_focus(self.wanted_id) || memory.has_focus(self.replacement_id))
    }

    /// What is found in the text, or nothing while the bar is closed.
    pub fn matches(&mut self, text: &TextBuffer) -> &[Range<usize>] {
        if !self.is_open {
            return &[];
        }
        if (self.query.0, &self.query.1, self.query.2) != (text.revision(), &self.wanted, self.matches_case) {
            self.query = (text.revision(), self.wanted.clone(), self.matches_case);
            self.matches = find_all(text.text(), &self.wanted, self.matches_case);
        }
        &self.matches
    }

    pub fn show(&mut self, ui: &mut Ui, buffer: &mut ScriptBuffer) -> FindOutcome {
        let before = buffer.text().selection();
        if let Some(id) = self.focus_due.take() {
            self.focus_box(ui, id);
        }
        let had_focus =
            ui.memory(|memory| [self.wanted_id, self.replacement_id].map(|id| memory.had_focus_last_frame(id)));
        let key =
            |has_focus: bool, modifiers, key| has_focus && ui.input_mut(|input| input.consume_key(modifiers, key));
        let mut goes_back = key(had_focus[0], Modifiers::SHIFT, Key::Enter);
        let mut goes_on = key(had_focus[0], Modifiers::NONE, Key::Enter);
        let mut replaces = key(had_focus[1], Modifiers::NONE, Key::Enter);
        let mut has_closed = key(had_focus.contains(&true), Modifiers::NONE, Key::Escape);
        // Tab skips the buttons between the two boxes.
        let tabs_back = key(had_focus.contains(&true), Modifiers::SHIFT, Key::Tab) && had_focus[1];
        if tabs_back || key(had_focus[0], Modifiers::NONE, Key::Tab) {
            ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
            self.focus_box(ui, if tabs_back { self.wanted_id } else { self.replacement_id });
        }
        let mut has_changed = false;
        let mut replaces_all = false;
        let width = ((ui.available_width() - 340.0) / 2.0).clamp(60.0, 220.0);
        let count = self.count_text(buffer.text());
        toolbar(ui, |ui| {
            has_changed = text_box(ui, self.wanted_id, &mut self.wanted, "Find", width);
            let case = icon_toggle(ui, Icon::CaseSensitive, "Match case", self.matches_case);
            if case.on_hover_text("Match case").clicked() {
                self.matches_case ^= true;
                has_changed = true;
            }
            let mut button =
                |icon, name, keys| icon_toggle(ui, icon, name, false).on_hover_text(format!("{name}   {keys}"));
            goes_back |= button(Icon::ArrowUp, "Previous match", "Shift+Enter").clicked();
            goes_on |= button(Icon::ArrowDown, "Next match", "Enter").clicked();
            let color = if self.matches.is_empty() { palette(ui).warning } else { palette(ui).weak };
            ui.add_sized([76.0, ROW_HEIGHT], egui::Label::new(egui::RichText::new(count).color(color)));
            text_box(ui, self.replacement_id, &mut self.replacement, "Replace with", width);
            replaces |= ui.button("Replace").on_hover_text("Replace this match   Enter").clicked();
            replaces_all = ui.button("All").accessible_name("Replace all").on_hover_text("Replace all").clicked();
            has_closed |= icon_button(ui, Icon::X, "Close the find bar").clicked();
        });
        if replaces || replaces_all {
            let mut ranges = self.matches(buffer.text()).to_vec();
            ranges.retain(|found| replaces_all || *found == before);
            let edits: Vec<_> = ranges.into_iter().map(|range| (range, self.replacement.as_str())).collect();
            buffer.edit(TextEditKind::Single, ui.input(|input| input.time), |text| text.replace_each(&edits));
        }
        let selection = buffer.text().selection();
        if has_changed || goes_back {
            self.select_match(buffer.cursor_mut(), selection.start, goes_back);
        } else if goes_on || replaces {
            self.select_match(buffer.cursor_mut(), selection.end, false);
        }
        if has_changed || goes_back || goes_on || replaces || replaces_all {
            // The count was drawn before this.
            ui.request_repaint();
        }
        self.is_open = !has_closed;
        FindOutcome { has_moved_cursor: buffer.text().selection() != before, has_closed }
    }

    /// Gives one of the two boxes the keyboard, with its text selected.
    fn focus_box(&self, ui: &Ui, id: Id) {
        ui.memory_mut(|memory| memory.request_focus(id));
        let text = if id == self.wanted_id { &self.wanted } else { &self.replacement };
        select_text(ui.ctx(), id, 0..text.chars().count());
    }

    fn count_text(&mut self, text: &TextBuffer) -> String {
        let is_empty = self.wanted.is_empty();
        let matches = self.matches(text);
        match matches.iter().position(|found| *found == text.selection()) {
            _ if is_empty => String::new(),
            Some(index) => format!("{} of {}", index + 1, matches.len()),
            None => format!("{} found", matches.len()),
        }
    }

    /// Selects the first match from an offset on, or the last before it. The search wraps around.
    fn select_match(&mut self, text: &mut TextBuffer, offset: usize, goes_back: bool) {
        let matches = self.matches(text);
        let (before, after) = matches.split_at(matches.partition_point(|found| found.start < offset));
        let found = if goes_back { before.last().or(after.last()) } else { after.first().or(before.first()) };
        if let Some(found) = found {
            text.select(found.start, found.end);
        }
    }
}

/// Returns whether the text has changed.
fn text_box(ui: &mut Ui, id: Id, text: &mut String, name: &str, width: f32) -> bool {
    let edit = TextEdit::singleline(text).id(id).hint_text(name).align(egui::Align2::LEFT_CENTER);
    ui.add_sized([width, ROW_HEIGHT], edit).accessible_name(name).changed()
}
