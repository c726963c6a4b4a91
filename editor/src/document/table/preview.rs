//! Short texts for values of any size, since a script may keep a whole map in one field.

use weft_engine::prelude::Value;

use super::cells::cell_text;

/// A list or record with more values than this inside it is shown as a count.
const MAX_PREVIEW_VALUES: usize = 64;
const MAX_PREVIEW_CHARS: usize = 200;

/// Whether more than `limit` values lie inside `value`, at any depth. It looks at no more than that many.
pub fn holds_more_than(value: &Value, limit: usize) -> bool {
    fn room_after(value: &Value, room: usize) -> Option<usize> {
        let count = |room: usize, inner| room_after(inner, room.checked_sub(1)?);
        match value {
            Value::List(items) => items.iter().try_fold(room, count),
            Value::Record(record) => record.values().try_fold(room, count),
            _ => Some(room),
        }
    }
    room_after(value, limit).is_none()
}

/// The size of a list or a record in words, such as `256 items`.
pub fn count_text(value: &Value) -> String {
    let (count, noun) = match value {
        Value::Record(record) => (record.len(), "named value"),
        _ => (value.as_list().map_or(0, <[_]>::len), "item"),
    };
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A value's text for reading: a large list or record is its count, and a long text is cut.
pub fn preview(value: &Value) -> String {
    let cut = |text: &str| match text.char_indices().nth(MAX_PREVIEW_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    };
    match value {
        Value::Text(text) => cut(text),
        _ if holds_more_than(value, MAX_PREVIEW_VALUES) => count_text(value),
        _ => cut(&cell_text(value)),
    }
}

#[cfg(test)]
mod tests {
    use weft_engine::prelude::Record;

    use super::*;

    #[test]
    fn a_large_value_is_previewed_as_its_count_and_a_long_text_is_cut() {
        let list = |item: Value, count| Value::List(std::iter::repeat_n(item, count).collect());
        // Its lists are shared, and a walk through all of its values would never end.
        let vast = (0..8).fold(Value::Int(1), |inner, _| list(inner, 256));
        assert_eq!(preview(&list(Value::Int(1), 3)), "[1,1,1]");
        assert_eq!(preview(&vast), "256 items");
        assert_eq!(preview(&Value::Record(Record::from([("grid", vast)]))), "1 named value");
        assert_eq!(preview(&"é".repeat(999).as_str().into()), "é".repeat(MAX_PREVIEW_CHARS) + "…");
    }
}
