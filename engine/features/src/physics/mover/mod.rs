//! The character mover. A platformer or a top-down character is a dynamic body, so that it pushes crates and weighs on
//! planks. Against scenery, the solver's result is replaced by a sweep of the character's shape.

mod ground;
mod ladders;
mod sweep;

use std::collections::BTreeSet;

use glam::Vec2;
use rapier2d::prelude::{ColliderHandle, Pose, RigidBodyHandle};
use weft_data::ecs::{BitSet, SparseSet};
use weft_data::schema::{Entity, Name};
use weft_sim::{Context, Message};

use self::sweep::{CharacterMover, nearest_foot};
use super::components::{BodyKind, DesiredMove, GroundInfo, Platformer, Topdown, limit_speed};
use super::shape::swept;
use super::space::{Embedding, Space};
use super::state::{ColliderPart, ColliderProxy};

/// A character's move, as handed to the solver.
pub(crate) struct CharacterMove {
    entity: Entity,
    body: RigidBodyHandle,
    start: Vec2,
    desired: DesiredMove,
    is_isolated: bool,
}

/// What a query around a character finds, before the character moves.
#[derive(Clone, Copy)]
struct CharacterSurroundings {
    /// No joint, dynamic body or second collider can act on the character in this step.
    is_isolated: bool,
    /// No bounding box of a solid lies ahead, as on level ground.
    is_run_clear: bool,
}

/// Where a character ends the tick.
struct MoveOutcome {
    position: Vec2,
    velocity: Vec2,
    /// The obstacle that squeezes the character, if there is no way out.
    squeezed_by: Option<Entity>,
}

/// The characters that only the mover will move in this step.
pub(crate) fn isolated_characters(character_moves: &[CharacterMove]) -> BitSet {
    character_moves.iter().filter(|planned| planned.is_isolated).map(|planned| planned.entity.index).collect()
}

impl Space {
    /// Gives the solver each character's desired velocity, before the step.
    pub(crate) fn plan_character_moves(&mut self, context: &mut Context<'_>) -> Vec<CharacterMove> {
        // Planning sends messages and writes `Platformer`, in one order over both kinds of character.
        let platformers = context.world.iter::<&Platformer>().map(|(entity, _)| entity);
        let mut entities: Vec<_> =
            platformers.chain(context.world.iter::<&Topdown>().map(|(entity, _)| entity)).collect();
        entities.sort_unstable();
        entities.dedup();
        entities.retain(|&entity| context.dt_of(entity) > 0.0);
        entities.into_iter().filter_map(|entity| self.plan_character_move(context, entity)).collect()
    }

    fn plan_character_move(&mut self, context: &mut Context<'_>, entity: Entity) -> Option<CharacterMove> {
        let proxy = self.bodies.get(entity.index).filter(|proxy| proxy.body.kind != BodyKind::Static)?;
        let body = proxy.handle;
        let gravity = self.solver.gravity.y * proxy.body.gravity_scale;
        let mut start = self.solver.bodies[body].translation();
        let velocity = self.solver.bodies[body].linvel();
        let mut desired = DesiredMove::steady(velocity);
        let mut is_isolated = false;
        if let Some(character) = context.world.get_mut::<Platformer>(entity) {
            let dt = context.dt;
            desired = self.steer(entity, character, velocity, gravity, dt);
            desired.average = limit_speed(desired.average, self.solver.max_speed());
            if let Some(own) = self.proxy_of(entity) {
                let motion = (desired.average - self.footing(own, character).map_or(Vec2::ZERO, |(_, lift)| lift)) * dt;
                let around = self.surroundings(own, body, desired.average * dt, motion.x);
                is_isolated = around.is_isolated;
                if desired.stays_on_ground && !around.is_run_clear {
                    let mut mover = self.mover(self.part(own), Some(character));
                    mover.gather_obstacles(motion, 0.0);
                    start.y -= mover.step_up(motion.x);
                } else if character.corner_forgiveness > 0.0 && !desired.stays_on_ground && !character.climbing {
                    start += self.forgive_corner(own, character, &mut desired, dt);
                }
            }
        }
        if let Some(kind) = desired.jump {
            context.messages.send(entity, Message::new("jumped").with("kind", Name::from(kind)));
        }
        let rigid = &mut self.solver.bodies[body];
        rigid.set_translation(start, true);
        rigid.set_linvel(desired.average, true);
        Some(CharacterMove { entity, body, start, desired, is_isolated })
    }

    /// The move that a platformer wishes for: on a ladder, down through a platform, or by running and jumping.
    fn steer(
        &mut self,
        entity: Entity,
        character: &mut Platformer,
        velocity: Vec2,
        gravity: f32,
        dt: f32,
    ) -> DesiredMove {
        let own = self.proxy_of(entity);
        let ladder = own.filter(|_| character.seeks_ladder()).and_then(|own| self.ladder_at(own));
        let desired = character.climbing_move(velocity, ladder, dt).unwrap_or_else(|| {
            if character.wishes_to_drop()
                && self.proxy_of(entity).is_some_and(|own| self.can_drop_through(own, character.ground))
            {
                self.drop_through(entity);
                character.start_drop();
            }
            let ground_info = self.proxy_of(entity).and_then(|own| {
                let (ground, lift) = self.footing(own, character)?;
                Some(GroundInfo {
                    velocity: lift + self.part(ground).surface_velocity(character.normal),
                    is_dynamic: self.is_dynamic(ground),
                    is_falling: self.is_falling(ground, own),
                })
            });
            character.desired_move(velocity, ground_info, gravity, dt)
        });
        character.spend_tick(dt);
        desired
    }

