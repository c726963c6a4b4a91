//! The words in scripts and in free text that may stand for a name, though nothing around them says so.

use weft_engine::prelude::Value;
use weft_engine::tooling::Step;

use super::tokens::{Sort, Token, tokens};
use super::{Kind, Mention, Role, Spot, Symbol};
use crate::document::Model;

/// Texts and members that equal the name, and texts that begin it and are joined to more.
pub(super) fn in_script(source: &str, symbol: &Symbol) -> Vec<Mention> {
    /// Shorter beginnings are mostly chance.
    const SHORTEST_BEGINNING: usize = 3;
    let (tokens, name) = (tokens(source), symbol.name.as_str());
    let is_before = |at: usize, sign: &str| tokens.get(at + 1).is_some_and(|next| next.is(sign));
    let is_member = |at: usize| matches!(tokens[..at], [.., owner, dot] if dot.is(".") && !owner.is("msg"));
    let doubt = |(at, token): (usize, &Token<'_>)| {
        let is_open_ended = token.sort == Sort::Opening || token.sort == Sort::Text && is_before(at, "+");
        let mut start = token.start;
        let length = match (token.sort, &symbol.kind) {
            // A key of a table that is looked up by the name.
            (Sort::Word, _) if token.text == name && is_before(at, ":") => name.len(),
            (Sort::Text, Kind::Message) if token.text.strip_prefix("on_") == Some(name) => {
                start += "on_".len();
                name.len()
            }
            (Sort::Text | Sort::Opening, Kind::Id(_)) if token.text.split('/').next() == Some(name) => name.len(),
            (Sort::Text, _) if token.text == name => name.len(),
            (Sort::Word, Kind::Component | Kind::Field(_)) if token.text == name && is_member(at) => name.len(),
            _ if is_open_ended && token.text.len() >= SHORTEST_BEGINNING && name.starts_with(token.text) => {
                token.text.len()
            }
            _ => return None,
        };
        Some(Mention { symbol: symbol.clone(), role: Role::Use, spot: Spot::Script, range: start..start + length })
    };
    tokens.iter().enumerate().filter_map(doubt).collect()
}

/// Texts that equal the name in a message's data or in the project's own components, which a script may pass on.
pub(super) fn in_json(model: &Model, root: &Value, symbol: &Symbol) -> Vec<Mention> {
    fn find(value: &Value, name: &str, path: &mut Vec<Step>, found: &mut Vec<Vec<Step>>) {
        let mut below = |step: Step, inner| {
            path.push(step);
            find(inner, name, path, found);
            path.pop();
        };
        match value {
            Value::List(items) => items.iter().enumerate().for_each(|(index, item)| below(index.into(), item)),
            Value::Record(record) => record.iter().for_each(|(key, member)| below(key.into(), member)),
            Value::Text(text) if text == name => found.push(path.clone()),
            _ => {}
        }
    }
    let is_free = |path: &Vec<Step>| {
        path.windows(2).any(|pair| match pair {
            [Step::Key(key), Step::Key(name)] if key == "components" => model.component_file(name).is_some(),
            [Step::Key(key), _] => key == "data" || key == "info",
            _ => false,
        })
    };
    let mut found = Vec::new();
    find(root, &symbol.name, &mut Vec::new(), &mut found);
    let doubt = |path| Mention {
        symbol: symbol.clone(),
        role: Role::Use,
        spot: Spot::Value(path),
        range: 0..symbol.name.len(),
    };
    found.into_iter().filter(is_free).map(doubt).collect()
}
