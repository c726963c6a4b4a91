//! The rules tab: the rules of a type, an instance or a component as sentences, and their states as a graph.
//! `phrases` and `sentence` word a rule, `choices` and `word_list` offer what a word can become, and `card` draws it.

mod card;
mod choices;
mod graph;
mod phrases;
mod request;
mod sentence;
mod summary;
mod tab;
mod toolbar;
mod word_list;

pub use summary::show_summary;
pub use tab::{RulesTab, title};
