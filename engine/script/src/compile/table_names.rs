//! Which tables an argument of `data` names. Only those are read and shipped.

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

/// The names that `argument` can be: literals, the script's constants, the branches of a choice, and literal starts.
pub fn table_names(tree: &ScriptTree, argument: &Expr) -> Vec<TableName> {
    let mut names = Vec::new();
    let mut pending = vec![(argument, false)];
    while let Some((expr, is_prefix)) = pending.pop() {
        match &expr.kind {
            ExprKind::Variable { module, name } if module.as_ref().is_none_or(|module| module.name == "global") => {
                let constant = tree.constants.iter().rfind(|constant| constant.name.name == *name);
                let value = constant.map(|constant| &constant.value).filter(|value| value.as_text().is_some());
                pending.extend(value.map(|value| (value, is_prefix)));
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
