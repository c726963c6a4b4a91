//! Rhai's functions on maps.

use super::callback::ItemCallback;
use crate::value::{ScriptMap, ScriptValue};
use crate::vm::ValueKind::*;
use crate::vm::budget::{ALLOCATION_COST, TEXT_BYTES_PER_OPERATION};
use crate::vm::format::TextStyle;
use crate::vm::{FunctionTable, ScriptArgs, ScriptCall, ScriptResult, ValueKind};
use weft_data::schema::Name;

const MAP: (&str, ValueKind) = ("map", Map);
const KEY: (&str, ValueKind) = ("key", Text);
const OTHER: (&str, ValueKind) = ("other", Map);
const TEST: (&str, ValueKind) = ("test", Function);

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Maps");
    table.method("len", &[MAP], Int, "The number of members.", |_, args| Ok(args.value(0).member_count()));
    table.method("is_empty", &[MAP], Bool, "Whether there are no members.", |_, args| {
        Ok(args.value(0).member_count() == Some(0))
    });
    table.method(
        "contains",
        &[MAP, KEY],
        Bool,
        "Whether the map has the key. It is also `key in map`.",
        |call, args| Ok(call.map_member(args.value(0), args.text(1)?)?.is_some()),
    );
    table.method("get", &[MAP, KEY], Any, "A member, or `()`.", |call, args| {
        call.map_member(args.value(0), args.text(1)?)
    });
    table.method("keys", &[MAP], Array, "The keys, in alphabetical order.", |call, args| {
        call.members(args.value(0))?.keys().map(|key| key_text(call, key)).collect::<ScriptResult<Vec<_>>>()
    });
    table.method("values", &[MAP], Array, "The values, in the order of their keys.", |call, args| {
        Ok(call.members(args.value(0))?.values().cloned().collect::<Vec<_>>())
    });
    table
        .method("set", &[MAP, KEY, ("value", Any)], Unit, "Adds or replaces a member.", |call, mut args| {
            let (key, value) = (Name::from(&**args.text(1)?), args.take(2));
            let members = call.members_mut(args.receiver())?;
            call.grow_members(members.len(), usize::from(!members.contains_key(&key)))?;
            members.insert(key, value);
            Ok(())
        })
        .changing();
    table
        .method("remove", &[MAP, KEY], Any, "Removes a member and returns it, or `()`.", |call, mut args| {
            let key = Name::from(&**args.text(1)?);
            call.spend(10)?;
            Ok(call.members_mut(args.receiver())?.remove(&key))
        })
        .changing();
    table
        .method("clear", &[MAP], Unit, "Removes all members.", |call, mut args| {
            *args.receiver() = call.pay_for(ScriptMap::default().into())?;
            Ok(())
        })
        .changing();
    table
        .method(
            "mixin",
            &[MAP, OTHER],
            Unit,
            "Adds the members of another map, and replaces those of the same key. It is also `map += other`.",
            |call, mut args| {
                let other = args.take(1);
                call.mix_members(args.receiver(), &other)
            },
        )
        .changing();
    table
        .method("fill_with", &[MAP, OTHER], Unit, "Adds only the members that the map lacks.", |call, mut args| {
            let other = call.members(args.value(1))?;
            let members = call.members_mut(args.receiver())?;
            call.grow_members(members.len(), other.len())?;
            for (key, value) in other.iter() {
                members.entry(key.clone()).or_insert_with(|| value.clone());
            }
            Ok(())
        })
        .changing();
    table.method(
        "map",
        &[MAP, ("function", Function)],
        Map,
        "The results of a function of each key and value, by key.",
        |call, args| {
            let callback = ItemCallback::new(call, args.value(1), 1)?;
            let mut results = ScriptMap::default();
            for (index, (key, value)) in call.members(args.value(0))?.iter().enumerate() {
                let text = key_text(call, key)?;
                results.insert(key.clone(), callback.call(call, Some(text), value, index)?);
            }
            Ok(results)
        },
    );
    table.method("filter", &[MAP, TEST], Map, "The members whose key and value pass the test.", |call, args| {
        Ok(partition(call, &args)?.0)
    });
    table
        .method(
            "drain",
            &[MAP, TEST],
            Map,
            "Removes the members that pass the test, and returns them.",
            |call, mut args| {
                let (passed, failed) = partition(call, &args)?;
                *args.receiver() = call.pay_for(failed.into())?;
                Ok(passed)
            },
        )
        .changing();
    table
        .method(
            "retain",
            &[MAP, TEST],
            Map,
            "Keeps the members that pass the test, and returns the rest.",
            |call, mut args| {
                let (passed, failed) = partition(call, &args)?;
                *args.receiver() = call.pay_for(passed.into())?;
                Ok(failed)
            },
        )
        .changing();
    table.method("to_json", &[MAP], Text, "The map as JSON.", |call, args| call.print(args.value(0), TextStyle::Json));
}

fn key_text(call: &mut ScriptCall<'_, '_>, key: &Name) -> ScriptResult {
    call.spend(ALLOCATION_COST + key.len() / TEXT_BYTES_PER_OPERATION)?;
    Ok(ScriptValue::from(key))
}

/// The members that pass the test, and the others.
fn partition(call: &mut ScriptCall<'_, '_>, args: &ScriptArgs<'_>) -> ScriptResult<(ScriptMap, ScriptMap)> {
    let callback = ItemCallback::new(call, args.value(1), 1)?;
    let (mut passed, mut failed) = (ScriptMap::default(), ScriptMap::default());
    for (index, (key, value)) in call.members(args.value(0))?.iter().enumerate() {
        let text = key_text(call, key)?;
        if callback.test(call, Some(text), value, index)? { &mut passed } else { &mut failed }
            .insert(key.clone(), value.clone());
    }
    Ok((passed, failed))
}
