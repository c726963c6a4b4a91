//! Turns a project's scripts into the simulation's message handlers, each time the content is loaded.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use weft_content::{Content, Diagnostic, ProjectFile};
use weft_data::schema::Name;
use weft_sim::{Handler, Registry};

use crate::compile::compile;
use crate::evaluator::ScriptEvaluator;

type CompileResult = Result<Arc<ScriptEvaluator>, Diagnostic>;
/// By component: the file that was last compiled, and the result.
type ScriptCache = BTreeMap<Name, (Arc<ProjectFile>, CompileResult)>;

/// Registers scripts as a source of handlers: `components/NAME.rhai` handles messages for the component `NAME`.
pub fn plugin(registry: &mut Registry) {
    let cache = Mutex::new(ScriptCache::new());
    registry.handler_source(move |content, diagnostics| {
        let scripts = compile_all(content, &mut cache.lock().unwrap_or_else(PoisonError::into_inner));
        diagnostics.extend(scripts.values().filter_map(|script| script.clone().err()));
        handlers(content, &scripts)
    });
}

/// Each component's script. Only the files that are not in `cache` are compiled.
fn compile_all(content: &Content, cache: &mut ScriptCache) -> BTreeMap<Name, CompileResult> {
    let mut previous = std::mem::take(cache);
    for (name, file) in content.scripts().iter().filter(|(name, _)| content.component_file(name).is_some()) {
        let result = match previous.remove(name) {
            Some((cached_file, result)) if Arc::ptr_eq(&cached_file, file) => result,
            _ => compile(file).map(|script| Arc::new(ScriptEvaluator::new(script))),
        };
        cache.insert(name.clone(), (file.clone(), result));
    }
    cache.iter().map(|(name, (_, result))| (name.clone(), result.clone())).collect()
}

/// A component inherits the handlers of its bases. Where several scripts handle one message, the most derived wins.
fn handlers(content: &Content, scripts: &BTreeMap<Name, CompileResult>) -> Vec<Handler> {
    let mut handlers = Vec::new();
    for schema in content.schemas.iter().filter(|schema| content.component_file(&schema.name).is_some()) {
        let mut by_message = BTreeMap::new();
        for name in schema.bases.iter().rev().chain([&schema.name]) {
            let Some(Ok(evaluator)) = scripts.get(name) else { continue };
            for handler in &evaluator.script.handlers {
                by_message.insert(&handler.message, (evaluator.clone(), handler.clone()));
            }
        }
        for (evaluator, handler) in by_message.into_values() {
            let extenders = content.schemas.iter().filter(|other| other.bases.contains(&schema.name));
            let plan = OnceLock::new();
            handlers.push(Handler {
                component: Some(schema.name.clone()),
                message: Some(handler.message.clone()),
                priority: Some(schema.priority),
                except: extenders.map(|other| other.name.clone()).collect(),
                is_for_cancelled: false,
                narrow_audience: None,
                run: Arc::new(move |context, entity, message| {
                    let plan = plan.get_or_init(|| evaluator.plan(&handler, context.world));
                    if !plan.as_ref().is_some_and(|plan| plan.run(context, entity, message)) {
                        evaluator.run(&handler, context, entity, message);
                    }
                }),
            });
        }
    }
    handlers
}
