//! Compiles one script inside its sandbox, runs its handlers, and words its errors.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rhai::packages::{self, Package};
use rhai::{
    AST, ASTFlags, ASTNode, Caches, Dynamic, Engine, EvalAltResult, EvalContext, Expr, GlobalRuntimeState, Module,
    ParseErrorType, Position, Scope, Stmt,
};
use weft_content::{Diagnostic, File, GAME_ID};
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};
use weft_sim::{Context, Message};

use crate::messages::MessageHandle;
use crate::shortcut::Plan;
use crate::{call, entities, functions, maths, messages, tiles};

/// Limits are counted, not timed, so that a script fails alike on every machine.
const MOST_OPERATIONS: u64 = 500_000;
const DEEPEST_CALL: usize = 32;
const DEEPEST_EXPRESSION: usize = 64;
const LONGEST_TEXT: usize = 256 << 10;
const MOST_ITEMS: usize = 8192;
const MOST_VARIABLES: usize = 512;

/// The functions that scripts can call. Rhai's packages with a clock, `sleep` or the platform's maths are left out.
pub(crate) struct Library(Vec<Arc<Module>>);

impl Library {
    pub fn shared() -> &'static Self {
        static LIBRARY: OnceLock<Library> = OnceLock::new();
        LIBRARY.get_or_init(|| {
            let mut own = Module::new();
            [maths::register, entities::register, tiles::register, messages::register, functions::register]
                .into_iter()
                .for_each(|register| register(&mut own));
            Self(vec![
                packages::ArithmeticPackage::new().as_shared_module(),
                packages::LogicPackage::new().as_shared_module(),
                packages::BasicStringPackage::new().as_shared_module(),
                packages::MoreStringPackage::new().as_shared_module(),
                packages::BasicIteratorPackage::new().as_shared_module(),
                packages::BasicFnPackage::new().as_shared_module(),
                packages::BasicArrayPackage::new().as_shared_module(),
                packages::BasicMapPackage::new().as_shared_module(),
                own.into(),
            ])
        })
    }

    #[expect(deprecated, reason = "Rhai marks `on_var` so to say that it may change, not that it will go")]
    fn sandbox(&self) -> Engine {
        let mut engine = Engine::new_raw();
        self.0.iter().for_each(|module| _ = engine.register_global_module(module.clone()));
        engine
            .set_max_operations(MOST_OPERATIONS)
            .set_max_call_levels(DEEPEST_CALL)
            .set_max_expr_depths(DEEPEST_EXPRESSION, DEEPEST_EXPRESSION)
            .set_max_string_size(LONGEST_TEXT)
            .set_max_array_size(MOST_ITEMS)
            .set_max_map_size(MOST_ITEMS)
            .set_max_variables(MOST_VARIABLES)
            .disable_symbol("eval")
            .disable_symbol("import")
            .on_print(functions::log)
            .on_debug(|text, _, _| functions::log(text))
            .on_var(
                |name, index, _| {
                    if name == GAME_ID && index == 0 { entities::find(GAME_ID).map(Some) } else { Ok(None) }
                },
            );
        engine
    }
}

/// A function `on_NAME`.
#[derive(Clone)]
pub(crate) struct Entry {
    pub message: Name,
    function: Name,
    takes_message: bool,
}

pub(crate) struct Script {
    pub entries: Vec<Entry>,
    file: Arc<File>,
    engine: Engine,
    ast: AST,
    /// What Rhai has learnt about which function each call means. It would start afresh for each handler, which doubles the cost of one.
    idle: Mutex<Vec<(GlobalRuntimeState, Caches)>>,
}

impl Script {
    pub fn compile(library: &Library, file: &Arc<File>) -> Result<Self, Diagnostic> {
        let text = file.text()?;
        let mut engine = library.sandbox();
        // The fast path for `**` is the platform's `pow`, which differs between systems.
        engine.set_fast_operators(!text.contains("**"));
        let parse_error = |error: rhai::ParseError| {
            located(file, error.position(), describe_syntax(error.err_type(), text, error.position()))
        };
        let outline = engine.compile(text).map_err(parse_error)?;
        if let Some(statement) = outline.statements().iter().find(|statement| !is_literal_constant(statement)) {
            let text = "the top level holds only functions and literal constants; keep state in the component's fields";
            return Err(located(file, statement.position(), text.into()));
        }

        // A second pass, which knows the constants, finds misspelt variables before they run.
        let (mut constants, mut scope) = (Module::new(), Scope::new());
        for (name, _, value) in outline.iter_literal_variables(true, false) {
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

        let entry = |function: rhai::ScriptFnMetadata<'_>| {
            let message = function.name.strip_prefix("on_")?.into();
            Some(match function.params.len() {
                count @ (0 | 1) => Ok(Entry { message, function: function.name.into(), takes_message: count == 1 }),
                _ => Err(located(
                    file,
                    definition(text, function.name),
                    format!("`{}` takes one parameter: the message", function.name),
                )),
            })
        };
        let mut entries = ast.iter_functions().filter_map(entry).collect::<Result<Vec<_>, _>>()?;
        // Rhai's order of functions differs from run to run.
        entries.sort_by_key(|entry| (entry.message.clone(), entry.takes_message));
        Ok(Self { entries, file: file.clone(), engine, ast, idle: Mutex::default() })
    }

