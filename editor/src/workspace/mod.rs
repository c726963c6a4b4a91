//! An open project with all that its panels share: the selection, the tool in hand, the running game, the dialog.

mod dialog;
mod exporting;
mod importing;
mod jobs;
mod playing;
mod prompts;
mod replays;
mod views;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use weft_engine::prelude::{Diagnostic, Name, Tilemap, Vec2};
use weft_engine::tooling::{Recording, Step, Watcher};

pub use dialog::{Browse, Dialog};
pub use views::{Panel, Views};

use crate::document::{Draft, Edited, Kind, Model, Project, Scope, Subject, Symbol, Vocabulary};
use crate::painting::{Brush, Mode};
use crate::play::{Console, Play};
use crate::task::Task;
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
    scanning: Option<Task<Vocabulary>>,
    is_vocabulary_stale: bool,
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
            scanning: None,
            is_vocabulary_stale: false,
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

    pub fn select(&mut self, subjects: impl IntoIterator<Item = Subject>) {
        let subjects: Vec<_> = subjects.into_iter().collect();
        if subjects != self.selection || self.inspected.is_some() {
            (self.selection, self.inspected) = (subjects, None);
            self.selection_number += 1;
            if matches!(self.tool, Tool::Paint(_)) && self.tile_layer().is_none() {
                self.tool = Tool::Select;
            }
            self.context.request_repaint();
        }
    }

    pub fn toggle_selected(&mut self, subject: Subject) {
        let mut subjects: Vec<_> =
            self.selection.iter().filter(|other| other.scope == subject.scope).cloned().collect();
        match subjects.iter().position(|other| *other == subject) {
            Some(place) => _ = subjects.remove(place),
            None => subjects.push(subject),
        }
        self.select(subjects);
    }

    /// The selected entities that the active viewport shows.
    pub fn placed_selection(&self) -> Vec<Subject> {
        self.selection.iter().filter(|subject| subject.scope == self.views.active).cloned().collect()
    }

    /// The same without those that are locked, of which the designer is told.
    pub fn unlocked_selection(&mut self) -> Vec<Subject> {
        let (model, scope) = (self.model(), self.scope());
        let is_locked =
            |subject: &Subject| Views::is_within(&self.views.locked, &scope, &model.specs(&scope), &subject.id);
        let (locked, free): (Vec<_>, Vec<_>) = self.placed_selection().into_iter().partition(is_locked);
        locked.first().into_iter().for_each(|first| self.tell(format!("{} is locked", model.label(first))));
        free
    }

    /// The selected tile layer, which the tile tools work on.
    pub fn tile_layer(&self) -> Option<(Subject, Tilemap)> {
        let subject = self.selection.first().filter(|subject| subject.scope == self.views.active)?;
        Some((subject.clone(), self.project.model().tile_layer(subject)?))
    }

    pub fn inspect(&mut self, symbol: Symbol) {
        self.select([]);
        self.inspected = Some(symbol);
        self.selection_number += 1;
        self.requests.push(Request::Show(Panel::Inspector));
    }

    pub fn open(&mut self, scope: Scope) {
        if scope != self.views.active {
            self.select(scope.root());
            self.tool = Tool::Select;
        }
        self.views.open(scope.clone());
        self.requests.push(Request::Show(Panel::Viewport(scope)));
    }

    /// Shows where a problem or a use is: in the window where it can, and else in the user's text editor.
    pub fn go_to(&mut self, place: &Diagnostic) {
        let model = self.model();
        let component = model
            .schemas
            .iter()
            .find(|schema| model.component_file(&schema.name).is_some_and(|file| *file.path() == place.file));
        let is_readable = model
            .files
            .get(&place.file)
            .is_some_and(|file| !file.path().ends_with(".json") || file.syntax_errors().is_empty());
        match (model.scope_of(&place.file), component) {
            (Some(scope), _) if is_readable => {
                self.open(scope);
                let (subject, component) = model.subject_at(&place.file, &place.path).unzip();
                self.select(
                    subject.map(|subject| if model.spec(&subject).is_some() { subject } else { subject.whole() }),
                );
                (self.revealed, self.wants_framing) = (component.flatten(), true);
                self.requests.push(Request::Show(Panel::Inspector));
            }
            (_, Some(schema)) if is_readable => self.inspect(Kind::Component.named(&schema.name)),
            _ if is_readable && model.assets().contains_key(&place.file) => {
                self.inspect(Kind::Asset.named(&place.file))
            }
            _ => self.open_externally(&place.file),
        }
    }

    /// Opens a file in the program that the system has for it. That reads the disk, so unsaved work is saved first.
    pub fn open_externally(&mut self, path: &str) {
        let saved = if self.project.unsaved().contains(path) { self.project.save() } else { Ok(()) };
        let place = self.project.root.join(path);
        let result = saved.and_then(|()| {
            open::that_detached(&place).map_err(|error| format!("{} cannot be opened: {error}", place.display()))
        });
        if self.report(result).is_some() {
            self.tell(format!("Opening {}", place.display()));
        }
    }

    pub fn save(&mut self) -> Edited {
        let result = self.project.save();
        if !self.project.conflicts.is_empty() {
            self.requests.push(Request::Show(Panel::Problems));
        }
        result.map(|()| self.notice = None)
    }

    /// Takes in changes on the disk, and brings all that is derived from the documents up to date.
    /// Returns whether a finished edit has changed them.
    pub fn catch_up(&mut self) -> bool {
        let is_in_gesture = self.project.history.is_in_gesture();
        if !is_in_gesture {
            self.finish_job();
        }
        if let Some(watcher) = self.watcher.as_ref().filter(|_| !is_in_gesture) {
            let conflicts = self.project.conflicts.len();
            match &self.project.follow(watcher)[..] {
                _ if self.project.conflicts.len() > conflicts => self.requests.push(Request::Show(Panel::Problems)),
                [] => {}
                [path] => self.tell(format!("Reloaded {path}")),
                many => self.tell(format!("Reloaded {} files", many.len())),
            }
        }
        let model = self.project.model().clone();
        self.follow_content();
        self.read_live_values(false);
        // A running entity that is gone is there again at an earlier tick.
        self.selection.retain(|subject| {
            if subject.scope == Scope::Live { self.play.is_some() } else { model.spec(subject).is_some() }
        });
        self.views.keep_existing(&model, self.play.as_ref().map(|play| &play.scope));
        self.inspected
            .take_if(|symbol| model.own_files(symbol).is_empty() && model.schemas.get(&symbol.name).is_none());
        if matches!(&self.tool, Tool::Place(name) if !model.types.contains_key(name)) {
            self.tool = Tool::Select;
        }
        if self.play.as_ref().is_some_and(|play| !self.views.open.contains(&play.scope)) {
            self.end_play();
        }
        self.follow_trails();
        self.follow_playtests();
        let is_news = !is_in_gesture && self.digested.as_ref().is_none_or(|digested| !Arc::ptr_eq(digested, &model));
        if is_news {
            self.thumbnails.clear();
            self.digested = Some(model);
        }
        self.follow_vocabulary(is_news);
        is_news
    }

    /// In a large project it is brought up to date in the background, one version at a time.
    fn follow_vocabulary(&mut self, is_news: bool) {
        const MOST_ENTITIES_AT_ONCE: usize = 5000;
        Task::finished(&mut self.scanning).into_iter().for_each(|vocabulary| self.vocabulary = vocabulary);
        self.is_vocabulary_stale |= is_news;
        if self.scanning.is_some() || !std::mem::take(&mut self.is_vocabulary_stale) {
            return;
        }
        let model = self.project.model().clone();
        if model.worlds.values().map(|world| world.entities.len()).sum::<usize>() <= MOST_ENTITIES_AT_ONCE {
            return self.vocabulary.update(&model);
        }
        let mut vocabulary = self.vocabulary.clone();
        self.scanning = Some(Task::spawn(&self.context, move || {
            vocabulary.update(&model);
            vocabulary
        }));
    }

    /// All that is wrong: with the documents, and in the last Play.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.project.model().diagnostics.iter().chain(&self.vocabulary.problems).chain(&self.console.faults)
    }
}
