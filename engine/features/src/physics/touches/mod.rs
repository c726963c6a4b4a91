//! Finds which colliders touch, and sends `touch`, `touching` and `untouch`. Only what moved is looked at, along its
//! whole path, and only pairs in which someone listens are kept.

mod candidates;
mod filter;
mod listeners;
mod pair;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub(super) use self::filter::Filter;
use weft_data::ecs::{BitSet, SparseSet};
use weft_data::schema::{Entity, Field, Value};
use weft_sim::{Context, Message};

use self::listeners::Listeners;
use self::pair::Meeting;
use super::index::Part;
use super::solver::Stepped;
use super::space::{ColliderProxy, Space};
use super::sync::Travels;
use super::{BodyKind, Collider, Platformer, whole_of};

/// Solid things touch from this gap on, which is more than the solver or a character leaves.
const TOUCH_GAP: f32 = 0.3;
/// They part only at this one, so that a pair at rest does not flicker.
pub(super) const PARTING_GAP: f32 = 0.6;

pub(super) type Touches = BTreeMap<TouchKey, Touch>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct TouchKey {
    /// The lower entity.
    pub first: Entity,
    pub second: Entity,
    /// Which line of a layer's sides is touched, or zero for a whole collider.
    pub side: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Touch {
    /// Points at the first entity.
    pub normal: Vec2,
    /// The entities of their bodies.
    pub bodies: [Option<Entity>; 2],
    /// A handler cancelled the touch, so the two do not block each other until they part.
    pub is_passing: bool,
    /// They met during the tick and are apart again.
    pub is_fleeting: bool,
}

impl TouchKey {
    pub fn new(one: Entity, other: Entity) -> Self {
        Self { first: one.min(other), second: one.max(other), side: 0 }
    }

    /// Every touch between these two entities.
    fn all_sides(self) -> RangeInclusive<Self> {
        Self { side: 0, ..self }..=Self { side: u32::MAX, ..self }
    }
}

/// Handles a cancelled `touch` or `touching`.
pub(super) fn let_pass(context: &mut Context<'_>, entity: Entity, message: &mut Message) {
    let (Some(other), normal) = (message.other(), message.get::<Vec2>("normal")) else { return };
    let surfaces = context.world.children(entity).iter().filter(|child| context.world.is_generated(**child));
    let own: Vec<_> = surfaces.copied().chain([entity]).collect();
    context.with_resource(|context, space: &mut Space| {
        for own in own {
            for (key, touch) in space.touches.range_mut(TouchKey::new(own, other).all_sides()) {
                // A layer hears for all its surfaces, and only the normal tells which one is meant.
                if own != entity && normal != Some(if key.first == own { touch.normal } else { -touch.normal }) {
                    continue;
                }
                touch.is_passing = true;
                for body in touch.bodies.into_iter().flatten().filter_map(|body| space.bodies.get(body.index)) {
                    space.solver.wake_up(body.handle, true);
                }
                for (hero, ground) in [(own, other), (other, own)] {
                    if let Some(hero) = context.world.get_mut::<Platformer>(hero) {
                        hero.lose_footing(ground);
                    }
                }
            }
        }
    });
}

/// Tells of what lay farther along a path, each once the hits before it are handled. So a shot that a wall has spent
/// does not touch what is behind that wall.
pub(super) fn tell_later_hits(context: &mut Context<'_>, hits: Vec<TouchKey>) {
    for key in hits {
        context.settle();
        context.with_resource(|context, space: &mut Space| {
            let is_there = |entity| context.world.get::<Collider>(entity).is_some_and(|collider| collider.enabled);
            if !is_there(key.first) || !is_there(key.second) {
                space.touches.remove(&key);
            } else if let Some(touch) = space.touches.get(&key) {
                tell(context, "touch", &key, touch, None);
            }
        });
    }
}

impl Space {
    /// Returns the new touches that are left for [`tell_later_hits`].
    pub(super) fn report_touches(
        &mut self,
        context: &mut Context<'_>,
        stepped: &[Stepped],
        travels: &Travels,
    ) -> Vec<TouchKey> {
        let movers = self.movers(context, stepped, travels);
        let listeners = Listeners::new(self, context);
        let found = self.find_touches(&movers, &listeners);
        let is_still = |entity: Entity| self.swept(&movers, entity.index).is_none() && self.proxy_of(entity).is_some();
        let mut touches: Touches = found.iter().map(|(&key, meeting)| (key, meeting.touch)).collect();
        touches.extend(
            self.touches
                .iter()
                .filter(|(key, touch)| !touch.is_fleeting && is_still(key.first) && is_still(key.second)),
        );

        let mut begun: Vec<_> = found.into_iter().filter(|(key, _)| !self.touches.contains_key(key)).collect();
        let is_newcomer = |entity| context.newcomers().contains(&whole_of(context.world, entity));
        begun.retain(|(key, _)| !is_newcomer(key.first) && !is_newcomer(key.second));
        // A bullet hits what is first on its path.
        begun.sort_by(|(_, one), (_, other)| one.time.total_cmp(&other.time));
        for (key, touch) in self.touches.iter().filter(|(key, _)| !touches.contains_key(key)) {
            tell(context, "untouch", key, touch, None);
        }
        let (mut first_hits, mut later_hits) = (BTreeMap::new(), Vec::new());
        for (key, meeting) in &begun {
            let firsts = [key.first, key.second].map(|entity| *first_hits.entry(entity).or_insert(meeting.time));
            if meeting.time < 1.0 && firsts.iter().any(|first| *first < meeting.time) {
                later_hits.push(*key);
            } else {
                tell(context, "touch", key, &meeting.touch, Some(&listeners.all));
            }
        }
        for (key, touch) in touches.iter().filter(|(key, _)| self.touches.contains_key(key)) {
            tell(context, "touching", key, touch, Some(&listeners.all));
        }
        self.touches = touches;
        self.projectiles.all.values_mut().for_each(|projectile| projectile.swept = None);
        later_hits
    }

    /// How far a collider came, if it is new or has moved.
    fn swept(&self, movers: &SparseSet<Vec2>, index: u32) -> Option<Vec2> {
        self.projectiles.all.get(index).map_or(movers.get(index).copied(), |projectile| projectile.swept)
    }

    /// The colliders that are new or have moved, projectiles apart, each with the way that it swept.
    fn movers(&mut self, context: &Context<'_>, stepped: &[Stepped], travels: &Travels) -> SparseSet<Vec2> {
        let mut movers = SparseSet::default();
        for index in std::mem::take(&mut self.displaced) {
            if let Some(projectile) = self.projectiles.all.get_mut(index) {
                projectile.swept.get_or_insert_default();
            } else if let Some(proxy) = self.colliders.get(index) {
                let is_carried = self.carriers.get(index).is_some();
                movers.insert(index, if is_carried { Vec2::ZERO } else { travels.of(context.world, proxy.entity) });
            }
        }
        for body in stepped {
            let rigid = &self.solver.bodies[body.handle];
            let shift = rigid.translation() - body.before.translation;
            for index in rigid.colliders().iter().filter_map(|&handle| Some(self.whole_collider(handle)?.entity.index))
            {
                movers.insert(index, movers.get(index).copied().unwrap_or_default() + shift);
            }
        }
        movers
    }

    /// The touches that have a mover in them.
    fn find_touches(&self, movers: &SparseSet<Vec2>, listeners: &Listeners) -> BTreeMap<TouchKey, Meeting> {
        let mut found = BTreeMap::<TouchKey, Meeting>::new();
        let mut consider = |one: Part<'_>, other: Part<'_>| {
            let (first, second) = if one.proxy.entity < other.proxy.entity { (one, other) } else { (other, one) };
            let whole = TouchKey::new(first.proxy.entity, second.proxy.entity);
            // A further piece can add nothing to a touch that goes on.
            let is_settled = found.get(&whole).is_some_and(|meeting| {
                !one.is_tile() && !other.is_tile() || !meeting.touch.is_fleeting && self.touches.contains_key(&whole)
            });
            if is_settled {
                return;
            }
            let shifts = [first, second].map(|part| self.swept(movers, part.proxy.entity.index).unwrap_or_default());
            if let Some((key, meeting)) = self.meeting(first, second, shifts[0] - shifts[1]) {
                found.entry(key).and_modify(|known| known.join(meeting)).or_insert(meeting);
            }
        };
        self.find_candidates(movers, &listeners.askers, |one, other| {
            if self.can_touch(one, other, listeners) {
                consider(self.part(one), self.part(other));
            }
        });
        self.find_tile_candidates(movers, &listeners.askers, |one, tile| {
            if self.can_touch(one.proxy, tile.proxy, listeners) {
                consider(one, tile);
            }
        });
        found
    }

    /// Scenery does not touch scenery, or the floor would take the coins that lie in it. A blast does touch what it can hurt.
    fn can_touch(&self, one: &ColliderProxy, other: &ColliderProxy, listeners: &Listeners) -> bool {
        let blasts =
            |blast: &ColliderProxy, victim| self.blasts.contains(blast.entity.index) && listeners.can_be_hurt(victim);
        one.can_meet(other)
            && listeners.care_about(one.entity, other.entity)
            && (self.is_mobile(one)
                || self.is_mobile(other)
                || blasts(one, other)
                || blasts(other, one)
                || self.touches.range(TouchKey::new(one.entity, other.entity).all_sides()).next().is_some())
    }

    /// Whether it is more than scenery.
    pub(super) fn is_mobile(&self, proxy: &ColliderProxy) -> bool {
        let body = proxy.owner.and_then(|(owner, _)| self.bodies.get(owner.index));
        proxy.has_moved || body.is_some_and(|owner| owner.body.kind != BodyKind::Static)
    }
}

/// `listeners` spares asking the others. It has only colliders, and one who parts may have lost theirs.
fn tell(context: &mut Context<'_>, name: &str, key: &TouchKey, touch: &Touch, listeners: Option<&BitSet>) {
    let sides = [
        (key.first, key.second, touch.bodies[1], touch.normal),
        (key.second, key.first, touch.bodies[0], Vec2::ZERO - touch.normal),
    ];
    for (to, other, other_body, normal) in sides {
        if listeners.is_some_and(|listeners| !listeners.contains(to.index)) {
            continue;
        }
        let to = whole_of(context.world, to);
        if context.is_heard(to, name) {
            let data = [
                ("other", Value::Entity(other)),
                ("other_body", other_body.to_value()),
                ("normal", Value::Vec2(normal)),
            ];
            context.messages.send(to, Message::new(name).from(other).with_data(data.into()));
        }
    }
}
