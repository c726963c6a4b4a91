//! The editor's window with no display, driven as a person would: by pointing at accessible names, and by keys.

use eframe::App;
use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::{By, NodeT, Queryable};
use egui_kittest::{Harness, HarnessBuilder};
use serde_json::Value as Json;
use weft_editor::Editor;
use weft_engine::prelude::{Engine, Files, Game, Registry};

use super::{Folder, eventually};

/// Enough frames for an edit to be made and shown, and for a popup to find its size.
const SETTLING_FRAMES: usize = 4;

/// The editor in a test harness, with its project and a temporary home folder.
pub struct EditorWindow {
    pub harness: Harness<'static, Editor>,
    pub folder: Folder,
    /// What was last copied.
    pub clipboard: String,
    home: tempfile::TempDir,
}

impl EditorWindow {
    /// The project has an empty world `level`, unless `files` bring one.
    pub fn open(files: &[(&str, &str)]) -> Self {
        Self::on(Folder::new(&[&[("worlds/level.json", "{ entities: [] }")], files].concat()))
    }

    pub fn on(folder: Folder) -> Self {
        Self::start(folder, tempfile::tempdir().unwrap(), true, |_| {})
    }

    pub fn on_files(files: &Files) -> Self {
        let folder = Folder::new(&[]);
        for file in files.iter() {
            folder.write(file.path(), file.bytes().unwrap());
        }
        Self::on(folder)
    }

    pub fn start(folder: Folder, home: tempfile::TempDir, opens_project: bool, plugin: fn(&mut Registry)) -> Self {
        let mut window =
            Self::build(Harness::builder().with_size([2000.0, 1600.0]), folder, home, opens_project, plugin);
        if opens_project {
            window.key("Ctrl+0");
        }
        window
    }

    /// A window of a laptop's size, with a renderer.
    pub fn for_pictures(folder: Folder, opens_project: bool) -> Self {
        Self::build(
            Harness::builder().with_size([1440.0, 900.0]).wgpu(),
            folder,
            tempfile::tempdir().unwrap(),
            opens_project,
            |_| {},
        )
    }

    fn build(
        builder: HarnessBuilder<Editor>,
        folder: Folder,
        home: tempfile::TempDir,
        opens_project: bool,
        plugin: fn(&mut Registry),
    ) -> Self {
        let builder = builder.with_step_dt(1.0 / 60.0).with_accessibility_check(false).allow_missing_glyphs();
        let harness = builder.build_eframe(|creation| {
            Editor::new(creation, Engine::new(plugin), Some(home.path().into()), opens_project.then(|| folder.path()))
        });
        let mut window = Self { harness, folder, clipboard: String::new(), home };
        window.allow_double_clicks(false);
        if opens_project {
            window.wait_for("File menu");
        }
        window
    }

    /// Ends the editor as a crash would, with no prompt, and starts it again.
    pub fn restart(self) -> Self {
        drop(self.harness);
        Self::start(self.folder, self.home, true, |_| {})
    }

    fn allow_double_clicks(&self, allows: bool) {
        self.harness
            .ctx
            .options_mut(|options| options.input_options.max_double_click_delay = if allows { 1.0 } else { 0.0 });
    }

