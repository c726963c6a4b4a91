//! Rewrites a story line by line as one file in the plainest forms of Ink, which the compiler reads without fail.

use std::collections::{BTreeMap, BTreeSet};

use weft_data::schema::Name;

use super::compiled::{InkStory, StoryFunction, StoryKnot, StoryPlace, StoryVariable};
use super::keys::give_keys;
use super::marks::PLACE;
use super::phrases::{LineParts, LineResult, PhraseCollector};
use super::scan::{after_keyword, find_condition_end, find_outer, is_name, is_name_char, lone_brace, split_braces};
use super::source::SourceLine;
use crate::diagnostic::Diagnostic;

/// Takes the result of a call whose arguments hold an `=`, which the compiler would read as an assignment.
pub(super) const DISCARD: &str = "weft_discard";
/// These bound the compiler's recursion.
const MAX_LEVELS: usize = 16;
const MAX_DASHES_IN_KNOT: usize = 300;
const MAX_LINE_BYTES: usize = 20_000;
const SEQUENCE_WORDS: [&str; 4] = ["stopping", "cycle", "shuffle", "once"];

/// The parts of the rewritten file, in its order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum InkSection {
    Externals,
    Lists,
    Constants,
    Variables,
    Opening,
    Knots,
}

/// A story on its way to the compiler.
#[derive(Default)]
pub(super) struct PreparedStory {
    pub story: InkStory,
    pub collector: PhraseCollector,
    pub constants: BTreeSet<Name>,
    /// By the number of its mark, the label of each choice, or else the phrases that its line starts with.
    pub choices: BTreeMap<usize, Result<Name, usize>>,
    /// The choices inside blocks that no divert has followed.
    pub undiverted: Vec<StoryPlace>,
    /// The file of each knot, as content names it.
    pub knot_assets: BTreeMap<Name, Name>,
    /// How many values each knot, stitch and function takes.
    pub parameter_counts: BTreeMap<Name, usize>,
    lines: Vec<(InkSection, StoryPlace, String)>,
    externals: BTreeSet<Name>,
    /// The knot and the stitch that each file has got to.
    scopes: BTreeMap<Name, Name>,
    /// The open blocks, each with whether it holds alternatives and no conditions.
    blocks: Vec<(StoryPlace, bool)>,
    /// The lines in the knot or stitch in hand that start with a dash.
    dashes: usize,
    indent: usize,
}

impl PreparedStory {
    pub fn new(lines: &[SourceLine]) -> Result<Self, Diagnostic> {
        let mut prepared = Self::default();
        let mut rest = lines;
        while let [first, after @ ..] = rest {
            let (mut text, mut last) = (first.text.clone(), first);
            rest = after;
            while let [next, after @ ..] = rest
                && goes_on(&text, first, next)
                && text.len() <= MAX_LINE_BYTES
            {
                text += &format!(" {}", next.text);
                (last, rest) = (next, after);
            }
            prepared.add_line(&text, first, last).map_err(|cause| last.place.error(cause))?;
        }
        if let Some((place, _)) = prepared.blocks.last() {
            return Err(place.error("this `{` has no `}`"));
        }
        // A writer's function stands in for the game's in other editors if it is declared as external.
        prepared.story.own_functions.retain(|name| !prepared.externals.contains(name) || !is_of_game(name));
        for (name, _) in StoryFunction::ALL.iter().filter(|(name, _)| !prepared.story.own_functions.contains(*name)) {
            prepared.lines.push((InkSection::Externals, StoryPlace::default(), format!("EXTERNAL {name}()")));
        }
        // An `INCLUDE` in the middle of a knot must not cut that in two.
        let file_of = |section, place: &StoryPlace| (section == InkSection::Knots).then(|| place.file.clone());
        prepared.lines.sort_by_key(|(section, place, _)| (*section, file_of(*section, place)));
        Ok(prepared)
    }

    /// The rewritten file.
    pub fn text(&self) -> String {
        self.lines.iter().flat_map(|(.., line)| [line.as_str(), "\n"]).collect()
    }

