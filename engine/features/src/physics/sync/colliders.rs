//! Makes, moves and removes the solver's colliders as their components change.

use std::sync::Arc;

use rapier2d::prelude::{ActiveHooks, Group, InteractionGroups, RigidBodyHandle, SharedShape};
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};
use weft_sim::Context;

use super::shapes::build_shape;
use super::tilemaps::layer_or_self;
use super::{SyncChanges, is_character, is_in_range};
use crate::physics::components::{Body, Collider, Damager};
use crate::physics::motion::Motion;
use crate::physics::shape::SKIN;
use crate::physics::space::{Embedding, Space};
use crate::physics::state::{BodyProxy, ColliderProxy, MAX_PROJECTILE_RADIUS, PoseDelta, Projectile, user_data};

const MAX_LAYERS: usize = 32;

impl Space {
    /// Makes, moves, rebuilds or removes the collider at an entity index.
    pub(super) fn sync_collider(&mut self, context: &mut Context<'_>, index: u32, changes: &mut SyncChanges<'_>) {
        let world = &*context.world;
        let wanted = world.entity_at(index).and_then(|entity| {
            let collider = world.get::<Collider>(entity).filter(|collider| collider.enabled)?;
            let (owner, frame) = self.frame_of(world, entity)?;
            Some((entity, collider, owner.map(|owner| (owner.entity, owner.handle)), frame))
        });
        let Some((entity, collider, owner, frame)) = wanted else { return self.remove_collider(index, changes) };
        let is_character = owner.is_some_and(|(owner, _)| owner == entity) && is_character(world, entity);
        let has_motion = world.lineage(entity).any(|above| world.has::<Motion>(above));
        let known = self.proxy_of(entity);
        let has_moved = has_motion || known.is_some_and(|proxy| proxy.has_moved || proxy.frame != frame);
        let is_same = |proxy: &ColliderProxy| {
            (proxy.owner, proxy.frame.scale, proxy.is_character) == (owner, frame.scale, is_character)
                && *proxy.collider == *collider
                && !(self.carriers.get(index).is_some() && self.is_dynamic(proxy))
        };
        if known.is_some_and(is_same) {
            if changes.changed_damagers.contains(index) {
                self.update_damage_sensor(world, entity);
            }
            return self.move_collider(context, entity, frame, changes);
        }

        let embedding =
            if known.is_some_and(|proxy| proxy.owner == owner) { Embedding::Pressed } else { Embedding::Arrived };
        self.remove_collider(index, changes);
        let is_surface = world.is_generated(entity);
        let shape = if is_surface {
            Some(SharedShape::ball(1.0))
        } else {
            build_shape(collider, frame.scale, if is_character { SKIN } else { 0.0 })
        };
        let Some(shape) = shape else { return };
        let collider = Arc::new(collider.clone());
        let groups = self.groups_of(context, entity, &collider);
        let handle = Default::default();
        let mut proxy =
            ColliderProxy { entity, handle, collider, groups, owner, frame, is_character, is_surface, has_moved };

        let bounds = shape.compute_local_aabb();
        let radius = bounds.mins.abs().max(bounds.maxs.abs()).length();
        let is_projectile = has_motion
            && proxy.collider.sensor
            && !proxy.is_ladder()
            && owner.is_none()
            && !is_surface
            && radius <= MAX_PROJECTILE_RADIUS;
        let builder = proxy.builder(shape).enabled(!is_projectile && !is_surface).position(proxy.local_pose());
        proxy.handle =
            self.solver.insert_collider(builder.user_data(user_data(index, None)), owner.map(|(_, body)| body));
        if is_projectile {
            let travel = changes.swept_moves.world_shift(context.world, entity);
            self.projectiles.all.insert(index, Projectile::new(frame, proxy.collider.offset, radius, groups, travel));
        } else {
            self.displaced.push(index);
        }
        if proxy.collider.one_way {
            self.one_way.insert(index);
        }
        if let Some((owner, body)) = owner {
            changes.reshaped_bodies.insert(owner.index);
            if self.solver.bodies[body].is_dynamic_or_kinematic() && !proxy.collider.sensor {
                self.mark_embedded(owner, embedding);
            }
        }
        self.colliders.insert(index, proxy);
        if is_surface {
            self.reload_surface(entity);
        }
        self.update_damage_sensor(context.world, entity);
    }

    /// Tracks whether a collider is an unmoving sensor with a `damager`, which also touches the scenery that it can
    /// hurt.
    fn update_damage_sensor(&mut self, world: &World, entity: Entity) {
        let is_still_sensor = |proxy: &ColliderProxy| proxy.collider.sensor && !self.is_mobile(proxy);
        if self.proxy_of(entity).is_some_and(is_still_sensor) && world.has::<Damager>(entity) {
            self.damage_sensors.insert(entity.index);
            self.displaced.push(entity.index);
        } else {
            self.damage_sensors.remove(entity.index);
        }
    }

