//! The slot that a player last used, for a Continue button.

use weft_data::schema::Name;
use weft_derive::Component;

/// The slot that was last saved or loaded, which is kept as a setting. Put it on `game`.
#[derive(Component, Clone)]
#[component(group = "Worlds", keep = Settings)]
#[non_exhaustive]
pub struct LastSave {
    /// The slot's name. It may have been deleted since.
    #[field(advanced)]
    pub slot: Name,
}
