//! Writes the field that a widget is bound to.

use smol_str::format_smolstr;
use weft_content::{Check, Content, GAME_ID};
use weft_data::ecs::World;
use weft_data::schema::{Entity, FieldSchema, FieldType, Name, Retention, Value};
use weft_sim::{AssignError, Context, FieldPath, PathSubject};

use super::list_item::{ItemList, ListItem};
use crate::logic::{check_path, hero_of_seat};

/// Links may form a ring, so a path is followed through only so many entities.
const MAX_HOPS: usize = 64;

/// Where a value is stored, once parents, links, the hero and list items have been followed.
#[derive(Clone, PartialEq)]
pub(crate) struct FieldAddress {
    /// The index of a paused world, or `None` for the running one.
    paused: Option<usize>,
    entity: Entity,
    /// `component.field`, and perhaps parts.
    path: Name,
}

impl FieldAddress {
    /// Where `path` leads from `entity`.
    pub fn of(context: &Context<'_>, entity: Entity, path: &str) -> Option<Self> {
        let mut address = Self { paused: None, entity, path: path.into() };
        for _ in 0..MAX_HOPS {
            match address.next(context)? {
                next if next == address => return Some(address),
                next => address = next,
            }
        }
        None
    }

    /// The same value, one entity further on. At the end of the path it is `self`.
    fn next(&self, context: &Context<'_>) -> Option<Self> {
        let (world, entity) = (self.world(context), self.entity);
        let path = FieldPath::parse(&self.path).ok()?;
        let rest = |steps: usize| Name::from(self.path.splitn(steps + 1, '.').nth(steps).unwrap_or_default());
        let at = |entity, path| Some(Self { paused: self.paused, entity, path });
        if path.of_hero(world.schema(FieldPath::HERO)).is_some() {
            let seat = world.seat_of(entity);
            let paused = context.paused_worlds.iter().enumerate().rev().map(|(index, world)| (Some(index), world));
            let mut worlds = std::iter::once((None, &*context.world)).chain(paused);
            return worlds
                .find_map(|(paused, world)| Some(Self { paused, entity: hero_of_seat(world, seat)?, path: rest(1) }));
        }
        match path.subject {
            PathSubject::Game => return Some(Self { paused: None, entity: context.game()?, path: rest(1) }),
            PathSubject::Other | PathSubject::Message => return None,
            PathSubject::This => {}
        }
        if path.component == "parent" && world.schema("parent").is_none() {
            return at(world.parent(entity)?, rest(1));
        }
        if let Some(item) =
            world.get::<ListItem>(entity).filter(|_| (path.component, path.field) == ("list_item", "value"))
        {
            let list = item.list?;
            let whole = format_smolstr!("{}.{}.{}", world.get::<ItemList>(list)?.field, item.key, rest(2));
            return at(list, whole.trim_end_matches('.').into());
        }
        let mut value = world.field(entity, path.component, path.field);
        for (index, part) in path.parts.iter().enumerate() {
            if let Some(Value::Entity(linked)) = value {
                return at(linked, rest(index + 2));
            }
            value = value.and_then(|value| value.part(part));
        }
        Some(self.clone())
    }

    fn world<'a>(&self, context: &'a Context<'_>) -> &'a World {
        self.paused.map_or(&*context.world, |index| &context.paused_worlds[index])
    }

    /// The list that this is an item of, and the item's index.
    pub fn in_list(&self, context: &Context<'_>) -> Option<(Self, usize)> {
        let (whole, index) = self.path.rsplit_once('.')?;
        let list = Self { path: whole.into(), ..*self };
        let index = index.parse().ok()?;
        (index < list.read(context)?.as_list()?.len()).then_some((list, index))
    }

    /// The value, with links as ids.
    pub fn read(&self, context: &Context<'_>) -> Option<Value> {
        let world = self.world(context);
        let mut value = FieldPath::parse(&self.path).ok()?.read(world, self.entity)?;
        world.unbind(&mut value);
        Some(value)
    }

    /// What the field holds when it is empty.
    pub fn empty_value(&self, content: &Content) -> Value {
        schema_at(content, &self.path).map_or(Value::Null, |field| field.ty.zero())
    }

    /// Writes the value whole or not at all. A setting is added to `game` if that lacks it.
    pub fn write(&self, context: &mut Context<'_>, mut value: Value) -> Result<(), AssignError> {
        let path = FieldPath::parse(&self.path).map_err(|_| AssignError::Missing)?;
        let setting = context.content().schemas.get(path.component).filter(|schema| schema.keep == Retention::Settings);
        let world = match self.paused {
            Some(index) => &mut context.paused_worlds[index],
            None => &mut *context.world,
        };
        if let Some(schema) = setting
            && world.find(GAME_ID) == Some(self.entity)
            && !world.has_component(self.entity, path.component)
        {
            world.insert_component(self.entity, path.component, &schema.defaults());
        }
        world.bind(&mut value);
        path.assign(world, self.entity, &value)
    }
}

/// Writes the field that `entity` is bound to, and returns whether that worked. A failure is reported.
pub(crate) fn write_field(context: &mut Context<'_>, entity: Entity, path: &str, value: Value) -> bool {
    let address = FieldAddress::of(context, entity, path).ok_or(AssignError::Missing);
    let result = address.and_then(|address| address.write(context, value));
    if let Err(cause) = &result {
        context.report(entity, format!("its field `{path}` {cause}"));
    }
    result.is_ok()
}

/// The schema of the field at `path`, if that is known before the game runs.
pub(crate) fn schema_at(content: &Content, path: &str) -> Option<FieldSchema> {
    FieldPath::parse(path).ok()?.resolve(&content.schemas).ok()?
}

/// Checks the path, if any, to which a widget is bound. `needed` names the types that `fits` accepts.
pub(crate) fn check_binding(
    path: &str,
    location: &str,
    needed: &str,
    fits: fn(&FieldType) -> bool,
    check: &mut Check<'_>,
) {
    if path.is_empty() {
        return;
    }
    if let Some(bare) = path.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
        return check.error(location, format!("only a text needs braces around a field; write `{bare}`"));
    }
    if FieldPath::parse(path).is_ok_and(|path| matches!(path.subject, PathSubject::Other | PathSubject::Message)) {
        return check.error(location, format!("`{path}` needs a message, and a widget has none"));
    }
    if let Some(field) = check_path(path, location, check)
        && field.ty != FieldType::Any
        && !fits(&field.ty)
    {
        check.warning(location, format!("this needs {needed}, and `{path}` is of type {}", field.ty.name()));
    }
}
