//! The names in a script. A script has no types, so only a few shapes of code are certain; other words are doubts.

use std::ops::Range;

use weft_engine::prelude::{FieldType, Hint, Value};

use super::{Kind, Mention, Role, Spot, Symbol};
use crate::document::Model;

/// The functions that take a name, with the place of that argument.
const ARGUMENTS: [(&str, usize, Kind, Role); 20] = [
    ("create", 0, Kind::Type, Role::Use),
    ("goto_world", 0, Kind::World, Role::Use),
    ("push_world", 0, Kind::World, Role::Use),
    ("send", 1, Kind::Message, Role::Sent),
    ("emit", 0, Kind::Message, Role::Sent),
    ("emit", 2, Kind::Tag, Role::Use),
    ("ask", 1, Kind::Message, Role::Sent),
    ("ask", 3, Kind::Message, Role::Sent),
    ("after", 1, Kind::Message, Role::Sent),
    ("held", 0, Kind::Action, Role::Use),
    ("pressed", 0, Kind::Action, Role::Use),
    ("strength", 0, Kind::Action, Role::Use),
    ("tagged", 0, Kind::Tag, Role::Use),
    ("has_tag", 0, Kind::Tag, Role::Use),
    ("tag", 0, Kind::Tag, Role::Use),
    ("untag", 0, Kind::Tag, Role::Use),
    ("raycast", 2, Kind::Tag, Role::Use),
    ("has", 0, Kind::Component, Role::Use),
    ("add", 0, Kind::Component, Role::Use),
    ("remove", 0, Kind::Component, Role::Use),
];

/// What these are followed by is a member of an entity.
const ENTITIES: [&str; 6] = ["this", "game", "other", "other_body", "sender", "parent"];

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Word,
    /// The inside of a string.
    Text,
    Sign,
}

#[derive(Clone, Copy)]
struct Token<'a> {
    sort: Sort,
    text: &'a str,
    start: usize,
}

impl Token<'_> {
    fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    fn is(&self, code: &str) -> bool {
        self.sort != Sort::Text && self.text == code
    }
}

fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    // For each open brace, whether it is the `${` of a template, whose text goes on after it.
    let mut braces = Vec::new();
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let until = |end: &str| rest[1..].find(end).map_or(rest.len(), |found| 1 + found + end.len());
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let mut push = |sort, range: Range<usize>| {
            tokens.push(Token { sort, text: &rest[range.clone()], start: at + range.start })
        };
        at += match first {
            '/' if rest.starts_with("//") => until("\n"),
            '/' if rest.starts_with("/*") => until("*/"),
            '"' | '\'' => {
                let mut is_escaped = false;
                let end = rest[1..].find(|letter| {
                    let was_escaped = is_escaped;
                    is_escaped = letter == '\\' && !was_escaped;
                    letter == first && !was_escaped
                });
                let end = end.map_or(rest.len(), |end| end + 1);
                push(Sort::Text, 1..end);
                (end + 1).min(rest.len())
            }
            '`' | '}' if first == '`' || braces.last() == Some(&true) => {
                braces.pop_if(|_| first == '}');
                let (end, code) = (until("`"), until("${"));
                braces.extend((code < end).then_some(true));
                end.min(code)
            }
            _ if is_word(first) => {
                let end = rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
                push(Sort::Word, 0..end);
                end
            }
            _ => {
                match first {
                    '{' => braces.push(false),
                    '}' => _ = braces.pop(),
                    _ => {}
                }
                if !first.is_whitespace() && first != '?' {
                    push(Sort::Sign, 0..first.len_utf8());
                }
                first.len_utf8()
            }
        };
    }
    tokens
}

