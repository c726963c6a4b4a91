//! A designer's `.wgsl` file: checked, with its parameters found, and turned into what the renderer compiles.

mod compile;
mod fault;
mod params;
mod portability;
mod rewrite;
mod tokens;

pub use compile::Shader;
