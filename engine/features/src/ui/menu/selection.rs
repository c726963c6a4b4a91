//! Keeps one button selected, and gives the directions to it or moves on from it.

use std::collections::BTreeSet;

use glam::Vec2;
use weft_content::DeviceKind;
use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_sim::{Context, Message};

use super::navigation::{neighbour, opposite_end};
use super::scrolling::{reveal, scroll_by_keys};
use super::state::{Menu, play_sound, scroll_around};
use crate::ui::layout::Layout;
use crate::ui::widgets::{Button, Control, TextField};

/// Returns the selected button.
pub(super) fn update(context: &mut Context<'_>, menu: &Menu<'_>, hovered: Option<Entity>) -> Option<Entity> {
    let world = &*context.world;
    let button = |entity| world.get::<Button>(entity);
    let candidates: Vec<_> = menu
        .buttons
        .iter()
        .copied()
        .filter(|&entity| button(entity).is_some_and(|button| !button.pointer_only))
        .collect();
    let before = candidates.iter().copied().find(|&entity| button(entity).is_some_and(|button| button.selected));
    let mut held = before.and_then(button).map_or(0, |button| button.held);
    let pointed = hovered.filter(|entity| candidates.contains(entity));
    // A mouse that is nudged must not take the keyboard from a field.
    let is_typing = before.and_then(|entity| world.get::<TextField>(entity)).is_some_and(|field| field.editing);
    let pointed = pointed.filter(|_| !is_typing || menu.input.pressed("click"));
    let kept = before.filter(|&entity| button(entity).is_some_and(|button| !button.is_default));
    let mut chosen = pointed.or(kept).or_else(|| first_in_order(world, &candidates));

    let directions = menu.directions(context, chosen, &mut held);
    for &direction in &directions {
        chosen = chosen.map(|from| go(context, menu, from, direction, &candidates));
    }
    if chosen.is_none() {
        scroll_by_keys(context, menu, None);
    }
    select(context, chosen);
    light_pointer_only(context, menu, hovered);
    let entity = chosen?;
    let has_acted =
        pointed.is_some() || !directions.is_empty() || menu.input.pressed("accept") || !menu.input.typed().is_empty();
    if has_acted && before.is_some_and(|before| before != entity) {
        play_sound(context, entity, |theme| &theme.select_sound);
    }
    let world = &*context.world;
    let is_default =
        kept.is_none() && !has_acted && world.lineage(entity).skip(1).any(|above| world.has::<Layout>(above));
    // What is selected for want of another may be out of sight. The next update has the boxes to tell.
    let is_new = !has_acted && before != chosen && scroll_around(world, entity).is_some();
    let state = world.get::<Button>(entity).map(|button| (button.held, button.is_default, button.needs_revealing));
    if state != Some((held, is_default, is_new))
        && let Some(button) = context.world.get_mut::<Button>(entity)
    {
        (button.held, button.is_default, button.needs_revealing) = (held, is_default, is_new);
    }
    if !directions.is_empty() && before != chosen || state.is_some_and(|(.., needs_revealing)| needs_revealing) {
        reveal(context, menu, entity);
    }
    chosen
}

/// Gives a direction to the widget at `from`, or else returns the one to go to.
fn go(context: &mut Context<'_>, menu: &Menu<'_>, from: Entity, direction: Vec2, candidates: &[Entity]) -> Entity {
    match Control::of(context.world, from).filter(|_| direction.x != 0.0) {
        Some(Control::Slider(slider)) => slider.clone().step_by(context, from, direction.x),
        Some(Control::Choice(choice)) => choice.clone().step_by(context, from, direction.x),
        _ => {
            let is_in_column = direction.y != 0.0 && menu.arrangement.get(from).is_some_and(|found| found.is_placed);
            let next = neighbour(context, menu, from, direction, candidates);
            let leaves_scroll =
                next.is_none_or(|next| scroll_around(context.world, next) != scroll_around(context.world, from));
            if leaves_scroll && scroll_by_keys(context, menu, Some((from, direction))) {
                return from;
            }
            let around = || opposite_end(context, menu, from, direction, candidates).filter(|_| is_in_column);
            return next.or_else(around).unwrap_or(from);
        }
    }
    play_sound(context, from, |theme| &theme.select_sound);
    from
}

/// The first candidate, or the first of its layout.
fn first_in_order(world: &World, candidates: &[Entity]) -> Option<Entity> {
    let first = *candidates.first()?;
    let Some(root) = world.lineage(first).filter(|&above| world.has::<Layout>(above)).last() else {
        return Some(first);
    };
    let candidates: BTreeSet<_> = candidates.iter().collect();
    let mut pending = vec![root];
    while let Some(entity) = pending.pop() {
        if candidates.contains(&entity) {
            return Some(entity);
        }
        pending.extend(world.children(entity).iter().rev());
    }
    Some(first)
}

/// Selects one button, and no other that keys can reach.
pub(super) fn select(context: &mut Context<'_>, chosen: Option<Entity>) {
    let is_wrong =
        |(entity, button): &(Entity, &Button)| !button.pointer_only && button.selected != (Some(*entity) == chosen);
    let wrong: Vec<_> = context.world.iter::<&Button>().filter(is_wrong).map(|(entity, _)| entity).collect();
    for entity in wrong {
        set_selected(context, entity, Some(entity) == chosen);
    }
}

fn set_selected(context: &mut Context<'_>, entity: Entity, is_selected: bool) {
    let Some(button) = context.world.get_mut::<Button>(entity) else { return };
    (button.selected, button.held, button.is_default, button.needs_revealing) = (is_selected, 0, false, false);
    let may_edit = is_selected && !button.pointer_only;
    context.messages.notify(entity, if is_selected { "selected" } else { "deselected" });
    if let Some(field) = context.world.get_mut::<TextField>(entity) {
        field.set_editing(may_edit && field.edits_when_selected);
    }
}

/// A button that keys pass by is selected for as long as the pointer is over it.
fn light_pointer_only(context: &mut Context<'_>, menu: &Menu<'_>, hovered: Option<Entity>) {
    let is_lifted = menu.input.device() == DeviceKind::Touch && !menu.input.held("click");
    let world = &*context.world;
    let changes: Vec<_> = (world.iter::<&Button>().filter(|(_, button)| button.pointer_only))
        .filter(|(entity, button)| {
            let is_typing =
                world.get::<TextField>(*entity).is_some_and(|field| field.editing) && !menu.input.pressed("click");
            let is_pointed = if menu.uses_pointer() { hovered == Some(*entity) } else { button.selected && !is_lifted };
            button.selected != ((is_pointed || is_typing) && menu.buttons.contains(entity))
        })
        .map(|(entity, button)| (entity, !button.selected))
        .collect();
    for (entity, is_selected) in changes {
        set_selected(context, entity, is_selected);
    }
}

pub(super) fn focus(context: &mut Context<'_>, entity: Entity, _: &mut Message) {
    select(context, Some(entity));
    if let Some(button) = context.world.get_mut::<Button>(entity) {
        (button.is_default, button.needs_revealing) = (false, !button.pointer_only);
    }
}
