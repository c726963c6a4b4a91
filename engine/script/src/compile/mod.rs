//! Compiles a script file, and finds its handlers.

pub(crate) mod diagnostics;
mod sandbox;

use std::collections::BTreeSet;
use std::sync::Arc;

use rhai::{AST, ASTFlags, ASTNode, Engine, Expr, Module, Scope, Stmt};
use weft_content::{Diagnostic, GAME_ID, ProjectFile};
use weft_data::schema::{Entity, Name};

use crate::runtime::bind::register_property;
use crate::runtime::handles::{ComponentHandle, MessageHandle};
use diagnostics::{definition_position, error_at, syntax_error};
use sandbox::sandboxed_engine;

/// A script's function `on_NAME`, which handles the message `NAME`.
#[derive(Clone)]
pub(crate) struct ScriptHandler {
    pub message: Name,
    pub function: Name,
    pub takes_message: bool,
}

/// One script file, with a Rhai engine of its own that holds its constants and properties.
pub(crate) struct CompiledScript {
    pub file: Arc<ProjectFile>,
    pub engine: Engine,
    pub ast: AST,
    pub handlers: Vec<ScriptHandler>,
}

pub(crate) fn compile(file: &Arc<ProjectFile>) -> Result<CompiledScript, Diagnostic> {
    let text = file.text()?;
    let mut engine = sandboxed_engine();
    // Rhai's fast path for `**` is the platform's `pow`, which differs between systems.
    engine.set_fast_operators(!text.contains("**"));
    let parse_error = |error| syntax_error(file, text, &error);
    let first_pass = engine.compile(text).map_err(parse_error)?;
    if let Some(statement) = first_pass.statements().iter().find(|statement| !is_literal_constant(statement)) {
        let text = "the top level holds only functions and literal constants; keep state in the component's fields";
        return Err(error_at(file, statement.position(), text.into()));
    }

    // A second pass, which knows the constants, finds misspelt variables before they run.
    let mut constants = Module::new();
    let mut scope = Scope::new();
    for (name, _, value) in first_pass.iter_literal_variables(true, false) {
        constants.set_var(name, value.clone());
        scope.push_constant_dynamic(name, value);
    }
    scope.push(GAME_ID, ());
    constants.build_index();
    let constants = Arc::new(constants);
    engine
        .register_global_module(constants.clone())
        .register_static_module("global", constants)
        .set_strict_variables(true);
    let ast = engine.compile_with_scope(&scope, text).map_err(parse_error)?;
    engine.register_global_module(properties(&ast).into());

    let handlers = find_handlers(file, text, &ast)?;
    Ok(CompiledScript { file: file.clone(), engine, ast, handlers })
}

fn find_handlers(file: &ProjectFile, text: &str, ast: &AST) -> Result<Vec<ScriptHandler>, Diagnostic> {
    let mut handlers = Vec::new();
    for function in ast.iter_functions() {
        let Some(message) = function.name.strip_prefix("on_") else { continue };
        if function.params.len() > 1 {
            let position = definition_position(text, function.name);
            return Err(error_at(file, position, format!("`{}` takes one parameter: the message", function.name)));
        }
        let takes_message = function.params.len() == 1;
        handlers.push(ScriptHandler { message: message.into(), function: function.name.into(), takes_message });
    }
    // Rhai's order of functions differs from run to run.
    handlers.sort_by_key(|handler| (handler.message.clone(), handler.takes_message));
    Ok(handlers)
}

/// A getter and a setter for each property that a script names. Without them Rhai would fall back on the indexers,
/// but only after the cost of building an error.
fn properties(ast: &AST) -> Module {
    let mut names = BTreeSet::new();
    ast.walk(&mut |path| {
        if let Some(ASTNode::Expr(Expr::Property(property, _))) = path.last() {
            names.insert(Name::from(property.2.as_str()));
        }
        true
    });
    let mut module = Module::new();
    for name in names {
        register_property::<Entity>(&mut module, &name);
        register_property::<ComponentHandle>(&mut module, &name);
        register_property::<MessageHandle>(&mut module, &name);
    }
    module.build_index();
    module
}

fn is_literal_constant(statement: &Stmt) -> bool {
    match statement {
        Stmt::Var(variable, flags, _) => {
            flags.contains(ASTFlags::CONSTANT) && variable.1.get_literal_value(None).is_some()
        }
        _ => statement.is_noop(),
    }
}
