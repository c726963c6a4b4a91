//! What a compiled story holds.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use weft_data::schema::{Name, Value};

use crate::diagnostic::Diagnostic;

/// An Ink file with all that it includes, ready to run.
#[derive(Debug, Default)]
pub struct InkStory {
    /// The main file first.
    pub files: Vec<Name>,
    /// What bladeink runs. It holds no text, so a change of wording leaves it as it is.
    pub json: String,
    /// The hash of `json`.
    pub fingerprint: u64,
    /// The texts, by the number in their marks.
    pub phrases: Vec<StoryPhrase>,
    /// The knots and stitches, in the order in which they are written.
    pub knots: IndexMap<Name, StoryKnot>,
    /// Whether anything stands before the first knot.
    pub has_opening: bool,
    /// The global variables, with the constants and lists.
    pub variables: BTreeMap<Name, StoryVariable>,
    /// The items of all lists by their full names, each with its number.
    pub list_items: BTreeMap<Name, i64>,
    /// By bladeink's path of each counted container: its file, and a name for it that outlasts edits around it.
    pub counters: BTreeMap<String, (Name, String)>,
    /// The other way round: the path of each such name.
    pub counter_paths: BTreeMap<String, String>,
    /// The lines of logic, by the number that the story passes to `weft_at`.
    pub places: Vec<StoryPlace>,
    /// The names of the functions that the writer has defined.
    pub own_functions: BTreeSet<Name>,
    /// The calls of the game's functions whose first value is a literal, each with that, its file, line and column.
    pub calls: Vec<(StoryFunction, Name, Name, (usize, usize))>,
    /// The literals that `set` and `add` write, each after the path of its field.
    pub writes: Vec<(Name, Value, StoryPlace)>,
    /// What is doubtful in it.
    pub warnings: Vec<Diagnostic>,
}

/// A line of an Ink file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StoryPlace {
    /// The file, from the project's root.
    pub file: Name,
    /// The line, from 1.
    pub line: usize,
}

impl StoryPlace {
    /// An error at this line.
    pub fn error(&self, text: impl Into<String>) -> Diagnostic {
        Diagnostic::error(&self.file, text).at((self.line, 1))
    }

    /// A warning at this line.
    pub fn warning(&self, text: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(&self.file, text).at((self.line, 1))
    }
}

/// A knot or a stitch.
#[derive(Clone, Debug)]
pub struct StoryKnot {
    /// Where it begins.
    pub place: StoryPlace,
    /// Whether a talk can start there: it is no function, and takes no parameters.
    pub is_entry: bool,
}

/// A global variable.
#[derive(Clone, Debug, Default)]
pub struct StoryVariable {
    /// The file that declares it.
    pub file: Name,
    /// The lists that its first value is drawn from.
    pub origins: Vec<String>,
}

/// A run of text that is translated as one: a line, a choice, one alternative in braces, or a speaker's name.
#[derive(Clone, Debug, Default)]
pub struct StoryPhrase {
    /// Its key among the translations. It is empty if there is no word to translate.
    pub key: Name,
    /// The text before, between and after its values.
    pub segments: Vec<String>,
    /// What a translation calls each value.
    pub values: Vec<Name>,
    /// Set if it says who speaks, and is no part of what is said.
    pub speaker: Option<StorySpeaker>,
    /// Where it is written.
    pub place: StoryPlace,
    /// Whether an `#id:` tag would be needed to keep `key` through a change of wording.
    pub needs_id: bool,
}

/// How someone speaks a line.
#[derive(Clone, Debug, Default)]
pub struct StorySpeaker {
    /// The word in brackets after the name, if there is one.
    pub mood: Name,
}

/// The functions by which Ink reaches the game. A writer's own function of the same name hides one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoryFunction {
    /// Reads a field.
    Get,
    /// Writes a field.
    Set,
    /// Adds to a field.
    Add,
    /// Sends a message to the entity that talks.
    Send,
    /// Sends a message to the whole world.
    Emit,
}

impl StoryFunction {
    /// Each with its name in Ink.
    pub const ALL: [(&str, Self); 5] =
        [("get", Self::Get), ("set", Self::Set), ("add", Self::Add), ("send", Self::Send), ("emit", Self::Emit)];

    /// The function of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(known, _)| *known == name).map(|(_, function)| *function)
    }

    /// Whether it can be called with so many values.
    pub(super) fn takes(self, count: u64) -> bool {
        match self {
            Self::Get => count == 1,
            Self::Set | Self::Add => count == 2,
            Self::Send | Self::Emit => count % 2 == 1,
        }
    }

    /// How a call is written.
    pub(super) fn example(self) -> &'static str {
        match self {
            Self::Get => r#"get("game.score.points")"#,
            Self::Set => r#"set("game.score.points", 0)"#,
            Self::Add => r#"add("game.score.points", 5)"#,
            Self::Send => r#"send("open") or send("heal", "amount", 2)"#,
            Self::Emit => r#"emit("alarm") or emit("alarm", "level", 2)"#,
        }
    }
}

impl InkStory {
    /// The knots and stitches at which a talk can start.
    pub fn entries(&self) -> impl Iterator<Item = &Name> {
        self.knots.iter().filter(|(_, knot)| knot.is_entry).map(|(name, _)| name)
    }

    /// Where a talk starts that names `file` and no knot. `None` is the top of the story.
    pub fn first_knot(&self, file: &str) -> Option<&Name> {
        if self.has_opening && self.files[0] == file {
            return None;
        }
        self.entries().find(|name| self.knots[*name].place.file == file).or_else(|| self.entries().next())
    }
}
