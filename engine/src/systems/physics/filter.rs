//! Decides which pairs are solid just now: one-way platforms, and pairs that a handler let pass.

use std::collections::BTreeMap;

use glam::Vec2;
use rapier2d::prelude::{ColliderHandle, PairFilterContext, PhysicsHooks, RigidBodyHandle, SolverFlags};

use super::shape::Placed;
use super::space::ColliderProxy;
use super::touches::{Pair, Touch, pair};
use crate::ecs::{ByIndex, Indices};

/// How far something may have sunk into a one-way platform and still count as above it.
const SINKING: f32 = 0.3;

pub(super) struct Filter<'a> {
    pub colliders: &'a ByIndex<ColliderProxy>,
    pub touches: &'a BTreeMap<Pair, Touch>,
}

impl Filter<'_> {
    /// Whether two colliders block each other in the step that they begin at these places.
    pub fn is_solid(
        &self,
        (one, one_at): (&ColliderProxy, Placed<'_>),
        (other, other_at): (&ColliderProxy, Placed<'_>),
    ) -> bool {
        match self.touches.get(&pair(one.entity, other.entity)) {
            // A one-way platform is touched only from above, and then stays solid however deep a landing sinks in.
            Some(touch) => !touch.is_passing,
            None => {
                (!one.collider.one_way || is_above(other_at, one_at))
                    && (!other.collider.one_way || is_above(one_at, other_at))
            }
        }
    }
}

pub(super) fn top_direction(platform: Placed<'_>) -> Vec2 {
    platform.pose.rotation * Vec2::NEG_Y
}

fn is_above(thing: Placed<'_>, platform: Placed<'_>) -> bool {
    thing
        .gap_to(platform, f32::MAX)
        .is_some_and(|(gap, normal)| gap > -SINKING && normal.dot(top_direction(platform)) > 0.01)
}

/// The filter as the solver asks it.
pub(super) struct Hooks<'a> {
    pub filter: Filter<'a>,
    /// Characters that only a sweep will move in this step, so that their contacts with scenery would be wasted.
    pub loners: &'a Indices,
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext<'_>) -> Option<SolverFlags> {
        let side = |handle: ColliderHandle| {
            let collider = &context.colliders[handle];
            Some((self.filter.colliders.get(collider.user_data as u32)?, Placed::of(collider)))
        };
        let (one, other) = (side(context.collider1)?, side(context.collider2)?);
        let is_dynamic = |body: Option<RigidBodyHandle>| body.is_some_and(|body| context.bodies[body].is_dynamic());
        let is_wasted = [one, other].iter().any(|(proxy, _)| self.loners.contains(proxy.entity.index))
            && !(is_dynamic(context.rigid_body1) && is_dynamic(context.rigid_body2));
        (!is_wasted && self.filter.is_solid(one, other)).then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }
}
