//! The lists of keys and of languages.

use weft_engine::prelude::{Name, Record};

use super::reordering::visual_order;
use crate::document::Model;
use crate::widgets::picker::PickerEntry;

/// Each key as the placeholder that shows it, with its text in the game's language.
pub fn key_entries(model: &Model, present: &str) -> impl Iterator<Item = PickerEntry<Option<Name>>> {
    model.translations().keys().into_iter().map(move |key| {
        let text = model.translate("", key, &Record::default()).map(|text| text.to_string()).unwrap_or_default();
        let first_line = visual_order(text.lines().next().unwrap_or_default(), false);
        // The key that is there already keeps its values.
        let is_current = present.strip_prefix(&format!("{{@{key}")).is_some_and(|rest| rest.starts_with([' ', '}']));
        let template = if is_current { present.into() } else { format!("{{@{key}}}").into() };
        PickerEntry { is_current, ..PickerEntry::new(Some(template), key.as_str()).explained(&first_line) }
    })
}

/// Each of the project's languages, as its code.
pub fn language_entries(model: &Model) -> impl Iterator<Item = PickerEntry<Name>> {
    let codes = model.translations().languages().iter().map(|language| &language.code);
    codes.map(|code| PickerEntry::new(code.clone(), model.language_label(code)))
}
