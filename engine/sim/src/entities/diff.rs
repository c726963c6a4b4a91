//! Diffs live fields against their authored values: a record by member, and a tile layer by cell. Storing only the
//! difference lets a content update take effect in the rest.

use weft_content::Content;
use weft_data::ecs::World;
use weft_data::schema::{AssetKind, Cells, FieldSchema, FieldType, Hint, Name, Record, Value};

/// The only key of a record that stands for changed cells. Its value holds `set`, `cleared` and optionally `tilesets`.
pub(crate) const CELLS_KEY: &str = "$cells";

/// Why saved cells could not be applied in full.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SavedCellsError {
    #[error("the saved cells cannot be read")]
    Unreadable,
    #[error("the tileset `{0}` no longer exists, so tiles that play set are dropped")]
    TilesetGone(Value),
}

/// The members of `live` that differ from `authored`. Given a `world`, a link that changed only because its target was
/// despawned counts as unchanged.
pub(crate) fn changed_fields(
    fields: &[FieldSchema],
    live: &Record,
    authored: &Record,
    world: Option<&World>,
) -> Record {
    let change = |field: &FieldSchema| {
        let current = live.get(&field.name)?;
        let before = authored.get(&field.name).unwrap_or(&field.default);
        if equals_authored(current, before, world) {
            return None;
        }
        let change = match (&field.ty, current, before) {
            (FieldType::Record(members), Value::Record(current), Value::Record(before)) => {
                Value::Record(changed_fields(members, current, before, world))
            }
            (_, Value::Record(current), Value::Record(before)) if field.hint == Some(Hint::ShaderParams) => {
                let changed = current.iter().filter(|(name, value)| before.get(name) != Some(*value));
                Value::Record(changed.map(|(name, value)| (name.clone(), value.clone())).collect())
            }
            (_, Value::Cells(current), Value::Cells(before)) => {
                // If play changed the list of tilesets too, the saved list already gives the cells their meaning.
                let tilesets = tileset_field(fields)
                    .filter(|list| live.get(list) == authored.get(list))
                    .and_then(|list| live.get(list));
                changed_cells(current, before, tilesets)
            }
            _ => current.clone(),
        };
        Some((field.name.clone(), change))
    };
    fields.iter().filter_map(change).collect()
}

/// Whether `live` is the authored value, apart from links whose targets are gone from `world`.
pub(crate) fn equals_authored(live: &Value, authored: &Value, world: Option<&World>) -> bool {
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

/// The field, next to a layer's cells, that lists the tilesets which the cells refer to by index.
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
    if let Some(tilesets) = tilesets
        && !set.is_empty()
    {
        change.set("tilesets", tilesets.clone());
    }
    Value::Record(Record::from([(CELLS_KEY, Value::Record(change))]))
}

/// Applies changed cells to the field `name` of `record`, finding each tile's tileset by its path.
/// On `TilesetGone`, the other cells have been applied.
pub(crate) fn apply_cells(
    fields: &[FieldSchema],
    record: &mut Record,
    name: &str,
    change: &Value,
    content: &Content,
) -> Result<(), SavedCellsError> {
    let runs = |key| Cells::from_runs(change.get(key)?.as_record()?);
    let (Some(Value::Cells(mut cells)), Some(set), Some(cleared)) =
        (record.get(name).cloned(), runs("set"), runs("cleared"))
    else {
        return Err(SavedCellsError::Unreadable);
    };
    let list = tileset_field(fields).cloned().unwrap_or_default();
    let mut present = record.get(&list).and_then(Value::as_list).unwrap_or_default().to_vec();
    let saved = change.get("tilesets").and_then(Value::as_list).unwrap_or_default();
    let mut result = Ok(());
    for (cell, _) in cleared.iter() {
        cells.set(cell, None);
    }
    for (cell, tile) in set.iter() {
        match present_tileset_index(tile.set(), saved, &mut present, content).and_then(|index| tile.in_set(index)) {
            Some(tile) => cells.set(cell, Some(tile)),
            None => result = Err(SavedCellsError::TilesetGone(saved[tile.set()].clone())),
        }
    }
    record.set(name, Value::Cells(cells));
    if !saved.is_empty() && record.get(&list).is_some() {
        record.set(&list, Value::List(present.into_iter().collect()));
    }
    result
}

/// The index in `present` of the tileset that was at `index` in `saved`. If `present` lacks it, it is appended.
fn present_tileset_index(index: usize, saved: &[Value], present: &mut Vec<Value>, content: &Content) -> Option<usize> {
    let Some(path) = saved.get(index).filter(|path| present.get(index) != Some(path)) else { return Some(index) };
    if let Some(moved) = present.iter().position(|other| other == path) {
        return Some(moved);
    }
    // An update that swaps a tileset for a new one reskins the layer, including the tiles that play set.
    if index < saved.len().min(present.len()) && !saved.contains(&present[index]) {
        return Some(index);
    }
    content.tileset(path.as_text()?)?;
    present.push(path.clone());
    Some(present.len() - 1)
}
