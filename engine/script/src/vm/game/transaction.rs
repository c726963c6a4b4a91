//! Runs a handler as a transaction, and gives library functions their access to the game.

use std::cell::Cell;
use std::sync::LazyLock;

use weft_content::{Behaviour, Content, Diagnostic, GAME_ID, suggestion};
use weft_data::ecs::World;
use weft_data::schema::{Entity, Value};
use weft_sim::{Context, Message, Random};

use crate::syntax::SourcePosition;
use crate::value::ScriptValue;
use crate::vm::budget::{MAX_OPERATIONS, MAX_OPERATIONS_EACH_TICK};
use crate::vm::error::{Failure, ScriptError, ScriptResult};
use crate::vm::format::TextStyle;
use crate::vm::types::{CallMemory, DeferredEffect, HandlerContext, ScriptCall, ScriptProgram, UndoEntry};

/// An effect such as a message takes this long, and about as many times 4 bytes.
const EFFECT_COST: usize = 50;
const UNDO_COST: usize = 16;
/// A call that has logged more leaves no more memory than this behind.
const KEPT_ENTRIES: usize = 1024;

thread_local! {
    static SPARE_MEMORY: Cell<Option<Box<CallMemory>>> = const { Cell::new(None) };
}

impl ScriptProgram {
    /// Calls a handler with `this`. A failure is undone, and reported to the outbox.
    #[inline]
    pub fn run_handler(
        &self,
        function: u32,
        limit: i64,
        context: &mut Context<'_>,
        this: Entity,
        message: &mut Message,
    ) {
        let mut memory = SPARE_MEMORY.take().unwrap_or_default();
        let game = Some(HandlerContext { context, this, message });
        let mut call = ScriptCall::new(self, game, &mut memory, limit);
        let args = std::iter::repeat_n(ScriptValue::Message, self.functions[function as usize].param_count);
        match call.call_script(function, None, args) {
            Ok(_) => call.commit(),
            Err(error) => call.fail(function, limit, error),
        }
        if !memory.watched.is_empty() {
            context.trace_lines(this, &Vec::from_iter(std::mem::take(&mut memory.watched).into_values()));
        }
        keep_for_next_call(memory);
    }

    /// Calls the function of an expression as a handler, and returns its value. A failure is undone, and described.
    pub fn run_expression(
        &self,
        function: u32,
        context: &mut Context<'_>,
        this: Entity,
        message: &mut Message,
    ) -> Result<Value, String> {
        let limit = MAX_OPERATIONS_EACH_TICK;
        let mut memory = SPARE_MEMORY.take().unwrap_or_default();
        let mut call = ScriptCall::new(self, Some(HandlerContext { context, this, message }), &mut memory, limit);
        let result = call.call_script(function, None, std::iter::once(ScriptValue::Message));
        let result = match result.and_then(|value| call.stored_value(&value)) {
            Ok(value) => {
                call.commit();
                Ok(value)
            }
            Err(error) => {
                let own_unit = self.functions[function as usize].unit;
                let (unit, position) = error.0.origin.unwrap_or((own_unit, SourcePosition::default()));
                let mut cause = call.cause(unit, limit, &error.0.fault);
                if unit != own_unit {
                    cause = format!("{}:{} failed: {cause}", self.units[unit as usize].file.path(), position.line);
                }
                call.roll_back(limit, &error);
                Err(cause)
            }
        };
        keep_for_next_call(memory);
        result
    }

    /// Works out each top-level constant, and returns what failed.
    pub fn evaluate_constants(&self) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for (index, global) in (0..).zip(&self.globals) {
            let memory = &mut CallMemory::default();
            let mut call = ScriptCall::new(self, None, memory, MAX_OPERATIONS);
            if let Err(error) = call.global(index) {
                diagnostics.push(call.diagnostic(global.function, MAX_OPERATIONS, &error));
                if matches!(error.0.fault, Failure::OutOfFuel) {
                    break;
                }
                // Other constants that need this one then do not repeat its work.
                global.value.get_or_init(ScriptValue::default);
            }
        }
        diagnostics
    }
}

#[inline(always)]
fn keep_for_next_call(mut memory: Box<CallMemory>) {
    memory.cells.clear();
    memory.paid_search = None;
    if !memory.created.is_empty() || !memory.written_lists.is_empty() {
        memory.created.clear();
        memory.written_lists.clear();
    }
    let capacity = memory.scalar_log.capacity() + memory.undo_log.capacity() + memory.effects.capacity();
    if capacity + memory.cells.capacity() <= KEPT_ENTRIES {
        SPARE_MEMORY.set(Some(memory));
    }
}

