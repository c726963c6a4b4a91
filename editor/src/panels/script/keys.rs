//! What each key means in a script, and the commands that the toolbar and the context menu share with keys.

use egui::{Key, KeyboardShortcut, Modifiers};
use lucide_icons::Icon;

use crate::document::CursorMotion;

/// Something to do in a script's tab.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScriptCommand {
    /// With `true`, the move extends the selection.
    Move(CursorMotion, bool),
    Delete(CursorMotion),
    Enter,
    Tab,
    Outdent,
    Escape,
    SelectAll,
    Cut,
    Copy,
    Paste,
    Undo,
    Redo,
    ToggleComment,
    Complete,
    Find,
    Replace,
    GoToDefinition,
}

/// A command as a button or a menu row shows it.
pub(super) struct NamedCommand {
    pub command: ScriptCommand,
    pub name: &'static str,
    pub icon: Icon,
    pub shortcut: KeyboardShortcut,
}

const fn named(command: ScriptCommand, name: &'static str, icon: Icon, modifiers: Modifiers, key: Key) -> NamedCommand {
    NamedCommand { command, name, icon, shortcut: KeyboardShortcut::new(modifiers, key) }
}

pub(super) const TOOLS: [NamedCommand; 3] = [
    named(ScriptCommand::Find, "Find and replace", Icon::Search, Modifiers::COMMAND, Key::F),
    named(ScriptCommand::ToggleComment, "Toggle comment", Icon::MessageSquareCode, Modifiers::COMMAND, Key::Slash),
    named(ScriptCommand::GoToDefinition, "Go to definition", Icon::CornerDownRight, Modifiers::NONE, Key::F12),
];

pub(super) const CLIPBOARD: [NamedCommand; 3] = [
    named(ScriptCommand::Cut, "Cut", Icon::Scissors, Modifiers::COMMAND, Key::X),
    named(ScriptCommand::Copy, "Copy", Icon::Copy, Modifiers::COMMAND, Key::C),
    named(ScriptCommand::Paste, "Paste", Icon::ClipboardPaste, Modifiers::COMMAND, Key::V),
];

/// The command of a key. `page` is the number of lines in sight.
pub(super) fn command_of(key: Key, modifiers: Modifiers, page: isize) -> Option<ScriptCommand> {
    use CursorMotion::*;
    // Windows reports AltGr as Ctrl+Alt, and many layouts type brackets with it.
    let is_command = modifiers.command && !modifiers.alt;
    let by_word = if cfg!(target_os = "macos") { modifiers.alt } else { is_command };
    let moved = |motion| ScriptCommand::Move(motion, modifiers.shift);
    Some(match key {
        Key::ArrowLeft if modifiers.mac_cmd => moved(LineStart),
        Key::ArrowRight if modifiers.mac_cmd => moved(LineEnd),
        Key::ArrowUp if modifiers.mac_cmd => moved(TextStart),
        Key::ArrowDown if modifiers.mac_cmd => moved(TextEnd),
        Key::ArrowLeft => moved(if by_word { WordLeft } else { Left }),
        Key::ArrowRight => moved(if by_word { WordRight } else { Right }),
        Key::ArrowUp => moved(Lines(-1)),
        Key::ArrowDown => moved(Lines(1)),
        Key::PageUp => moved(Lines(-page)),
        Key::PageDown => moved(Lines(page)),
        Key::Home => moved(if is_command { TextStart } else { LineStart }),
        Key::End => moved(if is_command { TextEnd } else { LineEnd }),
        Key::Backspace => ScriptCommand::Delete(if by_word { WordLeft } else { Left }),
        Key::Delete => ScriptCommand::Delete(if by_word { WordRight } else { Right }),
        Key::Enter => ScriptCommand::Enter,
        Key::Tab if modifiers.shift_only() => ScriptCommand::Outdent,
        Key::Tab if modifiers.is_none() => ScriptCommand::Tab,
        Key::Escape => ScriptCommand::Escape,
        Key::F12 => ScriptCommand::GoToDefinition,
        Key::Space if is_command || modifiers.ctrl && !modifiers.alt => ScriptCommand::Complete,
        _ if !is_command => return None,
        Key::A => ScriptCommand::SelectAll,
        Key::Z if modifiers.shift => ScriptCommand::Redo,
        Key::Z => ScriptCommand::Undo,
        Key::Y => ScriptCommand::Redo,
        Key::F => ScriptCommand::Find,
        Key::H => ScriptCommand::Replace,
        Key::Slash => ScriptCommand::ToggleComment,
        _ => return None,
    })
}
