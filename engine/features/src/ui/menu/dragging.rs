//! Drags with the pointer, and carries with keys or a pad.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::schema::Entity;
use weft_sim::{Context, Message};

use super::navigation::neighbour;
use super::scrolling::{follow_pointer, reveal, scroll_at_edge};
use super::selection::select;
use super::state::{DRAG_THRESHOLD, Menu, play_sound, scroll_around};
use crate::text::TextScope;
use crate::ui::screen::Screen;
use crate::ui::widgets::{Draggable, DropTarget};

/// What keys carry hovers beside its target, so that both show.
const CARRY_OFFSET: Vec2 = Vec2::new(6.0, -6.0);

/// Begins to carry the selected button if its action is pressed, and returns whether it has.
pub(super) fn pick_up(context: &mut Context<'_>, menu: &Menu<'_>, entity: Entity) -> bool {
    let is_asked = context.world.get::<Draggable>(entity).is_some_and(|own| menu.input.pressed(&own.action));
    is_asked && begin(context, entity, true)
}

/// Begins to drag a pressed button once the pointer has moved far enough, and returns whether it has.
pub(super) fn pull_away(context: &mut Context<'_>, menu: &Menu<'_>, entity: Entity) -> bool {
    let Some(own) = context.world.get_mut::<Draggable>(entity) else { return false };
    own.gripped_seconds += context.dt;
    let (grip, yields) = (own.grip, own.yields_to_scrolling(menu.input.device()));
    // A swipe along a scrolled layout has ended the press before it comes this far.
    let threshold =
        if yields && scroll_around(context.world, entity).is_some() { 3.0 * DRAG_THRESHOLD } else { DRAG_THRESHOLD };
    let area = menu.area(context, entity);
    area.pose.apply(grip).distance(area.beside_pose(menu.input.pointer())) > threshold
        && begin(context, entity, false)
        && go_on(context, menu)
}

fn begin(context: &mut Context<'_>, entity: Entity, is_carried_by_keys: bool) -> bool {
    let own =
        context.world.get::<Draggable>(entity).filter(|own| !own.is_vacant(&TextScope::of(context).fields, entity));
    let Some(own) = own.cloned() else { return false };
    context
        .world
        .insert(entity, Draggable { dragging: true, target: None, is_carried_by_keys, shift: CARRY_OFFSET, ..own });
    context.messages.notify(entity, "drag_started");
    context.drop_kept_presses();
    true
}

/// Moves and drops what is being dragged. Returns whether anything is, since that takes all input.
pub(super) fn go_on(context: &mut Context<'_>, menu: &Menu<'_>) -> bool {
    let dragged = context.world.iter::<&Draggable>().find(|(_, own)| own.dragging);
    let Some((entity, mut own)) = dragged.map(|(entity, own)| (entity, own.clone())) else {
        mark_target(context, None);
        return false;
    };
    let world = &*context.world;
    let takes_it = |(target, rule): &(Entity, &DropTarget)| {
        (rule.accepts.is_empty() || world.has_tag(entity, &rule.accepts)) && menu.reaches(context, *target)
    };
    let mut targets: Vec<_> = world.iter::<&DropTarget>().filter(takes_it).map(|(target, _)| target).collect();
    let area = menu.area(context, entity);
    let is_let_go = if own.is_carried_by_keys {
        // It can always be put back.
        targets.push(entity);
        let mut over = own.target.filter(|target| targets.contains(target)).unwrap_or(entity);
        for direction in menu.directions(context, None, &mut 0) {
            over = neighbour(context, menu, over, direction, &targets).unwrap_or(over);
            reveal(context, menu, over);
        }
        own.target = Some(over);
        own.shift =
            area.beside_pose(menu.area(context, over).center()) - area.beside_pose(area.center()) + CARRY_OFFSET;
        menu.input.pressed(&own.action) || menu.input.pressed("click")
    } else {
        follow_pointer(context, menu);
        scroll_at_edge(context, menu);
        own.target = menu.pointed(context, targets.into_iter());
        own.shift = area.beside_pose(menu.input.pointer()) - area.pose.apply(own.grip);
        !menu.input.held("click")
    };
    // A release that came while another world lay on top drops nothing.
    let is_cancelled =
        if own.is_carried_by_keys { menu.input.pressed("pause") } else { is_let_go && !menu.input.released("click") };
    let is_lost = is_cancelled || !menu.buttons.contains(&entity);
    own.target = own.target.filter(|&target| target != entity);
    if is_lost {
        put_back(context, entity);
    } else if is_let_go {
        let_go(context, menu, entity, own);
    } else {
        mark_target(context, own.target);
        context.world.insert(entity, own);
    }
    true
}

/// Ends a drag with no drop.
fn put_back(context: &mut Context<'_>, entity: Entity) {
    if let Some(own) = context.world.get_mut::<Draggable>(entity) {
        (own.dragging, own.target, own.shift) = (false, None, Vec2::ZERO);
        context.messages.send(entity, Message::new("drag_ended").with("other", None::<Entity>));
    }
}

/// The pointer of a saved game holds nothing any more.
pub(super) fn put_back_after_load(context: &mut Context<'_>, entity: Entity, _: &mut Message) {
    if context.world.get::<Draggable>(entity).is_some_and(|own| own.dragging && !own.is_carried_by_keys) {
        put_back(context, entity);
    }
}

fn mark_target(context: &mut Context<'_>, target: Option<Entity>) {
    let wrong = context.world.iter::<&DropTarget>().filter(|(entity, rule)| rule.hovered != (Some(*entity) == target));
    for entity in Vec::from_iter(wrong.map(|(entity, _)| entity)) {
        if let Some(rule) = context.world.get_mut::<DropTarget>(entity) {
            rule.hovered = !rule.hovered;
        }
    }
}

fn let_go(context: &mut Context<'_>, menu: &Menu<'_>, entity: Entity, own: Draggable) {
    mark_target(context, None);
    let is_placed = menu.arrangement.get(entity).is_some_and(|found| found.is_placed);
    if own.stays && !is_placed {
        let parent = context.world.parent(entity).filter(|_| !context.world.has::<Screen>(entity));
        let frame = parent.map_or_else(Transform::default, |parent| menu.area(context, parent).pose);
        let shift = own.shift - if own.is_carried_by_keys { CARRY_OFFSET } else { Vec2::ZERO };
        if let Some(transform) = context.world.get_mut::<Transform>(entity) {
            transform.position += frame.unapply(frame.position + shift);
        }
    }
    if let Some(target) = own.target {
        let mut value = own.carried(&TextScope::of(context).fields, entity).unwrap_or_default();
        context.world.bind(&mut value);
        context.messages.send(target, Message::new("dropped").with("other", Some(entity)).with("value", value));
        play_sound(context, entity, |theme| &theme.click_sound);
        if menu.buttons.contains(&target) {
            select(context, Some(target));
        }
    }
    context.messages.send(entity, Message::new("drag_ended").with("other", own.target));
    context.world.insert(entity, Draggable { dragging: false, target: None, shift: Vec2::ZERO, ..own });
    context.drop_kept_presses();
}
