//! Gives typed text, and the keys of the on-screen keyboard, to the field that is edited.

use weft_content::{CaretMove, DeviceKind, TextEdit};
use weft_data::draw::{Rect, RichText};
use weft_data::schema::{Entity, FieldType, Name, Value};
use weft_data::template::inert;
use weft_sim::{Context, Message};

use super::navigation::{cheapest, cost};
use super::state::{Menu, play_sound};
use crate::text::TextScope;
use crate::ui::fields::{schema_at, write_field};
use crate::ui::theme::{Styling, TextRole};
use crate::ui::widgets::{Button, ButtonPress, KeyCap, OnScreenKeyboard, TextField, edited_field};

/// A click or `accept` on a field begins to edit it, opens the on-screen keyboard, or ends the line.
pub(super) fn activate(context: &mut Context<'_>, menu: &Menu<'_>, entity: Entity, is_by_pointer: bool) {
    let is_letter =
        |(cap, _): &(KeyCap, Rect)| matches!(cap, KeyCap::Letter(letter) if letter.starts_with(char::is_alphabetic));
    let keyboard =
        context.world.get(entity).map(|field| OnScreenKeyboard::of(&TextScope::of(context), entity, field, menu.view));
    let first_letter = keyboard.and_then(|keyboard| keyboard.keys.iter().position(is_letter)).unwrap_or(0);
    let Some(field) = context.world.get_mut::<TextField>(entity) else { return };
    let was_editing = field.editing;
    field.set_editing(true);
    if menu.input.device() != DeviceKind::Keyboard {
        (field.key, field.types_capitals) = (first_letter as i64, field.value.is_empty());
    } else if was_editing && !is_by_pointer && !menu.input.typed().contains(&TextEdit::Submit) {
        edit(context, entity, &[TextEdit::Submit]);
    }
}

/// Moves the caret to `x` in the field's frame. `area` is the box of its line.
pub(super) fn point_at(context: &mut Context<'_>, entity: Entity, area: Rect, x: f32, selects: bool) {
    let Some(field) = context.world.get::<TextField>(entity).filter(|field| field.key < 0) else { return };
    let scope = TextScope::of(context);
    let line =
        Styling::of(&scope.fields, entity).block(&scope, RichText::plain(&field.shown_line().text), TextRole::Body);
    let byte = line.byte_at(x - field.line_start(&line, area, scope.is_right_to_left()));
    if let Some(field) = context.world.get_mut::<TextField>(entity) {
        field.point_at(byte, selects);
    }
}

pub(super) fn take_text(context: &mut Context<'_>, menu: &Menu<'_>) {
    let Some((entity, field)) = edited_field(context.world) else { return };
    let is_clicked_away = menu.input.pressed("click") && menu.pointed(context, std::iter::once(entity)).is_none();
    if !field.edits_when_selected && (menu.input.pressed("pause") || is_clicked_away) {
        if let Some(field) = context.world.get_mut::<TextField>(entity) {
            field.set_editing(false);
        }
    } else if !menu.input.typed().is_empty() {
        edit(context, entity, menu.input.typed());
    }
}

fn edit(context: &mut Context<'_>, entity: Entity, edits: &[TextEdit]) {
    let Some(field) = context.world.get::<TextField>(entity) else { return };
    let mut field = field.followed(&TextScope::of(context).fields, entity).unwrap_or_else(|| field.clone());
    let before = field.value.clone();
    let mut is_submitted = false;
    for edit in edits {
        field.apply(edit);
        is_submitted |= *edit == TextEdit::Submit;
    }
    let pointer_only = context.world.get::<Button>(entity).is_some_and(|button| button.pointer_only);
    if is_submitted {
        field.key = -1;
        field.set_editing(field.edits_when_selected && !pointer_only);
    }
    context.world.insert(entity, field.clone());
    if field.value != before {
        write(context, entity, &field);
    }
    if is_submitted {
        context.messages.send(entity, Message::new("submitted").with("value", Name::from(inert(&field.value))));
    }
}

