//! The message that is being handled, and sending messages.

use weft_data::schema::{Name, is_valid_name};

use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::{FunctionTable, NamedKind, ScriptArgs, ScriptCall, ScriptResult, ValueKind};

const TARGET: (&str, ValueKind) = ("target", OptionalEntity);
const NAME: (&str, ValueKind) = ("name", Named(NamedKind::Message));
const DATA: (&str, ValueKind) = ("data", Data);

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Messages");
    table.method(
        "cancel",
        &[("msg", Message)],
        Unit,
        "No later component sees the message. On `touch` or `touching`, the two colliders pass through each other until they part.",
        |call, _| call.message_mut().map(weft_sim::Message::cancel),
    );
    table.function(
        "other_party",
        &[],
        OptionalEntity,
        "The message's `other`, or else its sender. A rule's expression has it as `other`.",
        |call, _| {
            let other = call.handler()?.message.other();
            Ok(other.filter(|&other| call.world().contains(other)))
        },
    );
    table
        .method("reply", &[("msg", Message), DATA], Unit, "Answers an `ask`.", |call, args| {
            let data = call.stored_record(args.value(1))?;
            let (this, question) = (call.this()?, call.handler()?.message.clone());
            call.defer(move |context| context.messages.reply(this, &question, data))
        })
        .optional(1);
    table
        .function(
            "send",
            &[TARGET, NAME, DATA],
            Unit,
            "Sends a message straight to one entity. A message to `()` goes nowhere.",
            |call, args| send(call, &args, None),
        )
        .optional(1);
    table
        .function(
            "emit",
            &[NAME, DATA, ("scope_tag", Named(NamedKind::Tag))],
            Unit,
            "Sends a message up the tree to the nearest entity with the tag, then down to every entity below that one. With no tag, it goes to the whole world.",
            |call, args| {
                let message = compose(call, &args, 0)?;
                let scope = if args.has(2) { Name::from(&**args.text(2)?) } else { Name::default() };
                call.defer(move |context| context.messages.emit(message, &scope))
            },
        )
        .optional(2);
    table.function(
        "ask",
        &[TARGET, NAME, DATA, ("reply_name", Named(NamedKind::Message))],
        Unit,
        "A `send` whose answer comes back as the message `reply_name`.",
        |call, args| send(call, &args, Some(message_name(args.text(3)?)?.into())),
    );
    table
        .function(
            "after",
            &[("seconds", Number), NAME, DATA],
            Unit,
            "Sends a message to `this` after a delay, which is rounded up to whole ticks and is at least one tick. It replaces a pending message of that name. For a steady beat, use a repeating `timer`.",
            |call, args| {
                let (seconds, this) = (args.finite(0)?, call.this()?);
                let message = compose(call, &args, 1)?;
                call.defer(move |context| context.messages.after(seconds, this, message))
            },
        )
        .optional(1);
}

fn message_name(name: &str) -> ScriptResult<&str> {
    if is_valid_name(name) { Ok(name) } else { Err(Failure::InvalidMessageName(name.into()).into()) }
}

/// The message whose name is the argument at `index`, and whose data is the next.
fn compose(call: &mut ScriptCall<'_, '_>, args: &ScriptArgs<'_>, index: usize) -> ScriptResult<weft_sim::Message> {
    let data = call.stored_record(args.value(index + 1))?;
    Ok(weft_sim::Message::new(message_name(args.text(index)?)?).from(call.this()?).with_data(data))
}

fn send(call: &mut ScriptCall<'_, '_>, args: &ScriptArgs<'_>, reply_name: Option<Name>) -> ScriptResult<()> {
    let mut message = compose(call, args, 1)?;
    message.reply_name = reply_name;
    // A link to a despawned entity reads as `()`, so that is no error.
    args.optional_entity(0).map_or(Ok(()), |to| call.defer(move |context| context.messages.send(to, message)))
}
