//! One resolved entity, ready to spawn, and the rules for its id.

use weft_data::schema::{Name, Record, Schemas};

/// The id of the entity that outlives every world.
pub const GAME_ID: &str = "game";
pub(in crate::resolve) const ID_RULE: &str = "use letters, digits, `_` and `-`";

/// Whether `id` may be an entity's id or a child's name.
pub fn is_valid_id(id: &str) -> bool {
    !id.is_empty() && id.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '-'))
}

/// One entity, with every field and link resolved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EntitySpec {
    /// Unique in its world.
    pub id: Name,
    /// The parent's id.
    pub parent: Option<Name>,
    /// The type that the entity was made from.
    pub type_name: Option<Name>,
    /// A name for people.
    pub name: Option<Name>,
    /// Among entities of one layer, higher is drawn later.
    pub order: f32,
    /// The tags, in alphabetical order.
    pub tags: Vec<Name>,
    /// The components by name, in alphabetical order.
    pub components: Vec<(Name, Record)>,
}

impl EntitySpec {
    /// The component called `name`.
    #[inline]
    pub fn component(&self, name: &str) -> Option<&Record> {
        self.components.iter().find(|(key, _)| key == name).map(|(_, record)| record)
    }

    /// The component called `name`, or a component that extends it.
    pub fn component_as(&self, name: &str, schemas: &Schemas) -> Option<&Record> {
        let serves = |held: &Name| schemas.get(held).is_some_and(|schema| schema.serves_as(name));
        self.components.iter().find(|(held, _)| serves(held)).map(|(_, record)| record)
    }
}
