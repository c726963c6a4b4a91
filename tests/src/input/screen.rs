//! The game's view in a window with no display, worked by egui's events.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, TouchDeviceId, TouchId, TouchPhase};
use weft_engine::content::{Playtest, ProjectFile, json};
use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel};
use weft_engine::view::GameView;

use crate::support::files;

/// A component `ear`, which notes each action that goes down or up.
pub const EAR: [(&str, &str); 2] = [
    ("components/ear.json", "{ fields: { heard: { type: 'text' } } }"),
    (
        "components/ear.rhai",
        "fn on_pressed(msg) { this.ear.heard += `+${msg.action} `; } fn on_released(msg) { this.ear.heard += `-${msg.action} `; }",
    ),
];

pub struct PlayerScreen {
    pub view: GameView,
    pub size: egui::Vec2,
    pub output: egui::PlatformOutput,
    pub clipboard: String,
    context: egui::Context,
    frame_count: u32,
    /// How much of `ear.heard` has been read.
    heard_bytes: usize,
}

impl PlayerScreen {
    /// A world with these entities and an `ear`, in a window of the view's size.
    pub fn world(entities: &str, more: &[(&str, &str)]) -> Self {
        let world = format!("{{ entities: [{{ id: 'ear', components: {{ ear: {{}} }} }}, {entities}] }}");
        Self::of(&files(&[&EAR[..], &[("worlds/level.json", world.as_str())], more].concat()), Playtest::default())
    }

    pub fn of(files: &Files, playtest: Playtest) -> Self {
        let program = Engine::new(|_| {}).load(files);
        assert_eq!(program.diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
        let view = GameView::new(Recording::start(&program, playtest, RecordingLevel::Snapshots(1 << 26)).unwrap());
        let (output, clipboard, context) = Default::default();
        let mut screen =
            Self { view, size: egui::vec2(640.0, 360.0), output, clipboard, context, frame_count: 0, heard_bytes: 0 };
        screen.frames(4);
        screen
    }

    pub fn game(&self) -> &Game {
        self.view.run.game()
    }

    fn frame(&mut self, events: Vec<Event>) {
        self.frame_count += 1;
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(Pos2::ZERO, self.size)),
            time: Some(f64::from(self.frame_count) / 60.0),
            focused: true,
            events,
            ..Default::default()
        };
        let mut output = self.context.run_ui(input, |ui| {
            let problems = self.view.show(ui).diagnostics;
            assert!(problems.iter().all(|problem| problem.text.contains("sound device")), "{problems:?}");
        });
        output.textures_delta.clear();
        for command in &output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.clipboard.clone_from(text);
            }
        }
        self.output = output.platform_output;
        let mut commands = output.viewport_output.values().flat_map(|viewport| &viewport.commands);
        if commands.any(|command| *command == egui::ViewportCommand::RequestPaste) {
            self.frame(vec![Event::Paste(self.clipboard.clone())]);
        }
    }

    pub fn frames(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            self.frame(Vec::new());
        }
        self
    }

    /// All arrive in one frame.
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) -> &mut Self {
        self.frame(events.into_iter().collect());
        self.frames(2)
    }

    pub fn set_key(&mut self, key: Key, pressed: bool, modifiers: Modifiers) -> &mut Self {
        self.send([Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers }])
    }

    pub fn chord(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.set_key(key, true, modifiers).set_key(key, false, modifiers)
    }

    pub fn key(&mut self, key: Key) -> &mut Self {
        self.chord(Modifiers::NONE, key)
    }

    /// Each letter comes with its key.
    pub fn type_text(&mut self, text: &str) -> &mut Self {
        for letter in text.chars().map(String::from) {
            let key = Key::from_name(&letter).unwrap();
            let event = |pressed| Event::Key {
                key,
                physical_key: Some(key),
                pressed,
                repeat: false,
                modifiers: Modifiers::NONE,
            };
            self.send([event(true), Event::Text(letter), event(false)]);
        }
        self
    }

    pub fn click(&mut self, pos: Pos2) -> &mut Self {
        self.send([Event::PointerMoved(pos), mouse(pos, true)]).send([mouse(pos, false)])
    }

    /// Finger 0 also works egui's pointer, as the first finger does in a real window.
    pub fn touch(&mut self, id: u64, phase: TouchPhase, pos: Pos2) -> &mut Self {
        let mut events = vec![Event::Touch { device_id: TouchDeviceId(0), id: TouchId(id), phase, pos, force: None }];
        match phase {
            _ if id > 0 => {}
            TouchPhase::Start => events.extend([Event::PointerMoved(pos), mouse(pos, true)]),
            TouchPhase::Move => events.push(Event::PointerMoved(pos)),
            TouchPhase::End => events.extend([mouse(pos, false), Event::PointerGone]),
            TouchPhase::Cancel => events.push(Event::PointerGone),
        }
        self.send(events)
    }

    pub fn tap(&mut self, pos: Pos2) -> &mut Self {
        self.touch(0, TouchPhase::Start, pos).touch(0, TouchPhase::End, pos)
    }

    /// The touch controls that show.
    pub fn controls(&mut self) -> String {
        Vec::from_iter(self.frames(12).view.touch_controls().into_iter().map(|(name, _)| name)).join(" ")
    }

    #[track_caller]
    pub fn control(&self, name: &str) -> Pos2 {
        self.view.touch_controls().into_iter().find(|(known, _)| known == name).unwrap().1
    }

    /// The value at `id.component.field`, in the highest world that has it.
    #[track_caller]
    pub fn text(&self, path: &str) -> String {
        let steps: Vec<_> = path.split('.').collect();
        let mut worlds = Vec::from_iter(self.game().worlds().map(|(_, world)| world)).into_iter().rev();
        worlds.find_map(|world| world.field(world.find(steps[0])?, steps[1], steps[2])).unwrap().to_string()
    }

    /// What the `ear` has heard since the last call.
    pub fn heard(&mut self) -> String {
        let heard = self.text("ear.ear.heard");
        heard[std::mem::replace(&mut self.heard_bytes, heard.len())..].trim().into()
    }

    /// The texts of the frame.
    pub fn shown(&self) -> Vec<String> {
        let items = self.game().render(&Default::default()).passes.into_iter().flat_map(|pass| pass.items);
        items
            .filter_map(
                |(_, item)| {
                    if let Primitive::Text(block) = item.primitive { Some((*block.text).to_owned()) } else { None }
                },
            )
            .collect()
    }

    /// The run as the text of a playtest.
    pub fn playtest(&self) -> String {
        json::print(&self.view.run.playtest().to_value())
    }

    /// The run reaches the same state from its written playtest, and after a rewind.
    #[track_caller]
    pub fn assert_replays(&self) {
        let program = self.game().program();
        let (playtest, diagnostics) = program.read_playtest(&ProjectFile::new("run.json", self.playtest()));
        assert_eq!(diagnostics, []);
        let mut rewound = self.view.run.clone();
        rewound.seek(rewound.length() / 3);
        for mut run in [Recording::start(program, playtest, RecordingLevel::Input).unwrap(), rewound] {
            run.seek(run.length());
            assert_eq!(run.game().hash(), self.game().hash());
        }
    }
}

pub fn mouse(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}
