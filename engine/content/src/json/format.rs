//! Lays written JSON out anew in the canonical form. Comments stay, and so does every digit of a number.

use super::parser::JsonScalar;
use super::print::{LayoutItem, LayoutNode};
use super::tree::{SyntaxKind, SyntaxNode, syntax_tree};
use super::values::parse_number;

/// The text in the canonical layout; `None` if its syntax is broken.
pub fn format(text: &str) -> Option<String> {
    let text = text.replace("\r\n", "\n");
    let tree = syntax_tree(&text)?;
    let lines = comment_texts(&text[..tree.span.start])
        .chain([layout(&text, &tree).multiline("")])
        .chain(comment_texts(&text[tree.span.end..]));
    Some(lines.map(|line| line + "\n").collect())
}

/// Every comment of a text, in order; none if its syntax is broken.
pub fn comments(text: &str) -> Vec<String> {
    fn collect(node: LayoutNode, all: &mut Vec<String>) {
        let LayoutNode::Container(_, items, closing_comments) = node else { return };
        for item in items {
            all.extend(item.leading);
            collect(item.node, all);
            all.extend(item.trailing);
        }
        all.extend(closing_comments);
    }
    let mut all = Vec::new();
    if let Some(tree) = syntax_tree(text) {
        all.extend(comment_texts(&text[..tree.span.start]));
        collect(layout(text, &tree), &mut all);
        all.extend(comment_texts(&text[tree.span.end..]));
    }
    all
}

/// The comments in the gap between two values, each with whether it starts on the line of the first value.
fn comments_in(gap: &str) -> impl Iterator<Item = (String, bool)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + gap[end..].find('/')?;
        let rest = &gap[start..];
        let length = match rest.strip_prefix("/*") {
            Some(block) => block.find("*/")? + 4,
            None => rest.find(['\r', '\n']).unwrap_or(rest.len()),
        };
        end = start + length;
        Some((gap[start..end].trim_end().to_owned(), !gap[..start].contains(['\r', '\n'])))
    })
}

fn comment_texts(gap: &str) -> impl Iterator<Item = String> {
    comments_in(gap).map(|(comment, _)| comment)
}

/// Attaches the comments on the line of the `previous` item to that item, and returns the others.
fn attach_trailing_comments(mut previous: Option<&mut LayoutItem>, gap: &str) -> Vec<String> {
    let mut others = Vec::new();
    for (comment, is_on_same_line) in comments_in(gap) {
        match &mut previous {
            Some(item) if is_on_same_line => item.trailing.push(comment),
            _ => others.push(comment),
        }
    }
    others
}

fn layout(text: &str, node: &SyntaxNode<'_>) -> LayoutNode {
    let (brackets, children): (_, Vec<_>) = match &node.kind {
        SyntaxKind::Object(members) => {
            (['{', '}'], members.iter().map(|member| (Some(&member.key), &member.value)).collect())
        }
        SyntaxKind::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
        SyntaxKind::Scalar(JsonScalar::Text(text)) => {
            return LayoutNode::Leaf(serde_json::Value::from(text.as_ref()).to_string());
        }
        SyntaxKind::Scalar(JsonScalar::Number(digits)) if !is_standard_number(digits) => {
            return LayoutNode::from(&parse_number(digits));
        }
        SyntaxKind::Scalar(_) => return LayoutNode::Leaf(text[node.span.clone()].to_owned()),
    };
    let mut items = Vec::new();
    let mut previous_end = node.span.start + 1;
    for (key, child) in children {
        let start = key.map_or(child.span.start, |key| key.span.start);
        let mut leading = attach_trailing_comments(items.last_mut(), &text[previous_end..start]);
        if let Some(key) = key {
            leading.extend(comment_texts(&text[key.span.end..child.span.start]));
        }
        items.push(LayoutItem { leading, ..LayoutItem::new(key.map(|key| key.name.as_ref()), layout(text, child)) });
        previous_end = child.span.end;
    }
    let closing_comments = attach_trailing_comments(items.last_mut(), &text[previous_end..node.span.end - 1]);
    LayoutNode::Container(brackets, items, closing_comments)
}

/// Whether plain JSON allows this spelling, unlike `0x10`, `+1` or `.5`.
fn is_standard_number(digits: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(digits).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_comment_and_every_digit_stays() {
        let written = "/* top */ {a: 0.123456789012, // one\r\n 'b': /* two */ [0x10,+1,], entities: [{id: 'x',\n type: 'a/b'}]\n// three\n} // end";
        let canonical = "/* top */\n{\n  \"a\": 0.123456789012, // one\n  /* two */\n  \"b\": [16, 1],\n  \"entities\": [\n    { \"id\": \"x\", \"type\": \"a/b\" }\n  ]\n  // three\n}\n// end\n";
        assert_eq!(format(written).unwrap(), canonical);
        assert_eq!(format(canonical).unwrap(), canonical);
    }
}
