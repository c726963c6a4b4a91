//! Carries messages to entities: straight, or up the tree and down again.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use weft_data::ecs::{BitSet, Node, Storable, World};
use weft_data::schema::{Entity, Name};

use crate::message::{Envelope, Fate};
use crate::program::Route;
use crate::scene::{Scene, SceneState};
use crate::{Context, Message, Phase, Program, Sighting};

/// How many messages may follow from others before a drain is taken to be endless, in a world with no entities.
const BASE_BUDGET: usize = 20_000;
const BUDGET_FOR_EACH_ENTITY: usize = 16;
/// The last messages before the cut, which tell what the loop consists of.
const WITNESSES: usize = 64;

/// The entities at which a message could have any effect, by the tag that its other party needs for that.
#[derive(Default)]
pub struct TaggedAudience {
    pub of_anyone: BitSet,
    pub of_tags: BTreeMap<Name, BitSet>,
}

impl TaggedAudience {
    /// Adds all that have a `T`, by the one tag that it names.
    pub fn add_holders<T: Storable>(&mut self, world: &World, tag_of: impl Fn(&T) -> &Name) {
        let mut untagged = world.holders_of::<T>();
        world.iter::<&T>().filter(|(_, holder)| !tag_of(holder).is_empty()).for_each(|(entity, holder)| {
            untagged.remove(entity.index);
            self.add(entity, tag_of(holder));
        });
        self.of_anyone = untagged.or(&self.of_anyone);
    }

    /// Anyone has the empty tag.
    pub fn add(&mut self, listener: Entity, tag: &Name) {
        if tag.is_empty() {
            self.of_anyone.insert(listener.index);
        } else if let Some(listeners) = self.of_tags.get_mut(tag) {
            listeners.insert(listener.index);
        } else {
            self.of_tags.insert(tag.clone(), BitSet::from_iter([listener.index]));
        }
    }
}

