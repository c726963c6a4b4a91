//! Writes an edited value into the text that it was read from, so that only what changed is rewritten.
//! `jsonc-parser`'s own editing puts each inserted object on many lines, which breaks the rule of one entity to a line.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use weft_data::schema::{Name, Record, Value};

use super::format::comments;
use super::parser::JsonScalar;
use super::print::{LayoutNode, member, print};
use super::tree::{SyntaxKind, SyntaxMember, SyntaxNode, syntax_tree};

/// `text`, which reads as `old`, changed to read as `new`.
pub(crate) fn splice(text: &str, old: &Value, new: &Value) -> String {
    let Some(tree) = syntax_tree(text) else { return print(new) };
    let splicer = Splicer { text, newline: if text.contains("\r\n") { "\r\n" } else { "\n" } };
    let was_blank = old.as_record().is_some_and(|record| record.is_empty()) && !text[tree.span.clone()].contains('/');
    let body = if was_blank {
        splicer.with_newlines(LayoutNode::from(new).multiline(""))
    } else {
        splicer.value(&tree, old, new, true)
    };
    [&text[..tree.span.start], &body, &text[tree.span.end..]].concat()
}

/// The comments inside a value that is replaced whole, in a form that can stand before the new value.
fn inline_comments(value: &str) -> String {
    if !value.starts_with(['{', '[']) || !value.contains('/') {
        return String::new();
    }
    let inline = |comment: String| match comment.strip_prefix("//") {
        Some(line) => format!("/*{} */ ", line.replace("*/", "* /")),
        None => comment + " ",
    };
    comments(value).into_iter().map(inline).collect()
}

struct Splicer<'a> {
    text: &'a str,
    newline: &'static str,
}

/// An item of the old text with the blanks and comments that belong to it.
struct OldItem<'a> {
    /// The blanks and comments before the item.
    lead: &'a str,
    /// The key and colon of a member.
    head: &'a str,
    node: &'a SyntaxNode<'a>,
    before_comma: &'a str,
    /// The rest of the line after the comma.
    tail: &'a str,
}

/// An item of the new value.
struct NewItem<'a> {
    /// The member's key, if the text does not have that key yet.
    new_key: Option<&'a Name>,
    value: &'a Value,
    /// The index and the value of the old item that this item continues.
    origin: Option<(usize, &'a Value)>,
}

impl<'a> Splicer<'a> {
    fn value(&self, node: &'a SyntaxNode<'a>, old: &Value, new: &Value, may_be_multiline: bool) -> String {
        let source = &self.text[node.span.clone()];
        // An empty container without comments has no layout worth keeping.
        let has_layout = |item_count: usize| item_count > 0 || source.contains('/');
        match (&node.kind, old, new) {
            _ if old == new => source.to_owned(),
            (SyntaxKind::Object(members), Value::Record(old), Value::Record(new)) if has_layout(members.len()) => {
                self.object(&node.span, members, old, new)
            }
            (SyntaxKind::Object(members), _, Value::Cells(new)) if has_layout(members.len()) => {
                // The text may cut its runs differently from `to_runs`, so the old runs come from the text.
                let old_runs = members.iter().map(|run| match &run.value.kind {
                    SyntaxKind::Scalar(JsonScalar::Text(text)) => (run.key.name.as_ref().into(), text.as_ref().into()),
                    _ => (run.key.name.as_ref().into(), Value::Null),
                });
                self.object(&node.span, members, &old_runs.collect(), &new.to_runs())
            }
            (SyntaxKind::Array(items), Value::List(old), Value::List(new)) if has_layout(items.len()) => {
                let items: Vec<_> = items.iter().map(|item| (item.span.start, item)).collect();
                self.container(&node.span, &items, &match_items(old, new))
            }
            _ => {
                let indent = may_be_multiline.then(|| self.indent_at(node.span.start));
                [inline_comments(source), self.new_text(new, node.span.start, indent)].concat()
            }
        }
    }

