//! Moves the last import and the designer's work by the offset by which the source has moved a whole world, so that the
//! merge compares what belongs together.

use std::collections::BTreeMap;

use weft_engine::content::EntitySpec;
use weft_engine::prelude::*;

use super::geometry::{
    MAX_DEPTH, WorldGeometry, is_near, parent_id, read_point, write_field, written_component, written_field,
    written_point,
};
use super::offset::common_offset;
use crate::document::imports::classes::members;
use crate::document::imports::matching::{id_of, own_id};
use crate::document::merge::entries_of;
use crate::document::model::Model;
use crate::document::plain;

/// What becomes of one entity.
#[derive(Clone, Copy, Default)]
struct EntityShift {
    /// How far it moves in the world.
    distance: Vec2,
    /// How far its cells move in its layer.
    step: IVec2,
}

struct WorldShifter<'a> {
    offset: Vec2,
    base: WorldGeometry<'a>,
    theirs: WorldGeometry<'a>,
    /// The imported fields that hold points of the world, each with its component.
    points: &'a [(Name, Name)],
}

/// The fields of an imported component that hold points of a level.
pub(super) fn point_fields(component: &Value) -> impl Iterator<Item = &Name> {
    let is_point = |field: &Value| {
        let text = |key| field.get("of").unwrap_or(field).get(key).and_then(Value::as_text);
        text("type") == Some("vec2") && text("unit") == Some("px") && field.get("hint").is_none()
    };
    members(component, "fields").filter(move |(_, field)| is_point(field)).map(|(name, _)| name)
}

/// The offset, and the base and our side moved by it. `None` unless the source has certainly moved the world.
pub(super) fn shifted_world(
    model: &Model,
    world: &Name,
    [base, ours, theirs]: [&Value; 3],
    points: &[(Name, Name)],
) -> Option<(Vec2, [Value; 2])> {
    let [old, own, new] = [base, ours, theirs].map(|root| WorldGeometry::new(model, world, root));
    let offset = common_offset([base, theirs], [&old, &new])?;
    let shifter = WorldShifter { offset, base: old, theirs: new, points };
    // An entity with no id is known by its place in the file.
    let written = model.worlds.get(world)?;
    let index_of = |spec: &EntitySpec| written.source_of(&spec.id).filter(|_| !spec.id.contains('/')).map(|it| it.1);
    let specs: BTreeMap<_, _> = own.specs.values().filter_map(|spec| Some((index_of(spec)?, &**spec))).collect();
    let sides = [shifter.shifted(base, &shifter.base, &BTreeMap::new())?, shifter.shifted(ours, &own, &specs)?];
    Some((offset, sides))
}

/// Such as `64 px to the right and 16 px up`.
pub(super) fn offset_words(offset: Vec2) -> String {
    let axes = [(offset.x, ["to the left", "to the right"]), (offset.y, ["up", "down"])];
    let words = axes.into_iter().filter(|(distance, _)| *distance != 0.0);
    let words = words.map(|(distance, ways)| format!("{} px {}", distance.abs(), ways[usize::from(distance > 0.0)]));
    Vec::from_iter(words).join(" and ")
}

