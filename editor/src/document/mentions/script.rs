//! Finds the mentions in a script. A script has no types, so only a few shapes of code are certain.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use weft_engine::content::asset_path;
use weft_engine::prelude::{FieldSchema, FieldType, Hint, Value};

use super::mention::{Mention, MentionLocation, MentionRole};
use super::symbol::{Symbol, SymbolKind};
use super::tokens::{ScriptToken, TokenKind, closing_bracket, operands, whole_text, with_constants};
use crate::document::model::Model;

/// The functions that take a name, each with the index of that argument.
const NAME_ARGUMENTS: [(&str, usize, SymbolKind, MentionRole); 21] = [
    ("create", 0, SymbolKind::Type, MentionRole::Use),
    ("goto_world", 0, SymbolKind::World, MentionRole::Use),
    ("push_world", 0, SymbolKind::World, MentionRole::Use),
    ("send", 1, SymbolKind::Message, MentionRole::Sent),
    ("emit", 0, SymbolKind::Message, MentionRole::Sent),
    ("emit", 2, SymbolKind::Tag, MentionRole::Use),
    ("ask", 1, SymbolKind::Message, MentionRole::Sent),
    ("ask", 3, SymbolKind::Message, MentionRole::Sent),
    ("after", 1, SymbolKind::Message, MentionRole::Sent),
    ("held", 0, SymbolKind::Action, MentionRole::Use),
    ("pressed", 0, SymbolKind::Action, MentionRole::Use),
    ("strength", 0, SymbolKind::Action, MentionRole::Use),
    ("tagged", 0, SymbolKind::Tag, MentionRole::Use),
    ("nearest", 0, SymbolKind::Tag, MentionRole::Use),
    ("has_tag", 0, SymbolKind::Tag, MentionRole::Use),
    ("tag", 0, SymbolKind::Tag, MentionRole::Use),
    ("untag", 0, SymbolKind::Tag, MentionRole::Use),
    ("raycast", 2, SymbolKind::Tag, MentionRole::Use),
    ("has", 0, SymbolKind::Component, MentionRole::Use),
    ("add", 0, SymbolKind::Component, MentionRole::Use),
    ("remove", 0, SymbolKind::Component, MentionRole::Use),
];

/// Variables and members that hold an entity, so a name after them is a component.
const ENTITY_VARIABLES: [&str; 6] = ["this", "game", "other", "other_body", "sender", "parent"];

type MentionSink<'a> = &'a mut dyn FnMut(Symbol, MentionRole, Range<usize>);

/// Calls `found` for each certain mention, in the order of the source.
pub(super) fn scan(model: &Model, source: &str, found: &mut dyn FnMut(Mention)) {
    let mut mentions = Vec::new();
    scan_tokens(model, &with_constants(source), &mut |symbol, role, range| {
        mentions.push(Mention { symbol, role, location: MentionLocation::Script, range });
    });
    mentions.sort_by_key(|mention| mention.range.start);
    // A constant's string is reported at each use. If the uses mean different symbols, no rename may change the string.
    for same_text in mentions.chunk_by(|one, other| one.range.start == other.range.start) {
        if same_text.iter().all(|mention| mention.symbol == same_text[0].symbol) {
            found(same_text[0].clone());
        }
    }
}

