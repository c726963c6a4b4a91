//! Keeps the solver and the components in step. Only entities that were written since the last tick are compared.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec2;
use rapier2d::prelude::{
    ActiveCollisionTypes, ActiveHooks, CoefficientCombineRule, ColliderBuilder, Group, InteractionGroups,
    RigidBodyBuilder,
};

use super::darts::{self, Dart};
use super::shape::{self, pose_of};
use super::space::{Awake, BodyProxy, ColliderProxy, Space};
use super::touches::{own_motion, way_at};
use super::walker::SKIN;
use super::{Body, Collider, Platformer, Topdown};
use crate::ecs::{Indices, World};
use crate::schema::{Entity, Name};
use crate::sim::{Context, Transform};
use crate::systems::Motion;

/// Beyond this a float cannot tell pixels apart, and soon the solver's sums are not finite.
const FARTHEST: f32 = 1e9;
/// Lets a dynamic body with no collider fall.
const LEAST_MASS: f32 = 1e-3;
const MOST_LAYERS: usize = 32;

impl Space {
    pub(super) fn follow_components(&mut self, context: &mut Context<'_>) {
        let suspects = self.suspects(context.world, context.dt);
        let teleported: BTreeSet<u32> =
            suspects.iter().filter(|&index| self.follow_body(context.world, index)).collect();
        suspects.iter().for_each(|index| self.follow_collider(context, index));
        self.darts.fill_grid();
        self.follow_joints(context.world, &teleported);
        self.rapier.0.bodies.propagate_modified_body_positions_to_colliders(&mut self.rapier.0.colliders);
        for index in self.displaced.clone() {
            if let Some(proxy) = self.colliders.get(index).filter(|_| self.darts.all.get(index).is_none()) {
                self.refresh_bounds(proxy.handle);
            }
        }
    }

    /// The indices whose body or collider may differ. Darts that have only moved are dealt with here.
    fn suspects(&mut self, world: &mut World, dt: f32) -> Indices {
        let (moved, reshaped) =
            (world.take_written::<Transform>(), world.take_written::<Body>().or(&world.take_written::<Collider>()));
        let steered = world.take_written::<Platformer>().or(&world.take_written::<Topdown>());
        // Of a character's fields the solver knows none, only that it is one.
        let is_recast = |index: &u32| {
            let known = self.bodies.get(*index);
            known.is_none_or(|proxy| proxy.is_character != is_character(world, proxy.entity))
        };
        let recast: Indices = steered.iter().filter(is_recast).collect();
        let altered = world.take_reparented().or(&world.take_written::<Motion>()).or(&recast).or(&reshaped);
        let flown = self.move_darts(world, moved.clone().without(&altered), dt);
        let changed = world.with_descendants(moved.or(&altered)).without(&flown);
        changed.and(&world.holders_of::<Collider>().or(&world.holders_of::<Body>())).or(&reshaped)
    }

    /// Returns those of `moved` that it has brought up to date.
    fn move_darts(&mut self, world: &World, moved: Indices, dt: f32) -> Indices {
        let candidates = moved.and(self.darts.all.indices()).without(&world.with_parents());
        let (mut flown, Some((transforms, motions))) =
            (candidates.clone(), world.column::<Transform>().zip(world.column::<Motion>()))
        else {
            return Indices::default();
        };
        candidates.iter().for_each(|index| {
            match (self.darts.all.get_mut(index), transforms.get(index), motions.get(index)) {
                (Some(dart), Some(frame), Some(motion)) if frame.scale == dart.frame.scale && is_sane(frame) => {
                    dart.move_to(*frame, way_at(motion.velocity, dt))
                }
                _ => flown.remove(index),
            }
        });
        flown
    }

