//! Treats each `{ "expr": … }` of a rule as a script with one handler, and leads its errors back to the JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use weft_content::{Content, Diagnostic, ProjectFile, WrittenExpression};
use weft_data::schema::{Name, Schemas};

use crate::syntax::{Expr, ExprKind, ScriptTree, parse};

pub(crate) const EXPRESSION_FUNCTION: &str = "on_expression";
const FOLDER: &str = "components/(expressions)/";

/// The script that stands for an expression, and the byte at which the expression starts in it.
pub fn expression_script(text: &str) -> (Arc<ProjectFile>, usize) {
    let other = if text.contains("other") { " let other = other_party();" } else { "" };
    let hero = if text.contains("hero") { " let hero = hero();" } else { "" };
    let opening = format!("fn {EXPRESSION_FUNCTION}(msg) {{{other}{hero}\n");
    (ProjectFile::new(&script_path(text), format!("{opening}{text}\n}}")), opening.len())
}

fn script_path(text: &str) -> String {
    format!("{FOLDER}{:016x}.rhai", BuildHasherDefault::<DefaultHasher>::default().hash_one(text))
}

/// Parses an [`expression_script`]. The errors do not speak of the function around the expression.
pub(super) fn parse_expression(script: &ProjectFile) -> Result<ScriptTree, Diagnostic> {
    let error = |text: &str| Diagnostic::error(script.path(), text);
    let last_line = script.text()?.lines().count();
    match parse(script) {
        Ok(tree) if tree.functions.len() != 1 || !tree.constants.is_empty() => Err(error("a `}` closes nothing")),
        Ok(tree) if ends_in_assignment(&tree.functions[0].body) => {
            Err(error("`=` writes, and gives no value; to compare, write `==`"))
        }
        Ok(tree) => Ok(tree),
        Err(found) if found.line >= last_line => Err(error("it ends too early, or its brackets do not pair up")),
        Err(found) => Err(found),
    }
}

fn ends_in_assignment(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Block(statements) => statements.last().is_some_and(ends_in_assignment),
        kind => matches!(kind, ExprKind::Assign { .. }),
    }
}

/// Where a project writes expressions. A reload searches only the files that changed.
#[derive(Default)]
pub(crate) struct ExpressionSites {
    schemas: Arc<Schemas>,
    files: BTreeMap<Name, (Arc<ProjectFile>, Vec<WrittenExpression>)>,
}

impl ExpressionSites {
    pub fn update(&mut self, content: &Content) {
        let mut previous = std::mem::take(&mut self.files);
        if !Arc::ptr_eq(&self.schemas, &content.schemas) {
            self.schemas = content.schemas.clone();
            previous.clear();
        }
        for file in content.files_with_rules() {
            let written = match previous.remove(file.path()) {
                Some((known, written)) if Arc::ptr_eq(&known, file) => written,
                Some((earlier, written)) => content.expressions_after_edit(file, &earlier, written),
                None => content.expressions_in(file),
            };
            self.files.insert(file.path().clone(), (file.clone(), written));
        }
    }

    pub fn texts(&self) -> BTreeSet<&Name> {
        self.files.values().flat_map(|(_, written)| written).map(|expression| &expression.text).collect()
    }

    /// Moves each diagnostic of an [`expression_script`] to all the places where that expression is written.
    pub fn relocate(&self, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let (of_expressions, mut all): (Vec<_>, Vec<_>) =
            diagnostics.into_iter().partition(|found| found.file.starts_with(FOLDER));
        if of_expressions.is_empty() {
            return all;
        }
        let by_script: BTreeMap<&str, _> =
            of_expressions.iter().rev().map(|found| (found.file.as_str(), found)).collect();
        for (file, written) in self.files.values() {
            let moved = written.iter().filter_map(|WrittenExpression { path, text }| {
                let cause = &by_script.get(script_path(text).as_str())?.text;
                Some(Diagnostic {
                    path: path.clone(),
                    ..Diagnostic::error(file.path(), format!("in `{text}`: {cause}"))
                })
            });
            let moved: Vec<_> = moved.collect();
            if !moved.is_empty() {
                all.extend(file.locate(moved));
            }
        }
        all
    }
}
