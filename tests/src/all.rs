//! Tests of Weft as its users meet it: content in, behaviour out.

mod engine;
mod support;
