//! Small sensors that `motion` moves, such as bullets. There may be very many, and all of them move in every tick, so they
//! are kept out of the solver's tree, in a spatial hash that is filled anew instead.

use glam::{IVec2, Vec2};
use rapier2d::prelude::{Group, InteractionGroups, Pose};
use serde::{Deserialize, Serialize};
use weft_data::components::Transform;
use weft_data::draw::Rect;
use weft_data::ecs::SparseSet;

use crate::physics::shape::pose_of;

/// The side of the grid's cells, and the most that a projectile may reach from its centre.
pub(in crate::physics) const CELL: f32 = 64.0;

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::physics) struct Projectile {
    pub frame: Transform,
    offset: Vec2,
    pub pose: Pose,
    /// From its centre to its farthest point.
    radius: f32,
    /// How far it came, if it has moved in this tick.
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
            (self.frame, self.swept) = (frame, Some(swept));
        }
    }

    /// Around all that it has covered in this tick.
    #[inline]
    pub fn path(&self) -> Rect {
        let (end, start) = (self.pose.translation, self.pose.translation - self.swept.unwrap_or_default());
        Rect { min: end.min(start) - self.radius, max: end.max(start) + self.radius }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::physics) struct Projectiles {
    pub all: SparseSet<Projectile>,
    /// The grid is a square of this many cells, and wraps around.
    side: i32,
    /// For each cell the last projectile in it, and for each projectile the one before it there: a place in `all` plus one, or zero.
    lasts: Vec<u32>,
    previous: Vec<u32>,
    /// The most that any projectile's path reaches from its centre.
    reach: f32,
    /// All the layers that projectiles are on, and all that they meet.
    pub groups: InteractionGroups,
}

impl Projectiles {
    #[inline]
    fn cell_of(point: Vec2) -> IVec2 {
        // The shift makes every number positive, and so makes the cast round down, as only a slower call would otherwise.
        (point / CELL + 32_768.0).as_ivec2()
    }

    #[inline]
    fn slot(&self, cell: IVec2) -> usize {
        ((cell.y & (self.side - 1)) * self.side + (cell.x & (self.side - 1))) as usize
    }

    /// Call this after any has come, moved or gone.
    pub fn fill_grid(&mut self) {
        let count = self.all.dense().len();
        self.side = count.isqrt().next_power_of_two() as i32;
        self.lasts.clear();
        self.lasts.resize((self.side * self.side) as usize, 0);
        self.previous.clear();
        let (mut reach, mut layers, mut meets) = (0.0, Group::NONE, Group::NONE);
        for ((_, projectile), place) in self.all.dense().iter().zip(1..) {
            let (slot, own) = (
                self.slot(Self::cell_of(projectile.pose.translation)),
                projectile.radius + projectile.swept.unwrap_or_default().abs().element_sum(),
            );
            self.previous.push(std::mem::replace(&mut self.lasts[slot], place));
            (reach, layers, meets) = (
                if own > reach { own } else { reach },
                layers | projectile.groups.memberships,
                meets | projectile.groups.filter,
            );
        }
        (self.reach, self.groups) = (reach, InteractionGroups::all().with_memberships(layers).with_filter(meets));
    }

    /// The indices of those whose paths meet `area`.
    pub fn near(&self, area: Rect) -> impl Iterator<Item = u32> {
        let first = Self::cell_of(area.min - self.reach);
        let size = Self::cell_of(area.max + self.reach)
            .saturating_sub(first)
            .saturating_add(IVec2::ONE)
            .min(IVec2::splat(self.side));
        let cells = (0..size.y).flat_map(move |y| (0..size.x).map(move |x| first.wrapping_add(IVec2::new(x, y))));
        let place = |link: Option<&u32>| (*link? as usize).checked_sub(1);
        let places = cells.flat_map(move |cell| {
            std::iter::successors(place(self.lasts.get(self.slot(cell))), move |at| place(self.previous.get(*at)))
        });
        places
            .filter_map(|place| self.all.dense().get(place))
            .filter(move |(_, projectile)| projectile.path().overlaps(area))
            .map(|(index, _)| *index)
    }
}