impl WorldShifter<'_> {
    /// `None` if a cell would leave the range of cells.
    fn shifted(&self, root: &Value, side: &WorldGeometry<'_>, specs: &BTreeMap<usize, &EntitySpec>) -> Option<Value> {
        let mut entities = Vec::new();
        for (index, entity) in entries_of(root).iter().enumerate() {
            let above = self.distance_above(side, entity);
            let shift = self.shift_of(side, entity, specs.get(&index).copied(), above);
            let frame = side.frame_of(entity);
            let local = frame.unapply(frame.position + shift.distance - above);
            let mut moved = entity.clone();
            self.move_points(&mut moved, side, local);
            if shift.step != IVec2::ZERO {
                move_cells(&mut moved, shift.step)?;
                self.move_edge(&mut moved, shift.step);
            }
            entities.push(moved);
        }
        let mut root = root.clone();
        plain::record(&mut root).set("entities", Value::List(entities.into_iter().collect()));
        Some(root)
    }

    /// How far an entity's parent moves.
    fn distance_above(&self, side: &WorldGeometry<'_>, entity: &Value) -> Vec2 {
        let parent = |entity: &Value| side.entities.get(parent_id(entity)?.split('/').next()?).copied();
        let ancestors = Vec::from_iter(std::iter::successors(parent(entity), |it| parent(it)).take(MAX_DEPTH));
        ancestors.into_iter().rfold(Vec2::ZERO, |above, ancestor| {
            let spec = id_of(ancestor).and_then(|id| side.specs.get(id));
            self.shift_of(side, ancestor, spec.map(|spec| &**spec), above).distance
        })
    }

    /// What the source has done with one of its layers.
    fn shift_in_source(&self, id: &str) -> Option<EntityShift> {
        let (old, new) = (*self.base.entities.get(id)?, *self.theirs.entities.get(id)?);
        let distance = self.theirs.global(new).position - self.base.global(old).position;
        match self.theirs.grid(new) {
            Some(grid) => {
                Some(EntityShift { distance, step: grid.step_for(self.offset - distance).unwrap_or_default() })
            }
            None => own_id(id).is_none().then_some(EntityShift { distance, step: IVec2::ZERO }),
        }
    }

    /// `above` is how far the entity's parent moves.
    fn shift_of(
        &self,
        side: &WorldGeometry<'_>,
        entity: &Value,
        spec: Option<&EntitySpec>,
        above: Vec2,
    ) -> EntityShift {
        if let Some(shift) = id_of(entity).and_then(|id| self.shift_in_source(id)) {
            return shift;
        }
        let is_imported = id_of(entity).is_some_and(|id| self.base.entities.contains_key(id));
        let is_on_screen = |spec: &EntitySpec| spec.component("screen").is_some();
        let has_no_place = spec.filter(|_| !is_imported).is_some_and(|spec| {
            spec.component(Transform::NAME).is_none()
                || side.specs.self_and_ancestors(&spec.id).any(|spec| is_on_screen(spec))
        });
        if has_no_place || is_near(above, self.offset) {
            return EntityShift { distance: above, step: IVec2::ZERO };
        }
        // A layer by rule reads its source cell for cell.
        let source = written_field(entity, AutoTiles::NAME, "source").and_then(Value::as_text);
        let on_grid = || {
            // The cells of a type cannot move for one of its entities.
            let step = side.grid(entity).filter(|_| entity.get("type").is_none())?.step_for(self.offset - above)?;
            Some(EntityShift { distance: above, step })
        };
        let whole = EntityShift { distance: self.offset, step: IVec2::ZERO };
        source.and_then(|id| self.shift_in_source(id)).or_else(on_grid).unwrap_or(whole)
    }

    /// `local` is how far the entity moves in its parent's frame.
    fn move_points(&self, entity: &mut Value, side: &WorldGeometry<'_>, local: Vec2) {
        let theirs = id_of(entity).and_then(|id| self.theirs.entities.get(id)).copied();
        let their_field = |component: &str, field: &str| written_field(theirs?, component, field);
        let mut fields = Vec::from_iter(
            self.points.iter().map(|(component, field)| (component.clone(), field.clone(), self.offset)),
        );
        if local.is_finite() && !is_near(local, Vec2::ZERO) {
            let position = side.local(entity).position + local;
            // The source's own spelling, so that no rounding passes for an edit.
            let written = match theirs.filter(|theirs| is_near(self.theirs.local(theirs).position, position)) {
                Some(_) => their_field(Transform::NAME, "position").cloned(),
                None => Some(written_point(position)),
            };
            write_field(entity, Transform::NAME, "position", written);
            for schema in members(entity, "components").filter_map(|(name, _)| side.model.schemas.get(name)) {
                let goals = schema.fields.iter().filter(|field| field.hint == Some(Hint::Destination));
                fields.extend(goals.map(|field| (schema.name.clone(), field.name.clone(), local)));
            }
        }
        for (component, field, distance) in fields {
            if let Some(value) = written_field(entity, &component, &field) {
                let moved = moved_points(value, distance, their_field(&component, &field));
                write_field(entity, &component, &field, Some(moved));
            }
        }
        let keys = ["bounds_min", "bounds_max"];
        let bounds = keys.map(|key| written_field(entity, Camera::NAME, key).and_then(read_point).unwrap_or_default());
        if bounds[0] != bounds[1] {
            for (key, corner) in keys.into_iter().zip(bounds) {
                write_field(entity, Camera::NAME, key, Some(written_point(corner + self.offset)));
            }
        }
    }

    /// Moves the sides that the designer has given the edge of a layer by rule. The others go by the source.
    fn move_edge(&self, entity: &mut Value, step: IVec2) {
        let edge = |entity: &Value| {
            let point = |key| written_field(entity, AutoTiles::NAME, key).and_then(read_point);
            let corner = point("corner").unwrap_or_default();
            point("size").filter(|size| size.min_element() > 0.0).map(|size| [corner, corner + size])
        };
        let [base, theirs] = [&self.base, &self.theirs].map(|side| side.entities.get(id_of(entity)?).copied());
        let mut result = edge(entity).map(|own| own.map(|corner| corner + step.as_vec2()));
        if let Some((base, theirs)) = base.zip(theirs) {
            if edge(entity) == edge(base) {
                for key in ["size", "corner"] {
                    write_field(entity, AutoTiles::NAME, key, written_field(theirs, AutoTiles::NAME, key).cloned());
                }
                return;
            }
            if let (Some(moved), Some(own), Some(old), Some(new)) = (result, edge(entity), edge(base), edge(theirs)) {
                result = Some([0, 1].map(|end| Vec2::select(own[end].cmpeq(old[end]), new[end], moved[end])));
            }
        }
        if let Some([first, end]) = result {
            write_field(entity, AutoTiles::NAME, "size", Some(written_point((end - first).max(Vec2::ONE))));
            write_field(entity, AutoTiles::NAME, "corner", (first != Vec2::ZERO).then(|| written_point(first)));
        }
    }
}