pub(super) fn scan(model: &Model, source: &str, found: &mut dyn FnMut(Mention)) {
    let tokens = tokens(source);
    let mut note = |symbol, role, range| found(Mention { symbol, role, spot: Spot::Script, range });
    // The open brackets, each with the word before it and the commas so far.
    let mut calls: Vec<(&str, usize)> = Vec::new();
    let mut chain_end = 0;
    for (at, token) in tokens.iter().enumerate() {
        let (before, after) = (at.checked_sub(1).map(|before| tokens[before]), tokens.get(at + 1));
        let follows = |code: &str| before.is_some_and(|before| before.is(code));
        match (token.sort, token.text) {
            (Sort::Sign, "(" | "[" | "{") => {
                calls.push((before.filter(|_| token.is("(")).map_or("", |before| before.text), 0))
            }
            (Sort::Sign, ")" | "]" | "}") => _ = calls.pop(),
            (Sort::Sign, ",") => calls.last_mut().into_iter().for_each(|(_, commas)| *commas += 1),
            (Sort::Word, name) if follows("fn") && name.starts_with("on_") => {
                note(Kind::Message.named(&name[3..]), Role::Handled, token.start + 3..token.range().end);
            }
            (Sort::Text, path) if model.assets().contains_key(path) => {
                note(Kind::Asset.named(path), Role::Use, token.range())
            }
            (Sort::Text, name)
                if (follows("(") || follows(",")) && after.is_some_and(|after| after.is(",") || after.is(")")) =>
            {
                let takes_name =
                    |(function, place, ..): &&(&str, usize, Kind, Role)| calls.last() == Some(&(function, *place));
                // `remove` is also a method of maps, so there the receiver must be known.
                let is_sure = calls.last().is_none_or(|(function, _)| *function != "remove")
                    || at >= 4 && ENTITIES.contains(&tokens[at - 4].text);
                if let Some((.., kind, role)) = ARGUMENTS.iter().find(takes_name).filter(|_| is_sure) {
                    let symbol = match kind {
                        Kind::Type => model.type_symbol(name),
                        Kind::World => model.world_symbol(name),
                        Kind::Component => model.component_symbol(name),
                        _ => kind.clone().named(name),
                    };
                    note(symbol, *role, token.range());
                }
            }
            _ => {}
        }
        if at >= chain_end && (token.sort == Sort::Word || token.is(")") || token.is("]")) {
            chain_end = scan_members(model, &tokens, at, &mut note);
        }
    }
}

/// Notes the components and fields in the `.a["b"].c` after the token at `start`, and returns the last token of that.
fn scan_members(
    model: &Model,
    tokens: &[Token<'_>],
    start: usize,
    note: &mut dyn FnMut(Symbol, Role, Range<usize>),
) -> usize {
    let (mut chain, mut end) = (vec![tokens[start]], start + 1);
    loop {
        match tokens[end..] {
            [dot, name, ref rest @ ..]
                if dot.is(".") && name.sort == Sort::Word && rest.first().is_none_or(|next| !next.is("(")) =>
            {
                chain.push(name);
                end += 2;
            }
            [open, name, close, ..] if open.is("[") && name.sort == Sort::Text && close.is("]") => {
                chain.push(name);
                end += 3;
            }
            _ => break,
        }
    }
    let names: Vec<_> = chain.iter().map(|token| token.text).collect();
    let operator = tokens[end..].iter().take_while(|sign| sign.is("=") || sign.is("!")).count();
    let stands_alone = tokens.get(end + operator + 1).is_none_or(|next| !next.is("+"));
    let operand =
        tokens.get(end + operator).filter(|operand| operator > 0 && operand.sort == Sort::Text && stands_alone);
    if let (Some(action), ["msg", "action"]) = (operand, &names[..]) {
        note(Kind::Action.named(action.text), Role::Use, action.range());
    }
    for first in (1..names.len()).filter(|first| names[first - 1] != "msg") {
        let (symbols, last) = model.follow_path(&names[first..]);
        if symbols.len() > 1 || symbols.len() == 1 && ENTITIES.contains(&names[first - 1]) {
            chain[first..].iter().zip(symbols).for_each(|(token, symbol)| {
                symbol.into_iter().for_each(|symbol| note(symbol, Role::Use, token.range()))
            });
            if let Some(((owner, field), operand)) =
                last.zip(operand).filter(|((_, field), _)| !matches!(field.ty, FieldType::Asset(_)))
            {
                let symbol = match field.hint {
                    Some(Hint::Tag) => Some(Kind::Tag.named(operand.text)),
                    Some(Hint::Message) => Some(Kind::Message.named(operand.text)),
                    _ => model.symbol_in(&field, &owner.to_string(), &Value::from(operand.text)),
                };
                symbol.into_iter().for_each(|symbol| note(symbol, Role::Use, operand.range()));
            }
            break;
        }
    }
    end
}

/// The words that equal the symbol's name, could stand for it, and are not known to mean anything.
pub(super) fn doubts(model: &Model, source: &str, symbol: &Symbol) -> Vec<Mention> {
    let mut known = Vec::new();
    scan(model, source, &mut |mention| known.push(mention.range));
    let tokens = tokens(source);
    let is_member = |at: usize| at > 0 && tokens[at - 1].is(".") || tokens.get(at + 1).is_some_and(|next| next.is(":"));
    let could_be = |(at, token): &(usize, &Token<'_>)| {
        let fits =
            token.sort == Sort::Text || matches!(symbol.kind, Kind::Component | Kind::Field(_)) && is_member(*at);
        fits && token.text == symbol.name && !known.contains(&token.range())
    };
    let doubt = |(_, token): (usize, &Token<'_>)| Mention {
        symbol: symbol.clone(),
        role: Role::Use,
        spot: Spot::Script,
        range: token.range(),
    };
    tokens.iter().enumerate().filter(could_be).map(doubt).collect()
}
