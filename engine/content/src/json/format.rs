//! Lays written JSON out anew in the canonical form. Comments stay, and so does every digit of a number.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

use super::parse::syntax_tree;
use super::print::{Item, Node};

/// `None` if the syntax is broken.
pub fn format(text: &str) -> Option<String> {
    let text = text.replace("\r\n", "\n");
    let tree = syntax_tree(&text).ok()??;
    let lines = comments_in(&text[..tree.start()])
        .chain([(node(&text, &tree).spread(""), false)])
        .chain(comments_in(&text[tree.end()..]));
    Some(lines.map(|(line, _)| line + "\n").collect())
}

/// Every comment of a text, in order; none if its syntax is broken.
pub fn comments(text: &str) -> Vec<String> {
    fn collect(node: Node, all: &mut Vec<String>) {
        let Node::Container(_, items, last) = node else { return };
        for item in items {
            all.extend(item.above);
            collect(item.node, all);
            all.extend(item.behind);
        }
        all.extend(last);
    }
    let mut all = Vec::new();
    if let Ok(Some(tree)) = syntax_tree(text) {
        all.extend(comments_in(&text[..tree.start()]).map(|(comment, _)| comment));
        collect(node(text, &tree), &mut all);
        all.extend(comments_in(&text[tree.end()..]).map(|(comment, _)| comment));
    }
    all
}

/// The comments between two values, each with whether it is still on the line of the first.
fn comments_in(gap: &str) -> impl Iterator<Item = (String, bool)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + gap[at..].find('/')?;
        let rest = &gap[start..];
        at = start
            + match rest.strip_prefix("/*") {
                Some(block) => block.find("*/")? + 4,
                None => rest.find(['\r', '\n']).unwrap_or(rest.len()),
            };
        Some((gap[start..at].trim_end().to_owned(), !gap[..start].contains(['\r', '\n'])))
    })
}

fn node(text: &str, value: &ast::Value<'_>) -> Node {
    let (brackets, children): (_, Vec<_>) = match value {
        ast::Value::Object(object) => {
            (['{', '}'], object.properties.iter().map(|member| (Some(&member.name), &member.value)).collect())
        }
        ast::Value::Array(array) => (['[', ']'], array.elements.iter().map(|item| (None, item)).collect()),
        ast::Value::StringLit(literal) => {
            return Node::Leaf(serde_json::Value::from(literal.value.as_ref()).to_string());
        }
        ast::Value::NumberLit(literal) if serde_json::from_str::<serde::de::IgnoredAny>(literal.value).is_err() => {
            return Node::from(&super::parse::number(literal.value));
        }
        other => return Node::Leaf(text[other.start()..other.end()].to_owned()),
    };
    let (mut items, mut end): (Vec<Item>, _) = (Vec::new(), value.start() + 1);
    let share_out = |items: &mut Vec<Item>, gap: &str| {
        let (behind, above): (Vec<_>, Vec<_>) =
            comments_in(gap).partition(|(_, is_on_line)| *is_on_line && !items.is_empty());
        items
            .last_mut()
            .into_iter()
            .for_each(|last| last.behind.extend(behind.iter().map(|(comment, _)| comment.clone())));
        above.into_iter().map(|(comment, _)| comment).collect::<Vec<_>>()
    };
    for (key, child) in children {
        let mut above = share_out(&mut items, &text[end..key.map_or(child.start(), Ranged::start)]);
        above.extend(
            key.into_iter().flat_map(|key| comments_in(&text[key.end()..child.start()])).map(|(comment, _)| comment),
        );
        items.push(Item { above, ..Item::new(key.map(ast::ObjectPropName::as_str), node(text, child)) });
        end = child.end();
    }
    let last = share_out(&mut items, &text[end..value.end() - 1]);
    Node::Container(brackets, items, last)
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
