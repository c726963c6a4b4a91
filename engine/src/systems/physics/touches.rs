//! Finds which colliders touch, and sends `touch`, `touching` and `untouch`. Only what moved is looked at, along its
//! whole path, and only pairs in which someone listens are kept.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::BodyKind;
use super::filter::{Filter, top_direction};
use super::shape::Placed;
use super::space::{Awake, ColliderProxy, Space};
use crate::ecs::{ByIndex, Indices, World};
use crate::schema::{Entity, Field, Value};
use crate::sim::{Context, Message};
use crate::systems::motion::Motion;

/// Solid things touch from this gap on, which is more than the solver or a character leaves.
const TOUCH_GAP: f32 = 0.3;
/// They part only at this one, so that a pair at rest does not flicker.
const PARTING_GAP: f32 = 0.6;
/// A sensor must be entered. Lying flush against it is not enough.
const SENSOR_DEPTH: f32 = 0.01;

/// The lower entity first.
pub(super) type Pair = (Entity, Entity);

pub(super) fn pair(one: Entity, other: Entity) -> Pair {
    (one.min(other), one.max(other))
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Touch {
    /// Points at the pair's first entity.
    pub normal: Vec2,
    /// The entities of their bodies.
    pub bodies: [Option<Entity>; 2],
    /// A handler cancelled the touch, so the two do not block each other until they part.
    pub is_passing: bool,
    /// They met during the tick and are apart again.
    pub is_fleeting: bool,
}

/// A collider at the tick's end, and how far it came.
#[derive(Clone, Copy)]
struct Side<'a> {
    proxy: &'a ColliderProxy,
    placed: Placed<'a>,
    shift: Vec2,
}

/// The velocity that `motion` gives an entity and its ancestors, if any has that component.
pub(super) fn own_motion(world: &World, entity: Entity) -> Option<Vec2> {
    let velocity =
        |above| Some(world.parent_transform(above).affine().transform_vector2(world.get::<Motion>(above)?.velocity));
    world.lineage(entity).filter_map(velocity).reduce(|one, other| one + other).filter(|velocity| velocity.is_finite())
}

/// How far that takes it in a step.
#[inline]
pub(super) fn way_at(velocity: Vec2, dt: f32) -> Vec2 {
    if velocity.is_finite() { velocity * dt } else { Vec2::ZERO }
}

pub(super) fn let_pass(context: &mut Context<'_>, entity: Entity, message: &mut Message) {
    let Some(other) = message.other() else { return };
    for (hero, ground) in [(entity, other), (other, entity)] {
        context.world.get_mut::<super::Platformer>(hero).into_iter().for_each(|hero| hero.lose_footing(ground));
    }
    context.with_resource(|_, space: &mut Space| {
        if let Some(touch) = space.touches.get_mut(&pair(entity, other)) {
            touch.is_passing = true;
            for body in touch.bodies.into_iter().flatten().filter_map(|body| space.bodies.get(body.index)) {
                space.rapier.wake_up(body.handle, true);
            }
        }
    });
}

