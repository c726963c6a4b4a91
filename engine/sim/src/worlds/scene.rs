//! A scene, and how it is set up from a program.

use std::cmp::Reverse;
use std::sync::Arc;

use glam::Vec2;
use weft_data::ecs::{BitSet, Commands, World};
use weft_data::schema::{Field as _, Name, Record};

use super::shared::SharedState;
use crate::context::audience::broadcast_audience;
use crate::entities::carried::CarriedEntities;
use crate::input::presses::Presses;
use crate::messages::audience::HandlerAudience;
use crate::messages::queue::Messages;
use crate::plugins::scene_state::{SceneState, SystemState};
use crate::plugins::types::{Context, Program};
use crate::time::real_time::DueEntities;

/// One running world of the stack.
#[derive(Clone, Default)]
pub(crate) struct Scene {
    pub world: World,
    pub messages: Messages,
    pub state: SceneState,
    /// How the world was entered. A restart enters it the same way.
    pub arrival: Arc<Arrival>,
    /// The id of the entity, in the world below, that pushed this one.
    pub pushed_by: Option<Name>,
}

/// How a world is entered.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arrival {
    pub travellers: CarriedEntities,
    /// The presses for which the travellers had received `pressed` but no `released`.
    pub presses: Presses,
    /// The id of the entity at which the travellers arrive.
    pub at: Option<Name>,
    /// Where they arrive, measured from `at` if there is that.
    pub point: Option<Vec2>,
    /// The data of `start`.
    pub data: Record,
}

impl Scene {
    /// A world with the program's columns and no entities.
    pub fn empty(program: &Program, name: &Name) -> Self {
        let mut scene = Self::default();
        scene.state.name = name.clone();
        for schema in program.schemas.iter() {
            scene.world.define(schema.clone(), program.column_type(&schema.name));
        }
        scene.configure(program);
        scene
    }

    /// Reads the world's system settings from the program, and looks up the columns of the program's handlers.
    pub fn configure(&mut self, program: &Program) {
        let state = &mut self.state;
        if let Some((name, spec)) = program.world(&state.name) {
            state.name = name.clone();
            state.spec = spec.clone();
        }
        self.messages.tick_rate = program.game.tick_rate;
        let systems = &program.plugins.registry.systems;
        let setting = |system: usize, name: &str| state.spec.systems.get(&systems[system].schema.name)?.get(name);
        state.systems.resize_with(systems.len(), SystemState::default);
        for (index, system) in state.systems.iter_mut().enumerate() {
            system.enabled = setting(index, "enabled").and_then(bool::from_value).unwrap_or(false);
            system.every = setting(index, "every").and_then(i64::from_value).unwrap_or(1).cast_unsigned();
        }
        let mut schedule: Vec<usize> = (0..systems.len()).collect();
        schedule.sort_by_key(|&system| Reverse(setting(system, "priority").and_then(i64::from_value)));
        state.schedule = schedule.into();
        let column = |name: &Name| self.world.column_id(name);
        let audiences = program.handlers.iter().map(|handler| HandlerAudience {
            column: handler.component.as_ref().and_then(column),
            except: handler.except.iter().filter_map(column).collect(),
        });
        state.audiences = audiences.collect();
        let in_real_time = program.plugins.registry.real_time_components.iter();
        state.time.real_time_columns =
            in_real_time.filter(|name| program.component_file(name).is_none()).filter_map(column).collect();
        state.time.has_hero.take();
    }

    pub fn context<'a>(&'a mut self, program: &'a Arc<Program>, shared: &'a mut SharedState) -> Context<'a> {
        self.messages.begin(self.world.entity_count());
        Context {
            world: &mut self.world,
            commands: Commands::default(),
            messages: &mut self.messages,
            input: shared.inputs.of_seat(0),
            inputs: &shared.inputs,
            is_replica: shared.is_replica(),
            paused_worlds: &mut shared.paused_worlds,
            running_handler: None,
            skipped_handlers: Vec::new(),
            random: &mut shared.random,
            played_ticks: shared.played_ticks,
            skipped_ticks: shared.skipped_ticks,
            due: DueEntities::default(),
            dt: 1.0 / program.game.tick_rate,
            program,
            scene: &mut self.state,
            requests: &mut shared.requests,
            outbox: &mut shared.outbox,
            probe: shared.probe.as_deref(),
            inbox: Vec::new(),
        }
    }

    /// The entities that would receive a broadcast of this message.
    pub(crate) fn broadcast_audience(&self, program: &Program, message: &str) -> BitSet {
        broadcast_audience(&self.world, &self.state, program, message)
    }
}
