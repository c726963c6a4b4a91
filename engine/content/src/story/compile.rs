//! Runs the stages, and finds the line of each of the compiler's errors.

use bladeink::story::Story;
use bladeink_compiler::{Compiler, CompilerError};
use weft_data::schema::{Name, Value};
use xxhash_rust::xxh3::xxh3_64;

use super::arguments::check_arguments;
use super::compiled::{InkStory, StoryFunction, StoryPlace};
use super::keys::shared_keys;
use super::link::link;
use super::marks::decode_story_text;
use super::names::{StoryNameKind, second_literal, story_names};
use super::prepare::PreparedStory;
use super::scan::is_name_char;
use super::slips::slips;
use super::source::StoryFiles;
use crate::diagnostic::{Diagnostic, suggestion};

impl InkStory {
    /// Compiles `main`. The error is the first one.
    pub(crate) fn compile(files: &StoryFiles<'_>, main: &Name) -> Result<Self, Diagnostic> {
        let top = StoryPlace { file: files.0[main].path().clone(), line: 1 };
        let mut prepared = PreparedStory::new(&files.lines(main)?)?;
        prepared.story.files = files.reached_from(main);

        let text = prepared.text() + "\n";
        // The editor compiles at each pause in typing, and must not lose anyone's work to a fault of the library.
        let compiled = std::panic::catch_unwind(|| Compiler::new().compile(&text));
        let compiled = compiled.map_err(|_| top.error("the Ink compiler crashed on this story"))?;
        let compiled = compiled.map_err(|error| locate(&error, &prepared, &top))?;
        let too_deep = |prepared: &PreparedStory| longest_knot(prepared, &top).error(TOO_DEEP);
        let mut compiled = serde_json::from_str(&compiled).map_err(|_| too_deep(&prepared))?;
        link(&mut compiled, &mut prepared)?;
        check_arguments(&prepared)?;
        let json = compiled.to_string();
        Story::new_with_seed(&json, 0).map_err(|error| match error.to_string() {
            cause if cause.contains("recursion limit") => too_deep(&prepared),
            cause => top.error(format!("this story cannot start: {cause}")),
        })?;

        let mut warnings = shared_keys(&prepared.collector.phrases);
        let story = &mut prepared.story;
        for file in story.files.iter().map(|path| files.0[path]) {
            let text = file.text()?;
            warnings.extend(slips(story, file.path(), text));
            for name in story_names(text, |function| story.own_functions.contains(function)) {
                if let StoryNameKind::Argument(function) = name.kind {
                    let is_written = |value: &Value| {
                        function == StoryFunction::Set || function == StoryFunction::Add && value.as_text().is_some()
                    };
                    if let Some(value) = second_literal(&text[name.range.end..]).filter(is_written) {
                        let place = StoryPlace { file: file.path().clone(), line: name.position.0 };
                        story.writes.push((text[name.range.clone()].into(), value, place));
                    }
                    story.calls.push((function, text[name.range].into(), file.path().clone(), name.position));
                }
            }
        }
        let phrases = prepared.collector.phrases;
        Ok(Self { fingerprint: xxh3_64(json.as_bytes()), json, warnings, phrases, ..prepared.story })
    }
}

const TOO_DEEP: &str = "too many choices or conditions follow each other here; split this into stitches";

/// The knot, stitch or opening with the most lines of logic and choices.
fn longest_knot<'a>(prepared: &'a PreparedStory, top: &'a StoryPlace) -> &'a StoryPlace {
    let knots = Vec::from_iter(std::iter::once(top).chain(prepared.story.knots.values().map(|knot| &knot.place)));
    let length = |index: &usize| {
        let start = knots[*index];
        let end = knots.get(index + 1).filter(|next| next.file == start.file).map_or(usize::MAX, |next| next.line);
        let is_inside = |place: &&StoryPlace| place.file == start.file && (start.line..end).contains(&place.line);
        prepared.story.places.iter().filter(is_inside).count()
    };
    (0..knots.len()).max_by_key(length).map_or(top, |index| knots[index])
}

fn locate(error: &CompilerError, prepared: &PreparedStory, top: &StoryPlace) -> Diagnostic {
    let (CompilerError::InvalidSource { message, line, .. } | CompilerError::UnsupportedFeature { message, line, .. }) =
        error;
    let samples = &prepared.collector.samples;
    let fails_alike = |line: &str| Compiler::new().compile(line).is_err_and(|alone| alone.message() == message);
    let name = message.split('\'').nth(1).unwrap_or_default().trim_start_matches("-> ");
    let has_name = |line: &str| !name.is_empty() && line.split(|letter| !is_name_char(letter)).any(|word| word == name);
    let mut naming = samples.iter().filter(|sample| has_name(&sample.line));
    let named = if message.contains("already") { naming.next_back() } else { naming.next() };
    let place = (samples.iter().find(|sample| fails_alike(&sample.line)).map(|sample| &sample.place))
        .or_else(|| prepared.place_of((*line)?))
        .or(named.map(|sample| &sample.place))
        .or(prepared.undiverted.first());

    let text = if message.starts_with("Divert target not found") {
        let steps = prepared.story.knots.keys().flat_map(|knot| [knot.as_str(), knot.rsplit('.').next().unwrap_or("")]);
        let known: Vec<_> = steps.chain(["END", "DONE"]).collect();
        format!("there is no knot `{name}` to go to{}", suggestion(name, &known))
    } else {
        let mut text = decode_story_text(message.trim_end_matches('.'));
        if let Some(first) = text.get_mut(..1) {
            first.make_ascii_lowercase();
        }
        text
    };
    place.unwrap_or(top).error(text)
}
