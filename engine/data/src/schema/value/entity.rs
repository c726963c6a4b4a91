//! Generational entity handles.

/// A handle to an entity of one world. It stays invalid once the entity is gone, even if the slot is reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Entity {
    /// The slot in the world.
    pub index: u32,
    /// Tells apart the entities that have used the slot.
    pub generation: u32,
}

impl Entity {
    /// A handle to a despawned entity. No living entity has generation 0.
    pub const GONE: Self = Self { index: 0, generation: 0 };
}
