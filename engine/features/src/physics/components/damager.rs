//! The `damager` component. Physics reads it to let a blast touch scenery; `logic::damager` deals the damage.

use weft_data::schema::Name;
use weft_derive::Component;

use super::collider::Collider;

/// Sends `damage` once for each touch, and again when the victim's recovery ends while they still touch.
/// It never hurts its own ancestors. A sensor that is spawned or switched on, such as a blast, also hurts what is fixed.
#[derive(Component, Clone)]
#[component(group = "Logic", requires(Collider))]
pub struct Damager {
    /// How much health each hit takes.
    #[field(default = 1.0, min = 0.0)]
    pub amount: f32,
    /// It hurts only entities with this tag; with none, anything.
    #[field(hint = Tag)]
    pub to_tag: Name,
}
