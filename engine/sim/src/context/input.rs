//! How a system reads the input of an entity's seat.

use std::collections::BTreeMap;

use glam::Vec2;
use weft_data::ecs::Storable;
use weft_data::schema::Entity;

use crate::input::actions::Input;
use crate::plugins::types::Context;

impl<'a> Context<'a> {
    /// The input that drives the entity: that of its `seat`, or else of seat 0.
    /// Inside a query, use [`SeatInputs::of_entity`](crate::SeatInputs::of_entity) on [`Context::inputs`].
    #[inline]
    pub fn input_of(&self, entity: Entity) -> &'a Input {
        self.inputs.of_entity(self.world, entity)
    }

    /// [`Context::input_of`] for each entity whose `T` passes `is_steered`, collected for a query that cannot read the
    /// world.
    pub fn inputs_of<T: Storable>(&self, is_steered: fn(&T) -> bool) -> BTreeMap<Entity, &'a Input> {
        self.world
            .iter::<&T>()
            .filter(|(_, part)| is_steered(part))
            .map(|(entity, _)| (entity, self.input_of(entity)))
            .collect()
    }

    /// The size of the view as seat 0 sees it now. With `aspect` in `game.json` that follows the window.
    pub fn view(&self) -> Vec2 {
        self.view_for(self.input)
    }

    /// The size of the view that `input` comes from, and in which its pointer is measured. A guest has its own.
    pub fn view_for(&self, input: &Input) -> Vec2 {
        self.inputs.view_for(input, &self.content().game)
    }

    /// The seats that are taken, in ascending order.
    pub fn seats(&self) -> impl Iterator<Item = u8> + use<'a> {
        self.inputs.taken_seats()
    }
}
