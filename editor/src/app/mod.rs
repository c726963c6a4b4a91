//! The window: the start screen, or one open project. Wiring only.

mod bars;
mod clipboard;
mod dialog;
mod dialog_rows;
mod file_picker;
mod filling;
mod layout;
mod pacing;
mod palette;
mod placement;
mod preferences;
mod project_window;
mod start_screen;

use std::path::{Path, PathBuf};

use weft_engine::prelude::{Engine, Game, OpenError};
use weft_engine::view::install_renderer;

use crate::document::Project;
use crate::task::Task;
use crate::theme;
use crate::workspace::Destination;
use pacing::{InputPacer, InputTarget};
use placement::{MIN_WINDOW_SIZE, PlacementKeeper, WindowPlacement};
use preferences::Preferences;
use project_window::ProjectWindow;
use start_screen::StartScreen;

/// The editor's window, as an [`eframe::App`]. [`run`](crate::run) opens it on the desktop; construct it directly to
/// host it elsewhere, such as in an `egui_kittest` harness. A host calls [`eframe::App::raw_input_hook`] before each frame.
pub struct Editor {
    engine: Engine,
    preferences: Preferences,
    start_screen: StartScreen,
    opening: Option<Task<Result<Project, OpenError>>>,
    project: Option<ProjectWindow>,
    pacer: InputPacer,
    placement: PlacementKeeper,
}

impl Editor {
    /// Creates the editor, and starts to open `project` if there is one. `home` is the folder for preferences and for
    /// the journal of unsaved work; with `None` neither is kept.
    pub fn new(
        creation: &eframe::CreationContext<'_>,
        engine: Engine,
        home: Option<PathBuf>,
        project: Option<&Path>,
    ) -> Self {
        weft_engine::logging::init();
        if let Some(render_state) = &creation.wgpu_render_state {
            install_renderer(render_state);
        }
        theme::install(&creation.egui_ctx);
        let mut editor = Self {
            engine,
            preferences: Preferences::load(home),
            start_screen: StartScreen::default(),
            opening: None,
            project: None,
            pacer: InputPacer::default(),
            placement: PlacementKeeper::default(),
        };
        if let Some(root) = project {
            editor.open(&creation.egui_ctx, root.to_owned());
        }
        editor
    }

    /// The window to open, at the size that the preferences in `home` have for it.
    pub(crate) fn viewport(home: Option<PathBuf>) -> egui::ViewportBuilder {
        egui::ViewportBuilder::default()
            .with_title("Weft")
            .with_inner_size(WindowPlacement::initial_size(Preferences::load(home).window))
            .with_min_inner_size(MIN_WINDOW_SIZE)
            .with_drag_and_drop(true)
    }

    /// The game that Play is running.
    pub fn game(&self) -> Option<&Game> {
        self.project.as_ref()?.game()
    }

    /// Whether keys or clicks wait for a later frame, since they came faster than the window could act on them.
    pub fn has_waiting_input(&self) -> bool {
        self.pacer.has_waiting()
    }

    fn open(&mut self, context: &egui::Context, root: PathBuf) {
        let engine = self.engine.clone();
        let user_data = self.preferences.home.clone();
        let open = move || {
            let mut project = Project::open(&engine, &root)?;
            // A project that cannot be written to still opens. An export tries again, and says why it cannot.
            _ = project.ensure_game_id(user_data.as_deref());
            Ok(project)
        };
        self.opening = Some(Task::spawn(context, open));
    }

    /// Closes the project, if one is open, and goes to `destination`.
    fn leave(&mut self, context: &egui::Context, destination: Destination) {
        if let Some(project) = self.project.take() {
            project.close(&mut self.preferences);
        }
        self.placement.settle(&mut self.preferences.window);
        self.preferences.store();
        match destination {
            Destination::StartScreen => context.send_viewport_cmd(egui::ViewportCommand::Title("Weft".into())),
            Destination::Project(root) => self.open(context, root),
            Destination::Quit => context.send_viewport_cmd(egui::ViewportCommand::Close),
        }
        context.request_repaint();
    }

    fn finish_opening(&mut self, context: &egui::Context) {
        match Task::take_finished(&mut self.opening) {
            Some(Ok(Ok(project))) => self.project = Some(ProjectWindow::open(context, project, &mut self.preferences)),
            Some(Ok(Err(error))) => self.start_screen.show_error(error),
            Some(Err(panic)) => self.start_screen.show_error(panic.during("Opening the project")),
            None => {}
        }
    }
}

/// Makes Ctrl+Q a plain Q, since a game may use both keys.
fn disarm_quit(events: &mut [egui::Event]) {
    for event in events {
        if let egui::Event::Key { key: egui::Key::Q, modifiers, .. } = event
            && !modifiers.mac_cmd
        {
            *modifiers = egui::Modifiers::NONE;
        }
    }
}

impl eframe::App for Editor {
    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        let is_for_game = self.project.as_ref().is_some_and(ProjectWindow::game_has_keyboard);
        let is_modal = self.project.as_ref().is_some_and(ProjectWindow::is_modal);
        if is_for_game {
            disarm_quit(&mut input.events);
        }
        if self.pacer.pace(&mut input.events, InputTarget::new(context, is_modal, is_for_game)) {
            context.request_repaint();
        }
        if !self.project.as_ref().is_some_and(ProjectWindow::game_has_all_keys) {
            clipboard::translate_keys(context, &mut input.events);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        self.preferences.apply_theme(&context);
        if self.placement.update(&context, frame, &mut self.preferences.window) {
            self.preferences.store();
        }
        self.finish_opening(&context);
        let destination = match &mut self.project {
            Some(project) => project.show(ui, &mut self.preferences),
            None if self.opening.is_some() => {
                if start_screen::show_progress(ui) {
                    self.opening = None;
                }
                None
            }
            None => self.start_screen.show(ui, &self.preferences.recent).map(Destination::Project),
        };
        if let Some(destination) = destination {
            self.leave(&context, destination);
        }
    }
}