    /// Returns whether the body was teleported.
    fn follow_body(&mut self, world: &World, index: u32) -> bool {
        let wanted = world
            .entity_at(index)
            .and_then(|entity| Some((entity, world.get::<Body>(entity)?, world.global_transform(entity))));
        let wanted = wanted.filter(|(.., global)| is_sane(global));
        if let Some(stale) =
            self.bodies.get(index).filter(|proxy| wanted.is_none_or(|(entity, ..)| entity != proxy.entity))
        {
            // Its colliders find their new owner, or their end, when they are followed next.
            self.rapier.remove_body_with_colliders(stale.handle, false);
            self.bodies.remove(index);
        }
        let Some((entity, body, global)) = wanted else { return false };
        let (is_character, max_speed) = (is_character(world, entity), self.max_speed());
        let Some(proxy) = self.bodies.get_mut(index) else {
            let mut rigid = RigidBodyBuilder::dynamic().pose(pose_of(&global)).additional_mass(LEAST_MASS).build();
            body.configure(&mut rigid, is_character, max_speed);
            let handle = self.rapier.insert_body(rigid);
            self.bodies.insert(index, BodyProxy { entity, handle, body: body.clone(), global, is_character });
            return false;
        };
        let is_teleport = (proxy.global.position, proxy.global.rotation) != (global.position, global.rotation);
        if is_teleport || proxy.body != *body || proxy.is_character != is_character {
            let rigid = &mut self.rapier.0.bodies[proxy.handle];
            body.configure(rigid, is_character, max_speed);
            if is_teleport {
                rigid.set_position(pose_of(&global), true);
            }
            if is_teleport || proxy.body.kind != body.kind {
                let handles = rigid.colliders().to_vec();
                self.displaced.extend(handles.into_iter().map(|handle| self.rapier.colliders[handle].user_data as u32));
            }
            (proxy.body, proxy.is_character) = (body.clone(), is_character);
        }
        proxy.global = global;
        is_teleport
    }

    fn follow_collider(&mut self, context: &mut Context<'_>, index: u32) {
        let world = &*context.world;
        let wanted = world
            .entity_at(index)
            .and_then(|entity| Some((entity, world.get::<Collider>(entity).filter(|collider| collider.enabled)?)));
        let Some((entity, collider, (owner, frame))) =
            wanted.and_then(|(entity, collider)| Some((entity, collider, self.frame_of(world, entity)?)))
        else {
            return self.drop_collider(index);
        };
        let owner = owner.map(|owner| (owner.entity, owner.handle));
        let is_character = owner.is_some_and(|(owner, _)| owner == entity) && is_character(world, entity);
        let pose = pose_of(&Transform { position: frame.apply(collider.offset), ..frame });
        let known = self.colliders.get_mut(index).filter(|proxy| proxy.entity == entity);
        let swept = own_motion(world, entity).map(|velocity| way_at(velocity, context.dt));
        let has_moved = known.as_ref().is_some_and(|proxy| proxy.has_moved || proxy.frame != frame) || swept.is_some();
        let is_same = |proxy: &&mut ColliderProxy| {
            (proxy.owner, proxy.frame.scale, proxy.is_character) == (owner, frame.scale, is_character)
                && *proxy.collider == *collider
        };
        if let Some(proxy) = known.filter(is_same) {
            if let Some(dart) = self.darts.all.get_mut(index) {
                dart.move_to(frame, swept.unwrap_or_default());
            } else if proxy.frame != frame {
                let raw = &mut self.rapier.colliders[proxy.handle];
                if owner.is_some() {
                    raw.set_position_wrt_parent(pose)
                } else {
                    raw.set_position(pose)
                }
                (proxy.frame, proxy.has_moved) = (frame, true);
                self.displaced.push(index);
            }
            return;
        }

        self.drop_collider(index);
        let Some(shape) = shape::build(collider, frame.scale, if is_character { SKIN } else { 0.0 }) else { return };
        let collider = Arc::new(collider.clone());
        let (layers, meets) = (self.layer_bits(&collider.layers), self.layer_bits(&collider.meets));
        if layers.is_none() || meets.is_none() {
            context.report(entity, format!("a world can use at most {MOST_LAYERS} collision layers"));
        }
        let or_else = |bits: Option<Group>, fallback| bits.filter(|bits| !bits.is_empty()).unwrap_or(fallback);
        let groups = InteractionGroups::all()
            .with_memberships(or_else(layers, Group::GROUP_1))
            .with_filter(or_else(meets, Group::ALL));
        let bounds = shape.compute_local_aabb();
        let radius = bounds.mins.abs().max(bounds.maxs.abs()).length();
        let dart = swept
            .filter(|_| collider.sensor && owner.is_none() && radius <= darts::CELL)
            .map(|swept| Dart::new(frame, collider.offset, radius, groups, swept));
        let builder = ColliderBuilder::new(shape)
            .enabled(dart.is_none())
            .position(pose)
            .user_data(index.into())
            .sensor(collider.sensor)
            .density(collider.density)
            // A character's grip is its own acceleration; friction would hold it to walls.
            .friction(if is_character { 0.0 } else { collider.friction })
            .friction_combine_rule(CoefficientCombineRule::Min)
            .restitution(collider.restitution)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .collision_groups(groups)
            // A character is filtered too, since it needs its exact contacts in each step.
            .active_hooks(if collider.one_way || is_character {
                ActiveHooks::FILTER_CONTACT_PAIRS
            } else {
                ActiveHooks::empty()
            })
            // What sensors touch is found in `touches`, along their whole path.
            .active_collision_types(if collider.sensor {
                ActiveCollisionTypes::empty()
            } else {
                ActiveCollisionTypes::default()
            });
        let handle = self.rapier.insert_collider(builder, owner.map(|(_, handle)| handle));
        if collider.one_way {
            self.one_way.insert(index);
        }
        self.colliders.insert(index, ColliderProxy { entity, handle, collider, owner, frame, is_character, has_moved });
        match dart {
            Some(dart) => self.darts.all.insert(index, dart),
            None => self.displaced.push(index),
        }
    }

