//! One running world of the stack, called a scene: how it ticks, and how it is entered and left.

mod enter;
mod handover;
mod memory;
mod paced;
pub(crate) mod scene;
pub(crate) mod shared;
mod tick;
mod travel;
