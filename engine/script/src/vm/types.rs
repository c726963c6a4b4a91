//! The types that refer to each other: a library function takes a [`ScriptCall`], which holds the program, which holds
//! the library. Only the definitions are here. Their methods are in sibling files.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use weft_content::ProjectFile;
use weft_data::ecs::{FieldId, World};
use weft_data::schema::{Entity, Name, NameMap, Scalar, Value};
use weft_sim::{Context, LineValue, Message, Random};

use super::bytecode::{Bytecode, FIRST_CONSTANT, Operand, ResolvedMember};
use super::error::ScriptResult;
use super::kind::ValueKind;
use crate::syntax::{BinaryOp, SourcePosition};
use crate::value::{Callable, ScriptValue, ValueTypes};

/// All of a project's scripts, compiled against its schemas and the function table.
pub(crate) struct ScriptProgram {
    pub library: Arc<FunctionTable>,
    pub units: Vec<ScriptUnit>,
    pub functions: Vec<Bytecode>,
    pub globals: Vec<GlobalConstant>,
    /// Each name that a script writes after a dot, and each that the schemas and the library give a meaning.
    pub members: NameMap<ResolvedMember>,
    /// The tables that the scripts name.
    pub tables: BTreeMap<Name, ScriptValue>,
}

/// One file of a program.
pub(crate) struct ScriptUnit {
    pub file: Arc<ProjectFile>,
    /// A shared script's name.
    pub module: Option<Name>,
    /// The indices of its functions with each name.
    pub functions: BTreeMap<Name, Vec<u32>>,
}

/// A top-level constant. Its function runs when the project loads, or before that if another constant needs it.
pub(crate) struct GlobalConstant {
    pub function: u32,
    pub value: OnceLock<ScriptValue>,
}

/// The functions that scripts can call. The VM, the checker, renames, completion and the manual all read this table.
#[derive(Clone, Default)]
pub struct FunctionTable {
    pub(crate) functions: Vec<Arc<ScriptFunction>>,
    pub(crate) by_name: BTreeMap<Name, Vec<u32>>,
    pub(crate) topic: &'static str,
}

/// The code of a library function.
pub(crate) type FunctionBody = dyn Fn(&mut ScriptCall<'_, '_>, ScriptArgs<'_>) -> ScriptResult + Send + Sync;

/// One function of the library. Several may share a name: the first whose parameters fit is called.
#[derive(Clone)]
#[non_exhaustive]
pub struct ScriptFunction {
    /// What scripts call it.
    pub name: &'static str,
    /// Its heading in the manual.
    pub topic: &'static str,
    /// The name and kind of each parameter. A method's receiver is the first.
    pub params: Vec<(&'static str, ValueKind)>,
    /// How many arguments a call must give.
    pub required: usize,
    /// The kind of its result.
    pub returns: ValueKind,
    /// What it does, for a designer.
    pub help: &'static str,
    /// Whether the manual writes it as `a.f(b)`. Any function can be called both so and as `f(a, b)`.
    pub is_method: bool,
    /// Whether `a.f` calls it too.
    pub is_property: bool,
    /// Whether it changes its first argument.
    pub changes_receiver: bool,
    /// Whether it takes any further arguments.
    pub is_variadic: bool,
    /// Whether its time does not depend on the length of the text that it is given.
    pub(crate) is_instant: bool,
    /// What each parameter accepts.
    pub(crate) types: Vec<ValueTypes>,
    pub(crate) body: Arc<FunctionBody>,
}

/// The arguments of a library function, which have been checked against the kinds of its parameters.
pub struct ScriptArgs<'a>(pub(crate) &'a mut [ScriptValue]);

/// One running handler. It is a transaction: its writes are undone if it fails, and its other effects wait until it
/// has succeeded.
pub struct ScriptCall<'a, 'w> {
    pub(crate) program: &'a ScriptProgram,
    /// `None` while a constant is worked out.
    pub(crate) game: Option<HandlerContext<'a, 'w>>,
    pub(crate) memory: &'a mut CallMemory,
    /// The operations that are left. The call fails once this is negative.
    pub(crate) fuel: i64,
    pub(crate) depth: usize,
    /// The file of the function that is running.
    pub(crate) unit: u32,
    /// Where in that file the latest call stands.
    pub(crate) position: SourcePosition,
}

pub(crate) struct HandlerContext<'a, 'w> {
    pub context: &'a mut Context<'w>,
    pub this: Entity,
    pub message: &'a mut Message,
}

/// What a call allocates. It is kept for the next call, empty.
#[derive(Default)]
pub(crate) struct CallMemory {
    /// The registers for each depth of calls.
    pub frames: Vec<Box<[ScriptValue]>>,
    /// The variables that closures capture. One is `None` while a method is changing it.
    pub cells: Vec<Option<ScriptValue>>,
    /// What scalar fields held, by the entity's index. These are most writes, so they have a plain list of their own.
    pub scalar_log: Vec<(u32, FieldId, Scalar)>,
    /// All other changes, each with the length of `scalar_log` at its time.
    pub undo_log: Vec<(usize, UndoEntry)>,
    pub effects: Vec<DeferredEffect>,
    /// The entities that the call created, which it may write to.
    pub created: BTreeSet<Entity>,
    /// The long lists in fields that the call has written an item of, by a hash of their path.
    pub written_lists: BTreeSet<u64>,
    /// The goal and the size of the call's last search for a path, and how many of its points are paid for.
    pub paid_search: Option<([glam::Vec2; 2], usize)>,
    /// By file, line and label.
    pub watched: BTreeMap<(u32, u32, Name), LineValue>,
}

/// Something to do once the handler has succeeded, with the call that asked for it.
pub(crate) struct DeferredEffect {
    pub run: Box<dyn FnOnce(&mut Context<'_>)>,
    pub unit: u32,
    pub position: SourcePosition,
}

/// How to take back one change.
pub(crate) enum UndoEntry {
    /// What a field held.
    Field(Entity, FieldId, Value),
    Message(Box<Message>),
    Random(Random),
    World(Box<dyn FnOnce(&mut World)>),
}

/// What to do to the value at the end of a path.
pub(crate) enum ValueChange<'a> {
    Set(ScriptValue),
    Apply(BinaryOp, ScriptValue),
    /// Calls a method that may change its receiver. The first of `args` is vacant.
    Call {
        callee: &'a Callee,
        args: &'a mut [ScriptValue],
        result: &'a mut ScriptValue,
    },
}

/// The function that a method call has turned out to mean.
pub(crate) enum Callee {
    Script(u32),
    Native(u32),
    /// A member of the map that is the receiver.
    Member(Arc<Callable>),
}

/// What follows a dot, or stands in brackets.
#[derive(Clone, Copy)]
pub(crate) enum AccessKey<'a> {
    Member(&'a ResolvedMember),
    Index(&'a ScriptValue),
}

/// The values that a function's operands stand for.
#[derive(Clone, Copy)]
pub(crate) struct Operands<'a> {
    pub registers: &'a [ScriptValue],
    pub constants: &'a [ScriptValue],
}

impl<'a> Operands<'a> {
    #[inline(always)]
    pub fn get(self, operand: Operand) -> &'a ScriptValue {
        match self.registers.get(usize::from(operand)) {
            Some(value) => value,
            None => &self.constants[usize::from(operand & !FIRST_CONSTANT)],
        }
    }
}
