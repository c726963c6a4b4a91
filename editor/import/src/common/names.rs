//! Turns other tools' names, which may repeat and contain anything, into valid and distinct Weft names.
//! A second import finds its earlier files and fields by these names, so the rules must stay as they are.
//!
//! A name keeps its own script wherever Weft allows that. Where a name outside ASCII loses something, it ends in a
//! mark that is made from the whole name, so it stays distinct whichever other names there are, in whatever order.

use std::collections::HashMap;

use any_ascii::{any_ascii, any_ascii_char};
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};
use weft_content::{is_scratch_name, nfc};

const MAX_FILE_NAME_CHARS: usize = 80;
/// Leaves room for a number and for an ending such as `.tileset.json` in the 199 bytes that the editor allows.
const MAX_FILE_NAME_BYTES: usize = 160;
/// The most that an identifier keeps of a transliteration, which can be many times as long as its name.
const MAX_TRANSLITERATION_BYTES: usize = 48;
const MARK_LENGTH: usize = 4;

/// A path segment that every system can hold, and that cannot lead out of its folder.
/// Unlike `sanitize-filename`, this replaces all ASCII punctuation but `_`, `-` and `.`, and drops no name.
pub fn file_name(name: &str) -> String {
    let name = nfc(name);
    let is_safe = |letter: char| match letter.is_ascii() {
        true => letter.is_ascii_alphanumeric() || " _-.".contains(letter),
        false => is_visible(letter),
    };
    let safe: String = name.chars().map(|letter| if is_safe(letter) { letter } else { '_' }).collect();
    let shortened = |spare: usize| {
        let start = prefix(&safe, MAX_FILE_NAME_CHARS - spare, MAX_FILE_NAME_BYTES - spare);
        match start.trim_matches(['.', ' ']) {
            "" => "unnamed".into(),
            trimmed => avoid_device_name(trimmed),
        }
    };
    match shortened(0) {
        whole if name.is_ascii() || whole == name => whole,
        _ => format!("{}-{}", shortened(MARK_LENGTH + 2), mark(&name)),
    }
}

/// A [`file_name`] for a folder, which Weft would skip if it ended as a backup does.
pub fn folder_name(name: &str) -> String {
    let name = file_name(name);
    if is_scratch_name(&name) { name + "_" } else { name }
}

/// An ASCII identifier in snake case, as a field or a terrain needs: `Max HP` and `maxHP` become `max_hp`.
/// Other scripts are transliterated and marked, since many names sound alike. [`field_help`] keeps the name itself.
pub fn field_name(name: &str) -> String {
    let name = nfc(name);
    if is_plain(&name) {
        return snake_case(&name);
    }
    // These stand for letters such as the soft sign, and part no words.
    let spelt = any_ascii(&name).replace(['\'', '`'], "");
    format!("{}_{}", snake_case(prefix(&spelt, usize::MAX, MAX_TRANSLITERATION_BYTES)), mark(&name))
}

/// The help of a field or a component: the name that [`field_name`] could not keep, and then the source's own `help`.
pub fn field_help(name: &str, help: Option<&str>) -> Option<String> {
    let name = nfc(name);
    match help.filter(|help| !help.is_empty()) {
        help if is_plain(&name) => help.map(str::to_owned),
        Some(help) => Some(format!("{name}: {help}")),
        None => Some(name.into()),
    }
}

/// A [`field_name`] that can also name a file, as a component's name must.
pub fn component_name(name: &str) -> String {
    match field_name(name) {
        long if long.len() > MAX_FILE_NAME_BYTES => format!("{}_{}", &long[..MAX_FILE_NAME_CHARS], mark(name)),
        device if is_device_name(&device) => device + "_data",
        plain => plain,
    }
}

/// An entity's id, which may have the letters and digits of any script: `Земля 2` becomes `Земля_2`.
/// An ASCII name becomes a [`field_name`].
pub fn id_name(name: &str) -> String {
    let name = nfc(name);
    if name.is_ascii() {
        return field_name(&name);
    }
    let is_allowed = |letter: &char| letter.is_alphanumeric() || "_-".contains(*letter);
    let mut id = String::new();
    for letter in name.chars() {
        if is_allowed(&letter) {
            id.push(letter);
        } else {
            id.extend(any_ascii_char(letter).chars().map(|spelt| if is_allowed(&spelt) { spelt } else { '_' }));
        }
    }
    if id == name.replace(' ', "_") { id } else { format!("{}_{}", id.trim_matches('_'), mark(&name)) }
}