fn scan_tokens(model: &Model, tokens: &[ScriptToken<'_>], report: MentionSink<'_>) {
    // The open brackets, each with the word before it and the commas so far.
    let mut calls: Vec<(&str, usize)> = Vec::new();
    let mut chain_end = 0;
    let functions = tokens.windows(2).filter(|pair| pair[0].is("fn")).map(|pair| pair[1].text);
    let handlers: BTreeSet<_> = functions.filter(|name| name.starts_with("on_")).collect();
    // For each variable, the component that it holds.
    let mut aliases = BTreeMap::new();
    // For each open brace, the component whose fields the map lists.
    let mut maps = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let before = index.checked_sub(1).map(|before| tokens[before]);
        let after = tokens.get(index + 1);
        let follows = |code: &str| before.is_some_and(|before| before.is(code));
        match token.text {
            _ if matches!(token.kind, TokenKind::Text | TokenKind::TemplateStart) => {}
            "fn" => aliases.clear(),
            "let" => {
                if let Some(name) = after {
                    aliases.insert(name.text, aliased_component(model, &tokens[index..]));
                }
            }
            "{" => maps.push(component_of_map(model, &tokens[..index], calls.last())),
            "}" => {
                maps.pop();
            }
            key if after.is_some_and(|after| after.is(":")) => {
                let is_component_of_create =
                    matches!(calls[..], [.., ("create", 2), _]) && model.schemas.get(key).is_some();
                let path = maps
                    .last()
                    .copied()
                    .flatten()
                    .map_or(Vec::from_iter(is_component_of_create.then_some(key)), |component| vec![component, key]);
                let (symbols, field) = model.resolve_field_path(&path);
                if let Some(symbol) = symbols.into_iter().nth(path.len().saturating_sub(1)).flatten() {
                    report(symbol, MentionRole::Use, token.range());
                }
                if let Some(((owner, field), text)) = field.zip(whole_text(tokens, index + 2)) {
                    report_value(model, &owner, &field, text, report);
                }
            }
            _ => {}
        }
        match (token.kind, token.text) {
            (TokenKind::Punctuation, "(" | "[" | "{") => {
                let function = match before {
                    Some(before) if token.is("(") => before.text,
                    _ => "",
                };
                calls.push((function, 0));
            }
            (TokenKind::Punctuation, ")" | "]" | "}") => {
                calls.pop();
            }
            (TokenKind::Punctuation, ",") => {
                if let Some((_, commas)) = calls.last_mut() {
                    *commas += 1;
                }
            }
            (TokenKind::Word, name) if follows("fn") && name.starts_with("on_") => {
                report(SymbolKind::Message.named(&name[3..]), MentionRole::Handled, token.start + 3..token.range().end);
            }
            (TokenKind::Word, name) if handlers.contains(name) && after.is_some_and(|after| after.is("(")) => {
                report(SymbolKind::Message.named(&name[3..]), MentionRole::Use, token.start + 3..token.range().end);
            }
            (TokenKind::Word, function @ ("world_name" | "tile_tags")) => {
                scan_result(model, tokens, index, function, report)
            }
            (TokenKind::Text, path) if model.asset(path).is_some() => {
                report(SymbolKind::Asset.named(&asset_path(path)), MentionRole::Use, token.range())
            }
            (TokenKind::Text, _) if let Some(world) = world_of_id(tokens, index, &calls) => {
                report_id(model, world, token, report)
            }
            (TokenKind::Text, name)
                if (follows("(") || follows(",")) && after.is_some_and(|after| after.is(",") || after.is(")")) =>
            {
                let takes_name = |(function, argument, ..): &&(&str, usize, SymbolKind, MentionRole)| {
                    calls.last() == Some(&(function, *argument))
                };
                // `remove` is also a method of maps, so there the receiver must be known.
                let is_sure = calls.last().is_none_or(|(function, _)| *function != "remove")
                    || index >= 4 && ENTITY_VARIABLES.contains(&tokens[index - 4].text);
                if is_sure && let Some((.., kind, role)) = NAME_ARGUMENTS.iter().find(takes_name) {
                    let symbol = match kind {
                        SymbolKind::Type => model.type_symbol(name),
                        SymbolKind::World => model.world_symbol(name),
                        SymbolKind::Component => model.component_symbol(name),
                        _ => kind.clone().named(name),
                    };
                    report(symbol, *role, token.range());
                }
            }
            _ => {}
        }
        if index >= chain_end && (token.kind == TokenKind::Word || token.is(")") || token.is("]")) {
            chain_end = scan_members(model, tokens, index, aliases.get(token.text).copied().flatten(), report);
        }
    }
}

/// If the string at `index` is an id, as in `entity("gate")` or `goto_world("cave", #{ at: "gate" })`: the id's world,
/// which is empty if unknown.
fn world_of_id<'a>(tokens: &[ScriptToken<'a>], index: usize, calls: &[(&str, usize)]) -> Option<&'a str> {
    let next = tokens.get(index + 1)?;
    match (&tokens[..index], calls) {
        ([.., open], [.., ("entity", 0)]) if open.is("(") && next.is(")") => Some(""),
        ([.., key, colon], [.., ("goto_world" | "push_world", 1), _])
            if key.text == "at" && colon.is(":") && !next.is("+") =>
        {
            let call = tokens[..index].iter().rposition(|token| token.is("goto_world") || token.is("push_world"))?;
            let world = tokens.get(call + 2)?;
            let comma = tokens.get(call + 3)?;
            Some(if world.kind == TokenKind::Text && comma.is(",") { world.text } else { "" })
        }
        _ => None,
    }
}

fn report_id(model: &Model, world: &str, text: &ScriptToken<'_>, report: MentionSink<'_>) {
    let (symbol, length) = model.id_symbol(world, text.text);
    report(symbol, MentionRole::Use, text.start..text.start + length);
}

