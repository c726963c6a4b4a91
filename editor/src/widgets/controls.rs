//! Small controls and layouts, so that every panel looks alike.

use egui::cache::FramePublisher;
use egui::{Align, Align2, Button, Color32, Id, Key, Layout, Rect, Response, RichText, Sense, TextEdit, Ui, vec2};
use lucide_icons::Icon;

use crate::theme::{self, ROW_HEIGHT, palette};

/// An icon and a text as one string.
pub fn labelled(icon: Icon, text: &str) -> String {
    format!("{}  {text}", icon.unicode())
}

/// A message of the engine with quotation marks for its backticks, which suit only a terminal.
pub fn quoted(text: &str) -> String {
    text.replace('`', "'")
}

/// A button with an icon and a text. The accessible name is the text alone.
pub fn labelled_button(ui: &mut Ui, icon: Icon, text: &str) -> Response {
    ui.button(labelled(icon, text)).accessible_name(text)
}

/// A square button with `name` as its tooltip.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    icon_toggle(ui, icon, name, false).on_hover_text(name)
}

/// A square button that is highlighted while `is_on`.
pub fn icon_toggle(ui: &mut Ui, icon: Icon, name: &str, is_on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ROW_HEIGHT, ROW_HEIGHT), Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, ui.is_enabled(), is_on, name));
    let colors = palette(ui);
    if is_on || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, theme::RADIUS, if is_on { colors.selection } else { colors.hovered });
    }
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        icon.unicode(),
        egui::FontId::proportional(14.0),
        if is_on { colors.accent } else { colors.text },
    );
    response
}

/// A button in the accent colour.
pub fn primary_button(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(RichText::new(text).color(palette(ui).on_accent)).fill(palette(ui).accent))
}

/// A pill with a name, which a click removes.
pub fn chip(ui: &mut Ui, text: &str) -> Response {
    let name = format!("Remove {text}");
    ui.add(Button::new(format!("{text} {}", Icon::X.unicode())).corner_radius(ROW_HEIGHT / 2.0))
        .accessible_name(&name)
        .on_hover_text(name)
}

/// More of a text than any row has room for. Laying out the rest would cost time and show nothing.
fn start_of(text: &str) -> &str {
    const MAX_ROW_BYTES: usize = 2048;
    &text[..text.floor_char_boundary(MAX_ROW_BYTES)]
}

/// Draws text in `rect`, with an ellipsis if it does not fit.
pub fn elided(ui: &Ui, rect: Rect, align: Align, text: &str, font: egui::FontId, color: Color32) {
    let mut job = egui::text::LayoutJob::simple_singleline(start_of(text).replace('\n', " "), font, color);
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width().max(1.0));
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect).min, galley, color);
}

/// The width of a row's faint note, limited so that the row's text keeps nearly half.
pub(super) fn note_width(ui: &Ui, note: &str, line: Rect) -> f32 {
    (ui.painter().layout_no_wrap(start_of(note).into(), theme::small(), palette(ui).weak).size().x + 1.0)
        .min(line.width() * 0.55)
}

/// A row of a list: an icon, a text, and a faint note at the right.
pub fn list_row(ui: &mut Ui, (icon, color): (Icon, Color32), text: &str, note: &str, is_current: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::ListItem, true, is_current, start_of(text)));
    let colors = palette(ui);
    let inside = rect.shrink2(vec2(8.0, 0.0));
    if is_current || response.hovered() {
        ui.painter().rect_filled(rect, 0.0, if is_current { colors.selection } else { colors.band });
    }
    let note_width = note_width(ui, note, inside);
    elided(ui, inside, Align::Min, &icon.unicode().to_string(), theme::body(), color);
    elided(ui, inside.with_min_x(inside.max.x - note_width), Align::Max, note, theme::small(), colors.weak);
    elided(
        ui,
        inside.with_min_x(inside.min.x + 20.0).with_max_x(inside.max.x - note_width - 4.0),
        Align::Min,
        text,
        theme::body(),
        colors.text,
    );
    response
}

/// Selects a range of characters in the text box with this id.
pub fn select_text(context: &egui::Context, id: Id, characters: std::ops::Range<usize>) {
    let mut state = TextEdit::load_state(context, id).unwrap_or_default();
    let [start, end] = [characters.start, characters.end].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(context, id);
}

/// Shows `contents` within a panel's usual margin.
pub fn padded<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    egui::Frame::NONE.inner_margin(8).show(ui, contents).inner
}

