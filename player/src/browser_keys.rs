//! Separates a game's keys from the browser's own shortcuts, which a page receives too.

use egui::{Event, Key, Modifiers};

/// Leaves in `events` only the keys that are meant for the game.
pub fn keep_game_keys(events: &mut Vec<Event>) {
    let mut follows_ctrl_release = false;
    events.retain(|event| {
        let Event::Key { key, physical_key, pressed, modifiers, .. } = *event else { return true };
        // When Ctrl is released, eframe synthesises a release, with no physical key, for each key that is still down.
        if follows_ctrl_release && !pressed && physical_key.is_none() {
            return false;
        }
        follows_ctrl_release = !pressed && matches!(key, Key::ControlLeft | Key::ControlRight);
        !(pressed && is_browser_shortcut(key, modifiers))
    });
}

/// Browsers differ and claim nearly every chord, so this lists the chords that they leave to a page.
fn is_browser_shortcut(key: Key, modifiers: Modifiers) -> bool {
    match key {
        Key::F1 | Key::F3 | Key::F5 | Key::F6 | Key::F7 | Key::F10 | Key::F11 | Key::F12 => true,
        Key::ShiftLeft | Key::ShiftRight | Key::ControlLeft | Key::ControlRight | Key::AltLeft | Key::AltRight => false,
        // eframe keeps the browser from acting on these.
        Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown | Key::Space => false,
        // With no text to edit these do nothing, but Ctrl+Shift+C opens the developer tools.
        Key::Z | Key::X | Key::V => false,
        Key::C => modifiers.command && (modifiers.shift || modifiers.alt),
        _ => modifiers.command || modifiers.ctrl || modifiers.alt,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(key: Key, pressed: bool, modifiers: Modifiers) -> Event {
        Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers }
    }

    fn kept(mut events: Vec<Event>) -> Vec<Event> {
        keep_game_keys(&mut events);
        events
    }

    #[test]
    fn the_press_of_a_browsers_shortcut_is_dropped_but_no_release_is() {
        for (shortcut, modifiers) in
            [(Key::R, Modifiers::COMMAND), (Key::D, Modifiers::ALT), (Key::F5, Modifiers::NONE)]
        {
            let release = key(shortcut, false, modifiers);
            assert_eq!(kept(vec![key(shortcut, true, modifiers), release.clone()]), [release]);
        }
        let mut play = vec![key(Key::R, true, Modifiers::SHIFT)];
        play.extend([Key::ControlLeft, Key::X, Key::C, Key::ArrowLeft].map(|code| key(code, true, Modifiers::COMMAND)));
        assert_eq!(kept(play.clone()), play);
    }

    #[test]
    fn letting_go_of_ctrl_lets_go_of_no_other_key() {
        let modifiers = Modifiers::NONE;
        let ctrl = key(Key::ControlLeft, false, modifiers);
        let synthetic =
            Event::Key { key: Key::ArrowRight, physical_key: None, pressed: false, repeat: false, modifiers };
        assert_eq!(kept(vec![ctrl.clone(), synthetic.clone(), synthetic]), [ctrl]);
    }
}
