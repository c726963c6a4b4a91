//! Tracing for tools such as the profiler. A probe only reads, so attaching one does not change the game.

use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};

use crate::messages::message::Message;

/// What a [`Probe`] is told, in the order in which it happens.
pub enum TraceEvent<'a> {
    /// A system or a handler is about to run. These runs never nest.
    Began,
    /// The named system has finished.
    System(&'a Name),
    /// A message is about to be delivered: to one entity or, with `None`, to all that it reaches.
    Sent(&'a Message, Option<Entity>),
    /// A handler has finished with the message of the last `Sent`.
    Handled {
        /// The entity at which the handler ran.
        entity: Entity,
        /// The handler's component, or `None` for a handler that every entity has.
        component: Option<&'a Name>,
        /// The message as the handler received it.
        before: &'a Message,
        /// The message as the handler left it.
        after: &'a Message,
    },
    /// A script's handler has run at an entity that the probe [watches](Probe::watches).
    Lines {
        /// The entity at which the handler ran.
        entity: Entity,
        /// The values that its lines gave.
        values: &'a [LineValue],
    },
    /// A message has reached a rule of an entity that the probe [watches](Probe::watches).
    Rule {
        /// The entity that has the rule.
        entity: Entity,
        /// What came of it.
        outcome: &'a RuleOutcome,
    },
}

/// What came of a rule whose message, tag and state all fitted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleOutcome {
    /// The component whose list has the rule.
    pub component: Name,
    /// The rule's index in the resolved list.
    pub index: usize,
    /// The index of the first condition that did not hold, or `None` if the rule fired.
    pub failed_condition: Option<usize>,
}

/// The last value that a line of a script gave to a variable or field, in one call of a handler.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineValue {
    /// The script, from the project's root.
    pub file: Name,
    /// The line, from 1.
    pub line: usize,
    /// What was given the value.
    pub label: Name,
    /// The value, as text.
    pub value: String,
    /// How often the line gave `label` a value.
    pub times: u32,
}

/// Receives a game's trace events. Attach one with [`Game::set_probe`](crate::Game::set_probe).
pub trait Probe: Send + Sync {
    /// Called during a tick or a render, with the world in which the event happened.
    fn on_event(&self, world: &World, event: TraceEvent<'_>);

    /// Whether scripts and rules that run at this entity should report [`TraceEvent::Lines`] and [`TraceEvent::Rule`],
    /// which slows them.
    fn watches(&self, _world: &World, _entity: Entity) -> bool {
        false
    }
}
