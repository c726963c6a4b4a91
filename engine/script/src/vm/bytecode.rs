//! What the compiler makes of a function: instructions, and the tables that they index.

use weft_data::ecs::{ComponentId, FieldId};
use weft_data::schema::Name;

use crate::syntax::{BinaryOp, CompareOp, SourcePosition, UnaryOp};
use crate::value::ScriptValue;

/// An index into a call's registers. Register 0 is `this`, and the parameters follow it.
pub(crate) type Register = u16;

/// A register or, from `FIRST_CONSTANT` on, one of the function's constants.
pub(crate) type Operand = u16;

pub(crate) const FIRST_CONSTANT: Operand = 0x8000;

/// One step of the machine. `target` is the index of the instruction to jump to. An instruction with `first` and
/// `count` takes the values out of that run of registers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Instruction {
    Copy {
        to: Register,
        from: Operand,
    },
    Move {
        to: Register,
        from: Register,
    },
    /// Loads one of the program's top-level constants.
    LoadGlobal {
        to: Register,
        global: u32,
    },
    LoadGame {
        to: Register,
    },
    /// Moves a variable that a closure captures into a cell, and leaves the cell's index in the register.
    MakeCell {
        variable: Register,
    },
    LoadCell {
        to: Register,
        cell: Register,
    },
    MakeArray {
        to: Register,
        first: Register,
        count: u16,
    },
    /// The registers hold keys and values in turn.
    MakeMap {
        to: Register,
        first: Register,
        count: u16,
    },
    MakeText {
        to: Register,
        first: Register,
        count: u16,
    },
    MakeClosure {
        to: Register,
        first: Register,
        count: u16,
        function: u32,
    },

    Add {
        to: Register,
        left: Operand,
        right: Operand,
    },
    Subtract {
        to: Register,
        left: Operand,
        right: Operand,
    },
    Multiply {
        to: Register,
        left: Operand,
        right: Operand,
    },
    Divide {
        to: Register,
        left: Operand,
        right: Operand,
    },
    Remainder {
        to: Register,
        left: Operand,
        right: Operand,
    },
    /// Any other operator.
    Binary {
        op: BinaryOp,
        to: Register,
        left: Operand,
        right: Operand,
    },
    Unary {
        op: UnaryOp,
        to: Register,
        operand: Operand,
    },
    /// `+=`, which differs from `+` on an array.
    AddAssign {
        to: Register,
        right: Operand,
    },

    /// With `is_required`, another member is read next, so a missing component is an error here.
    Member {
        to: Register,
        from: Operand,
        member: u32,
        is_consumed: bool,
        is_required: bool,
    },
    /// Stands before the two `Member`s of `from.component.field`. If `from` is an entity that has the field, it reads
    /// that and skips them.
    Field {
        to: Register,
        from: Operand,
        field: u32,
    },
    /// With `is_consumed`, `from` is emptied, so that a later write to the value finds it unshared.
    Index {
        to: Register,
        from: Operand,
        index: Operand,
        is_consumed: bool,
    },
    Assign {
        op: Option<BinaryOp>,
        value: Operand,
        place: u32,
    },
    Call {
        to: Register,
        first: Register,
        site: u32,
    },

    Jump {
        target: u32,
    },
    JumpIf {
        when: bool,
        condition: Operand,
        target: u32,
    },
    JumpIfCompared {
        when: bool,
        op: CompareOp,
        left: Operand,
        right: Operand,
        target: u32,
    },
    JumpIfUnit {
        when: bool,
        value: Operand,
        target: u32,
    },
    /// Tests a case of a `switch`.
    JumpIfMatched {
        when: bool,
        subject: Operand,
        pattern: Operand,
        target: u32,
    },
    /// Checks that `counter` and the register after it are ints, and makes the second the last one to count to.
    StartCount {
        counter: Register,
        is_inclusive: bool,
        exit: u32,
    },
    /// While there is a next int, puts it into `item` and jumps to the loop's body.
    NextCount {
        counter: Register,
        item: Register,
        target: u32,
    },
    /// Likewise for any value to loop over. The register after `source` holds the position in it, or `()` at first.
    NextItem {
        source: Register,
        item: Register,
        target: u32,
    },
    Return {
        value: Operand,
    },
    Throw {
        value: Operand,
    },
    /// Notes a value for the editor. Only a traced program has these, and they count as no operation.
    Watch {
        watch: u32,
    },
}

