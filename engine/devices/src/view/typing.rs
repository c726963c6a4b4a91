//! Turns egui's keys and text events into steps of typing.

use egui::{Event, ImeEvent, Key, Modifiers};
use weft_content::{CaretMove, TextEdit};

/// A longer paste is cut off here, so that a clipboard full of text does not end up in a recording.
const MAX_PASTED_LETTERS: usize = 4096;

/// What a key or an input method asks of the field that is edited.
#[derive(Clone)]
pub(super) enum TypingCommand {
    Edit(TextEdit),
    Copy,
    Cut,
    /// The clipboard's text then arrives as an event of its own.
    AskForPaste,
}

/// The commands of an event that is no key.
pub(super) fn commands_of(event: &Event) -> Vec<TypingCommand> {
    let erase = |way, count: usize| std::iter::repeat_n(TextEdit::Erase(way), count.min(MAX_PASTED_LETTERS));
    let edits = match event {
        Event::Copy => return vec![TypingCommand::Copy],
        Event::Cut => return vec![TypingCommand::Cut],
        Event::Text(text) | Event::Paste(text) | Event::Ime(ImeEvent::Commit(text)) if !text.is_empty() => {
            vec![TextEdit::Insert(text.chars().take(MAX_PASTED_LETTERS).collect())]
        }
        Event::Ime(ImeEvent::Commit(text) | ImeEvent::Preedit { text, .. }) => vec![TextEdit::Compose(text.into())],
        Event::Ime(ImeEvent::DeleteSurrounding { before_chars, after_chars }) => {
            erase(CaretMove::Back, *before_chars).chain(erase(CaretMove::Forward, *after_chars)).collect()
        }
        _ => Vec::new(),
    };
    edits.into_iter().map(TypingCommand::Edit).collect()
}

/// What a key does in a field, if it edits.
pub(super) fn command_of_key(key: Key, modifiers: Modifiers) -> Option<TypingCommand> {
    // A page gets the clipboard's shortcuts as events too.
    let has_clipboard_keys = !cfg!(target_family = "wasm");
    let way = |letter, word, line| {
        if modifiers.mac_cmd {
            line
        } else if modifiers.ctrl || modifiers.alt {
            word
        } else {
            letter
        }
    };
    let back = way(CaretMove::Back, CaretMove::WordBack, CaretMove::Start);
    let forward = way(CaretMove::Forward, CaretMove::WordForward, CaretMove::End);
    let go = if modifiers.shift { TextEdit::Select } else { TextEdit::Move };
    // AltGr counts as Ctrl and Alt, and types letters.
    let is_command = modifiers.command && !modifiers.alt;
    Some(TypingCommand::Edit(match key {
        Key::C | Key::Insert if is_command && has_clipboard_keys => return Some(TypingCommand::Copy),
        Key::X if is_command && has_clipboard_keys => return Some(TypingCommand::Cut),
        Key::V if is_command && has_clipboard_keys => return Some(TypingCommand::AskForPaste),
        Key::Insert if modifiers.shift && has_clipboard_keys => return Some(TypingCommand::AskForPaste),
        Key::A if is_command => TextEdit::SelectAll,
        Key::ArrowLeft => go(back),
        Key::ArrowRight => go(forward),
        Key::Home => go(CaretMove::Start),
        Key::End => go(CaretMove::End),
        Key::Backspace => TextEdit::Erase(back),
        Key::Delete => TextEdit::Erase(forward),
        Key::Enter => TextEdit::Submit,
        _ => return None,
    }))
}

/// Whether the key of this name still presses its actions while a field is edited.
pub(super) fn passes_field(name: &str) -> bool {
    matches!(name, "Up" | "Down" | "Escape" | "Tab" | "PageUp" | "PageDown") || name.len() > 1 && name.starts_with('F')
}