/// A tag, which may be any text: `вода` and `C++` stay as they are. ASCII words become a [`field_name`], so
/// `Deep Water` and `deep_water` are two spellings of one tag.
pub fn tag_name(name: &str) -> String {
    let name = nfc(name);
    let has_symbol = name.contains(|letter| "!#$%&*+<=>?@^|~".contains(letter));
    if is_plain(&name) && !has_symbol && name.trim_matches('-') == name {
        return snake_case(&name);
    }
    // A leading `-` would remove the tag.
    let kept = name.replace(char::is_control, " ");
    let kept = kept.trim_start_matches(|letter: char| letter == '-' || letter.is_whitespace()).trim_end();
    if kept == name { kept.into() } else { format!("{kept}_{}", mark(&name)) }
}

/// What two names have in common if some file system takes them for one: `Straße` and `STRASSE`, or both forms of `é`.
pub fn folded(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    nfc(&nfc(name).to_lowercase().to_uppercase().to_lowercase()).into()
}

/// Whether [`snake_case`] leaves the name recognisable.
fn is_plain(name: &str) -> bool {
    name.is_ascii() && (name.is_empty() || name.contains(|letter: char| letter.is_ascii_alphanumeric()))
}

/// False for blanks, controls, marks of direction, and the unassigned characters that macOS refuses.
fn is_visible(letter: char) -> bool {
    !matches!(letter.general_category_group(), GeneralCategoryGroup::Separator | GeneralCategoryGroup::Other)
}

/// Unlike `heck`, this starts a word only after a lowercase letter or a separator: `HPBar` becomes `hpbar`.
fn snake_case(name: &str) -> String {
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

/// A digit and three letters or digits that stand for the name. The digit keeps the mark from reading as a word.
pub fn mark(name: &str) -> String {
    let mut hash = xxhash_rust::xxh3::xxh3_64(name.as_bytes());
    let digit = |index: usize| {
        let radix = if index == 0 { 10 } else { 36 };
        let value = hash % u64::from(radix);
        hash /= u64::from(radix);
        char::from_digit(value as u32, radix)
    };
    (0..MARK_LENGTH).filter_map(digit).collect()
}

fn prefix(text: &str, max_chars: usize, max_bytes: usize) -> &str {
    let ends = text.char_indices().map(|(start, letter)| start + letter.len_utf8());
    &text[..ends.take(max_chars).take_while(|end| *end <= max_bytes).last().unwrap_or(0)]
}

/// Windows reads a name up to its first dot, so `COM1.x` becomes `COM1_.x`.
fn avoid_device_name(name: &str) -> String {
    let (stem, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
    if is_device_name(stem.trim_end()) { format!("{stem}_{rest}") } else { name.into() }
}

fn is_device_name(stem: &str) -> bool {
    let stem = stem.to_ascii_lowercase();
    let port = stem.strip_suffix(|last: char| last.is_ascii_digit() || "¹²³".contains(last));
    matches!(stem.as_str(), "con" | "prn" | "aux" | "nul") || matches!(port, Some("com" | "lpt"))
}

/// Hands out names that differ in more than letter case and Unicode form.
#[derive(Default)]
pub struct UniqueNames {
    /// For each name in use, [`folded`], the last number that was tried as its suffix.
    last_suffixes: HashMap<String, usize>,
}

impl UniqueNames {
    /// Returns `wanted`, or `wanted_2`, `wanted_3` and so on if that name is in use.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.last_suffixes.contains_key(&folded(&name)) {
            let suffix = self.last_suffixes.entry(folded(wanted)).or_default();
            *suffix += 1;
            name = format!("{wanted}_{suffix}");
        }
        self.last_suffixes.insert(folded(&name), 1);
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ascii_names_keep_their_spelling() {
        let fields = ["Max HP", "maxHP", "HPBar", "level1Boss", "2nd"].map(field_name);
        assert_eq!(fields, ["max_hp", "max_hp", "hpbar", "level1boss", "n2nd"]);
        assert_eq!(["../a (1)", "café", ".."].map(file_name), ["_a _1_", "café", "unnamed"]);
        let mut names = UniqueNames::default();
        assert_eq!(["a", "a_2", "A", "a"].map(|name| names.claim(name)), ["a", "a_2", "A_3", "a_4"]);
    }
}
