//! One frame of an open project, in order: background work and the disk, shortcuts, panels, dialogs, commands.

use egui::{Event, Key, Ui, ViewportCommand};
use weft_engine::content::ProjectWatcher;
use weft_engine::prelude::{Game, Vec2};

use super::dialog::DialogWindow;
use super::layout::DockLayout;
use super::preferences::Preferences;
use super::{bars, filling, palette};
use crate::actions::{self, ShortcutSet, edit};
use crate::document::{Clipping, Journal, Project, RecoveredWork};
use crate::flows::{importing, project, sync};
use crate::panels::{Panels, RuleWizard};
use crate::play::RunningGame;
use crate::workspace::{Command, Destination, Panel, Tool, UiError, Workspace};

/// The window's content while a project is open.
pub struct ProjectWindow {
    workspace: Workspace,
    panels: Panels,
    layout: DockLayout,
    dialog: DialogWindow,
    wizard: Option<RuleWizard>,
    is_palette_open: bool,
    /// Whether the running game was in sight when the dock was last drawn.
    is_game_visible: bool,
    is_world_visible: bool,
    watcher: Option<ProjectWatcher>,
    journal: Option<Journal>,
    /// How many files were unsaved when the journal and the title were last updated.
    journaled_count: Option<usize>,
}

impl ProjectWindow {
    /// Restores the project's views, and offers to recover work that a crash left unsaved.
    pub fn open(context: &egui::Context, project: Project, preferences: &mut Preferences) -> Self {
        let views = preferences.note_opened(&project.root);
        let journal_folder = preferences.journal_folder();
        let recovered = journal_folder.as_ref().and_then(|folder| RecoveredWork::find(folder, &project.root));
        let journal = journal_folder.map(|folder| Journal::start(&folder, &project.root)).transpose();
        let mut workspace = Workspace::new(context, project, views);
        workspace.imports_mut().trust.home.clone_from(&preferences.home);
        let watcher = sync::watch_folder(&mut workspace);
        let journal = workspace.report(journal.map_err(|error| UiError::Journal(error.into()))).flatten();
        if let Some(recovered) = recovered {
            project::ask_recover(&mut workspace, recovered);
        }
        Self {
            workspace,
            panels: Panels::default(),
            layout: DockLayout::restored(preferences.layout.clone()),
            dialog: DialogWindow::default(),
            wizard: None,
            is_palette_open: false,
            is_game_visible: false,
            is_world_visible: false,
            watcher,
            journal,
            journaled_count: None,
        }
    }

    /// Deletes the journal, and notes the layout and the views in `preferences`.
    pub fn close(self, preferences: &mut Preferences) {
        if let Some(journal) = &self.journal {
            journal.clear();
        }
        preferences.layout = self.layout.stored();
        preferences.views.insert(self.workspace.project().root.clone(), self.workspace.views().clone());
    }

    /// The game that Play is running.
    pub fn game(&self) -> Option<&Game> {
        self.workspace.play().running().map(RunningGame::game)
    }

    /// Whether a dialog, the wizard or the palette is open.
    pub fn is_modal(&self) -> bool {
        self.workspace.shell().has_dialog() || self.wizard.is_some() || self.is_palette_open
    }

    /// Whether keys go to the running game.
    pub fn game_has_keyboard(&self) -> bool {
        let has_keyboard = self.workspace.play().running().is_some_and(|play| play.view.has_keyboard());
        has_keyboard && self.is_game_visible && !self.is_modal()
    }

    /// Whether the game gets the clipboard's keys too. In a paused game they edit.
    pub fn game_has_all_keys(&self) -> bool {
        self.game_has_keyboard() && self.workspace.play().running().is_some_and(|play| !play.view.is_paused())
    }

