//! Drains the message queue. A message goes straight to one entity, or bubbles up the tree and reflects down again.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use weft_data::ecs::{BitSet, Node, World};
use weft_data::schema::{Entity, Name};

use crate::host::probe::TraceEvent;
use crate::messages::limits::{CutOff, DrainBudget};
use crate::messages::message::{Message, Phase, Propagation};
use crate::messages::queue::Envelope;
use crate::plugins::types::Context;

impl Context<'_> {
    /// Applies the queued commands, and delivers messages until none is left. This happens after every system; a system
    /// calls it only if it needs the handlers' effects before it goes on.
    pub fn drain_queue(&mut self) {
        self.commands.apply(self.world);
        if self.messages.has_refused {
            self.report_cut_off(None);
        }
        if !self.messages.queue.is_empty() {
            self.deliver_queued();
        }
        self.messages.reopen();
    }

    fn deliver_queued(&mut self) {
        let mut budget = DrainBudget::new(self.messages.queue.len(), self.world.entity_count());
        let mut recent = IndexSet::new();
        let program = self.program;
        while let Some(envelope) = self.messages.queue.pop_front() {
            let (subject, to, message) = match &envelope {
                Envelope::Direct { to, message } => (*to, *to, message),
                Envelope::Emit { message, .. } => (message.sender, None, message),
            };
            self.trace(TraceEvent::Sent(message, to));
            if budget.is_nearly_spent() {
                recent.insert((subject, message.name.clone()));
            }
            // The message in hand is still delivered, so that the send that would go on with the chain gets the blame.
            if budget.is_spent() {
                let links = self.describe_loop(&recent);
                self.messages.close(CutOff::Loop(links));
            } else if !budget.allows_spawn_count(self.world.spawn_count) {
                self.messages.close(CutOff::Spawns);
            }
            budget.charge_message(self.messages.queue.len(), self.world.spawn_count);
            match envelope {
                Envelope::Direct { to: Some(to), mut message } => {
                    self.deliver(program.route(&message.name), to, &mut message)
                }
                Envelope::Direct { to: None, .. } => {}
                Envelope::Emit { scope, message } => budget.charge_visits(self.emit(&scope, message)),
            }
            if self.messages.is_closed {
                self.report_cut_off(subject);
            }
        }
    }

    /// The messages that a loop consists of, in words.
    fn describe_loop(&self, recent: &IndexSet<(Option<Entity>, Name)>) -> String {
        const MAX_NAMED: usize = 6;
        let mut links: Vec<_> = recent
            .iter()
            .map(|(entity, name)| (entity.and_then(|entity| self.world.id(entity)).unwrap_or_default(), name))
            .collect();
        links.sort();
        // A run-time id would mean nothing to a designer.
        let describe = |(id, name): &(Name, &Name)| {
            if id.is_empty() || id.starts_with('~') { format!("`{name}`") } else { format!("`{name}` at `{id}`") }
        };
        let names: IndexSet<_> = links.iter().map(describe).collect();
        Vec::from_iter(names.into_iter().take(MAX_NAMED)).join(", ")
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
            if self.messages.is_closed && self.messages.cut_off.is_none() {
                // A handler has run into the cut, and all later ones would too.
                break;
            } else if copy.propagation != Propagation::Cancelled {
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
}
