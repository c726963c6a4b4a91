//! The order of one update of a world. At the normal pace, a tick is one update.

use std::sync::Arc;

use super::scene::Scene;
use super::shared::SharedState;
use crate::host::probe::TraceEvent;
use crate::input::presses::InputEvent;
use crate::messages::message::Message;
use crate::plugins::scene_state::SystemState;
use crate::plugins::types::{Program, SystemStage};
use crate::time::real_time::DueEntities;

impl Scene {
    /// Delivers queued messages, broadcasts events and `tick`, then runs the simulation systems by descending priority.
    /// A replica only runs the systems. Time passes for the entities that are `due`.
    pub(super) fn update(
        &mut self,
        program: &Arc<Program>,
        shared: &mut SharedState,
        input_events: Vec<InputEvent>,
        due: DueEntities,
    ) {
        let is_step = due.counts_game_time();
        let number = if is_step { self.state.steps() } else { self.state.tick };
        let mut context = self.context(program, shared);
        context.due = due.clone();
        let dt = context.dt;
        let is_replica = context.is_replica;
        if !is_replica {
            context.drain_queue();
            context.deliver_pending_broadcasts();
            context.broadcast_input_events(input_events);
            context.broadcast(&Message::new("tick").with("dt", dt), |_, entity| due.contains(entity));
        }
        for &index in context.scene.schedule.clone().iter() {
            let (system, state) = (&program.plugins.registry.systems[index], &mut context.scene.systems[index]);
            if let SystemStage::Simulation(update) = system.stage
                && state.running
                && (is_step || system.runs_in_real_time)
                && number.is_multiple_of(state.every)
            {
                context.due = if system.runs_in_real_time { due.clone() } else { DueEntities::default() };
                context.dt = dt * state.every as f32;
                context.inbox = std::mem::take(&mut state.inbox);
                context.trace(TraceEvent::Began);
                context.world.set_running_system(Some(index));
                update(&mut context);
                context.world.set_running_system(None);
                context.trace(TraceEvent::System(&system.schema.name));
                context.due = due.clone();
                context.dt = dt;
                context.inbox = Vec::new();
                if is_replica {
                    context.messages.queue.clear();
                }
                context.drain_queue();
            }
        }
        let world = &self.world;
        self.state.newcomers.retain(|&entity| !due.contains(entity) && world.contains(entity));
    }

    /// Starts and stops systems so that exactly the `wanted` ones run.
    pub fn start_and_stop_systems(
        &mut self,
        program: &Arc<Program>,
        shared: &mut SharedState,
        wanted: fn(&SystemState) -> bool,
    ) {
        let mut context = self.context(program, shared);
        for &index in context.scene.schedule.clone().iter() {
            let state = &mut context.scene.systems[index];
            let system = &program.plugins.registry.systems[index];
            if state.running != (wanted(state) && (system.runs_on_guests || !context.is_replica)) {
                state.running = !state.running;
                state.inbox.clear();
                if let Some(hook) = if state.running { system.start } else { system.stop } {
                    hook(&mut context);
                    context.commands.apply(context.world);
                }
            }
        }
    }
}
