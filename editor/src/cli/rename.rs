//! `weft rename`: renames a symbol or changes an id, after a trial on the playtests.

use std::path::Path;

use weft_engine::content::nfc;
use weft_engine::prelude::{Engine, Name};

use super::error::CommandError;
use super::output::{counted, print_line};
use super::project::open_project;
use crate::document::{IdChange, SymbolKind, UncertainUses};
use crate::play::{RenameEdit, try_rename};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum RenameKind {
    /// An entity type
    #[value(alias = "type")]
    Entity,
    Component,
    /// As component.field
    Field,
    /// Of an enum, as component.field.value
    Value,
    Tag,
    Message,
    Action,
    /// Of sounds
    Bus,
    /// Of a translation
    Key,
    World,
    Asset,
    /// Of a sheet, as assets/gull.sheet.json:flap
    Animation,
    /// Of an entity: as world.id, or alone for every world that has it
    Id,
}

/// Renames `old` to `new` in the project at `root`, saves, and warns of each uncertain use.
pub fn rename(engine: &Engine, root: &Path, what: RenameKind, old: &str, new: &str) -> Result<bool, CommandError> {
    let owned = |kind: fn(Name) -> SymbolKind| match (old.rsplit_once('.'), new.rsplit_once('.')) {
        (Some((owner, old)), Some((same, new))) if owner == same => Ok((kind(owner.into()), old, new)),
        (Some((owner, old)), None) => Ok((kind(owner.into()), old, new)),
        _ => Err(CommandError::OwnersDiffer),
    };
    let (kind, old, new) = match what {
        RenameKind::Field => owned(SymbolKind::Field)?,
        RenameKind::Value => owned(SymbolKind::Case)?,
        RenameKind::Entity => (SymbolKind::Type, old, new),
        RenameKind::Component => (SymbolKind::Component, old, new),
        RenameKind::Tag => (SymbolKind::Tag, old, new),
        RenameKind::Message => (SymbolKind::Message, old, new),
        RenameKind::Action => (SymbolKind::Action, old, new),
        RenameKind::Bus => (SymbolKind::Bus, old, new),
        RenameKind::Key => (SymbolKind::Key, old, new),
        RenameKind::World => (SymbolKind::World, old, new),
        RenameKind::Asset => (SymbolKind::Asset, old, new),
        RenameKind::Animation => {
            let (sheet, old) = old.split_once(':').ok_or(CommandError::AnimationWithoutSheet)?;
            let with_sheet = new.split_once(':').filter(|(same, _)| *same == sheet);
            (SymbolKind::Animation(nfc(sheet).as_ref().into()), old, with_sheet.map_or(new, |(_, name)| name))
        }
        RenameKind::Id => {
            let (world, old) = old.rsplit_once(['.', ':']).or_else(|| old.rsplit_once('/')).unwrap_or(("", old));
            let with_world = new.rsplit_once(['.', '/', ':']).filter(|(same, _)| *same == world);
            (SymbolKind::Id(world.into()), old, with_world.map_or(new, |(_, id)| id))
        }
    };
    let mut project = open_project(engine, root)?;
    let symbol = kind.named(&nfc(old));
    let model = project.model().clone();
    let rename: Box<RenameEdit> = if let SymbolKind::Id(world) = &symbol.kind {
        let world = Some(world.as_str()).filter(|world| !world.is_empty());
        let change = IdChange::new(&model, world, old, new).map_err(CommandError::InvalidArgument)?;
        Box::new(move |draft, uncertain_uses| draft.change_id(&change, uncertain_uses))
    } else {
        let symbol = symbol.clone();
        let new = nfc(new).into_owned();
        model.check_owned(&symbol).map_err(CommandError::InvalidArgument)?;
        model
            .check_rename(&symbol, &new)
            .and_then(|()| model.check_unused(&symbol.kind, &new))
            .map_err(CommandError::InvalidArgument)?;
        Box::new(move |draft, uncertain_uses| draft.rename(&symbol, &new, true, uncertain_uses))
    };
    let treatment = try_rename(&model, &*rename, &|| true)?;
    let uncertain_uses = project.edit("Rename", |draft| rename(draft, treatment))?;
    let changed = project.unsaved().len();
    project.save()?;
    let outcome = if treatment == UncertainUses::Keep {
        "was left as it is"
    } else {
        "was changed, since the playtests need that"
    };
    for mut warning in uncertain_uses.into_iter().map(|found| found.location) {
        warning.text =
            format!("`{old}` may be the {} that is now `{new}`, and {outcome}: {}", symbol.kind, warning.text);
        tracing::warn!("{warning}");
    }
    if let SymbolKind::Animation(sheet) = &symbol.kind {
        for label in model.picking_animators(sheet, &symbol.name).after_rename(new).1 {
            tracing::warn!("{label} stops playing the animation, since its animator looks for the name `{old}`");
        }
    }
    print_line(format_args!("renamed the {} `{symbol}` to `{new}` in {}", symbol.kind, counted(changed, "file")));
    Ok(true)
}
