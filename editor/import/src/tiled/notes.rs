//! Notes on single values, which say where in which file the value is.

use std::path::Path;

use serde_json::Value as Json;

use crate::common::json::JsonExt;
use crate::common::output::Import;

/// A script can write the same mistake into each of 100,000 objects.
const MAX_NOTES: usize = 500;
const MAX_QUOTED_CHARS: usize = 60;

/// Adds a note on something at `place`, unless there are too many to read already.
pub fn note_at(place: &str, text: &str, import: &mut Import) {
    if import.notes.len() < MAX_NOTES {
        import.note(format!("{place}: {text}"));
    } else {
        import.note(format!("Only the first {MAX_NOTES} notes on single values are listed"));
    }
}

/// The place that is a whole file.
pub fn file_place(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into()
}

/// The place of a layer, an object or another `part` that is `within` a place, with the id and the name that it has.
pub fn part_place(within: &str, kind: &str, part: &Json) -> String {
    let name = part.text("name");
    let mut place = format!("{within}, {kind}");
    if part.has("id") && (kind != "layer" || name.is_empty()) {
        place += &format!(" {}", plain_text(&part["id"]));
    }
    if !name.is_empty() {
        place += &format!(" {}", quoted(name));
    }
    place
}

/// A value as its file spells it, with no quotes around text.
pub fn plain_text(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The start of a text, on one line.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(MAX_QUOTED_CHARS).collect();
    let ellipsis = if start.len() < text.len() { "…" } else { "" };
    format!("`{}{ellipsis}`", start.replace(char::is_control, " "))
}
