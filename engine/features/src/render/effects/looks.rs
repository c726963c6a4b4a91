//! Finds the effects that an entity has or inherits.

use glam::{Affine2, Vec2};
use weft_data::draw::{Halo, Look};
use weft_data::ecs::{Storable, World};
use weft_data::schema::Entity;
use weft_sim::RenderContext;

use super::entity::{Dissolve, DropShadow, Glow, Outline, PaletteSwap, Unlit, Wave};
use crate::visual::material::{Material, MaterialTarget};

/// Notes which entities have effects, and how far the widest of them reaches.
pub(super) fn find_holders(context: &mut RenderContext<'_>) {
    let world = context.world;
    let holders = [
        World::holders_of::<Glow>,
        World::holders_of::<DropShadow>,
        World::holders_of::<Dissolve>,
        World::holders_of::<PaletteSwap>,
        World::holders_of::<Wave>,
        World::holders_of::<Unlit>,
        World::holders_of::<Material>,
    ];
    context.with_effects = holders.iter().fold(world.holders_of::<Outline>(), |all, of| all.or(&of(world)));

    let halos = (world.iter::<&Outline>().filter_map(|(_, outline)| outline.halo()))
        .chain(world.iter::<&Glow>().filter_map(|(_, glow)| glow.halo()))
        .chain(world.iter::<&DropShadow>().filter_map(|(_, shadow)| shadow.halo()));
    let sways = world.iter::<&Wave>().filter_map(|(entity, wave)| {
        Some(wave.waving(0.0)?.sway.element_sum() * world.global_transform(entity).scale.abs().max_element())
    });
    context.effect_reach = halos.map(Halo::reach).fold(0.0, f32::max) + sways.fold(0.0, f32::max);
}

/// The look of an entity, unless it has no effects and does not scroll. Of each kind of effect the nearest counts, on the
/// entity or above it. `placement_of` gives the placement with which an entity is drawn.
pub(crate) fn look_of(
    context: &RenderContext<'_>,
    entity: Entity,
    scroll: Vec2,
    placement_of: impl FnOnce(Entity) -> Affine2,
) -> Option<Look> {
    fn nearest<T: Storable>(world: &World, entity: Entity) -> Option<&T> {
        world.lineage(entity).find_map(|above| world.get(above))
    }
    let world = context.world;
    let Some(owner) = world.lineage(entity).find(|above| context.with_effects.contains(above.index)) else {
        return (scroll != Vec2::ZERO).then(|| Look { scroll, ..Look::default() });
    };
    let halos = [
        nearest(world, owner).and_then(DropShadow::halo),
        nearest(world, owner).and_then(Glow::halo),
        nearest(world, owner).and_then(Outline::halo),
    ];
    let palette = nearest::<PaletteSwap>(world, owner);
    let mut materials = world.lineage(owner).filter_map(|above| world.get::<Material>(above));
    Some(Look {
        owner: Some(owner),
        placement: placement_of(owner),
        scroll,
        clip: None,
        is_piecewise: false,
        halos: halos.into_iter().flatten().collect(),
        dissolving: nearest(world, owner).and_then(Dissolve::dissolving),
        waving: nearest::<Wave>(world, owner).and_then(|wave| wave.waving(context.time_of(owner))),
        swaps: palette.map(PaletteSwap::pairs).unwrap_or_default(),
        swap_tolerance: palette.map_or(0.0, |palette| palette.tolerance),
        material: materials
            .find(|material| material.on == MaterialTarget::Entity)
            .and_then(|material| material.bound(context.content)),
    })
}
