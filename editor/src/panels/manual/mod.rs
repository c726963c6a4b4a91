//! The Manual tab: the pages of `docs/` with their contents, a search, and a way back.

mod book;
mod markdown;
mod page_view;

use egui::{Align, Key, Modifiers, PointerButton, ScrollArea, Sense, Ui, vec2};
use lucide_icons::Icon;

use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{
    PickerEntry, dropdown, elided, empty_state, icon_button, popup, search_box, search_list, toolbar,
};
use crate::workspace::Workspace;
use book::{Manual, ManualPlace};
use markdown::PageBlock;
use page_view::PageView;

const RESULT_HEIGHT: f32 = 2.0 * ROW_HEIGHT;

/// What the Manual tab shows. The pages are parsed when it is first drawn.
#[derive(Default)]
pub struct ManualTab {
    manual: Option<Manual>,
    reader: ManualReader,
    /// The address to go to when the tab is next drawn.
    requested: Option<String>,
}

impl ManualTab {
    /// Goes to an address such as `editor.md#rules`.
    pub fn open(&mut self, address: String) {
        self.requested = Some(address);
    }

    /// Draws the tab.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let is_first = self.manual.is_none();
        let manual = self.manual.get_or_insert_with(|| Manual::new(ui.ctx()));
        if let Some(place) = self.requested.take().and_then(|address| manual.resolve(0, &address)) {
            self.reader.visit(place, false);
            if is_first {
                self.reader.back.clear();
            }
        }
        self.reader.show(ui, workspace, manual);
    }
}

/// The place that is being read, and the places before and after it.
#[derive(Default)]
struct ManualReader {
    page: usize,
    view: PageView,
    /// Results show in place of the page while this has words.
    query: String,
    results: Vec<ManualPlace>,
    back: Vec<(ManualPlace, String)>,
    forward: Vec<(ManualPlace, String)>,
}

impl ManualReader {
    /// Shows a place, and returns the place and the search that it replaces.
    fn replace(&mut self, place: ManualPlace, is_marked: bool) -> (ManualPlace, String) {
        let before = ManualPlace { page: self.page, block: self.view.top() };
        self.page = place.page;
        self.view.go_to(place.block, is_marked);
        (before, std::mem::take(&mut self.query))
    }

    fn visit(&mut self, place: ManualPlace, is_marked: bool) {
        let before = self.replace(place, is_marked);
        if before != (place, String::new()) {
            self.back.push(before);
            self.forward.clear();
        }
    }

