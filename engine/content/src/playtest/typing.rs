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
