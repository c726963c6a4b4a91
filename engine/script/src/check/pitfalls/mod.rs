//! Finds code whose names are all sound, but which cannot do what it seems to say.

mod cells;
mod lost_values;
mod mismatches;
mod motion;