    /// Where a line of the rewritten file comes from.
    pub fn place_of(&self, line: usize) -> Option<&StoryPlace> {
        self.lines.get(line.checked_sub(1)?).map(|(_, place, _)| place)
    }

    fn add_line(&mut self, text: &str, first: &SourceLine, last: &SourceLine) -> LineResult<()> {
        if text.len() > MAX_LINE_BYTES {
            return Err(format!("a line has at most {MAX_LINE_BYTES} bytes"));
        }
        self.indent = first.indent.min(MAX_LINE_BYTES);
        self.collector.place = last.place.clone();
        self.collector.scope = self.scopes.get(&first.asset).cloned().unwrap_or_default();
        let phrase_count = self.collector.phrases.len();
        if text.starts_with('=') {
            self.header(text, &first.asset)?;
        } else if let Some(rest) = after_keyword(text, "EXTERNAL") {
            self.externals.insert(leading_name(rest).into());
        } else if !self.declaration(text, &first.asset)? {
            self.statement(text, 0)?;
        }
        let id = self.collector.id.take();
        give_keys(&mut self.collector.phrases[phrase_count..], id.as_deref());
        Ok(())
    }

    fn push(&mut self, line: &str) {
        let section = if self.collector.scope.is_empty() { InkSection::Opening } else { InkSection::Knots };
        self.story.has_opening |= section == InkSection::Opening && !line.starts_with('#');
        self.lines.push((section, self.collector.place.clone(), format!("{:1$}{line}", "", self.indent)));
    }

    /// Lets the running story tell that it has got to this line.
    fn push_mark(&mut self) {
        self.push(&format!("#{PLACE}{}", self.story.places.len()));
        self.story.places.push(self.collector.place.clone());
    }

    fn header(&mut self, text: &str, asset: &Name) -> LineResult<()> {
        if let Some((place, _)) = self.blocks.last() {
            return Err(format!("the `{{` in line {} has no `}}` before this knot", place.line));
        }
        let code = self.collector.statement(text)?;
        let inside = code.trim_matches('=').trim();
        let function = after_keyword(inside, "function");
        let signature = function.unwrap_or(inside);
        let (name, parameters) = signature.split_at(leading_name(signature).len());
        let parameters = parameters.trim();
        let is_enclosed = parameters.starts_with('(') && parameters.ends_with(')');
        if name.is_empty() || !(parameters.is_empty() || is_enclosed) {
            return Err("a knot's name is one word of letters, digits and `_`, as in `=== old_man ===`".into());
        } else if function.is_none() && name.starts_with("function") {
            return Err("a knot's name cannot start with `function`".into());
        }
        let knot = self.collector.scope.split('.').next().filter(|knot| !knot.is_empty() && !text.starts_with("=="));
        let full: Name = knot.map_or(name.into(), |knot| format!("{knot}.{name}").into());
        let signs = if knot.is_some() { "=" } else { "==" };
        let is_entry = function.is_none() && !parameters.contains(is_name_char);
        let place = self.collector.place.clone();
        if let Some(StoryKnot { place, .. }) = self.story.knots.insert(full.clone(), StoryKnot { place, is_entry }) {
            return Err(format!("`{full}` is there already, at {}:{}", place.file, place.line));
        }
        self.story.own_functions.extend(function.map(|_| full.clone()));
        let count = parameters.split(',').filter(|parameter| parameter.contains(is_name_char)).count();
        self.parameter_counts.insert(full.clone(), count);
        self.knot_assets.insert(full.clone(), asset.clone());
        self.scopes.insert(asset.clone(), full.clone());
        (self.collector.scope, self.dashes) = (full, 0);
        self.push(&format!("{signs} {inside}"));
        Ok(())
    }

