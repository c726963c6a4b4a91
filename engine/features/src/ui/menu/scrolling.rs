//! Scrolls layouts by the wheel, by a drag, by keys, and to show what is selected.

use glam::Vec2;
use weft_data::draw::{LayoutBox, Rect};
use weft_data::schema::Entity;
use weft_sim::{Context, Message};

use super::state::{DIRECTIONS, DRAG_THRESHOLD, Menu, scroll_around};
use crate::text::TextScope;
use crate::ui::layout::{Layout, Scroll, ScrollGrab};
use crate::ui::widgets::{Button, ButtonPress, Draggable};

/// How far a notch of the wheel, or a press of a key, scrolls.
const STEP: f32 = 40.0;
/// How fast a held key scrolls a text, in pixels a second.
const KEY_SPEED: f32 = 300.0;
/// The share of a glide's speed that it loses in a second, to first order.
const GLIDE_DRAG: f32 = 5.0;

/// A scrolled layout, as it was laid out.
struct ScrolledBox {
    entity: Entity,
    layout_box: LayoutBox,
    axis: usize,
    is_mirrored: bool,
}

impl ScrolledBox {
    /// `None` if all that it holds fits.
    fn of(context: &Context<'_>, menu: &Menu<'_>, entity: Entity) -> Option<Self> {
        let (layout, layout_box) = (context.world.get::<Layout>(entity)?, *menu.arrangement.get(entity)?);
        let is_mirrored = layout.mirrors && TextScope::of(context).is_right_to_left();
        Some(Self { entity, layout_box, axis: layout.scroll_axis(), is_mirrored }).filter(|found| found.limit() > 0.0)
    }

    fn limit(&self) -> f32 {
        Scroll::limit(&self.layout_box, self.axis)
    }

    /// The part of a vector that leads toward the end of the content.
    fn along(&self, vector: Vec2) -> f32 {
        if self.is_mirrored && self.axis == 0 { -vector.x } else { vector[self.axis] }
    }

    /// Returns whether it has moved.
    fn scroll_by(&self, context: &mut Context<'_>, distance: f32) -> bool {
        let Some(before) = context.world.get::<Scroll>(self.entity).map(|scroll| scroll.offset.min(self.limit()))
        else {
            return false;
        };
        let offset = (before + distance).clamp(0.0, self.limit());
        let has_moved = offset != before && offset.is_finite();
        if has_moved && let Some(scroll) = context.world.get_mut::<Scroll>(self.entity) {
            scroll.offset = offset;
        }
        has_moved
    }
}

fn scrolled_boxes(context: &Context<'_>, menu: &Menu<'_>) -> Vec<ScrolledBox> {
    let reached = context.world.iter::<&Scroll>().filter(|(entity, _)| menu.reaches(context, *entity));
    reached.filter_map(|(entity, _)| ScrolledBox::of(context, menu, entity)).collect()
}

pub(super) fn follow_pointer(context: &mut Context<'_>, menu: &Menu<'_>) {
    let (input, boxes) = (menu.input, scrolled_boxes(context, menu));
    let pointed = menu.pointed(context, boxes.iter().map(|found| found.entity));
    // With the pointer elsewhere, the wheel still turns the only thing that it could.
    let turned = boxes.iter().find(|found| Some(found.entity) == pointed || boxes.len() == 1);
    if let Some(found) = turned.filter(|_| input.wheel() != Vec2::ZERO) {
        let notches = if found.along(input.wheel()) == 0.0 && found.axis == 0 {
            input.wheel().y
        } else {
            found.along(input.wheel())
        };
        found.scroll_by(context, notches * STEP);
    }
    let is_busy = |scroll: &Scroll| scroll.grab != ScrollGrab::None || scroll.glide != 0.0;
    let is_pressed = |entity| input.pressed("click") && pointed == Some(entity);
    let held = context.world.iter::<&Scroll>().filter(|(entity, scroll)| is_busy(scroll) || is_pressed(*entity));
    for (entity, mut scroll) in Vec::from_iter(held.map(|(entity, scroll)| (entity, scroll.clone()))) {
        let found = boxes.iter().find(|found| found.entity == entity);
        let was_dragged = scroll.grab == ScrollGrab::Content;
        let distance = found.map(|found| drag(context, menu, found, &mut scroll, is_pressed(entity)));
        context.world.insert(entity, scroll);
        let has_moved = found.zip(distance).is_some_and(|(found, distance)| found.scroll_by(context, distance));
        if !has_moved && let Some(scroll) = context.world.get_mut::<Scroll>(entity) {
            // A finger mostly rests for an update as it lifts, which must not end its glide.
            scroll.glide = if found.is_some() && was_dragged { scroll.glide } else { 0.0 };
            scroll.grab = if found.is_some() { scroll.grab } else { ScrollGrab::None };
        }
    }
}

