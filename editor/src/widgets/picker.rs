//! Searchable lists to choose from.

use std::sync::{Arc, Mutex, PoisonError};

use egui::{Align, Key, Modifiers, Popup, PopupCloseBehavior, Rect, Response, ScrollArea, Sense, Ui, vec2};
use lucide_icons::Icon;

use super::controls::{note_width, while_shown};
use super::{Thumbnail, elided, search_box};
use crate::theme::{self, ROW_HEIGHT, palette};

const VISIBLE_ROWS: f32 = 12.0;
/// What a line of help adds to the height of a row.
const HELP_HEIGHT: f32 = 14.0;

/// One choice of a list.
pub struct PickerEntry<T> {
    pub value: T,
    pub label: String,
    /// Shown faintly at the right.
    pub note: String,
    /// A line under the label.
    pub help: String,
    pub picture: Option<Thumbnail>,
    /// The list opens with its cursor on this entry.
    pub is_current: bool,
}

impl<T> PickerEntry<T> {
    /// An entry with no note and no thumbnail.
    pub fn new(value: T, label: impl Into<String>) -> Self {
        Self { value, label: label.into(), note: String::new(), help: String::new(), picture: None, is_current: false }
    }

    /// Adds a faint note.
    pub fn noted(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// Adds a line of help.
    pub fn explained(self, help: &str) -> Self {
        Self { help: help.replace('`', ""), ..self }
    }

    /// Adds a thumbnail.
    pub fn pictured(self, picture: Thumbnail) -> Self {
        Self { picture: Some(picture), ..self }
    }
}

/// A button that fills the remaining width, and shows the current choice.
pub fn dropdown(ui: &mut Ui, name: &str, text: &str, picture: Option<(Thumbnail, super::FormSources<'_>)>) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width().max(ROW_HEIGHT), ROW_HEIGHT), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, name));
    let colors = palette(ui);
    let mut inside = rect.shrink2(vec2(5.0, 0.0));
    ui.painter().rect_filled(rect, theme::RADIUS, ui.style().interact(&response).bg_fill);
    if let Some((picture, sources)) = picture {
        sources.paint(ui, &picture, Rect::from_min_size(rect.min, vec2(ROW_HEIGHT, ROW_HEIGHT)).shrink(2.0));
        inside.min.x += ROW_HEIGHT - 2.0;
    }
    elided(ui, inside, Align::Max, &Icon::ChevronDown.unicode().to_string(), theme::small(), colors.weak);
    elided(ui, inside.with_max_x(inside.max.x - 12.0), Align::Min, text, theme::body(), colors.text);
    response
}

/// Shows `contents` under a button that was clicked, until they return a value.
pub fn popup<T>(button: &Response, contents: impl FnOnce(&mut Ui) -> Option<T>) -> Option<T> {
    let shown = Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(button.rect.width().max(240.0));
        contents(ui).inspect(|_| ui.close())
    });
    shown?.inner
}

/// A search box over a list. The arrow keys move through it, and Enter chooses.
pub fn search_list<T>(ui: &mut Ui, sources: super::FormSources<'_>, entries: Vec<PickerEntry<T>>) -> Option<T> {
    search_or_new(ui, sources, entries, |_| None)
}

/// Like [`search_list`] for a list that grows with a world. The entries are made once, when the list opens.
pub fn search_long_list<T: Clone + Send + 'static>(
    ui: &mut Ui,
    sources: super::FormSources<'_>,
    entries: impl FnOnce() -> Vec<PickerEntry<T>>,
) -> Option<T> {
    let list = while_shown(ui, ui.make_persistent_id("entries"), || Arc::new(Mutex::new(SearchedList::new(entries()))));
    let mut list = list.lock().unwrap_or_else(PoisonError::into_inner);
    show_list(ui, sources, &mut list, |_| None).map(|index| list.entries[index].value.clone())
}

/// Like [`search_list`], with a last entry that `new` makes from the typed text, unless an entry has that label.
pub fn search_or_new<T>(
    ui: &mut Ui,
    sources: super::FormSources<'_>,
    entries: Vec<PickerEntry<T>>,
    new: impl FnOnce(&str) -> Option<PickerEntry<T>>,
) -> Option<T> {
    let mut list = SearchedList::new(entries);
    show_list(ui, sources, &mut list, new).map(|index| list.entries.swap_remove(index).value)
}

/// Entries, and those that fit the last query.
struct SearchedList<T> {
    entries: Vec<PickerEntry<T>>,
    has_help: bool,
    /// In lower case.
    query: String,
    /// Indices of entries, the best first.
    fitting: Vec<usize>,
}

impl<T> SearchedList<T> {
    fn new(entries: Vec<PickerEntry<T>>) -> Self {
        let has_help = entries.iter().any(|entry| !entry.help.is_empty());
        Self { has_help, query: String::new(), fitting: (0..entries.len()).collect(), entries }
    }