    /// A platformer's ground, and how fast that itself moves under the platformer's feet.
    fn footing(&self, own: &ColliderProxy, character: &Platformer) -> Option<(&ColliderProxy, Vec2)> {
        let ground = self.proxy_of(character.ground?)?;
        Some((ground, self.velocity_at(ground, nearest_foot(self.bounds(own), self.bounds(ground)))))
    }

    /// The shift that helps a platformer in the air past a corner that it barely hits.
    fn forgive_corner(&self, own: &ColliderProxy, character: &Platformer, desired: &mut DesiredMove, dt: f32) -> Vec2 {
        let (motion, reach) = (desired.average * dt, character.corner_forgiveness);
        let mut mover = CharacterMover { reach, ..self.mover(self.part(own), Some(character)) };
        mover.gather_obstacles(motion, 0.0);
        let aside = if motion.y < 0.0 { mover.around_corner(-motion.y, reach, character.r#move) } else { None };
        let shift = aside.map(|aside| Vec2::new(aside, 0.0)).or_else(|| mover.onto_ledge(motion.x, reach));
        // The shift stands in for this tick's run, which would lead back into the corner.
        if shift.is_some() {
            desired.average.x = 0.0;
        }
        shift.unwrap_or_default()
    }

    /// Sweeps each character after the step. `fast` has the farthest that anything near each character moved, and
    /// `trapped` the characters that cannot escape from tiles.
    pub(crate) fn finish_character_moves(
        &mut self,
        context: &mut Context<'_>,
        character_moves: Vec<CharacterMove>,
        fast: &SparseSet<f32>,
        trapped: &BitSet,
    ) {
        let is_waiting = |entity: &Entity| context.dt_of(*entity) == 0.0;
        let mut squeezed: BTreeSet<_> = self.squeezed.iter().copied().filter(is_waiting).collect();
        for planned in character_moves {
            let outcome = if trapped.contains(planned.entity.index) {
                self.stay_trapped(&planned)
            } else {
                self.finish_character_move(context, &planned, fast.get(planned.entity.index).copied().unwrap_or(0.0))
            };
            let pose = Pose { translation: outcome.position, ..*self.solver.bodies[planned.body].position() };
            self.solver.set_pose(planned.body, pose);
            self.solver.bodies[planned.body].set_linvel(outcome.velocity, true);
            self.solver.wake_up(planned.body, true);
            if let Some(other) = outcome.squeezed_by {
                squeezed.insert(planned.entity);
                self.mark_embedded(planned.entity, Embedding::Pressed);
                if !self.squeezed.contains(&planned.entity) {
                    let other_body = self.proxy_of(other).and_then(|other| other.owner).map(|(body, _)| body);
                    let message =
                        Message::new("squeezed").from(other).with("other", Some(other)).with("other_body", other_body);
                    context.messages.send(planned.entity, message);
                }
            }
        }
        self.squeezed = squeezed;
    }

    fn stay_trapped(&self, planned: &CharacterMove) -> MoveOutcome {
        let back = planned.start - self.solver.bodies[planned.body].translation();
        let around = |own: ColliderPart<'_>| {
            let own = own.shifted(back);
            let tiles = self.solids_near(own.proxy, own.posed.bounds()).into_iter().filter(|other| other.is_tile());
            let mut walls = tiles.filter(|tile| self.is_wall_for(own, *tile) && own.posed.overlaps(tile.posed));
            walls.next().map(|tile| tile.proxy.entity)
        };
        MoveOutcome {
            position: planned.start,
            velocity: Vec2::ZERO,
            squeezed_by: self.solid_parts(planned.body).find_map(around),
        }
    }

    /// Sweeps one character, and finds its ground. `reach` is the farthest that a nearby obstacle moved in the step.
    fn finish_character_move(&self, context: &mut Context<'_>, planned: &CharacterMove, reach: f32) -> MoveOutcome {
        let rigid = &self.solver.bodies[planned.body];
        let dt = context.dt;
        let desired = &planned.desired;
        let own = self.proxy_of(planned.entity).filter(|own| !own.collider.sensor);
        let is_solver_driven = own.is_none_or(|own| self.is_solver_driven(own, planned.body));
        let (motion, velocity) = if is_solver_driven {
            (rigid.translation() - planned.start, rigid.linvel() + desired.velocity - desired.average)
        } else {
            (desired.average * dt, desired.velocity)
        };
        let mut character = context.world.get_mut::<Platformer>(planned.entity);
        let before = character.as_deref().cloned();
        let mut outcome = MoveOutcome { position: planned.start + motion, velocity, squeezed_by: None };
        if let Some(character) = character.as_deref_mut() {
            character.ground = None;
            character.at_wall = false;
            character.at_ledge = false;
        }
        if let Some(own) = own {
            let start = self.part(own).shifted(planned.start - rigid.translation());
            let mut mover = CharacterMover {
                velocity,
                reach,
                passes_one_ways: desired.passes_one_ways,
                ..self.mover(start, before.as_ref())
            };
            mover.slide(motion, dt, is_solver_driven, desired.stays_on_ground);
            if desired.reaches_ladder_top {
                // The top was no obstacle while the character was below it.
                mover.gather_obstacles(Vec2::ZERO, 0.0);
            }
            let squeezed_by = mover.push_out();
            if let Some(character) = character.as_deref_mut() {
                mover.find_ground(character, desired.stays_on_ground.then_some(motion.x));
                if character.ground.is_none() && (desired.stays_on_ground || desired.velocity.y >= 0.0) {
                    mover.find_wedge(character);
                }
                character.settle_climb(desired);
                mover.probe_ahead(character);
            }
            let position = planned.start + (mover.own.posed.pose.translation - start.posed.pose.translation);
            outcome = MoveOutcome { position, velocity: mover.velocity, squeezed_by };
        }
        if let Some(character) = character {
            let was_grounded = std::mem::replace(&mut character.grounded, character.ground.is_some());
            character.moved = outcome.position - planned.start;
            character.last_fall_speed = outcome.velocity.y;
            if character.grounded && !was_grounded {
                context.messages.send(planned.entity, Message::new("landed").with("speed", desired.velocity.y));
            }
        }
        outcome
    }

    fn mover<'a>(&'a self, own: ColliderPart<'a>, platformer: Option<&'a Platformer>) -> CharacterMover<'a> {
        CharacterMover {
            space: self,
            own,
            velocity: Vec2::ZERO,
            platformer,
            reach: 0.0,
            passes_one_ways: false,
            obstacles: Vec::new(),
        }
    }

    /// `run` is the horizontal part of `motion`, relative to the ground.
    fn surroundings(
        &self,
        own: &ColliderProxy,
        body: RigidBodyHandle,
        motion: Vec2,
        run: f32,
    ) -> CharacterSurroundings {
        /// How far to look for dynamic bodies. If one comes from farther in a step, the solver sees no ground under the
        /// character until the next step.
        const ROOM: f32 = 24.0;
        let bounds = self.bounds(own);
        let way = swept(bounds, Vec2::new(run, 0.0));
        let colliders = self.solver.bodies[body].colliders();
        let is_other_solid =
            |handle: &ColliderHandle| *handle != own.handle && !self.solver.colliders[*handle].is_sensor();
        let is_isolated = self.solver.bodies[body].is_dynamic()
            && !colliders.iter().any(is_other_solid)
            && self.solver.impulse_joints_with(body).next().is_none();
        let mut around = CharacterSurroundings { is_isolated, is_run_clear: true };
        self.query(swept(bounds, motion).grown(Vec2::splat(ROOM)).union(way), |other| {
            if own.can_hit(other.proxy) {
                around.is_isolated &= !self.is_dynamic(other.proxy);
                around.is_run_clear &= !other.posed.bounds().overlaps(way);
            }
        });
        around
    }

    /// Whether `ground` is on its way down, with no joint, and touches nothing but its `rider`.
    fn is_falling(&self, ground: &ColliderProxy, rider: &ColliderProxy) -> bool {
        ground.owner.is_some_and(|(_, handle)| {
            let body = &self.solver.bodies[handle];
            let mut contacts = body.colliders().iter().flat_map(|&collider| self.solver.contact_pairs_with(collider));
            let is_free = contacts
                .all(|pair| !pair.has_any_active_contact() || [pair.collider1, pair.collider2].contains(&rider.handle));
            is_free
                && body.gravity_scale() > 0.0
                && body.linvel().y > 0.0
                && self.solver.impulse_joints_with(handle).next().is_none()
        })
    }

    /// Whether something that the sweep ignores acted on the character: a joint, a dynamic body, or a contact of
    /// another of its colliders.
    fn is_solver_driven(&self, own: &ColliderProxy, body: RigidBodyHandle) -> bool {
        let is_dynamic = |handle: ColliderHandle| {
            self.solver.colliders[handle].parent().is_some_and(|parent| self.solver.bodies[parent].is_dynamic())
        };
        let pushes = |handle| {
            let mut pairs = self
                .solver
                .contact_pairs_with(handle)
                .filter(|pair| pair.has_any_active_contact() && pair.total_impulse_magnitude() > 0.0);
            pairs.any(|pair| handle != own.handle || is_dynamic(pair.collider1) && is_dynamic(pair.collider2))
        };
        self.solver.impulse_joints_with(body).next().is_some()
            || self.solver.bodies[body].colliders().iter().copied().any(pushes)
    }
}
