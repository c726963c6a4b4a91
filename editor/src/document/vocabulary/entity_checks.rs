//! The warnings that need resolved entities of several files: arrivals that lead to nothing, and fields that nothing
//! there has. Only the changed pages of a world are looked through again.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_engine::collections::RankPage;
use weft_engine::content::{EntitySpec, FileRole, GAME_ID};
use weft_engine::features::is_authored_hero;
use weft_engine::prelude::{Diagnostic, Name};
use weft_engine::sim::{FieldPath, FieldPathError};

use super::arrivals::{NamedArrival, arrival_problem, arrivals_of, door_without_arrival};
use super::field_uses::{FieldUse, PathOwner, brings, field_uses_of, unknown_paths_of};
use super::pages::{ScannedPage, scan_page};
use super::sequence_plays::{DoubtfulPlay, doubtful_plays_of};
use super::sequence_targets::{SequenceUse, missing_targets, sequence_uses_of};
use super::sites::{ValueSite, WrittenPlace};
use crate::document::mentions::{TokenKind, tokens};
use crate::document::model::{EditScope, ITEM_VALUE, ItemSource, ItemSources, Model};

/// What some entities of one scope name and have.
#[derive(Default)]
struct ScopeFindings {
    arrivals: Vec<NamedArrival>,
    doors_without_arrival: Vec<(ValueSite, Name)>,
    /// The worlds that its entities lead to.
    exits: BTreeSet<Name>,
    uses: Vec<FieldUse>,
    unknown_paths: Vec<(ValueSite, String)>,
    lists: BTreeSet<ItemSource>,
    sequences: Vec<SequenceUse>,
    plays: Vec<DoubtfulPlay>,
    /// The components that its rules add.
    added: BTreeSet<Name>,
    /// The components that its entities have or add, and those of its heroes alone.
    held: BTreeSet<Name>,
    held_by_heroes: BTreeSet<Name>,
    held_by_game: BTreeSet<Name>,
    /// The types of its entities.
    types: BTreeSet<Name>,
}

impl ScopeFindings {
    fn of<'a>(model: &Model, scope: &EditScope, specs: impl Iterator<Item = &'a Arc<EntitySpec>>) -> Self {
        let mut findings = Self::default();
        for spec in specs {
            let links = spec.world_links(&model.schemas);
            findings.exits.extend(links.iter().filter_map(|link| link.world.clone()));
            findings.arrivals.extend(arrivals_of(scope, spec, links));
            findings.doors_without_arrival.extend(door_without_arrival(model, scope, spec));
            let (uses, added) = field_uses_of(model, scope, spec);
            findings.uses.extend(uses);
            findings.unknown_paths.extend(unknown_paths_of(model, scope, spec));
            findings.lists.extend(ItemSource::of(model, scope, spec));
            findings.sequences.extend(sequence_uses_of(model, scope, spec));
            findings.plays.extend(doubtful_plays_of(model, scope, spec));
            findings.added.extend(added.iter().cloned());
            let held = spec.components.iter().map(|(name, _)| name).chain(&added).cloned();
            if is_authored_hero(spec, &model.schemas) {
                findings.held_by_heroes.extend(held.clone());
            }
            if *scope == EditScope::Game && spec.id == GAME_ID {
                findings.held_by_game.extend(held.clone());
            }
            findings.held.extend(held);
            findings.types.extend(spec.type_name.clone());
        }
        findings
    }
}

/// Keeps the findings of each world.
#[derive(Clone, Default)]
pub(super) struct EntityChecks {
    worlds: BTreeMap<Name, Vec<ScannedPage<Arc<EntitySpec>, ScopeFindings>>>,
}

