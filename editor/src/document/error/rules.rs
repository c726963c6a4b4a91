//! Errors of edits to rules and their states.

use weft_engine::prelude::Name;

/// Why a list of rules was not changed.
#[derive(Debug, thiserror::Error)]
pub enum RuleEditError {
    #[error("That rule no longer exists")]
    Missing,
    #[error("There are no rules to make a component from")]
    NoRules,
    #[error("This rule comes from {0}. Change it there, or switch it off here")]
    Inherited(String),
    #[error("This state comes from the rules of {0}. Rename it there")]
    InheritedState(String),
    #[error("{0} is ready-made. Customise it to change its rules")]
    ReadyMade(Name),
    #[error("It needs a name that neither starts nor ends with a blank")]
    InvalidName,
    #[error("A rule here, or in something that inherits from here, is called {0} already")]
    NameTaken(Name),
    #[error("There is a state {0} already")]
    StateTaken(Name),
}