impl Context<'_> {
    /// Whether sending this message to this entity could have any effect.
    pub fn is_heard(&self, entity: Entity, message: &str) -> bool {
        let route = self.program.route(message);
        let mut handlers = route.handlers.iter().filter(|&&handler| !self.program.handlers[handler].is_for_cancelled);
        !route.inboxes.is_empty() || handlers.any(|&handler| self.scene.audiences[handler].includes(self.world, entity))
    }

    /// Applies commands and delivers messages until none is left.
    pub fn settle(&mut self) {
        self.commands.apply(self.world);
        if self.messages.queue.is_empty() {
            return;
        }
        let mut budget = BASE_BUDGET + BUDGET_FOR_EACH_ENTITY * (self.messages.queue.len() + self.world.entity_count());
        let (mut witnesses, program) = (IndexSet::new(), self.program);
        while let Some(envelope) = self.messages.queue.pop_front() {
            let (subject, to, message) = match &envelope {
                Envelope::Direct { to, message } => (*to, *to, message),
                Envelope::Emit { message, .. } => (message.sender, None, message),
            };
            self.show(Sighting::Sent(message, to));
            if budget <= WITNESSES {
                witnesses.insert((subject, message.name.clone()));
            }
            if budget == 0 {
                return self.cut_off(witnesses);
            }
            budget -= 1;
            match envelope {
                Envelope::Direct { to: Some(to), mut message } => {
                    self.deliver(program.route(&message.name), to, &mut message)
                }
                Envelope::Direct { to: None, .. } => {}
                // An emit is charged for its reach, or a loop of them in a large world would run for minutes.
                Envelope::Emit { scope, message } => {
                    budget -= (self.emit(&scope, message) / 4).min(budget.saturating_sub(WITNESSES))
                }
            }
        }
    }

    fn cut_off(&mut self, witnesses: IndexSet<(Option<Entity>, Name)>) {
        const MOST_NAMED: usize = 6;
        self.messages.queue.clear();
        let mut links: Vec<_> = witnesses
            .iter()
            .map(|(entity, name)| (entity.and_then(|entity| self.world.id(entity)).unwrap_or_default(), name, *entity))
            .collect();
        links.sort();
        // Entities made at run time have new ids each time, which would make each cut a new diagnostic.
        let describe = |(id, name, _): &(Name, &Name, _)| {
            if id.is_empty() || id.starts_with('~') { format!("`{name}`") } else { format!("`{name}` at `{id}`") }
        };
        let names: IndexSet<_> = links.iter().map(describe).collect();
        let text = format!(
            "a chain of messages never ends and was cut off; the loop is {}",
            Vec::from_iter(names.into_iter().take(MOST_NAMED)).join(", ")
        );
        let first = links.first().map(|(id, ..)| id.as_str()).unwrap_or_default();
        self.outbox.report(self.program.error_at(&self.scene.name, first, text));
    }

    /// Sends a message to every entity that handles it and is meant, and settles what follows.
    pub(crate) fn broadcast(&mut self, message: &Message, is_meant: impl Fn(&World, Entity) -> bool) {
        self.show(Sighting::Sent(message, None));
        let route = self.program.route(&message.name);
        let audience = gather(self.world, self.scene, self.program, route, Some(&message.name));
        for entity in self.living(&audience) {
            if is_meant(self.world, entity) {
                self.deliver(route, entity, &mut message.clone());
            }
        }
        self.settle();
    }

    /// The audience of any of these messages.
    pub fn audience_by_tag(&self, messages: &[&str]) -> TaggedAudience {
        let (mut audience, mut asked) = (TaggedAudience::default(), Vec::new());
        for route in messages.iter().map(|message| self.program.route(message)) {
            if !route.inboxes.is_empty() {
                audience.of_anyone = self.world.all_indices();
            }
            for &at in &route.handlers {
                let (handler, column) = (&self.program.handlers[at], self.scene.audiences[at].column);
                match (handler.tag_filter, column) {
                    _ if handler.is_for_cancelled => {}
                    (Some(_), _) if asked.contains(&column) => {}
                    (Some(filter), _) => {
                        asked.push(column);
                        filter(self.world, messages, &mut audience);
                    }
                    (None, Some(column)) => {
                        audience.of_anyone = audience.of_anyone.or(&self.world.holders_of_column(column))
                    }
                    (None, None) => audience.of_anyone = self.world.all_indices(),
                }
            }
        }
        audience
    }

    /// The entities at which this message could have any effect.
    fn audience(&self, message: &str) -> BitSet {
        gather(self.world, self.scene, self.program, self.program.route(message), None)
    }

    /// By ascending index.
    fn living(&self, indices: &BitSet) -> Vec<Entity> {
        indices.iter().filter_map(|index| self.world.entity_at(index)).collect()
    }

    fn deliver(&mut self, route: &Route, entity: Entity, message: &mut Message) {
        let program = self.program;
        for &handler in &route.handlers {
            let awaited = if program.handlers[handler].is_for_cancelled { Fate::Cancelled } else { Fate::Passing };
            if message.fate == awaited && self.scene.audiences[handler].includes(self.world, entity) {
                let (handler, before) = (&program.handlers[handler], self.probe.map(|_| message.clone()));
                self.show(Sighting::Began);
                self.messages.handled += 1;
                self.subject = Some(entity);
                (handler.run)(self, entity, message);
                self.subject = None;
                if let Some(before) = &before {
                    self.show(Sighting::Handled {
                        entity,
                        component: handler.component.as_ref(),
                        before,
                        after: message,
                    });
                }
            }
        }
        if message.fate == Fate::Passing && self.world.contains(entity) {
            for &system in &route.inboxes {
                let system = &mut self.scene.systems[system];
                system.inbox.extend(system.running.then(|| (entity, message.clone())));
            }
        }
        if message.fate == Fate::Withheld {
            message.fate = Fate::Passing;
        }
        self.commands.apply(self.world);
    }

    /// Returns how many entities it visited.
    fn emit(&mut self, scope_tag: &str, mut message: Message) -> usize {
        let lineage: Vec<Entity> = message.sender.into_iter().flat_map(|sender| self.world.lineage(sender)).collect();
        let scope = lineage.iter().position(|&entity| self.world.has_tag(entity, scope_tag));
        message.phase = Phase::Bubble;
        for &ancestor in lineage.iter().take(scope.map_or(lineage.len(), |scope| scope + 1)).skip(1) {
            self.deliver(self.program.route(&message.name), ancestor, &mut message);
            if message.fate == Fate::Cancelled {
                return lineage.len();
            }
        }
        message.phase = Phase::Reflect;
        let (audience, top) = (self.audience(&message.name), scope.map(|scope| lineage[scope]));
        let ways = self.ways_to(&audience, top);
        let below = |world: &World, parent: Option<Entity>| -> Vec<Entity> {
            match (&ways, parent) {
                (Some(ways), _) => ways.get(&parent).cloned().unwrap_or_default(),
                (None, Some(parent)) => world.children(parent).to_vec(),
                (None, None) => world.entities().filter(|&entity| world.parent(entity).is_none()).collect(),
            }
        };
        // The scope saw it on its way up, unless it is the sender.
        let tops = if scope == Some(0) { vec![lineage[0]] } else { below(self.world, top) };
        let mut pending: Vec<_> = tops.into_iter().rev().map(|entity| (entity, message.clone())).collect();
        let mut visited = lineage.len();
        while let Some((entity, mut copy)) = pending.pop() {
            visited += 1;
            if audience.contains(entity.index) {
                self.deliver(self.program.route(&copy.name), entity, &mut copy);
            }
            if copy.fate != Fate::Cancelled {
                pending.extend(below(self.world, Some(entity)).into_iter().rev().map(|child| (child, copy.clone())));
            }
        }
        visited
    }

    /// The tree with only the branches that lead to `audience`: each parent's children, in order.
    /// `None` where so little lies below `scope` that it is quicker to walk all of that.
    fn ways_to(&self, audience: &BitSet, scope: Option<Entity>) -> Option<BTreeMap<Option<Entity>, Vec<Entity>>> {
        /// Finding a way costs about as much as walking past so many entities.
        const COST: usize = 8;
        let most = audience.count() * COST;
        if scope.map_or(self.world.entity_count() <= most, |scope| self.world.has_at_most_descendants(scope, most)) {
            return None;
        }
        let (mut ways, mut known) = (BTreeMap::<_, Vec<_>>::new(), BitSet::default());
        for listener in self.living(audience) {
            let new = self.world.lineage(listener).take_while(|entity| known.insert(entity.index));
            new.for_each(|entity| ways.entry(self.world.parent(entity)).or_default().push(entity));
        }
        ways.values_mut()
            .for_each(|children| children.sort_by_key(|&child| (self.world.get::<Node>(child).map(Node::rank), child)));
        Some(ways)
    }
}

impl Scene {
    /// The entities that would hear this message if it were sent to all.
    pub(crate) fn audience_of_broadcast(&self, program: &Program, message: &str) -> BitSet {
        gather(&self.world, &self.state, program, program.route(message), Some(message))
    }
}

/// All who have one of the route's handlers. For a `broadcast`, a handler may narrow that to those whom it concerns.
fn gather(world: &World, scene: &SceneState, program: &Program, route: &Route, broadcast: Option<&str>) -> BitSet {
    let everyone = || world.all_indices();
    let handlers = route.handlers.iter().map(|&at| (&program.handlers[at], scene.audiences[at].column));
    let start = if route.inboxes.is_empty() { BitSet::default() } else { everyone() };
    handlers.filter(|(handler, _)| !handler.is_for_cancelled).fold(start, |all, (handler, column)| {
        match (handler.concerned.zip(broadcast), column) {
            (Some((concerned, message)), _) => all.or(&concerned(world, message)),
            (None, Some(column)) => all.or(&world.holders_of_column(column)),
            (None, None) => everyone(),
        }
    })
}
