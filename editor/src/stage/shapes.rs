//! The shapes that an entity's hinted fields give it, to show while it is selected.

use weft_engine::content::EntitySpec;
use weft_engine::prelude::*;

use super::spatial_fields::spatial_fields;
use crate::document::Model;

const CIRCLE_POINTS: u8 = 48;

/// A closed outline in the entity's frame.
pub struct ShapeOutline {
    pub points: Vec<Vec2>,
    /// It is convex and lies on the picture, where a line alone would pass for the selection's.
    pub is_tinted: bool,
}

/// The outline of each shape of an entity, other than its picture.
pub fn shape_outlines(model: &Model, spec: &EntitySpec) -> Vec<ShapeOutline> {
    let mut outlines = Vec::new();
    for field in spatial_fields(model, spec) {
        let Some((area, schema)) = field.shape().zip(model.schemas.get(&field.component)) else { continue };
        let points = match (field.points(), spec.component(&field.component)) {
            _ if schema.serves_as(Sprite::NAME) || field.hint == Hint::Polyline => continue,
            // No hint tells a capsule from a box.
            (_, Some(record)) if schema.serves_as(Collider::NAME) => Collider::from_record(record).outline(),
            (Some(points), _) => points.into_iter().map(|point| point + field.offset).collect(),
            _ if field.hint == Hint::Radius => (0..CIRCLE_POINTS)
                .map(|step| Vec2::from_angle(std::f32::consts::TAU * f32::from(step) / f32::from(CIRCLE_POINTS)))
                .map(|direction| area.center() + direction * area.size() / 2.0)
                .collect(),
            _ => area.corners().into(),
        };
        outlines.push(ShapeOutline { points, is_tinted: field.field.fits_picture && field.hint != Hint::Points });
    }
    outlines
}