    fn search(&mut self, query: &str) {
        let wanted = query.to_lowercase();
        if wanted == self.query {
            return;
        }
        let rank = |(index, entry): (usize, &PickerEntry<T>)| {
            let label = entry.label.to_lowercase();
            let fits =
                wanted.split_whitespace().all(|word| label.contains(word) || entry.note.eq_ignore_ascii_case(word));
            let is_named = !entry.help.is_empty() && entry.note == wanted;
            let is_exact = is_named || wanted.is_empty();
            fits.then(|| {
                (!is_exact && !label.starts_with(&wanted), if is_exact { 0 } else { entry.label.len() }, index)
            })
        };
        let mut ranked: Vec<_> = self.entries.iter().enumerate().filter_map(rank).collect();
        ranked.sort_unstable();
        self.fitting = ranked.into_iter().map(|(.., index)| index).collect();
        self.query = wanted;
    }
}

/// Returns the index of the entry that is chosen.
fn show_list<T>(
    ui: &mut Ui,
    sources: super::FormSources<'_>,
    list: &mut SearchedList<T>,
    new: impl FnOnce(&str) -> Option<PickerEntry<T>>,
) -> Option<usize> {
    let id = ui.make_persistent_id("search");
    let pass = ui.ctx().cumulative_frame_nr();
    let kept = ui.data(|data| data.get_temp::<(String, usize, u64)>(id)).filter(|(.., last)| last + 1 >= pass);
    let is_fresh = kept.is_none();
    let (mut query, mut cursor, _) = kept
        .unwrap_or_else(|| (String::new(), list.entries.iter().position(|entry| entry.is_current).unwrap_or(0), pass));
    let [down, up, enter] = [Key::ArrowDown, Key::ArrowUp, Key::Enter]
        .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
    let search = search_box(ui, &mut query, "Search", ui.available_width());
    // The box gets the keyboard a frame after it appears, and what is typed meanwhile must not be lost.
    if !search.has_focus() {
        let typed = |event: &egui::Event| if let egui::Event::Text(text) = event { Some(text.clone()) } else { None };
        query.extend(ui.input(|input| input.events.iter().filter_map(typed).collect::<Vec<_>>()));
        super::select_text(ui.ctx(), search.id, query.chars().count()..query.chars().count());
    }
    search.request_focus();

    let (height, rows) = if list.has_help { (ROW_HEIGHT + HELP_HEIGHT, 8.0) } else { (ROW_HEIGHT, VISIBLE_ROWS) };
    list.search(&query);
    if let Some(entry) = new(query.trim())
        && !entry.label.is_empty()
        && list.entries.iter().all(|known| known.label != query.trim())
    {
        list.fitting.push(list.entries.len());
        list.entries.push(entry);
    }
    let SearchedList { entries, fitting, .. } = list;
    cursor = if search.changed() {
        0
    } else {
        (cursor + usize::from(down)).saturating_sub(up.into()).min(fitting.len().saturating_sub(1))
    };
    ui.data_mut(|data| data.insert_temp(id, (query, cursor, pass)));

    let mut chosen = (enter && !fitting.is_empty()).then_some(cursor);
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut area =
        ScrollArea::vertical().max_height(height * rows).min_scrolled_height(height * rows.min(fitting.len() as f32));
    if down || up || is_fresh || search.changed() {
        area = area.vertical_scroll_offset(((cursor as f32 - rows / 2.0) * height).max(0.0));
    }
    area.show_rows(ui, height, fitting.len(), |ui, range| {
        for index in range {
            if entry_row(ui, sources, &entries[fitting[index]], height, index == cursor).clicked() {
                chosen = Some(index);
            }
        }
    });
    if fitting.is_empty() {
        ui.weak("Nothing fits");
    }
    chosen.map(|index| fitting[index])
}

fn entry_row<T>(
    ui: &mut Ui,
    sources: super::FormSources<'_>,
    entry: &PickerEntry<T>,
    height: f32,
    is_current: bool,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ListBoxOption, true, &entry.label));
    let colors = palette(ui);
    let mut inside = rect.shrink2(vec2(6.0, 0.0));
    if is_current || response.hovered() {
        ui.painter().rect_filled(rect, theme::RADIUS, if is_current { colors.selection } else { colors.control });
    }
    if let Some(picture) = &entry.picture {
        sources.paint(ui, picture, Rect::from_min_size(rect.min, vec2(height, height)).shrink(2.0));
        inside.min.x += height - 2.0;
    }
    if !entry.help.is_empty() {
        let help = inside.with_min_y(inside.min.y + ROW_HEIGHT - 4.0);
        elided(ui, help, Align::Min, &entry.help, theme::small(), colors.weak);
        inside.max.y = inside.min.y + ROW_HEIGHT;
    }
    let note_width = note_width(ui, &entry.note, inside);
    elided(ui, inside.with_min_x(inside.max.x - note_width), Align::Max, &entry.note, theme::small(), colors.weak);
    elided(ui, inside.with_max_x(inside.max.x - note_width), Align::Min, &entry.label, theme::body(), colors.text);
    response
}