/// A row of controls at the top of a panel.
pub fn toolbar(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::NONE.inner_margin(egui::Margin::symmetric(6, 4)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.horizontal(contents);
    });
    ui.add_space(-ui.spacing().item_spacing.y);
}

/// What an empty panel shows: an icon, and advice on what to do next.
pub fn empty_state(ui: &mut Ui, icon: Icon, advice: &str) {
    padded(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.add_space(8.0);
            ui.label(RichText::new(icon.unicode()).size(22.0).weak());
            ui.label(RichText::new(advice).weak());
        })
    });
}

/// A text box with a search icon and `name` as its hint.
pub fn search_box(ui: &mut Ui, text: &mut String, name: &str, width: f32) -> Response {
    let hint = labelled(Icon::Search, name);
    ui.add_sized([width, ROW_HEIGHT], TextEdit::singleline(text).hint_text(hint).align(egui::Align2::LEFT_CENTER))
        .accessible_name(name)
}

/// A text box that fills the remaining width. Returns the text once Enter or leaving the box confirms it.
pub fn text_field(ui: &mut Ui, name: &str, value: &str, hint: &str, is_multiline: bool) -> Option<String> {
    let id = ui.make_persistent_id(name);
    let mut typed = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| value.to_owned());
    let edit = if is_multiline {
        TextEdit::multiline(&mut typed).desired_rows(2)
    } else {
        TextEdit::singleline(&mut typed).align(egui::Align2::LEFT_CENTER)
    };
    let response = ui
        .add(edit.id(id).hint_text(hint.to_owned()).desired_width(ui.available_width()).min_size(vec2(0.0, ROW_HEIGHT)))
        .accessible_name(name);
    if response.has_focus() {
        if response.changed() {
            ui.data_mut(|data| data.insert_temp(id, typed));
        }
        return None;
    }
    let was_typed = ui.data_mut(|data| data.remove_temp::<String>(id)).is_some() || response.changed();
    (was_typed && typed != value && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(typed)
}

/// A label with its control, in columns that all rows share. Returns the label.
pub fn row(ui: &mut Ui, label: &str, color: Option<Color32>, control: impl FnOnce(&mut Ui)) -> Response {
    let panel = ui.clip_rect().x_range();
    let left = ui.cursor().left();
    let width = (panel.min + (panel.span() * 0.38).clamp(84.0, 150.0) - left).clamp(56.0, 150.0);
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    let line = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Min), |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::CLICK);
        elided(ui, rect, Align::Min, label, theme::body(), color.unwrap_or(palette(ui).weak));
        control(ui);
        response
    });
    line.inner
}

/// A heading over a body that folds away. `tools` go at the heading's right end.
pub fn section(
    ui: &mut Ui,
    title: &str,
    is_open_at_first: bool,
    tools: impl FnOnce(&mut Ui),
    body: impl FnOnce(&mut Ui),
) -> Response {
    let id: Id = ui.make_persistent_id(title);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT + 2.0), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{title} section")));
    // The id depends on the title alone, so that a section stays folded as the selection changes.
    let fold = Id::unique(("section", title));
    let is_open = ui.data(|data| data.get_temp(fold)).unwrap_or(is_open_at_first) != response.clicked();
    ui.data_mut(|data| data.insert_temp(fold, is_open));
    ui.painter().rect_filled(rect, theme::RADIUS, palette(ui).band);
    let mut end = ui.new_child(
        egui::UiBuilder::new().id_salt(id).max_rect(rect.shrink(1.0)).layout(Layout::right_to_left(Align::Center)),
    );
    tools(&mut end);
    let heading = labelled(if is_open { Icon::ChevronDown } else { Icon::ChevronRight }, title);
    elided(
        ui,
        rect.shrink2(vec2(5.0, 0.0)).with_max_x(end.min_rect().left()),
        Align::Min,
        &heading,
        theme::body(),
        palette(ui).strong,
    );
    if is_open {
        ui.push_id(id, |ui| {
            egui::Frame::NONE.inner_margin(egui::Margin { left: 0, right: 0, top: 0, bottom: 4 }).show(ui, body)
        });
    }
    response
}

/// What `make` gave when this was first drawn. It is dropped after a frame in which it is not drawn.
pub fn while_shown<T: Clone + Send + Sync + 'static>(ui: &Ui, id: Id, make: impl FnOnce() -> T) -> T {
    let kept = ui.memory_mut(|memory| memory.caches.cache::<FramePublisher<Id, T>>().get(&id).cloned());
    let value = kept.unwrap_or_else(make);
    ui.memory_mut(|memory| memory.caches.cache::<FramePublisher<Id, T>>().set(id, value.clone()));
    value
}