    pub fn frames(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            // The harness leaves out this part of eframe's frame.
            let context = self.harness.ctx.clone();
            let mut input = std::mem::take(self.harness.input_mut());
            self.harness.state_mut().raw_input_hook(&context, &mut input);
            *self.harness.input_mut() = input;
            self.harness.step();
            let mut commands = self.harness.output().viewport_output.values().flat_map(|viewport| &viewport.commands);
            if commands.any(|command| *command == egui::ViewportCommand::RequestPaste) {
                self.harness.input_mut().events.push(Event::Paste(self.clipboard.clone()));
            }
            for command in &self.harness.output().platform_output.commands {
                if let egui::OutputCommand::CopyText(text) = command {
                    self.clipboard.clone_from(text);
                }
            }
        }
        self
    }

    pub fn resize(&mut self, size: [f32; 2]) -> &mut Self {
        self.harness.set_size(size.into());
        self.settle()
    }

    pub fn event(&mut self, event: Event) -> &mut Self {
        self.at_once([event])
    }

    /// Sends the events in one frame, as when frames are slow, and runs frames until the window has taken them all.
    pub fn at_once(&mut self, events: impl IntoIterator<Item = Event>) -> &mut Self {
        self.harness.input_mut().events.extend(events);
        while self.frames(1).harness.state().has_waiting_input() {}
        self
    }

    pub fn settle(&mut self) -> &mut Self {
        self.frames(SETTLING_FRAMES)
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        eventually(&format!("the window shows {text}"), || self.frames(1).shows(text));
        self.settle()
    }

    #[track_caller]
    pub fn wait_until_enabled(&mut self, name: &str) -> &mut Self {
        eventually(&format!("{name} can be pressed"), || !self.frames(1).node(name).accesskit_node().is_disabled());
        self.settle()
    }

    /// Whether any name or value in the window has this text in it.
    pub fn shows(&self, text: &str) -> bool {
        self.harness
            .query_all(
                By::new().predicate(|node| node.label().or(node.value()).is_some_and(|label| label.contains(text))),
            )
            .next()
            .is_some()
    }

    /// Finds a widget by its name, or by `Role:name` if several share the name. The topmost match wins.
    #[track_caller]
    fn node<'a>(&'a self, name: &'a str) -> egui_kittest::Node<'a> {
        let (role, label) = name
            .split_once(':')
            .filter(|(role, _)| role.starts_with(char::is_uppercase) && !role.contains(' '))
            .unwrap_or(("", name));
        let fits =
            |node: &egui_kittest::Node<'_>| role.is_empty() || format!("{:?}", node.accesskit_node().role()) == role;
        let Some(node) = self.harness.query_all_by_label(label).rfind(fits) else {
            let all: Vec<_> = self
                .harness
                .query_all(By::new().predicate(|_| true))
                .filter_map(|node| node.accesskit_node().label())
                .collect();
            panic!("the window has no `{name}`, but {all:?}")
        };
        node
    }

    #[track_caller]
    pub fn center_of(&self, name: &str) -> Pos2 {
        self.node(name).rect().center()
    }

    #[track_caller]
    pub fn size_of(&self, name: &str) -> egui::Vec2 {
        self.node(name).rect().size()
    }

    /// The centre of each widget that has a name, unless the name contains one of `avoided`.
    pub fn named_centers(&self, avoided: &[&str]) -> Vec<Pos2> {
        let is_wanted = |label: String| avoided.iter().all(|word| !label.contains(word));
        let nodes = self.harness.query_all(
            By::new().predicate(|node| node.label().is_some_and(is_wanted) && node.bounding_box().is_some()),
        );
        nodes
            .map(|node| node.rect().center())
            .filter(|pos| pos.y > 34.0 && self.harness.ctx.content_rect().contains(*pos))
            .collect()
    }

    #[track_caller]
    pub fn value(&self, name: &str) -> String {
        self.node(name).value().unwrap_or_default()
    }

    /// Where a point of `level` is in the window, while the viewport has its first position and a zoom of 100%.
    #[track_caller]
    pub fn world(&self, [x, y]: [f32; 2]) -> Pos2 {
        self.center_of("Viewport of level") + egui::vec2(x - 320.0, y - 180.0)
    }

    pub fn hold(&mut self, modifiers: Modifiers) -> &mut Self {
        self.event(Event::ModifiersChanged(modifiers))
    }

    pub fn point(&mut self, pos: Pos2) -> &mut Self {
        self.event(Event::PointerMoved(pos))
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) -> &mut Self {
        let modifiers = self.harness.ctx.input(|input| input.modifiers);
        self.event(Event::PointerButton { pos, button, pressed, modifiers })
    }

    pub fn click_at(&mut self, pos: Pos2, button: PointerButton) -> &mut Self {
        self.point(pos).button(pos, button, true).button(pos, button, false).settle()
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) -> &mut Self {
        self.click_at(self.center_of(name), PointerButton::Primary)
    }

    #[track_caller]
    pub fn right_click(&mut self, name: &str) -> &mut Self {
        self.click_at(self.center_of(name), PointerButton::Secondary)
    }

    #[track_caller]
    pub fn double_click(&mut self, name: &str) -> &mut Self {
        self.double_click_at(self.center_of(name))
    }

    pub fn double_click_at(&mut self, pos: Pos2) -> &mut Self {
        self.allow_double_clicks(true);
        self.frames(70)
            .click_at(pos, PointerButton::Primary)
            .click_at(pos, PointerButton::Primary)
            .allow_double_clicks(false);
        self
    }

    #[track_caller]
    pub fn click_world(&mut self, point: [f32; 2]) -> &mut Self {
        self.click_at(self.world(point), PointerButton::Primary)
    }

    #[track_caller]
    pub fn scroll_to(&mut self, name: &str) -> &mut Self {
        self.node(name).scroll_to_me();
        self.frames(40)
    }

    /// Rests the pointer on something until its tooltip shows.
    #[track_caller]
    pub fn hover(&mut self, name: &str) -> &mut Self {
        self.point(self.center_of(name)).frames(60)
    }

    pub fn begin_drag(&mut self, from: Pos2, to: Pos2) -> &mut Self {
        self.point(from).button(from, PointerButton::Primary, true).point(from.lerp(to, 0.6)).point(to).frames(2)
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) -> &mut Self {
        self.begin_drag(from, to).button(to, PointerButton::Primary, false).settle()
    }

    #[track_caller]
    pub fn drag_world(&mut self, from: [f32; 2], to: [f32; 2]) -> &mut Self {
        self.drag(self.world(from), self.world(to))
    }

    pub fn set_key(&mut self, key: Key, pressed: bool) -> &mut Self {
        let modifiers = self.harness.ctx.input(|input| input.modifiers);
        self.event(Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers })
    }

    /// Presses and releases keys, given with spaces between them, such as `Ctrl+Shift+Z Enter`.
    #[track_caller]
    pub fn key(&mut self, keys: &str) -> &mut Self {
        for chord in keys.split(' ') {
            let modifiers = [("Ctrl+", Modifiers::COMMAND), ("Shift+", Modifiers::SHIFT)]
                .iter()
                .filter(|(name, _)| chord.contains(name))
                .fold(Modifiers::NONE, |all, (_, one)| all | *one);
            let key = Key::from_name(chord.rsplit('+').next().unwrap()).unwrap();
            self.hold(modifiers).set_key(key, true).set_key(key, false).hold(Modifiers::NONE).settle();
        }
        self
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.event(Event::Text(text.into())).settle()
    }

    pub fn enter(&mut self, text: &str) -> &mut Self {
        self.type_text(text).key("Enter")
    }

    /// Replaces the text of a field, and confirms it.
    #[track_caller]
    pub fn fill(&mut self, name: &str, text: &str) -> &mut Self {
        self.fill_without_enter(name, text).key("Enter")
    }

    #[track_caller]
    pub fn fill_without_enter(&mut self, name: &str, text: &str) -> &mut Self {
        self.click(name).key("Ctrl+A").type_text(text)
    }

    /// Opens a list, and takes the entry that `text` finds.
    #[track_caller]
    pub fn choose(&mut self, name: &str, text: &str) -> &mut Self {
        self.click(name).enter(text)
    }

    /// Runs what the palette finds for `text`.
    pub fn command(&mut self, text: &str) -> &mut Self {
        self.key("Ctrl+K").enter(text)
    }

    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.event(Event::Paste(text.into())).settle()
    }

    pub fn copy(&mut self) -> String {
        self.event(Event::Copy).settle().clipboard.clone()
    }

    /// Saves, and reads the file's value at a JSON pointer.
    #[track_caller]
    pub fn saved(&mut self, path: &str, pointer: &str) -> Json {
        self.key("Ctrl+S").folder.json(path, pointer)
    }

    /// Saves, and reads from the entity of `level` that has this id, or else this type.
    #[track_caller]
    pub fn entity(&mut self, name: &str, pointer: &str) -> Json {
        let all = self.saved("worlds/level.json", "/entities");
        let entity =
            ["id", "type"].iter().find_map(|key| all.as_array().unwrap().iter().find(|entity| entity[key] == name));
        entity.and_then(|entity| entity.pointer(pointer)).cloned().unwrap_or_default()
    }

    #[track_caller]
    pub fn position(&mut self, name: &str) -> Json {
        self.entity(name, "/components/transform/position")
    }

    #[track_caller]
    pub fn game(&self) -> &Game {
        self.harness.state().game().expect("the game is running")
    }
}
