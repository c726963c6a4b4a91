//! The strings that name things, and maps keyed by them.

/// A short immutable string that is cheap to clone.
pub type Name = smol_str::SmolStr;

/// Values by name, in insertion order. The hasher is fast, and the same on every run.
pub type NameMap<T> = indexmap::IndexMap<Name, T, foldhash::fast::FixedState>;

/// Whether `name` may name a component, field, message or action.
pub fn is_valid_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.chars().all(|letter| matches!(letter, 'a'..='z' | '0'..='9' | '_'))
}
