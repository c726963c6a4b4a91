//! Ready-made movers on top of physics: lifts, crushers, falling platforms and walks to a point.

pub(crate) mod crusher;
pub(crate) mod elevator;
pub(crate) mod fall;
pub(crate) mod heroes;
pub(crate) mod move_to;
mod track;
pub(crate) mod walker;
