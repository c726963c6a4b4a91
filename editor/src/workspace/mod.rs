//! An open project with all that its panels share: the selection, the tool in hand, the running game, the dialog.

mod dialog;
mod exporting;
mod following;
mod importing;
mod jobs;
mod navigation;
mod playing;
mod prompts;
mod renaming;
mod replays;
mod selection;
mod views;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use weft_engine::prelude::{Diagnostic, Name, Vec2};
use weft_engine::tooling::{Recording, Step, Watcher};

pub use dialog::{Browse, Dialog};
pub use views::{Panel, Views};

use crate::document::{Draft, Edited, MediaCheck, Model, Project, Scope, Subject, Symbol, Vocabulary};
use crate::painting::{Brush, Mode};
use crate::play::{Console, Play};
use crate::task::Refresh;
use crate::widgets::{Sources, Thumbnails};

/// What a click in the viewport does.
#[derive(Clone, Default, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    Place(Name),
    Paint(Mode),
    /// Points a link of the selected entities at what is clicked.
    Eyedropper {
        component: Name,
        field: Name,
        path: Vec<Step>,
    },
}

/// What only the window as a whole can do.
#[derive(Clone, PartialEq)]
pub enum Request {
    Show(Panel),
    ResetLayout,
    SwitchTheme,
    Palette,
    /// Leaves the project, whatever is unsaved.
    Leave(Destination),
}

#[derive(Clone, PartialEq)]
pub enum Destination {
    StartScreen,
    Project(PathBuf),
    Quit,
}

/// A line for the status bar.
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

pub struct Workspace {
    pub context: egui::Context,
    pub project: Project,
    pub vocabulary: Vocabulary,
    media: MediaCheck,
    probing: Refresh<MediaCheck>,
    pub thumbnails: Thumbnails,
    pub views: Views,
    pub selection: Vec<Subject>,
    /// Counts selections. Editors take their ids from it, so that none carries typed text over to another entity.
    pub selection_number: u64,
    /// A component or an asset, which the inspector shows in place of the selection.
    pub inspected: Option<Symbol>,
    /// The component that the inspector should scroll to.
    pub revealed: Option<Name>,
    pub wants_framing: bool,
    pub tool: Tool,
    pub brush: Brush,
    pub jobs: VecDeque<jobs::Job>,
    /// Where the pointer is in the world, while it is over a viewport.
    pub pointer: Option<Vec2>,
    /// The same as of the frame before, for what is drawn ahead of the viewports.
    pub last_pointer: Option<Vec2>,
    pub play: Option<Play>,
    /// Once Play has stopped, with the viewport that showed it.
    pub last_run: Option<(Scope, Recording)>,
    pub replays: replays::Replays,
    live: Option<playing::Live>,
    /// The content has changed while the game stood at a recorded step.
    has_edited_the_past: bool,
    /// Whether a viewport has shown the running game in this frame.
    pub is_game_shown: bool,
    pub console: Console,
    pub dialog: Option<Dialog>,
    pub notice: Option<Notice>,
    pub requests: Vec<Request>,
    /// Commands that run once all panels have had their turn, so that a value that is being typed counts.
    pub queued: Vec<fn(&mut Workspace)>,
    watcher: Option<Watcher>,
    scanning: Refresh<Vocabulary>,
    /// The documents that the vocabulary and thumbnails are of.
    digested: Option<Arc<Model>>,
}

impl Workspace {
    pub fn new(context: &egui::Context, project: Project, mut views: Views) -> Self {
        let waker = context.clone();
        let watcher = Watcher::new(&project.root, move || waker.request_repaint());
        let notice = watcher
            .as_ref()
            .err()
            .map(|error| Notice { text: format!("Changes on the disk are not followed: {error}"), is_error: true });
        views.keep_existing(project.model(), None);
        let (vocabulary, thumbnails, selection, tool, console, requests, queued) = Default::default();
        Self {
            context: context.clone(),
            project,
            vocabulary,
            media: MediaCheck::default(),
            probing: Refresh::default(),
            thumbnails,
            views,
            selection,
            selection_number: 0,
            inspected: None,
            revealed: None,
            wants_framing: false,
            tool,
            brush: Brush::default(),
            jobs: VecDeque::new(),
            pointer: None,
            last_pointer: None,
            play: None,
            last_run: None,
            replays: Default::default(),
            live: None,
            has_edited_the_past: false,
            is_game_shown: false,
            console,
            dialog: None,
            notice,
            requests,
            queued,
            watcher: watcher.ok(),
            digested: None,
            scanning: Refresh::default(),
        }
    }

    /// The documents, and during Play the running world too.
    pub fn model(&self) -> Arc<Model> {
        self.shown_model().clone()
    }

    fn shown_model(&self) -> &Arc<Model> {
        let documents = self.project.model();
        self.live
            .as_ref()
            .map(|live| &live.model)
            .filter(|live| Arc::ptr_eq(&live.program, &documents.program))
            .unwrap_or(documents)
    }

    pub fn sources(&self) -> Sources<'_> {
        Sources { model: self.shown_model(), vocabulary: &self.vocabulary, thumbnails: &self.thumbnails }
    }

    pub fn scope(&self) -> Scope {
        self.views.active.clone()
    }

    /// Runs a transaction. A refusal shows in the status bar.
    pub fn edit<T>(&mut self, label: &str, edit: impl FnOnce(&mut Draft) -> Edited<T>) -> Option<T> {
        let result = self.try_edit(label, edit);
        self.report(result)
    }

    pub fn try_edit<T>(&mut self, label: &str, edit: impl FnOnce(&mut Draft) -> Edited<T>) -> Edited<T> {
        let (before, play) = (self.project.model().clone(), self.play.as_ref());
        let (result, temporary) =
            self.project.edit(label, |draft| Ok((edit(draft)?, playing::route_live_edits(draft, play)?)))?;
        if let Some(play) = &mut self.play {
            temporary.into_iter().for_each(|setting| play.set(setting));
            self.follow_content();
            self.read_live_values(true);
        }
        self.selection = self.selection.iter().map(|subject| self.project.after_last_edit(subject)).collect();
        if !Arc::ptr_eq(&before, self.project.model()) {
            self.notice = None;
            self.context.request_repaint();
        }
        Ok(result)
    }

    /// A step's name in the history: `Move chest`.
    pub fn labelled(&self, verb: &str, subjects: &[Subject]) -> String {
        match subjects {
            [only] => format!("{verb} {}", self.shown_model().label(only)),
            many => format!("{verb} {} entities", many.len()),
        }
    }

    /// Makes the same edit to each of `subjects`.
    pub fn edit_each(
        &mut self,
        label: &str,
        subjects: &[Subject],
        mut edit: impl FnMut(&mut Draft, &Subject) -> Edited,
    ) {
        self.edit(label, |draft| subjects.iter().try_for_each(|subject| edit(draft, subject)));
    }

    pub fn report<T>(&mut self, result: Edited<T>) -> Option<T> {
        result.map_err(|text| self.notice = Some(Notice { text, is_error: true })).ok()
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_error: false });
    }

    pub fn save(&mut self) -> Edited {
        let result = self.project.save();
        if !self.project.conflicts.is_empty() {
            self.requests.push(Request::Show(Panel::Problems));
        }
        result.map(|()| self.notice = None)
    }

    /// All that is wrong: with the documents, and in the last Play.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        let of_content = self.project.model().diagnostics.iter().chain(&self.media.problems);
        of_content.chain(&self.vocabulary.problems).chain(&self.console.faults)
    }
}
