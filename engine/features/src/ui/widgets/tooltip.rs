//! A note that appears over a part of the interface.

use weft_data::components::Transform;
use weft_data::schema::Name;
use weft_derive::Component;

/// A note that shows when the pointer rests on the entity, or when keys or a pad select it.
#[derive(Component, Clone)]
#[component(group = "Interface", requires(Transform), sync = All)]
pub struct Tooltip {
    /// What it says.
    #[field(hint = Template)]
    pub text: Name,
    /// How long it waits.
    #[field(default = 0.5, min = 0.0, max = 60.0, unit = "s")]
    pub delay: f32,
    /// Whether it shows.
    #[field(runtime)]
    pub shown: bool,
    /// The updates for which it has been pointed at, up to its delay. 0 while it is not.
    #[field(runtime, local, name = "_waited", min = 0.0, max = 1e6)]
    pub(crate) waited: i64,
}
