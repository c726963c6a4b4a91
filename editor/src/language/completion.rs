//! The names that fit at the cursor, filtered by what is typed so far.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use weft_engine::content::{FileRole, GAME_ID};
use weft_engine::features::ENGINE_MESSAGES;
use weft_engine::prelude::Name;
use weft_engine::script::{ScriptFunction, ValueKind};

use super::analysis::{
    DeclarationKind, InferredType, Referent, ScriptAnalysis, accepts, member, member_names, sampled_kind,
};
use super::context::ScriptContext;
use super::describe::describe;
use super::keywords::{KEYWORDS, is_plain_name};
use super::shader_names::provided_at;
use crate::document::{LexemeKind, SymbolKind};

/// The keywords that start an item of a script's top level, and stand nowhere else but for `const`.
const TOP_LEVEL_KEYWORDS: [&str; 3] = ["fn", "const", "private"];

/// What a completion names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Keyword,
    Variable,
    Constant,
    Function,
    /// A shared script.
    Module,
    Component,
    /// A field, or any other member.
    Field,
    /// A message, or its handler.
    Message,
    /// An asset or a table.
    File,
    /// Any other name in a string, such as a type, a tag or an enum value.
    Value,
}

/// One name that fits at the cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompletionItem {
    pub label: String,
    /// The text that takes the place of [`CompletionItem::replaced`].
    pub insert: String,
    /// The name cannot follow a dot, so it is written as an index, `["Base Price"]`, in place of the dot.
    pub replaces_dot: bool,
    pub kind: CompletionKind,
    /// One line: the signature, or the type.
    pub detail: String,
    pub help: String,
}

impl CompletionItem {
    /// The bytes that the item replaces, given those of the half-typed name.
    pub fn replaced(&self, name: &Range<usize>) -> Range<usize> {
        name.start - usize::from(self.replaces_dot)..name.end
    }
}

/// The names that fit at the cursor, the best first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The bytes of the half-typed name. They hold the cursor, and lie on one line.
    pub replaced: Range<usize>,
    pub items: Vec<CompletionItem>,
}

/// A name that fits, before it is filtered and described.
struct CompletionCandidate<'a> {
    label: Name,
    /// What is inserted after the label.
    suffix: &'static str,
    replaces_dot: bool,
    referent: Referent<'a>,
}

impl<'a> From<(Name, Referent<'a>)> for CompletionCandidate<'a> {
    fn from((label, referent): (Name, Referent<'a>)) -> Self {
        Self { label, suffix: "", replaces_dot: false, referent }
    }
}

impl ScriptContext<'_> {
    /// What could be typed at `offset`.
    pub fn completions(&self, offset: usize) -> Completions {
        let offset = self.source.floor_char_boundary(offset);
        if self.is_story() {
            return Completions { replaced: offset..offset, items: Vec::new() };
        } else if self.is_shader() {
            let (replaced, names) = provided_at(self.source, offset);
            let fitting = names.iter().filter(|(name, ..)| name.starts_with(&self.source[replaced.start..offset]));
            let item = |&(name, detail, help): &(&str, &str, &str)| CompletionItem {
                label: name.into(),
                insert: name.into(),
                replaces_dot: false,
                kind: if detail.contains('(') { CompletionKind::Function } else { CompletionKind::Field },
                detail: detail.into(),
                help: help.into(),
            };
            let items = fitting.map(item).collect();
            return Completions { replaced, items };
        }
        let analysis = ScriptAnalysis::new(*self);
        let Some((replaced, candidates)) = candidates_at(&analysis, offset) else {
            return Completions { replaced: offset..offset, items: Vec::new() };
        };
        let typed = self.source[replaced.start..offset].to_lowercase();
        let mut seen = BTreeSet::new();
        let follows_dot = self.source[..replaced.start].ends_with('.');
        let fitting = candidates.into_iter().filter(|candidate| follows_dot || !candidate.replaces_dot);
        let unique = fitting.filter(|candidate| seen.insert(candidate.label.clone()));
        let mut ranked: Vec<_> =
            unique.filter_map(|candidate| Some((match_rank(&candidate.label, &typed)?, candidate))).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let following = self.source[replaced.end..].trim_start_matches([' ', '\t']);
        let to_item = |(_, CompletionCandidate { label, suffix, replaces_dot, referent })| {
            let (title, help) = describe(self.model, &label, &referent);
            let label = if replaces_dot { format!("[\"{label}\"]") } else { label.to_string() };
            let is_written = suffix.chars().next().is_some_and(|first| following.starts_with(first));
            CompletionItem {
                insert: if is_written { label.clone() } else { format!("{label}{suffix}") },
                label,
                replaces_dot,
                kind: kind_of(&referent),
                detail: title.lines().next().unwrap_or_default().into(),
                help,
            }
        };
        Completions { items: ranked.into_iter().map(to_item).collect(), replaced }
    }
}

