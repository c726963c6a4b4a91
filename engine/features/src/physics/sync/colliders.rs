//! Makes, moves and removes the solver's colliders as their components change.

use std::sync::Arc;

use rapier2d::prelude::{
    ActiveCollisionTypes, ActiveHooks, CoefficientCombineRule, ColliderBuilder, Group, InteractionGroups, Pose,
    RigidBodyHandle, SharedShape,
};
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};
use weft_sim::Context;

use super::carriers::Move;
use super::{Changes, is_character, is_sane};
use crate::physics::index::{MAX_PROJECTILE_RADIUS, Projectile, user_data};
use crate::physics::mover::SKIN;
use crate::physics::space::{BodyProxy, ColliderProxy, Space};
use crate::physics::tiles::Embedding;
use crate::physics::{Body, Collider, shape};
use crate::{Damager, Motion};

const MAX_LAYERS: usize = 32;

impl ColliderProxy {
    /// Relative to the owner, or else to the world.
    pub fn local_pose(&self) -> Pose {
        shape::pose_of(&Transform { position: self.frame.apply(self.collider.offset), ..self.frame })
    }

    /// A collider with this one's material and layers.
    pub fn builder(&self, shape: SharedShape) -> ColliderBuilder {
        let collider = &*self.collider;
        ColliderBuilder::new(shape)
            .sensor(collider.sensor)
            .density(collider.density)
            // A character's grip is its own acceleration; friction would hold it to walls.
            .friction(if self.is_character { 0.0 } else { collider.friction })
            .friction_combine_rule(CoefficientCombineRule::Min)
            .restitution(collider.restitution)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .collision_groups(self.groups)
            // A character is filtered too, since it needs its exact contacts in each step.
            .active_hooks(if collider.one_way || self.is_character {
                ActiveHooks::FILTER_CONTACT_PAIRS
            } else {
                ActiveHooks::empty()
            })
            // What sensors touch is found in `touches`, along their whole path.
            .active_collision_types(if collider.sensor {
                ActiveCollisionTypes::empty()
            } else {
                ActiveCollisionTypes::default()
            })
    }
}

impl Space {
    pub(super) fn follow_collider(&mut self, context: &mut Context<'_>, index: u32, changes: &mut Changes<'_>) {
        let world = &*context.world;
        let wanted = world.entity_at(index).and_then(|entity| {
            let collider = world.get::<Collider>(entity).filter(|collider| collider.enabled)?;
            let (owner, frame) = self.frame_of(world, entity)?;
            Some((entity, collider, owner.map(|owner| (owner.entity, owner.handle)), frame))
        });
        let Some((entity, collider, owner, frame)) = wanted else { return self.drop_collider(index, changes) };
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
            if changes.armed.contains(index) {
                self.arm(world, entity);
            }
            return self.move_collider(context, entity, frame, changes);
        }

        let embedding =
            if known.is_some_and(|proxy| proxy.owner == owner) { Embedding::Pressed } else { Embedding::Arrived };
        self.drop_collider(index, changes);
        let is_surface = world.is_generated(entity);
        let shape = if is_surface {
            Some(SharedShape::ball(1.0))
        } else {
            shape::build(collider, frame.scale, if is_character { SKIN } else { 0.0 })
        };
        let Some(shape) = shape else { return };
        let collider = Arc::new(collider.clone());
        let groups = self.groups_of(context, entity, &collider);
        let handle = Default::default();
        let mut proxy =
            ColliderProxy { entity, handle, collider, groups, owner, frame, is_character, is_surface, has_moved };

