//! Makes, rebuilds and removes the solver's joints as their components change.

use std::collections::BTreeSet;

use rapier2d::prelude::RigidBody;
use weft_data::ecs::World;
use weft_data::schema::Entity;

use crate::physics::components::Joint;
use crate::physics::space::Space;
use crate::physics::state::JointProxy;

impl Space {
    pub(super) fn sync_joints(&mut self, world: &mut World, teleported: &BTreeSet<u32>) {
        let impulse_joints = &mut self.solver.impulse_joints;
        self.joints.retain(|_, proxy| {
            let is_wanted = world
                .get::<Joint>(proxy.entity)
                .is_some_and(|joint| joint.target.is_none_or(|target| world.contains(target)));
            if !is_wanted {
                impulse_joints.remove(proxy.handle, true);
            }
            is_wanted
        });
        // Syncing may remove or pin a joint, so the entities are listed first.
        let entities: Vec<_> = world.iter::<&Joint>().map(|(entity, _)| entity).collect();
        for entity in entities {
            self.sync_joint(world, entity, teleported);
        }
    }

    fn sync_joint(&mut self, world: &mut World, entity: Entity, teleported: &BTreeSet<u32>) {
        let Some(joint) = world.get::<Joint>(entity) else { return };
        // A joint whose target is despawned is removed, or it would attach to the world instead.
        if joint.target.is_some_and(|target| !world.contains(target)) {
            world.remove::<Joint>(entity);
            return;
        }
        let Some(own) = self.bodies.get(entity.index) else { return };
        let target =
            joint.target.and_then(|target| world.lineage(target).find_map(|above| self.bodies.get(above.index)));
        let bodies = [target.map_or(self.solver.ground, |target| target.handle), own.handle];
        let was_teleported = teleported.contains(&entity.index)
            || target.is_some_and(|target| teleported.contains(&target.entity.index));
        let known = self.joints.get(&entity.index);
        if bodies[0] == bodies[1]
            || !was_teleported && known.is_some_and(|proxy| proxy.joint == *joint && proxy.bodies == bodies)
        {
            return;
        }
        let mut joint = joint.clone();
        let geometry = |joint: &Joint| (joint.kind, joint.anchor, joint.target_anchor);
        let is_rearranged =
            known.is_some_and(|proxy| geometry(&proxy.joint) != geometry(&joint) || proxy.bodies != bodies);
        let [far, near] = bodies.map(|handle| &self.solver.bodies[handle]);
        if joint.pinned_at().is_none() || was_teleported || is_rearranged {
            let target_point = joint.target.map_or(near.translation() + joint.target_anchor, |target| {
                world.global_transform(target).apply(joint.target_anchor)
            });
            joint.pin(near.position(), far.position(), target_point);
            world.insert(entity, joint.clone());
        }
        // Rapier computes a body's mass only in its first step, so the colliders are asked instead.
        let colliders = |body: &'_ RigidBody| {
            body.colliders().iter().map(|&handle| &self.solver.colliders[handle]).collect::<Vec<_>>()
        };
        let mass = [far, near]
            .into_iter()
            .filter(|body| body.is_dynamic())
            .flat_map(colliders)
            .map(|collider| collider.mass())
            .sum();
        let reach = colliders(near)
            .iter()
            .map(|collider| collider.shape().compute_local_aabb().half_extents().max_element())
            .fold(1.0, f32::max);
        let built = joint.build(mass, reach);
        if let Some(stale) = self.joints.remove(&entity.index) {
            self.solver.remove_impulse_joint(stale.handle);
        }
        let handle = self.solver.insert_impulse_joint(bodies[0], bodies[1], built);
        self.joints.insert(entity.index, JointProxy { entity, handle, joint, bodies });
    }
}
