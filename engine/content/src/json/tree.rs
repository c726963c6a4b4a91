//! A syntax tree with byte spans, for the code that points into a text or rewrites a part of it.

use std::ops::Range;

use super::parser::{JsonKey, JsonParser, JsonResult, JsonScalar, ValueStart};

pub(super) struct SyntaxNode<'a> {
    pub span: Range<usize>,
    pub kind: SyntaxKind<'a>,
}

pub(super) enum SyntaxKind<'a> {
    Scalar(JsonScalar<'a>),
    Array(Vec<SyntaxNode<'a>>),
    /// Every member as it is written, even if its key repeats.
    Object(Vec<SyntaxMember<'a>>),
}

pub(super) struct SyntaxMember<'a> {
    pub key: JsonKey<'a>,
    pub value: SyntaxNode<'a>,
}

/// `None` if the text is empty or its syntax is broken.
pub(super) fn syntax_tree(text: &str) -> Option<SyntaxNode<'_>> {
    JsonParser::document(text, read_node).ok()?
}

pub(super) fn read_node<'a>(parser: &mut JsonParser<'a>, start: ValueStart<'a>) -> JsonResult<SyntaxNode<'a>> {
    let offset = parser.span().start;
    let kind = match start {
        ValueStart::Scalar(scalar) => SyntaxKind::Scalar(scalar),
        ValueStart::Array => {
            let mut items = Vec::new();
            parser.array(|parser, start| {
                items.push(read_node(parser, start)?);
                Ok(())
            })?;
            SyntaxKind::Array(items)
        }
        ValueStart::Object => {
            let mut members = Vec::new();
            parser.object(|parser, key, start| {
                members.push(SyntaxMember { key, value: read_node(parser, start)? });
                Ok(())
            })?;
            SyntaxKind::Object(members)
        }
    };
    Ok(SyntaxNode { span: offset..parser.span().end, kind })
}
