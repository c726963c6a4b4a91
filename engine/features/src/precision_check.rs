//! Warns of content so far from the origin that an `f32` position cannot take the small steps of slow movement.

use glam::{IVec2, Vec2};
use weft_content::{AuthoredPoses, Content, Diagnostic, EntitySpec, GAME_FILE, PathSegment, WorldSpec};
use weft_data::components::Transform;
use weft_data::schema::{Cells, Component as _};
use weft_sim::Registry;

use crate::tiles::Tilemap;

/// Beyond this distance, `f32` positions are 1/128 px apart. The solver moves a body four times in each of 60 ticks a
/// second, so a body at 3 px/s then moves a quarter too fast.
const MAX_DISTANCE_PX: f32 = 65_536.0;

pub(crate) fn plugin(registry: &mut Registry) {
    registry.content_check(check);
}

/// Gives at most one warning for each world, and one for the children of `game`.
fn check(content: &Content) -> Vec<Diagnostic> {
    // Twice the tick rate halves each step, which then needs positions that are twice as fine.
    let limit = MAX_DISTANCE_PX / ((content.game.tick_rate / 60.0).round() as u32).next_power_of_two() as f32;
    let mut warnings: Vec<_> = content.worlds.values().filter_map(|world| warning_for_world(world, limit)).collect();
    let mut poses = AuthoredPoses::new(&content.game.entities);
    let of_game = content.game.entities.values();
    if let Some(far) = first_far(of_game.filter_map(|spec| Some((&**spec, far_point(spec, &poses.of(spec), limit)?))))
        && let Some(file) = content.files().get(GAME_FILE)
    {
        warnings.extend(file.locate([far.warning(GAME_FILE, Vec::new(), limit)]));
    }
    warnings
}

fn warning_for_world(world: &WorldSpec, limit: f32) -> Option<Diagnostic> {
    let points = world.derive(&world.far_entities, |spec, pose| far_point(spec, pose, limit));
    let far =
        first_far(points.iter().filter_map(|(rank, point)| Some((&**world.entities.ranked().get(rank)?, *point))))?;
    let (file, index) = world.source_of(&far.spec.id)?;
    file.locate([far.warning(file.path(), vec!["entities".into(), index.into()], limit)]).pop()
}

/// The first entity that lies too far from the origin, or that has a tile there.
struct FarEntity<'a> {
    spec: &'a EntitySpec,
    cell: Option<IVec2>,
    position: Vec2,
    /// How many further entities lie too far out.
    others: usize,
}

/// A position that is too far out, and the cell if it is a tile's.
type FarPoint = (Vec2, Option<IVec2>);

fn far_point(spec: &EntitySpec, pose: &Transform, limit: f32) -> Option<FarPoint> {
    let is_far = |point: Vec2| point.abs().max_element() > limit;
    if is_far(pose.position) {
        return Some((pose.position, None));
    }
    let (cell, center) = far_cell(&Tilemap::from_record(spec.component(Tilemap::NAME)?), pose, is_far)?;
    Some((center, Some(cell)))
}

fn first_far<'a>(all: impl Iterator<Item = (&'a EntitySpec, FarPoint)>) -> Option<FarEntity<'a>> {
    let mut first: Option<FarEntity<'_>> = None;
    for (spec, (position, cell)) in all {
        // A parent may be listed after its children, and is what the designer has to move.
        match &mut first {
            Some(far) if far.spec.parent.as_ref() == Some(&spec.id) && cell.is_none() => {
                *far = FarEntity { spec, cell, position, others: far.others + 1 };
            }
            Some(far) => far.others += 1,
            None => first = Some(FarEntity { spec, cell, position, others: 0 }),
        }
    }
    first
}

/// A filled cell that lies too far out, and its centre in the world.
fn far_cell(layer: &Tilemap, pose: &Transform, is_far: impl Fn(Vec2) -> bool) -> Option<(IVec2, Vec2)> {
    let (min, max) = layer.cells.bounds()?;
    if !layer.block_box(min, max).corners().into_iter().any(|corner| is_far(pose.apply(corner))) {
        return None;
    }
    let mut centers = layer.cells.iter().map(|(cell, _)| (cell, pose.apply(layer.cell_box(cell).center())));
    centers.find(|(_, center)| is_far(*center))
}

impl FarEntity<'_> {
    /// `path` leads to the instance in the file that the entity is part of.
    fn warning(&self, file: &str, mut path: Vec<PathSegment>, limit: f32) -> Diagnostic {
        let id = &self.spec.id;
        let [x, y] = self.position.round().to_array();
        path.extend(id.split('/').skip(1).flat_map(|child| ["children", child]).map(PathSegment::from));
        let subject = if let Some(cell) = self.cell {
            path.extend(["components", Tilemap::NAME, "cells", &Cells::run_key(cell)].map(PathSegment::from));
            format!("the cell {},{} of `{id}`", cell.x, cell.y)
        } else {
            path.extend(["components", Transform::NAME, "position"].map(PathSegment::from));
            format!("`{id}`")
        };
        let others = match self.others {
            0 => String::new(),
            1 => ", as is 1 more entity".to_owned(),
            count => format!(", as are {count} more entities"),
        };
        let text = format!(
            "{subject} at [{x}, {y}] is more than {limit} px from the origin{others}. Positions are so coarse there \
            that slow movement has the wrong speed or stops; move the content nearer to [0, 0], or split it into \
            several worlds"
        );
        Diagnostic { path, ..Diagnostic::warning(file, text) }
    }
}