    /// Returns whether `text` is one. A constant becomes a variable, since the compiler overlooks those in choices.
    fn declaration(&mut self, text: &str, asset: &Name) -> LineResult<bool> {
        let kinds = [("LIST", InkSection::Lists), ("CONST", InkSection::Constants), ("VAR", InkSection::Variables)];
        let found = kinds.iter().find_map(|(keyword, section)| Some((after_keyword(text, keyword)?, *section)));
        let Some((rest, section)) = found else { return Ok(false) };
        let (name, value) = rest.split_once('=').map_or((rest, ""), |(name, value)| (name.trim(), value.trim()));
        if !is_name(name) || value.is_empty() {
            return Err("this needs a name of letters, digits and `_`, and a value, as in `VAR met = false`".into());
        }
        let keyword = if section == InkSection::Lists { "LIST" } else { "VAR" };
        let line = self.collector.statement(&format!("{keyword} {name} = {value}"))?;
        if !is_literal(line.split_once('=').map_or("", |(_, value)| value.trim()), section == InkSection::Lists) {
            return Err(format!("`{name}` must start as a plain value; work one out with `~ {name} = ...`"));
        }
        let variable = StoryVariable { file: asset.clone(), origins: Vec::new() };
        if let Some(earlier) = self.story.variables.insert(name.into(), variable) {
            return Err(format!("`{name}` is declared already, in {}", earlier.file));
        }
        self.constants.extend((section == InkSection::Constants).then(|| name.into()));
        self.lines.push((section, self.collector.place.clone(), line));
        Ok(true)
    }

    /// `depth` counts the statements on this line that this one is the rest of.
    fn statement(&mut self, text: &str, depth: usize) -> LineResult<()> {
        let text = text.trim();
        if depth > MAX_LEVELS || self.blocks.len() > MAX_LEVELS {
            return Err(format!("this is nested more than {MAX_LEVELS} deep"));
        }
        match lone_brace(text) {
            _ if text.is_empty() => Ok(()),
            Some((offset, '}')) => {
                self.statement(&text[..offset], depth + 1)?;
                self.blocks.pop().ok_or("this `}` has no `{`; write `\\}` to show one")?;
                self.push("}");
                let rest = &text[offset + 1..];
                let is_text = !rest.trim().is_empty() && !rest.trim().starts_with(['<', '-', '}', '#']);
                self.statement(&if is_text { format!("<>{rest}") } else { rest.into() }, depth + 1)
            }
            _ if text.starts_with('-') && !text.starts_with("->") => self.dash(text, depth),
            _ if text.starts_with(['*', '+']) => self.choice(text),
            _ if text.starts_with('~') => self.logic(text[1..].trim()),
            Some((offset, _)) => {
                if offset > 0 {
                    self.content(&format!("{}<>", &text[..offset]))?;
                }
                self.open_block(&text[offset + 1..], depth)
            }
            None => self.content(text),
        }
    }

    fn open_block(&mut self, inside: &str, depth: usize) -> LineResult<()> {
        let end = find_condition_end(inside);
        if end.is_none() && !inside.trim().is_empty() {
            return Err("this `{` has no `}` on its line, and no condition with a `:`".into());
        }
        let (head, rest) = end.map_or(("", ""), |end| (inside[..end].trim(), &inside[end + 1..]));
        let words: Vec<_> = head.split_whitespace().collect();
        let is_sequence = !words.is_empty() && words.iter().all(|word| SEQUENCE_WORDS.contains(word));
        let head = match words[..] {
            [] => String::new(),
            ["shuffle", "stopping"] => "stopping shuffle:".into(),
            ["once", "shuffle"] => "shuffle once:".into(),
            _ if is_sequence => format!("{}:", words.join(" ")),
            _ => format!("{}:", self.collector.expression(head)?),
        };
        self.push_mark();
        self.push(&format!("{{{head}"));
        self.blocks.push((self.collector.place.clone(), is_sequence));
        self.statement(rest, depth + 1)
    }

