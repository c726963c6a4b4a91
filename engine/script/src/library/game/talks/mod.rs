//! Talks in the dialogue box.

use weft_data::schema::Name;
use weft_features::TalkRequest;

use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::{FunctionTable, NamedKind, ScriptCall, ScriptError, ScriptResult};

/// For looking through the talks that wait.
const TALK_COST: usize = 500;

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Talks");
    table
        .function(
            "say",
            &[("text", Text), ("speaker", Text)],
            Unit,
            "Shows a line in the dialogue box, after any talk that is running. The text may show fields in braces.",
            |call, args| {
                let speaker = if args.has(1) { Name::from(&**args.text(1)?) } else { Name::default() };
                start(call, TalkRequest::line(speaker, Name::from(&**args.text(0)?)))
            },
        )
        .optional(1);
    table
        .function(
            "talk",
            &[("story", Named(NamedKind::Story)), ("knot", Text)],
            Unit,
            "Runs an Ink story in the dialogue box, from a knot or else from its start. `this` gets `talk_ended` at the end.",
            |call, args| {
                let path: &str = args.text(0)?;
                let knot: &str = if args.has(1) { args.text(1)? } else { "" };
                let story = call.content()?.story(path).ok_or_else(|| Failure::unknown(NamedKind::Story, path))?;
                if let Some(refusal) = story.refusal_of(path, knot) {
                    return Err(ScriptError::new(refusal));
                }
                start(call, TalkRequest::knot(path.into(), knot.into()))
            },
        )
        .optional(1);
    table.function("is_talking", &[], Bool, "Whether a talk runs in this world, or is about to.", |call, _| {
        Ok(TalkRequest::is_any_in(call.world()))
    });
}

fn start(call: &mut ScriptCall<'_, '_>, request: TalkRequest) -> ScriptResult<()> {
    call.spend(TALK_COST)?;
    let (this, other) = (call.this()?, call.handler()?.message.other());
    call.defer(move |context| request.start(context, this, other))
}
