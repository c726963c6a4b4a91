//! Gathers what a program is compiled from: the components' scripts, the rules' expressions, and the shared
//! scripts and tables that those name.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_content::{Content, Diagnostic, ProjectFile, read_table};
use weft_data::ecs::World;
use weft_data::schema::{Name, Schemas, Value};

use super::rule_expressions::{ExpressionSites, expression_script, parse_expression};
use super::table_names::{TableName, table_names};
use crate::syntax::{ExprKind, ScriptTree, parse};
use crate::value::{ScriptMap, ScriptValue};
use crate::vm::{FunctionTable, NamedKind, ValueKind};

pub(crate) struct ProjectSources {
    pub library: Arc<FunctionTable>,
    pub schemas: Arc<Schemas>,
    pub scripts: Vec<ScriptSource>,
    pub tables: BTreeMap<Name, ScriptValue>,
    /// Each file that was read, with those that have errors.
    files: Vec<Arc<ProjectFile>>,
}

#[derive(Clone)]
pub(crate) struct ScriptSource {
    /// The name of the component or of the shared script, or the text of the expression.
    pub name: Name,
    pub kind: SourceKind,
    pub file: Arc<ProjectFile>,
    pub parsed: Arc<ParsedScript>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SourceKind {
    Component,
    Shared,
    Expression,
}

pub(crate) struct ParsedScript {
    pub tree: ScriptTree,
    pub modules: BTreeSet<Name>,
    tables: Vec<TableName>,
}

/// What was made of each file, by its path. A reload reads only the files that changed.
#[derive(Default)]
pub(crate) struct ParseCache {
    scripts: FileResults<Arc<ParsedScript>>,
    tables: FileResults<ScriptValue>,
    /// The script that stands for each expression, by its text.
    expressions: BTreeMap<Name, Arc<ProjectFile>>,
}

type FileResults<T> = BTreeMap<Name, (Arc<ProjectFile>, Result<T, Diagnostic>)>;

impl ProjectSources {
    /// Also marks the shared scripts and tables that are named as part of the game.
    pub fn gather(
        content: &Content,
        library: &Arc<FunctionTable>,
        sites: &ExpressionSites,
        cache: &mut ParseCache,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut previous = std::mem::take(cache);
        let (library, schemas) = (library.clone(), content.schemas.clone());
        let mut sources = Self { library, schemas, scripts: Vec::new(), tables: BTreeMap::new(), files: Vec::new() };

        let of_components = content.schemas.iter().filter_map(|schema| {
            Some((schema.name.clone(), content.script_of(&schema.name)?.clone(), SourceKind::Component))
        });
        let mut pending: Vec<_> = of_components.collect();
        for text in sites.texts() {
            let file = previous.expressions.remove(text).unwrap_or_else(|| expression_script(text).0);
            cache.expressions.insert(text.clone(), file.clone());
            pending.push((text.clone(), file, SourceKind::Expression));
        }
        pending.reverse();
        let mut modules = BTreeSet::new();
        let mut table_files = BTreeMap::new();
        while let Some((name, file, kind)) = pending.pop() {
            sources.files.push(file.clone());
            let parse = if kind == SourceKind::Expression { parse_expression } else { parse };
            let read = || parse(&file).map(|tree| Arc::new(ParsedScript::new(tree, &sources.library)));
            let Some(parsed) = cached(&mut previous.scripts, &mut cache.scripts, &file, diagnostics, read) else {
                continue;
            };
            for module in parsed.modules.iter().filter(|module| modules.insert((*module).clone())) {
                if let Some(file) = content.shared_script(module) {
                    content.mark_used(file);
                    pending.push((module.clone(), file.clone(), SourceKind::Shared));
                }
            }
            for table in &parsed.tables {
                let names = content.table_names().filter(|name| table.is_prefix && table.matches(name));
                let exact = Some(&table.text).filter(|_| !table.is_prefix);
                table_files
                    .extend(names.chain(exact).filter_map(|name| Some((name.clone(), content.table_file(name)?))));
            }
            sources.scripts.push(ScriptSource { name, kind, file, parsed });
        }

        for (name, file) in table_files {
            content.mark_used(file);
            sources.files.push(file.clone());
            let read = || read_table(file).map(|table| script_value(&table, &World::default()));
            if let Some(table) = cached(&mut previous.tables, &mut cache.tables, file, diagnostics, read) {
                sources.tables.insert(name, table);
            }
        }
        sources
    }

    /// The shared scripts and the tables, followed by one expression.
    pub fn with_only_expression(&self, text: &str) -> Result<Self, Diagnostic> {
        let file = expression_script(text).0;
        let parsed = Arc::new(ParsedScript::new(parse_expression(&file)?, &self.library));
        let shared = self.scripts.iter().filter(|script| script.kind == SourceKind::Shared).cloned();
        Ok(Self {
            library: self.library.clone(),
            schemas: self.schemas.clone(),
            scripts: shared
                .chain([ScriptSource { name: text.into(), kind: SourceKind::Expression, file, parsed }])
                .collect(),
            tables: self.tables.clone(),
            files: Vec::new(),
        })
    }

    /// Whether both compile to the same program.
    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.schemas, &other.schemas)
            && self.files.len() == other.files.len()
            && self.files.iter().zip(&other.files).all(|(one, other)| Arc::ptr_eq(one, other))
    }
}

impl ParsedScript {
    fn new(tree: ScriptTree, library: &FunctionTable) -> Self {
        let mut modules = BTreeSet::new();
        let mut tables = Vec::new();
        tree.walk(&mut |expr| match &expr.kind {
            ExprKind::Variable { module: Some(module), .. } | ExprKind::Call { module: Some(module), .. }
                if module.name != "global" =>
            {
                modules.insert(module.name.clone());
            }
            ExprKind::Call { name, args, .. } => {
                let is_own =
                    || tree.functions.iter().any(|own| own.name.name == *name && own.params.len() == args.len());
                for function in library.named(name) {
                    for ((_, kind), arg) in function.params.iter().zip(args) {
                        if *kind == ValueKind::Named(NamedKind::Table) && !is_own() {
                            tables.extend(table_names(&tree, arg));
                        }
                    }
                }
            }
            _ => {}
        });
        Self { tree, modules, tables }
    }
}

/// What `read` makes of a file, which is called only if `previous` does not know the file. The result moves to `current`.
fn cached<T: Clone>(
    previous: &mut FileResults<T>,
    current: &mut FileResults<T>,
    file: &Arc<ProjectFile>,
    diagnostics: &mut Vec<Diagnostic>,
    read: impl FnOnce() -> Result<T, Diagnostic>,
) -> Option<T> {
    let known = previous.remove(file.path()).filter(|(known, _)| Arc::ptr_eq(known, file));
    let result = known.map_or_else(read, |(_, result)| result);
    current.insert(file.path().clone(), (file.clone(), result.clone()));
    result.map_err(|error| diagnostics.push(error)).ok()
}

/// A table is converted once, so that each read of it shares the result.
fn script_value(value: &Value, world: &World) -> ScriptValue {
    match value {
        Value::List(items) => items.iter().map(|item| script_value(item, world)).collect(),
        Value::Record(record) => {
            ScriptMap(record.iter().map(|(name, value)| (name.clone(), script_value(value, world))).collect()).into()
        }
        _ => ScriptValue::from_stored(value.clone(), world),
    }
}
