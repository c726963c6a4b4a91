//! Script functions that play sound files and MIDI notes.

use rhai::{Dynamic, Module};
use weft_content::suggestion;
use weft_data::draw::Sound;
use weft_data::schema::AssetKind;

use crate::runtime::bind::register_fn;
use crate::runtime::call::{HandlerCall, with_call};
use crate::runtime::convert::finite_number;
use crate::runtime::error::ScriptError;

const DEFAULT_NOTE_VOLUME: f32 = 0.8;
const DRUM_SECONDS: f32 = 0.5;

pub(super) fn register(module: &mut Module) {
    register_fn(module, "play_sound", |path: &str| with_call(|call| call.play_sound(path, 1.0, 1.0)));
    register_fn(module, "play_sound", |path: &str, volume: Dynamic| {
        with_call(|call| call.play_sound(path, finite_number(&volume)?, 1.0))
    });
    register_fn(module, "play_sound", |path: &str, volume: Dynamic, pitch: Dynamic| {
        with_call(|call| call.play_sound(path, finite_number(&volume)?, finite_number(&pitch)?))
    });
    register_fn(module, "play_note", |instrument: i64, key: i64, seconds: Dynamic| {
        with_call(|call| call.play_note(Some(instrument), key, finite_number(&seconds)?, DEFAULT_NOTE_VOLUME))
    });
    register_fn(module, "play_note", |instrument: i64, key: i64, seconds: Dynamic, volume: Dynamic| {
        with_call(|call| call.play_note(Some(instrument), key, finite_number(&seconds)?, finite_number(&volume)?))
    });
    register_fn(module, "play_drum", |key: i64| {
        with_call(|call| call.play_note(None, key, DRUM_SECONDS, DEFAULT_NOTE_VOLUME))
    });
    register_fn(module, "play_drum", |key: i64, volume: Dynamic| {
        with_call(|call| call.play_note(None, key, DRUM_SECONDS, finite_number(&volume)?))
    });
}

impl HandlerCall {
    fn play_sound(&mut self, path: &str, volume: f32, pitch: f32) -> Result<(), ScriptError> {
        if self.program.asset(path).is_none() || !AssetKind::Sound.accepts(path) {
            let sounds = self.program.assets().keys().filter(|path| AssetKind::Sound.accepts(path));
            return Err(ScriptError::unknown("sound", path, suggestion(path, sounds)));
        }
        let sound = Sound::effect(path, volume, pitch);
        self.defer(move |context| context.play(sound));
        Ok(())
    }

    /// With no instrument, the key picks a drum.
    fn play_note(&mut self, instrument: Option<i64>, key: i64, seconds: f32, volume: f32) -> Result<(), ScriptError> {
        let midi = |number: i64| {
            u8::try_from(number).ok().filter(|number| *number < 128).ok_or(ScriptError::MidiOutOfRange(number))
        };
        let sound = Sound::Note {
            instrument: instrument.map(midi).transpose()?,
            key: midi(key)?,
            volume: volume.clamp(0.0, 1.0),
            seconds: seconds.clamp(0.0, 60.0),
        };
        self.defer(move |context| context.play(sound));
        Ok(())
    }
}
