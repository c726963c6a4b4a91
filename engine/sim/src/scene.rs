//! One world of the stack, running: its entities, its messages, and the order of its systems.

use std::cmp::Reverse;
use std::sync::Arc;

use weft_content::WorldSpec;
use weft_data::ecs::{ColumnId, Commands, World};
use weft_data::schema::{Component, Entity, Field, Name};

use crate::game::Shared;
use crate::notice::Notice;
use crate::presses::Presses;
use crate::registry::Stage;
use crate::resources::Resources;
use crate::travel::Arrival;
use crate::{Context, Message, Messages, Program, Sighting};

#[derive(Clone, Default)]
pub(crate) struct Scene {
    pub world: World,
    pub messages: Messages,
    pub state: SceneState,
    /// How it was entered, which is how a restart enters it again.
    pub arrival: Arc<Arrival>,
    /// The id of the entity, in the world below, that pushed this one.
    pub pushed_by: Option<Name>,
}

#[derive(Clone, Default)]
pub(crate) struct SceneState {
    pub name: Name,
    pub spec: Arc<WorldSpec>,
    /// Only the top world ticks, so each counts its own.
    pub tick: u64,
    pub resources: Resources,
    /// In the order of the registry.
    pub systems: Vec<SystemState>,
    /// The systems, by falling priority.
    pub schedule: Arc<[usize]>,
    /// For each of the program's handlers, who has it.
    pub audiences: Arc<[Audience]>,
    /// Entities that came from elsewhere since the last tick.
    pub newcomers: Vec<Entity>,
    pub notices: Vec<Notice>,
    /// What this world has heard `pressed`, and not yet `released`.
    pub presses: Presses,
}

#[derive(Clone, Default)]
pub(crate) struct SystemState {
    pub enabled: bool,
    every: u64,
    pub running: bool,
    pub inbox: Vec<(Entity, Message)>,
}

pub(crate) struct Audience {
    /// `None` for every entity.
    pub column: Option<ColumnId>,
    except: Vec<ColumnId>,
}

impl Audience {
    #[inline(always)]
    pub fn includes(&self, world: &World, entity: Entity) -> bool {
        self.column.map_or_else(|| world.contains(entity), |column| world.holds(entity, column))
            && (self.except.is_empty() || !self.excepts(world, entity))
    }

    /// Out of line, since `includes` is asked of each handler for each message.
    #[inline(never)]
    fn excepts(&self, world: &World, entity: Entity) -> bool {
        self.except.iter().any(|&column| world.holds(entity, column))
    }
}

impl SceneState {
    pub fn settings<S: Component>(&self) -> S {
        self.spec.systems.get(S::NAME).map(S::from_record).unwrap_or_default()
    }
}

impl Scene {
    /// A world with the program's columns and no entities.
    pub fn empty(program: &Program, name: &Name) -> Self {
        let mut scene = Self::default();
        scene.state.name = name.clone();
        program.schemas.iter().for_each(|schema| scene.world.define(schema.clone(), program.storage(&schema.name)));
        scene.configure(program);
        scene
    }

    /// Takes the world's settings from the program, and finds the columns of its handlers.
    pub fn configure(&mut self, program: &Program) {
        let state = &mut self.state;
        if let Some((name, spec)) = program.world(&state.name) {
            (state.name, state.spec) = (name.clone(), spec.clone());
        }
        self.messages.tick_rate = program.game.tick_rate;
        let systems = &program.engine.registry.systems;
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
        let audiences = program.handlers.iter().map(|handler| Audience {
            column: handler.component.as_ref().and_then(column),
            except: handler.except.iter().filter_map(column).collect(),
        });
        state.audiences = audiences.collect();
    }

    pub fn context<'a>(&'a mut self, program: &'a Arc<Program>, shared: &'a mut Shared) -> Context<'a> {
        Context {
            world: &mut self.world,
            commands: Commands::default(),
            messages: &mut self.messages,
            input: shared.inputs.of(0),
            inputs: &shared.inputs,
            is_replica: shared.unsent.is_some(),
            subject: None,
            random: &mut shared.random,
            played: shared.played,
            dt: 1.0 / program.game.tick_rate,
            program,
            scene: &mut self.state,
            requests: &mut shared.requests,
            outbox: &mut shared.outbox,
            probe: shared.probe.as_deref(),
            inbox: Vec::new(),
        }
    }

    pub fn tick(&mut self, program: &Arc<Program>, shared: &mut Shared) {
        self.settle_systems(program, shared, |system| system.enabled);
        let input_events = shared.take_input_events(&mut self.state.presses);
        let mut context = self.context(program, shared);
        let (dt, is_replica) = (context.dt, context.is_replica);
        if !is_replica {
            context.messages.release_due();
            context.settle();
            context.deliver_notices();
            context.announce_input(input_events);
            context.broadcast(&Message::new("tick").with("dt", dt), |_, _| true);
        }
        for &index in context.scene.schedule.clone().iter() {
            let state = &mut context.scene.systems[index];
            if let Stage::Simulation(update) = program.engine.registry.systems[index].stage
                && state.running
                && context.scene.tick.is_multiple_of(state.every)
            {
                (context.dt, context.inbox) = (dt * state.every as f32, std::mem::take(&mut state.inbox));
                context.show(Sighting::Began);
                update(&mut context);
                context.show(Sighting::System(&program.engine.registry.systems[index].schema.name));
                (context.dt, context.inbox) = (dt, Vec::new());
                if is_replica {
                    context.messages.queue.clear();
                }
                context.settle();
            }
        }
        self.state.newcomers.clear();
        self.state.tick += 1;
    }

    /// Starts and stops systems until just those that are `wanted` run.
    pub fn settle_systems(&mut self, program: &Arc<Program>, shared: &mut Shared, wanted: fn(&SystemState) -> bool) {
        let mut context = self.context(program, shared);
        for &index in context.scene.schedule.clone().iter() {
            let (state, system) = (&mut context.scene.systems[index], &program.engine.registry.systems[index]);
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
