//! What has passed between a talk and the game, in words that outlast an edit of the story. With it, a changed story
//! can be run again to where the talk was, while nothing happens in the game a second time.

use std::collections::VecDeque;

use bladeink::value_type::ValueType;
use serde_json::{Value as Json, json};
use weft_content::{InkStory, StoryPiece, story_pieces};
use weft_data::schema::Name;

/// A journal stops at this length, and is then of no use.
pub(in crate::dialogue) const MAX_ENTRIES: usize = 5000;

const READ: char = 'r';
const EFFECT: char = 'e';
const CHOICE: char = 'c';
const LINE: char = 'l';

/// Its kind, what it is about, and the answer to a read.
type JournalEntry = (char, String, Json);

#[derive(Default)]
pub(in crate::dialogue) struct TalkJournal {
    entries: Vec<JournalEntry>,
    /// What an earlier run has done, and this one has yet to come to.
    pending: VecDeque<JournalEntry>,
    /// Whether the lines must be those of the earlier run too.
    has_same_lines: bool,
}

/// How far a changed story is run again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::dialogue) enum CatchUpGoal {
    /// To the present line, by way of the same lines.
    SameLine,
    /// To the line after the last effect, by way of any lines.
    LastEffect,
}

impl TalkJournal {
    /// Goes on from what [`TalkJournal::to_text`] has given.
    pub fn from_text(text: &str) -> Self {
        Self { entries: serde_json::from_str(text).unwrap_or_default(), ..Self::default() }
    }

    pub fn to_text(&self) -> Name {
        serde_json::to_string(&self.entries).unwrap_or_default().into()
    }

    /// An empty journal that expects what is in `text`. `None` if that does not lead to the goal.
    pub fn retracing(text: &str, goal: CatchUpGoal) -> Option<Self> {
        let mut entries = Some(Self::from_text(text).entries).filter(|all| (1..MAX_ENTRIES).contains(&all.len()))?;
        let has_same_lines = goal == CatchUpGoal::SameLine;
        if !has_same_lines {
            entries.truncate(entries.iter().rposition(|entry| entry.0 == EFFECT)? + 1);
            entries.retain(|entry| entry.0 != LINE);
        }
        Some(Self { entries: Vec::new(), pending: entries.into(), has_same_lines })
    }

    pub fn is_behind(&self) -> bool {
        !self.pending.is_empty()
    }

    fn note(&mut self, entry: JournalEntry) {
        if self.entries.len() < MAX_ENTRIES {
            self.entries.push(entry);
        }
    }

    /// Notes a step. Returns false if the earlier run took another here.
    fn pass(&mut self, kind: char, name: String) -> bool {
        let next = self.pending.iter().position(|entry| entry.0 != READ);
        let is_same = next.is_some_and(|next| self.pending[next].0 == kind && self.pending[next].1 == name);
        if let Some(next) = next.filter(|_| is_same) {
            self.pending.drain(..=next);
        }
        self.note((kind, name, Json::Null));
        is_same || !self.is_behind()
    }

    /// What the earlier run read at this point, which its own effects may have changed since.
    pub(super) fn earlier_answer(&self, path: &str) -> Option<ValueType> {
        let mut reads = self.pending.iter().take_while(|entry| entry.0 == READ);
        Some(match &reads.find(|entry| entry.1 == path)?.2 {
            Json::Bool(value) => ValueType::Bool(*value),
            Json::String(text) => text.as_str().into(),
            number if number.is_f64() => ValueType::Float(number.as_f64()? as f32),
            number => ValueType::Int(number.as_i64()?.try_into().ok()?),
        })
    }

    pub(super) fn note_read(&mut self, path: &str, answer: &ValueType) {
        let answer = match answer {
            ValueType::Bool(value) => json!(value),
            ValueType::Int(value) => json!(value),
            ValueType::Float(value) => json!(value),
            other => json!(other.get::<&str>()),
        };
        self.note((READ, path.into(), answer));
    }

    /// Returns false if the earlier run had another effect here, or none.
    pub(super) fn pass_effect(&mut self, effect: String) -> bool {
        self.pass(EFFECT, effect)
    }

    /// Notes the end of a turn. Returns false if it should have ended with another line.
    pub fn pass_line(&mut self, story: &InkStory, line: Option<&str>) -> bool {
        self.pass(LINE, lasting_name(story, line.unwrap_or_default())) || !self.has_same_lines
    }

    /// Notes the choice with this index, among those offered.
    pub fn pass_choice(&mut self, story: &InkStory, offered: &[(usize, String)], index: usize) {
        if let Some((_, name)) = choice_names(story, offered).into_iter().find(|(own, _)| *own == index) {
            self.pass(CHOICE, name);
        }
    }

    /// The index of the choice that the earlier run took here.
    pub fn earlier_choice(&self, story: &InkStory, offered: &[(usize, String)]) -> Option<usize> {
        let next = self.pending.iter().find(|entry| entry.0 != READ).filter(|entry| entry.0 == CHOICE)?;
        choice_names(story, offered).into_iter().find(|(_, name)| *name == next.1).map(|(index, _)| index)
    }
}

/// Names a line or a choice by the keys of its phrases, since an edit shifts their numbers.
fn lasting_name(story: &InkStory, output: &str) -> String {
    let key = |piece: StoryPiece| match piece {
        StoryPiece::Segment { phrase, index: 0 } => {
            let phrase = story.phrases.get(phrase)?;
            Some(if phrase.key.is_empty() { phrase.segments.concat() } else { phrase.key.to_string() })
        }
        _ => None,
    };
    Vec::from_iter(story_pieces(output).into_iter().filter_map(key)).join(" ")
}

/// Choices with the same words are told apart by their order.
fn choice_names(story: &InkStory, offered: &[(usize, String)]) -> Vec<(usize, String)> {
    let names = Vec::from_iter(offered.iter().map(|(_, text)| lasting_name(story, text)));
    let numbered = names.iter().enumerate().map(|(position, name)| {
        format!("{name}#{}", names[..position].iter().filter(|earlier| *earlier == name).count())
    });
    offered.iter().map(|(index, _)| *index).zip(numbered).collect()
}
