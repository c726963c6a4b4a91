//! The names in a script. A script has no types, so only a few shapes of code are certain; other words are doubts.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use weft_engine::prelude::{FieldSchema, FieldType, Hint, Value};
use weft_engine::tooling::asset_path;

use super::tokens::{Sort, Token, closing, operands, whole_text, with_constants};
use super::{Kind, Mention, Role, Spot, Symbol};
use crate::document::Model;

/// The functions that take a name, with the place of that argument.
const ARGUMENTS: [(&str, usize, Kind, Role); 21] = [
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
    ("nearest", 0, Kind::Tag, Role::Use),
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

type Note<'a> = &'a mut dyn FnMut(Symbol, Role, Range<usize>);

pub(super) fn scan(model: &Model, source: &str, found: &mut dyn FnMut(Mention)) {
    let mut mentions = Vec::new();
    scan_tokens(model, &with_constants(source), &mut |symbol, role, range| {
        mentions.push(Mention { symbol, role, spot: Spot::Script, range });
    });
    mentions.sort_by_key(|mention| mention.range.start);
    // A constant's text is met at each use. If the uses mean different things, no rename may change it.
    for same_text in mentions.chunk_by(|one, other| one.range.start == other.range.start) {
        if same_text.iter().all(|mention| mention.symbol == same_text[0].symbol) {
            found(same_text[0].clone());
        }
    }
}

fn scan_tokens(model: &Model, tokens: &[Token<'_>], note: Note<'_>) {
    // The open brackets, each with the word before it and the commas so far.
    let mut calls: Vec<(&str, usize)> = Vec::new();
    let mut chain_end = 0;
    let functions = tokens.windows(2).filter(|pair| pair[0].is("fn")).map(|pair| pair[1].text);
    let handlers: BTreeSet<_> = functions.filter(|name| name.starts_with("on_")).collect();
    // Variables that hold a component, and for each open brace the component whose fields it lists.
    let (mut aliases, mut maps) = (BTreeMap::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let (before, after) = (at.checked_sub(1).map(|before| tokens[before]), tokens.get(at + 1));
        let follows = |code: &str| before.is_some_and(|before| before.is(code));
        match token.text {
            _ if matches!(token.sort, Sort::Text | Sort::Opening) => {}
            "fn" => aliases.clear(),
            "let" => {
                after.into_iter().for_each(|name| _ = aliases.insert(name.text, held_component(model, &tokens[at..])))
            }
            "{" => maps.push(listed_component(model, &tokens[..at], calls.last())),
            "}" => _ = maps.pop(),
            key if after.is_some_and(|after| after.is(":")) => {
                let is_component_of_create =
                    matches!(calls[..], [.., ("create", 2), _]) && model.schemas.get(key).is_some();
                let path = maps
                    .last()
                    .copied()
                    .flatten()
                    .map_or(Vec::from_iter(is_component_of_create.then_some(key)), |component| vec![component, key]);
                let (symbols, field) = model.follow_path(&path);
                if let Some(symbol) = symbols.into_iter().nth(path.len().saturating_sub(1)).flatten() {
                    note(symbol, Role::Use, token.range());
                }
                if let Some(((owner, field), text)) = field.zip(whole_text(tokens, at + 2)) {
                    note_value(model, &owner, &field, text, note);
                }
            }
            _ => {}
        }
        match (token.sort, token.text) {
            (Sort::Sign, "(" | "[" | "{") => {
                calls.push((before.filter(|_| token.is("(")).map_or("", |before| before.text), 0))
            }
            (Sort::Sign, ")" | "]" | "}") => _ = calls.pop(),
            (Sort::Sign, ",") => calls.last_mut().into_iter().for_each(|(_, commas)| *commas += 1),
            (Sort::Word, name) if follows("fn") && name.starts_with("on_") => {
                note(Kind::Message.named(&name[3..]), Role::Handled, token.start + 3..token.range().end);
            }
            (Sort::Word, name) if handlers.contains(name) && after.is_some_and(|after| after.is("(")) => {
                note(Kind::Message.named(&name[3..]), Role::Use, token.start + 3..token.range().end);
            }
            (Sort::Word, function @ ("world_name" | "tile_tags")) => scan_result(model, tokens, at, function, note),
            (Sort::Text, path) if model.asset(path).is_some() => {
                note(Kind::Asset.named(&asset_path(path)), Role::Use, token.range())
            }
            (Sort::Text, _) if let Some(world) = world_of_id(tokens, at, &calls) => note_id(model, world, token, note),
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
            chain_end = scan_members(model, tokens, at, aliases.get(token.text).copied().flatten(), note);
        }
    }
}

/// If the text at `at` is an id, as in `entity("gate")` or `goto_world("cave", #{ at: "gate" })`: its world, or "".
fn world_of_id<'a>(tokens: &[Token<'a>], at: usize, calls: &[(&str, usize)]) -> Option<&'a str> {
    let next = tokens.get(at + 1)?;
    match (&tokens[..at], calls) {
        ([.., open], [.., ("entity", 0)]) if open.is("(") && next.is(")") => Some(""),
        ([.., key, colon], [.., ("goto_world" | "push_world", 1), _])
            if key.text == "at" && colon.is(":") && !next.is("+") =>
        {
            let call = tokens[..at].iter().rposition(|token| token.is("goto_world") || token.is("push_world"))?;
            let (world, comma) = (tokens.get(call + 2)?, tokens.get(call + 3)?);
            Some(if world.sort == Sort::Text && comma.is(",") { world.text } else { "" })
        }
        _ => None,
    }
}

