//! The ways in which a script can misuse the library.

use rhai::EvalAltResult;
use weft_data::schema::{Cells, Name, Value};

/// What a function that Rhai calls returns.
pub(crate) type RhaiResult<T> = Result<T, Box<EvalAltResult>>;

/// Why a script function failed. The designer reads the text after "`on_tick` failed: ", and a script can `catch` it.
/// A `suggestion` is empty, or the "did you mean" that ends the text.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ScriptError {
    #[error("only a handler can do this")]
    OutsideHandler,
    #[error(
        "a handler changes only `this`, its descendants, `game` and what it has just created; send the other entity a message"
    )]
    NotWritable,

    #[error("it wrote a number that is not finite")]
    NotFinite,
    #[error("this number is not finite")]
    NotFiniteToInt,
    #[error("a value nests more than {max_depth} deep")]
    TooDeep { max_depth: usize },
    #[error("only numbers, text, vectors, entities, arrays and maps can be stored or sent")]
    NotStorable,
    #[error("expected a map such as #{{ amount: 1 }}, but found {}", .found.to_json())]
    ExpectedMap { found: Value },
    #[error("expected a number, but found {found}")]
    ExpectedNumber { found: &'static str },
    #[error("expected an entity, but found {found}")]
    ExpectedEntity { found: &'static str },

    /// `kind` is "action", "component", "sound" or "world".
    #[error("there is no {kind} `{name}`{suggestion}")]
    UnknownName { kind: &'static str, name: Name, suggestion: String },
    #[error("`{component}` has no field `{field}`{suggestion}")]
    UnknownField { component: Name, field: Name, suggestion: String },
    #[error("`{0}` cannot name a message: use small letters, digits and `_`")]
    InvalidMessageName(Name),

    #[error("the entity has no `{0}`")]
    MissingComponent(Name),
    #[error("`{component}.{field}` cannot be {}", .value.to_json())]
    InvalidFieldValue { component: Name, field: Name, value: Value },
    #[error("`{0}` is abstract; add a component that extends it")]
    AbstractComponent(Name),
    #[error("`{added}` and `{held}` both extend `{base}`, so an entity can have only one")]
    ConflictingComponents { added: Name, held: Name, base: Name },
    #[error("`{0}` needs a map of fields, or () to leave it out")]
    ExpectedFields(Name),
    #[error("`{0}` is read only")]
    ReadOnly(Name),
    #[error("`parent` is read only; use `set_parent`")]
    ReadOnlyParent,
    #[error("`game` can have no parent, and no entity can lie below itself")]
    InvalidParent,

    #[error("a layer has no cell more than {} from its origin", Cells::REACH)]
    CellOutOfRange,
    #[error("instruments and keys go from 0 to 127, not {0}")]
    MidiOutOfRange(i64),

    /// The engine's own message for a refused `create`, slot name or tile.
    #[error("{0}")]
    Engine(String),
}

impl ScriptError {
    pub fn engine(error: impl ToString) -> Self {
        Self::Engine(error.to_string())
    }

    pub fn unknown(kind: &'static str, name: &str, suggestion: String) -> Self {
        Self::UnknownName { kind, name: name.into(), suggestion }
    }
}

impl From<ScriptError> for Box<EvalAltResult> {
    fn from(error: ScriptError) -> Self {
        error.to_string().into()
    }
}
