//! Runs Rhai's parser, and collects the functions and constants that it found.

use std::collections::BTreeMap;

use rhai::{AST, ASTFlags, ASTNode, Engine, FnAccess, Module, OptimizationLevel, ScriptFuncDef, Shared, Stmt};
use weft_content::{Diagnostic, ProjectFile};

use super::errors::{error_at, syntax_error};
use super::lower::{ClosureSource, Lowering, identifier, position};
use super::tree::{ConstantDef, FunctionDef, Identifier, ScriptTree, SourcePosition};

/// Bounds the recursion of the parser, and of all that walks the tree.
const MAX_NESTING: usize = 100;

/// Parses a script. The error is the first mistake in its syntax.
pub fn parse(file: &ProjectFile) -> Result<ScriptTree, Diagnostic> {
    let text = file.text()?;
    let mut parser = Engine::new_raw();
    parser
        .set_optimization_level(OptimizationLevel::None)
        .set_max_expr_depths(MAX_NESTING, MAX_NESTING)
        .disable_symbol("eval")
        .disable_symbol("import");
    let ast = parser.compile(text).map_err(|error| syntax_error(file, text, &error))?;

    let definitions = ast.shared_lib().iter_script_fn_info().map(|(.., definition)| definition);
    // The parser turns each closure into a function with such a name.
    let (closures, named): (Vec<_>, Vec<_>) = definitions.partition(|definition| definition.name.starts_with("anon$"));
    let closure_source = |definition: &Shared<ScriptFuncDef>| ClosureSource {
        params: definition.params.iter().map(|param| param.as_str().into()).collect(),
        body: statements_of(definition),
    };
    let closures: BTreeMap<_, _> =
        closures.into_iter().map(|definition| (definition.name.as_str(), closure_source(definition))).collect();
    let lowering = Lowering { file, closures: &closures };

    let mut tree = ScriptTree::default();
    for statement in ast.statements() {
        match statement {
            Stmt::Var(variable, flags, _) if flags.contains(ASTFlags::CONSTANT) => {
                tree.constants.push(ConstantDef { name: identifier(&variable.0), value: lowering.expr(&variable.1)? });
            }
            Stmt::Noop(_) => {}
            _ => {
                let text = "the top level holds only functions and constants; keep state in the component's fields";
                return Err(error_at(file, position(statement.position()), text));
            }
        }
    }
    let lines: Vec<_> = text.split('\n').collect();
    let mut named = named;
    // Rhai's order of functions differs from run to run.
    named.sort_by_key(|definition| position(definition.body.start_position()));
    for definition in named {
        let start = definition.body.start_position();
        let name = definition.name.as_str();
        tree.functions.push(FunctionDef {
            name: Identifier { name: name.into(), position: name_position(&lines, name, position(start)) },
            params: definition.params.iter().map(|param| param.as_str().into()).collect(),
            this_type: definition.this_type.as_deref().map(|name| name.into()),
            is_private: definition.access == FnAccess::Private,
            body: lowering.block(&statements_of(definition), start)?,
        });
    }
    Ok(tree)
}

/// Rhai does not export the type of a function's body, so the statements are gathered by a walk.
fn statements_of(definition: &Shared<ScriptFuncDef>) -> Vec<Stmt> {
    let mut module = Module::new();
    module.set_script_fn(definition.clone());
    let mut statements = Vec::new();
    AST::new_from_module(module).walk(&mut |path| {
        if let [ASTNode::Stmt(statement)] = path {
            statements.push((*statement).clone());
        }
        true
    });
    statements
}

/// Rhai keeps no position for a function's name, so it is the last `name(` before the body.
fn name_position(lines: &[&str], name: &str, body: SourcePosition) -> SourcePosition {
    for (index, line) in lines.iter().enumerate().take(body.line as usize).rev() {
        let is_last = index + 1 == body.line as usize;
        let end = line.char_indices().nth(body.column as usize - 1).filter(|_| is_last).map_or(line.len(), |end| end.0);
        let is_called = |(start, _): &(usize, &str)| line[start + name.len()..].trim_start().starts_with('(');
        if let Some((start, _)) = line[..end].rmatch_indices(name).find(is_called) {
            return SourcePosition { line: index as u32 + 1, column: line[..start].chars().count() as u32 + 1 };
        }
    }
    body
}
