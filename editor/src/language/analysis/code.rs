//! A script's tokens with their brackets matched. A bracket that is still open is closed where its statement or its
//! function must end, so that half-typed code leaves the rest of the file intact.

use std::ops::Range;

use crate::document::{Lexeme, LexemeKind, lex};
use crate::language::keywords::keyword_help;

/// The tokens of a script, addressed by index. An index past the end reads as an empty token.
pub struct ScriptCode<'a> {
    pub source: &'a str,
    /// Every lexeme but the comments.
    pub tokens: Vec<Lexeme<'a>>,
    pub comments: Vec<Lexeme<'a>>,
    links: Vec<TokenLinks>,
}

/// A token's place among the brackets. The bars around a closure's parameters count as brackets.
#[derive(Clone, Copy)]
struct TokenLinks {
    /// The innermost bracket that is open after the token.
    enclosing: Option<usize>,
    /// The bracket that this token closes.
    opener: Option<usize>,
    /// For an opening bracket, the first token that is not inside it.
    inside_end: usize,
    /// The next token that is not inside this one, nor its closing bracket.
    next: usize,
    /// The first token from here on that ends an expression.
    expression_end: usize,
}

/// A call, by the tokens of its function's name and of its `(`.
#[derive(Clone, Copy)]
pub struct CallSite {
    pub name: usize,
    pub open: usize,
    /// The last token of `a` in `a.f()`.
    pub receiver: Option<usize>,
}

impl<'a> ScriptCode<'a> {
    /// Lexes `source`, and matches its brackets.
    pub fn new(source: &'a str) -> Self {
        let (comments, tokens) = lex(source).into_iter().partition(|lexeme| lexeme.kind == LexemeKind::Comment);
        let mut code = Self { source, tokens, comments, links: Vec::new() };
        code.match_brackets();
        for index in (0..code.tokens.len()).rev() {
            let is_end = matches!(
                code.text(index),
                "," | ";" | ")" | "]" | "}" | "let" | "const" | "fn" | "private" | "return" | "for"
            );
            code.links[index].expression_end = if is_end { index } else { code.expression_end(code.next(index)) };
        }
        code
    }

    fn match_brackets(&mut self) {
        let mut open: Vec<usize> = Vec::new();
        for index in 0..self.tokens.len() {
            let text = self.text(index);
            let top = open.last().map_or("", |top| self.text(*top));
            // How many brackets this token ends, and whether it is the partner of the outermost of them.
            let inner = open.iter().rev().map(|bracket| self.text(*bracket));
            let (count, is_partner) = match text {
                "fn" | "private" => (open.len(), false),
                ";" | "let" | "const" => (inner.take_while(|bracket| !matches!(*bracket, "{" | "${")).count(), false),
                "}" => {
                    let brace = inner.clone().position(|bracket| bracket.ends_with('{'));
                    brace.map_or((open.len(), false), |depth| (depth + 1, true))
                }
                ")" | "]" => {
                    let wanted = if text == ")" { '(' } else { '[' };
                    let mut near = inner.take(3).take_while(|bracket| !matches!(*bracket, "{" | "${"));
                    near.position(|bracket| bracket.ends_with(wanted)).map_or((0, false), |depth| (depth + 1, true))
                }
                "|" if top == "|" => (1, true),
                _ => (0, false),
            };
            let ended = open.split_off(open.len() - count);
            for bracket in &ended {
                self.links[*bracket].inside_end = index;
                self.links[*bracket].next = index;
            }
            let opener = ended.first().copied().filter(|_| is_partner);
            if let Some(opener) = opener {
                self.links[opener].next = index + 1;
            }
            let is_opener = matches!(text, "(" | "[" | "?[" | "{" | "#{" | "${")
                || text == "|" && !is_partner && self.starts_closure(index);
            if is_opener {
                open.push(index);
            }
            let end = if is_opener { self.tokens.len() } else { index + 1 };
            let enclosing = open.last().copied();
            self.links.push(TokenLinks { enclosing, opener, inside_end: end, next: end, expression_end: end });
        }
    }

    fn starts_closure(&self, bar: usize) -> bool {
        let end = (bar + 1..self.tokens.len()).find(|index| !self.is_name(*index) && self.text(*index) != ",");
        !self.ends_operand(bar.wrapping_sub(1)) && end.is_some_and(|end| self.text(end) == "|")
    }

