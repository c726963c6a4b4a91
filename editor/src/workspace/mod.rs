//! An open project and the state that its panels share. Each part keeps its own fields; [`Workspace`] owns the parts
//! and holds only the operations that must keep several of them consistent.

mod brush;
mod command;
mod content_analysis;
mod dialog;
mod error;
mod field_edits;
mod help;
mod import_watch;
mod jobs;
mod matrix_views;
mod play;
mod scripts;
mod selection;
mod sequence;
mod shell;
mod tool_state;
mod views;
mod wording;

use std::fmt::Display;
use std::sync::Arc;

use weft_engine::prelude::{Diagnostic, Tilemap};

pub use command::{Command, CommandQueue, Destination, FillTarget};
pub use content_analysis::ContentAnalysis;
pub use dialog::{
    Dialog, DialogCheckbox, DialogNote, DialogRow, DialogRowButton, DialogRowControl, DialogTiles, FileDialogKind,
};
pub use error::{UiError, UiResult};
pub use help::{SHORTCUTS_PAGE, component_address};
pub use import_watch::ImportWatch;
pub use jobs::Jobs;
pub use matrix_views::{MatrixView, MatrixViews, RowFilter, RowOrder};
pub use play::{PlaySession, authored_subject};
pub use scripts::{EditedScript, OpenScripts, ScriptBuffer, TextEditKind};
pub use selection::Selection;
pub use sequence::SequenceSession;
pub use shell::EditorShell;
pub use tool_state::{Tool, ToolState};
pub use views::{Panel, Views};

use crate::document::{Draft, EditScope, EditSubject, Edited, Model, Project, Symbol};
use crate::widgets::FormSources;

/// An open project, with the parts that panels, tools and actions work on.
pub struct Workspace {
    context: egui::Context,
    project: Project,
    analysis: ContentAnalysis,
    selection: Selection,
    tools: ToolState,
    marquee_steps: Vec<brush::MarqueeStep>,
    play: PlaySession,
    sequence: SequenceSession,
    scripts: OpenScripts,
    jobs: Jobs,
    imports: ImportWatch,
    shell: EditorShell,
    commands: CommandQueue,
}

impl Workspace {
    /// `views` is how the project was last looked at.
    pub fn new(context: &egui::Context, project: Project, mut views: Views) -> Self {
        views.retain_existing(project.model(), None);
        Self {
            context: context.clone(),
            project,
            analysis: ContentAnalysis::new(context),
            selection: Selection::default(),
            tools: ToolState::default(),
            marquee_steps: Vec::new(),
            play: PlaySession::new(context),
            sequence: SequenceSession::default(),
            scripts: OpenScripts::default(),
            jobs: Jobs::new(context),
            imports: ImportWatch::new(context),
            shell: EditorShell::new(views),
            commands: CommandQueue::default(),
        }
    }

    /// The window's egui context.
    pub fn context(&self) -> &egui::Context {
        &self.context
    }

    /// The documents and their history.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// For saving, undo and gestures. Edits go through [`Workspace::edit`]. The project first gets all typing.
    pub fn project_mut(&mut self) -> &mut Project {
        self.write_pending_text();
        &mut self.project
    }

    /// What is derived from the documents in the background.
    pub fn analysis(&self) -> &ContentAnalysis {
        &self.analysis
    }

    /// For bringing the analysis up to date.
    pub fn analysis_mut(&mut self) -> &mut ContentAnalysis {
        &mut self.analysis
    }

    /// What is selected or inspected.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// For following renames and deletions. The designer's choices go through [`Workspace::select`].
    pub fn selection_mut(&mut self) -> &mut Selection {
        &mut self.selection
    }

    /// The current tool, the brush and the pointer.
    pub fn tools(&self) -> &ToolState {
        &self.tools
    }

    /// For changing the tool or the brush.
    pub fn tools_mut(&mut self) -> &mut ToolState {
        &mut self.tools
    }

    /// The running game, or the last run.
    pub fn play(&self) -> &PlaySession {
        &self.play
    }

