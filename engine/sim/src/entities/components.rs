//! What adding a component to a live entity comes to, given the related component that the entity may have.

use weft_data::ecs::World;
use weft_data::schema::{Entity, Name, Record, Schema};

/// Why an entity cannot get a component.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AddComponentError {
    /// No entity may have the component.
    #[error("`{0}` is abstract; add a component that extends it")]
    Abstract(Name),
    /// The entity has another extender of the same base.
    #[error("`{added}` and `{held}` both extend `{base}`, so an entity can have only one")]
    Conflict {
        /// The component that was to be added.
        added: Name,
        /// The component that the entity has.
        held: Name,
        /// What both extend.
        base: Name,
    },
}

/// The record that takes the place of the entity's component of the same base, or `None` if that component stays.
/// If the entity has `added` itself, `resets` says whether it goes back to its defaults.
pub fn record_to_add(
    world: &World,
    entity: Entity,
    added: &Schema,
    resets: bool,
) -> Result<Option<Record>, AddComponentError> {
    let base = added.root_base();
    Ok(match world.schemas_of(entity).find(|held| held.serves_as(base)) {
        _ if added.is_abstract => return Err(AddComponentError::Abstract(added.name.clone())),
        Some(held) if held.name == added.name => resets.then(|| added.defaults()),
        Some(held) if held.serves_as(&added.name) => None,
        Some(held) if added.serves_as(&held.name) => {
            Some(added.convert(&world.stored_component(entity, &held.name).unwrap_or_default()))
        }
        Some(held) => {
            let (added, held, base) = (added.name.clone(), held.name.clone(), base.clone());
            return Err(AddComponentError::Conflict { added, held, base });
        }
        None => Some(added.defaults()),
    })
}
