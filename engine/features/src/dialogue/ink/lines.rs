//! Turns what a story has put out into a template in the player's language.

use weft_content::{
    InkStory, PSEUDO_LANGUAGE, StoryPhrase, StoryPiece, TextPiece, TranslatedText, decode_story_text, story_pieces,
    stretched,
};
use weft_data::draw::RichText;
use weft_data::schema::{Name, Record, Value};
use weft_data::template::{as_typed, inert};

use crate::text::TextScope;

/// A line or a choice.
#[derive(Default)]
pub(in crate::dialogue) struct SpokenLine {
    /// A template, in which the writer's and the translator's markup acts, and no value does.
    pub text: String,
    /// The template of the speaker's name.
    pub speaker: String,
    /// What `speakers` may call the speaker: his name as it is written, and the variable that holds it.
    pub names: Vec<Name>,
    pub mood: Name,
}

/// A phrase whose last segment is still to come, with the templates of its values so far. The last one is growing.
struct OpenPhrase<'a> {
    phrase: &'a StoryPhrase,
    values: Vec<String>,
}

impl OpenPhrase<'_> {
    fn source(&self) -> TranslatedText {
        let mut pieces = Vec::new();
        for (index, segment) in self.phrase.segments.iter().enumerate().take(self.values.len() + 1) {
            pieces.push(TextPiece::Written(segment.clone()));
            pieces.extend(self.values.get(index).cloned().map(TextPiece::Value));
        }
        TranslatedText { pieces }
    }

    fn translated(&self, scope: &TextScope<'_>, language: &str) -> String {
        if language == PSEUDO_LANGUAGE {
            return stretched(self.source()).to_string();
        }
        let values: Record =
            self.phrase.values.iter().cloned().zip(self.values.iter().map(|it| argument(it))).collect();
        let translation = scope.fields.content.translate(language, &self.phrase.key, &values);
        translation.unwrap_or_else(|| self.source()).to_string()
    }
}

/// A number stays one, so that a translation can choose a plural by it.
fn argument(template: &str) -> Value {
    let text = template.trim();
    let numbers =
        [text.parse().ok().map(Value::Int), text.parse().ok().filter(|it: &f32| it.is_finite()).map(Value::Float)];
    numbers.into_iter().flatten().find(|number| number.to_string() == text).unwrap_or_else(|| template.into())
}

impl SpokenLine {
    pub fn of(story: &InkStory, output: &str, scope: &TextScope<'_>) -> Self {
        let language = scope.language();
        let mut line = Self::default();
        let mut open: Vec<OpenPhrase<'_>> = Vec::new();
        for piece in story_pieces(output) {
            let (phrase, index) = match piece {
                StoryPiece::Value(value) => {
                    line.add(&mut open, &inert(&value));
                    continue;
                }
                StoryPiece::Segment { phrase, index } => (story.phrases.get(phrase), index),
            };
            let Some((phrase, segment)) = phrase.and_then(|phrase| Some((phrase, phrase.segments.get(index)?))) else {
                continue;
            };
            if index == 0 {
                open.push(OpenPhrase { phrase, values: Vec::new() });
            } else if !open.last().is_some_and(|last| std::ptr::eq(last.phrase, phrase) && last.values.len() == index) {
                // A function has ended the line in the middle of this phrase, so it cannot be translated as one.
                line.add(&mut open, segment);
                continue;
            }
            let Some(mut last) = open.pop() else { continue };
            if index + 1 < phrase.segments.len() {
                last.values.push(String::new());
                open.push(last);
            } else if let Some(speaker) = &phrase.speaker {
                if line.names.is_empty() {
                    let written = Name::from(&*as_typed(&last.source().to_string()));
                    line.names = std::iter::once(written).chain(phrase.values.iter().cloned()).collect();
                    (line.speaker, line.mood) = (last.translated(scope, &language), speaker.mood.clone());
                }
            } else {
                line.add(&mut open, &last.translated(scope, &language));
            }
        }
        while let Some(unfinished) = open.pop() {
            let mut source = unfinished.source();
            source.pieces.pop();
            line.add(&mut open, &source.to_string());
        }
        line.text = Vec::from_iter(line.text.trim().split(' ').filter(|word| !word.is_empty())).join(" ");
        line
    }

    /// What a field gets for a text of Ink's. Only a function's output in it needs its phrases filled in.
    pub(super) fn of_value(story: &InkStory, text: &str, scope: &TextScope<'_>) -> Value {
        let has_phrases = story_pieces(text).iter().any(|piece| matches!(piece, StoryPiece::Segment { .. }));
        if has_phrases { Self::of(story, text, scope).text } else { decode_story_text(text) }.as_str().into()
    }

    fn add(&mut self, open: &mut [OpenPhrase<'_>], template: &str) {
        let growing = open.last_mut().and_then(|last| last.values.last_mut()).unwrap_or(&mut self.text);
        if growing.len() < RichText::MAX_BYTES {
            *growing += template;
        }
    }
}
