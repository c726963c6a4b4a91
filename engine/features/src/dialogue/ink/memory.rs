//! What stories remember between talks: their variables and visit counts. Each is kept under the file that declares
//! it, so stories that include the same file share its variables.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json, json};
use weft_content::{InkStory, StoryPiece, story_pieces};
use weft_data::schema::{Name, StoryPath};
use weft_derive::{Component, Field};
use weft_sim::Context;

use super::guards::SEED_RANGE;

const VARIABLES: &str = "variablesState";
/// The members of bladeink's state that hold a number for each counted container.
const COUNTS: [&str; 2] = ["visitCounts", "turnIndices"];
/// Leaves room to count on in 32 bits.
const MAX_COUNT: i64 = 1 << 30;

/// `game` has this from the first talk on.
#[derive(Component, Clone)]
#[component(name = "_stories", group = "Interface")]
pub(in crate::dialogue) struct StoryMemory {
    #[field(runtime)]
    files: Vec<FileMemory>,
    /// What Ink's random numbers follow from.
    #[field(runtime)]
    seed: i64,
    /// How many of those have been drawn.
    #[field(runtime)]
    draws: i64,
    /// How many choices have been made.
    #[field(runtime)]
    turns: i64,
}

/// What stories remembered at some point of a talk.
#[derive(Field, Clone, PartialEq)]
pub(in crate::dialogue) struct MemorySnapshot {
    files: Vec<FileMemory>,
    seed: i64,
    draws: i64,
    turns: i64,
}

impl MemorySnapshot {
    pub fn take(context: &mut Context<'_>) -> Self {
        let StoryMemory { files, seed, draws, turns } = StoryMemory::of(context);
        Self { files, seed, draws, turns }
    }

    /// Makes `story` remember this, and leaves other stories as they are.
    pub fn restore(&self, context: &mut Context<'_>, story: &InkStory) {
        let Some(holder) = context.game() else { return };
        let mut files = StoryMemory::of(context).files;
        files.retain(|remembered| !remembered.is_of(story));
        files.extend(self.files.iter().filter(|remembered| remembered.is_of(story)).cloned());
        context.world.insert(holder, StoryMemory { files, seed: self.seed, draws: self.draws, turns: self.turns });
    }
}

#[derive(Field, Clone, PartialEq)]
struct FileMemory {
    file: StoryPath,
    /// JSON with sorted keys: the variables that have changed, and the counts.
    values: Name,
}

impl FileMemory {
    fn is_of(&self, story: &InkStory) -> bool {
        self.file.0.as_ref().is_some_and(|file| story.files.contains(file))
    }
}

fn members(value: &Json) -> impl Iterator<Item = (&String, &Json)> {
    value.as_object().into_iter().flatten()
}

impl StoryMemory {
    /// That of `game`, which gets one if it has none.
    pub(super) fn of(context: &mut Context<'_>) -> Self {
        let Some(holder) = context.game() else { return Self::default() };
        if let Some(memory) = context.world.get::<Self>(holder) {
            return memory.clone();
        }
        let memory = Self { seed: (context.random.bits() % SEED_RANGE as u64) as i64, ..Self::default() };
        context.world.insert(holder, memory.clone());
        memory
    }

    /// Writes what the story remembers into bladeink's `state`. Returns the variables and knots that it no longer has.
    pub(super) fn recall(&self, story: &InkStory, state: &mut Json) -> BTreeSet<String> {
        let mut lost = BTreeSet::new();
        for remembered in self.files.iter().filter(|remembered| remembered.is_of(story)) {
            let values: Json = serde_json::from_str(&remembered.values).unwrap_or_default();
            for (name, value) in members(&values[VARIABLES]) {
                match restored(story, name, value) {
                    Some(value) => state[VARIABLES][name] = value,
                    None => _ = lost.insert(name.clone()),
                }
            }
            for key in COUNTS {
                for (name, count) in members(&values[key]) {
                    match story.counter_paths.get(name).zip(count.as_i64()) {
                        Some((path, count)) => state[key][path] = json!(count.clamp(-1, MAX_COUNT)),
                        None if name.contains(['*', '~']) => {}
                        None => _ = lost.insert(name.replace(':', ".")),
                    }
                }
            }
        }
        state["storySeed"] = json!(self.seed.rem_euclid(SEED_RANGE.into()));
        state["previousRandom"] = json!(self.draws.rem_euclid(MAX_COUNT));
        state["turnIdx"] = json!(self.turns.clamp(0, MAX_COUNT) - 1);
        lost
    }