    fn object(&self, span: &Range<usize>, members: &'a [SyntaxMember<'a>], old: &Record, new: &Record) -> String {
        // Reversed, so that the first of two equal keys wins.
        let indices: BTreeMap<&str, _> =
            members.iter().enumerate().rev().map(|(index, member)| (member.key.name.as_ref(), index)).collect();
        let old_keys: Vec<_> = old.iter().map(|(key, _)| key).collect();
        let new_keys: BTreeSet<_> = new.iter().map(|(key, _)| key).collect();
        let old: BTreeMap<_, _> = old.iter().collect();
        let origin_of = |key: &Name| Some((*indices.get(key.as_str())?, *old.get(key)?));
        // A new key at the index of a removed key counts as a rename, and keeps the comments.
        let renamed_from = |index: usize| origin_of(old_keys.get(index).filter(|key| !new_keys.contains(*key))?);
        let new_items = new.iter().enumerate().map(|(index, (key, value))| NewItem {
            new_key: Some(key).filter(|key| !old.contains_key(key)),
            value,
            origin: origin_of(key).or_else(|| renamed_from(index)),
        });
        let items: Vec<_> = members.iter().map(|member| (member.key.span.start, &member.value)).collect();
        self.container(span, &items, &new_items.collect::<Vec<_>>())
    }

    /// A value that the text does not have yet: on a line of its own with `indent`, or else within the line at `offset`.
    fn new_text(&self, value: &Value, offset: usize, indent: Option<&str>) -> String {
        let node = LayoutNode::from(value);
        let line_indent = indent.unwrap_or_else(|| self.indent_at(offset));
        self.with_newlines(match value {
            Value::Cells(_) => node.multiline(line_indent),
            _ if indent.is_some() => node.fitted(line_indent),
            _ => node.inline(line_indent),
        })
    }

    /// Rewrites an array or object. `items` holds each old item's value, with the offset of its key if it has one.
    fn container(
        &self,
        range: &Range<usize>,
        items: &[(usize, &'a SyntaxNode<'a>)],
        new_items: &[NewItem<'_>],
    ) -> String {
        let (old_items, trailing_comma, closing) = self.split_items(range, items);
        let is_multiline = old_items.iter().any(|item| item.lead.contains('\n')) || closing.contains('\n');
        let on_own_line = items.iter().zip(&old_items).rfind(|(_, item)| item.lead.contains('\n'));
        let indent = on_own_line.map_or(self.indent_at(range.start), |((start, _), _)| self.indent_at(*start));
        let separator = if is_multiline { [self.newline, indent].concat() } else { " ".to_owned() };
        let opening =
            old_items.first().map(|item| item.lead).filter(|lead| lead.trim().is_empty()).unwrap_or(&separator);

        let mut out = self.text[range.start..=range.start].to_owned();
        let mut in_line_comment = false;
        for (new_index, item) in new_items.iter().enumerate() {
            let source = item.origin.map(|(index, old)| (index, &old_items[index], old));
            // The blanks before the first item differ from those between items, so they do not move with an item.
            let lead = match source {
                Some((index, source, _)) if !source.lead.trim().is_empty() || (index == 0) == (new_index == 0) => {
                    source.lead
                }
                _ if new_index == 0 => opening,
                _ => &separator,
            };
            self.push_after_comment(&mut out, lead, in_line_comment);
            if let Some((_, source, old)) = source {
                let head = item.new_key.map_or(source.head.to_owned(), |key| member(key, ""));
                out.extend([
                    head.as_str(),
                    &self.value(source.node, old, item.value, is_multiline),
                    source.before_comma,
                ]);
            } else {
                let value = self.new_text(item.value, range.start, is_multiline.then_some(indent));
                out += &match item.new_key {
                    Some(key) => member(key, &value),
                    None => value,
                };
            }
            let tail = source.map_or("", |(_, source, _)| source.tail);
            out.extend([if trailing_comma || new_index + 1 < new_items.len() { "," } else { "" }, tail]);
            in_line_comment = tail.contains("//");
        }
        if !new_items.is_empty() || !closing.trim().is_empty() {
            self.push_after_comment(&mut out, closing, in_line_comment);
        }
        out + &self.text[range.end - 1..range.end]
    }

    /// Returns a container's items, whether the last item has a comma, and the text before the closing bracket.
    fn split_items(
        &self,
        range: &Range<usize>,
        items: &[(usize, &'a SyntaxNode<'a>)],
    ) -> (Vec<OldItem<'a>>, bool, &'a str) {
        let gap_end = |index: usize| items.get(index).map_or(range.end - 1, |(start, _)| *start);
        let mut lead = &self.text[range.start + 1..gap_end(0)];
        let mut has_comma = false;
        let mut old_items = Vec::new();
        for (index, &(start, node)) in items.iter().enumerate() {
            let gap = &self.text[node.span.end..gap_end(index + 1)];
            let comma = find_outside_comments(gap, &[',']);
            let (before_comma, rest) = comma.map_or(("", gap), |at| (&gap[..at], &gap[at + 1..]));
            let (tail, next_lead) = rest.split_at(find_outside_comments(rest, &['\r', '\n']).unwrap_or(0));
            old_items.push(OldItem { lead, head: &self.text[start..node.span.start], node, before_comma, tail });
            lead = next_lead;
            has_comma = comma.is_some();
        }
        (old_items, has_comma, lead)
    }

    fn push_after_comment(&self, out: &mut String, text: &str, in_line_comment: bool) {
        if in_line_comment && !text.starts_with(['\r', '\n']) {
            out.push_str(self.newline);
        }
        out.push_str(text);
    }

    fn indent_at(&self, offset: usize) -> &'a str {
        let line = &self.text[self.text[..offset].rfind('\n').map_or(0, |at| at + 1)..offset];
        &line[..line.len() - line.trim_start().len()]
    }

    fn with_newlines(&self, text: String) -> String {
        text.replace('\n', self.newline)
    }
}