fn note_id(model: &Model, world: &str, text: &Token<'_>, note: Note<'_>) {
    let (symbol, length) = model.id_symbol(world, text.text);
    note(symbol, Role::Use, text.start..text.start + length);
}

/// Notes what a text names that is written to a field, or compared with it.
fn note_value(model: &Model, owner: &Symbol, field: &FieldSchema, text: &Token<'_>, note: Note<'_>) {
    if field.ty == FieldType::Entity || model.holds_id(owner, field) {
        note_id(model, "", text, note);
    }
    let symbol = match field.hint {
        Some(Hint::Tag) => Some(Kind::Tag.named(text.text)),
        Some(Hint::Message) => Some(Kind::Message.named(text.text)),
        Some(Hint::Action) => Some(Kind::Action.named(text.text)),
        _ => model.symbol_in(field, &owner.to_string(), &Value::from(text.text)),
    };
    if let Some(symbol) = symbol {
        note(symbol, Role::Use, text.range());
    }
}

/// The names around a call at `at` of a function that returns the name of a world, or tags.
fn scan_result(model: &Model, tokens: &[Token<'_>], at: usize, function: &str, note: Note<'_>) {
    let Some(end) = closing(tokens, at + 1).map(|close| close + 1) else { return };
    if function == "world_name" {
        for text in operands(tokens, at..end) {
            note(model.world_symbol(text.text), Role::Use, text.range());
        }
        return;
    }
    let tag = match (&tokens[..at], &tokens[end..]) {
        (_, [dot, method, _, text, close, ..]) if dot.is(".") && method.is("contains") && close.is(")") => text,
        ([.., text, keyword, _, dot], _) if keyword.is("in") && dot.is(".") => text,
        _ => return,
    };
    if tag.sort == Sort::Text {
        note(Kind::Tag.named(tag.text), Role::Use, tag.range());
    }
}

/// The component that `let name = entity.component;` puts into its variable.
fn held_component<'a>(model: &Model, statement: &[Token<'a>]) -> Option<&'a str> {
    let end = statement.iter().position(|token| token.is(";"))?;
    let [_, _, _, entity, dot, name] = statement[..end] else { return None };
    (ENTITIES.contains(&entity.text) && dot.is(".") && model.schemas.get(name.text).is_some()).then_some(name.text)
}

/// The component whose fields are the keys of the map that opens after `before`.
fn listed_component<'a>(model: &Model, before: &[Token<'a>], call: Option<&(&str, usize)>) -> Option<&'a str> {
    let [.., name, separator, hash] = before else { return None };
    let is_argument = separator.is(",") && name.sort == Sort::Text && call == Some(&("add", 1));
    (hash.is("#") && (is_argument || separator.is(":")) && model.schemas.get(name.text).is_some()).then_some(name.text)
}

/// Notes the components and fields in the `.a["b"].c` after the token at `start`, and returns the last token of that.
fn scan_members(model: &Model, tokens: &[Token<'_>], start: usize, alias_of: Option<&str>, note: Note<'_>) -> usize {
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
    let mut names: Vec<_> = chain.iter().map(|token| token.text).collect();
    names[0] = alias_of.unwrap_or(names[0]);
    let operands = operands(tokens, start..end);
    for text in &operands {
        match names[..] {
            ["msg", "action"] => note(Kind::Action.named(text.text), Role::Use, text.range()),
            ["msg", "at"] | ["msg", "by", "id"] => note_id(model, "", text, note),
            [.., owner, "id"] if ENTITIES.contains(&owner) => note_id(model, "", text, note),
            [.., owner, "type"] if ENTITIES.contains(&owner) => {
                note(model.type_symbol(text.text), Role::Use, text.range())
            }
            _ => {}
        }
    }
    for first in (usize::from(alias_of.is_none())..names.len()).filter(|first| !names[..*first].ends_with(&["msg"])) {
        let (mut symbols, last) = model.follow_path(&names[first..]);
        if symbols.len() > 1
            || symbols.len() == 1 && names[..first].last().is_some_and(|owner| ENTITIES.contains(owner))
        {
            // A variable's own name stays.
            symbols[0].take_if(|_| first == 0);
            chain[first..].iter().zip(symbols).for_each(|(token, symbol)| {
                symbol.into_iter().for_each(|symbol| note(symbol, Role::Use, token.range()))
            });
            if let Some((owner, field)) = last {
                operands.iter().for_each(|text| note_value(model, &owner, &field, text, note));
            }
            break;
        }
    }
    end
}
