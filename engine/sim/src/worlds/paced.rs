//! A tick of a world under the clock: one update for the entities that ignore it, then any number of steps for the
//! others.

use std::sync::Arc;

use weft_data::components::TimeHold;

use super::scene::Scene;
use super::shared::SharedState;
use crate::context::time::counts_in;
use crate::input::kept::KeptInput;
use crate::plugins::types::Program;
use crate::time::clock::{Clock, TickPace};
use crate::time::real_time::DueEntities;
use crate::time::scene_time::{StepPoses, snapshot_transforms};

impl Scene {
    /// Runs one tick. `worlds_below` tells how many worlds wait below this one.
    pub fn tick(&mut self, program: &Arc<Program>, shared: &mut SharedState, worlds_below: usize) {
        self.start_and_stop_systems(program, shared, |system| system.enabled);
        self.state.time.worlds_below = worlds_below;
        let is_held = self.world.iter::<&TimeHold>().next().is_some();
        let pace = if is_held { None } else { self.take_pace(program, shared.is_replica()) };
        let state = &mut self.state;
        if is_held {
            self.tick_held(program, shared);
        } else if pace.is_none() && state.time.kept.as_ref().is_none_or(|kept| kept.has_caught_up(&state.presses)) {
            (state.time.kept, state.time.poses) = (None, None);
            let input_events = shared.take_input_events(&mut state.presses);
            self.messages.release_due(&self.world, |_| true);
            self.update(program, shared, input_events, DueEntities::default());
        } else {
            self.tick_apart(program, shared, pace.unwrap_or(TickPace::NORMAL));
        }
        if shared.is_replica() {
            let seen = |(_, clock): (_, &Clock)| (clock.steps, Arc::new(snapshot_transforms(&self.world)));
            self.state.time.last_seen = Clock::of(&self.world).map(seen);
        }
        self.state.tick += 1;
    }

    /// Counts this tick on the clock. `None` if the pace is normal.
    fn take_pace(&mut self, program: &Program, is_replica: bool) -> Option<TickPace> {
        let (holder, clock) = Clock::of(&self.world).filter(|(_, clock)| !clock.is_normal())?;
        let state = &self.state;
        if !counts_in(clock, state, program) {
            return None;
        }
        if is_replica {
            let seen = state.time.last_seen.as_ref().map_or(clock.steps.saturating_sub(1), |(steps, _)| *steps);
            return Some(clock.follow(seen));
        }
        let clock = self.world.get_mut::<Clock>(holder)?;
        if state.tick == 0 {
            clock.drop_lead();
        }
        Some(clock.advance(1.0 / program.game.tick_rate))
    }

    /// A tick under a [`TimeHold`], in which only the entities that ignore the clock go on.
    fn tick_held(&mut self, program: &Arc<Program>, shared: &mut SharedState) {
        self.state.time.kept = None;
        let input_events = shared.take_input_events(&mut self.state.presses);
        self.release_delayed(true);
        if !shared.is_replica() {
            let mut context = self.context(program, shared);
            context.drain_queue();
            context.deliver_pending_broadcasts();
            context.broadcast_input_events(input_events);
        }
        let real_time = Arc::new(self.state.time.real_time_entities(&self.world));
        self.update(program, shared, Vec::new(), DueEntities::split(&real_time, true));
        self.state.time.poses = Some(StepPoses { real_time, ..StepPoses::default() });
        self.skip_ticks(shared, 1);
    }

    fn tick_apart(&mut self, program: &Arc<Program>, shared: &mut SharedState, pace: TickPace) {
        let state = &mut self.state;
        state.time.kept.get_or_insert_with(|| KeptInput::new(&state.presses)).keep(&shared.inputs);
        let input_events = shared.take_input_events(&mut state.presses);
        // As in any tick, delays are counted before a handler can begin a new one.
        self.release_delayed(true);
        let queued = self.messages.queue.len();
        if pace.steps > 0 {
            self.release_delayed(false);
        }
        let due_in_step = self.messages.queue.split_off(queued);
        // What `start` adds or spawns must be sorted too.
        if !shared.is_replica() {
            self.context(program, shared).drain_queue();
        }
        let real_time = Arc::new(self.state.time.real_time_entities(&self.world));
        self.update(program, shared, input_events, DueEntities::split(&real_time, true));

        let mut poses = self.state.time.poses.take().unwrap_or_default();
        if pace.steps > 0 {
            // A guest's world has the result of the host's step already.
            let seen = self.state.time.last_seen.take().map(|(_, transforms)| transforms);
            let before = seen.unwrap_or_else(|| Arc::new(snapshot_transforms(&self.world)));
            self.messages.queue.extend(due_in_step);
            let steps = self.run_steps(program, shared, pace.steps);
            poses.earlier = poses.before.replace((before, steps));
        }
        (poses.rate, poses.lead, poses.real_time) = (pace.rate, pace.lead, real_time);
        self.state.time.poses = Some(poses);
        self.skip_ticks(shared, 1);
    }

    /// Runs up to `count` steps, and returns how many. A change of world or a freeze ends them.
    fn run_steps(&mut self, program: &Arc<Program>, shared: &mut SharedState, count: u32) -> u32 {
        for step in 1..=count {
            if step > 1 {
                self.release_delayed(false);
            }
            let (inputs, events) = self.state.time.kept.get_or_insert_default().take_step(&shared.inputs);
            let releases = events.iter().filter(|event| !inputs.of_seat(event.seat).held(&event.action));
            shared.late_releases.extend(releases.map(|event| (event.seat, event.action.clone())));
            let present = std::mem::replace(&mut shared.inputs, inputs);
            let real_time = Arc::new(self.state.time.real_time_entities(&self.world));
            self.update(program, shared, events, DueEntities::split(&real_time, false));
            shared.inputs = present;
            self.skip_ticks(shared, -1);
            self.apply_teleports(shared);
            if shared.requests.change.is_some() || Clock::of(&self.world).is_some_and(|(_, clock)| clock.rate() == 0.0)
            {
                return step;
            }
        }
        count
    }

    /// Counts down the delayed messages of the entities in real time, or of the others.
    fn release_delayed(&mut self, is_real_time: bool) {
        let (world, time) = (&self.world, &self.state.time);
        self.messages.release_due(world, |entity| time.is_real_time(world, entity) == is_real_time);
    }

    fn skip_ticks(&mut self, shared: &mut SharedState, count: i64) {
        self.state.time.skipped_ticks = self.state.time.skipped_ticks.saturating_add(count);
        shared.skipped_ticks = shared.skipped_ticks.saturating_add(count);
    }

    pub fn apply_teleports(&mut self, shared: &mut SharedState) {
        for (entity, point) in std::mem::take(&mut shared.requests.teleports) {
            self.teleport(entity, point);
        }
    }
}
