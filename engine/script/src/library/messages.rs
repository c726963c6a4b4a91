//! What scripts can do with the message in hand, and how they send others.

use rhai::{Dynamic, Module};
use weft_data::schema::{Field, Name, Value};
use weft_sim::Message;

use crate::call::{Call, Members, function, indexers, with};
use crate::convert::{finite_number, from_script, handle, message_name, optional_entity, record, to_script};

/// Stands for the message that the running handler was called with.
#[derive(Clone)]
pub(crate) struct MessageHandle;

impl Members for MessageHandle {
    fn get(&self, call: &mut Call, name: &str) -> Result<Dynamic, String> {
        Ok(call.message_member(name))
    }

    fn set(&self, call: &mut Call, name: &str, value: &Dynamic) -> Result<(), String> {
        let value = from_script(value, &call.world)?;
        // Rhai writes `msg.sender` back after a method call on it.
        if from_script(&call.message_member(name), &call.world) != Ok(value.clone()) {
            call.message.data.set(name, value);
        }
        Ok(())
    }
}

pub(crate) fn register(module: &mut Module) {
    module.set_custom_type::<MessageHandle>("message");
    indexers::<MessageHandle>(module);
    function(module, "cancel", |_: &mut MessageHandle| {
        with(|call| {
            call.message.cancel();
            Ok(())
        })
    });
    function(module, "reply", |_: &mut MessageHandle| with(|call| call.reply(&Dynamic::UNIT)));
    function(module, "reply", |_: &mut MessageHandle, data: Dynamic| with(|call| call.reply(&data)));

    function(module, "send", |to: Dynamic, name: &str| with(|call| call.send(&to, name, &Dynamic::UNIT, None)));
    function(module, "send", |to: Dynamic, name: &str, data: Dynamic| with(|call| call.send(&to, name, &data, None)));
    function(module, "ask", |to: Dynamic, name: &str, data: Dynamic, reply: &str| {
        with(|call| call.send(&to, name, &data, Some(message_name(reply)?.into())))
    });
    function(module, "emit", |name: &str| with(|call| call.emit(name, &Dynamic::UNIT, "")));
    function(module, "emit", |name: &str, data: Dynamic| with(|call| call.emit(name, &data, "")));
    function(module, "emit", |name: &str, data: Dynamic, scope: &str| with(|call| call.emit(name, &data, scope)));
    function(module, "after", |seconds: Dynamic, name: &str| with(|call| call.after(&seconds, name, &Dynamic::UNIT)));
    function(module, "after", |seconds: Dynamic, name: &str, data: Dynamic| {
        with(|call| call.after(&seconds, name, &data))
    });
}

impl Call {
    fn message_member(&self, name: &str) -> Dynamic {
        match (self.message.data.get(name), name) {
            (Some(value), _) => to_script(value, &self.world),
            (None, "sender") => handle(self.message.sender.filter(|&sender| self.world.contains(sender))),
            (None, "phase") => to_script(&self.message.phase.to_value(), &self.world),
            (None, _) => to_script(&Value::Null, &self.world),
        }
    }

    fn compose(&self, name: &str, data: &Dynamic) -> Result<Message, String> {
        let data = record(data, &self.world)?;
        Ok(Message::new(message_name(name)?).from(self.this).with_data(data))
    }

    /// A message to `()` goes nowhere, since a link to something that is gone reads so.
    fn send(&mut self, to: &Dynamic, name: &str, data: &Dynamic, reply_name: Option<Name>) -> Result<(), String> {
        let mut message = self.compose(name, data)?;
        message.reply_name = reply_name;
        if let Some(to) = optional_entity(to)? {
            self.later(move |context| context.messages.send(to, message));
        }
        Ok(())
    }

    fn reply(&mut self, data: &Dynamic) -> Result<(), String> {
        let (data, question, this) = (record(data, &self.world)?, self.message.clone(), self.this);
        self.later(move |context| context.messages.reply(this, &question, data));
        Ok(())
    }

    fn emit(&mut self, name: &str, data: &Dynamic, scope: &str) -> Result<(), String> {
        let (message, scope) = (self.compose(name, data)?, Name::from(scope));
        self.later(move |context| context.messages.emit(message, &scope));
        Ok(())
    }

    fn after(&mut self, seconds: &Dynamic, name: &str, data: &Dynamic) -> Result<(), String> {
        let (seconds, message, this) = (finite_number(seconds)?, self.compose(name, data)?, self.this);
        self.later(move |context| context.messages.after(seconds, this, message));
        Ok(())
    }
}
