//! What a function's parameter accepts, and what its result is.

/// The kind of a parameter or a result. The VM checks arguments against it, and tools learn from it what a literal names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueKind {
    /// Any value.
    Any,
    /// `()`: the result of a function that has none.
    Unit,
    /// `true` or `false`.
    Bool,
    /// An int, and no float.
    Int,
    /// A float. As a parameter it accepts an int too.
    Number,
    /// Text.
    Text,
    /// One character.
    Char,
    /// Text or one character.
    TextOrChar,
    /// A vector.
    Vec2,
    /// Text such as `"#ffcc00"`.
    Color,
    /// An array.
    Array,
    /// A map.
    Map,
    /// A range such as `0..5`.
    Range,
    /// A closure, a function, or a function's name.
    Function,
    /// An entity.
    Entity,
    /// An entity, or `()`.
    OptionalEntity,
    /// An array of entities.
    Entities,
    /// The message that the handler was called with.
    Message,
    /// The values of an entity type, from `entity_type`.
    TypeValues,
    /// The data of a message: a map, or `()`.
    Data,
    /// The data of the message `start` in the world that the parameter before names. Its member `at` is an id there.
    StartData,
    /// A map of fields of the component that the parameter before names.
    Fields,
    /// A map from components to maps of their fields, or to `()`.
    Components,
    /// Text that names something in the project.
    Named(NamedKind),
    /// An array of such names.
    Names(NamedKind),
}

/// What a text names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NamedKind {
    /// An entity type.
    Type,
    /// A world.
    World,
    /// A sound file.
    Sound,
    /// An input action.
    Action,
    /// A tag that the function looks for.
    Tag,
    /// A tag that the function gives to an entity.
    GivenTag,
    /// A message that the function sends.
    Message,
    /// A component.
    Component,
    /// A component that the project need not define.
    OptionalComponent,
    /// An entity's id.
    Id,
    /// The last part of a child's id.
    Child,
    /// An animation of a sheet.
    Animation,
    /// A table in `data/`.
    Table,
    /// A file of keyframes.
    Sequence,
    /// An Ink file.
    Story,
    /// The path of a field that a tween can change, such as `sprite.color`.
    TweenedField,
    /// An easing.
    Easing,
    /// A function of the script or the library.
    Function,
    /// A style of transition between worlds.
    Transition,
    /// A key of a translation.
    Key,
}

impl ValueKind {
    /// The kind as the manual and errors call it.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Any => "any value",
            Self::Unit => "()",
            Self::Bool => "true or false",
            Self::Int => "an int",
            Self::Number => "a number",
            Self::Text | Self::TextOrChar | Self::Named(_) => "text",
            Self::Char => "a character",
            Self::Vec2 => "a vector",
            Self::Color => "a colour",
            Self::Array | Self::Entities | Self::Names(_) => "an array",
            Self::Map | Self::Data | Self::StartData | Self::Fields | Self::Components => "a map",
            Self::Range => "a range",
            Self::Function => "a function",
            Self::Entity => "an entity",
            Self::OptionalEntity => "an entity or ()",
            Self::Message => "the message",
            Self::TypeValues => "a type",
        }
    }
}
