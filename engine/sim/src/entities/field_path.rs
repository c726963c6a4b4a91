//! The paths by which rules, texts and playtests name a value: `[game.|other.]component.field[.part]` or
//! `msg.field[.part]`.

use weft_content::suggestion;
use weft_data::ecs::World;
use weft_data::schema::{Entity, FieldSchema, FieldType, Name, Schemas, Value};

/// Whose field a path names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathSubject {
    /// No prefix: the entity that has the rule or text.
    This,
    /// `game.`: the entity `game`.
    Game,
    /// `other.`: the other party of the current message.
    Other,
    /// `msg.`: the data of the current message.
    Message,
}

/// A parsed path to a field, or to a part of one.
pub struct FieldPath<'a> {
    /// Whose field it is.
    pub subject: PathSubject,
    /// The component's name, or the empty text for a message.
    pub component: &'a str,
    /// The field's name.
    pub field: &'a str,
    /// The steps into the field's value: member names, list indices, `x` or `y`.
    pub parts: Vec<&'a str>,
}

/// Why a text does not name a field.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FieldPathError {
    /// The text is empty.
    #[error("no field is chosen yet")]
    Empty,
    /// The text has too few steps.
    #[error("`{0}` does not name a field; write it as `component.field`")]
    Incomplete(Name),
    /// No schema has the component's name.
    #[error("there is no component `{component}`{suggestion}")]
    UnknownComponent {
        /// The name in the path.
        component: Name,
        /// The rest of the message: a similar name, or nothing.
        suggestion: String,
    },
    /// The component has no such field.
    #[error("`{component}` has no field `{field}`{suggestion}")]
    UnknownField {
        /// The component in the path.
        component: Name,
        /// The field in the path.
        field: Name,
        /// The rest of the message: a similar name, or nothing.
        suggestion: String,
    },
    /// The field's type has no such part.
    #[error("`{field}` has no part `{part}`")]
    UnknownPart {
        /// The last field or part that exists.
        field: Name,
        /// The step after it.
        part: Name,
    },
}

/// Lets the error be the text of a diagnostic.
impl From<FieldPathError> for String {
    fn from(error: FieldPathError) -> Self {
        error.to_string()
    }
}

impl<'a> FieldPath<'a> {
    /// Splits a path into its steps. [`FieldPath::resolve`] checks that they exist.
    pub fn parse(text: &'a str) -> Result<Self, FieldPathError> {
        let mut steps = text.split('.');
        let (subject, component) = match steps.next().unwrap_or_default() {
            "msg" => (PathSubject::Message, Some("")),
            "game" => (PathSubject::Game, steps.next()),
            "other" => (PathSubject::Other, steps.next()),
            component => (PathSubject::This, Some(component)),
        };
        match component.zip(steps.next()) {
            Some((component, field)) => Ok(Self { subject, component, field, parts: steps.collect() }),
            None if text.is_empty() => Err(FieldPathError::Empty),
            None => Err(FieldPathError::Incomplete(text.into())),
        }
    }

    /// The schema of the value that the path names, or `None` if its type is only known at run time.
    pub fn resolve(&self, schemas: &Schemas) -> Result<Option<FieldSchema>, FieldPathError> {
        let Self { component, field, .. } = *self;
        if self.subject == PathSubject::Message {
            return Ok(None);
        }
        let names = schemas.iter().map(|schema| &schema.name);
        let schema = schemas.get(component).ok_or_else(|| FieldPathError::UnknownComponent {
            component: component.into(),
            suggestion: suggestion(component, names),
        })?;
        let names = schema.fields.iter().map(|field| &field.name);
        let (_, found) = schema.field(field).ok_or_else(|| FieldPathError::UnknownField {
            component: component.into(),
            field: field.into(),
            suggestion: suggestion(field, names),
        })?;
        let mut found = found.clone();
        for part in &self.parts {
            let inner = match &found.ty {
                FieldType::Vec2 if ["x", "y"].contains(part) => Some(FieldSchema::new(part, FieldType::Float)),
                FieldType::Record(fields) => FieldSchema::find(fields, part).map(|(_, field)| field.clone()),
                FieldType::List(item) if part.parse::<usize>().is_ok() => Some(FieldSchema::clone(item)),
                FieldType::Variant(_) | FieldType::Any => return Ok(None),
                _ => None,
            };
            found =
                inner.ok_or_else(|| FieldPathError::UnknownPart { field: found.name.clone(), part: (*part).into() })?;
        }
        Ok(Some(found))
    }

    /// The named part of the field's `whole` value.
    pub fn descend(&self, whole: Value) -> Option<Value> {
        self.parts.iter().try_fold(whole, |value, part| value.part(part))
    }

    /// Reads the value from `entity`. The caller picks the entity that `subject` stands for.
    pub fn read(&self, world: &World, entity: Entity) -> Option<Value> {
        self.descend(world.field(entity, self.component, self.field)?)
    }

    /// Writes the value to `entity`. Returns `None` if the entity lacks the field, or the value does not fit.
    pub fn write(&self, world: &mut World, entity: Entity, value: Value) -> Option<()> {
        let mut whole = world.stored_field(entity, self.component, self.field)?;
        whole.set_part(&self.parts, value)?;
        world.set_field(entity, self.component, self.field, &whole).then_some(())
    }
}
