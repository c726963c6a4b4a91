//! Colours, which a script holds as text such as `"#ffcc00"`.

use weft_data::schema;

use crate::value::ScriptValue;
use crate::vm::ValueKind::*;
use crate::vm::{FunctionTable, ScriptArgs, ScriptCall, ScriptError, ScriptResult, ValueKind};

const COLOR: (&str, ValueKind) = ("color", Color);
const ALPHA: (&str, ValueKind) = ("alpha", Number);

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Colours");
    table
        .function(
            "rgb",
            &[("red", Number), ("green", Number), ("blue", Number), ALPHA],
            Color,
            "A colour, as text such as `\"#ffcc00\"`. Red, green and blue go from 0 to 255, and alpha from 0 to 1.",
            |call, args| color(call, [args.finite(0)?, args.finite(1)?, args.finite(2)?, alpha(&args, 3)?]),
        )
        .optional(1);
    table
        .function(
            "hsv",
            &[("hue", Number), ("saturation", Number), ("value", Number), ALPHA],
            Color,
            "A colour from its hue in degrees. The other three go from 0 to 1.",
            |call, args| {
                let sector = args.finite(0)? / 60.0;
                let (saturation, value) = (args.finite(1)?.clamp(0.0, 1.0), args.finite(2)?.clamp(0.0, 1.0));
                let channel = |offset: f32| {
                    let turn = libm::fmodf(libm::fmodf(sector, 6.0) + 6.0 + offset, 6.0);
                    255.0 * value * (1.0 - saturation * turn.min(4.0 - turn).clamp(0.0, 1.0))
                };
                color(call, [channel(5.0), channel(3.0), channel(1.0), alpha(&args, 3)?])
            },
        )
        .optional(1);
    table.function(
        "lerp",
        &[("from", Color), ("to", Color), ("part", Number)],
        Color,
        "The colour `part` of the way from one to the other.",
        |call, args| {
            color(call, args.color(0)?.mixed(args.color(1)?, args.finite(2)?.clamp(0.0, 1.0)).0.map(f32::from))
        },
    );
    table.method("with_alpha", &[COLOR, ALPHA], Color, "The colour with another alpha, from 0 to 1.", |call, args| {
        let [red, green, blue, _] = args.color(0)?.0.map(f32::from);
        color(call, [red, green, blue, alpha(&args, 1)?])
    });
    for (index, name) in ["red", "green", "blue"].into_iter().enumerate() {
        table
            .method(name, &[COLOR], Int, "That part of the colour, from 0 to 255.", move |_, args| {
                Ok(i64::from(args.color(0)?.0[index]))
            })
            .property();
    }
    table
        .method("alpha", &[COLOR], Number, "The colour's alpha, from 0 to 1.", |_, args| Ok(args.color(0)?.opacity()))
        .property();
}

/// A channel outside 0 to 255 is clamped.
fn color(call: &mut ScriptCall<'_, '_>, channels: [f32; 4]) -> ScriptResult<String> {
    call.spend(40)?;
    Ok(schema::Color(channels.map(|channel| channel.round() as u8)).to_string())
}

/// An argument from 0 to 1, as a channel. A float that overshoots is clamped, but an int such as 128 is a mistake.
fn alpha(args: &ScriptArgs<'_>, index: usize) -> ScriptResult<f32> {
    match args.value(index) {
        ScriptValue::Int(alpha @ 2..) => {
            Err(ScriptError::new(format!("alpha goes from 0 to 1, not to 255; write `{alpha} / 255.0`")))
        }
        _ => Ok(args.finite_or(index, 1.0)? * 255.0),
    }
}
