//! Finds the climbable colliders at a platformer, and the one-way platforms that it can drop through.

use glam::Vec2;
use rapier2d::parry::shape::Cuboid;
use rapier2d::prelude::Pose;
use weft_data::draw::Rect;
use weft_data::schema::Entity;

use crate::physics::components::LadderInfo;
use crate::physics::shape::{PosedShape, SKIN};
use crate::physics::space::Space;
use crate::physics::state::{ColliderPart, ColliderProxy};

/// How far beyond a surface to look for what lies there.
const PROBE_DEPTH: f32 = 1.0;

impl Space {
    /// The ladder that a character overlaps or stands on.
    pub(super) fn ladder_at(&self, own: &ColliderProxy) -> Option<LadderInfo> {
        /// The share of its width with which a character takes hold.
        const GRIP_WIDTH: f32 = 0.8;
        /// A ladder of up to this width, or of twice the character's, is climbed along its middle.
        const NARROW: f32 = 32.0;
        let bounds = self.bounds(own);
        let (middle, size, feet) = (bounds.center().x, bounds.size(), bounds.max.y);
        let grip = Rect::centered(bounds.center(), size * Vec2::new(GRIP_WIDTH, 1.0));
        let held = self.ladders_in(own, grip);
        let below = |depth: f32| {
            self.ladders_in(own, Rect { min: grip.min.with_y(feet + depth - SKIN), max: grip.max.with_y(feet + depth) })
        };
        let underfoot = below(PROBE_DEPTH);

        let offset = |part: &ColliderPart<'_>| part.posed.bounds().center().x - middle;
        let nearest = *held.iter().chain(&underfoot).min_by(|one, other| {
            offset(one).abs().total_cmp(&offset(other).abs()).then(one.proxy.entity.cmp(&other.proxy.entity))
        })?;
        let to_middle = (nearest.posed.bounds().size().x <= NARROW.max(2.0 * size.x)).then(|| offset(&nearest));
        let entry = Vec2::new(middle + to_middle.unwrap_or(0.0), feet + PROBE_DEPTH);
        let top = held.iter().chain(&underfoot).map(|part| part.posed.bounds().min.y).fold(f32::MAX, f32::min);
        Some(LadderInfo {
            velocity: self.velocity_at(nearest.proxy, bounds.center()),
            is_in_reach: !held.is_empty(),
            // A ladder that is merely planted a little deep in a platform does not lead through it.
            leads_down: !underfoot.is_empty()
                && !below(size.y / 2.0).is_empty()
                && !self.has_floor_in(own, Rect::centered(entry, Vec2::splat(SKIN))),
            to_top: feet - top + SKIN,
            to_middle,
        })
    }

    /// Whether a character can stand on the top of `ladder`, which it cannot where another ladder goes on above.
    pub(super) fn is_ladder_top(&self, own: ColliderPart<'_>, ladder: ColliderPart<'_>) -> bool {
        let bounds = ladder.posed.bounds();
        let inset = PROBE_DEPTH.min(bounds.size().x / 2.0);
        let x = own.posed.bounds().center().x.max(bounds.min.x + inset).min(bounds.max.x - inset);
        let above = Rect::centered(Vec2::new(x, bounds.min.y - PROBE_DEPTH), Vec2::splat(SKIN));
        self.ladders_in(own.proxy, above).is_empty()
    }

    /// Whether the character stands on `ground`, a one-way platform, and on nothing solid beside it.
    pub(super) fn can_drop_through(&self, own: &ColliderProxy, ground: Option<Entity>) -> bool {
        let bounds = self.bounds(own);
        let soles = Rect { min: bounds.min.with_y(bounds.max.y), max: bounds.max + Vec2::new(0.0, PROBE_DEPTH) };
        ground.and_then(|ground| self.proxy_of(ground)).is_some_and(|ground| ground.collider.one_way)
            && !self.has_floor_in(own, soles)
    }

    /// Lets a character pass the one-way platforms that it touches, until it has left them.
    pub(super) fn drop_through(&mut self, character: Entity) {
        for (key, touch) in &mut self.touches {
            let is_passed = |own: Entity, other: Entity| own == character && self.one_way.contains(other.index);
            touch.is_pass_through |= is_passed(key.first, key.second) || is_passed(key.second, key.first);
        }
    }

    fn ladders_in(&self, own: &ColliderProxy, area: Rect) -> Vec<ColliderPart<'_>> {
        self.parts_in(area, |other| other.is_ladder() && own.can_meet(other))
    }

    fn has_floor_in(&self, own: &ColliderProxy, area: Rect) -> bool {
        !self.parts_in(area, |other| own.can_hit(other) && !other.collider.one_way).is_empty()
    }

    fn parts_in(&self, area: Rect, is_wanted: impl Fn(&ColliderProxy) -> bool) -> Vec<ColliderPart<'_>> {
        let probe = PosedShape { shape: &Cuboid::new(area.size() / 2.0), pose: Pose::new(area.center(), 0.0) };
        let mut found = Vec::new();
        self.query(area, |part| {
            if is_wanted(part.proxy) && probe.overlaps(part.posed) {
                found.push(part);
            }
        });
        found
    }
}
