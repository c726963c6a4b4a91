//! Gathers all that copied parts or entities need. Other worlds stay behind, since one door would bring a whole game.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use weft_engine::content::json::print;
use weft_engine::content::{FileRole, GAME_FILE, ProjectFile, split_addon};
use weft_engine::prelude::{Name, Record, Value};

use super::clipping::{Clipping, ENTITIES_FILE, MAX_BYTES, TOO_LARGE, origin_of};
use super::part::{PartKind, ProjectPart};
use super::references::{FileNeeds, check_parses};
use crate::document::error::{Edited, TransferError};
use crate::document::mentions::Symbol;
use crate::document::model::Model;

impl Model {
    /// The clipboard's text for types, worlds, components or assets of the project in the folder `root`.
    pub fn clip_symbols(&self, root: &Path, symbols: &[Symbol]) -> Edited<String> {
        let mut gathered = GatheredFiles::default();
        let mut copied = Vec::new();
        for (symbol, part) in symbols.iter().filter_map(|symbol| Some((symbol, ProjectPart::of_symbol(symbol)?))) {
            let first = part.files(self).into_iter().next().ok_or_else(|| TransferError::BuiltIn(symbol.clone()))?;
            copied.push(split_addon(first.path()).1.into());
            gathered.pending.push(part);
        }
        Clipping { origin: origin_of(root), copied, entities: None, files: gathered.finish(self)? }.to_text()
    }

    /// The text of [`Model::copy`], with the files that those entities need.
    pub fn clip_entities(&self, root: &Path, text: &str) -> Edited<String> {
        if text.len() > MAX_BYTES {
            return Err(TOO_LARGE.into());
        }
        let entities = ProjectFile::new(ENTITIES_FILE, text);
        let mut gathered = GatheredFiles::default();
        gathered.scan(self, &entities);
        let files = gathered.finish(self)?;
        if files.is_empty() {
            return Ok(text.into());
        }
        Clipping { origin: origin_of(root), copied: Vec::new(), entities: Some(entities), files }.to_text()
    }
}

#[derive(Default)]
struct GatheredFiles {
    pending: Vec<ProjectPart>,
    seen: BTreeSet<ProjectPart>,
    files: Vec<Arc<ProjectFile>>,
    bytes: usize,
    actions: BTreeSet<Name>,
    /// The words that follow `game.`, which may be components of the entity `game`.
    on_game: BTreeSet<Name>,
}

impl GatheredFiles {
    fn scan(&mut self, model: &Model, file: &ProjectFile) {
        let mut needs = FileNeeds::of(model, file);
        self.pending.extend(needs.parts().into_iter().filter(|part| part.kind != PartKind::World).cloned());
        self.actions.append(&mut needs.actions);
        if matches!(file.role(), FileRole::Json | FileRole::Story) || file.role().is_script() {
            let is_outside_name = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
            let after_game = file.text().unwrap_or_default().split("game.").skip(1);
            self.on_game.extend(after_game.filter_map(|rest| rest.split(is_outside_name).next()).map(Name::from));
        }
    }

    /// Follows the needs to their end, and returns all files.
    fn finish(mut self, model: &Model) -> Edited<Vec<Arc<ProjectFile>>> {
        let mut settings = Record::default();
        loop {
            while let Some(part) = self.pending.pop() {
                if self.seen.insert(part.clone()) {
                    self.add(model, &part)?;
                }
            }
            let needed = self.needed_settings(model);
            if needed == settings {
                break;
            }
            settings = needed;
            self.scan(model, &settings_file(&settings));
        }
        if !settings.is_empty() {
            self.files.push(settings_file(&settings));
        }
        Ok(self.files)
    }

    fn add(&mut self, model: &Model, part: &ProjectPart) -> Edited {
        for file in part.files(model) {
            self.bytes += file.bytes()?.len();
            if self.bytes > MAX_BYTES {
                return Err(TOO_LARGE.into());
            }
            check_parses(&file)?;
            self.scan(model, &file);
            self.files.push(file);
        }
        Ok(())
    }

    /// The members of game.json that the files rely on.
    fn needed_settings(&self, model: &Model) -> Record {
        let mut settings = Record::default();
        for (key, wanted) in [("actions", &self.actions), ("components", &self.on_game)] {
            let written = model.files.get(GAME_FILE).and_then(|file| file.root()?.get(key));
            let mut members = Record::default();
            for (name, value) in wanted.iter().filter_map(|name| Some((name, written?.get(name)?))) {
                members.set(name, value.clone());
            }
            if !members.is_empty() {
                settings.set(key, Value::Record(members));
            }
        }
        settings
    }
}

fn settings_file(settings: &Record) -> Arc<ProjectFile> {
    ProjectFile::new(GAME_FILE, print(&Value::Record(settings.clone())))
}
