//! Reading, resolving and reloading a project.

mod fuzz;
mod limits;
mod named_files;
mod reload;
mod resolving;
mod spellings;
mod tables;
mod versions;
mod watching;