    /// Runs one frame. Returns where to go if the project is to be closed.
    pub fn show(&mut self, ui: &mut Ui, preferences: &mut Preferences) -> Option<Destination> {
        let context = ui.ctx().clone();
        let has_changed = sync::begin_frame(&mut self.workspace, self.watcher.as_ref());
        self.update_journal_and_title(has_changed);

        let is_modal = self.is_modal();
        let was_typing = context.text_edit_focused();
        let had_popup = egui::Popup::is_any_open(&context);
        let took_shortcut = !is_modal && actions::take_shortcuts(&mut self.workspace, ShortcutSet::Global);
        let is_in_field = was_typing && !self.panels.scripts_mut().has_keyboard(&context);
        if is_in_field && (took_shortcut || context.input(|input| input.viewport().close_requested())) {
            // Leaving the field confirms what was typed, before the command runs.
            context.memory_mut(egui::Memory::stop_text_input);
        }
        if !is_modal && context.input(|input| input.key_pressed(Key::Escape) && input.pointer.any_down()) {
            self.cancel_gesture(&context);
        }

        if !is_modal && !was_typing {
            take_clipping(&mut self.workspace);
        }

        self.show_panels(ui);
        if self.is_leaving_script(&context) {
            self.workspace.finish_typing();
        }
        if !is_modal && !was_typing && !had_popup && !context.text_edit_focused() {
            if self.workspace.is_dope_sheet_in_hand() && !self.game_has_all_keys() {
                actions::sequence::take_plain_keys(&mut self.workspace);
                actions::take_shortcuts(&mut self.workspace, ShortcutSet::DopeSheet);
            } else if !self.is_world_visible && self.workspace.shell().is_document_in_hand() {
                actions::take_shortcuts(&mut self.workspace, ShortcutSet::OverWorld);
            } else {
                take_editing_keys(&mut self.workspace, self.is_game_visible);
            }
        }
        self.is_palette_open = self.is_palette_open && palette::show(&context, &mut self.workspace);
        self.wizard.take_if(|wizard| !wizard.show(&context, &mut self.workspace));
        self.dialog.show(&context, &mut self.workspace);
        take_window_events(&mut self.workspace);

        let destination = self.run_commands(preferences);
        preferences.keep_saved_views(&self.workspace.project().root, self.workspace.views());
        if !context.input(|input| input.pointer.any_down()) && self.workspace.project().history.is_in_gesture() {
            self.workspace.project_mut().end_gesture();
            context.request_repaint();
        }
        let is_modal = self.is_modal();
        self.panels.scripts_mut().set_modal(&context, is_modal);
        destination
    }

    /// Whether this frame holds more than typing, so that whatever comes of it must see the scripts as they are shown.
    fn is_leaving_script(&mut self, context: &egui::Context) -> bool {
        !self.workspace.commands_mut().is_empty()
            || context.input(|input| input.pointer.any_pressed() || input.viewport().close_requested())
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        self.panels.begin_frame(&self.workspace);
        self.layout.begin_frame(&self.workspace);
        if self.layout.is_filled_by_game(&self.workspace) {
            self.panels.show_game(ui, &mut self.workspace);
            filling::game_controls(ui.ctx(), &mut self.workspace);
        } else {
            bars::top(ui, &mut self.workspace);
            bars::status(ui, &mut self.workspace);
            self.layout.show(ui, &mut self.workspace, &mut self.panels);
        }
        let viewports = self.panels.end_frame(&mut self.workspace);
        self.is_game_visible = viewports.is_game_visible;
        self.is_world_visible = viewports.is_active_visible;
        self.workspace.tools_mut().set_pointer(viewports.pointer);
    }

    /// Drains the queue, with the commands that these commands send.
    fn run_commands(&mut self, preferences: &mut Preferences) -> Option<Destination> {
        let mut destination = None;
        while let Some(command) = self.workspace.commands_mut().pop() {
            match command {
                Command::Run(action) => {
                    action(&mut self.workspace);
                    self.workspace.project_mut().end_gesture();
                }
                Command::Show(panel) => {
                    if let Panel::Script(path) = &panel {
                        self.panels.scripts_mut().reveal_cursor(path);
                    }
                    if self.workspace.shell().panel_in_hand() != Some(&panel) {
                        self.workspace.shell_mut().note_use(&panel, false);
                    }
                    self.layout.show_panel(self.workspace.views(), panel);
                }
                Command::OpenManual(address) => {
                    self.panels.open_manual(address);
                    self.workspace.send(Command::Show(Panel::Manual));
                }
                Command::ToggleFill(target) => {
                    let has_game = self.game_has_keyboard();
                    self.layout.toggle_fill(&mut self.workspace, target, has_game);
                }
                Command::FrameSelection => self.panels.frame_selection(),
                Command::RevealSelection => self.panels.reveal_selection(),
                Command::FitSequence => self.panels.fit_sequence(),
                Command::RevealComponent(component) => self.panels.reveal_component(component),
                Command::RevealRule(index) => self.panels.reveal_rule(index),
                Command::RevealKey { key, language } => self.panels.reveal_key(key, language),
                Command::OpenRuleWizard(rules) => self.wizard = Some(RuleWizard::new(&self.workspace, rules)),
                Command::OpenPalette => self.is_palette_open = true,
                Command::ResetLayout => self.layout = DockLayout::default(),
                Command::SwitchTheme => preferences.switch_theme(),
                Command::Leave(next) => destination = Some(next),
            }
            self.workspace.context().request_repaint();
        }
        destination
    }