    /// Moves a collider whose shape is unchanged: by a carrier if the move is smooth, and else as a teleport.
    fn move_collider(
        &mut self,
        context: &Context<'_>,
        entity: Entity,
        frame: Transform,
        changes: &mut SyncChanges<'_>,
    ) {
        let world = &*context.world;
        let index = entity.index;
        if let Some(projectile) = self.projectiles.all.get_mut(index) {
            return projectile.move_to(frame, changes.swept_moves.world_shift(world, entity));
        }
        let Some(proxy) = self.colliders.get_mut(index) else { return };
        let is_reframed = std::mem::replace(&mut proxy.frame, frame) != frame;
        if !is_reframed && !proxy.owner.is_some_and(|(owner, _)| changes.teleported.contains(&owner.index)) {
            return;
        }
        proxy.has_moved |= is_reframed;
        let proxy = proxy.clone();
        let target = self.target_of(&proxy, |owner| *owner.position());
        // A guest's scenery moves with the host's updates, which arrive unevenly, so the guest's prediction carries
        // riders.
        if !context.is_replica && (!proxy.collider.sensor || proxy.is_surface || proxy.is_ladder()) {
            let delta = PoseDelta::between(self.solver.colliders[proxy.handle].position(), &target);
            let is_smooth = self.carriers.record_move(index, delta, changes.swept_moves.world_shift(world, entity));
            let is_jointed =
                proxy.owner.is_some_and(|(_, body)| self.solver.impulse_joints_with(body).next().is_some());
            let can_be_carried = !self.is_dynamic(&proxy)
                && !proxy.is_character
                && !is_jointed
                && !world.lineage(entity).any(|above| changes.moved_frames.contains(above.index));
            if is_smooth && can_be_carried {
                return self.add_carrier(index);
            }
            if !proxy.collider.sensor && (is_smooth || delta.is_short_teleport()) {
                changes.rider_shifts.push((entity, delta.shift));
            }
        }
        self.displaced.push(index);
        if !proxy.collider.sensor && !self.is_dynamic(&proxy) {
            // The hook keeps Rapier from reusing stale contacts, which are in the world's frame, with a body that moved
            // alike.
            let collider = &mut self.solver.colliders[proxy.handle];
            collider.set_active_hooks(collider.active_hooks() | ActiveHooks::FILTER_CONTACT_PAIRS);
        }
        if let Some(carrier) = self.carriers.get(index) {
            self.solver.set_pose(carrier, target);
        } else if is_reframed {
            let collider = &mut self.solver.colliders[proxy.handle];
            match proxy.owner {
                Some(_) => collider.set_position_wrt_parent(proxy.local_pose()),
                None => collider.set_position(target),
            }
            if proxy.is_surface {
                self.reload_surface(entity);
            }
        }
    }

    fn remove_collider(&mut self, index: u32, changes: &mut SyncChanges<'_>) {
        let Some(proxy) = self.colliders.remove(index) else { return };
        if proxy.is_surface {
            self.reload_surface(proxy.entity);
        }
        self.solver.remove_collider(proxy.handle);
        self.remove_carrier(index);
        self.projectiles.all.remove(index);
        self.one_way.remove(index);
        self.damage_sensors.remove(index);
        if let Some((owner, _)) = proxy.owner {
            changes.reshaped_bodies.insert(owner.index);
        }
    }

    /// Sensors weigh nothing, unless the body has nothing else: with no mass it could not swing on a joint.
    pub(super) fn update_sensor_density(&mut self, body: RigidBodyHandle) {
        let handles = self.solver.bodies[body].colliders().to_vec();
        let has_solid = handles.iter().any(|&handle| !self.solver.colliders[handle].is_sensor());
        for handle in handles {
            if let Some(proxy) = self.proxy_of_handle(handle).filter(|proxy| proxy.collider.sensor) {
                let density = if has_solid { 0.0 } else { proxy.collider.density };
                self.solver.colliders[handle].set_density(density);
            }
        }
    }

    /// The body that a collider belongs to, and the collider's frame in it.
    fn frame_of(&self, world: &World, entity: Entity) -> Option<(Option<&BodyProxy>, Transform)> {
        let mut frame = Transform::default();
        for above in world.lineage(entity) {
            if world.has::<Body>(above) {
                let owner = self.bodies.get(above.index)?;
                let frame = Transform { scale: owner.global.scale, ..Transform::default() }.then(&frame);
                return is_in_range(&frame).then_some((Some(owner), frame));
            }
            frame = world.get::<Transform>(above).map_or(frame, |local| local.then(&frame));
        }
        is_in_range(&frame).then_some((None, frame))
    }

    fn groups_of(&mut self, context: &mut Context<'_>, entity: Entity, collider: &Collider) -> InteractionGroups {
        let (layers, meets) = (self.layer_bits(&collider.layers), self.layer_bits(&collider.meets));
        if layers.is_none() || meets.is_none() {
            let entity = layer_or_self(context.world, entity);
            context.report(entity, format!("a world can use at most {MAX_LAYERS} collision layers"));
        }
        let or_else = |bits: Option<Group>, fallback| bits.filter(|bits| !bits.is_empty()).unwrap_or(fallback);
        InteractionGroups::all()
            .with_memberships(or_else(layers, Group::GROUP_1))
            .with_filter(or_else(meets, Group::ALL))
    }

    /// The bits of the named collision layers, which are assigned on first use. `None` if there are too many layers.
    fn layer_bits(&mut self, names: &[Name]) -> Option<Group> {
        names.iter().try_fold(Group::NONE, |bits, name| {
            if name == "default" {
                return Some(bits | Group::GROUP_1);
            }
            let known = &mut self.collision_layers;
            if !known.contains(name) && known.len() + 1 < MAX_LAYERS {
                known.push(name.clone());
            }
            Some(bits | Group::from_bits_retain(2 << known.iter().position(|layer| layer == name)?))
        })
    }
}
