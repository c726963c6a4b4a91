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

/// ``; did you mean `x`?`` for the candidate nearest to `written`, or nothing if none is near.
pub fn suggestion(written: &str, candidates: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MAX_COMPARED_BYTES: usize = 256;
    if written.len() > MAX_COMPARED_BYTES {
        return String::new();
    }
    let tolerance = written.chars().count().div_ceil(3).max(2);
    let written = written.to_lowercase();
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let forgot_folder = candidate.strip_suffix(&written).is_some_and(|folder| folder.ends_with('/'));
        if forgot_folder { 1 } else { strsim::osa_distance(&written, &candidate) }
    };
    let scored = candidates.into_iter().map(|candidate| (distance(candidate.as_ref()), candidate));
    let nearest = scored.filter(|(distance, _)| *distance <= tolerance).min_by_key(|(distance, _)| *distance);
    nearest.map(|(_, name)| format!("; did you mean `{}`?", name.as_ref())).unwrap_or_default()
}
