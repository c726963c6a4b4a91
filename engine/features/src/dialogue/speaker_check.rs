//! Warns of a speaker or a mood that is one slip away from an entry of `speakers`.

use std::collections::BTreeSet;

use weft_content::{Content, Diagnostic};
use weft_data::schema::{Component as _, Name};

use super::components::SpeakerList;

/// The check runs at each edit, so a larger world is searched only to confirm a warning.
const MAX_SEARCHED_ENTITIES: usize = 2000;
/// Shorter words that differ by a letter are most likely different words.
const MIN_LETTERS: usize = 4;

pub(super) fn check_speakers(content: &Content) -> Vec<Diagnostic> {
    if content.stories().next().is_none() || content.component_file(SpeakerList::NAME).is_some() {
        return Vec::new();
    }
    let found = misspelt(content, MAX_SEARCHED_ENTITIES);
    if found.is_empty() { found } else { misspelt(content, usize::MAX) }
}

/// `most` is the size of the largest world whose speakers count.
fn misspelt(content: &Content, most: usize) -> Vec<Diagnostic> {
    let worlds = content.worlds.values().map(|world| &world.entities).filter(|entities| entities.len() <= most);
    let placed = worlds.flat_map(|entities| entities.values()).chain(content.game.entities.values());
    let of_types = content.types.values().filter_map(|own| own.blueprint.components.get(SpeakerList::NAME));
    let lists = placed.filter_map(|spec| spec.component(SpeakerList::NAME)).chain(of_types);
    let looks = lists.flat_map(|record| SpeakerList::from_record(record).list);
    let known: BTreeSet<(Name, Name)> = looks.map(|look| (look.name.trim().into(), look.mood.trim().into())).collect();

    let mut found = Vec::new();
    for phrase in content.stories().flat_map(|story| &story.phrases) {
        if let (Some(speaker), [name]) = (&phrase.speaker, &phrase.segments[..]) {
            found.extend(doubt(&known, name, &speaker.mood).map(|cause| phrase.place.warning(cause)));
        }
    }
    found
}

fn doubt(known: &BTreeSet<(Name, Name)>, name: &str, mood: &str) -> Option<String> {
    let is_same = |one: &str, other: &str| one.to_lowercase() == other.to_lowercase();
    let own = Vec::from_iter(known.iter().filter(|(other, _)| is_same(other, name)));
    let Some((listed, _)) = own.first() else {
        let (near, _) = known.iter().find(|(other, _)| is_slip(name, other))?;
        return Some(format!("`speakers` has no `{name}`; did you mean `{near}`? If not, add an entry"));
    };
    if name.starts_with(char::is_lowercase) && own.iter().all(|(other, _)| other.starts_with(char::is_uppercase)) {
        return Some(format!("the name shows as `{name}`; did you mean `{listed}`, as in `speakers`?"));
    }
    let is_listed = own.iter().any(|(_, other)| is_same(other, mood));
    let (_, near) = own.iter().find(|(_, other)| !is_listed && is_slip(mood, other))?;
    Some(format!("`speakers` has no mood `{mood}` for {name}; did you mean `{near}`? If not, add an entry"))
}

/// Whether one letter after the first is added, left out, changed, or swapped with the next.
fn is_slip(written: &str, known: &str) -> bool {
    let [one, other] = [written, known].map(|word| Vec::from_iter(word.to_lowercase().chars()));
    let start = one.iter().zip(&other).take_while(|(one, other)| one == other).count();
    let end =
        one[start..].iter().rev().zip(other[start..].iter().rev()).take_while(|(one, other)| one == other).count();
    let rests = [&one[start..one.len() - end], &other[start..other.len() - end]];
    let is_near = match rests {
        [[first, second], swapped] => swapped == [*second, *first],
        [one, other] => one.len() <= 1 && other.len() <= 1,
    };
    // `Guard 2` and `Guard B` are other guards.
    let is_numbered =
        rests.concat().iter().any(|letter| letter.is_numeric()) || one[..start].ends_with(&[' ']) && end == 0;
    is_near && !is_numbered && start > 0 && one.len().max(other.len()) >= MIN_LETTERS
}