impl<'a, 'w> ScriptCall<'a, 'w> {
    #[inline]
    fn new(
        program: &'a ScriptProgram,
        game: Option<HandlerContext<'a, 'w>>,
        memory: &'a mut CallMemory,
        fuel: i64,
    ) -> Self {
        Self { program, game, memory, fuel, depth: 0, unit: 0, position: SourcePosition::default() }
    }

    #[inline]
    fn commit(&mut self) {
        self.memory.scalar_log.clear();
        self.memory.undo_log.clear();
        if self.memory.effects.is_empty() {
            return;
        }
        let Some(HandlerContext { context, .. }) = &mut self.game else { return };
        for DeferredEffect { run, unit, position } in self.memory.effects.drain(..) {
            run(context);
            if let Some(cause) = context.messages.take_cut_off() {
                let path = self.program.units[unit as usize].file.path();
                let describe = || Diagnostic::error(path, cause.to_string()).at(position.into());
                context.outbox.report_fault((path, position, std::mem::discriminant(&cause)), describe);
            }
        }
    }

    #[cold]
    fn fail(&mut self, function: u32, limit: i64, error: ScriptError) {
        let unit = self.program.functions[function as usize].unit;
        // A designer cannot open a ready-made behaviour's script, and the cause is in the values of the entity.
        if let Some(behaviour) = Behaviour::name_in(self.program.units[unit as usize].file.path()) {
            let text = format!("its `{behaviour}` failed: {}", self.cause(unit, limit, &error.0.fault));
            if let Some(HandlerContext { context, this, .. }) = &mut self.game {
                context.report_with(*this, (behaviour, std::mem::discriminant(&error.0.fault)), || text);
            }
            return self.roll_back(limit, &error);
        }
        // The outbox is taken out, so that the diagnostic can read the rest of the context.
        let Ok(context) = self.context_mut() else { return };
        let mut outbox = std::mem::take(context.outbox);
        let origin = error.0.origin.map(|(unit, position)| (self.program.units[unit as usize].file.path(), position));
        let key = (origin, &self.program.functions[function as usize].name, std::mem::discriminant(&error.0.fault));
        outbox.report_fault(key, || self.diagnostic(function, limit, &error));
        if let Ok(context) = self.context_mut() {
            *context.outbox = outbox;
        }
        self.roll_back(limit, &error);
    }

    #[cold]
    fn roll_back(&mut self, limit: i64, error: &ScriptError) {
        let Some(HandlerContext { context, message, .. }) = &mut self.game else { return };
        // An endless loop may reach the limit on items or text first, and is as slow then.
        if error.0.fault.is_limit() && limit - self.fuel > limit / 20 {
            context.skip_handler_for_tick();
        }
        self.memory.effects.clear();
        let CallMemory { scalar_log, undo_log, .. } = self.memory;
        let mut undo_scalars = |world: &mut World, first: usize| {
            for (index, field, value) in scalar_log.drain(first..).rev() {
                world.store_scalar(index, &field, value);
            }
        };
        for (scalar_count, entry) in undo_log.drain(..).rev() {
            undo_scalars(context.world, scalar_count);
            match entry {
                UndoEntry::Field(entity, field, value) => {
                    context.world.store_field(entity, field, value);
                }
                UndoEntry::Message(before) => **message = *before,
                UndoEntry::Random(before) => *context.random = before,
                UndoEntry::World(undo) => undo(context.world),
            }
        }
        undo_scalars(context.world, 0);
    }

    /// The failure of a handler or constant, at the innermost position.
    fn diagnostic(&self, function: u32, limit: i64, error: &ScriptError) -> Diagnostic {
        let function = &self.program.functions[function as usize];
        let (unit, position) = error.0.origin.unwrap_or((function.unit, function.positions[0]));
        let cause = self.cause(unit, limit, &error.0.fault);
        let path = |unit: u32| self.program.units[unit as usize].file.path();
        let caller = if unit == function.unit {
            String::new()
        } else {
            format!(" at {}:{}", path(function.unit), error.0.caller.line)
        };
        Diagnostic::error(path(unit), format!("`{}`{caller} failed: {cause}", function.name)).at(position.into())
    }