/// Moves a point or a list of points. One that arrives where the source has it takes the source's spelling.
fn moved_points(value: &Value, distance: Vec2, theirs: Option<&Value>) -> Value {
    match (read_point(value), value) {
        (Some(point), _) => {
            let is_there = |theirs: &&Value| read_point(theirs).is_some_and(|it| is_near(it, point + distance));
            theirs.filter(is_there).cloned().unwrap_or_else(|| written_point(point + distance))
        }
        (None, Value::List(items)) => {
            let theirs = theirs.and_then(Value::as_list).unwrap_or_default();
            Value::List(
                items.iter().enumerate().map(|(at, item)| moved_points(item, distance, theirs.get(at))).collect(),
            )
        }
        _ => value.clone(),
    }
}

fn move_cells(entity: &mut Value, step: IVec2) -> Option<()> {
    if let Some(cells) = written_field(entity, Tilemap::NAME, "cells").and_then(Cells::from_value)
        && !cells.is_empty()
    {
        let moved = cells.iter().map(|(cell, tile)| Cells::reaches(cell + step).then_some((cell + step, tile)));
        write_field(entity, Tilemap::NAME, "cells", Some(Value::Cells(moved.collect::<Option<Cells>>()?)));
    }
    if let Some(mut kept) = written_component(entity, AutoTiles::NAME).and_then(|rules| rules.get("kept")).cloned() {
        for item in plain::items(&mut kept) {
            let cell = item.get("cell").and_then(read_point).unwrap_or_default();
            plain::record(item).set("cell", written_point(cell + step.as_vec2()));
        }
        write_field(entity, AutoTiles::NAME, "kept", Some(kept));
    }
    Some(())
}
