//! Names a value in rules, texts and playtests: `[game.|other.]component.field[.part]` or `msg.field[.part]`.

use weft_content::suggestion;
use weft_data::ecs::World;
use weft_data::schema::{Entity, FieldSchema, FieldType, Schemas, Value};

/// Whose field a path names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    This,
    Game,
    Other,
    Message,
}

pub struct FieldPath<'a> {
    pub subject: Subject,
    /// Empty for a message.
    pub component: &'a str,
    pub field: &'a str,
    pub parts: Vec<&'a str>,
}

impl<'a> FieldPath<'a> {
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let mut steps = text.split('.');
        let (subject, component) = match steps.next().unwrap_or_default() {
            "msg" => (Subject::Message, Some("")),
            "game" => (Subject::Game, steps.next()),
            "other" => (Subject::Other, steps.next()),
            component => (Subject::This, Some(component)),
        };
        match component.zip(steps.next()) {
            Some((component, field)) => Ok(Self { subject, component, field, parts: steps.collect() }),
            None if text.is_empty() => Err("no field is chosen yet".into()),
            None => Err(format!("`{text}` does not name a field; write it as `component.field`")),
        }
    }

    /// The schema of what the path names; `None` where only the running game knows.
    pub fn resolve(&self, schemas: &Schemas) -> Result<Option<FieldSchema>, String> {
        let Self { component, field, .. } = self;
        if self.subject == Subject::Message {
            return Ok(None);
        }
        let names = schemas.iter().map(|schema| &schema.name);
        let schema = schemas
            .get(component)
            .ok_or_else(|| format!("there is no component `{component}`{}", suggestion(component, names)))?;
        let names = schema.fields.iter().map(|field| &field.name);
        let mut found = schema
            .field(field)
            .ok_or_else(|| format!("`{component}` has no field `{field}`{}", suggestion(field, names)))?
            .1
            .clone();
        for part in &self.parts {
            let inner = match &found.ty {
                FieldType::Vec2 if ["x", "y"].contains(part) => Some(FieldSchema::new(part, FieldType::Float)),
                FieldType::Record(fields) => FieldSchema::find(fields, part).map(|(_, field)| field.clone()),
                FieldType::List(item) if part.parse::<usize>().is_ok() => Some(FieldSchema::clone(item)),
                FieldType::Variant(_) | FieldType::Any => return Ok(None),
                _ => None,
            };
            found = inner.ok_or_else(|| format!("`{}` has no part `{part}`", found.name))?;
        }
        Ok(Some(found))
    }

    /// The named part of the field's `whole` value.
    pub fn descend(&self, whole: Value) -> Option<Value> {
        self.parts.iter().try_fold(whole, |value, part| value.part(part))
    }

    pub fn read(&self, world: &World, entity: Entity) -> Option<Value> {
        self.descend(world.field(entity, self.component, self.field)?)
    }

    /// Returns `None` if the entity lacks the field, or the value does not fit.
    pub fn write(&self, world: &mut World, entity: Entity, value: Value) -> Option<()> {
        let mut whole = world.stored_field(entity, self.component, self.field)?;
        whole.set_part(&self.parts, value)?;
        world.set_field(entity, self.component, self.field, &whole).then_some(())
    }
}
