//! The window: the start screen, or one open project. Wiring only.

mod bars;
mod clipboard;
mod dialog;
mod layout;
mod pacing;
mod palette;
mod preferences;
mod session;
mod start_screen;

use std::path::{Path, PathBuf};

use weft_engine::prelude::{Engine, OpenError};
use weft_engine::tooling::install_renderer;

use crate::document::Project;
use crate::task::Task;
use crate::theme;
use crate::workspace::{Destination, Request};
use clipboard::Clipboard;
use pacing::Pacing;
use preferences::Preferences;
use session::Session;
use start_screen::StartScreen;

/// The editor's window.
pub struct Editor {
    engine: Engine,
    preferences: Preferences,
    start_screen: StartScreen,
    opening: Option<Task<Result<Project, OpenError>>>,
    session: Option<Session>,
    pacing: Pacing,
    clipboard: Clipboard,
}

impl Editor {
    /// `home` is the folder for preferences and for the journal of unsaved work.
    pub fn new(
        creation: &eframe::CreationContext<'_>,
        engine: Engine,
        home: Option<PathBuf>,
        project: Option<&Path>,
    ) -> Self {
        let (context, preferences) = (&creation.egui_ctx, Preferences::load(home));
        creation.wgpu_render_state.iter().for_each(install_renderer);
        theme::install(context);
        let (start_screen, pacing, clipboard) = Default::default();
        let mut editor = Self { engine, preferences, start_screen, opening: None, session: None, pacing, clipboard };
        project.into_iter().for_each(|root| editor.open(context, root.to_owned()));
        editor
    }

    /// The game that Play is running.
    pub fn game(&self) -> Option<&weft_engine::prelude::Game> {
        Some(self.session.as_ref()?.workspace.play.as_ref()?.game())
    }

    fn open(&mut self, context: &egui::Context, root: PathBuf) {
        let (engine, user_data) = (self.engine.clone(), self.preferences.home.clone());
        let open = move || {
            let mut project = Project::open(&engine, &root)?;
            // A project that cannot be written to still opens. An export tries again, and says why it cannot.
            _ = project.ensure_game_id(user_data.as_deref());
            Ok(project)
        };
        self.opening = Some(Task::spawn(context, open));
    }

    fn serve(&mut self, context: &egui::Context, request: Request) {
        match (request, &mut self.session) {
            (Request::SwitchTheme, _) => {
                self.preferences.is_light ^= true;
                self.preferences.store();
            }
            (Request::Leave(destination), session) => {
                session.take().into_iter().for_each(|session| session.close(&mut self.preferences));
                self.preferences.store();
                match destination {
                    Destination::StartScreen => context.send_viewport_cmd(egui::ViewportCommand::Title("Weft".into())),
                    Destination::Project(root) => self.open(context, root),
                    Destination::Quit => context.send_viewport_cmd(egui::ViewportCommand::Close),
                }
            }
            (other, session) => session.iter_mut().for_each(|session| session.serve(other.clone())),
        }
        context.request_repaint();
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
        let is_for_game = self.session.as_ref().is_some_and(Session::game_has_keyboard);
        self.clipboard.translate_keys(context, &mut input.events, is_for_game);
        if is_for_game {
            disarm_quit(&mut input.events);
        }
        let is_modal = self.session.as_ref().is_some_and(Session::is_modal);
        if self.pacing.pace(&mut input.events, is_modal && !context.text_edit_focused()) {
            context.request_repaint();
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        self.preferences.apply_theme(&context);
        match Task::finished(&mut self.opening) {
            Some(Ok(project)) => self.session = Some(Session::open(&context, project, &mut self.preferences)),
            Some(Err(error)) => self.start_screen.failure = Some(error.to_string()),
            None => {}
        }
        let requests = match &mut self.session {
            Some(session) => session.show(ui),
            None if self.opening.is_some() => {
                self.opening.take_if(|_| start_screen::show_progress(ui));
                Vec::new()
            }
            None => Vec::from_iter(
                self.start_screen
                    .show(ui, &self.preferences.recent)
                    .map(|root| Request::Leave(Destination::Project(root))),
            ),
        };
        requests.into_iter().for_each(|request| self.serve(&context, request));
    }
}
