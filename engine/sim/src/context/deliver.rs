//! Hands one message to one entity: to its handlers in order, and then to the systems that listen.

use weft_data::schema::{Entity, Schema};

use crate::host::probe::{LineValue, RuleOutcome, TraceEvent};
use crate::messages::message::{Message, Propagation};
use crate::plugins::types::{Context, Handler, MessageRoute};

impl Context<'_> {
    /// Runs the entity's handlers for the message, then adds it to the inboxes of the systems that listen.
    pub(crate) fn deliver(&mut self, route: &MessageRoute, entity: Entity, message: &mut Message) {
        if message.addressee.is_some() {
            return self.deliver_to_component(route, entity, message);
        }
        for &handler in &route.handlers {
            self.offer(handler, entity, message);
        }
        self.finish_delivery(route, entity, message);
    }

    fn deliver_to_component(&mut self, route: &MessageRoute, entity: Entity, message: &mut Message) {
        let program = self.program;
        let Some(addressee) = message.addressee.as_ref().and_then(|name| program.schemas.get(name)) else { return };
        for handler in program.handlers_of(route, addressee) {
            self.offer(handler, entity, message);
        }
        self.commands.apply(self.world);
    }

    /// Sends `start` to a component that was just added, if its schema asks for that. `current` is the message that
    /// led to the addition.
    pub fn start_component(&mut self, entity: Entity, added: &Schema, current: &Message) {
        let Some(first) = self.program.handlers_of(self.program.route("start"), added).next() else { return };
        let is_on_its_way = current.name == "start"
            && current.addressee.is_none()
            && self.running_handler.is_some_and(|(running, receiver)| receiver == entity && running < first);
        if added.starts_when_added && !is_on_its_way {
            self.messages.send(entity, Message::new("start").only_for(&added.name));
        }
    }

    /// Runs the handler at this index among the program's, if it is one of the entity's and wants the message.
    /// Returns whether the queue refused something that it sent.
    #[inline]
    pub(super) fn offer(&mut self, index: usize, entity: Entity, message: &mut Message) -> bool {
        let program = self.program;
        let handler = &program.handlers[index];
        let expected = if handler.is_for_cancelled { Propagation::Cancelled } else { Propagation::Continuing };
        if message.propagation != expected
            || !self.scene.audiences[index].includes(self.world, entity)
            || !self.skipped_handlers.is_empty() && self.skipped_handlers.contains(&index)
        {
            return false;
        }
        self.messages.handler_calls += 1;
        self.running_handler = Some((index, entity));
        if self.probe.is_some() {
            self.run_traced(handler, entity, message);
        } else {
            (handler.run)(self, entity, message);
        }
        self.running_handler = None;
        let was_refused = self.messages.has_refused;
        if was_refused {
            self.report_cut_off(Some(entity));
        }
        was_refused
    }

    #[inline(never)]
    fn run_traced(&mut self, handler: &Handler, entity: Entity, message: &mut Message) {
        let before = message.clone();
        self.trace(TraceEvent::Began);
        (handler.run)(self, entity, message);
        let component = handler.component.as_ref();
        self.trace(TraceEvent::Handled { entity, component, before: &before, after: message });
    }

    #[inline]
    pub(super) fn finish_delivery(&mut self, route: &MessageRoute, entity: Entity, message: &mut Message) {
        if !route.inboxes.is_empty() && message.propagation == Propagation::Continuing && self.world.contains(entity) {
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

    /// Skips the running handler for all later entities and messages of this tick. A handler that has run into a limit
    /// calls this, so that a crowd does not pay that price once for each member.
    pub fn skip_handler_for_tick(&mut self) {
        if let Some((handler, _)) = self.running_handler
            && !self.skipped_handlers.contains(&handler)
        {
            self.skipped_handlers.push(handler);
        }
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

    /// Hands the probe what came of a rule at a [watched](Context::is_watched) entity.
    pub fn trace_rule(&self, entity: Entity, outcome: &RuleOutcome) {
        self.trace(TraceEvent::Rule { entity, outcome });
    }

    /// Passes an event to the probe, if there is one.
    #[inline]
    pub(crate) fn trace(&self, event: TraceEvent<'_>) {
        if let Some(probe) = self.probe {
            probe.on_event(self.world, event);
        }
    }
}
