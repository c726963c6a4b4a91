//! What a player types, and on which kind of device.

use weft_data::schema::Name;
use weft_derive::Field;

/// The kind of device that a seat has used last.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceKind {
    /// Keys and a mouse.
    Keyboard,
    /// A gamepad.
    Pad,
    /// A touch screen.
    Touch,
}

/// One step of typing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TextEdit {
    /// Typed, pasted or committed text. It replaces the selection, and ends a composition.
    Insert(Name),
    /// What an input method shows before it commits. The empty text ends the composition.
    Compose(Name),
    /// Moves the caret, and drops the selection.
    Move(CaretMove),
    /// Moves the caret, and selects what it passes.
    Select(CaretMove),
    /// Erases the selection, or else as far as the caret would move.
    Erase(CaretMove),
    /// Selects the whole text.
    SelectAll,
    /// Enter.
    Submit,
}

impl TextEdit {
    /// Each edit that holds no text, with its name in a playtest.
    pub const KEYS: &[(&str, Self)] = &[
        ("move_back", Self::Move(CaretMove::Back)),
        ("move_forward", Self::Move(CaretMove::Forward)),
        ("move_word_back", Self::Move(CaretMove::WordBack)),
        ("move_word_forward", Self::Move(CaretMove::WordForward)),
        ("move_start", Self::Move(CaretMove::Start)),
        ("move_end", Self::Move(CaretMove::End)),
        ("select_back", Self::Select(CaretMove::Back)),
        ("select_forward", Self::Select(CaretMove::Forward)),
        ("select_word_back", Self::Select(CaretMove::WordBack)),
        ("select_word_forward", Self::Select(CaretMove::WordForward)),
        ("select_start", Self::Select(CaretMove::Start)),
        ("select_end", Self::Select(CaretMove::End)),
        ("erase_back", Self::Erase(CaretMove::Back)),
        ("erase_forward", Self::Erase(CaretMove::Forward)),
        ("erase_word_back", Self::Erase(CaretMove::WordBack)),
        ("erase_word_forward", Self::Erase(CaretMove::WordForward)),
        ("erase_start", Self::Erase(CaretMove::Start)),
        ("erase_end", Self::Erase(CaretMove::End)),
        ("select_all", Self::SelectAll),
        ("submit", Self::Submit),
    ];

    /// Its name in [`TextEdit::KEYS`], unless it holds text.
    pub fn key_name(&self) -> Option<&'static str> {
        Self::KEYS.iter().find(|(_, edit)| edit == self).map(|(name, _)| *name)
    }
}

/// Where the caret goes, in the order of the text.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaretMove {
    /// One letter back.
    Back,
    /// One letter on.
    Forward,
    /// To the start of the word before it.
    WordBack,
    /// To the end of the word after it.
    WordForward,
    /// Before the first letter.
    Start,
    /// After the last letter.
    End,
}
