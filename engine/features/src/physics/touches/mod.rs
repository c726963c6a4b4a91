//! Finds which colliders touch, and sends `touch`, `touching` and `untouch`. Only colliders that moved are tested,
//! along their whole path, and only pairs with a listener are kept.

mod candidates;
mod listeners;
mod pair;

use std::collections::BTreeMap;

use glam::Vec2;
use weft_data::ecs::{BitSet, SparseSet};
use weft_data::schema::{Entity, Field as _, Value};
use weft_sim::{Context, Message};

use self::listeners::TouchListeners;
use self::pair::FoundTouch;
use super::components::{Collider, Platformer};
use super::space::Space;
use super::state::{ColliderPart, ColliderProxy, SteppedBody, Touch, TouchKey, Touches};
use super::swept_moves::SweptMoves;
use super::sync::layer_or_self;

/// Handles a cancelled `touch` or `touching`: the pair stops blocking until it parts.
pub(crate) fn allow_pass_through(context: &mut Context<'_>, entity: Entity, message: &mut Message) {
    let (Some(other), normal) = (message.other(), message.get::<Vec2>("normal")) else { return };
    let surfaces = context.world.children(entity).iter().filter(|child| context.world.is_generated(**child));
    let own: Vec<_> = surfaces.copied().chain([entity]).collect();
    context.with_resource(|context, space: &mut Space| {
        for own in own {
            for (key, touch) in space.touches.range_mut(TouchKey::new(own, other).all_sides()) {
                // A layer gets the messages of all its surfaces, and only the normal shows which surface is meant.
                if own != entity && normal != Some(if key.first == own { touch.normal } else { -touch.normal }) {
                    continue;
                }
                touch.is_pass_through = true;
                for body in touch.bodies.into_iter().flatten().filter_map(|body| space.bodies.get(body.index)) {
                    space.solver.wake_up(body.handle, true);
                }
                for (character, ground) in [(own, other), (other, own)] {
                    if let Some(character) = context.world.get_mut::<Platformer>(character) {
                        character.lose_ground(ground);
                    }
                }
            }
        }
    });
}

/// Sends `touch` for hits farther along a path, each after the earlier hits have been handled. So a bullet that a wall
/// despawns does not touch what is behind that wall.
pub(crate) fn send_deferred_touches(context: &mut Context<'_>, hits: Vec<TouchKey>) {
    for key in hits {
        context.drain_queue();
        context.with_resource(|context, space: &mut Space| {
            let is_enabled = |entity| context.world.get::<Collider>(entity).is_some_and(|collider| collider.enabled);
            if !is_enabled(key.first) || !is_enabled(key.second) {
                space.touches.remove(&key);
            } else if let Some(touch) = space.touches.get(&key) {
                send_touch_message(context, "touch", &key, touch, None);
            }
        });
    }
}

impl Space {
    /// Updates the touches and sends their messages. Returns the new touches that are left for
    /// [`send_deferred_touches`].
    pub(crate) fn report_touches(
        &mut self,
        context: &mut Context<'_>,
        stepped: &[SteppedBody],
        swept_moves: &SweptMoves,
    ) -> Vec<TouchKey> {
        let movers = self.movers(context, stepped, swept_moves);
        let listeners = TouchListeners::new(self, context);
        let found = self.find_touches(&movers, &listeners);
        let is_still = |entity: Entity| self.swept(&movers, entity.index).is_none() && self.proxy_of(entity).is_some();
        let mut touches: Touches = found.iter().map(|(&key, found_touch)| (key, found_touch.touch)).collect();
        touches.extend(
            self.touches
                .iter()
                .filter(|(key, touch)| !touch.is_transient && is_still(key.first) && is_still(key.second)),
        );

        let mut begun: Vec<_> = found.into_iter().filter(|(key, _)| !self.touches.contains_key(key)).collect();
        let is_newcomer = |entity| context.newcomers().contains(&layer_or_self(context.world, entity));
        begun.retain(|(key, _)| !is_newcomer(key.first) && !is_newcomer(key.second));
        // A bullet hits what is first on its path.
        begun.sort_by(|(_, one), (_, other)| one.time.total_cmp(&other.time));
        for (key, touch) in self.touches.iter().filter(|(key, _)| !touches.contains_key(key)) {
            send_touch_message(context, "untouch", key, touch, None);
        }
        let mut first_hits = BTreeMap::new();
        let mut deferred_touches = Vec::new();
        for (key, found_touch) in &begun {
            let firsts = [key.first, key.second].map(|entity| *first_hits.entry(entity).or_insert(found_touch.time));
            if found_touch.time < 1.0 && firsts.iter().any(|first| *first < found_touch.time) {
                deferred_touches.push(*key);
            } else {
                send_touch_message(context, "touch", key, &found_touch.touch, Some(&listeners.all));
            }
        }
        for (key, touch) in touches.iter().filter(|(key, _)| self.touches.contains_key(key)) {
            send_touch_message(context, "touching", key, touch, Some(&listeners.all));
        }
        self.touches = touches;
        for projectile in self.projectiles.all.values_mut() {
            projectile.swept = None;
        }
        deferred_touches
    }

