//! Splits a template into plain text, placeholders and tags.

use super::inert::INERT_MARK;
use super::markup::{MarkupKind, MarkupTag};

/// A piece of a template, with the text that spells it.
#[derive(Clone, Debug, PartialEq)]
pub struct TemplateToken<'a> {
    /// What is shown if the piece stands for nothing.
    pub source: &'a str,
    /// What it means.
    pub piece: TemplatePiece<'a>,
}

/// What a part of a template means. Each `&str` in it is a slice of the template.
#[derive(Clone, Debug, PartialEq)]
pub enum TemplatePiece<'a> {
    /// Characters that are shown as they are.
    Text,
    /// `{path}` or `{path:format}`.
    Field(ShownField<'a>),
    /// `{@key name=path}`, with all after the `@`.
    Translation(&'a str),
    /// `{key:action}`, with the action's name.
    Prompt(&'a str),
    /// A tag that stands alone or has its partner.
    Tag(MarkupTag<'a>),
    /// A tag that lacks its partner, and so is shown as it is.
    Unpaired(MarkupTag<'a>),
    /// Brackets that look like a tag, with the name that no tag has. They are shown as they are.
    UnknownTag(&'a str),
}

/// A field in a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShownField<'a> {
    /// Such as `game.score.points`.
    pub path: &'a str,
    /// What follows the colon: the pattern of a [`NumberFormat`](super::NumberFormat).
    pub format: Option<&'a str>,
}

impl<'a> ShownField<'a> {
    fn parse(text: &'a str) -> Self {
        text.split_once(':')
            .map_or(Self { path: text, format: None }, |(path, format)| Self { path, format: Some(format) })
    }
}

/// The pieces of `template` in order. Any text is a template: what is no placeholder and no tag is plain text.
pub fn parse_template(template: &str) -> Vec<TemplateToken<'_>> {
    let plain = |source| TemplateToken { source, piece: TemplatePiece::Text };
    let mut tokens = Vec::new();
    let mut text_start = 0;
    let mut position = 0;
    while let Some(offset) = template[position..].find(['{', '}', '[', '\\']) {
        position += offset;
        let Some((token, length)) = token_at(&template[position..]) else {
            position += 1;
            continue;
        };
        if text_start < position {
            tokens.push(plain(&template[text_start..position]));
        }
        tokens.push(token);
        position += length;
        text_start = position;
    }
    if text_start < template.len() {
        tokens.push(plain(&template[text_start..]));
    }
    mark_unpaired(&mut tokens);
    tokens
}

/// The token with which `text` starts, and how many bytes spell it.
fn token_at(text: &str) -> Option<(TemplateToken<'_>, usize)> {
    if text.starts_with("{{") || text.starts_with("}}") {
        return Some((TemplateToken { source: &text[..1], piece: TemplatePiece::Text }, 2));
    }
    if let Some(escaped) = text.strip_prefix('\\') {
        let inner = enclosed(escaped, '[', ']')?;
        let is_escape = tag(inner).is_some();
        return is_escape.then(|| (TemplateToken { source: &escaped[..1], piece: TemplatePiece::Text }, 2));
    }
    let (inner, piece) = match enclosed(text, '{', '}') {
        Some(inner) => (inner, placeholder(inner)?),
        None => enclosed(text, '[', ']').and_then(|inner| Some((inner, tag(inner)?)))?,
    };
    // A tag that nobody knows may well hold a placeholder, as in `[x={transform.position.x}]`.
    let length = if matches!(piece, TemplatePiece::UnknownTag(_)) { 1 } else { inner.len() + 2 };
    Some((TemplateToken { source: &text[..length], piece }, length))
}

/// What stands between `open`, with which `text` starts, and `close`. No mark of `inert` is in it.
fn enclosed(text: &str, open: char, close: char) -> Option<&str> {
    let rest = text.strip_prefix(open)?;
    let (inner, end) = rest.split_at(rest.find([open, close, INERT_MARK])?);
    end.starts_with(close).then_some(inner)
}

fn placeholder(inner: &str) -> Option<TemplatePiece<'_>> {
    if let Some(translation) = inner.strip_prefix('@') {
        return Some(TemplatePiece::Translation(translation));
    }
    if let Some(action) = inner.strip_prefix("key:") {
        return Some(TemplatePiece::Prompt(action.trim()));
    }
    let field = ShownField::parse(inner);
    field.path.contains('.').then_some(TemplatePiece::Field(field))
}

fn tag(inner: &str) -> Option<TemplatePiece<'_>> {
    if let Some(tag) = MarkupTag::parse(inner) {
        return Some(TemplatePiece::Tag(tag));
    }
    // `[E]` and `[Save]` are just words. Only an end or an argument shows that a tag was meant.
    let name = match inner.strip_prefix('/') {
        Some(name) => name,
        None => {
            inner.split_once(['=', ':']).map(|(name, _)| name).filter(|name| MarkupKind::nearest(name).is_some())?
        }
    };
    let is_word = !name.trim().is_empty() && name.trim().chars().all(|letter| letter.is_ascii_alphabetic());
    let is_caption = inner.contains(": ");
    (is_word && !is_caption).then_some(TemplatePiece::UnknownTag(name))
}

/// An end closes the latest open tag of its kind, so spans of different kinds may overlap.
fn mark_unpaired(tokens: &mut [TemplateToken<'_>]) {
    let mut open: [Vec<usize>; MarkupKind::ALL.len()] = Default::default();
    let mut unpaired = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.piece {
            TemplatePiece::Tag(tag) if tag.is_end => {
                let opening = open[tag.kind as usize].pop();
                if opening.is_none() {
                    unpaired.push(index);
                }
            }
            TemplatePiece::Tag(tag) if tag.kind.has_end() => open[tag.kind as usize].push(index),
            _ => {}
        }
    }
    for index in open.into_iter().flatten().chain(unpaired) {
        if let TemplatePiece::Tag(tag) = tokens[index].piece {
            tokens[index].piece = TemplatePiece::Unpaired(tag);
        }
    }
}
