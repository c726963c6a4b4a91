//! Uncertain uses: words in scripts and in free text that match a name, with no context to confirm the match.

use weft_engine::content::PathSegment;
use weft_engine::prelude::Value;

use super::mention::{Mention, MentionLocation, MentionRole};
use super::symbol::{Symbol, SymbolKind};
use super::tokens::{ScriptToken, TokenKind, tokens};
use crate::document::model::Model;

/// Strings and members that equal the name, and strings that are a prefix of the name and are joined to more text.
pub(super) fn in_script(source: &str, symbol: &Symbol) -> Vec<Mention> {
    /// A shorter prefix mostly matches by chance.
    const MIN_PREFIX_BYTES: usize = 3;
    let tokens = tokens(source);
    let name = symbol.name.as_str();
    let is_before = |index: usize, sign: &str| tokens.get(index + 1).is_some_and(|next| next.is(sign));
    let is_member = |index: usize| matches!(tokens[..index], [.., owner, dot] if dot.is(".") && !owner.is("msg"));
    let to_mention = |(index, token): (usize, &ScriptToken<'_>)| {
        let is_open_ended =
            token.kind == TokenKind::TemplateStart || token.kind == TokenKind::Text && is_before(index, "+");
        let mut start = token.start;
        let length = match (token.kind, &symbol.kind) {
            // A key of a table that is looked up by the name.
            (TokenKind::Word, _) if token.text == name && is_before(index, ":") => name.len(),
            (TokenKind::Text | TokenKind::Word, SymbolKind::Message)
                if token.text.strip_prefix("on_") == Some(name) =>
            {
                start += "on_".len();
                name.len()
            }
            (TokenKind::Text | TokenKind::TemplateStart, SymbolKind::Id(_))
                if token.text.split('/').next() == Some(name) =>
            {
                name.len()
            }
            (TokenKind::Text, _) if token.text == name => name.len(),
            (TokenKind::Word, SymbolKind::Component | SymbolKind::Field(_))
                if token.text == name && is_member(index) =>
            {
                name.len()
            }
            _ if is_open_ended && token.text.len() >= MIN_PREFIX_BYTES && name.starts_with(token.text) => {
                token.text.len()
            }
            _ => return None,
        };
        Some(Mention {
            symbol: symbol.clone(),
            role: MentionRole::Use,
            location: MentionLocation::Script,
            range: start..start + length,
        })
    };
    tokens.iter().enumerate().filter_map(to_mention).collect()
}

/// The cells, texts and keys of a JSON or CSV table that equal the name.
pub(super) fn in_table(source: &str, symbol: &Symbol) -> Vec<Mention> {
    let is_edge = |letter: Option<char>| letter.is_none_or(|letter| "\"',;\t\r\n".contains(letter));
    let ranges = source.match_indices(symbol.name.as_str()).map(|(start, name)| start..start + name.len());
    let whole = ranges.filter(|range| {
        is_edge(source[..range.start].trim_end_matches(' ').chars().next_back())
            && is_edge(source[range.end..].trim_start_matches(' ').chars().next())
    });
    let to_mention =
        |range| Mention { symbol: symbol.clone(), role: MentionRole::Use, location: MentionLocation::Script, range };
    whole.map(to_mention).collect()
}

/// Texts that equal the name in a message's data or in the project's own components, which a script may pass on.
pub(super) fn in_json(model: &Model, root: &Value, symbol: &Symbol) -> Vec<Mention> {
    fn find<'v>(
        value: &'v Value,
        name: &str,
        path: &mut Vec<PathSegment>,
        found: &mut Vec<(Vec<PathSegment>, &'v str)>,
    ) {
        let mut below = |step: PathSegment, inner| {
            path.push(step);
            find(inner, name, path, found);
            path.pop();
        };
        match value {
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    below(index.into(), item);
                }
            }
            Value::Record(record) => {
                for (key, member) in record.iter() {
                    below(key.into(), member);
                }
            }
            Value::Text(text) if text == name || path.last() == Some(&"expr".into()) => {
                found.push((path.clone(), text))
            }
            _ => {}
        }
    }
    let is_free = |path: &Vec<PathSegment>| {
        path.windows(2).any(|pair| match pair {
            [PathSegment::Key(key), PathSegment::Key(name)] if key == "components" => {
                model.component_file(name).is_some()
            }
            [PathSegment::Key(key), _] => key == "data" || key == "info",
            _ => false,
        })
    };
    let mut found = Vec::new();
    find(root, &symbol.name, &mut Vec::new(), &mut found);
    // The name of an animation is often put together in an expression, or written to a field that has no hint.
    let is_animation = matches!(symbol.kind, SymbolKind::Animation(_));
    let mut mentions = Vec::new();
    for (path, text) in found {
        let location = MentionLocation::Value(path.clone());
        if text == symbol.name.as_str() && (is_free(&path) || is_animation && path.last() == Some(&"value".into())) {
            mentions.push(Mention { symbol: symbol.clone(), role: MentionRole::Use, location, range: 0..text.len() });
        } else if is_animation {
            let words = in_script(text, symbol).into_iter();
            mentions.extend(words.map(|word| Mention { location: location.clone(), ..word }));
        }
    }
    mentions
}
