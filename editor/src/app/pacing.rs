//! Spreads a burst of input over several frames, so that it acts the same however slow the frames are. Tools see one
//! pointer position in a frame, and whatever a key or a click opens needs a few frames before it takes the keyboard.

use egui::{Event, Id, Key, Modifiers, Order, Pos2};

/// The farthest that the pointer may move between press and release for egui to count a click, in points.
const MAX_CLICK_DISTANCE: f32 = 6.0;
/// The window has settled once its [`InputTarget`] has stayed the same for this many frames. A command takes one frame
/// to show a panel, and so does eframe to deliver the clipboard's text.
const QUIET_FRAMES: u8 = 2;
/// Input goes on after this many frames even if the window never settles.
const MAX_SETTLING_FRAMES: u8 = 10;

/// What decides where keys and clicks go.
#[derive(Default, PartialEq)]
pub struct InputTarget {
    focused: Option<Id>,
    /// How many popups, menus and dialogs are drawn.
    layer_count: usize,
    is_text: bool,
    is_modal: bool,
    is_game: bool,
}

impl InputTarget {
    /// The target as the last frame has left it.
    pub fn new(context: &egui::Context, is_modal: bool, is_game: bool) -> Self {
        let layers = context.memory(|memory| memory.areas().visible_layer_ids());
        Self {
            focused: context.memory(|memory| memory.focused()),
            layer_count: layers.iter().filter(|layer| layer.order != Order::Tooltip).count(),
            is_text: context.text_edit_focused(),
            is_modal,
            is_game,
        }
    }

    /// Whether a key may open or close something, or move the focus. Other keys can share a frame.
    fn is_command(&self, key: Key, modifiers: Modifiers) -> bool {
        use Key::*;
        if crate::actions::is_global_shortcut(modifiers, key) {
            return true;
        }
        let is_modifier = matches!(key, ShiftLeft | ShiftRight | ControlLeft | ControlRight | AltLeft | AltRight);
        let leaves_line = matches!(key, Enter | Tab | Escape | ArrowUp | ArrowDown | PageUp | PageDown | F2 | F12);
        !self.is_game && !is_modifier && (!self.is_text || modifiers.command || leaves_line)
    }
}

/// What the events that a frame has got so far do.
#[derive(Default)]
struct FrameInput {
    button_at: Option<Pos2>,
    has_command: bool,
    has_typing: bool,
    has_dragged: bool,
    /// The last event was the press of a key, whose text may follow.
    is_after_key: bool,
}

/// Holds back the events that belong to later frames.
#[derive(Default)]
pub struct InputPacer {
    waiting: Vec<Event>,
    target: InputTarget,
    /// How many more frames must leave the target as it is.
    quiet_frames_left: u8,
    /// For how many frames the window has been settling.
    settling_frames: u8,
    is_pressed: bool,
    /// Where the last click was, unless a key came after it. Another click there may be a double click.
    last_click: Option<Pos2>,
    /// The key that was pressed last, until it is released. Its repeats do not wait, so they build no backlog.
    held_key: Option<Key>,
}

impl InputPacer {
    /// Whether input is held back.
    pub fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Leaves in `events` what this frame should see. Returns whether another frame must follow.
    pub fn pace(&mut self, events: &mut Vec<Event>, target: InputTarget) -> bool {
        if target != self.target {
            self.quiet_frames_left = QUIET_FRAMES;
        }
        self.target = target;
        let is_settled = self.quiet_frames_left == 0 || self.settling_frames >= MAX_SETTLING_FRAMES;
        self.quiet_frames_left = if is_settled { 0 } else { self.quiet_frames_left - 1 };
        self.settling_frames = if is_settled { 0 } else { self.settling_frames + 1 };

        // Pasted text answers a Ctrl+V that has passed already, so it goes before all that waits.
        self.waiting.extend(events.extract_if(.., |event| !matches!(event, Event::Paste(_))));
        let mut frame = FrameInput { has_command: !events.is_empty(), ..FrameInput::default() };
        let mut waiting = std::mem::take(&mut self.waiting);
        let due = waiting.iter().take_while(|event| self.admit(event, &mut frame, is_settled)).count();
        events.extend(waiting.drain(..due));
        self.waiting = waiting;

        if frame.has_command || frame.button_at.is_some() && !self.target.is_game {
            self.quiet_frames_left = QUIET_FRAMES;
            self.settling_frames = 0;
        }
        self.has_waiting() || self.quiet_frames_left > 0
    }

