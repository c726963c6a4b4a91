//! A file's value in the form that edits change.

use weft_data::collections::{Rank, RankMap, RankPage};
use weft_data::schema::{List, Value};

use crate::diagnostic::PathSegment;

/// The key of the one list that grows with a project.
const ENTRIES: &str = "entities";

/// A JSON value that keeps the items of its `entities` in shared pages. So an edit of a world copies one page, and two
/// versions tell their differences without a look at the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JsonDocument {
    /// The value, in which the list is empty unless [`JsonDocument::join`] has moved the items there.
    head: Value,
    entries: RankMap<Value>,
}

impl JsonDocument {
    /// The document of any value.
    pub fn new(root: Value) -> Self {
        let mut document = Self { head: root, entries: RankMap::default() };
        document.split();
        document
    }

    /// The value without the items of `entities`.
    pub fn head(&self) -> &Value {
        &self.head
    }

    /// The items of `entities`.
    pub fn entries(&self) -> &RankMap<Value> {
        &self.entries
    }

    /// The whole value.
    pub fn to_root(&self) -> Value {
        let mut joined = self.clone();
        joined.join();
        joined.head
    }

    /// The value at `path`. There is none for the whole or for `entities` while that list has items.
    pub fn get(&self, path: &[PathSegment]) -> Option<&Value> {
        let (start, rest) = match path {
            _ if self.entries.is_empty() || !Self::reaches_entries(path) => (&self.head, path),
            [_, PathSegment::Index(index), rest @ ..] => (self.entries.at(*index)?.1, rest),
            _ => return None,
        };
        rest.iter().try_fold(start, |value, step| match step {
            PathSegment::Key(key) => value.get(key),
            PathSegment::Index(index) => value.as_list()?.get(*index),
        })
    }

    /// The smallest part that holds `path`, to change, and the path within that part. A path to the whole or to the whole
    /// list joins the items, until [`JsonDocument::split`].
    pub fn part_mut<'p>(&mut self, path: &'p [PathSegment]) -> Option<(&mut Value, &'p [PathSegment])> {
        match path {
            _ if self.entries.is_empty() || !Self::reaches_entries(path) => {}
            [_, PathSegment::Index(index), rest @ ..] => {
                let (rank, _) = self.entries.at(*index)?;
                return Some((self.entries.get_mut(rank)?, rest));
            }
            _ => self.join(),
        }
        Some((&mut self.head, path))
    }

    /// The value without the items of `entities`, to change any other member.
    pub fn head_mut(&mut self) -> &mut Value {
        &mut self.head
    }

    /// The items of `entities`, to change. The list is added if it is missing.
    pub fn entries_mut(&mut self) -> &mut RankMap<Value> {
        self.split();
        if let Value::Record(head) = &mut self.head {
            head.set(ENTRIES, Value::List(List::default()));
        }
        &mut self.entries
    }

    /// Moves the items of `entities` into pages, if they are not there.
    pub fn split(&mut self) {
        if let Value::Record(head) = &mut self.head
            && let Some(items @ [_, ..]) = head.get(ENTRIES).and_then(Value::as_list)
        {
            self.entries = items.iter().cloned().collect();
            head.set(ENTRIES, Value::List(List::default()));
        }
    }

    /// About the memory that this version keeps alive besides that of `other`.
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        let changes: Vec<_> = self.entries.changes_since(&other.entries, Value::eq).collect();
        let pages = self.entries.pages();
        let is_own = |page: &&RankPage<Value>| {
            let theirs = other.entries.pages().binary_search_by_key(&page.number(), RankPage::number);
            !theirs.is_ok_and(|index| other.entries.pages()[index].is_shared_with(page))
        };
        let of_pages = || {
            let slots: usize = pages.iter().filter(is_own).map(|page| page.items().len()).sum();
            size_of_val(pages) + slots * size_of::<(Rank, Value)>()
        };
        let of_items = changes.iter().filter_map(|item| Some(item.new?.bytes_beyond(item.old.unwrap_or(&Value::Null))));
        self.head.bytes_beyond(&other.head) + of_items.sum::<usize>() + if changes.is_empty() { 0 } else { of_pages() }
    }

    fn reaches_entries(path: &[PathSegment]) -> bool {
        path.first().is_none_or(|first| *first == ENTRIES.into())
    }

    fn join(&mut self) {
        if let Value::Record(head) = &mut self.head
            && !self.entries.is_empty()
        {
            head.set(ENTRIES, Value::List(std::mem::take(&mut self.entries).values().cloned().collect()));
        }
    }
}
