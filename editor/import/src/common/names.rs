//! Turns other tools' names, which may repeat and contain anything, into valid and unique Weft names.
//! A second import finds its earlier files and fields by these names, so the rules must stay as they are.

use std::collections::HashMap;

const MAX_FILE_NAME_CHARS: usize = 80;

/// A path segment that cannot lead out of its folder.
/// Unlike `sanitize-filename`, this replaces all punctuation but `_`, `-` and `.`, and keeps Windows' device names.
pub fn file_name(name: &str) -> String {
    let name: String = name
        .chars()
        .take(MAX_FILE_NAME_CHARS)
        .map(|letter| if letter.is_alphanumeric() || " _-.".contains(letter) { letter } else { '_' })
        .collect();
    match name.trim_matches(['.', ' ']) {
        "" => "unnamed".into(),
        trimmed => trimmed.into(),
    }
}

/// An ASCII identifier in snake case: `Max HP` and `maxHP` become `max_hp`.
/// Unlike `heck`, this starts a word only after a lowercase letter or a separator: `HPBar` becomes `hpbar`.
pub fn field_name(name: &str) -> String {
    let mut result = String::new();
    let mut previous = '_';
    for letter in name.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }) {
        if letter.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            result.push('_');
        }
        if letter != '_' || previous != '_' {
            result.push(letter.to_ascii_lowercase());
        }
        previous = letter;
    }
    let result = result.trim_end_matches('_');
    if result.starts_with(|first: char| first.is_ascii_lowercase()) { result.into() } else { format!("n{result}") }
}

/// Hands out names that differ in more than letter case.
#[derive(Default)]
pub struct UniqueNames {
    /// For each name in use, in lowercase, the last number that was tried as its suffix.
    last_suffixes: HashMap<String, usize>,
}

impl UniqueNames {
    /// Returns `wanted`, or `wanted_2`, `wanted_3` and so on if that name is in use.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.last_suffixes.contains_key(&name.to_lowercase()) {
            let suffix = self.last_suffixes.entry(wanted.to_lowercase()).or_default();
            *suffix += 1;
            name = format!("{wanted}_{suffix}");
        }
        self.last_suffixes.insert(name.to_lowercase(), 1);
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imported_names_keep_their_spelling() {
        let fields = ["Max HP", "maxHP", "HPBar", "level1Boss", "2nd", "café"].map(field_name);
        assert_eq!(fields, ["max_hp", "max_hp", "hpbar", "level1boss", "n2nd", "caf"]);
        assert_eq!(["../a (1)", "café", ".."].map(file_name), ["_a _1_", "café", "unnamed"]);
        let mut names = UniqueNames::default();
        assert_eq!(["a", "a_2", "A", "a"].map(|name| names.claim(name)), ["a", "a_2", "A_3", "a_4"]);
    }
}