impl Instruction {
    /// Where the instruction may jump to.
    pub fn target_mut(&mut self) -> Option<&mut u32> {
        match self {
            Self::Jump { target }
            | Self::JumpIf { target, .. }
            | Self::JumpIfCompared { target, .. }
            | Self::JumpIfUnit { target, .. }
            | Self::JumpIfMatched { target, .. }
            | Self::StartCount { exit: target, .. }
            | Self::NextCount { target, .. }
            | Self::NextItem { target, .. } => Some(target),
            _ => None,
        }
    }
}

/// A compiled function.
#[derive(Default)]
pub(crate) struct Bytecode {
    pub name: Name,
    /// The index of its file in the program.
    pub unit: u32,
    /// Without `this`, and with a closure's captured variables.
    pub param_count: usize,
    pub register_count: usize,
    pub code: Vec<Instruction>,
    /// One for each instruction.
    pub positions: Vec<SourcePosition>,
    pub constants: Vec<ScriptValue>,
    pub fields: Vec<FieldId>,
    pub places: Vec<AssignTarget>,
    pub sites: Vec<CallSite>,
    /// The inner of two nested blocks comes first.
    pub try_blocks: Vec<TryBlock>,
    pub watches: Vec<WatchPoint>,
}

/// Something that can be changed: a variable, or a part of one such as `grid[y][x]` or `this.health.current`.
#[derive(Clone)]
pub(crate) struct AssignTarget {
    pub root: Register,
    /// Whether `root` holds the index of a cell, in place of the value.
    pub is_cell: bool,
    /// The root's name, if it is a constant.
    pub constant: Option<Name>,
    pub steps: Vec<TargetStep>,
    /// The scalar field that the first two steps mean, if the root turns out to be an entity.
    pub field: Option<FieldId>,
}

impl AssignTarget {
    /// The whole value in a register.
    pub fn register(root: Register) -> Self {
        Self { root, is_cell: false, constant: None, steps: Vec::new(), field: None }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct TargetStep {
    pub key: StepKey,
    /// `?.` or `?[`.
    pub is_optional: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum StepKey {
    /// An index among the program's members.
    Member(u32),
    Index(Operand),
}

/// A call, with the functions that its name and number of arguments may mean.
pub(crate) struct CallSite {
    pub name: Name,
    pub position: SourcePosition,
    /// The shared script that the call names, for the error if it has no such function.
    pub module: Option<Name>,
    /// With the receiver of a method.
    pub arg_count: usize,
    pub is_method: bool,
    pub receiver: CallReceiver,
    /// The script's own functions, each with the type that `this` must have. They hide the library's.
    pub functions: Vec<(Option<Name>, u32)>,
    /// Indices into the function table.
    pub natives: Vec<u32>,
}

/// Where the first argument comes from, which matters if the function changes it.
pub(crate) enum CallReceiver {
    Temporary,
    /// The constant of this name.
    Constant(Name),
    /// A variable. It is moved into the argument's register for the call, and back after it.
    Variable(Register),
    /// An index among the function's places. The argument's register holds a copy.
    Place(u32),
}

/// The instructions from `start` up to `end`, whose errors go into `error` and lead to `handler`.
pub(crate) struct TryBlock {
    pub start: usize,
    pub end: usize,
    pub error: Register,
    pub handler: usize,
}

/// A value that the editor shows at the end of a line.
pub(crate) struct WatchPoint {
    pub line: u32,
    pub label: Name,
    pub source: WatchSource,
}

pub(crate) enum WatchSource {
    Value(Operand),
    Place(AssignTarget),
    /// Stands before a condition, and says `false`.
    Condition,
    /// Stands where a condition has held, and turns its `false` into `true`.
    ConditionHeld,
}

/// All that `.name` can mean, looked up when the script is compiled. The type of the value before the dot picks one.
#[derive(Default)]
pub(crate) struct ResolvedMember {
    pub name: Name,
    pub builtin: Option<BuiltinMember>,
    pub component: Option<ComponentId>,
    /// The field of this name in each component that has one.
    pub fields: Vec<FieldId>,
    /// The library's functions that read as a property, as indices into the table.
    pub properties: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BuiltinMember {
    X,
    Y,
    Id,
    Type,
    Parent,
    Children,
    WorldPosition,
}
