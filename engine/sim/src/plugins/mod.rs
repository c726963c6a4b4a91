//! How plugins declare components, handlers and systems, and the state that their code is given when it runs.

pub(crate) mod component_setup;
mod declared_names;
mod program;
mod registry;
pub(crate) mod render_context;
pub(crate) mod resources;
pub(crate) mod scene_state;
pub(crate) mod spatial;
pub(crate) mod system_setup;
pub(crate) mod types;