    /// `None` where Rhai's operators are not its built-in ones, which are those that the shortcut knows.
    pub fn plan(&self, entry: &Entry, world: &World) -> Option<Plan> {
        self.engine.fast_operators().then(|| Plan::new(&self.ast, world, &entry.function, entry.takes_message))
    }

    pub fn run(&self, entry: &Entry, context: &mut Context<'_>, entity: Entity, message: &mut Message) {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut state = idle().pop().unwrap_or_else(|| {
            let mut global = self.engine.new_global_runtime_state();
            global.lib.push(self.ast.shared_lib().clone());
            (global, Caches::new())
        });
        let result = call::transact(context, entity, message, || {
            let ((global, caches), mut scope) = (&mut state, Scope::new());
            global.num_operations = Default::default();
            let (mut this, mut handle) = (Dynamic::from(entity), Dynamic::from(MessageHandle));
            let arguments = &mut [&mut this, &mut handle][..1 + usize::from(entry.takes_message)];
            EvalContext::new(&self.engine, global, caches, &mut scope, None)
                .call_fn_raw(&entry.function, true, true, arguments)
                .map(drop)
        });
        // A handler that failed may have left anything behind.
        idle().extend(result.is_ok().then_some(state));
        if let Err(error) = result {
            context.outbox.report(self.describe(entry, *error));
        }
    }

    fn describe(&self, entry: &Entry, mut error: EvalAltResult) -> Diagnostic {
        let mut position = error.take_position();
        while let EvalAltResult::ErrorInFunctionCall(_, _, inner, _) = error {
            error = *inner;
            position = Some(error.take_position()).filter(|inner| !inner.is_none()).unwrap_or(position);
        }
        let cause = match &error {
            EvalAltResult::ErrorRuntime(value, _) => value.to_string(),
            EvalAltResult::ErrorTooManyOperations(_) => {
                format!("it ran for more than {MOST_OPERATIONS} operations; is a loop endless?")
            }
            EvalAltResult::ErrorStackOverflow(_) => format!("its calls nest more than {DEEPEST_CALL} deep"),
            EvalAltResult::ErrorDataTooLarge(..) => {
                format!("it made a value of more than {MOST_ITEMS} items or {LONGEST_TEXT} bytes of text")
            }
            other => other.to_string(),
        };
        let position = if position.is_none() {
            definition(self.file.text().unwrap_or_default(), &entry.function)
        } else {
            position
        };
        located(&self.file, position, format!("`{}` failed: {cause}", entry.function))
    }
}

/// A getter and a setter for each property that a script names. Rhai would fall back on the indexers, but only after making up an error.
fn properties(ast: &AST) -> Module {
    let (mut module, mut names) = (Module::new(), std::collections::BTreeSet::new());
    ast.walk(&mut |path| {
        if let Some(ASTNode::Expr(Expr::Property(property, _))) = path.last() {
            names.insert(Name::from(property.2.as_str()));
        }
        true
    });
    for name in names {
        call::property::<Entity>(&mut module, &name);
        call::property::<entities::ComponentHandle>(&mut module, &name);
        call::property::<MessageHandle>(&mut module, &name);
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

fn located(file: &File, position: Position, text: String) -> Diagnostic {
    Diagnostic::error(file.path(), text).at((position.line().unwrap_or(1), position.position().unwrap_or(1)))
}

fn definition(text: &str, function: &str) -> Position {
    let line = text.lines().position(|line| line.contains(&format!("fn {function}"))).unwrap_or(0);
    Position::new(u16::try_from(line + 1).unwrap_or(1), 1)
}

fn describe_syntax(error: &ParseErrorType, text: &str, position: Position) -> String {
    let line = text.lines().nth(position.line().unwrap_or(1) - 1).unwrap_or_default();
    let is_reserved = |name: &str| Engine::new_raw().compile(format!("x.{name}")).is_err();
    let members = line
        .split('.')
        .skip(1)
        .filter_map(|rest| rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next());
    match (members.into_iter().find(|name| weft_data::schema::is_valid_name(name) && is_reserved(name)), error) {
        (Some(name), _) if line.contains(&format!(".{name}(")) => {
            format!("Rhai reserves the name `{name}`; give the function another")
        }
        (Some(name), _) => {
            format!("Rhai reserves the name `{name}`; reach it as `[\"{name}\"]`, as in `this[\"{name}\"]`")
        }
        (None, ParseErrorType::VariableUndefined(name)) => format!("there is no variable `{name}`"),
        (None, ParseErrorType::AssignmentToInvalidLHS(_)) => {
            "a call cannot stand left of `=`; name its result first, as in `let lid = this.child(\"lid\");`".into()
        }
        (None, _) if line.trim_start().starts_with("import") => "a script cannot import anything".into(),
        (None, _) => error.to_string(),
    }
}
