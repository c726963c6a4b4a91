//! Compiles the project's Ink files, and checks the knots that content names.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_data::schema::{AssetKind, FieldSchema, FieldType, Hint, Name, Record, Value};

use crate::diagnostic::{Diagnostic, Severity, suggestion};
use crate::files::{FileRole, ProjectFile};
use crate::resolve::index::{LoadedStory, ProjectIndex, same_files};
use crate::resolve::reader::ValueReader;
use crate::story::{InkStory, StoryFiles};

/// Adds the stories to `index`. A file that another includes is compiled only as a part of that one.
pub(crate) fn read_stories(index: &mut ProjectIndex, previous: Option<&ProjectIndex>) {
    let files = story_files(index);
    let is_unchanged = |old: &&ProjectIndex| {
        let old = story_files(old).0;
        old.keys().eq(files.0.keys()) && old.values().zip(files.0.values()).all(|(old, new)| Arc::ptr_eq(old, new))
    };
    let stories = match previous.filter(is_unchanged) {
        Some(old) => old.stories.clone(),
        None => compile_stories(&files, previous),
    };
    for (path, loaded) in stories.iter().filter(|(_, loaded)| loaded.error.is_some()) {
        index.unusable.insert(path.clone(), cause_of(loaded));
    }
    index.stories = stories;
}

fn story_files(index: &ProjectIndex) -> StoryFiles<'_> {
    let is_story =
        |(path, file): &(&Name, &Arc<ProjectFile>)| file.role() == FileRole::Story && path.starts_with("assets/");
    StoryFiles(index.assets.iter().filter(is_story).collect())
}

fn compile_stories(files: &StoryFiles<'_>, previous: Option<&ProjectIndex>) -> BTreeMap<Name, LoadedStory> {
    let mut all: Vec<_> = files.0.keys().map(|path| files.reached_from(path)).collect();
    let included: BTreeSet<_> = all.iter().flat_map(|paths| &paths[1..]).cloned().collect();
    // Of files that include each other, none is the main one. The first stands in, and gets the error.
    all.sort_by_key(|paths| included.contains(&paths[0]));
    let mut stories = BTreeMap::new();
    for paths in all {
        if stories.contains_key(&paths[0]) {
            continue;
        }
        let sources: Vec<_> = paths.iter().map(|path| files.0[path].clone()).collect();
        let loaded = match previous.and_then(|old| old.stories.get(&paths[0])) {
            Some(old) if old.error.is_none() && same_files(&old.files, &sources) => old.clone(),
            old => match InkStory::compile(files, &paths[0]) {
                Ok(story) => LoadedStory { files: sources, story: Some(Arc::new(story)), error: None },
                Err(error) => {
                    LoadedStory { files: sources, story: old.and_then(|old| old.story.clone()), error: Some(error) }
                }
            },
        };
        for path in paths {
            stories.entry(path).or_insert_with(|| loaded.clone());
        }
    }
    stories
}

/// It is the same for every error, so that typing in a broken story resolves no world again.
fn cause_of(loaded: &LoadedStory) -> String {
    format!("{}: this story has an error", loaded.files[0].path())
}

/// The stories' own faults. One is an error if `found` has a use of its story, and else keeps no game from starting.
pub(crate) fn story_faults(index: &ProjectIndex, found: &[Diagnostic]) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    for (_, loaded) in index.stories.iter().filter(|(path, loaded)| loaded.files[0].path().ends_with(path.as_str())) {
        if let Some(error) = loaded.error.clone() {
            let cause = cause_of(loaded);
            let is_used = found.iter().any(|problem| problem.text.ends_with(&cause));
            faults.push(Diagnostic { severity: if is_used { Severity::Error } else { Severity::Warning }, ..error });
        } else if let Some(story) = &loaded.story {
            faults.extend(story.warnings.iter().cloned());
        }
    }
    faults
}

impl InkStory {
    /// Why no talk can start at `knot`, if none can. `path` is the story as it was named.
    pub fn refusal_of(&self, path: &str, knot: &str) -> Option<String> {
        match self.knots.get(knot) {
            Some(found) if found.is_entry => None,
            Some(_) => Some(format!("a talk cannot start at `{knot}`, which is a function or takes parameters")),
            None if knot.is_empty() => None,
            None => Some(format!("{path} has no knot `{knot}`{}", suggestion(knot, self.entries()))),
        }
    }
}

impl ValueReader<'_> {
    /// Checks the knot in `record` against the story beside it, if this layer has written either.
    pub(in crate::resolve) fn check_knot(&mut self, fields: &[FieldSchema], written: &Record, record: &Record) {
        if self.index.stories.is_empty() {
            return;
        }
        let knot_field = fields.iter().find(|field| field.hint == Some(Hint::Knot));
        let story_field = fields.iter().find(|field| field.ty == FieldType::Asset(AssetKind::Story));
        let Some(names) = knot_field.zip(story_field).map(|(knot, story)| [&knot.name, &story.name]) else { return };
        if let [Some(knot), Some(path)] = names.map(|name| record.get(name).and_then(Value::as_text))
            && let Some(key) = names.into_iter().find(|name| written.get(name).is_some())
            && let Some(LoadedStory { story: Some(story), error: None, .. }) = self.index.stories.get(path)
            && let Some(refusal) = story.refusal_of(path, knot)
        {
            self.at(key, |reader| reader.error(refusal));
        }
    }
}
