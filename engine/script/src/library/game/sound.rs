//! Plays sound files and MIDI notes, and shakes gamepads.

use weft_data::draw::Sound;
use weft_data::schema::AssetKind;

use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::{FunctionTable, NamedKind, ScriptArgs, ScriptCall, ScriptResult, ValueKind};

const VOLUME: (&str, ValueKind) = ("volume", Number);
const DEFAULT_NOTE_VOLUME: f32 = 0.8;
const DRUM_SECONDS: f32 = 0.5;

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Sound");
    table
        .function(
            "play_sound",
            &[("path", Named(NamedKind::Sound)), VOLUME, ("pitch", Number)],
            Unit,
            "Plays a recording or a cue. `volume` and `pitch` are factors. A cue with a `range` comes from `this`.",
            |call, args| {
                let sound = Sound::effect(sound_path(call, &args)?, args.finite_or(1, 1.0)?, args.finite_or(2, 1.0)?);
                call.defer(move |context| context.play(sound))
            },
        )
        .optional(2);
    table
        .function(
            "play_sound_at",
            &[("path", Named(NamedKind::Sound)), ("position", Vec2), VOLUME, ("pitch", Number), ("range", Number)],
            Unit,
            "Plays a sound at a position. It fades out at `range` from the middle of the view, which is by default its \
             cue's, or else the view's width.",
            |call, args| {
                let (path, position, content) = (sound_path(call, &args)?, args.point(1)?, call.content()?);
                let of_cue = content.sound_cue(path).map(|cue| cue.range).filter(|range| *range > 0.0);
                let range = args.finite_or(4, of_cue.unwrap_or(content.game.view.x))?;
                let sound = Sound::effect(path, args.finite_or(2, 1.0)?, args.finite_or(3, 1.0)?);
                call.defer(move |context| context.play(sound.at(context.world_name(), position, range)))
            },
        )
        .optional(3);
    table
        .function(
            "play_note",
            &[("instrument", Int), ("key", Int), ("seconds", Number), VOLUME],
            Unit,
            "Plays a note. `instrument` is a General MIDI program from 0 to 127, and key 69 is 440 Hz.",
            |call, args| {
                play_note(
                    call,
                    Some(args.int(0)?),
                    args.int(1)?,
                    args.finite(2)?,
                    args.finite_or(3, DEFAULT_NOTE_VOLUME)?,
                )
            },
        )
        .optional(1);
    table
        .function("play_drum", &[("key", Int), VOLUME], Unit, "Plays a General MIDI drum.", |call, args| {
            play_note(call, None, args.int(0)?, DRUM_SECONDS, args.finite_or(1, DEFAULT_NOTE_VOLUME)?)
        })
        .optional(1);
    table
        .function(
            "rumble",
            &[("strength", Number), ("seconds", Number), ("seat", Int)],
            Unit,
            "Shakes the gamepad of `seat`, or else of the seat that drives `this`. `strength` is from 0 to 1, and it \
             lasts at most 10 seconds.",
            |call, args| {
                let seat = if args.has(2) {
                    // No gamepad has a seat that cannot exist.
                    let Ok(seat) = u8::try_from(args.int(2)?) else { return Ok(()) };
                    Some(seat)
                } else {
                    let own = call.world().seat_above(call.this()?);
                    own.map_or(Some(0), |seat| (!seat.everyone).then_some(seat.number as u8))
                };
                let rumble = Sound::rumble(seat, args.finite(0)?, args.finite(1)?);
                call.defer(move |context| context.play(rumble))
            },
        )
        .optional(1);
}

/// The first argument, which must name a sound of the project.
fn sound_path<'a>(call: &ScriptCall<'_, '_>, args: &'a ScriptArgs<'_>) -> ScriptResult<&'a str> {
    let path: &str = args.text(0)?;
    if call.content()?.asset(path).is_some() && AssetKind::Sound.accepts(path) {
        Ok(path)
    } else {
        Err(Failure::unknown(NamedKind::Sound, path))
    }
}

/// With no instrument, the key picks a drum.
fn play_note(
    call: &mut ScriptCall<'_, '_>,
    instrument: Option<i64>,
    key: i64,
    seconds: f32,
    volume: f32,
) -> ScriptResult<()> {
    let midi =
        |number: i64| u8::try_from(number).ok().filter(|number| *number < 128).ok_or(Failure::MidiOutOfRange(number));
    let sound = Sound::Note {
        instrument: instrument.map(midi).transpose()?,
        key: midi(key)?,
        volume: volume.clamp(0.0, 1.0),
        seconds: seconds.clamp(0.0, 60.0),
    };
    call.defer(move |context| context.play(sound))
}
