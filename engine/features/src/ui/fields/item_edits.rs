//! Carries what rules and scripts do to a `list_item` over to the field that its list shows.

use smol_str::format_smolstr;
use weft_data::schema::{Entity, Value};
use weft_sim::{Context, Message, Phase};

use super::list_item::{ItemList, ListItem};
use super::write::{FieldAddress, write_field};

/// Writes each item's changed members. A list that has grown or shrunk meanwhile is left alone, since its indices have
/// moved.
pub(super) fn write_back(context: &mut Context<'_>) {
    let written = context.world.iter::<&ListItem>().filter(|(_, item)| item.value != item.given);
    for (entity, item) in Vec::from_iter(written.map(|(entity, item)| (entity, item.clone()))) {
        context.world.insert(entity, ListItem { value: item.given.clone(), ..item.clone() });
        let count = item.list.and_then(|list| context.world.get::<ItemList>(list)).map(|list| list.count as usize);
        let source = source_of(context, &item).and_then(|source| source.read(context));
        if source.as_ref().and_then(Value::as_list).is_some_and(|items| Some(items.len()) != count) {
            continue;
        }
        let changes = match (item.value, &item.given) {
            (Value::Record(now), Value::Record(given))
                if now.iter().map(|(name, _)| name).eq(given.iter().map(|(name, _)| name)) =>
            {
                let changed = now.iter().filter(|(name, value)| given.get(name) != Some(value));
                changed.map(|(name, value)| (format_smolstr!("list_item.value.{name}"), value.clone())).collect()
            }
            (now, _) => vec![("list_item.value".into(), now)],
        };
        for (path, mut value) in changes {
            context.world.unbind(&mut value);
            write_field(context, entity, &path, value);
        }
    }
}

fn source_of(context: &Context<'_>, item: &ListItem) -> Option<FieldAddress> {
    let list = item.list?;
    FieldAddress::of(context, list, &context.world.get::<ItemList>(list)?.field)
}

pub(super) fn remove(context: &mut Context<'_>, entity: Entity, message: &mut Message) {
    let Some(item) = context.world.get::<ListItem>(entity).filter(|_| message.phase == Phase::Direct) else { return };
    let (mut given, index) = (item.given.clone(), item.index as usize);
    context.world.unbind(&mut given);
    let source = source_of(context, item);
    let items = source.as_ref().and_then(|source| Some(source.read(context)?.as_list()?.to_vec()));
    let Some((source, mut items)) = source.zip(items) else {
        return context.report(entity, "`remove_item` works only on an item of a list");
    };
    // An item before it may have been removed in this update.
    if let Some(found) = items.iter().take(index.saturating_add(1)).rposition(|other| *other == given) {
        items.remove(found);
        if let Err(cause) = source.write(context, Value::List(items.into_iter().collect())) {
            context.report(entity, format!("its list {cause}"));
        }
    }
}
