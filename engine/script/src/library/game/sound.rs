//! Plays sound files and MIDI notes.

use weft_data::draw::Sound;
use weft_data::schema::AssetKind;

use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::{FunctionTable, NamedKind, ScriptCall, ScriptResult, ValueKind};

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
            "Plays a sound file. `volume` and `pitch` are factors.",
            |call, args| {
                let path = args.text(0)?;
                if call.content()?.asset(path).is_none() || !AssetKind::Sound.accepts(path) {
                    return Err(Failure::unknown(NamedKind::Sound, path));
                }
                let sound = Sound::effect(path, args.finite_or(1, 1.0)?, args.finite_or(2, 1.0)?);
                call.defer(move |context| context.play(sound))
            },
        )
        .optional(2);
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
