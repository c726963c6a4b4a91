//! `weft rename`.

use std::path::Path;

use weft_engine::prelude::{Engine, Name};

use super::{Failure, counted, say};
use crate::document::{IdChange, Kind, Project};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum What {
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
    World,
    Asset,
    /// Of an entity: as world.id, or alone for every world that has it
    Id,
}

pub fn rename(engine: &Engine, root: &Path, what: What, old: &str, new: &str) -> Result<bool, Failure> {
    let owned = |kind: fn(Name) -> Kind| match (old.rsplit_once('.'), new.rsplit_once('.')) {
        (Some((owner, old)), Some((same, new))) if owner == same => Ok((kind(owner.into()), old, new)),
        (Some((owner, old)), None) => Ok((kind(owner.into()), old, new)),
        _ => Err(Failure::WrongCall(
            "write both names whole and with the same owner, as in `loot.gold loot.coins`".into(),
        )),
    };
    let (kind, old, new) = match what {
        What::Field => owned(Kind::Field)?,
        What::Value => owned(Kind::Case)?,
        What::Entity => (Kind::Type, old, new),
        What::Component => (Kind::Component, old, new),
        What::Tag => (Kind::Tag, old, new),
        What::Message => (Kind::Message, old, new),
        What::Action => (Kind::Action, old, new),
        What::World => (Kind::World, old, new),
        What::Asset => (Kind::Asset, old, new),
        What::Id => {
            let (world, old) = old.rsplit_once(['.', ':']).or_else(|| old.rsplit_once('/')).unwrap_or(("", old));
            let with_world = new.rsplit_once(['.', '/', ':']).filter(|(same, _)| *same == world);
            (Kind::Id(world.into()), old, with_world.map_or(new, |(_, id)| id))
        }
    };
    let (mut project, symbol) = (Project::open(engine, root)?, kind.named(old));
    let model = project.model().clone();
    let doubts = if let Kind::Id(world) = &symbol.kind {
        let world = Some(world.as_str()).filter(|world| !world.is_empty());
        let change = IdChange::new(&model, world, old, new).map_err(Failure::WrongCall)?;
        project.edit("Rename", |draft| draft.change_id(&change))
    } else {
        model.check_owned(&symbol).and_then(|()| model.check_rename(&symbol, new)).map_err(Failure::WrongCall)?;
        project.edit("Rename", |draft| draft.rename(&symbol, new, true))
    };
    let doubts = doubts.map_err(Failure::Other)?;
    let changed = project.unsaved().len();
    project.save().map_err(Failure::Other)?;
    for mut doubt in doubts.into_iter().map(|found| found.place) {
        doubt.text =
            format!("`{old}` may be the {} that is now `{new}`, and was left as it is: {}", symbol.kind, doubt.text);
        eprintln!("{doubt}");
    }
    say(format_args!("renamed the {} `{symbol}` to `{new}` in {}", symbol.kind, counted(changed, "file")));
    Ok(true)
}
