//! The keys of the on-screen keyboard, and where they are in the view.

use glam::Vec2;
use unicode_segmentation::UnicodeSegmentation;
use weft_data::draw::Rect;
use weft_data::schema::{Entity, Name};

use super::text_field::{AcceptedText, TextField};
use crate::text::TextScope;

const LATIN_KEYS: &str = "1234567890\nqwertyuiop\nasdfghjkl'\nzxcvbnm,.-";
const MAX_ROWS: usize = 12;
const MAX_KEYS_IN_ROW: usize = 24;

/// What a key does.
#[derive(Clone, PartialEq)]
pub(crate) enum KeyCap {
    Letter(Name),
    Shift,
    Space,
    Erase,
    Done,
}

/// A keyboard at the bottom of the view, in view coordinates.
pub(crate) struct OnScreenKeyboard {
    pub area: Rect,
    /// Where the text shows, since the keyboard may cover its field.
    pub line: Rect,
    pub keys: Vec<(KeyCap, Rect)>,
}

impl OnScreenKeyboard {
    pub fn of(scope: &TextScope<'_>, entity: Entity, field: &TextField, view: Vec2) -> Self {
        let rows = rows_of(scope, entity, field);
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0).max(4) as f32;
        let lines = rows.len() as f32 + 1.0;
        let height = (view.y * 0.66 / lines).min(view.x / (columns + 1.0)).floor().max(1.0);
        let width = (view.x / (columns + 1.0)).min(height * 1.4).floor();
        let (size, margin) = (Vec2::new(width * columns, height * lines), (height / 6.0).ceil());
        let corner = Vec2::new(((view.x - size.x) / 2.0).floor(), view.y - size.y - 2.0 * margin);
        let cell = |row: usize, column: usize, count: usize| {
            let key_size = Vec2::new(size.x / count as f32, height);
            let min = corner + key_size * Vec2::new(column as f32, row as f32);
            Rect { min: min.round(), max: (min + key_size).round() }.grown(Vec2::splat(-(margin / 3.0).ceil()))
        };
        let mut keys = Vec::new();
        for (row, caps) in rows.iter().enumerate() {
            keys.extend(caps.iter().enumerate().map(|(column, cap)| (cap.clone(), cell(row + 1, column, caps.len()))));
        }
        Self { area: Rect { min: corner, max: corner + size }.grown(Vec2::splat(margin)), line: cell(0, 0, 1), keys }
    }
}

fn rows_of(scope: &TextScope<'_>, entity: Entity, field: &TextField) -> Vec<Vec<KeyCap>> {
    let (usual, last_row) = match field.accepts {
        AcceptedText::Any => (LATIN_KEYS, vec![KeyCap::Shift, KeyCap::Space, KeyCap::Erase, KeyCap::Done]),
        AcceptedText::LettersAndDigits => {
            ("1234567890\nqwertyuiop\nasdfghjkl\nzxcvbnm", vec![KeyCap::Shift, KeyCap::Erase, KeyCap::Done])
        }
        AcceptedText::Digits => ("12345\n67890", vec![KeyCap::Erase, KeyCap::Done]),
        AcceptedText::Number => ("12345-\n67890.", vec![KeyCap::Erase, KeyCap::Done]),
    };
    let own = scope.fill(entity, &field.keys);
    let letters = if own.trim().is_empty() { usual } else { &own };
    let cap =
        |letter: &str| KeyCap::Letter(if field.types_capitals { letter.to_uppercase().into() } else { letter.into() });
    let row = |line: &str| {
        Vec::from_iter(line.graphemes(true).filter(|letter| *letter != " ").take(MAX_KEYS_IN_ROW).map(cap))
    };
    letters.lines().map(row).filter(|row| !row.is_empty()).take(MAX_ROWS).chain([last_row]).collect()
}
