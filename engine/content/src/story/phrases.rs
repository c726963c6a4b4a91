//! Takes the text out of what is written on a line, and leaves marks and logic.

use weft_data::schema::Name;

use super::compiled::{StoryPhrase, StoryPlace, StorySpeaker};
use super::marks::{encode_story_text, push_escape, segment_mark};
use super::scan::{
    find_condition_end, find_divert, find_outer, is_name, is_name_char, outer_chars, split_braces, split_outer,
};
use super::speakers::{split_mood, split_speaker};
use crate::strings::is_valid_key;

/// These two bound the compiler's recursion.
const MAX_NESTING: usize = 16;
const MAX_CODE_BYTES: usize = 1000;

/// The cause, for a writer.
pub(super) type LineResult<T> = Result<T, String>;

/// A piece of logic as the compiler gets it. The compiler gives most errors no line, so they are sought among these.
pub(super) struct CodeSample {
    pub place: StoryPlace,
    /// The knot or stitch that it stands in.
    pub scope: Name,
    /// A whole line of Ink.
    pub line: String,
}

/// Collects the phrases and the logic of a story, line by line.
#[derive(Default)]
pub(super) struct PhraseCollector {
    pub phrases: Vec<StoryPhrase>,
    pub samples: Vec<CodeSample>,
    /// Of the line in hand.
    pub place: StoryPlace,
    pub scope: Name,
    /// What its `#id:` tag says.
    pub id: Option<String>,
    depth: usize,
}

/// What a line, a choice or an alternative holds.
#[derive(Default)]
pub(super) struct LineParts<'a> {
    pub text: &'a str,
    pub tags: Vec<&'a str>,
    pub divert: &'a str,
}

impl<'a> LineParts<'a> {
    /// Tags may stand before the divert or after it.
    pub fn of(line: &'a str) -> Self {
        let (before, after) = line.split_at(find_divert(line).unwrap_or(line.len()));
        let (before, after) = (split_outer(before, '#'), split_divert_tags(after));
        let tags = before[1..].iter().chain(&after[1..]).map(|tag| tag.trim()).filter(|tag| !tag.is_empty());
        Self { text: before[0], tags: tags.collect(), divert: after[0].trim() }
    }
}

/// A `#` in the quoted argument of a divert starts no tag.
fn split_divert_tags(divert: &str) -> Vec<&str> {
    let code_end = divert.rfind('"').filter(|_| divert.split('#').next().is_some_and(|code| code.contains('"')));
    let code_end = code_end.unwrap_or(0);
    let mut parts = split_outer(&divert[code_end..], '#');
    parts[0] = &divert[..code_end + parts[0].len()];
    parts
}

/// A part of a run of text.
enum RunPart<'a> {
    Text(&'a str),
    /// What stands in a pair of braces.
    Braces(&'a str),
}

fn run_parts(text: &str) -> LineResult<Vec<RunPart<'_>>> {
    let mut parts = Vec::new();
    let mut rest = text;
    while let Some((offset, _)) = outer_chars(rest).find(|(_, letter)| matches!(letter, '{' | '}')) {
        let (inside, after) = split_braces(&rest[offset..]).ok_or("a brace has no partner; write `\\{` to show one")?;
        parts.extend([RunPart::Text(&rest[..offset]), RunPart::Braces(inside)]);
        rest = after;
    }
    parts.push(RunPart::Text(rest));
    Ok(parts)
}

fn unescaped(text: &str) -> String {
    let mut letters = text.chars();
    let mut plain = String::with_capacity(text.len());
    while let Some(letter) = letters.next() {
        plain.extend(if letter == '\\' { letters.next() } else { Some(letter) });
    }
    plain
}

/// Whether the story may leave the line, or join it to another, inside these braces.
fn breaks_text(inside: &str) -> bool {
    let is_value = find_condition_end(inside).is_none() && find_outer(inside, "|").is_none();
    !(is_value && inside.contains('(')) && ["->", "<-", "<>"].iter().any(|sign| inside.contains(sign))
}

