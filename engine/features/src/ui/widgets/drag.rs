//! What can be dragged, where it can be dropped, and what a drop does to the fields of both.

use glam::Vec2;
use weft_content::{Check, DeviceKind};
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name, Value};
use weft_derive::{Component, Field};
use weft_sim::{AssignError, Context, Message};

use super::button::Button;
use crate::text::FieldView;
use crate::ui::fields::{FieldAddress, ItemList, ListItem, check_binding, is_empty};

const OWN_ITEM: &str = "list_item.value";

/// The player can drag it to a `drop_target`, or carry it there with keys or a pad. It gets `drag_started`, and
/// `drag_ended` with the target as `other`.
#[derive(Component, Clone)]
#[component(group = "Interface", requires(Button), sync = All)]
pub struct Draggable {
    /// The value that it carries. With none, its item of a list. It cannot be dragged while that is empty.
    #[field(hint = Field)]
    pub field: Name,
    /// It stays where it is let go, unless a layout places it.
    pub stays: bool,
    /// What picks it up and puts it down, without a pointer.
    #[field(default = Name::new_static("accept"), hint = Action, advanced)]
    pub action: Name,
    /// Whether it is being dragged.
    #[field(runtime)]
    pub dragging: bool,
    /// Where it would be dropped.
    #[field(runtime)]
    pub target: Option<Entity>,
    #[field(runtime, name = "_carried")]
    pub(crate) is_carried_by_keys: bool,
    /// Where the pointer holds it, in its own frame.
    #[field(runtime, local, name = "_grip")]
    pub(crate) grip: Vec2,
    /// How long the pointer has held it without dragging.
    #[field(runtime, local, name = "_gripped", min = 0.0)]
    pub(crate) gripped_seconds: f32,
    /// How far from its place it is drawn.
    #[field(runtime, name = "_shift")]
    pub(crate) shift: Vec2,
}

/// Takes a `draggable`. It gets `dropped`, with that as `other` and its `value`; cancel the message to refuse.
#[derive(Component, Clone)]
#[component(group = "Interface", requires(Transform), sync = All)]
pub struct DropTarget {
    /// Where the value goes. With none, its item of a list, or the list that it shows.
    #[field(hint = Field)]
    pub field: Name,
    /// What a drop does to the two fields.
    pub effect: DropEffect,
    /// It takes only what has this tag, if there is one.
    #[field(hint = Tag)]
    pub accepts: Name,
    /// Whether something is held over it.
    #[field(runtime)]
    pub hovered: bool,
}

/// What a drop does to the fields.
#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub enum DropEffect {
    /// The two values change places. On a whole list, the value moves to its end.
    Swap,
    /// The value leaves its field or list. In a list it takes the place of the item that it is dropped on, and
    /// with a field that is full it swaps.
    Move,
    /// The value is written to the target, and stays where it was too.
    Copy,
    /// Only the messages are sent.
    None,
}

impl Draggable {
    pub(super) fn check(&self, check: &mut Check<'_>) {
        check_binding(&self.field, "field", "", |_| true, check);
    }

    fn path(&self, world: &World, entity: Entity) -> &str {
        if self.field.is_empty() && world.has::<ListItem>(entity) { OWN_ITEM } else { &self.field }
    }

    pub(crate) fn carried(&self, fields: &FieldView<'_>, entity: Entity) -> Option<Value> {
        fields.read(entity, self.path(fields.world, entity))
    }

    /// Whether a move of the pointer may be meant for the layout around it. A finger scrolls unless it has rested first.
    pub(crate) fn yields_to_scrolling(&self, device: DeviceKind) -> bool {
        const LONG_PRESS_SECONDS: f32 = 0.3;
        device == DeviceKind::Touch && self.gripped_seconds < LONG_PRESS_SECONDS
    }

