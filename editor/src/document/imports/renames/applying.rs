//! Carries out the source's renames in the project, in an order in which each new name is free.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::prelude::{Name, Value};

use super::finding::{RenameFinder, has_symbol};
use crate::document::edits::Draft;
use crate::document::error::{EditError, Edited, RenameError};
use crate::document::imports::clashes::{file_words, kind_word};
use crate::document::imports::names::{key_of, marked, numbered};
use crate::document::imports::summary::{ChangeCounts, CountedChange};
use crate::document::imports::version::map_name;
use crate::document::mentions::{Symbol, SymbolKind, SymbolUse};
use crate::document::model::Model;
use crate::document::plain;
use crate::document::rename::{IdChange, UncertainUses};

/// One rename in the project.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct RenameStep {
    symbol: Symbol,
    to: Name,
    /// It only frees its name for another step.
    makes_way: bool,
}

/// A thing keeps its name if the designer has chosen that, if another import shares it, or if it cannot be renamed.
/// Returns the new names of what the designer has deleted, by the source's old names.
pub(super) fn rename_in_project(
    draft: &mut Draft,
    finder: &RenameFinder<'_>,
    counts: &mut ChangeCounts,
    notes: &mut Vec<String>,
) -> Edited<BTreeMap<Symbol, Name>> {
    let (mut steps, mut deleted) = (Vec::new(), BTreeMap::new());
    for (old, to) in &finder.renames.symbols {
        let symbol = finder.old.names.symbol(old);
        if symbol.name != old.name || finder.is_shared(&symbol) {
            continue;
        }
        if has_symbol(&draft.model, &symbol) {
            steps.push(RenameStep { symbol, to: to.clone(), makes_way: finder.displaced.contains(old) });
        } else {
            deleted.insert(old.clone(), to.clone());
        }
    }
    let mut runs = runs_of(&draft.model, join_worlds(&draft.model, steps));
    // The steps name their owners as those are called now.
    runs.sort_by_key(|run| match run[0].symbol.kind {
        SymbolKind::Case(_) => 0,
        SymbolKind::Field(_) | SymbolKind::Id(_) => 1,
        _ => 2,
    });
    let mut layers = BTreeSet::new();
    for run in runs {
        let real = || run.iter().filter(|step| !step.makes_way);
        let mut trial = Draft::new(draft.model.clone());
        match run.iter().map(|step| carry_out(&mut trial, step)).collect::<Edited<Vec<_>>>() {
            Ok(uncertain) => {
                let changes = trial.finish();
                draft.take_over(trial.model, changes);
                for RenameStep { symbol, to, .. } in real() {
                    if !matches!(symbol.kind, SymbolKind::Id(_)) || layers.insert(to.clone()) {
                        counts.add(Some(CountedChange::Renamed), noun_of(symbol));
                    }
                }
                notes.extend(run.iter().zip(uncertain).filter_map(|(step, uses)| note_on_scripts(step, &uses)));
            }
            // This passes once the file is mended, whereas a name that is kept now stays for good.
            Err(error @ EditError::Rename(RenameError::InvalidJson(_) | RenameError::InvalidScript(_))) => {
                return Err(error);
            }
            Err(error) => notes.extend(real().next_back().map(|RenameStep { symbol, to, .. }| {
                format!("{} is {to} in the source now, but keeps its name here: {error}", words_of(symbol))
            })),
        }
    }
    Ok(deleted)
}

fn noun_of(symbol: &Symbol) -> &'static str {
    match symbol.kind {
        SymbolKind::Id(_) => "layer",
        SymbolKind::Field(_) => "field",
        SymbolKind::Case(_) => "enum value",
        SymbolKind::Tag => "tag",
        _ => kind_word(&key_of(symbol)),
    }
}

fn words_of(symbol: &Symbol) -> String {
    match symbol.kind {
        SymbolKind::Asset => file_words(&symbol.name),
        _ => format!("The {} {symbol}", noun_of(symbol)),
    }
}

fn note_on_scripts(step: &RenameStep, uses: &[SymbolUse]) -> Option<String> {
    let script = &uses.iter().find(|found| found.location.file.ends_with(".rhai"))?.location.file;
    Some(format!("{} is now {}, but {script} may still use the old name", words_of(&step.symbol), step.to))
}

