//! Plans a frame: for each of its passes the lights, the items with their halos, and the effects on the view.

mod context;
mod effects;
mod flatten;
mod frame;
mod halos;
mod instances;
mod items;
mod lights;
mod looks;
mod projection;
mod scratch;

pub use context::PlanContext;
pub use frame::plan_frame;
