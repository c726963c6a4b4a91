//! Makes, updates and removes the solver's bodies, and writes the results of a step back to their components.

use rapier2d::prelude::RigidBodyBuilder;
use weft_data::components::Transform;
use weft_data::ecs::{BitSet, World};

use super::{CHANGES, is_character, is_in_range};
use crate::physics::components::{Body, Platformer, Topdown};
use crate::physics::shape::pose_of;
use crate::physics::space::{Embedding, Space};
use crate::physics::state::{BodyProxy, SteppedBody};

/// Lets a dynamic body with no collider fall.
const MIN_MASS: f32 = 1e-3;

impl Space {
    /// Makes, updates or removes the body at an entity index. Returns whether the body was teleported.
    pub(super) fn sync_body(&mut self, world: &World, index: u32) -> bool {
        let wanted = world
            .entity_at(index)
            .and_then(|entity| Some((entity, world.get::<Body>(entity)?, world.global_transform(entity))));
        let wanted = wanted.filter(|(.., global)| is_in_range(global));
        if let Some(stale) =
            self.bodies.get(index).filter(|proxy| wanted.is_none_or(|(entity, ..)| entity != proxy.entity))
        {
            // The body's colliders get a new owner, or are removed, when they are synced next.
            self.solver.remove_body_with_colliders(stale.handle, false);
            self.bodies.remove(index);
        }
        let Some((entity, body, global)) = wanted else { return false };
        let is_character = is_character(world, entity);
        let max_speed = self.solver.max_speed();
        let Some(proxy) = self.bodies.get_mut(index) else {
            // Rapier would limit a body to an eighth of a turn per step, which is too slow for a small ball to roll.
            let builder = RigidBodyBuilder::dynamic().allow_fast_rotation(true);
            let mut rigid = builder.pose(pose_of(&global)).additional_mass(MIN_MASS).build();
            body.configure(&mut rigid, is_character, max_speed);
            let handle = self.solver.insert_body(rigid);
            self.bodies.insert(index, BodyProxy { entity, handle, body: body.clone(), global, is_character });
            return false;
        };
        let is_teleport = (proxy.global.position, proxy.global.rotation) != (global.position, global.rotation);
        let is_new_kind = proxy.body.kind != body.kind;
        if is_teleport || proxy.body != *body || proxy.is_character != is_character {
            let rigid = &mut self.solver.bodies[proxy.handle];
            body.configure(rigid, is_character, max_speed);
            if is_teleport {
                rigid.set_position(pose_of(&global), true);
            }
            proxy.body = body.clone();
            proxy.is_character = is_character;
        }
        proxy.global = global;
        if is_new_kind {
            let colliders = self.solver.bodies[proxy.handle].colliders().iter();
            self.displaced.extend(colliders.map(|&handle| self.solver.colliders[handle].user_data as u32));
        }
        if is_teleport || is_new_kind {
            self.mark_embedded(entity, Embedding::Arrived);
        }
        is_teleport
    }

    /// Writes the poses and velocities of the stepped bodies to their components.
    pub(crate) fn write_back(&mut self, world: &mut World, awake: &[SteppedBody]) {
        // A body below a moved body keeps its global pose, so its local transform changes too. Parents go first.
        let stepped: BitSet = awake.iter().filter_map(|body| body.entity).map(|entity| entity.index).collect();
        let family = world.with_descendants(stepped).and(self.bodies.indices());
        let mut moved: Vec<_> = family
            .iter()
            .filter_map(|index| world.entity_at(index))
            .map(|entity| (world.lineage(entity).count(), entity))
            .collect();
        moved.sort_unstable();
        for (_, entity) in moved {
            let Some(proxy) = self.bodies.get_mut(entity.index) else { continue };
            let rigid = &self.solver.bodies[proxy.handle];
            let is_upright = proxy.body.fixed_rotation || proxy.is_character || rigid.is_fixed();
            let has_turned = !is_upright && *rigid.rotation() != pose_of(&proxy.global).rotation;
            let rotation = if has_turned { rigid.rotation().angle().to_degrees() } else { proxy.global.rotation };
            let local = world.parent_transform(entity).child_for(&Transform {
                position: rigid.translation(),
                rotation,
                ..proxy.global
            });
            if let Some(transform) = world.get_mut::<Transform>(entity) {
                transform.position = local.position;
                transform.rotation = local.rotation;
            }
            if let Some(body) = world.get_mut::<Body>(entity)
                && !rigid.is_fixed()
            {
                body.velocity = rigid.linvel();
                body.angular_velocity = rigid.angvel().to_degrees();
                proxy.body = body.clone();
            }
            proxy.global = world.global_transform(entity);
        }
        // The next sync must not take these writes for edits.
        world.take_changed::<Transform>(CHANGES);
        world.take_changed::<Body>(CHANGES);
        world.take_changed::<Platformer>(CHANGES);
        world.take_changed::<Topdown>(CHANGES);
    }
}
