//! What becomes of a seat's entities when it is left, and which parts of a world each seat hears of.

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
    #[field(hint = Tag)]
    zone_tag: Name,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Seat>();
    registry.system("seats", remove_leavers).uses::<Seat>().settings::<Seats>();
}

fn remove_leavers(context: &mut Context<'_>) {
    for (entity, seat) in context.world.iter::<&Seat>().filter(|(_, seat)| seat.leaves) {
        if context.inputs.taken().all(|taken| i64::from(taken) != seat.number) {
            context.commands.despawn(entity);
        }
    }
}

/// A world's zones as they are now.
pub struct Zones {
    all: BTreeSet<Entity>,
    entered: BTreeSet<(u8, Entity)>,
}

impl Zones {
    pub fn of(world: &World, content: &Content, name: &str) -> Self {
        let settings = content.world(name).and_then(|(_, spec)| spec.systems.get(Seats::NAME)).map(Seats::from_record);
        let all: BTreeSet<_> = world.tagged(&settings.unwrap_or_default().zone_tag).collect();
        let area = |zone: &Entity| {
            Some((*zone, world.global_transform(*zone), Rect::around(world.get::<Collider>(*zone)?.outline())))
        };
        let (areas, mut entered) = (Vec::from_iter(all.iter().filter_map(area)), BTreeSet::new());
        for (entity, seat) in world.iter::<&Seat>() {
            let position = world.global_transform(entity).position;
            let around =
                areas.iter().filter(|(_, pose, area)| area.contains(pose.unapply(position))).map(|(zone, ..)| *zone);
            let above = around.chain([entity]).flat_map(|inner| world.lineage(inner));
            entered.extend(above.filter(|zone| all.contains(zone)).map(|zone| (seat.number as u8, zone)));
        }
        Self { all, entered }
    }

    pub fn heard_by(&self, seat: u8) -> BTreeSet<Entity> {
        self.entered.iter().filter(|(visitor, _)| *visitor == seat).map(|(_, zone)| *zone).collect()
    }

    /// Those of `entities` that are zones.
    pub fn among(&self, entities: impl IntoIterator<Item = Entity>) -> impl Iterator<Item = Entity> {
        entities.into_iter().take_while(|_| !self.all.is_empty()).filter(|entity| self.all.contains(entity))
    }
}
