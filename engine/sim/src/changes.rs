//! How play has changed a field: of a record only the members that differ, and of a tile layer only the cells.
//! So what an update changes in the rest shows through.

use weft_content::Content;
use weft_data::ecs::World;
use weft_data::schema::{AssetKind, Cells, FieldSchema, FieldType, Name, Record, Value};

/// The one key of a record that stands for changed cells. It holds `set`, `cleared` and perhaps `tilesets`.
pub(crate) const CELLS_KEY: &str = "$cells";

/// The members of `live` that differ from `authored`. With a `world`, a link to what is gone from it is no change.
pub(crate) fn changed_fields(
    fields: &[FieldSchema],
    live: &Record,
    authored: &Record,
    world: Option<&World>,
) -> Record {
    let change = |field: &FieldSchema| {
        let (now, before) = (live.get(&field.name)?, authored.get(&field.name).unwrap_or(&field.default));
        if is_same(now, before, world) {
            return None;
        }
        let change = match (&field.ty, now, before) {
            (FieldType::Record(members), Value::Record(now), Value::Record(before)) => {
                Value::Record(changed_fields(members, now, before, world))
            }
            (_, Value::Cells(now), Value::Cells(before)) => {
                // Where play has changed the list too, the cells go by the saved one.
                let kept = tileset_field(fields)
                    .and_then(|list| live.get(list).filter(|_| live.get(list) == authored.get(list)));
                changed_cells(now, before, kept)
            }
            _ => now.clone(),
        };
        Some((field.name.clone(), change))
    };
    fields.iter().filter_map(change).collect()
}

pub(crate) fn is_same(live: &Value, authored: &Value, world: Option<&World>) -> bool {
    let with_gone_links = |world: &World| {
        let mut authored = authored.clone();
        authored.visit_references(&mut |link| {
            world.bind(link);
            world.unbind(link);
        });
        authored
    };
    live == authored || world.is_some_and(|world| *live == with_gone_links(world))
}

/// The field beside a layer's cells that lists the tilesets that they number.
fn tileset_field(fields: &[FieldSchema]) -> Option<&Name> {
    let tileset = FieldType::Asset(AssetKind::Tileset);
    fields
        .iter()
        .find(|field| matches!(&field.ty, FieldType::List(item) if item.ty == tileset))
        .map(|field| &field.name)
}

fn changed_cells(live: &Cells, authored: &Cells, tilesets: Option<&Value>) -> Value {
    let cells = live.differences(authored);
    let set: Cells = cells.iter().filter_map(|&cell| Some((cell, live.get(cell)?))).collect();
    let emptied = cells.iter().filter(|cell| live.get(**cell).is_none());
    let cleared: Cells = emptied.filter_map(|&cell| Some((cell, authored.get(cell)?))).collect();
    let mut change =
        Record::from([("set", Value::Record(set.to_runs())), ("cleared", Value::Record(cleared.to_runs()))]);
    if let Some(tilesets) = tilesets.filter(|_| !set.is_empty()) {
        change.set("tilesets", tilesets.clone());
    }
    Value::Record(Record::from([(CELLS_KEY, Value::Record(change))]))
}

/// Applies changed cells to the field `name` of `record`, finding each tile's set by its path.
/// The error says what could not be applied; the rest is.
pub(crate) fn apply_cells(
    fields: &[FieldSchema],
    record: &mut Record,
    name: &str,
    change: &Value,
    content: &Content,
) -> Result<(), String> {
    let runs = |key| Cells::from_runs(change.get(key)?.as_record()?);
    let (Some(Value::Cells(mut cells)), Some(set), Some(cleared)) =
        (record.get(name).cloned(), runs("set"), runs("cleared"))
    else {
        return Err("the saved cells cannot be read".into());
    };
    let list = tileset_field(fields).cloned().unwrap_or_default();
    let mut present = record.get(&list).and_then(Value::as_list).unwrap_or_default().to_vec();
    let saved = change.get("tilesets").and_then(Value::as_list).unwrap_or_default();
    let mut result = Ok(());
    for (cell, _) in cleared.iter() {
        cells.set(cell, None);
    }
    for (cell, tile) in set.iter() {
        match set_index(tile.set(), saved, &mut present, content).and_then(|index| tile.in_set(index)) {
            Some(tile) => cells.set(cell, Some(tile)),
            None => {
                result = Err(format!(
                    "the tileset `{}` no longer exists, so tiles that play set are dropped",
                    saved[tile.set()]
                ))
            }
        }
    }
    record.set(name, Value::Cells(cells));
    if !saved.is_empty() && record.get(&list).is_some() {
        record.set(&list, Value::List(present.into_iter().collect()));
    }
    result
}

/// Where the tileset that stood at `index` of `saved` is in `present`, which gets it back if it has lost it.
fn set_index(index: usize, saved: &[Value], present: &mut Vec<Value>, content: &Content) -> Option<usize> {
    let Some(path) = saved.get(index).filter(|path| present.get(index) != Some(path)) else { return Some(index) };
    if let Some(moved) = present.iter().position(|other| other == path) {
        return Some(moved);
    }
    // An update that puts a new tileset in the old one's position repaints the layer, and so these tiles too.
    if index < saved.len().min(present.len()) && !saved.contains(&present[index]) {
        return Some(index);
    }
    content.tileset(path.as_text()?)?;
    present.push(path.clone());
    Some(present.len() - 1)
}
