//! The entities of an edit view that may draw nothing, and then need a marker or an outline.

use weft_engine::collections::RankMap;
use weft_engine::content::EntitySpec;
use weft_engine::features::{Layout, maybe_invisible, screen_origin};
use weft_engine::prelude::*;

use super::spatial_fields::{SpatialField, spatial_fields};
use crate::document::{Model, ScopeSpecs};

/// Each such entity with the box that its mark lies in, or with none if the camera or a layout decides that.
#[derive(Default)]
pub(super) struct UnseenEntities {
    specs: ScopeSpecs,
    marks: RankMap<(Entity, Option<Rect>)>,
}

impl UnseenEntities {
    /// Takes in the entities that have changed since the last call. `world` holds the entities of `specs`.
    pub fn follow(&mut self, model: &Model, specs: ScopeSpecs, world: &World) {
        let mut changed = specs.changed_ranks(&self.specs).into_iter().collect();
        if let ScopeSpecs::OfWorld(spec) = &specs {
            spec.add_descendants(&mut changed);
        }
        for rank in changed {
            match specs.at(rank).and_then(|spec| mark_of(model, spec, world)) {
                Some(mark) => self.marks.insert(rank, mark),
                None => drop(self.marks.remove(rank)),
            }
        }
        self.specs = specs;
    }

    /// Those whose marks may lie in `area`.
    pub fn near(&self, area: Rect) -> impl Iterator<Item = Entity> {
        let near = self.marks.values().filter(move |(_, mark)| mark.is_none_or(|mark| mark.overlaps(area)));
        near.map(|(entity, _)| *entity)
    }
}

fn mark_of(model: &Model, spec: &EntitySpec, world: &World) -> Option<(Entity, Option<Rect>)> {
    let entity = world.find(&spec.id).filter(|entity| maybe_invisible(world, *entity))?;
    let pose = world.global_transform(entity);
    let origin = Rect::centered(pose.position, Vec2::ONE);
    let shapes = spatial_fields(model, spec);
    let area = shapes
        .iter()
        .filter_map(SpatialField::shape)
        .map(|shape| shape.placed(pose.affine()))
        .fold(origin, Rect::union);
    let is_laid_out = world.lineage(entity).any(|above| world.has::<Layout>(above));
    Some((entity, (!is_laid_out && screen_origin(world, entity, model.game.view).is_none()).then_some(area)))
}