    /// Whether it stands for an empty slot. The number 0 is a value like any other.
    pub(crate) fn is_vacant(&self, fields: &FieldView<'_>, entity: Entity) -> bool {
        self.carried(fields, entity).is_some_and(|value| is_empty(&value) && value.as_number().is_none())
    }
}

impl DropTarget {
    pub(super) fn check(&self, check: &mut Check<'_>) {
        check_binding(&self.field, "field", "", |_| true, check);
    }

    fn path<'a>(&'a self, world: &'a World, entity: Entity) -> &'a str {
        match world.get::<ItemList>(entity) {
            _ if !self.field.is_empty() => &self.field,
            Some(list) => &list.field,
            None if world.has::<ListItem>(entity) => OWN_ITEM,
            None => "",
        }
    }
}

pub(super) fn take_drop(context: &mut Context<'_>, entity: Entity, message: &mut Message) {
    let world = &*context.world;
    let Some((target, dragged)) = world.get::<DropTarget>(entity).zip(message.other()) else { return };
    let from = world
        .get::<Draggable>(dragged)
        .and_then(|source| FieldAddress::of(context, dragged, source.path(world, dragged)));
    let (to, effect) = (FieldAddress::of(context, entity, target.path(world, entity)), target.effect);
    let Some(writes) = from.zip(to).and_then(|(from, to)| writes_of(context, effect, from, to)) else { return };
    if let Err(cause) = write_all(context, writes) {
        context.report(entity, format!("a drop changed nothing, since a field {cause}"));
    }
}

/// The new value of each field that a drop changes.
fn writes_of(
    context: &Context<'_>,
    effect: DropEffect,
    from: FieldAddress,
    to: FieldAddress,
) -> Option<Vec<(FieldAddress, Value)>> {
    if effect == DropEffect::None || from == to {
        return None;
    }
    let (carried, there) = (from.read(context)?, to.read(context)?);
    let items_of = |list: &FieldAddress| Some(list.read(context)?.as_list()?.to_vec());
    let as_list = |items: Vec<Value>| Value::List(items.into_iter().collect());
    let entry = match there.as_list() {
        Some(items) if carried.as_list().is_none() => Some((to.clone(), items.len())),
        _ if effect == DropEffect::Swap => return Some(vec![(to, carried), (from, there)]),
        _ => to.in_list(context).filter(|_| effect == DropEffect::Move),
    };
    let exit = from.in_list(context).filter(|_| effect != DropEffect::Copy);
    // A move must not write over an item, so that changes places with it.
    if entry.is_none() && effect == DropEffect::Move && !is_empty(&there) && there != to.empty_value(context.content())
    {
        return Some(vec![(to, carried), (from, there)]);
    }
    let mut writes = Vec::new();
    if let Some((list, index)) = entry {
        let mut items = items_of(&list)?;
        let left = exit.as_ref().filter(|(source, _)| *source == list).map(|(_, index)| items.remove(*index));
        items.insert(index.min(items.len()), carried);
        writes.push((list, as_list(items)));
        if left.is_some() {
            return Some(writes);
        }
    } else {
        writes.push((to, carried));
    }
    if let Some((list, index)) = exit {
        let mut items = items_of(&list)?;
        items.remove(index);
        writes.push((list, as_list(items)));
    } else if effect != DropEffect::Copy {
        let empty = from.empty_value(context.content());
        writes.push((from, empty));
    }
    Some(writes)
}

/// Makes all the writes or none, so that no item is lost or doubled.
fn write_all(context: &mut Context<'_>, writes: Vec<(FieldAddress, Value)>) -> Result<(), AssignError> {
    let mut undo: Vec<(FieldAddress, Value)> = Vec::new();
    for (address, value) in writes {
        let before = address.read(context).unwrap_or_default();
        if let Err(cause) = address.write(context, value) {
            for (address, before) in undo.into_iter().rev() {
                address.write(context, before)?;
            }
            return Err(cause);
        }
        undo.push((address, before));
    }
    Ok(())
}
