//! Pairs each `pressed` message with exactly one `released`. A world can miss a release while it is paused below
//! another, loaded or restarted, or when the seat leaves. So each world, and the entity `game`, tracks its open
//! presses.

use std::collections::BTreeSet;

use weft_data::schema::Name;

/// The seat and action of each `pressed` that has had no `released` yet.
pub(crate) type Presses = BTreeSet<(u8, Name)>;

/// A `pressed` or `released` message to broadcast.
pub(crate) struct InputEvent {
    pub seat: u8,
    pub action: Name,
    pub is_down: bool,
    /// Whether the top world's own entities receive it.
    pub is_for_world: bool,
    /// Whether `game` and its children receive it. They are in every world, so their open presses can differ.
    pub is_for_game: bool,
}
