//! Makes a game that never ticks show its interface as a designer needs to see it.

use std::collections::BTreeMap;

use weft_engine::content::GAME_ID;
use weft_engine::features::{Element, preview_lists};
use weft_engine::prelude::*;

use crate::document::model::{ITEM_LIST, Model};

const SCROLL: &str = "scroll";
const DISPLAY: &str = "display";

/// What a preview shows beyond the documents.
#[derive(Clone, Default, PartialEq)]
pub struct InterfacePreview {
    /// The ids of the entities that must be in sight, even if they are hidden or scrolled away.
    pub revealed: Vec<Name>,
    /// The player's size of text, if not the usual one.
    pub text_size: Option<f32>,
}

fn has_holder(world: &World, component: &str) -> bool {
    world.column_id(component).is_some_and(|column| world.holders_of_column(column).iter().next().is_some())
}

impl InterfacePreview {
    /// Whether an entity may need revealing. Others are best left out, since each change of the list costs a copy.
    pub fn may_be_concealed(world: &World, entity: Entity) -> bool {
        world.lineage(entity).any(|above| {
            world.get::<Element>(above).is_some_and(|own| !own.visible || own.opacity == 0.0)
                || world.has_component(above, SCROLL)
        })
    }

    /// A copy of `game` with items in its lists, or `None` if that would look the same. `offsets` has how far each
    /// layout was last scrolled, so that a list stays put while the selection moves within sight.
    pub fn of(&self, model: &Model, game: &Game, offsets: &mut BTreeMap<Name, f32>) -> Option<Game> {
        let world = game.world();
        let has_interface =
            || model.schemas.iter().any(|it| model.is_of_interface(&it.name) && has_holder(world, &it.name));
        let lacks_game = world.find(GAME_ID).is_none() && has_interface();
        let is_bound = has_holder(world, ITEM_LIST) || has_holder(world, "bind");
        if !lacks_game && !is_bound && *self == Self::default() {
            return None;
        }
        let mut game = game.clone();
        let world = game.world_mut();
        if lacks_game {
            add_game(model, world);
        }
        if let Some((size, holder)) = self.text_size.zip(world.find(GAME_ID)) {
            world.insert_component(holder, DISPLAY, &Record::from([("text_size", Value::Float(size))]));
        }
        preview_lists(world, model);
        let revealed: Vec<_> = self.revealed.iter().filter_map(|id| world.find(id)).collect();
        for above in revealed.iter().flat_map(|entity| world.lineage(*entity)).collect::<Vec<_>>() {
            if let Some(element) = world.get_mut::<Element>(above) {
                element.visible = true;
                element.opacity = if element.opacity == 0.0 { 1.0 } else { element.opacity };
            }
        }
        if let Some(&first) = revealed.first() {
            scroll_to(&mut game, first, offsets);
        }
        Some(game)
    }
}

/// A type is shown by itself, but its widgets have the game's theme and show the game's fields.
fn add_game(model: &Model, world: &mut World) {
    let Some(spec) = model.game.entities.get(GAME_ID) else { return };
    let holder = world.spawn_as(GAME_ID.into());
    for (name, values) in &spec.components {
        let is_data = model.definition_file(name).is_some() || model.is_of_interface(name);
        if is_data && model.schemas.missing_requirements([name]).is_empty() {
            world.insert_component(holder, name, values);
        }
    }
}

fn scroll_to(game: &mut Game, entity: Entity, offsets: &mut BTreeMap<Name, f32>) {
    let lineage: Vec<_> = game.world().lineage(entity).collect();
    if !lineage.iter().any(|above| game.world().has_component(*above, SCROLL)) {
        return;
    }
    let arrangement = game.render(&Default::default()).arrangement;
    let Some(size) = arrangement.get(entity).map(|found| found.size) else { return };
    let mut middle = Vec2::ZERO;
    for (above, found) in lineage.into_iter().map_while(|above| Some((above, arrangement.get(above)?))) {
        if let Some(id) = game.world().id(above).filter(|_| game.world().has_component(above, SCROLL)) {
            let spare = found.content_size - found.size;
            let axis = usize::from(spare.y >= spare.x);
            let slack = (found.size[axis] - size[axis]).max(0.0) / 2.0;
            let offset = offsets.entry(id).or_default();
            if above != entity {
                *offset = offset.max(middle[axis] - slack).min(middle[axis] + slack).max(0.0);
                middle[axis] -= *offset;
            }
            game.world_mut().set_field(above, SCROLL, "offset", &Value::Float(*offset));
        }
        middle += found.center;
    }
}
