//! Rhai scripts as logical components. No other module names that library.
//! A handler keeps no state, reaches nothing outside the game, and takes effect wholly or not at all.

mod call;
mod compile;
mod convert;
mod entities;
mod functions;
mod maths;
mod messages;
mod shortcut;
mod tiles;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use weft_content::{Content, Diagnostic, File};
use weft_data::schema::Name;
use weft_sim::{Handler, Registry};

use compile::{Library, Script};

type Compiled = Result<Arc<Script>, Diagnostic>;

pub fn plugin(registry: &mut Registry) {
    let cache = Mutex::new(BTreeMap::new());
    registry.logic_source(move |content, diagnostics| {
        let scripts = compile_all(content, &mut cache.lock().unwrap_or_else(PoisonError::into_inner));
        diagnostics.extend(scripts.values().filter_map(|script| script.clone().err()));
        handlers(content, &scripts)
    });
}

/// Compiles only the files that `cache` has not seen.
fn compile_all(content: &Content, cache: &mut BTreeMap<Name, (Arc<File>, Compiled)>) -> BTreeMap<Name, Compiled> {
    let compile = |(name, file): (&Name, &Arc<File>)| {
        let known = cache.remove(name).filter(|(known, _)| Arc::ptr_eq(known, file));
        (name.clone(), known.unwrap_or_else(|| (file.clone(), Script::compile(Library::shared(), file).map(Arc::new))))
    };
    *cache = content.scripts().iter().filter(|(name, _)| content.component_file(name).is_some()).map(compile).collect();
    cache.iter().map(|(name, (_, script))| (name.clone(), script.clone())).collect()
}

/// A component has the handlers of its bases, except where a nearer script handles the same message.
fn handlers(content: &Content, scripts: &BTreeMap<Name, Compiled>) -> Vec<Handler> {
    let mut handlers = Vec::new();
    for schema in content.schemas.iter().filter(|schema| content.component_file(&schema.name).is_some()) {
        let lineage =
            schema.bases.iter().rev().chain([&schema.name]).filter_map(|name| scripts.get(name)?.as_ref().ok());
        let nearest: BTreeMap<_, _> = lineage
            .flat_map(|script| script.entries.iter().map(move |entry| (&entry.message, (script, entry))))
            .collect();
        let extenders = || {
            content
                .schemas
                .iter()
                .filter(|other| other.bases.contains(&schema.name))
                .map(|other| other.name.clone())
                .collect()
        };
        for (script, entry) in nearest.into_values() {
            let (script, entry, plan) = (script.clone(), entry.clone(), OnceLock::new());
            handlers.push(Handler {
                component: Some(schema.name.clone()),
                message: Some(entry.message.clone()),
                priority: Some(schema.priority),
                except: extenders(),
                is_for_cancelled: false,
                concerned: None,
                tag_filter: None,
                run: Arc::new(move |context, entity, message| {
                    let plan = plan.get_or_init(|| script.plan(&entry, context.world));
                    if !plan.as_ref().is_some_and(|plan| plan.run(context, entity, message)) {
                        script.run(&entry, context, entity, message);
                    }
                }),
            });
        }
    }
    handlers
}