fn find_outside_comments(gap: &str, targets: &[char]) -> Option<usize> {
    let mut at = 0;
    while let Some(next) = gap[at..].chars().next() {
        let rest = &gap[at..];
        at += match rest.get(..2) {
            Some("//") => rest.find(['\r', '\n'])?,
            Some("/*") => rest[2..].find("*/")? + 4,
            _ if targets.contains(&next) => return Some(at),
            _ => next.len_utf8(),
        };
    }
    None
}

/// Pairs new items with old items: first by `id`, then equal items at the ends of the lists, then the rest in order.
fn match_items<'a>(old: &'a [Value], new: &'a [Value]) -> Vec<NewItem<'a>> {
    let id = |item: &'a Value| item.get("id")?.as_text();
    let mut by_id: BTreeMap<_, _> =
        old.iter().enumerate().rev().filter_map(|(index, item)| Some((id(item)?, index))).collect();
    let mut origins: Vec<Option<usize>> = new.iter().map(|item| by_id.remove(id(item)?)).collect();
    let mut unpaired_old: Vec<usize> = (0..old.len()).filter(|&index| id(&old[index]).is_none()).collect();
    let mut unpaired_new: Vec<usize> = (0..new.len()).filter(|&index| origins[index].is_none()).collect();
    while let (Some(&old_index), Some(&new_index)) = (unpaired_old.last(), unpaired_new.last())
        && old[old_index] == new[new_index]
    {
        origins[new_index] = Some(old_index);
        unpaired_old.pop();
        unpaired_new.pop();
    }
    for (old_index, new_index) in unpaired_old.into_iter().zip(unpaired_new) {
        origins[new_index] = Some(old_index);
    }
    let new_item = |(value, origin): (&'a Value, Option<usize>)| NewItem {
        new_key: None,
        value,
        origin: origin.map(|index| (index, &old[index])),
    };
    new.iter().zip(origins).map(new_item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::parse;

    fn check(before: &str, edited: &str, after: &str) {
        let read = |text| parse("test.json", text, |_, _| {}).root.unwrap();
        assert_eq!(splice(before, &read(before), &read(edited)), after);
        assert_eq!(read(after), read(edited));
    }

    #[test]
    fn a_changed_value_leaves_all_else_as_written() {
        check(
            "// top\n{ a: 0.10, /* b */ 'b': [1,2] }",
            "{a: 0.1, b: [1, 3]}",
            "// top\n{ a: 0.10, /* b */ 'b': [1,3] }",
        );
    }

    #[test]
    fn a_new_member_follows_the_layout_around_it() {
        check(
            "{\r\n\t\"a\": 1 // one\r\n}",
            "{a: 1, b: {c: 2}}",
            "{\r\n\t\"a\": 1, // one\r\n\t\"b\": { \"c\": 2 }\r\n}",
        );
        check("{ \"a\": 1, }", "{a: 1, b: 2}", "{ \"a\": 1, \"b\": 2, }");
        check("[1, 2]", "[0, 1, 2]", "[0, 1, 2]");
    }

    #[test]
    fn a_renamed_key_keeps_its_comments_and_its_value_as_written() {
        check(
            "{\n  // why\n  a: 0.10, // so\n  b: 1\n}",
            "{c: 0.1, b: 1}",
            "{\n  // why\n  \"c\": 0.10, // so\n  b: 1\n}",
        );
    }

    #[test]
    fn comments_stay_with_their_entities() {
        let before = "[\n  // first\n  {id: 'a'},\n  {id: 'b'}, // second\n  {id: 'c'}\n]";
        check(before, "[{id: 'b'}]", "[\n  {id: 'b'} // second\n]");
        check(before, "[{id: 'n'}, {id: 'a'}]", "[\n  { \"id\": \"n\" },\n  // first\n  {id: 'a'}\n]");
    }

    #[test]
    fn a_line_comment_never_swallows_the_closing_bracket() {
        check("{ a: 1, // one\n b: 2 }", "{a: 1}", "{ a: 1 // one\n }");
    }

    #[test]
    fn the_first_entity_of_a_world_gets_its_own_line() {
        check(
            "{\n  \"entities\": []\n}",
            "{entities: [{id: 'a'}]}",
            "{\n  \"entities\": [\n    { \"id\": \"a\" }\n  ]\n}",
        );
    }
}
