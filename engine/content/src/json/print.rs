//! The canonical layout: what fits stays on one line, and so does each entity of a world, whatever its length.
//! The cells of a tile layer have a line for each run, inside such a line too.

use weft_data::schema::{Cells, Value};

use super::parse::CELLS_KEY;

const LINE_WIDTH: usize = 110;
const INDENT: &str = "  ";

/// JSON on its way to text, with the comments that go along.
pub(super) enum Node {
    Leaf(String),
    /// The brackets, the items, and the comments after the last.
    Container([char; 2], Vec<Item>, Vec<String>),
}

pub(super) struct Item {
    pub key: Option<String>,
    pub node: Node,
    /// Comments on the lines above it, and at the end of its own.
    pub above: Vec<String>,
    pub behind: Vec<String>,
}

impl Item {
    pub fn new(key: Option<&str>, node: Node) -> Self {
        Self { key: key.map(str::to_owned), node, above: Vec::new(), behind: Vec::new() }
    }

    fn laid_out(&self, indent: &str, usual: fn(&Node, &str) -> String) -> String {
        if self.key.as_deref() == Some(CELLS_KEY) && self.node.is_cells() {
            self.node.spread(indent)
        } else {
            usual(&self.node, indent)
        }
    }

    fn with_key(&self, value: String) -> String {
        self.key.as_ref().map_or_else(|| value.clone(), |key| member(key, value.clone()))
    }
}

impl From<&Value> for Node {
    fn from(value: &Value) -> Self {
        match value {
            Value::List(items) => {
                Self::Container(['[', ']'], items.iter().map(|item| Item::new(None, item.into())).collect(), Vec::new())
            }
            Value::Record(record) => Self::Container(
                ['{', '}'],
                record.iter().map(|(key, value)| Item::new(Some(key), value.into())).collect(),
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
    Node::from(root).spread("") + "\n"
}

pub(super) fn member(key: &str, value: String) -> String {
    format!("{}: {value}", serde_json::Value::from(key))
}

impl Node {
    fn items(&self) -> &[Item] {
        if let Self::Container(_, items, _) = self { items } else { &[] }
    }

    fn is_record(&self) -> bool {
        matches!(self, Self::Container(['{', _], ..))
    }

    fn is_entity(&self) -> bool {
        self.items().iter().any(|item| item.key.as_deref() == Some("id") && matches!(item.node, Self::Leaf(_)))
    }

    fn is_cells(&self) -> bool {
        self.items().first().and_then(|run| run.key.as_deref()).and_then(Cells::cell_named).is_some()
    }

    fn has_comments(&self) -> bool {
        let in_item = |item: &Item| !item.above.is_empty() || !item.behind.is_empty() || item.node.has_comments();
        matches!(self, Self::Container(_, items, last) if !last.is_empty() || items.iter().any(in_item))
    }

    /// Where it starts a line that is indented by `indent`.
    pub fn fitted(&self, indent: &str) -> String {
        let holds_entities = !self.is_record() && self.items().iter().any(|item| item.node.is_entity());
        let holds_records = self.is_record() && self.items().iter().filter(|item| item.node.is_record()).count() > 1;
        let line = (!self.has_comments() && (self.is_entity() || !holds_entities && !holds_records))
            .then(|| self.inline(indent));
        line.filter(|line| self.is_entity() || indent.len() + line.len() <= LINE_WIDTH && !line.contains('\n'))
            .unwrap_or_else(|| self.spread(indent))
    }

    /// On a line that is indented by `indent`.
    pub fn inline(&self, indent: &str) -> String {
        match self {
            Self::Leaf(text) => text.clone(),
            Self::Container([open, close], items, _) => {
                let (parts, gap): (Vec<_>, _) = (
                    items.iter().map(|item| item.with_key(item.laid_out(indent, Self::inline))).collect(),
                    if self.is_record() && !items.is_empty() { " " } else { "" },
                );
                format!("{open}{gap}{}{gap}{close}", parts.join(", "))
            }
        }
    }

    pub fn spread(&self, indent: &str) -> String {
        let Self::Container([open, close], items, last) = self else { return self.inline(indent) };
        let (inner, mut lines) = (format!("{indent}{INDENT}"), Vec::new());
        for (place, item) in items.iter().enumerate() {
            let line =
                item.with_key(item.laid_out(&inner, Self::fitted)) + if place + 1 < items.len() { "," } else { "" };
            lines.extend(
                item.above
                    .iter()
                    .cloned()
                    .chain([item.behind.iter().fold(line, |line, comment| format!("{line} {comment}"))]),
            );
        }
        lines.extend(last.iter().cloned());
        if lines.is_empty() {
            self.inline(indent)
        } else {
            format!("{open}\n{inner}{}\n{indent}{close}", lines.join(&format!("\n{inner}")))
        }
    }
}