/// A field of numbers gets the nearest that it can hold, whenever the text is a number.
fn write(context: &mut Context<'_>, entity: Entity, field: &TextField) {
    let bound = schema_at(context.content(), &field.field)
        .filter(|bound| matches!(bound.ty, FieldType::Int | FieldType::Float));
    let Some(bound) = bound else {
        // The copy may end up in a template.
        let text = Value::Text(inert(&field.value).into());
        if field.field.is_empty() || write_field(context, entity, &field.field, text.clone()) {
            context.messages.send(entity, Message::new("changed").with("value", text));
        }
        return;
    };
    let Some(number) = field.value.trim().parse::<f64>().ok().filter(|number| number.is_finite()) else { return };
    let number = number.max(bound.min.unwrap_or(f32::MIN.into())).min(bound.max.unwrap_or(f32::MAX.into()));
    let value =
        if bound.ty == FieldType::Int { Value::Int(number.round() as i64) } else { Value::Float(number as f32) };
    if write_field(context, entity, &field.field, value.clone()) {
        context.messages.send(entity, Message::new("changed").with("value", value));
    }
}

/// Works the on-screen keyboard. Returns whether it is open, since it then takes all input.
pub(super) fn work_keyboard(context: &mut Context<'_>, menu: &Menu<'_>) -> bool {
    let open = edited_field(context.world).filter(|(entity, field)| field.key >= 0 && menu.buttons.contains(entity));
    let Some((entity, field)) = open else { return false };
    let (input, keyboard) = (menu.input, OnScreenKeyboard::of(&TextScope::of(context), entity, field, menu.view));
    let keys = &keyboard.keys;
    let mut key = (field.key as usize).min(keys.len() - 1);
    let is_over = |area: &Rect| area.grown(glam::Vec2::splat(area.size().y / 10.0)).contains(input.pointer());
    let pointed = keys.iter().position(|(_, area)| menu.uses_pointer() && is_over(area));
    key = pointed.unwrap_or(key);
    let mut held = context.world.get::<Button>(entity).map_or(0, |button| button.held);
    for direction in menu.directions(context, Some(entity), &mut held) {
        // Past the edge it comes in at the other side.
        let nearest = |from: Rect| {
            cheapest(keys.iter().enumerate().filter_map(|(index, (_, to))| Some((index, cost(from, *to, direction)?))))
        };
        let from = keys[key].1;
        let is_in_line = |other: &usize| direction.x == 0.0 || keys[*other].1.min.y == from.min.y;
        key = nearest(from)
            .filter(is_in_line)
            .or_else(|| nearest(from.shifted(-direction * keyboard.area.size())))
            .unwrap_or(key);
    }
    let is_clicked_away = input.pressed("click") && !keyboard.area.contains(input.pointer());
    let is_closed = input.device() == DeviceKind::Keyboard || input.pressed("pause") || is_clicked_away;
    let is_pressed = input.pressed("accept") || (input.pressed("click") && pointed.is_some());
    let cap = Some(&keys[key].0).filter(|_| is_pressed && !is_closed);
    if let Some(button) = context.world.get_mut::<Button>(entity) {
        (button.held, button.press) = (held, ButtonPress::None);
    }
    if let Some(field) = context.world.get_mut::<TextField>(entity) {
        field.key = if is_closed { -1 } else { key as i64 };
        field.types_capitals = match cap {
            Some(KeyCap::Shift) => !field.types_capitals,
            Some(KeyCap::Letter(_)) => false,
            _ => field.types_capitals,
        };
    }
    let typed = match cap {
        Some(KeyCap::Letter(letter)) => Some(TextEdit::Insert(letter.clone())),
        Some(KeyCap::Space) => Some(TextEdit::Insert(" ".into())),
        Some(KeyCap::Erase) => Some(TextEdit::Erase(CaretMove::Back)),
        Some(KeyCap::Done) => Some(TextEdit::Submit),
        Some(KeyCap::Shift) | None => None,
    };
    if cap.is_some() {
        play_sound(context, entity, |theme| &theme.select_sound);
        context.drop_kept_presses();
    }
    edit(context, entity, &[input.typed(), typed.as_slice()].concat());
    true
}