    /// The token as written. The text of a template reads as a backtick, so that it never passes for code.
    pub fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| if token.kind == LexemeKind::Template { "`" } else { token.text })
    }

    /// The text of the token that lies `steps` before `index`.
    pub fn text_before(&self, index: usize, steps: usize) -> &'a str {
        self.text(index.wrapping_sub(steps))
    }

    /// The token's kind.
    pub fn kind(&self, index: usize) -> Option<LexemeKind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    /// The inside of the token, if it is a string.
    pub fn string(&self, index: usize) -> Option<&'a str> {
        self.tokens.get(index).filter(|token| token.kind == LexemeKind::Text).map(Lexeme::inside)
    }

    /// Whether the token is a word and no keyword.
    pub fn is_name(&self, index: usize) -> bool {
        self.kind(index) == Some(LexemeKind::Word) && keyword_help(self.text(index)).is_none()
    }

    /// Whether the token is `.` or `?.`.
    pub fn is_dot(&self, index: usize) -> bool {
        matches!(self.text(index), "." | "?.")
    }

    /// Whether a value can end with this token.
    pub fn ends_operand(&self, index: usize) -> bool {
        match self.kind(index) {
            Some(LexemeKind::Word | LexemeKind::Sign) => {
                matches!(self.text(index), ")" | "]" | "}" | "this" | "true" | "false") || self.is_name(index)
            }
            kind => kind.is_some(),
        }
    }

    /// Whether the token is the `[` of an index, and not of an array.
    pub fn opens_index(&self, index: usize) -> bool {
        matches!(self.text(index), "[" | "?[")
            && self.ends_operand(index.wrapping_sub(1))
            && self.text_before(index, 1) != "}"
    }

    /// The innermost bracket that is open after the token.
    pub fn enclosing(&self, index: usize) -> Option<usize> {
        self.links.get(index)?.enclosing
    }

    /// The bracket that the token closes.
    pub fn opener(&self, index: usize) -> Option<usize> {
        self.links.get(index)?.opener
    }

    /// The tokens inside the bracket at `open`.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.links.get(open).map_or(open + 1, |links| links.inside_end)
    }

    /// The token after this one, or after its closing bracket.
    pub fn next(&self, index: usize) -> usize {
        self.links.get(index).map_or(index + 1, |links| links.next)
    }

    /// The first token after the expression that starts at `index`.
    pub fn expression_end(&self, index: usize) -> usize {
        self.links.get(index).map_or(self.tokens.len(), |links| links.expression_end)
    }

    /// The tokens of `range` that no bracket in it holds. A pair of brackets gives its opening one.
    pub fn top_level(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let end = range.end.min(self.tokens.len());
        std::iter::successors(Some(range.start), |index| Some(self.next(*index))).take_while(move |index| *index < end)
    }

    /// The stretches between the commas inside the bracket at `open`. An empty last one is left out.
    pub fn items(&self, open: usize) -> Vec<Range<usize>> {
        let inside = self.inside(open);
        let mut items = Vec::new();
        let mut start = inside.start;
        for comma in self.top_level(inside.clone()).filter(|index| self.text(*index) == ",") {
            items.push(start..comma);
            start = comma + 1;
        }
        if start < inside.end {
            items.push(start..inside.end);
        }
        items
    }

    /// How many commas stand in the bracket at `open`, up to and including the token `last`.
    pub fn commas_until(&self, open: usize, last: usize) -> usize {
        self.top_level(open + 1..last + 1).filter(|index| self.text(*index) == ",").count()
    }

    /// The key that the token spells, bare or in quotes.
    pub fn key(&self, index: usize) -> Option<&'a str> {
        if self.kind(index)? == LexemeKind::Word { Some(self.text(index)) } else { self.string(index) }
    }

    /// The keys of the map that opens at `open`.
    pub fn keys(&self, open: usize) -> impl Iterator<Item = &'a str> {
        self.top_level(self.inside(open))
            .filter(|index| self.text(index + 1) == ":")
            .filter_map(|index| self.key(index))
    }

    /// The call whose `(` is at `open`.
    pub fn call(&self, open: usize) -> Option<CallSite> {
        let name = open.checked_sub(1)?;
        let receiver = name.checked_sub(2).filter(|_| self.is_dot(name - 1));
        let is_call = self.text(open) == "(" && self.is_name(name) && self.text_before(name, 1) != "fn";
        is_call.then_some(CallSite { name, open, receiver })
    }

    /// The source that the tokens span.
    pub fn slice(&self, range: Range<usize>) -> &'a str {
        let tokens = self.tokens.get(range.start..range.end.min(self.tokens.len())).unwrap_or_default();
        tokens.first().zip(tokens.last()).map_or("", |(first, last)| &self.source[first.start..last.range().end])
    }

    /// How many tokens start before the byte `offset`.
    pub fn count_before(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.start < offset)
    }

    /// The word or string that holds the byte at `offset`, or else the word that ends there.
    pub fn name_at(&self, offset: usize) -> Option<usize> {
        let last = self.count_before(offset.saturating_add(1)).checked_sub(1)?;
        [last, last.saturating_sub(1)].into_iter().find(|index| {
            let token = &self.tokens[*index];
            match token.kind {
                LexemeKind::Word => offset <= token.range().end,
                LexemeKind::Text => offset < token.range().end,
                _ => false,
            }
        })
    }

    /// Whether a character that is typed at `offset` would be part of a comment.
    pub fn is_in_comment(&self, offset: usize) -> bool {
        let comment = self.comments[..self.comments.partition_point(|comment| comment.start < offset)].last();
        comment.is_some_and(|comment| offset < comment.range().end + usize::from(!comment.is_closed()))
    }
}