    /// A gather, or a branch of a block.
    fn dash(&mut self, text: &str, depth: usize) -> LineResult<()> {
        self.dashes += 1;
        if self.dashes > MAX_DASHES_IN_KNOT {
            return Err(format!("a knot or stitch has at most {MAX_DASHES_IN_KNOT} gathers and branches; split it"));
        }
        let (mut prefix, mut rest) = (String::new(), text);
        while rest.starts_with('-') && !rest.starts_with("->") {
            prefix += "- ";
            rest = rest[1..].trim_start();
        }
        let is_branch = prefix == "- " && !self.blocks.is_empty();
        let has_conditions = is_branch && self.blocks.last().is_some_and(|(_, is_sequence)| !is_sequence);
        if let Some(end) = find_condition_end(rest).filter(|_| has_conditions && !rest.starts_with('{')) {
            prefix += &format!("{}:", self.collector.expression(&rest[..end])?);
            rest = &rest[end + 1..];
        } else if let Some((label, after)) = split_label(rest).filter(|_| !is_branch) {
            prefix += &self.collector.statement(&format!("({label})"))?;
            rest = after;
        }
        let first = self.lines.len();
        self.push(prefix.trim_end());
        self.statement(rest, depth + 1)?;
        // The compiler knows the level of a gather best if its text stays on its line.
        let is_text = |(.., line): &(_, _, String)| line.trim_start().starts_with(|sign: char| sign.is_control());
        if !is_branch && self.lines.len() == first + 2 && self.lines.last().is_some_and(is_text) {
            let text = self.lines.remove(first + 1).2;
            self.lines[first].2 += &format!(" {}", text.trim_start());
        }
        Ok(())
    }

    /// `* Start [only offered] only said` becomes a choice with all that is offered, and a line with all that is said.
    fn choice(&mut self, text: &str) -> LineResult<()> {
        let (signs, label, mut rest) = split_choice(text);
        if signs.len() > MAX_LEVELS {
            return Err(format!("choices are nested more than {MAX_LEVELS} deep"));
        }
        let mut line = signs;
        if let Some(label) = label {
            line += &format!(" {}", self.collector.statement(&format!("({label})"))?);
        }
        while let Some((condition, after)) = split_braces(rest) {
            line += &format!(" {{{}}}", self.collector.expression(condition)?);
            rest = after.trim_start();
        }
        let open = find_outer(rest, "[");
        let close = open.map(|open| find_outer(&rest[open..], "]").map(|length| open + length));
        let close =
            close.map(|close| close.ok_or("this choice's `[` has no `]`; write `\\[` to show one")).transpose()?;
        let parts = match open.zip(close) {
            Some((open, close)) => [&rest[..open], &rest[open + 1..close], &rest[close + 1..]],
            None => [rest, "", ""],
        };
        let [start, only_offered, only_said] = parts.map(LineParts::of);
        let (offered, said) = ([start.text, only_offered.text].concat(), [start.text, only_said.text].concat());
        let tags = [&start.tags[..], &only_offered.tags, &only_said.tags].concat();
        let identity = label.map(Name::from).ok_or(self.collector.phrases.len());

        let offer = LineParts { text: offered.trim(), ..LineParts::default() };
        let [offered_marks, _] = self.collector.text_and_tags(&offer, !start.text.trim().is_empty())?;
        let is_same = offered.trim() == said.trim();
        let echo = LineParts { text: if is_same { "" } else { said.trim() }, tags, divert: "" };
        let [said_marks, tags] = self.collector.text_and_tags(&echo, true)?;
        let said_marks = if is_same { said_marks + &offered_marks } else { said_marks };

        let is_fallback = offered_marks.is_empty();
        self.push(&if is_fallback { format!("{line} ->") } else { format!("{line} [{offered_marks}]") });
        self.choices
            .insert(self.story.places.len(), if is_fallback { Ok(label.unwrap_or("").into()) } else { identity });
        self.push_mark();
        self.undiverted.extend((!self.blocks.is_empty()).then(|| self.collector.place.clone()));
        self.push_content([said_marks, tags], "")?;
        let divert = [start.divert, only_said.divert].concat();
        self.push_content(Default::default(), if divert == "->" { "" } else { &divert })
    }

