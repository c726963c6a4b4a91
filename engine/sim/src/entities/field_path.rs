//! The paths by which rules, texts and playtests name a value: `[game.|other.]component.field[.part]` or
//! `msg.field[.part]`. In place of a component, `parent.` leads to the entity's parent, and after a field that holds a
//! link, `.component.field` reads the linked entity. `hero.` leads to the hero, whom the caller finds.

use std::sync::Arc;

use weft_content::suggestion;
use weft_data::ecs::World;
use weft_data::schema::{Entity, FieldSchema, FieldType, FitError, Name, Oversize, Schema, Schemas, Value};
use weft_data::template::guard_typed;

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
    #[error("`{0}` does not name a field; write it as `{start}component.field`", start = if .0.starts_with("game.") { "game." } else { "" })]
    Incomplete(Name),
    /// The text is longer than any real path.
    #[error("the path of a field has at most {MAX_PATH_BYTES} bytes")]
    TooLong,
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

/// Bounds the chain of links that one path can follow.
const MAX_PATH_BYTES: usize = 1000;
/// The most that a rule or a playtest may put into one field.
const MAX_FIELD_BYTES: usize = 16 << 20;

/// Why a value was not written. It prints as the rest of a sentence that starts with the field's path.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AssignError {
    /// The entity, its component or the part of the field does not exist.
    #[error("is not there")]
    Missing,
    /// The value does not fit the field's type.
    #[error(transparent)]
    Misfit(#[from] FitError),
    /// The part exists, and its whole refuses the value.
    #[error("cannot hold {}", .0.summary())]
    Refused(Value),
    /// The field would grow beyond its limit.
    #[error("cannot hold a value that {0}")]
    Oversize(#[from] Oversize),
}

/// Lets the error be the text of a diagnostic.
impl From<FieldPathError> for String {
    fn from(error: FieldPathError) -> Self {
        error.to_string()
    }
}

impl<'a> FieldPath<'a> {
    /// The first step of a path to a field of the hero.
    pub const HERO: &'static str = "hero";

    /// The rest of the path, if it starts with `hero.`. The fields of `namesake`, a component that is called `hero`,
    /// keep their paths.
    pub fn of_hero(&self, namesake: Option<&Arc<Schema>>) -> Option<Self> {
        let is_own_field = namesake.is_some_and(|schema| schema.field(self.field).is_some());
        let (field, parts) = self.parts.split_first()?;
        (self.subject == PathSubject::This && self.component == Self::HERO && !is_own_field).then(|| Self {
            subject: PathSubject::This,
            component: self.field,
            field,
            parts: parts.into(),
        })
    }

    /// Splits a path into its steps. [`FieldPath::resolve`] checks that they exist.
    pub fn parse(text: &'a str) -> Result<Self, FieldPathError> {
        if text.len() > MAX_PATH_BYTES {
            return Err(FieldPathError::TooLong);
        }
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
        if let Some(of_parent) = self.of_parent(schemas.get(component).is_some()) {
            return of_parent?.resolve(schemas);
        }
        if let Some(of_hero) = self.of_hero(schemas.get(Self::HERO)) {
            return of_hero.resolve(schemas);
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
        for (index, part) in self.parts.iter().enumerate() {
            let inner = match &found.ty {
                FieldType::Entity => return Self::from_steps(&self.parts[index..])?.resolve(schemas),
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

    /// The path within one entity that has these steps.
    fn from_steps(steps: &[&'a str]) -> Result<Self, FieldPathError> {
        match *steps {
            [component, field, ref parts @ ..] => {
                Ok(Self { subject: PathSubject::This, component, field, parts: parts.into() })
            }
            _ => Err(FieldPathError::Incomplete(steps.join(".").into())),
        }
    }

    /// The rest of the path, if it leads to the parent. A component that is called `parent` keeps that name.
    fn of_parent(&self, is_component: bool) -> Option<Result<Self, FieldPathError>> {
        (self.component == "parent" && !is_component)
            .then(|| Self::from_steps(&[&[self.field], &self.parts[..]].concat()))
    }

    /// Whether the path leaves its subject, for the hero, the parent or through a link.
    pub fn leaves_subject(&self, schemas: &Schemas) -> bool {
        let prefixes = (0..self.parts.len()).map(|count| Self { parts: self.parts[..count].into(), ..*self });
        let mut fields = prefixes.filter_map(|prefix| prefix.resolve(schemas).ok().flatten());
        self.of_hero(schemas.get(Self::HERO)).is_some()
            || self.of_parent(schemas.get(self.component).is_some()).is_some()
            || fields.any(|field| field.ty == FieldType::Entity)
    }

    /// Like [`FieldPath::descend`], but it also reads through links.
    pub fn follow(&self, world: &World, whole: Value) -> Option<Value> {
        let mut value = whole;
        for (index, part) in self.parts.iter().enumerate() {
            if let Value::Entity(linked) = value {
                return Self::from_steps(&self.parts[index..]).ok()?.read(world, linked);
            }
            value = value.part(part)?;
        }
        Some(value)
    }

    /// The named part of the field's `whole` value.
    pub fn descend(&self, whole: Value) -> Option<Value> {
        self.parts.iter().try_fold(whole, |value, part| value.part(part))
    }

    /// Reads the value from `entity`. The caller picks the entity that `subject` stands for.
    pub fn read(&self, world: &World, entity: Entity) -> Option<Value> {
        match world.field(entity, self.component, self.field) {
            Some(mut whole) => {
                if matches!(whole, Value::Text(_))
                    && let Some((_, field)) = world.schema(self.component).and_then(|schema| schema.field(self.field))
                {
                    guard_typed(field, &mut whole);
                }
                self.follow(world, whole)
            }
            None => self.of_parent(world.schema(self.component).is_some())?.ok()?.read(world, world.parent(entity)?),
        }
    }

    /// Writes the value to `entity`, as far as it fits. Returns `None` if the entity lacks the field, or nothing fits.
    pub fn write(&self, world: &mut World, entity: Entity, value: Value) -> Option<()> {
        let mut whole = world.stored_field(entity, self.component, self.field)?;
        whole.set_part(&self.parts, value)?;
        world.set_field(entity, self.component, self.field, &whole).then_some(())
    }

    /// Like [`FieldPath::write`], for a value that a designer gave: it is written whole or not at all.
    pub fn assign(&self, world: &mut World, entity: Entity, value: &Value) -> Result<(), AssignError> {
        let mut whole = world.stored_field(entity, self.component, self.field).ok_or(AssignError::Missing)?;
        if let Some((_, field)) = world.schema(self.component).and_then(|schema| schema.field(self.field)) {
            field.check_part(&whole, &self.parts, value)?;
        }
        self.assign_part(&mut whole, value)?;
        let is_written = world.set_field(entity, self.component, self.field, &whole);
        if is_written { Ok(()) } else { Err(AssignError::Refused(value.clone())) }
    }

    /// Replaces the named part of the field's `whole` value, unless that makes it too large. After an error, `whole`
    /// must be dropped.
    pub fn assign_part(&self, whole: &mut Value, value: &Value) -> Result<(), AssignError> {
        if whole.set_part(&self.parts, value.clone()).is_none() {
            let is_there = self.descend(whole.clone()).is_some();
            return Err(if is_there { AssignError::Refused(value.clone()) } else { AssignError::Missing });
        }
        if matches!(value, Value::List(_) | Value::Record(_)) {
            whole.measure(MAX_FIELD_BYTES)?;
        }
        Ok(())
    }
}