    fn drop_collider(&mut self, index: u32) {
        if let Some(proxy) = self.colliders.remove(index) {
            self.rapier.remove_collider(proxy.handle);
            self.darts.all.remove(index);
            self.one_way.remove(index);
        }
    }

    /// The body that a collider belongs to, and the collider's frame in it.
    fn frame_of(&self, world: &World, entity: Entity) -> Option<(Option<&BodyProxy>, Transform)> {
        let mut frame = Transform::default();
        for above in world.lineage(entity) {
            if world.has::<Body>(above) {
                let owner = self.bodies.get(above.index)?;
                return Some((
                    Some(owner),
                    Transform { scale: owner.global.scale, ..Transform::default() }.then(&frame),
                ))
                .filter(|(_, frame)| is_sane(frame));
            }
            frame = world.get::<Transform>(above).map_or(frame, |local| local.then(&frame));
        }
        is_sane(&frame).then_some((None, frame))
    }

    /// `None` if there are too many layers.
    fn layer_bits(&mut self, names: &[Name]) -> Option<Group> {
        names.iter().try_fold(Group::NONE, |bits, name| {
            if !self.layers.contains(name) && self.layers.len() < MOST_LAYERS {
                self.layers.push(name.clone());
            }
            Some(bits | Group::from_bits_retain(1 << self.layers.iter().position(|layer| layer == name)?))
        })
    }

    pub(super) fn write_back(&mut self, world: &mut World, awake: &[Awake]) {
        // A body below a moved one stays where it is, so its local transform changes too. Parents go first.
        let mut stepped = Indices::default();
        awake.iter().for_each(|body| _ = stepped.insert(body.entity.index));
        let family = world.with_descendants(stepped).and(self.bodies.indices());
        let mut moved: Vec<_> = family
            .iter()
            .filter_map(|index| world.entity_at(index))
            .map(|entity| (world.lineage(entity).count(), entity))
            .collect();
        moved.sort_unstable();
        for (_, entity) in moved {
            let Some(proxy) = self.bodies.get_mut(entity.index) else { continue };
            let rigid = &self.rapier.bodies[proxy.handle];
            let is_upright = proxy.body.fixed_rotation || proxy.is_character || rigid.is_fixed();
            let has_turned = !is_upright && *rigid.rotation() != pose_of(&proxy.global).rotation;
            let rotation = if has_turned { rigid.rotation().angle().to_degrees() } else { proxy.global.rotation };
            let local = world.parent_transform(entity).child_for(&Transform {
                position: rigid.translation(),
                rotation,
                ..proxy.global
            });
            if let Some(transform) = world.get_mut::<Transform>(entity) {
                (transform.position, transform.rotation) = (local.position, local.rotation);
            }
            if let Some(body) = world.get_mut::<Body>(entity).filter(|_| !rigid.is_fixed()) {
                (body.velocity, body.angular_velocity) = (rigid.linvel(), rigid.angvel().to_degrees());
                proxy.body = body.clone();
            }
            proxy.global = world.global_transform(entity);
        }
        // Our own writes are no news to us.
        _ = (
            world.take_written::<Transform>(),
            world.take_written::<Body>(),
            world.take_written::<Platformer>(),
            world.take_written::<Topdown>(),
        );
    }
}

fn is_character(world: &World, entity: Entity) -> bool {
    world.has::<Platformer>(entity) || world.has::<Topdown>(entity)
}

fn is_sane(transform: &Transform) -> bool {
    transform.position.abs().cmple(Vec2::splat(FARTHEST)).all()
        && transform.rotation.is_finite()
        && transform.scale.is_finite()
}