    fn logic(&mut self, written: &str) -> LineResult<()> {
        let code = self.collector.statement(&format!("~ {written}"))?;
        let called = leading_name(written);
        let after_name = written[called.len()..].trim_start();
        self.push_mark();
        if called == "return" && !after_name.is_empty() {
            self.push(&format!("~ return {}", code["~ return".len()..].trim_start()));
        } else if !called.is_empty() && after_name.starts_with('(') && code.contains('=') {
            self.push(&format!("~ temp {DISCARD} = {}", &code["~ ".len()..]));
        } else {
            self.push(&code);
        }
        Ok(())
    }

    fn content(&mut self, text: &str) -> LineResult<()> {
        let parts = LineParts::of(text);
        let marked = self.collector.text_and_tags(&parts, true)?;
        if marked[0].contains('{') || !parts.divert.is_empty() {
            self.push_mark();
        }
        self.push_content(marked, parts.divert)
    }

    fn push_content(&mut self, [text, tags]: [String; 2], divert: &str) -> LineResult<()> {
        if text.trim().is_empty() {
            for tag in tags.split('#').skip(1) {
                self.push(&format!("#{tag}"));
            }
        }
        let divert = if divert.is_empty() { String::new() } else { self.collector.statement(divert)? };
        if !divert.is_empty() {
            self.undiverted.pop();
        }
        if text.trim().is_empty() {
            if !divert.is_empty() {
                self.push(&divert);
            }
        } else if divert.starts_with("<-") || divert.matches("->").count() > 1 {
            // After text the compiler reads only a simple divert.
            self.push(&format!("{text}<>{tags}"));
            self.push(&divert);
        } else {
            self.push(&format!("{text}{tags}{divert}"));
        }
        Ok(())
    }
}

fn is_of_game(function: &str) -> bool {
    StoryFunction::named(function).is_some()
}

fn leading_name(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_name_char).len()]
}

/// The label in brackets that `text` starts with, and the rest.
fn split_label(text: &str) -> Option<(&str, &str)> {
    let (label, rest) = text.strip_prefix('(')?.split_once(')')?;
    is_name(label.trim()).then(|| (label.trim(), rest.trim_start()))
}

/// The signs of a choice, its label, and the rest.
fn split_choice(text: &str) -> (String, Option<&str>, &str) {
    let rest = text.trim_start_matches(|letter: char| matches!(letter, '*' | '+') || letter.is_whitespace());
    let signs = text[..text.len() - rest.len()].split_whitespace().collect();
    let (label, rest) = split_label(rest).map_or((None, rest), |(label, rest)| (Some(label), rest));
    (signs, label, rest)
}

/// Whether `next` is the rest of a list, or of a choice that has only had conditions so far.
fn goes_on(text: &str, first: &SourceLine, next: &SourceLine) -> bool {
    if after_keyword(text, "LIST").is_some() {
        return text.ends_with([',', '=']) || next.text.starts_with(',');
    }
    let (signs, _, mut rest) = split_choice(text);
    while let Some((_, after)) = split_braces(rest) {
        rest = after.trim_start();
    }
    let is_text = next.indent > first.indent && !next.text.starts_with(['-', '*', '+', '~', '=', '{', '}', '<']);
    let is_condition = split_braces(&next.text).is_some_and(|(inside, _)| find_condition_end(inside).is_none());
    !signs.is_empty() && rest.is_empty() && (is_condition || is_text && text.ends_with(['}', ')']))
}

/// Whether a first value needs nothing run. That happens with no limit and no guard.
fn is_literal(value: &str, is_list: bool) -> bool {
    let is_bare = |letter: char| is_name_char(letter) || matches!(letter, '.' | ' ' | '\t');
    if is_list || value.starts_with('(') {
        let is_call = value[1..].contains('(') && !is_list;
        return !is_call && value.chars().all(|letter| is_bare(letter) || "(),=".contains(letter));
    }
    match value.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')) {
        Some(inside) => !inside.contains(['{', '"']),
        None => {
            let bare = value.strip_prefix("->").or_else(|| value.strip_prefix('-')).unwrap_or(value).trim();
            bare.chars().all(|letter| is_name_char(letter) || letter == '.')
        }
    }
}
