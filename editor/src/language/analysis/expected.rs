//! What a place in the code asks for: the kind of a parameter, the field that is set or compared, or a map's member.
//! This decides which names a string or a key may be.

use weft_engine::script::{NamedKind, ValueKind};

use super::code::CallSite;
use super::infer::ScriptAnalysis;
use super::members::member;
use super::referent::Referent;
use super::types::{InferredType, family};

/// How many maps, arrays and branches are followed outward. It bounds the recursion.
const MAX_NESTING: usize = 32;

impl<'a> ScriptAnalysis<'a> {
    /// If a member's name belongs at the token, as a key of a map or as an index: the type of the member's owner.
    pub fn key_owner(&self, index: usize) -> Option<InferredType<'a>> {
        let before = index.checked_sub(1)?;
        let open = self.code.enclosing(before)?;
        if open == before && self.code.opens_index(open) {
            return Some(self.type_at(open - 1));
        }
        let is_key = self.code.text(open) == "#{" && (open == before || self.code.text(before) == ",");
        // Unlike the value before a dot, a map that nothing asks for is no entity.
        is_key.then(|| match self.expected_at(open, MAX_NESTING) {
            owner if family(owner.kind()) == ValueKind::Map => owner,
            _ => InferredType::Kind(ValueKind::Map),
        })
    }

    /// What the string at `index` is expected to be.
    pub fn expected_of_string(&self, index: usize) -> InferredType<'a> {
        let code = &self.code;
        let operand = || {
            let is_part = |token: &usize| {
                *token == index + 2
                    || matches!(code.text(*token), "." | "?." | "::" | "(" | "[" | "?[")
                    || matches!(code.text(token - 1), "." | "?." | "::")
            };
            let last = code.top_level(index + 2..code.tokens.len()).take_while(is_part).last();
            last.map_or(InferredType::Unknown, |last| self.type_at(code.next(last) - 1))
        };
        match code.text(index + 1) {
            "==" | "!=" => operand(),
            "in" => operand().item(),
            _ => self.expected_at(index, MAX_NESTING),
        }
    }

    /// What the expression that starts at the token is expected to be.
    fn expected_at(&self, index: usize, nesting_left: usize) -> InferredType<'a> {
        let code = &self.code;
        let (Some(before), Some(nesting_left)) = (index.checked_sub(1), nesting_left.checked_sub(1)) else {
            return InferredType::Unknown;
        };
        if matches!(code.text(before), "=" | "==" | "!=" | "??") {
            let is_declaration = matches!(code.text_before(before, 2), "let" | "const");
            return if is_declaration { InferredType::Unknown } else { self.type_at(before.wrapping_sub(1)) };
        }
        let Some(open) = code.enclosing(before) else { return InferredType::Unknown };
        let expected = match (code.text(open), code.text(before)) {
            ("(", "(" | ",") => Some(match code.call(open) {
                Some(call) => self.expected_of_argument(call, code.commas_until(open, before)),
                None => self.expected_at(open, nesting_left),
            }),
            ("[", "[" | ",") if code.text_before(open, 1) == "in" => Some(self.type_at(open.wrapping_sub(2))),
            ("[", "[" | ",") if !code.opens_index(open) => Some(self.expected_at(open, nesting_left).item()),
            ("#{", ":") => code.key(before - 1).and_then(|key| {
                let owner =
                    Some(self.expected_at(open, nesting_left)).filter(|owner| owner.kind() != ValueKind::Any)?;
                member(self.context.model, &owner, key).map(Referent::into_type)
            }),
            ("{", sign) => self.branch_keyword(open).and_then(|keyword| match (code.text(keyword), sign) {
                ("switch", "{" | "," | "|" | "}") => Some(self.type_at(open - 1)),
                ("switch", "=>") | ("if", "{") => Some(self.expected_at(keyword, nesting_left)),
                _ => None,
            }),
            _ => None,
        };
        expected.unwrap_or_default()
    }

    /// The `switch`, or the first `if` of the chain, that the block at `open` belongs to.
    fn branch_keyword(&self, open: usize) -> Option<usize> {
        let code = &self.code;
        let mut index = open;
        loop {
            index = index.checked_sub(1)?;
            match code.text(index) {
                "if" if code.text_before(index, 1) == "else" => {}
                "if" | "switch" => return Some(index),
                "}" if code.text(index + 1) != "else" => return None,
                ";" | "{" | "#{" | "(" | "[" | "fn" | "for" | "while" | "loop" => return None,
                _ => index = code.opener(index).unwrap_or(index),
            }
        }
    }

    /// What the argument at `position` inside a call's brackets is expected to be.
    fn expected_of_argument(&self, call: CallSite, position: usize) -> InferredType<'a> {
        let position = position + usize::from(call.receiver.is_some());
        let arguments = self.arguments(call);
        if let Some(receiver) = call.receiver.map(|last| self.type_at(last))
            && family(receiver.kind()) == ValueKind::Array
            && matches!(self.code.text(call.name), "contains" | "index_of" | "push" | "insert")
        {
            return receiver.item();
        }
        let name_before = position.checked_sub(1).and_then(|before| self.literal(arguments.get(before)?));
        let name_before = name_before.unwrap_or_default();
        let overloads = self.library_overloads(call);
        let expected = overloads.iter().find_map(|function| {
            Some(match function.params.get(position)?.1 {
                ValueKind::Fields => InferredType::Component(self.context.model.schemas.get(name_before)?),
                ValueKind::StartData => InferredType::StartData(name_before),
                ValueKind::Data => InferredType::Data(name_before),
                ValueKind::Function => InferredType::Kind(ValueKind::Named(NamedKind::Function)),
                kind @ (ValueKind::Named(_) | ValueKind::Names(_) | ValueKind::Components) => InferredType::Kind(kind),
                _ => return None,
            })
        });
        expected.unwrap_or_default()
    }
}
