//! The broad phase for touches. Each kind of pair is queried from whichever side has fewer colliders.

use glam::Vec2;
use weft_data::draw::Rect;
use weft_data::ecs::{BitSet, SparseSet};

use crate::physics::space::Space;
use crate::physics::state::{ColliderPart, ColliderProxy, PARTING_GAP};

/// The bounds of a box's path by `shift` to `end`, with a margin for near contacts.
fn path(end: Rect, shift: Vec2) -> Rect {
    end.union(end.shifted(-shift)).grown(Vec2::splat(PARTING_GAP))
}

impl Space {
    /// Gives `found` each pair of colliders that a mover's path brings near, and that has a side in `query_sources`. A
    /// pair may be given twice.
    pub(super) fn find_candidates<'a>(
        &'a self,
        movers: &SparseSet<Vec2>,
        query_sources: &BitSet,
        mut found: impl FnMut(&'a ColliderProxy, &'a ColliderProxy),
    ) {
        let path_of = |proxy: &ColliderProxy| {
            path(self.part(proxy).posed.bounds(), movers.get(proxy.entity.index).copied().unwrap_or_default())
        };
        let mut offer = |one: &'a ColliderProxy, other: &'a ColliderProxy| {
            if query_sources.contains(one.entity.index) || query_sources.contains(other.entity.index) {
                found(one, other);
            }
        };
        let proxies = |indices: &BitSet| {
            Vec::from_iter(
                indices.iter().filter_map(|index| self.colliders.get(index)).filter(|proxy| !proxy.is_surface),
            )
        };

        let other_movers = movers.indices().clone().without(query_sources);
        let listeners = query_sources.clone().without(self.projectiles.all.indices());
        let queries_from_listeners = listeners.count() < other_movers.count();
        for mover in proxies(&if queries_from_listeners {
            movers.indices().clone().and(query_sources)
        } else {
            movers.indices().clone()
        }) {
            self.colliders_in(path_of(mover), |other| offer(mover, other));
        }
        if queries_from_listeners {
            let farthest = movers.dense().iter().fold(Vec2::ZERO, |max, (_, swept)| max.max(swept.abs()));
            for listener in proxies(&listeners) {
                self.colliders_in(path_of(listener).grown(farthest), |other| {
                    if other_movers.contains(other.entity.index) {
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
        let queries_from_projectiles = projectiles.all.dense().len() < others.count();
        for other in proxies(if queries_from_projectiles { movers.indices() } else { &others }) {
            if other.groups.test(projectiles.groups) {
                let has_moved = |proxy: &ColliderProxy| self.swept(movers, proxy.entity.index).is_some();
                for projectile in near(path_of(other)).filter(|projectile| has_moved(other) || has_moved(projectile)) {
                    offer(other, projectile);
                }
            }
        }
        if !queries_from_projectiles && !projectiles.groups.test(projectiles.groups) {
            return;
        }
        for (index, projectile) in projectiles.all.dense().iter().filter(|(_, projectile)| projectile.swept.is_some()) {
            let Some(proxy) = self.colliders.get(*index) else { continue };
            let area = projectile.path().grown(Vec2::splat(PARTING_GAP));
            if queries_from_projectiles {
                self.colliders_in(area, |other| offer(proxy, other));
            }
            if projectile.groups.test(projectiles.groups) {
                // `for_each` is faster than `for` over the flattened cells.
                near(area).for_each(|other| offer(proxy, other));
            }
        }
    }

    /// Like [`Space::find_candidates`], for pairs whose second part is a piece of tiles.
    pub(super) fn find_tile_candidates<'a>(
        &'a self,
        movers: &SparseSet<Vec2>,
        query_sources: &BitSet,
        mut found: impl FnMut(ColliderPart<'a>, ColliderPart<'a>),
    ) {
        if !self.tiles.have_shapes() {
            return;
        }
        let moved_projectiles =
            self.projectiles.all.dense().iter().filter(|(_, projectile)| projectile.swept.is_some());
        let moved = moved_projectiles.map(|(index, _)| *index).collect::<BitSet>().or(movers.indices());
        for layer in self.tiles.iter() {
            let Some(surface) = layer.surfaces.iter().find_map(|&surface| self.proxy_of(surface)) else { continue };
            let layer_shift = layer.surfaces.iter().find_map(|surface| movers.get(surface.index)).copied();
            let is_query_source = layer.surfaces.iter().any(|surface| query_sources.contains(surface.index));
            let mut visit = |part: ColliderPart<'a>| {
                let shift = self.swept(movers, part.proxy.entity.index).unwrap_or_default();
                let area = path(part.posed.bounds(), shift - layer_shift.unwrap_or_default());
                layer.query(&self.colliders, area, |tile| found(part, tile));
            };
            let mut partners = moved.clone();
            if let Some(shift) = layer_shift {
                let area = path(layer.bounds(), shift);
                self.colliders_in(area, |proxy| {
                    partners.insert(proxy.entity.index);
                });
                partners = partners.or(&self.projectiles.near(area).collect());
                let can_touch = |other: &ColliderProxy| self.is_mobile(surface) || self.is_mobile(other);
                for other in self.tiles.iter().filter(|other| other.surfaces != layer.surfaces) {
                    let mut surfaces = other.surfaces.iter().filter_map(|&surface| self.proxy_of(surface));
                    if surfaces.any(|other| {
                        can_touch(other) && (is_query_source || query_sources.contains(other.entity.index))
                    }) {
                        other.query(&self.colliders, area, &mut visit);
                    }
                }
            }
            if !is_query_source {
                partners = partners.and(query_sources);
            }
            for proxy in partners.iter().filter_map(|index| self.colliders.get(index)) {
                if !proxy.is_surface && proxy.groups.test(surface.groups) {
                    visit(self.part(proxy));
                }
            }
        }
    }
}
