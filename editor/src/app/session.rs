//! One frame of an open project, in order: changes on the disk, shortcuts, panels, commands.

use std::rc::Rc;

use egui::{Event, Key, Ui, ViewportCommand};
use weft_engine::prelude::Vec2;

use super::layout::Layout;
use super::preferences::Preferences;
use super::{bars, dialog::DialogWindow, palette};
use crate::actions::{self, edit};
use crate::document::{Journal, Project, Recovered};
use crate::panels::Panels;
use crate::workspace::{Destination, Dialog, Request, Tool, Workspace};

pub struct Session {
    pub workspace: Workspace,
    panels: Panels,
    layout: Layout,
    dialog: DialogWindow,
    is_palette_open: bool,
    journal: Option<Journal>,
    /// How many files were unsaved when the journal and the title were last brought up to date.
    noted_unsaved: Option<usize>,
}

impl Session {
    pub fn open(context: &egui::Context, project: Project, preferences: &mut Preferences) -> Self {
        let (views, journals) = (preferences.note_opened(&project.root), preferences.journal_folder());
        let recovered = journals.as_ref().and_then(|folder| Recovered::find(folder, &project.root));
        let journal = journals.map(|folder| Journal::start(&folder, &project.root)).transpose();
        let mut workspace = Workspace::new(context, project, views);
        let journal = workspace
            .report(journal.map_err(|error| format!("Unsaved work cannot be kept against a crash: {error}")))
            .flatten();
        workspace.dialog = recovered.map(offer);
        let (panels, dialog) = Default::default();
        Self {
            workspace,
            panels,
            layout: Layout::restored(preferences.layout.clone()),
            dialog,
            is_palette_open: false,
            journal,
            noted_unsaved: None,
        }
    }

    pub fn close(self, preferences: &mut Preferences) {
        self.journal.iter().for_each(Journal::clear);
        preferences.layout = self.layout.stored();
        preferences.views.insert(self.workspace.project.root, self.workspace.views);
    }

    pub fn serve(&mut self, request: Request) {
        match request {
            Request::Show(panel) => self.layout.show_panel(&self.workspace, panel),
            Request::ResetLayout => self.layout = Layout::default(),
            Request::Palette => self.is_palette_open = true,
            Request::SwitchTheme | Request::Leave(_) => {}
        }
    }

    pub fn is_modal(&self) -> bool {
        self.workspace.dialog.is_some() || self.is_palette_open
    }

    pub fn game_has_keyboard(&self) -> bool {
        let has_keyboard = self.workspace.play.as_ref().is_some_and(|play| play.view.has_keyboard());
        has_keyboard && self.workspace.is_game_shown && !self.is_modal()
    }

    pub fn show(&mut self, ui: &mut Ui) -> Vec<Request> {
        let (workspace, context) = (&mut self.workspace, ui.ctx().clone());
        let is_news = workspace.catch_up();
        self.note_changes(is_news);
        let (is_modal, workspace) = (self.is_modal(), &mut self.workspace);
        let (was_typing, had_popup) = (context.text_edit_focused(), egui::Popup::is_any_open(&context));
        let wants_to_close = context.input(|input| input.viewport().close_requested());
        if (!is_modal && actions::take_shortcuts(workspace, true) || wants_to_close) && was_typing {
            // Leaving the field confirms what was typed, before the command runs.
            context.memory_mut(egui::Memory::stop_text_input);
        }
        if context.input(|input| input.key_pressed(Key::Escape) && input.pointer.any_down()) && !is_modal {
            self.panels.cancel_drag();
            workspace.project.cancel_gesture();
            context.stop_dragging();
            context.input_mut(|input| input.consume_key(input.modifiers, Key::Escape));
        }

        self.panels.begin_frame(workspace);
        bars::top(ui, workspace);
        bars::status(ui, workspace);
        self.layout.show(ui, workspace, &mut self.panels);
        if !is_modal && !was_typing && !had_popup && !context.text_edit_focused() {
            take_editing_keys(workspace);
        }
        self.is_palette_open = self.is_palette_open && palette::show(&context, workspace);
        self.dialog.show(&context, workspace);
        take_window_events(workspace);

        for command in std::mem::take(&mut workspace.queued) {
            command(workspace);
            workspace.project.end_gesture();
            context.request_repaint();
        }
        if !context.input(|input| input.pointer.any_down()) && workspace.project.history.is_in_gesture() {
            workspace.project.end_gesture();
            context.request_repaint();
        }
        std::mem::take(&mut workspace.requests)
    }

    fn note_changes(&mut self, is_news: bool) {
        let (project, unsaved) = (&self.workspace.project, self.workspace.project.unsaved().len());
        if self.noted_unsaved.replace(unsaved) != Some(unsaved) || is_news {
            self.journal.iter().for_each(|journal| journal.note(project));
            let title = format!("{}{} - Weft", project.model().game.title, if unsaved > 0 { " *" } else { "" });
            self.workspace.context.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }
}

fn offer(recovered: Recovered) -> Dialog {
    let (lines, recovered) = (recovered.paths().map(ToString::to_string).collect(), Rc::new(recovered));
    let answer = |brings_back: bool| {
        let recovered = recovered.clone();
        move |workspace: &mut Workspace, _: &str| {
            if brings_back {
                workspace.project.recover(&recovered);
            }
            recovered.discard();
            Ok(())
        }
    };
    let dialog = Dialog::new(
        "Recover unsaved work?",
        "Weft ended while these files had changes that were not saved. Cancel asks again next time.",
    );
    Dialog { lines, ..dialog }.answer("Recover", answer(true)).answer("Discard", answer(false))
}

/// The keys that work on the selection, unless a panel has taken them.
fn take_editing_keys(workspace: &mut Workspace) {
    const ARROWS: [(Key, Vec2); 4] = [
        (Key::ArrowLeft, Vec2::NEG_X),
        (Key::ArrowRight, Vec2::X),
        (Key::ArrowUp, Vec2::NEG_Y),
        (Key::ArrowDown, Vec2::Y),
    ];
    let events =
        if workspace.is_game_shown { Vec::new() } else { workspace.context.input(|input| input.events.clone()) };
    for event in events {
        match event {
            Event::Paste(text) => edit::paste(workspace, &text),
            Event::Key { key: Key::Escape, pressed: true, .. } if workspace.tool != Tool::Select => {
                workspace.tool = Tool::Select
            }
            Event::Key { key: Key::Escape, pressed: true, .. } => workspace.select([]),
            Event::Key { key, pressed: true, modifiers, .. } if !matches!(workspace.tool, Tool::Paint(_)) => {
                let step = if modifiers.shift { workspace.views.grid_size } else { 1.0 };
                ARROWS.iter().filter(|(arrow, _)| *arrow == key).for_each(|(_, way)| {
                    edit::shift(workspace, &workspace.labelled("Nudge", &workspace.selection), way * step)
                });
            }
            _ => {}
        }
    }
    workspace.context.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, Key::V));
    actions::take_shortcuts(workspace, false);
}

fn take_window_events(workspace: &mut Workspace) {
    let (dropped, wants_to_close) =
        workspace.context.input(|input| (input.raw.dropped_files.clone(), input.viewport().close_requested()));
    for file in dropped {
        let result = workspace.take_file(file.path());
        workspace.report(result);
    }
    if wants_to_close {
        if !workspace.project.unsaved().is_empty() {
            workspace.context.send_viewport_cmd(ViewportCommand::CancelClose);
        }
        workspace.leave(Destination::Quit);
    }
}
