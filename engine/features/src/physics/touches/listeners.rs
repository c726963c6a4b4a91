//! Whose touches matter. A pair in which neither side would do anything about the other is never looked at.

use weft_data::ecs::{BitSet, World};
use weft_data::schema::Entity;
use weft_sim::Context;

use crate::physics::space::{ColliderProxy, Space};

/// Every set is of colliders, by entity index.
pub(super) struct Listeners {
    /// Those to whom any touch matters: they handle it, or it decides what a one-way platform blocks.
    of_anyone: BitSet,
    /// For each tag, those who handle only its touches, and those who may have it.
    of_tags: Vec<(BitSet, BitSet)>,
    /// All of the above who handle anything.
    pub all: BitSet,
    /// Every pair that matters has a side in here. For a tag it is the side of which there are fewer.
    pub askers: BitSet,
    /// Those that `damage` can reach, if there is any blast.
    hurtable: BitSet,
}

impl Listeners {
    pub fn new(space: &Space, context: &Context<'_>) -> Self {
        let (world, audience) = (&*context.world, context.audience_by_tag(&["touch", "touching", "untouch"]));
        let colliders = |heard: BitSet| with_surfaces(space, world, heard).and(space.colliders.indices());
        let of_anyone = colliders(audience.of_anyone).or(&space.one_way);
        let (mut all, mut askers, mut of_tags) = (of_anyone.clone(), of_anyone.clone(), Vec::new());
        for (tag, heard) in audience.of_tags {
            // A solid limb has its body's tags too.
            let tagged = world.with_descendants(world.holders_of_tag(&tag)).and(space.colliders.indices());
            let heard = colliders(heard);
            askers = askers.or(if tagged.count() < heard.count() { &tagged } else { &heard });
            all = all.or(&heard);
            of_tags.push((heard, tagged));
        }
        let mut hurtable = BitSet::default();
        if space.blasts.count() > 0 {
            let audience = context.audience_by_tag(&["damage"]);
            hurtable = with_surfaces(space, world, audience.of_tags.values().fold(audience.of_anyone, BitSet::or));
        }
        Self { of_anyone, of_tags, all, askers, hurtable }
    }

    pub fn care_about(&self, one: Entity, other: Entity) -> bool {
        let hears = |listener: Entity, other: Entity| {
            self.of_anyone.contains(listener.index)
                || self
                    .of_tags
                    .iter()
                    .any(|(heard, tagged)| heard.contains(listener.index) && tagged.contains(other.index))
        };
        hears(one, other) || hears(other, one)
    }

    pub fn can_be_hurt(&self, proxy: &ColliderProxy) -> bool {
        self.hurtable.contains(proxy.entity.index)
            || proxy.owner.is_some_and(|(body, _)| self.hurtable.contains(body.index))
    }
}

/// A layer hears for its surfaces.
fn with_surfaces(space: &Space, world: &World, mut heard: BitSet) -> BitSet {
    for &surface in space.tiles.iter().flat_map(|layer| &layer.surfaces) {
        if world.parent(surface).is_some_and(|layer| heard.contains(layer.index)) {
            heard.insert(surface.index);
        }
    }
    heard
}
