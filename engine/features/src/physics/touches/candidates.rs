//! Finds the pairs that may touch, each kind from whichever side has fewer to ask.

use glam::Vec2;
use weft_data::draw::Rect;
use weft_data::ecs::{BitSet, SparseSet};

use super::PARTING_GAP;
use crate::physics::index::Part;
use crate::physics::space::{ColliderProxy, Space};

/// Around all that a box has come near on its way by `shift` to `end`.
fn path(end: Rect, shift: Vec2) -> Rect {
    end.union(end.shifted(-shift)).grown(Vec2::splat(PARTING_GAP))
}

impl Space {
    /// Gives `found` each pair of colliders that a mover's way brings near, and that has a side among `askers`.
    /// Some come twice.
    pub(super) fn find_candidates<'a>(
        &'a self,
        movers: &SparseSet<Vec2>,
        askers: &BitSet,
        mut found: impl FnMut(&'a ColliderProxy, &'a ColliderProxy),
    ) {
        let path_of = |proxy: &ColliderProxy| {
            path(self.part(proxy).placed.bounds(), movers.get(proxy.entity.index).copied().unwrap_or_default())
        };
        let mut offer = |one: &'a ColliderProxy, other: &'a ColliderProxy| {
            if askers.contains(one.entity.index) || askers.contains(other.entity.index) {
                found(one, other);
            }
        };
        let proxies = |indices: &BitSet| {
            Vec::from_iter(
                indices.iter().filter_map(|index| self.colliders.get(index)).filter(|proxy| !proxy.is_surface),
            )
        };

        let quiet_movers = movers.indices().clone().without(askers);
        let listeners = askers.clone().without(self.projectiles.all.indices());
        let asks_listeners = listeners.count() < quiet_movers.count();
        for mover in
            proxies(&if asks_listeners { movers.indices().clone().and(askers) } else { movers.indices().clone() })
        {
            self.colliders_in(path_of(mover), |other| offer(mover, other));
        }
        if asks_listeners {
            let farthest = movers.dense().iter().fold(Vec2::ZERO, |most, (_, swept)| most.max(swept.abs()));
            for listener in proxies(&listeners) {
                self.colliders_in(path_of(listener).grown(farthest), |other| {
                    if quiet_movers.contains(other.entity.index) {
                        offer(listener, other);
                    }
                });
            }
        }

        let projectiles = &self.projectiles;
        if projectiles.all.dense().is_empty() {
            return;
        }
        let near = |area| projectiles.near(area).filter_map(|index| self.colliders.get(index));
        let others = self.colliders.indices().clone().without(projectiles.all.indices());
        let asks_projectiles = projectiles.all.dense().len() < others.count();
        for other in proxies(if asks_projectiles { movers.indices() } else { &others }) {
            if other.groups.test(projectiles.groups) {
                let has_moved = |proxy: &ColliderProxy| self.swept(movers, proxy.entity.index).is_some();
                for projectile in near(path_of(other)).filter(|projectile| has_moved(other) || has_moved(projectile)) {
                    offer(other, projectile);
                }
            }
        }
        if !asks_projectiles && !projectiles.groups.test(projectiles.groups) {
            return;
        }
        for (index, projectile) in projectiles.all.dense().iter().filter(|(_, projectile)| projectile.swept.is_some()) {
            let Some(proxy) = self.colliders.get(*index) else { continue };
            let area = projectile.path().grown(Vec2::splat(PARTING_GAP));
            if asks_projectiles {
                self.colliders_in(area, |other| offer(proxy, other));
            }
            if projectile.groups.test(projectiles.groups) {
                near(area).for_each(|other| offer(proxy, other));
            }
        }
    }

    /// The same for pieces of tiles, which come second.
    pub(super) fn find_tile_candidates<'a>(
        &'a self,
        movers: &SparseSet<Vec2>,
        askers: &BitSet,
        mut found: impl FnMut(Part<'a>, Part<'a>),
    ) {
        if !self.tiles.have_shapes() {
            return;
        }
        let flying = self.projectiles.all.dense().iter().filter(|(_, projectile)| projectile.swept.is_some());
        let moved = flying.map(|(index, _)| *index).collect::<BitSet>().or(movers.indices());
        for layer in self.tiles.iter() {
            let Some(surface) = layer.surfaces.iter().find_map(|&surface| self.proxy_of(surface)) else { continue };
            let layer_shift = layer.surfaces.iter().find_map(|surface| movers.get(surface.index)).copied();
            let is_asker = layer.surfaces.iter().any(|surface| askers.contains(surface.index));
            let mut visit = |part: Part<'a>| {
                let shift = self.swept(movers, part.proxy.entity.index).unwrap_or_default();
                let area = path(part.placed.bounds(), shift - layer_shift.unwrap_or_default());
                layer.query(&self.colliders, area, |tile| found(part, tile));
            };
            let mut visitors = moved.clone();
            if let Some(shift) = layer_shift {
                let area = path(layer.bounds(), shift);
                self.colliders_in(area, |proxy| _ = visitors.insert(proxy.entity.index));
                visitors = visitors.or(&self.projectiles.near(area).collect());
                let can_touch = |other: &ColliderProxy| self.is_mobile(surface) || self.is_mobile(other);
                for other in self.tiles.iter().filter(|other| other.surfaces != layer.surfaces) {
                    let mut surfaces = other.surfaces.iter().filter_map(|&surface| self.proxy_of(surface));
                    if surfaces.any(|other| can_touch(other) && (is_asker || askers.contains(other.entity.index))) {
                        other.query(&self.colliders, area, &mut visit);
                    }
                }
            }
            if !is_asker {
                visitors = visitors.and(askers);
            }
            for proxy in visitors.iter().filter_map(|index| self.colliders.get(index)) {
                if !proxy.is_surface && proxy.groups.test(surface.groups) {
                    visit(self.part(proxy));
                }
            }
        }
    }
}
