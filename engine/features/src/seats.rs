//! Despawns a seat's entities when its player leaves, and finds the zones that limit what is replicated to each seat.

use std::collections::BTreeSet;

use weft_content::Content;
use weft_data::components::Seat;
use weft_data::draw::Rect;
use weft_data::ecs::World;
use weft_data::schema::{Component as _, Entity, Name};
use weft_derive::Component;
use weft_sim::{Context, Registry};

use crate::physics::Collider;

/// Removes what `leaves` with its seat, and limits what guests are told.
#[derive(Component, Clone)]
struct Seats {
    /// A guest hears of an entity with this tag, and of all below it, only while one with the guest's `seat` is
    /// below it or within its collider's bounds.
    #[field(hint = Tag, advanced)]
    zone_tag: Name,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Seat>();
    registry.system("seats", remove_leavers).run_in_real_time().uses::<Seat>().settings::<Seats>();
}

fn remove_leavers(context: &mut Context<'_>) {
    for (entity, seat) in context.world.iter::<&Seat>().filter(|(_, seat)| seat.leaves) {
        if context.inputs.taken_seats().all(|taken| i64::from(taken) != seat.number) {
            context.commands.despawn(entity);
        }
    }
}

/// The zones of a world, and the seats that are in each. A host replicates a zone's entities only to those seats.
pub struct InterestZones {
    all: BTreeSet<Entity>,
    entered: BTreeSet<(u8, Entity)>,
}

impl InterestZones {
    /// Finds the zones of `world`, which is an instance of the world called `name`.
    pub fn of(world: &World, content: &Content, name: &str) -> Self {
        let settings = content.world(name).and_then(|(_, spec)| spec.systems.get(Seats::NAME)).map(Seats::from_record);
        let all: BTreeSet<_> = world.tagged(&settings.unwrap_or_default().zone_tag).collect();
        let mut areas = Vec::new();
        for &zone in &all {
            if let Some(collider) = world.get::<Collider>(zone) {
                areas.push((zone, world.global_transform(zone), Rect::around(collider.outline())));
            }
        }
        let mut entered = BTreeSet::new();
        for (entity, seat) in world.iter::<&Seat>() {
            let position = world.global_transform(entity).position;
            let around =
                areas.iter().filter(|(_, pose, area)| area.contains(pose.unapply(position))).map(|(zone, ..)| *zone);
            let above = around.chain([entity]).flat_map(|inner| world.lineage(inner));
            entered.extend(above.filter(|zone| all.contains(zone)).map(|zone| (seat.number as u8, zone)));
        }
        Self { all, entered }
    }

    /// The zones that `seat` is in.
    pub fn entered_by(&self, seat: u8) -> BTreeSet<Entity> {
        self.entered.iter().filter(|(occupant, _)| *occupant == seat).map(|(_, zone)| *zone).collect()
    }

    /// The zones among `entities`.
    pub fn filter_zones(&self, entities: impl IntoIterator<Item = Entity>) -> impl Iterator<Item = Entity> {
        // With no zones, the caller's lazy walk up the tree is skipped.
        let limit = if self.all.is_empty() { 0 } else { usize::MAX };
        entities.into_iter().take(limit).filter(|entity| self.all.contains(entity))
    }
}
