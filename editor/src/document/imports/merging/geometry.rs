//! Where the entities of one version of a world lie, read from its JSON.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::prelude::*;

use crate::document::imports::matching::entities_by_id;
use crate::document::model::{EditScope, EditSubject, Model, ScopeSpecs};
use crate::document::plain;

/// Positions are written with a few decimals, so sums of them are not exact.
const TOLERANCE: f32 = 0.02;
/// Ends the walk up a chain of parents that is a circle.
pub(super) const MAX_DEPTH: usize = 256;

pub(super) fn is_near(one: Vec2, other: Vec2) -> bool {
    one.abs_diff_eq(other, TOLERANCE)
}

pub(super) fn read_point(value: &Value) -> Option<Vec2> {
    let [x, y] = value.as_list()? else { return None };
    Some(Vec2::new(x.as_number()? as f32, y.as_number()? as f32))
}

pub(super) fn written_number(number: f32) -> Value {
    let rounded = (f64::from(number) * 1000.0).round() / 1000.0;
    if rounded.fract() == 0.0 { Value::Int(rounded as i64) } else { Value::Float(rounded as f32) }
}

pub(super) fn written_point(point: Vec2) -> Value {
    Value::List(point.to_array().map(written_number).into_iter().collect())
}

pub(super) fn written_component<'a>(entity: &'a Value, component: &str) -> Option<&'a Value> {
    entity.get("components")?.get(component)
}

pub(super) fn written_field<'a>(entity: &'a Value, component: &str, field: &str) -> Option<&'a Value> {
    written_component(entity, component)?.get(field)
}

/// Writes a field of an entity, or with `None` removes it.
pub(super) fn write_field(entity: &mut Value, component: &str, field: &str, value: Option<Value>) {
    if written_field(entity, component, field) == value.as_ref() {
        return;
    }
    let components = plain::record(plain::member(plain::record(entity), "components"));
    let fields = plain::record(plain::member(components, component));
    match value {
        Some(value) => fields.set(field, value),
        None => _ = fields.remove(field),
    }
}

pub(super) fn parent_id(entity: &Value) -> Option<&str> {
    entity.get("parent")?.as_text()
}

/// One version of a world.
pub(super) struct WorldGeometry<'a> {
    pub model: &'a Model,
    pub entities: BTreeMap<&'a str, &'a Value>,
    /// The project's version, which knows the children that entities get from their types.
    pub specs: ScopeSpecs,
    /// The entities whose transforms are written in the world's frame, whatever their parents.
    pub absolute: BTreeSet<&'a str>,
}

impl<'a> WorldGeometry<'a> {
    pub fn new(model: &'a Model, world: &Name, root: &'a Value) -> Self {
        let specs = model.specs(&EditScope::World(world.clone()));
        Self { model, entities: entities_by_id(root), specs, absolute: BTreeSet::new() }
    }

    /// The transform that an entity has where it writes none.
    pub fn inherited(&self, entity: &Value) -> Transform {
        let spec =
            entity.get("type").and_then(Value::as_text).and_then(|it| self.model.spec(&EditSubject::of_type(it)));
        spec.and_then(|spec| spec.component(Transform::NAME).map(Transform::from_record)).unwrap_or_default()
    }

    pub fn local(&self, entity: &Value) -> Transform {
        let field = |name| written_field(entity, Transform::NAME, name);
        let mut transform = self.inherited(entity);
        transform.position = field("position").and_then(read_point).unwrap_or(transform.position);
        transform.rotation = field("rotation").and_then(Value::as_number).map_or(transform.rotation, |it| it as f32);
        transform.scale = field("scale").and_then(read_point).unwrap_or(transform.scale);
        transform
    }

    /// The frame that an entity's transform is written in.
    pub fn frame_of(&self, entity: &Value) -> Transform {
        let mut frame = Transform::default();
        let mut next = parent_id(entity);
        for _ in 0..MAX_DEPTH {
            let Some(id) = next else { break };
            let (local, above) = match self.entities.get(id) {
                Some(parent) => (self.local(parent), parent_id(parent).filter(|_| !self.absolute.contains(id))),
                None => (self.specs.local_transform(id), id.rsplit_once('/').map(|(owner, _)| owner)),
            };
            (frame, next) = (local.then(&frame), above);
        }
        frame
    }

    pub fn global(&self, entity: &Value) -> Transform {
        self.frame_of(entity).then(&self.local(entity))
    }

    /// The grid and the cells that an entity writes, unless it is turned or scaled.
    pub fn grid(&self, entity: &Value) -> Option<LayerGrid> {
        let written = written_component(entity, Tilemap::NAME)?.as_record()?;
        let global = self.global(entity);
        let layer = Tilemap::from_record(&self.model.schemas.get(Tilemap::NAME)?.convert(written));
        (global.rotation == 0.0 && global.scale == Vec2::ONE).then_some(LayerGrid { origin: global.position, layer })
    }
}

/// A tile layer in its world.
pub(super) struct LayerGrid {
    pub origin: Vec2,
    pub layer: Tilemap,
}

impl LayerGrid {
    /// How far a tile moves that goes from the first cell to `cell`.
    pub fn distance_to(&self, cell: IVec2) -> Vec2 {
        self.layer.cell_box(cell).min - self.layer.cell_box(IVec2::ZERO).min
    }

    /// The step in cells that moves every tile by `distance`, if there is one.
    pub fn step_for(&self, distance: Vec2) -> Option<IVec2> {
        let step = self.layer.cell_at(self.layer.cell_box(IVec2::ZERO).center() + distance);
        // In a staggered layer, an odd step would move the shifted lines by another distance.
        let moves_right = |cell| is_near(self.distance_to(cell + step) - self.distance_to(cell), distance);
        [IVec2::ZERO, IVec2::ONE].into_iter().all(moves_right).then_some(step)
    }
}
