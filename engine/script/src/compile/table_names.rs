//! Which tables an argument of `data` names. Only those are read and shipped.

use std::collections::BTreeSet;

use weft_data::schema::Name;

use crate::syntax::{BinaryOp, Expr, ExprKind, ScriptTree};

/// A script's mention of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableName {
    /// The table's name, or its start.
    pub text: Name,
    /// Whether the script computes the rest, so that each table whose name starts so is meant.
    pub is_prefix: bool,
}

impl TableName {
    /// Whether this means the table called `name`.
    pub fn matches(&self, name: &str) -> bool {
        if self.is_prefix { name.starts_with(self.text.as_str()) } else { name == self.text }
    }
}

/// The names that `argument` can be: literals, the branches of a choice, literal starts, and what the script gives
/// to a constant or variable of its name.
pub fn table_names(tree: &ScriptTree, argument: &Expr) -> Vec<TableName> {
    let mut names = Vec::new();
    let mut pending = vec![(argument, false)];
    let mut followed = BTreeSet::new();
    while let Some((expr, is_prefix)) = pending.pop() {
        match &expr.kind {
            ExprKind::Variable { module, name } if module.as_ref().is_none_or(|module| module.name == "global") => {
                if followed.insert((name, is_prefix)) {
                    pending.extend(values_of(tree, name).into_iter().map(|value| (value, is_prefix)));
                }
            }
            ExprKind::Binary(BinaryOp::Add, start, _) => pending.push((start, true)),
            ExprKind::Template(parts) => {
                let mut parts = parts.iter().filter(|part| part.as_text().is_none_or(|text| !text.is_empty()));
                let first = parts.next();
                pending.extend(first.map(|first| (first, is_prefix || parts.next().is_some())));
            }
            ExprKind::Block(statements) => pending.extend(statements.last().map(|last| (last, is_prefix))),
            ExprKind::Coalesce(choices) => pending.extend(choices.iter().map(|choice| (choice, is_prefix))),
            ExprKind::Switch { arms, .. } => pending.extend(arms.iter().map(|arm| (&arm.body, is_prefix))),
            ExprKind::If { then, otherwise, .. } => {
                pending.extend([then].into_iter().chain(otherwise).map(|branch| (&**branch, is_prefix)));
            }
            _ => {
                let text = expr.as_text().filter(|text| !text.is_empty());
                names.extend(text.map(|text| TableName { text: text.clone(), is_prefix }));
            }
        }
    }
    names
}

/// All that the script assigns to the name, or loops over with it, in any function.
fn values_of<'a>(tree: &'a ScriptTree, name: &str) -> Vec<&'a Expr> {
    let constants = |name: &str| {
        let named = tree.constants.iter().filter(|constant| constant.name.name == name);
        named.map(|constant| &constant.value).collect::<Vec<_>>()
    };
    let mut values = constants(name);
    tree.walk(&mut |expr| match &expr.kind {
        ExprKind::Let { name: declared, value, .. } if declared.name == name => values.push(value),
        ExprKind::Assign { target, op: None, value } if target.variable_name() == Some(name) => values.push(value),
        ExprKind::For { item, source, .. } if item.name == name => {
            for source in source.variable_name().map_or_else(|| vec![&**source], constants) {
                if let ExprKind::Array(items) = &source.kind {
                    values.extend(items);
                }
            }
        }
        _ => {}
    });
    values
}