    /// For controlling the running game.
    pub fn play_mut(&mut self) -> &mut PlaySession {
        &mut self.play
    }

    /// The scripts that have a tab.
    pub fn scripts(&self) -> &OpenScripts {
        &self.scripts
    }

    /// For editing the open scripts.
    pub fn scripts_mut(&mut self) -> &mut OpenScripts {
        &mut self.scripts
    }

    /// Long work that the designer asked for.
    pub fn jobs(&self) -> &Jobs {
        &self.jobs
    }

    /// For starting, finishing and cancelling jobs.
    pub fn jobs_mut(&mut self) -> &mut Jobs {
        &mut self.jobs
    }

    /// What is known of the sources of the project's imports.
    pub fn imports(&self) -> &ImportWatch {
        &self.imports
    }

    /// For watching and checking those sources.
    pub fn imports_mut(&mut self) -> &mut ImportWatch {
        &mut self.imports
    }

    /// The dialog, the status line and the views.
    pub fn shell(&self) -> &EditorShell {
        &self.shell
    }

    /// For opening a dialog or setting the status line.
    pub fn shell_mut(&mut self) -> &mut EditorShell {
        &mut self.shell
    }

    /// The shell's views.
    pub fn views(&self) -> &Views {
        self.shell.views()
    }

    /// For changing the shell's views.
    pub fn views_mut(&mut self) -> &mut Views {
        self.shell.views_mut()
    }

    /// The commands of this frame.
    pub fn commands_mut(&mut self) -> &mut CommandQueue {
        &mut self.commands
    }

    /// Queues a command for the end of the frame.
    pub fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// Shows an error in the status bar, or returns the value.
    pub fn report<T>(&mut self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.shell.show_error(error)).ok()
    }
}

/// Queries that span several parts.
impl Workspace {
    /// The documents, and during Play the running world too.
    pub fn model(&self) -> Arc<Model> {
        self.play.shown_model(self.project.model()).clone()
    }

    /// What forms take their choices and pictures from.
    pub fn sources(&self) -> FormSources<'_> {
        self.analysis.sources(self.play.shown_model(self.project.model()))
    }

    /// The scope of the active viewport.
    pub fn scope(&self) -> EditScope {
        self.views().active.clone()
    }

    /// The scope that the outline and the matrix list: the running world while its viewport is active.
    pub fn listed_scope(&self) -> EditScope {
        if self.play.running_in(&self.views().active).is_some() { EditScope::Live } else { self.scope() }
    }

    /// The scope whose file takes what is added to `scope`: for the running game, the world that it is in.
    pub fn file_scope(&self, scope: &EditScope) -> EditScope {
        match self.play.running() {
            Some(play) if *scope == EditScope::Live => EditScope::World(play.world()),
            _ => scope.clone(),
        }
    }

    /// The selected entities of the active viewport.
    pub fn active_selection(&self) -> Vec<EditSubject> {
        self.selection.in_scope(&self.views().active).cloned().collect()
    }

    /// `subject` under the id that the last edit gave to it, if it had none.
    pub fn after_last_edit(&self, subject: &EditSubject) -> EditSubject {
        play::after_last_edit(&self.project, self.play.running(), subject)
    }

    /// The selected tile layer, which the tile tools work on.
    pub fn tile_layer(&self) -> Option<(EditSubject, Tilemap)> {
        let subject = self.selection.first().filter(|subject| subject.scope == self.views().active)?;
        Some((subject.clone(), self.project.model().tile_layer(subject)?))
    }

    /// The layer that a stroke goes on: the selected one, or else the last that was selected in the active viewport.
    pub fn brush_layer(&self) -> Option<(EditSubject, Tilemap)> {
        self.tile_layer().or_else(|| {
            let views = self.views();
            let subject = views.brush_layers.iter().find(|layer| layer.scope == views.active)?;
            Some((subject.clone(), self.project.model().tile_layer(subject)?))
        })
    }

    /// The diagnostics of the documents, of their analysis and of the open scripts.
    pub fn content_problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.project.model().diagnostics.iter().chain(self.analysis.problems()).chain(self.scripts.problems())
    }

    /// [`Workspace::content_problems`], and the diagnostics of the last Play.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.content_problems().chain(&self.play.console().diagnostics)
    }
}

