//! What every kind of work in the window relies on: copying, help, fast typing, choosing files, and plain words.

mod browsing;
mod copying;
mod help;
mod hidden;
mod lights_and_shapes;
mod typing_ahead;
mod words;
