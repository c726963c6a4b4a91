//! The clock. It never changes `dt`: it says how many whole steps of game time each tick runs, so a game plays out
//! exactly alike at any speed.

use weft_content::GAME_ID;
use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_derive::Component;

use crate::messages::queue::steps_in;

/// The most steps in one tick.
const MAX_SCALE: f32 = 10.0;
const MAX_FREEZE_SECONDS: f32 = 3600.0;
/// Fractions of a step are counted in integers, so that they do not drift.
const PARTS_PER_STEP: f32 = 1e6;
const MAX_STEP_COUNT: f64 = 1e15;

/// Slows the game down, speeds it up or freezes it. Put it on `game`. Buttons, things on the screen and entities with
/// `real_time` ignore it.
#[derive(Component, Clone)]
#[component(group = "Worlds", sync = All)]
pub struct Clock {
    /// How fast time passes: 0.5 is slow motion, 2 is fast forward, and at 0 it stands still.
    #[field(default = 1.0, min = 0.0, max = MAX_SCALE)]
    pub scale: f32,
    /// Time stands still for this many real seconds, which count down. What is pressed meanwhile happens right after.
    #[field(min = 0.0, max = MAX_FREEZE_SECONDS, unit = "s")]
    pub freeze: f32,
    /// Time stands still until this is switched off.
    pub frozen: bool,
    /// Whether the sounds of the entities that follow it get slower and lower with `scale`, or faster and higher.
    pub slows_sound: bool,
    /// Whether it also counts in a world with no hero that is opened on top of another, such as a pause menu.
    #[field(advanced)]
    pub in_menus: bool,
    /// By how many parts of a step the simulation is ahead of the picture.
    #[field(runtime, name = "_lead", min = 0.0, max = PARTS_PER_STEP)]
    lead: i64,
    /// Counts the steps that were not at the normal pace, so that a guest can take the same.
    #[field(runtime, name = "_steps", min = 0.0, max = MAX_STEP_COUNT)]
    pub(crate) steps: i64,
}

/// How game time passes in one tick.
#[derive(Clone, Copy)]
pub(crate) struct TickPace {
    /// The steps to run.
    pub steps: u32,
    /// The steps that the picture moves on by.
    pub rate: f32,
    /// The fraction of a step by which the simulation is ahead of the picture at the tick's end.
    pub lead: f32,
}

impl TickPace {
    pub const NORMAL: Self = Self { steps: 1, rate: 1.0, lead: 0.0 };
}

impl Clock {
    /// The clock that counts in this world, with its entity: that of `game`, or else the first.
    pub fn of(world: &World) -> Option<(Entity, &Self)> {
        let first = world.iter::<&Self>().next()?;
        world.find(GAME_ID).and_then(|game| Some((game, world.get(game)?))).or(Some(first))
    }

    /// The seconds of game time that pass in a real second.
    pub fn rate(&self) -> f32 {
        if self.frozen || self.freeze > 0.0 || self.scale.is_nan() { 0.0 } else { self.scale.clamp(0.0, MAX_SCALE) }
    }

    /// The factor on the pitch of a sound in game time. It stays in the range in which a sound is still known.
    pub(crate) fn sound_speed(&self) -> f32 {
        if self.slows_sound && !self.scale.is_nan() { self.scale.clamp(0.25, 4.0) } else { 1.0 }
    }

    /// Freezes for `seconds`, unless a longer freeze is under way.
    pub(crate) fn freeze_for(&mut self, seconds: f32) {
        self.freeze = self.freeze.max(seconds).min(MAX_FREEZE_SECONDS);
    }

    /// Whether a tick is one step, with nothing left of slow motion.
    pub(crate) fn is_normal(&self) -> bool {
        self.rate() == 1.0 && self.lead == 0
    }

    /// Makes the next tick begin with a step, as a world's first should.
    pub(crate) fn drop_lead(&mut self) {
        self.lead = 0;
    }

    /// Counts a tick of `dt` real seconds.
    pub(crate) fn advance(&mut self, dt: f32) -> TickPace {
        let rate = self.rate();
        if self.freeze > 0.0 {
            self.freeze = (steps_in(self.freeze, dt) - 1).max(0) as f32 * dt;
        }
        if rate == 1.0 {
            self.drop_lead();
        }
        let whole = PARTS_PER_STEP as i64;
        let lead = self.lead.clamp(0, whole) - (rate * PARTS_PER_STEP).round() as i64;
        let steps = -lead.div_euclid(whole).min(0);
        self.lead = lead + steps * whole;
        self.steps = self.steps.saturating_add(steps);
        TickPace { steps: steps as u32, rate, lead: self.lead as f32 / PARTS_PER_STEP }
    }

    /// The pace of a guest, which last saw the host's count of steps at `seen`.
    pub(crate) fn follow(&self, seen: i64) -> TickPace {
        let rate = self.rate();
        if rate == 1.0 {
            return TickPace::NORMAL;
        }
        let steps = self.steps.saturating_sub(seen).clamp(0, MAX_SCALE as i64) as u32;
        TickPace { steps, rate, lead: (self.lead as f32 / PARTS_PER_STEP).clamp(0.0, 1.0) }
    }
}
