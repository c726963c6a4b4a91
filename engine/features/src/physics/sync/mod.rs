//! Keeps the solver and the components in step. Only entities that were written since the last tick are compared.

mod carriers;
mod colliders;
mod travel;

use std::collections::BTreeSet;

use glam::Vec2;
use rapier2d::prelude::RigidBodyBuilder;

pub(super) use self::carriers::Carriers;
pub(crate) use self::travel::Travels;
use weft_data::components::Transform;
use weft_data::ecs::{BitSet, ChangeReader, World};
use weft_data::schema::Entity;
use weft_sim::Context;

use super::shape::pose_of;
use super::solver::Stepped;
use super::space::{BodyProxy, Space};
use super::tiles::Embedding;
use super::{Body, BodyKind, Collider, Platformer, Topdown};
use crate::{Damager, Motion};

const CHANGES: ChangeReader = ChangeReader::new("physics");

/// Beyond this a float cannot tell pixels apart, and soon the solver's sums are not finite.
const FARTHEST: f32 = 1e9;
/// Lets a dynamic body with no collider fall.
const LEAST_MASS: f32 = 1e-3;

/// What one pass over the components has found so far. Every set is of entity indices.
struct Changes<'a> {
    travels: &'a Travels,
    /// The entities whose `damager` was written.
    armed: BitSet,
    /// The bodies whose transform was written.
    teleported: BTreeSet<u32>,
    /// The entities that have taken a dynamic body below them along. Their colliders must not carry it once more.
    moved_frames: BitSet,
    /// The bodies that have gained or lost a collider.
    reshaped_bodies: BTreeSet<u32>,
    /// The colliders whose riders are to follow them, and by how much.
    hops: Vec<(Entity, Vec2)>,
}

impl Space {
    pub(super) fn follow_components(&mut self, context: &mut Context<'_>, travels: &Travels) {
        let (moved, armed) =
            (context.world.take_changed::<Transform>(CHANGES), context.world.take_changed::<Damager>(CHANGES));
        let dirty = self.dirty_set(context.world, &moved, &armed, travels);
        let teleported: BTreeSet<u32> = dirty.iter().filter(|&index| self.follow_body(context.world, index)).collect();
        let dynamic = teleported
            .iter()
            .filter_map(|&index| self.bodies.get(index))
            .filter(|proxy| proxy.body.kind == BodyKind::Dynamic);
        let ancestors = dynamic.flat_map(|proxy| context.world.lineage(proxy.entity).skip(1));
        let moved_frames = ancestors.map(|above| above.index).collect::<BitSet>().and(&moved);
        let mut changes =
            Changes { travels, armed, teleported, moved_frames, reshaped_bodies: BTreeSet::new(), hops: Vec::new() };
        for index in dirty.iter() {
            self.follow_collider(context, index, &mut changes);
        }
        for &index in &changes.reshaped_bodies {
            if let Some(body) = self.bodies.get(index).map(|proxy| proxy.handle) {
                self.weigh_sensors(body);
                self.solver.wake_up(body, true);
            }
        }
        self.projectiles.fill_grid();
        self.follow_joints(context.world, &changes.teleported);
        self.follow_displaced();
        self.carry_riders(context.world, changes.hops, changes.teleported);
    }

    /// Brings the index up to date with the colliders that were put somewhere.
    fn follow_displaced(&mut self) {
        let rapier = &mut self.solver.rapier;
        rapier.bodies.propagate_modified_body_positions_to_colliders(&mut rapier.colliders);
        let mut surfaces = BTreeSet::new();
        for proxy in self.displaced.iter().filter_map(|&index| self.colliders.get(index)) {
            self.solver.refresh_bounds(proxy.handle);
            if proxy.is_surface && !proxy.collider.sensor && !proxy.collider.one_way {
                surfaces.insert(proxy.entity);
            }
        }
        self.place_tile_layers();
        for surface in surfaces {
            self.note_arrival(surface);
        }
    }

    /// The indices whose body or collider may differ. Projectiles that have only moved are dealt with here.
    fn dirty_set(&mut self, world: &mut World, moved: &BitSet, armed: &BitSet, travels: &Travels) -> BitSet {
        let reshaped = world.take_changed::<Body>(CHANGES).or(&world.take_changed::<Collider>(CHANGES));
        let steered = world.take_changed::<Platformer>(CHANGES).or(&world.take_changed::<Topdown>(CHANGES));
        // Of a character's fields the solver knows none, only that it is one.
        let is_recast = |index: &u32| {
            let known = self.bodies.get(*index);
            known.is_none_or(|proxy| proxy.is_character != is_character(world, proxy.entity))
        };
        let recast: BitSet = steered.iter().filter(is_recast).collect();
        let altered = world
            .take_reparented(CHANGES)
            .or(&world.take_changed::<Motion>(CHANGES))
            .or(&recast)
            .or(&reshaped)
            .or(armed);
        let flown = self.move_projectiles(world, moved.clone().without(&altered), travels);
        let changed = world.with_descendants(altered.or(moved)).without(&flown);
        changed.and(&world.holders_of::<Collider>().or(&world.holders_of::<Body>())).or(&reshaped)
    }

    /// Returns those of `moved` that it has brought up to date.
    fn move_projectiles(&mut self, world: &World, moved: BitSet, travels: &Travels) -> BitSet {
        let candidates = moved.and(self.projectiles.all.indices()).without(&world.with_parents());
        let Some(transforms) = world.column::<Transform>() else { return BitSet::default() };
        let mut flown = candidates.clone();
        for index in candidates.iter() {
            match (self.projectiles.all.get_mut(index), transforms.get(index), world.entity_at(index)) {
                (Some(projectile), Some(frame), Some(entity))
                    if frame.scale == projectile.frame.scale && is_sane(frame) =>
                {
                    projectile.move_to(*frame, travels.own(entity, frame.position));
                }
                _ => flown.remove(index),
            }
        }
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
            self.solver.remove_body_with_colliders(stale.handle, false);
            self.bodies.remove(index);
        }
        let Some((entity, body, global)) = wanted else { return false };
        let (is_character, max_speed) = (is_character(world, entity), self.solver.max_speed());
        let Some(proxy) = self.bodies.get_mut(index) else {
            // Rapier would hold a body to an eighth of a turn in a step, at which a small ball cannot roll.
            let builder = RigidBodyBuilder::dynamic().allow_fast_rotation(true);
            let mut rigid = builder.pose(pose_of(&global)).additional_mass(LEAST_MASS).build();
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
            (proxy.body, proxy.is_character) = (body.clone(), is_character);
        }
        proxy.global = global;
        if is_new_kind {
            let colliders = self.solver.bodies[proxy.handle].colliders().iter();
            self.displaced.extend(colliders.map(|&handle| self.solver.colliders[handle].user_data as u32));
        }
        if is_teleport || is_new_kind {
            self.suspect_embedding(entity, Embedding::Arrived);
        }
        is_teleport
    }

    pub(super) fn write_back(&mut self, world: &mut World, awake: &[Stepped]) {
        // A body below a moved one stays where it is, so its local transform changes too. Parents go first.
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
            world.take_changed::<Transform>(CHANGES),
            world.take_changed::<Body>(CHANGES),
            world.take_changed::<Platformer>(CHANGES),
            world.take_changed::<Topdown>(CHANGES),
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
