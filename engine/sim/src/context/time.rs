//! How a system learns for whom time passes, counts it, and freezes it.

use weft_data::schema::{Component as _, Entity};

use crate::messages::queue::steps_in;
use crate::plugins::scene_state::SceneState;
use crate::plugins::types::{Context, Program};
use crate::time::clock::Clock;
use crate::time::real_time::DueEntities;

/// Whether the clock counts in a world. By default it does not in a menu: a pushed world with no hero.
pub(crate) fn counts_in(clock: &Clock, scene: &SceneState, program: &Program) -> bool {
    let has_hero = || scene.spec.entities.values().any(|spec| program.hero_test()(spec));
    scene.time.worlds_below == 0 || clock.in_menus || *scene.time.has_hero.get_or_init(has_hero)
}

impl Context<'_> {
    /// The seconds that pass for this entity in this update: [`Context::dt`], or 0 while the entity's time stands still.
    /// Leave such an entity as it is. Only a system that [runs in real time](crate::SystemSetup::run_in_real_time) too
    /// meets one.
    #[inline]
    pub fn dt_of(&self, entity: Entity) -> f32 {
        if self.due.contains(entity) { self.dt } else { 0.0 }
    }

    /// The entities for which [`Context::dt_of`] is not 0, for use inside a query.
    #[inline]
    pub fn due(&self) -> DueEntities {
        self.due.clone()
    }

    /// How many paused worlds lie below this one.
    pub fn worlds_below(&self) -> usize {
        self.scene.time.worlds_below
    }

    /// Whether the entity keeps its pace whatever the [`Clock`] says.
    pub fn ignores_clock(&self, entity: Entity) -> bool {
        self.scene.time.is_real_time(self.world, entity)
    }

    /// The ticks played since the game was last new, across saves and loads. These are steps of game time, unless the
    /// running handler's entity ignores the clock.
    #[inline]
    pub fn played_ticks(&self) -> u64 {
        let is_real_time =
            || self.running_handler.map_or(!self.due.counts_game_time(), |(_, entity)| self.ignores_clock(entity));
        if self.skipped_ticks == 0 || is_real_time() {
            self.played_ticks
        } else {
            self.played_ticks.saturating_sub_signed(self.skipped_ticks)
        }
    }

    /// [`Context::played_ticks`] in seconds.
    pub fn play_time(&self) -> f64 {
        self.played_ticks() as f64 / f64::from(self.program.game.tick_rate)
    }

    /// The real seconds played since the game was last new, across saves and loads.
    pub fn real_play_time(&self) -> f64 {
        self.played_ticks as f64 / f64::from(self.program.game.tick_rate)
    }

    /// How many updates of the running system cover `seconds`. Counting these is exact, where adding up `dt` is not.
    #[inline]
    pub fn updates_in(&self, seconds: f32) -> i64 {
        steps_in(seconds, self.dt)
    }

    /// [`Context::updates_in`] for use inside a query.
    pub fn update_counter(&self) -> impl Fn(f32) -> i64 + use<> {
        let dt = self.dt;
        move |seconds| steps_in(seconds, dt)
    }

    /// The factor on the pitch of a sound that the entity makes now.
    pub(crate) fn sound_speed_of(&self, entity: Entity) -> f32 {
        let clock = Clock::of(self.world).filter(|(_, clock)| counts_in(clock, self.scene, self.program));
        clock.filter(|_| !self.ignores_clock(entity)).map_or(1.0, |(_, clock)| clock.sound_speed())
    }

    /// Stops game time from the next tick on for so many real seconds, unless a longer freeze is under way. It gives
    /// `game` a [`Clock`] if there is none. The error says why that is not possible.
    pub fn freeze(&mut self, seconds: f32) -> Result<(), String> {
        let holder = Clock::of(self.world).map(|(holder, _)| holder);
        let holder = holder.or_else(|| self.game()).ok_or("there is no `game` to hold the clock")?;
        if !self.world.has::<Clock>(holder) {
            if self.world.schema(Clock::NAME).is_none_or(|schema| schema.fields != Clock::schema().fields) {
                return Err("a freeze needs the built-in `clock`, which this project's own `clock` hides".into());
            }
            self.world.insert(holder, Clock::default());
        }
        if let Some(clock) = self.world.get_mut::<Clock>(holder) {
            clock.freeze_for(seconds);
        }
        Ok(())
    }

    /// Forgets the presses that wait for a game that is stopped with no end. A menu calls this when it takes a press,
    /// so that the key that chooses Resume does not also make the hero jump.
    pub fn drop_kept_presses(&mut self) {
        if Clock::of(self.world).is_some_and(|(_, clock)| clock.frozen || clock.scale == 0.0)
            && let Some(kept) = &mut self.scene.time.kept
        {
            kept.drop_presses();
        }
    }
}
