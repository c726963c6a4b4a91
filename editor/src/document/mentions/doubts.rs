//! The words in a script that may stand for a name, though nothing around them says so.

use super::tokens::{Sort, Token, tokens};
use super::{Kind, Mention, Role, Spot, Symbol};

/// Texts and members that equal the name, and texts that begin it and are joined to more.
pub(super) fn find(source: &str, symbol: &Symbol) -> Vec<Mention> {
    /// Shorter beginnings are mostly chance.
    const SHORTEST_BEGINNING: usize = 3;
    let (tokens, name) = (tokens(source), symbol.name.as_str());
    let is_before = |at: usize, sign: &str| tokens.get(at + 1).is_some_and(|next| next.is(sign));
    let is_member =
        |at: usize| matches!(tokens[..at], [.., owner, dot] if dot.is(".") && !owner.is("msg")) || is_before(at, ":");
    let doubt = |(at, token): (usize, &Token<'_>)| {
        let is_open_ended = token.sort == Sort::Opening || token.sort == Sort::Text && is_before(at, "+");
        let length = match (token.sort, &symbol.kind) {
            (Sort::Text, Kind::Id(_)) if token.text.split('/').next() == Some(name) => name.len(),
            (Sort::Text, _) if token.text == name => name.len(),
            (Sort::Word, Kind::Component | Kind::Field(_)) if token.text == name && is_member(at) => name.len(),
            _ if is_open_ended && token.text.len() >= SHORTEST_BEGINNING && name.starts_with(token.text) => {
                token.text.len()
            }
            _ => return None,
        };
        Some(Mention {
            symbol: symbol.clone(),
            role: Role::Use,
            spot: Spot::Script,
            range: token.start..token.start + length,
        })
    };
    tokens.iter().enumerate().filter_map(doubt).collect()
}
