//! Writes an edited value into the text that it was read from, so that only what changed is rewritten.
//! `jsonc-parser`'s own editing spreads each inserted object over many lines, which would end one entity, one line.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use weft_data::schema::{Name, Record, Value};

use super::format::comments;
use super::parse::syntax_tree;
use super::print::{Node, member, print};

/// `text`, which reads as `old`, changed to read as `new`.
pub fn splice(text: &str, old: &Value, new: &Value) -> String {
    let Ok(Some(tree)) = syntax_tree(text) else { return print(new) };
    let splicer = Splicer { text, newline: if text.contains("\r\n") { "\r\n" } else { "\n" } };
    let was_blank = old.as_record().is_some_and(|record| record.is_empty()) && !text[span(&tree)].contains('/');
    let body = if was_blank {
        splicer.with_newlines(Node::from(new).spread(""))
    } else {
        splicer.value(&tree, old, new, true)
    };
    [&text[..tree.start()], &body, &text[tree.end()..]].concat()
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

/// The comments inside a value that is replaced whole, in a form that can stand before the new one.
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
struct Written<'a> {
    lead: &'a str,
    /// The key and colon of a member.
    head: &'a str,
    node: &'a ast::Value<'a>,
    before_comma: &'a str,
    /// The rest of its line.
    tail: &'a str,
}

/// An item of the new value, and which written item it continues, with that one's value.
struct Wanted<'a> {
    /// Its key, if the text does not have that yet.
    new_key: Option<&'a Name>,
    value: &'a Value,
    was: Option<(usize, &'a Value)>,
}

