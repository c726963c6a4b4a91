//! Counts the values in each call, which the compiler does not. With a wrong number, a story takes any that lie around.

use super::compiled::StoryFunction;
use super::phrases::CodeSample;
use super::prepare::PreparedStory;
use super::scan::is_name_char;
use crate::diagnostic::Diagnostic;

pub(super) fn check_arguments(prepared: &PreparedStory) -> Result<(), Diagnostic> {
    for sample in prepared.collector.samples.iter().filter(|sample| !sample.line.starts_with('=')) {
        for (name, given) in calls(&sample.line) {
            if let Some(taken) = parameter_count(prepared, sample, name).filter(|taken| *taken != given) {
                let values = if taken == 1 { "value" } else { "values" };
                return Err(sample.place.error(format!("`{name}` takes {taken} {values}, and is given {given}")));
            }
        }
    }
    Ok(())
}

fn is_path_char(letter: char) -> bool {
    is_name_char(letter) || letter == '.'
}

/// Each name that a line of logic calls or goes to, with the number of its values.
fn calls(code: &str) -> impl Iterator<Item = (&str, usize)> {
    let with_brackets = code.match_indices('(').map(move |(open, _)| {
        let before = code[..open].trim_end();
        (&before[before.trim_end_matches(is_path_char).len()..], count_values(&code[open + 1..]))
    });
    let target = code.strip_prefix("->").or_else(|| code.strip_prefix("<-")).unwrap_or_default();
    let target = target.trim_end_matches("->").trim();
    with_brackets.chain(target.chars().all(is_path_char).then_some((target, 0)))
}

/// How many values stand in `text` before the bracket that closes them. Quoted text is encoded, so it has no comma.
fn count_values(text: &str) -> usize {
    let (mut depth, mut commas) = (0_usize, 0);
    for letter in text.chars() {
        match letter {
            '(' => depth += 1,
            ')' if depth == 0 => break,
            ')' => depth -= 1,
            ',' if depth == 0 => commas += 1,
            _ => {}
        }
    }
    if text.trim_start().starts_with(')') { 0 } else { commas + 1 }
}

fn parameter_count(prepared: &PreparedStory, sample: &CodeSample, name: &str) -> Option<usize> {
    let story = &prepared.story;
    if story.variables.contains_key(name) || StoryFunction::named(name).is_some() && !story.own_functions.contains(name)
    {
        return None;
    }
    let stitch = format!("{}.{name}", sample.scope.split('.').next()?);
    let own = prepared.parameter_counts.get(stitch.as_str()).or_else(|| prepared.parameter_counts.get(name));
    own.copied().or(match name {
        "TURNS" | "CHOICE_COUNT" => Some(0),
        "SEED_RANDOM" | "TURNS_SINCE" | "READ_COUNT" | "INT" | "FLOAT" | "FLOOR" | "CEILING" => Some(1),
        "LIST_COUNT" | "LIST_MIN" | "LIST_MAX" | "LIST_ALL" | "LIST_INVERT" | "LIST_VALUE" | "LIST_RANDOM" => Some(1),
        "RANDOM" | "POW" | "MIN" | "MAX" => Some(2),
        "LIST_RANGE" => Some(3),
        _ => None,
    })
}
