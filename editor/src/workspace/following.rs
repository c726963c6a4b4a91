//! Keeps the workspace in step with the disk and the documents.

use std::sync::Arc;

use super::{Dialog, Panel, Request, Tool, Workspace};
use crate::document::Scope;

impl Workspace {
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
        self.follow_media(is_news);
        if self.dialog.is_none() && !self.project.recovery_notes.is_empty() {
            let dialog = Dialog::new("A save was interrupted", "Nothing is lost.");
            self.dialog = Some(Dialog { lines: std::mem::take(&mut self.project.recovery_notes), ..dialog });
        }
        is_news
    }

    fn follow_media(&mut self, is_news: bool) {
        if self.probing.is_due(&mut self.media, is_news) {
            let model = self.project.model().clone();
            self.probing.start(&self.context, &self.media, move |media| media.update(&model));
        }
    }

    /// Only in a large project is it brought up to date in the background.
    fn follow_vocabulary(&mut self, is_news: bool) {
        const MOST_ENTITIES_AT_ONCE: usize = 5000;
        if !self.scanning.is_due(&mut self.vocabulary, is_news) {
            return;
        }
        let model = self.project.model().clone();
        if model.worlds.values().map(|world| world.entities.len()).sum::<usize>() <= MOST_ENTITIES_AT_ONCE {
            return self.vocabulary.update(&model);
        }
        self.scanning.start(&self.context, &self.vocabulary, move |vocabulary| vocabulary.update(&model));
    }
}