impl<'a> Splicer<'a> {
    fn value(&self, node: &'a ast::Value<'a>, old: &Value, new: &Value, may_spread: bool) -> String {
        let source = &self.text[span(node)];
        let is_bare = |items: usize| items == 0 && !source.contains('/');
        match (node, old, new) {
            _ if old == new => source.to_owned(),
            (ast::Value::Object(object), Value::Record(old), Value::Record(new))
                if !is_bare(object.properties.len()) =>
            {
                self.object(object, old, new)
            }
            (ast::Value::Object(object), _, Value::Cells(new)) if !is_bare(object.properties.len()) => {
                let run = |run: &ast::ObjectProp<'_>| {
                    (
                        run.name.as_str().into(),
                        run.value.as_string_lit().map_or(Value::Null, |text| text.value.as_ref().into()),
                    )
                };
                self.object(object, &object.properties.iter().map(run).collect(), &new.to_runs())
            }
            (ast::Value::Array(array), Value::List(old), Value::List(new)) if !is_bare(array.elements.len()) => self
                .container(
                    span(node),
                    array.elements.iter().map(|item| (item.start(), item)).collect(),
                    match_items(old, new),
                ),
            _ => {
                let indent = may_spread.then(|| self.indent_at(node.start()));
                [inline_comments(source), self.new_text(new, node.start(), indent)].concat()
            }
        }
    }

    fn object(&self, object: &'a ast::Object<'a>, old: &Record, new: &Record) -> String {
        let places: BTreeMap<_, _> =
            object.properties.iter().enumerate().rev().map(|(place, at)| (at.name.as_str(), place)).collect();
        let (old_keys, kept): (Vec<_>, BTreeSet<_>) =
            (old.iter().map(|(key, _)| key).collect(), new.iter().map(|(key, _)| key).collect());
        let old: BTreeMap<_, _> = old.iter().collect();
        let was = |key: &Name| Some((*places.get(key.as_str())?, *old.get(key)?));
        // A new key in the place of one that is gone is that one renamed, and keeps its comments.
        let renamed = |place: usize| was(old_keys.get(place).filter(|key| !kept.contains(*key))?);
        let wanted = new.iter().enumerate().map(|(place, (key, value))| Wanted {
            new_key: Some(key).filter(|key| !old.contains_key(key)),
            value,
            was: was(key).or_else(|| renamed(place)),
        });
        self.container(
            span(object),
            object.properties.iter().map(|at| (at.start(), &at.value)).collect(),
            wanted.collect(),
        )
    }

    /// A value that the text does not have yet: on a line of its own with `indent`, or else within the one at `offset`.
    fn new_text(&self, value: &Value, offset: usize, indent: Option<&str>) -> String {
        let (node, line) = (Node::from(value), indent.unwrap_or_else(|| self.indent_at(offset)));
        self.with_newlines(match value {
            Value::Cells(_) => node.spread(line),
            _ if indent.is_some() => node.fitted(line),
            _ => node.inline(line),
        })
    }

    fn container(
        &self,
        range: Range<usize>,
        items: Vec<(usize, &'a ast::Value<'a>)>,
        wanted: Vec<Wanted<'_>>,
    ) -> String {
        let (written, trailing_comma, closing) = self.dissect(&range, &items);
        let is_spread = written.iter().any(|item| item.lead.contains('\n')) || closing.contains('\n');
        let on_own_line = items.iter().zip(&written).rfind(|(_, item)| item.lead.contains('\n'));
        let indent = on_own_line.map_or(self.indent_at(range.start), |((start, _), _)| self.indent_at(*start));
        let separator = if is_spread { [self.newline, indent].concat() } else { " ".to_owned() };
        let opening = written.first().map(|item| item.lead).filter(|lead| lead.trim().is_empty()).unwrap_or(&separator);

        let mut out = self.text[range.start..=range.start].to_owned();
        let mut in_line_comment = false;
        for (place, item) in wanted.iter().enumerate() {
            let source = item.was.map(|(index, old)| (index, &written[index], old));
            let lead = match source {
                Some((index, source, _)) if !source.lead.trim().is_empty() || (index == 0) == (place == 0) => {
                    source.lead
                }
                _ if place == 0 => opening,
                _ => &separator,
            };
            self.push_after_comment(&mut out, lead, in_line_comment);
            if let Some((_, source, old)) = source {
                let head = item.new_key.map_or(source.head.to_owned(), |key| member(key, String::new()));
                out.extend([head.as_str(), &self.value(source.node, old, item.value, is_spread), source.before_comma]);
            } else {
                let value = self.new_text(item.value, range.start, is_spread.then_some(indent));
                out += &item.new_key.map_or_else(|| value.clone(), |key| member(key, value.clone()));
            }
            let tail = source.map_or("", |(_, source, _)| source.tail);
            out.extend([if trailing_comma || place + 1 < wanted.len() { "," } else { "" }, tail]);
            in_line_comment = tail.contains("//");
        }
        if !wanted.is_empty() || !closing.trim().is_empty() {
            self.push_after_comment(&mut out, closing, in_line_comment);
        }
        out + &self.text[range.end - 1..range.end]
    }

    /// Cuts a container's text into its items, whether the last has a comma, and what precedes the bracket.
    fn dissect(
        &self,
        range: &Range<usize>,
        items: &[(usize, &'a ast::Value<'a>)],
    ) -> (Vec<Written<'a>>, bool, &'a str) {
        let gap_end = |index: usize| items.get(index).map_or(range.end - 1, |(start, _)| *start);
        let mut lead = &self.text[range.start + 1..gap_end(0)];
        let mut has_comma = false;
        let mut written = Vec::new();
        for (index, &(start, node)) in items.iter().enumerate() {
            let gap = &self.text[node.end()..gap_end(index + 1)];
            let comma = find_outside_comments(gap, &[',']);
            let (before_comma, rest) = comma.map_or(("", gap), |at| (&gap[..at], &gap[at + 1..]));
            let (tail, next_lead) = rest.split_at(find_outside_comments(rest, &['\r', '\n']).unwrap_or(0));
            written.push(Written { lead, head: &self.text[start..node.start()], node, before_comma, tail });
            (lead, has_comma) = (next_lead, comma.is_some());
        }
        (written, has_comma, lead)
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

fn find_outside_comments(gap: &str, wanted: &[char]) -> Option<usize> {
    let mut at = 0;
    while let Some(next) = gap[at..].chars().next() {
        let rest = &gap[at..];
        at += match rest.get(..2) {
            Some("//") => rest.find(['\r', '\n'])?,
            Some("/*") => rest[2..].find("*/")? + 4,
            _ if wanted.contains(&next) => return Some(at),
            _ => next.len_utf8(),
        };
    }
    None
}

/// Pairs items by `id`, then those that are equal at the lists' ends, then the rest in order.
fn match_items<'a>(old: &'a [Value], new: &'a [Value]) -> Vec<Wanted<'a>> {
    let id = |item: &'a Value| item.get("id")?.as_text();
    let mut by_id: BTreeMap<_, _> =
        old.iter().enumerate().rev().filter_map(|(index, item)| Some((id(item)?, index))).collect();
    let mut sources: Vec<Option<usize>> = new.iter().map(|item| by_id.remove(id(item)?)).collect();
    let mut free: Vec<usize> = (0..old.len()).filter(|&index| id(&old[index]).is_none()).collect();
    let mut open: Vec<usize> = (0..new.len()).filter(|&place| sources[place].is_none()).collect();
    while let Some((&index, &place)) =
        free.last().zip(open.last()).filter(|(index, place)| old[**index] == new[**place])
    {
        sources[place] = Some(index);
        free.pop();
        open.pop();
    }
    for (index, place) in free.into_iter().zip(open) {
        sources[place] = Some(index);
    }
    let wanted = |(value, source): (&'a Value, Option<usize>)| Wanted {
        new_key: None,
        value,
        was: source.map(|index| (index, &old[index])),
    };
    new.iter().zip(sources).map(wanted).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::parse;

    fn check(before: &str, edited: &str, after: &str) {
        let read = |text| parse("test.json", text).root.unwrap();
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