impl EntityChecks {
    /// The warnings of all entities, each once at the place that writes its cause.
    pub fn update(&mut self, model: &Model) -> Vec<Diagnostic> {
        let mut known = std::mem::take(&mut self.worlds);
        for (name, world) in &model.worlds {
            let known = known.remove(name).unwrap_or_default();
            let scope = EditScope::World(name.clone());
            let check = |page: &RankPage<_>| {
                scan_page(&known, page, || ScopeFindings::of(model, &scope, page.items().iter().map(|(_, spec)| spec)))
            };
            self.worlds.insert(name.clone(), world.entities.ranked().pages().iter().map(check).collect());
        }
        let others = model.types.keys().cloned().map(EditScope::Type).chain([EditScope::Game]);
        let others: Vec<_> =
            others.map(|scope| ScopeFindings::of(model, &scope, model.specs(&scope).values())).collect();
        let all: Vec<_> = self.worlds.values().flatten().map(|(_, findings)| &**findings).chain(&others).collect();

        let mut texts = missing_fields(model, &all);
        texts.extend(missing_members(model, &all));
        let unknown = all.iter().flat_map(|findings| &findings.unknown_paths);
        texts.extend(unknown.filter_map(|(site, cause)| Some((site.written_place(model)?, cause.clone()))));
        // A placed type may leave the arrival to its instances, which are checked themselves.
        let placed = self.worlds.values().flatten().flat_map(|(_, findings)| &findings.types);
        let placed: BTreeSet<_> = placed.flat_map(|name| model.ancestry(name)).collect();
        let is_left = |scope: &EditScope| matches!(scope, EditScope::Type(name) if placed.contains(name));
        let arrivals = all.iter().flat_map(|findings| &findings.arrivals);
        for arrival in arrivals.filter(|arrival| !is_left(&arrival.site.subject.scope)) {
            if let Some(text) = arrival_problem(model, &arrival.world, &arrival.at)
                && let Some(place) = arrival.site.written_place(model)
            {
                texts.push((place, text));
            }
        }
        texts.extend(self.doors_into_the_void(model));
        let added = LazyCell::new(|| -> BTreeSet<Name> {
            let held = all.iter().flat_map(|findings| &findings.held).collect();
            all.iter().flat_map(|findings| &findings.added).cloned().chain(added_by_scripts(model, &held)).collect()
        });
        // A type that others extend may leave its `sequencer` to them.
        let bases: BTreeSet<_> = model.types.keys().flat_map(|name| model.ancestry(name).skip(1)).collect();
        let is_base = |scope: &EditScope| matches!(scope, EditScope::Type(name) if bases.contains(name));
        let plays = all.iter().flat_map(|findings| &findings.plays);
        let plays = plays.filter(|play| !is_left(&play.site.subject.scope) && !is_base(&play.site.subject.scope));
        texts.extend(plays.filter_map(|play| play.warning(model, &added)));
        if model.sequences().next().is_some() {
            let uses = all.iter().flat_map(|findings| &findings.sequences).filter(|used| !is_left(&used.scope));
            texts.extend(missing_targets(model, uses, &added, &self.worlds_without_camera(model, &others)));
        }
        located(model, texts)
    }

    /// The worlds that have no camera, and to which none can come. `others` are the findings of the types and `game`.
    fn worlds_without_camera(&self, model: &Model, others: &[ScopeFindings]) -> BTreeSet<&Name> {
        let has_camera = |held: &BTreeSet<Name>| held.iter().any(|name| brings(model, name, "camera"));
        let may_travel = |found: &ScopeFindings| {
            has_camera(&found.held_by_heroes) || found.held.contains("traveller") && has_camera(&found.held)
        };
        if others.iter().any(|found| has_camera(&found.held))
            || self.worlds.values().flatten().any(|(_, found)| may_travel(found))
        {
            return BTreeSet::new();
        }
        let lacking = self.worlds.iter().filter(|(_, pages)| pages.iter().all(|(_, found)| !has_camera(&found.held)));
        lacking.map(|(name, _)| name).collect()
    }

    /// With no `at`, the hero arrives at the other world's own hero or at a way back, so one of those must be there.
    fn doors_into_the_void(&self, model: &Model) -> Vec<(WrittenPlace, String)> {
        let mut warnings = Vec::new();
        for (from, pages) in &self.worlds {
            let doors = pages.iter().flat_map(|(_, findings)| &findings.doors_without_arrival);
            for (site, to) in doors.filter(|(_, to)| to != from) {
                let has_no_place = |(_, there): &(_, Arc<ScopeFindings>)| {
                    there.held_by_heroes.is_empty() && !there.held.contains("traveller") && !there.exits.contains(from)
                };
                if self.worlds.get(to).is_some_and(|pages| pages.iter().all(has_no_place)) {
                    let text = format!("`{to}` has no hero and no door back, so this door needs an `at` to arrive at");
                    warnings.extend(site.written_place(model).map(|place| (place, text)));
                }
            }
        }
        warnings
    }
}

