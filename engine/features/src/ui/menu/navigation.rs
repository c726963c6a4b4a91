//! Finds what lies next in a direction.

use glam::Vec2;
use weft_data::draw::Rect;
use weft_data::schema::Entity;
use weft_sim::Context;

use super::state::{Menu, scroll_around};

/// How much more a step to the side counts than one ahead.
const SIDEWAYS_COST: f32 = 3.0;

/// The candidate to go to from `from`, if any lies in that direction.
pub(super) fn neighbour(
    context: &Context<'_>,
    menu: &Menu<'_>,
    from: Entity,
    direction: Vec2,
    candidates: &[Entity],
) -> Option<Entity> {
    let others = candidates.iter().copied().filter(|&other| other != from);
    if menu.arrangement.get(from).is_none() {
        let start = menu.area(context, from).center();
        let ways = others.map(|other| (other, menu.area(context, other).center() - start));
        let ahead = ways.filter(|(_, way)| way.dot(direction) > 1.0);
        return cheapest(
            ahead.map(|(other, way)| (other, way.dot(direction) + SIDEWAYS_COST * way.perp_dot(direction).abs())),
        );
    }
    // What is scrolled out of sight lies over other things, so a scrolled layout is crossed before it is left.
    let (own_scroll, start) = (scroll_around(context.world, from), menu.area(context, from).in_view());
    let (inside, outside): (Vec<_>, Vec<_>) =
        others.partition(|&other| scroll_around(context.world, other) == own_scroll);
    let cost_inside = |other| Some((other, cost(start, menu.area(context, other).in_view(), direction)?));
    let cost_outside = |other| {
        let whole = menu.area(context, other).in_view();
        let near = cost(kept_in_scroll(context, menu, from), kept_in_scroll(context, menu, other), direction)?;
        // Of those that are out of sight beyond one edge, the farthest comes first.
        Some((other, near + 1e-3 * (whole.center() - start.center()).dot(direction)))
    };
    let (inside, outside) = (inside.into_iter().filter_map(cost_inside), outside.into_iter().filter_map(cost_outside));
    if own_scroll.is_some() { cheapest(inside).or_else(|| cheapest(outside)) } else { cheapest(inside.chain(outside)) }
}

/// The candidate at the other end, for going on past the last one.
pub(super) fn opposite_end(
    context: &Context<'_>,
    menu: &Menu<'_>,
    from: Entity,
    direction: Vec2,
    candidates: &[Entity],
) -> Option<Entity> {
    let start = menu.area(context, from).center();
    let costs = candidates.iter().map(|&other| {
        let (kept, way) =
            (kept_in_scroll(context, menu, other).center() - start, menu.area(context, other).center() - start);
        (other, kept.dot(direction) + 1e-3 * way.dot(direction) + 1e-5 * way.perp_dot(direction).abs())
    });
    cheapest(costs)
}

/// The entity's box in the view, pressed into the layout that scrolls it.
fn kept_in_scroll(context: &Context<'_>, menu: &Menu<'_>, entity: Entity) -> Rect {
    let own = menu.area(context, entity).in_view();
    let Some(around) = scroll_around(context.world, entity).map(|scroll| menu.area(context, scroll).in_view()) else {
        return own;
    };
    let keep = |point: Vec2| point.max(around.min).min(around.max);
    Rect { min: keep(own.min), max: keep(own.max) }
}

/// The cost of going from one box to another by their edges, so that wide and narrow widgets count alike. `None` if
/// `to` is not ahead.
pub(super) fn cost(from: Rect, to: Rect, direction: Vec2) -> Option<f32> {
    let way = to.center() - from.center();
    let gaps = way.abs() - (from.size() + to.size()) / 2.0;
    let (ahead, aside) = (gaps.dot(direction.abs()), gaps.dot(direction.perp().abs()).max(0.0));
    let overlap = from.size().min(to.size()).dot(direction.abs()) / 2.0;
    let is_ahead = way.dot(direction) > 1.0 && ahead >= -overlap - 0.5;
    is_ahead.then(|| ahead + SIDEWAYS_COST * aside + 0.01 * way.perp_dot(direction).abs())
}

/// Of equal ones, the first.
pub(super) fn cheapest<T>(costs: impl Iterator<Item = (T, f32)>) -> Option<T> {
    costs.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(item, _)| item)
}
