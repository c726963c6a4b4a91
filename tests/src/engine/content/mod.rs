//! Reading, resolving and reloading a project.

mod fuzz;
mod limits;
mod reload;
mod resolving;
mod spellings;
mod watching;