    /// A collider's displacement in this tick, if it is new or has moved.
    fn swept(&self, movers: &SparseSet<Vec2>, index: u32) -> Option<Vec2> {
        self.projectiles.all.get(index).map_or(movers.get(index).copied(), |projectile| projectile.swept)
    }

    /// The colliders other than projectiles that are new or have moved, each with its displacement.
    fn movers(&mut self, context: &Context<'_>, stepped: &[SteppedBody], swept_moves: &SweptMoves) -> SparseSet<Vec2> {
        let mut movers = SparseSet::default();
        for index in std::mem::take(&mut self.displaced) {
            if let Some(projectile) = self.projectiles.all.get_mut(index) {
                projectile.swept.get_or_insert_default();
            } else if let Some(proxy) = self.colliders.get(index) {
                let is_carried = self.carriers.get(index).is_some();
                movers.insert(
                    index,
                    if is_carried { Vec2::ZERO } else { swept_moves.world_shift(context.world, proxy.entity) },
                );
            }
        }
        for body in stepped {
            let rigid = &self.solver.bodies[body.handle];
            let shift = rigid.translation() - body.before.translation;
            for index in rigid.colliders().iter().filter_map(|&handle| Some(self.proxy_of_handle(handle)?.entity.index))
            {
                movers.insert(index, movers.get(index).copied().unwrap_or_default() + shift);
            }
        }
        movers
    }

    /// The touches in which at least one collider is new or has moved.
    fn find_touches(&self, movers: &SparseSet<Vec2>, listeners: &TouchListeners) -> BTreeMap<TouchKey, FoundTouch> {
        let mut found = BTreeMap::<TouchKey, FoundTouch>::new();
        let mut consider = |one: ColliderPart<'_>, other: ColliderPart<'_>| {
            let (first, second) = if one.proxy.entity < other.proxy.entity { (one, other) } else { (other, one) };
            let whole = TouchKey::new(first.proxy.entity, second.proxy.entity);
            // A further piece of tiles adds nothing to an ongoing touch.
            let is_settled = found.get(&whole).is_some_and(|found_touch| {
                !one.is_tile() && !other.is_tile()
                    || !found_touch.touch.is_transient && self.touches.contains_key(&whole)
            });
            if is_settled {
                return;
            }
            let shifts = [first, second].map(|part| self.swept(movers, part.proxy.entity.index).unwrap_or_default());
            if let Some((key, found_touch)) = self.find_touch(first, second, shifts[0] - shifts[1]) {
                found.entry(key).and_modify(|known| known.merge(found_touch)).or_insert(found_touch);
            }
        };
        self.find_candidates(movers, &listeners.query_sources, |one, other| {
            if self.can_touch(one, other, listeners) {
                consider(self.part(one), self.part(other));
            }
        });
        self.find_tile_candidates(movers, &listeners.query_sources, |one, tile| {
            if self.can_touch(one.proxy, tile.proxy, listeners) {
                consider(one, tile);
            }
        });
        found
    }

    /// Scenery does not touch scenery, or the floor would collect the coins that lie in it. A damage sensor does touch
    /// scenery that it can hurt.
    fn can_touch(&self, one: &ColliderProxy, other: &ColliderProxy, listeners: &TouchListeners) -> bool {
        let can_damage = |blast: &ColliderProxy, victim| {
            self.damage_sensors.contains(blast.entity.index) && listeners.is_damageable(victim)
        };
        one.can_meet(other)
            && listeners.is_interested(one.entity, other.entity)
            && (self.is_mobile(one)
                || self.is_mobile(other)
                || can_damage(one, other)
                || can_damage(other, one)
                || self.touches.range(TouchKey::new(one.entity, other.entity).all_sides()).next().is_some())
    }
}

/// Sends a message to both sides of a touch. `listeners` is a fast filter that holds only colliders, so `untouch`
/// cannot use it: a side may have lost its collider.
fn send_touch_message(
    context: &mut Context<'_>,
    name: &str,
    key: &TouchKey,
    touch: &Touch,
    listeners: Option<&BitSet>,
) {
    let sides = [
        (key.first, key.second, touch.bodies[1], touch.normal),
        (key.second, key.first, touch.bodies[0], Vec2::ZERO - touch.normal),
    ];
    for (to, other, other_body, normal) in sides {
        if listeners.is_some_and(|listeners| !listeners.contains(to.index)) {
            continue;
        }
        let to = layer_or_self(context.world, to);
        // `touching` comes once in each of its recipient's own ticks.
        if context.has_listener(to, name) && (context.dt_of(to) > 0.0 || name != "touching") {
            let data = [
                ("other", Value::Entity(other)),
                ("other_body", other_body.to_value()),
                ("normal", Value::Vec2(normal)),
            ];
            context.messages.send(to, Message::new(name).from(other).with_data(data.into()));
        }
    }
}
