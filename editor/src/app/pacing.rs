//! Spreads a burst of input over several frames. Tools see one pointer position in a frame, and a dialog takes
//! keys only once it is open, so a slow frame would otherwise misplace a stroke, or run a typed name as shortcuts.

use egui::{Event, Key, Pos2};

/// The farthest that the pointer may move between press and release for egui to count a click, in points.
const MAX_CLICK_DISTANCE: f32 = 6.0;
/// A dialog takes this many frames to measure itself before it takes the keyboard.
const OPENING_FRAMES: u8 = 3;

/// Holds back the events that belong to later frames.
#[derive(Default)]
pub struct InputPacer {
    waiting: Vec<Event>,
    /// For how many frames a dialog has been open with no field to type in.
    opening_frames: u8,
    is_pressed: bool,
}

impl InputPacer {
    /// Leaves in `events` what this frame should see. Returns whether more is waiting.
    pub fn pace(&mut self, events: &mut Vec<Event>, is_opening: bool) -> bool {
        self.waiting.append(events);
        self.opening_frames = if is_opening { self.opening_frames.saturating_add(1) } else { 0 };
        let count = self.due_count(is_opening && self.opening_frames <= OPENING_FRAMES);
        events.extend(self.waiting.drain(..count));
        !self.waiting.is_empty()
    }

    /// How many of the waiting events can share a frame.
    fn due_count(&mut self, holds_keys: bool) -> usize {
        let mut button_at = None::<Pos2>;
        let mut command = None;
        let mut has_dragged = false;
        let starts_next_frame = |event: &Event| match event {
            Event::PointerMoved(position) => {
                has_dragged |= self.is_pressed && button_at.is_none();
                button_at.is_some_and(|at| at.distance(*position) > MAX_CLICK_DISTANCE)
            }
            Event::PointerButton { .. } if has_dragged || command.is_some() => true,
            Event::PointerButton { pos, pressed, .. } => {
                button_at = Some(*pos);
                self.is_pressed = *pressed;
                false
            }
            Event::Key { key, pressed: true, modifiers, .. } => {
                let is_later = holds_keys || button_at.is_some() || command.is_some_and(|known| known != *key);
                if modifiers.command || matches!(key, Key::Enter | Key::Tab | Key::Escape | Key::F2) {
                    command = Some(*key);
                }
                is_later
            }
            Event::Text(_) | Event::Paste(_) => holds_keys,
            // Widgets read the modifiers that the frame ends with.
            Event::ModifiersChanged(_) => button_at.is_some() || command.is_some(),
            _ => false,
        };
        self.waiting.iter().position(starts_next_frame).unwrap_or(self.waiting.len())
    }
}

#[cfg(test)]
mod tests {
    use egui::{Modifiers, PointerButton, pos2};

    use super::*;

    fn button(x: f32, pressed: bool) -> Event {
        Event::PointerButton { pos: pos2(x, 0.0), button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
    }

    fn moved(x: f32) -> Event {
        Event::PointerMoved(pos2(x, 0.0))
    }

    fn key(key: Key, modifiers: Modifiers) -> Event {
        Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
    }

    /// How many events each frame gets. A dialog is opening in the frames of `opening`.
    fn frames(mut burst: Vec<Event>, opening: std::ops::Range<usize>) -> Vec<usize> {
        let mut pacing = InputPacer::default();
        let mut counts = Vec::new();
        let mut has_more = true;
        while has_more {
            has_more = pacing.pace(&mut burst, opening.contains(&counts.len()));
            counts.push(std::mem::take(&mut burst).len());
        }
        counts
    }

    #[test]
    fn a_drag_gets_a_frame_for_its_press_its_way_and_its_release_but_a_double_click_stays_whole() {
        let drag = vec![moved(0.0), button(0.0, true), moved(20.0), moved(50.0), button(50.0, false), moved(900.0)];
        assert_eq!(frames(drag, 0..0), [2, 2, 1, 1]);
        let clicks = vec![button(0.0, true), moved(1.0), button(1.0, false), button(1.0, true), button(1.0, false)];
        assert_eq!(frames(clicks, 0..0), [5]);
    }

    #[test]
    fn a_name_typed_ahead_waits_for_its_dialog_but_not_for_ever() {
        let typed = [key(Key::H, Modifiers::NONE), Event::Text("h".into()), key(Key::Enter, Modifiers::NONE)];
        let burst = [&[key(Key::N, Modifiers::COMMAND)][..], &typed].concat();
        assert_eq!(frames(burst.clone(), 1..3), [1, 0, 0, 3]);
        assert_eq!(frames(burst, 1..99), [1, 0, 0, 0, 3]);
        assert_eq!(frames(vec![key(Key::Z, Modifiers::COMMAND); 4], 0..0), [4], "a held key builds no backlog");
    }
}
