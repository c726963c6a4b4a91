//! Where each entity is in a frame of the running game, so that the tools work there as in the edit view.

use indexmap::IndexMap;
use weft_engine::prelude::*;
use weft_engine::view::ShownFrame;

use super::layouts::add_boxes;
use super::pickable::{Pickable, PickableKind, Pickables, screen_pose};
use super::spatial_fields::{SpatialField, spatial_fields};
use crate::document::{EditSubject, Model};

/// The entities that the frame draws, and those of `selected` that draw nothing. `model` has the running world.
pub fn game_pickables(shown: &ShownFrame, world: &World, model: &Model, selected: &[EditSubject]) -> Pickables {
    let Some((camera, _)) = shown.passes.first() else { return Pickables::default() };
    let screen = screen_pose(*camera, shown.view);
    let laid_out = (world, &*shown.arrangement, shown.view);
    let pickable_of = |entity, kind| Some(Pickable { kind, ..Pickable::marker(laid_out, entity, *camera)? });
    let mut drawn: IndexMap<Entity, Pickable> = IndexMap::new();
    for ((_, items), to_world) in shown.passes.iter().zip([Affine2::IDENTITY, screen.affine()]) {
        for (entity, item) in items.iter().filter(|(_, item)| !matches!(item.primitive, Primitive::Line(_))) {
            let is_known = drawn.contains_key(entity);
            // A cloud of particles would take the clicks of all that lies in it, so only its entity's sprite counts.
            // So it is with a trail behind a sprite.
            let has_trail = world.has_component(*entity, "trail") && world.has::<Sprite>(*entity);
            let area = match world.get::<Sprite>(*entity) {
                _ if !has_trail && !world.has_component(*entity, "particles") => None,
                Some(sprite) if !is_known => Some(sprite.area(world, model, *entity)),
                _ => continue,
            };
            if !is_known && let Some(new) = pickable_of(*entity, PickableKind::Drawn) {
                drawn.insert(*entity, new);
            }
            let Some(pickable) = drawn.get_mut(entity) else { continue };
            let placement = to_world * item.placement;
            let corners = item.primitive.bounds().corners();
            let bounds = Rect::around(corners.map(|corner| pickable.pose.unapply(placement.transform_point2(corner))));
            pickable.bounds = if is_known { pickable.bounds.union(bounds) } else { area.unwrap_or(bounds) };
            pickable.note_ruled_tiles(world, *entity, item);
            if area.is_none() {
                pickable.note_part(item, placement, bounds);
            }
            if pickable.tiles.is_none()
                && let Some(layer) = world.get::<Tilemap>(*entity)
            {
                pickable.tiles = Some((layer.clone(), placement.translation - pickable.pose.position));
            }
        }
    }
    let behind = add_boxes(&mut drawn, laid_out, |entity| pickable_of(entity, PickableKind::Outlined));
    let outlined = |subject: &EditSubject| {
        let entity =
            world.find(&subject.id).filter(|it| !drawn.contains_key(it) && shown.arrangement.get(*it).is_none())?;
        let fields = spatial_fields(model, &*model.spec(subject)?);
        let shape = fields.iter().filter_map(SpatialField::shape).reduce(Rect::union);
        let kind = if shape.is_some() { PickableKind::Outlined } else { PickableKind::Marker };
        Some(Pickable { bounds: shape.unwrap_or_default(), ..pickable_of(entity, kind)? })
    };
    let unseen: Vec<_> = selected.iter().filter_map(outlined).collect();
    unseen
        .into_iter()
        .chain(behind)
        .chain(drawn.into_values())
        .map(|pickable| (pickable.id.clone(), pickable))
        .collect()
}
