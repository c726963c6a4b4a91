//! Reads the fields that a text or a widget shows.

use weft_content::{Content, GAME_ID};
use weft_data::ecs::World;
use weft_data::schema::{Entity, Retention, Value};
use weft_sim::{FieldPath, PathSubject};

use crate::logic::hero_of_seat;

/// The worlds in which the path of a shown field is looked up.
#[derive(Clone)]
pub(crate) struct FieldView<'a> {
    pub content: &'a Content,
    /// The world of the entity that shows the field.
    pub world: &'a World,
    /// The top world, which holds the entity `game`.
    pub top: &'a World,
    /// The worlds below that, from the bottom up, where a menu finds the hero.
    pub paused: Vec<&'a World>,
}

impl<'a> FieldView<'a> {
    /// The value at `path`, as `entity` sees it, with links as ids. A setting that `game` lacks has its default.
    pub fn read(&self, entity: Entity, path: &str) -> Option<Value> {
        let path = FieldPath::parse(path).ok()?;
        let of_hero = path.of_hero(self.world.schema(FieldPath::HERO));
        let (world, holder) = match path.subject {
            _ if of_hero.is_some() => self.hero(entity)?,
            PathSubject::This => (self.world, entity),
            PathSubject::Game => (self.top, self.top.find(GAME_ID)?),
            PathSubject::Other | PathSubject::Message => return None,
        };
        let mut value = of_hero.as_ref().unwrap_or(&path).read(world, holder).or_else(|| self.unset_setting(&path))?;
        world.unbind(&mut value);
        Some(value)
    }

    /// The hero of the entity's seat, with his world.
    pub fn hero(&self, entity: Entity) -> Option<(&'a World, Entity)> {
        let seat = self.world.seat_of(entity);
        let mut worlds = std::iter::once(self.world).chain(self.paused.iter().rev().copied());
        worlds.find_map(|world| Some((world, hero_of_seat(world, seat)?)))
    }

    fn unset_setting(&self, path: &FieldPath<'_>) -> Option<Value> {
        let schema = self.content.schemas.get(path.component)?;
        if path.subject != PathSubject::Game || schema.keep != Retention::Settings {
            return None;
        }
        path.descend(schema.field(path.field)?.1.default.clone())
    }
}
