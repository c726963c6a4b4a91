//! Removes what the source has dropped, unless the designer has changed it or something still uses it.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::prelude::{Name, Value};

use super::clashes::{ClashSide, ImportClash, ImportFindings, entity_words, file_words};
use super::matching::id_of;
use super::merging::{json_root, still_used};
use super::names::symbol_of;
use super::placement::{FileOwner, ImportHistory};
use super::record::MadeContent;
use crate::document::edits::Draft;
use crate::document::error::Edited;
use crate::document::mentions::{MentionRole, Symbol, SymbolKind};
use crate::document::model::Model;
use crate::document::plain;

/// The files that use each of `symbols`.
fn users_of(model: &Model, symbols: &BTreeSet<Symbol>) -> BTreeMap<Symbol, BTreeSet<Name>> {
    let mut users = BTreeMap::<_, BTreeSet<_>>::new();
    let found =
        model.all_mentions(|mention| mention.role != MentionRole::Definition && symbols.contains(&mention.symbol));
    for (file, mentions) in found {
        for mention in mentions {
            users.entry(mention.symbol).or_default().insert(file.path().clone());
        }
    }
    users
}

/// Puts back the removed entities that a door, a link, a script or a playtest still names.
pub(super) fn keep_used_entities(
    draft: &mut Draft,
    mut removed: BTreeMap<Name, Vec<Value>>,
    findings: &mut ImportFindings<'_>,
) -> Edited {
    let before = draft.model.clone();
    removed.retain(|_, entities| !entities.is_empty());
    while !removed.is_empty() {
        draft.refresh();
        let model = draft.model.clone();
        // A use that does not say its world means this entity if no other has the id.
        let symbols_of = |path: &Name, entity: &Value| {
            let id = id_of(entity).unwrap_or_default();
            let is_elsewhere = model.worlds.values().any(|world| world.entities.contains_key(id));
            let worlds = [Some(symbol_of(path).name), (!is_elsewhere).then(Name::default)];
            Vec::from_iter(worlds.into_iter().flatten().map(|world| SymbolKind::Id(world).named(id)))
        };
        let all =
            removed.iter().flat_map(|(path, entities)| entities.iter().flat_map(|entity| symbols_of(path, entity)));
        let users = users_of(&model, &all.collect());
        if users.is_empty() {
            break;
        }
        for (path, entities) in &mut removed {
            let is_used = |entity: &mut Value| symbols_of(path, entity).iter().any(|symbol| users.contains_key(symbol));
            for entity in entities.extract_if(.., is_used) {
                let what = entity_words(&before, &symbol_of(path).name, id_of(&entity).unwrap_or_default(), None);
                findings.notes.push(still_used(&what));
                plain::items(draft.at(path, &plain::steps(["entities"]))?).push(entity);
            }
        }
        removed.retain(|_, entities| !entities.is_empty());
    }
    Ok(())
}

/// Removes the dropped files and `fields` that can go. Returns the dropped files that stay and that no other import has.
pub(super) fn prune<'a>(
    draft: &mut Draft,
    history: &ImportHistory<'a>,
    fields: &[(Name, Symbol)],
    findings: &mut ImportFindings<'_>,
) -> Edited<Vec<FileOwner<'a>>> {
    let Some(old) = history.old else {
        return Ok(Vec::new());
    };
    let paired: BTreeSet<_> = history.pairs.values().collect();
    let mut kept = Vec::new();
    let mut going = BTreeMap::new();
    for key in old.record.files.keys().filter(|key| !paired.contains(key)) {
        let (owner, path) = (FileOwner { version: old, key }, old.path_of(key));
        let Some(file) = draft.model.files.get(&path).filter(|_| history.sharers(&path).is_empty()) else { continue };
        let symbol = symbol_of(&path);
        let is_changed = MadeContent::of(file) != Some(owner.content()) || draft.model.own_files(&symbol).len() > 1;
        let asks = symbol.kind == SymbolKind::World && !owner.made().is_dropped;
        let clash = || ImportClash::of_deleted_file(&path, ClashSide::Mine, [owner.content().json(), json_root(file)]);
        if !is_changed || asks && findings.decide(clash()) == ClashSide::Theirs {
            going.insert(path, owner);
            continue;
        }
        if !asks && !owner.made().is_dropped {
            findings
                .notes
                .push(format!("{} is gone from the source, but stays, since you have changed it", file_words(&path)));
        }
        kept.push(owner);
    }
    if going.is_empty() && fields.is_empty() {
        return Ok(kept);
    }
    draft.refresh();
    let model = draft.model.clone();
    let symbols =
        going.keys().map(|path| symbol_of(path)).chain(fields.iter().map(|(_, field)| field.clone())).collect();
    let mut users = users_of(&model, &symbols);
    // A path is a use in any kind of file.
    for file in model.files.iter() {
        let texts = json_root(file).into_iter().flat_map(plain::walk).filter_map(Value::as_text);
        for path in texts.filter(|text| text.starts_with("assets/") && going.contains_key(*text)) {
            users.entry(symbol_of(path)).or_default().insert(file.path().clone());
        }
    }
    let is_used = |symbol: &Symbol, going: &BTreeMap<Name, FileOwner<'a>>| {
        users.get(symbol).is_some_and(|files| files.iter().any(|file| !going.contains_key(file)))
    };
    while let Some(path) = going.keys().find(|path| is_used(&symbol_of(path), &going)).cloned() {
        if going.get(&path).is_some_and(|owner| !owner.made().is_dropped) {
            findings.notes.push(still_used(&file_words(&path)));
        }
        kept.extend(going.remove(&path));
    }
    for (path, field) in fields {
        if is_used(field, &going) {
            findings.notes.push(still_used(&format!("The field `{field}`")));
        } else {
            draft.set_member(path, &plain::steps(["fields"]), &field.name, None)?;
        }
    }
    for path in going.keys() {
        draft.put(path, None);
    }
    Ok(kept)
}