    fn cancel_gesture(&mut self, context: &egui::Context) {
        self.panels.cancel_drag();
        self.workspace.project_mut().cancel_gesture();
        self.workspace.sync_sequence();
        context.stop_dragging();
        context.input_mut(|input| input.consume_key(input.modifiers, Key::Escape));
    }

    fn update_journal_and_title(&mut self, has_changed: bool) {
        let project = self.workspace.project();
        let unsaved = project.unsaved().len();
        if self.journaled_count.replace(unsaved) != Some(unsaved) || has_changed {
            if let Some(journal) = &self.journal {
                journal.record(project);
            }
            let title = format!("{}{} - Weft", project.model().game.title, if unsaved > 0 { " *" } else { "" });
            self.workspace.context().send_viewport_cmd(ViewportCommand::Title(title));
        }
    }
}

/// Pastes what comes with files of its own, before a panel can take its text for cells or rules.
fn take_clipping(workspace: &mut Workspace) {
    let is_clipping = |event: &mut Event| matches!(event, Event::Paste(text) if Clipping::is_in(text));
    let taken = workspace.context().input_mut(|input| input.events.extract_if(.., is_clipping).next());
    if let Some(Event::Paste(text)) = taken {
        edit::paste(workspace, &text);
    }
}

/// Handles the keys that work on the selection, of those that no panel has taken.
fn take_editing_keys(workspace: &mut Workspace, is_game_visible: bool) {
    for event in workspace.context().input(|input| input.events.clone()) {
        match event {
            Event::Paste(text) => edit::paste(workspace, &text),
            Event::Key { key, pressed: true, modifiers, .. } if !is_game_visible => {
                take_editing_key(workspace, key, modifiers.shift)
            }
            _ => {}
        }
    }
    workspace.context().input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, Key::V));
    actions::take_shortcuts(workspace, if is_game_visible { ShortcutSet::InGame } else { ShortcutSet::Editing });
}

fn take_editing_key(workspace: &mut Workspace, key: Key, is_shift_down: bool) {
    let direction = match key {
        Key::Escape if workspace.tools().is_selecting() => return workspace.select([]),
        Key::Escape => return workspace.tools_mut().set(Tool::Select),
        Key::ArrowLeft => Vec2::NEG_X,
        Key::ArrowRight => Vec2::X,
        Key::ArrowUp => Vec2::NEG_Y,
        Key::ArrowDown => Vec2::Y,
        _ => return,
    };
    if !workspace.tools().is_painting() {
        let distance = if is_shift_down { workspace.views().grid_size } else { 1.0 };
        let label = actions::undo_label(workspace, "Nudge", workspace.selection().subjects());
        edit::nudge_selection(workspace, &label, direction * distance);
    }
}

/// Handles dropped files and the window's close button.
fn take_window_events(workspace: &mut Workspace) {
    for file in workspace.context().input(|input| input.raw.dropped_files.clone()) {
        let result = importing::import_path(workspace, file.path());
        workspace.report(result);
    }
    if workspace.context().input(|input| input.viewport().close_requested()) {
        if !workspace.project().unsaved().is_empty() {
            workspace.context().send_viewport_cmd(ViewportCommand::CancelClose);
        }
        project::leave(workspace, Destination::Quit);
    }
}
