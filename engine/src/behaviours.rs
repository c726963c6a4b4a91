//! The ready-made behaviours: the schemas and scripts in this crate's folder `behaviours/`, which `build.rs` lists.

use weft_sim::Registry;

/// The name, the schema and the script of each.
const BEHAVIOURS: &[(&str, &str, Option<&str>)] = include!(concat!(env!("OUT_DIR"), "/behaviours.rs"));

pub(crate) fn plugin(registry: &mut Registry) {
    for (name, schema, script) in BEHAVIOURS {
        registry.behaviour(name, schema, *script);
    }
}
