//! Finds the pairs that may touch, each kind from whichever side has fewer to ask.

use glam::Vec2;

use super::Compound;
use super::space::{ColliderProxy, Space};
use crate::draw::Rect;
use crate::ecs::{ByIndex, Indices};
use crate::sim::Context;

impl Space {
    /// The colliders whose touches matter: someone handles them, or they decide what a one-way platform blocks.
    pub(super) fn attentive(&self, context: &Context<'_>) -> Indices {
        let heard = ["touch", "touching", "untouch"].map(|name| context.audience(name));
        let mut all = heard.iter().fold(self.one_way.clone(), Indices::or);
        for (whole, _) in
            context.world.iter::<&Compound>().filter(|(whole, _)| heard.iter().any(|heard| heard.contains(whole.index)))
        {
            context.world.children(whole).iter().for_each(|part| _ = all.insert(part.index));
        }
        all.and(self.colliders.indices())
    }

    /// Gives `found` each pair that lies within `gap` along a mover's way, and has an attentive side. Some come twice.
    pub(super) fn find_candidates<'a>(
        &'a self,
        movers: &ByIndex<Vec2>,
        attentive: &Indices,
        gap: f32,
        mut found: impl FnMut(&'a ColliderProxy, &'a ColliderProxy),
    ) {
        let path = |proxy: &ColliderProxy| {
            let (end, swept) =
                (self.placed(proxy).bounds(), movers.get(proxy.entity.index).copied().unwrap_or_default());
            end.union(Rect { min: end.min - swept, max: end.max - swept }).grown(Vec2::splat(gap))
        };
        let mut offer = |one: &'a ColliderProxy, other: u32| {
            if let Some(other) =
                self.colliders.get(other).filter(|_| attentive.contains(one.entity.index) || attentive.contains(other))
            {
                found(one, other);
            }
        };
        let proxies =
            |indices: &Indices| indices.iter().filter_map(|index| self.colliders.get(index)).collect::<Vec<_>>();

        let (deaf, listeners) =
            (movers.indices().clone().without(attentive), attentive.clone().without(self.darts.all.indices()));
        let asks_listeners = listeners.count() < deaf.count();
        for mover in
            proxies(&if asks_listeners { movers.indices().clone().and(attentive) } else { movers.indices().clone() })
        {
            self.in_tree(path(mover), |other| offer(mover, other));
        }
        if asks_listeners {
            let farthest = movers.packed().iter().fold(Vec2::ZERO, |most, (_, swept)| most.max(swept.abs()));
            for listener in proxies(&listeners) {
                self.in_tree(path(listener).grown(farthest), |other| {
                    if deaf.contains(other) {
                        offer(listener, other);
                    }
                });
            }
        }

        let darts = self.darts.all.packed();
        if darts.is_empty() {
            return;
        }
        let others = self.colliders.indices().clone().without(self.darts.all.indices());
        let asks_darts = darts.len() < others.count();
        for other in proxies(if asks_darts { movers.indices() } else { &others }) {
            if self.groups(other).test(self.darts.groups) {
                let either_moved = |dart: &u32| {
                    movers.get(other.entity.index).is_some()
                        || self.darts.all.get(*dart).is_some_and(|dart| dart.swept.is_some())
                };
                self.darts.near(path(other)).filter(either_moved).for_each(|dart| offer(other, dart));
            }
        }
        let may_meet_each_other = self.darts.groups.test(self.darts.groups);
        for (index, dart) in
            darts.iter().take_while(|_| asks_darts || may_meet_each_other).filter(|(_, dart)| dart.swept.is_some())
        {
            let (Some(proxy), area) = (self.colliders.get(*index), dart.path().grown(Vec2::splat(gap))) else {
                continue;
            };
            if asks_darts {
                self.in_tree(area, |other| offer(proxy, other));
            }
            if dart.groups.test(self.darts.groups) {
                self.darts.near(area).for_each(|other| offer(proxy, other));
            }
        }
    }
}
