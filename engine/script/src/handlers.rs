//! Turns a project's scripts into the simulation's message handlers, and its rules' expressions into functions,
//! each time the content is loaded.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use weft_content::{Content, Diagnostic};
use weft_data::schema::{Entity, Name, NameMap, Value};
use weft_sim::{CompiledLogic, Context, Handler, InputUses, Message, PluginSet, Registry};

use crate::compile::{EXPRESSION_FUNCTION, ExpressionSites, ParseCache, ProjectSources, SourceKind, input_uses, link};
use crate::library;
use crate::vm::FunctionTable;
use crate::vm::budget::{MAX_OPERATIONS, MAX_OPERATIONS_EACH_TICK};
use crate::vm::types::ScriptProgram;

/// The messages that come in every tick, whose handlers have the lower limit on operations.
const MESSAGES_OF_EACH_TICK: [&str; 2] = ["tick", "touching"];
/// Keeps a script that writes ever new expressions into rules from filling the memory.
const MAX_LATE_EXPRESSIONS: usize = 256;

/// What this crate keeps in a registry.
#[derive(Clone, Default)]
struct ScriptHost(Arc<Mutex<HostState>>);

struct HostState {
    library: Arc<FunctionTable>,
    cache: ParseCache,
    sites: ExpressionSites,
    /// The result of the last load, which the next one reuses if nothing that it was made from has changed.
    compiled: Option<Arc<CompiledScripts>>,
}

struct CompiledScripts {
    sources: ProjectSources,
    program: ScriptProgram,
    /// The same program, but noting the values of its lines. It is compiled when the editor first watches an entity.
    traced: OnceLock<ScriptProgram>,
    /// By component, the function that handles each message.
    handlers: BTreeMap<Name, BTreeMap<Name, u32>>,
    /// The function of each expression, by its text.
    expressions: NameMap<u32>,
    /// A program for each expression that no file has, such as one from a game that was saved before an edit.
    late_expressions: Mutex<BTreeMap<Name, Result<Arc<ScriptProgram>, String>>>,
    input_uses: InputUses,
    diagnostics: Vec<Diagnostic>,
}

impl Default for HostState {
    fn default() -> Self {
        Self {
            library: library::built_in(),
            cache: ParseCache::default(),
            sites: ExpressionSites::default(),
            compiled: None,
        }
    }
}

impl ScriptHost {
    fn lock(&self) -> MutexGuard<'_, HostState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Registers the compiler: `components/NAME.rhai` handles messages for the component `NAME`, and rules have expressions.
pub fn plugin(registry: &mut Registry) {
    let host = registry.extension::<ScriptHost>().clone();
    registry.compiler(move |content, diagnostics| {
        let compiled = host.lock().compile(content, diagnostics);
        CompiledLogic {
            handlers: handlers(content, &compiled),
            input_uses: compiled.input_uses.clone(),
            evaluate: Arc::new(move |context, text, entity, message| compiled.evaluate(context, text, entity, message)),
        }
    });
}

/// Lets a plugin give scripts functions of its own.
pub trait AddScriptFunctions {
    /// Calls `add` with the table of functions. The checker, renames, completion and `weft reference` know them at once.
    fn script_functions(&mut self, add: impl FnOnce(&mut FunctionTable));
}

impl AddScriptFunctions for Registry {
    fn script_functions(&mut self, add: impl FnOnce(&mut FunctionTable)) {
        let mut host = self.extension::<ScriptHost>().lock();
        let table = Arc::make_mut(&mut host.library);
        table.topic("Plugins");
        add(table);
    }
}

/// The functions that scripts can call with these plugins.
pub fn function_table(plugins: &PluginSet) -> Arc<FunctionTable> {
    plugins.extension::<ScriptHost>().map_or_else(library::built_in, |host| host.lock().library.clone())
}

impl HostState {
    fn compile(&mut self, content: &Content, diagnostics: &mut Vec<Diagnostic>) -> Arc<CompiledScripts> {
        self.sites.update(content);
        let mut found = Vec::new();
        let sources = ProjectSources::gather(content, &self.library, &self.sites, &mut self.cache, &mut found);
        let reused = self.compiled.take().filter(|compiled| compiled.sources.is_same_as(&sources));
        let compiled = self.compiled.insert(reused.unwrap_or_else(|| Arc::new(CompiledScripts::new(sources))));
        found.extend_from_slice(&compiled.diagnostics);
        diagnostics.extend(self.sites.relocate(found));
        compiled.clone()
    }
}

impl CompiledScripts {
    fn new(sources: ProjectSources) -> Self {
        let (program, mut diagnostics) = link(&sources, false);
        let mut handlers = BTreeMap::new();
        let units_of = |kind| sources.scripts.iter().zip(&program.units).filter(move |(script, _)| script.kind == kind);
        let mut expressions: NameMap<u32> = units_of(SourceKind::Expression)
            .map(|(script, unit)| (script.name.clone(), unit.functions[EXPRESSION_FUNCTION][0]))
            .collect();
        for (script, unit) in units_of(SourceKind::Component) {
            let mut by_message = BTreeMap::new();
            for function in &script.parsed.tree.functions {
                let Some(message) = function.handled_message() else { continue };
                let name = &function.name;
                if function.params.len() > 1 {
                    let text = format!("`{}` takes one parameter: the message", name.name);
                    diagnostics.push(Diagnostic::error(script.file.path(), text).at(name.position.into()));
                }
                // Of `on_x()` and `on_x(msg)`, the second is the handler.
                let overloads = unit.functions[&name.name].iter().copied();
                let index = overloads.max_by_key(|index| program.functions[*index as usize].param_count);
                by_message.extend(index.map(|index| (Name::from(message), index)));
            }
            handlers.insert(script.name.clone(), by_message);
        }
        // A file with an error has code that is not whole, so nothing may run that could reach it.
        for script in &sources.scripts {
            if diagnostics.iter().any(|error| error.file == *script.file.path()) {
                let stays = |kind, name: &Name| {
                    script.kind != SourceKind::Shared && (kind, name) != (script.kind, &script.name)
                };
                handlers.retain(|name, _| stays(SourceKind::Component, name));
                expressions.retain(|text, _| stays(SourceKind::Expression, text));
            }
        }
        let (traced, late_expressions) = Default::default();
        let input_uses = input_uses(&sources);
        Self { sources, program, traced, handlers, expressions, late_expressions, input_uses, diagnostics }
    }

