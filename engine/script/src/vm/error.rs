//! The ways in which a running script fails. An error is cheap to make, and is put into words only when it is shown.

use std::sync::Arc;

use weft_content::{Content, suggestion};
use weft_data::motion::Easing;
use weft_data::schema::{AssetKind, Cells, FitError, Name, Schema};

use super::kind::NamedKind;
use crate::syntax::SourcePosition;
use crate::value::ScriptValue;

/// What a script or a library function gives.
pub type ScriptResult<T = ScriptValue> = Result<T, ScriptError>;

/// Why a script failed. It fails the handler, unless the script catches it.
#[derive(Debug)]
pub struct ScriptError(pub(crate) Box<LocatedFailure>);

#[derive(Debug)]
pub(crate) struct LocatedFailure {
    pub fault: Failure,
    /// The file's index and the position where it happened.
    pub origin: Option<(u32, SourcePosition)>,
    /// The position in the outermost function that it has left.
    pub caller: SourcePosition,
    /// The index of the instruction that failed, in the function that it is leaving.
    pub instruction: usize,
}

impl ScriptError {
    /// An error with this text, which a designer reads after "`on_tick` failed: ".
    pub fn new(text: impl ToString) -> Self {
        Failure::Other(text.to_string()).into()
    }
}

impl From<Failure> for ScriptError {
    #[cold]
    fn from(fault: Failure) -> Self {
        Self(Box::new(LocatedFailure { fault, origin: None, caller: SourcePosition::default(), instruction: 0 }))
    }
}

/// A `found` is a [description](ScriptValue::describe) of a value's type.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("it ran for too many operations")]
    OutOfFuel,
    #[error("its calls nest more than {0} deep; does a function call itself without end?")]
    CallsTooDeep(usize),
    #[error("it made an array or map of more than {0} items")]
    TooManyItems(usize),
    #[error("it made a text of more than {0} bytes")]
    TextTooLong(usize),

    #[error("there is no function `{0}`")]
    UnknownFunction(Name),
    #[error("there is no shared script `{0}`, which would be scripts/{0}.rhai")]
    UnknownModule(Name),
    #[error("`{module}` has no public `{name}`{}", with_count(*.count))]
    UnknownExport { module: Name, name: Name, count: Option<usize> },
    #[error("`{name}` cannot be called with {count} {}{hint}", if *.count == 1 { "argument" } else { "arguments" })]
    WrongArity { name: Name, count: usize, hint: String },
    #[error("this closure is called with {0} {noun}, and must take as many", noun = if *.0 == 1 { "argument" } else { "arguments" })]
    WrongClosureArity(usize),
    #[error("`{function}` needs {expected} as `{param}`, but got {found}")]
    WrongArgument { function: &'static str, param: &'static str, expected: &'static str, found: &'static str },
    #[error("`{name}` cannot be called on {found}")]
    WrongReceiver { name: Name, found: &'static str },
    #[error("expected {expected}, but found {found}")]
    Expected { expected: &'static str, found: &'static str },
    #[error("`{op}` cannot combine {left} and {right}")]
    WrongOperands { op: &'static str, left: &'static str, right: &'static str },
    #[error("{left} {op} {right} {}", if *.right == 0 { "divides by zero" } else { "is no int of 64 bits" })]
    IntOverflow { op: &'static str, left: i64, right: i64 },
    #[error("{found} has no member `{name}`")]
    UnknownMember { name: Name, found: &'static str },
    #[error("{found} cannot be indexed by {index}{}", if *.index == "a float" { "; use `to_int`" } else { "" })]
    WrongIndex { found: &'static str, index: &'static str },
    #[error("there is no index {index} in {found} of length {len}")]
    OutOfBounds { index: i64, len: usize, found: &'static str },
    #[error("`{0}` is a constant; change a copy, as in `let copy = {0};`")]
    ChangedConstant(Name),
    #[error("a closure uses a variable while a method is changing it")]
    VariableInUse,

    #[error("a constant cannot use the game; only a handler can do this")]
    OutsideHandler,
    #[error(
        "a handler changes only `this`, its descendants, `game` and what it has just created; send the other entity a message"
    )]
    NotWritable,
    #[error("it wrote a number that is not finite")]
    NotFinite,
    #[error("this number is not finite, or too large for an int")]
    NotAnInt,
    #[error("a value nests more than {0} deep")]
    TooDeep(usize),
    #[error("only numbers, text, vectors, entities, arrays and maps can be stored or sent")]
    NotStorable,
    #[error("`{0}` is no colour; write one as \"#ffcc00\"")]
    InvalidColor(Name),
    #[error("there is no {} `{name}`", noun(*.kind))]
    UnknownName { kind: NamedKind, name: Name },
    #[error(
        "the table `{0}` is not part of the game, since no script names it; write `data(\"{0}\")`, or its start as in `data(\"levels/\" + name)`"
    )]
    UnnamedTable(Name),
    #[error("`{}` has no field `{field}`", .component.name)]
    UnknownField { component: Arc<Schema>, field: Name },
    #[error("`{0}` cannot name a message: use small letters, digits and `_`")]
    InvalidMessageName(Name),
    #[error("the entity has no `{0}`")]
    MissingComponent(Name),
    #[error("`{path}` {cause}")]
    Misfit { path: String, cause: FitError },
    #[error("`{0}` needs a map of fields, or () to leave it out")]
    ExpectedFields(Name),
    #[error("`{0}` is read only{hint}", hint = if .0 == "parent" { "; use `set_parent`" } else { "" })]
    ReadOnly(Name),
    #[error("`game` can have no parent, and no entity can lie below itself")]
    InvalidParent,
    #[error("a layer has no cell more than {} from its origin", Cells::REACH)]
    CellOutOfRange,
    #[error("instruments and keys go from 0 to 127, not {0}")]
    MidiOutOfRange(i64),

    /// What `throw` was given.
    #[error("it threw {}", .0.describe())]
    Thrown(ScriptValue),
    /// The words of the engine, of a plugin, or of one function alone.
    #[error("{0}")]
    Other(String),
}

