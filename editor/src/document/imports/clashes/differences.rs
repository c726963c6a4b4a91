//! Says in a few words how one version of a value differs from another.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use weft_engine::prelude::{Cells, Field, Record, Value};

use crate::document::wording::value_words;

const MAX_LISTED: usize = 3;
/// How much of a long value is shown from where it starts to differ.
const EXCERPT_CHARS: usize = 40;
/// Keys that only hold what a designer knows by name.
const CONTAINERS: [&str; 3] = ["entities", "components", "fields"];

/// The first few differences in words, and the count of all.
#[derive(Default)]
struct ValueDifferences {
    path: Vec<String>,
    listed: Vec<String>,
    count: usize,
    /// Neither version was made from the other, so nothing has been added or removed.
    are_rivals: bool,
}

/// Such as `slime › hp from 4 to 40, pickup added`. Empty if the two are the same.
pub(super) fn change_words(old: &Value, new: &Value) -> String {
    ValueDifferences::default().words(old, new)
}

/// Such as `slime › hp is 40, no pickup`: what sets `own` apart from `other`.
pub(super) fn contrast_words(other: &Value, own: &Value) -> String {
    ValueDifferences { are_rivals: true, ..ValueDifferences::default() }.words(other, own)
}

impl ValueDifferences {
    fn words(mut self, old: &Value, new: &Value) -> String {
        self.compare(Some(old), Some(new));
        let more =
            if self.count > MAX_LISTED { format!(" and {} more", self.count - MAX_LISTED) } else { String::new() };
        format!("{}{more}", self.listed.join(", "))
    }

    fn compare(&mut self, old: Option<&Value>, new: Option<&Value>) {
        if old == new {
            return;
        }
        let key = self.path.last().map_or("", String::as_str);
        let cells = |side: Option<&Value>| side.map_or(Some(Cells::default()), Cells::from_value);
        if key == "cells"
            && let (Some(old), Some(new)) = (cells(old), cells(new))
        {
            let count = old.differences(&new).len();
            let cells = if count == 1 { "1 cell".into() } else { format!("{count} cells") };
            return self.add(|what| match what.strip_suffix(" › tilemap › cells") {
                Some(layer) => format!("{cells} of {layer}"),
                None => cells,
            });
        }
        let is_container = CONTAINERS.contains(&key);
        let parts = |side| match side {
            Some(value) => parts_of(key, value),
            None => is_container.then(Vec::new),
        };
        if let (Some(old), Some(new)) = (parts(old), parts(new)) {
            let names: IndexSet<_> = new.iter().chain(&old).map(|(name, _)| name).collect();
            let [old, new] = [&old, &new].map(|parts| BTreeMap::from_iter(parts.iter().map(|(name, it)| (name, *it))));
            for name in names {
                self.path.push(name.clone());
                self.compare(old.get(name).copied(), new.get(name).copied());
                self.path.pop();
            }
            return;
        }
        let are_rivals = self.are_rivals;
        self.add(|what| match (old, new) {
            (Some(old), Some(new)) => match distinct_words([old, new]) {
                [_, new] if are_rivals && what.is_empty() => new,
                [_, new] if are_rivals => format!("{what} is {new}"),
                [old, new] => format!("{what} from {old} to {new}"),
            },
            (_, None) if are_rivals => format!("no {what}"),
            (_, None) => format!("{what} removed"),
            (_, Some(Value::Record(_))) if are_rivals => format!("with {what}"),
            (_, Some(Value::Record(_))) => format!("{what} added"),
            (_, Some(new)) => format!("{what} {} {}", if are_rivals { "is" } else { "set to" }, value_words(new)),
        });
    }

    /// `words` gets the name of the current value.
    fn add(&mut self, words: impl FnOnce(&str) -> String) {
        self.count += 1;
        if self.count <= MAX_LISTED {
            let steps = self.path.iter().map(String::as_str).filter(|step| !CONTAINERS.contains(step));
            self.listed.push(words(&Vec::from_iter(steps).join(" › ")).trim_start().to_owned());
        }
    }
}

/// The members of an object or the items of a list, unless a few words can tell the whole value.
fn parts_of<'a>(key: &str, value: &'a Value) -> Option<Vec<(String, &'a Value)>> {
    let Some(items) = value.as_list() else {
        return Some(Record::iter(value.as_record()?).map(|(name, part)| (name.to_string(), part)).collect());
    };
    let is_point = items.len() == 2 && items.iter().all(|item| item.as_number().is_some());
    let name = |index: usize, item: &Value| match item.get("id").and_then(Value::as_text) {
        Some(id) => id.to_owned(),
        None => format!("#{}", index + 1),
    };
    let named = items.iter().enumerate().map(|(index, item)| (name(index, item), item));
    (!is_point && key != "tags").then(|| named.collect())
}

/// Each value in a few words. If those are the same for both, it is the part in which they differ.
fn distinct_words(values: [&Value; 2]) -> [String; 2] {
    let words = values.map(value_words);
    if words[0] != words[1] {
        return words;
    }
    let texts = values.map(|value| value.as_text().map_or_else(|| value.to_string(), Into::into));
    let shared = texts[0].chars().zip(texts[1].chars()).take_while(|(one, other)| one == other).count();
    let start = shared.saturating_sub(EXCERPT_CHARS / 3);
    texts.map(|text| {
        let mut rest = text.chars().skip(start);
        let excerpt = String::from_iter(rest.by_ref().take(EXCERPT_CHARS)).replace(char::is_control, " ");
        format!("{}{excerpt}{}", if start > 0 { "…" } else { "" }, if rest.next().is_some() { "…" } else { "" })
    })
}
