//! What is wrong with a shader, from our checks and from naga's.

use std::error::Error;

use naga::front::wgsl::ParseError;
use naga::valid::ValidationError;
use naga::{Span, WithSpan};

use crate::diagnostic::suggestion;

/// The first fault of a shader.
pub(super) struct ShaderFault {
    /// Where it is in the designer's text, in bytes.
    pub offset: usize,
    pub text: String,
}

impl ShaderFault {
    pub fn new(offset: usize, text: impl Into<String>) -> Self {
        Self { offset, text: text.into() }
    }

    pub fn at(span: Span, text: impl Into<String>) -> Self {
        Self::new(start_of(span), text)
    }

    /// `source` is the designer's part of what was parsed.
    pub fn of_syntax(error: &ParseError, source: &str) -> Self {
        let own = |(span, _): &(Span, &str)| span.is_defined() && start_of(*span) < source.len();
        let Some((span, label)) = error.labels().find(own) else {
            let is_past_end = error.labels().any(|(span, _)| span.is_defined());
            return if is_past_end && error.message().starts_with("expected") {
                Self::new(source.trim_end().len(), "the file ends in the middle of a declaration; is a `;` missing?")
            } else if error.notes().any(|note| note.contains("recursion limit")) {
                Self::new(0, "an expression here is nested too deeply")
            } else {
                Self::new(0, error.message())
            };
        };
        let message = error.message();
        let mut text = message.to_owned();
        if let Some(name) = message.strip_prefix("no definition in scope for identifier: ") {
            let words = source.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            let written = name.trim_matches('`');
            let known = words.chain(["picture", "sample"]).filter(|word| *word != written && word.len() > 2);
            text = format!("there is no {name}{}", suggestion(written, known));
        } else if !label.is_empty() && !message.contains(label) && !message.starts_with("expected") {
            text = format!("{text}: {label}");
        }
        // A list of all the types that a function takes is too long to read.
        for note in error
            .notes()
            .filter(|note| !note.ends_with(':'))
            .take_while(|note| !note.starts_with("Because") && !note.starts_with("allowed type"))
        {
            text = format!("{text}; {note}");
        }
        Self::at(span, text)
    }

    /// Points at the narrowest place that naga names, and gives its innermost cause.
    pub fn of_validation(error: &WithSpan<ValidationError>, source: &str) -> Self {
        let mut cause: &dyn Error = error.as_inner();
        while let Some(inner) = cause.source() {
            cause = inner;
        }
        let places = error.spans().filter_map(|(span, _)| span.to_range()).filter(|range| range.start < source.len());
        let offset = places.min_by_key(|range| range.len()).map_or(0, |range| range.start);
        Self::new(offset, in_plain_words(&cause.to_string()))
    }

    /// The line and the column, both from 1.
    pub fn position(&self, source: &str) -> (usize, usize) {
        let before = &source[..source.floor_char_boundary(self.offset)];
        let column = before.chars().rev().take_while(|letter| *letter != '\n').count();
        (before.matches('\n').count() + 1, column + 1)
    }
}

fn start_of(span: Span) -> usize {
    span.to_range().map_or(0, |range| range.start)
}

/// Naga's validator names expressions and types by their numbers, which mean nothing to a designer.
fn in_plain_words(cause: &str) -> String {
    const REWORDINGS: [(&str, &str); 11] = [
        ("The `return` expression None", "this function can end without a `return` of its value"),
        ("The `return` expression", "this is not of the type that the function returns"),
        ("Operation ", "this operator does not work on values of these types"),
        ("The type of ", "this value is not of the type of the variable"),
        ("Argument ", "this argument is not of the type that the function takes"),
        ("The `if` condition", "a condition must be true or false"),
        ("Composing ", "these parts do not make a value of this type"),
        ("Requires ", "this function takes another number of arguments"),
        ("Expected selection", "`select` takes two values of one type, and then a condition"),
        ("Uses operations forbidden", "this shader uses an operation that is only for compute shaders"),
        ("Using `", "this type is not available in a material"),
    ];
    let reworded = REWORDINGS.iter().find(|(start, _)| cause.starts_with(start));
    reworded.map_or_else(|| cause.to_owned(), |(_, text)| (*text).to_owned())
}
