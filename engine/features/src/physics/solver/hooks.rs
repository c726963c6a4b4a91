//! Rapier's hooks during a step: whether a pair is solid, whether a contact is only on a seam of tiles, and how fast a
//! belt runs.

use glam::Vec2;
use rapier2d::prelude::{
    ActiveHooks, ColliderHandle, ColliderSet, ContactModificationContext, PairFilterContext, PhysicsHooks,
    RigidBodyHandle, SolverFlags,
};
use weft_data::ecs::BitSet;

use crate::physics::query::ContactFilter;
use crate::physics::shape::ShapeContact;
use crate::physics::space::Space;
use crate::physics::state::ColliderPart;

pub(super) struct SolverHooks<'a> {
    pub filter: ContactFilter<'a>,
    /// Characters that only the mover moves in this step, and that need no contacts with scenery.
    pub isolated: &'a BitSet,
}

impl<'a> SolverHooks<'a> {
    fn parts(
        &self,
        colliders: &'a ColliderSet,
        handles: [ColliderHandle; 2],
    ) -> Option<(ColliderPart<'a>, ColliderPart<'a>)> {
        let [one, other] = handles.map(|handle| ColliderPart::of(self.filter.colliders, &colliders[handle]));
        one.zip(other)
    }
}

impl PhysicsHooks for SolverHooks<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext<'_>) -> Option<SolverFlags> {
        let (one, other) = self.parts(context.colliders, [context.collider1, context.collider2])?;
        let is_dynamic = |body: Option<RigidBodyHandle>| body.is_some_and(|body| context.bodies[body].is_dynamic());
        let is_wasted = [one, other].iter().any(|part| self.isolated.contains(part.proxy.entity.index))
            && !(is_dynamic(context.rigid_body1) && is_dynamic(context.rigid_body2));
        // Rapier's own sweep would stop a body at the seams of tiles. It calls this hook after setting the next
        // position.
        let is_swept = |body: RigidBodyHandle| context.bodies[body].next_position() != context.bodies[body].position();
        let is_tile_sweep = (one.is_tile() || other.is_tile()) && context.rigid_body1.is_some_and(is_swept);
        (!is_wasted && !is_tile_sweep && self.filter.is_solid(one, other))
            .then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext<'_>) {
        let parts = self.parts(context.colliders, [context.collider1, context.collider2]);
        let Some(((one, other), manifold)) = parts.zip(context.rigid_mut()) else { return };
        let normal: Vec2 = -*manifold.normal;
        let points = manifold.solver_contacts.iter().map(|contact| (contact.dist, contact.anchor1, contact.anchor2));
        if ShapeContact::merged(normal, points).is_some_and(|contact| self.filter.is_ghost_contact(one, other, contact))
        {
            manifold.solver_contacts.clear();
        }
        let slip = one.surface_velocity(normal) - other.surface_velocity(normal);
        if slip != Vec2::ZERO {
            for contact in manifold.solver_contacts.iter_mut() {
                contact.tangent_velocity = slip;
            }
        }
    }
}

impl Space {
    /// Enables the filter hook for pairs that pass through each other. Hooks are off by default, since Rapier
    /// recomputes a hooked collider's contacts in every step.
    pub(super) fn hook_passing_pairs(&mut self) {
        for (key, _) in self.touches.iter().filter(|(_, touch)| touch.is_pass_through) {
            if let Some(proxy) = self.colliders.get(key.first.index)
                && let hooks = self.solver.colliders[proxy.handle].active_hooks()
                && !hooks.contains(ActiveHooks::FILTER_CONTACT_PAIRS)
            {
                self.solver.colliders[proxy.handle].set_active_hooks(hooks | ActiveHooks::FILTER_CONTACT_PAIRS);
            }
        }
    }
}
