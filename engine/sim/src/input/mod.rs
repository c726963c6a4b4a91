//! Player input as named actions. Keys, pads and their bindings belong to `weft-devices`.

pub(crate) mod actions;
pub(crate) mod fingers;
mod hold;
pub(crate) mod kept;
pub(crate) mod presses;
pub(crate) mod seats;
pub(crate) mod uses;
