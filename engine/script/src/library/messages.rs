//! Script access to the message being handled, and the functions that send messages.

use rhai::{Dynamic, Module};
use weft_data::schema::{Field, Name};
use weft_sim::Message;

use crate::runtime::bind::{DynamicMembers, register_fn, register_indexers};
use crate::runtime::call::{HandlerCall, with_call};
use crate::runtime::convert::{
    entity_to_script, finite_number, from_script, message_name, optional_entity, record, to_script,
};
use crate::runtime::error::ScriptError;
use crate::runtime::handles::MessageHandle;

impl DynamicMembers for MessageHandle {
    fn get(&self, call: &mut HandlerCall, name: &str) -> Result<Dynamic, ScriptError> {
        Ok(call.message_member(name))
    }

    fn set(&self, call: &mut HandlerCall, name: &str, value: &Dynamic) -> Result<(), ScriptError> {
        let value = from_script(value, &call.world)?;
        // Rhai writes `msg.sender` back after a method call on it.
        let is_unchanged = from_script(&call.message_member(name), &call.world).is_ok_and(|before| before == value);
        if !is_unchanged {
            call.message.data.set(name, value);
        }
        Ok(())
    }
}

pub(super) fn register(module: &mut Module) {
    module.set_custom_type::<MessageHandle>("message");
    register_indexers::<MessageHandle>(module);
    register_fn(module, "cancel", |_: &mut MessageHandle| {
        with_call(|call| {
            call.message.cancel();
            Ok(())
        })
    });
    register_fn(module, "reply", |_: &mut MessageHandle| with_call(|call| call.reply(&Dynamic::UNIT)));
    register_fn(module, "reply", |_: &mut MessageHandle, data: Dynamic| with_call(|call| call.reply(&data)));

    register_fn(module, "send", |to: Dynamic, name: &str| with_call(|call| call.send(&to, name, &Dynamic::UNIT, None)));
    register_fn(module, "send", |to: Dynamic, name: &str, data: Dynamic| {
        with_call(|call| call.send(&to, name, &data, None))
    });
    register_fn(module, "ask", |to: Dynamic, name: &str, data: Dynamic, reply: &str| {
        with_call(|call| call.send(&to, name, &data, Some(message_name(reply)?.into())))
    });
    register_fn(module, "emit", |name: &str| with_call(|call| call.emit(name, &Dynamic::UNIT, "")));
    register_fn(module, "emit", |name: &str, data: Dynamic| with_call(|call| call.emit(name, &data, "")));
    register_fn(module, "emit", |name: &str, data: Dynamic, scope: &str| {
        with_call(|call| call.emit(name, &data, scope))
    });
    register_fn(module, "after", |seconds: Dynamic, name: &str| {
        with_call(|call| call.after(&seconds, name, &Dynamic::UNIT))
    });
    register_fn(module, "after", |seconds: Dynamic, name: &str, data: Dynamic| {
        with_call(|call| call.after(&seconds, name, &data))
    });
}

impl HandlerCall {
    fn message_member(&self, name: &str) -> Dynamic {
        match (self.message.data.get(name), name) {
            (Some(value), _) => to_script(value, &self.world),
            (None, "sender") => entity_to_script(self.message.sender.filter(|&sender| self.world.contains(sender))),
            (None, "phase") => to_script(&self.message.phase.to_value(), &self.world),
            (None, _) => Dynamic::UNIT,
        }
    }

    fn compose(&self, name: &str, data: &Dynamic) -> Result<Message, ScriptError> {
        let data = record(data, &self.world)?;
        Ok(Message::new(message_name(name)?).from(self.this).with_data(data))
    }

    /// A message to `()` goes nowhere, since a link to a despawned entity reads as `()`.
    fn send(&mut self, to: &Dynamic, name: &str, data: &Dynamic, reply_name: Option<Name>) -> Result<(), ScriptError> {
        let mut message = self.compose(name, data)?;
        message.reply_name = reply_name;
        if let Some(to) = optional_entity(to)? {
            self.defer(move |context| context.messages.send(to, message));
        }
        Ok(())
    }

    fn reply(&mut self, data: &Dynamic) -> Result<(), ScriptError> {
        let data = record(data, &self.world)?;
        let question = self.message.clone();
        let this = self.this;
        self.defer(move |context| context.messages.reply(this, &question, data));
        Ok(())
    }

    fn emit(&mut self, name: &str, data: &Dynamic, scope: &str) -> Result<(), ScriptError> {
        let message = self.compose(name, data)?;
        let scope = Name::from(scope);
        self.defer(move |context| context.messages.emit(message, &scope));
        Ok(())
    }

    fn after(&mut self, seconds: &Dynamic, name: &str, data: &Dynamic) -> Result<(), ScriptError> {
        let seconds = finite_number(seconds)?;
        let message = self.compose(name, data)?;
        let this = self.this;
        self.defer(move |context| context.messages.after(seconds, this, message));
        Ok(())
    }
}
