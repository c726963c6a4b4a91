//! Warns of what is valid Ink and hardly meant: text that is cut off, and logic that is said aloud.

use weft_data::schema::Name;

use super::compiled::{InkStory, StoryFunction, StoryPlace};
use super::scan::{blank_ink_comments, find_condition_end, find_outer, is_name, is_name_char, lines_with_offsets};
use crate::diagnostic::Diagnostic;

/// The warnings for one of the story's files.
pub(super) fn slips(story: &InkStory, file: &Name, text: &str) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (index, (start, line)) in lines_with_offsets(&blank_ink_comments(text)).into_iter().enumerate() {
        let comment = text.get(start + line.trim_end().len()..start + line.len()).unwrap_or_default();
        let line = line.trim();
        let cause = cut_address(line, comment).or_else(|| cut_by_tag(line)).or_else(|| spoken_logic(story, line));
        let cause = cause.filter(|_| !line.starts_with("TODO:"));
        found.extend(cause.map(|cause| StoryPlace { file: file.clone(), line: index + 1 }.warning(cause)));
    }
    found
}

fn cut_address(line: &str, comment: &str) -> Option<String> {
    let scheme = ["http:", "https:", "ftp:"].into_iter().find(|scheme| line.ends_with(scheme))?;
    let cause = format!("`//` starts a comment, so the rest of this line is lost; write `{scheme}\\/\\/`");
    comment.starts_with("//").then_some(cause)
}

fn cut_by_tag(line: &str) -> Option<String> {
    let offset = find_outer(line, "#").filter(|_| !line.starts_with(['~', '=']))?;
    let (before, tag) = (&line[..offset], line[offset + 1..].split('#').next()?.trim_end());
    let is_in_markup = before.rsplit_once('[').is_some_and(|(_, inside)| {
        inside.split_once('=').is_some_and(|(name, value)| is_name(name) && !value.contains([']', ' ']))
    });
    let is_amid_sentence = before.trim_end().ends_with(char::is_alphanumeric) && !before.contains("->");
    let after_digits = tag.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_number = after_digits.len() < tag.len() && !after_digits.starts_with(is_name_char);
    let ends_sentence = tag.ends_with(['.', '!', '?']) && !tag.contains(':');
    let is_quoted = before.matches('"').count() % 2 == 1 && before.contains("= \"");
    let cause = format!("`#` starts a tag, so `#{tag}` is not shown; write `\\#` to show it");
    (!is_quoted && (is_in_markup || is_amid_sentence && (is_number || ends_sentence))).then_some(cause)
}

fn spoken_logic(story: &InkStory, line: &str) -> Option<String> {
    let said = |cure: String| Some(format!("this line is shown as text; {cure}"));
    if line.strip_prefix("else").is_some_and(|rest| rest.trim_start().starts_with(':')) {
        return said("a branch starts with a dash: `- else:`".into());
    }
    // After a dash, this is the condition of a branch.
    if line.starts_with('-') && find_condition_end(line).is_some() {
        return None;
    }
    let line = line.trim_start_matches(['-', ' ', '\t']);
    let after_word = line.trim_start_matches(is_name_char);
    let (word, rest) = (&line[..line.len() - after_word.len()], after_word.trim_start());
    let declares = rest.split_once('=').is_some_and(|(name, _)| is_name(name.trim()));
    let keyword = word.to_ascii_uppercase();
    let is_declaration = declares && ["VAR", "CONST", "LIST"].contains(&keyword.as_str());
    if word != keyword && (is_declaration || keyword == "INCLUDE" && rest.ends_with(".ink")) {
        return said(format!("write `{keyword}` in capitals"));
    }
    let assigns = ["=", "+=", "-="].iter().any(|sign| rest.starts_with(sign)) || matches!(rest, "++" | "--");
    let is_function = story.own_functions.contains(word) || StoryFunction::named(word).is_some();
    let is_call = is_function && after_word.starts_with('(') && rest.ends_with(')');
    if is_call || assigns && story.variables.contains_key(word) || word == "temp" && declares {
        return said(format!("logic starts with a tilde: `~ {line}`"));
    }
    None
}