impl Space {
    pub(super) fn report_touches(&mut self, context: &mut Context<'_>, awake: &[Awake]) {
        let movers = self.movers(context, awake);
        let attentive = self.attentive(context);
        let found = self.find_touches(&movers, &attentive);
        let is_still = |entity: Entity| self.swept(&movers, entity.index).is_none() && self.proxy_of(entity).is_some();
        let mut touches: BTreeMap<_, _> = found.iter().map(|(&pair, &(_, touch))| (pair, touch)).collect();
        touches.extend(
            self.touches
                .iter()
                .filter(|((one, other), touch)| !touch.is_fleeting && is_still(*one) && is_still(*other)),
        );

        let mut begun: Vec<_> = found.into_iter().filter(|(pair, _)| !self.touches.contains_key(pair)).collect();
        let is_newcomer = |entity| context.newcomers().contains(&entity);
        begun.retain(|((one, other), _)| !is_newcomer(*one) && !is_newcomer(*other));
        // A bullet hits what is first on its path.
        begun.sort_by(|(_, (one, _)), (_, (other, _))| one.total_cmp(other));
        self.touches
            .iter()
            .filter(|(pair, _)| !touches.contains_key(pair))
            .for_each(|(&pair, touch)| tell(context, "untouch", pair, touch, None));
        begun.iter().for_each(|(pair, (_, touch))| tell(context, "touch", *pair, touch, Some(&attentive)));
        touches
            .iter()
            .filter(|(pair, _)| self.touches.contains_key(pair))
            .for_each(|(&pair, touch)| tell(context, "touching", pair, touch, Some(&attentive)));
        self.touches = touches;
        self.darts.all.packed_mut().for_each(|dart| dart.swept = None);
    }

    /// How far a collider came, if it is new or has moved.
    fn swept(&self, movers: &ByIndex<Vec2>, index: u32) -> Option<Vec2> {
        self.darts.all.get(index).map_or(movers.get(index).copied(), |dart| dart.swept)
    }

    /// The colliders that are new or have moved, darts apart, each with the way that it swept.
    fn movers(&mut self, context: &Context<'_>, awake: &[Awake]) -> ByIndex<Vec2> {
        let mut movers = ByIndex::default();
        for index in std::mem::take(&mut self.displaced) {
            if let Some(proxy) = self.colliders.get(index).filter(|_| self.darts.all.get(index).is_none()) {
                movers.insert(index, way_at(own_motion(context.world, proxy.entity).unwrap_or_default(), context.dt));
            }
        }
        for body in awake {
            let rigid = &self.rapier.bodies[body.handle];
            for index in rigid.colliders().iter().map(|&handle| self.rapier.colliders[handle].user_data as u32) {
                movers.insert(
                    index,
                    movers.get(index).copied().unwrap_or_default() + (rigid.translation() - body.before.translation),
                );
            }
        }
        movers
    }

    /// The pairs with a mover in them that touch, each with the part of the tick at which they met.
    fn find_touches(&self, movers: &ByIndex<Vec2>, attentive: &Indices) -> BTreeMap<Pair, (f32, Touch)> {
        let side = |proxy| Side {
            proxy,
            placed: self.placed(proxy),
            shift: self.swept(movers, proxy.entity.index).unwrap_or_default(),
        };
        let mut found = BTreeMap::new();
        self.find_candidates(movers, attentive, PARTING_GAP, |one, other| {
            let key = pair(one.entity, other.entity);
            if self.can_meet(one, other) && (self.is_mobile(one) || self.is_mobile(other)) && !found.contains_key(&key)
            {
                let (first, second) = if key.0 == one.entity { (one, other) } else { (other, one) };
                found.extend(self.touch(side(first), side(second)).map(|touch| (key, touch)));
            }
        });
        found
    }

    /// Whether it is more than scenery.
    pub(super) fn is_mobile(&self, proxy: &ColliderProxy) -> bool {
        let body = proxy.owner.and_then(|(owner, _)| self.bodies.get(owner.index));
        proxy.has_moved || body.is_some_and(|owner| owner.body.kind != BodyKind::Static)
    }

