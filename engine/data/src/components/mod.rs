//! The two components that descendants inherit along the entity tree, with the [`World`](crate::ecs::World) methods that resolve them,
//! and the hold on input.

mod input_hold;
mod seat;
mod transform;

pub use input_hold::{InputHold, TimeHold};
pub use seat::Seat;
pub use transform::Transform;
