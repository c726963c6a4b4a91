//! Runs a compiled script's handlers through Rhai.

use std::sync::{Mutex, PoisonError};

use rhai::{Caches, Dynamic, EvalContext, GlobalRuntimeState, Scope};
use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_sim::{Context, Message};

use crate::compile::diagnostics::runtime_error;
use crate::compile::{CompiledScript, ScriptHandler};
use crate::runtime::call::run_transaction;
use crate::runtime::handles::MessageHandle;
use crate::shortcut::ShortcutPlan;

pub(crate) struct ScriptEvaluator {
    pub script: CompiledScript,
    /// A pool of Rhai's caches of function lookups. Rhai would start each call with empty caches, at twice the cost.
    state_pool: Mutex<Vec<(GlobalRuntimeState, Caches)>>,
}

impl ScriptEvaluator {
    pub fn new(script: CompiledScript) -> Self {
        Self { script, state_pool: Mutex::default() }
    }

    /// `None` if the script cannot use Rhai's built-in operators, which are the only ones that the shortcut has.
    pub fn plan(&self, handler: &ScriptHandler, world: &World) -> Option<ShortcutPlan> {
        let CompiledScript { engine, ast, .. } = &self.script;
        engine.fast_operators().then(|| ShortcutPlan::new(ast, world, &handler.function, handler.takes_message))
    }

    /// Calls a handler with `entity` as `this`. A failure is rolled back, and reported to the outbox.
    pub fn run(&self, handler: &ScriptHandler, context: &mut Context<'_>, entity: Entity, message: &mut Message) {
        let CompiledScript { file, engine, ast, .. } = &self.script;
        let pool = || self.state_pool.lock().unwrap_or_else(PoisonError::into_inner);
        let mut state = pool().pop().unwrap_or_else(|| {
            let mut global = engine.new_global_runtime_state();
            global.lib.push(ast.shared_lib().clone());
            (global, Caches::new())
        });
        let result = run_transaction(context, entity, message, || {
            let (global, caches) = &mut state;
            global.num_operations = Default::default();
            let mut this = Dynamic::from(entity);
            let mut message = Dynamic::from(MessageHandle);
            let arguments = &mut [&mut this, &mut message][..1 + usize::from(handler.takes_message)];
            EvalContext::new(engine, global, caches, &mut Scope::new(), None)
                .call_fn_raw(&handler.function, true, true, arguments)
                .map(drop)
        });
        match result {
            Ok(()) => pool().push(state),
            // The state is not reused, since a failed call may leave it inconsistent.
            Err(error) => context.outbox.report(runtime_error(file, &handler.function, *error)),
        }
    }
}
