//! Turns the keys of cut, copy and paste into their events. eframe would do that for the whole life of the window,
//! and a running game would never see those keys.

use egui::{Event, Key, Modifiers, ViewportCommand};

/// Replaces the clipboard's shortcuts in `events`. The pasted text arrives in a later frame.
pub fn translate_keys(context: &egui::Context, events: &mut Vec<Event>) {
    events.retain_mut(|event| {
        let Event::Key { key, modifiers, pressed: true, .. } = *event else { return true };
        match clipboard_key(key, modifiers) {
            Key::Cut => *event = Event::Cut,
            Key::Copy => *event = Event::Copy,
            Key::Paste => {
                context.send_viewport_cmd(ViewportCommand::RequestPaste);
                return false;
            }
            _ => {}
        }
        true
    });
}

/// The Cut, Copy or Paste key that a shortcut stands for, or else `key` itself.
fn clipboard_key(key: Key, modifiers: Modifiers) -> Key {
    match key {
        Key::X if modifiers.command_only() => Key::Cut,
        Key::C if modifiers.command_only() => Key::Copy,
        Key::V if modifiers.command_only() => Key::Paste,
        Key::Delete if cfg!(windows) && modifiers.shift => Key::Cut,
        Key::Insert if cfg!(windows) && modifiers.ctrl => Key::Copy,
        Key::Insert if cfg!(windows) && modifiers.shift => Key::Paste,
        _ => key,
    }
}
