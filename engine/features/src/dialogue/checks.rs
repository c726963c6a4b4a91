//! Checks the names in the project's stories, and lists their texts for translation.

use std::collections::BTreeSet;

use weft_content::{Check, Content, Diagnostic, InkStory, SourceText, StoryFunction, StoryPhrase};
use weft_data::schema::{Component as _, is_valid_name};
use weft_sim::{FieldPath, PathSubject};

use super::speaker_check::check_speakers;
use crate::text::{check_against_project, check_template, font_stack};
use crate::ui::Theme;

pub(super) fn check_stories(content: &Content) -> Vec<Diagnostic> {
    let mut found = check_speakers(content);
    let mut listed = BTreeSet::new();
    for story in content.stories() {
        for (function, name, file, position) in &story.calls {
            let fault = check_argument(content, *function, name).err();
            found.extend(fault.map(|fault| Diagnostic::warning(file, fault).at(*position)));
        }
        for (path, value, place) in &story.writes {
            let field = FieldPath::parse(path).and_then(|path| path.resolve(&content.schemas)).ok().flatten();
            let misfit = field.and_then(|field| field.fit(value).err());
            found.extend(misfit.map(|cause| place.warning(format!("`{path}` {cause}"))));
        }
        check_texts(content, story, &mut found);
        content.add_source_texts(source_texts(story).filter(|text| listed.insert(text.key.clone())));
    }
    found
}

/// Warns of faulty markup, and once of each letter that no font has.
fn check_texts(content: &Content, story: &InkStory, found: &mut Vec<Diagnostic>) {
    let theme = content.game.entities.values().next().and_then(|game| game.component_as(Theme::NAME, &content.schemas));
    let theme = theme.filter(|_| content.component_file(Theme::NAME).is_none()).map(Theme::from_record);
    let fonts = font_stack(content, &theme.unwrap_or_default().font);
    let mut seen = BTreeSet::new();
    for phrase in &story.phrases {
        let letters = phrase.segments.iter().flat_map(|segment| segment.chars());
        let doubtful =
            letters.filter(|&letter| matches!(letter, '[' | '{') || !letter.is_ascii() && seen.insert(letter));
        if doubtful.count() > 0 {
            // A value may be the argument of a tag.
            let template = phrase.segments.join("1");
            let problems = Check::collect(&content.schemas, |check| {
                check_template(&template, "", check);
                check_against_project(&template, content, &fonts, "", check);
            });
            found.extend(problems.into_iter().map(|problem| phrase.place.warning(problem.text)));
        }
    }
}

fn check_argument(content: &Content, function: StoryFunction, name: &str) -> Result<(), String> {
    if matches!(function, StoryFunction::Send | StoryFunction::Emit) {
        let rule = "use small letters, digits and `_`, and start with a letter";
        return if is_valid_name(name) { Ok(()) } else { Err(format!("`{name}` cannot name a message: {rule}")) };
    }
    let path = FieldPath::parse(name)?;
    if matches!(path.subject, PathSubject::Other | PathSubject::Message) {
        return Err(format!("a story cannot reach `{name}`; it has `game.`, `hero.` and the fields of whoever talks"));
    }
    path.resolve(&content.schemas)?;
    Ok(())
}

fn source_texts(story: &InkStory) -> impl Iterator<Item = SourceText> {
    let mut speaker: Option<&StoryPhrase> = None;
    story.phrases.iter().filter_map(move |phrase| {
        let comment = match speaker.filter(|speaker| speaker.place == phrase.place) {
            _ if phrase.speaker.is_some() => "The name of a speaker.".into(),
            Some(speaker) => format!("Said by {}.", fluent_text(speaker)),
            None => String::new(),
        };
        speaker = phrase.speaker.as_ref().map(|_| phrase).or(speaker);
        let (key, file, line) = (phrase.key.clone(), phrase.place.file.clone(), phrase.place.line);
        (!key.is_empty()).then(|| SourceText { key, text: fluent_text(phrase), comment, file, line })
    })
}

fn fluent_text(phrase: &StoryPhrase) -> String {
    let mut text = String::new();
    for (index, segment) in phrase.segments.iter().enumerate() {
        for letter in segment.chars() {
            match letter {
                '{' | '}' => text += &format!("{{\"{letter}\"}}"),
                _ => text.push(letter),
            }
        }
        text.extend(phrase.values.get(index).map(|name| format!("{{ ${name} }}")));
    }
    text
}
