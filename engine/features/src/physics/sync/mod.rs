//! Keeps the solver in sync with the components. Only entities that were written since the last tick are compared with
//! their proxies.

mod bodies;
mod carriers;
mod colliders;
mod joints;
mod shapes;
mod tilemaps;

use std::collections::BTreeSet;

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::ecs::{BitSet, ChangeReader, World};
use weft_data::schema::Entity;
use weft_sim::Context;

use super::components::{Body, BodyKind, Collider, Damager, Platformer, Topdown};
use super::motion::Motion;
use super::space::Space;
use super::swept_moves::SweptMoves;

pub use self::tilemaps::layer_or_self;
pub(crate) use self::tilemaps::{restore_tilemaps, sync_tilemaps};

const CHANGES: ChangeReader = ChangeReader::new("physics");

/// Beyond this coordinate a float cannot tell pixels apart, and the solver's sums soon overflow.
const MAX_COORDINATE: f32 = 1e9;
/// What one sync has found so far. Every set holds entity indices.
struct SyncChanges<'a> {
    swept_moves: &'a SweptMoves,
    /// The entities whose `damager` was written.
    changed_damagers: BitSet,
    /// The bodies whose transform was written.
    teleported: BTreeSet<u32>,
    /// Moved entities with a dynamic body below them, which moved along. Their colliders must not carry that body
    /// again.
    moved_frames: BitSet,
    /// The bodies that have gained or lost a collider.
    reshaped_bodies: BTreeSet<u32>,
    /// Teleported colliders whose riders must follow, each with its shift.
    rider_shifts: Vec<(Entity, Vec2)>,
}

impl Space {
    /// Applies every edit of a component since the last tick to the solver.
    pub(crate) fn sync_components(&mut self, context: &mut Context<'_>, swept_moves: &SweptMoves) {
        let moved = context.world.take_changed::<Transform>(CHANGES);
        let changed_damagers = context.world.take_changed::<Damager>(CHANGES);
        let dirty = self.dirty_set(context.world, &moved, &changed_damagers, swept_moves);
        let teleported: BTreeSet<u32> = dirty.iter().filter(|&index| self.sync_body(context.world, index)).collect();
        let dynamic = teleported
            .iter()
            .filter_map(|&index| self.bodies.get(index))
            .filter(|proxy| proxy.body.kind == BodyKind::Dynamic);
        let ancestors = dynamic.flat_map(|proxy| context.world.lineage(proxy.entity).skip(1));
        let moved_frames = ancestors.map(|above| above.index).collect::<BitSet>().and(&moved);
        let mut changes = SyncChanges {
            swept_moves,
            changed_damagers,
            teleported,
            moved_frames,
            reshaped_bodies: BTreeSet::new(),
            rider_shifts: Vec::new(),
        };
        for index in dirty.iter() {
            self.sync_collider(context, index, &mut changes);
        }
        for &index in &changes.reshaped_bodies {
            if let Some(body) = self.bodies.get(index).map(|proxy| proxy.handle) {
                self.update_sensor_density(body);
                self.solver.wake_up(body, true);
            }
        }
        self.projectiles.fill_grid();
        self.sync_joints(context.world, &changes.teleported);
        self.sync_displaced();
        self.carry_riders(context.world, changes.rider_shifts, changes.teleported);
    }

    /// Updates the spatial index for the colliders that were added or teleported.
    fn sync_displaced(&mut self) {
        let rapier = &mut self.solver.rapier;
        rapier.bodies.propagate_modified_body_positions_to_colliders(&mut rapier.colliders);
        let mut surfaces = BTreeSet::new();
        for proxy in self.displaced.iter().filter_map(|&index| self.colliders.get(index)) {
            self.solver.refresh_bounds(proxy.handle);
            if proxy.is_surface && !proxy.collider.sensor && !proxy.collider.one_way {
                surfaces.insert(proxy.entity);
            }
        }
        self.update_tile_layer_poses();
        for surface in surfaces {
            self.mark_layer_arrived(surface);
        }
    }

    /// The indices whose body or collider may differ from its proxy. Projectiles that have only moved are updated here,
    /// and left out.
    fn dirty_set(
        &mut self,
        world: &mut World,
        moved: &BitSet,
        changed_damagers: &BitSet,
        swept_moves: &SweptMoves,
    ) -> BitSet {
        let reshaped = world.take_changed::<Body>(CHANGES).or(&world.take_changed::<Collider>(CHANGES));
        let steered = world.take_changed::<Platformer>(CHANGES).or(&world.take_changed::<Topdown>(CHANGES));
        // The solver needs none of a character's fields, only whether the entity is a character.
        let is_character_changed = |index: &u32| {
            let known = self.bodies.get(*index);
            known.is_none_or(|proxy| proxy.is_character != is_character(world, proxy.entity))
        };
        let character_changed: BitSet = steered.iter().filter(is_character_changed).collect();
        let altered = world
            .take_reparented(CHANGES)
            .or(&world.take_changed::<Motion>(CHANGES))
            .or(&character_changed)
            .or(&reshaped)
            .or(changed_damagers);
        let moved_projectiles = self.move_projectiles(world, moved.clone().without(&altered), swept_moves);
        let changed = world.with_descendants(altered.or(moved)).without(&moved_projectiles);
        changed.and(&world.holders_of::<Collider>().or(&world.holders_of::<Body>())).or(&reshaped)
    }

    /// Updates the projectiles among `moved` that need no full sync, and returns their indices.
    fn move_projectiles(&mut self, world: &World, moved: BitSet, swept_moves: &SweptMoves) -> BitSet {
        let candidates = moved.and(self.projectiles.all.indices()).without(&world.with_parents());
        let Some(transforms) = world.column::<Transform>() else { return BitSet::default() };
        let mut moved_projectiles = candidates.clone();
        for index in candidates.iter() {
            match (self.projectiles.all.get_mut(index), transforms.get(index), world.entity_at(index)) {
                (Some(projectile), Some(frame), Some(entity))
                    if frame.scale == projectile.frame.scale && is_in_range(frame) =>
                {
                    projectile.move_to(*frame, swept_moves.local_shift(entity, frame.position));
                }
                _ => moved_projectiles.remove(index),
            }
        }
        moved_projectiles
    }
}

fn is_character(world: &World, entity: Entity) -> bool {
    world.has::<Platformer>(entity) || world.has::<Topdown>(entity)
}

fn is_in_range(transform: &Transform) -> bool {
    transform.position.abs().cmple(Vec2::splat(MAX_COORDINATE)).all()
        && transform.rotation.is_finite()
        && transform.scale.is_finite()
}
