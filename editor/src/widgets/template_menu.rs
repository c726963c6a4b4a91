//! The list beside a template, which puts a tag or a placeholder at the caret.

use std::ops::Range;

use egui::{Id, TextEdit, Ui};
use lucide_icons::Icon;
use weft_engine::prelude::*;
use weft_engine::sim::FieldPath;

use super::form::Form;
use super::{PickerEntry, Thumbnail, icon_button, popup, search_long_list};

/// What goes before the selected text, and what after it.
type Insertion = (String, &'static str);

/// Names the memory of a text box's selection.
const SELECTION: &str = "selection";
/// The label, the start and the end of each tag.
const TAGS: [(&str, &str, &str); 7] = [
    ("Colour", "[color=#ffcc00]", "[/color]"),
    ("Bold", "[b]", "[/b]"),
    ("Italic", "[i]", "[/i]"),
    ("Wave", "[wave]", "[/wave]"),
    ("Shake", "[shake]", "[/shake]"),
    ("Typing speed", "[speed=0.5]", "[/speed]"),
    ("Typing pause", "[pause=0.5]", ""),
];
/// The label and the pattern of each number format.
const FORMATS: [(&str, &str); 7] = [
    ("Rounded: 3", "0"),
    ("Two decimals: 2.50", "0.00"),
    ("Leading zeros: 007", "000"),
    ("Thousands: 1,250", "#,##0"),
    ("Percent: 75%", "0%"),
    ("With a sign: +3", "+0"),
    ("Time: 1:05", "m:ss"),
];

impl Form<'_> {
    /// Shows the button of the list. Returns the template with what was chosen. Call it in the text box's `Ui`.
    pub(super) fn template_menu(&self, ui: &mut Ui, value: Option<&Value>) -> Option<Value> {
        let template = value?.as_text()?;
        let id = ui.make_persistent_id(self.name());
        let Range { start, end } = selection(ui, id, template);
        let (before, inside, after) = (&template[..start], &template[start..end], &template[end..]);

        let button = icon_button(ui, Icon::Braces, &format!("Insert into {}", self.name()));
        let entries = || self.insertions(last_field(before).map(|(_, path)| path));
        let (opening, closing) = popup(&button, |ui| search_long_list(ui, self.sources, entries))?;
        let head = match last_field(before) {
            Some((head, path)) if opening.starts_with(':') => format!("{head}{{{path}{opening}}}{inside}"),
            _ => [before, &opening, inside].concat(),
        };
        let text = [&head, closing, after].concat();
        ui.data_mut(|data| data.insert_temp(id.with(SELECTION), (text.clone(), head.len()..head.len())));
        Some(Value::Text(text.into()))
    }

    /// `last_path` is that of the placeholder before the caret, which can take a format if it is a number.
    fn insertions(&self, last_path: Option<&str>) -> Vec<PickerEntry<Insertion>> {
        let model = self.sources.model;
        let entry = |text: String, label: &str, kind: &str| PickerEntry::new((text, ""), label).noted(kind);
        let type_of = |path: &str| Some(FieldPath::parse(path).ok()?.resolve(&model.schemas).ok()??.ty);
        let mut entries = Vec::new();
        if matches!(last_path.and_then(type_of), Some(FieldType::Int | FieldType::Float)) {
            entries.extend(FORMATS.map(|(label, pattern)| entry(format!(":{pattern}"), label, "format")));
        }
        entries.extend(TAGS.map(|(label, start, end)| PickerEntry::new((start.to_owned(), end), label).noted("style")));
        for path in self.field_paths() {
            let needs_message = path.starts_with("msg.") || path.starts_with("other.");
            if !needs_message
                && matches!(
                    type_of(&path),
                    Some(FieldType::Int | FieldType::Float | FieldType::Text | FieldType::Enum(_))
                )
            {
                entries.push(entry(format!("{{{path}}}"), &path, "field"));
            }
        }
        for key in model.translations().keys().into_iter().filter(|key| !key.starts_with('-')) {
            entries.push(entry(format!("{{@{key}}}"), key, "translation"));
        }
        for action in model.game.actions.keys() {
            entries.push(entry(format!("{{key:{action}}}"), action, "control"));
        }
        for path in model.sheets().keys().filter(|path| path.starts_with("assets/")) {
            let icon = entry(format!("[icon={path}]"), path.trim_start_matches("assets/"), "icon");
            entries.push(icon.pictured(Thumbnail::Asset(path.clone())));
        }
        entries
    }
}

/// The bytes of `template` that were last selected in the box `id`, or else its end. A box drops its selection as it
/// loses the focus, so that is remembered here, with the text that it belongs to.
fn selection(ui: &Ui, id: Id, template: &str) -> Range<usize> {
    let memory = id.with(SELECTION);
    if ui.memory(|memory| memory.has_focus(id))
        && let Some(range) = TextEdit::load_state(ui.ctx(), id).and_then(|state| state.cursor.char_range())
    {
        let typed = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| template.to_owned());
        let byte = |letter: usize| typed.char_indices().nth(letter).map_or(typed.len(), |(byte, _)| byte);
        let letters = range.as_sorted_char_range();
        let bytes = byte(letters.start.0)..byte(letters.end.0);
        ui.data_mut(|data| data.insert_temp(memory, (typed, bytes)));
    }
    let known = ui.data(|data| data.get_temp::<(String, Range<usize>)>(memory));
    known.filter(|(text, _)| text == template).map_or(template.len()..template.len(), |(_, bytes)| bytes)
}

/// If `text` ends in a placeholder, what stands before that, and its path with no format.
fn last_field(text: &str) -> Option<(&str, &str)> {
    let (head, placeholder) = text.strip_suffix('}')?.rsplit_once('{')?;
    Some((head, placeholder.split(':').next()?))
}