    fn step(&mut self, manual: &Manual, is_back: bool) {
        let Some((place, query)) = (if is_back { self.back.pop() } else { self.forward.pop() }) else { return };
        let before = self.replace(place, false);
        if is_back { &mut self.forward } else { &mut self.back }.push(before);
        self.results = manual.search(&query);
        self.query = query;
    }

    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, manual: &Manual) {
        let is_hovered = ui.rect_contains_pointer(ui.max_rect());
        toolbar(ui, |ui| {
            self.history_buttons(ui, manual, is_hovered);
            let width = (ui.available_width() / 3.0 - 3.0).clamp(40.0, 240.0);
            ui.allocate_ui(vec2(width, ROW_HEIGHT), |ui| self.page_list(ui, workspace, manual));
            ui.allocate_ui(vec2(width, ROW_HEIGHT), |ui| self.section_list(ui, workspace, manual));
            self.search_line(ui, manual, width, is_hovered);
        });
        if !self.query.trim().is_empty() {
            return self.show_results(ui, manual);
        }
        let Some(link) = self.view.show(ui, &manual.pages[self.page]) else { return };
        if link.starts_with("https://") {
            workspace.report(open::that_detached(&link).map_err(|cause| format!("{link} cannot be opened: {cause}")));
        } else if let Some(place) = manual.resolve(self.page, &link) {
            self.visit(place, false);
        }
    }

    fn history_buttons(&mut self, ui: &mut Ui, manual: &Manual, is_hovered: bool) {
        let buttons = [
            (true, self.back.len(), Icon::ArrowLeft, "Back", PointerButton::Extra1),
            (false, self.forward.len(), Icon::ArrowRight, "Forward", PointerButton::Extra2),
        ];
        for (is_back, count, icon, name, mouse_button) in buttons {
            let button = ui.add_enabled_ui(count > 0, |ui| icon_button(ui, icon, name)).inner;
            if button.clicked() || is_hovered && ui.input(|input| input.pointer.button_pressed(mouse_button)) {
                self.step(manual, is_back);
            }
        }
    }

    fn page_list(&mut self, ui: &mut Ui, workspace: &Workspace, manual: &Manual) {
        let button = dropdown(ui, "Page of the manual", &manual.pages[self.page].title, None).on_hover_text("Pages");
        let entries = manual.pages.iter().enumerate().map(|(index, page)| PickerEntry {
            is_current: index == self.page,
            ..PickerEntry::new(index, page.title.as_str())
        });
        if let Some(page) = popup(&button, |ui| search_list(ui, workspace.sources(), entries.collect())) {
            self.visit(ManualPlace { page, block: 0 }, false);
        }
    }

    fn section_list(&mut self, ui: &mut Ui, workspace: &Workspace, manual: &Manual) {
        let page = &manual.pages[self.page];
        let current = page.section_of(self.view.top());
        let shown = if current == page.title { "Sections" } else { &current };
        let button = dropdown(ui, &format!("Section: {current}"), shown, None).on_hover_text("Sections of this page");
        let entries = page.blocks.iter().enumerate().filter_map(|(index, block)| match block {
            PageBlock::Heading { text, .. } => {
                Some(PickerEntry { is_current: *text == current, ..PickerEntry::new(index, text.as_str()) })
            }
            _ => None,
        });
        if let Some(block) = popup(&button, |ui| search_list(ui, workspace.sources(), entries.collect())) {
            self.visit(ManualPlace { page: self.page, block }, false);
        }
    }

    fn search_line(&mut self, ui: &mut Ui, manual: &Manual, width: f32, is_hovered: bool) {
        let line = search_box(ui, &mut self.query, "Search the manual", width);
        if line.changed() {
            self.results = manual.search(&self.query);
        }
        if is_hovered && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::F)) {
            line.request_focus();
        }
        let has_left_by = |key| line.lost_focus() && ui.input(|input| input.key_pressed(key));
        if has_left_by(Key::Escape) {
            self.query.clear();
        } else if has_left_by(Key::Enter)
            && !self.query.trim().is_empty()
            && let Some(first) = self.results.first()
        {
            self.visit(*first, true);
        }
    }

    fn show_results(&mut self, ui: &mut Ui, manual: &Manual) {
        if self.results.is_empty() {
            return empty_state(ui, Icon::SearchX, "No passage has all of these words. Try fewer, or others.");
        }
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt(&self.query).auto_shrink(false);
        area.show_rows(ui, RESULT_HEIGHT, self.results.len(), |ui, range| {
            for place in &self.results[range] {
                if result_row(ui, manual, *place, &self.query).clicked() {
                    clicked = Some(*place);
                }
            }
        });
        if let Some(place) = clicked {
            self.visit(place, true);
        }
    }
}

/// A result's page and section, over its text from shortly before the first word of the search.
fn result_row(ui: &mut Ui, manual: &Manual, place: ManualPlace, query: &str) -> egui::Response {
    const BYTES_BEFORE: usize = 50;
    let page = &manual.pages[place.page];
    let title = format!("{} › {}", page.title, page.section_of(place.block));
    let is_heading = matches!(page.blocks[place.block], PageBlock::Heading { .. });
    let text = page.blocks.get(place.block + usize::from(is_heading)).map(PageBlock::text).unwrap_or_default();
    let word = query.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
    let found = text.to_ascii_lowercase().find(&word).filter(|_| !is_heading).unwrap_or(0);
    let excerpt = match text[..text.floor_char_boundary(found.saturating_sub(BYTES_BEFORE))].rfind(' ') {
        Some(start) => format!("…{}", &text[start..]),
        None => text,
    };

    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), RESULT_HEIGHT), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ListItem, true, &title));
    let colors = palette(ui);
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 0.0, colors.band);
    }
    let (upper, lower) = rect.shrink2(vec2(14.0, 4.0)).split_top_bottom_at_fraction(0.5);
    elided(ui, upper, Align::Min, &title, theme::body(), colors.accent);
    elided(ui, lower, Align::Min, &excerpt, theme::body(), colors.weak);
    response
}