    /// Takes in bladeink's `state` after a turn. `before` is what it was at the turn's start.
    pub(super) fn remember(&mut self, story: &InkStory, state: &Json, before: &Json) {
        let mut by_file = Map::new();
        let mut keep = |file: &str, key: &str, name: &str, value: Json| {
            by_file.entry(file).or_insert(Json::Null)[key][name] = value;
        };
        for (name, value) in members(&state[VARIABLES]) {
            if let Some(variable) = story.variables.get(name.as_str()) {
                keep(&variable.file, VARIABLES, name, with_origins(value, &before[VARIABLES][name]));
            }
        }
        for key in COUNTS {
            for (path, count) in members(&state[key]) {
                if let Some((file, name)) = story.counters.get(path) {
                    keep(file, key, name, count.clone());
                }
            }
        }
        self.files.retain(|remembered| remembered.file.0.is_some() && !remembered.is_of(story));
        for (file, mut values) in by_file {
            values.sort_all_objects();
            self.files.push(FileMemory { file: StoryPath(Some(file.into())), values: values.to_string().into() });
        }
        self.files.sort_by(|one, other| one.file.0.cmp(&other.file.0));
        let number = |key: &str| state[key].as_i64().unwrap_or(0);
        (self.seed, self.draws, self.turns) = (number("storySeed"), number("previousRandom"), number("turnIdx") + 1);
    }
}

/// bladeink saves an empty list without the lists that it was drawn from, which `LIST_ALL` needs.
fn with_origins(value: &Json, before: &Json) -> Json {
    if !value["list"].as_object().is_some_and(Map::is_empty) {
        return value.clone();
    }
    let of_items = members(&before["list"]).filter_map(|(item, _)| item.split('.').next());
    let named = before["origins"].as_array().into_iter().flatten().filter_map(Json::as_str);
    json!({ "list": {}, "origins": of_items.chain(named).collect::<BTreeSet<_>>() })
}

/// A saved value as the story is now to have it, if it still applies.
fn restored(story: &InkStory, name: &str, value: &Json) -> Option<Json> {
    let variable = story.variables.get(name)?;
    match value {
        Json::Bool(_) | Json::Number(_) => Some(value.clone()),
        Json::String(text) => {
            let is_known = |piece: &StoryPiece| match piece {
                StoryPiece::Segment { phrase, .. } => *phrase < story.phrases.len(),
                StoryPiece::Value(_) => true,
            };
            (text.starts_with('^') && text.is_ascii() && story_pieces(text).iter().all(is_known)).then(|| value.clone())
        }
        _ if let Some(target) = value["^->"].as_str() => {
            story.knots.contains_key(target.split('.').next()?).then(|| json!({ "^->": target }))
        }
        _ => {
            let present = |item: &String| Some((item.clone(), json!(story.list_items.get(item.as_str())?)));
            let items: Map<_, _> = value["list"].as_object()?.keys().filter_map(present).collect();
            let saved = value["origins"].as_array().into_iter().flatten().filter_map(Json::as_str);
            let origins: BTreeSet<_> = saved.chain(variable.origins.iter().map(String::as_str)).collect();
            Some(if items.is_empty() { json!({ "list": {}, "origins": origins }) } else { json!({ "list": items }) })
        }
    }
}