    fn evaluate(
        &self,
        context: &mut Context<'_>,
        text: &str,
        this: Entity,
        message: &mut Message,
    ) -> Result<Value, String> {
        if let Some(&function) = self.expressions.get(text) {
            return self.program.run_expression(function, context, this, message);
        }
        let program = self.compile_late(text)?;
        let function = program.units[program.units.len() - 1].functions[EXPRESSION_FUNCTION][0];
        program.run_expression(function, context, this, message)
    }

    #[cold]
    fn compile_late(&self, text: &str) -> Result<Arc<ScriptProgram>, String> {
        let mut known = self.late_expressions.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() >= MAX_LATE_EXPRESSIONS && !known.contains_key(text) {
            known.clear();
        }
        let compile = || {
            let (program, errors) = link(&self.sources.with_only_expression(text).map_err(|error| error.text)?, false);
            errors.into_iter().next().map_or(Ok(Arc::new(program)), |error| Err(error.text))
        };
        known.entry(text.into()).or_insert_with(compile).clone()
    }
}

/// A component inherits the handlers of its bases. Where several scripts handle one message, the most derived wins.
fn handlers(content: &Content, compiled: &Arc<CompiledScripts>) -> Vec<Handler> {
    let mut handlers = Vec::new();
    for schema in content.schemas.iter().filter(|schema| content.definition_file(&schema.name).is_some()) {
        let lineage = schema.bases.iter().rev().chain([&schema.name]);
        let by_message: BTreeMap<_, _> = lineage.filter_map(|name| compiled.handlers.get(name)).flatten().collect();
        for (message, &function) in by_message {
            let extenders = content.schemas.iter().filter(|other| other.bases.contains(&schema.name));
            let limit = if MESSAGES_OF_EACH_TICK.contains(&message.as_str()) {
                MAX_OPERATIONS_EACH_TICK
            } else {
                MAX_OPERATIONS
            };
            let compiled = compiled.clone();
            handlers.push(Handler {
                component: Some(schema.name.clone()),
                message: Some(message.clone()),
                priority: Some(schema.priority),
                except: extenders.map(|other| other.name.clone()).collect(),
                is_for_cancelled: false,
                narrow_audience: None,
                run: Arc::new(move |context, entity, message| {
                    let program = if context.is_watched(entity) {
                        compiled.traced.get_or_init(|| link(&compiled.sources, true).0)
                    } else {
                        &compiled.program
                    };
                    program.run_handler(function, limit, context, entity, message);
                }),
            });
        }
    }
    handlers
}
