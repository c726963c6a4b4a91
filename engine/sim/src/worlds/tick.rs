//! The order of one tick of a world.

use std::sync::Arc;

use super::scene::Scene;
use super::shared::SharedState;
use crate::host::probe::TraceEvent;
use crate::messages::message::Message;
use crate::plugins::scene_state::SystemState;
use crate::plugins::types::{Program, SystemStage};

impl Scene {
    /// Delivers queued messages, broadcasts events and `tick`, then runs the simulation systems by descending priority.
    /// A replica only runs the systems.
    pub fn tick(&mut self, program: &Arc<Program>, shared: &mut SharedState) {
        self.start_and_stop_systems(program, shared, |system| system.enabled);
        let input_events = shared.take_input_events(&mut self.state.presses);
        let mut context = self.context(program, shared);
        let dt = context.dt;
        let is_replica = context.is_replica;
        if !is_replica {
            context.messages.release_due(context.world);
            context.drain_queue();
            context.deliver_pending_broadcasts();
            context.broadcast_input_events(input_events);
            context.broadcast(&Message::new("tick").with("dt", dt), |_, _| true);
        }
        for &index in context.scene.schedule.clone().iter() {
            let state = &mut context.scene.systems[index];
            if let SystemStage::Simulation(update) = program.plugins.registry.systems[index].stage
                && state.running
                && context.scene.tick.is_multiple_of(state.every)
            {
                context.dt = dt * state.every as f32;
                context.inbox = std::mem::take(&mut state.inbox);
                context.trace(TraceEvent::Began);
                context.world.set_running_system(Some(index));
                update(&mut context);
                context.world.set_running_system(None);
                context.trace(TraceEvent::System(&program.plugins.registry.systems[index].schema.name));
                context.dt = dt;
                context.inbox = Vec::new();
                if is_replica {
                    context.messages.queue.clear();
                }
                context.drain_queue();
            }
        }
        self.state.newcomers.clear();
        self.state.tick += 1;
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