        let bounds = shape.compute_local_aabb();
        let radius = bounds.mins.abs().max(bounds.maxs.abs()).length();
        let is_projectile =
            has_motion && proxy.collider.sensor && owner.is_none() && !is_surface && radius <= MAX_PROJECTILE_RADIUS;
        let builder = proxy.builder(shape).enabled(!is_projectile && !is_surface).position(proxy.local_pose());
        proxy.handle =
            self.solver.insert_collider(builder.user_data(user_data(index, None)), owner.map(|(_, body)| body));
        if is_projectile {
            let travel = changes.travels.of(context.world, entity);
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
                self.suspect_embedding(owner, embedding);
            }
        }
        self.colliders.insert(index, proxy);
        if is_surface {
            self.reload_surface(entity);
        }
        self.arm(context.world, entity);
    }

    /// Notes a still sensor that has a `damager`, since it meets the still things that it can hurt.
    fn arm(&mut self, world: &World, entity: Entity) {
        let is_still_sensor = |proxy: &ColliderProxy| proxy.collider.sensor && !self.is_mobile(proxy);
        if self.proxy_of(entity).is_some_and(is_still_sensor) && world.has::<Damager>(entity) {
            self.blasts.insert(entity.index);
            self.displaced.push(entity.index);
        } else {
            self.blasts.remove(entity.index);
        }
    }

    fn move_collider(&mut self, context: &Context<'_>, entity: Entity, frame: Transform, changes: &mut Changes<'_>) {
        let (world, index) = (&*context.world, entity.index);
        if let Some(projectile) = self.projectiles.all.get_mut(index) {
            return projectile.move_to(frame, changes.travels.of(world, entity));
        }
        let Some(proxy) = self.colliders.get_mut(index) else { return };
        let is_reframed = std::mem::replace(&mut proxy.frame, frame) != frame;
        if !is_reframed && !proxy.owner.is_some_and(|(owner, _)| changes.teleported.contains(&owner.index)) {
            return;
        }
        proxy.has_moved |= is_reframed;
        let proxy = proxy.clone();
        let target = self.target_of(&proxy, |owner| *owner.position());
        // A guest's scenery moves by the host's updates, which come unevenly; `net::prediction` carries its riders.
        if !context.is_replica && (!proxy.collider.sensor || proxy.is_surface) {
            let made = Move::between(self.solver.colliders[proxy.handle].position(), &target);
            let is_smooth = self.carriers.note(index, made, changes.travels.of(world, entity));
            let is_jointed =
                proxy.owner.is_some_and(|(_, body)| self.solver.impulse_joints_with(body).next().is_some());
            let can_be_carried = !self.is_dynamic(&proxy)
                && !proxy.is_character
                && !is_jointed
                && !world.lineage(entity).any(|above| changes.moved_frames.contains(above.index));
            if is_smooth && can_be_carried {
                return self.add_carrier(index);
            }
            if !proxy.collider.sensor && (is_smooth || made.is_hop()) {
                changes.hops.push((entity, made.shift));
            }
        }
        self.displaced.push(index);
        if !proxy.collider.sensor && !self.is_dynamic(&proxy) {
            // Or Rapier would reuse its contacts with a body that has moved alike, and those are in the world's frame.
            self.solver.colliders[proxy.handle].set_active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
        }
        if let Some(carrier) = self.carriers.get(index) {
            self.solver.place(carrier, target);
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

    fn drop_collider(&mut self, index: u32, changes: &mut Changes<'_>) {
        let Some(proxy) = self.colliders.remove(index) else { return };
        if proxy.is_surface {
            self.reload_surface(proxy.entity);
        }
        self.solver.remove_collider(proxy.handle);
        self.remove_carrier(index);
        self.projectiles.all.remove(index);
        self.one_way.remove(index);
        self.blasts.remove(index);
        changes.reshaped_bodies.extend(proxy.owner.map(|(owner, _)| owner.index));
    }

    /// Sensors weigh nothing, unless the body has nothing else: with no mass it could not swing on a joint.
    pub(super) fn weigh_sensors(&mut self, body: RigidBodyHandle) {
        let handles = self.solver.bodies[body].colliders().to_vec();
        let has_solid = handles.iter().any(|&handle| !self.solver.colliders[handle].is_sensor());
        for handle in handles {
            if let Some(proxy) = self.whole_collider(handle).filter(|proxy| proxy.collider.sensor) {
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
                return is_sane(&frame).then_some((Some(owner), frame));
            }
            frame = world.get::<Transform>(above).map_or(frame, |local| local.then(&frame));
        }
        is_sane(&frame).then_some((None, frame))
    }

    fn groups_of(&mut self, context: &mut Context<'_>, entity: Entity, collider: &Collider) -> InteractionGroups {
        let (layers, meets) = (self.layer_bits(&collider.layers), self.layer_bits(&collider.meets));
        if layers.is_none() || meets.is_none() {
            let entity = crate::physics::whole_of(context.world, entity);
            context.report(entity, format!("a world can use at most {MAX_LAYERS} collision layers"));
        }
        let or_else = |bits: Option<Group>, fallback| bits.filter(|bits| !bits.is_empty()).unwrap_or(fallback);
        InteractionGroups::all()
            .with_memberships(or_else(layers, Group::GROUP_1))
            .with_filter(or_else(meets, Group::ALL))
    }

    /// `None` if there are too many layers.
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
