//! `weft rename`.

use std::path::Path;

use weft_engine::prelude::{Engine, Name};
use weft_engine::tooling::nfc;

use super::{Failure, counted, say};
use crate::document::{Doubts, IdChange, Kind};
use crate::play::{RenameEdit, try_rename};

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
    let (mut project, symbol) = (super::open(engine, root)?, kind.named(&nfc(old)));
    let model = project.model().clone();
    let rename: Box<RenameEdit> = if let Kind::Id(world) = &symbol.kind {
        let world = Some(world.as_str()).filter(|world| !world.is_empty());
        let change = IdChange::new(&model, world, old, new).map_err(Failure::WrongCall)?;
        Box::new(move |draft, doubts| draft.change_id(&change, doubts))
    } else {
        let (symbol, new) = (symbol.clone(), nfc(new).into_owned());
        model.check_owned(&symbol).map_err(Failure::WrongCall)?;
        model
            .check_rename(&symbol, &new)
            .and_then(|()| model.check_unused(&symbol.kind, &new))
            .map_err(Failure::WrongCall)?;
        Box::new(move |draft, doubts| draft.rename(&symbol, &new, true, doubts))
    };
    let treatment = try_rename(&model, &*rename, &|| true).map_err(Failure::Other)?;
    let doubts = project.edit("Rename", |draft| rename(draft, treatment)).map_err(Failure::Other)?;
    let changed = project.unsaved().len();
    project.save().map_err(Failure::Other)?;
    let fate =
        if treatment == Doubts::Stay { "was left as it is" } else { "was changed, since the playtests need that" };
    for mut doubt in doubts.into_iter().map(|found| found.place) {
        doubt.text = format!("`{old}` may be the {} that is now `{new}`, and {fate}: {}", symbol.kind, doubt.text);
        eprintln!("{doubt}");
    }
    say(format_args!("renamed the {} `{symbol}` to `{new}` in {}", symbol.kind, counted(changed, "file")));
    Ok(true)
}