impl Failure {
    pub fn unknown(kind: NamedKind, name: &str) -> ScriptError {
        Self::UnknownName { kind, name: name.into() }.into()
    }

    /// Whether the call has passed a limit, which no script can catch.
    pub fn is_limit(&self) -> bool {
        matches!(self, Self::OutOfFuel | Self::CallsTooDeep(_) | Self::TooManyItems(_) | Self::TextTooLong(_))
    }

    /// Whether `catch` gets a map with `message`, `line` and `position`, as for Rhai's own errors, in place of text.
    pub fn is_of_the_language(&self) -> bool {
        use Failure::*;
        matches!(
            self,
            UnknownFunction(_)
                | UnknownModule(_)
                | UnknownExport { .. }
                | WrongArity { .. }
                | WrongClosureArity(_)
                | WrongArgument { .. }
                | WrongReceiver { .. }
                | Expected { .. }
                | WrongOperands { .. }
                | IntOverflow { .. }
                | UnknownMember { .. }
                | WrongIndex { .. }
                | OutOfBounds { .. }
                | ChangedConstant(_)
                | VariableInUse
        )
    }

    /// The "did you mean" for a name of the project, or nothing.
    pub fn suggestion(&self, content: &Content) -> String {
        match self {
            Self::UnknownModule(name) => suggestion(name, content.shared_script_names()),
            Self::UnknownField { component, field } => {
                suggestion(field, component.fields.iter().map(|field| &field.name))
            }
            Self::UnknownName { kind, name } => match kind {
                NamedKind::Type => suggestion(name, content.types.keys()),
                NamedKind::World => suggestion(name, content.worlds.keys()),
                NamedKind::Action => suggestion(name, content.game.actions.keys()),
                NamedKind::Transition => suggestion(name, weft_sim::CoverStyle::names()),
                NamedKind::Sequence => suggestion(name, content.sequences().map(|(path, _)| path)),
                NamedKind::Easing => suggestion(name, Easing::NAMES),
                NamedKind::Table => suggestion(name, content.table_names()),
                NamedKind::Story => suggestion(name, content.stories().flat_map(|story| &story.files)),
                NamedKind::Sound => {
                    suggestion(name, content.assets().keys().filter(|path| AssetKind::Sound.accepts(path)))
                }
                NamedKind::Component => suggestion(name, content.schemas.iter().map(|schema| &schema.name)),
                _ => String::new(),
            },
            _ => String::new(),
        }
    }
}

fn with_count(count: Option<usize>) -> String {
    count
        .map(|count| format!(" that takes {count} {}", if count == 1 { "argument" } else { "arguments" }))
        .unwrap_or_default()
}

fn noun(kind: NamedKind) -> &'static str {
    match kind {
        NamedKind::Type => "type",
        NamedKind::World => "world",
        NamedKind::Sound => "sound",
        NamedKind::Action => "action",
        NamedKind::Tag | NamedKind::GivenTag => "tag",
        NamedKind::Animation => "animation",
        NamedKind::Message => "message",
        NamedKind::Component | NamedKind::OptionalComponent => "component",
        NamedKind::Id => "entity",
        NamedKind::Child => "child",
        NamedKind::Sequence => "sequence",
        NamedKind::Story => "story",
        NamedKind::TweenedField => "field",
        NamedKind::Easing => "easing",
        NamedKind::Table => "table",
        NamedKind::Transition => "transition",
        NamedKind::Function => "function",
        NamedKind::Key => "key",
    }
}
