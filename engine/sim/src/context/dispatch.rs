//! Drains the message queue. A message goes straight to one entity, or bubbles up the tree and reflects down again.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use weft_data::ecs::{BitSet, Node, World};
use weft_data::schema::{Entity, Name};

use crate::host::probe::{LineValue, TraceEvent};
use crate::messages::message::{Message, Phase, Propagation};
use crate::messages::queue::Envelope;
use crate::plugins::types::{Context, MessageRoute};

/// The number of messages that one drain may deliver before it counts as endless, in a world with no entities.
const BASE_BUDGET: usize = 20_000;

const BUDGET_PER_ENTITY: usize = 16;

/// The number of messages before an abort that are kept to describe the loop.
const RECENT_MESSAGES: usize = 64;

impl Context<'_> {
    /// Applies the queued commands, and delivers messages until none is left. This happens after every system; a system
    /// calls it only if it needs the handlers' effects before it goes on.
    pub fn drain_queue(&mut self) {
        self.commands.apply(self.world);
        if self.messages.queue.is_empty() {
            return;
        }
        let mut budget = BASE_BUDGET + BUDGET_PER_ENTITY * (self.messages.queue.len() + self.world.entity_count());
        let mut recent = IndexSet::new();
        let program = self.program;
        while let Some(envelope) = self.messages.queue.pop_front() {
            let (subject, to, message) = match &envelope {
                Envelope::Direct { to, message } => (*to, *to, message),
                Envelope::Emit { message, .. } => (message.sender, None, message),
            };
            self.trace(TraceEvent::Sent(message, to));
            if budget <= RECENT_MESSAGES {
                recent.insert((subject, message.name.clone()));
            }
            if budget == 0 {
                return self.abort_endless_chain(recent);
            }
            budget -= 1;
            match envelope {
                Envelope::Direct { to: Some(to), mut message } => {
                    self.deliver(program.route(&message.name), to, &mut message)
                }
                Envelope::Direct { to: None, .. } => {}
                // An emit is charged for the entities that it visits, or a loop in a large world would run for minutes.
                Envelope::Emit { scope, message } => {
                    budget -= (self.emit(&scope, message) / 4).min(budget.saturating_sub(RECENT_MESSAGES))
                }
            }
        }
    }

    /// Drops the queue, and reports the messages that the loop consists of.
    fn abort_endless_chain(&mut self, recent: IndexSet<(Option<Entity>, Name)>) {
        const MAX_NAMED: usize = 6;
        self.messages.queue.clear();
        let mut links: Vec<_> = recent
            .iter()
            .map(|(entity, name)| (entity.and_then(|entity| self.world.id(entity)).unwrap_or_default(), name, *entity))
            .collect();
        links.sort();
        // Run-time ids differ each time, and naming them would make each abort a new diagnostic.
        let describe = |(id, name, _): &(Name, &Name, _)| {
            if id.is_empty() || id.starts_with('~') { format!("`{name}`") } else { format!("`{name}` at `{id}`") }
        };
        let names: IndexSet<_> = links.iter().map(describe).collect();
        let text = format!(
            "a chain of messages never ends and was cut off; the loop is {}",
            Vec::from_iter(names.into_iter().take(MAX_NAMED)).join(", ")
        );
        let first = links.first().map(|(id, ..)| id.as_str()).unwrap_or_default();
        self.outbox.report(self.program.error_at(&self.scene.name, first, text));
    }

    /// Runs the entity's handlers for the message, then adds it to the inboxes of the systems that listen.
    pub(crate) fn deliver(&mut self, route: &MessageRoute, entity: Entity, message: &mut Message) {
        let program = self.program;
        for &handler in &route.handlers {
            let expected = if program.handlers[handler].is_for_cancelled {
                Propagation::Cancelled
            } else {
                Propagation::Continuing
            };
            if message.propagation == expected
                && self.scene.audiences[handler].includes(self.world, entity)
                && !self.skipped_handlers.contains(&handler)
            {
                self.current_handler = Some(handler);
                let handler = &program.handlers[handler];
                let before = self.probe.map(|_| message.clone());
                self.trace(TraceEvent::Began);
                self.messages.handler_calls += 1;
                self.current_entity = Some(entity);
                (handler.run)(self, entity, message);
                self.current_entity = None;
                self.current_handler = None;
                if let Some(before) = &before {
                    self.trace(TraceEvent::Handled {
                        entity,
                        component: handler.component.as_ref(),
                        before,
                        after: message,
                    });
                }
            }
        }
        if message.propagation == Propagation::Continuing && self.world.contains(entity) {
            for &system in &route.inboxes {
                let system = &mut self.scene.systems[system];
                if system.running {
                    system.inbox.push((entity, message.clone()));
                }
            }
        }
        if message.propagation == Propagation::Withheld {
            message.propagation = Propagation::Continuing;
        }
        self.commands.apply(self.world);
    }

    /// Bubbles the message up to its scope, then reflects it down. Returns the number of entities visited.
    fn emit(&mut self, scope_tag: &str, mut message: Message) -> usize {
        let lineage: Vec<Entity> = message.sender.into_iter().flat_map(|sender| self.world.lineage(sender)).collect();
        let scope = lineage.iter().position(|&entity| self.world.has_tag(entity, scope_tag));
        message.phase = Phase::Bubble;
        for &ancestor in lineage.iter().take(scope.map_or(lineage.len(), |scope| scope + 1)).skip(1) {
            self.deliver(self.program.route(&message.name), ancestor, &mut message);
            if message.propagation == Propagation::Cancelled {
                return lineage.len();
            }
        }
        message.phase = Phase::Reflect;
        let audience = self.full_audience(&message.name);
        let top = scope.map(|scope| lineage[scope]);
        let tree = self.pruned_tree(&audience, top);
        let children_of = |world: &World, parent: Option<Entity>| -> Vec<Entity> {
            match (&tree, parent) {
                (Some(tree), _) => tree.get(&parent).cloned().unwrap_or_default(),
                (None, Some(parent)) => world.children(parent).to_vec(),
                (None, None) => world.entities().filter(|&entity| world.parent(entity).is_none()).collect(),
            }
        };
        // The scope entity saw the message while it bubbled, unless it is the sender.
        let tops = if scope == Some(0) { vec![lineage[0]] } else { children_of(self.world, top) };
        let mut pending: Vec<_> = tops.into_iter().rev().map(|entity| (entity, message.clone())).collect();
        let mut visited = lineage.len();
        while let Some((entity, mut copy)) = pending.pop() {
            visited += 1;
            if audience.contains(entity.index) {
                self.deliver(self.program.route(&copy.name), entity, &mut copy);
            }
            if copy.propagation != Propagation::Cancelled {
                pending
                    .extend(children_of(self.world, Some(entity)).into_iter().rev().map(|child| (child, copy.clone())));
            }
        }
        visited
    }

    /// The tree pruned to the branches that lead to `audience`, as each parent's children in order.
    /// `None` if `scope` has so few descendants that walking them all is faster.
    fn pruned_tree(&self, audience: &BitSet, scope: Option<Entity>) -> Option<BTreeMap<Option<Entity>, Vec<Entity>>> {
        /// Adding one listener's branch costs about as much as walking past this many entities.
        const PRUNING_COST: usize = 8;
        let max_walk = audience.count() * PRUNING_COST;
        if scope
            .map_or(self.world.entity_count() <= max_walk, |scope| self.world.has_at_most_descendants(scope, max_walk))
        {
            return None;
        }
        let mut tree = BTreeMap::<_, Vec<_>>::new();
        let mut visited_indices = BitSet::default();
        for listener in self.entities_at(audience) {
            for entity in self.world.lineage(listener).take_while(|entity| visited_indices.insert(entity.index)) {
                tree.entry(self.world.parent(entity)).or_default().push(entity);
            }
        }
        for children in tree.values_mut() {
            children.sort_by_key(|&child| (self.world.get::<Node>(child).map(Node::rank), child));
        }
        Some(tree)
    }

    /// The live entities at these indices, in ascending order.
    pub(crate) fn entities_at(&self, indices: &BitSet) -> Vec<Entity> {
        indices.iter().filter_map(|index| self.world.entity_at(index)).collect()
    }

    /// Skips the running handler for all later entities and messages of this tick. A handler that has run into a limit
    /// calls this, so that a crowd does not pay that price once for each member.
    pub fn skip_handler_for_tick(&mut self) {
        self.skipped_handlers.extend(self.current_handler.take());
    }

    /// Whether a tool wants the values of the script lines that run at this entity.
    #[inline]
    pub fn is_watched(&self, entity: Entity) -> bool {
        self.probe.is_some_and(|probe| probe.watches(self.world, entity))
    }

    /// Hands the probe the values that a handler's lines gave at a [watched](Context::is_watched) entity.
    pub fn trace_lines(&self, entity: Entity, values: &[LineValue]) {
        self.trace(TraceEvent::Lines { entity, values });
    }

    /// Passes an event to the probe, if there is one.
    pub(crate) fn trace(&self, event: TraceEvent<'_>) {
        if let Some(probe) = self.probe {
            probe.on_event(self.world, event);
        }
    }
}
