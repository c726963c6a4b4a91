//! Which colliders listen for touches. A pair in which neither side listens for the other is never tested.

use weft_data::ecs::{BitSet, World};
use weft_data::schema::Entity;
use weft_sim::Context;

use crate::physics::space::Space;
use crate::physics::state::ColliderProxy;

/// The listeners of one tick. Every set holds the entity indices of colliders.
pub(super) struct TouchListeners {
    /// Colliders that handle every touch, and one-way platforms, whose touches decide what they block.
    of_anyone: BitSet,
    /// For each tag, the colliders that listen only for that tag, and the colliders that may have it.
    of_tags: Vec<(BitSet, BitSet)>,
    /// Every listener.
    pub all: BitSet,
    /// Every pair with a listener has a side in this set. For a tag, the set holds the smaller of the two sides.
    pub query_sources: BitSet,
    /// Entities that handle `damage`. Empty if there is no damage sensor.
    damageable: BitSet,
}

impl TouchListeners {
    pub fn new(space: &Space, context: &Context<'_>) -> Self {
        let world = &*context.world;
        let audience = context.audience_by_tag(&["touch", "touching", "untouch"]);
        let colliders = |listening: BitSet| with_surfaces(space, world, listening).and(space.colliders.indices());
        let of_anyone = colliders(audience.unfiltered).or(&space.one_way);
        let mut all = of_anyone.clone();
        let mut query_sources = of_anyone.clone();
        let mut of_tags = Vec::new();
        for (tag, listening) in audience.by_tag {
            // A solid limb has its body's tags too.
            let tagged = world.with_descendants(world.holders_of_tag(&tag)).and(space.colliders.indices());
            let listening = colliders(listening);
            query_sources = query_sources.or(if tagged.count() < listening.count() { &tagged } else { &listening });
            all = all.or(&listening);
            of_tags.push((listening, tagged));
        }
        let mut damageable = BitSet::default();
        if space.damage_sensors.count() > 0 {
            let audience = context.audience_by_tag(&["damage"]);
            damageable = with_surfaces(space, world, audience.by_tag.values().fold(audience.unfiltered, BitSet::or));
        }
        Self { of_anyone, of_tags, all, query_sources, damageable }
    }

    pub fn is_interested(&self, one: Entity, other: Entity) -> bool {
        let listens = |listener: Entity, other: Entity| {
            self.of_anyone.contains(listener.index)
                || self
                    .of_tags
                    .iter()
                    .any(|(listening, tagged)| listening.contains(listener.index) && tagged.contains(other.index))
        };
        listens(one, other) || listens(other, one)
    }

    pub fn is_damageable(&self, proxy: &ColliderProxy) -> bool {
        self.damageable.contains(proxy.entity.index)
            || proxy.owner.is_some_and(|(body, _)| self.damageable.contains(body.index))
    }
}

/// Adds the surfaces of each listening layer, since a layer gets its surfaces' messages.
fn with_surfaces(space: &Space, world: &World, mut listening: BitSet) -> BitSet {
    for &surface in space.tiles.iter().flat_map(|layer| &layer.surfaces) {
        if world.parent(surface).is_some_and(|layer| listening.contains(layer.index)) {
            listening.insert(surface.index);
        }
    }
    listening
}