/// Reports the symbol in a string that is written to a field, or compared with the field.
fn report_value(model: &Model, owner: &Symbol, field: &FieldSchema, text: &ScriptToken<'_>, report: MentionSink<'_>) {
    if field.ty == FieldType::Entity || model.holds_id(owner, field) {
        report_id(model, "", text, report);
    }
    let symbol = match field.hint {
        Some(Hint::Tag) => Some(SymbolKind::Tag.named(text.text)),
        Some(Hint::Message) => Some(SymbolKind::Message.named(text.text)),
        Some(Hint::Action) => Some(SymbolKind::Action.named(text.text)),
        _ => model.symbol_in(field, &owner.to_string(), &Value::from(text.text)),
    };
    if let Some(symbol) = symbol {
        report(symbol, MentionRole::Use, text.range());
    }
}

/// Reports the names that are compared with the result of the call at `index`, which is a world's name or tags.
fn scan_result(model: &Model, tokens: &[ScriptToken<'_>], index: usize, function: &str, report: MentionSink<'_>) {
    let Some(end) = closing_bracket(tokens, index + 1).map(|close| close + 1) else { return };
    if function == "world_name" {
        for text in operands(tokens, index..end) {
            report(model.world_symbol(text.text), MentionRole::Use, text.range());
        }
        return;
    }
    let tag = match (&tokens[..index], &tokens[end..]) {
        (_, [dot, method, _, text, close, ..]) if dot.is(".") && method.is("contains") && close.is(")") => text,
        ([.., text, keyword, _, dot], _) if keyword.is("in") && dot.is(".") => text,
        _ => return,
    };
    if tag.kind == TokenKind::Text {
        report(SymbolKind::Tag.named(tag.text), MentionRole::Use, tag.range());
    }
}

/// The component that `let name = entity.component;` puts into its variable.
fn aliased_component<'a>(model: &Model, statement: &[ScriptToken<'a>]) -> Option<&'a str> {
    let end = statement.iter().position(|token| token.is(";"))?;
    let [_, _, _, entity, dot, name] = statement[..end] else { return None };
    (ENTITY_VARIABLES.contains(&entity.text) && dot.is(".") && model.schemas.get(name.text).is_some())
        .then_some(name.text)
}

/// The component whose fields are the keys of the map that opens after `before`.
fn component_of_map<'a>(model: &Model, before: &[ScriptToken<'a>], call: Option<&(&str, usize)>) -> Option<&'a str> {
    let [.., name, separator, hash] = before else { return None };
    let is_argument = separator.is(",") && name.kind == TokenKind::Text && call == Some(&("add", 1));
    (hash.is("#") && (is_argument || separator.is(":")) && model.schemas.get(name.text).is_some()).then_some(name.text)
}

/// Reports the components and fields in the chain `.a["b"].c` after the token at `start`. Returns the index of the
/// first token after the chain.
fn scan_members(
    model: &Model,
    tokens: &[ScriptToken<'_>],
    start: usize,
    alias_of: Option<&str>,
    report: MentionSink<'_>,
) -> usize {
    let mut chain = vec![tokens[start]];
    let mut end = start + 1;
    loop {
        match tokens[end..] {
            [dot, name, ref rest @ ..]
                if dot.is(".") && name.kind == TokenKind::Word && rest.first().is_none_or(|next| !next.is("(")) =>
            {
                chain.push(name);
                end += 2;
            }
            [open, name, close, ..] if open.is("[") && name.kind == TokenKind::Text && close.is("]") => {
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
            ["msg", "action"] => report(SymbolKind::Action.named(text.text), MentionRole::Use, text.range()),
            ["msg", "at"] | ["msg", "by", "id"] => report_id(model, "", text, report),
            [.., owner, "id"] if ENTITY_VARIABLES.contains(&owner) => report_id(model, "", text, report),
            [.., owner, "type"] if ENTITY_VARIABLES.contains(&owner) => {
                report(model.type_symbol(text.text), MentionRole::Use, text.range())
            }
            _ => {}
        }
    }
    for first in (usize::from(alias_of.is_none())..names.len()).filter(|first| !names[..*first].ends_with(&["msg"])) {
        let (mut symbols, last) = model.resolve_field_path(&names[first..]);
        if symbols.len() > 1
            || symbols.len() == 1 && names[..first].last().is_some_and(|owner| ENTITY_VARIABLES.contains(owner))
        {
            // A variable that holds a component does not mention the component.
            if first == 0 {
                symbols[0] = None;
            }
            for (token, symbol) in chain[first..].iter().zip(symbols) {
                if let Some(symbol) = symbol {
                    report(symbol, MentionRole::Use, token.range());
                }
            }
            if let Some((owner, field)) = last {
                for text in &operands {
                    report_value(model, &owner, &field, text, report);
                }
            }
            break;
        }
    }
    end
}
