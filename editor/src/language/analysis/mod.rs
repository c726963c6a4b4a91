//! Works out what each token of a script refers to, and what it holds. Each file builds only on those before it in this
//! order: `code`, `declarations`, `types`, `engine_messages`, `referent`, `members`, `infer`, `expected`, `names`.

mod code;
mod declarations;
mod engine_messages;
mod expected;
mod infer;
mod members;
mod names;
mod referent;
mod types;

pub use code::{CallTokens, ScriptCode};
pub use declarations::{Declaration, DeclarationKind, declarations};
pub use engine_messages::engine_message;
pub use infer::ScriptAnalysis;
pub use members::{member, member_names, sampled_kind};
pub use referent::Referent;
pub use types::{InferredType, accepts};
