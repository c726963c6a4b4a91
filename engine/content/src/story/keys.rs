//! The keys by which phrases are translated. One follows from its line's words until an `#id:` tag pins it.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use super::compiled::{InkStory, StoryPhrase};
use super::scan::{blank_ink_comments, find_divert, lines_with_offsets};
use crate::diagnostic::Diagnostic;
use crate::strings::is_valid_key;

const WORDS_IN_KEY: usize = 4;

/// The Latin words of `text` in small letters, with no accents.
fn plain_words(text: &str) -> Vec<String> {
    let is_kept = |letter: &char| letter.is_ascii_alphanumeric() || matches!(letter, ' ' | '-');
    let plain: String = text.nfd().filter(is_kept).collect::<String>().to_lowercase();
    plain.split([' ', '-']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn short_hash(text: &str) -> String {
    format!("{:06x}", xxh3_64(text.nfc().collect::<String>().as_bytes()) >> 40)
}

fn has_words(phrase: &StoryPhrase) -> bool {
    phrase.segments.iter().any(|segment| segment.contains(char::is_alphabetic))
}

fn speaker_key(name: &str) -> String {
    let words = plain_words(name);
    let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == ' ');
    let parts = std::iter::once("speaker".to_owned()).chain(words).chain((!is_plain).then(|| short_hash(name)));
    Vec::from_iter(parts).join("-")
}

/// Gives keys to the phrases of one line. The first has `id`, or else a key made of the line's words, and the others
/// count up from there.
pub(super) fn give_keys(phrases: &mut [StoryPhrase], id: Option<&str>) {
    let whole = Vec::from_iter(phrases.iter().map(|phrase| phrase.segments.join("{}"))).join("\n");
    let mut base = id.map(str::to_owned);
    let mut count = 0;
    for phrase in phrases.iter_mut().filter(|phrase| has_words(phrase)) {
        if phrase.speaker.is_some() {
            phrase.key = speaker_key(&phrase.segments.concat()).into();
            continue;
        }
        let base = base.get_or_insert_with(|| {
            let mut words = plain_words(&phrase.segments.join(" "));
            words.truncate(WORDS_IN_KEY);
            if !words.first().is_some_and(|first| is_valid_key(first)) {
                words.insert(0, "line".into());
            }
            format!("{}-{}", words.join("-"), short_hash(&whole))
        });
        count += 1;
        phrase.needs_id = count == 1 && id.is_none();
        phrase.key = if count == 1 { base.as_str().into() } else { format!("{base}-{count}").into() };
    }
}

/// Warns of each line that has the `#id:` of a line with other words, as a copied one does.
pub(super) fn shared_keys(phrases: &[StoryPhrase]) -> Vec<Diagnostic> {
    let mut first_users = BTreeMap::new();
    let mut warnings = Vec::new();
    for phrase in phrases.iter().filter(|phrase| !phrase.key.is_empty() && phrase.speaker.is_none()) {
        let first = *first_users.entry(&phrase.key).or_insert(phrase);
        if first.segments != phrase.segments {
            warnings.push(phrase.place.warning(format!(
                "{}:{} has the id `{}` too, so both would get one translation; remove this one",
                first.place.file, first.place.line, phrase.key
            )));
        }
    }
    warnings
}

/// `text`, which is that of the story's file at `path`, with the key of each line written into it as an `#id:` tag.
/// No key changes by that.
pub fn pin_story_keys(story: &InkStory, path: &str, text: &str) -> String {
    let unpinned = story.phrases.iter().filter(|phrase| phrase.needs_id && phrase.place.file == path);
    let keys: BTreeMap<_, _> = unpinned.map(|phrase| (phrase.place.line, &phrase.key)).collect();
    let mut pinned = String::new();
    let mut copied = 0;
    for (index, (start, line)) in lines_with_offsets(&blank_ink_comments(text)).into_iter().enumerate() {
        if let Some(key) = keys.get(&(index + 1)) {
            let end = start + line[..find_divert(line).unwrap_or(line.len())].trim_end().len();
            pinned += &format!("{} #id:{key}", &text[copied..end]);
            copied = end;
        }
    }
    pinned + &text[copied..]
}
