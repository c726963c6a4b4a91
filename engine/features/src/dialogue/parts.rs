//! Opens a box, and writes to its parts.

use glam::Vec2;
use weft_data::components::{Seat, Transform};
use weft_data::ecs::World;
use weft_data::schema::{Color, Component as _, Entity, Name};
use weft_sim::{Context, RealTime, spawn_blank};

use super::components::{SpeakerLook, TalkPart, TalkRole, TalkStyle};
use super::ready_made;
use super::state::{TalkChoice, adjust, put};
use crate::text::TextScope;
use crate::ui::screen::Screen;
use crate::ui::theme::Styling;
use crate::ui::widgets::Button;
use crate::visual::{Element, Sprite, Text};

/// A box has it, so that a script or a playtest can find it.
pub(super) const BOX_TAG: &str = "talk_box";

/// The designer's box, or else the ready-made one. One with no `screen` stands where its owner does.
pub(super) fn open(context: &mut Context<'_>, style: &TalkStyle, owner: Option<Entity>) -> Result<Entity, String> {
    let root = match &style.box_type.0 {
        Some(name) => {
            let blueprint = context.content().entity_type(name).map(|own| &own.blueprint);
            let written = |component: &str| blueprint?.components.get(component);
            let mut position = written(Transform::NAME).map_or(Vec2::ZERO, |own| Transform::from_record(own).position);
            if let Some(owner) = owner.filter(|_| written(Screen::NAME).is_none()) {
                position += context.world.global_transform(owner).position;
            }
            let root = context.create(name, position)?;
            if part_of(context.world, root, TalkRole::Line).is_none_or(|line| !context.world.has::<Text>(line)) {
                context.world.despawn(root);
                return Err(format!("the talk box `{name}` needs a `text` with a `talk_part` whose role is `line`"));
            }
            root
        }
        None => ready_made::build(context, style)?,
    };
    context.world.tag(root, BOX_TAG);
    put(context, root, RealTime::default());
    put(context, root, seat(None));
    Ok(root)
}

fn seat(number: Option<u8>) -> Seat {
    let mut seat = Seat::default();
    (seat.number, seat.everyone) = (number.unwrap_or(0).into(), number.is_none());
    seat
}

pub(super) fn part_of(world: &World, root: Entity, role: TalkRole) -> Option<Entity> {
    world.subtree(root).into_iter().find(|&entity| world.get::<TalkPart>(entity).is_some_and(|part| part.role == role))
}

fn change_element(context: &mut Context<'_>, entity: Entity, change: impl FnOnce(&mut Element)) {
    let before = context.world.get::<Element>(entity).cloned().unwrap_or_default();
    let mut after = before.clone();
    change(&mut after);
    if after != before {
        put(context, entity, after);
    }
}

pub(super) fn show_speaker(context: &mut Context<'_>, root: Entity, name: &Name, look: &SpeakerLook) {
    if let Some(part) = part_of(context.world, root, TalkRole::Name) {
        let accent = Styling::of(&TextScope::of(context).fields, part).theme.accent;
        let color = if look.color == Color::CLEAR { accent } else { look.color };
        let is_wanted = |text: &Text| text.text == *name && text.color == color;
        adjust(context, part, is_wanted, |text| (text.text, text.color) = (name.clone(), color));
        change_element(context, part, |element| element.visible = !name.is_empty());
    }
    if let Some(part) = part_of(context.world, root, TalkRole::Portrait) {
        let is_wanted = |sprite: &Sprite| sprite.image == look.portrait && sprite.frame == look.frame;
        adjust(context, part, is_wanted, |sprite| (sprite.image, sprite.frame) = (look.portrait.clone(), look.frame));
        change_element(context, part, |element| element.visible = look.portrait.0.is_some());
    }
}

/// The marker keeps its room, or the line would wrap anew when it comes.
pub(super) fn show_marker(context: &mut Context<'_>, root: Entity, is_shown: bool) {
    if let Some(part) = part_of(context.world, root, TalkRole::More) {
        change_element(context, part, |element| element.opacity = if is_shown { 1.0 } else { 0.0 });
    }
}

/// The buttons of the choices, in order.
pub(super) fn choice_buttons(world: &World, root: Entity) -> Vec<Entity> {
    world.subtree(root).into_iter().filter(|&entity| world.has::<TalkChoice>(entity)).collect()
}

/// Keeps a button for each label. Only `reader` sees and works them, unless that is `None`.
pub(super) fn show_choices(
    context: &mut Context<'_>,
    root: Entity,
    labels: &[Name],
    reader: Option<u8>,
) -> Result<(), String> {
    let Some(part) = part_of(context.world, root, TalkRole::Choices) else {
        let missing = "the talk box needs a `layout` with a `talk_part` whose role is `choices`";
        return if labels.is_empty() { Ok(()) } else { Err(missing.into()) };
    };
    change_element(context, part, |element| element.visible = !labels.is_empty());
    let wanted = seat(reader);
    if context.world.get::<Seat>(part).is_none_or(|own| (own.number, own.everyone) != (wanted.number, wanted.everyone))
    {
        put(context, part, wanted);
    }
    let mut buttons = choice_buttons(context.world, part);
    for button in buttons.split_off(labels.len().min(buttons.len())) {
        context.world.despawn(button);
    }
    let choice_type = context.world.get::<TalkPart>(part).and_then(|part| part.choice_type.0.clone());
    for (index, label) in labels.iter().enumerate() {
        if let Some(&button) = buttons.get(index) {
            adjust(context, button, |own: &Button| own.label == *label, |own| own.label = label.clone());
            continue;
        }
        let entity = match &choice_type {
            Some(name) => context.create(name, Vec2::ZERO)?,
            None => spawn_blank(context.world, Vec2::ZERO)?,
        };
        context.world.set_parent(entity, Some(part));
        let own = context.world.get::<Button>(entity).cloned().unwrap_or_default();
        put(context, entity, Button { label: label.clone(), selected: index == 0, ..own });
        put(context, entity, TalkChoice { number: index as i64 + 1 });
    }
    Ok(())
}
