//! Presses, holds and clicks buttons.

use glam::Vec2;
use weft_data::schema::Entity;
use weft_sim::Context;

use super::state::{Menu, play_sound, scroll_around};
use super::{dragging, typing};
use crate::text::TextScope;
use crate::ui::layout::{Scroll, ScrollGrab};
use crate::ui::widgets::{Button, ButtonPress, Control, Draggable, WidgetRow};

/// The button that the pointer has come to or pressed in this update, unless it is busy with another.
pub(super) fn hovered(context: &Context<'_>, menu: &Menu<'_>) -> Option<Entity> {
    let world = &*context.world;
    let is_held = |button: &Button| matches!(button.press, ButtonPress::Pending | ButtonPress::Track);
    let is_busy =
        world.iter::<&Scroll>().any(|(_, scroll)| matches!(scroll.grab, ScrollGrab::Content | ScrollGrab::Bar))
            || (!menu.input.pressed("click") && world.iter::<&Button>().any(|(_, button)| is_held(button)));
    if menu.uses_pointer() && !is_busy { menu.pointed(context, menu.buttons.iter().copied()) } else { None }
}

pub(super) fn update(context: &mut Context<'_>, menu: &Menu<'_>, hovered: Option<Entity>, chosen: Option<Entity>) {
    if let Some(entity) = hovered.filter(|_| menu.input.pressed("click")) {
        press(context, menu, entity);
    } else if let Some(entity) = chosen
        && !dragging::pick_up(context, menu, entity)
        && menu.input.pressed("accept")
    {
        set_press(context, entity, ButtonPress::Key);
        click(context, menu, entity, None);
    }
    let pressed = context.world.iter::<&Button>().filter(|(_, button)| button.press != ButtonPress::None);
    for (entity, press) in Vec::from_iter(pressed.map(|(entity, button)| (entity, button.press))) {
        hold(context, menu, entity, press);
    }
}

fn set_press(context: &mut Context<'_>, entity: Entity, press: ButtonPress) {
    if let Some(button) = context.world.get_mut::<Button>(entity) {
        button.press = press;
    }
}

fn press(context: &mut Context<'_>, menu: &Menu<'_>, entity: Entity) {
    let area = menu.area(context, entity);
    let local = area.to_local(menu.input.pointer());
    let scope = TextScope::of(context);
    let is_on_track = WidgetRow::of(&scope, entity).is_some_and(|row| {
        let control = row.parts(area.local.size()).control.grown(row.styling.theme.padding);
        matches!(row.control, Some(Control::Slider(_) | Control::TextField(_))) && control.contains(local)
    });
    if is_on_track {
        set_press(context, entity, ButtonPress::Track);
        click(context, menu, entity, Some(local));
        follow_track(context, menu, entity, false);
    } else if let Some(draggable) = context.world.get_mut::<Draggable>(entity) {
        (draggable.grip, draggable.gripped_seconds) = (local, 0.0);
        set_press(context, entity, ButtonPress::Pending);
    } else if scroll_around(context.world, entity).is_some() {
        set_press(context, entity, ButtonPress::Pending);
    } else {
        set_press(context, entity, ButtonPress::Pointer);
        click(context, menu, entity, Some(local));
    }
}

fn hold(context: &mut Context<'_>, menu: &Menu<'_>, entity: Entity, press: ButtonPress) {
    let input = menu.input;
    let is_usable = menu.buttons.contains(&entity);
    let is_down = is_usable && input.held(if press == ButtonPress::Key { "accept" } else { "click" });
    if !is_down {
        set_press(context, entity, ButtonPress::None);
    }
    match press {
        ButtonPress::Track if is_usable && input.pointer_moved() && !input.pressed("click") => {
            follow_track(context, menu, entity, true)
        }
        ButtonPress::Pending if is_down && dragging::pull_away(context, menu, entity) => {
            set_press(context, entity, ButtonPress::None)
        }
        ButtonPress::Pending if is_usable && !is_down && input.released("click") => {
            let local = menu.area(context, entity).to_local(input.pointer());
            if menu.pointed(context, std::iter::once(entity)).is_some() {
                click(context, menu, entity, Some(local));
            }
        }
        _ => {}
    }
}

/// Moves a slider or a caret to the pointer.
fn follow_track(context: &mut Context<'_>, menu: &Menu<'_>, entity: Entity, is_drag: bool) {
    let area = menu.area(context, entity);
    let x = area.to_local(menu.input.pointer()).x;
    let Some(row) = WidgetRow::of(&TextScope::of(context), entity) else { return };
    let control = row.parts(area.local.size()).control;
    if let Some(Control::Slider(slider)) = row.control {
        let (start, end) = row.track(control);
        slider.clone().slide_to(context, entity, ((x - start) / (end - start).max(1.0)).clamp(0.0, 1.0));
    } else {
        typing::point_at(context, entity, control, x, is_drag);
    }
}

/// `at` is where the pointer is in the button's frame, unless a key did it.
fn click(context: &mut Context<'_>, menu: &Menu<'_>, entity: Entity, at: Option<Vec2>) {
    match Control::of(context.world, entity) {
        Some(Control::Toggle(toggle)) => toggle.clone().flip(context, entity),
        Some(Control::Choice(choice)) => {
            let size = menu.area(context, entity).local.size();
            let control = WidgetRow::of(&TextScope::of(context), entity).map(|row| row.parts(size).control);
            let is_on_left_arrow = control
                .zip(at)
                .is_some_and(|(control, at)| (control.min.x..control.min.x + control.size().x / 3.0).contains(&at.x));
            choice.clone().step_by(context, entity, if is_on_left_arrow { -1.0 } else { 1.0 });
        }
        Some(Control::TextField(_)) => typing::activate(context, menu, entity, at.is_some()),
        Some(Control::Slider(_)) | None => {}
    }
    play_sound(context, entity, |theme| &theme.click_sound);
    context.messages.notify(entity, "clicked");
    context.drop_kept_presses();
}