    /// A failure in the code of `unit`, in a designer's words.
    fn cause(&self, unit: u32, limit: i64, fault: &Failure) -> String {
        match fault {
            Failure::OutOfFuel => {
                format!(
                    "it ran for more than {} million operations by this line; is a loop endless? If not, leave some work to a later handler, with `after`",
                    limit / 1_000_000
                )
            }
            // An error that was caught and thrown again is a map.
            Failure::Thrown(value) => {
                let message = value.member("message", self.world());
                self.preview(message.as_ref().unwrap_or(value), TextStyle::Plain, 1000)
            }
            Failure::UnknownFunction(name) => {
                let own = self.program.units[unit as usize].functions.keys();
                format!("{fault}{}", suggestion(name, own.chain(self.program.library.by_name.keys())))
            }
            _ => format!("{fault}{}", self.content().map(|content| fault.suggestion(content)).unwrap_or_default()),
        }
    }

    #[inline]
    pub(crate) fn handler(&mut self) -> ScriptResult<&mut HandlerContext<'a, 'w>> {
        self.game.as_mut().ok_or_else(|| Failure::OutsideHandler.into())
    }

    /// The running game, to read. It fails in a top-level constant, where no game runs.
    #[inline]
    pub fn context(&self) -> ScriptResult<&Context<'w>> {
        self.game.as_ref().map(|game| &*game.context).ok_or_else(|| Failure::OutsideHandler.into())
    }

    /// A change through this needs an entry in the undo log.
    #[inline]
    pub(crate) fn context_mut(&mut self) -> ScriptResult<&mut Context<'w>> {
        Ok(self.handler()?.context)
    }

    /// The project.
    pub fn content(&self) -> ScriptResult<&'w Content> {
        Ok(self.context()?.content())
    }

    /// The entity whose handler is running.
    pub fn this(&self) -> ScriptResult<Entity> {
        self.game.as_ref().map(|game| game.this).ok_or_else(|| Failure::OutsideHandler.into())
    }

    /// The world that the script's entities live in. A constant has none of those.
    #[inline(always)]
    pub(crate) fn world(&self) -> &World {
        static EMPTY: LazyLock<World> = LazyLock::new(World::default);
        match &self.game {
            Some(game) => game.context.world,
            None => &EMPTY,
        }
    }

    /// The game's random numbers. Those that are drawn are given back if the handler fails.
    pub fn random(&mut self) -> ScriptResult<&mut Random> {
        // Only the first entry of a kind matters, so a recent one saves another.
        if !self.memory.undo_log.iter().rev().take(4).any(|(_, entry)| matches!(entry, UndoEntry::Random(_))) {
            let before = self.context()?.random.clone();
            self.log_undo(UndoEntry::Random(before))?;
        }
        Ok(self.context_mut()?.random)
    }

    /// The message that is being handled, to change.
    pub(crate) fn message_mut(&mut self) -> ScriptResult<&mut Message> {
        let before = Box::new(self.handler()?.message.clone());
        self.spend(EFFECT_COST + 8 * before.data.len())?;
        self.log_undo(UndoEntry::Message(before))?;
        Ok(self.handler()?.message)
    }

    /// Runs `effect` after the handler, if that succeeds. A plugin's function changes the game only in this way.
    pub fn defer(&mut self, effect: impl FnOnce(&mut Context<'_>) + 'static) -> ScriptResult<()> {
        self.handler()?;
        self.spend(EFFECT_COST)?;
        self.memory.effects.push(DeferredEffect { run: Box::new(effect), unit: self.unit, position: self.position });
        Ok(())
    }

    /// Runs `undo` after the handler, if that fails. The latest change is undone first.
    pub(crate) fn on_rollback(&mut self, undo: impl FnOnce(&mut World) + 'static) -> ScriptResult<()> {
        self.fuel -= 12;
        self.log_undo(UndoEntry::World(Box::new(undo)))
    }

    /// The entry is kept even if the limit is passed, since the change has been made.
    pub(super) fn log_undo(&mut self, entry: UndoEntry) -> ScriptResult<()> {
        self.memory.undo_log.push((self.memory.scalar_log.len(), entry));
        self.spend(UNDO_COST)
    }

    #[inline]
    pub(crate) fn check_writable(&mut self, entity: Entity) -> ScriptResult<()> {
        let this = self.this()?;
        if entity == this { Ok(()) } else { self.check_other_is_writable(this, entity) }
    }

    fn check_other_is_writable(&mut self, this: Entity, entity: Entity) -> ScriptResult<()> {
        let world = self.world();
        let mut depth = 0;
        let is_writable = world.find(GAME_ID) == Some(entity)
            || world.lineage(entity).any(|ancestor| {
                depth += 1;
                ancestor == this || self.memory.created.contains(&ancestor)
            });
        self.spend(4 + 4 * depth)?;
        if is_writable { Ok(()) } else { Err(Failure::NotWritable.into()) }
    }
}
