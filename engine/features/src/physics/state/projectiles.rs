//! Projectiles: small sensors that `motion` moves, such as bullets. There may be very many, and all move in every tick,
//! so they are kept out of the solver's tree, in a spatial hash that is rebuilt in each tick.

use glam::{IVec2, Vec2};
use rapier2d::prelude::{Group, InteractionGroups, Pose};
use serde::{Deserialize, Serialize};
use weft_data::components::Transform;
use weft_data::draw::Rect;
use weft_data::ecs::SparseSet;

use crate::physics::shape::pose_of;

/// The most that a projectile may reach from its centre.
pub(crate) const MAX_PROJECTILE_RADIUS: f32 = 64.0;
/// The side of a cell of the spatial hash.
const CELL_SIZE: f32 = MAX_PROJECTILE_RADIUS;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Projectile {
    pub frame: Transform,
    offset: Vec2,
    pub pose: Pose,
    /// From the centre to the farthest point of the shape.
    radius: f32,
    /// The move of this tick, if there was one.
    pub swept: Option<Vec2>,
    pub groups: InteractionGroups,
}

impl Projectile {
    pub fn new(frame: Transform, offset: Vec2, radius: f32, groups: InteractionGroups, swept: Vec2) -> Self {
        let pose = pose_of(&Transform { position: frame.apply(offset), ..frame });
        Self { frame, offset, pose, radius, swept: Some(swept), groups }
    }

    #[inline]
    pub fn move_to(&mut self, frame: Transform, swept: Vec2) {
        if frame != self.frame {
            if frame.rotation != self.frame.rotation {
                self.pose = pose_of(&frame);
            }
            self.pose.translation = if self.offset == Vec2::ZERO { frame.position } else { frame.apply(self.offset) };
            self.frame = frame;
            self.swept = Some(swept);
        }
    }

    /// The bounds of all that the projectile has covered in this tick.
    #[inline]
    pub fn path(&self) -> Rect {
        let (end, start) = (self.pose.translation, self.pose.translation - self.swept.unwrap_or_default());
        Rect { min: end.min(start) - self.radius, max: end.max(start) + self.radius }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Projectiles {
    pub all: SparseSet<Projectile>,
    /// The grid has this many cells on each side, and wraps around.
    side: i32,
    /// With `next_in_cell`, a linked list for each cell. A link is a dense index into `all` plus one, or zero at the
    /// end.
    cell_heads: Vec<u32>,
    next_in_cell: Vec<u32>,
    /// The most that any projectile's path reaches from its centre.
    reach: f32,
    /// The union of the collision groups of all projectiles.
    pub groups: InteractionGroups,
}

impl Projectiles {
    #[inline]
    fn cell_of(point: Vec2) -> IVec2 {
        // The offset makes every number positive, so that the cast rounds down with no slow call of `floor`.
        (point / CELL_SIZE + 32_768.0).as_ivec2()
    }

    #[inline]
    fn slot(&self, cell: IVec2) -> usize {
        ((cell.y & (self.side - 1)) * self.side + (cell.x & (self.side - 1))) as usize
    }

    /// Rebuilds the spatial hash. Call this after any projectile was added, moved or removed.
    pub fn fill_grid(&mut self) {
        let count = self.all.dense().len();
        self.side = count.isqrt().next_power_of_two() as i32;
        self.cell_heads.clear();
        self.cell_heads.resize((self.side * self.side) as usize, 0);
        self.next_in_cell.clear();
        let mut reach = 0.0;
        let mut layers = Group::NONE;
        let mut meets = Group::NONE;
        for ((_, projectile), link) in self.all.dense().iter().zip(1..) {
            let slot = self.slot(Self::cell_of(projectile.pose.translation));
            let own_reach = projectile.radius + projectile.swept.unwrap_or_default().abs().element_sum();
            self.next_in_cell.push(std::mem::replace(&mut self.cell_heads[slot], link));
            if own_reach > reach {
                reach = own_reach;
            }
            layers |= projectile.groups.memberships;
            meets |= projectile.groups.filter;
        }
        self.reach = reach;
        self.groups = InteractionGroups::all().with_memberships(layers).with_filter(meets);
    }

    /// The entity indices of the projectiles whose paths overlap `area`.
    pub fn near(&self, area: Rect) -> impl Iterator<Item = u32> {
        let first = Self::cell_of(area.min - self.reach);
        let size = Self::cell_of(area.max + self.reach)
            .saturating_sub(first)
            .saturating_add(IVec2::ONE)
            .min(IVec2::splat(self.side));
        let cells = (0..size.y).flat_map(move |y| (0..size.x).map(move |x| first.wrapping_add(IVec2::new(x, y))));
        let index_of = |link: Option<&u32>| (*link? as usize).checked_sub(1);
        let dense_indices = cells.flat_map(move |cell| {
            std::iter::successors(index_of(self.cell_heads.get(self.slot(cell))), move |index| {
                index_of(self.next_in_cell.get(*index))
            })
        });
        dense_indices
            .filter_map(|index| self.all.dense().get(index))
            .filter(move |(_, projectile)| projectile.path().overlaps(area))
            .map(|(index, _)| *index)
    }
}
