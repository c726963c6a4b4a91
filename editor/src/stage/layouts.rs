//! Makes what layouts place pickable by its box, whether or not it draws anything.

use indexmap::IndexMap;
use weft_engine::draw::Arrangement;
use weft_engine::features::{Element, Layout, LayoutKind, screen_origin};
use weft_engine::prelude::*;

use super::pickable::{BoxedPickable, LayoutFrame, Pickable, PickableKind};

/// The least size of the outline of an empty layout or a spacer, so that there is something to pick and to drop on.
const EMPTY_LAYOUT: Vec2 = Vec2::new(64.0, 32.0);
const MIN_SIDE: f32 = 8.0;

/// Gives the `drawn` entities their boxes, and adds the boxes that draw nothing, each behind its children. Returns
/// those that are as large as half the `view`, which go behind everything so that they take no click from the world.
pub(super) fn add_boxes(
    drawn: &mut IndexMap<Entity, Pickable>,
    (world, arrangement, view): (&World, &Arrangement, Vec2),
    pickable_of: impl Fn(Entity) -> Option<Pickable>,
) -> Vec<Pickable> {
    let mut behind = Vec::new();
    if arrangement.iter().next().is_none() {
        return behind;
    }
    let mut bare: IndexMap<_, _> = IndexMap::new();
    for (entity, found) in arrangement.iter() {
        let is_drawn = drawn.contains_key(&entity);
        let Some(mut pickable) = drawn.get(&entity).cloned().or_else(|| pickable_of(entity)) else { continue };
        let layout = world.get::<Layout>(entity);
        let placed = world.children(entity).iter().filter_map(|&child| {
            let found = arrangement.get(child).filter(|found| found.is_placed && layout.is_some())?;
            Some((world.id(child)?, Rect::centered(found.center, found.size)))
        });
        let slots: Vec<_> = placed.collect();
        let is_empty = layout.is_some() && slots.is_empty() && !is_drawn && !found.is_placed;
        let least = if is_empty { EMPTY_LAYOUT } else { Vec2::splat(MIN_SIDE) };
        let pivot = screen_origin(world, entity, Vec2::ONE).filter(|(root, _)| *root == entity).map(|(_, at)| at);
        // An outline that is larger than its box grows away from the edge of the view.
        let size = found.size.max(least);
        pickable.bounds = Rect::centered((size - found.size) * pivot.map_or(Vec2::ZERO, |pivot| 0.5 - pivot), size);
        pickable.kind = if is_drawn { PickableKind::Drawn } else { PickableKind::Outlined };
        pickable.meshes.clear();
        pickable.boxed = Some(Box::new(BoxedPickable {
            size: found.size,
            is_placed: found.is_placed,
            pivot,
            clip: clip_of(world, arrangement, entity),
            layout: layout.map(|layout| LayoutFrame {
                axis: usize::from(layout.kind == LayoutKind::Column),
                padding: layout.padding,
                slots,
            }),
        }));
        if is_drawn {
            drawn.insert(entity, pickable);
        } else if !found.is_placed && found.size.element_product() * 2.0 >= view.element_product() {
            behind.push(pickable);
        } else {
            bare.insert(entity, pickable);
        }
    }
    if !bare.is_empty() {
        let all = std::mem::take(drawn);
        let last: Vec<_> = bare.keys().copied().collect();
        for (entity, pickable) in
            all.into_iter().map(|(entity, it)| (entity, Some(it))).chain(last.into_iter().map(|it| (it, None)))
        {
            if arrangement.affected.contains(entity.index) {
                let above: Vec<_> = world.lineage(entity).filter_map(|it| Some((it, bare.swap_remove(&it)?))).collect();
                drawn.extend(above.into_iter().rev());
            }
            drawn.extend(pickable.map(|pickable| (entity, pickable)));
        }
    }
    behind
}

/// What the layouts around an entity leave of it, in its own frame. `None` if none of them clips.
fn clip_of(world: &World, arrangement: &Arrangement, entity: Entity) -> Option<Rect> {
    let (mut pose, mut clip) = (Transform::default(), None::<Rect>);
    for (inner, outer) in world.lineage(entity).zip(world.lineage(entity).skip(1)) {
        pose = arrangement.placed(inner, world.get::<Transform>(inner).copied().unwrap_or_default()).then(&pose);
        let clips = world.has_component(outer, "scroll") || world.get::<Layout>(outer).is_some_and(|it| it.clips);
        if let Some(found) = arrangement.get(outer).filter(|_| clips) {
            let area = Rect::around(Rect::centered(Vec2::ZERO, found.size).corners().map(|it| pose.unapply(it)));
            clip = Some(clip.map_or(area, |clip| clip.intersection(area)));
        }
    }
    clip
}

/// Whether a mark for the entity would only litter the view: it is part of something hidden, which shows once it is
/// selected in the outline.
pub(super) fn is_hidden_part(world: &World, entity: Entity) -> bool {
    let hides = |above| world.get::<Element>(above).is_some_and(|own| !own.visible);
    let is_in_layout = world.parent(entity).is_some_and(|parent| world.has::<Layout>(parent));
    world.lineage(entity).skip(usize::from(!is_in_layout)).any(hides)
}