/// How well a name matches what is typed, in lower case. Lower is better.
fn match_rank(name: &str, typed: &str) -> Option<u8> {
    let name = name.to_lowercase();
    let starts_part = |(index, _): (usize, &str)| name[..index].ends_with(['_', '/', '-', ' ']);
    let mut letters = name.chars();
    if name == typed {
        Some(0)
    } else if name.starts_with(typed) {
        Some(1)
    } else if name.match_indices(typed).any(starts_part) {
        Some(2)
    } else if name.chars().next() == typed.chars().next() && typed.chars().all(|next| letters.any(|own| own == next)) {
        Some(3)
    } else {
        None
    }
}

fn kind_of(referent: &Referent<'_>) -> CompletionKind {
    match referent {
        Referent::Keyword(_) => CompletionKind::Keyword,
        Referent::Game => CompletionKind::Variable,
        Referent::Declared(declared, ..) => match declared.kind {
            DeclarationKind::Function => CompletionKind::Function,
            DeclarationKind::Constant => CompletionKind::Constant,
            DeclarationKind::Variable | DeclarationKind::Parameter => CompletionKind::Variable,
        },
        Referent::Library(_) => CompletionKind::Function,
        Referent::Module(_) => CompletionKind::Module,
        Referent::Component(_) => CompletionKind::Component,
        Referent::Field(_) | Referent::Member(..) => CompletionKind::Field,
        Referent::Table(_) => CompletionKind::File,
        Referent::Symbol(symbol) if symbol.kind == SymbolKind::Asset => CompletionKind::File,
        Referent::Symbol(symbol) if symbol.kind == SymbolKind::Message => CompletionKind::Message,
        Referent::Symbol(_) | Referent::Label(_) => CompletionKind::Value,
    }
}

/// The bytes of the half-typed name, and all that fits there. `None` in a comment, a number or free text.
fn candidates_at<'a>(
    analysis: &ScriptAnalysis<'a>,
    offset: usize,
) -> Option<(Range<usize>, Vec<CompletionCandidate<'a>>)> {
    let code = &analysis.code;
    if code.is_in_comment(offset) {
        return None;
    }
    let count = code.count_before(offset);
    if let Some(token) = code.tokens[..count].last() {
        let end = token.range().end;
        let is_inside = offset < end + usize::from(!token.is_closed());
        match token.kind {
            LexemeKind::Word if is_inside => return Some((token.range(), in_code(analysis, count - 1))),
            LexemeKind::Text if is_inside => return in_string(analysis, count - 1, offset),
            LexemeKind::Sign if offset == end && !code.ends_operand(count - 1) => {}
            // A literal or a closing bracket is followed by an operator, and not by a name.
            _ if offset <= end => return None,
            _ => {}
        }
    }
    Some((offset..offset, in_code(analysis, count)))
}

fn in_string<'a>(
    analysis: &ScriptAnalysis<'a>,
    index: usize,
    offset: usize,
) -> Option<(Range<usize>, Vec<CompletionCandidate<'a>>)> {
    let (token, source) = (&analysis.code.tokens[index], analysis.code.source);
    let inside = token.inside_range();
    if !(inside.start..=inside.end).contains(&offset) || source[inside.start..offset].contains('\n') {
        return None;
    }
    // A string that was just opened runs on over the code after it, and that code must stay.
    let is_whole =
        token.is_closed() && !source[offset..inside.end].contains([',', ';', ')', ']', '}', '{', '\r', '\n']);
    let names = match analysis.key_owner(index) {
        Some(owner) => members(analysis, &owner),
        None => analysis.names(&analysis.expected_of_string(index)),
    };
    let candidates = names.into_iter().filter(|(name, _)| fits_in_string(name)).map(Into::into).collect();
    Some((inside.start..if is_whole { inside.end } else { offset }, candidates))
}

