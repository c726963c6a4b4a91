//! Tweens, sequences and easings.

use weft_data::motion::Easing;
use weft_data::schema::{Field, FieldSchema, Value};
use weft_features::motion::{
    PlayOptions, TweenOptions, is_playing, is_tweening, skip_sequence, stop_sequence, stop_tween,
};

use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::{FunctionTable, NamedKind, ScriptArgs, ScriptCall, ScriptError, ScriptResult, ValueKind};

const ENTITY: (&str, ValueKind) = ("entity", Entity);
const FIELD: (&str, ValueKind) = ("field", Named(NamedKind::TweenedField));
const SEQUENCE: (&str, ValueKind) = ("path", Named(NamedKind::Sequence));
const EASING: (&str, ValueKind) = ("easing", Named(NamedKind::Easing));
/// For looking a path up.
const PATH_COST: usize = 200;
/// For each track that a sequence starts.
const TRACK_COST: usize = 100;

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Tweens and sequences");
    register_tweens(table);
    register_sequences(table);
    table.function(
        "ease",
        &[EASING, ("time", Number)],
        Number,
        "The share of the way that an easing such as `\"back_out\"` has gone at a share of the time, from 0 to 1.",
        |_, args| Ok(easing(&args, 0)?.at(args.finite(1)?)),
    );
}

fn register_tweens(table: &mut FunctionTable) {
    table
        .method(
            "tween",
            &[ENTITY, FIELD, ("to", Any), ("seconds", Number), EASING],
            Unit,
            "Takes a number, a vector or a colour to a value over time, as in `this.tween(\"sprite.color\", \"#f00\", 0.3)`. It takes over from any earlier tween of that field.",
            |call, args| {
                let mut options = TweenOptions { to: call.stored_value(args.value(2))?, ..TweenOptions::default() };
                options.seconds = args.finite(3)?;
                if args.has(4) {
                    options.ease = easing(&args, 4)?;
                }
                tween(call, &args, &options)
            },
        )
        .optional(1);
    table.method(
        "tween",
        &[ENTITY, FIELD, ("options", Map)],
        Unit,
        "The options are `to` or `by`, `from`, `seconds`, `ease`, `delay`, `repeats`, `forever`, `yoyo`, and `then`, a message to `this` at the end.",
        |call, args| {
            let options = options(call, &args, 2)?;
            tween(call, &args, &options)
        },
    );
    table
        .method(
            "stop_tween",
            &[ENTITY, FIELD],
            Unit,
            "Ends the tweens of a field, or of all fields, where they are. No `then` is sent.",
            |call, args| {
                let (entity, path) = (writable(call, &args)?, tweened_field(call, &args)?);
                call.defer(move |context| stop_tween(context, entity, path.as_deref()))
            },
        )
        .optional(1);
    table
        .method("is_tweening", &[ENTITY, FIELD], Bool, "Whether the field, or any field, has a tween.", |call, args| {
            let path = tweened_field(call, &args)?;
            Ok(is_tweening(call.context()?, args.entity(0)?, path.as_deref()))
        })
        .optional(1);
}

fn register_sequences(table: &mut FunctionTable) {
    table
        .method(
            "play_sequence",
            &[ENTITY, SEQUENCE, ("options", Map)],
            Unit,
            "Plays a sequence, or that of the entity's `sequencer`. The options are `speed`, `backwards`, and `then`, a message to the entity at the end.",
            |call, args| {
                let (entity, path) = (writable(call, &args)?, sequence(call, &args)?);
                let options: PlayOptions = options(call, &args, 2)?;
                let play = options.check(call.context()?, entity, path.as_deref()).map_err(ScriptError::new)?;
                let tracks = play.track_count(call.context()?);
                call.spend(PATH_COST + TRACK_COST * tracks)?;
                call.defer(move |context| play.start(context))
            },
        )
        .optional(2);
    table
        .method(
            "stop_sequence",
            &[ENTITY, SEQUENCE],
            Unit,
            "Ends a sequence, or all that the entity plays, where it is. No `then` is sent.",
            |call, args| {
                let (entity, path) = (writable(call, &args)?, sequence(call, &args)?);
                call.defer(move |context| stop_sequence(context, entity, path.as_deref()))
            },
        )
        .optional(1);
    table
        .method(
            "skip_sequence",
            &[ENTITY, SEQUENCE],
            Unit,
            "Takes a sequence, or all that the entity plays, to its end. Its messages are still sent, and its sounds are not played.",
            |call, args| {
                let (entity, path) = (writable(call, &args)?, sequence(call, &args)?);
                call.defer(move |context| skip_sequence(context.world, entity, path.as_deref()))
            },
        )
        .optional(1);
    table
        .method(
            "is_playing",
            &[ENTITY, SEQUENCE],
            Bool,
            "Whether the entity plays the sequence, or any.",
            |call, args| {
                let path = sequence(call, &args)?;
                Ok(is_playing(call.context()?.world, args.entity(0)?, path.as_deref()))
            },
        )
        .optional(1);
}

fn tween(call: &mut ScriptCall<'_, '_>, args: &ScriptArgs<'_>, options: &TweenOptions) -> ScriptResult<()> {
    let (entity, this) = (writable(call, args)?, call.this()?);
    call.spend(PATH_COST)?;
    let tween = options.check(call.context()?, entity, args.text(1)?).map_err(ScriptError::new)?;
    call.defer(move |context| tween.start(context, this))
}

fn writable(call: &mut ScriptCall<'_, '_>, args: &ScriptArgs<'_>) -> ScriptResult<weft_data::schema::Entity> {
    let entity = args.entity(0)?;
    call.check_writable(entity).map(|()| entity)
}

fn easing(args: &ScriptArgs<'_>, index: usize) -> ScriptResult<Easing> {
    let name = args.text(index)?;
    Easing::from_name(name).ok_or_else(|| Failure::unknown(NamedKind::Easing, name))
}

/// The second argument, if the call gives it.
fn tweened_field(call: &mut ScriptCall<'_, '_>, args: &ScriptArgs<'_>) -> ScriptResult<Option<String>> {
    if !args.has(1) {
        return Ok(None);
    }
    call.spend(PATH_COST)?;
    let (_, path) = TweenOptions::field(&call.content()?.schemas, args.text(1)?).map_err(ScriptError::new)?;
    Ok(Some(path.to_string()))
}

/// The second argument, if the call gives it.
fn sequence(call: &mut ScriptCall<'_, '_>, args: &ScriptArgs<'_>) -> ScriptResult<Option<String>> {
    if !args.has(1) {
        return Ok(None);
    }
    let path: &str = args.text(1)?;
    call.content()?.sequence(path).ok_or_else(|| Failure::unknown(NamedKind::Sequence, path))?;
    Ok(Some(path.to_owned()))
}

/// A map as a `T`. A member that `T` lacks is an error.
fn options<T: Field + Default>(call: &mut ScriptCall<'_, '_>, args: &ScriptArgs<'_>, index: usize) -> ScriptResult<T> {
    let written = Value::Record(call.stored_record(args.value(index))?);
    call.spend(PATH_COST)?;
    let fitted = FieldSchema::new("options", T::field_type()).fit(&written);
    let fitted = fitted.map_err(|cause| ScriptError::new(format!("the map of options {cause}")))?;
    Ok(T::from_value(&fitted).unwrap_or_default())
}