    /// Adds the event to the frame, unless it has to wait for a later one.
    fn admit(&mut self, event: &Event, frame: &mut FrameInput, is_settled: bool) -> bool {
        let is_text_of_key = std::mem::take(&mut frame.is_after_key);
        let has_acted = frame.has_command || frame.button_at.is_some();
        let takes_keys = is_settled && !has_acted;
        match event {
            Event::PointerMoved(position) => {
                frame.has_dragged |= self.is_pressed && frame.button_at.is_none();
                return frame.button_at.is_none_or(|at| at.distance(*position) <= MAX_CLICK_DISTANCE);
            }
            Event::PointerButton { pos, pressed, .. } => {
                let is_same_place = self.last_click.is_some_and(|at| at.distance(*pos) <= MAX_CLICK_DISTANCE);
                let is_early = *pressed && !is_same_place && (!is_settled || frame.button_at.is_some());
                if is_early || frame.has_dragged || frame.has_command || frame.has_typing {
                    return false;
                }
                frame.button_at = Some(*pos);
                self.last_click = Some(*pos);
                self.is_pressed = *pressed;
            }
            Event::Key { key, pressed: true, modifiers, .. } => {
                let is_command = self.target.is_command(*key, *modifiers);
                if self.held_key != Some(*key) && (!takes_keys || is_command && frame.has_typing) {
                    return false;
                }
                frame.has_command |= is_command;
                frame.has_typing |= !is_command && !self.target.is_game;
                frame.is_after_key = true;
                self.held_key = Some(*key);
                self.last_click = None;
            }
            Event::Key { key, pressed: false, .. } if self.held_key == Some(*key) => self.held_key = None,
            Event::WindowFocused(false) => self.held_key = None,
            Event::Text(_) if is_text_of_key => {}
            Event::Text(_) | Event::Ime(egui::ImeEvent::Commit(_)) | Event::Cut | Event::Copy => {
                if !takes_keys {
                    return false;
                }
                frame.has_typing |= self.target.is_text;
                frame.has_command |= !self.target.is_text && !self.target.is_game;
            }
            // Widgets read the modifiers that the frame ends with.
            Event::ModifiersChanged(_) => return !has_acted,
            _ => {}
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use egui::{PointerButton, pos2};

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

    /// How many events each frame gets, if `target` gives the target before each frame.
    fn frames(mut burst: Vec<Event>, target: impl Fn(usize) -> InputTarget) -> Vec<usize> {
        let mut pacer = InputPacer { target: target(0), ..InputPacer::default() };
        let mut counts = Vec::new();
        while counts.is_empty() || pacer.has_waiting() {
            pacer.pace(&mut burst, target(counts.len()));
            counts.push(std::mem::take(&mut burst).len());
        }
        counts
    }

    #[test]
    fn a_drag_gets_a_frame_for_its_press_its_way_and_its_release_but_a_double_click_stays_whole() {
        let drag = vec![moved(0.0), button(0.0, true), moved(20.0), moved(50.0), button(50.0, false), moved(900.0)];
        assert_eq!(frames(drag, |_| InputTarget::default()), [2, 2, 1, 1]);
        let clicks = vec![button(0.0, true), moved(1.0), button(1.0, false), button(1.0, true), button(1.0, false)];
        assert_eq!(frames(clicks, |_| InputTarget::default()), [5]);
    }

    #[test]
    fn a_name_typed_ahead_waits_for_its_dialog_but_not_for_ever() {
        let burst = vec![key(Key::N, Modifiers::COMMAND), key(Key::H, Modifiers::NONE), Event::Text("h".into())];
        let opening = |frame| InputTarget { is_text: frame >= 2, ..InputTarget::default() };
        assert_eq!(frames(burst.clone(), opening), [1, 0, 0, 0, 2]);
        let restless = |frame| InputTarget { layer_count: frame, ..InputTarget::default() };
        assert_eq!(frames(burst, restless).len(), usize::from(MAX_SETTLING_FRAMES) + 2);
    }

    #[test]
    fn a_held_key_and_the_keys_of_a_game_never_wait() {
        assert_eq!(frames(vec![key(Key::Z, Modifiers::COMMAND); 4], |_| InputTarget::default()), [4]);
        let keys = [Key::ArrowUp, Key::Space, Key::Enter].map(|pressed| key(pressed, Modifiers::COMMAND)).to_vec();
        assert_eq!(frames(keys, |_| InputTarget { is_game: true, ..InputTarget::default() }), [3]);
    }
}
