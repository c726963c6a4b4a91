//! Which player an entity belongs to.

use weft_derive::Component;

use crate::ecs::World;
use crate::schema::Entity;

/// Says whose input drives the entity and its children; without one, seat 0 does. That seat alone gets their `owner`
/// components, sees what they put on the screen, and looks through their camera.
#[derive(Component, Clone)]
#[component(group = "Players", sync = All)]
#[non_exhaustive]
pub struct Seat {
    /// The host has 0, and each who joins the lowest that is free.
    #[field(min = 0.0, max = 255.0)]
    pub number: i64,
    /// Every seat drives and sees it, as for a menu.
    pub everyone: bool,
    /// The entity is removed once its seat is empty.
    #[field(advanced)]
    pub leaves: bool,
}

impl World {
    /// The `seat` at or above the entity.
    pub fn seat_above(&self, entity: Entity) -> Option<&Seat> {
        let seats = self.column::<Seat>()?;
        self.lineage(entity).find_map(|above| seats.get(above.index))
    }

    /// The number of the seat that the entity belongs to.
    pub fn seat_of(&self, entity: Entity) -> u8 {
        self.seat_above(entity).map_or(0, |seat| seat.number as u8)
    }

    /// Whether that seat's input reaches the entity.
    pub fn obeys(&self, entity: Entity, seat: u8) -> bool {
        self.seat_above(entity).map_or(seat == 0, |own| own.everyone || own.number == i64::from(seat))
    }
}
