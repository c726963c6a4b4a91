//! The reach of a behaviour, as the viewport shows it.
