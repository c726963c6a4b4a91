//! The two components that descendants inherit along the entity tree, with the [`World`](crate::ecs::World) methods that resolve them.

mod seat;
mod transform;

pub use seat::Seat;
pub use transform::Transform;