impl PhraseCollector {
    /// What is written as a line, up to its divert. `may_name_speaker` is false in the middle of one.
    pub fn text_and_tags(&mut self, parts: &LineParts<'_>, may_name_speaker: bool) -> LineResult<[String; 2]> {
        let (mut marked, mut tags) = (String::new(), String::new());
        let mut speaker = None;
        for tag in &parts.tags {
            match tag.split_once(':').map(|(name, value)| (name.trim(), value.trim())) {
                Some(("id", id)) if is_valid_key(id) && !id.starts_with('-') && !id.contains('.') => {
                    self.id = Some(id.into())
                }
                Some(("id", id)) => {
                    return Err(format!(
                        "`{id}` cannot be an id: use letters, digits and `-`, and start with a letter"
                    ));
                }
                Some(("speaker", name)) => speaker = Some(name),
                _ => tags += &format!("#{} ", self.plain(tag)?),
            }
        }
        let mut text = parts.text;
        if let Some((name, rest)) = split_speaker(text).filter(|_| may_name_speaker && speaker.is_none()) {
            (speaker, text) = (Some(name), rest);
        }
        if let Some((name, mood)) = speaker.map(split_mood) {
            marked += &self.phrase(&run_parts(name)?, Some(StorySpeaker { mood: mood.into() }))?;
        }
        let mut is_first = may_name_speaker && speaker.is_none();
        loop {
            let glue = find_outer(text, "<>");
            marked += &self.run(&text[..glue.unwrap_or(text.len())], is_first)?;
            let Some(glue) = glue else { return Ok([marked, tags]) };
            marked += "<>";
            (text, is_first) = (&text[glue + "<>".len()..], false);
        }
    }

    /// Text with no glue in it, as one phrase if it can be.
    fn run(&mut self, text: &str, may_name_speaker: bool) -> LineResult<String> {
        let parts = run_parts(text.trim())?;
        let is_break = |part: &RunPart<'_>| matches!(part, RunPart::Braces(inside) if breaks_text(inside));
        let is_wordless = |part: &RunPart<'_>| !matches!(part, RunPart::Text(text) if !text.trim().is_empty());
        // The compiler would trim the spaces at the ends of an alternative.
        let mut space = String::new();
        if self.depth > 0 && !text.trim().is_empty() {
            push_escape(&mut space, ' ')
        } else {
            space.push(' ')
        }

        let mut marked = if text.starts_with(char::is_whitespace) { space.clone() } else { String::new() };
        if parts.iter().any(is_break) || parts.iter().all(is_wordless) {
            for (index, part) in parts.iter().enumerate() {
                let is_first = index == 1 && is_wordless(&parts[0]);
                marked += &match part {
                    RunPart::Braces(inside) => self.braces(inside, Some(may_name_speaker && is_first))?,
                    RunPart::Text(text) if is_wordless(part) => (*text).into(),
                    RunPart::Text(text) => self.run(text, false)?,
                };
            }
        } else {
            marked += &self.phrase(&parts, None)?;
        }
        Ok(if text.ends_with(char::is_whitespace) { marked + &space } else { marked })
    }