/// A path that several entities inherit is fine if one of them has the component.
fn missing_fields(model: &Model, all: &[&ScopeFindings]) -> Vec<(WrittenPlace, String)> {
    let union = |part: fn(&ScopeFindings) -> &BTreeSet<Name>| -> BTreeSet<&Name> {
        all.iter().flat_map(|findings| part(findings)).collect()
    };
    let (held, of_heroes, of_game) =
        (union(|found| &found.held), union(|found| &found.held_by_heroes), union(|found| &found.held_by_game));
    let is_met = |used: &FieldUse| {
        let among = |names: &BTreeSet<&Name>| {
            names.contains(&used.needed) || names.iter().any(|name| brings(model, name, &used.needed))
        };
        // Any type may be meant for the items of a list.
        let is_item = used.needed == "list_item" && model.is_of_interface(&used.needed);
        match used.owner {
            _ if is_item && (used.site.subject.scope.root().is_some_and(|root| root.as_type().is_some())) => true,
            PathOwner::This | PathOwner::Parent => used.is_own,
            PathOwner::Game => among(&of_game),
            PathOwner::Hero => among(&of_heroes),
            PathOwner::Anyone => among(&held),
        }
    };
    let (met, mut unmet): (Vec<_>, Vec<_>) =
        all.iter().flat_map(|findings| &findings.uses).partition(|used| is_met(used));
    if unmet.is_empty() {
        return Vec::new();
    }
    let added = added_by_scripts(model, &held);
    unmet.retain(|used| !added.iter().any(|name| brings(model, name, &used.needed)));
    let doubtful: BTreeSet<_> = unmet.iter().map(|used| &used.text).collect();
    let met = met.iter().filter(|used| doubtful.contains(&used.text));
    let fine: BTreeSet<_> = met.filter_map(|used| Some((used.site.written_place(model)?, &used.text))).collect();
    let warning = |used: &FieldUse| {
        let place = used.site.written_place(model).filter(|place| !fine.contains(&(place.clone(), &used.text)))?;
        let FieldUse { text, needed, .. } = used;
        let cause = match used.owner {
            PathOwner::This if of_game.contains(needed) => {
                format!("this entity has no `{needed}`; did you mean `game.{text}`?")
            }
            PathOwner::This if of_heroes.contains(needed) => {
                format!("this entity has no `{needed}`; did you mean `hero.{text}`?")
            }
            PathOwner::This => format!("this entity has no `{needed}`"),
            PathOwner::Parent => format!("its parent has no `{needed}`"),
            PathOwner::Game => format!("the game has no `{needed}`"),
            PathOwner::Hero => format!("no hero has `{needed}`"),
            PathOwner::Anyone => format!("no entity has `{needed}`"),
        };
        Some((place, format!("`{text}` names nothing: {cause}")))
    };
    unmet.into_iter().filter_map(warning).collect()
}

/// The paths into the item of a list, where the items of no list that uses the type have such a member.
fn missing_members(model: &Model, all: &[&ScopeFindings]) -> Vec<(WrittenPlace, String)> {
    let sources = LazyCell::new(|| ItemSources(all.iter().flat_map(|findings| &findings.lists).cloned().collect()));
    let warning = |used: &FieldUse| {
        let EditScope::Type(name) = &used.site.subject.scope else { return None };
        let rest = used.text.strip_prefix(ITEM_VALUE).filter(|rest| rest.starts_with('.'))?;
        let mut missing = None;
        for item in sources.item_paths(model, Some(name)) {
            let resolve = |path: &str| FieldPath::parse(path).and_then(|path| path.resolve(&model.schemas));
            resolve(&item).ok()?;
            let FieldPathError::UnknownPart { part, .. } = resolve(&format!("{item}{rest}")).err()? else {
                return None;
            };
            missing = Some(format!("the items of `{}` have no `{part}`", item.trim_end_matches(".0")));
        }
        let cause = missing?;
        Some((used.site.written_place(model)?, format!("`{}` names nothing: {cause}", used.text)))
    };
    all.iter().flat_map(|findings| &findings.uses).filter_map(warning).collect()
}

/// The components that a script may add to some entity. A script that computes the name may add any that it spells.
fn added_by_scripts(model: &Model, held: &BTreeSet<&Name>) -> BTreeSet<Name> {
    let is_in_use =
        |name: &Name| model.component_file(name).is_some() || held.iter().any(|held| brings(model, held, name));
    let of_components =
        model.schemas.iter().filter_map(|schema| model.script_of(&schema.name).filter(|_| is_in_use(&schema.name)));
    let shared = model.files.iter().filter(|file| file.role() == FileRole::SharedScript && model.is_used(file));
    let mut added = BTreeSet::new();
    for file in of_components.chain(shared) {
        let tokens = tokens(file.text().unwrap_or_default());
        let calls = |names: &'static [&str]| {
            let calls =
                tokens.windows(3).filter(move |call| names.iter().any(|name| call[0].is(name)) && call[1].is("("));
            calls.map(|call| &call[2])
        };
        let creates = calls(&["create", "create_blank"]).next().is_some();
        let computes = calls(&["add", "give"]).any(|name| name.kind != TokenKind::Text);
        let keys = tokens.windows(2).filter(|pair| creates && pair[1].is(":")).map(|pair| &pair[0]);
        let spelt = tokens.iter().filter(|token| computes && token.kind == TokenKind::Text);
        let named = calls(&["add", "give"]).chain(keys).chain(spelt);
        added.extend(named.filter_map(|token| model.schemas.get(token.text)).map(|schema| schema.name.clone()));
    }
    added
}

/// Parses each file once, to find the lines of its warnings.
fn located(model: &Model, texts: Vec<(WrittenPlace, String)>) -> Vec<Diagnostic> {
    let mut by_file = BTreeMap::<Name, Vec<Diagnostic>>::new();
    for ((file, path), text) in BTreeSet::from_iter(texts) {
        by_file.entry(file.clone()).or_default().push(Diagnostic { path, ..Diagnostic::warning(&file, text) });
    }
    by_file
        .into_iter()
        .filter_map(|(path, warnings)| Some(model.files.get(&path)?.locate(warnings)))
        .flatten()
        .collect()
}
