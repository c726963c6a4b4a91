//! A designer's `.wgsl` file: checked, with its parameters found, and turned into what the renderer compiles.

mod compile;
mod fault;
mod habits;
mod params;
mod parse_errors;
mod portability;
mod rewrite;
mod tokens;
mod type_errors;

pub use compile::Shader;