    fn touch(&self, first: Side<'_>, second: Side<'_>) -> Option<(f32, Touch)> {
        let known = self.touches.get(&(first.proxy.entity, second.proxy.entity));
        let has_sensor = first.proxy.collider.sensor || second.proxy.collider.sensor;
        let (start, motion) = (first.placed.shifted(second.shift - first.shift), first.shift - second.shift);
        let filter = Filter { colliders: &self.colliders, touches: &self.touches };
        if known.is_none() && !has_sensor && !filter.is_solid((first.proxy, start), (second.proxy, second.placed)) {
            return None;
        }
        let widest = match known {
            _ if has_sensor => -SENSOR_DEPTH,
            Some(_) => PARTING_GAP,
            None => TOUCH_GAP,
        };
        let resting = first
            .placed
            .gap_to(second.placed, widest.max(0.0))
            .filter(|(gap, _)| *gap <= widest)
            .map(|(_, normal)| normal);
        let is_solved =
            !has_sensor && [first, second].iter().any(|side| self.is_dynamic(side.proxy) || side.proxy.is_character);
        let entry = if known.is_none() && !is_solved && motion != Vec2::ZERO {
            start.cast(motion, second.placed)
        } else {
            None
        };
        let (moment, normal) = match (resting, entry) {
            (Some(normal), None) => (if is_solved { 1.0 } else { 0.0 }, normal),
            (Some(_), Some(entry)) => entry,
            (None, Some(entry)) => {
                Some(entry).filter(|(moment, _)| passes_through(start, motion, *moment, second.placed))?
            }
            (None, None) => (1.0, self.bounce(first.proxy, second.proxy).filter(|_| is_solved && known.is_none())?),
        };
        // Whatever rises through a one-way platform, or slips off its edge, does not touch it.
        let is_on_top = |platform: Side<'_>, sign: f32| {
            let top = top_direction(platform.placed) * sign;
            !platform.proxy.collider.one_way
                || has_sensor
                || normal.dot(top) > 0.01 && (known.is_some() || motion.dot(normal) <= TOUCH_GAP)
        };
        let bodies = [first, second].map(|side| side.proxy.owner.map(|(entity, _)| entity));
        let touch = Touch {
            normal,
            bodies,
            is_passing: known.is_some_and(|known| known.is_passing),
            is_fleeting: resting.is_none(),
        };
        (is_on_top(first, -1.0) && is_on_top(second, 1.0)).then_some((moment, touch))
    }

    /// The normal of a collision that the solver handled within the step, though the two are apart again.
    fn bounce(&self, first: &ColliderProxy, second: &ColliderProxy) -> Option<Vec2> {
        // The solver's word on a character and scenery is not what happened.
        if [(first, second), (second, first)].iter().any(|(one, other)| one.is_character && !self.is_dynamic(other)) {
            return None;
        }
        let contacts =
            self.rapier.contact_pair(first.handle, second.handle).filter(|pair| pair.has_any_active_contact())?;
        let (impulse, normal) = contacts.max_impulse();
        (impulse > 0.0).then_some(if contacts.collider1 == first.handle { -normal } else { normal })
    }
}

/// Tells a crossing from a graze, by looking halfway between where the mover enters and where it leaves.
fn passes_through(start: Placed<'_>, motion: Vec2, entry: f32, other: Placed<'_>) -> bool {
    let exit = 1.0 - start.shifted(motion).cast(-motion, other).map_or(0.0, |(part, _)| part);
    start.shifted(motion * f32::midpoint(entry, exit)).gap_to(other, 0.0).is_some_and(|(gap, _)| gap < -SENSOR_DEPTH)
}

/// `attentive` spares asking the others. It has only colliders, and one who parts may have lost theirs.
fn tell(context: &mut Context<'_>, name: &str, (first, second): Pair, touch: &Touch, attentive: Option<&Indices>) {
    for (to, other, other_body, normal) in
        [(first, second, touch.bodies[1], touch.normal), (second, first, touch.bodies[0], Vec2::ZERO - touch.normal)]
    {
        if attentive.is_some_and(|attentive| !attentive.contains(to.index)) {
            continue;
        }
        let to = super::whole_of(context.world, to);
        if context.is_heard(to, name) {
            let data = [
                ("other", Value::Entity(other)),
                ("other_body", other_body.to_value()),
                ("normal", Value::Vec2(normal)),
            ];
            context.messages.send(to, Message { data: data.into(), ..Message::new(name).from(other) });
        }
    }
}