    fn phrase(&mut self, parts: &[RunPart<'_>], speaker: Option<StorySpeaker>) -> LineResult<String> {
        let number = self.phrases.len();
        self.phrases.push(StoryPhrase { speaker, place: self.place.clone(), ..StoryPhrase::default() });
        let mut marked = String::new();
        for part in parts {
            let phrase = &mut self.phrases[number];
            match part {
                RunPart::Text(text) => {
                    marked += &segment_mark(number, phrase.segments.len());
                    phrase.segments.push(unescaped(text));
                }
                RunPart::Braces(inside) => {
                    let name = Some(inside.trim()).filter(|name| is_name(name) && is_valid_key(name));
                    let name = name.unwrap_or("value");
                    let numbered = (2..).map(|number| Name::from(format!("{name}{number}")));
                    let free = std::iter::once(name.into()).chain(numbered).find(|name| !phrase.values.contains(name));
                    phrase.values.extend(free);
                    marked += &self.braces(inside, Some(false))?;
                }
            }
        }
        Ok(marked)
    }

    /// A value, a condition with its texts, or alternatives. Their texts are phrases unless `may_name_speaker` is `None`.
    fn braces(&mut self, inside: &str, may_name_speaker: Option<bool>) -> LineResult<String> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(format!("braces are nested more than {MAX_NESTING} deep"));
        }
        let sign = if inside.trim_start().starts_with(['&', '!', '~', '$']) { &inside.trim_start()[..1] } else { "" };
        let condition_end = find_condition_end(inside).filter(|_| sign.is_empty());
        let is_value = sign.is_empty() && (find_outer(inside, "|").is_none() || is_quoted_bar(inside));
        let (head, texts) = match condition_end {
            Some(end) => (format!("{}:", self.expression(&inside[..end])?), split_outer(&inside[end + 1..], '|')),
            None if is_value => (self.expression(inside)?, Vec::new()),
            None => (sign.replace('$', ""), split_outer(&inside.trim_start()[sign.len()..], '|')),
        };
        if condition_end.is_some() && texts.len() > 2 {
            return Err("a condition has one text, or two with a `|` between them".into());
        }
        let mut marked = Vec::new();
        for text in texts {
            marked.push(match may_name_speaker {
                Some(may_name_speaker) => self.alternative(text, may_name_speaker)?,
                None => self.plain(text)?,
            });
        }
        self.depth -= 1;
        // The compiler takes all before the first colon for a condition, even if that colon is in inner braces.
        if condition_end.is_none() && marked.iter().any(|text| text.contains(':')) {
            return Err("alternatives on one line cannot hold a condition; write them as a block of lines".into());
        }
        Ok(format!("{{{head}{}}}", marked.join("|")))
    }

    fn alternative(&mut self, text: &str, may_name_speaker: bool) -> LineResult<String> {
        let parts = LineParts::of(text);
        let [marked, tags] = self.text_and_tags(&parts, may_name_speaker)?;
        // The compiler would take a divert for a part of the tag before it.
        Ok(marked + &if parts.divert.is_empty() { tags } else { self.statement(parts.divert)? })
    }

    /// The inside of a quoted text or of a tag. It is no phrase, since the story may compare it.
    fn plain(&mut self, text: &str) -> LineResult<String> {
        let mut encoded = String::new();
        for part in run_parts(text)? {
            encoded += &match part {
                RunPart::Text(text) => encode_story_text(&unescaped(text)),
                RunPart::Braces(inside) => self.braces(inside, None)?,
            };
        }
        Ok(encoded)
    }

    pub fn expression(&mut self, written: &str) -> LineResult<String> {
        // The compiler would take the bars for those between alternatives.
        let code = self.code(written)?.replace("||", " or ");
        if ["==", "!=", "<=", ">="].iter().fold(code.clone(), |rest, sign| rest.replace(sign, "")).contains('=') {
            return Err("one `=` assigns, which only a line with `~` can do; write `==` to compare".into());
        }
        self.sample(format!("~ temp value = {code}"));
        Ok(code)
    }

    /// A whole line of logic, or a divert.
    pub fn statement(&mut self, written: &str) -> LineResult<String> {
        let code = self.code(written)?;
        self.sample(code.clone());
        Ok(code)
    }

    fn sample(&mut self, line: String) {
        self.samples.push(CodeSample { place: self.place.clone(), scope: self.scope.clone(), line });
    }

    /// Logic with its quoted texts encoded. It refuses what the compiler would crash on.
    fn code(&mut self, written: &str) -> LineResult<String> {
        let (mut code, mut bare) = (String::new(), String::new());
        let mut rest = written.trim();
        while let Some((before, quoted)) = rest.split_once('"') {
            let end = find_outer(quoted, "\"").ok_or("a quoted text has no end")?;
            code += &format!("{before}\"{}\"", self.plain(&quoted[..end])?);
            bare += &format!("{before} ");
            rest = &quoted[end + 1..];
        }
        check_bare_code(&(bare + rest))?;
        Ok(code + rest)
    }
}

/// Whether the first bar in a pair of braces is in the quoted argument of a call.
fn is_quoted_bar(inside: &str) -> bool {
    let before = &inside[..find_outer(inside, "|").unwrap_or(0)];
    before.matches('"').count() % 2 == 1 && before.contains("(\"") && inside.trim_end().ends_with(')')
}

fn check_bare_code(code: &str) -> LineResult<()> {
    let is_foreign = |letter: &char| !letter.is_ascii_graphic() && !matches!(letter, ' ' | '\t');
    if let Some(letter) = code.chars().find(|letter| is_foreign(letter) || matches!(letter, '{' | '}' | '\\' | '#')) {
        let advice = match letter {
            '“' | '”' | '„' => "; use straight quotes",
            _ if letter.is_alphabetic() => "; names have only the letters A to Z, digits and `_`",
            _ => "",
        };
        return Err(format!("logic cannot hold `{}`{advice}", letter.escape_debug()));
    }
    if code.len() > MAX_CODE_BYTES && !code.starts_with("LIST ") {
        return Err(format!("a piece of logic has at most {MAX_CODE_BYTES} letters"));
    }
    let mut depth = 0_usize;
    for letter in code.chars() {
        match letter {
            '(' if depth == MAX_NESTING => return Err(format!("brackets are nested more than {MAX_NESTING} deep")),
            '(' => depth += 1,
            ')' => depth = depth.checked_sub(1).ok_or("a `)` has no `(` before it")?,
            _ => {}
        }
    }
    let words = code.split(|letter| !is_name_char(letter) && letter != '.');
    let mut wholes = words.filter_map(|word| word.split('.').next()).filter(|word| !word.is_empty());
    match wholes.find(|word| word.bytes().all(|digit| digit.is_ascii_digit()) && word.parse::<i32>().is_err()) {
        Some(number) => Err(format!("{number} is too large; Ink counts up to {}", i32::MAX)),
        None if depth > 0 => Err("a `(` has no `)` after it".into()),
        None => Ok(()),
    }
}