fn fits_in_string(name: &str) -> bool {
    !name.contains(['"', '\\', '\n'])
}

/// What fits as the token at `index`.
fn in_code<'a>(analysis: &ScriptAnalysis<'a>, index: usize) -> Vec<CompletionCandidate<'a>> {
    let code = &analysis.code;
    let before = index.wrapping_sub(1);
    let enclosing = code.enclosing(before);
    let is_in_parameters = enclosing.is_some_and(|open| {
        code.text(open) == "|"
            || code.text_before(open, 2) == "fn" && code.text(open) == "("
            || matches!(code.text_before(open, 1), "for" | "catch")
    });
    match code.text(before) {
        "." | "?." => after_dot(analysis, &analysis.type_at(index.wrapping_sub(2))),
        "::" => {
            let exports = analysis.exports(code.text_before(index, 2)).into_iter();
            exports
                .map(|(found, file)| (found.name.into(), Referent::Declared(found, InferredType::Unknown, file)).into())
                .collect()
        }
        "fn" => handlers(analysis, index),
        "let" | "const" | "for" => Vec::new(),
        _ if is_in_parameters => Vec::new(),
        "" | ";" | "}" | "private" if enclosing.is_none() => {
            keywords(|keyword| TOP_LEVEL_KEYWORDS.contains(&keyword)).collect()
        }
        _ => match enclosing.filter(|open| code.text(*open) == "#{").zip(analysis.key_owner(index)) {
            Some((open, owner)) => keys(analysis, &owner, open, index),
            None => in_expression(analysis, index),
        },
    }
}

fn keywords<'a>(is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = CompletionCandidate<'a>> {
    let wanted = KEYWORDS.iter().filter(move |(keyword, _)| is_wanted(keyword));
    wanted.map(|(keyword, help)| (Name::from(*keyword), Referent::Keyword(help)).into())
}

fn members<'a>(analysis: &ScriptAnalysis<'a>, owner: &InferredType<'a>) -> Vec<(Name, Referent<'a>)> {
    let resolve = |name: Name| {
        let found = member(analysis.context.model, owner, &name);
        (name, found.unwrap_or(Referent::Member(InferredType::Unknown, "")))
    };
    member_names(analysis.context, owner).into_iter().map(resolve).collect()
}

/// The library's functions that have a wanted overload, each with those overloads.
fn library<'a>(
    analysis: &ScriptAnalysis<'a>,
    is_wanted: impl Fn(&ScriptFunction) -> bool,
) -> Vec<CompletionCandidate<'a>> {
    let mut candidates = Vec::new();
    for function in analysis.functions.iter().filter(|function| is_wanted(function)) {
        let overloads = analysis.functions.named(function.name).into_iter().filter(|overload| is_wanted(overload));
        candidates.push((function.name.into(), Referent::Library(overloads.map(Arc::clone).collect())).into());
    }
    candidates
}

/// The script's functions, but for its handlers, which the engine calls.
fn own_functions<'a>(analysis: &ScriptAnalysis<'a>) -> impl Iterator<Item = CompletionCandidate<'a>> {
    let all = analysis.declarations.iter().enumerate();
    let functions = all.filter(|(_, found)| found.kind == DeclarationKind::Function && !found.name.starts_with("on_"));
    functions.map(|(index, found)| (found.name.into(), analysis.declared(index)).into())
}

