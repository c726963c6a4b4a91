//! The canonical layout: what fits stays on one line, and so does each entity of a world, whatever its length.
//! The cells of a tile layer have a line for each run, inside such a line too.

use weft_data::schema::{Cells, Value};

/// Under this key, an object whose first key names a cell is laid out as tile cells.
const CELLS_KEY: &str = "cells";
const LINE_WIDTH: usize = 110;
const INDENT: &str = "  ";

/// JSON to be laid out, with its comments.
pub(super) enum LayoutNode {
    Leaf(String),
    /// The brackets, the items, and the comments before the closing bracket.
    Container([char; 2], Vec<LayoutItem>, Vec<String>),
}

pub(super) struct LayoutItem {
    pub key: Option<String>,
    pub node: LayoutNode,
    /// Comments on the lines above the item.
    pub leading: Vec<String>,
    /// Comments at the end of the item's line.
    pub trailing: Vec<String>,
}

impl LayoutItem {
    pub fn new(key: Option<&str>, node: LayoutNode) -> Self {
        Self { key: key.map(str::to_owned), node, leading: Vec::new(), trailing: Vec::new() }
    }

    fn laid_out(&self, indent: &str, usual: fn(&LayoutNode, &str) -> String) -> String {
        if self.key.as_deref() == Some(CELLS_KEY) && self.node.is_cells() {
            self.node.multiline(indent)
        } else {
            usual(&self.node, indent)
        }
    }

    fn with_key(&self, value: String) -> String {
        match &self.key {
            Some(key) => member(key, &value),
            None => value,
        }
    }
}

impl From<&Value> for LayoutNode {
    fn from(value: &Value) -> Self {
        match value {
            Value::List(items) => Self::Container(
                ['[', ']'],
                items.iter().map(|item| LayoutItem::new(None, item.into())).collect(),
                Vec::new(),
            ),
            Value::Record(record) => Self::Container(
                ['{', '}'],
                record.iter().map(|(key, value)| LayoutItem::new(Some(key), value.into())).collect(),
                Vec::new(),
            ),
            Value::Vec2(_) => Self::from(&value.to_plain()),
            Value::Cells(cells) => Self::from(&Value::Record(cells.to_runs())),
            _ => Self::Leaf(value.to_json().to_string()),
        }
    }
}

/// The text of a whole file.
pub fn print(root: &Value) -> String {
    LayoutNode::from(root).multiline("") + "\n"
}

pub(super) fn member(key: &str, value: &str) -> String {
    format!("{}: {value}", serde_json::Value::from(key))
}

impl LayoutNode {
    fn items(&self) -> &[LayoutItem] {
        if let Self::Container(_, items, _) = self { items } else { &[] }
    }

    fn is_record(&self) -> bool {
        matches!(self, Self::Container(['{', _], ..))
    }

    fn has_id(&self) -> bool {
        self.items().iter().any(|item| item.key.as_deref() == Some("id") && matches!(item.node, Self::Leaf(_)))
    }

    /// A tile rule counts too, but not its group, which has a line for each rule, nor a track with its keys.
    fn is_entity(&self) -> bool {
        self.has_id() && !self.holds_tile_rules() && !self.holds_keyframes()
    }

    fn holds_tile_rules(&self) -> bool {
        let has_ids = |list: &Self| list.items().iter().any(|rule| rule.node.has_id());
        self.items().iter().any(|item| item.key.as_deref() == Some("rules") && has_ids(&item.node))
    }

    fn holds_keyframes(&self) -> bool {
        self.has_id()
            && self.items().iter().any(|item| item.key.as_deref() == Some("keys") && item.node.lists_keyframes())
    }

    fn lists_keyframes(&self) -> bool {
        let is_keyframe = |node: &Self| {
            let has = |key| node.items().iter().any(|item| item.key.as_deref() == Some(key));
            has("time") && ["value", "message", "sound", "seconds"].into_iter().any(has)
        };
        !self.is_record() && self.items().len() > 1 && self.items().iter().any(|item| is_keyframe(&item.node))
    }

    fn is_cells(&self) -> bool {
        self.items().first().and_then(|run| run.key.as_deref()).and_then(Cells::parse_cell).is_some()
    }

    fn has_comments(&self) -> bool {
        let in_item =
            |item: &LayoutItem| !item.leading.is_empty() || !item.trailing.is_empty() || item.node.has_comments();
        matches!(self, Self::Container(_, items, closing_comments) if !closing_comments.is_empty() || items.iter().any(in_item))
    }

    /// On one line if the node fits there, and else on several. `indent` is that of the first line.
    pub fn fitted(&self, indent: &str) -> String {
        let holds_entities = self.holds_tile_rules()
            || self.holds_keyframes()
            || !self.is_record() && self.items().iter().any(|item| item.node.has_id());
        let holds_records = self.is_record() && self.items().iter().filter(|item| item.node.is_record()).count() > 1;
        if !self.has_comments() && (self.is_entity() || !holds_entities && !holds_records) {
            let line = self.inline(indent);
            if self.is_entity() || indent.len() + line.len() <= LINE_WIDTH && !line.contains('\n') {
                return line;
            }
        }
        self.multiline(indent)
    }

    /// On one line, except for any tile cells inside.
    pub fn inline(&self, indent: &str) -> String {
        match self {
            Self::Leaf(text) => text.clone(),
            Self::Container([open, close], items, _) => {
                let parts: Vec<_> =
                    items.iter().map(|item| item.with_key(item.laid_out(indent, Self::inline))).collect();
                let gap = if self.is_record() && !items.is_empty() { " " } else { "" };
                format!("{open}{gap}{}{gap}{close}", parts.join(", "))
            }
        }
    }

    /// With a line for each item.
    pub fn multiline(&self, indent: &str) -> String {
        let Self::Container([open, close], items, closing_comments) = self else { return self.inline(indent) };
        let inner = format!("{indent}{INDENT}");
        let mut lines = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let mut line = item.with_key(item.laid_out(&inner, Self::fitted));
            if index + 1 < items.len() {
                line.push(',');
            }
            for comment in &item.trailing {
                line.extend([" ", comment]);
            }
            lines.extend(item.leading.iter().cloned());
            lines.push(line);
        }
        lines.extend(closing_comments.iter().cloned());
        if lines.is_empty() {
            self.inline(indent)
        } else {
            format!("{open}\n{inner}{}\n{indent}{close}", lines.join(&format!("\n{inner}")))
        }
    }
}
