//! What a field means beyond its type.

/// Lets an editor offer a handle or a list of names, and follow a rename, without knowing the component.
/// On a list, the hint applies to each item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// Where the entity is, relative to its parent.
    Position,
    /// How far the entity is turned.
    Rotation,
    /// How large the entity is drawn, as a factor.
    Scale,
    /// A width and height. Zero means that something else decides.
    Size,
    /// A radius.
    Radius,
    /// The corners of an outline.
    Points,
    /// The points of an open line.
    Polyline,
    /// Where the component's size, radius, reach or points are centred, from the entity's centre.
    Offset,
    /// A point on the entity.
    Point,
    /// A path that the entity travels, in its parent's axes.
    Path,
    /// A position in the parent's frame that the entity goes to.
    Destination,
    /// How far around the entity something acts, in the world's pixels.
    Reach,
    /// How far to each side something acts: level, or along a direction of the component that has [`Hint::Aim`].
    Across,
    /// How high above the entity's top something reaches.
    Rise,
    /// A direction or a velocity in the entity's axes. A number is an angle if its unit is `°`, and else points right.
    Aim,
    /// The points that the entity travels through, from where it starts, in its parent's axes.
    Route,
    /// How high the entity jumps.
    JumpHeight,
    /// How fast the entity runs.
    RunSpeed,
    /// A world's gravity.
    Gravity,
    /// A factor on the world's gravity for this entity.
    GravityScale,
    /// Text that may span lines.
    Multiline,
    /// Text that may span lines, with placeholders in braces and markup in brackets.
    Template,
    /// Text that a player has typed. Rules and scripts read it [inert](crate::template::inert), so no copy of it is
    /// taken for a template.
    Typed,
    /// A tag.
    Tag,
    /// A message that the component sends.
    Message,
    /// A message that the component answers.
    Handled,
    /// A message that the component neither sends nor answers.
    Awaited,
    /// An input action.
    Action,
    /// An animation of the entity's sheet.
    Animation,
    /// A bus of sounds, which is built in or has its name in a field with [`Hint::BusName`].
    Bus,
    /// The name of the bus that the component sets up.
    BusName,
    /// The path of a field, such as `health.current`.
    Field,
    /// A value for the field that a neighbouring [`Hint::Field`] names.
    Operand,
    /// The id of an entity: in the world that a neighbouring field names, or else in its own.
    Id,
    /// The code of one of the project's languages.
    Language,
    /// A knot of the story that a neighbouring field names.
    Knot,
    /// A list of rules.
    Rules,
    /// An expression in the language of scripts.
    Expression,
    /// A state that rules belong to.
    State,
    /// The name of a component.
    Component,
    /// Values for the fields of the component that a neighbouring [`Hint::Component`] names.
    ComponentValues,
    /// Values for the parameters of the shader that another field of the component names.
    ShaderParams,
}

impl Hint {
    /// The hints that a component's JSON file may give, with their keywords.
    pub const KEYWORDS: &[(&str, Self)] = &[
        ("size", Self::Size),
        ("radius", Self::Radius),
        ("points", Self::Points),
        ("polyline", Self::Polyline),
        ("offset", Self::Offset),
        ("point", Self::Point),
        ("path", Self::Path),
        ("destination", Self::Destination),
        ("reach", Self::Reach),
        ("across", Self::Across),
        ("rise", Self::Rise),
        ("aim", Self::Aim),
        ("route", Self::Route),
        ("multiline", Self::Multiline),
        ("template", Self::Template),
        ("language", Self::Language),
        ("knot", Self::Knot),
        ("tag", Self::Tag),
        ("message", Self::Message),
        ("action", Self::Action),
        ("animation", Self::Animation),
        ("bus", Self::Bus),
        ("id", Self::Id),
        ("field", Self::Field),
        ("state", Self::State),
        ("component", Self::Component),
    ];
}
