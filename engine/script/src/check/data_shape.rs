//! The shape of data whose members are known before the game runs: a table, or the result of a library function.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_data::schema::{Name, Value};

use crate::vm::ValueKind;

/// A record is summarised twice, by member and as a whole, so each further level doubles the work.
const MAX_DEPTH: usize = 4;
/// The cells of a column with more different texts than this are not checked.
const MAX_TEXTS: usize = 1000;
/// A record that is used as a dictionary has any number of members.
const MAX_SIBLINGS: usize = 32;

#[derive(Debug)]
pub(super) enum DataShape {
    Plain(ValueKind),
    /// A column of texts.
    Texts {
        /// As for a record.
        label: Name,
        /// Those that are not empty.
        cells: BTreeSet<Name>,
        /// The other columns of the same rows.
        siblings: Vec<Name>,
    },
    List(Arc<Self>),
    Record {
        /// The subject of a warning, such as "the table `foes`".
        label: Name,
        members: BTreeMap<Name, Arc<Self>>,
        /// The shape of a member whose name is worked out.
        any_member: Arc<Self>,
        /// Whether each record has just these members.
        is_uniform: bool,
    },
}

/// By identity, since a table's shape may be large.
impl PartialEq for DataShape {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl DataShape {
    pub fn of_table(name: &str, table: &Value) -> Arc<Self> {
        Self::common_to(&format!("the table `{name}`").into(), &[table], &[], 0)
    }

    /// The map that a function of the library returns.
    pub fn of_result(function: &str) -> Option<Arc<Self>> {
        use ValueKind::{Any, Entity, Int, Number, Vec2};
        let members: &[_] = match function {
            "raycast" => &[("entity", Entity), ("point", Vec2), ("normal", Vec2), ("distance", Number)],
            "tile_extent" => &[
                ("left", Int),
                ("top", Int),
                ("right", Int),
                ("bottom", Int),
                ("columns", Int),
                ("rows", Int),
                ("min", Vec2),
                ("max", Vec2),
            ],
            _ => return None,
        };
        Some(Arc::new(Self::Record {
            label: format!("the result of `{function}`").into(),
            members: members.iter().map(|&(name, kind)| (name.into(), Arc::new(Self::Plain(kind)))).collect(),
            any_member: Arc::new(Self::Plain(Any)),
            is_uniform: true,
        }))
    }

    fn common_to(label: &Name, values: &[&Value], siblings: &[&Name], depth: usize) -> Arc<Self> {
        let values: Vec<_> = values.iter().copied().filter(|value| **value != Value::Null).collect();
        let is_same_kind = |pair: &[&Value]| std::mem::discriminant(pair[0]) == std::mem::discriminant(pair[1]);
        let first = values.first().filter(|_| depth <= MAX_DEPTH && values.windows(2).all(is_same_kind));
        Arc::new(match first {
            Some(Value::Bool(_)) => Self::Plain(ValueKind::Bool),
            Some(Value::Int(_)) => Self::Plain(ValueKind::Int),
            Some(Value::Float(_)) => Self::Plain(ValueKind::Number),
            Some(Value::Text(_)) => {
                let filled = values.iter().filter_map(|cell| cell.as_text()).filter(|text| !text.is_empty());
                let cells: BTreeSet<Name> = filled.map(Name::from).collect();
                match cells.len() {
                    // A column that is still empty may be meant for numbers.
                    0 => Self::Plain(ValueKind::Any),
                    1..=MAX_TEXTS => Self::Texts {
                        label: label.clone(),
                        cells,
                        siblings: siblings.iter().copied().cloned().collect(),
                    },
                    _ => Self::Plain(ValueKind::Text),
                }
            }
            Some(Value::List(_)) => {
                let items: Vec<_> = values.iter().filter_map(|list| list.as_list()).flatten().collect();
                Self::List(Self::common_to(label, &items, siblings, depth + 1))
            }
            Some(Value::Record(_)) => {
                let mut columns = BTreeMap::<&Name, Vec<&Value>>::new();
                for (name, value) in values.iter().filter_map(|row| row.as_record()).flat_map(|row| row.iter()) {
                    columns.entry(name).or_default().push(value);
                }
                let shape = |own: Option<&Name>, cells: &[&Value]| {
                    let siblings = columns.keys().copied().filter(|name| Some(*name) != own);
                    Self::common_to(label, cells, &Vec::from_iter(siblings.take(MAX_SIBLINGS)), depth + 1)
                };
                Self::Record {
                    label: label.clone(),
                    members: columns.iter().map(|(&name, cells)| (name.clone(), shape(Some(name), cells))).collect(),
                    any_member: shape(None, &columns.values().flatten().copied().collect::<Vec<_>>()),
                    is_uniform: columns.values().all(|cells| cells.len() == values.len()),
                }
            }
            _ => Self::Plain(ValueKind::Any),
        })
    }
}