/// Updates the grab, and returns how far to scroll.
fn drag(context: &mut Context<'_>, menu: &Menu<'_>, found: &ScrolledBox, scroll: &mut Scroll, is_pressed: bool) -> f32 {
    let local = menu.area(context, found.entity).to_local(menu.input.pointer());
    let pointer = found.along(local);
    let bar = scroll.bar(&found.layout_box, found.axis, found.is_mirrored);
    if !menu.input.held("click") && !menu.input.released("click") {
        scroll.grab = ScrollGrab::None;
    }
    if is_pressed {
        let is_on_bar = bar.is_some_and(|[track, _]| track.grown(Vec2::splat(Scroll::GUTTER / 2.0)).contains(local));
        (scroll.grab, scroll.pointer, scroll.glide) =
            (if is_on_bar { ScrollGrab::Bar } else { ScrollGrab::Waiting }, pointer, 0.0);
        // A press beside the thumb takes hold of its middle.
        if let Some([_, thumb]) = bar.filter(|[_, thumb]| {
            is_on_bar && (pointer - found.along(thumb.center())).abs() > thumb.size()[found.axis] / 2.0
        }) {
            scroll.pointer = found.along(thumb.center());
        }
    }
    if scroll.grab == ScrollGrab::Waiting && (pointer - scroll.pointer).abs() > DRAG_THRESHOLD {
        scroll.grab = if cancel_presses(context, menu) { ScrollGrab::Content } else { ScrollGrab::None };
    }
    let moved = pointer - scroll.pointer;
    let distance = match (scroll.grab, bar) {
        (ScrollGrab::Content, _) => {
            (scroll.pointer, scroll.glide) = (pointer, (scroll.glide - moved) / 2.0);
            -moved
        }
        (ScrollGrab::Bar, Some([track, thumb])) => {
            scroll.pointer = pointer;
            moved * found.limit() / (track.size() - thumb.size())[found.axis].max(1.0)
        }
        _ => {
            scroll.glide *= (1.0 - GLIDE_DRAG * context.dt).max(0.0);
            if scroll.glide.abs() < 0.1 { 0.0 } else { scroll.glide }
        }
    };
    if !menu.input.held("click") {
        scroll.grab = ScrollGrab::None;
    }
    distance
}

/// Lets go of the pressed buttons, so that a drag clicks nothing. False if a slider or a draggable has the pointer.
fn cancel_presses(context: &mut Context<'_>, menu: &Menu<'_>) -> bool {
    let world = &*context.world;
    let pressed: Vec<_> = world.iter::<&Button>().filter(|(_, button)| button.press != ButtonPress::None).collect();
    let is_dragged = |entity| {
        world.get::<Draggable>(entity).is_some_and(|own| {
            !own.yields_to_scrolling(menu.input.device()) && !own.is_vacant(&TextScope::of(context).fields, entity)
        })
    };
    if pressed.iter().any(|(entity, button)| button.press == ButtonPress::Track || is_dragged(*entity)) {
        return false;
    }
    for entity in Vec::from_iter(pressed.into_iter().map(|(entity, _)| entity)) {
        if let Some(button) = context.world.get_mut::<Button>(entity) {
            button.press = ButtonPress::None;
        }
    }
    true
}

/// Scrolls what has no button to go to. `step` is the selected button and a direction; with no button, held keys count.
/// Returns whether anything has moved.
pub(super) fn scroll_by_keys(context: &mut Context<'_>, menu: &Menu<'_>, step: Option<(Entity, Vec2)>) -> bool {
    let world = &*context.world;
    let around = step.and_then(|(from, _)| scroll_around(world, from));
    let has_buttons = |scroll| menu.buttons.iter().any(|&button| scroll_around(world, button) == Some(scroll));
    let boxes = scrolled_boxes(context, menu);
    let Some(found) =
        boxes.iter().find(|found| around.map_or_else(|| !has_buttons(found.entity), |around| around == found.entity))
    else {
        return false;
    };
    let held = || DIRECTIONS.iter().map(|(action, direction)| menu.input.strength(action) * *direction).sum::<Vec2>();
    let way = step.map_or_else(|| held() * KEY_SPEED * context.dt, |(_, direction)| direction * STEP);
    found.scroll_by(context, found.along(way))
}

/// Scrolls the layout at whose edge the pointer holds something.
pub(super) fn scroll_at_edge(context: &mut Context<'_>, menu: &Menu<'_>) {
    const EDGE: f32 = 16.0;
    for found in scrolled_boxes(context, menu) {
        let local = menu.area(context, found.entity).to_local(menu.input.pointer());
        let beyond = local.abs() - found.layout_box.size / 2.0;
        if beyond[1 - found.axis] <= 0.0 && beyond[found.axis].abs() <= EDGE {
            found.scroll_by(context, found.along(local).signum() * KEY_SPEED * context.dt);
        }
    }
}

/// The pointer of a saved game holds nothing any more.
pub(super) fn let_go_after_load(context: &mut Context<'_>, entity: Entity, _: &mut Message) {
    if let Some(scroll) = context.world.get_mut::<Scroll>(entity) {
        scroll.grab = ScrollGrab::None;
    }
}

/// Scrolls each layout around the entity just far enough to show it.
pub(super) fn reveal(context: &mut Context<'_>, menu: &Menu<'_>, mut entity: Entity) {
    while let Some(around) = scroll_around(context.world, entity) {
        if let Some(found) = ScrolledBox::of(context, menu, around) {
            let frame = menu.area(context, around);
            let own = Rect::around(menu.area(context, entity).in_view().corners().map(|corner| frame.to_local(corner)));
            let padding = context.world.get::<Layout>(around).map_or(0.0, |layout| layout.padding[found.axis]);
            let room = ((found.layout_box.size - own.size())[found.axis] / 2.0 - padding).max(0.0);
            let center = found.along(own.center());
            found.scroll_by(context, center - center.clamp(-room, room));
        }
        entity = around;
    }
}
