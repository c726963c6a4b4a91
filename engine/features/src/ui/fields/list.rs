//! Keeps the children of an `item_list` in step with its field.

use glam::Vec2;
use smol_str::ToSmolStr;
use weft_content::{Check, Content};
use weft_data::ecs::World;
use weft_data::schema::{Entity, FieldType, Name, Value};
use weft_sim::{Context, Message, instantiate};

use super::list_item::{ItemList, ListItem};
use super::write::{check_binding, schema_at};
use crate::text::{FieldView, TextScope};

/// Far more than anyone scrolls through.
const MAX_ITEMS: usize = 10_000;
/// Bounds lists of lists, which multiply.
const MAX_ITEM_ENTITIES: usize = 200_000;
/// A type that lists itself would otherwise grow without end.
const MAX_NESTING: usize = 8;
const SAMPLE_ITEMS: usize = 3;

/// Each item with its key.
type ListEntries = Vec<(Name, Value)>;

/// What bringing one list up to date has done.
#[derive(Default)]
struct ListOutcome {
    made: Vec<Entity>,
    changed: Vec<Entity>,
    problem: Option<String>,
}

pub(super) fn check(list: &ItemList, check: &mut Check<'_>) {
    let fits =
        |ty: &FieldType| matches!(ty, FieldType::List(_) | FieldType::Record(_) | FieldType::Int | FieldType::Float);
    check_binding(&list.field, "field", "a list, a record or a number", fits, check);
    if !list.field.is_empty() && list.item_type.0.is_none() {
        check.warning("type", "the list shows nothing until it has a type for its items");
    }
}

pub(super) fn update(context: &mut Context<'_>) {
    let mut pending: Vec<_> = context.world.iter::<&ItemList>().map(|(entity, _)| entity).collect();
    let content = context.content();
    while let Some(list) = pending.pop() {
        let entries = entries_of(&TextScope::of(context).fields, list);
        let ListOutcome { made, changed, problem } = fill(context.world, content, list, entries);
        let is_list = |entity: &&Entity| context.world.has::<ItemList>(**entity);
        pending.extend(made.iter().chain(&changed).filter(is_list));
        context.send_start(made.iter().copied(), &Message::new("start"));
        for entity in made.into_iter().chain(changed) {
            if context.has_listener(entity, "item_changed") {
                context.messages.notify(entity, "item_changed");
            }
        }
        if let Some(problem) = problem {
            context.report(list, problem);
        }
    }
}

pub(super) fn preview(world: &mut World, content: &Content) {
    let mut pending: Vec<_> = world.iter::<&ItemList>().map(|(entity, _)| entity).collect();
    while let Some(list) = pending.pop() {
        let mut entries = entries_of(&FieldView { content, world, top: world, paused: Vec::new() }, list);
        if entries.is_empty() {
            let field = world.get::<ItemList>(list).and_then(|list| schema_at(content, &list.field));
            let sample = match field.map(|field| field.ty) {
                Some(FieldType::List(item)) => item.default.clone(),
                _ => Value::Null,
            };
            entries = (0..SAMPLE_ITEMS).map(|index| (index.to_smolstr(), sample.clone())).collect();
        }
        let made = fill(world, content, list, entries).made;
        pending.extend(made.into_iter().filter(|entity| world.has::<ItemList>(*entity)));
    }
}

/// At most one more than the limit, which tells that there are too many.
fn entries_of(fields: &FieldView<'_>, list: Entity) -> ListEntries {
    let value = fields.world.get::<ItemList>(list).and_then(|source| fields.read(list, &source.field));
    let numbered = |(index, item): (usize, Value)| (index.to_smolstr(), item);
    match value.unwrap_or_default() {
        Value::List(items) => items.iter().cloned().enumerate().map(numbered).take(MAX_ITEMS + 1).collect(),
        Value::Record(record) => {
            record.iter().map(|(key, item)| (key.clone(), item.clone())).take(MAX_ITEMS + 1).collect()
        }
        number => {
            let count = number.as_number().unwrap_or(0.0) as usize;
            (0..).map(Value::Int).enumerate().map(numbered).take(count.min(MAX_ITEMS + 1)).collect()
        }
    }
}

fn fill(world: &mut World, content: &Content, list: Entity, mut entries: ListEntries) -> ListOutcome {
    let mut outcome = ListOutcome::default();
    let Some(source) = world.get::<ItemList>(list).cloned() else { return outcome };
    if entries.len() > MAX_ITEMS {
        outcome.problem = Some(format!("its list shows only the first {MAX_ITEMS} items"));
        entries.truncate(MAX_ITEMS);
    }
    let mut items: Vec<_> =
        world.children(list).iter().copied().filter(|&child| is_item_of(world, child, list)).collect();
    let kept = if source.made_type == source.item_type { entries.len().min(items.len()) } else { 0 };
    for item in items.split_off(kept).into_iter().rev() {
        world.despawn(item);
    }
    if let Some(type_name) = source.item_type.0.as_ref().filter(|_| entries.len() > kept)
        && let Err(problem) = add_items(world, content, list, type_name, entries.len(), &mut items)
    {
        outcome.problem = Some(problem);
    }
    for (index, (&root, (key, mut value))) in items.iter().zip(entries).enumerate() {
        world.bind(&mut value);
        let item = ListItem { given: value.clone(), value, index: index as i64, key, list: Some(list) };
        if index >= kept {
            outcome.made.extend(hand_down(world, root, &item));
        } else if world.get::<ListItem>(root) != Some(&item) {
            outcome.changed.extend(hand_down(world, root, &item));
        }
    }
    let count = items.len() as i64;
    if source.count != count || source.made_type != source.item_type {
        world.insert(list, ItemList { count, made_type: source.item_type.clone(), ..source });
    }
    outcome
}

fn is_item_of(world: &World, entity: Entity, list: Entity) -> bool {
    world.get::<ListItem>(entity).is_some_and(|item| item.list == Some(list))
}

/// Makes children until `items` has `count`.
fn add_items(
    world: &mut World,
    content: &Content,
    list: Entity,
    type_name: &str,
    count: usize,
    items: &mut Vec<Entity>,
) -> Result<(), String> {
    if world.lineage(list).filter(|&above| world.has::<ItemList>(above)).count() > MAX_NESTING {
        return Err(format!("lists can be only {MAX_NESTING} deep inside each other"));
    }
    let room = MAX_ITEM_ENTITIES.saturating_sub(world.holders_of::<ListItem>().count());
    let before = world.entity_count();
    while items.len() < count {
        if world.entity_count() - before >= room {
            return Err(format!("the items of a world's lists can have only {MAX_ITEM_ENTITIES} entities"));
        }
        let item = instantiate(world, content, type_name, Vec2::ZERO)?;
        world.set_parent(item, Some(list));
        items.push(item);
    }
    Ok(())
}

/// Gives the item to its root and to all below that, except the items of lists inside it. Returns those entities.
fn hand_down(world: &mut World, root: Entity, item: &ListItem) -> Vec<Entity> {
    let (mut given, mut pending) = (Vec::new(), vec![root]);
    while let Some(entity) = pending.pop() {
        world.insert(entity, item.clone());
        given.push(entity);
        pending.extend(world.children(entity).iter().rev().filter(|&&child| !is_item_of(world, child, entity)));
    }
    given
}