fn after_dot<'a>(analysis: &ScriptAnalysis<'a>, owner: &InferredType<'a>) -> Vec<CompletionCandidate<'a>> {
    let kind = sampled_kind(owner);
    let mut candidates = Vec::new();
    for (label, referent) in members(analysis, owner) {
        let replaces_dot = !is_plain_name(&label);
        if !replaces_dot || kind == ValueKind::Map && fits_in_string(&label) {
            candidates.push(CompletionCandidate { label, suffix: "", replaces_dot, referent });
        }
    }
    if matches!(owner, InferredType::Component(_)) {
        return candidates;
    }
    if accepts(ValueKind::Entity, kind) {
        candidates.extend(own_functions(analysis));
    }
    let receiver_of = |function: &ScriptFunction| function.params.first().map(|(_, first)| *first);
    let is_method = |function: &ScriptFunction| function.is_method || function.is_property;
    candidates.extend(library(analysis, |function| {
        is_method(function) && receiver_of(function).is_some_and(|first| accepts(first, kind))
    }));
    // Any function can be called as a method, but only those that take this very kind are worth a place in the list.
    candidates.extend(library(analysis, |function| {
        let is_specific = |first| !matches!(first, ValueKind::Any | ValueKind::Named(_));
        kind != ValueKind::Any && receiver_of(function).is_some_and(|first| is_specific(first) && accepts(first, kind))
    }));
    candidates
}

/// The handlers that the script does not have yet. The name at `index` is the one being typed.
fn handlers<'a>(analysis: &ScriptAnalysis<'a>, index: usize) -> Vec<CompletionCandidate<'a>> {
    if FileRole::of(analysis.context.path) == FileRole::SharedScript {
        return Vec::new();
    }
    let others = analysis.declarations.iter().filter(|found| found.token != index);
    let handled: BTreeSet<_> = others.filter_map(|found| found.name.strip_prefix("on_")).collect();
    let messages = ENGINE_MESSAGES.iter().copied().chain(analysis.context.symbols.messages.iter().map(Name::as_str));
    let to_candidate = |message| CompletionCandidate {
        label: format!("on_{message}").into(),
        suffix: "(msg)",
        replaces_dot: false,
        referent: Referent::Symbol(SymbolKind::Message.named(message)),
    };
    let candidates = messages.filter(|message| !handled.contains(message)).map(to_candidate);
    candidates.filter(|candidate| is_plain_name(&candidate.label)).collect()
}

/// The members of `owner` that the map at `open` does not have yet. The key at `index` is the one being typed.
fn keys<'a>(
    analysis: &ScriptAnalysis<'a>,
    owner: &InferredType<'a>,
    open: usize,
    index: usize,
) -> Vec<CompletionCandidate<'a>> {
    let written: BTreeSet<_> = analysis.code.keys(open).filter(|key| *key != analysis.code.text(index)).collect();
    let missing = members(analysis, owner).into_iter().filter(|(name, _)| !written.contains(name.as_str()));
    let to_candidate = |(name, referent): (Name, _)| {
        let label = if is_plain_name(&name) { name } else { format!("\"{name}\"").into() };
        CompletionCandidate { label, suffix: ": ", replaces_dot: false, referent }
    };
    missing.map(to_candidate).collect()
}

fn in_expression<'a>(analysis: &ScriptAnalysis<'a>, index: usize) -> Vec<CompletionCandidate<'a>> {
    let model = analysis.context.model;
    let mut visible: Vec<_> = analysis.declarations.iter().enumerate().rev().collect();
    visible.retain(|(_, found)| found.kind != DeclarationKind::Function && found.visible.contains(&index));
    visible.sort_by_key(|(_, found)| found.is_global);
    let mut candidates: Vec<CompletionCandidate<'a>> =
        visible.into_iter().map(|(index, found)| (found.name.into(), analysis.declared(index)).into()).collect();
    candidates.extend(keywords(|keyword| !matches!(keyword, "fn" | "private")));
    candidates.push((GAME_ID.into(), Referent::Game).into());
    candidates.extend(own_functions(analysis));
    for name in model.shared_script_names().filter(|name| is_plain_name(name)) {
        if let Some(file) = model.shared_script(name).filter(|file| file.path() != analysis.context.path) {
            candidates.push(CompletionCandidate {
                label: name.clone(),
                suffix: "::",
                replaces_dot: false,
                referent: Referent::Module(file),
            });
        }
    }
    candidates.extend(library(analysis, |function| !function.is_method));
    candidates
}
