//! Composes the rename log into one map from the names of an earlier version to the current names.

use std::collections::{BTreeMap, BTreeSet};

use smol_str::format_smolstr;
use weft_data::schema::Name;

use super::Content;
use crate::resolve::{NameKind, RenameEntry, rename_keys};

/// The entries of `log` whose keys are not among `known`.
fn entries_not_in<'a>(log: &'a [RenameEntry], known: &[u32]) -> Vec<&'a RenameEntry> {
    let known: BTreeSet<_> = known.iter().collect();
    log.iter().zip(rename_keys(log)).filter(|(_, key)| !known.contains(key)).map(|(rename, _)| rename).collect()
}

/// From the names of an earlier version to the current names. An owner is always given by its current name.
#[derive(Default)]
pub struct RenameMap {
    /// The current name, by kind, owner and earlier name.
    names: BTreeMap<(NameKind, Name, Name), Name>,
    /// The worlds and types that were deleted, and whose names others have taken.
    replaced: BTreeSet<(NameKind, Name)>,
}

const TOMBSTONE_SUFFIX: &str = " (the deleted one)";

/// The tombstone for something that was deleted and whose name was then reused. A tombstone matches no real name.
pub fn tombstone(name: &str) -> Name {
    format_smolstr!("{name}{TOMBSTONE_SUFFIX}")
}

/// Whether `name` is a tombstone.
pub fn is_tombstone(name: &str) -> bool {
    name.ends_with(TOMBSTONE_SUFFIX)
}

/// Whether the editor generated the id: four letters and four digits in turn, which is never a word.
pub fn is_editor_generated_id(id: &str) -> bool {
    id.len() == 8 && id.bytes().enumerate().all(|(index, letter)| letter.is_ascii_digit() == (index % 2 == 1))
}

impl RenameMap {
    /// What has been renamed since a version whose log had the keys `known`.
    pub fn since(known: &[u32], content: &Content) -> Self {
        Self::compose(&entries_not_in(&content.renames, known), content)
    }

    /// From `old` to `new`, whose log may be shorter after an undo.
    pub fn between(old: &Content, new: &Content) -> Self {
        let undone = entries_not_in(&old.renames, &rename_keys(&new.renames));
        let reverse = |rename: &&RenameEntry| RenameEntry {
            from: rename.to.clone(),
            to: rename.from.clone(),
            ..(*rename).clone()
        };
        let reversed: Vec<_> = undone.iter().rev().map(reverse).collect();
        let done = entries_not_in(&new.renames, &rename_keys(&old.renames));
        Self::compose(&reversed.iter().chain(done).collect::<Vec<_>>(), new)
    }

    /// Goes from the last entry back, so that the map always leads from the names after an entry to current names.
    fn compose(entries: &[&RenameEntry], content: &Content) -> Self {
        let mut renames = Self::default();
        for RenameEntry { kind, of, from, to } in entries.iter().rev() {
            let owner = match kind {
                NameKind::Id => renames.world(of, content),
                NameKind::Field | NameKind::Value => renames.field_owner(of, content),
                NameKind::Animation => renames.name(NameKind::Asset, of),
                _ => Name::default(),
            };
            let current = renames.within(*kind, &owner, to);
            // Whatever had the new name before was deleted, unless an earlier entry renames it.
            // A generated id marks a fresh entity, which is meant to take the role of the deleted entity.
            match kind {
                NameKind::Id if is_editor_generated_id(from) => {}
                NameKind::Id | NameKind::Component | NameKind::Field | NameKind::Value => {
                    renames.names.insert((*kind, owner.clone(), to.clone()), tombstone(to));
                }
                NameKind::World | NameKind::Type => _ = renames.replaced.insert((*kind, to.clone())),
                _ => {}
            }
            renames.replaced.remove(&(*kind, from.clone()));
            renames.names.insert((*kind, owner, from.clone()), current);
        }
        renames
    }

    /// The current form of `component.field.case`.
    fn field_owner(&self, path: &str, content: &Content) -> Name {
        let mut segments = path.split('.');
        let mut owner = self.component(segments.next().unwrap_or_default(), content);
        for segment in segments {
            let renamed =
                self.find(NameKind::Field, &owner, segment).or_else(|| self.find(NameKind::Value, &owner, segment));
            owner = format_smolstr!("{owner}.{}", renamed.map_or(segment, Name::as_str));
        }
        owner
    }

    /// Whether nothing was renamed.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The current name, if `name` was renamed.
    #[inline]
    pub fn find(&self, kind: NameKind, owner: &str, name: &str) -> Option<&Name> {
        if self.is_empty() { None } else { self.names.get(&(kind, owner.into(), name.into())) }
    }

    /// Whether this world or type was deleted, and another renamed to its name.
    pub fn is_replaced(&self, kind: NameKind, name: &Name) -> bool {
        self.replaced.contains(&(kind, name.clone()))
    }

    /// The current name of something that has an owner.
    pub fn within(&self, kind: NameKind, owner: &str, name: &str) -> Name {
        self.find(kind, owner, name).cloned().unwrap_or_else(|| name.into())
    }

    /// The current name of something that has no owner.
    pub fn name(&self, kind: NameKind, name: &str) -> Name {
        self.within(kind, "", name)
    }

    /// The current name of a world, following `was` too.
    pub fn world(&self, name: &str, content: &Content) -> Name {
        let name = self.name(NameKind::World, name);
        content.world(&name).map_or(name, |(current, _)| current.clone())
    }

    /// The current name of a type, following `was` too.
    pub fn entity_type(&self, name: &str, content: &Content) -> Name {
        let name = self.name(NameKind::Type, name);
        content.entity_type(&name).and_then(|found| found.blueprint.type_name.clone()).unwrap_or(name)
    }

    /// The current name of a component, following `was` too.
    pub fn component(&self, name: &str, content: &Content) -> Name {
        let name = self.name(NameKind::Component, name);
        content.schemas.get(&name).map_or(name, |schema| schema.name.clone())
    }

    /// The current name of an animation of the first of `sheets` that has it or had it. If none does, the name follows a
    /// rename in any sheet, unless some sheet still has it.
    pub fn animation(&self, sheets: &[Name], name: &str, content: &Content) -> Name {
        let renamed_in = |path: &Name| self.find(NameKind::Animation, path, name).cloned();
        let has = |path: &Name| content.sheet(path).is_some_and(|sheet| sheet.animations.contains_key(name));
        let in_own = sheets.iter().find_map(|path| renamed_in(path).or_else(|| has(path).then(|| name.into())));
        let in_any = || {
            let mut all = self.names.range((NameKind::Animation, Name::default(), Name::default())..);
            let (_, current) = all.find(|((kind, _, earlier), _)| *kind == NameKind::Animation && earlier == name)?;
            (!content.assets().keys().any(has)).then(|| current.clone())
        };
        in_own.or_else(in_any).unwrap_or_else(|| name.into())
    }

    /// From each current name to an earlier name, whatever its kind.
    pub fn inverse(&self) -> BTreeMap<&str, &str> {
        self.names.iter().map(|((_, _, earlier), current)| (current.as_str(), earlier.as_str())).collect()
    }
}