/// Each rename reads the whole project. So the layers that all their worlds rename alike get one step, with no world.
fn join_worlds(model: &Model, steps: Vec<RenameStep>) -> Vec<RenameStep> {
    let (layers, mut rest): (Vec<_>, Vec<_>) =
        steps.into_iter().partition(|step| matches!(step.symbol.kind, SymbolKind::Id(_)));
    let mut joined = BTreeMap::<_, usize>::new();
    for step in &layers {
        let symbol = SymbolKind::Id(Name::default()).named(&step.symbol.name);
        *joined.entry(RenameStep { symbol, ..step.clone() }).or_default() += 1;
    }
    let holders = |id: &Name| model.worlds.values().filter(|world| world.entities.contains_key(id)).count();
    if joined.iter().all(|(step, count)| holders(&step.symbol.name) == *count) {
        rest.extend(joined.into_keys());
    } else {
        rest.extend(layers);
    }
    rest
}

/// Groups the steps that wait for each other's names. In a ring, such as a swap, one goes by way of a spare name.
fn runs_of(model: &Model, steps: Vec<RenameStep>) -> Vec<Vec<RenameStep>> {
    let folded = |step: &RenameStep, name: &str| step.symbol.kind.clone().named(&name.to_lowercase());
    let held = BTreeSet::from_iter(steps.iter().map(|step| folded(step, &step.symbol.name)));
    let mut by_target = BTreeMap::from_iter(steps.into_iter().map(|step| (folded(&step, &step.to), step)));
    let (waiting, free): (Vec<_>, Vec<_>) = by_target.keys().cloned().partition(|target| held.contains(target));
    let mut runs = Vec::new();
    for mut target in free.into_iter().chain(waiting) {
        let is_ring = held.contains(&target);
        let mut run = Vec::new();
        while let Some(step) = by_target.remove(&target) {
            target = folded(&step, &step.symbol.name);
            run.push(step);
        }
        if is_ring && run.len() > 1 {
            let RenameStep { symbol, to, makes_way } = run[0].clone();
            let mut spares =
                numbered(&symbol.kind, &marked(&symbol, "swapped")).map(|it| symbol.kind.clone().named(&it));
            let spare = spares.find(|spare| !has_symbol(model, spare)).unwrap_or_else(|| symbol.clone());
            run[0] = RenameStep { symbol, to: spare.name.clone(), makes_way: true };
            run.push(RenameStep { symbol: spare, to, makes_way });
        }
        if run.iter().any(|step| !step.makes_way) {
            runs.push(run);
        }
    }
    runs
}

fn carry_out(draft: &mut Draft, RenameStep { symbol, to, .. }: &RenameStep) -> Edited<Vec<SymbolUse>> {
    let uncertain = match &symbol.kind {
        SymbolKind::Id(world) => {
            let world = Some(world.as_str()).filter(|world| !world.is_empty());
            let change = IdChange::new(&draft.model, world, &symbol.name, to)?;
            draft.change_id(&change, UncertainUses::Keep)?
        }
        _ => draft.rename(symbol, to, false, UncertainUses::Keep)?,
    };
    draft.refresh();
    Ok(uncertain)
}

/// Renames the maps of worlds, so that the designer's own worlds stay beside the imported ones. Returns what the project
/// calls each map, by its new name in the source, where that differs.
pub(super) fn rename_maps(draft: &mut Draft, finder: &RenameFinder<'_>) -> BTreeMap<Name, Name> {
    let model = draft.model.clone();
    let worlds_on = |map: &str| {
        let worlds = model.files.iter().filter(|file| file.path().starts_with("worlds/"));
        Vec::from_iter(worlds.filter(|file| file.document().and_then(|it| map_name(it.head())) == Some(map)))
    };
    let mut names = finder.old.record.names.maps.clone();
    for (from, to) in &finder.renames.maps {
        let current = names.remove(from).unwrap_or_else(|| from.clone());
        if worlds_on(to).is_empty() {
            for file in worlds_on(&current) {
                // A world that cannot be read stays where it is.
                _ = draft.set_member(file.path(), &plain::steps(["map"]), "name", Some(Value::Text(to.clone())));
            }
        } else if current != *to {
            names.insert(to.clone(), current);
        }
    }
    draft.refresh();
    names
}