/// Changes that span several parts.
impl Workspace {
    /// Replaces the selection. A tile tool gives way to the select tool unless a tile layer is selected.
    pub fn select(&mut self, subjects: impl IntoIterator<Item = EditSubject>) {
        if self.selection.set(subjects.into_iter().collect()) {
            if self.tools.is_painting() && self.tile_layer().is_none() {
                self.tools.set(Tool::Select);
            }
            self.context.request_repaint();
        }
    }

    /// Brings the brush's layer and tileset in line with the active viewport and the selection.
    pub fn follow_brush_layer(&mut self) {
        let selected = self.tile_layer().map(|(subject, _)| subject);
        self.tools.follow_layer(self.project.model(), self.shell.views_mut(), selected);
    }

    /// Selects the brush's layer, or else the scope's last layer, or else nothing. The tool stays.
    pub fn select_brush_layer(&mut self) {
        if self.tile_layer().is_none() {
            let tool = self.tools.current().clone();
            let kept = self.brush_layer().map(|(subject, _)| subject);
            self.select(kept.or_else(|| self.project.model().tile_layers(&self.scope()).pop()));
            self.tools.set(tool);
        }
        self.follow_brush_layer();
    }

    /// Shows a component or an asset in the inspector.
    pub fn inspect(&mut self, symbol: Symbol) {
        self.select([]);
        self.selection.inspect(symbol);
        self.send(Command::Show(Panel::Inspector));
    }

    /// Opens a scope's viewport and makes it the active one.
    pub fn open(&mut self, scope: EditScope) {
        if scope != self.views().active {
            self.select(scope.root());
            self.tools.set(Tool::Select);
        }
        self.views_mut().open(scope.clone());
        self.send(Command::Show(Panel::Viewport(scope)));
    }

    /// Shows a change that was made to the running game directly.
    pub fn refresh_live_values(&mut self) {
        self.play.apply_edit(Vec::new(), self.project.model());
    }

    /// Runs a transaction, and brings the running game and the selection in line with it.
    pub fn try_edit<T>(&mut self, label: &str, edit: impl FnOnce(&mut Draft) -> Edited<T>) -> UiResult<T> {
        self.try_edit_in_session(label, |draft, _| edit(draft))
    }

    /// [`Workspace::try_edit`], for an edit that reads the open sequence.
    fn try_edit_in_session<T>(
        &mut self,
        label: &str,
        edit: impl FnOnce(&mut Draft, &SequenceSession) -> Edited<T>,
    ) -> UiResult<T> {
        self.write_pending_text();
        let before = self.project.model().clone();
        let (result, temporary) = self.project.edit(label, |draft| {
            let done = (edit(draft, &self.sequence)?, self.play.route_live_edits(draft)?);
            draft.fit_shapes(&before).map(|()| done)
        })?;
        self.play.apply_edit(temporary, self.project.model());
        self.selection.remap(|subject| play::after_last_edit(&self.project, self.play.running(), subject));
        self.shell.views_mut().follow_rule_owner(|subject| self.project.after_last_edit(subject));
        self.sequence.follow_owner(|subject| self.project.after_last_edit(subject));
        self.sync_sequence();
        if !Arc::ptr_eq(&before, self.project.model()) {
            self.shell.clear_status();
            self.context.request_repaint();
        }
        Ok(result)
    }

    /// Runs a transaction. A refusal shows in the status bar.
    pub fn edit<T>(&mut self, label: &str, edit: impl FnOnce(&mut Draft) -> Edited<T>) -> Option<T> {
        let result = self.try_edit(label, edit);
        self.report(result)
    }

    /// Makes the same edit to each of `subjects`, in one transaction.
    pub fn edit_each(
        &mut self,
        label: &str,
        subjects: &[EditSubject],
        edit: impl FnMut(&mut Draft, &EditSubject) -> Edited,
    ) {
        self.edit(label, |draft| draft.edit_each(subjects, edit));
    }
}
