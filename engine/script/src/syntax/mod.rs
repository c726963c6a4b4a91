//! From a script's text to its syntax tree. Rhai's parser does the parsing, and no other folder names Rhai.

mod errors;
mod lower;
mod parse;
mod tree;

pub use parse::parse;
pub use tree::{
    BinaryOp, CasePattern, ChainStep, ChainStepKind, CompareOp, ConstantDef, Expr, ExprKind, FunctionDef, Identifier,
    Literal, ScriptTree, SourcePosition, SwitchArm, SwitchCase, UnaryOp,
};
