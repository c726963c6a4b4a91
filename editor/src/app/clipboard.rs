//! Turns the keys of cut, copy and paste into their events. eframe would do that for the whole life of the window,
//! and a running game would never see those keys.

use egui::{Event, Key, Modifiers, ViewportCommand};

/// eframe delivers the clipboard's text this many frames after the request.
const PASTE_FRAMES: u8 = 2;

/// Translates the clipboard shortcuts, and keeps later input behind a pending paste.
#[derive(Default)]
pub struct Clipboard {
    /// Input that came after Ctrl+V, and must not overtake the pasted text.
    waiting: Vec<Event>,
    frames_until_paste: u8,
}

impl Clipboard {
    /// Leaves in `events` what this frame should see. With `is_for_game` the keys stay keys.
    pub fn translate_keys(&mut self, context: &egui::Context, events: &mut Vec<Event>, is_for_game: bool) {
        self.frames_until_paste = self.frames_until_paste.saturating_sub(1);
        self.waiting.extend(events.extract_if(.., |event| !matches!(event, Event::Paste(_))));
        let mut pending = std::mem::take(&mut self.waiting).into_iter();
        while self.frames_until_paste == 0
            && let Some(event) = pending.next()
        {
            match event {
                Event::Key { key, modifiers, pressed: true, .. } if !is_for_game => match clipboard_key(key, modifiers)
                {
                    Key::Cut => events.push(Event::Cut),
                    Key::Copy => events.push(Event::Copy),
                    Key::Paste => {
                        context.send_viewport_cmd(ViewportCommand::RequestPaste);
                        self.frames_until_paste = PASTE_FRAMES;
                    }
                    _ => events.push(event),
                },
                _ => events.push(event),
            }
        }
        self.waiting.extend(pending);
        if self.frames_until_paste > 0 {
            context.request_repaint();
        }
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn ctrl(key: Key) -> Event {
        Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::COMMAND }
    }

    fn translated<const N: usize>(mut frames: [Vec<Event>; N], is_for_game: bool) -> [Vec<Event>; N] {
        let mut clipboard = Clipboard::default();
        let context = egui::Context::default();
        for events in &mut frames {
            clipboard.translate_keys(&context, events, is_for_game);
        }
        frames
    }

    #[test]
    fn the_shortcuts_become_their_events_and_later_keys_wait_for_the_pasted_text() {
        let keys = [Key::X, Key::C, Key::V, Key::S].map(ctrl).to_vec();
        let paste = Event::Paste("text".into());
        assert_eq!(
            translated([keys, vec![ctrl(Key::D)], vec![paste.clone()]], false),
            [vec![Event::Cut, Event::Copy], vec![], vec![paste, ctrl(Key::S), ctrl(Key::D)]]
        );
    }

    #[test]
    fn a_running_game_gets_the_keys_themselves() {
        let frames = [[Key::X, Key::C, Key::V].map(ctrl).to_vec()];
        assert_eq!(translated(frames.clone(), true), frames);
    }
}
