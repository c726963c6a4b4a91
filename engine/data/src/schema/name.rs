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

/// Words that other tools use, each with the one that is used here.
const SYNONYMS: [(&str, &str); 8] = [
    ("duration", "seconds"),
    ("secs", "seconds"),
    ("time", "seconds"),
    ("to", "value"),
    ("loop", "forever"),
    ("easing", "ease"),
    ("ping_pong", "yoyo"),
    ("reverse", "backwards"),
];

/// The words of a name such as `easeOutQuad` or `ease-out`, in small letters and without `ease`.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() {
            spaced.push('_');
        }
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(['_', '-', ' ']).filter(|word| !["", "ease"].contains(word)).map(String::from).collect()
}

/// Whether `name` has these words in any order. An easing that lacks its ending is most often meant to end in `_out`.
fn has_words(name: &str, words: &[String]) -> bool {
    let is_made_of = |name: &str| {
        name.split('_').count() == words.len() && words.iter().all(|word| name.split('_').any(|own| own == word))
    };
    is_made_of(name) || matches!(words, [word] if word != "in" && name.strip_suffix("_out") == Some(word.as_str()))
}

/// ``; did you mean `x`?`` for the candidate nearest to `written`, or nothing if none is near.
pub fn suggestion(written: &str, candidates: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MAX_COMPARED_BYTES: usize = 256;
    if written.len() > MAX_COMPARED_BYTES {
        return String::new();
    }
    let tolerance = written.chars().count().div_ceil(3).max(2);
    let words = words_of(written);
    let written = written.to_lowercase();
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let forgot_folder = candidate.strip_suffix(&written).is_some_and(|folder| folder.ends_with('/'));
        let is_synonym = SYNONYMS.contains(&(written.as_str(), candidate.as_str()));
        // In halves of a letter, so that another wording counts as nearer than any slip.
        if candidate == written {
            0
        } else if is_synonym || has_words(&candidate, &words) {
            1
        } else {
            2 * if forgot_folder { 1 } else { strsim::osa_distance(&written, &candidate) }
        }
    };
    let scored = candidates.into_iter().map(|candidate| (distance(candidate.as_ref()), candidate));
    let nearest = scored.filter(|(distance, _)| *distance <= 2 * tolerance).min_by_key(|(distance, _)| *distance);
    nearest.map(|(_, name)| format!("; did you mean `{}`?", name.as_ref())).unwrap_or_default()
}
