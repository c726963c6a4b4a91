//! Spawns instances of a type, at intervals or on a message.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::schema::{Entity, TypeName};
use weft_derive::Component;
use weft_sim::{Context, Registry};

use super::period::{PARTS_PER_UPDATE, count_periods};
use crate::MAX_COUNTER;

/// Makes instances of a type where it stands: at intervals, and on `spawn`.
#[derive(Component, Clone)]
#[component(group = "Logic", requires(Transform))]
pub struct Spawner {
    /// What it makes.
    pub r#type: TypeName,
    /// The time between two, which may be less than a tick. At 0 it makes one only on the message `spawn`.
    #[field(default = 1.0, min = 0.0, unit = "s")]
    pub seconds: f32,
    /// How many it makes in all; 0 is no limit.
    #[field(min = 0.0)]
    pub count: i64,
    /// It pauses while this many that it has made are alive; 0 is no limit.
    #[field(min = 0.0)]
    pub max_alive: i64,
    /// Each appears somewhere in a box of this size.
    #[field(min = 0.0, max = 1e6, unit = "px")]
    pub area: Vec2,
    /// When off, it makes nothing.
    #[field(default = true)]
    pub enabled: bool,
    /// How many it has made.
    #[field(runtime, min = 0.0, max = MAX_COUNTER)]
    pub made: i64,
    #[field(runtime, name = "_alive")]
    alive: Vec<Option<Entity>>,
    #[field(runtime, name = "_waited", min = 0.0, max = MAX_COUNTER)]
    waited: i64,
    #[field(runtime, name = "_carried", min = 0.0, max = PARTS_PER_UPDATE)]
    carried: i64,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Spawner>().on("spawn", |context, entity, _| {
        spawn(context, entity);
    });
    registry.system("spawner", count).run_in_real_time().uses::<Spawner>();
}

fn count(context: &mut Context<'_>) {
    let dt = context.dt;
    let mut due = Vec::new();
    context.due().each::<&mut Spawner>(context.world, |entity, spawner| {
        if spawner.enabled && spawner.seconds > 0.0 {
            let times = count_periods(&mut spawner.waited, &mut spawner.carried, spawner.seconds, dt);
            if times > 0 {
                due.push((entity, times));
            }
        }
    });
    // Creating an entity takes the whole context, so it cannot happen inside the query.
    for (entity, times) in due {
        for _ in 0..times {
            if !spawn(context, entity) {
                break;
            }
        }
    }
}

/// Makes one instance, and returns whether the spawner's limits and type allowed that.
fn spawn(context: &mut Context<'_>, entity: Entity) -> bool {
    let Some(mut spawner) = context.world.get::<Spawner>(entity).filter(|spawner| spawner.enabled).cloned() else {
        return false;
    };
    spawner.alive.retain(|made| made.is_some_and(|made| context.world.contains(made)));
    let has_room = |limit: i64, used: i64| limit == 0 || used < limit;
    if !has_room(spawner.count, spawner.made) || !has_room(spawner.max_alive, spawner.alive.len() as i64) {
        return false;
    }
    let scatter = if spawner.area == Vec2::ZERO {
        Vec2::ZERO
    } else {
        (Vec2::new(context.random.unit(), context.random.unit()) - 0.5) * spawner.area
    };
    let position = context.world.global_transform(entity).apply(scatter);
    let Some(type_name) = spawner.r#type.0.as_deref() else { return false };
    let made = match context.create(type_name, position) {
        Ok(made) => made,
        Err(cause) => {
            context.report(entity, cause);
            return false;
        }
    };
    spawner.made += 1;
    if spawner.max_alive > 0 {
        spawner.alive.push(Some(made));
    }
    context.world.insert(entity, spawner);
    true
}
