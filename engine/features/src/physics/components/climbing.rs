//! How a platformer gets on a ladder, moves on it and leaves it. `mover::ladders` finds the ladder.

use glam::Vec2;

use super::platformer::{DesiredMove, FIRM_WISH, Platformer};

/// The climbable colliders at a character.
#[derive(Clone, Copy)]
pub(crate) struct LadderInfo {
    pub velocity: Vec2,
    /// The character overlaps the ladder, and does not just stand on its top.
    pub is_in_reach: bool,
    /// The ladder goes on below the character's feet, through no solid floor.
    pub leads_down: bool,
    /// How far the character must rise to stand on the top.
    pub to_top: f32,
    /// The way to the ladder's middle, unless it is a wide one such as a net.
    pub to_middle: Option<f32>,
}

impl Platformer {
    /// Whether a ladder could matter in this tick.
    pub(crate) fn seeks_ladder(&self) -> bool {
        self.climbing || self.climb.abs() >= FIRM_WISH
    }

    /// The move of a character that is on a ladder in this tick, or `None` if it runs, jumps or falls.
    pub(crate) fn climbing_move(&mut self, velocity: Vec2, ladder: Option<LadderInfo>, dt: f32) -> Option<DesiredMove> {
        let wish = if self.climb.abs() >= FIRM_WISH { self.climb.signum() } else { 0.0 };
        if ladder.is_none() || wish != self.refused_climb || wish < 0.0 && velocity.y >= 0.0 {
            self.refused_climb = 0.0;
        }
        let Some(ladder) = ladder.filter(|_| self.coasting == 0.0 && self.climb_speed > 0.0) else {
            self.climbing = false;
            return None;
        };
        if self.climbing {
            self.hold_on(velocity, wish);
        } else if self.can_grab(ladder, wish) {
            self.climbing = true;
            self.jump_buffer_seconds = 0.0;
        }
        self.climbing.then(|| self.move_on(ladder, wish, dt))
    }

    fn can_grab(&self, ladder: LadderInfo, wish: f32) -> bool {
        let leads_there =
            if wish < 0.0 { ladder.is_in_reach } else { ladder.leads_down || ladder.is_in_reach && !self.grounded };
        wish != 0.0 && wish != self.refused_climb && leads_there
    }

    /// Lets go if the character jumps or is thrown.
    fn hold_on(&mut self, velocity: Vec2, wish: f32) {
        // Where one key is both `up` and `jump`, it jumps off only to a side.
        if self.is_jump_also_up && self.r#move == 0.0 {
            self.jump_buffer_seconds = 0.0;
        }
        if self.jump_buffer_seconds > 0.0 || self.is_launched(velocity) {
            self.let_go();
            if wish > 0.0 {
                self.jump_buffer_seconds = 0.0;
                self.coyote_seconds = 0.0;
            }
        }
    }

    fn move_on(&mut self, ladder: LadderInfo, wish: f32, dt: f32) -> DesiredMove {
        /// It steps onto the top from this much farther than it climbs in a tick, so that it never stops just short.
        const LAST_STEP: f32 = 1.0;
        self.coyote_seconds = self.coyote_time + 1.5 * dt;
        self.air_jumps_used = 0;
        self.is_rising = false;
        self.swimming = false;
        self.ground_velocity = ladder.velocity;
        let is_stuck =
            self.r#move != 0.0 && (self.moved.y - ladder.velocity.y * dt).abs() < self.climb_speed * dt / 10.0;
        // Climbing draws it to the middle, so that it fits through the hole in a floor.
        let sideways = match ladder.to_middle {
            Some(offset) if wish != 0.0 && !is_stuck => (offset / dt).clamp(-self.climb_speed, self.climb_speed),
            _ => self.r#move * self.climb_speed,
        };
        let upward = -self.climb * self.climb_speed;
        let is_at_top = upward > 0.0 && ladder.to_top <= upward * dt + LAST_STEP;
        self.climbing = !is_at_top;
        let average = ladder.velocity + Vec2::new(sideways, if is_at_top { -ladder.to_top / dt } else { -upward });
        DesiredMove {
            velocity: if is_at_top { ladder.velocity } else { average },
            passes_one_ways: ladder.leads_down && !is_at_top,
            reaches_ladder_top: is_at_top,
            ..DesiredMove::steady(average)
        }
    }

    /// Ends a climb that has reached the ground, unless the character is on its way past that ground.
    pub(crate) fn settle_climb(&mut self, desired: &DesiredMove) {
        if !self.climbing || self.ground.is_none() {
            return;
        }
        if self.climb < 0.0 || self.climb > 0.0 && desired.passes_one_ways {
            self.ground = None;
        } else {
            self.climbing = false;
        }
    }
}
